// The names in force at one point of a PTX text. Braces nest, and an inner name hides an outer one.
// Names are kept by pointer, so they must outlive the scopes.
#pragma once

#include "ptx/module.h"

typedef struct Scopes Scopes;

Scopes *scopes_new(void);
void scopes_free(Scopes *scopes);
void scopes_open(Scopes *scopes);
void scopes_close(Scopes *scopes);

void scopes_bind(Scopes *scopes, const char *name, PtxOperand meaning);

// Binds the `count` names that "%r<count>" stands for to consecutive registers.
void scopes_bind_range(Scopes *scopes, const char *stem, uint32_t first, uint32_t count);

bool scopes_find(const Scopes *scopes, const char *name, PtxOperand *meaning);
