// A pretend machine for the set-up scripts: a scratch folder with a copy of scripts/, a home of its
// own, and fakes first on the PATH for whatever would install or download something. Each
// fake appends its command line to the file `log`.
#pragma once

#include "support/check.h"
#include "support/scratch.h"

// Starts with a working nvcc 13.0, every package installed, no GPU, and a user who is not root.
Scratch *machine_new(void);

// Writes a shell script, such as "bin/nvcc", in which $HOME is the machine's folder.
const char *machine_program(Scratch *machine, const char *name, const char *body);

// Writes an nvcc that reports `release`, such as "12.4", and runs `build` for anything else.
const char *machine_nvcc(Scratch *machine, const char *name, const char *release,
                         const char *build);

// Runs one of the copied scripts from the machine's folder. `setting` is NAME=value, or NULL.
Invocation *machine_run(Scratch *machine, const char *script, const char *setting,
                        const char *const *arguments);

// Returns what the fakes have logged since the last call. The machine owns it.
const char *machine_log(Scratch *machine);
