#include "machine.h"

#include <glib/gstdio.h>

const char *machine_program(Scratch *machine, const char *name, const char *body) {
    g_autofree char *text =
        g_strconcat("#!/bin/sh\necho \"${0##*/} $*\" >>\"$HOME/log\"\n", body, "\n", NULL);
    const char *path = scratch_write(machine, name, text);
    assert_int_equal(g_chmod(path, 0755), 0);
    return path;
}

const char *machine_nvcc(Scratch *machine, const char *name, const char *release,
                         const char *build) {
    g_autofree char *body = g_strdup_printf(
        "case $1 in --version) exec echo 'Cuda compilation tools, release %s, V%s.1' ;; esac\n%s",
        release, release, build);
    return machine_program(machine, name, body);
}

// Plays `python3 -m venv`, pip, and the conda client, which installs the file `fetched-nvcc` and
// then runs the program `after-download`.
static const char python[] = "case \"$1 $2\" in\n"
                             "'-m venv') mkdir -p \"$3/bin\" && cp \"$0\" \"$3/bin/python\" ;;\n"
                             "'-m pip') ;;\n"
                             "*) mkdir -p \"$3/bin\" && cp \"$HOME/fetched-nvcc\" \"$3/bin/nvcc\"\n"
                             "   exec \"$HOME/after-download\" ;;\n"
                             "esac";

// Reports every package as installed, but for those in the file `missing`.
static const char dpkg_query[] =
    "shift 3\n"
    "for name; do grep -qsxF \"$name\" \"$HOME/missing\" || echo \"installed $name\"; done";

// Builds a cudalab that prints where and how it was started.
static const char cmake[] = "echo 'chatter from cmake'\n"
                            "if [ \"$1\" = -S ]; then\n"
                            "  mkdir -p \"$4\" && touch \"$4/build.ninja\"\n"
                            "  echo \"CMAKE_HOME_DIRECTORY:INTERNAL=$2\" >\"$4/CMakeCache.txt\"\n"
                            "else cp \"$HOME/built-cudalab\" \"$2/cudalab\"; fi";

Scratch *machine_new(void) {
    Scratch *machine = scratch_new();
    scratch_copy(machine, "checkout/scripts", SOURCE_DIR "/scripts");
    scratch_write(machine, "log", "");
    machine_nvcc(machine, "bin/nvcc", "13.0", "");
    machine_nvcc(machine, "fetched-nvcc", "13.0", "");
    machine_program(machine, "after-download", "");
    machine_program(machine, "built-cudalab", "printf '[%s]' \"$PWD\" \"$CUDALAB_NVCC\" \"$@\"");
    machine_program(machine, "bin/python3", python);
    machine_program(machine, "bin/dpkg-query", dpkg_query);
    machine_program(machine, "bin/cmake", cmake);
    machine_program(machine, "bin/ctest", "");
    machine_program(machine, "bin/apt-get", "");
    machine_program(machine, "bin/systemctl", "");
    machine_program(machine, "bin/sudo", "exec \"$@\"");
    machine_program(machine, "bin/id", "echo 1000");
    machine_program(machine, "bin/nvidia-smi", "exit 9");
    return machine;
}

Invocation *machine_run(Scratch *machine, const char *script, const char *setting,
                        const char *const *arguments) {
    g_autofree char *program = g_build_filename(machine->path, "checkout/scripts", script, NULL);
    g_autofree char *home = g_strconcat("HOME=", machine->path, NULL);
    g_autofree char *path = g_strconcat("PATH=", machine->path, "/bin:/usr/bin:/bin", NULL);
    // The real machine's toolkits cannot be hidden, but with this none of them builds anything.
    const char *spoiler = "NVCC_PREPEND_FLAGS=--no-such-flag";
    const Launch launch = {
        .program = program,
        .folder = machine->path,
        .environment = WORDS(home, path, "XDG_DATA_HOME", "XDG_CACHE_HOME", "CUDA_HOME",
                             "CUDALAB_NVCC", spoiler, setting),
    };
    return invoke(launch, arguments);
}

const char *machine_log(Scratch *machine) {
    g_autofree char *log = read_file(scratch_path(machine, "log"));
    scratch_write(machine, "log", "");
    return g_string_chunk_insert(machine->paths, log);
}
