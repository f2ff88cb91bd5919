#include "run/process/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "run/result/error.h"

enum { OPEN_FOLDERS = 16 };

// The path has no link in it, so a compiler that resolves links leaves it as it is.
ScratchFolder *scratch_folder_new(GError **error) {
    g_autofree char *parent = realpath(g_get_tmp_dir(), NULL);
    const bool plain = parent && parent[strspn(parent, PLAIN_CHARACTERS "/")] == '\0';
    g_autofree char *folder = g_build_filename(plain ? parent : "/tmp", "cudalab-XXXXXX", NULL);
    if (!g_mkdtemp(folder)) {
        g_set_error(error, RUN_ERROR, RUN_ERROR_FAILED,
                    "Cannot make the folder %s: %s. Set TMPDIR to a folder that you can write to.",
                    folder, g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&folder);
}

void scratch_folder_free(ScratchFolder *folder) {
    scratch_remove(folder);
    g_free(folder);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk) {
    (void)remove(path);
    return 0;
}

void scratch_remove(const char *folder) {
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

// From the inside out, so that the user can change nothing until we are done.
void scratch_chown(const char *path, uid_t user, gid_t group) {
    g_autoptr(GDir) files =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        scratch_chown(inner, user, group);
    }
    G_GNUC_UNUSED const int ignored = lchown(path, user, group);
}

bool scratch_put_file(const char *path, GBytes *contents, GError **error) {
    gsize size = 0;
    const char *data = g_bytes_get_data(contents, &size);
    unlink(path); // GLib would not truncate it
    return g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                    S_IRUSR | S_IWUSR, error);
}
