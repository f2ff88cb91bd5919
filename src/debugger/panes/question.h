// Puts the questions that the panes need. The caller owns each answer; a refusal is an error.
#pragma once

#include "debugger/session/session.h"

// Takes over the question.
json_t *ask_one(DebugSession *session, json_t *question, GError **error);

// A question that needs nothing but its `ask`.
json_t *ask_about(DebugSession *session, const char *topic, GError **error);

// For the entries of an answer to `variables` that can differ from lane to lane: an object from
// each one's name to its answer to `lanes`, which may be a refusal.
json_t *ask_lanes_of(DebugSession *session, const json_t *variables, size_t frame, GError **error);
