// Looks up postage rates through a texture that is bound to ordinary device memory.
// Finding: error bad-fetch which only tex1Dfetch can read
// Repair: Use tex1Dfetch
#include <stdio.h>

__global__ void postage(cudaTextureObject_t rates, float *out)
{
#ifdef FIXED
    out[threadIdx.x] = tex1Dfetch<float>(rates, threadIdx.x);
#else
    out[threadIdx.x] = tex1D<float>(rates, threadIdx.x); // FAULT
#endif
}

int main()
{
    float rates[32], *d_rates, *d_out;
    for (int i = 0; i < 32; i++) rates[i] = 1.5f + i;
    cudaMalloc(&d_rates, sizeof rates);
    cudaMalloc(&d_out, sizeof rates);
    cudaMemcpy(d_rates, rates, sizeof rates, cudaMemcpyHostToDevice);
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeLinear;
    res.res.linear.devPtr = d_rates;
    res.res.linear.desc = cudaCreateChannelDesc<float>();
    res.res.linear.sizeInBytes = sizeof rates;
    cudaTextureDesc how = {};
    cudaTextureObject_t tex;
    cudaCreateTextureObject(&tex, &res, &how, NULL);
    postage<<<1, 32>>>(tex, d_out);
    cudaMemcpy(rates, d_out, sizeof rates, cudaMemcpyDeviceToHost);
    printf("%.1f %.1f\n", rates[0], rates[31]);
    cudaDestroyTextureObject(tex);
    cudaFree(d_rates);
    cudaFree(d_out);
    return 0;
}
