// What the instructions on textures and surfaces share: the shape that they take their object to
// have, and the operand "[handle, {coordinates}]".
#pragma once

#include "sim/decode/decoder.h"

typedef struct {
    Slot handle;
    Slot coordinates[3]; // those that the shape lacks are 0, as is the layer
    Slot layer;
    uint32_t axes;
    bool is_layered;
    bool is_cube;
} Geometry;

// Returns false after a refusal.
bool geometry_take(Decoder *decoder, Geometry *geometry, const PtxOperand *place);
