// Rung 2: the same kernel, on the whole GPU.
//
// A block runs on one multiprocessor, so 16 blocks leave most of an H100's 132
// idle. Memory answers slowly and is only fast when very many loads wait at
// once, so give each multiprocessor all the threads that it can hold.
#include "ladder.cuh"

namespace cudalab::dot::full_grid {

constexpr int RESIDENT_BLOCKS = 2048 / lesson::THREADS;

Status run(Context &context, const Problem &p) {
  int64_t resident = context.multiprocessors * RESIDENT_BLOCKS;
  return lesson::run_with(context, p,
                          std::min(resident, divide_up(p.n, lesson::THREADS)));
}

} // namespace cudalab::dot::full_grid
