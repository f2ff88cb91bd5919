#include "shim/core/executable.h"

#include "shim/core/capture.h"

typedef struct {
    Action *action;
    Executable *child;
    Stream *stream;
    GArray *follows; // of guint: its dependencies' steps
    bool starts_chain;
    bool is_leaf;
    bool disabled;
    StreamPoint end; // in the latest launch
} Step;

// Each unbranched chain of nodes has a stream of its own, so that branches are as unordered as
// streams are, and the race check sees between them.
struct Executable {
    Step *steps;         // by their nodes' indices
    GHashTable *by_node; // the same, by their nodes' handles
    GArray *order;       // of guint: the steps, each after those that it follows
    Stream *gate;        // what a launch waits for before its first nodes
    StreamPoint finished;
};

static struct {
    GHashTable *executables;
    GQueue spare_streams; // since a stream is never freed
} handles;

static Step *step_in_order(const Executable *executable, guint place) {
    return &executable->steps[g_array_index(executable->order, guint, place)];
}

static void executable_free(void *data) {
    Executable *executable = data;
    for (guint i = 0; i < executable->order->len; i++) {
        Step *step = step_in_order(executable, i);
        if (step->starts_chain)
            g_queue_push_tail(&handles.spare_streams, step->stream);
        action_release(step->action);
        g_clear_pointer(&step->child, executable_free);
        g_array_unref(step->follows);
    }
    g_queue_push_tail(&handles.spare_streams, executable->gate);
    g_hash_table_unref(executable->by_node);
    g_array_unref(executable->order);
    g_free(executable->steps);
    g_free(executable);
}

__attribute__((constructor)) static void make_table(void) {
    handles.executables = g_hash_table_new_full(NULL, NULL, executable_free, NULL);
}

void executable_forget_handles(void) {
    g_hash_table_remove_all(handles.executables);
}

static Stream *take_stream(void) {
    Stream *spare = g_queue_pop_head(&handles.spare_streams);
    return spare ? spare : stream_new(STREAM_NON_BLOCKING);
}

static Executable *instantiate(const Graph *graph);

// A child graph that has a cycle gets no step.
static void add_step(Executable *executable, Node *node) {
    Executable *child = node->action->child ? instantiate(node->action->child) : NULL;
    if (node->action->child && !child)
        return;
    const Node *only = node->dependencies->len == 1 ? node->dependencies->pdata[0] : NULL;
    const bool continues = only && only->dependents->len == 1;
    Step *step = &executable->steps[node->index];
    *step = (Step){
        .action = g_rc_box_acquire(node->action),
        .child = child,
        .stream = continues ? executable->steps[only->index].stream : take_stream(),
        .follows = g_array_new(FALSE, FALSE, sizeof(guint)),
        .starts_chain = !continues,
        .is_leaf = node->dependents->len == 0,
    };
    for (guint i = 0; i < node->dependencies->len; i++)
        g_array_append_val(step->follows, ((Node *)node->dependencies->pdata[i])->index);
    g_hash_table_insert(executable->by_node, node, step);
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

// NULL if the graph has a cycle.
static Executable *instantiate(const Graph *graph) {
    Executable *made = g_new(Executable, 1);
    *made = (Executable){g_new0(Step, graph->nodes->len + 1), g_hash_table_new(NULL, NULL),
                         g_array_new(FALSE, FALSE, sizeof(guint)), .gate = take_stream()};
    add_steps(made, graph);
    if (made->order->len < graph->nodes->len)
        g_clear_pointer(&made, executable_free);
    return made;
}

Status executable_new(const Graph *graph, Executable **executable) {
    if (!executable || !graph_exists(graph))
        return cudaErrorInvalidValue;
    Executable *made = instantiate(graph);
    if (!made)
        return shim_explain(cudaErrorInvalidValue, "the graph's dependencies form a cycle");
    g_hash_table_add(handles.executables, made);
    return ANSWER(executable, made);
}

bool executable_exists(const Executable *executable) {
    return g_hash_table_contains(handles.executables, executable);
}

Status executable_destroy(Executable *executable) {
    return g_hash_table_remove(handles.executables, executable) ? cudaSuccess
                                                                : cudaErrorInvalidValue;
}

static void run_action(void *data) {
    const Action *action = data;
    action->work.run(action->work.data);
}

static void launch(Executable *executable, Stream *stream);

static void submit_step(const Executable *executable, Step *step, StreamPoint start) {
    const StreamWork *work = &step->action->work;
    if (step->follows->len == 0)
        stream_wait(step->stream, start);
    for (guint i = 0; i < step->follows->len && step->starts_chain; i++)
        stream_wait(step->stream, executable->steps[g_array_index(step->follows, guint, i)].end);
    if (step->child)
        launch(step->child, step->stream);
    else if (work->run && !step->disabled)
        stream_submit(step->stream, (StreamWork){work->kind, run_action, action_release,
                                                 g_rc_box_acquire(step->action)});
    step->end = stream_end(step->stream);
}

// A launch follows its stream's earlier work, and the executable's last launch in any stream.
static void launch(Executable *executable, Stream *stream) {
    stream_wait(executable->gate, stream_end(stream));
    stream_wait(executable->gate, executable->finished);
    const StreamPoint start = stream_end(executable->gate);
    for (guint i = 0; i < executable->order->len; i++)
        submit_step(executable, step_in_order(executable, i), start);
    for (guint i = 0; i < executable->order->len; i++)
        if (executable->steps[i].is_leaf)
            stream_wait(stream, executable->steps[i].end);
    executable->finished = stream_end(stream);
}

Status executable_launch(Executable *executable, const Queue *queue) {
    if (!executable_exists(executable))
        return cudaErrorInvalidValue;
    const Status status = queue ? capture_refuse_in(queue) : cudaErrorInvalidResourceHandle;
    if (status == cudaSuccess)
        launch(executable, queue->stream);
    return status;
}

static Step *step_of(const Executable *executable, const Node *node) {
    return executable_exists(executable) ? g_hash_table_lookup(executable->by_node, node) : NULL;
}

static void take_actions(Executable *executable, const Graph *graph);

static void take_action(Step *step, Action *action) {
    Action *old = step->action;
    step->action = g_rc_box_acquire(action);
    action_release(old);
    if (step->child)
        take_actions(step->child, action->child);
}

static void take_actions(Executable *executable, const Graph *graph) {
    for (guint i = 0; i < graph->nodes->len; i++)
        take_action(&executable->steps[i], ((Node *)graph->nodes->pdata[i])->action);
}

Status executable_set_action(Executable *executable, const Node *node, Action *action) {
    Step *step = step_of(executable, node);
    if (!step || !actions_are_alike(step->action, action))
        return cudaErrorInvalidValue;
    take_action(step, action);
    return cudaSuccess;
}

Status executable_enable(Executable *executable, const Node *node, bool enabled) {
    Step *step = step_of(executable, node);
    if (!step || !step->action->work.run || step->action->work.kind == WORK_HOST)
        return cudaErrorInvalidValue;
    step->disabled = !enabled;
    return cudaSuccess;
}

static UpdateReport compare(const Executable *executable, const Graph *graph);

static UpdateReport compare_step(const Step *step, const Node *node) {
    if (step->follows->len != node->dependencies->len)
        return (UpdateReport){TOPOLOGY_CHANGED, node, NULL};
    for (guint i = 0; i < step->follows->len; i++) {
        const Node *dependency = node->dependencies->pdata[i];
        if (dependency->index != g_array_index(step->follows, guint, i))
            return (UpdateReport){TOPOLOGY_CHANGED, node, dependency};
    }
    if (!actions_are_alike(step->action, node->action))
        return (UpdateReport){NODE_TYPE_CHANGED, node, NULL};
    return step->child ? compare(step->child, node->action->child) : (UpdateReport){0};
}

// Nodes are paired in the order that they were added.
static UpdateReport compare(const Executable *executable, const Graph *graph) {
    UpdateReport report = {
        .result = executable->order->len == graph->nodes->len ? UPDATED : TOPOLOGY_CHANGED};
    for (guint i = 0; i < graph->nodes->len && report.result == UPDATED; i++)
        report = compare_step(&executable->steps[i], graph->nodes->pdata[i]);
    return report;
}

Status executable_update(Executable *executable, const Graph *graph, UpdateReport *report) {
    if (!executable_exists(executable) || !graph_exists(graph) || !report)
        return cudaErrorInvalidValue;
    *report = compare(executable, graph);
    if (report->result != UPDATED)
        return shim_explain(cudaErrorGraphExecUpdateFailure,
                            "the graph has other nodes or dependencies than the executable");
    take_actions(executable, graph);
    return cudaSuccess;
}
