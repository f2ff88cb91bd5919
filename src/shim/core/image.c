#include "shim/core/image.h"

#include <string.h>

#include "ptx/fatbin.h"
#include "sim/base/h100.h"

enum { NEWEST_PTX_VERSION = 99 };

static GSList *programs;

static DeviceProgram *keep(DeviceProgram *program) {
    programs = g_slist_prepend(programs, program);
    return program;
}

DeviceProgram *image_load_built_in(const void *fatbin) {
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(PtxText));
    const FatbinContents contents = fatbin_find_ptx(fatbin, H100_ARCHITECTURE, texts);
    if (contents == FATBIN_COMPRESSED)
        shim_unsupported("compressed device code (build it with -no-compress)");
    if (contents == FATBIN_NO_PTX)
        shim_unsupported("device code without PTX for sm_90 or older (build it with -arch=sm_90)");

    DeviceProgram *program = program_new();
    program_set_cubin(program, fatbin_read_cubin(fatbin, H100_ARCHITECTURE));
    for (guint i = 0; i < texts->len; i++) {
        const PtxText text = g_array_index(texts, PtxText, i);
        g_autoptr(GError) error = NULL;
        PtxModule *module = ptx_parse(text.text, text.length, &error);
        if (!module)
            device_unsupported((SourcePlace){0}, "this program's PTX (%s)", error->message);
        program_add(program, module);
    }
    return keep(program);
}

Status image_refuse_ptx(const GError *error) {
    if (error->code == PTX_ERROR_UNSUPPORTED)
        device_unsupported((SourcePlace){0}, "this PTX (%s)", error->message);
    if (error->code == PTX_ERROR_NOT_PTX)
        return cudaErrorInvalidKernelImage;
    return shim_explain(cudaErrorInvalidPtx, "in the PTX, %s", error->message);
}

Status image_load(DeviceProgram **program, const void *image) {
    if (!program || !image)
        return cudaErrorInvalidValue;
    if (fatbin_recognise(image))
        return SET_RESULT(program, image_load_built_in(image));
    if (strncmp(image, "\177ELF", 4) == 0)
        shim_unsupported("cubin modules, which hold machine code and no PTX");

    g_autoptr(GError) error = NULL;
    g_autoptr(PtxModule) module = ptx_parse(image, strlen(image), &error);
    if (!module)
        return image_refuse_ptx(error);
    if (module->version > NEWEST_PTX_VERSION)
        return cudaErrorUnsupportedPtxVersion;
    if (module->architecture > H100_ARCHITECTURE)
        return cudaErrorInvalidPtx;
    *program = keep(program_new());
    program_add(*program, g_steal_pointer(&module));
    return cudaSuccess;
}

bool image_is_program(const void *program) {
    return g_slist_find(programs, program) != NULL;
}

void *image_kernel_handle(const Kernel *kernel) {
    return (void *)kernel->function->address;
}

static Kernel *kernel_if_any(Function *function) {
    return function && function->ptx->is_kernel ? kernel_of(function) : NULL;
}

Kernel *image_kernel_at(const void *handle) {
    return kernel_if_any(function_at((uint64_t)handle));
}

Kernel *image_find_kernel(DeviceProgram *program, const char *symbol) {
    const Definition *found = program_find(program, symbol);
    return found ? kernel_if_any(found->function) : NULL;
}

Region *image_find_variable(DeviceProgram *program, const char *symbol) {
    const Definition *found = program_find(program, symbol);
    return found && found->variable && found->variable->space != PTX_SHARED
               ? variable_region(*found)
               : NULL;
}

void images_reset(void) {
    for (const GSList *each = programs; each; each = each->next)
        program_reset(each->data);
}
