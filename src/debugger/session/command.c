#include "debugger/session/command.h"

#include <string.h>

#include "debugger/session/queries.h"

Bookmark bookmark_of(const Stop *stop) {
    Bookmark bookmark = {.time = stop->time, .in_kernel = stop->kernel != NULL};
    memcpy(bookmark.block, stop->block, sizeof bookmark.block);
    memcpy(bookmark.thread, stop->thread, sizeof bookmark.thread);
    return bookmark;
}

static bool return_to(const Bookmark *bookmark, DebugSession *session, GError **error) {
    return debug_go_to_time(session, bookmark->time, error) &&
           (!bookmark->in_kernel || debug_focus(session, bookmark->block, bookmark->thread, error));
}

// As in gdb, "/x" before the expression asks for a format.
static bool print(const DebugCommand *command, DebugSession *session, char **remark,
                  GError **error) {
    const char *text = command->text;
    const bool formatted = text[0] == '/' && g_ascii_isalpha(text[1]) && text[2] == ' ';
    const char format[] = {formatted ? text[1] : '\0', '\0'};
    const char *expression = formatted ? text + strlen("/x ") : text;
    g_autoptr(DebugQueries) queries = debug_queries_new(session);
    const ValueReply value = debug_query_value(
        queries, (QueryExpression){expression, command->frame, formatted ? format : NULL});
    if (value.error == NULL)
        *remark = g_strdup_printf("`%s` = %s", expression, value.text);
    return debug_reply_ok(value.error, error);
}

static bool watch(const DebugCommand *command, DebugSession *session, char **remark,
                  GError **error) {
    if (debug_watch(session, command->point_kind, command->text, command->frame, NULL, error) ==
        NULL)
        return false;
    *remark = g_strdup_printf(
        command->point_kind == POINT_WRITE
            ? "`c` and `C` now stop at a write to `%s`. `w` again adds its reads."
            : "`c` and `C` now stop at a read or a write of `%s`. `w` again ends that.",
        command->text);
    return command->number == 0 || debug_point_delete(session, (unsigned)command->number, error);
}

static bool follow(const DebugCommand *command, DebugSession *session, char **remark,
                   GError **error) {
    static const char *const meanings[] = {
        [FOLLOW_THREAD] = "A step follows this thread, past what its warp does without it.",
        [FOLLOW_WARP] = "A step follows this warp, through every branch that some lane takes.",
        [FOLLOW_BLOCK] = "A step moves the whole block, as if its warps kept in step.",
    };
    *remark = g_strdup(meanings[command->follow]);
    return debug_follow(session, command->follow, error);
}

bool debug_command_run(const DebugCommand *command, DebugSession *session, char **remark,
                       GError **error) {
    const unsigned point = (unsigned)command->number;
    switch (command->kind) {
    case COMMAND_REFRESH:
        break;
    case COMMAND_PRINT:
        return print(command, session, remark, error);
    case COMMAND_FOLLOW:
        return follow(command, session, remark, error);
    case COMMAND_BREAK:
        return debug_break(session, command->text, command->condition, error) != NULL;
    case COMMAND_WATCH:
        return watch(command, session, remark, error);
    case COMMAND_CONDITION:
        return debug_point_set_condition(session, point, command->condition, error);
    case COMMAND_ENABLE:
    case COMMAND_DISABLE:
        return debug_point_enable(session, point, command->kind == COMMAND_ENABLE, error);
    case COMMAND_DELETE:
        return debug_point_delete(session, point, error);
    case COMMAND_MOVE:
        return debug_move(session, command->move, command->direction, error);
    case COMMAND_RUN_TO:
        return debug_run_to(session, command->place, command->direction, error);
    case COMMAND_TIME:
        return debug_go_to_time(session, command->number, error);
    case COMMAND_CALL:
        return debug_go_to_call(session, command->number, false, error);
    case COMMAND_GRID:
        return debug_go_to_grid(session, command->number, error);
    case COMMAND_FINDING:
        return debug_go_to_finding(session, command->number, error);
    case COMMAND_FLIP:
        return debug_flip(session, error);
    case COMMAND_WRITER:
        return debug_go_to_writer(session, command->text, command->frame, error);
    case COMMAND_FOCUS:
        return debug_focus(session, command->bookmark.block, command->bookmark.thread, error);
    case COMMAND_UNDO:
    case COMMAND_GUIDE:
        return return_to(&command->bookmark, session, error);
    }
    return true;
}
