// WMMA, mma.sync and ldmatrix: which lane holds which element, and products to the last bit.
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <initializer_list>
#include <mma.h>
using namespace nvcuda::wmma;
typedef __nv_bfloat16 bf16;

const int STRIDE = 48, CELLS = 32 * STRIDE;
__managed__ __align__(32) unsigned a[CELLS], b[CELLS], c[CELLS], d[CELLS];

void report(const char *name, const char *kind, int shown) {
  cudaError_t status = cudaDeviceSynchronize();
  unsigned sum = 0;
  for (unsigned word : d) sum = (sum ^ sum >> 15) * 2654435761u + word;
  printf("%s %s:", name, kind);
  for (int i = 0; i < shown; i++) printf(" %x", d[i]);
  printf(" checksum %08x%s\n", sum, status ? cudaGetErrorName(status) : "");
  memset(d, 0, sizeof d);
}

// Lanes 0, 1 and 4 come first, as they show the layout.
__device__ void keep(const void *values, int bytes) {
  int lane = threadIdx.x, place = lane == 4 ? 2 : lane == 2 ? 4 : lane;
  memcpy((char *)d + place * bytes, values, bytes);
}

template <class Fragment, class T> __global__ void load_operand() {
  Fragment f;
  load_matrix_sync(f, (const T *)a, STRIDE);
  keep(f.x, sizeof f.x);
}

template <class Fragment, class T> __global__ void load_accumulator() {
  Fragment f;
  load_matrix_sync(f, (const T *)a, STRIDE, mem_col_major);
  keep(f.x, sizeof f.x);
}

// A goes through shared memory, as does the result, with no barrier but the instructions' own.
template <int M, int N, int K, class In, class T, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(layout_t layout) {
  __shared__ __align__(32) unsigned tile[CELLS];
  for (int i = threadIdx.x; i < CELLS; i += 32) tile[i] = a[i];
  __syncwarp();
  fragment<matrix_a, M, N, K, In, LayoutA> fa;
  fragment<matrix_b, M, N, K, In, LayoutB> fb;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(fa, (const T *)tile, STRIDE);
  load_matrix_sync(fb, (const T *)b, STRIDE);
  load_matrix_sync(sum, (const Sum *)c, STRIDE, layout);
  mma_sync(sum, fa, fb, sum);
  store_matrix_sync((Sum *)tile, sum, STRIDE, layout);
  __syncwarp();
  for (int i = threadIdx.x; i < CELLS; i += 32) d[i] = tile[i];
}

// Half-precision fragments hold elements more than once; here the copies differ.
template <int M, int N> __global__ void from_registers() {
  fragment<matrix_a, M, N, 16, half, row_major> fa;
  fragment<matrix_b, M, N, 16, half, col_major> fb;
  fragment<accumulator, M, N, 16, half> before;
  fragment<accumulator, M, N, 16, float> after;
  for (int i = 0; i < 16; i++) fa.x[i] = ((half *)a)[threadIdx.x * 16 + i], fb.x[i] = ((half *)b)[threadIdx.x * 16 + i];
  for (int i = 0; i < 8; i++) before.x[i] = i + threadIdx.x;
  mma_sync(after, fa, fb, before);
  keep(after.x, sizeof after.x);
}

unsigned seed = 1;
unsigned draw() { return (seed = seed * 1664525 + 1013904223) >> 8; }

template <class T> void fill(unsigned *words, bool whole) {
  for (int i = 0; i < CELLS * 4 / sizeof(T); i++) {
    float value = (int)(draw() % 9) - 4;
    if (!whole) value = ((int)draw() - (1 << 23)) / (float)(1 << 20), value /= 1 << draw() % 8;
    ((T *)words)[i] = sizeof(T) == 1 ? (T)(int)(draw() % 256) : (T)value;
  }
}

template <class T, class Sum> void fill_all(bool whole) { fill<T>(a, whole), fill<T>(b, whole), fill<Sum>(c, whole); }

// Each element's bits are its row and its column, or for bytes the low half of each.
template <class T> void number() {
  for (int i = 0; i < CELLS; i++) {
    unsigned bits = sizeof(T) == 1 ? i / STRIDE * 16 + i % STRIDE % 16 + i / STRIDE / 16 * 3 + i % STRIDE / 16 * 48 : i / STRIDE << 8 | i % STRIDE;
    memcpy((T *)a + i, &bits, sizeof(T));
  }
}

template <int M, int N, int K, class In, class T, class Sum> void shape(const char *name) {
  typedef fragment<matrix_a, M, N, K, In, row_major> A;
  typedef fragment<matrix_b, M, N, K, In, col_major> B;
  typedef fragment<accumulator, M, N, K, Sum> C;
  number<T>();
  load_operand<A, T><<<1, 32>>>(), report(name, "a", 3 * sizeof(A::x) / 4);
  load_operand<B, T><<<1, 32>>>(), report(name, "b", 3 * sizeof(B::x) / 4);
  load_operand<fragment<matrix_a, M, N, K, In, col_major>, T><<<1, 32>>>(), report(name, "a by columns", sizeof(A::x) / 4);
  load_operand<fragment<matrix_b, M, N, K, In, row_major>, T><<<1, 32>>>(), report(name, "b by rows", sizeof(B::x) / 4);
  number<Sum>();
  load_accumulator<C, Sum><<<1, 32>>>(), report(name, "c", 3 * sizeof(C::x) / 4);
  fill_all<T, Sum>(true);
  multiply<M, N, K, In, T, Sum, col_major, row_major><<<1, 32>>>(mem_col_major), report(name, "whole", 4);
  fill_all<T, Sum>(false);
  multiply<M, N, K, In, T, Sum, row_major, col_major><<<1, 32>>>(mem_row_major), report(name, "rounded", 4);
}

template <class T, class Sum> void shapes(const char *name) {
  printf("%s\n", name);
  shape<16, 16, 16, T, T, Sum>("16x16");
  shape<32, 8, 16, T, T, Sum>("32x8");
  shape<8, 32, 16, T, T, Sum>("8x32");
}

#define MMA(name, opcode, D, A, B)                                                                   \
  __global__ void name() {                                                                           \
    const unsigned *x = a + 4 * threadIdx.x, *y = b + 4 * threadIdx.x, *z = c + 4 * threadIdx.x;     \
    unsigned r[4] = {z[0], z[1], z[2], z[3]};                                                        \
    asm volatile("mma.sync.aligned." opcode " " D ", " A ", " B ", " D ";"                           \
                 : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3])                                    \
                 : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));                \
    keep(r, sizeof r);                                                                               \
  }
MMA(k16_f16, "m16n8k16.row.col.f32.f16.f16.f32", "{%0,%1,%2,%3}", "{%4,%5,%6,%7}", "{%8,%9}")
MMA(k16_f16_f16, "m16n8k16.row.col.f16.f16.f16.f16", "{%0,%1}", "{%4,%5,%6,%7}", "{%8,%9}")
MMA(k8_f16, "m16n8k8.row.col.f32.f16.f16.f32", "{%0,%1,%2,%3}", "{%4,%5}", "{%8}")
MMA(k16_bf16, "m16n8k16.row.col.f32.bf16.bf16.f32", "{%0,%1,%2,%3}", "{%4,%5,%6,%7}", "{%8,%9}")
MMA(k8_tf32, "m16n8k8.row.col.f32.tf32.tf32.f32", "{%0,%1,%2,%3}", "{%4,%5,%6,%7}", "{%8,%9}")
MMA(k4_tf32, "m16n8k4.row.col.f32.tf32.tf32.f32", "{%0,%1,%2,%3}", "{%4,%5}", "{%8}")
MMA(k32_s8, "m16n8k32.row.col.s32.s8.u8.s32", "{%0,%1,%2,%3}", "{%4,%5,%6,%7}", "{%8,%9}")
MMA(k32_saturated, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", "{%0,%1,%2,%3}", "{%4,%5,%6,%7}", "{%8,%9}")
MMA(k16_s8, "m16n8k16.row.col.s32.u8.s8.s32", "{%0,%1,%2,%3}", "{%4,%5}", "{%8}")
MMA(m8_s8, "m8n8k16.row.col.s32.s8.s8.s32", "{%0,%1}", "{%4}", "{%8}")

template <class T, class Sum> void instruction(const char *name, void (*kernel)()) {
  for (int whole = 1; whole >= 0; whole--) {
    fill_all<T, Sum>(whole);
    kernel<<<1, 32>>>(), report(name, whole ? "whole" : "rounded", 4);
  }
}

// Subnormals, infinities, NaNs, negative zeros and sums that overflow, by the bits that are kept.
void edges(const char *name, void (*kernel)(), unsigned operand_bits, unsigned sum_bits) {
  for (int i = 0; i < CELLS; i++)
    for (unsigned *words : {a, b, c}) {
      unsigned high = draw() << 16, low = draw() & 0xffff;
      words[i] = (high | low) & (words == c ? sum_bits : operand_bits);
    }
  kernel<<<1, 32>>>(), report(name, "edges", 8);
}

#define LDMATRIX(name, opcode, D)                                                          \
  __global__ void name() {                                                                 \
    __shared__ __align__(16) unsigned tile[CELLS];                                         \
    for (int i = threadIdx.x; i < CELLS; i += 32) tile[i] = a[i];                          \
    __syncwarp();                                                                          \
    unsigned r[4] = {}, row = __cvta_generic_to_shared(tile + threadIdx.x * STRIDE / 2);   \
    asm volatile("ldmatrix.sync.aligned.m8n8." opcode ".shared.b16 " D ", [%4+16];"        \
                 : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3]) : "r"(row) : "memory");  \
    keep(r, sizeof r);                                                                     \
  }
LDMATRIX(load_one, "x1", "{%0}")
LDMATRIX(load_two_transposed, "x2.trans", "{%0,%1}")
LDMATRIX(load_four, "x4", "{%0,%1,%2,%3}")

int main() {
  shapes<half, float>("f16 into f32");
  shapes<half, half>("f16 into f16");
  shapes<bf16, float>("bf16");
  shapes<signed char, int>("s8");
  shape<16, 16, 16, unsigned char, unsigned char, int>("u8");
  shape<16, 16, 8, precision::tf32, float, float>("tf32");

  fill_all<half, float>(true);
  from_registers<16, 16><<<1, 32>>>(), report("16x16", "from registers", 8);
  from_registers<32, 8><<<1, 32>>>(), report("32x8", "from registers", 8);
  from_registers<8, 32><<<1, 32>>>(), report("8x32", "from registers", 8);

  instruction<half, float>("k16 f16", k16_f16);
  instruction<half, half>("k16 f16 into f16", k16_f16_f16);
  instruction<half, float>("k8 f16", k8_f16);
  instruction<bf16, float>("k16 bf16", k16_bf16);
  instruction<float, float>("k8 tf32", k8_tf32);
  instruction<float, float>("k4 tf32", k4_tf32);
  instruction<signed char, int>("k32 s8", k32_s8);
  instruction<signed char, int>("k16 s8", k16_s8);
  instruction<signed char, int>("m8 s8", m8_s8);
  for (int i = 0; i < CELLS; i++) c[i] = 0x7fffff00 + i % 512;
  k32_saturated<<<1, 32>>>(), report("k32 s8", "saturated", 4);
  edges("f16 any", k16_f16, ~0u, ~0u);
  edges("f16 small", k16_f16, 0x87ff87ff, 0x80ffffff);
  edges("f16 zeros", k16_f16, 0x80008000, 0x80000000);
  edges("f16 into f16 any", k16_f16_f16, ~0u, ~0u);
  edges("f16 into f16 small", k16_f16_f16, 0x8fff8fff, 0x83ff83ff);
  edges("bf16 any", k16_bf16, ~0u, ~0u);
  edges("bf16 small", k16_bf16, 0x9fff9fff, 0x80ffffff);
  edges("tf32 any", k8_tf32, ~0u, ~0u);

  number<half>();
  load_one<<<1, 32>>>(), report("ldmatrix", "x1", 12);
  load_two_transposed<<<1, 32>>>(), report("ldmatrix", "x2 transposed", 12);
  load_four<<<1, 32>>>(), report("ldmatrix", "x4", 12);
}
