#include "course/judge/case_verdict.h"

Ruling ruling_new(Flaw flaw, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (Ruling){flaw, reason, place};
}

const char *flaw_name(Flaw flaw) {
    static const char *const names[] = {
        [FLAW_NONE] = "none",
        [FLAW_BUILD] = "build",
        [FLAW_CALL] = "failed-call",
        [FLAW_FINDING] = "finding",
        [FLAW_ENDING] = "ending",
        [FLAW_OUTPUT] = "output",
        [FLAW_BUDGET] = "budget",
        [FLAW_UNTRIED] = "untried",
        [FLAW_IDLE_DEVICE] = "idle-device",
        [FLAW_IGNORED_DEVICE] = "ignored-device",
        [FLAW_NO_CHECK] = "no-check",
        [FLAW_UNSUPPORTED] = "unsupported",
        [FLAW_LESSON] = "lesson",
    };
    return names[flaw];
}
