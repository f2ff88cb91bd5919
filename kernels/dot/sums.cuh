// A thread's and a block's share of the sum, as rungs 3 to 5 take them.
#pragma once

#include "ladder.cuh"

namespace cudalab::dot {

constexpr int THREADS = 512;
constexpr int IN_FLIGHT = 2; // loads of each vector that a thread has under way
constexpr int BLOCK_LOADS = THREADS * IN_FLIGHT;
constexpr int MAX_BLOCKS = Context::SLOTS;

// Up to this length it pays to tell the cache that nothing is read twice, as it
// then keeps what it has. Past it, plain loads are the faster.
constexpr int64_t STREAMING_LIMIT = 1 << 26;

// Each way to load has a kernel of its own. With a cold cache, a short product
// would feel the jumps past the others' code, and even a loop that runs once.
enum class Loads { SINGLE, WIDE, STREAMING, ONE_TRIP };

template <class Kernel>
Kernel kernel_for(const Problem &p, Kernel single, Kernel wide,
                  Kernel streaming, Kernel one_trip) {
  if (p.incx != 1 || p.incy != 1 || !is_aligned(p.x, sizeof(float4)) ||
      !is_aligned(p.y, sizeof(float4)))
    return single;
  if (p.n <= MAX_BLOCKS * BLOCK_LOADS * 4)
    return one_trip;
  return p.n <= STREAMING_LIMIT ? streaming : wide;
}

// There may be more blocks than the GPU holds at once: a multiprocessor that is
// ahead then takes more of them.
inline Grid grid_for(const Problem &p) {
  int64_t blocks = divide_up(p.n, BLOCK_LOADS * 4);
  return {std::min<int64_t>(blocks, MAX_BLOCKS), THREADS};
}

__device__ inline float product(float x, float y) {
  return x * y;
}

__device__ inline float product(float4 x, float4 y) {
  return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
}

// One trip to memory: this thread's terms, from `first` on.
template <bool STREAMING, class Index, class T>
__device__ float trip_sum(Index first, Index n, const T *x, int64_t incx,
                          const T *y, int64_t incy) {
  T xs[IN_FLIGHT] = {}, ys[IN_FLIGHT] = {};
#pragma unroll
  for (int j = 0; j < IN_FLIGHT; j++) {
    Index i = first + j * THREADS;
    if (i < n) {
      xs[j] = STREAMING ? __ldcs(&x[i * incx]) : __ldg(&x[i * incx]);
      ys[j] = STREAMING ? __ldcs(&y[i * incy]) : __ldg(&y[i * incy]);
    }
  }
  float sum = product(xs[0], ys[0]);
  for (int j = 1; j < IN_FLIGHT; j++)
    sum += product(xs[j], ys[j]);
  return sum;
}

template <Loads LOADS, class T>
__device__ float strided_sum(int64_t n, const T *x, int64_t incx, const T *y,
                             int64_t incy) {
  unsigned start = blockIdx.x * BLOCK_LOADS + threadIdx.x;
  if (LOADS == Loads::ONE_TRIP)
    return trip_sum<true, unsigned>(start, n, x, incx, y, incy);
  float sum = 0;
#pragma unroll 1
  for (int64_t first = start; first < n; first += gridDim.x * BLOCK_LOADS)
    sum += trip_sum<LOADS == Loads::STREAMING>(first, n, x, incx, y, incy);
  return sum;
}

template <Loads LOADS>
__device__ float thread_sum(const Problem &p) {
  if (LOADS == Loads::SINGLE)
    return strided_sum<LOADS>(p.n, p.x, p.incx, p.y, p.incy);

  int64_t quads = p.n / 4;
  int64_t leftover = 4 * quads + blockIdx.x * THREADS + threadIdx.x;
  float sum =
      strided_sum<LOADS>(quads, (const float4 *)p.x, 1, (const float4 *)p.y, 1);
  return leftover < p.n ? sum + p.x[leftover] * p.y[leftover] : sum;
}

__device__ inline float warp_sum(float value) {
  for (int half = WARP / 2; half > 0; half /= 2)
    value += __shfl_xor_sync(~0u, value, half);
  return value;
}

struct alignas(16) WarpSums {
  float of[THREADS / WARP + 1]; // rung 5 has a spare warp
};

// The sum is thread 0's result. It adds so few sooner than shuffles would.
__device__ inline float block_sum(float value, WarpSums &warps) {
  value = warp_sum(value);
  if (threadIdx.x % WARP == 0)
    warps.of[threadIdx.x / WARP] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int warp = 1; warp < THREADS / WARP; warp++)
      value += warps.of[warp];
  return value;
}

// A sum and this mark travel in one store, so no fence need order the two.
constexpr uint64_t POSTED = 1ull << 32;

// Waits for a sum, and leaves its slot empty for the next launch.
__device__ inline float collect(volatile uint64_t &slot) {
  uint64_t post = 0;
  while (!post)
    post = slot;
  slot = 0;
  return __uint_as_float(post);
}

} // namespace cudalab::dot
