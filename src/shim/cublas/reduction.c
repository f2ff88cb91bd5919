// The routines that reduce vectors to a number: dot, nrm2, asum, iamax and iamin. A GPU sums in a
// tree, which loses far less than a loop does; summing in double comes closer to it.
#include <math.h>

#include "shim/cublas/blas.h"

typedef enum { DOT, NRM2, ASUM, IAMAX, IAMIN } ReductionKind;

typedef struct {
    BlasRoutine routine;
    ReductionKind kind;
    int count;
    BlasOperand x, y;
    void *result;
    bool result_on_device;
} Reduction;

static RowsMapping map_operand(const Reduction *work, BlasOperand vector) {
    return blas_map_vector(&work->routine, vector.start, work->count, vector.step, ACCESS_READ);
}

static double dot_product(const Reduction *work, const void *x, const void *y, int y_increment) {
    if (work->routine.precision == SINGLE)
        return cblas_dsdot(work->count, x, work->x.step, y, y_increment);
    return cblas_ddot(work->count, x, work->x.step, y, y_increment);
}

static double magnitude(const Reduction *work, const void *x, int64_t index) {
    return fabs(blas_load(work->routine.precision, x, index * work->x.step));
}

static double sum_of_magnitudes(const Reduction *work, const void *x) {
    double sum = 0;
    for (int i = 0; i < work->count; i++)
        sum += magnitude(work, x, i);
    return sum;
}

// The index of the first largest or smallest magnitude, counted from 1 as in Fortran.
static int place_of_extreme(const Reduction *work, const void *x) {
    const double sign = work->kind == IAMAX ? 1 : -1;
    int best = 0;
    for (int i = 1; i < work->count; i++)
        if (sign * magnitude(work, x, i) > sign * magnitude(work, x, best))
            best = i;
    return best + 1;
}

static double reduce(const Reduction *work) {
    if (work->count <= 0 || (work->kind != DOT && work->x.step <= 0))
        return 0;
    g_auto(RowsMapping) x = map_operand(work, work->x);
    g_auto(RowsMapping) y = work->kind == DOT ? map_operand(work, work->y) : (RowsMapping){0};
    if (device.fault)
        return 0;
    if (work->kind == DOT)
        return dot_product(work, x.data, y.data, work->y.step);
    if (work->kind == NRM2)
        return work->routine.precision == SINGLE
                   ? sqrt(dot_product(work, x.data, x.data, work->x.step))
                   : cblas_dnrm2(work->count, x.data, work->x.step);
    return work->kind == ASUM ? sum_of_magnitudes(work, x.data) : place_of_extreme(work, x.data);
}

static void run_reduction(void *data) {
    const Reduction *work = data;
    const double value = reduce(work);
    timing_note_routine(ROUTINE_REDUCTION, 0);
    const bool is_index = work->kind == IAMAX || work->kind == IAMIN;
    const Rows result =
        rows_flat((uint64_t)work->result, is_index ? sizeof(int) : work->routine.precision);
    g_auto(RowsMapping) mapping = work->result_on_device
                                      ? transfer_map(result, ACCESS_WRITE, work->routine.caller)
                                      : (RowsMapping){.data = work->result};
    if (device.fault)
        return;
    if (is_index)
        *(int *)mapping.data = (int)value;
    else
        blas_store(work->routine.precision, mapping.data, 0, value);
    if (!work->result_on_device)
        device_perturb(mapping.data, result.width);
}

// The host waits for a result that goes to its own memory.
static BlasStatus submit(const BlasHandle *handle, Reduction work) {
    if (!work.result)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (device.fault)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    work.result_on_device = handle->scalars_on_device;
    const BlasStatus status = blas_submit(handle, run_reduction, &work.routine, sizeof work);
    if (status != CUBLAS_STATUS_SUCCESS || work.result_on_device)
        return status;
    return queue_synchronise(queue_from_handle(handle->stream)) == cudaSuccess
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_MAPPING_ERROR;
}

#define OF_ONE_VECTOR(name, KIND, PRECISION)                                            \
    BlasStatus cublas##name##_v2(const BlasHandle *handle, int count, const void *x,    \
                                 int x_increment, void *result) {                       \
        const Reduction work = {                                                        \
            {.precision = PRECISION}, KIND, count, {x, x_increment}, .result = result}; \
        return BLAS_CALL(handle, submit(handle, work));                                 \
    }

#define ROUTINES(letter, small_letter, PRECISION)                                         \
    BlasStatus cublas##letter##dot_v2(const BlasHandle *handle, int count, const void *x, \
                                      int x_increment, const void *y, int y_increment,    \
                                      void *result) {                                     \
        const Reduction work = {                                                          \
            {.precision = PRECISION}, DOT, count, {x, x_increment}, {y, y_increment},     \
            .result = result};                                                            \
        return BLAS_CALL(handle, submit(handle, work));                                   \
    }                                                                                     \
    OF_ONE_VECTOR(letter##nrm2, NRM2, PRECISION)                                          \
    OF_ONE_VECTOR(letter##asum, ASUM, PRECISION)                                          \
    OF_ONE_VECTOR(I##small_letter##amax, IAMAX, PRECISION)                                \
    OF_ONE_VECTOR(I##small_letter##amin, IAMIN, PRECISION)

ROUTINES(S, s, SINGLE)
ROUTINES(D, d, DOUBLE)
