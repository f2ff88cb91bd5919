// Rung 1: the kernel of fixed/pointer-matrix.cu, on as many blocks as it takes.
//
// It finds each row through a table of pointers, and threadIdx.x runs down the
// rows. So the threads of a warp store far apart, and each store fills only a
// part of the 32-byte sector that it travels in.
#include "ladder.cuh"

namespace cudalab::fill::lesson {

constexpr int SIDE = 16;

__global__ void point_at_rows(Problem p, int32_t **matrix) {
  if (grid_thread() < p.m)
    matrix[grid_thread()] = &p.a[grid_thread() * p.lda];
}

__global__ void set(Problem p, int32_t **matrix) {
  int64_t i = grid_thread();
  if (i < p.m)
    for (int64_t j = blockIdx.y * SIDE + threadIdx.y; j < p.n;
         j += gridDim.y * SIDE)
      matrix[i][j] = p.value;
}

Status run(Context &context, const Problem &p) {
  if (!context.reserve(p.m * sizeof(int32_t *)))
    return CUBLAS_STATUS_ALLOC_FAILED;
  auto matrix = (int32_t **)context.scratch;
  int64_t blocks = divide_up(p.m, SIDE);
  Status status = launch(context, point_at_rows, {blocks, SIDE}, p, matrix);
  Grid grid = {blocks, dim3(SIDE, SIDE), 0, layers_for(p.n, SIDE)};
  return status ? status : launch(context, set, grid, p, matrix);
}

} // namespace cudalab::fill::lesson
