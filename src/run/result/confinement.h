// How nvcc and an untrusted program are kept from the rest of the machine. Whoever supplies one
// decides what they see. The supervisor adds the rest: see run/supervisor/confine.h.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct Confinement Confinement;

struct Confinement {
    // Adds the start of a command, which runs the rest as the first process of a namespace of its
    // own, in a folder that is a file system of its own. That shows the files in `scratch`; for a
    // build, `scratch` itself must be there to write in. May be NULL.
    void (*wrap)(const Confinement *self, const char *scratch, bool is_build,
                 GStrvBuilder *command);
    GStrv environment; // in place of ours
    uid_t user;        // to become; 0 to stay who we are
    gid_t group;
};
