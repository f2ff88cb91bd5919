// Why a name is not known.
#pragma once

#include "debug/inspect/viewpoint.h"

// Fails with the likeliest reason.
void absence_explain(Viewpoint *viewpoint, const char *name);
