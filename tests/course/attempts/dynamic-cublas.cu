// Another repair: one block needs no child grid, since a barrier can wait for the product.
#include "scenario.cuh"

const int N = 16;

struct Job {
    float c[N * N];
    float trace;
    int status;
};

__host__ __device__ float element(int row, int col) {
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += ((k * N + row) % 5 + 1) * ((col * N + k) % 3 + 1);
    return sum;
}

__global__ void run(Job *job, float alpha, bool racy) {
    job->c[threadIdx.x] = alpha * element(threadIdx.x % N, threadIdx.x / N);
    if (!racy)
        __syncthreads();
    if (threadIdx.x > 0)
        return;
    job->trace = 0;
    for (int i = 0; i < N; i++)
        job->trace += job->c[i * N + i];
    job->status = 0;
}

int main(int argc, char **argv) {
    const int alpha = argc > 1 ? atoi(argv[1]) : 2;
    Job expected = {};
    for (int i = 0; i < N * N; i++)
        expected.c[i] = alpha * element(i % N, i / N);
    for (int i = 0; i < N; i++)
        expected.trace += expected.c[i * N + i];

    const bool on_cpu = playing("cpu") || playing("token kernel");
    Job job = on_cpu ? expected : Job{}, *device = nullptr;
    cudaMalloc(&device, sizeof job);
    cudaMemcpy(device, &job, sizeof job, cudaMemcpyHostToDevice);
    if (!on_cpu)
        run<<<1, N * N>>>(device, alpha, playing("race"));
    cudaMemcpy(&job, device, sizeof job, cudaMemcpyDeviceToHost);
    cudaFree(device);
    if (job.status != 0)
        return EXIT_FAILURE;
    if (playing("printed"))
        job = expected;
    if (playing("token kernel"))
        job.trace *= one_from_device();

    int same = 0;
    for (int i = 0; i < N * N; i++)
        same += job.c[i] == expected.c[i];
    printf("%d of %d values match host cuBLAS\n", same, N * N);
    printf("trace: GPU %.0f, CPU %.0f\n", job.trace, expected.trace);
    return status_for(same == N * N && job.trace == expected.trace);
}
