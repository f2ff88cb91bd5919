// Makes threads wait for each other: across the branches of a warp, between warps, and between blocks.
#include <cstdio>

__device__ int out[5][128];

__global__ void acrossBranches() {
  int t = threadIdx.x, v;
  if (t % 3 == 0) v = __shfl_xor_sync(~0u, t * 10, 1);
  else v = __shfl_xor_sync(~0u, t + 1000, 1) + 1;
  switch (t % 5) {
    case 0: v += 7; break;
    case 1: v *= 3; break;
    case 2: v -= 11; break;
    case 3: v ^= 0x55; break;
    default: v = -v;
  }
  out[0][t] = v + __syncthreads_count(v > 1000);
}

__global__ void inTurn() {
  __shared__ int turn, value;
  if (threadIdx.x == 0) turn = 127, value = 1;
  __syncthreads();
  while (atomicAdd(&turn, 0) != threadIdx.x) {}
  __threadfence_block();
  out[1][threadIdx.x] = value = value * 3 % 1009;
  __threadfence_block();
  atomicSub(&turn, 1);
}

__global__ void producerAndConsumer() {
  __shared__ int box[64];
  int t = threadIdx.x % 64;
  for (int round = 1; round <= 3; round++) {
    if (threadIdx.x < 64) {
      box[t] = t * round;
      asm volatile("bar.arrive 1, 128;" ::: "memory");
      asm volatile("bar.sync 2, 128;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 128;" ::: "memory");
      out[2][t] += box[63 - t];
      asm volatile("bar.arrive 2, 128;" ::: "memory");
    }
  }
}

__device__ volatile int relay = 15;

__global__ void lastBlockFirst() {
  while (relay != blockIdx.x) {}
  __threadfence();
  out[3][blockIdx.x] = out[3][blockIdx.x + 1] * 2 + blockIdx.x;
  __threadfence();
  relay = blockIdx.x - 1;
}

__global__ void unevenLoops() {
  int sum = 0;
  for (int i = 0; i < threadIdx.x * 300; i++) sum += i % 7;
  out[4][threadIdx.x] = __reduce_add_sync(~0u, sum);
}

int main() {
  const char *names[] = {"branches", "turns", "named barriers", "relay", "uneven"};
  static int h[5][128];
  acrossBranches<<<1, 128>>>();
  inTurn<<<1, 128>>>();
  producerAndConsumer<<<1, 128>>>();
  lastBlockFirst<<<16, 1>>>();
  unevenLoops<<<1, 64>>>();
  cudaMemcpyFromSymbol(h, out, sizeof h);
  for (int k = 0; k < 5; k++) {
    unsigned sum = 0;
    for (int v : h[k]) sum = sum * 31 + v;
    printf("%s: first %d checksum %08x\n", names[k], h[k][0], sum);
  }
  puts(cudaGetErrorName(cudaGetLastError()));
}
