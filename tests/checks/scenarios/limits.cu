// What the simulator lacks ends a run by name, and only once the program comes to it.
#include "scenario.cuh"

__global__ void stop_for_a_debugger(bool really) {
    if (really)
        // instruction: unsupported the PTX instruction brkpt
        asm volatile("brkpt;");
}

SCENARIO(instruction_not_reached, cudaSuccess) {
    stop_for_a_debugger<<<1, 1>>>(false);
}

SCENARIO(instruction, cudaSuccess) {
    stop_for_a_debugger<<<1, 1>>>(true);
}

__global__ void count_events(unsigned *out) {
    // special_register: unsupported the special register %pm0
    asm volatile("mov.u32 %0, %%pm0;" : "=r"(*out));
}

SCENARIO(special_register, cudaSuccess) {
    count_events<<<1, 1>>>(zeros<unsigned>(1));
}

__global__ void sign_of_product(float *value) {
    // modifier: unsupported the PTX instruction min.xorsign.abs.f32
    asm volatile("min.xorsign.abs.f32 %0, %0, %0;" : "+f"(*value));
}

SCENARIO(modifier, cudaSuccess) {
    sign_of_product<<<1, 1>>>(zeros<float>(1));
}

SCENARIO(call, cudaSuccess) {
    cudaIpcMemHandle_t handle;
    // call: unsupported cudaIpcGetMemHandle
    cudaIpcGetMemHandle(&handle, zeros<int>(1));
}
