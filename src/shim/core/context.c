#include "shim/core/context.h"

// A context is never freed, so that using one that has ended gives an error and does not crash.
typedef struct {
    uint32_t references;
} Context;

static struct {
    bool initialised;
    bool runtime_started;
    Context primary;
    GSList *created;
    uint32_t references; // to all of them
} contexts;

static _Thread_local GSList *stack;

void context_initialise(void) {
    contexts.initialised = true;
}

bool context_is_initialised(void) {
    return contexts.initialised;
}

static Context *retain(Context *context) {
    context->references++;
    contexts.references++;
    return context;
}

static Status release(Context *context) {
    if (context->references == 0)
        return cudaErrorDeviceUninitialized;
    context->references--;
    if (--contexts.references == 0)
        shim_reset();
    return cudaSuccess;
}

static bool is_context(const void *context) {
    return context == &contexts.primary || g_slist_find(contexts.created, context);
}

void context_start_runtime(void) {
    if (!contexts.runtime_started)
        retain(&contexts.primary);
    contexts.initialised = contexts.runtime_started = true;
    if (!stack)
        context_push(&contexts.primary);
}

void *context_current(void) {
    return stack ? stack->data : NULL;
}

// The runtime's name for CUDA_ERROR_INVALID_CONTEXT is cudaErrorDeviceUninitialized.
Status context_check(void) {
    const Context *context = context_current();
    if (!context)
        return cudaErrorDeviceUninitialized;
    return context->references > 0 ? shim_sticky_status() : cudaErrorContextIsDestroyed;
}

Status context_push(void *context) {
    if (!is_context(context))
        return cudaErrorDeviceUninitialized;
    stack = g_slist_prepend(stack, context);
    return cudaSuccess;
}

Status context_pop(void **context) {
    if (!stack)
        return cudaErrorDeviceUninitialized;
    if (context)
        *context = stack->data;
    stack = g_slist_delete_link(stack, stack);
    return cudaSuccess;
}

Status context_set_current(void *context) {
    if (context && !is_context(context))
        return cudaErrorDeviceUninitialized;
    context_pop(NULL);
    return context ? context_push(context) : cudaSuccess;
}

Status context_create(void **context) {
    if (!context)
        return cudaErrorInvalidValue;
    *context = retain(g_new0(Context, 1));
    contexts.created = g_slist_prepend(contexts.created, *context);
    return context_push(*context);
}

Status context_destroy(void *context) {
    if (!context)
        return cudaErrorInvalidValue;
    if (!g_slist_find(contexts.created, context))
        return cudaErrorDeviceUninitialized;
    if (context == context_current())
        context_pop(NULL);
    return release(context);
}

Status context_retain_primary(void **context) {
    return SET_RESULT(context, retain(&contexts.primary));
}

Status context_release_primary(void) {
    return release(&contexts.primary);
}
