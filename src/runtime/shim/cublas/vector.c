// The routines on vectors: dot and axpy.
#include <string.h>

#include "shim/cublas/blas.h"

typedef struct {
    Routine routine;
    int count;
    const void *x;
    int x_increment;
    const void *y;
    int y_increment;
    Scalar alpha;
    void *result;
    bool result_on_device;
} Vectors;

static void run_axpy(void *data) {
    const Vectors *work = data;
    const double alpha = blas_scalar_value(&work->routine, work->alpha);
    g_auto(Loan) x =
        blas_borrow_vector(&work->routine, work->x, work->count, work->x_increment, ACCESS_READ);
    g_auto(Loan) y =
        blas_borrow_vector(&work->routine, work->y, work->count, work->y_increment, ACCESS_ATOMIC);
    if (device.fault)
        return;
    if (work->routine.precision == SINGLE)
        cblas_saxpy(work->count, (float)alpha, x.data, work->x_increment, y.data,
                    work->y_increment);
    else
        cblas_daxpy(work->count, alpha, x.data, work->x_increment, y.data, work->y_increment);
}

static BlasStatus axpy(const Handle *handle, Vectors work, const void *alpha) {
    if (work.count <= 0)
        return CUBLAS_STATUS_SUCCESS;
    if (!alpha)
        return CUBLAS_STATUS_INVALID_VALUE;
    work.alpha = blas_scalar(handle, work.routine.precision, alpha);
    return blas_submit(handle, run_axpy, &work.routine, sizeof work);
}

static void deliver(const Vectors *work, double value) {
    g_auto(Loan) loan = work->result_on_device
                            ? blas_borrow_vector(&work->routine, work->result, 1, 1, ACCESS_WRITE)
                            : (Loan){.data = work->result};
    if (device.fault)
        return;
    if (work->routine.precision == SINGLE)
        *(float *)loan.data = (float)value;
    else
        *(double *)loan.data = value;
}

// A GPU sums in a tree, which loses far less than a loop does; summing in double comes closer to
// it.
static double dot_product(const Vectors *work) {
    g_auto(Loan) x =
        blas_borrow_vector(&work->routine, work->x, work->count, work->x_increment, ACCESS_READ);
    g_auto(Loan) y =
        blas_borrow_vector(&work->routine, work->y, work->count, work->y_increment, ACCESS_READ);
    if (device.fault)
        return 0;
    if (work->routine.precision == SINGLE)
        return cblas_dsdot(work->count, x.data, work->x_increment, y.data, work->y_increment);
    return cblas_ddot(work->count, x.data, work->x_increment, y.data, work->y_increment);
}

static void run_dot(void *data) {
    const Vectors *work = data;
    deliver(work, work->count > 0 ? dot_product(work) : 0);
}

// The host waits for a result that goes to its own memory.
static BlasStatus reduce(const Handle *handle, void (*run)(void *), Vectors work, void *result) {
    if (!result)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (device.fault)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    work.result = result;
    work.result_on_device = handle->scalars_on_device;
    const BlasStatus status = blas_submit(handle, run, &work.routine, sizeof work);
    if (status != CUBLAS_STATUS_SUCCESS || work.result_on_device)
        return status;
    return queue_synchronise(queue_named(handle->stream)) == cudaSuccess
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_MAPPING_ERROR;
}

#define VECTORS(PRECISION) \
    ((Vectors){{.precision = PRECISION}, count, x, x_increment, y, .y_increment = y_increment})

#define ROUTINES(letter, PRECISION)                                                                \
    BlasStatus cublas##letter##axpy_v2(const Handle *handle, int count, const void *alpha,         \
                                       const void *x, int x_increment, void *y, int y_increment) { \
        return BLAS_CALL(handle, axpy(handle, VECTORS(PRECISION), alpha));                         \
    }                                                                                              \
    BlasStatus cublas##letter##dot_v2(const Handle *handle, int count, const void *x,              \
                                      int x_increment, const void *y, int y_increment,             \
                                      void *result) {                                              \
        return BLAS_CALL(handle, reduce(handle, run_dot, VECTORS(PRECISION), result));             \
    }

ROUTINES(S, SINGLE)
ROUTINES(D, DOUBLE)
