#include "sim/decode/rules.h"

static const struct {
    const char *mnemonic;
    Rule rule;
} RULES[] = {
#define RULE(mnemonic, rule) {mnemonic, rule},
#include "sim/decode/rules.def"
#undef RULE
};

Rule rule_for(const char *mnemonic) {
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (g_str_equal(mnemonic, RULES[i].mnemonic))
            return RULES[i].rule;
    return decode_arithmetic;
}
