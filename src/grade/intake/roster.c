#include "grade/intake/roster.h"

#include <string.h>

#include "grade/intake/submitters.h"

// byronada_LATE_1815_907_sum-1.cu, or byronada_1815_text.html for what was typed in. With anonymous
// grading there is no name, and the id is anon_Ab3xZ.
#define CANVAS_NAME                                                              \
    "^(?<name>.*?)(?:^|_)(?<late>(?:LATE|late)_)?(?<id>\\d+|anon_[[:alnum:]]+)_" \
    "(?:(?<upload>\\d+)_|(?=(?:text|link)\\.html$))(?<file>.+)$"

// The folder Ada Byron_1815_assignsubmission_file, or without folders the same with _sum.cu.
#define MOODLE_NAME "^(?<name>.*?)_(?<id>\\d+)_assignsubmission(?:_[a-z]+)?_?(?<file>.*)$"

#define GRADESCOPE_PREFIX "submission_"

typedef struct {
    GHashTable *by_key; // to RosterEntry
    GPtrArray *entries;
    bool owners_last; // in the names of loose programs
} Roster;

static void entry_free(void *data) {
    RosterEntry *entry = data;
    g_free(entry->id);
    g_free(entry->name);
    g_free(entry->email);
    g_free(entry->alias);
    g_ptr_array_unref(entry->items);
    g_free(entry);
}

static RosterEntry *entry_new(const char *id, const char *name) {
    RosterEntry *entry = g_new0(RosterEntry, 1);
    entry->id = g_strdup(id);
    entry->name = g_strdup(name && *name ? name : id);
    entry->items = g_ptr_array_new_with_free_func(item_unref);
    return entry;
}

// `key` is what tells students apart. The item may be NULL.
static RosterEntry *add_entry(Roster *roster, const char *key, const char *id, const char *name,
                              const Item *item) {
    RosterEntry *entry = g_hash_table_lookup(roster->by_key, key);
    if (!entry) {
        entry = entry_new(id, name);
        g_hash_table_insert(roster->by_key, g_strdup(key), entry);
        g_ptr_array_add(roster->entries, entry);
    }
    if (item)
        g_ptr_array_add(entry->items, item_ref(item));
    return entry;
}

// ---- Canvas and Moodle

static GRegex *pattern_of(ClassOrigin origin) {
    return g_regex_new(origin == ORIGIN_CANVAS ? CANVAS_NAME : MOODLE_NAME, G_REGEX_DOTALL, 0,
                       NULL);
}

typedef struct {
    guint items;
    guint students;
} MatchCount;

// Canvas gives an id one name, which tells its files from ada_2026_01_sum.cu and
// bob_2026_01_sum.cu.
static MatchCount count_named_by(ClassOrigin origin, const GPtrArray *items) {
    g_autoptr(GRegex) pattern = pattern_of(origin);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    guint count = 0;
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(pattern, item->name, 0, &match) ||
            (origin == ORIGIN_CANVAS && item->type == ITEM_FOLDER))
            continue;
        char *id = g_match_info_fetch_named(match, "id");
        char *name = g_match_info_fetch_named(match, "name");
        const char *known = g_hash_table_lookup(names, id);
        const bool clash = origin == ORIGIN_CANVAS && known && !g_str_equal(known, name);
        g_hash_table_insert(names, id, name);
        if (clash)
            return (MatchCount){0};
        count++;
    }
    return (MatchCount){count, g_hash_table_size(names)};
}

static bool add_by_pattern(Roster *roster, const GRegex *pattern, Item *item) {
    g_autofree char *whole = g_strdup(item->name);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, whole, 0, &match))
        return false;
    g_autofree char *id = g_match_info_fetch_named(match, "id");
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    g_autofree char *late = g_match_info_fetch_named(match, "late");
    g_autofree char *upload = g_match_info_fetch_named(match, "upload");
    g_autofree char *file = g_match_info_fetch_named(match, "file");
    if (*file)
        item_rename(item, file);
    item->upload = upload ? g_ascii_strtoull(upload, NULL, 10) : 0;
    add_entry(roster, id, id, name, item)->late |= late && *late;
    return true;
}

// ---- Gradescope

static bool is_metadata(const Item *item) {
    return item->type == ITEM_FILE && g_str_equal(item->name, SUBMITTERS_FILE);
}

static GHashTable *read_metadata(const GPtrArray *items) {
    GHashTable *metadata = submitters_new();
    for (guint i = 0; i < items->len; i++)
        if (is_metadata(items->pdata[i]))
            submitters_read(metadata, ((const Item *)items->pdata[i])->path);
    return metadata;
}

// Each member of a group is a student. Two may share a name or a mistyped number, but no address.
static void add_submitters(Roster *roster, const char *folder, const GPtrArray *submitters,
                           const Item *item) {
    for (guint i = 0; i < submitters->len; i++) {
        const Submitter *one = submitters->pdata[i];
        g_autofree char *nameless = g_strdup_printf("%s/%u", folder, i);
        const char *contact = one->email ? one->email : one->sid;
        const char *id = one->sid ? one->sid : contact;
        RosterEntry *entry =
            add_entry(roster, contact ? contact : nameless, id ? id : folder, one->name, item);
        if (!entry->email)
            entry->email = g_strdup(one->email);
    }
}

static bool add_from_metadata(Roster *roster, GHashTable *metadata, Item *item, GPtrArray *notes) {
    if (is_metadata(item))
        return true;
    if (!g_str_has_prefix(item->name, GRADESCOPE_PREFIX))
        return false;
    const GPtrArray *submitters = g_hash_table_lookup(metadata, item->name);
    if (!submitters) {
        g_ptr_array_add(notes,
                        g_strdup_printf(SUBMITTERS_FILE " does not say whose %s is.", item->name));
        return false;
    }
    item->upload = g_ascii_strtoull(item->name + strlen(GRADESCOPE_PREFIX), NULL, 10);
    add_submitters(roster, item->name, submitters, item);
    return true;
}

static void add_without_folder(void *folder, void *submitters, void *roster) {
    add_submitters(roster, folder, submitters, NULL);
}

// ---- A plain folder

bool roster_is_program(const Item *item, const Starters *starters) {
    if (item->kind == KIND_CUDA)
        return true;
    g_autofree char *text = item_may_be_program(item) ? item_text(item, NULL) : NULL;
    return text && starters_resembled(starters, text);
}

static bool is_submission(const Item *item, const Starters *starters) {
    return item->type != ITEM_FILE || item->kind == KIND_ARCHIVE ||
           item->kind == KIND_FOREIGN_ARCHIVE || roster_is_program(item, starters);
}

// What the name of a loose program has on one side of a lesson's id; NULL if it has no such id.
static char *beside_lesson(const Item *item, const Starters *starters,
                           char *(*side)(const char *name, const char *id)) {
    g_autofree char *stem = item_stem(item);
    const Lesson *lesson = item_may_be_program(item) ? starters_mentioned(starters, stem) : NULL;
    return lesson ? side(stem, lesson->id) : NULL;
}

// In hw1_sum_ada.cu and hw1_scan_bob.cu, what all the names start with is nobody's.
static bool owners_come_last(const GPtrArray *items, const Starters *starters) {
    g_autoptr(GHashTable) heads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) tails = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < items->len; i++) {
        g_autofree char *head = beside_lesson(items->pdata[i], starters, name_before);
        g_autofree char *tail = beside_lesson(items->pdata[i], starters, name_after);
        if (head && *head && !*tail)
            return false;
        if (head && *tail) {
            g_hash_table_add(heads, name_key(head));
            g_hash_table_add(tails, name_key(tail));
        }
    }
    return g_hash_table_size(heads) == 1 && g_hash_table_size(tails) > 1;
}

// "ada", for ada_sum.cu and sum-ada.cu; or NULL.
static char *owner_of(const Roster *roster, const Item *item, const Starters *starters) {
    g_autofree char *head = beside_lesson(item, starters, name_before);
    g_autofree char *tail = beside_lesson(item, starters, name_after);
    if (!head || (!*head && !*tail))
        return NULL;
    return g_strdup(*tail && (roster->owners_last || !*head) ? tail : head);
}

// With several lessons, ada_sum.cu and ada_scan.cu are one student's.
static void add_by_name(Roster *roster, const Item *item, const Starters *starters,
                        GPtrArray *notes) {
    if (!is_submission(item, starters)) {
        g_ptr_array_add(notes, g_strdup_printf("%s is left out: it is not a folder, an archive or "
                                               "a CUDA program.",
                                               item->name));
        return;
    }
    g_autofree char *stem = item_stem(item);
    g_autofree char *owner = owner_of(roster, item, starters);
    const char *id = owner && starters_lessons(starters)->len > 1 ? owner : stem;
    RosterEntry *entry = add_entry(roster, id, id, NULL, item);
    if (id == stem && !entry->alias)
        entry->alias = g_steal_pointer(&owner);
}

// "ada (1).zip" may be Ada's second try, or the file of someone whose login is the same.
static void note_copies(const Roster *roster, GPtrArray *notes) {
    g_autoptr(GRegex) number = g_regex_new("(?: ?\\(\\d+\\)|-\\d+)$", 0, 0, NULL);
    for (guint i = 0; i < roster->entries->len; i++) {
        const char *id = ((const RosterEntry *)roster->entries->pdata[i])->id;
        g_autofree char *plain = g_regex_replace_literal(number, id, -1, 0, "", 0, NULL);
        if (!g_str_equal(plain, id) && g_hash_table_contains(roster->by_key, plain))
            g_ptr_array_add(notes, g_strdup_printf("%s and %s are taken for two students. If they "
                                                   "are one, remove the work that does not count.",
                                                   plain, id));
    }
}

// ---- All of them

ClassOrigin roster_origin(const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++)
        if (is_metadata(items->pdata[i]))
            return ORIGIN_GRADESCOPE;
    if (count_named_by(ORIGIN_MOODLE, items).items > 0)
        return ORIGIN_MOODLE;
    return 3 * count_named_by(ORIGIN_CANVAS, items).items > items->len ? ORIGIN_CANVAS
                                                                       : ORIGIN_FOLDER;
}

bool roster_is_export(const GPtrArray *items) {
    const ClassOrigin origin = roster_origin(items);
    return origin == ORIGIN_CANVAS ? count_named_by(origin, items).students > 1
                                   : origin != ORIGIN_FOLDER;
}

static int by_id(const void *a, const void *b) {
    const RosterEntry *first = *(const RosterEntry *const *)a,
                      *second = *(const RosterEntry *const *)b;
    int order = strcmp(first->id, second->id);
    if (order == 0)
        order = g_strcmp0(first->email, second->email);
    return order != 0 ? order : strcmp(first->name, second->name);
}

static void make_ids_distinct(GPtrArray *entries) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_sort(entries, by_id);
    for (guint i = 0; i < entries->len; i++) {
        RosterEntry *entry = entries->pdata[i];
        g_autofree char *wanted = g_strdup(entry->id);
        for (unsigned number = 2; g_hash_table_contains(taken, entry->id); number++) {
            g_free(entry->id);
            entry->id = g_strdup_printf("%s (%u)", wanted, number);
        }
        g_hash_table_add(taken, entry->id);
    }
    g_ptr_array_sort(entries, by_id);
}

GPtrArray *roster_read(const GPtrArray *items, const Starters *starters, GPtrArray *notes) {
    const ClassOrigin origin = roster_origin(items);
    g_autoptr(GRegex) pattern =
        origin == ORIGIN_CANVAS || origin == ORIGIN_MOODLE ? pattern_of(origin) : NULL;
    g_autoptr(GHashTable) metadata = origin == ORIGIN_GRADESCOPE ? read_metadata(items) : NULL;
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Roster roster = {by_key, g_ptr_array_new_with_free_func(entry_free),
                     owners_come_last(items, starters)};

    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        if (!(pattern && add_by_pattern(&roster, pattern, item)) &&
            !(metadata && add_from_metadata(&roster, metadata, item, notes)))
            add_by_name(&roster, item, starters, notes);
    }
    if (metadata)
        g_hash_table_foreach(metadata, add_without_folder, &roster);
    if (origin == ORIGIN_FOLDER)
        note_copies(&roster, notes);
    make_ids_distinct(roster.entries);
    return roster.entries;
}

GPtrArray *roster_of_one(const Item *item, const char *id) {
    RosterEntry *entry = entry_new(id, NULL);
    g_ptr_array_add(entry->items, item_ref(item));
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    g_ptr_array_add(entries, entry);
    return entries;
}
