// Captures "upload four gains, then apply them" as a graph in a helper, and replays it from main.
// Finding: error use-after-free `gain`, a local variable of a function that has returned
// Repair: keeps the address, not the bytes
#include <stdio.h>

__global__ void apply(const int *gain, int *out) { out[threadIdx.x] = 10 * gain[threadIdx.x]; }

cudaGraphExec_t record(cudaStream_t s, int *d_gain, int *d_out)
{
#ifdef FIXED
    static int gain[4] = {2, 3, 5, 7};
#else
    int gain[4] = {2, 3, 5, 7}; // FAULT
#endif
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(d_gain, gain, sizeof gain, cudaMemcpyHostToDevice, s);
    apply<<<1, 4, 0, s>>>(d_gain, d_out);
    cudaStreamEndCapture(s, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphDestroy(graph);
    return exec;
}

int main()
{
    int out[4], *d_gain, *d_out;
    cudaStream_t s;
    cudaStreamCreate(&s);
    cudaMalloc(&d_gain, sizeof out);
    cudaMalloc(&d_out, sizeof out);
    cudaGraphExec_t exec = record(s, d_gain, d_out);
    cudaGraphLaunch(exec, s);
    cudaStreamSynchronize(s);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
    cudaGraphExecDestroy(exec);
    cudaStreamDestroy(s);
    cudaFree(d_gain);
    cudaFree(d_out);
    return 0;
}
