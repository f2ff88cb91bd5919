#include "run/build/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/byte_order_mark.h"
#include "run/process/scratch.h"
#include "run/result/error.h"

static void source_free(void *data) {
    SourceFile *source = data;
    g_free(source->name);
    g_bytes_unref(source->contents);
    g_free(source);
}

static const char *reason_not_to_read(const char *path) {
    struct stat status;
    if (stat(path, &status) < 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not an ordinary file";
    if (status.st_size > (off_t)SOURCE_LARGEST_MEGABYTES << 20)
        return "it is larger than the limit of 64 MB";
    return NULL;
}

static GBytes *read_file(const char *path, GError **error) {
    const char *reason = reason_not_to_read(path);
    char *contents = NULL;
    gsize size = 0;
    if (!reason && g_file_get_contents(path, &contents, &size, NULL))
        return g_bytes_new_take(contents, size);

    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, RUN_ERROR, RUN_ERROR_SOURCE, "Cannot read %s: %s.", name,
                reason ? reason : g_strerror(errno));
    return NULL;
}

GPtrArray *extras_read(const GPtrArray *files, GError **error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
    for (guint i = 0; i < files->len; i++) {
        const RunFile *file = files->pdata[i];
        GBytes *contents =
            file->contents ? g_bytes_ref(file->contents) : read_file(file->name, error);
        if (!contents)
            return NULL;
        SourceFile *source = g_new(SourceFile, 1);
        *source = (SourceFile){g_strdup(file->name), contents, .on_disk = !file->contents};
        g_ptr_array_add(sources, source);
    }
    return g_steal_pointer(&sources);
}

// Returns NULL for what is not text. Windows PowerShell's `>` writes UTF-16.
static GBytes *decode(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (byte_order_mark_utf16(data, size)) {
        char *text = g_convert(data, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        return text ? g_bytes_new_take(text, size) : NULL;
    }
    if (size > 0 && memchr(data, '\0', size))
        return NULL;
    const gsize skipped = byte_order_mark_size(data, size);
    return g_bytes_new_from_bytes(bytes, skipped, size - skipped);
}

GPtrArray *sources_read(const GPtrArray *files, GError **error) {
    g_autoptr(GPtrArray) sources = extras_read(files, error);
    for (guint i = 0; sources && i < sources->len; i++) {
        SourceFile *source = sources->pdata[i];
        g_autoptr(GBytes) raw = source->contents;
        source->contents = decode(raw);
        if (!source->contents) {
            g_autofree char *name = g_filename_display_name(source->name);
            g_set_error(error, RUN_ERROR, RUN_ERROR_SOURCE,
                        "%s is not text. Name the program's source, its .cu file.", name);
            return NULL;
        }
    }
    return g_steal_pointer(&sources);
}

bool source_add_flags(const SourceFile *source, GStrvBuilder *flags, GError **error) {
    gsize size = 0;
    const char *text = g_bytes_get_data(source->contents, &size);
    g_autoptr(GRegex) line = g_regex_new("\\A[ \\t]*//[ \\t]*nvcc[ \\t]*:[ \\t]*(\\S[^\\r\\n]*)",
                                         G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (size == 0 || !g_regex_match_full(line, text, (gssize)size, 0, 0, &found, NULL))
        return true;

    g_autofree char *typed = g_match_info_fetch(found, 1);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) problem = NULL;
    if (g_shell_parse_argv(typed, NULL, &words, &problem))
        g_strv_builder_addv(flags, (const char **)words);
    if (g_error_matches(problem, G_SHELL_ERROR, G_SHELL_ERROR_BAD_QUOTING)) {
        g_autofree char *name = g_filename_display_name(source->name);
        g_set_error(error, RUN_ERROR, RUN_ERROR_SOURCE,
                    "%s:1: the flags after \"// nvcc:\" open a quotation and do not close it.",
                    name);
        return false;
    }
    return true;
}

bool extras_write(const GPtrArray *extras, const char *folder, GError **error) {
    for (guint i = 0; i < extras->len; i++) {
        const SourceFile *extra = extras->pdata[i];
        g_autofree char *name = g_path_get_basename(extra->name);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!scratch_put_file(path, extra->contents, error))
            return false;
    }
    return true;
}
