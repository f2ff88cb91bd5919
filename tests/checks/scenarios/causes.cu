// nvcc: --extended-lambda
// Faults whose finding must name a cause that lies elsewhere than the access that goes wrong.
#include <climits>
#include <new>

#include "scenario.cuh"

// The device's heap.

__global__ void keep_blocks(int **blocks, size_t bytes) {
    // heap_full_tested: warning failed-call would pass the device heap's limit of 8388608
    // heap_full_later: warning failed-call gets null from malloc or new
    blocks[threadIdx.x] = (int *)malloc(bytes);
}

__global__ void use_blocks(int **blocks) {
    // heap_full_later: error bad-address after malloc or new has returned null
    blocks[threadIdx.x][100] = 1;
}

SCENARIO(heap_full_tested, cudaSuccess) {
    keep_blocks<<<1, 32>>>(zeros<int *>(32), 1 << 20);
}

SCENARIO(heap_full_later, cudaErrorIllegalAddress) {
    int **blocks = zeros<int *>(32);
    keep_blocks<<<1, 32>>>(blocks, 1 << 20);
    use_blocks<<<1, 32>>>(blocks);
}

SCENARIO(heap_raised, cudaSuccess) {
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
    int **blocks = zeros<int *>(32);
    keep_blocks<<<1, 32>>>(blocks, 1 << 20);
    use_blocks<<<1, 32>>>(blocks);
}

// Objects of the host's.

struct Shape {
    __host__ __device__ virtual int corners() const = 0;
    __host__ __device__ virtual int area() const = 0;
};

namespace plane {
struct Square : Shape {
    int side = 3;
    __host__ __device__ int corners() const override {
        return 4;
    }
    __host__ __device__ int area() const override {
        return side * side;
    }
};
} // namespace plane

__global__ void build_square(void *where) {
    new (where) plane::Square;
}

__global__ void measure(const Shape *shape, int *out) {
    // vtable_managed: error host-pointer object of class plane::Square that was built on the host
    *out = shape->area();
}

struct Base {
    int value = 1;
};
struct Derived : virtual Base {};

__global__ void read_base(const Derived *object, int *out) {
    // vtable_of_virtual_base: error host-pointer object of class Derived that was built on the host
    *out = object->value;
}

static void *managed(size_t bytes) {
    void *memory;
    cudaMallocManaged(&memory, bytes);
    return memory;
}

SCENARIO(vtable_managed, cudaErrorIllegalAddress) {
    measure<<<1, 1>>>(new (managed(sizeof(plane::Square))) plane::Square, zeros<int>(1));
}

SCENARIO(vtable_of_virtual_base, cudaErrorIllegalAddress) {
    read_base<<<1, 1>>>(new (managed(sizeof(Derived))) Derived, zeros<int>(1));
}

SCENARIO(vtable_on_device, cudaSuccess) {
    plane::Square *square = zeros<plane::Square>(1);
    build_square<<<1, 1>>>(square);
    measure<<<1, 1>>>(square, zeros<int>(1));
}

template <class Body> __global__ void for_each(int count, Body body) {
    if (threadIdx.x < count)
        body(threadIdx.x);
}

struct Filter {
    int weights[8] = {};

    void apply(int *out) const {
        // this_captured: error host-pointer that the lambda has captured: `this`
        for_each<<<1, 8>>>(8, [out, this] __device__(int i) { out[i] = weights[i]; });
    }

    void apply_copy(int *out) const {
        for_each<<<1, 8>>>(8, [out, *this] __device__(int i) { out[i] = weights[i]; });
    }
};

SCENARIO(this_captured, cudaErrorIllegalAddress) {
    (new Filter)->apply(zeros<int>(8));
}

SCENARIO(this_copied, cudaSuccess) {
    Filter().apply_copy(zeros<int>(8));
}

void clear_through_lambda(int *array) {
    // host_array_captured: error host-pointer which the device cannot reach
    for_each<<<1, 8>>>(8, [=] __device__(int i) { array[i] = 0; });
}

SCENARIO(host_array_captured, cudaErrorIllegalAddress) {
    static int array[8];
    clear_through_lambda(array);
}

// Indices that wrap round.

__global__ void set_cell(float *matrix, int row, int column, int width) {
    // index_overflows: error out-of-bounds it should be 2500000007, and is -1794967289
    matrix[row * width + column] = 1;
}

__global__ void set_wide_cell(float *matrix, int row, int column, int width) {
    matrix[(size_t)row * width + column] = 1;
}

__global__ void set_byte(char *bytes, int index) {
    // index_overflows_on_host: error bad-address it should be 2500000000
    bytes[index] = 1;
}

__global__ void resample(int *out, int position, int from, int to) {
    // product_overflows: error out-of-bounds it should be 30, and is -12
    out[position * to / from] = 1;
}

__global__ void shift(int *data) {
    // index_below_zero: error bad-address which is what -1 wraps round to as an unsigned int
    data[threadIdx.x - 1] = 1;
}

template <class T> T *untouched(size_t count) {
    T *array;
    cudaMalloc(&array, count * sizeof(T));
    return array;
}

SCENARIO(index_overflows, cudaErrorIllegalAddress) {
    set_cell<<<1, 1>>>(untouched<float>(2600000000), 50000, 7, 50000);
}

SCENARIO(index_is_wide, cudaSuccess) {
    set_wide_cell<<<1, 1>>>(untouched<float>(2600000000), 50000, 7, 50000);
}

SCENARIO(index_overflows_on_host, cudaErrorIllegalAddress) {
    set_byte<<<1, 1>>>(untouched<char>(2600000000), (int)2500000000);
}

SCENARIO(product_overflows, cudaSuccess) {
    resample<<<1, 1>>>(zeros<int>(100), 30000000, 100000000, 100);
}

SCENARIO(index_below_zero, cudaErrorIllegalAddress) {
    shift<<<1, 32>>>(zeros<int>(32));
}

// Several names for dynamic shared memory.

extern __shared__ float sums[];
extern __shared__ int counts[];

__global__ void average(float *out, int counts_at) {
    sums[threadIdx.x] = out[threadIdx.x];
    // arrays_overlap: warning shared-alias store to `counts` overwrites a value of `sums`
    counts[counts_at + threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    out[threadIdx.x] = sums[31 - threadIdx.x] / counts[counts_at + threadIdx.x];
}

__device__ __noinline__ void stage(int *tile, int at, int value) {
    // arrays_overlap_in_helper: warning shared-alias `right` overwrites a value of `left`
    tile[at] = value;
}

__global__ void subtract_tiles(int *out) {
    extern __shared__ int left[], right[];
    stage(left, threadIdx.x, 5);
    stage(right, threadIdx.x, 3);
    out[threadIdx.x] = left[threadIdx.x] - right[threadIdx.x];
}

__global__ void take_turns(float *out) {
    sums[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    const float sum = sums[31 - threadIdx.x];
    __syncthreads();
    counts[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = sum + counts[31 - threadIdx.x];
}

__global__ void clear_sign_bits(float *out) {
    sums[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    counts[31 - threadIdx.x] &= INT_MAX;
    __syncthreads();
    out[threadIdx.x] = sums[threadIdx.x];
}

SCENARIO(arrays_overlap, cudaSuccess) {
    average<<<1, 32, 256>>>(zeros<float>(32), 0);
}

SCENARIO(arrays_overlap_in_helper, cudaSuccess) {
    subtract_tiles<<<1, 32, 256>>>(zeros<int>(32));
}

SCENARIO(arrays_share_on_purpose, cudaSuccess) {
    average<<<1, 32, 256>>>(zeros<float>(32), 32);
    take_turns<<<1, 32, 128>>>(zeros<float>(32));
    clear_sign_bits<<<1, 32, 128>>>(zeros<float>(32));
}

// Fills.

SCENARIO(fill_with_numbers, cudaSuccess) {
    struct {
        int *distances;
        double *weights;
    } graph;
    cudaMalloc(&graph.distances, 64);
    cudaMalloc(&graph.weights, 64);
    // fill_with_numbers: warning fill-value each int in `graph.distances` becomes 16843009
    cudaMemset(graph.distances, 1, 64);
    // fill_with_numbers: warning fill-value given 2147483647, which does not fit a byte
    cudaMemsetAsync(graph.distances, INT_MAX, 64);
    // fill_with_numbers: warning fill-value sets every byte to 2, so each double
    cudaMemset2D(graph.weights, 32, 2.0, 16, 2);
    // fill_with_numbers: warning fill-value is to set 0 bytes to 4096
    cudaMemset(graph.weights, 4096, 0);
}

SCENARIO(fill_with_bytes, cudaSuccess) {
    int *numbers;
    bool *flags;
    cudaMalloc(&numbers, 64);
    cudaMalloc(&flags, 64);
    for (int value : {0, -1, 0xff, 0x7f, 0x3f, 0xcd, -0x80, 0x3f3f3f3f})
        cudaMemset(numbers, value, 64);
    cudaMemset(flags, 1, 64);
}

// Fetches.

static cudaTextureObject_t texture_of(cudaChannelFormatDesc format, cudaExtent extent,
                                      cudaTextureReadMode mode = cudaReadModeElementType) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent);
    static char texels[4 * 4 * 4 * 4];
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels, 16, 4, 4);
    copy.dstArray = resource.res.array.array;
    copy.extent = {extent.width, extent.height, extent.depth ? extent.depth : 1};
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaTextureDesc description = {};
    description.readMode = mode;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    return texture;
}

__global__ void index_texture(cudaTextureObject_t texture, float *out) {
    // array_indexed: error bad-fetch uses tex1Dfetch, which is for linear memory
    *out = tex1Dfetch<float>(texture, 1);
}

__global__ void sample_plane(cudaTextureObject_t texture, float *out) {
    // volume_as_plane: error bad-fetch for another shape of texture
    // bytes_as_floats: error bad-fetch asks for floats from a texture that gives integers
    // ints_as_floats: warning bad-fetch gets their bits, not their values
    *out = tex2D<float>(texture, 1, 1);
}

SCENARIO(array_indexed, cudaSuccess) {
    index_texture<<<1, 1>>>(texture_of(cudaCreateChannelDesc<float>(), {4, 4}), zeros<float>(1));
}

SCENARIO(volume_as_plane, cudaSuccess) {
    sample_plane<<<1, 1>>>(texture_of(cudaCreateChannelDesc<float>(), {4, 4, 4}), zeros<float>(1));
}

SCENARIO(bytes_as_floats, cudaSuccess) {
    sample_plane<<<1, 1>>>(texture_of(cudaCreateChannelDesc<char>(), {4, 4}), zeros<float>(1));
}

SCENARIO(ints_as_floats, cudaSuccess) {
    sample_plane<<<1, 1>>>(texture_of(cudaCreateChannelDesc<int>(), {4, 4}), zeros<float>(1));
}

SCENARIO(bytes_normalised, cudaSuccess) {
    sample_plane<<<1, 1>>>(
        texture_of(cudaCreateChannelDesc<char>(), {4, 4}, cudaReadModeNormalizedFloat),
        zeros<float>(1));
}
