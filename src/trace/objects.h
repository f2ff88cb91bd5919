// Names for what a program gets from CUDA. Addresses differ from run to run and between backends,
// so each object is named by its kind and the order of its creation: "device#2", "stream#1".
// Every function is safe from any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    OBJECT_DEVICE, // memory, as are the next two
    OBJECT_PINNED,
    OBJECT_MANAGED,
    OBJECT_STREAM,
    OBJECT_EVENT,
    OBJECT_HANDLE, // cuBLAS's
    OBJECT_CONTEXT,
    OBJECT_MODULE,
    OBJECT_GRAPH,
    OBJECT_KIND_COUNT
} ObjectKind;

// `size` matters only for memory.
void object_created(ObjectKind kind, uint64_t value, uint64_t size);

// Any kind of memory stands for all three.
void object_destroyed(ObjectKind kind, uint64_t value);

// A handle that is first seen here is numbered as if it had just been created.
uint64_t object_number(ObjectKind kind, uint64_t value);

// Appends "stream#1", or "NULL".
void object_append_handle(GString *text, ObjectKind kind, uint64_t value);

// Appends "device#1+40", "device#1 (freed)", "host", "NULL" or, for what is none of them,
// "unknown".
void object_append_pointer(GString *text, uint64_t address);

// Copies from ordinary host memory. It fails, where reading would crash, for any other address.
bool object_read_host(uint64_t address, void *into, size_t size);
