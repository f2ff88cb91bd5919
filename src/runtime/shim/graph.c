#include "shim/graph.h"

#include "shim/capture.h"

// Counted by reference, and shared with executables and queued launches, which use only the work.
struct Node {
    Work work;
    guint index;
    GPtrArray *dependencies;
    GPtrArray *dependents;
};

struct Graph {
    GPtrArray *nodes;
    GHashTable *members; // the same, as a set
};

typedef struct {
    Node *node;
    Stream *stream;
    GArray *awaited; // of guint: the steps in other streams that it follows
    bool starts_chain;
    bool is_leaf;
    Moment end; // in the latest launch
} Step;

// Each unbranched chain of nodes has a stream of its own, so that branches are as unordered as
// streams are, and the race check sees between them.
struct Executable {
    Step *steps;   // by their nodes' indices
    GArray *order; // of guint: the steps, each after those that it follows
    Stream *gate;  // what a launch waits for before its first nodes
    Moment finished;
};

static struct {
    GHashTable *graphs;
    GHashTable *executables;
    GQueue spare_streams; // since a stream is never freed
} handles;

static void work_release(Work *work) {
    if (work->release)
        work->release(work->data);
}

static void node_clear(void *data) {
    Node *node = data;
    work_release(&node->work);
    g_ptr_array_unref(node->dependencies);
    g_ptr_array_unref(node->dependents);
}

static void node_release(void *node) {
    g_rc_box_release_full(node, node_clear);
}

static void graph_free(void *data) {
    Graph *graph = data;
    g_ptr_array_unref(graph->nodes);
    g_hash_table_unref(graph->members);
    g_free(graph);
}

static void executable_free(void *data) {
    Executable *executable = data;
    for (guint i = 0; i < executable->order->len; i++) {
        const Step *step = &executable->steps[g_array_index(executable->order, guint, i)];
        if (step->starts_chain)
            g_queue_push_tail(&handles.spare_streams, step->stream);
        node_release(step->node);
        g_array_unref(step->awaited);
    }
    g_queue_push_tail(&handles.spare_streams, executable->gate);
    g_array_unref(executable->order);
    g_free(executable->steps);
    g_free(executable);
}

__attribute__((constructor)) static void make_tables(void) {
    handles.graphs = g_hash_table_new_full(NULL, NULL, graph_free, NULL);
    handles.executables = g_hash_table_new_full(NULL, NULL, executable_free, NULL);
}

void graph_forget_handles(void) {
    g_hash_table_remove_all(handles.graphs);
    g_hash_table_remove_all(handles.executables);
}

Graph *graph_new(void) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){g_ptr_array_new_with_free_func(node_release), g_hash_table_new(NULL, NULL)};
    g_hash_table_add(handles.graphs, graph);
    return graph;
}

Status graph_destroy(Graph *graph) {
    return g_hash_table_remove(handles.graphs, graph) ? cudaSuccess : cudaErrorInvalidValue;
}

static bool is_graph(const Graph *graph) {
    return g_hash_table_contains(handles.graphs, graph);
}

static bool has_node(const Graph *graph, const Node *node) {
    return g_hash_table_contains(graph->members, node);
}

static bool are_distinct_members(const Graph *graph, Nodes list) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < list.count; i++)
        if (!list.nodes || !has_node(graph, list.nodes[i]) ||
            !g_hash_table_add(seen, list.nodes[i]))
            return false;
    return true;
}

static void join(Node *from, Node *to) {
    g_ptr_array_add(from->dependents, to);
    g_ptr_array_add(to->dependencies, from);
}

Status graph_add_node(Graph *graph, Nodes dependencies, Work work, Node **added) {
    if (!added || !is_graph(graph) || !are_distinct_members(graph, dependencies)) {
        work_release(&work);
        return cudaErrorInvalidValue;
    }
    Node *node = g_rc_box_new(Node);
    *node = (Node){work, graph->nodes->len, g_ptr_array_new(), g_ptr_array_new()};
    g_ptr_array_add(graph->nodes, node);
    g_hash_table_add(graph->members, node);
    for (size_t i = 0; i < dependencies.count; i++)
        join(dependencies.nodes[i], node);
    return ANSWER(added, node);
}

// A cycle is refused only when the graph is instantiated.
Status graph_add_edges(Graph *graph, Node *const *from, Node *const *to, size_t count) {
    if (!is_graph(graph) || (count > 0 && (!from || !to)))
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < count; i++) {
        if (!has_node(graph, from[i]) || !has_node(graph, to[i]) || from[i] == to[i] ||
            g_ptr_array_find(to[i]->dependencies, from[i], NULL))
            return cudaErrorInvalidValue;
        join(from[i], to[i]);
    }
    return cudaSuccess;
}

Status graph_list_nodes(const Graph *graph, Node **nodes, size_t *count) {
    if (!is_graph(graph) || !count)
        return cudaErrorInvalidValue;
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->nodes->len ? graph->nodes->pdata[i] : NULL;
    *count = nodes ? MIN(*count, graph->nodes->len) : graph->nodes->len;
    return cudaSuccess;
}

bool graph_ends_in(const Graph *graph, const GPtrArray *nodes) {
    for (guint i = 0; i < graph->nodes->len; i++) {
        const Node *node = graph->nodes->pdata[i];
        if (node->dependents->len == 0 && !g_ptr_array_find((GPtrArray *)nodes, node, NULL))
            return false;
    }
    return true;
}

static Stream *take_stream(void) {
    Stream *spare = g_queue_pop_head(&handles.spare_streams);
    return spare ? spare : stream_new(STREAM_NON_BLOCKING);
}

static void add_step(Executable *executable, Node *node) {
    const Node *only = node->dependencies->len == 1 ? node->dependencies->pdata[0] : NULL;
    const bool continues = only && only->dependents->len == 1;
    Step *step = &executable->steps[node->index];
    *step = (Step){g_rc_box_acquire(node),
                   continues ? executable->steps[only->index].stream : take_stream(),
                   g_array_new(FALSE, FALSE, sizeof(guint)), !continues,
                   .is_leaf = node->dependents->len == 0};
    for (guint i = 0; i < node->dependencies->len && !continues; i++)
        g_array_append_val(step->awaited, ((Node *)node->dependencies->pdata[i])->index);
    g_array_append_val(executable->order, node->index);
}

// Adds each node once all of its dependencies are there, which those in a cycle never are.
static void add_steps(Executable *executable, const Graph *graph) {
    g_autofree guint *met = g_new0(guint, graph->nodes->len + 1);
    for (guint i = 0; i < graph->nodes->len; i++)
        if (((Node *)graph->nodes->pdata[i])->dependencies->len == 0)
            add_step(executable, graph->nodes->pdata[i]);
    for (guint i = 0; i < executable->order->len; i++) {
        const Node *node = graph->nodes->pdata[g_array_index(executable->order, guint, i)];
        for (guint j = 0; j < node->dependents->len; j++) {
            Node *next = node->dependents->pdata[j];
            if (++met[next->index] == next->dependencies->len)
                add_step(executable, next);
        }
    }
}

Status graph_instantiate(const Graph *graph, Executable **executable) {
    if (!executable || !is_graph(graph))
        return cudaErrorInvalidValue;
    Executable *made = g_new(Executable, 1);
    *made = (Executable){g_new0(Step, graph->nodes->len + 1),
                         g_array_new(FALSE, FALSE, sizeof(guint)), .gate = take_stream()};
    add_steps(made, graph);
    if (made->order->len < graph->nodes->len) {
        executable_free(made);
        return shim_explain(cudaErrorInvalidValue, "the graph's dependencies form a cycle");
    }
    g_hash_table_add(handles.executables, made);
    return ANSWER(executable, made);
}

Status executable_destroy(Executable *executable) {
    return g_hash_table_remove(handles.executables, executable) ? cudaSuccess
                                                                : cudaErrorInvalidValue;
}

static void run_node(void *data) {
    const Node *node = data;
    node->work.run(node->work.data);
}

static void submit_step(const Executable *executable, Step *step, Moment start) {
    if (step->starts_chain && step->awaited->len == 0)
        stream_wait(step->stream, start);
    for (guint i = 0; i < step->awaited->len; i++)
        stream_wait(step->stream, executable->steps[g_array_index(step->awaited, guint, i)].end);
    if (step->node->work.run)
        stream_submit(step->stream, (Work){step->node->work.kind, run_node, node_release,
                                           g_rc_box_acquire(step->node)});
    step->end = stream_end(step->stream);
}

// A launch follows its stream's earlier work, and the executable's last launch in any stream.
Status executable_launch(Executable *executable, const Queue *queue) {
    if (!g_hash_table_contains(handles.executables, executable))
        return cudaErrorInvalidValue;
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    const Status status = capture_refuse_in(queue);
    if (status != cudaSuccess)
        return status;

    stream_wait(executable->gate, stream_end(queue->stream));
    stream_wait(executable->gate, executable->finished);
    const Moment start = stream_end(executable->gate);
    for (guint i = 0; i < executable->order->len; i++)
        submit_step(executable, &executable->steps[g_array_index(executable->order, guint, i)],
                    start);
    for (guint i = 0; i < executable->order->len; i++)
        if (executable->steps[i].is_leaf)
            stream_wait(queue->stream, executable->steps[i].end);
    executable->finished = stream_end(queue->stream);
    return cudaSuccess;
}
