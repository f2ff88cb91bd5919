// The simulator's counts beside the source, and the lines that waste the most.
#pragma once

#include "run/result/profile.h"
#include "text/reports/findings.h"

// Adds a count in at most five columns, at the right of `width`: 12345, 123k, 1.23M.
void add_short_count(Line *line, Foreground foreground, uint64_t count, int width);

// Lines of `main_file` go by their number alone. `unsolved` is as for show_findings: if that is a
// speed lesson, the usual repairs are left out.
void show_profile(Page *page, const Profile *profile, const char *main_file, const Lesson *unsolved,
                  SourceLookup lookup, const void *user_data);
