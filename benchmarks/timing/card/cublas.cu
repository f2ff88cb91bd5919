// The time of cuBLAS calls between two events, by size. Products are named M x N x K.
#include "card.cuh"

#include <array>
#include <cublas_v2.h>

constexpr size_t ELEMENTS = 64 * MIB;

inline void check_status(cublasStatus_t status, const char *file, int line) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "%s:%d: %s\n", file, line, cublasGetStatusName(status));
        exit(1);
    }
}

// The routines of one precision, with the letter that cuBLAS gives it.
struct Single {
    using Value = float;
    static constexpr char LETTER = 's';
    static constexpr auto gemm = cublasSgemm;
    static constexpr auto gemm_batched = cublasSgemmStridedBatched;
    static constexpr auto gemv = cublasSgemv;
    static constexpr auto axpy = cublasSaxpy;
    static constexpr auto dot = cublasSdot;
};

struct Double {
    using Value = double;
    static constexpr char LETTER = 'd';
    static constexpr auto gemm = cublasDgemm;
    static constexpr auto gemm_batched = cublasDgemmStridedBatched;
    static constexpr auto gemv = cublasDgemv;
    static constexpr auto axpy = cublasDaxpy;
    static constexpr auto dot = cublasDdot;
};

template <class Routines> struct Benchmark {
    using T = typename Routines::Value;
    const cublasHandle_t handle;
    const Buffer<T> a{ELEMENTS * sizeof(T)}, b{ELEMENTS * sizeof(T)}, c{ELEMENTS * sizeof(T)};
    const T one = 1, zero = 0;

    template <class Call> void measure(const string &name, Call call) {
        report(string("cublas.") + Routines::LETTER + name, event_time(9, [&] { CHECK(call()); }),
               "us");
    }

    void gemm(const string &name, int m, int n, int k, cublasOperation_t on_a = CUBLAS_OP_N) {
        const int a_rows = on_a == CUBLAS_OP_N ? m : k;
        measure(name + "." + to_string(m) + "x" + to_string(n) + "x" + to_string(k), [&] {
            return Routines::gemm(handle, on_a, CUBLAS_OP_N, m, n, k, &one, a.data, a_rows, b.data,
                                  k, &zero, c.data, m);
        });
    }

    void gemm_batched(int n, int batch) {
        measure("gemm_batched." + to_string(batch) + "_of_" + to_string(n), [&] {
            return Routines::gemm_batched(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.data,
                                          n, n * n, b.data, n, n * n, &zero, c.data, n, n * n,
                                          batch);
        });
    }

    void gemv(const string &name, int n, cublasOperation_t on_a) {
        measure(name + "." + to_string(n), [&] {
            return Routines::gemv(handle, on_a, n, n, &one, a.data, n, b.data, 1, &zero, c.data, 1);
        });
    }

    // The dot product's result goes to the host, so the call waits for it.
    void vectors(int n) {
        T result;
        measure("axpy." + to_string(n),
                [&] { return Routines::axpy(handle, n, &one, a.data, 1, c.data, 1); });
        measure("dot." + to_string(n),
                [&] { return Routines::dot(handle, n, a.data, 1, b.data, 1, &result); });
    }

    void run() {
        for (int n : {16, 32, 64, 128, 256, 384, 512, 768, 1000, 1024, 1536, 2048, 3072, 4096})
            gemm("gemm", n, n, n);
        constexpr std::array<int, 3> SHAPES[] = {{4096, 4096, 64},
                                                 {4096, 64, 4096},
                                                 {64, 4096, 4096},
                                                 {64, 64, 16384},
                                                 {1023, 1025, 1027}};
        for (auto [m, n, k] : SHAPES)
            gemm("gemm", m, n, k);
        for (int n : {256, 1024, 4096})
            gemm("gemm_transposed", n, n, n, CUBLAS_OP_T);
        for (int n : {8, 32, 128})
            for (int batch : {16, 256, 4096})
                gemm_batched(n, batch);
        for (int n = 128; n <= 8192; n *= 2) {
            gemv("gemv", n, CUBLAS_OP_N);
            gemv("gemv_transposed", n, CUBLAS_OP_T);
        }
        for (size_t n = KIB; n <= ELEMENTS; n *= 4)
            vectors(n);
    }
};

int main() {
    cublasHandle_t handle;
    CHECK(cudaSetDevice(0));
    report("host.create_cublas", host_time([&] { CHECK(cublasCreate(&handle)); }), "us");
    Benchmark<Single> singles{handle};
    Benchmark<Double> doubles{handle};
    singles.run();
    doubles.run();
    CHECK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
    for (int n = 256; n <= 4096; n *= 2)
        singles.gemm("gemm_tf32", n, n, n);
    CHECK(cublasDestroy(handle));
}
