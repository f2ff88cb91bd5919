#include "debugger/queries/inspect.h"

#include <string.h>

#include "debugger/expr/evaluate.h"
#include "debugger/expr/format.h"
#include "debugger/queries/query.h"

static const struct {
    const char *name;
    json_t *(*answer)(const Question *question);
} QUESTIONS[] = {
    {"value", answer_value},         {"lanes", answer_lanes},     {"variables", answer_variables},
    {"backtrace", answer_backtrace}, {"threads", answer_threads}, {"ptx", answer_ptx},
    {"arrays", answer_arrays},       {"cells", answer_cells},     {"accesses", answer_accesses},
    {"locate", answer_locate},       {"result", answer_result},
};

static json_t *answer(Question *question) {
    Viewpoint *viewpoint = question->viewpoint;
    const char *format = question_text(question, "format");
    if (format && *format && (format[1] || !strchr(FORMAT_LETTERS, *format)))
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED,
                       "There is no format `%.10s`. The letters are " FORMAT_LETTERS ".", format);
    question->letter = format ? *format : '\0';
    viewpoint->level = (uint32_t)CLAMP(question_number(question, "frame", 0), 0, INT32_MAX);
    if (viewpoint->level > 0)
        viewpoint_needs_call(viewpoint);

    for (size_t i = 0; i < G_N_ELEMENTS(QUESTIONS) && !viewpoint->error; i++)
        if (g_strcmp0(QUESTIONS[i].name, question_text(question, "ask")) == 0)
            return QUESTIONS[i].answer(question);
    viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, "The debugger does not know that question.");
    return NULL;
}

json_t *inspect_answer(const Scene *scene, const json_t *question) {
    g_auto(Viewpoint) viewpoint = viewpoint_of(scene, scene->thread);
    json_t *reply = answer(&(Question){scene, question, .viewpoint = &viewpoint});
    if (!viewpoint.error)
        return reply;
    json_decref(reply);
    return json_pack("{ss}", "error", viewpoint.error->message);
}

void inspect_decoding(Decoder *decoder) {
    footprints_lay(decoder);
}

static Viewpoint viewpoint_at(const Standpoint *standpoint) {
    return (Viewpoint){standpoint->allocations, standpoint->warp, standpoint->lane,
                       standpoint->frame, .instruction = standpoint->instruction};
}

static LaneMask *lanes_ruled_out(RuledOut *known, const Standpoint *standpoint) {
    const Block *block = standpoint->warp->block;
    if (known->grid != block->grid->serial || known->block != block->rank ||
        known->instruction != standpoint->instruction)
        *known =
            (RuledOut){block->grid->serial, block->rank, .instruction = standpoint->instruction};
    return &known->lanes[standpoint->warp->index];
}

// A condition on a variable that has no value yet does not hold.
static bool holds(Viewpoint *viewpoint, Expression *expression, GError **error) {
    const Value value = value_load(viewpoint, evaluate(viewpoint, expression));
    if (!type_is_scalar(value.type))
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED,
                       "A condition must be a number or a pointer.");
    if (!viewpoint->error)
        return value.doubt <= DOUBT_UNWRITTEN && value_is_true(value);
    viewpoint->may_change = true;
    if (viewpoint->error->code != INSPECT_ERROR_UNSET)
        g_propagate_error(error, g_steal_pointer(&viewpoint->error));
    return false;
}

// Most conditions pick a thread by its position, and need be tried only once for each.
bool expression_holds(Expression *expression, const Standpoint *standpoint, GError **error) {
    LaneMask none = 0;
    LaneMask *ruled_out =
        standpoint->warp ? lanes_ruled_out(&expression->ruled_out, standpoint) : &none;
    if (lanes_have(*ruled_out, standpoint->lane))
        return false;
    g_auto(Viewpoint) viewpoint = viewpoint_at(standpoint);
    if (holds(&viewpoint, expression, error))
        return true;
    *ruled_out |= viewpoint.may_change ? 0 : LANE_BITS[standpoint->lane];
    return false;
}

char *expression_text(Expression *expression, const Standpoint *standpoint, GError **error) {
    Viewpoint viewpoint = viewpoint_at(standpoint);
    char *text = format_value(&viewpoint, evaluate(&viewpoint, expression), 0);
    if (viewpoint.error)
        g_propagate_error(error, viewpoint.error);
    return text;
}
