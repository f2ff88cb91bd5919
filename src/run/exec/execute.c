#include "run/exec/execute.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/wait.h>

#include "debugger/protocol/protocol.h"
#include "run/build/stage.h"
#include "run/exec/events.h"
#include "run/process/child.h"
#include "run/process/scratch.h"
#include "run/symbols/lines.h"
#include "run/symbols/linkage.h"
#include "run/symbols/variables.h"
#include "wire/protocol.h"

// The program's signals, leaks and fresh memory are its own affair, and CUDA needs the addresses
// that AddressSanitizer would keep free.
#define SANITIZER_OPTIONS                                                                          \
    "ASAN_OPTIONS=handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_leaks=0:" \
    "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:max_malloc_fill_size=0:"                  \
    "allocator_may_return_null=1:protect_shadow_gap=0"

// For a program that the user builds with AddressSanitizer, which would object to the tracer.
#define SANITIZED_PROGRAM_OPTIONS "verify_asan_link_order=0:protect_shadow_gap=0"

static bool has_stand_in(const Job *job, const char *soname) {
    g_autofree char *path = g_build_filename(job->runtime_folder, STAND_IN_FOLDER, soname, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

// NVIDIA's code would find no GPU, and the program would go wrong for a reason that is not its own.
static char *beyond_simulator(const Job *job, const Linkage *linkage) {
    if (linkage->static_runtime)
        return g_strdup("a statically linked CUDA runtime (-cudart static)");
    for (char **soname = linkage->libraries; *soname; soname++)
        if (!has_stand_in(job, *soname) && !linkage_runs_without_gpu(*soname))
            return g_strdup_printf("%s (%s)", linkage_library_title(*soname), *soname);
    return NULL;
}

// A sanitized build's libraries need the sanitizer's to be the first in any program.
static const char *sanitizer_library(void) {
    const void *symbol = dlsym(RTLD_DEFAULT, "__asan_init");
    Dl_info library;
    return symbol && dladdr(symbol, &library) ? library.dli_fname : NULL;
}

// The user's own entries stay, after ours.
static void add_to_list(const Job *job, GStrvBuilder *variables, const char *name,
                        const char *ours) {
    const Confinement *confinement = job->request->confinement;
    const char *theirs =
        confinement ? g_environ_getenv(confinement->environment, name) : g_getenv(name);
    g_autofree char *variable =
        g_strconcat(name, "=", ours, theirs && *theirs ? ":" : NULL, theirs, NULL);
    g_strv_builder_add(variables, variable);
}

void execute_add_toolkit_libraries(const Job *job, GStrvBuilder *variables) {
    if (!toolkit_is_systems(job->toolkit))
        add_to_list(job, variables, "LD_LIBRARY_PATH", job->toolkit->library_folder);
}

// The loader's lists cannot hold a space or a colon, so our folder goes by its descriptor. The
// stand-ins are preloaded too, which no RPATH in the program can outrank.
static GStrv program_variables(const Job *job, const Linkage *linkage) {
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    g_autofree char *wire = g_strdup_printf(WIRE_DESCRIPTOR_VARIABLE "=%d", CHILD_EVENTS_FD);
    g_strv_builder_add(variables, wire);
    // In the user's environment it would hide a missing wait in a lesson, or in an attempt at one.
    if (!job->on_disk)
        g_strv_builder_add(variables, "CUDA_LAUNCH_BLOCKING=0");

    g_autoptr(GString) preload = g_string_new(NULL);
    if (sanitizer_library()) {
        g_string_printf(preload, "%s:", sanitizer_library());
        g_strv_builder_add(variables, SANITIZER_OPTIONS);
    } else {
        add_to_list(job, variables, "ASAN_OPTIONS", SANITIZED_PROGRAM_OPTIONS);
    }
    g_autofree char *runtime = g_strdup_printf("/proc/self/fd/%d/", CHILD_RUNTIME_FD);
    g_string_append_printf(preload, "%s" TRACER_LIBRARY, runtime);

    if (job->backend == BACKEND_SIM) {
        WireSettings sim = job->request->sim;
        sim.instructions = job->request->limits.instructions;
        g_autofree char *settings = wire_settings_variable(sim);
        g_strv_builder_add(variables, settings);
        if (job->request->control_fd >= 0)
            g_strv_builder_add(variables, WIRE_CONTROL_VARIABLE "=1");
        g_autofree char *stand_ins = g_strconcat(runtime, STAND_IN_FOLDER, NULL);
        for (char **soname = linkage->libraries; *soname; soname++) {
            const bool is_curand = g_str_has_prefix(*soname, "libcurand");
            if (is_curand || has_stand_in(job, *soname))
                g_string_append_printf(preload, ":%s/%s", stand_ins,
                                       is_curand ? "libcudalab-curand.so" : *soname);
        }
        g_autofree char *folders =
            g_strjoin(":", stand_ins,
                      toolkit_is_systems(job->toolkit) ? NULL : job->toolkit->library_folder, NULL);
        add_to_list(job, variables, "LD_LIBRARY_PATH", folders);
    } else {
        execute_add_toolkit_libraries(job, variables);
    }
    add_to_list(job, variables, "LD_PRELOAD", preload->str);
    return g_strv_builder_end(variables);
}

// The program goes by its first source's name, as "./vector-add" for "week1/vector-add.cu".
static GStrv program_arguments(const Job *job) {
    const Source *first = job->sources->pdata[0];
    g_autofree char *base = g_path_get_basename(first->name);
    char *suffix = strrchr(base, '.');
    if (suffix && suffix != base)
        *suffix = '\0';
    g_autofree char *name = g_strconcat("./", base, NULL);

    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add(arguments, name);
    if (job->request->args)
        g_strv_builder_addv(arguments, (const char **)job->request->args);
    return g_strv_builder_end(arguments);
}

typedef struct {
    const Job *job;
    const Build *build;
    Lines *lines;
} Origin;

static Place locate(uint32_t address, void *data) {
    const Origin *origin = data;
    return lines_find(origin->lines, address);
}

static bool is_in_function(uint32_t address, const char *name, void *data) {
    const Origin *origin = data;
    return lines_is_in_function(origin->lines, address, name);
}

static Variable *find_variable(WireHolder holder, void *data) {
    const Origin *origin = data;
    return variables_find(origin->lines, holder);
}

static char *allocated_at(Place place, void *data) {
    const Origin *origin = data;
    return variables_allocated_at(origin->job, place);
}

static char *translate(const char *text, void *data) {
    const Origin *origin = data;
    return stage_translate(origin->job, origin->build->scratch, text);
}

static void show_activity(const char *activity, void *data) {
    const Job *job = ((const Origin *)data)->job;
    if (job->progress)
        job->progress(RUN_RUNNING, activity, job->user_data);
}

static void feed_reader(const char *bytes, size_t size, void *reader) {
    event_reader_feed(reader, bytes, size);
}

static ChildResult *run_program(const Job *job, const Build *build, const Linkage *linkage,
                                EventReader *reader, GError **error) {
    const RunRequest *request = job->request;
    g_autoptr(ScratchFolder) scratch = job->on_disk ? NULL : scratch_folder_new(error);
    if (!job->on_disk && (!scratch || !extras_write(job->extras, scratch, error)))
        return NULL;

    g_auto(GStrv) argv = program_arguments(job);
    g_auto(GStrv) variables = program_variables(job, linkage);
    const ChildPlan plan = {
        .runtime_folder = job->runtime_folder,
        .program = build->program,
        .argv = (const char *const *)argv,
        .variables = (const char *const *)variables,
        .folder = scratch,
        .scratch = scratch ? scratch : "",
        .input = request->input_fd,
        .control = request->control_fd >= 0 ? &request->control_fd : NULL,
        .limits = request->limits,
        .confinement = request->confinement,
        .listener = feed_reader,
        .user_data = reader,
    };
    job_announce(job, RUN_RUNNING);
    return child_run(&plan, job->cancellable, error);
}

static void set_outcome(RunResult *result, const SupervisorReport *report) {
    if (result->unsupported) {
        result->outcome = OUTCOME_UNSUPPORTED;
    } else if (result->limit != LIMIT_NONE) {
        result->outcome = OUTCOME_TIMED_OUT;
    } else if (report->limit != LIMIT_NONE) {
        const bool is_time = report->limit == LIMIT_TIME || report->limit == LIMIT_CLOCK;
        result->outcome = is_time ? OUTCOME_TIMED_OUT : OUTCOME_OVER_LIMIT;
        result->limit = report->limit;
    } else if (WIFSIGNALED(report->wait_status)) {
        result->outcome = OUTCOME_SIGNALLED;
        result->code = WTERMSIG(report->wait_status);
    } else {
        result->outcome = OUTCOME_EXITED;
        result->code = WEXITSTATUS(report->wait_status);
    }
}

static void add_notes(RunResult *result, const Linkage *linkage, const SupervisorReport *report) {
    if (linkage->static_runtime)
        g_ptr_array_add(result->notes, "The program has a statically linked CUDA runtime, so its "
                                       "runtime calls cannot be listed. Leave out -cudart static.");
    if (report->strays > 0)
        g_ptr_array_add(result->notes,
                        "The program left other processes running, and they were ended.");
}

static void replace_bytes(GBytes **bytes, GBytes *replacement) {
    g_bytes_unref(*bytes);
    *bytes = g_bytes_ref(replacement);
}

bool execute_build(const Job *job, const Build *build, RunResult *result, GError **error) {
    g_auto(Linkage) linkage = linkage_read(build->program);
    g_autofree char *lacking = job->backend == BACKEND_SIM ? beyond_simulator(job, &linkage) : NULL;
    if (lacking) {
        result->outcome = OUTCOME_UNSUPPORTED;
        result->unsupported = run_result_keep(result, lacking);
        return true;
    }

    g_autoptr(Lines) lines = lines_new(job, build, result);
    Origin origin = {job, build, lines};
    g_autoptr(EventReader) reader =
        event_reader_new(result, (Interpreter){locate, is_in_function, translate, show_activity,
                                               &origin, find_variable, allocated_at});
    g_autoptr(ChildResult) program = run_program(job, build, &linkage, reader, error);
    if (!program)
        return false;

    event_reader_finish(reader);
    replace_bytes(&result->output, program->output);
    replace_bytes(&result->errors, program->errors);
    result->peak_memory_bytes = program->report.peak_memory_bytes;
    result->own_seconds = program->report.own_seconds;
    set_outcome(result, &program->report);
    add_notes(result, &linkage, &program->report);
    if (job->backend == BACKEND_SIM && job->request->sim.unchecked)
        g_ptr_array_add(result->notes,
                        "The simulator's checks were off, so there are no findings.");

    // An empty list of calls would say that none failed. The loader's complaint is on stderr.
    if (!event_reader_was_traced(reader) && result->outcome == OUTCOME_EXITED) {
        g_autofree char *complaint = run_output_text(program->errors);
        g_set_error(error, RUN_ERROR, RUN_ERROR_FAILED,
                    "The program could not be started under cudalab's tracer. %s",
                    g_strstrip(complaint));
        return false;
    }
    return true;
}
