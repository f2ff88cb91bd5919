// A set of files in memory, which is written to a folder or a zip only once it is complete. A name
// is a relative path.
#pragma once

#include <glib.h>
#include <stdbool.h>

// From each name to its GBytes, in alphabetical order.
typedef GTree Bundle;

Bundle *bundle_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, g_tree_unref)

// Each replaces whatever had the name. The first two take ownership of what they are given.
void bundle_put(Bundle *bundle, const char *name, GBytes *contents);
void bundle_put_text(Bundle *bundle, const char *name, char *text);

// Copies a file. It fails if the name is taken by one with other contents.
bool bundle_copy(Bundle *bundle, const char *name, const char *path, GError **error);

// Adds all the files of `inner`, within `folder`.
void bundle_nest(Bundle *bundle, const char *folder, Bundle *inner);

// Makes whatever folders are needed.
bool bundle_write(Bundle *bundle, const char *folder, GError **error);

// The bytes of a zip file, in which scripts are executable.
GBytes *bundle_zip(Bundle *bundle, GError **error);
