// The runtime's graphs: capturing, joining, instantiating and launching them.
#include "shim/core/capture.h"
#include "shim/core/executable.h"
#include "shim/cudart/runtime.h"

Status cudaStreamBeginCapture(void *stream, CaptureMode mode) {
    return DEVICE_CALL(capture_begin(queue_from_handle(stream), mode));
}
PER_THREAD_VARIANT(cudaStreamBeginCapture, _ptsz);

Status cudaStreamEndCapture(void *stream, Graph **graph) {
    return DEVICE_CALL(capture_end(queue_from_handle(stream), graph));
}
PER_THREAD_VARIANT(cudaStreamEndCapture, _ptsz);

Status cudaStreamIsCapturing(void *stream, CaptureState *state) {
    return DEVICE_CALL(capture_state(queue_from_handle(stream), state));
}
PER_THREAD_VARIANT(cudaStreamIsCapturing, _ptsz);

Status cudaGraphCreate(Graph **graph, uint32_t flags) {
    return DEVICE_CALL(flags == 0 ? SET_RESULT(graph, graph_new()) : cudaErrorInvalidValue);
}

Status cudaGraphDestroy(Graph *graph) {
    return DEVICE_CALL(graph_destroy(graph));
}

Status cudaGraphClone(Graph **clone, const Graph *graph) {
    return DEVICE_CALL(graph_clone(graph, clone));
}

Status cudaGraphGetRootNodes(const Graph *graph, GraphNode **nodes, size_t *count) {
    return DEVICE_CALL(graph_list_roots(graph, nodes, count));
}

Status cudaGraphGetNodes(const Graph *graph, GraphNode **nodes, size_t *count) {
    return DEVICE_CALL(graph_list_nodes(graph, nodes, count));
}

static Status add_edges(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                        const uint64_t *kinds, size_t count) {
    for (size_t i = 0; kinds && i < count; i++)
        if (kinds[i] != 0)
            shim_unsupported("a graph's edges other than the default kind");
    return graph_add_edges(graph, from, to, count);
}

Status cudaGraphAddDependencies_v2(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                                   const uint64_t *kinds, size_t count) {
    return DEVICE_CALL(add_edges(graph, from, to, kinds, count));
}

// Before CUDA 13 there are no kinds, and the count comes in their place.
Status cudaGraphAddDependencies(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                                const uint64_t *kinds, size_t count) {
    return RUNTIME_MAJOR < 13 ? cudaGraphAddDependencies_v2(graph, from, to, NULL, (size_t)kinds)
                              : cudaGraphAddDependencies_v2(graph, from, to, kinds, count);
}

// These two flags are about nodes that allocate, of which there are none here, and about speed.
static Status instantiate(Executable **executable, const Graph *graph, uint64_t flags) {
    enum { AUTO_FREE_ON_LAUNCH = 1, USE_NODE_PRIORITY = 8 };
    if (flags & ~(uint64_t)(AUTO_FREE_ON_LAUNCH | USE_NODE_PRIORITY))
        shim_unsupported("instantiating a graph for upload or for launch from a kernel");
    return executable_new(graph, executable);
}

Status cudaGraphInstantiateWithFlags(Executable **executable, const Graph *graph, uint64_t flags) {
    return DEVICE_CALL(instantiate(executable, graph, flags));
}

Status cudaGraphInstantiate(Executable **executable, const Graph *graph, uint64_t flags) {
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

Status cudaGraphExecUpdate(Executable *executable, const Graph *graph, UpdateReport *report) {
    return DEVICE_CALL(executable_update(executable, graph, report));
}

Status cudaGraphNodeSetEnabled(Executable *executable, const GraphNode *node, uint32_t enabled) {
    return DEVICE_CALL(executable_enable(executable, node, enabled));
}

// It only makes the first launch faster.
Status cudaGraphUpload(const Executable *executable) {
    return DEVICE_CALL(executable_exists(executable) ? cudaSuccess : cudaErrorInvalidValue);
}
PER_THREAD_VARIANT(cudaGraphUpload, _ptsz);

Status cudaGraphLaunch(Executable *executable, void *stream) {
    return DEVICE_CALL(executable_launch(executable, queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cudaGraphLaunch, _ptsz);

Status cudaGraphExecDestroy(Executable *executable) {
    return DEVICE_CALL(executable_destroy(executable));
}
