#include "grade/intake/find_class.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "grade/error.h"
#include "grade/intake/unpack.h"

enum { DEEPEST_WRAPPING = 4, DEEPEST_SEARCH = 8, FEWEST_OTHER_STUDENTS = 3 };

#define PROJECT_FOLDER \
    "^(src|source|code|include|lib|build|bin|out|output|doc|report|test|data|image|result)s?$"

typedef struct {
    const GPtrArray *skipped; // of char *
    const Starters *starters;
    const char *scratch;
    GCancellable *cancellable;
} ClassSearch;

// Whether the item is one of the instructor's own folders, or holds one.
static bool is_skipped(const ClassSearch *search, const Item *item) {
    const size_t length = strlen(item->path);
    for (guint i = 0; i < search->skipped->len; i++) {
        const char *path = search->skipped->pdata[i];
        if (g_str_has_prefix(path, item->path) && (path[length] == '\0' || path[length] == '/'))
            return true;
    }
    return false;
}

// One that is yet to be made has no real path.
static GPtrArray *resolve_all(const char *const *paths) {
    GPtrArray *resolved = g_ptr_array_new_with_free_func(g_free);
    for (; paths && *paths; paths++) {
        char *real = realpath(*paths, NULL);
        g_ptr_array_add(resolved, real ? real : g_canonicalize_filename(*paths, NULL));
    }
    return resolved;
}

// The items in a folder or an archive. The caller puts its name before an error's message.
static GPtrArray *look_inside(const ClassSearch *search, const Item *container, GError **error) {
    g_autofree char *unpacked = g_build_filename(search->scratch, "XXXXXX", NULL);
    UnpackQuota quota = unpack_quota_for_class(container->path);
    const bool packed = container->type != ITEM_FOLDER;
    if (packed && g_mkdtemp(unpacked) &&
        !unpack(container->path, unpacked, &quota, search->cancellable, error))
        return NULL;

    GPtrArray *items = items_in(packed ? unpacked : container->path);
    if (!items)
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_FAILED, "cannot be read: %s.",
                    g_strerror(errno));
    for (guint i = items ? items->len : 0; i-- > 0;)
        if (is_skipped(search, items->pdata[i]))
            g_ptr_array_remove_index(items, i);
    return items;
}

static bool is_container(const Item *item) {
    return item->type == ITEM_FOLDER || (item->type == ITEM_FILE && item->kind == KIND_ARCHIVE);
}

static bool may_hold_work(const ClassSearch *search, const Item *item, unsigned depth) {
    if (item->type != ITEM_FOLDER)
        return item->kind == KIND_ARCHIVE || roster_is_program(item, search->starters);
    g_autoptr(GPtrArray) items = depth < DEEPEST_SEARCH ? items_in(item->path) : NULL;
    for (guint i = 0; items && i < items->len; i++)
        if (may_hold_work(search, items->pdata[i], depth + 1))
            return true;
    return false;
}

static bool is_handout(const ClassSearch *search, const Item *item, const Lesson *lesson) {
    g_autofree char *text = item->kind == KIND_CUDA ? item_text(item, NULL) : NULL;
    return text && !starters_edited(search->starters, lesson, text);
}

static bool is_part_of_a_project(const Item *item) {
    return item->type == ITEM_FOLDER &&
           g_regex_match_simple(PROJECT_FOLDER, item->name, G_REGEX_CASELESS, 0);
}

// Of the items that may hold work, how many are called after a lesson, and how many are not.
typedef struct {
    bool workspace;
    bool project; // there is a folder such as src/
    unsigned lessons;
    unsigned handouts; // those of the first that nobody has edited
    unsigned others;
    unsigned containers;        // the folders and archives, with or without work
    const Item *only_container; // if there is one folder or archive, and no program beside it
} FolderSummary;

static FolderSummary summarise(const ClassSearch *search, const GPtrArray *items) {
    FolderSummary summary = {0};
    unsigned candidates = 0;
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        const bool work = may_hold_work(search, item, 0);
        if (is_container(item) || work || item->type == ITEM_LINK)
            summary.only_container = candidates++ == 0 && is_container(item) ? item : NULL;
        if (name_is_backup(item->name, ""))
            continue;
        summary.containers += is_container(item);
        summary.project |= is_part_of_a_project(item);
        if (!work)
            continue;
        g_autofree char *plain = name_without_number(item->name);
        const Lesson *called = starters_called(search->starters, plain);
        summary.lessons += called != NULL;
        summary.handouts += called && is_handout(search, item, called);
        summary.others += !called;
    }
    if (items->len > 0) {
        g_autofree char *folder = g_path_get_dirname(((const Item *)items->pdata[0])->path);
        summary.workspace = folder_is_workspace(folder);
    }
    return summary;
}

// Whether each of these programs is for another lesson, as one student's are.
static bool are_one_of_each(const ClassSearch *search, const GPtrArray *items, unsigned programs) {
    if (programs > starters_lessons(search->starters)->len)
        return false;
    g_autoptr(GHashTable) lessons = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        g_autofree char *text = item_may_be_program(item) ? item_text(item, NULL) : NULL;
        const Lesson *named = starters_mentioned(search->starters, item->name);
        const Lesson *lesson = named || !text ? named : starters_resembled(search->starters, text);
        if (lesson)
            g_hash_table_add(lessons, (Lesson *)lesson);
    }
    return g_hash_table_size(lessons) >= programs;
}

// A file called after a lesson is a sign of one student, unless it is the handout or lies among
// several others. Folders side by side are a sign of many, even if only one of them has work.
static bool are_many_students(const ClassSearch *search, const GPtrArray *items) {
    const FolderSummary summary = summarise(search, items);
    if (summary.workspace)
        return false;
    if (summary.lessons > 0)
        return summary.others >= (summary.lessons == summary.handouts ? 2 : FEWEST_OTHER_STUDENTS);
    if (summary.others > 1)
        return !are_one_of_each(search, items, summary.others);
    return summary.containers > 1 && !summary.project;
}

// The items of a class that is wrapped in the only folder or archive among `items`, or NULL.
static GPtrArray *unwrap(const ClassSearch *search, const GPtrArray *items, unsigned depth) {
    const Item *container = summarise(search, items).only_container;
    if (!container || roster_origin(items) != ORIGIN_FOLDER || depth == DEEPEST_WRAPPING)
        return NULL;
    g_autoptr(GPtrArray) inner = look_inside(search, container, NULL);
    if (!inner)
        return NULL;
    if (roster_origin(inner) != ORIGIN_FOLDER || are_many_students(search, inner))
        return g_steal_pointer(&inner);
    return unwrap(search, inner, depth + 1);
}

// The items of exports that lie side by side, as those of a course's sections do; or NULL.
static GPtrArray *join_exports(const ClassSearch *search, const GPtrArray *items) {
    if (roster_origin(items) != ORIGIN_FOLDER)
        return NULL;
    g_autoptr(GPtrArray) joined = g_ptr_array_new_with_free_func(item_unref);
    ClassOrigin origin = ORIGIN_FOLDER;
    for (guint i = 0; i < items->len; i++) {
        if (!is_container(items->pdata[i])) {
            g_ptr_array_add(joined, item_ref(items->pdata[i]));
            continue;
        }
        g_autoptr(GPtrArray) outer = look_inside(search, items->pdata[i], NULL);
        g_autoptr(GPtrArray) inner = outer ? unwrap(search, outer, 1) : NULL;
        GPtrArray **export = inner ? &inner : &outer;
        if (!outer || !roster_is_export(*export) ||
            (origin != ORIGIN_FOLDER && origin != roster_origin(*export)))
            return NULL;
        origin = roster_origin(*export);
        g_ptr_array_extend_and_steal(joined, g_steal_pointer(export));
    }
    return origin == ORIGIN_FOLDER ? NULL : g_steal_pointer(&joined);
}

// The items of the class that `items` are, or hold.
static GPtrArray *class_items(const ClassSearch *search, GPtrArray *items, GPtrArray *notes) {
    g_autoptr(GPtrArray) inner = unwrap(search, items, 0);
    const Item *container = inner ? NULL : summarise(search, items).only_container;
    if (container && roster_origin(items) == ORIGIN_FOLDER) {
        g_ptr_array_add(
            notes, g_strdup_printf("All that is in %s is taken for one student's work. If it is a "
                                   "class's, name the folder that has the students in it.",
                                   container->name));
        return g_ptr_array_ref(items);
    }
    GPtrArray *joined = join_exports(search, inner ? inner : items);
    return joined ? joined : g_ptr_array_ref(inner ? inner : items);
}

static bool is_one_students(const ClassSearch *search, const GPtrArray *items) {
    const FolderSummary summary = summarise(search, items);
    const guint lessons = starters_lessons(search->starters)->len;
    const bool just_lessons =
        summary.others == 0 && summary.lessons > 0 && summary.lessons <= lessons;
    return roster_origin(items) == ORIGIN_FOLDER && (summary.workspace || just_lessons) &&
           !summary.only_container;
}

GPtrArray *find_class(const Intake *intake, const Starters *starters, const char *scratch,
                      Class *class, GCancellable *cancellable, GError **error) {
    g_autoptr(GPtrArray) skipped = resolve_all(intake->skip);
    const ClassSearch search = {skipped, starters, scratch, cancellable};
    g_autoptr(Item) top = item_open(intake->path, error);
    if (!top)
        return NULL;
    if (g_ptr_array_find_with_equal_func(skipped, top->path, g_str_equal, NULL)) {
        g_set_error(error, GRADE_ERROR, GRADE_ERROR_REFUSED,
                    "The submissions need a folder of their own, and %s is also the grader pack "
                    "or the folder for the results.",
                    top->name);
        return NULL;
    }
    g_autofree char *stem = item_stem(top);
    if (intake->one_student || top->kind == KIND_CUDA)
        return roster_of_one(top, stem);

    g_autoptr(GError) problem = NULL;
    g_autoptr(GPtrArray) items = look_inside(&search, top, &problem);
    if (!items) {
        const bool unsafe = g_error_matches(problem, GRADE_ERROR, GRADE_ERROR_REFUSED);
        g_set_error(error, problem->domain, problem->code, "%s %s%s", top->name, problem->message,
                    unsafe ? " If you trust it, unpack it yourself and name the folder." : "");
        return NULL;
    }
    if (is_one_students(&search, items))
        return roster_of_one(top, stem);
    g_autoptr(GPtrArray) members = class_items(&search, items, class->notes);
    class->origin = roster_origin(members);
    g_autoptr(GPtrArray) entries = roster_read(members, starters, class->notes);
    if (entries->len == 0) {
        g_set_error(
            error, GRADE_ERROR, GRADE_ERROR_INVALID,
            "There is no submission in %s. It should hold a folder, a .cu file or a zip for "
            "each student, or be an export from Canvas, Moodle or Gradescope.",
            top->name);
        return NULL;
    }
    return g_steal_pointer(&entries);
}
