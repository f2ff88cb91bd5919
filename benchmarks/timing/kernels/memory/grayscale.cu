// A colour image of bytes made gray: by the format of a pixel, and by the shape of a block.
#include "../family.cuh"

constexpr int WIDTH = 3840, HEIGHT = 2160;

__host__ __device__ uint8_t luminance(int red, int green, int blue) {
    return (77 * red + 150 * green + 29 * blue) >> 8;
}

__global__ void from_rgb(const uint8_t *image, uint8_t *gray) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < WIDTH && y < HEIGHT) {
        int i = y * WIDTH + x;
        gray[i] = luminance(image[3 * i], image[3 * i + 1], image[3 * i + 2]);
    }
}

__global__ void from_rgba(const uint8_t *image, uint8_t *gray) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < WIDTH && y < HEIGHT) {
        uchar4 pixel = reinterpret_cast<const uchar4 *>(image)[y * WIDTH + x];
        gray[y * WIDTH + x] = luminance(pixel.x, pixel.y, pixel.z);
    }
}

static Result run(decltype(from_rgb) kernel, int channels, dim3 block) {
    Array<uint8_t> image(random_values<uint8_t>(WIDTH * HEIGHT * channels, 1, 256));
    Array<uint8_t> gray(WIDTH * HEIGHT);
    const dim3 grid((WIDTH + block.x - 1) / block.x, (HEIGHT + block.y - 1) / block.y);
    double time = measure([&] { kernel<<<grid, block>>>(image.device, gray.device); });
    auto expected = [&](int i) {
        const uint8_t *pixel = &image[i * channels];
        return luminance(pixel[0], pixel[1], pixel[2]);
    };
    return {time, verify(gray, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"rgb-16x16", [] { return run(from_rgb, 3, dim3(16, 16)); }},
        {"rgb-8x8", [] { return run(from_rgb, 3, dim3(8, 8)); }},
        {"rgb-1x256", [] { return run(from_rgb, 3, dim3(1, 256)); }},
        {"rgba-16x16", [] { return run(from_rgba, 4, dim3(16, 16)); }},
    };
    return run_family(argc, argv, variants);
}
