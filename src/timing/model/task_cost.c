#include "timing/model/task_cost.h"

// The curves are times between events on an idle device, so each starts with a fixed cost that the
// timeline counts for itself.
static double time_for_bytes(const Curve *curve, double bytes) {
    return MAX(curve_at(curve, bytes) - curve->values[0], 0);
}

static TaskCost over_link(const Card *card, EngineKind engine, double duration, double bytes) {
    return (TaskCost){engine, 0, duration, 1, bytes / card->both_ways_bytes};
}

TaskCost cost_of_upload(const Card *card, double bytes, bool pageable) {
    const Curve *curve = pageable ? &card->pageable_upload : &card->pinned_upload;
    return over_link(card, ENGINE_UPLOAD, card->least_upload + time_for_bytes(curve, bytes), bytes);
}

TaskCost cost_of_download(const Card *card, double bytes, bool pageable) {
    const Curve *curve = pageable ? &card->pageable_download : &card->pinned_download;
    return over_link(card, ENGINE_DOWNLOAD, card->least_download + time_for_bytes(curve, bytes),
                     bytes);
}

// `alone` is the time between events, which includes that of a launch.
static TaskCost like_kernel(const Card *card, double alone) {
    return (TaskCost){ENGINE_COMPUTE, card->launch, MAX(alone - card->launch_alone, 0), 1, 0};
}

TaskCost cost_of_device_copy(const Card *card, double bytes) {
    return like_kernel(card, curve_at(&card->device_copy, bytes));
}

TaskCost cost_of_fill(const Card *card, double bytes) {
    return like_kernel(card, curve_at(&card->fill, bytes));
}

TaskCost cost_of_prefetch(const Card *card, double bytes, bool to_device) {
    const Curve *curve = to_device ? &card->prefetch_to_device : &card->prefetch_to_host;
    return over_link(card, to_device ? ENGINE_UPLOAD : ENGINE_DOWNLOAD,
                     bytes > 0 ? curve_at(curve, bytes) : 0, bytes);
}

// The curves are by elements: saxpy moves three floats for each, and sdot two.
TaskCost cost_of_routine(const Card *card, RoutineKind kind, double bytes, double multiply_adds) {
    const double floats = bytes / sizeof(float);
    const double streaming = curve_at(&card->saxpy, floats / 3);
    const Curve *product = kind == ROUTINE_FP32_PRODUCT   ? &card->sgemm
                           : kind == ROUTINE_FP64_PRODUCT ? &card->dgemm
                                                          : &card->tensor_gemm;
    if (kind == ROUTINE_REDUCTION)
        return like_kernel(card, curve_at(&card->sdot, floats / 2));
    return like_kernel(card, kind == ROUTINE_ELEMENTWISE
                                 ? streaming
                                 : MAX(streaming, curve_at(product, multiply_adds)));
}
