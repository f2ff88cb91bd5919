// Digests that change whenever a score might, and at no other time that can be helped.
#pragma once

#include "grade/assignment/assignment.h"

// Sets the fingerprint of each exercise.
bool assignment_take_fingerprints(Assignment *assignment, GError **error);
