// The types of element that the Ex routines take, and arithmetic's view of those that CBLAS lacks.
#pragma once

#include "shim/cublas/blas.h"

// cudaDataType.
typedef enum {
    DATA_F32 = 0,
    DATA_F64 = 1,
    DATA_F16 = 2,
    DATA_S8 = 3,
    DATA_S32 = 10,
    DATA_BF16 = 14,
} DataType;

// Ends the run as unsupported for a type that is not above.
uint32_t element_size(DataType type);

// blas_take_scalar and blas_scalar_value, for a scalar that need not be in the routine's precision.
bool element_take_scalar(const Handle *handle, const Routine *routine, DataType type,
                         Scalar *scalar);
double element_scalar_value(const Routine *routine, DataType type, Scalar scalar);

// A borrowed matrix, with its values in the routine's precision.
typedef struct {
    void *values; // the loan's own, if its type is that already; NULL after a fault
    int leading;
    RowsMapping mapping;
    DataType type;
    Precision precision;
} Staged;

Staged elements_stage(const Routine *routine, Operand matrix, DataType type, int rows, int columns,
                      AccessKind kind);

// Rounds an output's values back to its type.
void elements_give_back(Staged *staged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staged, elements_give_back)
