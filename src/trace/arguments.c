#include "trace/arguments.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "trace/objects.h"
#include "trace/symbols.h"

enum { LONGEST_STRING = 200 };

typedef struct ArgumentType ArgumentType;
struct ArgumentType {
    const char *name;
    void (*append)(GString *text, uint64_t word, const ArgumentType *type);
    ObjectKind kind;              // of a handle
    const char *const *constants; // of an enumeration that counts from 0, ended by NULL
};

static void append_int(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    g_string_append_printf(text, "%" PRId32, (int32_t)word);
}

static void append_long(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    g_string_append_printf(text, "%" PRId64, (int64_t)word);
}

static void append_size(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    g_string_append_printf(text, "%" PRIu64, word);
}

// Most calls pass none, and many leave the argument out, so this brings its own comma.
static void append_flags(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    if ((uint32_t)word)
        g_string_append_printf(text, ", flags=%#" PRIx32, (uint32_t)word);
}

static void append_pointer(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    object_append_pointer(text, word);
}

// cuBLAS takes a scalar by address, which is the device's in one of its modes.
static void append_float(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    float value = 0;
    if (object_read_host(word, &value, sizeof value))
        g_string_append_printf(text, "%g", value);
    else
        object_append_pointer(text, word);
}

static void append_double(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    double value = 0;
    if (object_read_host(word, &value, sizeof value))
        g_string_append_printf(text, "%g", value);
    else
        object_append_pointer(text, word);
}

static void append_string(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    char first = 0;
    if (object_read_host(word, &first, sizeof first))
        g_string_append_printf(text, "\"%.*s\"", LONGEST_STRING, (char *)word_as_pointer(word));
    else
        object_append_pointer(text, word);
}

static void append_symbol(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    const char *name = symbol_name(word);
    if (name)
        g_string_append(text, name);
    else
        object_append_pointer(text, word);
}

void arguments_name_stream(uint64_t stream, char name[static STREAM_NAME_SIZE]) {
    static const char *const built_in[] = {"0", "cudaStreamLegacy", "cudaStreamPerThread"};
    if (stream < G_N_ELEMENTS(built_in))
        g_strlcpy(name, built_in[stream], STREAM_NAME_SIZE);
    else
        g_snprintf(name, STREAM_NAME_SIZE, "stream#%" PRIu64, object_number(OBJECT_STREAM, stream));
}

static void append_stream(GString *text, uint64_t word, G_GNUC_UNUSED const ArgumentType *type) {
    char name[STREAM_NAME_SIZE];
    arguments_name_stream(word, name);
    g_string_append(text, name);
}

static void append_handle(GString *text, uint64_t word, const ArgumentType *type) {
    object_append_handle(text, type->kind, word);
}

static void append_constant(GString *text, uint64_t word, const ArgumentType *type) {
    if ((uint32_t)word < g_strv_length((char **)type->constants))
        g_string_append(text, type->constants[(uint32_t)word]);
    else
        append_int(text, word, type);
}

#define CONSTANTS(...)                                    \
    append_constant, .constants = (const char *const[]) { \
        __VA_ARGS__, NULL                                 \
    }

static const ArgumentType types[] = {
    {"int", .append = append_int},
    {"long", .append = append_long},
    {"size", .append = append_size},
    {"flags", .append = append_flags},
    {"pointer", .append = append_pointer},
    {"float", .append = append_float},
    {"double", .append = append_double},
    {"string", .append = append_string},
    {"symbol", .append = append_symbol},
    {"stream", .append = append_stream},
    {"event", append_handle, .kind = OBJECT_EVENT},
    {"handle", append_handle, .kind = OBJECT_HANDLE},
    {"context", append_handle, .kind = OBJECT_CONTEXT},
    {"module", append_handle, .kind = OBJECT_MODULE},
    {"graph", append_handle, .kind = OBJECT_GRAPH},
    {"copy", CONSTANTS("cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                       "cudaMemcpyDeviceToDevice", "cudaMemcpyDefault")},
    {"limit", CONSTANTS("cudaLimitStackSize", "cudaLimitPrintfFifoSize", "cudaLimitMallocHeapSize",
                        "cudaLimitDevRuntimeSyncDepth", "cudaLimitDevRuntimePendingLaunchCount")},
    {"operation", CONSTANTS("CUBLAS_OP_N", "CUBLAS_OP_T", "CUBLAS_OP_C")},
    {"pointer-mode", CONSTANTS("CUBLAS_POINTER_MODE_HOST", "CUBLAS_POINTER_MODE_DEVICE")},
};

static const ArgumentType *find_type(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    g_error("a signature names the type {%s}, which is not in the table", name);
}

static void append_argument(GString *text, const char *name, const Registers *registers,
                            unsigned index) {
    const bool stored = name[0] == '&';
    const ArgumentType *type = find_type(name + stored);
    if (!stored) {
        type->append(text, argument_word(registers, index), type);
    } else if (call_status(registers) == 0) {
        g_string_append_c(text, '&');
        type->append(text, argument_result(registers, index), type);
    } else {
        g_string_append(text, argument_word(registers, index) ? "&unset" : "NULL");
    }
}

char *arguments_format(const char *format, const Registers *registers) {
    // Splitting at the braces leaves text at the even places and types at the odd ones.
    g_auto(GStrv) parts = g_strsplit_set(format, "{}", -1);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; parts[i]; i++) {
        if (i % 2 == 0)
            g_string_append(text, parts[i]);
        else if (parts[i][0])
            append_argument(text, parts[i], registers, i / 2);
    }
    return g_string_free(text, false);
}
