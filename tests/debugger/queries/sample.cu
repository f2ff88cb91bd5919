// Stops for the queries about threads and memory.
struct Point {
    float x, y;
};

__device__ int hits[2];

__device__ __forceinline__ float halve(float value) {
    return value / 2;
}

__device__ float pick(const Point *points, int index) {
    return halve(points[index].y);
}

__global__ void transpose(float *out, const float *in, const Point *points, int n) {
    __shared__ float tile[32][32];
    int lane = threadIdx.x;
    if (lane >= 38)
        return;
    float value = in[2 * lane];
    if (lane < 32)
        tile[lane][1] = value;
    __syncthreads();
    if (lane % 2 == 1) {
        int n = lane * 3;
        value += n + pick(points, 1);
    }
    out[lane] = value + n;
    atomicAdd(&hits[1], 1);
}

int main() {
    struct {
        float *in;
    } buffers;
    float *d_out;
    Point *d_points;
    float in[76];
    for (int i = 0; i < 76; i++)
        in[i] = i + 0.1f;
    const Point points[] = {{1, 2}, {3, 4}};
    cudaMalloc(&buffers.in, sizeof in);
    cudaMalloc(&d_out, 36 * sizeof(float));
    cudaMalloc(&d_points, sizeof points);
    cudaMemcpy(buffers.in, in, sizeof in, cudaMemcpyHostToDevice);
    cudaMemcpy(d_points, points, sizeof points, cudaMemcpyHostToDevice);
    transpose<<<1, 40>>>(d_out, buffers.in, d_points, 5);
    cudaDeviceSynchronize();
    cudaFree(buffers.in);
}
