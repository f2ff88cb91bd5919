#include "grade/assignment/file_set.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <gio/gio.h>
#include <locale.h>
#include <string.h>

#include "base/atomic_write.h"
#include "grade/error.h"

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

FileSet *file_set_new(void) {
    return g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_bytes_unref);
}

void file_set_put(FileSet *files, const char *name, GBytes *contents) {
    g_tree_insert(files, g_strdup(name), contents);
}

void file_set_put_text(FileSet *files, const char *name, char *text) {
    file_set_put(files, name, g_bytes_new_take(text, strlen(text)));
}

bool file_set_copy(FileSet *files, const char *name, const char *path, GError **error) {
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GBytes) contents = g_file_load_bytes(file, NULL, NULL, error);
    if (!contents)
        return false;
    const GBytes *earlier = g_tree_lookup(files, name);
    if (earlier && !g_bytes_equal(earlier, contents)) {
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_INVALID,
                    "Two different files would both be called %s. Rename %s.", name, path);
        return false;
    }
    file_set_put(files, name, g_steal_pointer(&contents));
    return true;
}

void file_set_nest(FileSet *files, const char *folder, FileSet *inner) {
    for (GTreeNode *file = g_tree_node_first(inner); file; file = g_tree_node_next(file))
        g_tree_insert(files, g_build_filename(folder, g_tree_node_key(file), NULL),
                      g_bytes_ref(g_tree_node_value(file)));
}

static const char *data_of(GTreeNode *file, size_t *size) {
    const char *data = g_bytes_get_data(g_tree_node_value(file), size);
    return *size > 0 ? data : "";
}

bool file_set_write(FileSet *files, const char *folder, GError **error) {
    for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file)) {
        g_autofree char *path = g_build_filename(folder, g_tree_node_key(file), NULL);
        g_autofree char *above = g_path_get_dirname(path);
        if (g_mkdir_with_parents(above, 0777) < 0) {
            g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "Cannot make the folder %s: %s.",
                        above, g_strerror(errno));
            return false;
        }
        size_t size = 0;
        const char *data = data_of(file, &size);
        if (!atomic_write(path, data, size, WRITE_PLAIN, error))
            return false;
    }
    return true;
}

// Zip files

static la_ssize_t append(G_GNUC_UNUSED struct archive *zip, void *bytes, const void *data,
                         size_t size) {
    g_byte_array_append(bytes, data, (guint)size);
    return (la_ssize_t)size;
}

static bool add_entry(struct archive *zip, GTreeNode *file) {
    size_t size = 0;
    const char *data = data_of(file, &size);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, g_tree_node_key(file));
    archive_entry_set_mode(entry, AE_IFREG | (size > 2 && !memcmp(data, "#!", 2) ? 0755 : 0644));
    archive_entry_set_mtime(entry, time(NULL), 0);
    archive_entry_set_size(entry, (la_int64_t)size);
    const bool added = archive_write_header(zip, entry) >= ARCHIVE_WARN &&
                       archive_write_data(zip, data, size) == (la_ssize_t)size;
    archive_entry_free(entry);
    return added;
}

static bool fill(struct archive *zip, FileSet *files, GByteArray *bytes) {
    archive_write_set_format_zip(zip);
    archive_write_set_bytes_in_last_block(zip, 1);
    bool ok = archive_write_open(zip, bytes, NULL, append, NULL) == ARCHIVE_OK;
    for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file))
        ok = ok && add_entry(zip, file);
    return ok && archive_write_close(zip) == ARCHIVE_OK;
}

GBytes *file_set_zip(FileSet *files, GError **error) {
    // libarchive marks names as UTF-8 only in such a locale.
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t usual = uselocale(unicode);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    struct archive *zip = archive_write_new();
    const bool ok = fill(zip, files, bytes);
    if (!ok)
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "Cannot make a zip file: %s.",
                    archive_error_string(zip));
    archive_write_free(zip);
    uselocale(usual);
    if (unicode)
        freelocale(unicode);
    return ok ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}
