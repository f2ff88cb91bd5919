#include "text/layout/style.h"

enum { NONE = COLOUR_DEFAULT, RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };
enum {
    BOLD = ATTRIBUTE_BOLD,
    DIM = ATTRIBUTE_DIM,
    ITALIC = ATTRIBUTE_ITALIC,
    UNDER = ATTRIBUTE_UNDERLINE,
    REVERSE = ATTRIBUTE_REVERSE
};

typedef struct {
    int16_t colour;
    uint8_t attributes;
} PaletteEntry;

// The basic palette has no blue or yellow letters: one is lost on black, the other on white.
// clang-format off
static const PaletteEntry foregrounds[FG_COUNT][PALETTE_COUNT] = {
    //                      mono            basic            dark           light
    [FG_PLAIN]          = {{NONE, 0},      {NONE, 0},       {NONE, 0},     {NONE, 0}},
    [FG_STRONG]         = {{NONE, BOLD},   {NONE, BOLD},    {NONE, BOLD},  {NONE, BOLD}},
    [FG_EMPHASIS]       = {{NONE, ITALIC}, {NONE, ITALIC},  {NONE, ITALIC},{NONE, ITALIC}},
    [FG_FAINT]          = {{NONE, DIM},    {NONE, DIM},     {246, 0},      {242, 0}},
    [FG_RULE]           = {{NONE, DIM},    {NONE, DIM},     {240, 0},      {249, 0}},
    [FG_HEADING]        = {{NONE, BOLD},   {CYAN, BOLD},    {111, BOLD},   {25, BOLD}},
    [FG_ACCENT]         = {{NONE, 0},      {CYAN, 0},       {111, 0},      {25, 0}},
    [FG_KEY]            = {{NONE, BOLD},   {CYAN, BOLD},    {111, BOLD},   {25, BOLD}},
    [FG_CODE]           = {{NONE, 0},      {CYAN, 0},       {116, 0},      {24, 0}},
    [FG_LINK]           = {{NONE, UNDER},  {NONE, UNDER},   {111, UNDER},  {25, UNDER}},
    [FG_GOOD]           = {{NONE, 0},      {GREEN, 0},      {114, 0},      {28, 0}},
    [FG_GOOD_STRONG]    = {{NONE, BOLD},   {GREEN, BOLD},   {114, BOLD},   {28, BOLD}},
    [FG_BAD]            = {{NONE, 0},      {RED, 0},        {210, 0},      {160, 0}},
    [FG_BAD_STRONG]     = {{NONE, BOLD},   {RED, BOLD},     {203, BOLD},   {160, BOLD}},
    [FG_WARNING]        = {{NONE, 0},      {MAGENTA, 0},    {221, 0},      {130, 0}},
    [FG_WARNING_STRONG] = {{NONE, BOLD},   {MAGENTA, BOLD}, {221, BOLD},   {130, BOLD}},
    [FG_ESCAPED]        = {{NONE, DIM},    {MAGENTA, 0},    {176, 0},      {127, 0}},
    [FG_KEYWORD]        = {{NONE, 0},      {MAGENTA, 0},    {176, 0},      {90, 0}},
    [FG_TYPE]           = {{NONE, 0},      {CYAN, 0},       {116, 0},      {30, 0}},
    [FG_CUDA]           = {{NONE, BOLD},   {NONE, BOLD},    {111, 0},      {26, 0}},
    [FG_NUMBER]         = {{NONE, 0},      {NONE, 0},       {216, 0},      {130, 0}},
    [FG_STRING]         = {{NONE, 0},      {GREEN, 0},      {150, 0},      {28, 0}},
    [FG_COMMENT]        = {{NONE, DIM},    {NONE, DIM},     {246, ITALIC}, {242, ITALIC}},
    [FG_DIRECTIVE]      = {{NONE, 0},      {MAGENTA, 0},    {180, 0},      {94, 0}},
};

static const PaletteEntry backgrounds[BG_COUNT][PALETTE_COUNT] = {
    //                     mono                  basic                 dark         light
    [BG_NONE]         = {{NONE, 0},            {NONE, 0},            {NONE, 0},   {NONE, 0}},
    [BG_BAR]          = {{NONE, 0},            {NONE, 0},            {236, 0},    {254, 0}},
    [BG_BLOCK]        = {{NONE, 0},            {NONE, 0},            {235, 0},    {255, 0}},
    [BG_REMOVED]      = {{NONE, 0},            {NONE, 0},            {236, 0},    {224, 0}},
    [BG_ADDED]        = {{NONE, 0},            {NONE, 0},            {236, 0},    {194, 0}},
    [BG_CURSOR]       = {{NONE, BOLD},         {NONE, BOLD},         {238, 0},    {189, 0}},
    [BG_REMOVED_WORD] = {{NONE, REVERSE},      {RED, REVERSE},       {52, 0},     {217, 0}},
    [BG_ADDED_WORD]   = {{NONE, REVERSE},      {GREEN, REVERSE},     {22, 0},     {157, 0}},
    [BG_WRONG_VALUE]  = {{NONE, REVERSE},      {RED, REVERSE},       {88, BOLD},  {217, BOLD}},
    [BG_RIGHT_VALUE]  = {{NONE, UNDER},        {GREEN, UNDER},       {22, BOLD},  {157, BOLD}},
    [BG_MATCH]        = {{NONE, REVERSE|UNDER},{CYAN, REVERSE|UNDER},{94, UNDER}, {222, UNDER}},
};
// clang-format on

TextStyle style_for(Palette palette, Foreground foreground, Background background) {
    const PaletteEntry letters = foregrounds[foreground][palette];
    const PaletteEntry behind = backgrounds[background][palette];
    TextStyle style = {letters.colour, behind.colour, letters.attributes | behind.attributes};
    if (palette == PALETTE_BASIC && behind.colour != NONE) {
        // None of eight colours is soft enough to write on, so the background's colour goes to the
        // letters.
        style = (TextStyle){behind.colour, NONE, behind.attributes};
    }
    if (style.attributes & BOLD)
        style.attributes &= ~DIM;
    return style;
}
