#include "grade/sandbox/mounts.h"

#include <stdlib.h>
#include <string.h>

#include "run/build/cache.h"

// Of a prefix such as /usr. Its share/ is left out, as an installed course is there.
static const char *const PARTS[] = {"bin",     "include", "lib",     "lib64",
                                    "libexec", "nvvm",    "targets", "x86_64-conda-linux-gnu"};

static const char *const SYSTEM_PATHS[] = {"/usr/local/include", "/usr/local/lib",
                                           "/etc/alternatives", "/etc/ld.so.cache",
                                           "/etc/nvcc.profile"};

// Where containers keep the driver, and where the driver looks for cards and memory.
static const char *const DRIVER_PATHS[] = {"/usr/local/nvidia", "/sys/bus", "/sys/devices",
                                           "/sys/module"};

static const char *const KEPT_VARIABLES[] = {"CPATH",
                                             "CPLUS_INCLUDE_PATH",
                                             "LIBRARY_PATH",
                                             "LD_LIBRARY_PATH",
                                             "NVCC_CCBIN",
                                             "NVCC_PREPEND_FLAGS",
                                             "NVCC_APPEND_FLAGS",
                                             "CUDA_DEVICE_ORDER",
                                             "CUDA_VISIBLE_DEVICES"};

// Each holds paths, with their sorted order putting a folder before what is in it.
typedef struct {
    GPtrArray *exposed; // with no link in them
    GPtrArray *aliases; // other names that those go by
} MountPlan;

static void expose(MountPlan *plan, const char *path) {
    char *real = path ? realpath(path, NULL) : NULL;
    if (!real)
        return;
    g_ptr_array_add(plan->exposed, real);
    if (strcmp(real, path) != 0)
        g_ptr_array_add(plan->aliases, g_canonicalize_filename(path, NULL));
}

static void expose_prefix(MountPlan *plan, const char *prefix) {
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_autofree char *path = g_build_filename(prefix, PARTS[i], NULL);
        expose(plan, path);
    }
}

// A cluster's compiler may be anywhere, and be a link to somewhere else again.
static void expose_compiler(MountPlan *plan, const char *name) {
    g_autofree char *found = name ? g_find_program_in_path(name) : NULL;
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    if (!real)
        return;
    g_autofree char *prefix = g_canonicalize_filename("../..", real);
    expose_prefix(plan, prefix);
    expose(plan, found);
}

// The list may also name "." or the home folder.
static void expose_libraries(MountPlan *plan, const char *list) {
    g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", -1);
    for (GStrv folder = folders; *folder; folder++)
        if (g_path_is_absolute(*folder) && strstr(*folder, "/lib"))
            expose(plan, *folder);
}

static gboolean holds(const void *folder, const void *path) {
    const char *rest = (const char *)path + (g_str_has_prefix(path, folder) ? strlen(folder) : 0);
    return rest != path && (*rest == '/' || *rest == '\0');
}

static bool any_holds(GPtrArray *folders, const char *path) {
    return g_ptr_array_find_with_equal_func(folders, path, holds, NULL);
}

static int by_path(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void add_mounts(const MountPlan *plan, GStrvBuilder *options) {
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    g_ptr_array_sort(plan->exposed, by_path);
    g_ptr_array_sort(plan->aliases, by_path);
    for (guint i = 0; i < plan->exposed->len; i++) {
        char *path = plan->exposed->pdata[i];
        if (!any_holds(made, path))
            g_strv_builder_add_many(options, "--ro-bind", path, path, NULL);
        g_ptr_array_add(made, path);
    }
    for (guint i = 0; i < plan->aliases->len; i++) {
        char *path = plan->aliases->pdata[i];
        g_autofree char *real = realpath(path, NULL);
        if (real && !any_holds(made, path))
            g_strv_builder_add_many(options, "--symlink", real, path, NULL);
        g_ptr_array_add(made, path);
    }
}

static void hide(const MountPlan *plan, GPtrArray *hidden, const char *secret,
                 GStrvBuilder *options) {
    g_autofree char *path = realpath(secret, NULL);
    if (!path || !any_holds(plan->exposed, path) || any_holds(hidden, path))
        return;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        g_strv_builder_add_many(options, "--tmpfs", path, "--remount-ro", path, NULL);
    else
        g_strv_builder_add_many(options, "--ro-bind", "/dev/null", path, NULL);
    g_ptr_array_add(hidden, g_steal_pointer(&path));
}

static void hide_secrets(const MountPlan *plan, const char *const *secrets, GStrvBuilder *options) {
    g_autoptr(GPtrArray) hidden = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *cache = cache_folder("");
    hide(plan, hidden, g_get_home_dir(), options);
    hide(plan, hidden, cache, options);
    for (; secrets && *secrets; secrets++)
        hide(plan, hidden, *secrets, options);
}

// WSL has one device for everything, dxg.
static void add_devices(GStrvBuilder *options) {
    g_autoptr(GDir) devices = g_dir_open("/dev", 0, NULL);
    for (const char *name; devices && (name = g_dir_read_name(devices));) {
        g_autofree char *path = g_build_filename("/dev", name, NULL);
        if (g_str_has_prefix(name, "nvidia") || g_str_equal(name, "dxg"))
            g_strv_builder_add_many(options, "--dev-bind", path, path, NULL);
    }
}

GStrv sandbox_mounts(const Toolkit *toolkit, const char *runtime_folder, Backend backend,
                     const char *const *secrets) {
    g_autoptr(GPtrArray) exposed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) aliases = g_ptr_array_new_with_free_func(g_free);
    MountPlan plan = {exposed, aliases};
    expose_prefix(&plan, "/");
    expose_prefix(&plan, "/usr");
    for (size_t i = 0; i < G_N_ELEMENTS(SYSTEM_PATHS); i++)
        expose(&plan, SYSTEM_PATHS[i]);
    for (size_t i = 0; backend == BACKEND_GPU && i < G_N_ELEMENTS(DRIVER_PATHS); i++)
        expose(&plan, DRIVER_PATHS[i]);
    expose_prefix(&plan, toolkit->root);
    expose(&plan, toolkit->nvcc);
    expose(&plan, toolkit->include_folder);
    expose(&plan, toolkit->library_folder);
    expose_compiler(&plan, "gcc");
    expose_compiler(&plan, g_getenv("NVCC_CCBIN"));
    expose_libraries(&plan, g_getenv("LD_LIBRARY_PATH"));
    expose(&plan, runtime_folder);

    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_strv_builder_add_many(options, "--proc", "/proc", "--dev", "/dev", NULL);
    if (backend == BACKEND_GPU)
        add_devices(options);
    g_strv_builder_add_many(options, "--remount-ro", "/dev", NULL);
    add_mounts(&plan, options);
    hide_secrets(&plan, secrets, options);
    return g_strv_builder_end(options);
}

GStrv sandbox_environment(void) {
    // Idle threads of the BLAS would spin, and be charged to the program.
    GStrv environment =
        g_strdupv((char *[]){"HOME=/tmp", "LANG=C.UTF-8", "OPENBLAS_NUM_THREADS=1", NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(KEPT_VARIABLES); i++)
        if (g_getenv(KEPT_VARIABLES[i]))
            environment =
                g_environ_setenv(environment, KEPT_VARIABLES[i], g_getenv(KEPT_VARIABLES[i]), true);

    g_autofree char *compiler = g_find_program_in_path("gcc");
    g_autofree char *folder = g_path_get_dirname(compiler ? compiler : "/usr/bin/gcc");
    g_autofree char *path = g_strconcat(folder, ":/usr/bin:/bin", NULL);
    return g_environ_setenv(environment, "PATH", path, true);
}
