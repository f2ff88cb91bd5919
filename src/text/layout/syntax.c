#include "text/layout/syntax.h"

#include <string.h>

#include "text/layout/split.h"

static const char KEYWORDS[] =
    " alignas alignof asm break case catch class const const_cast constexpr continue decltype"
    " default delete do else enum explicit extern for goto if inline namespace new noexcept"
    " operator private protected public reinterpret_cast return sizeof static static_assert"
    " static_cast struct switch template this throw try typedef typename union using virtual"
    " volatile while ";
static const char TYPES[] = " auto bool char dim3 double double2 float float2 float3 float4 half"
                            " int int2 int3 int4 long short signed uchar4 uint3 unsigned void ";
static const char CONSTANTS[] = " false NULL nullptr true ";
static const char BUILT_INS[] = " blockDim blockIdx gridDim threadIdx warpSize ";

// One line being coloured. `text` has one byte for each cell, so that an index serves for both.
typedef struct {
    Line *line;
    const char *text;
    bool in_comment;
} SyntaxLexer;

typedef struct {
    size_t length;
    Foreground foreground;
} SyntaxToken;

static bool is_word_character(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_word_character(text[length]))
        length++;
    return length;
}

static bool is_among(const char *words, const char *word) {
    g_autofree char *spaced = g_strdup_printf(" %s ", word);
    return strstr(words, spaced) != NULL;
}

static bool is_cuda_name(const char *word) {
    static const char *const prefixes[] = {"__", "cuda", "cublas", "atomic", "CU"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(word, prefixes[i]) && strcmp(word, prefixes[i]) != 0)
            return true;
    }
    return (g_str_has_prefix(word, "cu") && g_ascii_isupper(word[2])) || is_among(BUILT_INS, word);
}

static SyntaxToken word(const char *at) {
    const size_t length = word_length(at);
    g_autofree char *name = g_strndup(at, length);
    if (is_among(KEYWORDS, name))
        return (SyntaxToken){length, FG_KEYWORD};
    if (is_among(TYPES, name) || g_str_has_suffix(name, "_t"))
        return (SyntaxToken){length, FG_TYPE};
    if (is_among(CONSTANTS, name))
        return (SyntaxToken){length, FG_NUMBER};
    return (SyntaxToken){length, is_cuda_name(name) ? FG_CUDA : FG_PLAIN};
}

// 42  0x2Au  1.5e-3f  1'000
static SyntaxToken number(const char *at) {
    size_t length = 1;
    while (is_word_character(at[length]) || at[length] == '.' || at[length] == '\'' ||
           ((at[length] == '-' || at[length] == '+') && g_ascii_tolower(at[length - 1]) == 'e'))
        length++;
    return (SyntaxToken){length, FG_NUMBER};
}

// "text"  'c'  <header.h>
static SyntaxToken quoted(const char *at, char closer) {
    size_t length = 1;
    while (at[length] != '\0' && at[length] != closer)
        length += at[length] == '\\' && at[length + 1] != '\0' ? 2 : 1;
    return (SyntaxToken){length + (at[length] == closer), FG_STRING};
}

// The rest of a /* comment */, which may run on to later lines.
static SyntaxToken block_comment(SyntaxLexer *lexer, const char *at, size_t opener) {
    const char *closer = strstr(at + opener, "*/");
    lexer->in_comment = closer == NULL;
    return (SyntaxToken){closer != NULL ? (size_t)(closer - at) + 2 : strlen(at), FG_COMMENT};
}

static SyntaxToken next_token(SyntaxLexer *lexer, const char *at) {
    const char *first = lexer->text + strspn(lexer->text, " ");
    if (lexer->in_comment)
        return block_comment(lexer, at, 0);
    if (strncmp(at, "/*", 2) == 0)
        return block_comment(lexer, at, 2);
    if (strncmp(at, "//", 2) == 0)
        return (SyntaxToken){strlen(at), FG_COMMENT};
    if (*at == '#' && at == first)
        return (SyntaxToken){1 + word_length(at + 1), FG_DIRECTIVE};
    if (*at == '<' && strncmp(first, "#include", strlen("#include")) == 0)
        return quoted(at, '>');
    if (*at == '"' || *at == '\'')
        return quoted(at, *at);
    if (strncmp(at, "<<<", 3) == 0 || strncmp(at, ">>>", 3) == 0)
        return (SyntaxToken){3, FG_CUDA};
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1])))
        return number(at);
    return is_word_character(*at) ? word(at) : (SyntaxToken){1, FG_PLAIN};
}

static void colour_line(SyntaxLexer *lexer) {
    for (size_t index = 0; lexer->text[index] != '\0';) {
        const SyntaxToken token = next_token(lexer, lexer->text + index);
        for (const size_t end = index + token.length; index < end; index++) {
            Cell *cell = line_cell(lexer->line, index);
            if (cell->foreground != FG_ESCAPED)
                cell->foreground = (uint8_t)token.foreground;
        }
    }
}

void show_cuda(Page *page, const char *source) {
    SyntaxLexer lexer = {0};
    for (Splitter lines = split_lines(source, strlen(source)); split_next(&lines);) {
        lexer.line = page_add(page);
        line_add_bytes(lexer.line, FG_PLAIN, lines.text, lines.size);
        g_autofree char *text = g_malloc0(line_length(lexer.line) + 1);
        for (size_t i = 0; i < line_length(lexer.line); i++) {
            const gunichar character = line_cell(lexer.line, i)->character;
            text[i] = (char)(character <= '~' ? character : '_');
        }
        lexer.text = text;
        colour_line(&lexer);
    }
}
