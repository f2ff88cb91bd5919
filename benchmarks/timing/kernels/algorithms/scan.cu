// Inclusive prefix sums of each block's part of an array.
#include "../family.cuh"

constexpr int N = 4 * MI, THREADS = 512;

__global__ void one_thread(const int *in, int *out) {
    __shared__ int sums[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    sums[threadIdx.x] = in[i];
    __syncthreads();
    if (threadIdx.x == 0)
        for (int k = 1; k < THREADS; k++)
            sums[k] += sums[k - 1];
    __syncthreads();
    out[i] = sums[threadIdx.x];
}

__global__ void kogge_stone(const int *in, int *out) {
    __shared__ int sums[THREADS];
    int thread = threadIdx.x, i = blockIdx.x * THREADS + thread;
    sums[thread] = in[i];
    for (int distance = 1; distance < THREADS; distance *= 2) {
        __syncthreads();
        int earlier = thread >= distance ? sums[thread - distance] : 0;
        __syncthreads();
        sums[thread] += earlier;
    }
    out[i] = sums[thread];
}

__global__ void brent_kung(const int *in, int *out) {
    __shared__ int sums[THREADS];
    int thread = threadIdx.x, i = blockIdx.x * THREADS + thread;
    sums[thread] = in[i];
    for (int distance = 1; distance < THREADS; distance *= 2) {
        __syncthreads();
        int k = (thread + 1) * 2 * distance - 1;
        if (k < THREADS)
            sums[k] += sums[k - distance];
    }
    for (int distance = THREADS / 4; distance > 0; distance /= 2) {
        __syncthreads();
        int k = (thread + 1) * 2 * distance - 1;
        if (k + distance < THREADS)
            sums[k + distance] += sums[k];
    }
    __syncthreads();
    out[i] = sums[thread];
}

__device__ int scan_warp(int value) {
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (threadIdx.x % 32 >= distance)
            value += earlier;
    }
    return value;
}

__global__ void shuffles(const int *in, int *out) {
    __shared__ int totals[32];
    int i = blockIdx.x * THREADS + threadIdx.x, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int sum = scan_warp(in[i]);
    if (lane == 31)
        totals[warp] = sum;
    __syncthreads();
    if (warp == 0)
        totals[lane] = scan_warp(lane < THREADS / 32 ? totals[lane] : 0);
    __syncthreads();
    out[i] = warp == 0 ? sum : sum + totals[warp - 1];
}

static Result run(decltype(one_thread) kernel) {
    Array<int> in(random_values<int>(N, 1, 100)), out(N);
    double time = measure([&] { kernel<<<N / THREADS, THREADS>>>(in.device, out.device); });
    auto expected = [&](int i) { return std::accumulate(&in[i - i % THREADS], &in[i] + 1, 0); };
    return {time, verify(out, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"one-thread", [] { return run(one_thread); }},
        {"kogge-stone", [] { return run(kogge_stone); }},
        {"brent-kung", [] { return run(brent_kung); }},
        {"shuffles", [] { return run(shuffles); }},
    };
    return run_family(argc, argv, variants);
}
