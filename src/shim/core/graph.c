#include "shim/core/graph.h"

#include "shim/core/executable.h"

static struct {
    GHashTable *graphs;
    GHashTable *nodes; // the graph of each
} handles;

static void node_free(void *data) {
    GraphNode *node = data;
    g_hash_table_remove(handles.nodes, node);
    action_release(node->action);
    g_ptr_array_unref(node->dependencies);
    g_ptr_array_unref(node->dependents);
    g_free(node);
}

static Graph *empty_graph(void) {
    Graph *graph = g_new(Graph, 1);
    graph->nodes = g_ptr_array_new_with_free_func(node_free);
    return graph;
}

static void graph_free(void *data) {
    Graph *graph = data;
    g_ptr_array_unref(graph->nodes);
    g_free(graph);
}

__attribute__((constructor)) static void make_tables(void) {
    handles.graphs = g_hash_table_new_full(NULL, NULL, graph_free, NULL);
    handles.nodes = g_hash_table_new(NULL, NULL);
}

void graph_forget_handles(void) {
    g_hash_table_remove_all(handles.graphs);
    executable_forget_handles();
}

static GraphNode *append_node(Graph *graph, Action *action) {
    GraphNode *node = g_new(GraphNode, 1);
    *node = (GraphNode){g_rc_box_acquire(action), graph->nodes->len, g_ptr_array_new(),
                        g_ptr_array_new()};
    g_ptr_array_add(graph->nodes, node);
    g_hash_table_insert(handles.nodes, node, graph);
    return node;
}

static void join(GraphNode *from, GraphNode *to) {
    g_ptr_array_add(from->dependents, to);
    g_ptr_array_add(to->dependencies, from);
}

static Graph *copy_of(const Graph *graph) {
    Graph *copy = empty_graph();
    GraphNode *const *nodes = (GraphNode *const *)graph->nodes->pdata;
    for (guint i = 0; i < graph->nodes->len; i++)
        append_node(copy, nodes[i]->action);
    for (guint i = 0; i < graph->nodes->len; i++)
        for (guint j = 0; j < nodes[i]->dependencies->len; j++)
            join(copy->nodes->pdata[((GraphNode *)nodes[i]->dependencies->pdata[j])->index],
                 copy->nodes->pdata[i]);
    return copy;
}

Action *action_new(StreamWork work) {
    return g_rc_box_dup(sizeof(Action), &(Action){.work = work});
}

Action *action_new_child(const Graph *child) {
    return g_rc_box_dup(sizeof(Action), &(Action){.child = copy_of(child)});
}

static void action_clear(void *data) {
    Action *action = data;
    if (action->work.release)
        action->work.release(action->work.data);
    g_clear_pointer(&action->child, graph_free);
}

void action_release(void *action) {
    g_rc_box_release_full(action, action_clear);
}

bool actions_are_alike(const Action *a, const Action *b) {
    return !a->child == !b->child && a->work.kind == b->work.kind &&
           (a->work.kind == WORK_HOST || a->work.run == b->work.run);
}

static Graph *issue(Graph *graph) {
    g_hash_table_add(handles.graphs, graph);
    return graph;
}

Graph *graph_new(void) {
    return issue(empty_graph());
}

bool graph_exists(const Graph *graph) {
    return g_hash_table_contains(handles.graphs, graph);
}

Status graph_clone(const Graph *graph, Graph **clone) {
    return graph_exists(graph) ? SET_RESULT(clone, issue(copy_of(graph))) : cudaErrorInvalidValue;
}

Status graph_destroy(Graph *graph) {
    return g_hash_table_remove(handles.graphs, graph) ? cudaSuccess : cudaErrorInvalidValue;
}

static bool has_node(const Graph *graph, const GraphNode *node) {
    return g_hash_table_lookup(handles.nodes, node) == graph;
}

static bool are_distinct_members(const Graph *graph, GraphNodes list) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < list.count; i++)
        if (!list.nodes || !has_node(graph, list.nodes[i]) ||
            !g_hash_table_add(seen, list.nodes[i]))
            return false;
    return true;
}

Status graph_add_node(Graph *graph, GraphNodes dependencies, Action *action, GraphNode **added) {
    if (!added || !graph_exists(graph) || !are_distinct_members(graph, dependencies))
        return cudaErrorInvalidValue;
    GraphNode *node = append_node(graph, action);
    for (size_t i = 0; i < dependencies.count; i++)
        join(dependencies.nodes[i], node);
    return SET_RESULT(added, node);
}

Status graph_set_action(GraphNode *node, Action *action) {
    if (!g_hash_table_contains(handles.nodes, node) || !actions_are_alike(node->action, action))
        return cudaErrorInvalidValue;
    action_release(node->action);
    node->action = g_rc_box_acquire(action);
    return cudaSuccess;
}

// A cycle is refused only when the graph is instantiated.
Status graph_add_edges(Graph *graph, GraphNode *const *from, GraphNode *const *to, size_t count) {
    if (!graph_exists(graph) || (count > 0 && (!from || !to)))
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < count; i++) {
        if (!has_node(graph, from[i]) || !has_node(graph, to[i]) || from[i] == to[i] ||
            g_ptr_array_find(to[i]->dependencies, from[i], NULL))
            return cudaErrorInvalidValue;
        join(from[i], to[i]);
    }
    return cudaSuccess;
}

static Status list(const GPtrArray *all, GraphNode **nodes, size_t *count) {
    if (!count)
        return cudaErrorInvalidValue;
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < all->len ? all->pdata[i] : NULL;
    *count = nodes ? MIN(*count, all->len) : all->len;
    return cudaSuccess;
}

Status graph_list_nodes(const Graph *graph, GraphNode **nodes, size_t *count) {
    return graph_exists(graph) ? list(graph->nodes, nodes, count) : cudaErrorInvalidValue;
}

Status graph_list_roots(const Graph *graph, GraphNode **nodes, size_t *count) {
    if (!graph_exists(graph))
        return cudaErrorInvalidValue;
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    for (guint i = graph->nodes->len; i-- > 0;)
        if (((GraphNode *)graph->nodes->pdata[i])->dependencies->len == 0)
            g_ptr_array_add(roots, graph->nodes->pdata[i]);
    return list(roots, nodes, count);
}

bool graph_ends_in(const Graph *graph, const GPtrArray *nodes) {
    for (guint i = 0; i < graph->nodes->len; i++) {
        const GraphNode *node = graph->nodes->pdata[i];
        if (node->dependents->len == 0 && !g_ptr_array_find((GPtrArray *)nodes, node, NULL))
            return false;
    }
    return true;
}
