// Tells the simulator of each block that the host frees. C++'s delete comes here too.
#include <dlfcn.h>

#include "wire/host.h"

static void note_free(const volatile void *block) {
    const WireHostListener *listener = wire_host_listener();
    if (listener && block)
        listener->freeing((void *)(uintptr_t)block, __builtin_frame_address(0));
}

#ifdef __SANITIZE_ADDRESS__

// The sanitizer's library comes before this one and has the heap, but offers hooks.
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));

static void ignore_malloc(const volatile void *block, size_t size) {
    (void)block;
    (void)size;
}

__attribute__((constructor)) static void install_hooks(void) {
    __sanitizer_install_malloc_and_free_hooks(ignore_malloc, note_free);
}

#else

__attribute__((visibility("default"))) void traced_free(void *block) __asm__("free");

// dlsym may itself free something, which is then left alone.
void traced_free(void *block) {
    static void (*_Atomic next)(void *);
    static _Atomic bool is_looking_up;
    if (!next && !is_looking_up) {
        is_looking_up = true;
        next = dlsym(RTLD_NEXT, "free");
    }
    note_free(block);
    if (next)
        next(block);
}

#endif
