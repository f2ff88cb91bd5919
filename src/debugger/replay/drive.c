#include "debugger/replay/drive.h"

#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/core/device.h"

// A warp that spins within one line would never come to its brake.
enum { LONGEST_DRIVE = 1 << 22 };

static struct {
    Brake brake;
    const void *data;
    Instant until;
    LaneMask lanes;
    jmp_buf stop;
} drive;

void drive_rest(const Step *step) {
    warp_add_path(step->warp, *step->path);
}

static void on_step(const Step *step) {
    if (!drive.brake(step, drive.data) && step->instant < drive.until)
        return;
    drive.lanes = step->path->lanes;
    drive_rest(step);
    longjmp(drive.stop, 1);
}

LaneMask drive_warp(Warp *warp, Brake brake, const void *data) {
    drive.brake = brake;
    drive.data = data;
    drive.until = *tracker.clock + LONGEST_DRIVE;
    drive.lanes = 0;
    tracker.stepped = on_step;
    tracker.alarm = 0;
    NOTIFY(block_running, warp->block);
    if (setjmp(drive.stop) == 0)
        while (warp->alive && warp_run(warp))
            continue;
    return drive.lanes;
}

bool drive_scout(void) {
    const pid_t scout = _Fork();
    if (scout > 0)
        waitpid(scout, NULL, 0);
    return scout == 0;
}
