#include "shim/core/capture.h"

typedef struct {
    uint64_t serial;
    CaptureMode mode;
    GThread *thread;
    const Stream *origin;
    Graph *graph;
    GHashTable *frontiers; // for each stream in it, the nodes that its next one will follow
    HostSite site;
    bool holds_blocking_stream;
    bool invalidated;
} Capture;

static struct {
    GSList *open; // of Capture
    uint64_t begun;
} captures;

static GPtrArray *frontier_of(const Capture *capture, const Stream *stream) {
    return g_hash_table_lookup(capture->frontiers, stream);
}

static Capture *capture_of(const Queue *queue) {
    for (const GSList *each = captures.open; each; each = each->next)
        if (frontier_of(each->data, queue->stream))
            return each->data;
    return NULL;
}

static Capture *capture_at(CapturePoint point) {
    for (const GSList *each = captures.open; each; each = each->next)
        if (((Capture *)each->data)->serial == point.capture)
            return each->data;
    return NULL;
}

bool capture_is_under_way(void) {
    return captures.open != NULL;
}

bool capture_includes(const Queue *queue) {
    return capture_of(queue) != NULL;
}

void capture_note_other_work(void) {
    for (const GSList *link = captures.open; link; link = link->next) {
        const Capture *capture = link->data;
        if (capture->thread == g_thread_self() && !capture->invalidated)
            NOTIFY(hazard, &(ApiHazard){HAZARD_UNCAPTURED, shim_caller(), .other = capture->site});
    }
}

static Status invalidate(Capture *capture, Status status) {
    capture->invalidated = true;
    return status;
}

void capture_invalidate(const Queue *queue) {
    Capture *capture = capture_of(queue);
    if (capture)
        capture->invalidated = true;
}

static Status invalidate_each(bool (*applies_to)(const Capture *), Status refusal) {
    Status status = cudaSuccess;
    for (const GSList *each = captures.open; each; each = each->next)
        if (!applies_to || applies_to(each->data))
            status = invalidate(each->data, refusal);
    return status;
}

static bool blocks_default_stream(const Capture *capture) {
    return capture->holds_blocking_stream;
}

static bool restricts_this_thread(const Capture *capture) {
    return capture->mode == CAPTURE_GLOBAL ||
           (capture->mode == CAPTURE_THREAD_LOCAL && capture->thread == g_thread_self());
}

Status capture_refuse_implicit(const Queue *queue) {
    return queue->is_legacy ? invalidate_each(blocks_default_stream, cudaErrorStreamCaptureImplicit)
                            : cudaSuccess;
}

Status capture_refuse_in(const Queue *queue) {
    Capture *capture = capture_of(queue);
    return capture ? invalidate(capture, cudaErrorStreamCaptureUnsupported)
                   : capture_refuse_implicit(queue);
}

Status capture_refuse_unsafe(void) {
    return invalidate_each(restricts_this_thread, cudaErrorStreamCaptureUnsupported);
}

Status capture_refuse_always(void) {
    return invalidate_each(NULL, cudaErrorStreamCaptureUnsupported);
}

Status capture_refuse_event(CapturePoint point) {
    Capture *capture = capture_at(point);
    if (!capture)
        return shim_explain(cudaErrorInvalidValue,
                            "the event was last recorded during a stream capture, which has ended");
    return invalidate(capture, cudaErrorCapturedEvent);
}

static void include(Capture *capture, const Queue *queue) {
    g_hash_table_insert(capture->frontiers, queue->stream, g_ptr_array_new());
    capture->holds_blocking_stream |= queue->flags == 0;
}

Status capture_begin(const Queue *queue, CaptureMode mode) {
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    if (mode > CAPTURE_RELAXED)
        return cudaErrorInvalidValue;
    if (queue->is_legacy)
        return shim_explain(cudaErrorStreamCaptureUnsupported,
                            "the default stream cannot be captured; create a stream for it");
    if (capture_of(queue))
        return shim_explain(cudaErrorIllegalState, "the stream is already being captured");
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){
        ++captures.begun,
        mode,
        g_thread_self(),
        queue->stream,
        graph_new(),
        .frontiers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .site = shim_caller().site};
    include(capture, queue);
    captures.open = g_slist_prepend(captures.open, capture);
    return cudaSuccess;
}

static void close_capture(Capture *capture) {
    captures.open = g_slist_remove(captures.open, capture);
    g_hash_table_unref(capture->frontiers);
    if (capture->graph)
        graph_destroy(capture->graph);
    g_free(capture);
}

void capture_forget_all(void) {
    while (captures.open)
        close_capture(captures.open->data);
}

static Status status_at_end(const Capture *capture) {
    if (capture->mode != CAPTURE_RELAXED && capture->thread != g_thread_self())
        return cudaErrorStreamCaptureWrongThread;
    if (capture->invalidated)
        return cudaErrorStreamCaptureInvalidated;
    if (!graph_ends_in(capture->graph, frontier_of(capture, capture->origin)))
        return shim_explain(cudaErrorStreamCaptureUnjoined,
                            "another stream has joined the capture, and this one must wait for an "
                            "event after its work");
    return cudaSuccess;
}

Status capture_end(const Queue *queue, Graph **graph) {
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    if (graph)
        *graph = NULL;
    Capture *capture = capture_of(queue);
    if (!capture)
        return shim_explain(cudaErrorIllegalState, "the stream is not being captured");
    if (capture->origin != queue->stream)
        return invalidate(capture, cudaErrorStreamCaptureUnmatched);
    const Status status = status_at_end(capture);
    if (status == cudaSuccess && graph)
        *graph = g_steal_pointer(&capture->graph);
    close_capture(capture);
    return status;
}

Status capture_state(const Queue *queue, CaptureState *state) {
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    for (const GSList *each = captures.open; each && queue->is_legacy; each = each->next)
        if (blocks_default_stream(each->data))
            return cudaErrorStreamCaptureImplicit;
    const Capture *capture = capture_of(queue);
    if (!capture)
        return SET_RESULT(state, CAPTURE_NONE);
    return SET_RESULT(state, capture->invalidated ? CAPTURE_INVALIDATED : CAPTURE_ACTIVE);
}

static Status status_of(const Capture *capture) {
    return capture->invalidated ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

// An invalidated capture still adds the work to its graph, so that the two are freed together.
Status capture_add(const Queue *queue, StreamWork work) {
    const Capture *capture = capture_of(queue);
    GPtrArray *frontier = frontier_of(capture, queue->stream);
    GraphNode *node = NULL;
    g_autoptr(Action) action = action_new(work);
    graph_add_node(capture->graph, (GraphNodes){(GraphNode *const *)frontier->pdata, frontier->len},
                   action, &node);
    g_ptr_array_set_size(frontier, 0);
    g_ptr_array_add(frontier, node);
    return status_of(capture);
}

Status capture_record(const Queue *queue, CapturePoint *point) {
    const Capture *capture = capture_of(queue);
    *point = (CapturePoint){capture->serial,
                            g_ptr_array_copy(frontier_of(capture, queue->stream), NULL, NULL)};
    return status_of(capture);
}

Status capture_wait(const Queue *queue, CapturePoint point) {
    Capture *own = capture_of(queue);
    if (!point.nodes)
        return invalidate(own, cudaErrorStreamCaptureIsolation);
    Capture *capture = capture_at(point);
    if (!capture)
        return capture_refuse_event(point);
    if (queue->is_legacy)
        return invalidate(capture, cudaErrorStreamCaptureImplicit);
    if (own && own != capture)
        return invalidate(own, invalidate(capture, cudaErrorStreamCaptureMerge));

    if (!own)
        include(capture, queue);
    GPtrArray *frontier = frontier_of(capture, queue->stream);
    for (guint i = 0; i < point.nodes->len; i++)
        if (!g_ptr_array_find(frontier, point.nodes->pdata[i], NULL))
            g_ptr_array_add(frontier, point.nodes->pdata[i]);
    return status_of(capture);
}
