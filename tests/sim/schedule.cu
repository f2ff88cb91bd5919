// nvcc: -Xlinker --export-dynamic
// Usage: PROGRAM VARIANT BLOCK, or PROGRAM order, or PROGRAM slow.
// A grid with enough work for several threads, in which one block does something unusual.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

constexpr int BLOCKS = 300, THREADS = 96, CELLS = BLOCKS * THREADS;

enum Variant {
    NONE,
    SHARED_RACE,
    UNWRITTEN_SHARED,
    READS_EARLIER_BLOCK,
    READS_OWN_STORE,
    WRITES_OVER_NEIGHBOUR,
    UNWRITTEN_GLOBAL,
    PAST_THE_END,
    NULL_POINTER,
    PRINTS,
    ATOMIC,
    OTHER_BARRIER,
    NEW_FUNCTION,
    UNSET_LOCALS,
    SLEEPS,
    WARP_RACE_IN_GLOBAL
};

static int threads_started;

extern "C" int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*start)(void *), void *data) noexcept {
    threads_started++;
    return ((decltype(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes,
                                                                           start, data);
}

__device__ __noinline__ void put(unsigned *place, unsigned value) {
    *place = value;
}

__device__ __noinline__ unsigned twice(unsigned value) {
    return 2 * value;
}

__global__ void churn(const unsigned *in, unsigned *out, unsigned *fresh, unsigned char *bytes,
                      Variant variant, int where) {
    __shared__ unsigned tile[THREADS + 1];
    const int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    const Variant here = blockIdx.x == where ? variant : NONE;
    unsigned value = in[i], unset, unset_array[2];
    if (here != UNSET_LOCALS)
        unset = unset_array[value % 2] = i;
    for (int round = 0; round < 4; round++) {
        tile[t] = value;
        if (here == OTHER_BARRIER && t < 32)
            __syncthreads();
        else if (here != SHARED_RACE)
            __syncthreads();
        for (int k = 1; k < 6; k++)
            value = value * 31 + tile[(t + k * 17) % THREADS];
        __syncthreads();
    }
    value += unset + unset_array[in[i] % 2];

    switch (here) {
    case UNWRITTEN_SHARED:
        value += tile[t + 1];
        break;
    case READS_EARLIER_BLOCK:
        value += out[i - THREADS];
        break;
    case READS_OWN_STORE:
        out[i] = value;
        value += twice(0) + out[i];
        break;
    case WRITES_OVER_NEIGHBOUR:
        put(&out[i - THREADS], value);
        break;
    case UNWRITTEN_GLOBAL:
        value += fresh[i];
        break;
    case PAST_THE_END:
        out[CELLS + t] = value;
        break;
    case NULL_POINTER:
        put(nullptr, value);
        break;
    case PRINTS:
        printf("%u\n", value);
        break;
    case ATOMIC:
        value += atomicAdd(&out[0], 1);
        break;
    case NEW_FUNCTION:
        value = twice(value);
        break;
    case SLEEPS:
        __nanosleep(1);
        break;
    case WARP_RACE_IN_GLOBAL:
        fresh[t / 2] = t;
        break;
    default:
        break;
    }
    // Ordered only by the __syncwarp, which a script must therefore keep.
    bytes[i] = 0;
    __syncwarp();
    bytes[i ^ 1] = value;
    put(&out[i], value);
}

__global__ void take_ticket(int *next, int *tickets) {
    if (threadIdx.x % 32 == 0)
        tickets[atomicAdd(next, 1)] = blockIdx.x * 4 + threadIdx.x / 32;
}

__global__ void say(int stream) {
    printf("%d", stream);
}

template <class T> T *managed(size_t count) {
    T *array = nullptr;
    cudaMallocManaged(&array, count * sizeof(T));
    return array;
}

// A line of blocks, a line of the first one's warps, a line of streams, and how many warps ran.
void show_order() {
    int *next = managed<int>(1), *tickets = managed<int>(BLOCKS * 4);
    take_ticket<<<BLOCKS, 128>>>(next, tickets);
    cudaDeviceSynchronize();
    bool seen[BLOCKS * 4] = {};
    int count = 0;
    for (int i = 0; i < *next; i++) {
        count += !seen[tickets[i]];
        seen[tickets[i]] = true;
    }
    printf("%d %d %d\n", tickets[0] / 4, tickets[4] / 4, tickets[8] / 4);
    printf("%d%d%d%d\n", tickets[0] % 4, tickets[1] % 4, tickets[2] % 4, tickets[3] % 4);
    for (int i = 0; i < 4; i++) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        say<<<1, 1, 0, stream>>>(i);
    }
    cudaDeviceSynchronize();
    printf("\n%d\n", count);
}

void run_slowly() {
    for (int i = 0; i < 2; i++) {
        say<<<1, 1>>>(i);
        cudaDeviceSynchronize();
        usleep(300000);
    }
}

void run_variant(Variant variant, int where) {
    static unsigned values[CELLS];
    static unsigned char low[CELLS];
    for (int i = 0; i < CELLS; i++)
        values[i] = i * 2654435761u >> 7;
    unsigned *in, *out, *fresh;
    unsigned char *bytes;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMalloc(&fresh, sizeof values);
    cudaMalloc(&bytes, sizeof low);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    threads_started = 0;
    churn<<<BLOCKS, THREADS>>>(in, out, fresh, bytes, variant, where);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    cudaMemcpy(low, bytes, sizeof low, cudaMemcpyDeviceToHost);
    unsigned long sum = 0;
    for (int i = 0; i < CELLS; i++)
        sum = sum * 1000003 + values[i] + low[i];
    printf("%lx\n", sum);
    fprintf(stderr, "%d", threads_started);
}

int main(int argc, char **argv) {
    if (argc == 3)
        run_variant((Variant)atoi(argv[1]), atoi(argv[2]));
    else if (strcmp(argv[1], "order") == 0)
        show_order();
    else
        run_slowly();
    cudaDeviceReset();
}
