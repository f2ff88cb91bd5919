#include "shim/cublas/elements.h"

#include <math.h>

#include "sim/alu/format.h"

static PtxType ptx_type_of(DataType type) {
    switch (type) {
    case DATA_F32:
        return PTX_F32;
    case DATA_F64:
        return PTX_F64;
    case DATA_F16:
        return PTX_F16;
    case DATA_S8:
        return PTX_S8;
    case DATA_S32:
        return PTX_S32;
    case DATA_BF16:
        return PTX_BF16;
    }
    shim_unsupported("cuBLAS on complex numbers, 8-bit floats or unsigned integers");
}

uint32_t element_size(DataType type) {
    return ptx_type_size(ptx_type_of(type));
}

// A double holds a value of any of the types exactly.
static double element_load(DataType type, const void *array, int64_t index) {
    if (type == DATA_S8)
        return ((const int8_t *)array)[index];
    if (type == DATA_S32)
        return ((const int32_t *)array)[index];
    if (type == DATA_F16 || type == DATA_BF16)
        return (double)format_decode(ptx_type_of(type), ((const uint16_t *)array)[index]);
    return blas_load(element_size(type), array, index);
}

// No routine here has an output of 8-bit integers.
static void element_store(DataType type, void *array, int64_t index, double value) {
    if (type == DATA_S32)
        ((int32_t *)array)[index] = (int32_t)llrint(value);
    else if (type == DATA_F16 || type == DATA_BF16)
        ((uint16_t *)array)[index] =
            (uint16_t)format_encode(ptx_type_of(type), value, ROUND_NEAREST_EVEN);
    else
        blas_store(element_size(type), array, index, value);
}

static bool is_native(DataType type) {
    return type == DATA_F32 || type == DATA_F64;
}

bool element_take_scalar(const BlasHandle *handle, const BlasRoutine *routine, DataType type,
                         BlasScalar *scalar) {
    if (is_native(type) || !scalar->pointer)
        return blas_take_scalar(handle, routine, scalar);
    if (!handle->scalars_on_device)
        *scalar = (BlasScalar){.value = element_load(type, scalar->pointer, 0)};
    return true;
}

double element_scalar_value(const BlasRoutine *routine, DataType type, BlasScalar scalar) {
    if (is_native(type) || !scalar.pointer)
        return blas_scalar_value(routine, scalar);
    g_auto(RowsMapping) mapping = transfer_map(
        rows_flat((uint64_t)scalar.pointer, element_size(type)), ACCESS_READ, routine->caller);
    return mapping.data ? element_load(type, mapping.data, 0) : 0;
}

static void convert(const StagedMatrix *staged, bool back) {
    const Rows mapped = staged->mapping.rows;
    int64_t index = 0;
    for (uint64_t column = 0; column < mapped.height; column++) {
        void *elements = (uint8_t *)staged->mapping.data + column * mapped.pitch;
        for (int row = 0; row < staged->leading; row++, index++) {
            if (back)
                element_store(staged->type, elements, row,
                              blas_load(staged->precision, staged->values, index));
            else
                blas_store(staged->precision, staged->values, index,
                           element_load(staged->type, elements, row));
        }
    }
}

StagedMatrix elements_stage(const BlasRoutine *routine, BlasOperand matrix, DataType type, int rows,
                            int columns, AccessKind kind) {
    BlasRoutine stored = *routine;
    stored.precision = (Precision)element_size(type);
    const RowsMapping mapping =
        blas_map_matrix(&stored, matrix.start, rows, columns, matrix.step, kind);
    StagedMatrix staged = {mapping.data, matrix.step, mapping, type, routine->precision};
    if (mapping.data && !is_native(type)) {
        staged.values = g_malloc_n((size_t)rows * (size_t)columns, routine->precision);
        staged.leading = rows;
        convert(&staged, false);
    }
    return staged;
}

void elements_unstage(StagedMatrix *staged) {
    if (staged->values != staged->mapping.data) {
        if (staged->mapping.kind != ACCESS_READ)
            convert(staged, true);
        g_free(staged->values);
    }
    transfer_unmap(&staged->mapping);
}
