// What a script prints at each stop.
#include <string.h>

#include "debugger/panes/stop.h"
#include "debugger/script/commands.h"
#include "text/layout/split.h"

void show_source_line(ScriptState *script, Place place) {
    const char *text = debug_source(script->session, place.file);
    Splitter lines = split_lines(text ? text : "", text ? strlen(text) : 0);
    for (uint32_t number = 1; number <= place.line && split_next(&lines); number++)
        if (number == place.line)
            script_say(script, "%-7u %.*s", number, (int)lines.size, lines.text);
}

void show_program_output(const ScriptState *script) {
    const RunResult *run = debug_session_run(script->session);
    GBytes *const streams[] = {run->output, run->errors};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        if (g_bytes_get_size(streams[i]) == 0)
            continue;
        script_say(script, "The program's standard %s:", i == 0 ? "output" : "error");
        script->output->print_lines(streams[i]);
    }
}

static bool has_same_focus(const Stop *a, const Stop *b) {
    return a->grid == b->grid && a->function == b->function && a->place.file == b->place.file &&
           memcmp(a->block, b->block, sizeof a->block) == 0 &&
           memcmp(a->thread, b->thread, sizeof a->thread) == 0;
}

static char *cause_of(ScriptState *script, const Stop *stop) {
    const GPtrArray *points = debug_points(script->session);
    for (guint i = 0; stop->reason == STOP_BREAKPOINT && i < points->len; i++) {
        const Point *point = points->pdata[i];
        if (point->number == stop->point)
            return g_strdup_printf("%s %u, ",
                                   point_options(script, point->number)->is_temporary
                                       ? "Temporary breakpoint"
                                   : point->kind == POINT_BREAK ? "Breakpoint"
                                                                : "Watchpoint",
                                   point->number);
    }
    return g_strdup("");
}

static void show_host(const ScriptState *script, const Stop *stop, const char *cause) {
    const Call *call = stop->call;
    if (!call)
        script_say(script, "%son the host, between calls", cause);
    else if (call->kernel)
        script_say(script, "%son the host, the launch %s<<<%s>>> has returned %s", cause,
                   call->kernel, call->shape, call->status_name);
    else
        script_say(script, "%son the host, %s(%s) has returned %s", cause, call->api,
                   call->arguments, call->status_name);
}

static void show_thread(const ScriptState *script, const Stop *stop, const char *cause) {
    g_autofree char *place = stop->place.file
                                 ? g_strdup_printf(" at %s:%u", stop->place.file, stop->place.line)
                                 : g_strdup("");
    script_say(script, "%s%s%s%s, block (%u,%u,%u), thread (%u,%u,%u)", cause, stop->function,
               place, stop->is_child ? ", in a child grid" : "", stop->block[0], stop->block[1],
               stop->block[2], stop->thread[0], stop->thread[1], stop->thread[2]);
}

void select_frame(ScriptState *script, unsigned frame) {
    script->frame = frame;
    script->generation++;
    script->listed = (Place){0};
}

// As in gdb, a plain step within one function prints only its line.
void show_stop(ScriptState *script) {
    const Stop *stop = debug_session_stop(script->session);
    finish_line(script);
    g_autofree char *cause = cause_of(script, stop);
    if (stop->reason == STOP_LAST && !script->has_shown_output) {
        show_program_output(script);
        script->has_shown_output = true;
    }
    if (!stop->kernel)
        show_host(script, stop, cause);
    else if (*cause || stop->note || !has_same_focus(stop, &script->shown))
        show_thread(script, stop, cause);
    show_source_line(script, stop->place);
    if (stop->note)
        script_say(script, "%s", stop->note);
    script->shown = *stop;
    select_frame(script, 0);
    show_displays(script);
}
