#include "debugger/panes/access.h"

#include <inttypes.h>

#include "debugger/panes/lanes.h"
#include "text/reports/outcome.h"

enum { SECTOR_BYTES = 32, WORD_BYTES = 4, BANK_COUNT = 32, LABEL_WIDTH = 8, INDENT = 2 };

static size_t lane_count(const json_t *access) {
    return answer_count(access, "lanes");
}

static const json_t *lane_at(const json_t *access, size_t index) {
    return answer_item(access, "lanes", index);
}

static bool is_shared(const json_t *access) {
    return answer_is(access, "space", "shared");
}

static void add_cost(Line *line, const json_t *access) {
    const int64_t sectors = answer_number(access, "sectors");
    const int64_t fewest = answer_number(access, "fewest_sectors");
    const int64_t degree = answer_number(access, "degree");
    if (is_shared(access) && degree > 1)
        line_addf(line, FG_BAD_STRONG, "a %" PRId64 "-way bank conflict", degree);
    else if (is_shared(access))
        line_add(line, FG_GOOD, "no bank conflict");
    else if (sectors > fewest)
        line_addf(line, FG_BAD_STRONG, "%" PRId64 " sectors, where %" PRId64 " would do", sectors,
                  fewest);
    else
        line_addf(line, FG_GOOD, "%" PRId64 " sector%s, coalesced", sectors,
                  plural((size_t)sectors));
}

static void add_target(Line *line, const char *lead, const json_t *lane) {
    line_add(line, FG_STRONG, lead);
    add_cell_name(line, FG_STRONG, answer_text(lane, "text"), answer_text(lane, "name"),
                  answer_number(lane, "index"));
}

// "Read of d_in[0] … d_in[248], global: 32 sectors, where 4 would do"
static void show_headline(Page *page, const json_t *access) {
    g_autofree char *kind = g_strdup(answer_text(access, "kind"));
    *kind = g_ascii_toupper(*kind);
    g_autoptr(Line) line = line_of(FG_STRONG, kind);
    const json_t *first = lane_at(access, 0);
    const json_t *last = lane_at(access, lane_count(access) - 1);
    add_target(line, " of ", first);
    if (answer_number(first, "address") != answer_number(last, "address"))
        add_target(line, " … ", last);
    line_addf(line, FG_FAINT, ", %s: ", answer_text(access, "space"));
    size_t strays = 0;
    for (size_t i = 0; i < lane_count(access); i++)
        strays += answer_flag(lane_at(access, i), "stray");
    if (strays > 0)
        line_addf(line, FG_BAD_STRONG, "%zu out of bounds (!)", strays);
    else
        add_cost(line, access);
    line->landmark = true;
    page_wrap(page, NULL, line);
}

static void show_field(Page *page, const json_t *access, const char *key, int64_t focus) {
    g_autoptr(Page) values = page_new(0);
    for (size_t i = 0; i < lane_count(access); i++) {
        const json_t *lane = lane_at(access, i);
        while ((int64_t)page_length(values) < answer_number(lane, "lane"))
            line_add(page_add(values), FG_FAINT, "·");
        const bool stray = answer_flag(lane, "stray");
        Line *value = page_add(values);
        if (answer_has(lane, key))
            line_addf(value, stray ? FG_BAD : FG_PLAIN, "%" PRId64, answer_number(lane, key));
        line_add(value, FG_BAD_STRONG, stray ? "!" : "");
    }
    g_autoptr(Line) label = line_new();
    line_addf(label, FG_FAINT, "%*s%-*s", INDENT, "", LABEL_WIDTH - INDENT, key);
    show_by_lane(page, label, values, focus);
}

static void add_lanes(Line *line, uint32_t lanes) {
    enum { WIDEST = 24 };
    const int edge = line->width + WIDEST;
    line_addf(line, FG_FAINT, " lane%s ", plural((size_t)__builtin_popcount(lanes)));
    add_ranges(line, FG_PLAIN, lanes);
    line_clip(line, edge);
}

// Each sector that is fetched, with the words in it that are wanted.
static void show_sectors(Page *page, const json_t *access) {
    g_autoptr(Page) items = page_new(0);
    const int64_t size = answer_number(access, "size");
    uint32_t told = 0;
    for (size_t first = 0; first < lane_count(access); first++) {
        const int64_t sector = answer_number(lane_at(access, first), "address") / SECTOR_BYTES;
        uint32_t lanes = 0;
        uint32_t words = 0;
        for (size_t i = first; i < lane_count(access); i++) {
            const int64_t address = answer_number(lane_at(access, i), "address");
            if (address / SECTOR_BYTES != sector || answer_flag(lane_at(access, i), "stray"))
                continue;
            lanes |= 1U << answer_number(lane_at(access, i), "lane");
            for (int64_t byte = address; byte < address + size; byte++)
                words |= 1U << (byte % SECTOR_BYTES / WORD_BYTES);
        }
        if ((lanes & ~told) == 0)
            continue;
        told |= lanes;
        Line *item = page_add(items);
        for (int word = 0; word < SECTOR_BYTES / WORD_BYTES; word++)
            line_add(item, words >> word & 1 ? FG_GOOD : FG_FAINT, words >> word & 1 ? "■" : "·");
        add_lanes(item, lanes);
    }
    show_in_columns(page, INDENT, items);
}

static bool is_first_at_its_word(const json_t *access, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (answer_number(lane_at(access, i), "word") ==
            answer_number(lane_at(access, index), "word"))
            return false;
    return true;
}

// Each bank that is asked for several words, with a square for each. Lanes that want the same word
// share one pass.
static void show_conflicts(Page *page, const json_t *access) {
    g_autoptr(Page) items = page_new(0);
    for (int64_t bank = 0; bank < BANK_COUNT; bank++) {
        uint32_t lanes = 0;
        int words = 0;
        for (size_t i = 0; i < lane_count(access); i++) {
            const json_t *lane = lane_at(access, i);
            if (!answer_has(lane, "bank") || answer_number(lane, "bank") != bank)
                continue;
            lanes |= 1U << answer_number(lane, "lane");
            words += is_first_at_its_word(access, i);
        }
        if (words < 2)
            continue;
        Line *item = page_add(items);
        line_addf(item, FG_FAINT, "bank %2" PRId64 " ", bank);
        line_repeat(item, FG_BAD, "■", words);
        add_lanes(item, lanes);
    }
    show_in_columns(page, INDENT, items);
}

void show_accesses(Page *page, const json_t *reply, int64_t focus, const char *main_file) {
    if (show_refusal(page, reply))
        return;
    if (answer_count(reply, "accesses") == 0) {
        page_say(page, FG_FAINT,
                 "The warp touches no global or shared memory on this line, or on the one before.");
        return;
    }
    if (answer_flag(reply, "previous")) {
        g_autoptr(Line) line = line_of(FG_FAINT, "This line has no access. Just before, at ");
        add_place(line, FG_ACCENT, answer_place(reply), main_file);
        line_add(line, FG_FAINT, ":");
        page_wrap(page, NULL, line);
    }
    for (size_t i = 0; i < answer_count(reply, "accesses"); i++) {
        const json_t *access = answer_item(reply, "accesses", i);
        show_headline(page, access);
        show_field(page, access, is_shared(access) ? "bank" : "sector", focus);
        if (!is_shared(access))
            show_sectors(page, access);
        else if (answer_number(access, "degree") > 1)
            show_conflicts(page, access);
    }
}
