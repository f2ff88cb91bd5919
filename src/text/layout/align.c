#include "text/layout/align.h"

enum { MAX_COMPARISONS = 1000 * 1000 };

static void add(GArray *pairings, size_t left, size_t right) {
    const Pairing pairing = {left, right};
    g_array_append_val(pairings, pairing);
}

static GArray *align_by_index(size_t left_count, size_t right_count, Similarity similarity,
                              const void *user_data) {
    GArray *pairings = g_array_new(FALSE, FALSE, sizeof(Pairing));
    for (size_t i = 0; i < MAX(left_count, right_count); i++) {
        if (i < left_count && i < right_count && similarity(i, i, user_data) > 0) {
            add(pairings, i, i);
            continue;
        }
        if (i < left_count)
            add(pairings, i, ALIGN_NONE);
        if (i < right_count)
            add(pairings, ALIGN_NONE, i);
    }
    return pairings;
}

GArray *align(size_t left_count, size_t right_count, Similarity similarity, const void *user_data) {
    if (left_count * right_count > MAX_COMPARISONS)
        return align_by_index(left_count, right_count, similarity, user_data);

    // best[left * stride + right] is the most that the items from there on can add up to.
    const size_t stride = right_count + 1;
    g_autofree uint32_t *best = g_new0(uint32_t, (left_count + 1) * stride);
    for (size_t left = left_count; left-- > 0;) {
        for (size_t right = right_count; right-- > 0;) {
            uint32_t *here = &best[left * stride + right];
            const uint32_t paired = here[stride + 1] + similarity(left, right, user_data);
            const uint32_t apart = MAX(here[1], here[stride]);
            *here = MAX(paired, apart);
        }
    }

    GArray *pairings = g_array_new(FALSE, FALSE, sizeof(Pairing));
    size_t left = 0;
    size_t right = 0;
    while (left < left_count && right < right_count) {
        const uint32_t *here = &best[left * stride + right];
        const uint32_t gain = similarity(left, right, user_data);
        if (gain > 0 && *here == here[stride + 1] + gain)
            add(pairings, left++, right++);
        else if (*here == here[stride])
            add(pairings, left++, ALIGN_NONE);
        else
            add(pairings, ALIGN_NONE, right++);
    }
    while (left < left_count)
        add(pairings, left++, ALIGN_NONE);
    while (right < right_count)
        add(pairings, ALIGN_NONE, right++);
    return pairings;
}
