#include "debugger/frames/types.h"

#include <inttypes.h>
#include <string.h>

#include "debugger/frames/constants.h"
#include "wire/report.h"

// No array that is named in an expression is larger, so that sizes do not overflow.
static const uint64_t LARGEST_TYPE = UINT64_C(1) << 40;
enum { LONGEST_DECLARATOR = 100 };

#define SIGNED(text, bytes) \
    { DEBUG_INTEGER, .name = text, .size = bytes, .is_signed = true }
#define UNSIGNED(text, bytes) \
    { DEBUG_INTEGER, .name = text, .size = bytes }
#define REAL(text, bytes, ptx_type) \
    { DEBUG_REAL, .name = text, .size = bytes, .format = ptx_type }

const DebugType TYPE_BOOL = {DEBUG_BOOL, .name = "bool", .size = 1};
const DebugType TYPE_CHAR = SIGNED("char", 1);
const DebugType TYPE_BYTE = UNSIGNED("unsigned char", 1);
const DebugType TYPE_INT = SIGNED("int", 4);
const DebugType TYPE_UNSIGNED = UNSIGNED("unsigned int", 4);
const DebugType TYPE_LONG = SIGNED("long", 8);
const DebugType TYPE_UNSIGNED_LONG = UNSIGNED("unsigned long", 8);
const DebugType TYPE_FLOAT = REAL("float", 4, PTX_F32);
const DebugType TYPE_DOUBLE = REAL("double", 8, PTX_F64);

static const DebugType *const COMMON_TYPES[] = {
    &DEBUG_VOID_TYPE, &TYPE_BOOL, &TYPE_CHAR,          &TYPE_BYTE,  &TYPE_INT,
    &TYPE_UNSIGNED,   &TYPE_LONG, &TYPE_UNSIGNED_LONG, &TYPE_FLOAT, &TYPE_DOUBLE,
};

static const DebugType OTHER_TYPES[] = {
    SIGNED("signed char", 1),
    SIGNED("short", 2),
    UNSIGNED("unsigned short", 2),
    SIGNED("long long", 8),
    UNSIGNED("unsigned long long", 8),
    SIGNED("int8_t", 1),
    SIGNED("int16_t", 2),
    SIGNED("int32_t", 4),
    SIGNED("int64_t", 8),
    UNSIGNED("uint8_t", 1),
    UNSIGNED("uint16_t", 2),
    UNSIGNED("uint32_t", 4),
    UNSIGNED("uint64_t", 8),
    UNSIGNED("size_t", 8),
    SIGNED("ptrdiff_t", 8),
    SIGNED("intptr_t", 8),
    UNSIGNED("uintptr_t", 8),
    UNSIGNED("uchar", 1),
    UNSIGNED("ushort", 2),
    UNSIGNED("uint", 4),
    UNSIGNED("ulong", 8),
    REAL("half", 2, PTX_F16),
    REAL("__half", 2, PTX_F16),
    REAL("bfloat16", 2, PTX_BF16),
    REAL("nv_bfloat16", 2, PTX_BF16),
    REAL("__nv_bfloat16", 2, PTX_BF16),
};

static guint hash_derived(const void *key) {
    const DebugType *type = key;
    return g_direct_hash(type->target) ^ (guint)type->count;
}

static gboolean derived_equal(const void *left, const void *right) {
    const DebugType *a = left;
    const DebugType *b = right;
    return a->kind == b->kind && a->target == b->target && a->count == b->count &&
           g_strcmp0(a->name, b->name) == 0;
}

// Interns a derived type, so that each is allocated once.
static DebugType *derive(DebugType type) {
    static GHashTable *derived;
    if (!derived)
        derived = g_hash_table_new(hash_derived, derived_equal);
    DebugType *known = g_hash_table_lookup(derived, &type);
    if (!known)
        g_hash_table_add(derived, known = g_memdup2(&type, sizeof type));
    return known;
}

const DebugType *type_pointer_to(const DebugType *target) {
    return derive((DebugType){DEBUG_POINTER, .size = sizeof(uint64_t), .target = target});
}

const DebugType *type_array_of(const DebugType *element, uint64_t count) {
    return derive(
        (DebugType){DEBUG_ARRAY, .size = count * element->size, .target = element, .count = count});
}

const DebugType *type_filling(const DebugType *type, uint64_t size) {
    const DebugType *plain = debug_type_plain(type);
    return plain->kind == DEBUG_ARRAY && plain->count == 0
               ? type_array_of(plain->target, size / MAX(plain->target->size, 1))
               : type;
}

const DebugType *type_element(const DebugType *type) {
    while (type_kind(type) == DEBUG_ARRAY)
        type = debug_type_plain(type)->target;
    return type;
}

static const DebugType *listed_type(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(COMMON_TYPES); i++)
        if (g_str_equal(COMMON_TYPES[i]->name, name))
            return COMMON_TYPES[i];
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_TYPES); i++)
        if (g_str_equal(OTHER_TYPES[i].name, name))
            return &OTHER_TYPES[i];
    return NULL;
}

// float4, uint3 and the like.
static const DebugType *vector_type(const char *name) {
    static const char *const AXES[] = {"x", "y", "z", "w"};
    const size_t length = strlen(name);
    const uint32_t count = length > 1 ? (uint32_t)(name[length - 1] - '0') : 0;
    if (count < 1 || count > G_N_ELEMENTS(AXES))
        return NULL;
    g_autofree char *stem = g_strndup(name, length - 1);
    const DebugType *part = g_str_equal(name, "dim3")   ? &TYPE_UNSIGNED
                            : g_str_equal(stem, "uint") ? &TYPE_UNSIGNED
                                                        : listed_type(stem);
    if (!part || part->size == 0)
        return NULL;
    DebugType *vector =
        derive((DebugType){DEBUG_STRUCT, g_intern_string(name), .size = count * part->size});
    if (!vector->members)
        vector->members = g_array_new(FALSE, FALSE, sizeof(DebugMember));
    for (uint32_t i = vector->members->len; i < count; i++)
        g_array_append_vals(vector->members,
                            &(DebugMember){AXES[i], part, .offset = i * part->size}, 1);
    return vector;
}

// Puts C's words in their usual order, and drops those that make no difference here.
static char *usual_spelling(const char *name) {
    static const char *const IDLE[] = {"",      "const", "volatile", "struct", "class",
                                       "union", "enum",  "int",      NULL};
    g_auto(GStrv) words = g_strsplit_set(name, " \t", -1);
    const char *const *all = (const char *const *)words;
    GString *text = g_string_new(NULL);
    for (const char *const *word = all; *word; word++)
        if (!g_strv_contains(IDLE, *word) && !g_str_equal(*word, "signed") &&
            !g_str_equal(*word, "unsigned"))
            g_string_append(g_string_append(text, text->len > 0 ? " " : ""), *word);
    const bool has_sign = g_strv_contains(all, "signed") || g_strv_contains(all, "unsigned");
    if (text->len == 0 && (has_sign || g_strv_contains(all, "int")))
        g_string_append(text, "int");
    if (g_strv_contains(all, "unsigned"))
        g_string_prepend(text, "unsigned ");
    else if (has_sign && g_str_equal(text->str, "char"))
        g_string_prepend(text, "signed ");
    return g_string_free(text, FALSE);
}

const DebugType *type_built_in(const char *name) {
    g_autofree char *usual = usual_spelling(name);
    const DebugType *listed = listed_type(usual);
    return listed ? listed : vector_type(usual);
}

char *source_name(const char *name) {
    char *text = wire_demangle(name);
    const char *after = g_str_has_prefix(text, "_INTERNAL_") ? strstr(text, "::") : NULL;
    if (after)
        memmove(text, after + 2, strlen(after + 2) + 1);
    return text;
}

bool source_name_is(const char *name, const char *wanted) {
    const char *colon = strrchr(wanted, ':');
    const char *last = colon ? colon + 1 : wanted;
    if (!g_str_has_prefix(name, "_Z"))
        return g_str_equal(name, last);
    if (!strstr(name, last))
        return false;
    g_autofree char *own = source_name(name);
    g_autofree char *whole = g_strconcat("::", own, NULL);
    g_autofree char *tail = g_strconcat(*wanted == ':' ? "" : "::", wanted, NULL);
    return g_str_has_suffix(whole, tail);
}

// The two compilers space a template's arguments differently.
static char *without_spaces(const char *text) {
    GString *bare = g_string_new(text);
    g_string_replace(bare, " ", "", 0);
    return g_string_free(bare, FALSE);
}

static const DebugType *programs_type(const EvalContext *context, const char *name) {
    const bool is_template = strchr(name, '<');
    g_autofree char *wanted = is_template ? without_spaces(name) : usual_spelling(name);
    g_autoptr(GPtrArray) units = eval_units(context);
    for (guint i = 0; i < units->len; i++) {
        const GPtrArray *types =
            debug_info_of(((const CompileUnit *)units->pdata[i])->module)->types;
        for (guint k = 0; k < types->len; k++) {
            const DebugType *type = types->pdata[k];
            if (!type->name || type->size == 0 || type->kind == DEBUG_QUALIFIED)
                continue;
            g_autofree char *own = is_template ? without_spaces(type->name) : NULL;
            if (own ? g_str_equal(own, wanted) : source_name_is(type->name, wanted))
                return type;
        }
    }
    return NULL;
}

// The name may also be a template parameter or a macro.
static const DebugType *type_named(const EvalContext *context, const char *name) {
    const DebugType *type = type_built_in(name);
    type = type ? type : programs_type(context, name);
    g_autofree char *word = usual_spelling(name);
    g_autofree char *meant = type || !*word ? NULL : constants_find(context, word);
    if (!meant)
        return type;
    type = type_built_in(meant);
    return type ? type : programs_type(context, meant);
}

// dimensions = {"[" NUMBER "]"}
static const DebugType *read_dimensions(const DebugType *element, const char *text) {
    if (*text == '\0')
        return element;
    char *end = NULL;
    const uint64_t count = *text == '[' ? g_ascii_strtoull(text + 1, &end, 10) : 0;
    element = count > 0 && *end == ']' ? read_dimensions(element, end + 1) : NULL;
    return element && element->size > 0 && count <= LARGEST_TYPE / element->size
               ? type_array_of(element, count)
               : NULL;
}

// type = name {"*"} ["(*)"] dimensions
const DebugType *type_from_text(const EvalContext *context, const char *text) {
    const char *closer = strrchr(text, '>');
    const char *end = closer ? closer + 1 : text + strcspn(text, "*([");
    g_autofree char *name = g_strndup(text, (size_t)(end - text));
    g_autofree char *declarator = without_spaces(end);
    const DebugType *type = type_named(context, name);
    if (!type || strlen(declarator) > LONGEST_DECLARATOR)
        return NULL;

    const char *rest = declarator;
    for (; *rest == '*'; rest++)
        type = type_pointer_to(type);
    const bool points_to_array = g_str_has_prefix(rest, "(*)");
    type = read_dimensions(type, rest + (points_to_array ? strlen("(*)") : 0));
    return type && points_to_array ? type_pointer_to(type) : type;
}

static void append_parameters(GString *text, const DebugType *function, int depth);

// C declares from the inside out: `text` is what stands around the name so far.
static void declare(GString *text, const DebugType *type, int depth) {
    const DebugType *target = type->target;
    if (type->kind == DEBUG_POINTER || type->kind == DEBUG_REFERENCE) {
        g_string_prepend_c(text, type->kind == DEBUG_POINTER ? '*' : '&');
        if (target->kind == DEBUG_ARRAY || target->kind == DEBUG_FUNCTION)
            g_string_append_c(g_string_prepend_c(text, '('), ')');
    } else if (type->kind == DEBUG_ARRAY) {
        g_string_append_printf(text, "[%.0" PRIu64 "]", type->count);
    } else if (type->kind == DEBUG_FUNCTION) {
        append_parameters(text, type, depth);
    } else if (type->kind == DEBUG_QUALIFIED && target->kind == DEBUG_POINTER) {
        g_string_prepend(text, text->len > 0 ? " " : "");
        g_string_prepend_c(g_string_prepend(text, type->name), ' ');
    } else if (type->kind == DEBUG_QUALIFIED) {
        declare(text, target, depth);
        g_string_prepend(g_string_prepend_c(text, ' '), type->name);
        return;
    } else {
        g_autofree char *name = source_name(type->name ? type->name : "struct {...}");
        g_string_prepend(g_string_prepend(text, text->len > 0 ? " " : ""), name);
        return;
    }
    declare(text, target, depth);
}

static void append_parameters(GString *text, const DebugType *function, int depth) {
    g_string_append_c(text, '(');
    for (guint i = 0; i < function->members->len && depth < 2; i++) {
        g_autoptr(GString) parameter = g_string_new(NULL);
        declare(parameter, g_array_index(function->members, DebugMember, i).type, depth + 1);
        g_string_append(g_string_append(text, i > 0 ? ", " : ""), parameter->str);
    }
    g_string_append_c(text, ')');
}

static char *declaration(const DebugType *type, const char *name) {
    GString *text = g_string_new(name);
    declare(text, type, 0);
    return g_string_free(text, FALSE);
}

char *type_text(const DebugType *type) {
    return declaration(type, NULL);
}

char *type_bare_text(const DebugType *type) {
    while (type->kind == DEBUG_QUALIFIED)
        type = type->target;
    return type_text(type);
}

static void append_member(GString *text, const DebugType *owner, const DebugMember *member) {
    if (owner->kind == DEBUG_ENUM) {
        g_autofree char *name = source_name(member->name ? member->name : "");
        g_string_append_printf(text, "    %s = %" PRId64 ",\n", name, (int64_t)member->offset);
        return;
    }
    g_autofree char *line = declaration(member->type, member->name);
    g_string_append_printf(text, "    %s", line);
    if (member->bit_count > 0)
        g_string_append_printf(text, " : %u", member->bit_count);
    g_string_append(text, member->is_base ? "; // a base\n" : ";\n");
}

char *type_definition(const DebugType *type) {
    const DebugType *plain = debug_type_plain(type);
    g_autofree char *name = type_text(plain);
    if (plain->kind != DEBUG_STRUCT && plain->kind != DEBUG_ENUM)
        return g_steal_pointer(&name);
    GString *text = g_string_new(plain->is_union ? "union" : "struct");
    if (plain->kind == DEBUG_ENUM)
        g_string_assign(text, "enum");
    g_string_append_printf(text, " %s {\n", name);
    for (guint i = 0; i < plain->members->len; i++)
        append_member(text, plain, &g_array_index(plain->members, DebugMember, i));
    return g_string_free(g_string_append_c(text, '}'), FALSE);
}
