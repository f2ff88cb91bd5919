// Room in a region, a block or a grid for what listeners keep about it. A listener is given its
// slot when it registers, and reaches it with shadow_get and shadow_set (see sim/core/hooks.h).
#pragma once

enum { SHADOW_SLOTS = 8 };

// Every slot starts as NULL. A listener frees what it has put in its own.
typedef struct {
    void *slots[SHADOW_SLOTS];
} Shadows;
