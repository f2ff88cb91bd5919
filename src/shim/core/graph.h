// CUDA graphs: work and its dependencies, kept so that the work can be launched many times. The
// program's handles are these pointers, which every function that returns a Status checks first.
#pragma once

#include "shim/core/queue.h"

typedef struct Graph Graph;

// What a node does, which never changes: a node that is given new work has a new action. It is
// counted by reference, since executables and queued launches share it.
typedef struct {
    StreamWork work; // may run many times; `run` is NULL in an empty or a child node
    Graph *child;    // a private copy, or NULL
} Action;

typedef struct {
    Action *action;
    guint index;             // in its graph
    GPtrArray *dependencies; // of GraphNode, like `dependents`
    GPtrArray *dependents;
} GraphNode;

struct Graph {
    GPtrArray *nodes;
};

typedef struct {
    GraphNode *const *nodes;
    size_t count;
} GraphNodes;

// Takes ownership of the work.
Action *action_new(StreamWork work);
Action *action_new_child(const Graph *child);
void action_release(void *action);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Action, action_release)

// Whether both are kernels, both copies, and so on.
bool actions_are_alike(const Action *a, const Action *b);

Graph *graph_new(void);
bool graph_exists(const Graph *graph);
Status graph_clone(const Graph *graph, Graph **clone);
Status graph_destroy(Graph *graph);

Status graph_add_node(Graph *graph, GraphNodes dependencies, Action *action, GraphNode **added);
Status graph_set_action(GraphNode *node, Action *action);
Status graph_add_edges(Graph *graph, GraphNode *const *from, GraphNode *const *to, size_t count);

// As CUDA lists things: with no array, only the count is given.
Status graph_list_nodes(const Graph *graph, GraphNode **nodes, size_t *count);
Status graph_list_roots(const Graph *graph, GraphNode **nodes, size_t *count);

// Whether every node is one of these, or comes before one.
bool graph_ends_in(const Graph *graph, const GPtrArray *nodes);

// Invalidates the handle of every graph and executable, as a device reset does.
void graph_forget_handles(void);
