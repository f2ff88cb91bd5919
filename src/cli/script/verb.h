// The commands of a script, in three tables, and what they share.
#pragma once

#include "lab/debug/session.h"
#include "text/page.h"

typedef struct {
    DebugSession *session;
    Direction direction; // of the command at hand
    Direction usual;     // of one with no "reverse-"
    bool echoes;
    bool has_quit;

    Stop shown;            // the last that was printed
    unsigned frame;        // that expressions are evaluated in
    GPtrArray *values;     // of char *: $1, $2 and so on
    GPtrArray *displays;   // of char *: what to print at each stop; NULL for one that is deleted
    GHashTable *temporary; // the set of the numbers of breakpoints that go once they are hit
    GHashTable *ignored;   // a breakpoint's number to how many more of its hits are passed over
    bool has_shown_output;
} Script;

typedef struct Verb Verb;
struct Verb {
    const char *name;
    const char *aliases; // with spaces between
    const char *operands;
    const char *help;
    // `rest` is what follows the name, without spaces around it.
    bool (*perform)(Script *script, const Verb *verb, const char *rest, GError **error);
    int detail; // tells apart those that share a function
    bool can_reverse;
};

// Each ends with one that has no name.
extern const Verb MOVING_VERBS[];
extern const Verb STOPPING_VERBS[];
extern const Verb SEEING_VERBS[];

// Sets the error, and returns false.
bool script_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool script_misused(const Verb *verb, GError **error);

// Prints lines that are never wrapped.
void script_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Takes the first word off `rest`. The caller frees it.
char *take_word(const char **rest);

// Takes the first word off `rest` if it is this one, in either case.
bool take_keyword(const char **rest, const char *keyword);

// Takes "3", "3,1" or "(3,1,0)" off `rest`, and returns how many numbers there were.
size_t take_triple(const char **rest, uint32_t triple[static 3]);

bool parse_number(const char *text, uint64_t lowest, uint64_t highest, uint64_t *number,
                  GError **error);

// Says where the session has come to, and why.
void show_stop(Script *script);
void show_displays(Script *script);
void show_program_output(const Script *script);
void show_source_line(Script *script, Place place);
