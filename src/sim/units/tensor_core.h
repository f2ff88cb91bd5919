// A tensor core's arithmetic, which is not IEEE's. It adds several exact products at once, after
// cutting each off 25 bits below the largest exponent among them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ptx/vocabulary.h"

enum { MAX_MATRIX_SIDE = 32 };

// A row of A, or a column of B.
typedef struct {
    double values[MAX_MATRIX_SIDE];
    int32_t exponents[MAX_MATRIX_SIDE];
} Factors;

typedef struct {
    PtxType addend;
    PtxType result;
    uint32_t length;
    uint32_t step; // how many products are added at once
    bool saturates;
} DotProduct;

// Bits above the type's own are ignored, here and in an addend.
void tensor_core_set(Factors *factors, uint32_t index, PtxType type, uint32_t bits);
uint32_t tensor_core_dot(const DotProduct *dot, const Factors *a, const Factors *b,
                         uint32_t addend);
