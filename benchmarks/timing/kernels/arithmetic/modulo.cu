// The sum of a base's powers, by Horner's rule, modulo a number that the compiler knows or does
// not.
#include "../family.cuh"

constexpr int N = 512 * KI, EXPONENT = 100;

// A KNOWN of 0 leaves the modulus to the argument.
template <class T, T KNOWN> __host__ __device__ T power_sum(T base, T modulus) {
    T sum = 1;
    for (int i = 0; i < EXPONENT; i++)
        sum = (sum * base + 1) % (KNOWN ? KNOWN : modulus);
    return sum;
}

template <class T, T KNOWN> __global__ void power_sums(const T *bases, T *out, T modulus) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = power_sum<T, KNOWN>(bases[i], modulus);
}

template <class T, T KNOWN = 0> static Result run(T modulus) {
    Array<T> bases(random_values<T>(N, 2, modulus)), out(N);
    double time =
        measure([&] { power_sums<T, KNOWN><<<N / 256, 256>>>(bases.device, out.device, modulus); });
    return {time, verify(out, [&](int i) { return power_sum<T, 0>(bases[i], modulus); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"power-of-two", [] { return run<unsigned, 32768>(32768); }},
        {"constant", [] { return run<int, 32749>(32749); }},
        {"variable", [] { return run<int>(32749); }},
        {"constant-64", [] { return run<uint64_t, 1000000007>(1000000007); }},
        {"variable-64", [] { return run<uint64_t>(1000000007); }},
    };
    return run_family(argc, argv, variants);
}
