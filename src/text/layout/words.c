#include "text/layout/words.h"

#include "text/layout/align.h"

enum { LEAST_SIMILARITY = 40, SIGNATURE_BITS = 64 };

// A name, a number or one sign, as a range of cells.
typedef struct {
    size_t start;
    size_t end;
    uint64_t hash;
} LineWord;

static bool is_in_name(const Line *line, size_t index) {
    const gunichar character = line_cell(line, index)->character;
    return g_unichar_isalnum(character) || character == '_';
}

static GArray *words_of(const Line *line) {
    GArray *words = g_array_new(FALSE, FALSE, sizeof(LineWord));
    for (size_t i = 0; i < line_length(line);) {
        LineWord word = {.start = i};
        do
            word.hash = word.hash * 131 + line_cell(line, i++)->character;
        while (i < line_length(line) && is_in_name(line, i - 1) && is_in_name(line, i));
        word.end = i;
        if (line_cell(line, word.start)->character != ' ')
            g_array_append_val(words, word);
    }
    return words;
}

uint64_t words_signature(const Line *line) {
    g_autoptr(GArray) words = words_of(line);
    uint64_t signature = 0;
    for (size_t i = 0; i < words->len; i++) {
        const LineWord *word = &g_array_index(words, LineWord, i);
        if (is_in_name(line, word->start))
            signature |= UINT64_C(1) << (word->hash % SIGNATURE_BITS);
    }
    return signature;
}

uint32_t words_similarity(uint64_t before, uint64_t after) {
    const int total = __builtin_popcountll(before) + __builtin_popcountll(after);
    const int percent = total > 0 ? 200 * __builtin_popcountll(before & after) / total : 0;
    return percent >= LEAST_SIMILARITY ? (uint32_t)percent : 0;
}

// A long word that both lines have counts for more than a comma.
static uint32_t same_word(size_t left, size_t right, const void *user_data) {
    const GArray *const *words = user_data;
    const LineWord *before = &g_array_index(words[SIDE_LEFT], LineWord, left);
    const LineWord *after = &g_array_index(words[SIDE_RIGHT], LineWord, right);
    return before->hash == after->hash ? (uint32_t)(before->end - before->start) : 0;
}

// Marked words that follow each other are marked as one, with the space between them.
static void mark_word(Line *line, const GArray *words, size_t index, Background background) {
    const LineWord *word = &g_array_index(words, LineWord, index);
    const bool joins = index > 0 && line_cell(line, word[-1].start)->background == background;
    line_highlight(line, joins ? word[-1].end : word->start, word->end, background);
}

void words_mark_changes(Line *before, Line *after) {
    g_autoptr(GArray) old_words = words_of(before);
    g_autoptr(GArray) new_words = words_of(after);
    const GArray *words[SIDE_COUNT] = {old_words, new_words};
    g_autoptr(GArray) pairings = align(old_words->len, new_words->len, same_word, (void *)words);
    for (size_t i = 0; i < pairings->len; i++) {
        const Pairing pairing = g_array_index(pairings, Pairing, i);
        if (pairing.right == ALIGN_NONE)
            mark_word(before, old_words, pairing.left, BG_REMOVED_WORD);
        else if (pairing.left == ALIGN_NONE)
            mark_word(after, new_words, pairing.right, BG_ADDED_WORD);
    }
}
