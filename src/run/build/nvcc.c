#include "run/build/nvcc.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/atomic_write.h"
#include "run/build/cache.h"
#include "run/build/flags.h"
#include "run/build/gpu.h"
#include "run/build/inputs.h"
#include "run/build/stage.h"
#include "run/process/child.h"
#include "run/process/scratch.h"

// A cache entry holds a program, unless the build failed, and a record that describes it: nvcc's
// exit status, the program's size, the log, the scratch folder and the inputs.
#define PROGRAM_FILE "program"
#define RECORD_FILE "record"
#define RECORD_TYPE "(ixayay" INPUTS_TYPE ")"

// An entry that stays locked for longer than this is being built, not just read.
static const double LOOKUP_SECONDS = 0.1;

// For each file that a confined nvcc writes.
static const uint64_t BUILD_DISK_BYTES = 256 << 20;

static NvccOutput *nvcc_output_new(void) {
    NvccOutput *output = g_new(NvccOutput, 1);
    *output = (NvccOutput){.program = -1};
    return output;
}

void nvcc_output_free(NvccOutput *output) {
    descriptor_close(&output->program);
    g_free(output->log);
    g_free(output->scratch);
    g_free(output);
}

// Each part goes in with its length, so no two lists of parts are the same bytes.
static void add_part(GChecksum *key, const void *data, gsize size) {
    g_checksum_update(key, (const guchar *)&size, sizeof size);
    g_checksum_update(key, data, (gssize)size);
}

static void add_text(GChecksum *key, const char *text) {
    add_part(key, text, strlen(text));
}

static void add_files(GChecksum *key, const GPtrArray *files, bool by_whole_name) {
    add_part(key, &files->len, sizeof files->len);
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        g_autofree char *base = g_path_get_basename(file->name);
        add_text(key, by_whole_name ? file->name : base);
        add_part(key, g_bytes_get_data(file->contents, NULL), g_bytes_get_size(file->contents));
    }
}

static char *key_of(const BuildJob *job, GStrv flags) {
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    add_text(key, job->toolkit->fingerprint);
    add_files(key, job->sources, true);
    add_files(key, job->extras, false);

    g_autofree char *folder = job->on_disk ? g_get_current_dir() : g_strdup("");
    add_text(key, folder);
    const Gpu *gpu = job->backend == BACKEND_GPU ? gpu_find(NULL) : NULL;
    add_text(key, gpu ? gpu->name : ""); // what -arch=native means
    if (job->request->settings
            .confinement) // a build that saw other files may have come out otherwise
        add_text(key, job->request->settings.confinement->wrap ? "walled in" : "unprivileged");
    for (char **flag = flags; *flag; flag++)
        add_text(key, *flag);
    return g_strdup(g_checksum_get_string(key));
}

static Descriptor open_program(const char *folder) {
    g_autofree char *path = g_build_filename(folder, PROGRAM_FILE, NULL);
    return open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
}

static gint64 program_size(const NvccOutput *output) {
    struct stat status;
    return output->program >= 0 && fstat(output->program, &status) == 0 ? status.st_size : 0;
}

// Returns NULL unless the entry holds a whole build that is still good.
static NvccOutput *read_cached(const CacheEntry *entry) {
    g_autofree char *path = g_build_filename(entry->folder, RECORD_FILE, NULL);
    char *data = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &data, &size, NULL))
        return NULL;
    g_autoptr(GVariant) record = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(RECORD_TYPE), data, size, false, g_free, data));

    g_autoptr(NvccOutput) output = nvcc_output_new();
    g_autoptr(GVariant) inputs = NULL;
    gint64 recorded_size = 0;
    g_variant_get(record, "(ix^ay^ay@" INPUTS_TYPE ")", &output->code, &recorded_size, &output->log,
                  &output->scratch, &inputs);
    output->cached = true;
    if (output->code == 0)
        output->program = open_program(entry->folder);
    const bool whole = g_variant_is_normal_form(record) && g_path_is_absolute(output->scratch) &&
                       program_size(output) == recorded_size;
    return whole && inputs_unchanged(inputs) ? g_steal_pointer(&output) : NULL;
}

static void write_record(const CacheEntry *entry, const NvccOutput *output, GVariant *inputs) {
    g_autoptr(GVariant) record = g_variant_ref_sink(
        g_variant_new("(ix^ay^ay@" INPUTS_TYPE ")", output->code, program_size(output), output->log,
                      output->scratch, inputs));
    g_autofree char *path = g_build_filename(entry->folder, RECORD_FILE, NULL);
    atomic_write(path, g_variant_get_data(record), g_variant_get_size(record), WRITE_PLAIN, NULL);
}

// A run that still has the old program open keeps it, as the linker then makes a new file.
static void clear_entry(const CacheEntry *entry) {
    g_autofree char *record = g_build_filename(entry->folder, RECORD_FILE, NULL);
    g_autofree char *program = g_build_filename(entry->folder, PROGRAM_FILE, NULL);
    unlink(record);
    unlink(program);
}

// A failure is sure to repeat only if the text or its flags are to blame, not a full disk, and no
// file on disk could fix it by appearing.
static bool is_cacheable(const BuildJob *job, const NvccOutput *output) {
    return output->program >= 0 ||
           (!job->on_disk && !output->timed_out &&
            g_regex_match_simple("\\(\\d+\\): error|Unsupported gpu architecture", output->log,
                                 G_REGEX_RAW, 0));
}

static char *log_of(const BuildJob *job, const char *scratch, const ChildResult *nvcc) {
    g_autofree char *output = run_output_text(nvcc->output);
    g_autofree char *errors = run_output_text(nvcc->errors);
    const Limit limit = nvcc->report.limit;
    g_autofree char *stopped =
        limit == LIMIT_NONE
            ? g_strdup("")
            : g_strdup_printf("\nnvcc was stopped at its limit on %s.\n", limit_name(limit));
    g_autofree char *log = g_strconcat(errors, output, stopped, NULL);
    return stage_translate(job->sources, scratch, log);
}

static ChildResult *run_nvcc(const BuildJob *job, const char *scratch, GStrv flags,
                             GError **error) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    g_autofree char *program = g_build_filename(scratch, "out", PROGRAM_FILE, NULL);
    g_autofree char *temporary = g_strconcat("TMPDIR=", scratch, "/tmp", NULL);
    g_autofree char *work = g_build_filename(scratch, "work", NULL);

    g_strv_builder_add_many(arguments, job->toolkit->nvcc, "-o", program, NULL);
    g_strv_builder_add_many(variables, temporary, "LC_ALL=C", NULL);
    inputs_request(scratch, arguments, variables);
    if (!stage_lay_out(job, scratch, flags, arguments, error))
        return NULL;

    g_auto(GStrv) argv = g_strv_builder_end(arguments);
    g_auto(GStrv) settings = g_strv_builder_end(variables);
    ChildPlan plan = {
        .runtime_folder = job->runtime_folder,
        .file = job->toolkit->nvcc,
        .argv = (const char *const *)argv,
        .variables = (const char *const *)settings,
        .folder = job->on_disk ? NULL : work,
        .scratch = scratch,
        .input = -1,
        .limits = RUN_DEFAULT_LIMITS,
        .confinement = job->request->settings.confinement,
    };
    plan.limits.disk_bytes = plan.confinement ? BUILD_DISK_BYTES : 0;
    plan.limits.clock_factor = job->request->settings.limits.clock_factor;
    plan.limits.seconds = job->request->settings.limits.build_seconds;
    plan.limits.memory_bytes =
        MAX(plan.limits.memory_bytes, job->request->settings.limits.memory_bytes);
    return child_run(&plan, job->monitor->cancellable, error);
}

// The linker writes straight into the entry, if there is one. Were we to copy the program there,
// another thread's fork could hold it open for writing just when it is to be run.
static char *make_output_folder(const BuildJob *job, const char *scratch, const CacheEntry *entry) {
    char *folder = g_build_filename(scratch, "out", NULL);
    if (entry)
        clear_entry(entry);
    if (!entry || job->request->settings.confinement || symlink(entry->folder, folder) < 0)
        mkdir(folder, S_IRWXU);
    return folder;
}

// A confined nvcc never sees the cache, and reads nothing of the user's but what is in the key. Its
// program is only ever run as a copy.
static void cache_confined(const CacheEntry *entry, const NvccOutput *output) {
    g_autoptr(GMappedFile) file =
        output->program >= 0 ? g_mapped_file_new_from_fd(output->program, false, NULL) : NULL;
    g_autoptr(GBytes) program = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autofree char *path = g_build_filename(entry->folder, PROGRAM_FILE, NULL);
    if (output->program < 0 || (program && scratch_put_file(path, program, NULL)))
        write_record(entry, output, g_variant_new(INPUTS_TYPE, NULL));
}

static Limit timeout_of(Limit limit) {
    return limit == LIMIT_TIME ? LIMIT_BUILD_TIME : limit == LIMIT_CLOCK ? limit : LIMIT_NONE;
}

static NvccOutput *compile(const BuildJob *job, GStrv flags, const CacheEntry *entry,
                           GError **error) {
    g_autoptr(ScratchFolder) scratch = scratch_folder_new(error);
    if (!scratch)
        return NULL;
    g_autofree char *output_folder = make_output_folder(job, scratch, entry);
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    g_autoptr(ChildResult) nvcc = run_nvcc(job, scratch, flags, error);
    if (!nvcc)
        return NULL;

    const int status = nvcc->report.wait_status;
    g_autoptr(NvccOutput) output = nvcc_output_new();
    output->code = WIFEXITED(status) && !nvcc->report.limit ? WEXITSTATUS(status) : EXIT_FAILURE;
    output->timed_out = timeout_of(nvcc->report.limit);
    output->log = log_of(job, scratch, nvcc);
    output->scratch = g_strdup(scratch);
    if (output->code == 0) {
        g_autofree char *program = g_build_filename(output_folder, PROGRAM_FILE, NULL);
        if (!g_file_test(program, G_FILE_TEST_IS_EXECUTABLE)) {
            g_set_error(error, RUN_ERROR, RUN_ERROR_SOURCE,
                        "nvcc made no program that can be run. Leave out any flag that changes "
                        "what it makes, such as -c, -dc or -ptx.");
            return NULL;
        }
        output->program = open_program(output_folder);
    }

    const bool cacheable = entry && is_cacheable(job, output);
    if (cacheable && job->request->settings.confinement) {
        cache_confined(entry, output);
    } else if (cacheable) {
        g_autoptr(GVariant) inputs = inputs_collect(job, scratch, flags, start);
        if (inputs)
            write_record(entry, output, inputs);
    }
    return g_steal_pointer(&output);
}

NvccOutput *nvcc_build(const BuildJob *job, GError **error) {
    g_auto(GStrv) flags = flags_for(job, error);
    if (!flags)
        return NULL;
    g_autofree char *key = key_of(job, flags);

    g_autoptr(GError) lock_error = NULL;
    g_autoptr(CacheEntry) entry =
        cache_entry_lock(key, LOOKUP_SECONDS, job->monitor->cancellable, &lock_error);
    const bool shared = g_error_matches(lock_error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);
    if (shared) {
        monitor_notify(job->monitor, RUN_BUILDING, NULL);
        entry = cache_entry_lock(key, job->request->settings.limits.build_seconds,
                                 job->monitor->cancellable, NULL);
    }
    NvccOutput *output = entry ? read_cached(entry) : NULL;
    if (output)
        return output;

    if (!shared)
        monitor_notify(job->monitor, RUN_BUILDING, NULL);
    output = compile(job, flags, entry, error);
    cache_trim();
    return output;
}
