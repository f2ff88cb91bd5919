// The tables of keys, the lab's and the debugger's, from which the bindings, the footer and the
// help all come.
#pragma once

#include "tui/state/app.h"

// Prompts of this rank stand at the footer's right, however narrow it is.
enum { RANK_ALWAYS = 0 };

typedef struct {
    Key keys[3];
    void (*act)(App *app, int argument);
    int argument;
    bool (*applies)(const App *app, int argument); // NULL is always
    struct {
        const char *keys;
        const char *text; // NULL for a binding that an earlier one describes
    } help;
    struct {
        int rank; // the footer has the lowest ranks that fit
        const char *key;
        const char *text; // NULL for a binding that is never in the footer
    } prompt;
} KeyBinding;

typedef struct {
    const char *title;                           // NULL for a group that the help leaves out
    const KeyBinding *bindings;                  // up to one with no `act`
    bool (*applies)(const App *app, int unused); // to all of them; NULL is always
} KeyGroup;

// The lab's groups or the debugger's, whichever is on show, up to one with no bindings.
const KeyGroup *key_groups(const App *app);
extern const KeyGroup debugger_key_groups[];

// Lists those keys.
extern const ViewOps help_view;

// The first binding of a key that would do something now, or NULL.
const KeyBinding *binding_for(const App *app, Key key);

// The bindings that have a prompt and would do something now, by rank. The caller frees the array.
GPtrArray *bindings_to_prompt(const App *app);
