#include "sim/launch/effect.h"

#include "sim/core/device.h"

static void note_reached(void *data) {
    Effect *effect = data;
    effect->tasks_submitted = device.tasks_submitted;
    effect->tasks_started = device.tasks_started;
}

void effect_queue(Stream *stream, EffectKind kind, Rows rows, Caller caller) {
    Region *region = memory_nearest(rows.address);
    Effect *effect = g_rc_box_new(Effect);
    *effect =
        (Effect){kind,
                 {region, rows.address - region->address, rows.width, rows.pitch, rows.height},
                 caller,
                 .tasks_submitted = UINT64_MAX,
                 .tasks_started = UINT64_MAX};
    stream_submit(stream, (StreamWork){WORK_MARKER, note_reached, g_rc_box_release, effect});
    effect->point = stream_end(stream);
    NOTIFY(effect_queued, effect);
}
