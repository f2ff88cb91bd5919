// nvcc: -lcublas
// Probes what may be called while a stream is captured, and wrong uses of graphs.
#include <cstdio>
#include <cublas_v2.h>
#include <thread>

__global__ void store(int *p) { *p = 1; }
static void CUDART_CB callback(cudaStream_t, cudaError_t, void *) {}
template <class F> static cudaError_t elsewhere(F f) {
  cudaError_t e;
  std::thread([&] { e = f(); }).join();
  return e;
}

static cudaStream_t s, t, apart;
static cudaGraph_t graph;
static int *d;

static cudaError_t launch(cudaStream_t stream, int threads = 1) {
  cudaGetLastError();
  store<<<1, threads, 0, stream>>>(d);
  return cudaGetLastError();
}

static int state(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  cudaError_t e = cudaStreamIsCapturing(stream, &status);
  return e ? e : (int)status;
}

static void finish(cudaStream_t stream, const char *what, int status) {
  int before = state(stream);
  size_t nodes = 0;
  graph = nullptr;
  cudaError_t end = cudaStreamEndCapture(stream, &graph);
  if (graph) cudaGraphGetNodes(graph, nullptr, &nodes);
  printf("%s: %d, state %d, end %d, %zu nodes, states %d %d\n", what, status, before, end, nodes, state(stream), state(t));
}

#define TRY(...) printf("%s: %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))
#define IN(stream, mode, ...) \
  (cudaStreamBeginCapture(stream, cudaStreamCaptureMode##mode), launch(stream), finish(stream, #stream " " #mode " " #__VA_ARGS__, (__VA_ARGS__)))
#define DURING(...) IN(s, Global, __VA_ARGS__)

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaEvent_t e, outside;
  cudaGraphExec_t exec;
  cublasHandle_t h;
  int value, *spare, *pinned;
  float ms;
  cudaMalloc(&d, 64);
  cudaMemset(d, 0, 64);
  cudaStreamCreate(&s);
  cudaStreamCreate(&t);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEventCreate(&e);
  cudaEventCreate(&outside);
  cublasCreate(&h);
  cublasSetStream(h, s);
  launch(t);
  cudaEventRecord(outside, t);
  cudaDeviceSynchronize();

  TRY(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  TRY(cudaStreamBeginCapture(s, (cudaStreamCaptureMode)7));
  TRY(cudaStreamEndCapture(s, &graph));
  TRY(cudaStreamIsCapturing(s, nullptr));
  DURING(launch(s));
  TRY(cudaGraphInstantiate(&exec, graph, 0));
  IN(cudaStreamPerThread, Global, 0);
  DURING(launch(s, 2000));
  DURING(cudaMemcpyAsync(d, nullptr, 4, cudaMemcpyHostToDevice, s));
  DURING(cudaMemcpyAsync(&value, d, 4, cudaMemcpyDeviceToHost, s));
  DURING(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  DURING(cudaStreamSynchronize(s));
  DURING(cudaStreamQuery(s));
  DURING(cudaStreamQuery(s), launch(s));
  DURING(cudaStreamQuery(s), cudaStreamSynchronize(s));
  DURING(cudaStreamQuery(s), cudaEventRecord(e, s));
  DURING(cudaStreamQuery(s), cudaMalloc(&spare, 4));
  DURING(cudaStreamAddCallback(s, callback, nullptr, 0));
  DURING(cudaGraphLaunch(exec, s));
  DURING(cudaGraphLaunch(exec, t));
  DURING(cudaDeviceSynchronize());
  IN(apart, Relaxed, cudaDeviceSynchronize());
  DURING(launch(t));
  DURING(launch(0));
  DURING(state(0));
  DURING(cudaStreamSynchronize(0));
  DURING(cudaEventRecord(e, 0));
  DURING(cudaMemset(d, 0, 4));
  DURING(cudaMemcpy(&value, d, 4, cudaMemcpyDeviceToHost));
  IN(apart, Global, launch(0));
  IN(apart, Global, cudaMemcpy(&value, d, 4, cudaMemcpyDeviceToHost));
  DURING(cudaStreamSynchronize(t));
  DURING(cudaStreamQuery(t));
  DURING(cudaEventSynchronize(outside));
  DURING(cudaEventQuery(outside));
  DURING(cudaEventElapsedTime(&ms, outside, outside));
  IN(s, Relaxed, cudaStreamSynchronize(t));
  DURING(cudaMalloc(&spare, 4));
  DURING(cudaMallocHost(&pinned, 4));
  DURING(cudaMallocManaged(&spare, 4));
  IN(s, Relaxed, cudaMalloc(&spare, 4));
  DURING(cudaFree(nullptr));
  DURING(cudaFree(spare));
  IN(s, Relaxed, cudaMalloc(&spare, 4), cudaFree(spare));
  DURING(elsewhere([&] { return cudaMalloc(&spare, 4); }));
  IN(s, ThreadLocal, elsewhere([&] { return cudaMalloc(&spare, 4); }));
  IN(s, ThreadLocal, cudaMalloc(&spare, 4));
  DURING(cublasSasum(h, 4, (float *)d, 1, &ms) != CUBLAS_STATUS_SUCCESS);

  DURING(cudaEventRecord(e, s), cudaEventQuery(e));
  DURING(cudaEventRecord(e, s), cudaEventSynchronize(e));
  DURING(cudaEventRecord(e, s));
  TRY(cudaEventQuery(e));
  TRY(cudaEventSynchronize(e));
  TRY(cudaEventElapsedTime(&ms, outside, e));
  TRY(cudaStreamWaitEvent(t, e));
  DURING(cudaStreamWaitEvent(s, outside));
  DURING(cudaEventRecord(e, s), cudaStreamWaitEvent(t, e), state(t));
  DURING(cudaEventRecord(e, s), cudaStreamWaitEvent(t, e), launch(t));
  DURING(cudaEventRecord(e, s), cudaStreamWaitEvent(0, e));
  DURING(cudaEventRecord(e, s), cudaStreamWaitEvent(t, e), cudaStreamEndCapture(t, &graph));
  cudaStreamBeginCapture(apart, cudaStreamCaptureModeGlobal);
  DURING(launch(apart), cudaEventRecord(e, apart), cudaStreamWaitEvent(s, e));
  finish(apart, "the other", 0);

  cudaGraphNode_t nodes[3];
  size_t count = 3;
  TRY(cudaGraphCreate(&graph, 1));
  TRY(cudaGraphCreate(&graph, 0));
  TRY(cudaGraphInstantiate(&exec, graph, 0));
  TRY(cudaGraphLaunch(exec, s));
  TRY(cudaGraphAddEmptyNode(&nodes[0], graph, nullptr, 1));
  TRY(cudaGraphAddEmptyNode(&nodes[0], graph, nullptr, 0));
  nodes[1] = nodes[0];
  TRY(cudaGraphAddEmptyNode(&nodes[2], graph, nodes, 2));
  TRY(cudaGraphAddEmptyNode(&nodes[1], graph, nodes, 1));
  void *arguments[] = {&d};
  cudaKernelNodeParams kernel = {(void *)store, dim3(1), dim3(2000), 0, arguments, nullptr};
  TRY(cudaGraphAddKernelNode(&nodes[2], graph, nullptr, 0, &kernel));
  cudaMemsetParams fill = {d, 0, 0, 3, 1, 1};
  TRY(cudaGraphAddMemsetNode(&nodes[2], graph, nullptr, 0, &fill));
  TRY(cudaGraphAddMemcpyNode1D(&nodes[2], graph, nullptr, 0, d, &value, 0, cudaMemcpyHostToDevice));
  TRY(cudaGraphGetNodes(graph, nodes, &count));
  TRY(count);
#if CUDART_VERSION >= 13000
#define cudaGraphAddDependencies(graph, from, to, count) cudaGraphAddDependencies(graph, from, to, nullptr, count)
#endif
  TRY(cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], 1));
  TRY(cudaGraphAddDependencies(graph, &nodes[0], &nodes[0], 1));
  TRY(cudaGraphAddDependencies(graph, &nodes[1], &nodes[0], 1));
  TRY(cudaGraphInstantiate(&exec, graph, 0));
  TRY(cudaGraphInstantiate(&exec, nullptr, 0));
  TRY(cudaGraphLaunch(nullptr, s));
  TRY(cudaGraphDestroy(nullptr));
  TRY(cudaGraphExecDestroy(nullptr));
  DURING(elsewhere([&] { return cudaStreamEndCapture(s, &graph); }));
}
