#include "run/exec/sanitizer.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/build/stage.h"
#include "run/exec/execute.h"
#include "run/exec/sanitizer_log.h"
#include "run/process/child.h"
#include "run/process/scratch.h"
#include "run/result/error.h"

#define SANITIZER "compute-sanitizer"

typedef struct {
    const char *name;
    const char *options[5];
} Tool;

// The padding keeps an overrun from landing in the next allocation.
static const Tool TOOLS[] = {
    {"memcheck", {"--leak-check", "full", "--padding", "512"}},
    {"initcheck", {NULL}},
    {"synccheck", {NULL}},
    {"racecheck", {"--racecheck-report", "analysis"}},
};

// The analysis has every pair of lines and its count, but only single hazards name threads.
static const Tool HAZARDS = {"racecheck", {"--racecheck-report", "hazard"}};

typedef struct {
    const Job *job;
    const Build *build;
    RunResult *result;
    off_t input_start;
    const char *scratch;
    char *program;
    bool strips_paths; // by default, as later versions do
} Session;

char *sanitizer_find(const Job *job, GError **error) {
    if (job->backend != BACKEND_GPU) {
        g_set_error(error, RUN_ERROR, RUN_ERROR_NO_GPU,
                    "--sanitize needs a GPU, and this run would be on the simulator. Leave it out: "
                    "the simulator gives findings by itself.");
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(job->toolkit->nvcc);
    g_autofree char *beside = g_build_filename(folder, SANITIZER, NULL);
    const char *named = g_getenv("CUDALAB_SANITIZER");
    char *path = g_find_program_in_path(named ? named : beside);
    if (!path && !named)
        path = g_find_program_in_path(SANITIZER);
    if (!path && named)
        g_set_error(error, RUN_ERROR, RUN_ERROR_NO_TOOLKIT,
                    "CUDALAB_SANITIZER names %s, which is not a program.", named);
    else if (!path)
        g_set_error(error, RUN_ERROR, RUN_ERROR_NO_TOOLKIT,
                    "--sanitize needs NVIDIA's " SANITIZER ", which is neither in %s nor in PATH. "
                    "Install it with the CUDA toolkit, or get findings from --backend sim.",
                    folder);
    return path;
}

static void add_note(const Session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add_note(const Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    run_result_add_note(session->result, note);
}

static ChildResult *start(const Session *session, const char *const *argv, const char *folder,
                          GError **error) {
    const Job *job = session->job;
    const int input = job->request->input_fd;
    const bool rewound =
        session->input_start >= 0 && lseek(input, session->input_start, SEEK_SET) >= 0;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    execute_add_toolkit_libraries(job, builder);
    g_auto(GStrv) variables = g_strv_builder_end(builder);
    const ChildPlan plan = {
        .runtime_folder = job->runtime_folder,
        .file = job->sanitizer,
        .argv = argv,
        .variables = (const char *const *)variables,
        .folder = folder,
        .scratch = session->scratch,
        .input = rewound ? input : -1,
        .limits = job->request->limits,
    };
    return child_run(&plan, job->cancellable, error);
}

static GStrv command_for(const Session *session, const Tool *tool, const char *log) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, SANITIZER, "--tool", tool->name, "--log-file", log,
                            "--print-limit", "2000", "--require-cuda-init", "no", NULL);
    g_strv_builder_addv(command, (const char **)tool->options);
    if (session->strips_paths)
        g_strv_builder_add_many(command, "--strip-paths", "no", NULL);
    g_strv_builder_add(command, session->program);
    if (session->job->request->args)
        g_strv_builder_addv(command, (const char **)session->job->request->args);
    return g_strv_builder_end(command);
}

static char *users_name(const char *path, const void *data) {
    const Session *session = data;
    const char *stage = session->build->scratch;
    return stage_is_users(session->job, stage, path) ? stage_translate(session->job, stage, path)
                                                     : NULL;
}

static bool cannot_work(const Tool *tool, const char *complaint, GError **error) {
    g_set_error(error, RUN_ERROR, RUN_ERROR_FAILED, SANITIZER "'s %s could not do its job: %s",
                tool->name, complaint);
    return false;
}

static bool run_tool(const Session *session, const Tool *tool, GError **error) {
    const Job *job = session->job;
    if (job->progress)
        job->progress(RUN_RUNNING, tool->name, job->user_data);
    g_autoptr(ScratchFolder) folder = job->on_disk ? NULL : scratch_folder_new(error);
    if (!job->on_disk && (!folder || !extras_write(job->extras, folder, error)))
        return false;
    g_autofree char *path = g_build_filename(session->scratch, "log", NULL);
    unlink(path);
    g_auto(GStrv) command = command_for(session, tool, path);
    g_autoptr(ChildResult) child = start(session, (const char *const *)command, folder, error);
    if (!child)
        return false;

    g_autofree char *log = NULL;
    const bool has_log = g_file_get_contents(path, &log, NULL, NULL);
    g_autofree char *complaint =
        has_log ? sanitizer_log_read(log, session->result, users_name, session)
                : run_output_text(g_bytes_get_size(child->errors) ? child->errors : child->output);
    if (child->report.limit != LIMIT_NONE)
        add_note(session, SANITIZER "'s %s reached the %s limit, so it may have missed something.",
                 tool->name, limit_name(child->report.limit));
    else if (complaint)
        return cannot_work(tool, g_strstrip(complaint), error);
    return true;
}

static bool learn_options(Session *session, GError **error) {
    g_autoptr(ChildResult) child =
        start(session, (const char *const[]){SANITIZER, "--help", NULL}, NULL, error);
    g_autofree char *help = child ? run_output_text(child->output) : NULL;
    session->strips_paths = help && strstr(help, "--strip-paths");
    return child;
}

// The tool looks the program's lines up in its file, which must therefore have a name.
static bool copy_program(const Session *session, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(session->build->program, false, error);
    return file && g_file_set_contents_full(session->program, g_mapped_file_get_contents(file),
                                            (gssize)g_mapped_file_get_length(file),
                                            G_FILE_SET_CONTENTS_NONE, S_IRWXU, error);
}

static bool has_race(const RunResult *result) {
    for (guint i = 0; i < result->findings->len; i++)
        if (g_array_index(result->findings, Finding, i).kind == FINDING_RACE)
            return true;
    return false;
}

bool sanitizer_run(const Job *job, const Build *build, off_t input_start, RunResult *result,
                   GError **error) {
    g_autoptr(ScratchFolder) scratch = scratch_folder_new(error);
    g_autofree char *program = scratch ? g_build_filename(scratch, "program", NULL) : NULL;
    Session session = {job, build, result, input_start, scratch, .program = program};
    if (!scratch)
        return false;
    if (result->limit != LIMIT_NONE) {
        add_note(&session, SANITIZER " was not run, as the program reaches a limit without it.");
        return true;
    }
    struct stat input;
    if (fstat(job->request->input_fd, &input) == 0 && S_ISFIFO(input.st_mode))
        add_note(&session, "A pipe cannot be read twice, so under " SANITIZER " the program had no "
                           "input. If it needs some, redirect that from a file.");

    if (!copy_program(&session, error) || !learn_options(&session, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(TOOLS); i++)
        if (!run_tool(&session, &TOOLS[i], error))
            return false;
    result->sanitized = true;
    return !has_race(result) || run_tool(&session, &HAZARDS, error);
}
