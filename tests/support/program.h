// Runs the real cudalab, or any other program, and hands a test what came of it. Whatever keeps
// that from working fails the test.
#pragma once

#include <gio/gio.h>
#include <jansson.h>

typedef struct {
    int status; // the exit status, or 128 plus the signal that ended it
    char *out;
    char *err;
    json_t *json; // `out`, parsed; NULL if it is not JSON
} Invocation;

// How to start the program. Every field may be left out.
typedef struct {
    const char *program;            // the default is the build tree's cudalab
    const char *folder;             // the working directory
    const char *input;              // standard input; the default is /dev/null
    const char *const *environment; // "NAME=value" sets a variable, "NAME" unsets it
} Launch;

// A list of strings that ends in NULL.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// g_autoptr(Invocation) run = cudalab("run", path, "--json");
#define cudalab(...) invoke((Launch){0}, WORDS(__VA_ARGS__))

Invocation *invoke(Launch launch, const char *const *arguments);

// The two halves of invoke, for a test that acts on the program while it runs. The second takes
// ownership of the process.
GSubprocess *invocation_start(Launch launch, const char *const *arguments);
Invocation *invocation_finish(GSubprocess *process, const char *input);

void invocation_free(Invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Invocation, invocation_free)

// The path of the build tree's cudalab. The string is static.
const char *cudalab_path(void);
