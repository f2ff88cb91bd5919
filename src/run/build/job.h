// A request to build, with all that has been looked up for it. Each step of a build works from one.
#pragma once

#include "run/build/source.h"
#include "run/build/toolkit.h"
#include "run/result/monitor.h"

typedef struct {
    const RunRequest *request;
    const RunMonitor *monitor;
    Backend backend; // never BACKEND_AUTO
    Toolkit *toolkit;
    char *runtime_folder;
    GPtrArray *sources; // of SourceFile
    GPtrArray *extras;  // of SourceFile
    bool on_disk;       // some source is a file on disk, so nvcc runs in the current folder
} BuildJob;
