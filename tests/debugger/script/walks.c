// Seeded walks forwards and backwards. Wherever one leads, a second run of the program that goes
// straight there, and never back, must see the same.
#include <string.h>

#include "debugger/session/position.h"
#include "tour.h"

enum { WALKS = 3, MOVES = 60 };

typedef struct {
    Stop stop;
    char *state;
} RecordedStop;

// Addresses on the device are the same in every run.
static char *state_of(DebugSession *session) {
    json_t *queries = json_pack("[{ss} {ss} {ss} {ss} {ss ss} {ss ss}]", "ask", "threads", "ask",
                                "variables", "ask", "backtrace", "ask", "accesses", "ask", "cells",
                                "expression", "d_out", "ask", "cells", "expression", "tile");
    g_autoptr(GError) error = NULL;
    json_auto_t *replies = debug_query_json(session, &session->position, queries, &error);
    assert_no_error(error);
    assert_non_null(json_at(replies, "4.cells.127"));
    return json_dumps(replies, JSON_INDENT(0));
}

static void random_move(DebugSession *session, GRand *random) {
    static const Move KINDS[] = {MOVE_INTO, MOVE_INTO, MOVE_INTO,        MOVE_OVER,
                                 MOVE_OVER, MOVE_OUT,  MOVE_INSTRUCTION, MOVE_BARRIER,
                                 MOVE_CALL, MOVE_GRID, MOVE_CONTINUE,    MOVE_CONTINUE};
    const Stop *stop = debug_session_stop(session);
    const uint64_t before = stop->time;
    const int choice = g_rand_int_range(random, 0, G_N_ELEMENTS(KINDS) + 3);
    const Direction direction = g_rand_boolean(random) ? FORWARDS : BACKWARDS;
    g_autoptr(GError) error = NULL;
    if (choice < (int)G_N_ELEMENTS(KINDS)) {
        debug_move(session, KINDS[choice], direction, &error);
        assert_true(direction == FORWARDS ? stop->time >= before : stop->time <= before);
    } else if (choice == G_N_ELEMENTS(KINDS)) {
        debug_go_to_time(session, (uint64_t)g_rand_int_range(random, 0, (gint32)stop->last_time),
                         &error);
    } else if (choice == G_N_ELEMENTS(KINDS) + 1) {
        debug_follow(session, (Follow)g_rand_int_range(random, 0, FOLLOW_BLOCK + 1), &error);
    } else {
        debug_focus(session, NULL, (const uint32_t[3]){(uint32_t)g_rand_int_range(random, 0, 64)},
                    &error);
    }
    if (error)
        assert_lacks(error->message, "died");
}

static int by_time(const void *left, const void *right) {
    const uint64_t a = ((const RecordedStop *)left)->stop.time;
    const uint64_t b = ((const RecordedStop *)right)->stop.time;
    return (a > b) - (a < b);
}

// A thread that has finished cannot be focused afresh, so such a stop is left out.
static bool revisit(DebugSession *session, const RecordedStop *visit) {
    const Stop *wanted = &visit->stop;
    assert_true(debug_follow(session, FOLLOW_WARP, NULL) &&
                debug_go_to_time(session, wanted->time, NULL) &&
                debug_follow(session, wanted->follow, NULL));
    assert_true(!wanted->kernel || debug_focus(session, wanted->block, wanted->thread, NULL));
    if (debug_session_stop(session)->time != wanted->time)
        return false;
    g_autofree char *state = state_of(session);
    assert_same_lines(state, visit->state);
    assert_int_equal(debug_session_stop(session)->place.line, wanted->place.line);
    return true;
}

// The first kernel is long enough to have checkpoints of its own.
TEST(a_walk_leads_where_going_straight_does) {
    for (guint32 seed = 1; seed <= WALKS; seed++) {
        const char *const *arguments = WORDS("all", seed == 1 ? "12000" : "3");
        g_autoptr(DebugSession) walker = open_tour(arguments);
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *mirror = with_line_numbers("@mirror");
        assert_non_null(debug_break(walker, mirror, NULL, NULL));
        assert_non_null(debug_watch(walker, POINT_WRITE, "out[70]", 0, NULL, NULL));
        assert_true(debug_move(walker, MOVE_INTO, FORWARDS, NULL));
        RecordedStop visits[MOVES];
        for (RecordedStop *visit = visits; visit < visits + MOVES; visit++) {
            random_move(walker, random);
            *visit = (RecordedStop){*debug_session_stop(walker), state_of(walker)};
        }

        qsort(visits, MOVES, sizeof *visits, by_time);
        g_autoptr(DebugSession) straight = open_tour(arguments);
        size_t compared = 0;
        for (RecordedStop *visit = visits; visit < visits + MOVES; visit++) {
            compared += revisit(straight, visit);
            g_free(visit->state);
        }
        assert_true(compared > MOVES * 3 / 4);
    }
}

// Within a thread's life, that is; at its ends the focus passes to another.
TEST(steps_back_retrace_steps_forwards) {
    enum { STEPS = 14 };
    g_autoptr(DebugSession) session = open_tour(WORDS("sums"));
    const Stop *stop = debug_session_stop(session);
    for (Follow follow = FOLLOW_THREAD; follow <= FOLLOW_BLOCK; follow++) {
        assert_true(debug_follow(session, follow, NULL) &&
                    debug_focus(session, (const uint32_t[3]){1}, (const uint32_t[3]){35}, NULL));
        uint64_t moments[STEPS];
        for (size_t i = 0; i < STEPS; i++) {
            moments[i] = stop->time;
            assert_true(debug_move(session, MOVE_INTO, FORWARDS, NULL));
            assert_true(stop->time > moments[i]);
        }
        for (size_t i = STEPS; i-- > 0;) {
            assert_true(debug_move(session, MOVE_INTO, BACKWARDS, NULL));
            assert_int_equal(stop->time, moments[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_leads_where_going_straight_does),
        cmocka_unit_test(steps_back_retrace_steps_forwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
