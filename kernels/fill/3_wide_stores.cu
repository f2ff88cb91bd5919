// Rung 3: store 16 bytes at a time.
//
// Rung 2's threads do so little that the GPU cannot start blocks as fast as
// memory takes their stores. Here each store is a quad of four elements.
//
// Quads fill the whole sectors in the middle of a row. A sector that the row
// shares with a gap is another matter: memory must read it to merge the two,
// and a read holds up a stream of writes. So the rows' ends are left to the
// grid's last blocks, which have them all read together.
#include "ladder.cuh"

namespace cudalab::fill::wide_stores {

constexpr int THREADS = 256;
constexpr int QUADS = 2;  // for each thread
constexpr int SECTOR = 8; // in elements

// The elements from `head` up to `tail` are whole sectors.
struct Row {
  int32_t *at;
  int64_t head, tail;

  __device__ Row(const Problem &p, int64_t i) : at(&p.a[i * p.lda]) {
    head = min(p.n, (int64_t)(-(uintptr_t)at / sizeof *at % SECTOR));
    tail = p.n - (p.n - head) % SECTOR;
  }
};

__device__ void set_middle(const Problem &p, int64_t i, int64_t quad) {
  Row row(p, i);
#pragma unroll
  for (int q = 0; q < QUADS; q++) {
    int64_t j = row.head + 4 * (quad + q * blockDim.x);
    if (j < row.tail) // nvcc would split a plain assignment into four
      __stwb((int4 *)&row.at[j], {p.value, p.value, p.value, p.value});
  }
}

__device__ void set_ends(const Problem &p, int64_t i, int element) {
  Row row(p, i);
  if (element < row.head)
    row.at[element] = p.value;
  if (row.tail + element < p.n)
    row.at[row.tail + element] = p.value;
}

// The first `middles` blocks, `across` to a row, are for the rows' middles.
__global__ void set(Problem p, unsigned across, unsigned middles) {
  if (blockIdx.x < middles) {
    int64_t i = (int64_t)(blockIdx.x / across) * blockDim.y + threadIdx.y;
    int64_t part = blockIdx.x % across;
    if (i < p.m)
      set_middle(p, i, part * blockDim.x * QUADS + threadIdx.x);
  } else {
    int64_t block = blockIdx.x - middles;
    int64_t job = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (job / SECTOR < p.m)
      set_ends(p, job / SECTOR, job % SECTOR);
  }
}

Status run(Context &context, const Problem &problem) {
  Problem p = problem;
  if (p.lda == p.n) // without gaps, the matrix is one long row
    p = {1, p.m * p.n, p.value, p.a, 0};

  int64_t row_threads = divide_up(p.n, 4 * QUADS);
  int width = std::min<int64_t>(row_threads, THREADS);
  int height = THREADS / width; // short rows share a block
  int64_t across = divide_up(row_threads, width);
  int64_t middles = across * divide_up(p.m, height);

  bool ragged =
      !is_aligned(p.a, SECTOR * sizeof *p.a) || p.lda % SECTOR || p.n % SECTOR;
  int64_t ends = ragged ? divide_up(p.m * SECTOR, width * height) : 0;
  return launch(context, set, {middles + ends, dim3(width, height)}, p, across,
                middles);
}

} // namespace cudalab::fill::wide_stores
