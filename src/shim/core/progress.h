// Tells the tool how far a long run has come.
#pragma once

#include "sim/core/hooks.h"

Listener *progress_listener_new(void);
