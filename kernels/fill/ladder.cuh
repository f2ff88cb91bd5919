// Setting every element of a matrix. There is nothing to compute: all that
// matters is how the stores reach memory.
#pragma once

#include "../library/context.cuh"

namespace cudalab::fill {

struct Problem {
  int64_t m, n;
  int32_t value;
  int32_t *a;
  int64_t lda;
};

// A grid is at most this high, so a kernel may have to loop.
inline unsigned layers_for(int64_t count, int64_t size) {
  return std::min<int64_t>(divide_up(count, size), 65535);
}

// clang-format off
namespace lesson      { Status run(Context &, const Problem &); }
namespace coalesced   { Status run(Context &, const Problem &); }
namespace wide_stores { Status run(Context &, const Problem &); }
// clang-format on

inline constexpr Rung<Problem> LADDER[] = {{"lesson", lesson::run},
                                           {"coalesced", coalesced::run},
                                           {"wide-stores", wide_stores::run}};

} // namespace cudalab::fill
