// nvcc: -lcublas
// Captures a graph with two branches, builds another node by node, and launches each many times.
#include <cstdio>
#include <cublas_v2.h>
#include <initializer_list>

constexpr int N = 64;
constexpr size_t BYTES = N * sizeof(float);

__global__ void add(float *v, float amount) { v[threadIdx.x] += amount; }
__global__ void combine(float *out, const float *a, const float *b) { out[threadIdx.x] += a[threadIdx.x] * b[threadIdx.x]; }

static float *a, *b, *c, *pinned, pageable[N];

static void CUDART_CB accumulate(void *total) {
  for (int i = 0; i < N; i++) *static_cast<double *>(total) += pinned[i];
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  size_t count = 0;
  cudaGraphGetNodes(graph, nullptr, &count);
  printf("%zu nodes\n", count);
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0);
  cudaGraphDestroy(graph);
  return exec;
}

static void captured(cudaStream_t main, cudaStream_t side) {
  cudaEvent_t fork, join;
  cudaEventCreate(&fork);
  cudaEventCreate(&join);
  double total = 0;
  cudaGraph_t graph;
  cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(a, pageable, BYTES, cudaMemcpyHostToDevice, main);
  cudaEventRecord(fork, main);
  cudaStreamWaitEvent(side, fork);
  cudaMemsetAsync(b, 0, BYTES, side);
  for (int i = 1; i <= 3; i++) add<<<1, N, 0, side>>>(b, i);
  add<<<1, N, 0, main>>>(a, 5);
  cudaEventRecord(join, side);
  cudaStreamWaitEvent(main, join);
  combine<<<1, N, 0, main>>>(c, a, b);
  cudaMemcpyAsync(pinned, c, BYTES, cudaMemcpyDeviceToHost, main);
  cudaLaunchHostFunc(main, accumulate, &total);
  cudaStreamEndCapture(main, &graph);
  cudaGraphExec_t exec = instantiate(graph);
  cudaDeviceSynchronize();
  printf("before any launch: %.0f\n", total);

  // A copy reads the host's memory when the graph runs.
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < N; i++) pageable[i] = i * round;
    cudaGraphLaunch(exec, main);
    cudaStreamSynchronize(main);
    printf("round %d: %.0f\n", round, total);
  }
  // Launches of one graph follow each other, whatever their streams.
  for (int i = 0; i < 6; i++) cudaGraphLaunch(exec, i % 2 ? main : side);
  cudaGraphExecDestroy(exec);
  cudaDeviceSynchronize();
  printf("in two streams: %.0f\n", total);
  cudaEventDestroy(fork);
  cudaEventDestroy(join);
}

static void built(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphNode_t roots[2], empty, kernel, copy, host;
  cudaGraphCreate(&graph, 0);
  cudaMemsetParams fill = {b, 0, 0x40000000, sizeof(float), N, 1};
  cudaGraphAddMemsetNode(&roots[0], graph, nullptr, 0, &fill);
  cudaGraphAddMemcpyNode1D(&roots[1], graph, nullptr, 0, a, pageable, BYTES, cudaMemcpyHostToDevice);

  double total = 0;
  cudaHostNodeParams call = {accumulate, &total};
  cudaGraphAddHostNode(&host, graph, nullptr, 0, &call);
  cudaGraphAddEmptyNode(&empty, graph, roots, 2);
  void *arguments[] = {&c, &a, &b};
  cudaKernelNodeParams launch = {(void *)combine, dim3(1), dim3(N), 0, arguments, nullptr};
  cudaGraphAddKernelNode(&kernel, graph, &empty, 1, &launch);
  cudaMemcpy3DParms back = {};
  back.srcPtr = make_cudaPitchedPtr(c, BYTES, N, 1);
  back.dstPtr = make_cudaPitchedPtr(pinned, BYTES, N, 1);
  back.extent = make_cudaExtent(BYTES, 1, 1);
  back.kind = cudaMemcpyDeviceToHost;
  cudaGraphAddMemcpyNode(&copy, graph, &kernel, 1, &back);
#if CUDART_VERSION >= 13000
  cudaGraphAddDependencies(graph, &copy, &host, nullptr, 1);
#else
  cudaGraphAddDependencies(graph, &copy, &host, 1);
#endif

  cudaGraphExec_t exec = instantiate(graph);
  cudaMemsetAsync(c, 0, BYTES, stream);
  for (int i = 0; i < 400; i++) cudaGraphLaunch(exec, stream);
  cudaStreamSynchronize(stream);
  printf("built: %.0f\n", total);
  cudaGraphExecDestroy(exec);
}

// How many nodes a routine becomes is cuBLAS's own affair.
static void withCublas(cudaStream_t stream) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  float alpha = 3;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
  cublasSaxpy(handle, N, &alpha, b, 1, a, 1);
  cudaStreamEndCapture(stream, &graph);
  alpha = 100;
  cudaGraphInstantiateWithFlags(&exec, graph, 0);
  for (int i = 0; i < 4; i++) cudaGraphLaunch(exec, 0);
  cudaMemcpy(pinned, a, BYTES, cudaMemcpyDeviceToHost);
  printf("cuBLAS: %.0f %.0f\n", pinned[0], pinned[N - 1]);
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
  cublasDestroy(handle);
}

int main() {
  for (float **p : {&a, &b, &c}) cudaMalloc(p, BYTES);
  cudaMallocHost(&pinned, BYTES);
  cudaMemset(c, 0, BYTES);
  cudaStream_t main, side;
  cudaStreamCreate(&main);
  cudaStreamCreate(&side);
  captured(main, side);
  built(main);
  withCublas(side);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  for (float *p : {a, b, c}) cudaFree(p);
  cudaFreeHost(pinned);
  cudaStreamDestroy(main);
  cudaStreamDestroy(side);
}
