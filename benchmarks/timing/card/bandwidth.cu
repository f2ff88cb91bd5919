// The bandwidth of L2 and of DRAM, for whole lines and for scattered or partly used sectors. A
// sector is 32 bytes, and a line is four sectors. Every load and store here goes to L2.
#include "card.cuh"

// Each thread has this many independent accesses in flight.
constexpr unsigned BATCH = 4;

enum Access { READ, WRITE, COPY };

// Memory is divided into slots of 2^slot_bits elements, and the first 2^used_bits of each are used.
struct Pattern {
    const char *name;
    unsigned slot_bits, used_bits;
    bool shuffled;
};

constexpr Pattern WHOLE = {"whole", 0, 0, false};
constexpr float4 FILLER = {0.7f, 0.8f, 0.9f, 0.6f};

constexpr Pattern WORD_PATTERNS[] = {
    {"word_every_32B", 3, 0, false},     {"word_every_64B", 4, 0, false},
    {"word_every_128B", 5, 0, false},    {"word_every_256B", 6, 0, false},
    {"sector_every_64B", 4, 3, false},   {"sector_every_128B", 5, 3, false},
    {"random_words", 3, 0, true},        {"random_sectors", 3, 3, true},
    {"random_sector_pairs", 4, 4, true}, {"random_lines", 5, 5, true},
};

__device__ float total(float value) {
    return value;
}

__device__ float total(float4 value) {
    return value.x + value.y + value.z + value.w;
}

// Each thread works out its places once, and then goes over them `laps` times. No two threads share
// a place, because the card can merge reads that meet on their way to L2. `zero` stops the
// compiler from moving the loads out of the loop.
template <Access ACCESS, bool CONTIGUOUS, class T>
__global__ void __launch_bounds__(1024)
    sweep(const T *in, T *out, Pattern pattern, unsigned slots, unsigned laps, T filler, int zero) {
    float sum = 0;
    for (unsigned first = blockIdx.x * blockDim.x * BATCH + threadIdx.x;
         first < slots << pattern.used_bits; first += gridDim.x * blockDim.x * BATCH) {
        unsigned places[BATCH];
        for (unsigned k = 0; k < BATCH; k++) {
            const unsigned i = first + k * blockDim.x, turn = i >> pattern.used_bits;
            const unsigned slot = pattern.shuffled ? scramble(turn, slots - 1) : turn;
            places[k] =
                CONTIGUOUS ? i : (slot << pattern.slot_bits) + i - (turn << pattern.used_bits);
        }
#pragma unroll 1
        for (unsigned lap = 0; lap < laps; lap++, in += zero) {
            T values[BATCH];
            for (unsigned k = 0; k < BATCH; k++)
                values[k] = ACCESS == WRITE ? filler : __ldcg(&in[places[k]]);
            for (unsigned k = 0; k < BATCH; k++)
                if (ACCESS == READ)
                    sum += total(values[k]);
                else
                    __stcg(&out[places[k]], values[k]);
        }
    }
    // This never happens, but it keeps the loads.
    if (sum < 0)
        *out = filler;
}

// A level of memory is reached by staying within `bytes`, which is a power of two.
struct Level {
    string name;
    size_t bytes;
    unsigned laps;
    int threads;
    int blocks = 0; // or as many as give each thread one batch
};

// One buffer serves every measurement, as those that follow a large cudaFree come out slower. A
// copy goes from one half of its bytes to the other.
template <Access ACCESS, bool CONTIGUOUS, class T>
static unsigned launch(const Buffer<> &memory, const Level &level, Pattern pattern, T filler) {
    const unsigned elements = level.bytes / sizeof(T) / (ACCESS == COPY ? 2 : 1);
    const unsigned slots = elements >> pattern.slot_bits, accesses = slots << pattern.used_bits;
    const int blocks = level.blocks ? level.blocks : accesses / (level.threads * BATCH);
    T *in = memory.as<T>(), *out = ACCESS == COPY ? in + elements : in;
    sweep<ACCESS, CONTIGUOUS>
        <<<blocks, level.threads>>>(in, out, pattern, slots, level.laps, filler, 0);
    return accesses;
}

// Accesses a nanosecond.
template <Access ACCESS, bool CONTIGUOUS, class T>
static double rate(const Buffer<> &memory, const Level &level, Pattern pattern, T filler) {
    double accesses;
    const double time = event_time(
        5, [&] { accesses = launch<ACCESS, CONTIGUOUS>(memory, level, pattern, filler); });
    return accesses * level.laps / time / 1000;
}

template <class T>
static void measure_contiguous(const Buffer<> &memory, const Level &level, T filler) {
    const double read = rate<READ, true>(memory, level, WHOLE, filler);
    const double write = rate<WRITE, true>(memory, level, WHOLE, filler);
    const double copy = rate<COPY, true>(memory, level, WHOLE, filler);
    const string width = size_name(sizeof(T));
    report(level.name + ".read.whole_" + width, read * sizeof(T), "GB/s");
    report(level.name + ".write.whole_" + width, write * sizeof(T), "GB/s");
    report(level.name + ".copy.whole_" + width, 2 * copy * sizeof(T), "GB/s");
}

static void measure_scattered(const Buffer<> &memory, const Level &level, Pattern pattern) {
    const double read = rate<READ, false>(memory, level, pattern, FILLER.x);
    const double write = rate<WRITE, false>(memory, level, pattern, FILLER.x);
    const int words_per_sector = std::min(8, 1 << pattern.used_bits);
    report(level.name + ".read." + pattern.name, read / words_per_sector, "sectors/ns");
    report(level.name + ".write." + pattern.name, write / words_per_sector, "sectors/ns");
}

// Bandwidth by the bytes that each SM has in flight. Little's law turns it into latency under load.
static void measure_in_flight(const Buffer<> &memory) {
    const int sms = attribute(cudaDevAttrMultiProcessorCount);
    for (int threads = 32; threads <= 1024; threads *= 2) {
        const double read = rate<READ, true>(memory, {"", GIB, 1, threads, sms}, WHOLE, FILLER);
        report("dram.read.in_flight_" + size_name(threads * BATCH * sizeof FILLER),
               read * sizeof FILLER, "GB/s");
    }
}

// What L2 keeps from one kernel to the next: the time of each of many launches over the same bytes.
template <Access ACCESS> static void measure_relaunch(const Buffer<> &memory, const string &name) {
    constexpr int LAUNCHES = 50;
    for (size_t mib : {4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 56, 64, 96, 128}) {
        const double time = event_time(5, [&] {
            for (int i = 0; i < LAUNCHES; i++)
                launch<ACCESS, true>(memory, {"", mib * MIB, 1, 256}, WHOLE, FILLER);
        });
        report("relaunch." + name + "." + size_name(mib * MIB), time / LAUNCHES, "us");
    }
}

int main() {
    size_t in_l2 = 64 * KIB;
    while (in_l2 * 4 <= size_t(attribute(cudaDevAttrL2CacheSize)))
        in_l2 *= 2;
    const Buffer<> memory(GIB);
    const Level levels[] = {{"l2", in_l2, 512, 128}, {"dram", GIB, 1, 256}};
    for (const Level &level : levels) {
        measure_contiguous(memory, level, FILLER);
        measure_contiguous(memory, level, FILLER.x);
        for (const Pattern &pattern : WORD_PATTERNS)
            measure_scattered(memory, level, pattern);
    }

    // One block keeps its SM's path to L2 full only if each request is for many sectors.
    const Level one_sm = {"l2.one_sm", in_l2 / 4, 64, 1024, 1};
    measure_contiguous(memory, one_sm, FILLER);
    for (const Pattern &pattern : WORD_PATTERNS)
        if (pattern.used_bits == 0)
            measure_scattered(memory, one_sm, pattern);

    measure_in_flight(memory);
    measure_relaunch<READ>(memory, "read");
    measure_relaunch<WRITE>(memory, "write");
    measure_relaunch<COPY>(memory, "copy");
}
