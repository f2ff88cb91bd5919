#include "support/program.h"

#include <string.h>

#include "support/check.h"

const char *cudalab_path(void) {
    return CUDALAB_PATH;
}

static void change_environment(GSubprocessLauncher *launcher, const char *const *changes) {
    for (; changes && *changes; changes++) {
        g_auto(GStrv) parts = g_strsplit(*changes, "=", 2);
        if (parts[1])
            g_subprocess_launcher_setenv(launcher, parts[0], parts[1], TRUE);
        else
            g_subprocess_launcher_unsetenv(launcher, parts[0]);
    }
}

GSubprocess *invocation_start(Launch launch, const char *const *arguments) {
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE |
                                  (launch.input ? G_SUBPROCESS_FLAGS_STDIN_PIPE : 0));
    g_subprocess_launcher_set_cwd(launcher, launch.folder);
    change_environment(launcher, launch.environment);

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, launch.program ? launch.program : cudalab_path());
    for (; arguments && *arguments; arguments++)
        g_strv_builder_add(words, *arguments);
    g_auto(GStrv) command = g_strv_builder_end(words);

    g_autoptr(GError) error = NULL;
    GSubprocess *process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, &error);
    assert_no_error(error);
    return process;
}

static char *text_of(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_strndup(size > 0 ? data : "", size);
}

Invocation *invocation_finish(GSubprocess *process, const char *input) {
    g_autoptr(GBytes) in = input ? g_bytes_new(input, strlen(input)) : NULL;
    g_autoptr(GBytes) out = NULL;
    g_autoptr(GBytes) err = NULL;
    g_autoptr(GError) error = NULL;
    g_subprocess_communicate(process, in, NULL, &out, &err, &error);
    assert_no_error(error);

    Invocation *invocation = g_new0(Invocation, 1);
    invocation->status = g_subprocess_get_if_exited(process)
                             ? g_subprocess_get_exit_status(process)
                             : 128 + g_subprocess_get_term_sig(process);
    invocation->out = text_of(out);
    invocation->err = text_of(err);
    invocation->json = json_loads(invocation->out, JSON_ALLOW_NUL, NULL);
    g_object_unref(process);
    return invocation;
}

Invocation *invoke(Launch launch, const char *const *arguments) {
    return invocation_finish(invocation_start(launch, arguments), launch.input);
}

void invocation_free(Invocation *invocation) {
    g_free(invocation->out);
    g_free(invocation->err);
    json_decref(invocation->json);
    g_free(invocation);
}
