#include "run/result/explain.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "wire/protocol.h"

enum { MOST_SUSPECTS = 3 };

static const Call *call_at(const RunResult *result, size_t index) {
    return &g_array_index(result->calls, Call, index);
}

static const Finding *fatal_finding(const RunResult *result) {
    for (guint i = 0; i < result->findings->len; i++)
        if (g_array_index(result->findings, Finding, i).fatal)
            return &g_array_index(result->findings, Finding, i);
    return NULL;
}

// cuBLAS has no status for a fault, and answers with a vague one of its own. Then the simulator's
// finding, or the status of the next call that is not cuBLAS's, shows whether there was one.
static bool reports_fault(const RunResult *result, size_t index) {
    const Call *call = call_at(result, index);
    const StatusBlame blame = status_advice(call->family, call->status).blame;
    if (blame != BLAME_UNCERTAIN || fatal_finding(result))
        return blame != BLAME_CALL;
    for (size_t later = index + 1; later < result->calls->len; later++) {
        call = call_at(result, later);
        if (call->family != STATUS_CUBLAS)
            return status_advice(call->family, call->status).blame == BLAME_KERNEL;
    }
    return false;
}

// "line 9" in the file that is being talked about, and "sgemm.cuh:9" in any other.
static void append_line(GString *text, Place place, const char *current_file) {
    if (g_strcmp0(place.file, current_file) == 0)
        g_string_append_printf(text, "line %" PRIu32, place.line);
    else
        g_string_append_printf(text, "%s:%" PRIu32, place.file, place.line);
}

static void append_fault(GString *text, const Finding *fault, const char *file) {
    g_string_append_printf(text, "the fault was in %s", fault->kernel ? fault->kernel : "a kernel");
    if (fault->place.file) {
        g_string_append(text, ", ");
        append_line(text, fault->place, file);
    }
    if (fault->launch.file) {
        g_string_append(text, ", launched at ");
        append_line(text, fault->launch, file);
    }
    g_string_append_c(text, '.');
}

static bool starts_device_work(const Call *call) {
    const bool computes =
        call->family == STATUS_CUBLAS && g_pattern_match_simple("handle#*, n=*", call->arguments);
    return call->kernel || computes || g_str_has_suffix(call->api, "GraphLaunch");
}

// The stream that a call has waited for, as a launch names it: "0" for the default one, "*" for all
// of them. NULL for a call that proves nothing about earlier kernels.
static const char *stream_waited_for(const Call *call) {
    static const char *const whole_device[] = {"cudaDeviceSynchronize", "cuCtxSynchronize",
                                               "cudaDeviceReset", NULL};
    static const char *const blocking_copies[] = {"cuMemcpyDtoH", "cuMemcpyHtoD", "cublasGetVector",
                                                  "cublasGetMatrix", NULL};
    if (call->status != 0)
        return NULL;
    if (g_strv_contains(whole_device, call->api))
        return "*";
    if (g_str_has_suffix(call->api, "StreamSynchronize"))
        return call->arguments;
    const bool copies_with_host = g_str_has_suffix(call->arguments, "DeviceToHost") ||
                                  g_str_has_suffix(call->arguments, "HostToDevice");
    return copies_with_host || g_strv_contains(blocking_copies, call->api) ? "0" : NULL;
}

static gboolean is_same_call(const void *first, const void *second) {
    const Call *a = first;
    const Call *b = second;
    return place_equal(a->place, b->place) && g_strcmp0(a->kernel, b->kernel) == 0;
}

// The device work that no call before `index` has waited for, latest first.
static GPtrArray *find_suspects(const RunResult *result, size_t index) {
    GPtrArray *suspects = g_ptr_array_new();
    g_autoptr(GHashTable) finished = g_hash_table_new(g_str_hash, g_str_equal);
    while (index-- > 0 && !g_hash_table_contains(finished, "*") && suspects->len <= MOST_SUSPECTS) {
        const Call *call = call_at(result, index);
        const char *waited = stream_waited_for(call);
        if (waited)
            g_hash_table_add(finished, (void *)waited);
        else if (starts_device_work(call) &&
                 !g_hash_table_contains(finished, call->stream ? call->stream : "0") &&
                 !g_ptr_array_find_with_equal_func(suspects, call, is_same_call, NULL))
            g_ptr_array_add(suspects, (void *)call);
    }
    return suspects;
}

static void append_suspect(GString *text, const Call *suspect, const char *file) {
    g_string_append(text, suspect->kernel ? suspect->kernel : suspect->api);
    if (suspect->place.file) {
        g_string_append(text, suspect->kernel ? ", launched at " : ", called at ");
        append_line(text, suspect->place, file);
    }
}

// A GPU says no more than that something failed, so all that can be named is what was in flight.
static void append_suspects(GString *text, const RunResult *result, size_t index) {
    const bool list_is_whole = index < WIRE_RECORDED_CALLS;
    g_autoptr(GPtrArray) suspects = find_suspects(result, list_is_whole ? index : 0);
    if (suspects->len == 0) {
        g_string_append(text, "the fault was in a kernel that was launched before it.");
        return;
    }
    g_string_append(text, "the fault was in ");
    for (guint i = 0; i < MIN(suspects->len, MOST_SUSPECTS); i++) {
        g_string_append(text, i ? ", or in " : "");
        append_suspect(text, suspects->pdata[i], call_at(result, index)->place.file);
    }
    g_string_append(text, suspects->len > MOST_SUSPECTS ? ", or in an earlier one." : ".");
}

static char *describe_origin(const RunResult *result, const Explanation *explanation) {
    GString *text = g_string_new("This call only reports it: ");
    if (explanation->fault)
        append_fault(text, explanation->fault, explanation->call->place.file);
    else
        append_suspects(text, result, explanation->index);
    g_string_append(text, " Every later call that uses the device will fail too.");
    return g_string_free(text, false);
}

Explanation *explain_first_failure(const RunResult *result) {
    const Call *call = run_result_first_failure(result);
    if (!call)
        return NULL;
    Explanation *explanation = g_new(Explanation, 1);
    *explanation = (Explanation){
        .call = call,
        .index = (size_t)(call - call_at(result, 0)),
        .advice = call_advice(call),
    };
    if (reports_fault(result, explanation->index)) {
        explanation->reports_earlier_fault = true;
        explanation->fault = fatal_finding(result);
        explanation->origin = describe_origin(result, explanation);
    }
    return explanation;
}

void explanation_free(Explanation *explanation) {
    g_free(explanation->origin);
    g_free(explanation);
}

static const char *signal_meaning(int signal) {
    switch (signal) {
    case SIGSEGV:
        return "host code used an address that it does not own";
    case SIGBUS:
        return "host code used an address with no memory behind it";
    case SIGFPE:
        return "host code divided an integer by zero";
    case SIGABRT:
        return "a failed assert, an uncaught exception or a damaged heap made it abort";
    case SIGILL:
    case SIGTRAP:
        return "it ran into a trap, as at the end of a function that returns no value";
    case SIGKILL:
        return "something else killed it, perhaps because the machine ran out of memory";
    default:
        return sigdescr_np(signal);
    }
}

// " at a.cu:31, inside cuLaunchKernel", or as much of that as is known.
static void append_stop_place(GString *text, const RunResult *result, const char *inside) {
    const Call *call = result->stopped_in;
    if (result->stopped_at.file) {
        g_string_append(text, " at ");
        append_line(text, result->stopped_at, NULL);
        g_string_append(text, call ? "," : "");
    }
    if (call && strcmp(call->api, "launch") == 0)
        g_string_append_printf(text, " %s the launch of %s", inside, call->kernel);
    else if (call)
        g_string_append_printf(text, " %s %s", inside, call->api);
}

static void append_size(GString *text, uint64_t bytes) {
    static const char *const units[] = {"bytes", "KB", "MB", "GB"};
    size_t unit = 0;
    for (; bytes >= 1024 && bytes % 1024 == 0 && unit + 1 < G_N_ELEMENTS(units); bytes /= 1024)
        unit++;
    g_string_append_printf(text, "%" PRIu64 " %s", bytes, units[unit]);
}

static void append_limit(GString *text, const RunResult *result) {
    const RunLimits *limits = &result->limits;
    if (result->limit == LIMIT_BUILD_TIME) {
        g_string_append_printf(text, "nvcc was stopped after %g s", limits->build_seconds);
        return;
    }
    g_string_append(text, "The program was stopped");
    if (result->limit == LIMIT_DEADLOCK) {
        g_string_append(text, " because a kernel will never end; on a GPU it would hang");
    } else if (result->limit == LIMIT_INSTRUCTIONS) {
        g_string_append_printf(text,
                               " when its kernels had run their limit of %" PRIu64 " instructions",
                               limits->instructions);
    } else if (result->limit == LIMIT_CLOCK) {
        g_string_append(text, " by the clock, on a machine too busy to give it its time");
    } else if (result->limit == LIMIT_DISK) {
        g_string_append(text, " for writing more than ");
        append_size(text, limits->disk_bytes);
        g_string_append(text, " to files");
    } else if (result->limit == LIMIT_PROCESSES) {
        g_string_append_printf(text, " for having more than %" PRIu32 " processes at once",
                               limits->processes);
    } else if (result->limit == LIMIT_OUTPUT) {
        g_string_append(text, " for printing more than ");
        append_size(text, limits->output_bytes);
    } else if (result->limit == LIMIT_MEMORY) {
        g_string_append(text, " for using more than ");
        append_size(text, limits->memory_bytes);
        g_string_append(text, " of memory");
    } else {
        g_string_append_printf(text, " at its time limit of %g s", limits->seconds);
    }
    if (result->stopped_at.file || result->stopped_in) {
        g_string_append(text, ". It was");
        append_stop_place(text, result,
                          result->outcome == OUTCOME_TIMED_OUT ? "waiting in" : "inside");
    }
    const KernelStop *stop = &result->stopped_kernel;
    if (stop->kernel)
        g_string_append_printf(text, ". The kernel %s was still running", stop->kernel);
    if (stop->place.file) {
        g_string_append_printf(text, ", with %s at ", stop->thread);
        append_line(text, stop->place, result->stopped_at.file);
    }
    if (stop->blocks > 1)
        g_string_append_printf(text, ". It had finished %" PRIu64 " of its %" PRIu64 " blocks",
                               stop->blocks_done, stop->blocks);
}

char *explain_outcome(const RunResult *result) {
    GString *text = g_string_new(NULL);
    switch (result->outcome) {
    case OUTCOME_BUILD_FAILED:
        g_string_append(text, "The build failed");
        break;
    case OUTCOME_EXITED:
        g_string_append_printf(text, "The program exited with status %d", result->code);
        break;
    case OUTCOME_SIGNALLED:
        g_string_append_printf(text, "The program crashed with %s", signal_name(result->code));
        if (signal_meaning(result->code))
            g_string_append_printf(text, " (%s)", signal_meaning(result->code));
        append_stop_place(text, result, "inside");
        break;
    case OUTCOME_TIMED_OUT:
    case OUTCOME_OVER_LIMIT:
        append_limit(text, result);
        break;
    case OUTCOME_UNSUPPORTED:
        g_string_append_printf(text, "The simulator does not support %s", result->unsupported);
        if (result->stopped_at.file) {
            g_string_append(text, ", which the program uses at ");
            append_line(text, result->stopped_at, NULL);
        }
        g_string_append(text, ". That is no fault of the program's, but it needs a GPU to run");
        break;
    }
    g_string_append_c(text, '.');
    return g_string_free(text, false);
}
