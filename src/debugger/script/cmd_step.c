// The commands that move through the history, or move the focus.
#include <string.h>

#include "debugger/script/values.h"

enum { MOST_REPEATS = 1000000 };

static bool is_silent(const GPtrArray *commands) {
    return commands && commands->len > 0 &&
           g_ascii_strcasecmp(((const Statement *)commands->pdata[0])->text, "silent") == 0;
}

static void delete_if_temporary(ScriptState *script) {
    const unsigned point = debug_session_stop(script->session)->point;
    if (point_options(script, point)->is_temporary)
        debug_point_delete(script->session, point, NULL);
}

static bool report_jump(ScriptState *script, bool has_moved) {
    if (!has_moved)
        return false;
    const Stop *stop = debug_session_stop(script->session);
    script->pending_commands = point_options(script, stop->point)->commands;
    if (is_silent(script->pending_commands))
        select_frame(script, 0);
    else
        show_stop(script);
    delete_if_temporary(script);
    return true;
}

// Reports a move that would resume the program in gdb, and so ends a breakpoint's commands.
static bool report_move(ScriptState *script, bool has_moved) {
    if (!report_jump(script, has_moved))
        return false;
    const StopReason reason = debug_session_stop(script->session)->reason;
    if (script->loops > 0 && (reason == STOP_FIRST || reason == STOP_LAST))
        script->escape = ESCAPE_LOOPS;
    else if (script->is_at_point)
        script->escape = ESCAPE_POINT;
    return true;
}

// Goes on from a breakpoint that is to be ignored this time, or that only prints.
static bool pass_ignored(ScriptState *script, GError **error) {
    for (;;) {
        PointOptions *options = point_options(script, debug_session_stop(script->session)->point);
        select_frame(script, 0);
        if (options->ignored > 0)
            options->ignored--;
        else if (!options->printf_arguments)
            return true;
        else if (!print_formatted(script, options->printf_arguments, error))
            return false;
        if (!debug_move(script->session, MOVE_CONTINUE, script->direction, error))
            return false;
    }
}

// Saves a returned number or pointer as $N, without the words that describe it.
static void show_result(ScriptState *script) {
    const Stop *stop = debug_session_stop(script->session);
    g_autofree char *number = g_strdup_printf("%u", ++script->printed);
    g_autofree char *value = g_strdup_printf("(%s)(%.*s)", stop->returned_type,
                                             (int)strcspn(stop->returned, "('"), stop->returned);
    save_value(script, number, value, NULL);
    script_say(script, "Value returned is $%s = %s", number, stop->returned);
}

// A count repeats a step until something stops it, and makes `continue` pass so many stops.
static bool move(ScriptState *script, const ScriptCommand *command, const char *rest,
                 GError **error) {
    uint64_t count = 1;
    g_autofree char *number = expand_numbers(script, rest, error);
    if (!number || (*number && !parse_number(number, 1, MOST_REPEATS, &count, error)))
        return false;
    const Move kind = (Move)command->variant;
    if (kind == MOVE_OUT)
        count += script->frame;
    const StopReason usual = kind == MOVE_CONTINUE ? STOP_BREAKPOINT : STOP_ARRIVED;
    for (bool goes_on = true; goes_on;) {
        if (!debug_move(script->session, kind, script->direction, error) ||
            (kind == MOVE_CONTINUE && !pass_ignored(script, error)))
            return false;
        goes_on = --count > 0 && debug_session_stop(script->session)->reason == usual;
        if (goes_on && kind == MOVE_CONTINUE)
            delete_if_temporary(script);
        else if (goes_on && kind != MOVE_OUT)
            show_stop(script);
    }
    report_move(script, true);
    if (debug_session_stop(script->session)->returned)
        show_result(script);
    return true;
}

static bool run(ScriptState *script, const ScriptCommand *command, const char *rest,
                GError **error) {
    if (*rest)
        return debug_refuse(
            error,
            "The program has run already, and \"%s\" only goes over its history. Its "
            "arguments go on cudalab's command line, after \"--\".",
            command->name);
    const GArray *grids = debug_grids(script->session);
    script->direction = FORWARDS;
    if (command->variant)
        return report_move(script,
                           debug_rerun(script->session, error) && pass_ignored(script, error));
    return report_jump(
        script, grids->len > 0 ? debug_go_to_grid(script->session,
                                                  g_array_index(grids, GridEntry, 0).number, error)
                               : debug_go_to_time(script->session, 0, error));
}

static bool run_to(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                   const char *rest, GError **error) {
    return report_move(script,
                       *rest ? debug_run_to_named(script->session, rest, script->direction, error)
                             : debug_move(script->session, MOVE_PAST, script->direction, error));
}

static bool go_to_finding(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                          const char *rest, GError **error) {
    uint64_t number = 1;
    return (!*rest || parse_number(rest, 1, UINT32_MAX, &number, error)) &&
           report_jump(script, debug_go_to_finding(script->session, number - 1, error));
}

static bool go_to(ScriptState *script, const ScriptCommand *command, const char *rest,
                  GError **error) {
    DebugSession *session = script->session;
    uint64_t number = 0;
    if (take_keyword(&rest, "begin") || take_keyword(&rest, "start"))
        return report_jump(script, debug_move(session, MOVE_END, BACKWARDS, error));
    if (take_keyword(&rest, "end"))
        return report_jump(script, debug_move(session, MOVE_END, FORWARDS, error));
    if (take_keyword(&rest, "finding"))
        return go_to_finding(script, command, rest, error);
    if (take_keyword(&rest, "call"))
        return parse_number(rest, 1, UINT32_MAX, &number, error) &&
               report_jump(script, debug_go_to_call(session, number - 1, false, error));
    if (take_keyword(&rest, "kernel"))
        return parse_number(rest, 1, UINT32_MAX, &number, error) &&
               report_jump(script, debug_go_to_grid(session, number, error));
    if (!g_ascii_string_to_unsigned(rest, 10, 0, UINT64_MAX, &number, NULL))
        return script_usage_error(command, error);
    return report_jump(script, debug_go_to_time(session, number, error));
}

// gdb needs to be told to keep a history, and scripts that were written for it do so.
static bool record(ScriptState *script, const ScriptCommand *command, const char *rest,
                   GError **error) {
    return !take_keyword(&rest, "goto") || go_to(script, command, rest, error);
}

static bool flip(ScriptState *script, const ScriptCommand *command, const char *rest,
                 GError **error) {
    return *rest ? script_usage_error(command, error)
                 : report_jump(script, debug_flip(script->session, error));
}

static bool go_to_writer(ScriptState *script, const ScriptCommand *command, const char *rest,
                         GError **error) {
    if (!*rest)
        return script_usage_error(command, error);
    g_autofree char *expression = expand_values(script, rest, error);
    return expression && report_jump(script, debug_go_to_writer(script->session, expression,
                                                                script->frame, error));
}

static bool take_index(const char **rest, const uint32_t size[static 3], uint32_t index[static 3]) {
    const size_t count = take_triple(rest, index);
    if (count == 1)
        index_of_rank(index[0], size, index);
    return count > 0;
}

// Takes one of "block B", "thread T", "warp W" and "lane L" into `wanted`.
static bool take_coordinate(const char **rest, Stop *wanted) {
    if (take_keyword(rest, "block"))
        return take_index(rest, wanted->grid_size, wanted->block);
    if (take_keyword(rest, "thread"))
        return take_index(rest, wanted->block_size, wanted->thread);
    const bool is_warp = take_keyword(rest, "warp");
    uint32_t number[3];
    if (!(is_warp || take_keyword(rest, "lane")) || take_triple(rest, number) != 1 ||
        (!is_warp && number[0] >= LANE_COUNT))
        return false;
    index_of_rank(is_warp ? MIN(number[0], UINT16_MAX) * LANE_COUNT
                          : stop_rank(wanted) / LANE_COUNT * LANE_COUNT + number[0],
                  wanted->block_size, wanted->thread);
    return true;
}

static bool focus(ScriptState *script, const ScriptCommand *command, const char *rest,
                  GError **error) {
    g_autofree char *numbers = expand_numbers(script, rest, error);
    if (!numbers)
        return false;
    g_autofree char *whole = g_strconcat(command->variant ? command->name : "",
                                         command->variant ? " " : "", numbers, NULL);
    Stop wanted = *debug_session_stop(script->session);
    const bool only_asks = !strpbrk(numbers, "0123456789");
    for (const char *left = whole; !only_asks && *left;)
        if (!take_coordinate(&left, &wanted))
            return script_usage_error(command, error);
    script->shown = (Stop){0};
    if (!only_asks && !debug_focus(script->session, wanted.block, wanted.thread, error))
        return false;
    show_stop(script);
    return true;
}

static bool follow(ScriptState *script, const ScriptCommand *command, const char *rest,
                   GError **error) {
    static const char *const NAMES[] = {
        [FOLLOW_THREAD] = "thread", [FOLLOW_WARP] = "warp", [FOLLOW_BLOCK] = "block"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (g_ascii_strcasecmp(rest, NAMES[i]) != 0)
            continue;
        if (!debug_follow(script->session, (Follow)i, error))
            return false;
        script_say(script, "Steps now follow the focused %s.", NAMES[i]);
        if (debug_session_stop(script->session)->note)
            show_stop(script);
        return true;
    }
    return script_usage_error(command, error);
}

const ScriptCommand STEP_COMMANDS[] = {
    {"step", "s", "[N]", "to the next line, into a function", move, MOVE_INTO, true},
    {"next", "n", "[N]", "to the next line, over calls; on the host, to the next call", move,
     MOVE_OVER, true},
    {"finish", "fin", "", "out of this function, or out of the kernel", move, MOVE_OUT, true},
    {"stepi", "si", "[N]", "to the next PTX instruction", move, MOVE_INSTRUCTION, true},
    {"continue", "c cont", "[N]", "to the next breakpoint, or the Nth", move, MOVE_CONTINUE, true},
    {"until", "u advance", "[[FILE:]LINE|FUNCTION]", "to that line, or else out of this loop",
     run_to, 0, true},
    {"barrier", "", "[N]", "to the next barrier", move, MOVE_BARRIER, true},
    {"next-call", "", "[N]", "to the host's next CUDA call", move, MOVE_CALL, true},
    {"next-kernel", "", "[N]", "to the first line of the next grid, which may be a child", move,
     MOVE_GRID, true},
    {"run", "r", "", "continue from the beginning", run, true, false},
    {"start", "", "", "to the first line of the first kernel", run, false, false},
    {"goto", "", "begin|end|call N|kernel N|MOMENT", "straight there", go_to, 0, false},
    {"record", "", "goto begin|end|MOMENT", "the same, as gdb writes it", record, 0, false},
    {"finding", "", "[N]", "to the thread and the line of a finding", go_to_finding, 0, false},
    {"flip", "", "", "between the two accesses of that finding's race", flip, 0, false},
    {"writer", "", "EXPRESSION", "back to whoever last wrote it", go_to_writer, 0, false},
    {"thread", "t", "[N|(X,Y,Z)]", "focus a thread", focus, true, false},
    {"block", "", "[N|(X,Y,Z)] [thread ...]", "focus a block", focus, true, false},
    {"warp", "", "N", "focus a warp's first lane", focus, true, false},
    {"lane", "", "N", "focus a lane of this warp", focus, true, false},
    {"cuda", "", "[block ...] [thread ...]", "the same, as cuda-gdb writes it", focus, false,
     false},
    {"follow", "", "thread|warp|block", "say whom a step follows", follow, 0, false},
    {0},
};
