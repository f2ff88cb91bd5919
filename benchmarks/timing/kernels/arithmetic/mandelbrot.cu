// The Mandelbrot set, where neighbouring pixels need unequal numbers of steps.
#include "../family.cuh"

constexpr int SIDE = 1024, LIMIT = 256;

// The explicit fma calls make the host and the device round alike.
template <class T> __host__ __device__ int escape_time(int column, int row) {
    const T real = T(column - 768) * T(2.5 / SIDE), imaginary = T(row - 512) * T(2.5 / SIDE);
    T x = 0, y = 0;
    int steps = 0;
    while (steps < LIMIT && fma(x, x, y * y) < 4) {
        T next = fma(x, x, fma(-y, y, real));
        y = fma(2 * x, y, imaginary);
        x = next;
        steps++;
    }
    return steps;
}

template <class T> __global__ void by_pixel(int *image) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    image[row * SIDE + column] = escape_time<T>(column, row);
}

// A thread draws 32 pixels of one row.
__global__ void by_strip(int *image) {
    int strip = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    for (int column = 32 * strip; column < 32 * (strip + 1); column++)
        image[row * SIDE + column] = escape_time<float>(column, row);
}

template <class T> static Result run(void (*kernel)(int *), int columns, dim3 block) {
    Array<int> image(SIDE * SIDE);
    const dim3 grid(columns / block.x, SIDE / block.y);
    double time = measure([&] { kernel<<<grid, block>>>(image.device); });
    return {time, verify(image, [](int i) { return escape_time<T>(i % SIDE, i / SIDE); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"tiles", [] { return run<float>(by_pixel<float>, SIDE, dim3(8, 16)); }},
        {"rows", [] { return run<float>(by_pixel<float>, SIDE, dim3(1024, 1)); }},
        {"strips", [] { return run<float>(by_strip, SIDE / 32, dim3(32, 4)); }},
        {"tiles-double", [] { return run<double>(by_pixel<double>, SIDE, dim3(8, 16)); }},
    };
    return run_family(argc, argv, variants);
}
