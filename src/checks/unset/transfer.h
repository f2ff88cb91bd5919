// Follows unset values through the runtime's copies and a library's work, and reports those that a
// copy brings to the host.
#pragma once

#include "checks/unset/origin.h"

// A library's results are all unset if any of its inputs is, whichever it touches first.
typedef struct {
    OriginId input; // 0 while all have been set
    HostSite site;
    GArray *outputs; // of Extent
} LibraryWork;

// Call it before the transfer's bytes count as written.
void unset_follow_transfer(Origins *origins, Findings *findings, LibraryWork *work,
                           const Transfer *transfer);
void unset_finish_library_work(Origins *origins, LibraryWork *work);
