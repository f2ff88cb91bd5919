// The runtime's graphs, captured from streams or built node by node.
#include "shim/capture.h"
#include "shim/copy.h"
#include "shim/cudart/runtime.h"

Status cudaStreamBeginCapture(void *stream, CaptureMode mode) {
    return DEVICE_CALL(capture_begin(queue_named(stream), mode));
}
PER_THREAD_TWIN(cudaStreamBeginCapture, _ptsz);

Status cudaStreamEndCapture(void *stream, Graph **graph) {
    return DEVICE_CALL(capture_end(queue_named(stream), graph));
}
PER_THREAD_TWIN(cudaStreamEndCapture, _ptsz);

Status cudaStreamIsCapturing(void *stream, CaptureState *state) {
    return DEVICE_CALL(capture_state(queue_named(stream), state));
}
PER_THREAD_TWIN(cudaStreamIsCapturing, _ptsz);

Status cudaGraphCreate(Graph **graph, uint32_t flags) {
    return DEVICE_CALL(flags == 0 ? ANSWER(graph, graph_new()) : cudaErrorInvalidValue);
}

Status cudaGraphDestroy(Graph *graph) {
    return DEVICE_CALL(graph_destroy(graph));
}

Status cudaGraphGetNodes(const Graph *graph, Node **nodes, size_t *count) {
    return DEVICE_CALL(graph_list_nodes(graph, nodes, count));
}

static Status add_edges(Graph *graph, Node *const *from, Node *const *to, const uint64_t *kinds,
                        size_t count) {
    for (size_t i = 0; kinds && i < count; i++)
        if (kinds[i] != 0)
            shim_unsupported("a graph's edges other than the default kind");
    return graph_add_edges(graph, from, to, count);
}

Status cudaGraphAddDependencies_v2(Graph *graph, Node *const *from, Node *const *to,
                                   const uint64_t *kinds, size_t count) {
    return DEVICE_CALL(add_edges(graph, from, to, kinds, count));
}

// Before CUDA 13 there are no kinds, and the count comes in their place.
Status cudaGraphAddDependencies(Graph *graph, Node *const *from, Node *const *to,
                                const uint64_t *kinds, size_t count) {
    return RUNTIME_MAJOR < 13 ? cudaGraphAddDependencies_v2(graph, from, to, NULL, (size_t)kinds)
                              : cudaGraphAddDependencies_v2(graph, from, to, kinds, count);
}

// cudaKernelNodeParams, cudaMemsetParams and cudaHostNodeParams.
typedef struct {
    const void *function;
    Dim3 grid, block;
    uint32_t shared;
    void **arguments;
    void **extra;
} KernelNode;

typedef struct {
    uint64_t address;
    size_t pitch;
    uint32_t value;
    uint32_t element_size;
    size_t width; // in elements
    size_t height;
} FillNode;

typedef struct {
    void (*function)(void *);
    void *data;
} HostNode;

static Status draft_kernel(const KernelNode *kernel, const Queue *queue) {
    if (kernel->extra)
        shim_unsupported("a kernel node's `extra` arguments");
    return runtime_launch(kernel->function, (Shape){kernel->grid, kernel->block, kernel->shared},
                          kernel->arguments, queue, false);
}

static Status draft_fill(const FillNode *fill, const Queue *queue) {
    const uint32_t size = fill->element_size;
    if (size != 1 && size != 2 && size != 4)
        return shim_explain(cudaErrorInvalidValue, "elementSize is %u, and must be 1, 2 or 4",
                            size);
    const uint64_t width = rows_span((Rows){0, size, size, fill->width});
    const Rows rows = {fill->address, width, fill->height > 1 ? fill->pitch : width, fill->height};
    return copy_fill(rows, fill->value, size, (Timing){queue, true});
}

// A copy or fill of nothing, which a stream lets pass, is no node.
static Status add_drafted(Node **node, Graph *graph, Nodes dependencies, Status drafted,
                          const Work *work) {
    if (drafted != cudaSuccess)
        return drafted;
    return work->run ? graph_add_node(graph, dependencies, *work, node) : cudaErrorInvalidValue;
}

// The body of an entry point whose `drafting` gives the node's work to `queue`, as if to a stream.
#define NODE_CALL(parameters, drafting)                                       \
    Work work = {0};                                                          \
    const Queue *queue = &(Queue){.draft = &work};                            \
    return DEVICE_CALL(add_drafted(node, graph, (Nodes){dependencies, count}, \
                                   (parameters) ? (drafting) : cudaErrorInvalidValue, &work))

Status cudaGraphAddKernelNode(Node **node, Graph *graph, Node *const *dependencies, size_t count,
                              const KernelNode *kernel) {
    NODE_CALL(kernel, draft_kernel(kernel, queue));
}

Status cudaGraphAddMemsetNode(Node **node, Graph *graph, Node *const *dependencies, size_t count,
                              const FillNode *fill) {
    NODE_CALL(fill, draft_fill(fill, queue));
}

Status cudaGraphAddMemcpyNode(Node **node, Graph *graph, Node *const *dependencies, size_t count,
                              const VolumeCopy *copy) {
    NODE_CALL(copy, runtime_copy_volume(copy, (Timing){queue, true}));
}

Status cudaGraphAddMemcpyNode1D(Node **node, Graph *graph, Node *const *dependencies, size_t count,
                                void *to, const void *from, size_t size, CopyKind kind) {
    NODE_CALL(true, copy_bytes(to, from, size, kind, (Timing){queue, true}));
}

Status cudaGraphAddHostNode(Node **node, Graph *graph, Node *const *dependencies, size_t count,
                            const HostNode *host) {
    NODE_CALL(host, queue_call_host(queue, host->function, host->data, NULL));
}

Status cudaGraphAddEmptyNode(Node **node, Graph *graph, Node *const *dependencies, size_t count) {
    return DEVICE_CALL(graph_add_node(graph, (Nodes){dependencies, count}, (Work){0}, node));
}

// These two flags are about nodes that allocate, of which there are none here, and about speed.
static Status instantiate(Executable **executable, const Graph *graph, uint64_t flags) {
    enum { AUTO_FREE_ON_LAUNCH = 1, USE_NODE_PRIORITY = 8 };
    if (flags & ~(uint64_t)(AUTO_FREE_ON_LAUNCH | USE_NODE_PRIORITY))
        shim_unsupported("instantiating a graph for upload or for launch from a kernel");
    return graph_instantiate(graph, executable);
}

Status cudaGraphInstantiateWithFlags(Executable **executable, const Graph *graph, uint64_t flags) {
    return DEVICE_CALL(instantiate(executable, graph, flags));
}

Status cudaGraphInstantiate(Executable **executable, const Graph *graph, uint64_t flags) {
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

Status cudaGraphLaunch(Executable *executable, void *stream) {
    return DEVICE_CALL(executable_launch(executable, queue_named(stream)));
}
PER_THREAD_TWIN(cudaGraphLaunch, _ptsz);

Status cudaGraphExecDestroy(Executable *executable) {
    return DEVICE_CALL(executable_destroy(executable));
}
