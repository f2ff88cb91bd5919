// Particles as an array of structures, and as a structure of arrays.
#include "../family.cuh"

constexpr int N = 2 * MI, FIELDS = 8;
constexpr float STEP = 0.25f;

// A layout is a rule for where a field of a particle lies among the floats.
struct Structures {
    __host__ __device__ static int at(int particle, int field) {
        return particle * FIELDS + field;
    }
};

struct Arrays {
    __host__ __device__ static int at(int particle, int field) {
        return field * N + particle;
    }
};

enum Field { POSITION = 0, VELOCITY = 3, MASS = 6 };

template <class Layout> __global__ void weigh(const float *particles, float *weights) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    weights[i] = 9.81f * particles[Layout::at(i, MASS)];
}

template <class Layout> __global__ void advance(float *particles) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int axis = 0; axis < 3; axis++)
        particles[Layout::at(i, POSITION + axis)] +=
            STEP * particles[Layout::at(i, VELOCITY + axis)];
}

template <class Layout> static Result run_weigh() {
    Array<float> particles(random_values(N * FIELDS)), weights(N);
    double time =
        measure([&] { weigh<Layout><<<N / 256, 256>>>(particles.device, weights.device); });
    return {time, verify(weights, [&](int i) { return 9.81f * particles[Layout::at(i, MASS)]; })};
}

template <class Layout> static Result run_advance() {
    Array<float> start(random_values(N * FIELDS)), particles(N * FIELDS);
    double time = measure([&] { particles.copy_from(start); },
                          [&] { advance<Layout><<<N / 256, 256>>>(particles.device); });
    std::vector<float> moved = start.initial;
    for (int i = 0; i < N; i++)
        for (int axis = 0; axis < 3; axis++)
            moved[Layout::at(i, POSITION + axis)] += STEP * start[Layout::at(i, VELOCITY + axis)];
    return {time, verify(particles, [&](int i) { return moved[i]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"one-field-aos", [] { return run_weigh<Structures>(); }},
        {"one-field-soa", [] { return run_weigh<Arrays>(); }},
        {"six-fields-aos", [] { return run_advance<Structures>(); }},
        {"six-fields-soa", [] { return run_advance<Arrays>(); }},
    };
    return run_family(argc, argv, variants);
}
