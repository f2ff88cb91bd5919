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
    GHashTable *by_key; // to Entrant
    GPtrArray *entrants;
} Roster;

static void entrant_free(void *data) {
    Entrant *entrant = data;
    g_free(entrant->id);
    g_free(entrant->name);
    g_free(entrant->email);
    g_ptr_array_unref(entrant->items);
    g_free(entrant);
}

static Entrant *entrant_new(const char *id, const char *name) {
    Entrant *entrant = g_new0(Entrant, 1);
    entrant->id = g_strdup(id);
    entrant->name = g_strdup(name && *name ? name : id);
    entrant->items = g_ptr_array_new_with_free_func(item_unref);
    return entrant;
}

// `key` is what tells students apart. The item may be NULL.
static Entrant *enrol(Roster *roster, const char *key, const char *id, const char *name,
                      const Item *item) {
    Entrant *entrant = g_hash_table_lookup(roster->by_key, key);
    if (!entrant) {
        entrant = entrant_new(id, name);
        g_hash_table_insert(roster->by_key, g_strdup(key), entrant);
        g_ptr_array_add(roster->entrants, entrant);
    }
    if (item)
        g_ptr_array_add(entrant->items, item_ref(item));
    return entrant;
}

// ---- Canvas and Moodle

static GRegex *pattern_of(Origin origin) {
    return g_regex_new(origin == ORIGIN_CANVAS ? CANVAS_NAME : MOODLE_NAME, G_REGEX_DOTALL, 0,
                       NULL);
}

// Canvas gives an id one name, which tells its files from ada_2026_01_sum.cu and
// bob_2026_01_sum.cu.
static guint count_named_by(Origin origin, const GPtrArray *items) {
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
            return 0;
        count++;
    }
    return count;
}

static bool enrol_by_pattern(Roster *roster, const GRegex *pattern, Item *item) {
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
    enrol(roster, id, id, name, item)->late |= late && *late;
    return true;
}

// ---- Gradescope

static const Item *find_metadata(const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        if (item->type == ITEM_FILE && g_str_equal(item->name, SUBMITTERS_FILE))
            return item;
    }
    return NULL;
}

// Each member of a group is a student. Two may share a name or a mistyped number, but no address.
static void enrol_submitters(Roster *roster, const char *folder, const GPtrArray *submitters,
                             const Item *item) {
    for (guint i = 0; i < submitters->len; i++) {
        const Submitter *one = submitters->pdata[i];
        g_autofree char *nameless = g_strdup_printf("%s/%u", folder, i);
        const char *contact = one->email ? one->email : one->sid;
        const char *id = one->sid ? one->sid : contact;
        Entrant *entrant =
            enrol(roster, contact ? contact : nameless, id ? id : folder, one->name, item);
        if (!entrant->email)
            entrant->email = g_strdup(one->email);
    }
}

static bool enrol_from_metadata(Roster *roster, GHashTable *metadata, Item *item,
                                GPtrArray *notes) {
    if (g_str_equal(item->name, SUBMITTERS_FILE))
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
    enrol_submitters(roster, item->name, submitters, item);
    g_hash_table_remove(metadata, item->name);
    return true;
}

static void enrol_without_folder(void *folder, void *submitters, void *roster) {
    enrol_submitters(roster, folder, submitters, NULL);
}

// ---- A plain folder

static bool is_submission(const Item *item, const Starters *starters) {
    if (item->type == ITEM_FILE && item->kind == KIND_TEXT) {
        g_autofree char *text = item_text(item, NULL);
        return text && starters_resembled(starters, text);
    }
    return item->type != ITEM_FILE || item->kind != KIND_OTHER;
}

// With several lessons, ada_sum.cu and ada_scan.cu are one student's.
static char *plain_id(const Item *item, const Starters *starters) {
    g_autofree char *stem = item_stem(item);
    const bool one_of_several = item->kind == KIND_CUDA && starters_lessons(starters)->len > 1;
    const Lesson *lesson = one_of_several ? starters_mentioned(starters, stem) : NULL;
    g_autofree char *owner = lesson ? name_beside(stem, lesson->id) : NULL;
    return g_strdup(owner && *owner ? owner : stem);
}

static void enrol_by_name(Roster *roster, const Item *item, const Starters *starters,
                          GPtrArray *notes) {
    g_autofree char *id = plain_id(item, starters);
    if (is_submission(item, starters))
        enrol(roster, id, id, NULL, item);
    else
        g_ptr_array_add(notes, g_strdup_printf("%s is left out: it is not a folder, an archive or "
                                               "a CUDA program.",
                                               item->name));
}

// ---- All of them

Origin roster_origin(const GPtrArray *items) {
    if (find_metadata(items))
        return ORIGIN_GRADESCOPE;
    if (count_named_by(ORIGIN_MOODLE, items) > 0)
        return ORIGIN_MOODLE;
    return 3 * count_named_by(ORIGIN_CANVAS, items) > items->len ? ORIGIN_CANVAS : ORIGIN_FOLDER;
}

static int by_id(const void *a, const void *b) {
    const Entrant *first = *(const Entrant *const *)a, *second = *(const Entrant *const *)b;
    int order = strcmp(first->id, second->id);
    if (order == 0)
        order = g_strcmp0(first->email, second->email);
    return order != 0 ? order : strcmp(first->name, second->name);
}

static void make_ids_distinct(GPtrArray *entrants) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_sort(entrants, by_id);
    for (guint i = 0; i < entrants->len; i++) {
        Entrant *entrant = entrants->pdata[i];
        g_autofree char *wanted = g_strdup(entrant->id);
        for (unsigned number = 2; g_hash_table_contains(taken, entrant->id); number++) {
            g_free(entrant->id);
            entrant->id = g_strdup_printf("%s (%u)", wanted, number);
        }
        g_hash_table_add(taken, entrant->id);
    }
    g_ptr_array_sort(entrants, by_id);
}

GPtrArray *roster_read(const GPtrArray *items, const Starters *starters, GPtrArray *notes) {
    const Origin origin = roster_origin(items);
    g_autoptr(GRegex) pattern =
        origin == ORIGIN_CANVAS || origin == ORIGIN_MOODLE ? pattern_of(origin) : NULL;
    g_autoptr(GHashTable) metadata =
        origin == ORIGIN_GRADESCOPE ? submitters_read(find_metadata(items)->path) : NULL;
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Roster roster = {by_key, g_ptr_array_new_with_free_func(entrant_free)};

    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        if (!(pattern && enrol_by_pattern(&roster, pattern, item)) &&
            !(metadata && enrol_from_metadata(&roster, metadata, item, notes)))
            enrol_by_name(&roster, item, starters, notes);
    }
    if (metadata)
        g_hash_table_foreach(metadata, enrol_without_folder, &roster);
    make_ids_distinct(roster.entrants);
    return roster.entrants;
}

GPtrArray *roster_of_one(const Item *item, const char *id) {
    Entrant *entrant = entrant_new(id, NULL);
    g_ptr_array_add(entrant->items, item_ref(item));
    GPtrArray *entrants = g_ptr_array_new_with_free_func(entrant_free);
    g_ptr_array_add(entrants, entrant);
    return entrants;
}
