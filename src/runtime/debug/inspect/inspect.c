#include "debug/inspect/inspect.h"

struct Expression {
    char *text;
};

static const char UNFINISHED[] = "The debugger cannot evaluate expressions yet.";

json_t *inspect_answer(const Scene *scene G_GNUC_UNUSED, const json_t *question G_GNUC_UNUSED) {
    return json_pack("{ss}", "error", UNFINISHED);
}

void inspect_decoding(Decoder *decoder G_GNUC_UNUSED) {
}

uint32_t inspect_inlined_depth(const Function *function G_GNUC_UNUSED,
                               const PtxInstruction *instruction G_GNUC_UNUSED) {
    return 0;
}

Expression *expression_parse(const char *text G_GNUC_UNUSED, GError **error) {
    g_set_error_literal(error, PTX_ERROR, PTX_ERROR_UNSUPPORTED, UNFINISHED);
    return NULL;
}

void expression_free(Expression *expression) {
    g_free(expression);
}

bool expression_holds(Expression *expression G_GNUC_UNUSED,
                      const Standpoint *standpoint G_GNUC_UNUSED, GError **error) {
    g_set_error_literal(error, PTX_ERROR, PTX_ERROR_UNSUPPORTED, UNFINISHED);
    return false;
}

char *expression_text(Expression *expression G_GNUC_UNUSED,
                      const Standpoint *standpoint G_GNUC_UNUSED, GError **error) {
    g_set_error_literal(error, PTX_ERROR, PTX_ERROR_UNSUPPORTED, UNFINISHED);
    return NULL;
}
