// LU factorisation of each matrix in a batch, and the inverses and solutions that come from it:
// getrfBatched, getriBatched and getrsBatched.
#include <math.h>

#include "shim/cublas/blas.h"

// Each operand's `start` is an array on the device, of a pointer to each matrix.
typedef struct {
    BlasRoutine routine;
    int n;
    BlasOperand a;
    const int *pivots; // n for each matrix, counted from 1; NULL for no pivoting
    const int *infos;  // for each matrix, 0 or the first column whose pivot is zero
    int count;

    // For solving. An inverse is the solution for the identity.
    BlasOperand b;
    int columns;
    BlasOperation operation;
} Factoring;

static RowsMapping map_at(const Factoring *work, const void *array, int index, uint64_t size,
                          AccessKind kind) {
    if (!array)
        return (RowsMapping){0};
    return transfer_map(rows_flat((uint64_t)array + (uint64_t)index * size, size), kind,
                        work->routine.caller);
}

static RowsMapping map_matrix(const Factoring *work, BlasOperand batch, int index, int columns,
                              AccessKind kind) {
    g_auto(RowsMapping) pointer = map_at(work, batch.start, index, sizeof(void *), ACCESS_READ);
    return blas_map_matrix(&work->routine, pointer.data ? *(void **)pointer.data : NULL, work->n,
                           columns, batch.step, kind);
}

static double cell(const Factoring *work, const void *a, int row, int column) {
    return blas_load(work->routine.precision, a, (int64_t)column * work->a.step + row);
}

#define AT(matrix, leading, row, column) ((Real *)(matrix) + (int64_t)(column) * (leading) + (row))

static void swap_rows(const Factoring *work, void *matrix, int leading, int columns, int row,
                      int other) {
    if (other >= 0 && other < work->n)
        COMPUTE(work, swap, columns, AT(matrix, leading, row, 0), leading,
                AT(matrix, leading, other, 0), leading);
}

static void eliminate(const Factoring *work, void *a, int k) {
    const int lda = work->a.step;
    const int rest = work->n - k - 1;
    COMPUTE(work, scal, rest, (Real)(1 / cell(work, a, k, k)), AT(a, lda, k + 1, k), 1);
    COMPUTE(work, ger, CblasColMajor, rest, rest, -1, AT(a, lda, k + 1, k), 1, AT(a, lda, k, k + 1),
            lda, AT(a, lda, k + 1, k + 1), lda);
}

static void factor(const Factoring *work, void *a, int *pivots) {
    for (int k = 0; k < work->n; k++) {
        int best = k;
        for (int row = k; pivots && row < work->n; row++)
            if (fabs(cell(work, a, row, k)) > fabs(cell(work, a, best, k)))
                best = row;
        if (pivots)
            pivots[k] = best + 1;
        swap_rows(work, a, work->a.step, work->n, k, best);
        if (cell(work, a, k, k) != 0)
            eliminate(work, a, k);
    }
}

static void store_info(const Factoring *work, const void *a, int index) {
    g_auto(RowsMapping) info = map_at(work, work->infos, index, sizeof(int), ACCESS_WRITE);
    int column = 0;
    while (column < work->n && cell(work, a, column, column) != 0)
        column++;
    if (info.data)
        *(int *)info.data = column < work->n ? column + 1 : 0;
}

static RowsMapping map_pivots(const Factoring *work, int index, AccessKind kind) {
    return map_at(work, work->pivots, index, (uint64_t)work->n * sizeof(int), kind);
}

static void run_factor(void *data) {
    const Factoring *work = data;
    for (int index = 0; index < work->count; index++) {
        g_auto(RowsMapping) a = map_matrix(work, work->a, index, work->n, ACCESS_ATOMIC);
        g_auto(RowsMapping) pivots = map_pivots(work, index, ACCESS_WRITE);
        if (device.fault)
            return;
        factor(work, a.data, pivots.data);
        store_info(work, a.data, index);
    }
}

// P A = L U, so A's transpose is undone in the opposite order.
static void solve(const Factoring *work, const void *a, const int *pivots, void *b) {
    const bool as_is = work->operation == AS_IS;
    for (int row = 0; pivots && as_is && row < work->n; row++)
        swap_rows(work, b, work->b.step, work->columns, row, pivots[row] - 1);
    for (int pass = 0; pass < 2; pass++) {
        const bool lower = (pass == 0) == as_is;
        COMPUTE(work, trsm, CblasColMajor, CblasLeft, lower ? CblasLower : CblasUpper,
                blas_transpose(work->operation), lower ? CblasUnit : CblasNonUnit, work->n,
                work->columns, 1, a, work->a.step, b, work->b.step);
    }
    for (int row = work->n - 1; pivots && !as_is && row >= 0; row--)
        swap_rows(work, b, work->b.step, work->columns, row, pivots[row] - 1);
}

static void solve_each(const Factoring *work, bool inverts) {
    for (int index = 0; index < work->count; index++) {
        g_auto(RowsMapping) a = map_matrix(work, work->a, index, work->n, ACCESS_READ);
        g_auto(RowsMapping) pivots = map_pivots(work, index, ACCESS_READ);
        g_auto(RowsMapping) b =
            map_matrix(work, work->b, index, work->columns, inverts ? ACCESS_WRITE : ACCESS_ATOMIC);
        if (device.fault)
            return;
        for (int64_t column = 0; inverts && column < work->n; column++)
            for (int row = 0; row < work->n; row++)
                blas_store(work->routine.precision, b.data, column * work->b.step + row,
                           row == column);
        solve(work, a.data, pivots.data, b.data);
        store_info(work, a.data, index);
    }
}

static void run_invert(void *data) {
    solve_each(data, true);
}

static void run_solve(void *data) {
    solve_each(data, false);
}

static BlasStatus submit(const BlasHandle *handle, void (*run)(void *), const Factoring *work) {
    return work->n == 0 ? CUBLAS_STATUS_SUCCESS
                        : blas_submit(handle, run, &work->routine, sizeof *work);
}

static BlasStatus submit_factor(const BlasHandle *handle, const char *name, const Factoring *work) {
    const int illegal = FIRST_ILLEGAL([1] = work->n < 0, [3] = blas_is_short(work->a, work->n),
                                      [6] = work->count < 0);
    return illegal ? blas_illegal_value(name, -illegal) : submit(handle, run_factor, work);
}

static BlasStatus submit_invert(const BlasHandle *handle, const char *name, const Factoring *work) {
    const int illegal = FIRST_ILLEGAL([1] = work->n < 0, [3] = blas_is_short(work->a, work->n),
                                      [6] = blas_is_short(work->b, work->n), [8] = work->count < 0);
    return illegal ? blas_illegal_value(name, -illegal) : submit(handle, run_invert, work);
}

// The `info` of getrsBatched is one int in host memory, and reports only illegal arguments.
static BlasStatus submit_solve(const BlasHandle *handle, int *info, const Factoring *work) {
    const int illegal =
        FIRST_ILLEGAL([1] = (uint32_t)work->operation > CONJUGATED, [2] = work->n < 0,
                      [3] = work->columns < 0, [5] = blas_is_short(work->a, work->n),
                      [8] = blas_is_short(work->b, work->n), [10] = work->count < 0);
    return SET_RESULT(info, -illegal) != cudaSuccess || illegal ? CUBLAS_STATUS_INVALID_VALUE
                                                                : submit(handle, run_solve, work);
}

#define FACTORINGS(letter, PRECISION)                                                           \
    BlasStatus cublas##letter##getrfBatched(const BlasHandle *handle, int n, const void *a,     \
                                            int lda, const int *pivots, const int *infos,       \
                                            int count) {                                        \
        const Factoring work = {                                                                \
            {.precision = PRECISION}, n, {a, lda}, pivots, infos, .count = count};              \
        return BLAS_CALL(handle, submit_factor(handle, #letter "BATCHED_GETRF ", &work));       \
    }                                                                                           \
    BlasStatus cublas##letter##getriBatched(const BlasHandle *handle, int n, const void *a,     \
                                            int lda, const int *pivots, const void *c, int ldc, \
                                            const int *infos, int count) {                      \
        const Factoring work = {                                                                \
            {.precision = PRECISION}, n, {a, lda}, pivots, infos, count, {c, ldc}, n, AS_IS};   \
        return BLAS_CALL(handle, submit_invert(handle, #letter "BATCHED_GETRI ", &work));       \
    }                                                                                           \
    BlasStatus cublas##letter##getrsBatched(                                                    \
        const BlasHandle *handle, BlasOperation operation, int n, int columns, const void *a,   \
        int lda, const int *pivots, const void *b, int ldb, int *info, int count) {             \
        const Factoring work = {{.precision = PRECISION},                                       \
                                n,                                                              \
                                {a, lda},                                                       \
                                pivots,                                                         \
                                NULL,                                                           \
                                count,                                                          \
                                {b, ldb},                                                       \
                                columns,                                                        \
                                operation};                                                     \
        return BLAS_CALL(handle, submit_solve(handle, info, &work));                            \
    }

FACTORINGS(S, SINGLE)
FACTORINGS(D, DOUBLE)
