// The element types of the Ex routines, and conversion of those that CBLAS lacks.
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
bool element_take_scalar(const BlasHandle *handle, const BlasRoutine *routine, DataType type,
                         BlasScalar *scalar);
double element_scalar_value(const BlasRoutine *routine, DataType type, BlasScalar scalar);

// A mapped matrix, with its values in the routine's precision.
typedef struct {
    void *values; // the mapped memory itself, if no conversion is needed; NULL after a fault
    int leading;
    RowsMapping mapping;
    DataType type;
    Precision precision;
} StagedMatrix;

StagedMatrix elements_stage(const BlasRoutine *routine, BlasOperand matrix, DataType type, int rows,
                            int columns, AccessKind kind);

// Rounds an output's values back to its type.
void elements_unstage(StagedMatrix *staged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StagedMatrix, elements_unstage)
