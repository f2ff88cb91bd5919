// Equal blocks, in numbers that fill 132 SMs exactly or leave a last wave nearly empty.
#include "../family.cuh"

constexpr int THREADS = 1024, STEPS = 2000;

__host__ __device__ float oscillate(float position) {
    float velocity = 0;
    for (int step = 0; step < STEPS; step++) {
        velocity = fmaf(position, -0.01f, velocity);
        position = fmaf(velocity, 0.01f, position);
    }
    return position;
}

__global__ void oscillate_all(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = oscillate(in[i]);
}

static Result run(int blocks) {
    Array<float> in(random_values(blocks * THREADS)), out(blocks * THREADS);
    double time = measure([&] { oscillate_all<<<blocks, THREADS>>>(in.device, out.device); });
    return {time, verify(out, [&](int i) { return oscillate(in[i]); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"blocks-40", [] { return run(40); }},
        {"blocks-132", [] { return run(132); }},
        {"blocks-133", [] { return run(133); }},
        {"blocks-270", [] { return run(270); }},
    };
    return run_family(argc, argv, variants);
}
