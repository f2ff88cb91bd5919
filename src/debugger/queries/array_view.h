// Memory seen as a row of typed cells, and what the present line or call does to them.
#pragma once

#include "debugger/frames/area.h"

typedef struct {
    Area area;  // or just the part of one that an expression names
    char *base; // an expression for it; NULL if only its address will do
    const DebugType *element;
    uint64_t width; // elements in a row; 0 if nothing says
} Sheet;

// Takes over the area. With no element type, it has the area's own.
Sheet sheet_of(const Viewpoint *viewpoint, Area area, const DebugType *element);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static inline uint64_t sheet_count(const Sheet *sheet) {
    return sheet->area.size / sheet->element->size;
}

// The cell that holds the address, which may be out of bounds.
int64_t sheet_index(const Sheet *sheet, uint64_t address);

// The caller frees these: "tile", "0x400400800000"; and "tile[1][0]".
char *sheet_name(const Sheet *sheet);
char *sheet_cell_name(const Sheet *sheet, int64_t index);

// Sets the fields that `arrays` and `cells` have in common.
void sheet_describe(const Sheet *sheet, json_t *answer);

// One access of the focused thread's warp.
typedef struct {
    const Touch *touch;
    bool is_done;
} Visit;

// Those of its line before and of this one, in order. The caller frees the array of Visit.
GArray *scene_visits(const Scene *scene);

// The letters of what those, or the host's call, do to any of these bytes. The caller frees them.
char *scene_marks(const Scene *scene, const GArray *visits, uint64_t address, uint64_t size);
