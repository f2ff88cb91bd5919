// Graphs: work and the order in it, kept so that it can be launched many times. The program's
// handles are these pointers, which every function that returns a Status checks first.
#pragma once

#include "shim/core/queue.h"

typedef struct Graph Graph;

// What a node does, which never changes: a node that is given new work has a new action. It is
// counted by reference, since executables and queued launches share it.
typedef struct {
    StreamWork work; // it must bear running many times; an empty or a child node's has no `run`
    Graph *child;    // a private copy, or NULL
} Action;

typedef struct {
    Action *action;
    guint index;             // in its graph
    GPtrArray *dependencies; // of Node, like `dependents`
    GPtrArray *dependents;
} Node;

struct Graph {
    GPtrArray *nodes;
};

typedef struct {
    Node *const *nodes;
    size_t count;
} Nodes;

// Takes over the work.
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

Status graph_add_node(Graph *graph, Nodes dependencies, Action *action, Node **added);
Status graph_set_action(Node *node, Action *action);
Status graph_add_edges(Graph *graph, Node *const *from, Node *const *to, size_t count);

// As CUDA lists things: with no array, only the count is given.
Status graph_list_nodes(const Graph *graph, Node **nodes, size_t *count);
Status graph_list_roots(const Graph *graph, Node **nodes, size_t *count);

// Whether every node is one of these, or comes before one.
bool graph_ends_in(const Graph *graph, const GPtrArray *nodes);

// Executables' handles too.
void graph_forget_handles(void);
