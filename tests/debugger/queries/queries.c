// The queries of docs/debug-protocol.md, at stops in sample.cu.
#include "stops.h"

static DebugSession *session;

static int open_session(void **state G_GNUC_UNUSED) {
    session = open_program("sample.cu");
    return 0;
}

static int close_session(void **state G_GNUC_UNUSED) {
    debug_session_free(session);
    return 0;
}

// One field of each entry in a list, with "-" where it is missing.
static void assert_column(json_t *reply, const char *list, const char *key, const char *wanted) {
    g_autoptr(GString) column = g_string_new(NULL);
    for (size_t i = 0; i < json_size_at(reply, list); i++) {
        const json_t *field = json_at(json_array_get(json_at(reply, list), i), key);
        g_autofree char *dumped = field ? json_dumps(field, JSON_ENCODE_ANY) : g_strdup("-");
        g_string_append(column, i > 0 ? " | " : "");
        g_string_append(column, json_is_string(field) ? json_string_value(field) : dumped);
    }
    assert_string_equal(column->str, wanted);
}

TEST(variables_come_in_order_and_expand) {
    stop_at(session, "value += n", "lane == 3");
    json_auto_t *all = query_json(session, "{'ask': 'variables'}");
    assert_json_text(all, "function", "transpose");
    assert_column(all, "variables", "name", "out | in | points | n | tile | lane | value | n");
    assert_column(all, "variables", "kind",
                  "parameter | parameter | parameter | parameter | shared | local | local | local");
    assert_column(
        all, "variables", "type",
        "float * | const float * | const Point * | int | float [32][32] | int | float | int");
    assert_column(all, "variables", "hidden", "- | - | - | true | - | - | - | -");
    assert_column(all, "variables", "expands", "true | true | true | - | true | - | - | -");
    assert_json_text(all, "variables.3.text", "5");
    assert_json_text(all, "variables.7.text", "9");

    json_auto_t *elements = query_json(session, "{'ask': 'variables', 'expression': 'points'}");
    assert_column(elements, "variables", "text", "{x = 1, y = 2} | {x = 3, y = 4}");
    json_auto_t *members = query_json(session, "{'ask': 'variables', 'expression': 'points + 1'}");
    assert_column(members, "variables", "expression", "(points + 1)->x | (points + 1)->y");
    json_auto_t *window = query_json(
        session, "{'ask': 'variables', 'expression': 'tile[2]', 'first': 1, 'count': 2}");
    assert_json_int(window, "total", 32);
    assert_column(window, "variables", "text", "4.0999999 | <never written>");
    json_auto_t *globals = query_json(session, "{'ask': 'variables', 'globals': true}");
    assert_column(globals, "variables", "name", "hits");
}

TEST(lanes_and_threads_show_a_branch) {
    const unsigned line = stop_at(session, "value += n", "lane == 33");
    json_auto_t *lanes = query_json(session, "{'ask': 'lanes', 'expression': 'n'}");
    assert_json_int(lanes, "focus", 1);
    assert_column(lanes, "lanes", "text", "5 | 99 | 5 | 105 | 5 | 111 | - | -");
    assert_column(lanes, "lanes", "state",
                  "masked | running | masked | running | masked | running | finished | finished");
    json_auto_t *unknown = query_json(session, "{'ask': 'lanes', 'expression': 'lame'}");
    assert_contains(json_text_at(unknown, "error"), "Did you mean `lane`?");

    json_auto_t *threads = query_json(session, "{'ask': 'threads'}");
    assert_json_text(threads, "states", "ffffffffffffffffffffffffffffffffmrmrmrff");
    assert_column(threads, "warps.1.paths", "lanes", "21 | 42");
    assert_json_int(threads, "warps.1.paths.1.line", line);

    stop_at(session, "tile[lane][1]", NULL);
    json_auto_t *early = query_json(session, "{'ask': 'threads'}");
    assert_json_text(early, "states", "rrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrrnnnnnnnn");
    stop_at(session, "float value = in", "lane == 32");
    json_auto_t *waiting = query_json(session, "{'ask': 'threads'}");
    assert_contains(json_text_at(waiting, "states"), "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbrrrrrr");
}

TEST(a_backtrace_has_inlined_calls_and_each_its_variables) {
    const unsigned line = stop_at(session, "return value / 2", NULL);
    json_auto_t *calls = query_json(session, "{'ask': 'backtrace'}");
    assert_column(calls, "frames", "function", "halve | pick | transpose");
    assert_column(calls, "frames", "inlined", "true | - | -");
    assert_json_int(calls, "frames.1.line", line + 4);
    assert_column(calls, "frames.1.arguments", "text", "d_points + 0 (of 2 Points) | 1");
    json_auto_t *inner = query_json(session, "{'ask': 'value', 'expression': 'value'}");
    assert_json_text(inner, "text", "4");
    json_auto_t *outer = query_json(session, "{'ask': 'value', 'expression': 'value', 'frame': 2}");
    assert_json_text(outer, "text", "2.0999999");
    json_auto_t *beyond = query_json(session, "{'ask': 'value', 'expression': '1', 'frame': 3}");
    assert_json_text(beyond, "error", "There is no frame 3.");

    json_auto_t *ptx = query_json(session, "{'ask': 'ptx'}");
    json_t *present = json_array_get(json_at(ptx, "instructions"), json_int_at(ptx, "present"));
    assert_json_text(ptx, "function", "pick");
    assert_json_int(present, "line", line);
    assert_true(g_regex_match_simple("^div.rn.f32 %\\w+, %\\w+, 0f40000000$",
                                     json_text_at(present, "text"), 0, 0));
}

TEST(accesses_give_sectors_and_banks) {
    stop_at(session, "float value = in", NULL);
    json_auto_t *strided = query_json(session, "{'ask': 'accesses'}");
    assert_column(strided, "accesses", "array", "buffers.in");
    assert_json_int(strided, "accesses.0.sectors", 8);
    assert_json_int(strided, "accesses.0.fewest_sectors", 4);
    assert_json_text(strided, "accesses.0.lanes.5.text", "buffers.in[10]");
    assert_json_int(strided, "accesses.0.lanes.5.sector", 1);

    stop_at(session, "tile[lane][1]", NULL);
    json_auto_t *column = query_json(session, "{'ask': 'accesses'}");
    assert_json_text(column, "accesses.0.kind", "write");
    assert_json_int(column, "accesses.0.degree", 32);
    assert_json_text(column, "accesses.0.lanes.2.text", "tile[2][1]");
    assert_json_int(column, "accesses.0.lanes.2.bank", 1);
    assert_json_int(column, "accesses.0.lanes.2.word", 65);

    stop_at(session, "atomicAdd", "lane == 32");
    json_auto_t *atomic = query_json(session, "{'ask': 'accesses'}");
    assert_json_text(atomic, "accesses.0.kind", "atomic");
    assert_json_text(atomic, "accesses.0.lanes.0.text", "hits[1]");
}

TEST(cells_are_marked) {
    stop_at(session, "__syncthreads", NULL);
    json_auto_t *tile = query_json(session, "{'ask': 'cells', 'expression': 'tile', 'rows': 2, "
                                            "'columns': 2, 'stride': 32}");
    assert_json_int(tile, "width", 32);
    assert_column(tile, "cells", "text", "? | 0.1 | ? | 2.1");
    assert_column(tile, "cells", "marks", "u | w | u | w");
    assert_column(tile, "cells", "expression", "tile[0][0] | tile[0][1] | tile[1][0] | tile[1][1]");

    stop_at(session, "out[lane] =", "lane == 33");
    json_auto_t *out =
        query_json(session, "{'ask': 'cells', 'expression': 'out + 2', 'first': 31}");
    assert_json_int(out, "origin", 2);
    assert_json_int(out, "focus", 33);
    assert_json_int(out, "highest", 37);
    assert_column(out, "cells", "marks", "- | Wu | Wu | Wu | Wu | Wo | Wo");
    assert_json_text(out, "cells.0.text", "162.1");

    json_auto_t *bits =
        query_json(session, "{'ask': 'cells', 'expression': 'points', 'element': 'int', "
                            "'format': 'x', 'count': 1}");
    assert_column(bits, "cells", "text", "0x3f800000");
    assert_column(bits, "cells", "expression", "((int *)d_points)[0]");
    json_auto_t *scalar = query_json(session, "{'ask': 'cells', 'expression': 'lane'}");
    assert_json_text(scalar, "error", "There is no array to show: `lane` is 33.");
}

TEST(locate_finds_cells_and_arrays) {
    stop_at(session, "__syncthreads", NULL);
    json_auto_t *cell = query_json(session, "{'ask': 'locate', 'expression': 'tile[3][1]'}");
    assert_json_text(cell, "space", "shared");
    assert_json_int(cell, "size", 4);
    g_autofree char *again =
        g_strdup_printf("{'ask': 'value', 'expression': '*(%s *)%" JSON_INTEGER_FORMAT "'}",
                        json_text_at(cell, "element"), json_int_at(cell, "address"));
    json_auto_t *value = query_json(session, again);
    assert_json_text(value, "text", "6.0999999");
    json_auto_t *reach = query_json(session, "{'ask': 'locate', 'expression': 'in + 6'}");
    assert_json_int(reach, "size", 280);
    json_auto_t *own = query_json(session, "{'ask': 'locate', 'expression': 'value'}");
    assert_json_text(own, "space", "register");
}

TEST(allocations_appear_fill_and_go) {
    assert_true(debug_go_to_call(session, 0, false, NULL));
    json_auto_t *first = query_json(session, "{'ask': 'arrays'}");
    assert_contains(json_text_at(first, "arrays.0.name"), "buffers.in");
    json_auto_t *early = query_json(session, "{'ask': 'value', 'expression': 'd_out'}");
    assert_json_text(early, "error", "`d_out` is not allocated yet.");
    json_auto_t *threads = query_json(session, "{'ask': 'threads'}");
    assert_contains(json_text_at(threads, "error"), "No kernel is running");

    assert_true(debug_go_to_call(session, 3, false, NULL));
    json_auto_t *copied =
        query_json(session, "{'ask': 'cells', 'expression': 'buffers.in', 'first': 74}");
    assert_column(copied, "cells", "text", "74.1 | 75.1");
    assert_column(copied, "cells", "marks", "w | w");

    assert_true(debug_move(session, MOVE_END, FORWARDS, NULL));
    json_auto_t *last = query_json(session, "{'ask': 'arrays'}");
    assert_column(last, "arrays", "name", "hits | buffers.in | d_out | d_points");
    assert_column(last, "arrays", "element", "int | float | float | Point");
    assert_column(last, "arrays", "written", "8 | 0 | 144 | 16");
    assert_column(last, "arrays", "freed", "- | true | - | -");
    json_auto_t *hits = query_json(session, "{'ask': 'value', 'expression': 'hits'}");
    assert_json_text(hits, "text", "{0, 38}");
}

int run_query_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variables_come_in_order_and_expand),
        cmocka_unit_test(lanes_and_threads_show_a_branch),
        cmocka_unit_test(a_backtrace_has_inlined_calls_and_each_its_variables),
        cmocka_unit_test(accesses_give_sectors_and_banks),
        cmocka_unit_test(cells_are_marked),
        cmocka_unit_test(locate_finds_cells_and_arrays),
        cmocka_unit_test(allocations_appear_fill_and_go),
    };
    return cmocka_run_group_tests_name("questions", tests, open_session, close_session);
}
