// Reads the wire's events into a RunResult. They come from a process that may have corrupted its
// own memory, so whatever makes no sense is ignored, and what is kept is bounded.
#pragma once

#include "run/result/result.h"
#include "run/result/variable.h"

enum { MOST_FINDINGS = 1000, MOST_RELATED = 32, MOST_NOTES = 100 };

// How the program's addresses and paths become the user's lines and names.
typedef struct {
    Place (*locate)(uint32_t address, void *user_data); // no place, unless it is the user's code
    bool (*is_in_function)(uint32_t address, const char *name, void *user_data);
    char *(*translate)(const char *text, void *user_data);        // the reader frees the result
    void (*show_activity)(const char *activity, void *user_data); // may be NULL
    void *user_data;

    // Each may return NULL, and the reader frees what it does return.
    HostVariable *(*find_variable)(WireVariable holder, void *user_data);
    char *(*allocated_at)(Place place, void *user_data);
} EventSymbols;

typedef struct EventReader EventReader;

EventReader *event_reader_new(RunResult *result, EventSymbols symbols);
void event_reader_free(EventReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventReader, event_reader_free)

// Takes the stream in pieces of any size.
void event_reader_feed(EventReader *reader, const char *bytes, size_t size);

// After the last event: merges the findings that differ only in their backtraces, and moves the one
// that stopped the device to the front.
void event_reader_finish(EventReader *reader);

// Whether the tracer has said that it is in place.
bool event_reader_was_traced(const EventReader *reader);
