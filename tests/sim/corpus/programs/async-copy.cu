// Copies to shared memory with cp.async: in stages, with zero fill, by group and in branches.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cstdio>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

const int THREADS = 64, TILES = 7, COUNT = 4 * THREADS * TILES;

template <class T> __global__ void staged(const unsigned *in, unsigned *out) {
  const int STAGES = 3, t = threadIdx.x;
  __shared__ T tiles[STAGES][THREADS];
  unsigned sum = 0;
  for (int tile = 1 - STAGES; tile < TILES; tile++) {
    int ahead = tile + STAGES - 1;
    if (ahead < TILES) __pipeline_memcpy_async(&tiles[ahead % STAGES][t], (const T *)in + ahead * THREADS + t, sizeof(T));
    __pipeline_commit();
    if (tile < 0) continue;
    __pipeline_wait_prior(STAGES - 1);
    __syncthreads();
    const unsigned *words = (const unsigned *)&tiles[tile % STAGES][THREADS - 1 - t];
    for (int i = 0; i < sizeof(T) / 4; i++) sum = sum * 31 + words[i];
    __syncthreads();
  }
  out[t] = sum;
}

// Each thread's source ends where the allocation does, or is null.
__global__ void zero_fill(const unsigned *in, unsigned *out) {
  __shared__ uint4 tile[3][THREADS];
  int t = threadIdx.x, size = t % 17;
  for (int i = 0; i < 3; i++) tile[i][t] = make_uint4(~0u, ~0u, ~0u, ~0u);
  const unsigned *last = in + COUNT - 4;
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"((unsigned)__cvta_generic_to_shared(&tile[0][t])),
               "l"(size ? last : nullptr), "r"(size) : "memory");
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async.ca.shared::cta.global [%0+8], [%1+8], 8, p; }" ::"r"(
                   (unsigned)__cvta_generic_to_shared(&tile[1][t])), "l"(last), "r"(t & 1) : "memory");
  __pipeline_memcpy_async(&tile[2][t], last, 16, 4);
  asm volatile("cp.async.wait_all;" ::: "memory");
  unsigned sum = 0;
  for (int i = 0; i < 3; i++) sum = (((sum * 31 + tile[i][t].x) * 31 + tile[i][t].y) * 31 + tile[i][t].z) * 31 + tile[i][t].w;
  out[t] = sum;
}

// Groups are counted for each thread, not for the warp.
__global__ void in_branches(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[4][THREADS];
  int t = threadIdx.x;
  for (int i = 0; i <= t % 3 + 1; i++) {
    __pipeline_memcpy_async(&tile[i][t], in + i * THREADS + t, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  out[t] = tile[t % 3][t];
  __pipeline_wait_prior(0);
  out[t] += 3 * tile[t % 3 + 1][t];
}

__global__ void by_group(const unsigned *in, unsigned *out) {
  __shared__ alignas(16) unsigned tile[2][301];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile[0], in, sizeof tile[0]);
  cg::memcpy_async(block, tile[1], in + 401, sizeof tile[1]);
  cg::wait_prior<1>(block);
  out[threadIdx.x] = tile[0][300 - 3 * threadIdx.x];
  cg::wait(block);
  out[threadIdx.x] += 3 * tile[1][300 - 4 * threadIdx.x];
}

void run(const char *name, void (*kernel)(const unsigned *, unsigned *)) {
  unsigned host[COUNT], *in, *out, sum = 0;
  for (int i = 0; i < COUNT; i++) host[i] = (i + 1) * 2654435761u;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, THREADS * sizeof *out);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  kernel<<<1, THREADS>>>(in, out);
  cudaError_t status = cudaMemcpy(host, out, THREADS * sizeof *out, cudaMemcpyDeviceToHost);
  for (int i = 0; i < THREADS; i++) sum = sum * 33 + host[i];
  printf("%s: %08x %08x checksum %08x %s\n", name, host[0], host[37], sum, cudaGetErrorName(status));
  cudaFree(in);
  cudaFree(out);
}

int main() {
  run("4 bytes", staged<unsigned>);
  run("8 bytes", staged<uint2>);
  run("16 bytes", staged<uint4>);
  run("zero fill", zero_fill);
  run("in branches", in_branches);
  run("by group", by_group);
}
