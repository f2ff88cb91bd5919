// nvcc: -rdc=true -lcudadevrt
// Lines whose counts were worked out by hand. Each comment gives the requests, the sectors and the
// fewest sectors of global memory, and then the requests and the conflicts of shared memory.
#include <cstdio>
#include <initializer_list>

__constant__ float weights[32];

// Two warps.
__global__ void global_memory(volatile float *a, volatile float *b, float4 *wide, int *bins) {
    const int t = threadIdx.x;
    float sum = a[t];              // 2 8 8 0 0
    sum += a[t + 1];               // 2 10 8 0 0
    sum += a[t * 2];               // 2 16 8 0 0
    sum += a[t * 32];              // 2 64 8 0 0
    sum += a[5];                   // 2 2 2 0 0
    sum += (t % 2 ? a : b)[t / 2]; // 2 8 8 0 0
    sum += weights[t % 32];        // 0 0 0 0 0
    if (t < 3)
        b[t * 100] = sum;           // 1 3 1 0 0
    wide[t] = {sum, sum, sum, sum}; // 2 32 32 0 0
    atomicAdd(&bins[t % 16], t);    // 2 8 8 0 0
    if (t == 0)
        printf("done\n"); // 0 0 0 0 0
}

// Three blocks of one warp, launched twice.
__global__ void shared_memory(int zero) {
    __shared__ volatile float square[32][32], padded[32][33];
    __shared__ volatile double doubles[64];
    __shared__ int bins[32];
    const int t = threadIdx.x;
    square[0][t] = 1; // 0 0 0 6 0
    __syncthreads();
    square[t][0] = 1; // 0 0 0 6 186
    padded[t][0] = 1; // 0 0 0 6 0
    doubles[t] = 1;   // 0 0 0 6 0
    bins[t] = 0;      // 0 0 0 6 0
    __syncthreads();
    doubles[t * 2] = square[0][zero]; // 0 0 0 12 12
    atomicAdd(&bins[t / 4], t);       // 0 0 0 6 18
    for (int i = 0; i < 10 + zero; i++)
        padded[t][i] = 2; // 0 0 0 60 0
}

__global__ void child(int *out) {
    out[threadIdx.x] = 1; // 2 8 8 0 0
}

// In a debug build the library's code is a function of its own.
__global__ void parent(int *out) {
    child<<<1, 32>>>(out);
    atomicExch(&out[40], 1); // 1 1 1 0 0
    child<<<1, 32>>>(out);
}

// After one instruction, a warp runs eight three times, and half of it one more each time.
__global__ void instructions() {
    asm volatile("{ .reg .pred p, odd; .reg .u32 i, lane; .reg .b64 both;"
                 "mov.u32 i, 3;"
                 "again: mov.u32 lane, %laneid; mov.b64 both, {lane, i}; and.b32 lane, lane, 1;"
                 "setp.eq.u32 odd, lane, 1; @odd bra past; add.u32 lane, lane, 1;"
                 "past: sub.u32 i, i, 1; setp.ne.u32 p, i, 0; @p bra again; }");
}

int main() {
    float *a, *b, *wide;
    int *bins;
    for (void *array : {(void *)&a, (void *)&b, (void *)&wide, (void *)&bins}) {
        cudaMalloc((void **)array, 8192);
        cudaMemset(*(void **)array, 0, 8192);
    }
    global_memory<<<1, 64>>>(a, b, (float4 *)wide, bins);
    shared_memory<<<3, 32>>>(0);
    shared_memory<<<3, 32>>>(0);
    parent<<<1, 1>>>(bins);
    instructions<<<1, 32>>>();
    return cudaDeviceSynchronize();
}
