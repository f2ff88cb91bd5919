// A file descriptor that g_auto closes.
#pragma once

#include <glib.h>
#include <unistd.h>

typedef int Descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)

static inline void descriptor_close(Descriptor *descriptor) {
    if (*descriptor >= 0)
        close(g_steal_fd(descriptor));
}
