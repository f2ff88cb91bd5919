#include "debugger/session/queries.h"

#include <string.h>

#include "debugger/session/position.h"

struct DebugQueries {
    DebugSession *session;
    const Position *position;
    json_t *replies;   // an array of all so far, whose strings the structs point to
    GPtrArray *memory; // the structs' lists
    GPtrArray *errors;
};

DebugQueries *position_queries(DebugSession *session, const Position *position) {
    DebugQueries *queries = g_new(DebugQueries, 1);
    *queries =
        (DebugQueries){session, position, json_array(), g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free)};
    return queries;
}

DebugQueries *debug_queries_new(DebugSession *session) {
    return position_queries(session, &session->position);
}

void debug_queries_free(DebugQueries *queries) {
    json_decref(queries->replies);
    g_ptr_array_unref(queries->memory);
    g_ptr_array_unref(queries->errors);
    g_free(queries);
}

bool debug_reply_ok(const GError *reply_error, GError **error) {
    if (reply_error)
        g_propagate_error(error, g_error_copy(reply_error));
    return !reply_error;
}

static void *allocate(DebugQueries *queries, size_t count, size_t size) {
    void *memory = g_malloc0_n(count, size);
    g_ptr_array_add(queries->memory, memory);
    return memory;
}

// Sending

typedef struct {
    const json_t *json; // NULL if the whole request failed
    const GError *error;
} JsonReply;

static json_t *query_new(const char *name, QueryExpression expression) {
    return json_pack("{ss ss* sI ss*}", "ask", name, "expression", expression.text, "frame",
                     (json_int_t)expression.frame, "format", expression.format);
}

static json_t *query_in(const char *name, size_t frame) {
    return query_new(name, (QueryExpression){.frame = frame});
}

// Takes ownership of an array of queries. The reply is an array too.
static JsonReply send_all(DebugQueries *queries, json_t *array) {
    GError *error = NULL;
    json_t *replies = debug_query_json(queries->session, queries->position, array, &error);
    if (replies)
        json_array_append_new(queries->replies, replies);
    else
        g_ptr_array_add(queries->errors, error);
    return (JsonReply){replies, error};
}

static JsonReply reply_at(DebugQueries *queries, JsonReply all, size_t index) {
    const json_t *json = json_array_get(all.json, index);
    if (!string_in(json, "error"))
        return (JsonReply){json, all.error};
    GError *error = g_error_new_literal(DEBUG_ERROR, DEBUG_ERROR_REFUSED, string_in(json, "error"));
    g_ptr_array_add(queries->errors, error);
    return (JsonReply){json, error};
}

// Takes ownership of the query.
static JsonReply send_one(DebugQueries *queries, json_t *query) {
    return reply_at(queries, send_all(queries, json_pack("[o]", query)), 0);
}

// Reading fields

static const char *text_in(const json_t *object, const char *key) {
    return string_in(object, key) ? string_in(object, key) : "";
}

static bool has_text(const json_t *object, const char *key, const char *text) {
    return g_str_equal(text_in(object, key), text);
}

static Place place_in(const DebugQueries *queries, const json_t *object) {
    const char *path = string_in(object, "file");
    return path ? (Place){name_of_path(queries->session, path), (uint32_t)number_in(object, "line")}
                : site_from_json(queries->session->run, object);
}

// A status is named by a word that starts with its letter.
static LaneStatus status_in(const json_t *object) {
    return (LaneStatus)*text_in(object, "state");
}

typedef void (*ItemReader)(DebugQueries *queries, const json_t *json, void *item);

// Reads a JSON array into a C array of items of `size` bytes.
static void *list_in(DebugQueries *queries, const json_t *object, const char *key,
                     ItemReader read_item, size_t size, size_t *count) {
    const json_t *list = json_object_get(object, key);
    *count = json_array_size(list);
    char *items = allocate(queries, *count, size);
    for (size_t i = 0; i < *count; i++)
        read_item(queries, json_array_get(list, i), items + i * size);
    return items;
}

#define READ_LIST(queries, object, key, read_item, items, count) \
    ((items) = list_in(queries, object, key, read_item, sizeof *(items), &(count)))

// Values

static ValueReply read_value(JsonReply reply) {
    return (ValueReply){reply.error, text_in(reply.json, "text"), text_in(reply.json, "type"),
                        text_in(reply.json, "definition")};
}

ValueReply debug_query_value(DebugQueries *queries, QueryExpression expression) {
    return read_value(send_one(queries, query_new("value", expression)));
}

ValueReply debug_query_type(DebugQueries *queries, QueryExpression expression) {
    json_t *query = query_new("value", expression);
    json_object_set_new(query, "type_only", json_true());
    return read_value(send_one(queries, query));
}

ValueReply debug_query_result(DebugQueries *queries) {
    return read_value(send_one(queries, query_in("result", 0)));
}

const GError *debug_query_syntax(DebugQueries *queries, const char *expression) {
    return send_one(queries, query_new("syntax", (QueryExpression){.text = expression})).error;
}

LocateReply debug_query_locate(DebugQueries *queries, QueryExpression expression) {
    const JsonReply reply = send_one(queries, query_new("locate", expression));
    return (LocateReply){reply.error,
                         .is_global = has_text(reply.json, "space", "global"),
                         .is_shared = has_text(reply.json, "space", "shared"),
                         .address = number_in(reply.json, "address"),
                         .size = number_in(reply.json, "size"),
                         .element = text_in(reply.json, "element"),
                         .element_size = number_in(reply.json, "element_size")};
}

// Variables

static void read_variable(DebugQueries *queries G_GNUC_UNUSED, const json_t *json, void *item) {
    *(ShownVariable *)item = (ShownVariable){
        .kind = has_text(json, "kind", "parameter") ? SHOWN_PARAMETER
                : has_text(json, "kind", "local")   ? SHOWN_LOCAL
                : has_text(json, "kind", "shared")  ? SHOWN_SHARED
                                                    : SHOWN_PART,
        .name = text_in(json, "name"),
        .expression = text_in(json, "expression"),
        .type = text_in(json, "type"),
        .text = text_in(json, "text"),
        .is_hidden = flag_in(json, "hidden"),
        .is_unset = flag_in(json, "unset"),
        .expands = flag_in(json, "expands"),
    };
}

static VariablesReply read_variables(DebugQueries *queries, JsonReply reply) {
    VariablesReply list = {reply.error, .function = text_in(reply.json, "function"),
                           .total = number_in(reply.json, "total")};
    READ_LIST(queries, reply.json, "variables", read_variable, list.variables, list.count);
    return list;
}

VariablesReply debug_query_variables(DebugQueries *queries, size_t frame) {
    return read_variables(queries, send_one(queries, query_in("variables", frame)));
}

VariablesReply *debug_query_parts(DebugQueries *queries, ShownVariable *variable, size_t frame) {
    const QueryExpression whole = {variable->expression, .frame = frame};
    VariablesReply *parts = allocate(queries, 1, sizeof *parts);
    *parts = read_variables(queries, send_one(queries, query_new("variables", whole)));
    variable->parts = parts;
    return parts;
}

static const char *copy_text(DebugQueries *queries, const char *text) {
    char *copy = g_strdup(text);
    g_ptr_array_add(queries->memory, copy);
    return copy;
}

VariablesReply debug_query_pinned(DebugQueries *queries, const GPtrArray *expressions,
                                  size_t frame) {
    ShownVariable *pinned = allocate(queries, expressions->len, sizeof *pinned);
    for (guint i = 0; i < expressions->len; i++) {
        const char *text = copy_text(queries, expressions->pdata[i]);
        const ValueReply value =
            debug_query_value(queries, (QueryExpression){text, .frame = frame});
        pinned[i] = (ShownVariable){value.error,        SHOWN_PINNED,       .name = text,
                                    .expression = text, .type = value.type, .text = value.text};
    }
    return (VariablesReply){.function = "", .variables = pinned, .count = expressions->len};
}

// Lanes

static void read_lane(DebugQueries *queries G_GNUC_UNUSED, const json_t *json, void *item) {
    *(LaneValue *)item = (LaneValue){status_in(json), string_in(json, "text")};
}

static LanesReply read_lanes(DebugQueries *queries, JsonReply reply, const char *expression) {
    LanesReply row = {reply.error, copy_text(queries, expression),
                      .focus = integer_in(reply.json, "focus")};
    READ_LIST(queries, reply.json, "lanes", read_lane, row.lanes, row.count);
    return row;
}

LanesReply debug_query_lanes(DebugQueries *queries, QueryExpression expression) {
    return read_lanes(queries, send_one(queries, query_new("lanes", expression)), expression.text);
}

LaneTable debug_query_lane_table(DebugQueries *queries, const VariablesReply *lists,
                                 size_t list_count, size_t frame) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_t *array = json_array();
    for (const VariablesReply *list = lists; list < lists + list_count; list++) {
        for (size_t i = 0; i < list->count; i++) {
            const ShownVariable *variable = &list->variables[i];
            const QueryExpression name = {variable->expression, .frame = frame};
            if (variable->is_hidden || variable->kind == SHOWN_SHARED ||
                g_ptr_array_find_with_equal_func(names, name.text, g_str_equal, NULL))
                continue;
            g_ptr_array_add(names, (void *)name.text);
            json_array_append_new(array, query_new("lanes", name));
        }
    }
    const JsonReply all = send_all(queries, array);
    const size_t count = json_array_size(all.json);
    LanesReply *rows = allocate(queries, count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = read_lanes(queries, reply_at(queries, all, i), names->pdata[i]);
    return (LaneTable){all.error, rows, count};
}

// Threads and code

static void read_argument(DebugQueries *queries G_GNUC_UNUSED, const json_t *json, void *item) {
    *(FrameArgument *)item = (FrameArgument){text_in(json, "name"), text_in(json, "text")};
}

static void read_frame(DebugQueries *queries, const json_t *json, void *item) {
    BacktraceFrame *frame = item;
    *frame = (BacktraceFrame){text_in(json, "function"), place_in(queries, json),
                              .is_library = flag_in(json, "library")};
    READ_LIST(queries, json, "arguments", read_argument, frame->arguments, frame->argument_count);
}

static BacktraceReply read_backtrace(DebugQueries *queries, JsonReply reply) {
    BacktraceReply backtrace = {.error = reply.error};
    READ_LIST(queries, reply.json, "frames", read_frame, backtrace.frames, backtrace.count);
    return backtrace;
}

BacktraceReply debug_query_backtrace(DebugQueries *queries) {
    return read_backtrace(queries, send_one(queries, query_in("backtrace", 0)));
}

static void read_group(DebugQueries *queries, const json_t *json, void *item) {
    *(LaneGroup *)item =
        (LaneGroup){place_in(queries, json), (uint32_t)number_in(json, "lanes"), status_in(json)};
}

static void read_warp(DebugQueries *queries, const json_t *json, void *item) {
    WarpGroups *warp = item;
    READ_LIST(queries, json, "paths", read_group, warp->groups, warp->count);
}

static ThreadsReply read_threads(DebugQueries *queries, JsonReply reply) {
    ThreadsReply threads = {reply.error, .focus = integer_in(reply.json, "focus"),
                            .statuses = text_in(reply.json, "states")};
    threads.thread_count = strlen(threads.statuses);
    triple_from_json(json_object_get(reply.json, "size"), threads.size);
    READ_LIST(queries, reply.json, "warps", read_warp, threads.warps, threads.warp_count);
    return threads;
}

ThreadsReply debug_query_threads(DebugQueries *queries) {
    return read_threads(queries, send_one(queries, query_in("threads", 0)));
}

static void read_label(DebugQueries *queries G_GNUC_UNUSED, const json_t *json, void *item) {
    *(const char **)item = json_string_value(json);
}

static void read_instruction(DebugQueries *queries, const json_t *json, void *item) {
    ListedInstruction *listed = item;
    *listed = (ListedInstruction){text_in(json, "text"), .place = place_in(queries, json)};
    READ_LIST(queries, json, "labels", read_label, listed->labels, listed->label_count);
}

PtxReply debug_query_ptx(DebugQueries *queries, size_t frame) {
    const JsonReply reply = send_one(queries, query_in("ptx", frame));
    PtxReply ptx = {reply.error, .present = number_in(reply.json, "present")};
    READ_LIST(queries, reply.json, "instructions", read_instruction, ptx.instructions, ptx.count);
    return ptx;
}

// Memory

static ArrayShape shape_in(const json_t *json) {
    return (ArrayShape){
        .name = text_in(json, "name"),
        .space = text_in(json, "space"),
        .element = text_in(json, "element"),
        .address = integer_in(json, "address"),
        .count = integer_in(json, "count"),
        .width = integer_in(json, "width"),
        .is_shared = has_text(json, "space", "shared"),
        .is_freed = flag_in(json, "freed"),
    };
}

static void read_array(DebugQueries *queries, const json_t *json, void *item) {
    *(ListedArray *)item = (ListedArray){
        .shape = shape_in(json),
        .expression = text_in(json, "expression"),
        .size = integer_in(json, "size"),
        .written = integer_in(json, "written"),
        .is_touched = flag_in(json, "touched"),
        .allocated_at = place_in(queries, json_object_get(json, "allocated")),
        .freed_at = place_in(queries, json_object_get(json, "freed_at")),
    };
}

static ArraysReply read_arrays(DebugQueries *queries, JsonReply reply) {
    ArraysReply list = {.error = reply.error};
    READ_LIST(queries, reply.json, "arrays", read_array, list.arrays, list.count);
    return list;
}

ArraysReply debug_query_arrays(DebugQueries *queries) {
    return read_arrays(queries, send_one(queries, query_in("arrays", 0)));
}

static void read_cell(DebugQueries *queries G_GNUC_UNUSED, const json_t *json, void *item) {
    *(ArrayCell *)item = (ArrayCell){integer_in(json, "index"), text_in(json, "text"),
                                     text_in(json, "expression"), text_in(json, "marks")};
}

CellsReply debug_query_cells(DebugQueries *queries, QueryExpression array, const char *element,
                             CellRectangle rectangle) {
    json_t *query = query_new("cells", array);
    json_object_update_new(
        query, json_pack("{ss* sI sI sI sI}", "element", element, "first",
                         (json_int_t)rectangle.first, "rows", (json_int_t)rectangle.rows, "columns",
                         (json_int_t)rectangle.columns, "stride", (json_int_t)rectangle.stride));
    const JsonReply reply = send_one(queries, query);
    CellsReply cells = {reply.error,
                        .shape = shape_in(reply.json),
                        .origin = integer_in(reply.json, "origin"),
                        .lowest = integer_in(reply.json, "lowest"),
                        .highest = integer_in(reply.json, "highest"),
                        .has_focus = json_object_get(reply.json, "focus"),
                        .focus = integer_in(reply.json, "focus")};
    READ_LIST(queries, reply.json, "cells", read_cell, cells.cells, cells.count);
    return cells;
}

static void read_lane_access(DebugQueries *queries G_GNUC_UNUSED, const json_t *json, void *item) {
    *(LaneAccess *)item = (LaneAccess){
        .lane = integer_in(json, "lane"),
        .address = integer_in(json, "address"),
        .text = text_in(json, "text"),
        .name = text_in(json, "name"),
        .index = integer_in(json, "index"),
        .is_out_of_bounds = flag_in(json, "stray"),
        .sector = integer_in(json, "sector"),
        .bank = integer_in(json, "bank"),
        .word = integer_in(json, "word"),
        .is_shared = json_object_get(json, "bank"),
    };
}

static void read_access(DebugQueries *queries, const json_t *json, void *item) {
    WarpAccess *access = item;
    *access = (WarpAccess){
        .kind = text_in(json, "kind"),
        .is_shared = has_text(json, "space", "shared"),
        .size = integer_in(json, "size"),
        .sectors = integer_in(json, "sectors"),
        .fewest_sectors = integer_in(json, "fewest_sectors"),
        .degree = integer_in(json, "degree"),
    };
    READ_LIST(queries, json, "lanes", read_lane_access, access->lanes, access->lane_count);
}

AccessesReply debug_query_accesses(DebugQueries *queries) {
    const JsonReply reply = send_one(queries, query_in("accesses", 0));
    AccessesReply list = {reply.error, place_in(queries, reply.json),
                          .is_previous = flag_in(reply.json, "previous")};
    READ_LIST(queries, reply.json, "accesses", read_access, list.accesses, list.count);
    return list;
}

KernelOverview debug_query_overview(DebugQueries *queries, size_t frame) {
    const JsonReply all = send_all(
        queries, json_pack("[oooo]", query_in("variables", frame), query_in("backtrace", 0),
                           query_in("threads", 0), query_in("arrays", 0)));
    return (KernelOverview){read_variables(queries, reply_at(queries, all, 0)),
                            read_backtrace(queries, reply_at(queries, all, 1)),
                            read_threads(queries, reply_at(queries, all, 2)),
                            read_arrays(queries, reply_at(queries, all, 3))};
}
