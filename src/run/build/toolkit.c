#include "run/build/toolkit.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/atomic_write.h"
#include "run/build/cache.h"
#include "run/result/error.h"

// Hashes a file's path, size and modification time.
static void hash_file_status(GChecksum *sum, const char *path) {
    struct stat status = {0};
    if (path)
        stat(path, &status);
    g_autofree char *stamp =
        g_strdup_printf("%s %jd %jd.%ld\n", path ? path : "", (intmax_t)status.st_size,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    g_checksum_update(sum, (const guchar *)stamp, -1);
}

// Appends all that nvcc prints, and says whether it succeeded.
static bool capture_nvcc(const char *const *argv, GString *answer) {
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &errors,
                      &status, &error)) {
        g_string_append(answer, error->message);
        return false;
    }
    g_string_append_printf(answer, "%s%s", output, errors);
    return g_spawn_check_wait_status(status, NULL);
}

// nvcc's version, and the commands that it would run, which name its folders in any layout. Asking
// takes longer than the whole of a cached run, so a successful answer is cached.
static char *query_nvcc(const char *nvcc) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    hash_file_status(sum, nvcc);
    g_autofree char *folder = cache_folder("toolkits-1");
    g_autofree char *path = g_build_filename(folder, g_checksum_get_string(sum), NULL);
    char *cached = NULL;
    if (g_file_get_contents(path, &cached, NULL, NULL))
        return cached;

    GString *answer = g_string_new(NULL);
    if (capture_nvcc((const char *[]){nvcc, "--version", NULL}, answer) &&
        capture_nvcc((const char *[]){nvcc, "--dryrun", "program.cu", NULL}, answer))
        atomic_write(path, answer->str, answer->len, WRITE_PLAIN, NULL);
    return g_string_free(answer, false);
}

// The first group of the first match, or NULL.
static char *match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch(found, 1) : NULL;
}

static bool has_file(const char *folder, const char *pattern) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));)
        if (g_pattern_match_simple(pattern, name))
            return true;
    return false;
}

static char *find_include_folder(const char *answer) {
    g_autofree char *named = match("^#\\$ INCLUDES= *\"-I([^\"]+)\"", answer);
    return realpath(named ? named : "/usr/include", NULL); // Debian's nvcc needs no -I
}

// nvcc looks in lib64, where NVIDIA's wheels have only a lib.
static char *find_library_folder(const char *answer) {
    g_autofree char *named = match("^#\\$ LIBRARIES=.*[\" ]-L([^\"\\n]*[^\"\\s])", answer);
    if (named && g_str_has_suffix(named, "64") && !g_file_test(named, G_FILE_TEST_IS_DIR))
        named[strlen(named) - strlen("64")] = '\0';
    return named && has_file(named, "libcudart.so*") ? realpath(named, NULL) : NULL;
}

static char *fingerprint(const Toolkit *toolkit) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *host_compiler = g_find_program_in_path("g++");
    hash_file_status(sum, toolkit->nvcc);
    hash_file_status(sum, toolkit->include_folder);
    hash_file_status(sum, toolkit->library_folder);
    hash_file_status(sum, host_compiler);

    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                            "NVCC_CCBIN",         "CPATH",
                                            "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);
        g_autofree char *setting = g_strconcat(variables[i], "=", value, NULL);
        g_checksum_update(sum, (const guchar *)setting, -1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

// nvcc finds its other files from the path that it is started by, so that must be no link. A link
// to a program of another name is a wrapper such as ccache, which needs the name it was called by.
static char *resolve_nvcc(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    return real && g_str_has_suffix(real, "/nvcc") ? g_steal_pointer(&real)
                                                   : g_canonicalize_filename(path, NULL);
}

static const char *last_line(char *text) {
    const char *newline = strrchr(g_strchomp(text), '\n');
    return newline ? newline + 1 : text;
}

// Returns NULL, and adds a sentence to `problems`, for an nvcc that cannot be used.
static Toolkit *load_toolkit(const char *nvcc, GString *problems) {
    g_autoptr(Toolkit) toolkit = g_new0(Toolkit, 1);
    toolkit->nvcc = g_strdup(nvcc);
    g_autofree char *answer = query_nvcc(nvcc);
    toolkit->version = match("release [\\d.]+, V(\\d+\\.\\d+\\.\\d+)", answer);
    if (toolkit->version) {
        char *minor = NULL;
        toolkit->major = (unsigned)strtoul(toolkit->version, &minor, 10);
        toolkit->minor = (unsigned)strtoul(minor + 1, NULL, 10);
    }
    g_autofree char *here = match("^#\\$ _HERE_=(.+)", answer);
    toolkit->root =
        g_canonicalize_filename("..", here && g_path_is_absolute(here) ? here : "/usr/bin");
    toolkit->include_folder = find_include_folder(answer);
    toolkit->library_folder = find_library_folder(answer);

    if (toolkit->version && toolkit->major < TOOLKIT_OLDEST_MAJOR) {
        g_string_append_printf(problems, " %s is CUDA %s.", nvcc, toolkit->version);
    } else if (!toolkit->version || !strstr(answer, "#$ LIBRARIES=")) {
        g_string_append_printf(problems, " %s does not work (%s).", nvcc, last_line(answer));
    } else if (!toolkit->include_folder || !toolkit->library_folder) {
        g_string_append_printf(problems, " %s lacks the CUDA runtime's headers or library.", nvcc);
    } else {
        g_autofree char *header = g_build_filename(toolkit->include_folder, "cublas_v2.h", NULL);
        toolkit->has_cublas = g_file_test(header, G_FILE_TEST_EXISTS) &&
                              has_file(toolkit->library_folder, "libcublas.so*");
        toolkit->fingerprint = fingerprint(toolkit);
        return g_steal_pointer(&toolkit);
    }
    return NULL;
}

static void add_candidate(GPtrArray *candidates, const char *root, const char *rest) {
    g_autofree char *path = root && *root ? g_build_filename(root, rest, NULL) : NULL;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        return;
    g_autofree char *nvcc = resolve_nvcc(path);
    if (!g_ptr_array_find_with_equal_func(candidates, nvcc, g_str_equal, NULL))
        g_ptr_array_add(candidates, g_steal_pointer(&nvcc));
}

static void add_usual_places(GPtrArray *candidates) {
    const char *path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "", G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **folder = folders; *folder; folder++)
        add_candidate(candidates, *folder, "nvcc");
    add_candidate(candidates, g_getenv("CUDA_HOME"), "bin/nvcc");
    add_candidate(candidates, "/usr/local/cuda", "bin/nvcc");
    add_candidate(candidates, g_get_user_data_dir(), "cudalab/cuda/bin/nvcc");
}

Toolkit *toolkit_find(GError **error) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) problems = g_string_new(NULL);
    const char *chosen = g_getenv("CUDALAB_NVCC");
    if (chosen && *chosen) {
        g_autofree char *path = g_find_program_in_path(chosen);
        add_candidate(candidates, path, NULL);
        g_string_printf(problems, " CUDALAB_NVCC names %s%s.", chosen,
                        path ? "" : ", which is not a program");
    } else {
        add_usual_places(candidates);
    }

    for (guint i = 0; i < candidates->len; i++) {
        Toolkit *toolkit = load_toolkit(candidates->pdata[i], problems);
        if (toolkit)
            return toolkit;
    }
    g_set_error(error, RUN_ERROR, RUN_ERROR_NO_TOOLKIT,
                "No nvcc of CUDA %d.0 or later was found.%s Install the CUDA toolkit, which needs "
                "no GPU (`cudalab-toolkit fetch` gets one, as does scripts/start in a checkout), "
                "or set CUDALAB_NVCC to an nvcc.",
                TOOLKIT_OLDEST_MAJOR, problems->str);
    return NULL;
}

bool toolkit_is_system_package(const Toolkit *toolkit) {
    return strcmp(toolkit->include_folder, "/usr/include") == 0;
}

static bool is_inside(const char *path, const char *folder) {
    return g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
}

bool toolkit_provides(const Toolkit *toolkit, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    if (real)
        path = real;
    const char *const folders[] = {
        toolkit->include_folder,
        toolkit->library_folder,
        "/usr/include",
        "/usr/lib",
        "/usr/lib64",
        "/lib",
        "/lib64",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (is_inside(path, folders[i]))
            return true;
    // A host compiler that is installed elsewhere, as conda's is.
    return strstr(path, "/lib/gcc/") || strstr(path, "/include/c++/") || strstr(path, "/sysroot/");
}

void toolkit_free(Toolkit *toolkit) {
    g_free(toolkit->nvcc);
    g_free(toolkit->root);
    g_free(toolkit->version);
    g_free(toolkit->include_folder);
    g_free(toolkit->library_folder);
    g_free(toolkit->fingerprint);
    g_free(toolkit);
}
