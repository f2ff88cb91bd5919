// Barriers in shared memory order what they should and no more, and bulk copies are checked.
#include <cuda_awbarrier_primitives.h>

#include "scenario.cuh"

__global__ void pass_on(int *out, bool writes_in_time) {
    __shared__ __mbarrier_t barrier;
    __shared__ int value;
    if (threadIdx.x == 0) {
        __mbarrier_init(&barrier, blockDim.x);
        value = 0;
    }
    __syncthreads();
    if (threadIdx.x == 32 && writes_in_time)
        value = 7;
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token))
        continue;
    if (threadIdx.x == 32 && !writes_in_time)
        value = 7;
    if (threadIdx.x == 0)
        // written_after_arriving: error race value
        *out = value;
}

SCENARIO(written_before_arriving, cudaSuccess) {
    pass_on<<<1, 64>>>(zeros<int>(1), true);
}

SCENARIO(written_after_arriving, cudaSuccess) {
    pass_on<<<1, 64>>>(zeros<int>(1), false);
}

#define BULK "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
#define WAIT "mbarrier.try_wait.parity.shared.b64 "

__global__ void fetch(const int *in, int *out, unsigned size, unsigned expected) {
    __shared__ alignas(16) int tile[16];
    __shared__ unsigned long long word;
    const unsigned barrier = __cvta_generic_to_shared(&word);
    const unsigned start = __cvta_generic_to_shared(tile);
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(expected)
                 : "memory");
    // bulk_too_long: error out-of-bounds reads 16 bytes
    // bulk_misaligned: error misaligned 16
    asm volatile(BULK "[%0], [%1], %2, [%3];" ::"r"(start), "l"(in), "r"(size), "r"(barrier)
                 : "memory");
    // bytes_never_come: error deadlock loop
    asm volatile("{ .reg .pred p; again: " WAIT "p, [%0], 0; @!p bra again; }" ::"r"(barrier)
                 : "memory");
    *out = tile[3];
}

SCENARIO(bulk, cudaSuccess) {
    fetch<<<1, 1>>>(zeros<int>(32), zeros<int>(1), 64, 64);
}

SCENARIO(bulk_too_long, cudaSuccess) {
    fetch<<<1, 1>>>(zeros<int>(12), zeros<int>(1), 64, 64);
}

SCENARIO(bulk_misaligned, cudaErrorMisalignedAddress) {
    fetch<<<1, 1>>>(zeros<int>(32) + 1, zeros<int>(1), 64, 64);
}

SCENARIO(bytes_never_come, never) {
    fetch<<<1, 1>>>(zeros<int>(32), zeros<int>(1), 32, 64);
}
