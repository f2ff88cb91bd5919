#include "course/lesson/case.h"

#include <inttypes.h>

enum { A_BILLION = 1000 * 1000 * 1000 };

static Draw read_range(YamlValue value) {
    value_allow_keys(value, NAMES("from", "to", "step"));
    Draw draw = {0};
    draw.from = value_integer(value_required(value, "from"), -A_BILLION, A_BILLION, 0);
    draw.to = value_integer(value_required(value, "to"), draw.from, A_BILLION, draw.from);
    draw.step = value_integer(value_optional(value, "step"), 1, A_BILLION, 1);
    return draw;
}

static Draw read_draw(YamlValue value) {
    if (!value_is_mapping(value)) {
        const char *text = value_text(value);
        return (Draw){.choices = g_strdupv((GStrv)NAMES(text ? text : ""))};
    }
    YamlValue choices = value_optional(value, "one_of");
    if (!value_present(choices))
        return read_range(value);
    value_allow_keys(value, NAMES("one_of"));
    if (value_length(choices) == 0)
        value_refuse(choices, "\"one_of\" needs at least one entry.");
    return (Draw){.choices = value_texts(choices), .step = 1};
}

Case case_read(YamlValue entry, unsigned number) {
    value_allow_keys(entry, NAMES("args", "code", "or_prints"));
    YamlValue args = value_optional(entry, "args");
    unsigned count = value_length(args);
    Case one = {.args = g_new0(char *, count + 1), .draws = g_new0(Draw, count)};
    for (unsigned i = 0; i < count; i++) {
        YamlValue argument = value_item(args, i);
        one.args[i] = g_strdup("");
        one.draws[i] = read_draw(argument);
        one.seeded |= value_is_mapping(argument);
    }
    if (one.seeded && number == 1)
        value_refuse(args, "The first case shows the symptom, so its arguments cannot be drawn.");

    one.fixed =
        expectation_of_fixed(number, value_integer(value_optional(entry, "code"), 0, 255, 0));
    YamlValue or_prints = value_optional(entry, "or_prints");
    one.or_prints = value_texts(or_prints);
    if (one.or_prints && !case_is_refused(&one))
        value_refuse(or_prints, "\"or_prints\" goes with a \"code\" that is not 0.");
    return one;
}

Case case_copy(const Case *one) {
    const unsigned count = g_strv_length(one->args);
    Case copy = *one;
    copy.args = g_strdupv(one->args);
    copy.or_prints = g_strdupv(one->or_prints);
    copy.draws = g_memdup2(one->draws, count * sizeof(Draw));
    for (unsigned i = 0; i < count; i++)
        copy.draws[i].choices = g_strdupv(one->draws[i].choices);
    return copy;
}

void case_clear(Case *one) {
    for (unsigned i = 0; one->args[i]; i++)
        g_strfreev(one->draws[i].choices);
    g_free(one->draws);
    g_strfreev(one->args);
    g_strfreev(one->or_prints);
}

// A hash, as no library's generator promises the same numbers for ever, and as the arguments that
// one seed gave must not betray it.
static uint64_t roll(uint64_t seed, const char *lesson_id, unsigned number, unsigned argument) {
    g_autofree char *key =
        g_strdup_printf("%" PRIu64 " %s %u %u", seed, lesson_id, number, argument);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    digest[2 * sizeof(uint64_t)] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}

static char *draw_argument(const Draw *draw, uint64_t roll) {
    if (draw->choices && *draw->choices)
        return g_strdup(draw->choices[roll % g_strv_length(draw->choices)]);
    const uint64_t count = (uint64_t)((draw->to - draw->from) / draw->step) + 1;
    return g_strdup_printf("%d", draw->from + (int)(roll % count) * draw->step);
}

void case_draw(Case *one, const char *lesson_id, uint64_t seed) {
    // A repair that leans on the order of blocks is wrong, and only another order shows that.
    if (one->seeded)
        one->schedule = roll(seed, lesson_id, one->fixed.case_number, 0) % A_BILLION + 1;
    for (unsigned i = 0; one->args[i]; i++) {
        g_free(one->args[i]);
        one->args[i] =
            draw_argument(&one->draws[i], roll(seed, lesson_id, one->fixed.case_number, i + 1));
    }
}
