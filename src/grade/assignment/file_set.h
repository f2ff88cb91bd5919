// A set of files in memory, which is written to a folder or a zip only once it is complete. A name
// is a relative path.
#pragma once

#include <glib.h>
#include <stdbool.h>

// From each name to its GBytes, in alphabetical order.
typedef GTree FileSet;

FileSet *file_set_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileSet, g_tree_unref)

// Each replaces whatever had the name. The first two take ownership of what they are given.
void file_set_put(FileSet *files, const char *name, GBytes *contents);
void file_set_put_text(FileSet *files, const char *name, char *text);

// Copies a file. It fails if the name is taken by one with other contents.
bool file_set_copy(FileSet *files, const char *name, const char *path, GError **error);

// Adds all the files of `inner`, within `folder`.
void file_set_nest(FileSet *files, const char *folder, FileSet *inner);

// Makes whatever folders are needed.
bool file_set_write(FileSet *files, const char *folder, GError **error);

// The bytes of a zip file, in which scripts are executable.
GBytes *file_set_zip(FileSet *files, GError **error);
