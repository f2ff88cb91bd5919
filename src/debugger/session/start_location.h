// Makes start locations from what a run has shown, and takes a session to one.
#pragma once

#include "course/lesson/guide.h"
#include "debugger/session/session.h"

// Each is given one of the run's own.
StartLocation start_location_at_finding(const RunResult *run, const Finding *finding);
StartLocation start_location_at_call(const RunResult *run, const Call *call);

// Takes a session that has just opened there. A launch opens its kernel, if that ran.
bool start_location_go(const StartLocation *location, DebugSession *session, const char *main_file,
                       GError **error);

// Where a lesson opens that has no guided stop. With no finding, the session stays where it is.
void go_to_first_finding(DebugSession *session);
