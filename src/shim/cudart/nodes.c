// The runtime's calls that add a node to a graph, or give one new work. Each submits the work to a
// Queue that only stores it (its `draft`), so it is checked as a stream's work is.
#include "shim/core/executable.h"
#include "shim/cudart/runtime.h"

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
    return copy_fill(rows, fill->value, size, (SyncMode){queue, true});
}

// Where drafted work goes: into a new node, an executable's copy of a node, or else the node
// itself.
typedef struct {
    GraphNode *node;
    Executable *executable;
    bool in_executable;
    GraphNode **added;
    Graph *graph;
    GraphNodes dependencies;
} NodeDestination;

static Status place(NodeDestination to, Action *taken) {
    g_autoptr(Action) action = taken;
    if (to.graph)
        return graph_add_node(to.graph, to.dependencies, action, to.added);
    return to.in_executable ? executable_set_action(to.executable, to.node, action)
                            : graph_set_action(to.node, action);
}

// A copy or fill of nothing, which a stream lets pass, is no node.
static Status place_drafted(NodeDestination to, Status drafted, const StreamWork *work) {
    if (drafted != cudaSuccess)
        return drafted;
    return work->run ? place(to, action_new(*work)) : cudaErrorInvalidValue;
}

#define NEW_NODE ((NodeDestination){.added = added, .graph = graph, .dependencies = {after, count}})

// The body of an entry point whose `drafting` gives the node's work to `queue`.
#define NODE_CALL(destination, drafting)           \
    StreamWork work = {0};                         \
    const Queue *queue = &(Queue){.draft = &work}; \
    return DEVICE_CALL(place_drafted(destination, drafting, &work))

// The three entry points for one kind of node, whose parameters come last.
#define NODE_CALLS(Kind, suffix, drafting, ...)                                                   \
    Status cudaGraphAdd##Kind##Node##suffix(GraphNode **added, Graph *graph,                      \
                                            GraphNode *const *after, size_t count, __VA_ARGS__) { \
        NODE_CALL(NEW_NODE, drafting);                                                            \
    }                                                                                             \
    Status cudaGraph##Kind##NodeSetParams##suffix(GraphNode *node, __VA_ARGS__) {                 \
        NODE_CALL(((NodeDestination){.node = node}), drafting);                                   \
    }                                                                                             \
    Status cudaGraphExec##Kind##NodeSetParams##suffix(Executable *executable, GraphNode *node,    \
                                                      __VA_ARGS__) {                              \
        NODE_CALL(((NodeDestination){node, executable, .in_executable = true}), drafting);        \
    }

#define GIVEN(parameters, drafting) ((parameters) ? (drafting) : cudaErrorInvalidValue)

NODE_CALLS(Kernel, , GIVEN(kernel, draft_kernel(kernel, queue)), const KernelNode *kernel)
NODE_CALLS(Memset, , GIVEN(fill, draft_fill(fill, queue)), const FillNode *fill)
NODE_CALLS(Memcpy, , runtime_copy_volume(copy, (SyncMode){queue, true}), const VolumeCopy *copy)
NODE_CALLS(Memcpy, 1D, copy_bytes(to, from, size, kind, (SyncMode){queue, true}), void *to,
           const void *from, size_t size, CopyKind kind)
NODE_CALLS(Host, , GIVEN(host, queue_call_host(queue, host->function, host->data, NULL)),
           const HostNode *host)

Status cudaGraphAddEmptyNode(GraphNode **added, Graph *graph, GraphNode *const *after,
                             size_t count) {
    return DEVICE_CALL(place(NEW_NODE, action_new((StreamWork){0})));
}

Status cudaGraphAddChildGraphNode(GraphNode **added, Graph *graph, GraphNode *const *after,
                                  size_t count, const Graph *child) {
    return DEVICE_CALL(GIVEN(graph_exists(child), place(NEW_NODE, action_new_child(child))));
}
