// Each "stop" is at the next line of code, the first time that its condition holds, and is followed
// by expressions with what they must print. An answer that starts with "!" is a part of an error.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "values.cuh"

#define AREA (TILE * TILE) // in cells
#define SQUARE(x) ((x) * (x))
#ifndef CHOICE
#define CHOICE 1
#endif
const int ROWS = 3, COLUMNS = ROWS + 2;
constexpr float SCALE = 2.5f;
enum { LANES = 32 };

__device__ int counter = 3;
__constant__ float weights[4] = {1, 2, 3, 4};
__managed__ long long total = 1LL << 40;
namespace physics {
__device__ double gravity[2] = {9.5, 1.625};
enum class Phase : unsigned char { Solid, Liquid };
} // namespace physics

__global__ void loops(float *out, const float *__restrict__ in, int n) {
    // stop
    //   i => <not set yet>
    //   n => 3
    //   sum => !is not in scope yet: it is declared on line
    int i = threadIdx.x;
    float sum = 0;
    int late;
    // stop
    //   k => <not set yet>
    //   sum => 0
    // stop if k == 1
    //   sum => 3.5
    //   term => !is not in scope yet
    for (int k = 0; k < n; k++) {
        // stop if k == 2
        //   term => <not set yet>
        //   sum => 3.5
        float term = in[k];
        // stop if k == 2
        //   term => 3
        sum += term;
    }
    // stop
    //   sum => 6.5
    //   late => <not set yet>
    //   k => !is not in scope here
    //   summ => !Did you mean `sum`?
    if (i > 3) {
        late = 7;
        n = n * 2;
    } else {
        // stop
        //   n => 3
        //   late => <not set yet>
        late = i;
    }
    // stop if threadIdx.x == 2
    //   late => 2
    //   n => 3
    // stop if threadIdx.x == 5
    //   late => 7
    //   n => 6
    int copy = i;
    i = 50;
    int a = 1, b = 2;
    while (a < 20) {
        int old = a;
        // stop if old == 5
        //   a => 5
        //   b => 8
        a = b;
        // stop if old == 5
        //   a => 8
        //   b => 8
        b = old + b;
    }
    out[copy] = sum + late + n + a + i;
    // stop if threadIdx.x == 1
    //   copy => 1
    //   i => 50
    //   a => 21
    //   b => 34
    //   sum => 6.5
    //   out[1] => 81.5
}

__global__ void branches(int *out, int n, int spare) {
    const int tid = threadIdx.x;
    // stop
    //   spare => 8
    spare = tid + 1;
    // stop
    //   spare => 1
    out[tid] = spare;
    int maybe;
    if (tid % 2 == 0)
        maybe = tid * 10;
    int seen;
    for (int i = 0; i < 3; i++) {
        int fresh;
        if (i == 1)
            continue;
        if (i == 0)
            fresh = n;
        // stop if i == 0
        //   fresh => 4
        //   seen => <not set yet>
        // stop if i == 2
        //   fresh => <not set yet>
        //   seen => 0
        seen = i;
        out[tid] = i == 0 ? fresh : seen;
    }
    // stop if tid == 2
    //   maybe => 20
    //   seen => 2
    // stop if tid == 3
    //   maybe => <not set yet>
    //   maybe + 1 => <not set yet>
    out[tid] = tid % 2 == 0 ? maybe : 0;

    int left = n, last = 0;
    do {
        // stop if left == 2
        //   last => 3
        last = left;
        left--;
    } while (left > 0);
    int kind = 9;
    switch (tid) {
    case 0:
        kind = 1;
        break;
    case 1:
        kind = 100;
    default:
        kind++;
    }
    // stop if tid == 0
    //   kind => 1
    //   last => 1
    //   left => 0
    // stop if tid == 1
    //   kind => 101
    // stop if tid == 2
    //   kind => 10
    bool inside = tid > 0 && tid < n;
    int picked = tid > 1 ? kind : -1;
    {
        // stop if tid == 2
        //   picked => 10
        out[tid] = picked;
        int picked = 77;
        // stop
        //   picked => 77
        out[tid] += picked + last;
    }
    bool done = false;
    int rounds = 0;
    while (!done) {
        done = rounds > 0;
        // stop if rounds == 1
        //   done => true
        rounds++;
    }
    // stop if tid == 0
    //   inside => false
    //   picked => -1
    // stop if tid == 3
    //   inside => true
    //   rounds => 2
    if (inside)
        out[tid] = rounds;

    int *unused = nullptr;
    out[tid] = kind;
    kind = kind * 2;
    // stop
    //   kind => <not available>
    //   unused => !the compiler has kept no record of it
    out[tid] = 0;
}

enum Colour { RED, GREEN = 5, BLUE = -2 };

struct Base {
    int id;
};

struct Particle : Base {
    float x, y;
    unsigned flags : 3;
    int charge : 5;
    Colour colour;
    __device__ float product() const {
        // stop
        //   x => 3
        //   this->id + id => 14
        //   this => &particle
        return x * y;
    }
};

template <typename T, int N> struct Box { T items[N]; };

__global__ void types(Particle particle, float3 v, half h, __nv_bfloat16 brain, bool on,
                      char letter, short small, Box<double, 2> box, float *out) {
    // stop
    //   particle => {<Base> = {id = 7}, x = 1, y = 2, flags = 5, charge = -3, colour = BLUE}
    //   particle.charge * 2 => -6
    //   particle.colour == BLUE => true
    //   (Colour)5 => GREEN
    //   (Colour)6 => 6
    //   sizeof(Particle) + sizeof particle.x => 24
    //   particle.z => !`Particle` has no member `z`.
    //   v => {x = 1, y = 0.100000001, z = -0}
    //   h => 1.5
    //   h * brain => -3.375
    //   on => true
    //   letter => 97 'a'
    //   small => -300
    //   box => {items = {0.5, 0.10000000000000001}}
    //   blockDim => {x = 2, y = 1, z = 1}
    //   gridDim.x * warpSize => 32
    int digits[3] = {1, 2, 3};
    float2 pair;
    pair.x = SCALE;
    // stop
    //   pair => {x = 2.5, y = <not set yet>}
    //   digits => {1, 2, 3}
    //   digits + 1 => digits + 1 (of 3 ints)
    //   &particle.y => &particle.y
    //   &on => !is in a register
    pair.y = digits[small & 1];
    union {
        int bits;
        float real;
    } either;
    either.real = 1;
    unsigned char byte = 200 + on;
    size_t large = ~size_t(0) - on;
    const int FOUR = 4;
    char word[6] = "hi\n";
    const char *literal = "text";
    int zeros[40] = {};
    zeros[on] = 9;
    int &first = digits[0];
    first = 11;
    physics::Phase phase = physics::Phase(on);
    particle.x = 3;
    // stop
    //   either => {bits = 1065353216, real = 1}
    //   byte => 201 '\311'
    //   large => 18446744073709551614
    //   FOUR => 4
    //   word => "hi\n"
    //   literal => "text"
    //   literal[1] => 101 'e'
    //   zeros => {0, 9, 0 <repeats 38 times>}
    //   first => 11
    //   phase => physics::Phase::Liquid
    //   counter + weights[1] => 5
    //   total => 1099511627776
    //   physics::gravity => {9.5, 1.625}
    //   gravity[1] => 1.625
    //   AREA + COLUMNS + LANES => 53
    //   ROWS / SCALE => 1.20000005
    //   SQUARE => !is a macro
    //   CHOICE => !is a macro
    *out = particle.product() + either.bits + byte + large + FOUR + word[on] + literal[on] +
           zeros[1] + int(phase) + pair.y + counter + weights[1] + total + physics::gravity[on];
}

__device__ __forceinline__ int add(int x, int y) {
    x += y;
    // stop if y == 3
    //   x => 5
    //   step => !it belongs to the caller
    return x;
}

__device__ __forceinline__ int advance(int step) {
    if (step < 0)
        return 0;
    int moved = add(step, 3);
    // stop
    //   moved => 5
    //   step => 2
    return moved * 2;
}

__device__ int factorial(int n, int &calls) {
    calls++;
    if (n < 2)
        // stop
        //   n => 1
        //   calls => 3
        return 1;
    int below = factorial(n - 1, calls);
    // stop if n == 3
    //   below => 2
    return n * below;
}

template <typename T, int WIDTH> __global__ void calls(T *out) {
    int count = 0;
    T result = advance(threadIdx.x + 2);
    result += factorial(WIDTH, count);
    auto scaled = [result, &count](int by) {
        // stop
        //   result * by + count => 35
        return result * by + count;
    };
    // stop
    //   result => 16
    //   WIDTH => 3
    //   (T)2.5 => 2
    out[0] = scaled(2);
}

__global__ void pointers(int *matrix, int **rows, int *host, int *gone, void *raw) {
    __shared__ float tile[TILE][TILE];
    extern __shared__ int dynamic[];
    int *middle = matrix + 12;
    int *none = threadIdx.x > 99 ? matrix : nullptr;
    tile[1][threadIdx.x] = threadIdx.x + 0.5f;
    dynamic[1] = 8;
    // stop
    //   middle => d_matrix + 12 (of 25 ints)
    //   middle - matrix => 12
    //   middle + 13 => d_matrix + 25 (past the end of 25 ints)
    //   matrix - 2 => d_matrix - 2 (before the start of 25 ints)
    //   (char *)middle + 1 => d_matrix + 49 (of 100 chars)
    //   (int *)((char *)matrix + 6) => d_matrix + 6 bytes (of 25 ints)
    //   *middle@3 => {12, 13, 14}
    //   *(int(*)[2][2])middle => {{12, 13}, {14, 15}}
    //   *(int2 *)middle => {x = 12, y = 13}
    //   middle[11]@3 => {23, 24, <out of bounds>}
    //   middle[13] => !Cannot access memory at d_matrix + 25 (past the end of 25 ints).
    //   d_matrix[2] => 2
    //   none => 0x0 (null)
    //   *none => !Cannot access memory at 0x0 (null).
    //   *host => !(a host address)
    //   gone => d_gone + 0 (freed)
    //   raw => d_matrix + 0 (of 100 bytes)
    //   *raw => !points to void
    //   rows => d_rows + 0 (of 5 pointers)
    //   rows[0] => d_matrix + 0 (of 25 ints)
    //   rows[0][3] => 3
    //   rows[1] => <never written>
    //   rows[1][0] => !`rows[1]` leads nowhere
    //   tile[1] => {0.5, 1.5, <never written>, <never written>}
    //   &tile[1][2] => &tile[1][2] (of 4 x 4 floats)
    //   dynamic => {<never written>, 8, <never written>}
    //   &counter => &counter
    matrix[0] = *middle + (none != nullptr) + tile[1][0] + dynamic[1];
}

int main() {
    float *d_out, *d_in;
    int *d_matrix, **d_rows, *d_gone;
    const float in[] = {1.5f, 2, 3};
    int matrix[25];
    for (int i = 0; i < 25; i++)
        matrix[i] = i;
    cudaMalloc(&d_out, 8 * sizeof(float));
    cudaMalloc(&d_in, sizeof in);
    cudaMalloc(&d_matrix, sizeof matrix);
    cudaMalloc(&d_rows, 5 * sizeof(int *));
    cudaMalloc(&d_gone, 4);
    cudaFree(d_gone);
    cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);

    loops<<<1, 8>>>(d_out, d_in, 3);
    branches<<<1, 4>>>(d_matrix, 4, 8);
    Particle particle;
    particle.id = 7;
    particle.x = 1;
    particle.y = 2;
    particle.flags = 5;
    particle.charge = -3;
    particle.colour = BLUE;
    types<<<1, 2>>>(particle, {1, 0.1f, -0.0f}, __float2half(1.5f), __float2bfloat16(-2.25f), true,
                    'a', -300, {{0.5, 0.1}}, d_out);
    calls<int, 3><<<1, 1>>>(d_matrix);
    cudaMemcpy(d_matrix, matrix, sizeof matrix, cudaMemcpyHostToDevice);
    cudaMemcpy(d_rows, &d_matrix, sizeof d_matrix, cudaMemcpyHostToDevice);
    pointers<<<1, 2, 3 * sizeof(int)>>>(d_matrix, d_rows, matrix, d_gone, d_matrix);
    cudaDeviceSynchronize();
}
