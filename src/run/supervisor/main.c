// The keeper, as protocol.h describes it.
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
    CENSUS_MILLISECONDS = 20,
    // How long a program over a limit has to say where it is. The tracer needs next to none of it.
    GRACE_MICROSECONDS = 2 * G_USEC_PER_SEC,
    SPARE_THREADS = 4096,
    THREADS_PER_PROCESS = 16, // a confined program may have, for each process of its limit
};

typedef struct {
    SupervisorOrders orders;
    const char *runtime_folder;
    const char *scratch;
    char **command;  // the variables, "--", the file and its arguments
    pid_t program;   // 0 once it has ended
    int signals;     // a signalfd
    gint64 deadline; // by the clock
    Census census;   // the latest
    gint64 census_time;
    double seconds_asleep;
    bool lingers;
    bool stopping;
    bool abandoned;
    SupervisorReport report;
} Supervisor;

// Backstops for what could outrun the census: the kernel's own killer picks the program first, and
// a fork bomb runs out of processes before the machine does.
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
static void become_program(const Supervisor *supervisor) {
    setsid(); // so that it can neither take the terminal nor signal us as its group
    protect_machine(supervisor->orders.limits);
    if (supervisor->orders.confined && !confine_self(&supervisor->orders))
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
    if (supervisor->orders.confined && !confine_prepare(supervisor->runtime_folder))
        return errno;
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) < 0 || (supervisor->program = fork()) < 0)
        return errno;
    int error = 0;
    if (supervisor->program == 0) {
        become_program(supervisor);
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

// A program is charged for the time between two censuses if it slept through both, and all between.
static void take_census(Supervisor *supervisor) {
    const Census before = supervisor->census;
    const Census census = supervisor->lingers ? family_census_of(supervisor->program)
                                              : family_census(supervisor->orders.limits.processes);
    const gint64 now = g_get_monotonic_time();
    if (!before.awake && !census.awake && census.core_seconds <= before.core_seconds)
        supervisor->seconds_asleep += (double)(now - supervisor->census_time) / G_USEC_PER_SEC;
    supervisor->census = census;
    supervisor->census_time = now;

    SupervisorReport *report = &supervisor->report;
    report->peak_memory_bytes = MAX(report->peak_memory_bytes, census.memory_bytes);
    report->own_seconds =
        MAX(report->own_seconds, census.core_seconds + supervisor->seconds_asleep);
}

static bool disk_is_full(const Supervisor *supervisor) {
    const uint64_t most = supervisor->orders.limits.disk_bytes;
    return most > 0 && confine_disk_bytes() > most;
}

// The limit that leaves no time for the program to say where it is, if it is over one.
static Limit urgent_limit(const Supervisor *supervisor) {
    const uint64_t most = supervisor->orders.limits.processes;
    if (supervisor->census.processes > most ||
        (supervisor->orders.confined && supervisor->census.threads > most * THREADS_PER_PROCESS))
        return LIMIT_PROCESSES;
    return disk_is_full(supervisor) ? LIMIT_DISK : LIMIT_NONE;
}

// Says whether the program may go on, if only to report where it is.
static bool enforce_limits(Supervisor *supervisor) {
    const RunLimits *limits = &supervisor->orders.limits;
    take_census(supervisor);
    const Limit urgent = urgent_limit(supervisor);
    if (urgent != LIMIT_NONE) {
        stop_program(supervisor, urgent);
        return false;
    }
    if (supervisor->census.memory_bytes > limits->memory_bytes)
        stop_program(supervisor, LIMIT_MEMORY);
    if (limits->clock_factor > 0 && supervisor->report.own_seconds >= limits->seconds)
        stop_program(supervisor, LIMIT_TIME);
    if (g_get_monotonic_time() >= supervisor->deadline)
        stop_program(supervisor, limits->clock_factor > 0 ? LIMIT_CLOCK : LIMIT_TIME);
    // One that ignores the request gets no more room than half as much again.
    return g_get_monotonic_time() < supervisor->deadline &&
           supervisor->census.memory_bytes / 3 * 2 <= limits->memory_bytes;
}

// For a program that has ended by itself, perhaps between two censuses.
static void take_stock(Supervisor *supervisor) {
    SupervisorReport *report = &supervisor->report;
    take_census(supervisor);
    report->strays = supervisor->census.processes;
    const bool wrote_too_much =
        WIFSIGNALED(report->wait_status) && WTERMSIG(report->wait_status) == SIGXFSZ;
    if (supervisor->orders.limits.disk_bytes > 0 && (wrote_too_much || disk_is_full(supervisor)))
        report->limit = LIMIT_DISK;
}

static void hear_tool(Supervisor *supervisor) {
    char request = 0;
    if (read(SUPERVISOR_SOCKET, &request, 1) == 1)
        stop_program(supervisor, LIMIT_NONE);
    else
        supervisor->abandoned = true;
}

static void hear_signal(Supervisor *supervisor) {
    struct signalfd_siginfo signal;
    if (read(supervisor->signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD)
        supervisor->abandoned = true;

    int status = 0;
    struct rusage usage;
    for (pid_t ended; (ended = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        if (ended == supervisor->program) {
            SupervisorReport *report = &supervisor->report;
            report->wait_status = status;
            report->peak_memory_bytes =
                MAX(report->peak_memory_bytes, (uint64_t)usage.ru_maxrss * 1024);
            supervisor->program = 0;
        }
    }
}

static void watch(Supervisor *supervisor) {
    gint64 next_census = 0;
    while (supervisor->program && !supervisor->abandoned) {
        if (g_get_monotonic_time() >= next_census) {
            if (!enforce_limits(supervisor))
                return;
            next_census = g_get_monotonic_time() + CENSUS_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
        }
        struct pollfd heard[] = {{SUPERVISOR_SOCKET, POLLIN, 0}, {supervisor->signals, POLLIN, 0}};
        poll(heard, G_N_ELEMENTS(heard), CENSUS_MILLISECONDS);
        if (heard[0].revents)
            hear_tool(supervisor);
        if (heard[1].revents)
            hear_signal(supervisor);
    }
}

// What is meant for the tool's process group, such as Ctrl-C, must not end the keeper first.
static int take_charge(void) {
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

static bool answer(const Supervisor *supervisor) {
    return send(SUPERVISOR_SOCKET, &supervisor->report, sizeof supervisor->report, MSG_NOSIGNAL) >=
           0;
}

static void linger(Supervisor *supervisor) {
    if (supervisor->program)
        kill(supervisor->program, SIGKILL);
    supervisor->abandoned = !answer(supervisor);
    for (struct pollfd heard[] = {{WIRE_CONTROL_FD, 0, 0}, {supervisor->signals, POLLIN, 0}};
         !supervisor->abandoned && !heard[0].revents;) {
        poll(heard, G_N_ELEMENTS(heard), -1);
        if (heard[1].revents)
            hear_signal(supervisor);
    }
    family_end();
}

int main(int argc, char **argv) {
    SupervisorOrders orders;
    if (argc < 6 || fcntl(SUPERVISOR_SOCKET, F_SETFD, FD_CLOEXEC) < 0 ||
        recv(SUPERVISOR_SOCKET, &orders, sizeof orders, MSG_WAITALL) != sizeof orders) {
        g_printerr(SUPERVISOR_PROGRAM
                   " is a part of cudalab, which starts it when it is needed.\n");
        return 2;
    }
    const double factor = orders.limits.clock_factor > 0 ? orders.limits.clock_factor : 1;
    Supervisor supervisor = {
        .orders = orders,
        .runtime_folder = argv[1],
        .scratch = argv[2],
        .command = argv + 3,
        .signals = take_charge(),
        .deadline = g_get_monotonic_time() +
                    (gint64)(MIN(factor * orders.limits.seconds, G_MAXINT) * G_USEC_PER_SEC),
        .census.awake = true,
        .lingers = fcntl(WIRE_CONTROL_FD, F_GETFD) >= 0,
        .report.wait_status = SIGKILL, // unless it is seen to end otherwise
    };

    supervisor.report.start_error = start_program(&supervisor);
    if (!supervisor.report.start_error)
        watch(&supervisor);
    if (supervisor.lingers && !supervisor.abandoned) {
        linger(&supervisor);
        return 0;
    }
    if (!supervisor.program && !supervisor.stopping)
        take_stock(&supervisor);
    family_end();

    if (supervisor.abandoned)
        scratch_remove(supervisor.scratch);
    return !answer(&supervisor);
}
