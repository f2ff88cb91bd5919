#include "target.h"

#include <setjmp.h>

#include "sim/core/code.h"
#include "sim/core/device.h"
#include "sim/core/kernel.h"
#include "sim/launch/simulator.h"

// A program lasts as long as its process, so nothing frees one.
const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
    return "detect_leaks=0";
}

static jmp_buf on_unsupported_jump;

static void on_unsupported(Listener *self G_GNUC_UNUSED, const char *what G_GNUC_UNUSED,
                           SourcePlace place G_GNUC_UNUSED) {
    longjmp(on_unsupported_jump, 1);
}

static TextOutcome decode_every_function(void) {
    if (setjmp(on_unsupported_jump) != 0)
        return TEXT_UNSUPPORTED;
    for (guint i = 0; i < device.functions->len; i++) {
        Function *function = device.functions->pdata[i];
        if (function->ptx->is_kernel)
            kernel_of(function);
        code_of(function);
    }
    return TEXT_DECODED;
}

static void empty_device(void) {
    static Listener listener = {.unsupported = on_unsupported};
    if (!device.functions) {
        simulator_init();
        listener_register(&listener);
    }
    g_ptr_array_set_size(device.functions, 0);
    g_autoptr(GPtrArray) regions = memory_live_regions();
    for (guint i = 0; i < regions->len; i++)
        memory_free(regions->pdata[i], (SourcePlace){0});
}

TextOutcome try_text(const char *text, size_t length) {
    g_autoptr(GError) error = NULL;
    g_autoptr(PtxModule) module = ptx_parse(text, length, &error);
    if (!module) {
        g_assert_true(g_str_has_prefix(error->message, "line "));
        return error->code == PTX_ERROR_UNSUPPORTED ? TEXT_UNSUPPORTED : TEXT_MALFORMED;
    }
    empty_device();
    program_add(program_new(), module);
    return decode_every_function();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_text((const char *)data, size);
    return 0;
}
