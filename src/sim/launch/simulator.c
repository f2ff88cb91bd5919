#include "sim/launch/simulator.h"

#include "sim/core/device.h"
#include "sim/decode/function.h"
#include "sim/isa/rules.h"
#include "sim/units/rules.h"

static const struct {
    const char *mnemonic;
    DecodeRule rule;
} RULES[] = {
#define RULE(mnemonic, rule) {mnemonic, rule},
#include "sim/isa/rules.def"
#include "sim/units/rules.def"
#undef RULE
};

static DecodeRule rule_for(const char *mnemonic) {
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (g_str_equal(mnemonic, RULES[i].mnemonic))
            return RULES[i].rule;
    return decode_arithmetic;
}

static Code *decode(Function *function) {
    return decode_function(function, rule_for);
}

void simulator_init(void) {
    device_init(decode);
}
