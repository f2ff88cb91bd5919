#include "cli/tools/checkup.h"

#include <errno.h>
#include <gio/gio.h>
#include <string.h>
#include <unistd.h>

#include "cli/core/console.h"
#include "cli/core/running.h"
#include "course/judge/expectation_match.h"
#include "course/lesson/course.h"
#include "grade/sandbox/sandbox.h"
#include "run/build/cache.h"
#include "run/build/gpu.h"
#include "run/build/toolkit.h"

static const char TRIAL_PROGRAM[] =
    "#include <cstdio>\n"
    "__global__ void square(int *values) {\n"
    "    values[threadIdx.x] = threadIdx.x * threadIdx.x;\n"
    "}\n"
    "int main() {\n"
    "    int host[4] = {0}, *device;\n"
    "    cudaMalloc(&device, sizeof host);\n"
    "    square<<<1, 4>>>(device);\n"
    "    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);\n"
    "    cudaFree(device);\n"
    "    printf(\"%d %d %d %d\\n\", host[0], host[1], host[2], host[3]);\n"
    "}\n";

#define TRIAL_OUTPUT "0 1 4 9"
#define REINSTALL "Build or install cudalab again."

G_GNUC_PRINTF(5, 6)
static void observe(Checkup *checkup, const char *name, Health health, const char *remedy,
                    const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Observation observation = {name, health, g_strdup_vprintf(format, arguments), g_strdup(remedy)};
    va_end(arguments);
    g_array_append_val(checkup->observations, observation);
}

static void examine_toolkit(Checkup *checkup) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolkit) toolkit = toolkit_find(&error);
    if (!toolkit) {
        observe(checkup, "nvcc", HEALTH_PROBLEM, NULL, "%s", error->message);
        return;
    }
    observe(checkup, "nvcc", HEALTH_OK, NULL, "%s, at %s", toolkit->version, toolkit->nvcc);
    if (toolkit->has_cublas)
        observe(checkup, "cublas", HEALTH_OK, NULL, "in %s", toolkit->library_folder);
    else
        observe(checkup, "cublas", HEALTH_PROBLEM,
                "Add cuBLAS and its headers to the toolkit: the package is libcublas-dev in "
                "NVIDIA's repositories and in conda-forge.",
                "This toolkit has no cuBLAS, which some lessons call.");
}

static void examine_tool(Checkup *checkup, const char *name, const char *program,
                         const char *package) {
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                         program, "--version", NULL);
    g_autofree char *version = NULL;
    if (process && g_subprocess_communicate_utf8(process, NULL, NULL, &version, NULL, NULL) &&
        g_subprocess_get_successful(process)) {
        observe(checkup, name, HEALTH_OK, NULL, "%.*s", (int)strcspn(version, "\n"), version);
        return;
    }
    g_autofree char *remedy = g_strdup_printf("Install it with `sudo apt install %s`.", package);
    observe(checkup, name, HEALTH_PROBLEM, remedy, "There is no working %s in PATH.", program);
}

// Returns whether programs can run on a GPU.
static bool examine_gpu(Checkup *checkup, Backend wanted) {
    const Health without = wanted == BACKEND_GPU ? HEALTH_PROBLEM : HEALTH_ABSENT;
    g_autoptr(GError) error = NULL;
    const Gpu *gpu = gpu_find(&error);
    if (!gpu) {
        observe(
            checkup, "gpu", without,
            wanted == BACKEND_GPU
                ? "Install NVIDIA's driver until `nvidia-smi` shows a card, or use `--backend sim`."
                : "None is needed: programs run on the simulator.",
            "%s", error->message);
        return false;
    }

    // A card or a driver may be too old for the toolkit.
    Backend backend = BACKEND_AUTO;
    if (!backend_resolve(BACKEND_GPU, &backend, &error)) {
        observe(checkup, "gpu", without, NULL, "%s", error->message);
        return false;
    }
    observe(checkup, "gpu", HEALTH_OK, NULL, "%s (sm_%u%u, %.0f GB), driver for CUDA %u.%u",
            gpu->name, gpu->major, gpu->minor, (double)gpu->memory_bytes / (1 << 30),
            gpu->driver_major, gpu->driver_minor);
    return true;
}

static bool has_file_starting(const char *folder, const char *prefix) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; files && (name = g_dir_read_name(files));)
        if (g_str_has_prefix(name, prefix))
            return true;
    return false;
}

static void examine_simulator(Checkup *checkup) {
    g_autoptr(GError) error = NULL;
    g_autofree char *runtime = backend_runtime_folder(&error);
    if (!runtime) {
        observe(checkup, "simulator", HEALTH_PROBLEM, NULL, "%s", error->message);
        return;
    }
    g_autofree char *folder = g_build_filename(runtime, "sim", NULL);
    static const char *const stand_ins[] = {"libcudart.so", "libcublas.so", "libcuda.so"};
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
        if (!has_file_starting(folder, stand_ins[i])) {
            observe(checkup, "simulator", HEALTH_PROBLEM, REINSTALL, "%s has no %s.", folder,
                    stand_ins[i]);
            return;
        }
    }
    observe(checkup, "simulator", HEALTH_OK, NULL, "in %s", folder);
}

static void examine_course(Checkup *checkup, const char *folder) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_load(folder, &error);
    for (guint i = 0; course && !error && i < course->entries->len; i++)
        course_find(course, ((const CourseEntry *)course->entries->pdata[i])->id, &error);
    if (course && !error)
        observe(checkup, "course", HEALTH_OK, NULL, "%u lesson%s, in %s", course->entries->len,
                plural(course->entries->len), course->root);
    else
        observe(checkup, "course", HEALTH_PROBLEM, NULL, "%s", error->message);
}

static void examine_cache(Checkup *checkup) {
    g_autofree char *folder = cache_folder("");
    if (access(folder, W_OK) == 0)
        observe(checkup, "cache", HEALTH_OK, NULL, "in %s", folder);
    else
        observe(checkup, "cache", HEALTH_ABSENT,
                "Set `XDG_CACHE_HOME` to a folder that you can write to.",
                "Every run builds afresh, as nothing can be kept in %s: %s.", folder,
                g_strerror(errno));
}

static void examine_sandbox(Checkup *checkup) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = sandbox_open(&(SandboxOptions){0}, checkup->backend, &error);
    if (sandbox)
        observe(checkup, "sandbox", HEALTH_OK, NULL, "bubblewrap works, for `cudalab grade`");
    else
        observe(checkup, "sandbox", HEALTH_ABSENT, error->message,
                "Only `cudalab grade` needs it, and would refuse.");
}

static void try_backend(Checkup *checkup, const char *name, Backend backend) {
    g_autoptr(RunRequest) request = run_request_new();
    run_request_add_text(request, "trial.cu", TRIAL_PROGRAM);
    request->backend = backend;
    g_autoptr(GError) error = NULL;
    g_autoptr(RunResult) run = run_and_wait(request, &error);
    if (!run) {
        observe(checkup, name, HEALTH_PROBLEM, NULL, "%s", error->message);
        return;
    }

    Expectation expectation = expectation_of_fixed(1, 0);
    expectation.prints = (char *[]){TRIAL_OUTPUT, NULL};
    g_autoptr(Mismatches) mismatches = expectation_match(run, &expectation, run, (Tolerance){0});
    if (mismatches->failures->len == 0)
        observe(checkup, name, HEALTH_OK, NULL, "a small kernel was built, ran and was right");
    else
        observe(checkup, name, HEALTH_PROBLEM,
                backend == BACKEND_GPU ? "Until that is mended, use `--backend sim`." : NULL,
                "A small, correct program failed. %s", (char *)mismatches->failures->pdata[0]);
}

static bool is_healthy(const Checkup *checkup, const char *const *names) {
    for (guint i = 0; i < checkup->observations->len; i++) {
        const Observation *observation = &g_array_index(checkup->observations, Observation, i);
        if (observation->health == HEALTH_PROBLEM &&
            (!names || g_strv_contains(names, observation->name)))
            return false;
    }
    return true;
}

bool checkup_passed(const Checkup *checkup) {
    return is_healthy(checkup, NULL);
}

static void observation_clear(void *data) {
    Observation *observation = data;
    g_free(observation->detail);
    g_free(observation->remedy);
}

Checkup *checkup_perform(const char *course, Backend wanted) {
    Checkup *checkup = g_new0(Checkup, 1);
    checkup->observations = g_array_new(false, false, sizeof(Observation));
    g_array_set_clear_func(checkup->observations, observation_clear);

    examine_toolkit(checkup);
    examine_tool(checkup, "compiler", "g++", "g++");
    examine_tool(checkup, "diff", "diff", "diffutils");
    examine_tool(checkup, "patch", "patch", "patch");
    const bool has_gpu = examine_gpu(checkup, wanted);
    examine_simulator(checkup);
    examine_course(checkup, course);
    examine_cache(checkup);

    const Backend best = has_gpu ? BACKEND_GPU : BACKEND_SIM;
    checkup->backend = wanted == BACKEND_AUTO ? best : wanted;

    // Without these a trial would only repeat their problem. Findings always need the simulator.
    if (is_healthy(checkup, NAMES("nvcc", "compiler", "simulator"))) {
        examine_sandbox(checkup);
        try_backend(checkup, "sim-trial", BACKEND_SIM);
        if (has_gpu && checkup->backend == BACKEND_GPU)
            try_backend(checkup, "gpu-trial", BACKEND_GPU);
    }
    return checkup;
}

void checkup_free(Checkup *checkup) {
    g_array_unref(checkup->observations);
    g_free(checkup);
}
