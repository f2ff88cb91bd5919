// A texture's reads are checked like any others, and a texture that an H100 refuses is refused.
#include "scenario.cuh"

__global__ void fetch(cudaTextureObject_t texture, int *out) {
    // texture_past_allocation: error out-of-bounds reads 4 bytes
    // texture_unwritten: error uninitialised nothing has written
    // texture_destroyed: error bad-fetch object that was destroyed or never made
    out[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x) + 1;
}

static cudaTextureObject_t texture_over(int *data, size_t count, bool normalised = false) {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {data, cudaCreateChannelDesc<int>(), count * sizeof(int)};
    cudaTextureDesc description = {};
    description.readMode = normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaTextureObject_t texture = 0;
    // texture_misaligned: error failed-call multiple of 512 bytes
    // texture_normalised: error failed-call cudaErrorInvalidNormSetting
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    return texture;
}

SCENARIO(past_texture, cudaSuccess) {
    cudaTextureObject_t texture = texture_over(zeros<int>(16), 16);
    fetch<<<1, 32>>>(texture, zeros<int>(32));
    cudaDestroyTextureObject(texture);
}

SCENARIO(texture_past_allocation, cudaSuccess) {
    fetch<<<1, 32>>>(texture_over(zeros<int>(16), 32), zeros<int>(32));
}

SCENARIO(texture_unwritten, cudaSuccess) {
    int *data = nullptr;
    cudaMalloc(&data, 32 * sizeof(int));
    int *out = zeros<int>(32), on_host[32];
    fetch<<<1, 32>>>(texture_over(data, 32), out);
    cudaMemcpy(on_host, out, sizeof on_host, cudaMemcpyDeviceToHost);
}

SCENARIO(texture_destroyed, cudaSuccess) {
    cudaTextureObject_t texture = texture_over(zeros<int>(32), 32);
    cudaDestroyTextureObject(texture);
    fetch<<<1, 32>>>(texture, zeros<int>(32));
}

SCENARIO(texture_misaligned, cudaSuccess) {
    texture_over(zeros<int>(32) + 4, 16);
}

SCENARIO(texture_normalised, cudaSuccess) {
    texture_over(zeros<int>(32), 32, true);
}
