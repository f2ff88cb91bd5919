#include "text/layout/ascii.h"

static const struct {
    char ascii;
    const char *characters;
} fallbacks[] = {
    {'-', "─╌┄┈╴╶–—−"}, {'=', "━═≡"},  {'|', "│┃║╎┆┊╵╷"}, {'>', "→▶▸►›»⇒≥↳▌"}, {'<', "←◀◂◄‹«⇐≤"},
    {'^', "↑▲▴"},       {'v', "↓▼▾"},  {'*', "●•◆★"},     {'o', "○◦□"},        {'@', "◉◈"},
    {'~', "…≈◇"},       {'.', "·⋮⋯░"}, {'x', "×✗✕"},      {'+', "✓"},          {'#', "█▐▓▒■"},
    {'!', "≠"},         {'\'', "‘’"},  {'"', "“”"},       {'/', "╱◐"},         {'\\', "╲◑"},
    {'T', "ᵀ"},         {'u', "µ"},
};

enum { BOX_DRAWING_FIRST = 0x2500, BOX_DRAWING_LAST = 0x257F, ASCII_LAST = 0x7F };

char ascii_fallback(gunichar character) {
    if (character <= ASCII_LAST)
        return (char)character;
    for (size_t i = 0; i < G_N_ELEMENTS(fallbacks); i++) {
        if (g_utf8_strchr(fallbacks[i].characters, -1, character) != NULL)
            return fallbacks[i].ascii;
    }
    if (character >= BOX_DRAWING_FIRST && character <= BOX_DRAWING_LAST)
        return '+';
    gunichar base = 0;
    g_unichar_fully_decompose(character, TRUE, &base, 1);
    return (char)(base <= ASCII_LAST ? base : '?');
}
