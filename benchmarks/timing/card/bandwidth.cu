// The bandwidth of L2 and of DRAM, for whole lines and for scattered or partly used sectors. A
// sector is 32 bytes, and a line is four sectors. Every load and store here bypasses L1.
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

// Makes `accesses` in all, going round the slots as often as that takes.
template <Access ACCESS, bool CONTIGUOUS, class T>
__global__ void __launch_bounds__(1024)
    sweep(const T *in, T *out, Pattern pattern, unsigned slot_mask, unsigned accesses, T filler) {
    float sum = 0;
    for (unsigned first = blockIdx.x * blockDim.x * BATCH + threadIdx.x; first < accesses;
         first += gridDim.x * blockDim.x * BATCH) {
        unsigned places[BATCH];
        T values[BATCH];
        for (unsigned k = 0; k < BATCH; k++) {
            const unsigned i = first + k * blockDim.x, turn = i >> pattern.used_bits;
            const unsigned slot = pattern.shuffled ? scramble(turn, slot_mask) : turn & slot_mask;
            places[k] = CONTIGUOUS ? i & slot_mask
                                   : (slot << pattern.slot_bits) + i - (turn << pattern.used_bits);
            values[k] = ACCESS == WRITE ? filler : __ldcg(&in[places[k]]);
        }
        for (unsigned k = 0; k < BATCH; k++)
            if (ACCESS == READ)
                sum += total(values[k]);
            else
                __stcg(&out[places[k]], values[k]);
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
};

// Returns accesses a nanosecond. With no `blocks`, each thread makes one batch.
template <Access ACCESS, bool CONTIGUOUS, class T>
static double rate(const Level &level, Pattern pattern, T filler, int blocks, int threads) {
    Buffer<> in(level.bytes), out(level.bytes);
    const unsigned slots = level.bytes / sizeof(T) >> pattern.slot_bits;
    const unsigned accesses = (slots << pattern.used_bits) * level.laps;
    const int grid = blocks ? blocks : accesses / (threads * BATCH);
    const double time = event_time(5, [&] {
        sweep<ACCESS, CONTIGUOUS>
            <<<grid, threads>>>(in.as<T>(), out.as<T>(), pattern, slots - 1, accesses, filler);
    });
    return accesses / time / 1000;
}

template <class T>
static void measure_contiguous(const Level &level, T filler, int blocks, int threads) {
    const string width = "_" + size_name(sizeof(T));
    report(level.name + ".read" + width,
           sizeof(T) * rate<READ, true>(level, WHOLE, filler, blocks, threads), "GB/s");
    report(level.name + ".write" + width,
           sizeof(T) * rate<WRITE, true>(level, WHOLE, filler, blocks, threads), "GB/s");
    report(level.name + ".copy" + width,
           2 * sizeof(T) * rate<COPY, true>(level, WHOLE, filler, blocks, threads), "GB/s");
}

static void measure_scattered(const Level &level, int blocks, int threads) {
    for (const Pattern &pattern : WORD_PATTERNS) {
        const int words_per_sector = std::min(8, 1 << pattern.used_bits);
        report(level.name + ".read." + pattern.name,
               rate<READ, false>(level, pattern, 0.7f, blocks, threads) / words_per_sector,
               "sectors/ns");
        report(level.name + ".write." + pattern.name,
               rate<WRITE, false>(level, pattern, 0.7f, blocks, threads) / words_per_sector,
               "sectors/ns");
    }
}

// What L2 keeps from one kernel to the next: the time of each of many launches over the same bytes.
template <Access ACCESS>
static void measure_relaunch(const string &name, size_t bytes, float4 filler) {
    constexpr int LAUNCHES = 50;
    Buffer<> in(bytes), out(bytes);
    const unsigned accesses = bytes / sizeof(float4) / (ACCESS == COPY ? 2 : 1);
    const double time = event_time(5, [&] {
        for (int launch = 0; launch < LAUNCHES; launch++)
            sweep<ACCESS, true><<<accesses / (256 * BATCH), 256>>>(
                in.as<float4>(), out.as<float4>(), WHOLE, ~0u, accesses, filler);
    });
    report("relaunch." + name + "." + size_name(bytes), time / LAUNCHES, "us");
}

int main() {
    size_t in_l2 = 64 * KIB;
    while (in_l2 * 8 <= size_t(attribute(cudaDevAttrL2CacheSize)))
        in_l2 *= 2;
    const float4 filler = {0.7f, 0.8f, 0.9f, 0.6f};
    const Level l2 = {"l2", in_l2, 512}, dram = {"dram", GIB, 1};

    // L2 is fast enough to wait for new blocks, so there the blocks stay and loop.
    measure_contiguous(l2, filler, resident_blocks(), 256);
    measure_contiguous(l2, filler.x, resident_blocks(), 256);
    measure_scattered(l2, resident_blocks(), 256);
    measure_contiguous(dram, filler, 0, 256);
    measure_contiguous(dram, filler.x, 0, 256);
    measure_scattered(dram, 0, 256);

    measure_contiguous({"l2.one_sm", in_l2, 16}, filler, 1, 1024);
    measure_contiguous({"dram.one_sm", GIB / 4, 1}, filler, 1, 1024);
    measure_scattered({"l2.one_sm", in_l2, 16}, 1, 1024);

    for (size_t mib : {4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 48, 56, 64, 96, 128}) {
        measure_relaunch<READ>("read", mib * MIB, filler);
        measure_relaunch<WRITE>("write", mib * MIB, filler);
        measure_relaunch<COPY>("copy", mib * MIB, filler);
    }
}
