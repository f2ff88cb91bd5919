// The one table of keys, from which the bindings, the footer and the help all come.
#pragma once

#include "tui/app.h"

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
} Binding;

typedef struct {
    const char *title;
    const Binding *bindings; // up to one with no `act`
} KeyGroup;

enum { KEY_GROUP_COUNT = 5 };
extern const KeyGroup key_groups[KEY_GROUP_COUNT];

// The first binding of a key that would do something now, or NULL.
const Binding *binding_for(const App *app, Key key);

// The bindings that have a prompt and would do something now, by rank. The caller frees the array.
GPtrArray *bindings_to_prompt(const App *app);
