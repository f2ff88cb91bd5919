// A quick, seeded substitute for the fuzzer. It puts whole tokens in the place of others, so that
// much of what it makes gets past the parser and into the decoder.
#include "support/check.h"
#include "support/scratch.h"
#include "target.h"

enum { SEED = 80, TRIALS = 1500 };

// The spaces between them are tokens too.
static GStrv tokens_of(const char *text) {
    return g_regex_split_simple("([%.]?[\\w:$]+|\\s+|.)", text, 0, 0);
}

static bool are_alike(const char *a, const char *b) {
    return a[0] == b[0] || (g_ascii_isalnum(a[0]) && g_ascii_isalnum(b[0]));
}

static GString *damaged(GStrv tokens, GRand *random) {
    const gint32 count = (gint32)g_strv_length(tokens);
    GString *text = g_string_new(NULL);
    for (gint32 i = 0; i < count; i++) {
        const char *token = tokens[i];
        if (g_rand_int_range(random, 0, count) < 8) {
            const bool any = g_rand_int_range(random, 0, 4) == 0;
            do
                token = tokens[g_rand_int_range(random, 0, count)];
            while (!any && !are_alike(token, tokens[i]));
        }
        g_string_append(text, token);
    }
    return text;
}

TEST(damaged_text_is_refused_or_decoded) {
    g_autofree char *seed = read_file(SOURCE_DIR "/tests/ptx/seeds/everything.ptx");
    assert_int_equal(try_text(seed, strlen(seed)), TEXT_DECODED);

    g_auto(GStrv) tokens = tokens_of(seed);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int outcomes[TEXT_OUTCOMES] = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GString) text = damaged(tokens, random);
        outcomes[try_text(text->str, text->len)]++;
    }
    assert_in_range(outcomes[TEXT_DECODED], TRIALS / 10, TRIALS - TRIALS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_text_is_refused_or_decoded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
