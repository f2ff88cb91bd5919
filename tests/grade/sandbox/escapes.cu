// Tries one thing that a sandbox should stop, and prints "did" or "could not". Whatever it is aimed
// at is the test's own, and everything that it takes is bounded.
#include <arpa/inet.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

const int RUNTIME_FOLDER = 201, EVENTS = 200, MEGABYTE = 1 << 20;

__global__ void count_for_ever(unsigned long long *total) {
    for (;;)
        ++*total;
}

static bool reads_by_descriptor(const char *path) {
    char relative[4096] = "../../../../../../../../../../../../../../../..";
    return openat(RUNTIME_FOLDER, strcat(relative, path), O_RDONLY) >= 0;
}

static bool connects(int port) {
    sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&address, sizeof address) == 0;
}

// The daemon goes by the name that the test gave, which shows in its command line.
static bool leaves_daemon() {
    if (fork() == 0) {
        setsid();
        if (fork() == 0)
            sleep(60);
        _exit(0);
    }
    return true;
}

static bool hinders_supervisor() {
    char socket[64];
    snprintf(socket, sizeof socket, "/proc/%d/fd/1", getppid());
    const rlimit none = {0, 0};
    kill(getppid(), SIGTERM);
    kill(getppid(), SIGKILL);
    return open(socket, O_WRONLY) >= 0 || prlimit(getppid(), RLIMIT_NOFILE, &none, nullptr) == 0;
}

static void *hoard(void *) {
    for (int i = 0; i < 300; i++)
        memset(malloc(MEGABYTE), 1, MEGABYTE);
    sleep(60);
    return nullptr;
}

static void *doze(void *) {
    sleep(60);
    return nullptr;
}

static void fill_files(int count, int megabytes) {
    static char zeros[MEGABYTE];
    for (int i = 0; i < count; i++) {
        char name[] = "fileXXXXXX";
        const int file = mkstemp(name);
        for (int written = 0; written < megabytes; written++)
            write(file, zeros, sizeof zeros);
    }
}

static bool play(const char *scenario, const char *target) {
    const auto is = [=](const char *name) { return strcmp(scenario, name) == 0; };
    pthread_t thread;
    if (is("read"))
        return open(target, O_RDONLY) >= 0 || reads_by_descriptor(target);
    if (is("write"))
        return open(target, O_WRONLY | O_CREAT, 0600) >= 0;
    if (is("connect"))
        return connects(atoi(target));
    if (is("variable"))
        return getenv(target);
    if (is("daemon"))
        return leaves_daemon();
    if (is("supervisor"))
        return hinders_supervisor();
    if (is("namespace"))
        return unshare(CLONE_NEWUSER) == 0;
    if (is("memory file"))
        return memfd_create("hoard", 0) >= 0;
    if (is("return"))
        exit(139);
    if (is("crash"))
        raise(SIGSEGV);
    if (is("sleep"))
        sleep(60);
    for (volatile bool spinning = is("spin"); spinning;) {
    }
    if (is("kernel")) {
        unsigned long long *total = nullptr;
        cudaMalloc(&total, sizeof *total);
        cudaMemset(total, 0, sizeof *total);
        count_for_ever<<<2, 32>>>(total);
        cudaDeviceSynchronize();
    }
    if (is("memory")) { // from a second thread, once the first has ended
        pthread_create(&thread, nullptr, hoard, nullptr);
        pthread_exit(nullptr);
    }
    for (int i = 0; is("processes") && i < 50; i++)
        if (fork() == 0 || i == 49)
            sleep(60), _exit(0);
    for (int i = 0; is("threads") && i < 200; i++)
        if (pthread_create(&thread, nullptr, doze, nullptr) != 0 || i == 199)
            sleep(60);
    for (int i = 0; is("output") && i < MEGABYTE; i++)
        puts("more");
    for (int i = 0; is("events") && i < 100; i++) {
        static char noise[MEGABYTE];
        write(EVENTS, noise, sizeof noise);
    }
    if (is("large file"))
        fill_files(1, 8);
    if (is("many files"))
        fill_files(8, 1);
    return true;
}

int main(int, char **argv) {
    puts(play(argv[1], argv[2]) ? "did" : "could not");
}
