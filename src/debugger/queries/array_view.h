// An array view shows memory as typed cells. This also finds which cells the current line or host
// call reads and writes.
#pragma once

#include "debugger/frames/memory_object.h"

typedef struct {
    MemoryObject object; // or just the part of one that an expression names
    char *base;          // an expression for it; NULL if only its address will do
    const DebugType *element;
    uint64_t width; // elements in a row; 0 if nothing says
} ArrayView;

// Takes ownership of the object. If `element` is NULL, the object's own element type is used.
ArrayView array_view_of(const EvalContext *context, MemoryObject object, const DebugType *element);
void array_view_clear(ArrayView *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArrayView, array_view_clear)

static inline uint64_t array_view_count(const ArrayView *view) {
    return view->object.size / view->element->size;
}

// The cell that holds the address, which may be out of bounds.
int64_t array_view_index(const ArrayView *view, uint64_t address);

// The caller frees these: "tile", "0x400400800000"; and "tile[1][0]".
char *array_view_name(const ArrayView *view);
char *array_view_cell_name(const ArrayView *view, int64_t index);

// Sets the fields that `arrays` and `cells` have in common.
void array_view_describe(const ArrayView *view, json_t *reply);

// One access of the focused thread's warp.
typedef struct {
    const RecordedAccess *access;
    bool is_done;
} NearbyAccess;

// The accesses of that warp's previous and current lines, in order. The caller frees the array of
// NearbyAccess.
GArray *nearby_accesses(const StopState *stop);

// The marks (r, w, R, W) for what those accesses, or the host's call, do to any of these bytes. The
// caller frees the text.
char *access_marks(const StopState *stop, const GArray *nearby, uint64_t address, uint64_t size);
