#include "wire/timing_report.h"

#include "wire/event.h"

static void add_figure(WireEvent *event, const char *key, double value) {
    const double scaled = value * WIRE_TIMING_SCALE + 0.5;
    if (scaled >= 1)
        wire_event_number(event, key, scaled < 0x1p63 ? (int64_t)scaled : INT64_MAX);
}

static void add_estimate(WireEvent *event, const KernelEstimate *estimate) {
#define ADD(name) add_figure(event, #name, estimate->name);
    ESTIMATE_NUMBERS(ADD)
#undef ADD
    for (TimeTerm term = 0; term < TERM_COUNT; term++)
        add_figure(event, time_term_name(term), estimate->terms[term]);
    wire_event_number(event, "limit", estimate->limit);
    wire_event_number(event, "cap", estimate->cap);
    wire_event_number(event, "caveats", estimate->caveats);
    wire_event_string(event, "instruction", estimate->instruction);
    wire_event_string(event, "file", estimate->file);
    wire_event_number(event, "line", estimate->line);
}

void wire_report_task(const TimelineEntry *entry) {
    WireEvent event;
    wire_event_begin(&event, "task");
    wire_event_number(&event, "kind", entry->kind);
    wire_event_string(&event, "name", entry->name);
    wire_event_number(&event, "stream", entry->stream);
    add_figure(&event, "issued", entry->issued);
    add_figure(&event, "start", entry->start);
    add_figure(&event, "end", entry->end);
    add_figure(&event, "bytes", entry->bytes);
    if (entry->kind == TASK_KERNEL)
        add_estimate(&event, &entry->estimate);
    wire_event_send(&event);
}

void wire_report_omitted_tasks(uint64_t count) {
    WireEvent event;
    wire_event_begin(&event, "omitted_tasks");
    wire_event_number(&event, "count", (int64_t)count);
    wire_event_send(&event);
}

void wire_report_kernel_time(const char *kernel, uint64_t launches, double nanoseconds,
                             const KernelEstimate *longest) {
    WireEvent event;
    wire_event_begin(&event, "kernel_time");
    wire_event_string(&event, "name", kernel);
    wire_event_number(&event, "launches", (int64_t)launches);
    add_figure(&event, "total", nanoseconds);
    add_estimate(&event, longest);
    wire_event_send(&event);
}
