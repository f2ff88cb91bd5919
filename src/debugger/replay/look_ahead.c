#include "debugger/replay/look_ahead.h"

#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/core/device.h"

// A limit on the steps, since a warp that spins within one line would never stop.
enum { MOST_STEPS_AHEAD = 1 << 22 };

static struct {
    StepPredicate should_stop;
    const void *data;
    ReplayTime until;
    LaneMask lanes;
    jmp_buf stop;
} ahead;

void restore_step_path(const ReplayStep *step) {
    warp_add_path(step->warp, *step->path);
}

static void on_step(const ReplayStep *step) {
    if (!ahead.should_stop(step, ahead.data) && step->time < ahead.until)
        return;
    ahead.lanes = step->path->lanes;
    restore_step_path(step);
    longjmp(ahead.stop, 1);
}

LaneMask run_warp_until(Warp *warp, StepPredicate should_stop, const void *data) {
    ahead.should_stop = should_stop;
    ahead.data = data;
    ahead.until = *tracker.clock + MOST_STEPS_AHEAD;
    ahead.lanes = 0;
    tracker.stepped = on_step;
    tracker.notify_from = 0;
    NOTIFY(block_running, warp->block);
    if (setjmp(ahead.stop) == 0)
        while (warp->alive && warp_run(warp))
            continue;
    return ahead.lanes;
}

bool fork_look_ahead(void) {
    const pid_t child = _Fork();
    if (child > 0)
        waitpid(child, NULL, 0);
    return child == 0;
}
