// The arguments of the calls that courses use. Any other call is recorded without its arguments.
#pragma once

#include "trace/machine.h"
#include "trace/objects.h"

typedef enum {
    EFFECT_NONE,
    EFFECT_CREATES,         // stores an object through argument 0; memory's size is argument 1
    EFFECT_CREATES_PITCHED, // likewise, with the pitch stored through 1 and the height in 3
    EFFECT_DESTROYS,        // the object in argument 0
} CallEffect;

typedef struct {
    const char *api;    // may hold the wildcards * and ?
    const char *format; // arguments.h explains it
    CallEffect effect;
    ObjectKind kind;
} CallSignature;

// NULL if the table has none.
const CallSignature *signature_find(const char *api);

// Keep the names of objects up to date, after a call that succeeded.
void signature_note_creation(const CallSignature *signature, const Registers *registers);
void signature_note_destruction(const CallSignature *signature, const Registers *registers);
