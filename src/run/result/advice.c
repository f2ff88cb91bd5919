// What each status that a student can meet means, and what usually causes it.
#include "run/result/explain.h"

#include <string.h>

enum { INVALID_VALUE = 1 };

typedef struct {
    int status;
    StatusAdvice advice;
} AdviceEntry;

// The runtime and the driver give one number the same meaning. Each comment is the runtime's name.
static const AdviceEntry cuda_entries[] = {
    {0, // cudaSuccess
     {"the call did what was asked",
      "For a launch this means only that the kernel was queued. If it goes wrong while it runs, a "
      "later call reports that.",
      BLAME_CALL}},
    {1, // cudaErrorInvalidValue
     {"an argument is outside what the call accepts",
      "A pointer that is NULL, freed or on the wrong side, a size that is too large, or flags that "
      "the call does not know. cudaGetLastError only repeats an earlier call's status.",
      BLAME_CALL}},
    {2, // cudaErrorMemoryAllocation
     {"there is not enough memory for the allocation",
      "A size that is negative or overflowed an int before it became a size_t, allocations in a "
      "loop that are never freed, or other programs that hold the GPU's memory.",
      BLAME_CALL}},
    {3, // cudaErrorInitializationError
     {"CUDA is not initialised, or could not be",
      "A driver call before cuInit(0), or CUDA used in the child of a fork after the parent had "
      "used it.",
      BLAME_CALL}},
    {4, // cudaErrorCudartUnloading
     {"CUDA was called while it was shutting down",
      "A global or static object frees device memory in its destructor, which runs after main has "
      "returned. Free it inside main.",
      BLAME_CALL}},
    {9, // cudaErrorInvalidConfiguration
     {"the launch asks for a grid or a block that the device cannot have",
      "More than 1024 threads in a block (x * y * z), more than 64 in its z, more than 65535 "
      "blocks in y or z, or a dimension of 0, as when n / threads rounds down. Check too that the "
      "grid comes first in <<<grid, block>>>.",
      BLAME_CALL}},
    {12, // cudaErrorInvalidPitchValue
     {"a pitch is smaller than the width of a row, or too large",
      "The pitches and the width are all in bytes. A host array's pitch is its own row's size, not "
      "the one that cudaMallocPitch returned.",
      BLAME_CALL}},
    {13, // cudaErrorInvalidSymbol
     {"the argument is not a __device__ or __constant__ variable",
      "Pass the variable itself: not its address, its name in quotes or one of its elements. To "
      "reach an element, give the call an offset.",
      BLAME_CALL}},
    {16, // cudaErrorInvalidHostPointer
     {"a pointer that must be the host's is not",
      "A device pointer in a host pointer's place, or one that was never set.", BLAME_CALL}},
    {17, // cudaErrorInvalidDevicePointer
     {"a pointer that must be the device's is not",
      "Memory from malloc or new, a pointer that was freed, or one into the middle of an "
      "allocation.",
      BLAME_CALL}},
    {18, // cudaErrorInvalidTexture
     {"the texture is not valid", "It was never created, or has been destroyed.", BLAME_CALL}},
    {20, // cudaErrorInvalidChannelDescriptor
     {"the channel descriptor describes no format that a texture can have",
      "Textures have 1, 2 or 4 channels, of 8, 16 or 32 bits each: not 3, and no doubles. "
      "cudaCreateChannelDesc<T>() makes a right one.",
      BLAME_CALL}},
    {21, // cudaErrorInvalidMemcpyDirection
     {"the direction is not one that this copy accepts",
      "The size and the direction are swapped, or a copy to a symbol says DeviceToHost, or one "
      "from a symbol HostToDevice.",
      BLAME_CALL}},
    {26, // cudaErrorInvalidFilterSetting
     {"the texture cannot be filtered in that way",
      "Linear filtering needs a texture that returns floats: use float data or "
      "cudaReadModeNormalizedFloat.",
      BLAME_CALL}},
    {27, // cudaErrorInvalidNormSetting
     {"the texture cannot be read as normalised floats",
      "Only 8-bit and 16-bit integers can. Use cudaReadModeElementType for other data.",
      BLAME_CALL}},
    {34, // cudaErrorStubLibrary
     {"the program loaded the toolkit's stub of the driver, not the driver",
      "A stubs folder is on LD_LIBRARY_PATH. It is meant for linking only.", BLAME_CALL}},
    {35, // cudaErrorInsufficientDriver
     {"NVIDIA's driver is missing, or older than this CUDA needs",
      "Compare the CUDA version that nvidia-smi shows with nvcc --version. Update the driver, or "
      "use an older toolkit or the simulator.",
      BLAME_CALL}},
    {36, // cudaErrorCallRequiresNewerDriver
     {"this call is newer than the installed driver", "Update the driver, or do without the call.",
      BLAME_CALL}},
    {46, // cudaErrorDevicesUnavailable
     {"the GPU is there but cannot be used now",
      "It is in exclusive mode and another program has it, or its memory is full. nvidia-smi shows "
      "who is using it.",
      BLAME_CALL}},
    {52, // cudaErrorMissingConfiguration
     {"a kernel was started without a grid and a block",
      "It was called like a function, perhaps through a pointer, with no <<<grid, block>>>.",
      BLAME_CALL}},
    {65, // cudaErrorLaunchMaxDepthExceeded
     {"kernels that launch kernels are nested too deeply",
      "A recursion of launches has no case that stops it, or stops too late: finish small problems "
      "in a loop.",
      BLAME_CALL}},
    {69, // cudaErrorLaunchPendingCountExceeded
     {"kernels have launched more child grids than can wait to run",
      "Every thread launches a child where one thread should. Guard the launch, or raise "
      "cudaLimitDevRuntimePendingLaunchCount.",
      BLAME_CALL}},
    {98, // cudaErrorInvalidDeviceFunction
     {"the function is not a kernel that this device can run",
      "The pointer is to a host or __device__ function, not a __global__ one, or the kernel was "
      "built for another architecture.",
      BLAME_CALL}},
    {100, // cudaErrorNoDevice
     {"no GPU was found",
      "The machine has none, CUDA_VISIBLE_DEVICES hides it, or a container or batch job was "
      "started without one.",
      BLAME_CALL}},
    {101, // cudaErrorInvalidDevice
     {"there is no GPU with that number",
      "Devices are numbered from 0 to one less than what cudaGetDeviceCount gives, so a single GPU "
      "is device 0.",
      BLAME_CALL}},
    {200, // cudaErrorInvalidKernelImage
     {"the module is not device code that the driver can load",
      "The file is not PTX, a cubin or a fatbin, was cut short, or comes from a newer CUDA than "
      "the driver's. PTX in memory must end in a NUL.",
      BLAME_CALL}},
    {201, // cudaErrorDeviceUninitialized
     {"this thread has no valid context",
      "A driver call came before cuCtxCreate or cuCtxSetCurrent, after the context was destroyed, "
      "or from a thread that never made it current.",
      BLAME_CALL}},
    {209, // cudaErrorNoKernelImageForDevice
     {"the program holds no code for this GPU",
      "-arch names an architecture newer than the card's, or -gencode left out the PTX that a "
      "newer card needs. -arch=native builds for the card at hand.",
      BLAME_CALL}},
    {214, // cudaErrorECCUncorrectable
     {"the GPU's memory failed", "This is a fault of the hardware. Tell whoever runs the machine.",
      BLAME_CALL}},
    {215, // cudaErrorUnsupportedLimit
     {"this device has no such limit",
      "cudaLimitDevRuntimeSyncDepth, for one, is gone from sm_90 and later.", BLAME_CALL}},
    {217, // cudaErrorPeerAccessUnsupported
     {"these two GPUs cannot reach each other's memory",
      "Ask cudaDeviceCanAccessPeer first, and copy with cudaMemcpyPeer if they cannot.",
      BLAME_CALL}},
    {218, // cudaErrorInvalidPtx
     {"the driver could not compile the PTX",
      "The text has an error, or targets a newer architecture than the card's. Running ptxas on it "
      "shows the line.",
      BLAME_CALL}},
    {222, // cudaErrorUnsupportedPtxVersion
     {"the PTX comes from a newer CUDA than the driver knows",
      "Build with -arch=native, so that the driver need not compile it, or update the driver.",
      BLAME_CALL}},
    {225, // cudaErrorUnsupportedDevSideSync
     {"a kernel calls cudaDeviceSynchronize, which this device does not allow",
      "Move what comes after the wait into a kernel of its own, and launch that into "
      "cudaStreamTailLaunch.",
      BLAME_CALL}},
    {301, // cudaErrorFileNotFound
     {"the file is not there",
      "A relative path is taken from the folder that the program runs in, not from the source's.",
      BLAME_CALL}},
    {304, // cudaErrorOperatingSystem
     {"the operating system refused something that CUDA asked for",
      "A limit on locked memory, open files or address space, or a sandbox that hides the GPU.",
      BLAME_CALL}},
    {400, // cudaErrorInvalidResourceHandle
     {"a stream, an event or another handle is not valid",
      "It was never created, has been destroyed or belongs to another device. For "
      "cudaEventElapsedTime, both events must have been recorded, with timing enabled.",
      BLAME_CALL}},
    {401, // cudaErrorIllegalState
     {"the call makes no sense in the present state",
      "Ending a capture that never began, or beginning one on a stream that is capturing already.",
      BLAME_CALL}},
    {500, // cudaErrorSymbolNotFound
     {"the module has nothing of that name",
      "C++ mangles a kernel's name: declare it extern \"C\", or ask for the name that the PTX "
      "shows after .entry.",
      BLAME_CALL}},
    {600, // cudaErrorNotReady
     {"the work has not finished yet",
      "From a query this is an answer, not a failure. From cudaEventElapsedTime it means that "
      "cudaEventSynchronize on the second event is missing.",
      BLAME_CALL}},
    {700, // cudaErrorIllegalAddress
     {"a kernel used an address it does not own",
      "An index past the end of a global or shared array, a host pointer given to a kernel, a "
      "pointer that is NULL, freed or never set, or a table of pointers that was never filled.",
      BLAME_KERNEL}},
    {701, // cudaErrorLaunchOutOfResources
     {"a block needs more than one multiprocessor has",
      "Its threads need too many registers between them, which is likelier in a -G build: use "
      "smaller blocks or __launch_bounds__. With the driver, the arguments may not match the "
      "kernel's parameters.",
      BLAME_CALL}},
    {702, // cudaErrorLaunchTimeout
     {"a kernel ran for so long that the system stopped it",
      "A GPU that drives a display allows a kernel a few seconds. Look for a loop that never ends, "
      "or split the work among several launches.",
      BLAME_KERNEL}},
    {704, // cudaErrorPeerAccessAlreadyEnabled
     {"peer access was enabled already", "Enable it once for each direction between two GPUs.",
      BLAME_CALL}},
    {705, // cudaErrorPeerAccessNotEnabled
     {"peer access was never enabled", "Call cudaDeviceEnablePeerAccess first.", BLAME_CALL}},
    {708, // cudaErrorSetOnActiveProcess
     {"this setting cannot change once the device is in use",
      "Make the call before any other that touches the device.", BLAME_CALL}},
    {709, // cudaErrorContextIsDestroyed
     {"the context is gone",
      "A stream, an event or memory from before cudaDeviceReset or cuCtxDestroy is used after it.",
      BLAME_CALL}},
    {710, // cudaErrorAssert
     {"an assert failed in a kernel",
      "Standard error names the condition, its line and each thread for which it was false.",
      BLAME_KERNEL}},
    {712, // cudaErrorHostMemoryAlreadyRegistered
     {"some of that host memory is pinned already",
      "cudaHostRegister twice on the same range, or on memory from cudaMallocHost.", BLAME_CALL}},
    {713, // cudaErrorHostMemoryNotRegistered
     {"that host memory is not registered",
      "cudaHostUnregister takes the very pointer that cudaHostRegister was given, once.",
      BLAME_CALL}},
    {714, // cudaErrorHardwareStackError
     {"a kernel overflowed or damaged its stack",
      "Deep recursion, or a write past a local array. cudaLimitStackSize sets each thread's stack.",
      BLAME_KERNEL}},
    {715, // cudaErrorIllegalInstruction
     {"a kernel ran an instruction that was not allowed there",
      "A warp operation whose mask leaves out the calling lane, a call through a bad function "
      "pointer, or a __device__ function that ends without returning its value.",
      BLAME_KERNEL}},
    {716, // cudaErrorMisalignedAddress
     {"a kernel used an address that is not a multiple of the size it read or wrote",
      "A pointer cast to a wider type, such as float * to float4 *, at an odd offset; or arrays of "
      "different types packed into one buffer with the narrower first.",
      BLAME_KERNEL}},
    {717, // cudaErrorInvalidAddressSpace
     {"a kernel used an instruction on a kind of memory that it does not work on",
      "An atomic on a local variable, or a pointer to shared or local memory that was handed to "
      "another kernel.",
      BLAME_KERNEL}},
    {718, // cudaErrorInvalidPc
     {"a kernel jumped to an address that holds no code",
      "A function pointer taken on the host, or a virtual call on an object that the host built.",
      BLAME_KERNEL}},
    {719, // cudaErrorLaunchFailure
     {"a kernel was stopped while it ran",
      "It called __trap, used grid.sync() without a cooperative launch, or made a bad access that "
      "the device could not say more about.",
      BLAME_KERNEL}},
    {720, // cudaErrorCooperativeLaunchTooLarge
     {"a cooperative launch has more blocks than can run at once",
      "Size the grid as cudaOccupancyMaxActiveBlocksPerMultiprocessor times the number of "
      "multiprocessors, and loop over the rest of the data.",
      BLAME_CALL}},
    {800, // cudaErrorNotPermitted
     {"the call is not allowed here", "A stream's callback or host function must not call CUDA.",
      BLAME_CALL}},
    {801, // cudaErrorNotSupported
     {"this device or system lacks the feature",
      "cudaDeviceGetAttribute tells what a device has. WSL, for one, lacks parts of managed "
      "memory.",
      BLAME_CALL}},
    {803, // cudaErrorSystemDriverMismatch
     {"the driver's library and its kernel module are different versions",
      "The driver was updated, and the machine has not been restarted since.", BLAME_CALL}},
    {900, // cudaErrorStreamCaptureUnsupported
     {"the call is not allowed while a stream is being captured",
      "Allocating, freeing or synchronising between cudaStreamBeginCapture and "
      "cudaStreamEndCapture, or capturing the default stream.",
      BLAME_CALL}},
    {901, // cudaErrorStreamCaptureInvalidated
     {"an earlier error spoiled the capture",
      "Mend the first call that failed after cudaStreamBeginCapture.", BLAME_CALL}},
    {903, // cudaErrorStreamCaptureUnmatched
     {"the capture was ended in another stream than it began in",
      "Give cudaStreamEndCapture the stream that cudaStreamBeginCapture had.", BLAME_CALL}},
    {904, // cudaErrorStreamCaptureUnjoined
     {"a stream that branched off during the capture never came back",
      "Before the capture ends, record an event in that stream and make the first one wait for it.",
      BLAME_CALL}},
    {906, // cudaErrorStreamCaptureImplicit
     {"the default stream was used during a capture",
      "A launch or a copy does not name the stream that is being captured.", BLAME_CALL}},
    {912, // cudaErrorInvalidClusterSize
     {"the cluster's size does not suit the launch",
      "Each dimension of the grid must be a multiple of the cluster's, and a cluster has at most 8 "
      "blocks.",
      BLAME_CALL}},
    {999, // cudaErrorUnknown
     {"the driver failed and did not say why",
      "This is seldom the program's doing. It often follows a laptop's sleep or a driver's update, "
      "and a restart mends it.",
      BLAME_CALL}},
};

static const AdviceEntry cublas_entries[] = {
    {0, // CUBLAS_STATUS_SUCCESS
     {"cuBLAS accepted the call",
      "It checks that the sizes agree with each other, not that they describe your arrays: it "
      "reads every matrix column by column.",
      BLAME_CALL}},
    {1, // CUBLAS_STATUS_NOT_INITIALIZED
     {"the handle is not ready for use",
      "cublasCreate was never called or failed, or the handle was destroyed. cublasCreate itself "
      "gives this when the device cannot be used.",
      BLAME_UNCERTAIN}},
    {3, // CUBLAS_STATUS_ALLOC_FAILED
     {"cuBLAS could not get the memory that it needs",
      "The device's memory is full, often of handles that a loop creates and never destroys.",
      BLAME_UNCERTAIN}},
    {7, // CUBLAS_STATUS_INVALID_VALUE
     {"an argument is outside what the routine accepts",
      "Most often a leading dimension is too small. cuBLAS is column-major, so each one must be at "
      "least the number of rows of its matrix as stored, before any transpose. cuBLAS prints the "
      "number of the parameter, counting from the one after the handle.",
      BLAME_CALL}},
    {8, // CUBLAS_STATUS_ARCH_MISMATCH
     {"the routine needs a feature that this GPU lacks",
      "Half precision or tensor cores on an older card, or a card that this CUDA has dropped.",
      BLAME_CALL}},
    {11, // CUBLAS_STATUS_MAPPING_ERROR
     {"a copy to or from the device failed",
      "In cublasSetVector, cublasGetMatrix and their like: swapped host and device pointers, or "
      "sizes past the end of the allocation.",
      BLAME_UNCERTAIN}},
    {13, // CUBLAS_STATUS_EXECUTION_FAILED
     {"cuBLAS could not run its kernel",
      "An earlier kernel has faulted, or this one did: a matrix is in host memory, or is smaller "
      "than its sizes say.",
      BLAME_UNCERTAIN}},
    {14, // CUBLAS_STATUS_INTERNAL_ERROR
     {"something that cuBLAS does for itself failed",
      "An earlier kernel has faulted, or a pointer does not suit the handle's pointer mode.",
      BLAME_UNCERTAIN}},
    {15, // CUBLAS_STATUS_NOT_SUPPORTED
     {"cuBLAS has no routine for these arguments",
      "A mix of data types, compute type or alignment that its manual does not list.", BLAME_CALL}},
};

StatusAdvice status_advice(StatusFamily family, int status) {
    const bool cublas = family == STATUS_CUBLAS;
    const AdviceEntry *entries = cublas ? cublas_entries : cuda_entries;
    const size_t count = cublas ? G_N_ELEMENTS(cublas_entries) : G_N_ELEMENTS(cuda_entries);
    for (size_t i = 0; i < count; i++)
        if (entries[i].status == status)
            return entries[i].advice;

    const char *words = status_string(family, status);
    return (StatusAdvice){
        words ? words : "this status is newer than cudalab",
        "Course programs seldom meet it. The call's entry in NVIDIA's reference manual says when "
        "it is returned.",
        BLAME_CALL,
    };
}

// Nearly any call can give cudaErrorInvalidValue, and each kind for reasons of its own.
static const char *causes_of_invalid_value(const Call *call) {
    if (call->kernel)
        return "More than 1024 threads in a block (x * y * z), a dimension of 0, too much shared "
               "memory, or a missing argument.";
    if (strstr(call->api, "Memcpy"))
        return "A size larger than the allocation, a direction that does not match the pointers, "
               "or a pointer that is NULL or was freed.";
    if (strstr(call->api, "Free"))
        return "A pointer that the matching allocator did not return, or one that was freed "
               "before.";
    return NULL;
}

StatusAdvice call_advice(const Call *call) {
    StatusAdvice advice = status_advice(call->family, call->status);
    const bool invalid = call->family != STATUS_CUBLAS && call->status == INVALID_VALUE;
    if (invalid && causes_of_invalid_value(call))
        advice.causes = causes_of_invalid_value(call);
    return advice;
}
