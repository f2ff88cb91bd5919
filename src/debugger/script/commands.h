// The commands of a script, in a table for each kind, and what they share.
#pragma once

#include "debugger/script/reader.h"
#include "debugger/session/session.h"
#include "text/layout/page.h"

// What the commands that are left are passed over for: the rest of a loop's turn, the loop, every
// loop, or a breakpoint's commands.
typedef enum { ESCAPE_NONE, ESCAPE_TURN, ESCAPE_LOOP, ESCAPE_LOOPS, ESCAPE_POINT } Escape;

// What a script adds to a breakpoint.
typedef struct {
    bool is_temporary;
    uint64_t ignored;          // how many more of its hits are passed over
    const char *printing;      // what `printf` is given, in place of a stop; or NULL
    const GPtrArray *commands; // of Command; or NULL
} Habits;

typedef struct {
    DebugSession *session;
    Direction direction; // of the command at hand
    Direction usual;     // of one with no "reverse-"
    bool echoes;
    bool has_quit;

    GPtrArray *commands;        // of Command: all that have been read
    const Command *command;     // the one at hand
    GHashTable *definitions;    // a name to its commands
    const GPtrArray *arguments; // of the definition at hand; or NULL
    unsigned depth, loops;      // of the blocks around it
    Escape escape;
    GHashTable *habits;   // by a breakpoint's number
    const GPtrArray *due; // the commands of the one that has just been hit
    bool is_at_point;     // such commands are being run

    Stop shown;          // the last that was printed
    unsigned frame;      // that expressions are evaluated in
    uint64_t view;       // counts the changes of either, from 1
    Place listed;        // the last line that `list` has shown since then; or none
    GHashTable *values;  // that are kept, by their names
    unsigned printed;    // the number of the last, as in $1
    GPtrArray *displays; // of char *: what to print at each stop; NULL for one that is deleted
    GString *unfinished; // a line of `echo` or `printf`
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
extern const Verb WRITING_VERBS[];
extern const Verb FLOW_VERBS[];

bool script_perform(Script *script, const Command *command, GError **error);

// Whether the commands that follow, up to an `end`, belong to this one.
bool script_opens_block(const char *text);
bool opens_block(const Verb *verb);

bool run_definition(Script *script, const GPtrArray *body, const char *rest, GError **error);
bool run_due_commands(Script *script, GError **error);

// The text with $arg0 and its like put in. The caller frees it.
char *with_arguments(const Script *script, const char *text);

Habits *habits_of(Script *script, unsigned point);

// Takes the number of a breakpoint off `rest`. NULL after an error.
const Point *take_point(const Script *script, const char **rest, GError **error);

const Point *newest_point(const Script *script); // or NULL

bool print_formatted(Script *script, const char *rest, GError **error);

// Ends the line that `echo` or `printf` has begun, if there is one.
void finish_line(Script *script);

// Sets the error, and returns false.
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

// Notes that expressions now mean something else.
void change_view(Script *script, unsigned frame);

// Says where the session has come to, and why.
void show_stop(Script *script);
void show_displays(Script *script);
void show_program_output(const Script *script);
void show_source_line(Script *script, Place place);
