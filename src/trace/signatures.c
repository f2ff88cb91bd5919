#include "trace/signatures.h"

#define PLAIN EFFECT_NONE, 0
#define CREATES(kind) EFFECT_CREATES, OBJECT_##kind
#define DESTROYS(kind) EFFECT_DESTROYS, OBJECT_##kind
#define CREATES_PITCHED EFFECT_CREATES_PITCHED, OBJECT_DEVICE

#define COPY "{pointer}, {pointer}, {size}"
#define COPY_2D "{pointer}, dpitch={size}, {pointer}, spitch={size}, width={size}, height={size}"
#define SET "{pointer}, {int}, {size}"
#define SET_2D "{pointer}, pitch={size}, {int}, width={size}, height={size}"
#define PITCHED "{&pointer}, &pitch{}, width={size}, height={size}"
#define TO_SYMBOL "{symbol}, {pointer}, {size}, offset={size}, {copy}"
#define FROM_SYMBOL "{pointer}, {symbol}, {size}, offset={size}, {copy}"
#define VECTOR "{pointer}, {int}"
#define MATRIX_COPY "rows={int}, cols={int}, {int}, {pointer}, lda={int}, {pointer}, ldb={int}"
#define GEMM "{handle}, {operation}, {operation}, m={int}, n={int}, k={int}"

// The first match counts. A call's format is followed by what it does to the program's objects.
// clang-format off
#define GEMM_OF(scalar) \
    GEMM ", alpha=" scalar ", {pointer}, lda={int}, {pointer}, ldb={int}, beta=" scalar \
    ", {pointer}, ldc={int}"
#define STRIDED_GEMM_OF(scalar) \
    GEMM ", alpha=" scalar ", {pointer}, lda={int}, strideA={long}, {pointer}, ldb={int}, " \
    "strideB={long}, beta=" scalar ", {pointer}, ldc={int}, strideC={long}, batchCount={int}"
#define GEAM_OF(scalar) \
    "{handle}, {operation}, {operation}, m={int}, n={int}, alpha=" scalar ", {pointer}, " \
    "lda={int}, beta=" scalar ", {pointer}, ldb={int}, {pointer}, ldc={int}"
#define GEMV_OF(scalar) \
    "{handle}, {operation}, m={int}, n={int}, alpha=" scalar ", {pointer}, lda={int}, " VECTOR \
    ", beta=" scalar ", " VECTOR

// The routines of cuBLAS for one type: S and {float}, or D and {double}.
#define BLAS(type, scalar) \
    {"cublas" type "axpy",        "{handle}, n={int}, alpha=" scalar ", " VECTOR ", " VECTOR, PLAIN}, \
    {"cublas" type "scal",        "{handle}, n={int}, alpha=" scalar ", " VECTOR, PLAIN}, \
    {"cublas" type "gemv",        GEMV_OF(scalar), PLAIN}, \
    {"cublas" type "geam",        GEAM_OF(scalar), PLAIN}, \
    {"cublas" type "gemm",        GEMM_OF(scalar), PLAIN}, \
    {"cublas" type "gemmBatched", GEMM_OF(scalar) ", batchCount={int}", PLAIN}, \
    {"cublas" type "gemmStridedBatched", STRIDED_GEMM_OF(scalar), PLAIN}

static const CallSignature signatures[] = {
    // The runtime: memory.
    {"cudaMalloc",                "{&pointer}, {size}", CREATES(DEVICE)},
    {"cudaMallocAsync",           "{&pointer}, {size}, {stream}", CREATES(DEVICE)},
    {"cudaMallocFromPoolAsync",   "{&pointer}, {size}, pool{}, {stream}", CREATES(DEVICE)},
    {"cudaMallocPitch",           PITCHED, CREATES_PITCHED},
    {"cudaMallocHost",            "{&pointer}, {size}", CREATES(PINNED)},
    {"cudaHostAlloc",             "{&pointer}, {size}{flags}", CREATES(PINNED)},
    {"cudaMallocManaged",         "{&pointer}, {size}", CREATES(MANAGED)},
    {"cudaFree",                  "{pointer}", DESTROYS(DEVICE)},
    {"cudaFreeAsync",             "{pointer}, {stream}", DESTROYS(DEVICE)},
    {"cudaFreeHost",              "{pointer}", DESTROYS(PINNED)},
    {"cudaHostRegister",          "{pointer}, {size}{flags}", PLAIN},
    {"cudaHostUnregister",        "{pointer}", PLAIN},
    {"cudaHostGetDevicePointer",  "{&pointer}, {pointer}", PLAIN},
    {"cudaPointerGetAttributes",  "&attributes{}, {pointer}", PLAIN},
    {"cudaMemPrefetchAsync",      "{pointer}, {size}, ...", PLAIN},
    {"cudaMemAdvise",             "{pointer}, {size}, ...", PLAIN},
    {"cudaMemcpy",                COPY ", {copy}", PLAIN},
    {"cudaMemcpyAsync",           COPY ", {copy}, {stream}", PLAIN},
    {"cudaMemcpy2D",              COPY_2D ", {copy}", PLAIN},
    {"cudaMemcpy2DAsync",         COPY_2D ", {copy}, {stream}", PLAIN},
    {"cudaMemcpyToSymbol",        TO_SYMBOL, PLAIN},
    {"cudaMemcpyToSymbolAsync",   TO_SYMBOL ", {stream}", PLAIN},
    {"cudaMemcpyFromSymbol",      FROM_SYMBOL, PLAIN},
    {"cudaMemcpyFromSymbolAsync", FROM_SYMBOL ", {stream}", PLAIN},
    {"cudaGetSymbolAddress",      "&address{}, {symbol}", PLAIN},
    {"cudaGetSymbolSize",         "&size{}, {symbol}", PLAIN},
    {"cudaMemset",                SET, PLAIN},
    {"cudaMemsetAsync",           SET ", {stream}", PLAIN},
    {"cudaMemset2D",              SET_2D, PLAIN},
    {"cudaMemset2DAsync",         SET_2D ", {stream}", PLAIN},

    // Devices and kernels.
    {"cudaSetDevice",             "{int}", PLAIN},
    {"cudaGetDeviceProperties",   "&properties{}, {int}", PLAIN},
    {"cudaDeviceGetAttribute",    "&value{}, attribute={int}, {int}", PLAIN},
    {"cudaDeviceSetLimit",        "{limit}, {size}", PLAIN},
    {"cudaDeviceGetLimit",        "&value{}, {limit}", PLAIN},
    {"cudaFuncSetAttribute",      "{symbol}, attribute={int}, {int}", PLAIN},
    {"cudaFuncGetAttributes",     "&attributes{}, {symbol}", PLAIN},
    {"cudaGetFuncBySymbol",       "&function{}, {symbol}", PLAIN},
    {"cu*OccupancyMaxActiveBlocksPerMultiprocessor*",
                                  "&blocks{}, {symbol}, {int}, {size}", PLAIN},

    // Streams, events and graphs, of the runtime and the driver alike.
    {"cudaStreamCreate",          "{&stream}", CREATES(STREAM)},
    {"cu*StreamCreateWithPriority", "{&stream}{flags}, priority={int}", CREATES(STREAM)},
    {"cudaStreamCreateWithFlags", "{&stream}{flags}", CREATES(STREAM)},
    {"cuStreamCreate",            "{&stream}{flags}", CREATES(STREAM)},
    {"cu*StreamDestroy",          "{stream}", DESTROYS(STREAM)},
    {"cu*StreamSynchronize",      "{stream}", PLAIN},
    {"cu*StreamQuery",            "{stream}", PLAIN},
    {"cu*StreamWaitEvent",        "{stream}, {event}{flags}", PLAIN},
    {"cu*StreamBeginCapture",     "{stream}, mode={int}", PLAIN},
    {"cu*StreamEndCapture",       "{stream}, {&graph}", PLAIN},
    {"cudaEventCreate",           "{&event}", CREATES(EVENT)},
    {"cudaEventCreateWithFlags",  "{&event}{flags}", CREATES(EVENT)},
    {"cuEventCreate",             "{&event}{flags}", CREATES(EVENT)},
    {"cu*EventDestroy",           "{event}", DESTROYS(EVENT)},
    {"cu*EventRecord",            "{event}, {stream}", PLAIN},
    {"cu*EventSynchronize",       "{event}", PLAIN},
    {"cu*EventQuery",             "{event}", PLAIN},
    {"cu*EventElapsedTime",       "&milliseconds{}, {event}, {event}", PLAIN},
    {"cu*GraphCreate",            "{&graph}", CREATES(GRAPH)},
    {"cu*GraphInstantiate*",      "{&graph}, {graph}", CREATES(GRAPH)},
    {"cu*GraphLaunch",            "{graph}, {stream}", PLAIN},
    {"cu*GraphDestroy",           "{graph}", DESTROYS(GRAPH)},
    {"cu*GraphExecDestroy",       "{graph}", DESTROYS(GRAPH)},

    // The driver.
    {"cuInit",                    "{int}", PLAIN},
    {"cuDeviceGet",               "&device{}, {int}", PLAIN},
    {"cuDevicePrimaryCtxRetain",  "{&context}, {int}", PLAIN},
    {"cuCtxCreate",               "{&context}, ...", CREATES(CONTEXT)},
    {"cuCtxSetCurrent",           "{context}", PLAIN},
    {"cuCtxDestroy",              "{context}", DESTROYS(CONTEXT)},
    {"cuModuleLoad",              "{&module}, {string}", CREATES(MODULE)},
    {"cuModuleLoad*",             "{&module}, {pointer}", CREATES(MODULE)},
    {"cuModuleUnload",            "{module}", DESTROYS(MODULE)},
    {"cuModuleGetFunction",       "&function{}, {module}, {string}", PLAIN},
    {"cuMemAlloc",                "{&pointer}, {size}", CREATES(DEVICE)},
    {"cuMemAllocAsync",           "{&pointer}, {size}, {stream}", CREATES(DEVICE)},
    {"cuMemAllocPitch",           PITCHED, CREATES_PITCHED},
    {"cuMemAllocHost",            "{&pointer}, {size}", CREATES(PINNED)},
    {"cuMemHostAlloc",            "{&pointer}, {size}{flags}", CREATES(PINNED)},
    {"cuMemAllocManaged",         "{&pointer}, {size}", CREATES(MANAGED)},
    {"cuMemFree",                 "{pointer}", DESTROYS(DEVICE)},
    {"cuMemFreeAsync",            "{pointer}, {stream}", DESTROYS(DEVICE)},
    {"cuMemFreeHost",             "{pointer}", DESTROYS(PINNED)},
    {"cuMemcpy",                  COPY, PLAIN},
    {"cuMemcpyAsync",             COPY ", {stream}", PLAIN},
    {"cuMemcpyHtoD",              COPY, PLAIN},
    {"cuMemcpyDto?",              COPY, PLAIN},
    {"cuMemcpyHtoDAsync",         COPY ", {stream}", PLAIN},
    {"cuMemcpyDto?Async",         COPY ", {stream}", PLAIN},
    {"cuMemsetD8",                SET, PLAIN},
    {"cuMemsetD32",               SET, PLAIN},

    // cuBLAS.
    {"cublasCreate",              "{&handle}", CREATES(HANDLE)},
    {"cublasDestroy",             "{handle}", DESTROYS(HANDLE)},
    {"cublasSetStream",           "{handle}, {stream}", PLAIN},
    {"cublasSetPointerMode",      "{handle}, {pointer-mode}", PLAIN},
    {"cublas?etVector",           "n={int}, {int}, " VECTOR ", " VECTOR, PLAIN},
    {"cublas?etMatrix",           MATRIX_COPY, PLAIN},
    {"cublas?dot",                "{handle}, n={int}, " VECTOR ", " VECTOR ", {pointer}", PLAIN},
    {"cublas?nrm2",               "{handle}, n={int}, " VECTOR ", {pointer}", PLAIN},
    {"cublas?asum",               "{handle}, n={int}, " VECTOR ", {pointer}", PLAIN},
    {"cublasI?am??",              "{handle}, n={int}, " VECTOR ", {pointer}", PLAIN},
    {"cublas?copy",               "{handle}, n={int}, " VECTOR ", " VECTOR, PLAIN},
    {"cublas?swap",               "{handle}, n={int}, " VECTOR ", " VECTOR, PLAIN},
    BLAS("S", "{float}"),
    BLAS("D", "{double}"),
    BLAS("?", "{pointer}"),
    {"cublasGemm*Ex",             GEMM ", ...", PLAIN},
};
// clang-format on

const CallSignature *signature_find(const char *api) {
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++)
        if (g_pattern_match_simple(signatures[i].api, api))
            return &signatures[i];
    return NULL;
}

void signature_note_creation(const CallSignature *signature, const Registers *registers) {
    if (signature->effect == EFFECT_CREATES)
        object_created(signature->kind, argument_result(registers, 0), argument_word(registers, 1));
    if (signature->effect == EFFECT_CREATES_PITCHED)
        object_created(signature->kind, argument_result(registers, 0),
                       argument_result(registers, 1) * argument_word(registers, 3));
}

void signature_note_destruction(const CallSignature *signature, const Registers *registers) {
    if (signature->effect == EFFECT_DESTROYS)
        object_destroyed(signature->kind, argument_word(registers, 0));
}
