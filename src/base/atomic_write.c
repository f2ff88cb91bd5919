#include "base/atomic_write.h"

#include <errno.h>

static bool fail(GError **error, int code, const char *path, const char *reason) {
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, G_FILE_ERROR, code, "Cannot write %s: %s.", shown, reason);
    return false;
}

bool atomic_write(const char *path, const void *bytes, size_t size, WriteFlags flags,
                  GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) < 0)
        return fail(error, (int)g_file_error_from_errno(errno), path, g_strerror(errno));

    const GFileSetContentsFlags syncing =
        flags & WRITE_DURABLE ? G_FILE_SET_CONTENTS_DURABLE : G_FILE_SET_CONTENTS_ONLY_EXISTING;
    g_autoptr(GError) problem = NULL;
    if (g_file_set_contents_full(path, size > 0 ? bytes : "", (gssize)size,
                                 G_FILE_SET_CONTENTS_CONSISTENT | syncing,
                                 flags & WRITE_PRIVATE ? 0600 : 0666, &problem))
        return true;
    // GLib's message names the temporary file, and ends with the reason.
    const char *colon = g_strrstr(problem->message, ": ");
    return fail(error, problem->code, path, colon ? colon + 2 : problem->message);
}
