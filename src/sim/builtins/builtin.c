#include "sim/builtins/builtin.h"

#include <string.h>

static const struct {
    const char *symbol;
    Builtin function;
} BUILTINS[] = {
#define BUILTIN(symbol, function) {symbol, function},
#include "sim/builtins/builtins.def"
#undef BUILTIN
};

Builtin builtin_named(const char *symbol) {
    for (size_t i = 0; i < G_N_ELEMENTS(BUILTINS); i++)
        if (g_str_equal(symbol, BUILTINS[i].symbol))
            return BUILTINS[i].function;
    return NULL;
}

const char *builtin_source_name(const char *symbol) {
    static const char PREFIX[] = "__cudaCDP2";
    if (!g_str_has_prefix(symbol, PREFIX))
        return symbol;
    g_autofree char *name = g_strconcat("cuda", symbol + strlen(PREFIX), NULL);
    return g_intern_string(name);
}

void builtin_read_argument(const BuiltinCall *call, uint32_t index, void *to, size_t size) {
    memset(to, 0, size);
    if (index >= call->arguments->len)
        return;
    const StackVariable argument = g_array_index(call->arguments, StackVariable, index);
    stack_read(&call->warp->stack, call->lane, call->warp->frame->stack_start + argument.offset, to,
               MIN(size, argument.size));
}

uint64_t builtin_integer_argument(const BuiltinCall *call, uint32_t index) {
    uint64_t value = 0;
    builtin_read_argument(call, index, &value, sizeof value);
    return value;
}
