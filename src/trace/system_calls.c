// Interposes on the C library's functions by which host code hands memory to the operating system,
// sleeps, or blocks signals. The simulator protects pages to see what the host touches, and none of
// these would raise the fault that it relies on.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "wire/host.h"
#include "wire/site.h"

// Defines the function under a name of ours, so that the C library's own declaration of it, with
// whatever macros and attributes that has, does not matter. `body` reaches the real one as `next`.
#define INTERPOSE(Result, name, parameters, ...)                                        \
    __attribute__((visibility("default"))) Result our_##name parameters __asm__(#name); \
    Result our_##name parameters {                                                      \
        static Result(*_Atomic next) parameters;                                        \
        if (!next)                                                                      \
            next = dlsym(RTLD_NEXT, #name);                                             \
        __VA_ARGS__                                                                     \
    }

typedef enum { FROM_BUFFER, INTO_BUFFER } BufferDirection;

static bool before_syscall(const void *buffer, size_t size) {
    const WireHostListener *listener = wire_host_listener();
    return listener && size > 0 && listener->before_syscall((uintptr_t)buffer, size);
}

static void after_syscall(const void *buffer, size_t size, ssize_t used, BufferDirection direction,
                          const WireFrame *frame) {
    const int programs_errno = errno;
    const WireHostAccess access = {(uintptr_t)buffer,         MIN((size_t)MAX(used, 0), size),
                                   direction == INTO_BUFFER,  frame->return_address,
                                   wire_site_of_frame(frame), .may_start_early = false};
    wire_host_listener()->after_syscall(&access, size);
    errno = programs_errno;
}

// A function that uses up to `count` items of `size` bytes at `buffer`, and returns how many.
#define MOVES(direction, Result, name, parameters, arguments, size)            \
    INTERPOSE(Result, name, parameters, {                                      \
        if (!before_syscall(buffer, (size)*count))                             \
            return next arguments;                                             \
        const Result used = next arguments;                                    \
        after_syscall(buffer, (size)*count, (ssize_t)((size)*used), direction, \
                      __builtin_frame_address(0));                             \
        return used;                                                           \
    })

#define LIST(...) __VA_ARGS__
#define MOVES_BYTES(direction, name, parameters, arguments)                                 \
    MOVES(direction, ssize_t, name, (int file, void *buffer, size_t count LIST parameters), \
          (file, buffer, count LIST arguments), 1)
#define MOVES_ITEMS(direction, name)                                                      \
    MOVES(direction, size_t, name, (void *buffer, size_t size, size_t count, FILE *file), \
          (buffer, size, count, file), size)
#define READS_ITEMS_CHECKED(name)                                             \
    MOVES(INTO_BUFFER, size_t, name,                                          \
          (void *buffer, size_t room, size_t size, size_t count, FILE *file), \
          (buffer, room, size, count, file), size)

MOVES_BYTES(INTO_BUFFER, read, (), ())
MOVES_BYTES(INTO_BUFFER, __read_chk, (, size_t room), (, room))
MOVES_BYTES(INTO_BUFFER, pread, (, off_t at), (, at))
MOVES_BYTES(INTO_BUFFER, pread64, (, off_t at), (, at))
MOVES_BYTES(INTO_BUFFER, __pread_chk, (, off_t at, size_t room), (, at, room))
MOVES_BYTES(INTO_BUFFER, __pread64_chk, (, off_t at, size_t room), (, at, room))
MOVES_BYTES(INTO_BUFFER, recv, (, int flags), (, flags))
MOVES_BYTES(INTO_BUFFER, recvfrom, (, int flags, void *peer, socklen_t *length),
            (, flags, peer, length))
MOVES_BYTES(FROM_BUFFER, write, (), ())
MOVES_BYTES(FROM_BUFFER, pwrite, (, off_t at), (, at))
MOVES_BYTES(FROM_BUFFER, pwrite64, (, off_t at), (, at))
MOVES_BYTES(FROM_BUFFER, send, (, int flags), (, flags))
MOVES_BYTES(FROM_BUFFER, sendto, (, int flags, const void *peer, socklen_t length),
            (, flags, peer, length))
MOVES_ITEMS(INTO_BUFFER, fread)
MOVES_ITEMS(INTO_BUFFER, fread_unlocked)
MOVES_ITEMS(FROM_BUFFER, fwrite)
MOVES_ITEMS(FROM_BUFFER, fwrite_unlocked)
READS_ITEMS_CHECKED(__fread_chk)
READS_ITEMS_CHECKED(__fread_unlocked_chk)
MOVES(INTO_BUFFER, ssize_t, getrandom, (void *buffer, size_t count, unsigned flags),
      (buffer, count, flags), 1)

typedef ssize_t (*Vectored)(int file, const struct iovec *parts, int count);

static ssize_t move_parts(Vectored next, int file, const struct iovec *parts, int count,
                          BufferDirection direction, const WireFrame *frame) {
    bool opened[UIO_MAXIOV] = {0};
    const int known = count <= UIO_MAXIOV ? count : 0;
    for (int i = 0; i < known; i++)
        opened[i] = before_syscall(parts[i].iov_base, parts[i].iov_len);
    const ssize_t used = next(file, parts, count);
    ssize_t rest = used;
    for (int i = 0; i < known; rest -= (ssize_t)parts[i++].iov_len)
        if (opened[i])
            after_syscall(parts[i].iov_base, parts[i].iov_len, rest, direction, frame);
    return used;
}

#define MOVES_PARTS(direction, name)                                           \
    INTERPOSE(ssize_t, name, (int file, const struct iovec *parts, int count), \
              return move_parts(next, file, parts, count, direction, __builtin_frame_address(0));)

MOVES_PARTS(INTO_BUFFER, readv)
MOVES_PARTS(FROM_BUFFER, writev)

#define SLEEPS(Result, name, parameters, arguments)              \
    INTERPOSE(Result, name, parameters, {                        \
        const WireHostListener *listener = wire_host_listener(); \
        if (listener)                                            \
            listener->sleeping();                                \
        return next arguments;                                   \
    })

SLEEPS(unsigned, sleep, (unsigned seconds), (seconds))
SLEEPS(int, usleep, (useconds_t time), (time))
SLEEPS(int, nanosleep, (const struct timespec *time, struct timespec *rest), (time, rest))
SLEEPS(int, clock_nanosleep,
       (clockid_t clock, int flags, const struct timespec *time, struct timespec *rest),
       (clock, flags, time, rest))

// A thread that faults with the signal blocked is killed at once, so blocking it gains nothing.
static const sigset_t *without_faults(int how, const sigset_t *signals, sigset_t *copy) {
    if (!signals || how == SIG_UNBLOCK || !wire_host_listener())
        return signals;
    *copy = *signals;
    sigdelset(copy, SIGSEGV);
    sigdelset(copy, SIGTRAP);
    return copy;
}

#define BLOCKS_SIGNALS(name)                                                   \
    INTERPOSE(int, name, (int how, const sigset_t *signals, sigset_t *before), \
              return next(how, without_faults(how, signals, &(sigset_t){0}), before);)

BLOCKS_SIGNALS(sigprocmask)
BLOCKS_SIGNALS(pthread_sigmask)
