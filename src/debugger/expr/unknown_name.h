// Why a name is not known.
#pragma once

#include "debugger/frames/eval_context.h"

// Fails with the likeliest reason.
void absence_explain(Viewpoint *viewpoint, const char *name);
