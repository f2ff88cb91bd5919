// The rules for a request's cost, against what an H100's counters read for the same requests.

#include "support/check.h"
#include "support/scratch.h"
#include "timing/memory/request.h"

enum { SECTORS, CONFLICTS, SPACE, KIND, SIZE, FIRST_LANE };

static uint64_t number(const char *word) {
    return g_ascii_strtoull(word, NULL, 10);
}

static MemoryRequest request_from(GStrv words) {
    MemoryRequest request = {
        .size = (uint32_t)number(words[SIZE]),
        .shared = g_str_equal(words[SPACE], "shared"),
        .kind = g_str_equal(words[KIND], "load")    ? ACCESS_READ
                : g_str_equal(words[KIND], "store") ? ACCESS_WRITE
                                                    : ACCESS_ATOMIC,
    };
    FOR_LANES(lane) {
        request.addresses[lane] = number(words[FIRST_LANE + lane]);
        request.lanes |= g_str_equal(words[FIRST_LANE + lane], "-") ? 0 : LANE_BITS[lane];
    }
    return request;
}

TEST(every_request_costs_what_it_did_on_an_h100) {
    g_autofree char *text = read_file(SOURCE_DIR "/tests/checks/counters/h100.txt");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", 0);
    assert_int_equal(g_strv_length(lines), 512);
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 0);
        const MemoryRequest request = request_from(words);
        const Traffic traffic = request_traffic(&request);
        if (traffic.sectors != number(words[SECTORS]) ||
            traffic.bank_conflicts != number(words[CONFLICTS]))
            fail_msg("%zu %zu, not %s", traffic.sectors, traffic.bank_conflicts, *line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_request_costs_what_it_did_on_an_h100),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
