// Tests the rungs and the library. Usage: kernels-test [small|medium|huge]
#include "suite.cuh"

using namespace cudalab;

constexpr size_t HUGE_BYTES = 24ull << 30;

int main(int argc, char **argv) {
  std::string word = argc > 1 ? argv[1] : "huge";
  if (argc > 2 || (word != "small" && word != "medium" && word != "huge")) {
    fprintf(stderr, "Usage: kernels-test [small|medium|huge]\n");
    return 2;
  }
  Scale scale = word == "small"    ? Scale::SMALL
                : word == "medium" ? Scale::MEDIUM
                                   : Scale::HUGE_SIZES;

  size_t available, total;
  require(cudaMemGetInfo(&available, &total));
  if (scale == Scale::HUGE_SIZES && available < HUGE_BYTES)
    scale = Scale::MEDIUM;
  if (scale < Scale::MEDIUM)
    printf("skipped: medium sizes, and graphs\n");
  if (scale < Scale::HUGE_SIZES)
    printf("skipped: huge sizes, which need %zu GiB\n", HUGE_BYTES >> 30);

  cudaStream_t stream;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudalab_handle handle;
  if (Status status = cudalab_create(&handle, stream)) {
    fprintf(stderr, "cudalab_create: %s\n", cublasGetStatusName(status));
    return EXIT_FAILURE;
  }

  Suite suite = {*handle, scale};
  test_contract(suite);
  test_ladders(suite);
  suite.expect(cudalab_destroy(handle) == CUBLAS_STATUS_SUCCESS,
               "cudalab_destroy");
  require(cudaStreamDestroy(stream));
  printf("%d passed, %d failed\n", suite.passed, suite.failed);
  return suite.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
