#include "debugger/queries/inspect.h"

#include <string.h>

#include "debugger/expr/evaluate.h"
#include "debugger/expr/format.h"
#include "debugger/queries/query.h"

static const struct {
    const char *name;
    json_t *(*handle)(const Query *query);
} QUERIES[] = {
    {"value", reply_to_value},         {"lanes", reply_to_lanes},
    {"variables", reply_to_variables}, {"backtrace", reply_to_backtrace},
    {"threads", reply_to_threads},     {"ptx", reply_to_ptx},
    {"arrays", reply_to_arrays},       {"cells", reply_to_cells},
    {"accesses", reply_to_accesses},   {"locate", reply_to_locate},
    {"result", reply_to_result},
};

static json_t *handle(Query *query) {
    EvalContext *context = query->context;
    const char *format = string_in(query->fields, "format");
    if (format && *format && (format[1] || !strchr(FORMAT_LETTERS, *format)))
        eval_fail(context, INSPECT_ERROR_REFUSED,
                  "There is no format `%.10s`. The letters are " FORMAT_LETTERS ".", format);
    query->letter = format ? *format : '\0';
    context->level = (uint32_t)CLAMP(query_number(query, "frame", 0), 0, INT32_MAX);
    if (context->level > 0)
        eval_require_call(context);

    for (size_t i = 0; i < G_N_ELEMENTS(QUERIES) && !context->error; i++)
        if (g_strcmp0(QUERIES[i].name, string_in(query->fields, "ask")) == 0)
            return QUERIES[i].handle(query);
    eval_fail(context, INSPECT_ERROR_REFUSED, "The debugger does not know that question.");
    return NULL;
}

json_t *inspect_query(const StopState *stop, const json_t *query) {
    g_auto(EvalContext) context = eval_context_of(stop, stop->thread);
    json_t *reply = handle(&(Query){stop, query, .context = &context});
    if (!context.error)
        return reply;
    json_decref(reply);
    return json_pack("{ss}", "error", context.error->message);
}

void inspect_decoding(Decoder *decoder) {
    block_trace_instrument(decoder);
}

static EvalContext eval_context_at(const StoppedThread *stopped) {
    return (EvalContext){stopped->allocations, stopped->warp, stopped->lane, stopped->frame,
                         .instruction = stopped->instruction};
}

static LaneMask *lanes_ruled_out(RuledOut *known, const StoppedThread *stopped) {
    const Block *block = stopped->warp->block;
    if (known->grid != block->grid->serial || known->block != block->rank ||
        known->instruction != stopped->instruction)
        *known = (RuledOut){block->grid->serial, block->rank, .instruction = stopped->instruction};
    return &known->lanes[stopped->warp->index];
}

// A condition on a variable that has no value yet does not hold.
static bool holds(EvalContext *context, Expression *expression, GError **error) {
    const Value value = value_load(context, evaluate(context, expression));
    if (!type_is_scalar(value.type))
        eval_fail(context, INSPECT_ERROR_REFUSED, "A condition must be a number or a pointer.");
    if (!context->error)
        return value.problem <= VALUE_UNWRITTEN && value_is_true(value);
    context->may_change = true;
    if (context->error->code != INSPECT_ERROR_UNSET)
        g_propagate_error(error, g_steal_pointer(&context->error));
    return false;
}

// Most conditions pick a thread by its position, and need be tried only once for each.
bool expression_holds(Expression *expression, const StoppedThread *stopped, GError **error) {
    LaneMask none = 0;
    LaneMask *ruled_out = stopped->warp ? lanes_ruled_out(&expression->ruled_out, stopped) : &none;
    if (lanes_have(*ruled_out, stopped->lane))
        return false;
    g_auto(EvalContext) context = eval_context_at(stopped);
    if (holds(&context, expression, error))
        return true;
    *ruled_out |= context.may_change ? 0 : LANE_BITS[stopped->lane];
    return false;
}

char *expression_text(Expression *expression, const StoppedThread *stopped, GError **error) {
    EvalContext context = eval_context_at(stopped);
    char *text = format_value(&context, evaluate(&context, expression), 0);
    if (context.error)
        g_propagate_error(error, context.error);
    return text;
}
