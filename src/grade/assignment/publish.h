// Puts what `assign` makes into its folder, over whatever an earlier run made there. A part is a
// file or a folder at the top, such as student/. A part is deleted only if nobody has changed it
// since `assign` wrote it.
#pragma once

#include "grade/assignment/file_set.h"

// Whether an earlier run made this part.
bool was_published(const char *folder, const char *part);

// A part that has been changed since is first moved into old/, and its new path added to `moved`.
// Nothing is touched if a part's name is taken by something that no run made. Only the user may
// read the parts that `secret` names.
bool publish(FileSet *files, const char *folder, const char *const *secret, GPtrArray *moved,
             GError **error);
