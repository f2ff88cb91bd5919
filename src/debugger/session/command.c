#include "debugger/session/command.h"

#include <string.h>

#include "debugger/panes/answer.h"
#include "debugger/panes/question.h"

Bookmark bookmark_of(const Stop *stop) {
    Bookmark bookmark = {.moment = stop->moment, .in_kernel = stop->kernel != NULL};
    memcpy(bookmark.block, stop->block, sizeof bookmark.block);
    memcpy(bookmark.thread, stop->thread, sizeof bookmark.thread);
    return bookmark;
}

static bool return_to(const Bookmark *bookmark, DebugSession *session, GError **error) {
    return debug_go_to_moment(session, bookmark->moment, error) &&
           (!bookmark->in_kernel || debug_focus(session, bookmark->block, bookmark->thread, error));
}

// As in gdb, "/x" before the expression asks for a format.
static bool print(const Errand *errand, DebugSession *session, char **remark, GError **error) {
    const char *text = errand->text;
    const bool formatted = text[0] == '/' && g_ascii_isalpha(text[1]) && text[2] == ' ';
    const char format[] = {formatted ? text[1] : '\0', '\0'};
    const char *expression = formatted ? text + strlen("/x ") : text;
    json_auto_t *value =
        ask_one(session,
                json_pack("{ss ss sI ss*}", "ask", "value", "expression", expression, "frame",
                          (json_int_t)errand->frame, "format", formatted ? format : NULL),
                error);
    if (value != NULL)
        *remark = g_strdup_printf("`%s` = %s", expression, answer_text(value, "text"));
    return value != NULL;
}

static bool watch(const Errand *errand, DebugSession *session, char **remark, GError **error) {
    if (debug_watch(session, errand->point_kind, errand->text, errand->frame, NULL, error) == NULL)
        return false;
    *remark = g_strdup_printf(
        errand->point_kind == POINT_WRITE
            ? "`c` and `C` now stop at a write to `%s`. `w` again adds its reads."
            : "`c` and `C` now stop at a read or a write of `%s`. `w` again ends that.",
        errand->text);
    return errand->number == 0 || debug_point_delete(session, (unsigned)errand->number, error);
}

static bool follow(const Errand *errand, DebugSession *session, char **remark, GError **error) {
    static const char *const meanings[] = {
        [FOLLOW_THREAD] = "A step follows this thread, past what its warp does without it.",
        [FOLLOW_WARP] = "A step follows this warp, through every branch that some lane takes.",
        [FOLLOW_BLOCK] = "A step moves the whole block, as if its warps kept in step.",
    };
    *remark = g_strdup(meanings[errand->follow]);
    return debug_follow(session, errand->follow, error);
}

bool errand_run(const Errand *errand, DebugSession *session, char **remark, GError **error) {
    const unsigned point = (unsigned)errand->number;
    switch (errand->kind) {
    case ERRAND_LOOK:
        break;
    case ERRAND_PRINT:
        return print(errand, session, remark, error);
    case ERRAND_FOLLOW:
        return follow(errand, session, remark, error);
    case ERRAND_BREAK:
        return debug_break(session, errand->text, errand->condition, error) != NULL;
    case ERRAND_WATCH:
        return watch(errand, session, remark, error);
    case ERRAND_CONDITION:
        return debug_point_set_condition(session, point, errand->condition, error);
    case ERRAND_ENABLE:
    case ERRAND_DISABLE:
        return debug_point_enable(session, point, errand->kind == ERRAND_ENABLE, error);
    case ERRAND_DELETE:
        return debug_point_delete(session, point, error);
    case ERRAND_MOVE:
        return debug_move(session, errand->move, errand->direction, error);
    case ERRAND_RUN_TO:
        return debug_run_to(session, errand->place, errand->direction, error);
    case ERRAND_MOMENT:
        return debug_go_to_moment(session, errand->number, error);
    case ERRAND_CALL:
        return debug_go_to_call(session, errand->number, false, error);
    case ERRAND_GRID:
        return debug_go_to_grid(session, errand->number, error);
    case ERRAND_FINDING:
        return debug_go_to_finding(session, errand->number, error);
    case ERRAND_FLIP:
        return debug_flip(session, error);
    case ERRAND_WRITER:
        return debug_go_to_writer(session, errand->text, errand->frame, error);
    case ERRAND_FOCUS:
        return debug_focus(session, errand->bookmark.block, errand->bookmark.thread, error);
    case ERRAND_UNDO:
    case ERRAND_GUIDE:
        return return_to(&errand->bookmark, session, error);
    }
    return true;
}
