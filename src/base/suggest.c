#include "base/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MOST_CHOICES_TO_LIST = 12, SHORTEST_FRAGMENT = 3 };

size_t edit_distance(const char *from, const char *to) {
    g_autofree char *a = g_ascii_strdown(from, -1);
    g_autofree char *b = g_ascii_strdown(to, -1);
    size_t columns = strlen(b) + 1;
    g_autofree size_t *rows = g_new0(size_t, 3 * columns);
    size_t *row = rows;
    size_t *above = rows + columns;
    size_t *two_above = rows + 2 * columns;
    for (size_t j = 0; j < columns; j++)
        row[j] = j;

    for (size_t i = 1; a[i - 1]; i++) {
        size_t *oldest = two_above;
        two_above = above;
        above = row;
        row = oldest;
        row[0] = i;
        for (size_t j = 1; j < columns; j++) {
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return row[columns - 1];
}

const char *nearest_choice(const char *typed, const char *const *choices) {
    g_autofree char *word = g_ascii_strdown(typed, -1);
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *choices; choices++) {
        g_autofree char *choice = g_ascii_strdown(*choices, -1);
        size_t distance = edit_distance(word, choice);
        // Besides slips of the hand, "sgemm" and "broken/batched-sgemm.cu" both mean that lesson.
        bool overlaps = MIN(strlen(word), strlen(choice)) >= SHORTEST_FRAGMENT &&
                        (strstr(choice, word) || strstr(word, choice));
        bool near = overlaps || distance <= (strlen(choice) + 1) / 3;
        if (near && distance < least) {
            nearest = *choices;
            least = distance;
        }
    }
    return nearest;
}

char *suggestion(const char *typed, const char *const *choices) {
    const char *nearest = nearest_choice(typed, choices);
    if (nearest)
        return g_strdup_printf(" Did you mean \"%s\"?", nearest);
    if (!*choices || g_strv_length((GStrv)choices) > MOST_CHOICES_TO_LIST)
        return g_strdup("");
    g_autofree char *all = g_strjoinv(", ", (GStrv)choices);
    return g_strdup_printf(" Choose from: %s.", all);
}
