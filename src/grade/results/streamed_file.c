#include "grade/results/streamed_file.h"

#include <errno.h>
#include <unistd.h>

#include "grade/error.h"

static bool fail_to_write(const char *path, GError **error) {
    const char *cause = g_strerror(errno);
    g_autofree char *shown = g_filename_display_name(path);
    g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "Cannot write %s: %s.", shown, cause);
    return false;
}

// The temporary name is always the same, so the next run replaces what a killed run has left.
StreamedFile *streamed_file_open(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_strconcat(path, ".part", NULL);
    unlink(temporary);
    FILE *stream = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(temporary, "wxe") : NULL;
    if (!stream) {
        fail_to_write(path, error);
        return NULL;
    }
    StreamedFile *file = g_new(StreamedFile, 1);
    *file = (StreamedFile){stream, g_strdup(path), g_steal_pointer(&temporary)};
    return file;
}

bool streamed_file_commit(StreamedFile *file, GError **error) {
    const bool written = !ferror(file->stream);
    if (fclose(g_steal_pointer(&file->stream)) != 0 || !written ||
        rename(file->temporary, file->path) < 0)
        return fail_to_write(file->path, error);
    g_clear_pointer(&file->temporary, g_free);
    return true;
}

void streamed_file_free(StreamedFile *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    g_free(file->path);
    g_free(file->temporary);
    g_free(file);
}
