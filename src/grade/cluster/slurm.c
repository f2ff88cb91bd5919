#include "grade/cluster/slurm.h"

#include <gio/gio.h>
#include <string.h>
#include <unistd.h>

#include "grade/error.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    const char *name;
    char letter;
} OWN_OPTIONS[] = {
    {"--array", 'a'},  {"--clusters", 'M'}, {"--error", 'e'}, {"--job-name", 'J'},
    {"--output", 'o'}, {"--wait", 'W'},     {"--wrap", '\0'}, {"--test-only", '\0'},
};

bool slurm_check_options(const char *const *options, GError **error) {
    for (; options && *options; options++) {
        const char *word = *options;
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        for (size_t i = 0; i < G_N_ELEMENTS(OWN_OPTIONS); i++) {
            if (!g_str_equal(name, OWN_OPTIONS[i].name) &&
                !(word[0] == '-' && word[1] != '\0' && word[1] == OWN_OPTIONS[i].letter))
                continue;
            g_set_error(error, GRADE_ERROR, GRADE_ERROR_INVALID,
                        "Leave %s out of --sbatch: with it, cudalab could not follow its jobs.",
                        OWN_OPTIONS[i].name);
            return false;
        }
    }
    return true;
}

// Variables such as SQUEUE_STATES in the user's profile would hide some of the jobs.
static GSubprocessLauncher *launcher_new(void) {
    GSubprocessLauncher *launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_auto(GStrv) variables = g_listenv();
    for (GStrv name = variables; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_") ||
            g_str_equal(*name, "SBATCH_WAIT"))
            g_subprocess_launcher_unsetenv(launcher, *name);
    return launcher;
}

static char *text_of(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_strstrip(g_utf8_make_valid(size > 0 ? data : "", (gssize)size));
}

// Returns what the command prints.
static char *run_command(const char *const *argv, GError **error) {
    g_autoptr(GSubprocessLauncher) launcher = launcher_new();
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawnv(launcher, argv, NULL);
    if (!process) {
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED,
                    "Cannot run Slurm's %s. Run cudalab on a login node of the cluster, or leave "
                    "--slurm out.",
                    argv[0]);
        return NULL;
    }
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) errors = NULL;
    if (!g_subprocess_communicate(process, NULL, NULL, &output, &errors, error))
        return NULL;
    if (!g_subprocess_get_successful(process)) {
        g_autofree char *message = text_of(errors);
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "Slurm's %s failed:\n%s", argv[0],
                    message);
        return NULL;
    }
    return text_of(output);
}

static guint64 find_setting(const char *settings, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, settings, 0, &match))
        return G_MAXINT;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    return g_ascii_strtoull(digits, NULL, 10);
}

// MaxArraySize bounds the tasks' numbers, and max_array_tasks how many there are.
unsigned slurm_largest_array(GError **error) {
    g_autofree char *settings = run_command(WORDS("scontrol", "show", "config"), error);
    if (!settings)
        return 0;
    const guint64 size = find_setting(settings, "^MaxArraySize\\s*=\\s*(\\d+)");
    const guint64 tasks = find_setting(settings, "\\bmax_array_tasks=(\\d+)");
    if (size == 0 || tasks == 0)
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                    "This cluster allows no job arrays. Run cudalab grade as one job, without "
                    "--slurm.");
    return (unsigned)MIN(size, tasks);
}

// A task that Slurm requeued after a failed start would be held for ever. We retry it instead.
bool slurm_submit(const SlurmArray *array, GError **error) {
    g_autofree char *numbers = g_strdup_printf("0-%u", array->tasks - 1);
    g_autoptr(GString) logs = g_string_new(array->folder);
    g_string_replace(logs, "%", "%%", 0);
    g_string_append(logs, "/%a.log");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--no-requeue", NULL);
    if (array->options)
        g_strv_builder_addv(builder, (const char **)array->options);
    g_strv_builder_add_many(builder, "--job-name", array->name, "--array", numbers, "--output",
                            logs->str, NULL);
    g_strv_builder_addv(builder, (const char **)array->command);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *reply = run_command((const char *const *)argv, error);
    return reply != NULL;
}

bool slurm_read_queue(const char *name, SlurmQueue *queue, GError **error) {
    g_autofree char *user = g_strdup_printf("%u", getuid());
    g_autofree char *listing =
        run_command(WORDS("squeue", "--all", "--array", "--noheader", "--format", "%t %r", "--user",
                          user, "--name", name),
                    error);
    if (!listing)
        return false;
    *queue = (SlurmQueue){0};
    g_auto(GStrv) lines = g_strsplit(listing, "\n", 0);
    for (GStrv line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "PD "))
            queue->running++;
        else if (queue->pending++ == 0 && !g_str_equal(*line, "PD None"))
            queue->reason = g_intern_string(*line + strlen("PD "));
    }
    return true;
}

bool slurm_cancel(const char *name, GError **error) {
    g_autofree char *user = g_strdup_printf("%u", getuid());
    g_autofree char *reply = run_command(WORDS("scancel", "--user", user, "--name", name), error);
    return reply != NULL;
}
