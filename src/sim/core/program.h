// Device code that was linked together: its functions and variables, by name. A program lasts as
// long as the process, as findings and function pointers may refer to it at any time.
#pragma once

#include "ptx/cubin.h"
#include "ptx/module.h"
#include "sim/core/memory.h"

typedef struct Code Code;
typedef struct Kernel Kernel;
typedef struct DeviceProgram DeviceProgram;

// One source file's part of a program.
typedef struct {
    DeviceProgram *program;
    PtxModule *module;
    GHashTable *definitions; // name to Definition
} CompileUnit;

typedef struct {
    const PtxFunction *ptx;
    const CompileUnit *unit;
    uint64_t address;
    const CubinFunction *machine_code; // NULL if the program has none for it
    Code *code;                        // decoded when first called
    Kernel *kernel;                    // laid out when first launched
} Function;

// What a name stands for: a function or a variable.
typedef struct {
    const CompileUnit *unit;
    Function *function;
    const PtxVariable *variable;
} Definition;

DeviceProgram *program_new(void);

// Takes ownership of the cubin, which may be NULL. It must come before the modules.
void program_set_cubin(DeviceProgram *program, Cubin *cubin);
const Cubin *program_cubin(const DeviceProgram *program);

// Takes ownership of the module.
void program_add(DeviceProgram *program, PtxModule *module);

// Finds a name as the host does, in any unit; NULL if nothing defines it.
const Definition *program_find(const DeviceProgram *program, const char *name);

// Finds a name as the unit's own code does; NULL if nothing defines it.
const Definition *unit_find(const CompileUnit *unit, const char *name);

// Follows an extern or weak declaration to the variable's definition, if there is one.
Definition unit_resolve(const CompileUnit *unit, const PtxVariable *variable);

// The memory of a global or constant variable, which is made on first use.
Region *variable_region(Definition definition);

// A number for a shared variable, the same in every kernel of the program.
uint32_t variable_shared_index(Definition definition);

// Gives every variable its first value again.
void program_reset(DeviceProgram *program);

// NULL if no function has that address.
Function *function_at(uint64_t address);
