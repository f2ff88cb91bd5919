// The keeper is a small program that stands between the tool and each child:
//
//     cudalab-keeper SECONDS BYTES PROCESSES SCRATCH [NAME=VALUE...] -- FILE ARGV0 [ARG...]
//
// It runs FILE with those variables set, holds it and all its descendants to the limits, and ends
// every one of them before it answers. Being a process of its own, it can adopt a daemon, and it
// still does its work when the tool has been stopped or killed.
//
// Its one descriptor to the tool is a socket. A byte on it asks for the program to be stopped as at
// a limit. Its end means that the tool has lost interest: the keeper then kills at once, and
// removes the folder SCRATCH.
#pragma once

#include <stdint.h>

#include "lab/run/result.h"

#define KEEPER_PROGRAM "cudalab-keeper"

enum { KEEPER_SOCKET = 3 };

// The keeper's answer.
typedef struct {
    int start_error; // an errno, if FILE could not be run
    int wait_status;
    Limit limit;
    uint32_t strays; // processes that were still running when the program exited
    uint64_t peak_memory_bytes;
} KeeperReport;
