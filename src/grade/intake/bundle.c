#include "grade/intake/bundle.h"

#include <errno.h>

#include "grade/error.h"

enum { DEEPEST = 40, MOST_PIECES = 20000, MOST_LISTED = 4 };

// Where in a student's files the walk is.
typedef struct {
    Bundle *bundle;
    GCancellable *cancellable;
    const char *folder;
    unsigned depth;
    bool in_workspace;
} Walk;

static void piece_free(void *data) {
    Piece *piece = data;
    item_unref(piece->item);
    g_free(piece->folder);
    g_free(piece->shown);
    g_free(piece);
}

static void add_trouble(const Walk *walk, const Item *item, GradeError code, const char *what) {
    if (walk->bundle->troubles->len < MOST_LISTED)
        g_ptr_array_add(walk->bundle->troubles, g_error_new(GRADE_ERROR, (int)code, "%s%s %s",
                                                            walk->folder, item->name, what));
}

static void add_piece(const Walk *walk, Item *item) {
    Piece *piece = g_new(Piece, 1);
    *piece = (Piece){item_ref(item), g_strdup(walk->folder),
                     g_strconcat(walk->folder, item->name, NULL), walk->in_workspace};
    g_ptr_array_add(walk->bundle->pieces, piece);
}

static void gather(const Walk *walk, Item *item);

// The student's own folder is left out of the names that are shown.
static void gather_contents(const Walk *walk, const Item *holder, const char *path) {
    g_autoptr(GPtrArray) items = items_in(path);
    if (!items) {
        g_autofree char *what = g_strdup_printf("cannot be read: %s.", g_strerror(errno));
        add_trouble(walk, holder, GRADE_ERROR_INVALID, what);
        return;
    }
    const bool unnamed = walk->depth == 0 && holder->type == ITEM_FOLDER;
    g_autofree char *folder = unnamed ? NULL : g_strconcat(walk->folder, holder->name, "/", NULL);
    Walk inner = *walk;
    inner.folder = unnamed ? "" : folder;
    inner.depth++;
    inner.in_workspace = folder_is_workspace(path);
    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        item->upload = holder->upload;
        gather(&inner, item);
    }
}

static void gather_archive(const Walk *walk, const Item *item) {
    Bundle *bundle = walk->bundle;
    if (!bundle->unpacked)
        bundle->unpacked = scratch_folder_new(NULL);
    g_autofree char *folder = g_build_filename(bundle->unpacked, "XXXXXX", NULL);
    g_autoptr(GError) error = NULL;
    if (!bundle->unpacked || !g_mkdtemp(folder))
        add_trouble(walk, item, GRADE_ERROR_FAILED, "cannot be unpacked for want of space.");
    else if (!unpack(item->path, folder, &bundle->allowance, walk->cancellable, &error))
        add_trouble(walk, item, (GradeError)error->code, error->message);
    else
        gather_contents(walk, item, folder);
}

static void gather(const Walk *walk, Item *item) {
    const bool holds_more = item->type == ITEM_FOLDER || item->kind == KIND_ARCHIVE;
    if (walk->bundle->pieces->len >= MOST_PIECES)
        add_trouble(walk, item, GRADE_ERROR_REFUSED, "is not read: there are far too many files.");
    else if (item->type == ITEM_LINK && item->kind != KIND_CUDA)
        add_trouble(walk, item, GRADE_ERROR_REFUSED, "is a link, which is not followed.");
    else if (holds_more && walk->depth >= DEEPEST)
        add_trouble(walk, item, GRADE_ERROR_REFUSED, "is refused: it lies far too deep.");
    else if (item->kind == KIND_FOREIGN_ARCHIVE)
        add_trouble(walk, item, GRADE_ERROR_INVALID, "is not a zip or tar archive.");
    else if (item->type == ITEM_FOLDER)
        gather_contents(walk, item, item->path);
    else if (item->type == ITEM_FILE && holds_more)
        gather_archive(walk, item);
    else
        add_piece(walk, item);
}

Bundle *bundle_gather(const GPtrArray *items, GCancellable *cancellable, GError **error) {
    g_autoptr(Bundle) bundle = g_new(Bundle, 1);
    *bundle = (Bundle){g_ptr_array_new_with_free_func(piece_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free), NULL,
                       allowance_for_student()};
    for (guint i = 0; i < items->len; i++)
        gather(&(Walk){.bundle = bundle, .cancellable = cancellable, .folder = ""},
               items->pdata[i]);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&bundle);
}

void bundle_free(Bundle *bundle) {
    g_ptr_array_unref(bundle->pieces);
    g_ptr_array_unref(bundle->troubles);
    g_clear_pointer(&bundle->unpacked, scratch_folder_free);
    g_free(bundle);
}

static bool is_called(const Piece *piece, const char *name) {
    const char *own = piece->item->name;
    if (g_ascii_tolower(own[0]) != g_ascii_tolower(name[0]))
        return false;
    g_autofree char *plain = name_without_number(own);
    return g_ascii_strcasecmp(own, name) == 0 || g_ascii_strcasecmp(plain, name) == 0;
}

// It lies beside the source. Of several, the latest upload counts, and then the exact name.
const Piece *bundle_companion(const Bundle *bundle, const Piece *source, const char *name) {
    const Piece *best = NULL;
    for (guint i = 0; i < bundle->pieces->len; i++) {
        const Piece *piece = bundle->pieces->pdata[i];
        if (piece == source || !g_str_equal(piece->folder, source->folder) ||
            !is_called(piece, name))
            continue;
        if (!best || piece->item->upload > best->item->upload ||
            (piece->item->upload == best->item->upload && g_str_equal(piece->item->name, name)))
            best = piece;
    }
    return best;
}

char *pieces_list(const GPtrArray *pieces) {
    GString *list = g_string_new(NULL);
    const guint listed = pieces->len > MOST_LISTED ? MOST_LISTED - 1 : pieces->len;
    for (guint i = 0; i < listed; i++) {
        if (i > 0)
            g_string_append(list, i + 1 == pieces->len ? " and " : ", ");
        g_string_append(list, ((const Piece *)pieces->pdata[i])->shown);
    }
    if (listed < pieces->len)
        g_string_append_printf(list, " and %u more", pieces->len - listed);
    return g_string_free(list, false);
}
