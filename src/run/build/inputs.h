// The user's files, other than the sources, that went into a build: headers, objects and libraries.
// They are known only once the compiler has run, so a cached build keeps the list, with each file's
// hash, and stays valid while the hashes match.
#pragma once

#include <time.h>

#include "run/build/job.h"

// A list of paths and hashes.
#define INPUTS_TYPE "a(ays)"

// Ask the host compiler and the linker to list, in `scratch`, what they read.
void inputs_request(const char *scratch, GStrvBuilder *arguments, GStrvBuilder *variables);

// Returns the inputs of a build that began at `start`, or NULL if they are not certain: a file has
// changed since then, or the host compiler left no list.
GVariant *inputs_collect(const BuildJob *job, const char *scratch, GStrv flags,
                         struct timespec start);

bool inputs_unchanged(GVariant *inputs);

// Appends the prerequisites of make's rules, as a compiler writes them.
void inputs_parse_rules(const char *rules, GPtrArray *paths);
