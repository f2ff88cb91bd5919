#include "grade/results/draft.h"

#include <errno.h>
#include <unistd.h>

#include "grade/error.h"

static bool fail_to_write(const char *path, GError **error) {
    const char *cause = g_strerror(errno);
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "Cannot write %s: %s.", shown, cause);
    return false;
}

// The temporary name is always the same, so the next run takes over what a killed one has left.
Draft *draft_open(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_strconcat(path, ".part", NULL);
    unlink(temporary);
    FILE *stream = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(temporary, "wxe") : NULL;
    if (!stream) {
        fail_to_write(path, error);
        return NULL;
    }
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){stream, g_strdup(path), g_steal_pointer(&temporary)};
    return draft;
}

bool draft_commit(Draft *draft, GError **error) {
    const bool written = !ferror(draft->stream);
    if (fclose(g_steal_pointer(&draft->stream)) != 0 || !written ||
        rename(draft->temporary, draft->path) < 0)
        return fail_to_write(draft->path, error);
    g_clear_pointer(&draft->temporary, g_free);
    return true;
}

void draft_free(Draft *draft) {
    if (draft->stream)
        fclose(draft->stream);
    if (draft->temporary)
        unlink(draft->temporary);
    g_free(draft->path);
    g_free(draft->temporary);
    g_free(draft);
}

bool draft_write(const char *path, const char *bytes, size_t size, GError **error) {
    g_autoptr(Draft) draft = draft_open(path, error);
    if (!draft)
        return false;
    fwrite(bytes, 1, size, draft->stream);
    return draft_commit(draft, error);
}
