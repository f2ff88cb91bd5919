// The supervisor, which starts one program, holds it to its limits and reports how it ended.
// run/process/supervisor.h describes how the tool talks to it.
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include "debugger/protocol/protocol.h"
#include "run/process/scratch.h"
#include "run/process/supervisor.h"
#include "run/supervisor/confine.h"
#include "run/supervisor/process_tree.h"
#include "wire/protocol.h"

enum {
    SAMPLE_MILLISECONDS = 20,
    // How long a program over a limit is given to report its source line. The tracer needs far
    // less.
    GRACE_MICROSECONDS = 2 * G_USEC_PER_SEC,
    SPARE_THREADS = 4096,
    THREADS_PER_PROCESS = 16, // allowed to a confined program, for each process of its limit
};

typedef struct {
    SupervisorConfig config;
    const char *runtime_folder;
    const char *scratch;
    char **command;     // the variables, "--", the file and its arguments
    pid_t program;      // 0 once it has ended
    int signals;        // a signalfd
    gint64 deadline;    // by the clock
    ProcessUsage usage; // the latest
    gint64 sample_time;
    double seconds_asleep;
    bool debugging; // the program's descendants hold the debugger's checkpoints
    bool stopping;
    bool abandoned; // the tool has gone, or no longer wants the result
    SupervisorReport report;
} Supervisor;

// A last defence against what grows between two samples: the kernel's OOM killer picks the program
// first, and a fork bomb runs out of processes before the machine does.
static void protect_machine(RunLimits limits) {
    const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    G_GNUC_UNUSED const ssize_t ignored = write(score, "1000", strlen("1000"));

    struct sysinfo machine = {0};
    sysinfo(&machine);
    const rlim_t threads = (rlim_t)machine.procs + limits.processes + SPARE_THREADS;
    setrlimit(RLIMIT_NPROC, &(struct rlimit){threads, threads});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

// Returns only on failure.
static void exec_program(const Supervisor *supervisor) {
    setsid(); // so that it can neither take the terminal nor signal us as its group
    protect_machine(supervisor->config.limits);
    const rlim_t file_size = supervisor->config.limits.disk_bytes;
    if (file_size > 0)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_size, file_size});
    if (supervisor->config.confined && !confine_self(&supervisor->config))
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL); // after that, as a change of user would undo it

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);

    char **word = supervisor->command;
    for (; strcmp(*word, "--") != 0; word++)
        putenv(*word);
    execv(word[1], word + 2);
}

// Returns 0 or an errno. The pipe closes, with nothing in it, as the program starts.
static int start_program(Supervisor *supervisor) {
    if (supervisor->config.confined && !confine_prepare(supervisor->runtime_folder))
        return errno;
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) < 0 || (supervisor->program = fork()) < 0)
        return errno;
    int error = 0;
    if (supervisor->program == 0) {
        exec_program(supervisor);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) < 0);
    }
    close(failure[1]);
    const bool failed = read(failure[0], &error, sizeof error) > 0;
    close(failure[0]);
    return failed ? error : 0;
}

static void stop_program(Supervisor *supervisor, Limit limit) {
    if (supervisor->stopping)
        return;
    supervisor->stopping = true;
    supervisor->report.limit = limit;
    supervisor->deadline = g_get_monotonic_time() + GRACE_MICROSECONDS;
    kill(supervisor->program, WIRE_STOP_SIGNAL);
    kill(supervisor->program, SIGCONT);
}

// A program is charged for the time between two samples if it slept through both, and all between.
static void sample_usage(Supervisor *supervisor) {
    const ProcessUsage before = supervisor->usage;
    const ProcessUsage usage = supervisor->debugging
                                   ? process_usage(supervisor->program)
                                   : process_tree_usage(supervisor->config.limits.processes);
    const gint64 now = g_get_monotonic_time();
    if (!before.awake && !usage.awake && usage.core_seconds <= before.core_seconds)
        supervisor->seconds_asleep += (double)(now - supervisor->sample_time) / G_USEC_PER_SEC;
    supervisor->usage = usage;
    supervisor->sample_time = now;

    SupervisorReport *report = &supervisor->report;
    report->peak_memory_bytes = MAX(report->peak_memory_bytes, usage.memory_bytes);
    report->own_seconds = MAX(report->own_seconds, usage.core_seconds + supervisor->seconds_asleep);
}

static bool disk_is_full(const Supervisor *supervisor) {
    const uint64_t most = supervisor->config.limits.disk_bytes;
    return most > 0 && confine_disk_bytes() > most;
}

// The limit, if any, for which the program must be killed at once, with no time to report.
static Limit urgent_limit(const Supervisor *supervisor) {
    const uint64_t most = supervisor->config.limits.processes;
    if (supervisor->usage.processes > most ||
        (supervisor->config.confined && supervisor->usage.threads > most * THREADS_PER_PROCESS))
        return LIMIT_PROCESSES;
    return disk_is_full(supervisor) ? LIMIT_DISK : LIMIT_NONE;
}

// Says whether the program may go on, if only to report where it is.
static bool enforce_limits(Supervisor *supervisor) {
    const RunLimits *limits = &supervisor->config.limits;
    sample_usage(supervisor);
    const Limit urgent = urgent_limit(supervisor);
    if (urgent != LIMIT_NONE) {
        stop_program(supervisor, urgent);
        return false;
    }
    if (supervisor->usage.memory_bytes > limits->memory_bytes)
        stop_program(supervisor, LIMIT_MEMORY);
    if (limits->clock_factor > 0 && supervisor->report.own_seconds >= limits->seconds)
        stop_program(supervisor, LIMIT_TIME);
    if (g_get_monotonic_time() >= supervisor->deadline)
        stop_program(supervisor, limits->clock_factor > 0 ? LIMIT_CLOCK : LIMIT_TIME);
    // A program that ignores the request to stop is killed at 1.5 times its memory limit.
    return g_get_monotonic_time() < supervisor->deadline &&
           supervisor->usage.memory_bytes / 3 * 2 <= limits->memory_bytes;
}

// For a program that has ended by itself, perhaps between two samples.
static void sample_at_exit(Supervisor *supervisor) {
    SupervisorReport *report = &supervisor->report;
    sample_usage(supervisor);
    report->leftover_processes = supervisor->usage.processes;
    const bool wrote_too_much =
        WIFSIGNALED(report->wait_status) && WTERMSIG(report->wait_status) == SIGXFSZ;
    if (supervisor->config.limits.disk_bytes > 0 && (wrote_too_much || disk_is_full(supervisor)))
        report->limit = LIMIT_DISK;
}

static void read_request(Supervisor *supervisor) {
    char request = 0;
    if (read(SUPERVISOR_SOCKET, &request, 1) == 1)
        stop_program(supervisor, LIMIT_NONE);
    else
        supervisor->abandoned = true;
}

static void read_signal(Supervisor *supervisor) {
    struct signalfd_siginfo signal;
    if (read(supervisor->signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD)
        supervisor->abandoned = true;

    int status = 0;
    struct rusage resources;
    for (pid_t ended; (ended = wait4(-1, &status, WNOHANG, &resources)) > 0;) {
        if (ended == supervisor->program) {
            SupervisorReport *report = &supervisor->report;
            report->wait_status = status;
            report->peak_memory_bytes =
                MAX(report->peak_memory_bytes, (uint64_t)resources.ru_maxrss * 1024);
            supervisor->program = 0;
        }
    }
}

static void supervise(Supervisor *supervisor) {
    gint64 next_sample = 0;
    while (supervisor->program && !supervisor->abandoned) {
        if (g_get_monotonic_time() >= next_sample) {
            if (!enforce_limits(supervisor))
                return;
            next_sample = g_get_monotonic_time() + SAMPLE_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
        }
        struct pollfd ready[] = {{SUPERVISOR_SOCKET, POLLIN, 0}, {supervisor->signals, POLLIN, 0}};
        poll(ready, G_N_ELEMENTS(ready), SAMPLE_MILLISECONDS);
        if (ready[0].revents)
            read_request(supervisor);
        if (ready[1].revents)
            read_signal(supervisor);
    }
}

// What is meant for the tool's process group, such as Ctrl-C, must not end the supervisor first.
static int become_subreaper(void) {
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    (void)signal(SIGCHLD, SIG_DFL);

    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    if (getpid() != 1) { // in a sandbox, they could come only from the program
        sigaddset(&watched, SIGHUP);
        sigaddset(&watched, SIGINT);
        sigaddset(&watched, SIGTERM);
    }
    sigprocmask(SIG_BLOCK, &watched, NULL);
    return signalfd(-1, &watched, SFD_CLOEXEC);
}

static bool send_report(const Supervisor *supervisor) {
    return send(SUPERVISOR_SOCKET, &supervisor->report, sizeof supervisor->report, MSG_NOSIGNAL) >=
           0;
}

static void wait_for_debugger(Supervisor *supervisor) {
    if (supervisor->program)
        kill(supervisor->program, SIGKILL);
    supervisor->abandoned = !send_report(supervisor);
    for (struct pollfd ready[] = {{WIRE_CONTROL_FD, 0, 0}, {supervisor->signals, POLLIN, 0}};
         !supervisor->abandoned && !ready[0].revents;) {
        poll(ready, G_N_ELEMENTS(ready), -1);
        if (ready[1].revents)
            read_signal(supervisor);
    }
    process_tree_kill();
}

int main(int argc, char **argv) {
    SupervisorConfig config;
    if (argc < 6 || fcntl(SUPERVISOR_SOCKET, F_SETFD, FD_CLOEXEC) < 0 ||
        recv(SUPERVISOR_SOCKET, &config, sizeof config, MSG_WAITALL) != sizeof config) {
        g_printerr(SUPERVISOR_PROGRAM
                   " is a part of cudalab, which starts it when it is needed.\n");
        return 2;
    }
    const double factor = config.limits.clock_factor > 0 ? config.limits.clock_factor : 1;
    Supervisor supervisor = {
        .config = config,
        .runtime_folder = argv[1],
        .scratch = argv[2],
        .command = argv + 3,
        .signals = become_subreaper(),
        .deadline = g_get_monotonic_time() +
                    (gint64)(MIN(factor * config.limits.seconds, G_MAXINT) * G_USEC_PER_SEC),
        .usage.awake = true,
        .debugging = fcntl(WIRE_CONTROL_FD, F_GETFD) >= 0,
        .report.wait_status = SIGKILL, // unless it is seen to end otherwise
    };

    supervisor.report.start_error = start_program(&supervisor);
    if (!supervisor.report.start_error)
        supervise(&supervisor);
    if (supervisor.debugging && !supervisor.abandoned) {
        wait_for_debugger(&supervisor);
        return 0;
    }
    if (!supervisor.program && !supervisor.stopping)
        sample_at_exit(&supervisor);
    process_tree_kill();

    if (supervisor.abandoned)
        scratch_remove(supervisor.scratch);
    return !send_report(&supervisor);
}
