// How a warp holds a matrix for its tensor cores. PTX leaves WMMA's layouts unspecified; these are
// an H100's.
//
// A matrix is cut into tiles of eight lines. Four lanes share each line of a tile, and each holds a
// run of neighbouring elements. The lines are rows, or in a transposed fragment columns.
#pragma once

#include "sim/decode/decoder.h"

enum { MAX_FRAGMENT_REGISTERS = 8 };

typedef enum { MATRIX_A, MATRIX_B, MATRIX_ACCUMULATOR } MatrixRole;

// An m x k matrix times a k x n one.
typedef struct {
    uint32_t m;
    uint32_t n;
    uint32_t k;
} MatrixShape;

typedef struct {
    PtxType type;
    uint32_t element_size;
    uint32_t lines;
    uint32_t length; // of a line
    uint32_t run;
    uint32_t stack; // tiles that follow each other across the lines, before the next along them
    bool transposed;
    uint32_t elements; // in each lane
    uint32_t register_count;
    Slot registers[MAX_FRAGMENT_REGISTERS];
} Fragment;

typedef struct {
    uint32_t row;
    uint32_t column;
} MatrixCell;

// Takes the modifiers that every matrix instruction has: .sync.aligned and the shape.
MatrixShape fragment_take_shape(Decoder *decoder);

// Refuses a shape or a type that has no layout here. The registers are not filled in.
Fragment fragment_of(Decoder *decoder, MatrixRole role, MatrixShape shape, PtxType type);

// Fills in the registers from a list, which may repeat the fragment as WMMA's halves do.
void fragment_take_registers(Decoder *decoder, Fragment *fragment, const PtxOperand *list,
                             Slot (*take)(Decoder *, const PtxOperand *, PtxType));

// Emits the wait for the whole warp that begins a matrix instruction.
void fragment_emit_warp_wait(Decoder *decoder, bool orders_memory);

// Emits copies of these registers to the warp's `fragments`, from `row` on, where other lanes can
// read them.
void fragment_emit_publish(Decoder *decoder, const Slot *registers, uint32_t count, uint32_t row);

// Where an element of lane 0 lies in the matrix.
MatrixCell fragment_cell(const Fragment *fragment, uint32_t element);

// Where the same element of another lane lies.
static inline MatrixCell fragment_shift(const Fragment *fragment, MatrixCell cell, uint32_t lane) {
    const uint32_t line = lane / 4;
    const uint32_t place = lane % 4 * fragment->run;
    return fragment->transposed ? (MatrixCell){cell.row + place, cell.column + line}
                                : (MatrixCell){cell.row + line, cell.column + place};
}
