// Lines are composed in Unicode. Where the locale cannot show it, each character is exchanged at
// the last moment for an ASCII one, so that tables and diagrams keep their shape.
#pragma once

#include <glib.h>

// The nearest ASCII character: '-' for a rule, '+' for a corner, 'e' for é, and '?' for none.
char ascii_fallback(gunichar character);
