// nvcc: --extended-lambda
// Every program of this folder, faulty and fixed, in one build. Usage: all NAME faulty|fixed
//
// The programs have faults of kinds that people have reported in public. `// FAULT` marks the line,
// `// Finding: SEVERITY KIND TEXT` and `// Repair: TEXT` say what the simulator must make of it, and
// NAME.fixed.out is what an H100 printed for the form that -DFIXED gives.
// `// Optimised: SEVERITY KIND TEXT` is the finding where optimising removes the marked line.
#include <map>
#include <stdio.h>
#include <string>

// The programs' own headers come first, outside any namespace.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <new>
#include <vector>

static std::map<std::string, int (*)()> programs;

#define PROGRAM(name) static const auto entry = programs[name FORM] = main;

#define FORM "faulty"
namespace faulty {
#include "programs.cuh"
}

#undef FORM
#define FORM "fixed"
#define FIXED
namespace fixed {
#include "programs.cuh"
}

int main(int argc, char **argv) {
    return argc == 3 ? programs.at(std::string(argv[1]) + argv[2])() : 2;
}
