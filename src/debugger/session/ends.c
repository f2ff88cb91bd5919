#include "debugger/session/ends.h"

#include <inttypes.h>

#include "debugger/session/position.h"
#include "debugger/session/search.h"
#include "wire/protocol.h"

static uint64_t calls_recorded(const Timeline *timeline) {
    return g_array_index(timeline->host, HostEvent, timeline->host->len - 1).calls;
}

static void note_crash(DebugSession *session) {
    const RunResult *run = session->run;
    const char *where = run->stopped_at.file
                            ? session_format(session, " at line %u of %s", run->stopped_at.line,
                                             run->stopped_at.file)
                            : "";
    position_note(session,
                  "The program died of %s%s, in %s. This is the last moment before that; "
                  "you can still go backwards.",
                  signal_name(run->code), where,
                  run->stopped_in ? run->stopped_in->api : "host code");
}

// A kernel that the limit has cut short is to blame only if it has run for longer than any before.
static bool is_in_longest_grid(const DebugSession *session) {
    const GArray *grids = session->timeline->grids;
    uint64_t longest = 0;
    uint64_t start = 0;
    for (guint i = 0; i < grids->len; i++) {
        const uint64_t next = g_array_index(grids, GridEntry, i).first_time;
        longest = i > 0 ? MAX(longest, next - start) : 0;
        start = next;
    }
    return session->timeline->end - start > longest;
}

static void note_overtime(DebugSession *session) {
    const RunResult *run = session->run;
    const char *kernel = session->position.stop.kernel;
    if (run->limit == LIMIT_DEADLOCK)
        position_note(session, "The kernel %s never ends: its threads wait or loop for ever.",
                      kernel ? kernel : "at hand");
    else if (kernel && !is_in_longest_grid(session))
        position_note(session,
                      "The program was still launching kernels after %g s. The history stops here. "
                      "If it only needs longer, raise `--time-limit`.",
                      run->limits.seconds);
    else if (kernel)
        position_note(
            session,
            "The kernel %s was still running after %g s, and may never end. The history stops "
            "here. If it only needs longer, raise `--time-limit`.",
            kernel, run->limits.seconds);
    else
        position_note(
            session,
            "The program's host code was still running after %g s, and was stopped. If it only "
            "needs longer, raise `--time-limit`.",
            run->limits.seconds);
}

static void note_ending(DebugSession *session) {
    const RunResult *run = session->run;
    if (session->timeline->is_full)
        position_note(session,
                      "The history is full here, though the program ran on. To see what follows, "
                      "debug it with `--from-call %" PRIu64 "`.",
                      calls_recorded(session->timeline));
    else if (run->outcome == OUTCOME_SIGNALLED)
        note_crash(session);
    else if (run->outcome == OUTCOME_TIMED_OUT)
        note_overtime(session);
    else if (run->outcome == OUTCOME_OVER_LIMIT)
        position_note(session, "The program went over its limit on %s after this, and was stopped.",
                      limit_name(run->limit));
    else if (run->outcome == OUTCOME_UNSUPPORTED)
        position_note(session, "The run ends here, since the simulator does not support %s.",
                      run->unsupported);
    else
        position_note(session, "The program exited with status %d.", run->code);
}

bool ends_go(DebugSession *session, Direction direction, GError **error) {
    const Timeline *timeline = session->timeline;
    SearchHit last = {.time = direction == FORWARDS ? timeline->end - 1 : 0};
    if (!timeline_host_at(timeline, last.time) &&
        !search(session,
                stop_condition_new(session, STOP_EVENT_INSTRUCTION, THREAD_SCOPE_ALL,
                                   session->position.focus),
                time_range(0, timeline->end, BACKWARDS), &last, error))
        return false;
    if (!position_go(session, last.time, last.thread, error))
        return false;
    session->position.stop.reason = direction == FORWARDS ? STOP_LAST : STOP_FIRST;
    if (direction == FORWARDS)
        note_ending(session);
    else
        position_note(session, "This is the start of the history.");
    return true;
}

bool ends_refuse(const DebugSession *session, uint64_t calls, GError **error) {
    if (calls >= WIRE_RECORDED_CALLS)
        return debug_refuse(
            error,
            "That happened after the program's first %d CUDA calls, which are all that the "
            "debugger can reach. Try a smaller input.",
            WIRE_RECORDED_CALLS);
    return debug_refuse(error,
                        "That lies outside the history, which holds calls %" PRIu64 " to %" PRIu64
                        ". Debug the program with `--from-call %" PRIu64 "` to see it.",
                        MAX(g_array_index(session->timeline->host, HostEvent, 0).calls, 1),
                        calls_recorded(session->timeline), MAX(calls, 1));
}
