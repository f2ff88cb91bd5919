// nvcc: -lcuda -lcublas
// Arguments that no compiler checks, and the names that findings give to allocations.
#include <cublas_v2.h>
#include <cuda.h>

#include <vector>

#include "scenario.cuh"

struct Range {
    int first, last;
};

__global__ void scale(float *values, size_t count, float factor, Range range) {}

// One launch through the driver, with `arguments` as the list.
#define LAUNCH(arguments, extra) cuLaunchKernel(handle(), 1, 1, 1, 1, 1, 1, 0, 0, arguments, extra)

static CUfunction handle() {
    CUfunction function;
    cudaFree(nullptr);
    cudaGetFuncBySymbol(&function, (void *)scale);
    return function;
}

static float *values;
static size_t count;
static float factor;
static Range range;

SCENARIO(arguments_fit, cudaSuccess) {
    struct {
        CUdeviceptr address;
        long count;
        int ends[2];
    } own = {};
    const auto on_heap = std::vector<float>(1);
    alignas(8) char bytes[16] = {};
    void *lists[2][5] = {{&values, &count, &factor, &range},
                         {&own, &own.count, (void *)on_heap.data(), own.ends}};
    void *from_bytes[] = {bytes, bytes + 8, bytes + 4, bytes + 8};
    LAUNCH(lists[0], nullptr);
    LAUNCH(lists[1], nullptr);
    cudaLaunchKernel((void *)scale, 1, 1, from_bytes);
}

SCENARIO(wrong_types, cudaSuccess) {
    int n = 4;
    double half = 0.5;
    short ends = 0;
    void *arguments[] = {&values, &n, &half, &ends};
    for (int round = 0; round < 3; round++)
        // wrong_types: error bad-argument argument 2 is `n` (int, 4 bytes)
        // wrong_types: error bad-argument is a floating-point number of 4 bytes
        // wrong_types: error bad-argument argument 4 is `ends`
        LAUNCH(arguments, nullptr);
}

SCENARIO(bits_on_purpose, cudaSuccess) {
    const size_t elements = 1000;
    double holds_a_count;
    memcpy(&holds_a_count, &elements, sizeof elements);
    unsigned half = 0x3f000000, zero = 0;
    int minus_two = -0x40000000;
    void *lists[3][4] = {{&values, &holds_a_count, &half, &range},
                         {&values, &count, &zero, &range},
                         {&values, &count, &minus_two, &range}};
    LAUNCH(lists[0], nullptr);
    LAUNCH(lists[1], nullptr);
    LAUNCH(lists[2], nullptr);
}

SCENARIO(numbers_not_converted, cudaSuccess) {
    double elements = 1000;
    int negative = -3;
    void *arguments[] = {&values, &elements, &negative, &range};
    // numbers_not_converted: warning bad-argument argument 2 is `elements` (double, 8 bytes)
    // numbers_not_converted: error bad-argument argument 3 is `negative` (int, 4 bytes)
    LAUNCH(arguments, nullptr);
}

SCENARIO(wrong_order, cudaSuccess) {
    range.last = 7;
    void *arguments[] = {&values, &count, &range.last, &range};
    // wrong_order: error bad-argument argument 3 is `range.last` (int, 4 bytes)
    cudaLaunchKernel((void *)scale, 1, 1, arguments);
}

SCENARIO(too_few, cudaSuccess) {
    struct {
        void *list[3];
        void *after;
    } call = {{&values, &count, &factor}, &range};
    // too_few: error bad-argument has 4 parameters, but the list of arguments that starts at `call.list[0]` holds only 3
    LAUNCH(call.list, nullptr);
}

static void launch_packed(size_t size) {
    char buffer[64] = {};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    // short_buffer: error bad-argument holds 20 bytes, but the kernel's 4 parameters take 28
    // long_buffer: error failed-call holds 64 bytes, but the kernel's parameters take only 28
    LAUNCH(nullptr, extra);
}

SCENARIO(exact_buffer, cudaSuccess) {
    launch_packed(28);
}

SCENARIO(short_buffer, cudaSuccess) {
    launch_packed(20);
}

SCENARIO(long_buffer, cudaSuccess) {
    launch_packed(64);
}

static cublasHandle_t blas(cublasPointerMode_t mode) {
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSetPointerMode(handle, mode);
    return handle;
}

SCENARIO(scalar_on_the_host, cudaErrorIllegalAddress) {
    // scalar_on_the_host: error bad-argument a scalar, such as alpha, in the host's memory
    cublasSscal(blas(CUBLAS_POINTER_MODE_DEVICE), 4, &factor, zeros<float>(4), 1);
}

SCENARIO(result_on_the_host, cudaErrorIllegalAddress) {
    // result_on_the_host: error bad-argument a place for its result in the host's memory
    cublasSasum(blas(CUBLAS_POINTER_MODE_DEVICE), 4, zeros<float>(4), 1, &factor);
}

SCENARIO(vector_on_the_host, cudaErrorIllegalAddress) {
    // vector_on_the_host: error host-pointer for a vector of 1 element with increment 1
    cublasSscal(blas(CUBLAS_POINTER_MODE_HOST), 1, &factor, &factor, 1);
}

SCENARIO(leading_dimension, cudaSuccess) {
    float *matrix, one = 1;
    cudaMalloc(&matrix, 3 * 4 * sizeof(float));
    // leading_dimension: error out-of-bounds a 3 x 4 matrix with leading dimension 4, reads 60 bytes, the last 12 of them past the end of `matrix`, a 48-byte
    cublasSgemv(blas(CUBLAS_POINTER_MODE_HOST), CUBLAS_OP_N, 3, 4, &one, matrix, 4, zeros<float>(4),
                1, &one, zeros<float>(3), 1);
}

static void allocate(float **pointer) {
    // names_of_leaks: warning leak never frees `through_a_helper`, a 16-byte allocation
    cudaMalloc(pointer, 16);
}

SCENARIO(names_of_leaks, cudaSuccess) {
    float *first, *second, *grid[2][3], *through_a_helper;
    // names_of_leaks: warning leak never frees `first`, a 4-byte allocation
    // names_of_leaks: warning leak never frees `second`, a 4-byte allocation
    cudaMalloc(&first, 4), cudaMalloc((void **)&second, 4);
    // names_of_leaks: warning leak `grid[1][2]`, an 8-byte managed allocation
    cudaMallocManaged(&grid[1][2], 8);
    // names_of_leaks: warning leak `values`, a 12-byte pinned
    cudaMallocHost(&values, 12);
    allocate(&through_a_helper);

    struct Image {
        int width;
        CUdeviceptr pixels;
    } images[2];
    // names_of_leaks: warning leak `images[1].pixels`, a 20-byte
    cuMemAlloc(&images[1].pixels, 20);
    std::vector<float *> rows(3);
    for (volatile int i = 0; i < 3; i = i + 1)
        // names_of_leaks: warning leak 72 bytes in 3 allocations made here, of which the first is `rows[i]`
        cudaMalloc((void **)&rows[i], 24);
}

SCENARIO(too_much_memory, cudaSuccess) {
    // too_much_memory: error failed-call it asks for 100.0
    cudaMalloc(&values, size_t(100) << 30);
    volatile int elements = -(1 << 20);
    // too_much_memory: error failed-call an int that has overflowed
    cudaMalloc(&values, elements * sizeof(float));
}

SCENARIO(host_end_too_short, cudaSuccess) {
    float *array = zeros<float>(20), table[2][8] = {};
    cudaMemcpy(table, array, sizeof table, cudaMemcpyDeviceToHost);
    // host_end_too_short: error bad-copy reads 64 bytes from `table[1][0]` on the host, where there are only 32
    cudaMemcpy(array, table[1], sizeof table, cudaMemcpyHostToDevice);
}

SCENARIO(muddled_copies, cudaSuccess) {
    float *array = zeros<float>(1);
    // muddled_copies: error bad-copy leave out the &
    cudaMemcpy(&factor, &array, sizeof factor, cudaMemcpyDeviceToHost);
    // muddled_copies: error bad-copy the wrong way round
    cudaMemcpy(array, &factor, sizeof factor, cudaMemcpyDeviceToHost);
    // muddled_copies: error failed-call as in &pointer
    cudaMalloc((void **)values, 4);
}
