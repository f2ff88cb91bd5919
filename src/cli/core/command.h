// A command: its help, what it accepts and the function that does its job. Each has a file of its
// own, and a place in the table in main.c.
#pragma once

#include <limits.h>

#include "cli/core/options.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1,  // the program or the check failed
    EXIT_TROUBLE = 2, // wrong usage, or cudalab could not do its job
} ExitStatus;

#define ANY_NUMBER UINT_MAX

typedef struct {
    const char *name; // NULL for the full-screen lab, which needs none
    const char *operands;
    const char *summary;     // its line in the list of commands
    const char *description; // for its own --help
    OptionSet options;       // besides --course, --help and --version
    unsigned fewest_words;
    unsigned most_words;
    const char *missing;     // what to say when there are too few
    bool takes_program_args; // after "--"
    double build_seconds;    // its limit on a build, if that is not the usual one

    // `words` no longer holds the command's name. With an error, the status is EXIT_TROUBLE.
    ExitStatus (*perform)(const Arguments *arguments, GError **error);
} Command;

extern const Command LAB_COMMAND;
extern const Command INIT_COMMAND;
extern const Command LIST_COMMAND;
extern const Command READ_COMMAND;
extern const Command CHECK_COMMAND;
extern const Command WATCH_COMMAND;
extern const Command HINT_COMMAND;
extern const Command RESET_COMMAND;
extern const Command EXPLAIN_COMMAND;
extern const Command COMPARE_COMMAND;
extern const Command RUN_COMMAND;
extern const Command DEBUG_COMMAND;
extern const Command PROFILE_COMMAND;
extern const Command BENCH_COMMAND;
extern const Command VERIFY_COMMAND;
extern const Command SUBMIT_COMMAND;
extern const Command NEW_COMMAND;
extern const Command ASSIGN_COMMAND;
extern const Command GRADE_COMMAND;
extern const Command DOCTOR_COMMAND;

// The commands that have names, and then NULL.
extern const Command *const COMMANDS[];
