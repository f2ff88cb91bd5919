// A class that owns a device array and fills it with multiples through a device lambda.
// Finding: error host-pointer that the lambda has captured: `this`
// Repair: Capture [*this]
#include <stdio.h>

template <class F> __global__ void each(F f) { f(threadIdx.x); }

struct Multiples {
    int *values;
    int base;
    void fill()
    {
#ifdef FIXED
        each<<<1, 32>>>([*this] __device__(int i) { values[i] = base * i; });
#else
        each<<<1, 32>>>([=] __device__(int i) { values[i] = base * i; }); // FAULT
#endif
    }
};

int main()
{
    Multiples m;
    int out[32] = {0};
    m.base = 7;
    cudaMalloc(&m.values, sizeof out);
    m.fill();
    cudaMemcpy(out, m.values, sizeof out, cudaMemcpyDeviceToHost);
    printf("last %d\n", out[31]);
    cudaFree(m.values);
    return 0;
}
