// Captures "add five, then double" as a graph, and replays it three times.
// Finding: warning uncaptured will not be in the graph
// Repair: the stream that is being captured
#include <stdio.h>

__global__ void add_five(int *v) { *v += 5; }
__global__ void twice(int *v) { *v *= 2; }

int main()
{
    int v = 0, *d_v;
    cudaStream_t s;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    cudaMalloc(&d_v, sizeof v);
    cudaMemset(d_v, 0, sizeof v);
    cudaDeviceSynchronize();
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    add_five<<<1, 1, 0, s>>>(d_v);
#ifdef FIXED
    twice<<<1, 1, 0, s>>>(d_v);
#else
    twice<<<1, 1>>>(d_v); // FAULT
#endif
    cudaStreamEndCapture(s, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaDeviceSynchronize();
    for (int i = 0; i < 3; i++) cudaGraphLaunch(exec, s);
    cudaStreamSynchronize(s);
    cudaMemcpy(&v, d_v, sizeof v, cudaMemcpyDeviceToHost);
    printf("%d\n", v);
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(s);
    cudaFree(d_v);
    return 0;
}
