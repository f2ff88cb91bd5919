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

// A double holds any of them exactly.
static double element_load(DataType type, const void *array, int64_t index) {
    if (type == DATA_S8)
        return ((const int8_t *)array)[index];
    if (type == DATA_S32)
        return ((const int32_t *)array)[index];
    if (type == DATA_F16 || type == DATA_BF16)
        return (double)format_decode(ptx_type_of(type), ((const uint16_t *)array)[index]);
    return blas_load(element_size(type), array, index);
}

// No routine here gives bytes.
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

bool element_take_scalar(const Handle *handle, const Routine *routine, DataType type,
                         Scalar *scalar) {
    if (is_native(type) || !scalar->pointer)
        return blas_take_scalar(handle, routine, scalar);
    if (!handle->scalars_on_device)
        *scalar = (Scalar){.value = element_load(type, scalar->pointer, 0)};
    return true;
}

double element_scalar_value(const Routine *routine, DataType type, Scalar scalar) {
    if (is_native(type) || !scalar.pointer)
        return blas_scalar_value(routine, scalar);
    g_auto(RowsMapping) mapping = transfer_map(
        rows_flat((uint64_t)scalar.pointer, element_size(type)), ACCESS_READ, routine->caller);
    return mapping.data ? element_load(type, mapping.data, 0) : 0;
}

static void convert(const Staged *staged, bool back) {
    const Rows lent = staged->mapping.rows;
    int64_t index = 0;
    for (uint64_t column = 0; column < lent.height; column++) {
        void *elements = (uint8_t *)staged->mapping.data + column * lent.pitch;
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

Staged elements_stage(const Routine *routine, Operand matrix, DataType type, int rows, int columns,
                      AccessKind kind) {
    Routine lender = *routine;
    lender.precision = (Precision)element_size(type);
    const RowsMapping mapping =
        blas_borrow_matrix(&lender, matrix.start, rows, columns, matrix.step, kind);
    Staged staged = {mapping.data, matrix.step, mapping, type, routine->precision};
    if (mapping.data && !is_native(type)) {
        staged.values = g_malloc_n((size_t)rows * (size_t)columns, routine->precision);
        staged.leading = rows;
        convert(&staged, false);
    }
    return staged;
}

void elements_give_back(Staged *staged) {
    if (staged->values != staged->mapping.data) {
        if (staged->mapping.kind != ACCESS_READ)
            convert(staged, true);
        g_free(staged->values);
    }
    transfer_unmap(&staged->mapping);
}
