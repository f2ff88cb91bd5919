#include "debugger/panes/access.h"

#include <inttypes.h>

#include "debugger/panes/lanes.h"
#include "text/reports/outcome.h"

enum { SECTOR_BYTES = 32, WORD_BYTES = 4, BANK_COUNT = 32, LABEL_WIDTH = 8, INDENT = 2 };

static void add_cost(Line *line, const WarpAccess *access) {
    const int64_t sectors = access->sectors;
    const int64_t fewest = access->fewest_sectors;
    const int64_t degree = access->degree;
    if (access->is_shared && degree > 1)
        line_addf(line, FG_BAD_STRONG, "a %" PRId64 "-way bank conflict", degree);
    else if (access->is_shared)
        line_add(line, FG_GOOD, "no bank conflict");
    else if (sectors > fewest)
        line_addf(line, FG_BAD_STRONG, "%" PRId64 " sectors, where %" PRId64 " would do", sectors,
                  fewest);
    else
        line_addf(line, FG_GOOD, "%" PRId64 " sector%s, coalesced", sectors,
                  plural((size_t)sectors));
}

static void add_target(Line *line, const char *lead, const LaneAccess *lane) {
    line_add(line, FG_STRONG, lead);
    add_cell_name(line, FG_STRONG, lane->text, lane->name, lane->index);
}

// "Read of d_in[0] … d_in[248], global: 32 sectors, where 4 would do"
static void show_headline(Page *page, const WarpAccess *access) {
    g_autofree char *kind = g_strdup(access->kind);
    *kind = g_ascii_toupper(*kind);
    g_autoptr(Line) line = line_of(FG_STRONG, kind);
    const LaneAccess *first = &access->lanes[0];
    const LaneAccess *last = &access->lanes[access->lane_count - 1];
    add_target(line, " of ", first);
    if (first->address != last->address)
        add_target(line, " … ", last);
    line_addf(line, FG_FAINT, ", %s: ", access->is_shared ? "shared" : "global");
    size_t outside = 0;
    for (size_t i = 0; i < access->lane_count; i++)
        outside += access->lanes[i].is_out_of_bounds;
    if (outside > 0)
        line_addf(line, FG_BAD_STRONG, "%zu out of bounds (!)", outside);
    else
        add_cost(line, access);
    line->landmark = true;
    page_wrap(page, NULL, line);
}

static void show_sector_or_bank(Page *page, const WarpAccess *access, int64_t focus) {
    g_autoptr(Page) values = page_new(0);
    for (size_t i = 0; i < access->lane_count; i++) {
        const LaneAccess *lane = &access->lanes[i];
        while ((int64_t)page_length(values) < lane->lane)
            line_add(page_add(values), FG_FAINT, "·");
        const bool is_outside = lane->is_out_of_bounds;
        Line *value = page_add(values);
        if (lane->is_shared == access->is_shared)
            line_addf(value, is_outside ? FG_BAD : FG_PLAIN, "%" PRId64,
                      lane->is_shared ? lane->bank : lane->sector);
        line_add(value, FG_BAD_STRONG, is_outside ? "!" : "");
    }
    g_autoptr(Line) label = line_new();
    line_addf(label, FG_FAINT, "%*s%-*s", INDENT, "", LABEL_WIDTH - INDENT,
              access->is_shared ? "bank" : "sector");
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
static void show_sectors(Page *page, const WarpAccess *access) {
    g_autoptr(Page) items = page_new(0);
    const int64_t size = access->size;
    uint32_t shown = 0;
    for (size_t first = 0; first < access->lane_count; first++) {
        const int64_t sector = access->lanes[first].address / SECTOR_BYTES;
        uint32_t lanes = 0;
        uint32_t words = 0;
        for (size_t i = first; i < access->lane_count; i++) {
            const int64_t address = access->lanes[i].address;
            if (address / SECTOR_BYTES != sector || access->lanes[i].is_out_of_bounds)
                continue;
            lanes |= 1U << access->lanes[i].lane;
            for (int64_t byte = address; byte < address + size; byte++)
                words |= 1U << (byte % SECTOR_BYTES / WORD_BYTES);
        }
        if ((lanes & ~shown) == 0)
            continue;
        shown |= lanes;
        Line *item = page_add(items);
        for (int word = 0; word < SECTOR_BYTES / WORD_BYTES; word++)
            line_add(item, words >> word & 1 ? FG_GOOD : FG_FAINT, words >> word & 1 ? "■" : "·");
        add_lanes(item, lanes);
    }
    show_in_columns(page, INDENT, items);
}

static bool is_first_at_its_word(const WarpAccess *access, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (access->lanes[i].word == access->lanes[index].word)
            return false;
    return true;
}

// Each bank that is asked for several words, with a square for each. Lanes that want the same word
// share one pass.
static void show_conflicts(Page *page, const WarpAccess *access) {
    g_autoptr(Page) items = page_new(0);
    for (int64_t bank = 0; bank < BANK_COUNT; bank++) {
        uint32_t lanes = 0;
        int words = 0;
        for (size_t i = 0; i < access->lane_count; i++) {
            const LaneAccess *lane = &access->lanes[i];
            if (!lane->is_shared || lane->bank != bank)
                continue;
            lanes |= 1U << lane->lane;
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

void show_accesses(Page *page, const AccessesReply *reply, int64_t focus, const char *main_file) {
    if (show_query_error(page, reply->error))
        return;
    if (reply->count == 0) {
        page_say(page, FG_FAINT,
                 "The warp touches no global or shared memory on this line, or on the one before.");
        return;
    }
    if (reply->is_previous) {
        g_autoptr(Line) line = line_of(FG_FAINT, "This line has no access. Just before, at ");
        add_place(line, FG_ACCENT, reply->place, main_file);
        line_add(line, FG_FAINT, ":");
        page_wrap(page, NULL, line);
    }
    for (size_t i = 0; i < reply->count; i++) {
        const WarpAccess *access = &reply->accesses[i];
        show_headline(page, access);
        show_sector_or_bank(page, access, focus);
        if (!access->is_shared)
            show_sectors(page, access);
        else if (access->degree > 1)
            show_conflicts(page, access);
    }
}
