// Executable graphs (cudaGraphExec_t): snapshots of graphs, which may outlive them and can be
// launched. The program's handles are these pointers, which every function that returns a Status
// checks first.
#pragma once

#include "shim/core/graph.h"

typedef struct Executable Executable;

// cudaGraphExecUpdateResultInfo.
typedef enum { UPDATED, UPDATE_FAILED, TOPOLOGY_CHANGED, NODE_TYPE_CHANGED } UpdateResult;

typedef struct {
    UpdateResult result;
    const GraphNode *node;
    const GraphNode *dependency;
} UpdateReport;

Status executable_new(const Graph *graph, Executable **executable);
bool executable_exists(const Executable *executable);
Status executable_destroy(Executable *executable);
Status executable_launch(Executable *executable, const Queue *queue);

// These change only later launches. A node is one of the graph that the executable was made from.
Status executable_set_action(Executable *executable, const GraphNode *node, Action *action);
Status executable_enable(Executable *executable, const GraphNode *node, bool enabled);

// Takes every action from a graph of the same shape.
Status executable_update(Executable *executable, const Graph *graph, UpdateReport *report);

void executable_forget_handles(void);
