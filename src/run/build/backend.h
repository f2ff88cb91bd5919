// What a program runs on: NVIDIA's libraries and a GPU, or the simulator's stand-ins for them.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TRACER_LIBRARY "libcudalab-trace.so"
#define STAND_IN_FOLDER "sim"

// A request may say BACKEND_AUTO; a result never does.
typedef enum { BACKEND_AUTO, BACKEND_GPU, BACKEND_SIM } Backend;

// "auto", "gpu" or "sim". The string is static.
const char *backend_name(Backend backend);
bool backend_parse(const char *name, Backend *backend);

// Turns `auto` into the GPU if one works and the simulator if not, and fails for `gpu` with no
// GPU. It may start the driver, which takes up to a second; a run does this off the main loop.
bool backend_resolve(Backend wanted, Backend *backend, GError **error);

// The folder of the tracer, with the stand-ins in its sim/: $CUDALAB_RUNTIME_DIR if that is set,
// or else lib/cudalab beside the executable or one folder up. The caller frees it.
char *backend_runtime_folder(GError **error);
