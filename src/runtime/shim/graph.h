// Graphs: work and the order in it, kept so that it can be launched many times. The program's
// handles are these pointers, which every function that returns a Status checks first.
#pragma once

#include "shim/queue.h"

typedef struct Graph Graph;
typedef struct Node Node;
typedef struct Executable Executable;

typedef struct {
    Node *const *nodes;
    size_t count;
} Nodes;

Graph *graph_new(void);
Status graph_destroy(Graph *graph);

// Takes over the work, even on failure. It must bear running many times; an empty node's has no
// `run`.
Status graph_add_node(Graph *graph, Nodes dependencies, Work work, Node **added);
Status graph_add_edges(Graph *graph, Node *const *from, Node *const *to, size_t count);
Status graph_list_nodes(const Graph *graph, Node **nodes, size_t *count);

// Whether every node is one of these, or comes before one.
bool graph_ends_in(const Graph *graph, const GPtrArray *nodes);

// An executable is a snapshot, which may outlive its graph.
Status graph_instantiate(const Graph *graph, Executable **executable);
Status executable_launch(Executable *executable, const Queue *queue);
Status executable_destroy(Executable *executable);

void graph_forget_handles(void);
