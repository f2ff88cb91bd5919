// The commands of a script, in a table for each kind, and what they share.
#pragma once

#include "debugger/script/reader.h"
#include "debugger/session/session.h"
#include "text/layout/page.h"

// What is being skipped: the rest of a loop's iteration, the loop, every loop, or the rest of a
// breakpoint's commands.
typedef enum { ESCAPE_NONE, ESCAPE_ITERATION, ESCAPE_LOOP, ESCAPE_LOOPS, ESCAPE_POINT } Escape;

// What a script adds to a breakpoint.
typedef struct {
    bool is_temporary;
    uint64_t ignored;             // how many more of its hits are passed over
    const char *printf_arguments; // what `printf` is given, in place of a stop; or NULL
    const GPtrArray *commands;    // of Statement; or NULL
} PointOptions;

typedef struct {
    DebugSession *session;
    const ScriptOutput *output;
    Direction direction;         // of the command at hand
    Direction default_direction; // of one with no "reverse-"
    bool echoes;
    bool has_quit;

    GPtrArray *statements;      // of Statement: all that have been read
    const Statement *statement; // the one at hand
    GHashTable *definitions;    // a name to its commands
    const GPtrArray *arguments; // of the definition at hand; or NULL
    unsigned depth, loops;      // of the blocks around it
    Escape escape;
    GHashTable *point_options;         // by a breakpoint's number
    const GPtrArray *pending_commands; // the commands of the breakpoint that has just been hit
    bool is_at_point;                  // such commands are being run

    Stop shown;          // the last that was printed
    unsigned frame;      // that expressions are evaluated in
    uint64_t generation; // counts the changes of stop or frame, from 1
    Place listed;        // the last line that `list` has shown since then; or none
    GHashTable *values;  // the saved ones, by their names
    unsigned printed;    // the number of the last, as in $1
    GPtrArray *displays; // of char *: what to print at each stop; NULL for one that is deleted
    GString *unfinished; // a line of `echo` or `printf`
    bool has_shown_output;
} ScriptState;

// An entry in a table of commands.
typedef struct ScriptCommand ScriptCommand;
struct ScriptCommand {
    const char *name;
    const char *aliases; // with spaces between
    const char *operands;
    const char *help;
    // `rest` is what follows the name, without spaces around it.
    bool (*perform)(ScriptState *script, const ScriptCommand *command, const char *rest,
                    GError **error);
    int variant; // tells apart those that share a function
    bool can_reverse;
};

// Each ends with one that has no name.
extern const ScriptCommand STEP_COMMANDS[];
extern const ScriptCommand BREAK_COMMANDS[];
extern const ScriptCommand INSPECT_COMMANDS[];
extern const ScriptCommand OUTPUT_COMMANDS[];
extern const ScriptCommand FLOW_COMMANDS[];

bool script_perform(ScriptState *script, const Statement *statement, GError **error);

// Whether the commands that follow, up to an `end`, belong to this one.
bool script_opens_block(const char *text);
bool opens_block(const ScriptCommand *command);

bool run_definition(ScriptState *script, const GPtrArray *body, const char *rest, GError **error);
bool run_pending_commands(ScriptState *script, GError **error);

// The text with $arg0 and its like put in. The caller frees it.
char *with_arguments(const ScriptState *script, const char *text);

PointOptions *point_options(ScriptState *script, unsigned point);

// Takes the number of a breakpoint off `rest`. NULL after an error.
const Point *take_point(const ScriptState *script, const char **rest, GError **error);

const Point *newest_point(const ScriptState *script); // or NULL

bool print_formatted(ScriptState *script, const char *rest, GError **error);

// Ends the line that `echo` or `printf` has begun, if there is one.
void finish_line(ScriptState *script);

// Sets the error, and returns false.
bool script_usage_error(const ScriptCommand *command, GError **error);

// Prints lines that are never wrapped.
void script_say(const ScriptState *script, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Takes the first word off `rest`. The caller frees it.
char *take_word(const char **rest);

// Takes the first word off `rest` if it is this one, in either case.
bool take_keyword(const char **rest, const char *keyword);

// Takes "3", "3,1" or "(3,1,0)" off `rest`, and returns how many numbers there were.
size_t take_triple(const char **rest, uint32_t triple[static 3]);

bool parse_number(const char *text, uint64_t lowest, uint64_t highest, uint64_t *number,
                  GError **error);

// Chooses the frame for expressions. Saved values that are not constants go out of date.
void select_frame(ScriptState *script, unsigned frame);

// Says where the session has come to, and why.
void show_stop(ScriptState *script);
void show_displays(ScriptState *script);
void show_program_output(const ScriptState *script);
void show_source_line(ScriptState *script, Place place);
