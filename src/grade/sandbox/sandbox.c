#include "grade/sandbox/sandbox.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "grade/error.h"
#include "grade/sandbox/mounts.h"
#include "run/process/child.h"
#include "run/process/scratch.h"

// The one folder that a program can write in. It is in memory, and goes with the run.
#define OWN_FOLDER "/tmp"
#define TEST_PROGRAM "/usr/bin/test"
#define LAST_RESORT "Only if you trust every submission, add `--no-sandbox`."

enum { NOBODY = 65534 };

struct Sandbox {
    Confinement confinement; // first, so that it leads back to the sandbox
    bool disabled;
    Toolkit *toolkit;
    char *runtime_folder;
    char *bubblewrap;
    GStrv mounts;
};

// Even without its capabilities, root owns the devices and has no limit on its processes. So where
// it can, it does without a user namespace, and the supervisor runs the program as the user nobody.
static void add_namespaces(const Sandbox *sandbox, GStrvBuilder *command) {
    g_strv_builder_add_many(command, "--unshare-pid", "--as-pid-1", "--unshare-net",
                            "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--cap-drop",
                            "ALL", NULL);
    if (sandbox->confinement.user != 0)
        g_strv_builder_add_many(command, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID",
                                "--cap-add", "CAP_KILL", NULL);
    else
        g_strv_builder_add(command, "--unshare-user-try");
}

static void add_given_files(const char *scratch, GStrvBuilder *command) {
    g_autoptr(GDir) files = g_dir_open(scratch, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *outside = g_build_filename(scratch, name, NULL);
        g_autofree char *inside = g_build_filename(OWN_FOLDER, name, NULL);
        g_strv_builder_add_many(command, "--ro-bind", outside, inside, NULL);
    }
}

static void wrap(const Confinement *self, const char *scratch, bool is_build,
                 GStrvBuilder *command) {
    const Sandbox *sandbox = (const Sandbox *)self;
    g_strv_builder_add(command, sandbox->bubblewrap);
    add_namespaces(sandbox, command);
    g_strv_builder_add_many(command, "--perms", "1777", "--tmpfs", OWN_FOLDER, NULL);
    g_strv_builder_addv(command, (const char **)sandbox->mounts);
    if (is_build)
        g_strv_builder_add_many(command, "--bind", scratch, scratch, NULL);
    else
        add_given_files(scratch, command);
    g_strv_builder_add_many(command, "--remount-ro", "/", "--chdir", OWN_FOLDER, "--", NULL);
}

// Runs one of the system's programs as a submission's would be run.
static ChildResult *try_inside(const Sandbox *sandbox, const char *const *argv, GError **error) {
    g_autoptr(ScratchFolder) scratch = scratch_folder_new(error);
    const ChildPlan plan = {
        .runtime_folder = sandbox->runtime_folder,
        .file = argv[0],
        .argv = argv,
        .variables = (const char *const[]){NULL},
        .folder = scratch,
        .scratch = scratch,
        .input = -1,
        .limits = RUN_DEFAULT_LIMITS,
        .confinement = &sandbox->confinement,
    };
    return scratch ? child_run(&plan, NULL, error) : NULL;
}

static bool can_reach(const Sandbox *sandbox, const char *path, GError **error) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autoptr(ChildResult) test = try_inside(
        sandbox, (const char *const[]){TEST_PROGRAM, "-r", whole, "-o", "-x", whole, NULL}, error);
    return test && test->report.wait_status == 0;
}

static bool reaches_tools(const Sandbox *sandbox, GError **error) {
    g_autofree char *tracer = g_build_filename(sandbox->runtime_folder, TRACER_LIBRARY, NULL);
    const char *const tools[] = {sandbox->toolkit->nvcc, tracer};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autoptr(GError) problem = NULL;
        if (can_reach(sandbox, tools[i], &problem))
            continue;
        if (problem)
            g_propagate_error(error, g_steal_pointer(&problem));
        else
            g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                        "Submissions are run by a user without rights, who cannot read %s. Let "
                        "everyone read it and the files around it, as `chmod -R a+rX` does.",
                        tools[i]);
        return false;
    }
    return true;
}

static bool use_bubblewrap(Sandbox *sandbox, const SandboxOptions *options, Backend backend,
                           GError **error) {
    sandbox->bubblewrap = g_find_program_in_path("bwrap");
    if (!sandbox->bubblewrap) {
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                    "Submissions are built and run in a sandbox, which needs bubblewrap. Install "
                    "it with `sudo apt install bubblewrap`. " LAST_RESORT);
        return false;
    }
    sandbox->confinement.wrap = wrap;
    sandbox->mounts =
        sandbox_mounts(sandbox->toolkit, sandbox->runtime_folder, backend, options->secrets);

    // In a container, root may have no more power than any user.
    sandbox->confinement.user = sandbox->confinement.group = NOBODY;
    if (geteuid() != 0 || !can_reach(sandbox, TEST_PROGRAM, NULL))
        sandbox->confinement.user = sandbox->confinement.group = 0;

    g_autoptr(GError) problem = NULL;
    if (reaches_tools(sandbox, &problem))
        return true;
    if (problem->domain == GRADE_ERROR)
        g_propagate_error(error, g_steal_pointer(&problem));
    else
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                    "Submissions are built and run in a sandbox, which does not work here: %s "
                    "Ubuntu 24.04 and later allow it after `sudo sysctl "
                    "kernel.apparmor_restrict_unprivileged_userns=0`. In a container, be root and "
                    "add `--user NAME` to run them as that user. " LAST_RESORT,
                    problem->message);
    return false;
}

static bool use_user(Sandbox *sandbox, const SandboxOptions *options, GError **error) {
    const struct passwd *account = getpwnam(options->user);
    const char *mistake = !account                                       ? "there is no such user"
                          : account->pw_uid == 0 || account->pw_gid == 0 ? "it has root's rights"
                          : geteuid() != 0 ? "only root can become another user"
                                           : NULL;
    if (mistake) {
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                    "Submissions cannot be run as %s: %s. As root, name a user who owns nothing, "
                    "such as one from `useradd --system cudalab`.",
                    options->user, mistake);
        return false;
    }
    sandbox->confinement.user = account->pw_uid;
    sandbox->confinement.group = account->pw_gid;
    if (!reaches_tools(sandbox, error))
        return false;

    for (const char *const *secret = options->secrets; secret && *secret; secret++) {
        if (can_reach(sandbox, *secret, NULL)) {
            g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                        "The user %s can read %s, and so could a submission. Close it, or a folder "
                        "above it, with `chmod go-rwx`.",
                        options->user, *secret);
            return false;
        }
    }
    return true;
}

Sandbox *sandbox_open(const SandboxOptions *options, Backend backend, GError **error) {
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->disabled = options->disabled;
    sandbox->confinement.environment = sandbox_environment();
    sandbox->runtime_folder = backend_runtime_folder(error);
    sandbox->toolkit = sandbox->runtime_folder ? toolkit_find(error) : NULL;
    if (!sandbox->toolkit)
        return NULL;
    const bool works =
        options->disabled || (options->user ? use_user(sandbox, options, error)
                                            : use_bubblewrap(sandbox, options, backend, error));
    return works ? g_steal_pointer(&sandbox) : NULL;
}

void sandbox_free(Sandbox *sandbox) {
    g_strfreev(sandbox->confinement.environment);
    g_clear_pointer(&sandbox->toolkit, toolkit_free);
    g_free(sandbox->runtime_folder);
    g_free(sandbox->bubblewrap);
    g_strfreev(sandbox->mounts);
    g_free(sandbox);
}

const Confinement *sandbox_confinement(const Sandbox *sandbox) {
    return sandbox->disabled ? NULL : &sandbox->confinement;
}
