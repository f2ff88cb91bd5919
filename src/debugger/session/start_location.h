// A moment at which to open the debugger, told so that it can be found in another run of the
// program, or of an edited one. Its strings are interned.
#pragma once

#include "debugger/session/session.h"

typedef enum { LAND_AT_START, LAND_AT_FINDING, LAND_AT_CALL, LAND_AT_LINE } LandingKind;

typedef struct {
    LandingKind kind;
    Place place; // a line of 0 is any

    FindingKind finding;
    const char *api;  // of a call, as its `api` has it
    unsigned earlier; // how many like findings or calls come before the one that is meant

    const char *code;      // finds a line by some of its text, whatever the spacing
    const char *condition; // for a line; or NULL
} Landing;

// Each is given one of the run's own.
Landing landing_at_finding(const RunResult *run, const Finding *finding);
Landing landing_at_call(const RunResult *run, const Call *call);

// Takes a session that has just opened there. A launch opens its kernel, if that ran.
bool landing_reach(const Landing *landing, DebugSession *session, const char *main_file,
                   GError **error);

// Where a lesson opens that has no guided stop. With no finding, the session stays where it is.
void landing_reach_first_finding(DebugSession *session);
