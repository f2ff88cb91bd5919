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
    char *alias; // or NULL
    bool late;
    GPtrArray *items; // of Item
} RosterEntry;

// `items` is an array of Item.
ClassOrigin roster_origin(const GPtrArray *items);

// Whether a system has named the items, beyond doubt. One student's files can look like Canvas's.
bool roster_is_export(const GPtrArray *items);

// Whether the item is a file that has a program's extension, or else a lesson's text.
bool roster_is_program(const Item *item, const Starters *starters);

// Returns an array of RosterEntry, by id, and adds to `notes` what belongs to none of them. An item
// loses what its system has put before its name. What no system has named belongs to a student
// of that name, so an instructor may add to an export.
GPtrArray *roster_read(const GPtrArray *items, const Starters *starters, GPtrArray *notes);

// The same, where all of an item is one student's.
GPtrArray *roster_of_one(const Item *item, const char *id);
