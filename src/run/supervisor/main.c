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
    KeeperOrders orders;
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
    KeeperReport report;
} Keeper;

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
static void become_program(const Keeper *keeper) {
    setsid(); // so that it can neither take the terminal nor signal us as its group
    protect_machine(keeper->orders.limits);
    if (keeper->orders.confined && !confine_self(&keeper->orders))
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL); // after that, as a change of user would undo it

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);

    char **word = keeper->command;
    for (; strcmp(*word, "--") != 0; word++)
        putenv(*word);
    execv(word[1], word + 2);
}

// Returns 0 or an errno. The pipe closes, with nothing in it, as the program starts.
static int start_program(Keeper *keeper) {
    if (keeper->orders.confined && !confine_prepare(keeper->runtime_folder))
        return errno;
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) < 0 || (keeper->program = fork()) < 0)
        return errno;
    int error = 0;
    if (keeper->program == 0) {
        become_program(keeper);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) < 0);
    }
    close(failure[1]);
    const bool failed = read(failure[0], &error, sizeof error) > 0;
    close(failure[0]);
    return failed ? error : 0;
}

static void stop_program(Keeper *keeper, Limit limit) {
    if (keeper->stopping)
        return;
    keeper->stopping = true;
    keeper->report.limit = limit;
    keeper->deadline = g_get_monotonic_time() + GRACE_MICROSECONDS;
    kill(keeper->program, WIRE_STOP_SIGNAL);
    kill(keeper->program, SIGCONT);
}

// A program is charged for the time between two censuses if it slept through both, and all between.
static void take_census(Keeper *keeper) {
    const Census before = keeper->census;
    const Census census = keeper->lingers ? family_census_of(keeper->program)
                                          : family_census(keeper->orders.limits.processes);
    const gint64 now = g_get_monotonic_time();
    if (!before.awake && !census.awake && census.core_seconds <= before.core_seconds)
        keeper->seconds_asleep += (double)(now - keeper->census_time) / G_USEC_PER_SEC;
    keeper->census = census;
    keeper->census_time = now;

    KeeperReport *report = &keeper->report;
    report->peak_memory_bytes = MAX(report->peak_memory_bytes, census.memory_bytes);
    report->own_seconds = MAX(report->own_seconds, census.core_seconds + keeper->seconds_asleep);
}

static bool disk_is_full(const Keeper *keeper) {
    const uint64_t most = keeper->orders.limits.disk_bytes;
    return most > 0 && confine_disk_bytes() > most;
}

// The limit that leaves no time for the program to say where it is, if it is over one.
static Limit urgent_limit(const Keeper *keeper) {
    const uint64_t most = keeper->orders.limits.processes;
    if (keeper->census.processes > most ||
        (keeper->orders.confined && keeper->census.threads > most * THREADS_PER_PROCESS))
        return LIMIT_PROCESSES;
    return disk_is_full(keeper) ? LIMIT_DISK : LIMIT_NONE;
}

// Says whether the program may go on, if only to report where it is.
static bool enforce_limits(Keeper *keeper) {
    const RunLimits *limits = &keeper->orders.limits;
    take_census(keeper);
    const Limit urgent = urgent_limit(keeper);
    if (urgent != LIMIT_NONE) {
        stop_program(keeper, urgent);
        return false;
    }
    if (keeper->census.memory_bytes > limits->memory_bytes)
        stop_program(keeper, LIMIT_MEMORY);
    if (limits->clock_factor > 0 && keeper->report.own_seconds >= limits->seconds)
        stop_program(keeper, LIMIT_TIME);
    if (g_get_monotonic_time() >= keeper->deadline)
        stop_program(keeper, limits->clock_factor > 0 ? LIMIT_CLOCK : LIMIT_TIME);
    // One that ignores the request gets no more room than half as much again.
    return g_get_monotonic_time() < keeper->deadline &&
           keeper->census.memory_bytes / 3 * 2 <= limits->memory_bytes;
}

// For a program that has ended by itself, perhaps between two censuses.
static void take_stock(Keeper *keeper) {
    KeeperReport *report = &keeper->report;
    take_census(keeper);
    report->strays = keeper->census.processes;
    const bool wrote_too_much =
        WIFSIGNALED(report->wait_status) && WTERMSIG(report->wait_status) == SIGXFSZ;
    if (keeper->orders.limits.disk_bytes > 0 && (wrote_too_much || disk_is_full(keeper)))
        report->limit = LIMIT_DISK;
}

static void hear_tool(Keeper *keeper) {
    char request = 0;
    if (read(KEEPER_SOCKET, &request, 1) == 1)
        stop_program(keeper, LIMIT_NONE);
    else
        keeper->abandoned = true;
}

static void hear_signal(Keeper *keeper) {
    struct signalfd_siginfo signal;
    if (read(keeper->signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD)
        keeper->abandoned = true;

    int status = 0;
    struct rusage usage;
    for (pid_t ended; (ended = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        if (ended == keeper->program) {
            KeeperReport *report = &keeper->report;
            report->wait_status = status;
            report->peak_memory_bytes =
                MAX(report->peak_memory_bytes, (uint64_t)usage.ru_maxrss * 1024);
            keeper->program = 0;
        }
    }
}

static void watch(Keeper *keeper) {
    gint64 next_census = 0;
    while (keeper->program && !keeper->abandoned) {
        if (g_get_monotonic_time() >= next_census) {
            if (!enforce_limits(keeper))
                return;
            next_census = g_get_monotonic_time() + CENSUS_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
        }
        struct pollfd heard[] = {{KEEPER_SOCKET, POLLIN, 0}, {keeper->signals, POLLIN, 0}};
        poll(heard, G_N_ELEMENTS(heard), CENSUS_MILLISECONDS);
        if (heard[0].revents)
            hear_tool(keeper);
        if (heard[1].revents)
            hear_signal(keeper);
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

static bool answer(const Keeper *keeper) {
    return send(KEEPER_SOCKET, &keeper->report, sizeof keeper->report, MSG_NOSIGNAL) >= 0;
}

static void linger(Keeper *keeper) {
    if (keeper->program)
        kill(keeper->program, SIGKILL);
    keeper->abandoned = !answer(keeper);
    for (struct pollfd heard[] = {{WIRE_CONTROL_FD, 0, 0}, {keeper->signals, POLLIN, 0}};
         !keeper->abandoned && !heard[0].revents;) {
        poll(heard, G_N_ELEMENTS(heard), -1);
        if (heard[1].revents)
            hear_signal(keeper);
    }
    family_end();
}

int main(int argc, char **argv) {
    KeeperOrders orders;
    if (argc < 6 || fcntl(KEEPER_SOCKET, F_SETFD, FD_CLOEXEC) < 0 ||
        recv(KEEPER_SOCKET, &orders, sizeof orders, MSG_WAITALL) != sizeof orders) {
        g_printerr(KEEPER_PROGRAM " is a part of cudalab, which starts it when it is needed.\n");
        return 2;
    }
    const double factor = orders.limits.clock_factor > 0 ? orders.limits.clock_factor : 1;
    Keeper keeper = {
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

    keeper.report.start_error = start_program(&keeper);
    if (!keeper.report.start_error)
        watch(&keeper);
    if (keeper.lingers && !keeper.abandoned) {
        linger(&keeper);
        return 0;
    }
    if (!keeper.program && !keeper.stopping)
        take_stock(&keeper);
    family_end();

    if (keeper.abandoned)
        scratch_remove(keeper.scratch);
    return !answer(&keeper);
}
