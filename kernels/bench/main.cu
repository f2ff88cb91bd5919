// Checks and then times each rung beside its baseline.
// Usage: kernels-bench [PROBLEM] [--json]
#include "../trials/batched.cuh"
#include "../trials/cublas.cuh"
#include "../trials/dot.cuh"
#include "../trials/fill.cuh"
#include "../trials/igemm.cuh"
#include "../trials/sgemm.cuh"
#include "measure.cuh"

using namespace cudalab;

namespace {

struct Bench {
  Context &context;
  std::vector<Table> tables;

  // A row for something that solves no problem, and so has no result to check.
  void yardstick(const char *name, const std::function<void()> &queue) {
    tables.back().rows.push_back({name, measure(context.stream, queue)});
  }

  template <class Trial, class Problem>
  void time(Trial &trial, const Rung<Problem> &rung) {
    Table &table = tables.back();
    Status status = attempt(context, trial, rung.run);
    if (status == CUBLAS_STATUS_ARCH_MISMATCH)
      return table.skipped.push_back(rung.name);
    if (!status)
      yardstick(rung.name, [&] {
        status = status ? status : rung.run(context, trial.problem());
      });
    if (status) {
      fprintf(stderr, "%s, %s: %s failed: %s\n", table.problem.c_str(),
              table.shape.c_str(), rung.name,
              status == CUBLAS_STATUS_INTERNAL_ERROR
                  ? "its result is wrong"
                  : cublasGetStatusName(status));
      exit(EXIT_FAILURE);
    }
  }

  template <class Trial, class Ladder>
  void climb(Trial &trial, const Ladder &ladder) {
    for (const auto &rung : ladder)
      time(trial, rung);
  }
};

std::string by(std::initializer_list<int64_t> sizes) {
  std::string text;
  for (int64_t size : sizes)
    text += (text.empty() ? "" : " x ") + std::to_string(size);
  return text;
}

void bench_batched(Bench &bench) {
  const batched::Shape shapes[] = {{60000, 20, 9, 32},   {1000000, 3, 3, 3},
                                   {300000, 8, 8, 8},    {100000, 13, 7, 11},
                                   {100000, 16, 16, 16}, {25000, 32, 32, 32},
                                   {6000, 64, 64, 64}};
  for (const batched::Shape &s : shapes) {
    batched::Trial trial{s};
    int64_t floats = trial.a.count + trial.b.count + trial.output.count;
    bench.tables.push_back({"batched", by({s.batch_count, s.m, s.k, s.n}),
                            moving_bytes(floats * sizeof(float))});
    bench.climb(trial, batched::LADDER);

    Buffer<float> from(floats / 2, 0, {}), to(floats / 2, 0, {});
    bench.yardstick("cudaMemcpy", [&] {
      require(cudaMemcpyAsync(to.data, from.data, to.count * sizeof(float),
                              cudaMemcpyDeviceToDevice, bench.context.stream));
    });
  }
}

// The result stays on the device, as ours does, so that cuBLAS need not wait.
Status cublas_sdot(Context &context, const dot::Problem &p) {
  cublasHandle_t handle = cublas_on(context.stream);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  Status status = cublasSdot(handle, p.n, p.x, p.incx, p.y, p.incy, p.result);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
  return status;
}

void bench_dot(Bench &bench) {
  for (int power : {28, 24, 20}) {
    dot::Trial trial{{1 << power}};
    bench.tables.push_back({"dot", "2^" + std::to_string(power),
                            moving_bytes(2 * trial.s.n * sizeof(float))});
    bench.time(trial, Rung<dot::Problem>{"cublasSdot", cublas_sdot});
    bench.climb(trial, dot::LADDER);
  }
}

void bench_fill(Bench &bench) {
  const fill::Shape shapes[] = {
      {16384, 16384}, {16384, 16384, 128}, {16384, 16383, 2}};
  for (const fill::Shape &s : shapes) {
    fill::Trial trial{s};
    size_t bytes = s.m * s.n * sizeof(int32_t);
    std::string layout =
        s.row_gap ? " in rows of " + std::to_string(trial.lda) : " flat";
    bench.tables.push_back(
        {"fill", by({s.m, s.n}) + layout, moving_bytes(bytes)});
    bench.yardstick("cudaMemset", [&] {
      require(
          cudaMemsetAsync(trial.output.data, 1, bytes, bench.context.stream));
    });
    bench.climb(trial, fill::LADDER);
    if (s.row_gap)
      bench.yardstick("cudaMemset2D", [&] {
        require(cudaMemset2DAsync(
            trial.output.data, trial.lda * sizeof(int32_t), 1,
            s.n * sizeof(int32_t), s.m, bench.context.stream));
      });
  }
}

void bench_igemm(Bench &bench) {
  for (int64_t n : {4096, 1021, 128}) {
    igemm::Trial trial{{n, n, n}};
    bench.tables.push_back(
        {"igemm", by({n, n, n}), integer_operations(2.0 * n * n * n)});
    bench.climb(trial, igemm::LADDER);
    bench.time(trial, Rung<igemm::Problem>{"library", igemm::call_library});
  }
}

// The benchmark's alpha and beta, from the host, as most callers give them.
Status cublas_sgemm(Context &context, const sgemm::Problem &p) {
  const float alpha = 1, beta = 0;
  return cublasSgemm(cublas_on(context.stream), CUBLAS_OP_N, CUBLAS_OP_N, p.m,
                     p.n, p.k, &alpha, p.a, p.lda, p.b, p.ldb, &beta, p.c,
                     p.ldc);
}

void bench_sgemm(Bench &bench) {
  for (int n : {4096, 4093, 1024}) {
    sgemm::Trial trial{{n, n, n}};
    bench.tables.push_back(
        {"sgemm", by({n, n, n}), float_operations(2.0 * n * n * n)});
    bench.time(trial, Rung<sgemm::Problem>{"cublasSgemm", cublas_sgemm});
    bench.climb(trial, sgemm::LADDER);
  }
}

const struct {
  const char *name;
  void (*run)(Bench &);
} PROBLEMS[] = {{"batched", bench_batched},
                {"dot", bench_dot},
                {"fill", bench_fill},
                {"igemm", bench_igemm},
                {"sgemm", bench_sgemm}};

} // namespace

int main(int argc, char **argv) {
  bool json = false;
  std::string chosen;
  for (int i = 1; i < argc; i++) {
    std::string word = argv[i];
    auto is_named = [&](const auto &problem) { return word == problem.name; };
    if (word == "--json") {
      json = true;
    } else if (chosen.empty() && std::any_of(std::begin(PROBLEMS),
                                             std::end(PROBLEMS), is_named)) {
      chosen = word;
    } else {
      fprintf(stderr,
              "Usage: kernels-bench [batched|dot|fill|igemm|sgemm] [--json]\n");
      return 2;
    }
  }

  cudaDeviceProp card;
  require(cudaGetDeviceProperties(&card, 0));
  cudalab_handle handle;
  if (Status status = cudalab_create(&handle, 0)) {
    fprintf(stderr, "cudalab_create: %s\n", cublasGetStatusName(status));
    return EXIT_FAILURE;
  }

  Bench bench = {*handle};
  for (const auto &problem : PROBLEMS)
    if (chosen.empty() || chosen == problem.name)
      problem.run(bench);
  (json ? print_json : print_text)(card.name, bench.tables);
  return cudalab_destroy(handle) ? EXIT_FAILURE : EXIT_SUCCESS;
}
