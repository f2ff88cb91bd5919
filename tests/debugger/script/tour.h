// Debugs the programs of tour.cu. In a script, and in what it prints, "@name" stands for the number
// of the line that has that in its comment.
#pragma once

#include "debugger/session/session.h"
#include "support/check.h"

#define TOUR "tests/debugger/script/tour.cu"

// `arguments` follow the file's name on cudalab's command line. Commands are apart by ";".
Invocation *debug_tour(const char *const *arguments, const char *commands);
#define tour(name, commands) debug_tour(WORDS("--", name), commands)

// The caller frees the text.
char *with_line_numbers(const char *text);

// Each part comes after the one before.
#define assert_says(text, ...) check_says(text, WORDS(__VA_ARGS__), __FILE__, __LINE__)
void check_says(const char *text, const char *const *parts, const char *file, int line);

// What `print` has answered, with a space between each two.
#define assert_prints(invocation, values) check_prints(invocation, values, __FILE__, __LINE__)
void check_prints(const Invocation *invocation, const char *values, const char *file, int line);

// The lines of the stops after the first, as in "@zero @loop".
#define assert_visits(invocation, lines) check_visits(invocation, lines, __FILE__, __LINE__)
void check_visits(const Invocation *invocation, const char *lines, const char *file, int line);

DebugSession *open_tour(const char *const *arguments);
