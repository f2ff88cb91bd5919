format: 2
title: Calling cuBLAS from a kernel
summary: An old program meets today's CUDA, where a kernel can launch work but never wait for it.
files: [kernels/device_sgemm.cuh]
limits: {seconds: 30, output_kb: 64}
cases: # alpha
  - args: []
  - args: [{from: 3, to: 99}]
steps:
  - title: An architecture from 2010
    symptom: The build fails before it reads the source, because nvcc no longer knows sm_20.
    repair: Take -arch=sm_20 out of the flags on the first line.
    hints:
      - The message has no line number. What else does nvcc read besides the code?
      - The first line of the file holds its build flags, and you may edit them.
      - Delete -arch=sm_20 from line 1. The lab then builds for the GPU that it runs on.
    expect:
      - outcome: build-failed
        build_error:
          - Unsupported gpu architecture 'sm_20'
          - Value 'sm_20' is not defined for option 'gpu-architecture' # early CUDA 12

  - title: cuBLAS is for the host
    patch: 02-drop-the-architecture.patch
    symptom: The build fails at cublasCreate, which has no code that a kernel could call.
    repair: >-
      Call device_sgemm from device_sgemm.cuh instead. It only starts the product, so wait for it
      as the old guides do, with cudaDeviceSynchronize.
    hints:
      - On which processor does the function that nvcc names run?
      - No flag helps, as CUDA 10 removed device-side cuBLAS. Read device_sgemm.cuh.
      - >-
        Include "device_sgemm.cuh", drop the handle, and call device_sgemm with the rest of
        cublasSgemm's arguments.
    expect:
      - outcome: build-failed
        build_error:
          - calling a __host__ function("cublasCreate_v2") from a __global__ function
          - Unresolved extern function 'cublasCreate_v2' # CUDA 12
          - Undefined reference to 'cublasCreate_v2' # CUDA 12, with -rdc=true

  - title: A launch from a kernel needs linking
    patch: 03-device-sgemm.patch
    symptom: >-
      The build fails inside the header: a launch from a kernel requires separate compilation
      mode.
    repair: Add -rdc=true and -lcudadevrt to the flags.
    hints:
      - The header is right. Read what its first comment asks of the build.
      - Separate compilation mode is nvcc's name for relocatable device code.
      - 'Make line 1 "// nvcc: -rdc=true -lcudadevrt -lcublas".'
    expect:
      - outcome: build-failed
        build_error:
          - kernel launch from __device__ or __global__ functions requires separate compilation mode

  - title: A kernel cannot wait
    patch: 04-relocatable-code.patch
    symptom: The build fails at cudaDeviceSynchronize, which only the host may call since CUDA 12.
    repair: It is tempting to delete the line that nvcc objects to. The next step tries that.
    hints:
      - What did the wait protect? Look at the line after it.
      - A parent cannot wait for its child, but it can queue work to start once both have finished.
      - >-
        Remove the wait, make take_trace __global__, and launch it with
        <<<1, 1, 0, cudaStreamTailLaunch>>>.
    expect:
      - outcome: build-failed
        build_error:
          - calling a __host__ function("cudaDeviceSynchronize") from a __global__ function

  - title: Deleting the wait
    patch: 05-delete-the-wait.patch
    detour: true
    symptom: >-
      It builds, every call succeeds and C is right, but the trace is 0: the parent read C before
      the child grid had run.
    repair: Make take_trace a kernel, and launch it into cudaStreamTailLaunch.
    hints:
      - C is right when the host reads it. Was it right when take_trace read it?
      - A launch returns at once, in a kernel as on the host. Which stream runs last of all?
      - Make take_trace __global__, and launch it with <<<1, 1, 0, cudaStreamTailLaunch>>>.
    guide:
      line: sum += job->c[i * N + i]
      array: job->c
      width: 16
      order: columns
      says: >-
        The parent is about to add up the diagonal of C, which is still all zeros: the child that
        computes C is launched, but has not run. Press `g` to go on to the child, and then `o` to see
        C filled, too late.
    expect:
      - outcome: exited
        findings: [race]
        prints: [256 of 256 values match host cuBLAS]
        output: undefined
