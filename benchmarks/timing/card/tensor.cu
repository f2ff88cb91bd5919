// The latency and the rate of tensor cores, for one wmma::mma_sync of each type.
#include "card.cuh"

#include <mma.h>

using namespace nvcuda::wmma;

constexpr int ROUNDS = 200, STEPS = 32;

// The tile is SIDE x SIDE x DEPTH. Its operands are of type In, which memory holds as Stored.
template <int CHAINS, int SIDE, int DEPTH, class In, class Stored, class Sum>
__global__ void multiply(const Stored *operands, Sum *out) {
    fragment<matrix_a, SIDE, SIDE, DEPTH, In, row_major> a;
    fragment<matrix_b, SIDE, SIDE, DEPTH, In, col_major> b;
    fragment<accumulator, SIDE, SIDE, DEPTH, Sum> sums[CHAINS];
    Sum *mine = &out[threadIdx.x / 32 * CHAINS * SIDE * SIDE];
    load_matrix_sync(a, operands, DEPTH);
    load_matrix_sync(b, operands + SIDE * DEPTH, DEPTH);
    for (int chain = 0; chain < CHAINS; chain++)
        load_matrix_sync(sums[chain], &mine[chain * SIDE * SIDE], SIDE, mem_row_major);
    const long long start = start_cycles();
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++)
#pragma unroll
        for (int i = 0; i < STEPS; i++)
            mma_sync(sums[i % CHAINS], a, b, sums[i % CHAINS]);
    for (int chain = 0; chain < CHAINS; chain++)
        store_matrix_sync(&mine[chain * SIDE * SIDE], sums[chain], SIDE, mem_row_major);
    stop_cycles(start);
}

template <int SIDE, int DEPTH, class In, class Stored, class Sum>
static void measure(const string &name) {
    constexpr int WARPS = 16;
    Buffer<> operands(MIB), out(MIB);
    const double alone = cycle_time(
        [&] { multiply<1, SIDE, DEPTH, In><<<1, 32>>>(operands.as<Stored>(), out.as<Sum>()); });
    const double together = cycle_time([&] {
        multiply<4, SIDE, DEPTH, In><<<1, 32 * WARPS>>>(operands.as<Stored>(), out.as<Sum>());
    });
    report("tensor." + name + ".latency", alone / (ROUNDS * STEPS), "cycles");
    report("tensor." + name + ".rate", WARPS * ROUNDS * STEPS / together, "warps/cycle/SM");
}

int main() {
    measure<16, 16, __half, __half, float>("fp16_fp32_16x16x16");
    measure<16, 16, __half, __half, __half>("fp16_fp16_16x16x16");
    measure<16, 16, signed char, signed char, int>("int8_16x16x16");
#if __CUDA_ARCH_LIST__ >= 800
    measure<16, 16, __nv_bfloat16, __nv_bfloat16, float>("bf16_16x16x16");
    measure<16, 8, precision::tf32, float, float>("tf32_16x16x8");
    measure<8, 4, double, double, double>("fp64_8x8x4");
#endif
}
