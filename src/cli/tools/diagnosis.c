#include "cli/tools/diagnosis.h"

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

static const char TEST_PROGRAM[] =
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

#define TEST_OUTPUT "0 1 4 9"
#define REINSTALL "Build or install cudalab again."

G_GNUC_PRINTF(5, 6)
static void add_check(Diagnosis *diagnosis, const char *name, Health health, const char *remedy,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    DoctorCheck check = {name, health, g_strdup_vprintf(format, arguments), g_strdup(remedy)};
    va_end(arguments);
    g_array_append_val(diagnosis->checks, check);
}

static void check_toolkit(Diagnosis *diagnosis) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolkit) toolkit = toolkit_find(&error);
    if (!toolkit) {
        add_check(diagnosis, "nvcc", HEALTH_PROBLEM, NULL, "%s", error->message);
        return;
    }
    add_check(diagnosis, "nvcc", HEALTH_OK, NULL, "%s, at %s", toolkit->version, toolkit->nvcc);
    if (toolkit->has_cublas)
        add_check(diagnosis, "cublas", HEALTH_OK, NULL, "in %s", toolkit->library_folder);
    else
        add_check(diagnosis, "cublas", HEALTH_PROBLEM,
                  "Add cuBLAS and its headers to the toolkit: the package is libcublas-dev in "
                  "NVIDIA's repositories and in conda-forge.",
                  "This toolkit has no cuBLAS, which some lessons call.");
}

static void check_tool(Diagnosis *diagnosis, const char *name, const char *program,
                       const char *package) {
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                         program, "--version", NULL);
    g_autofree char *version = NULL;
    if (process && g_subprocess_communicate_utf8(process, NULL, NULL, &version, NULL, NULL) &&
        g_subprocess_get_successful(process)) {
        add_check(diagnosis, name, HEALTH_OK, NULL, "%.*s", (int)strcspn(version, "\n"), version);
        return;
    }
    g_autofree char *remedy = g_strdup_printf("Install it with `sudo apt install %s`.", package);
    add_check(diagnosis, name, HEALTH_PROBLEM, remedy, "There is no working %s in PATH.", program);
}

// Returns whether programs can run on a GPU.
static bool check_gpu(Diagnosis *diagnosis, Backend wanted) {
    const Health without = wanted == BACKEND_GPU ? HEALTH_PROBLEM : HEALTH_ABSENT;
    g_autoptr(GError) error = NULL;
    const Gpu *gpu = gpu_find(&error);
    if (!gpu) {
        add_check(
            diagnosis, "gpu", without,
            wanted == BACKEND_GPU
                ? "Install NVIDIA's driver until `nvidia-smi` shows a card, or use `--backend sim`."
                : "None is needed: programs run on the simulator.",
            "%s", error->message);
        return false;
    }

    // A card or a driver may be too old for the toolkit.
    Backend backend = BACKEND_AUTO;
    if (!backend_resolve(BACKEND_GPU, &backend, &error)) {
        add_check(diagnosis, "gpu", without, NULL, "%s", error->message);
        return false;
    }
    add_check(diagnosis, "gpu", HEALTH_OK, NULL, "%s (sm_%u%u, %.0f GB), driver for CUDA %u.%u",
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

static void check_simulator(Diagnosis *diagnosis) {
    g_autoptr(GError) error = NULL;
    g_autofree char *runtime = backend_runtime_folder(&error);
    if (!runtime) {
        add_check(diagnosis, "simulator", HEALTH_PROBLEM, NULL, "%s", error->message);
        return;
    }
    g_autofree char *folder = g_build_filename(runtime, "sim", NULL);
    static const char *const shims[] = {"libcudart.so", "libcublas.so", "libcuda.so"};
    for (size_t i = 0; i < G_N_ELEMENTS(shims); i++) {
        if (!has_file_starting(folder, shims[i])) {
            add_check(diagnosis, "simulator", HEALTH_PROBLEM, REINSTALL, "%s has no %s.", folder,
                      shims[i]);
            return;
        }
    }
    add_check(diagnosis, "simulator", HEALTH_OK, NULL, "in %s", folder);
}

static void check_course(Diagnosis *diagnosis, const char *folder) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_load(folder, &error);
    for (guint i = 0; course && !error && i < course->entries->len; i++)
        course_find(course, ((const CourseEntry *)course->entries->pdata[i])->id, &error);
    if (course && !error)
        add_check(diagnosis, "course", HEALTH_OK, NULL, "%u lesson%s, in %s", course->entries->len,
                  plural(course->entries->len), course->root);
    else
        add_check(diagnosis, "course", HEALTH_PROBLEM, NULL, "%s", error->message);
}

static void check_cache(Diagnosis *diagnosis) {
    g_autofree char *folder = cache_folder("");
    if (access(folder, W_OK) == 0)
        add_check(diagnosis, "cache", HEALTH_OK, NULL, "in %s", folder);
    else
        add_check(diagnosis, "cache", HEALTH_ABSENT,
                  "Set `XDG_CACHE_HOME` to a folder that you can write to.",
                  "Every run builds afresh, as nothing can be kept in %s: %s.", folder,
                  g_strerror(errno));
}

static void check_sandbox(Diagnosis *diagnosis) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Sandbox) sandbox = sandbox_open(&(SandboxOptions){0}, diagnosis->backend, &error);
    if (sandbox)
        add_check(diagnosis, "sandbox", HEALTH_OK, NULL, "bubblewrap works, for `cudalab grade`");
    else
        add_check(diagnosis, "sandbox", HEALTH_ABSENT, error->message,
                  "Only `cudalab grade` needs it, and would refuse.");
}

static void try_backend(Diagnosis *diagnosis, const char *name, Backend backend) {
    g_autoptr(RunRequest) request = run_request_new();
    run_request_add_text(request, "trial.cu", TEST_PROGRAM);
    request->settings.backend = backend;
    g_autoptr(GError) error = NULL;
    g_autoptr(RunResult) run = run_and_wait(request, &error);
    if (!run) {
        add_check(diagnosis, name, HEALTH_PROBLEM, NULL, "%s", error->message);
        return;
    }

    Expectation expectation = expectation_of_fixed(1, 0);
    expectation.prints = (char *[]){TEST_OUTPUT, NULL};
    g_autoptr(Mismatches) mismatches = expectation_match(run, &expectation, run, (Tolerance){0});
    if (mismatches->failures->len == 0)
        add_check(diagnosis, name, HEALTH_OK, NULL, "a small kernel was built, ran and was right");
    else
        add_check(diagnosis, name, HEALTH_PROBLEM,
                  backend == BACKEND_GPU ? "Until that is mended, use `--backend sim`." : NULL,
                  "A small, correct program failed. %s", (char *)mismatches->failures->pdata[0]);
}

static bool is_healthy(const Diagnosis *diagnosis, const char *const *names) {
    for (guint i = 0; i < diagnosis->checks->len; i++) {
        const DoctorCheck *check = &g_array_index(diagnosis->checks, DoctorCheck, i);
        if (check->health == HEALTH_PROBLEM && (!names || g_strv_contains(names, check->name)))
            return false;
    }
    return true;
}

bool diagnosis_passed(const Diagnosis *diagnosis) {
    return is_healthy(diagnosis, NULL);
}

static void check_clear(void *data) {
    DoctorCheck *check = data;
    g_free(check->detail);
    g_free(check->remedy);
}

Diagnosis *diagnose(const char *course, Backend wanted) {
    Diagnosis *diagnosis = g_new0(Diagnosis, 1);
    diagnosis->checks = g_array_new(false, false, sizeof(DoctorCheck));
    g_array_set_clear_func(diagnosis->checks, check_clear);

    check_toolkit(diagnosis);
    check_tool(diagnosis, "compiler", "g++", "g++");
    check_tool(diagnosis, "diff", "diff", "diffutils");
    check_tool(diagnosis, "patch", "patch", "patch");
    const bool has_gpu = check_gpu(diagnosis, wanted);
    check_simulator(diagnosis);
    check_course(diagnosis, course);
    check_cache(diagnosis);

    const Backend best = has_gpu ? BACKEND_GPU : BACKEND_SIM;
    diagnosis->backend = wanted == BACKEND_AUTO ? best : wanted;

    // Without these a test run would only repeat their problem. Findings always need the simulator.
    if (is_healthy(diagnosis, NAMES("nvcc", "compiler", "simulator"))) {
        check_sandbox(diagnosis);
        try_backend(diagnosis, "sim-trial", BACKEND_SIM);
        if (has_gpu && diagnosis->backend == BACKEND_GPU)
            try_backend(diagnosis, "gpu-trial", BACKEND_GPU);
    }
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    g_array_unref(diagnosis->checks);
    g_free(diagnosis);
}
