// Who has handed in which of a folder's items, by the names that each system gives them.
#pragma once

#include "grade/intake/class.h"
#include "grade/intake/item.h"
#include "grade/intake/starters.h"

// One student, before their files are looked at.
typedef struct {
    char *id;
    char *name;
    char *email; // or NULL
    bool late;
    GPtrArray *items; // of Item
} Entrant;

// `items` is an array of Item.
Origin roster_origin(const GPtrArray *items);

// Returns an array of Entrant, by id, and adds to `notes` what belongs to none of them. An item
// loses what its system has put before its name. What no system has named belongs to a student
// of that name, so an instructor may add to an export.
GPtrArray *roster_read(const GPtrArray *items, const Starters *starters, GPtrArray *notes);

// The same, where all of an item is one student's.
GPtrArray *roster_of_one(const Item *item, const char *id);
