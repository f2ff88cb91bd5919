#include "timing/model/card.h"

#include <math.h>
#include <string.h>

extern const char h100_text[] __attribute__((visibility("hidden")));
__asm__(".pushsection .rodata\n"
        "h100_text: .incbin \"" CARD_FILE "\"\n"
        ".byte 0\n"
        ".popsection");

double curve_at(const Curve *curve, double size) {
    if (size <= curve->sizes[0])
        return curve->values[0];
    for (uint32_t i = 1; i < curve->count; i++) {
        if (size > curve->sizes[i])
            continue;
        const double part = (size - curve->sizes[i - 1]) / (curve->sizes[i] - curve->sizes[i - 1]);
        return curve->values[i - 1] + part * (curve->values[i] - curve->values[i - 1]);
    }
    return curve->values[curve->count - 1] * size / curve->sizes[curve->count - 1];
}

// size = NUMBER ["B" | "KiB" | "MiB"] | N "x" N "x" N. Returns 0 for anything else.
static double parse_size(const char *text) {
    char *unit = NULL;
    const double number = (double)g_ascii_strtoull(text, &unit, 10);
    if (*unit == 'x') {
        g_autofree char *cube = g_strdup_printf("%.0fx%.0fx%.0f", number, number, number);
        return g_str_equal(text, cube) ? number * number * number : 0;
    }
    if (g_str_equal(unit, "KiB") || g_str_equal(unit, "MiB"))
        return number * (*unit == 'K' ? 1 << 10 : 1 << 20);
    return !*unit || g_str_equal(unit, "B") ? number : 0;
}

// A size that does not rise starts the curve again, so a second file replaces the first one's.
static void add_point(Curve *curve, double size, double value) {
    if (size == 0)
        return;
    if (curve->count > 0 && size <= curve->sizes[curve->count - 1])
        curve->count = 0;
    if (curve->count < MOST_CURVE_POINTS) {
        curve->sizes[curve->count] = size;
        curve->values[curve->count++] = value;
    }
}

static const struct {
    const char *name;
    size_t length;
    size_t offset;
    bool is_curve;
} FIELDS[] = {
#define FIELD(name, field, is_curve) {name, sizeof(name) - 1, offsetof(Card, field), is_curve},
#define PROPERTY(field, name) FIELD(name, field, false)
#define CURVE(field, prefix) FIELD(prefix, field, true)
#define OPERATION(constant, property, pipe, instructions)                 \
    FIELD(property ".rate", operations[OPERATION_##constant].rate, false) \
    FIELD(property ".latency", operations[OPERATION_##constant].latency, false)
#include "timing/model/operations.def"
#include "timing/model/properties.def"
#undef OPERATION
};

// Returns false if the model uses the property, and cannot with that value.
static bool set_property(Card *card, const char *name, double value) {
    const size_t length = strlen(name);
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        const size_t wanted = FIELDS[i].length;
        if ((FIELDS[i].is_curve ? length <= wanted : length != wanted) ||
            *name != *FIELDS[i].name || memcmp(name, FIELDS[i].name, wanted) != 0)
            continue;
        if (!isfinite(value) || value <= 0)
            return false;
        void *field = (char *)card + FIELDS[i].offset;
        if (FIELDS[i].is_curve)
            add_point(field, parse_size(name + wanted), value);
        else
            *(double *)field = value;
    }
    return true;
}

static bool parse_line(Card *card, char *line) {
    char *rest = NULL;
    const char *name = strtok_r(line, " \t\r", &rest);
    if (!name || *name == '#')
        return true;
    const double value = g_ascii_strtod(rest, &rest);
    const char *unit = strtok_r(NULL, " \t\r", &rest);
    return unit && set_property(card, name, g_str_equal(unit, "us") ? value * 1000 : value);
}

static bool parse_lines(Card *card, const char *text, GError **error) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        if (!parse_line(card, lines[i])) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "line %u is not a name, a positive number and a unit", i + 1);
            return false;
        }
    }
    return true;
}

// The size at which a kernel that reads the same bytes again is half way from L2's speed to DRAM's.
static double find_l2_kept(const Card *card) {
    const Curve *times = &card->relaunch;
    double before = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        const double per_byte = (times->values[i] - card->launch) / times->sizes[i];
        const double excess = per_byte - (1 / card->l2_read_bytes + 1 / card->dram_read_bytes) / 2;
        if (before < 0 && excess >= 0)
            return times->sizes[i] -
                   (times->sizes[i] - times->sizes[i - 1]) * excess / (excess - before);
        before = excess;
    }
    return times->sizes[before < 0 ? times->count - 1 : 0];
}

bool card_parse(Card *card, const char *text, GError **error) {
    *card = (Card){.operations = {
#define OPERATION(constant, property, term, count) \
    [OPERATION_##constant] = {.pipe = TERM_##term, .instructions = (count)},
#include "timing/model/operations.def"
                   }};
    if (!parse_lines(card, h100_text, error) || (text && !parse_lines(card, text, error)))
        return false;
    card->cycle = 1000 / card->megahertz;
    card->issue_rate = MAX(card->operations[OPERATION_FP32].rate, SCHEDULERS);
    card->l2_kept = find_l2_kept(card);
    return true;
}
