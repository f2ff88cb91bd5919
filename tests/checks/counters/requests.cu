// Has one warp make many kinds of request, for a profiler to count, and prints what each was: the
// space, the kind, the size, and each lane's offset in bytes or "-" if it takes no part.
//
// A profiler takes long over each launch, so one makes four requests, each BASE times as often as
// the last. None costs as much as BASE, so `record` reads the four costs as the digits of a count.
#include <cstdio>
#include <functional>
#include <random>

constexpr int LANES = 32, BYTES = 16384, IDLE = -1;
constexpr int DIGITS = 4, BASE = 33, UNIT = 16; // the unit drowns what a launch itself costs

enum Kind { LOAD, STORE, ATOMIC };

__constant__ int offsets[DIGITS][LANES];
__device__ __align__(128) char global_bytes[BYTES];

template <class T> __device__ int sum_of(T value) {
    int words[(sizeof(T) + 3) / 4] = {}, sum = 0;
    memcpy(words, &value, sizeof value);
    for (int word : words)
        sum += word;
    return sum;
}

// `zero` and `never` keep the compiler from leaving anything out.
template <bool SHARED, Kind KIND, class T> __global__ void repeat(T value, int zero, void **never) {
    __shared__ __align__(128) char shared_bytes[BYTES];
    char *bytes = SHARED ? &shared_bytes[0] : &global_bytes[0];
    int sum = 0;
    for (int digit = 0, times = UNIT; digit < DIGITS; digit++, times *= BASE) {
        const int offset = offsets[digit][threadIdx.x];
        for (int i = 0; i < times && offset != IDLE; i++) {
            T *place = reinterpret_cast<T *>(bytes + offset + (i & zero));
            if constexpr (KIND == LOAD)
                sum += sum_of<T>(*place);
            if constexpr (KIND == STORE)
                *place = value;
            if constexpr (KIND == ATOMIC)
                atomicAdd(place, value);
        }
        __syncthreads();
    }
    if (never)
        never[sum] = bytes;
}

template <bool SHARED, Kind KIND, class T> struct Requests {
    int chosen[DIGITS][LANES], count = 0;

    void add(const std::function<int(int)> &element_of, unsigned lanes = ~0u) {
        const char *kinds[] = {"load", "store", "atomic"};
        printf("%s %s %zu", SHARED ? "shared" : "global", kinds[KIND], sizeof(T));
        for (int lane = 0; lane < LANES; lane++) {
            const int offset = lanes >> lane & 1 ? int(element_of(lane) * sizeof(T) % BYTES) : IDLE;
            chosen[count % DIGITS][lane] = offset;
            if (offset == IDLE)
                printf(" -");
            else
                printf(" %d", offset);
        }
        printf("\n");
        if (++count % DIGITS == 0) {
            cudaMemcpyToSymbol(offsets, chosen, sizeof chosen);
            repeat<SHARED, KIND, T><<<1, LANES>>>(T{}, 0, nullptr);
        }
    }
};

// Their number is a multiple of DIGITS.
template <bool SHARED, Kind KIND, class T> static void patterns() {
    Requests<SHARED, KIND, T> requests;
    for (int stride : {0, 1, 2, 32, 33})
        requests.add([=](int lane) { return lane * stride; });
    requests.add([](int lane) { return lane + 1; });
    for (int group : {2, 4, 16})
        requests.add([=](int lane) { return lane / group; });
    for (int period : {2, 4, 8, 16})
        requests.add([=](int lane) { return lane % period; });
    for (unsigned lanes : {0xffu, 0xffffu, 0xffff0000u, 0x55555555u, 0x01010101u})
        requests.add([](int lane) { return lane; }, lanes);
    // Lanes share with the next but one, in two ways in the two halves, or in one half only.
    requests.add([](int lane) { return lane / 4 * 2 + lane % 2; });
    requests.add([](int lane) { return lane / 4 * 2 + (lane < 16 ? lane % 2 : lane / 2 % 2); });
    requests.add([](int lane) { return lane < 16 ? lane / 2 : lane; });
    requests.add([](int lane) { return lane / 2 * 8; });
    requests.add([](int lane) { return lane * 32; }, 0xffu);

    static std::mt19937 random_bits(1);
    for (int range : {8, 64, 1024}) {
        int drawn[LANES];
        for (int &element : drawn)
            element = random_bits() % range;
        requests.add([&](int lane) { return drawn[lane]; });
        requests.add([&](int lane) { return drawn[lane / 2]; });
        requests.add([&](int lane) { return drawn[lane]; }, random_bits() | 1);
    }
}

template <bool SHARED> static void space() {
    patterns<SHARED, LOAD, char>();
    patterns<SHARED, LOAD, int>();
    patterns<SHARED, LOAD, int2>();
    patterns<SHARED, LOAD, int4>();
    patterns<SHARED, STORE, int>();
    patterns<SHARED, STORE, int2>();
    patterns<SHARED, STORE, int4>();
    patterns<SHARED, ATOMIC, int>();
}

int main() {
    space<true>();
    space<false>();
    return cudaDeviceSynchronize();
}
