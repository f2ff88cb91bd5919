#include "grade/intake/choice.h"

#include <string.h>

#include "grade/error.h"

// What speaks for a file against another for the same lesson, the weightiest first.
typedef enum {
    MERIT_NO_BACKUP,
    MERIT_CUDA,
    MERIT_LATEST,
    MERIT_READABLE,
    MERIT_FILLED,
    MERIT_EDITED,
    MERIT_NAMED,
    MERIT_CHECKED, // it is the very file that `check` judges in a workspace
    MERIT_COUNT
} Merit;

// A file that may be a program.
typedef struct {
    const Piece *piece;
    const Lesson *lesson; // NULL if neither its name nor its text says
    char *digest;         // of its text; NULL with a problem
    GError *problem;
    bool merits[MERIT_COUNT];
} Contender;

static void contender_free(void *data) {
    Contender *contender = data;
    g_free(contender->digest);
    g_clear_error(&contender->problem);
    g_free(contender);
}

static Contender *contender_new(const Piece *piece, const Starters *starters) {
    const Item *item = piece->item;
    Contender *contender = g_new0(Contender, 1);
    g_autofree char *text = item_text(item, &contender->problem);
    const Lesson *named = item->kind == KIND_CUDA ? starters_mentioned(starters, item->name) : NULL;
    const Lesson *alike = text ? starters_resembled(starters, text) : NULL;

    // Beside the lessons "sum" and "sum-2", sum-2.cu may be Canvas's name for a third sum.cu.
    if (named && alike && name_mentions(item->name, alike->id))
        named = alike;
    const Lesson *lesson = named ? named : alike;

    contender->piece = piece;
    contender->lesson = lesson;
    contender->digest = text ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : NULL;
    bool *merits = contender->merits;
    merits[MERIT_CHECKED] =
        named && piece->in_workspace && g_str_equal(item->name, named->file_name);
    merits[MERIT_NO_BACKUP] = !name_is_backup(piece->shown, lesson ? lesson->id : "");
    merits[MERIT_CUDA] = item->kind == KIND_CUDA;
    merits[MERIT_READABLE] = text != NULL;
    merits[MERIT_FILLED] = text && text[strspn(text, " \t\n\f\v")] != '\0';
    merits[MERIT_EDITED] = text && (!lesson || starters_edited(starters, lesson, text));
    merits[MERIT_NAMED] = named != NULL;
    return contender;
}

static GPtrArray *find_contenders(const Bundle *bundle, const Starters *starters) {
    GPtrArray *contenders = g_ptr_array_new_with_free_func(contender_free);
    for (guint i = 0; i < bundle->pieces->len; i++) {
        const Piece *piece = bundle->pieces->pdata[i];
        if (item_may_be_program(piece->item))
            g_ptr_array_add(contenders, contender_new(piece, starters));
    }
    return contenders;
}

// With NULL for the lesson, the programs that belong to none. A workspace is full of those.
static GPtrArray *contenders_for(const GPtrArray *all, const Lesson *lesson) {
    GPtrArray *field = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        Contender *contender = all->pdata[i];
        if (contender->lesson == lesson &&
            (lesson || (contender->merits[MERIT_CUDA] && !contender->piece->in_workspace)))
            g_ptr_array_add(field, contender);
    }
    return field;
}

static void mark_latest(GPtrArray *field) {
    uint64_t latest = 0;
    for (guint i = 0; i < field->len; i++)
        latest = MAX(latest, ((const Contender *)field->pdata[i])->piece->item->upload);
    for (guint i = 0; i < field->len; i++) {
        Contender *contender = field->pdata[i];
        contender->merits[MERIT_LATEST] = contender->piece->item->upload == latest;
    }
}

// Keeps those that have the merit, if any has.
static void narrow(GPtrArray *field, Merit merit) {
    guint kept = 0;
    for (guint i = 0; i < field->len; i++)
        if (((const Contender *)field->pdata[i])->merits[merit])
            field->pdata[kept++] = field->pdata[i];
    if (kept > 0)
        g_ptr_array_set_size(field, (int)kept);
}

// The pieces of those whose text is not the contender's; of all, with NULL.
static GPtrArray *pieces_unlike(const GPtrArray *field, const Contender *contender) {
    GPtrArray *pieces = g_ptr_array_new();
    for (guint i = 0; i < field->len; i++) {
        const Contender *other = field->pdata[i];
        if (!contender || g_strcmp0(other->digest, contender->digest) != 0)
            g_ptr_array_add(pieces, (Piece *)other->piece);
    }
    return pieces;
}

static char *list_field(const GPtrArray *field) {
    g_autoptr(GPtrArray) pieces = pieces_unlike(field, NULL);
    return pieces_list(pieces);
}

G_GNUC_PRINTF(3, 4)
static const Piece *absent(Work *work, Absence absence, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *work = (Work){.absence = absence, .cause = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return NULL;
}

static Absence absence_for(const GError *problem) {
    return problem->code == GRADE_ERROR_REFUSED ? ABSENCE_REFUSED : ABSENCE_UNREADABLE;
}

static const Piece *absent_for_trouble(Work *work, const Bundle *bundle) {
    const GError *trouble = bundle->troubles->pdata[0];
    return absent(work, absence_for(trouble), "%s", trouble->message);
}

static const Piece *explain_lack(Work *work, const Bundle *bundle, const Lesson *lesson,
                                 const GPtrArray *strays) {
    if (bundle->troubles->len > 0)
        return absent_for_trouble(work, bundle);
    if (strays->len > 0) {
        g_autofree char *names = list_field(strays);
        return absent(work, ABSENCE_AMBIGUOUS,
                      "There is no %s, and nothing says whether %s%s is meant for it.",
                      lesson->file_name, strays->len > 1 ? "one of " : "", names);
    }
    if (bundle->pieces->len == 0)
        return absent(work, ABSENCE_MISSING, "No file was handed in.");
    g_autofree char *names = pieces_list(bundle->pieces);
    return absent(work, ABSENCE_MISSING, "There is no %s, only %s.", lesson->file_name, names);
}

static const Contender *first_with_work(const GPtrArray *field) {
    for (guint i = 0; i < field->len; i++) {
        const Contender *contender = field->pdata[i];
        if (contender->merits[MERIT_FILLED] && contender->merits[MERIT_EDITED])
            return contender;
    }
    return NULL;
}

static const Piece *choose(Work *work, const Bundle *bundle, const Lesson *lesson,
                           const GPtrArray *field, GPtrArray *notes) {
    g_autoptr(GPtrArray) best = g_ptr_array_copy((GPtrArray *)field, NULL, NULL);
    for (Merit merit = 0; merit < MERIT_COUNT; merit++) {
        if (merit == MERIT_LATEST)
            mark_latest(best);
        narrow(best, merit);
    }

    const Contender *chosen = best->pdata[0];
    const char *shown = chosen->piece->shown;
    if (chosen->problem)
        return absent(work, absence_for(chosen->problem), "%s %s", shown, chosen->problem->message);
    if (bundle->troubles->len > 0 &&
        !(chosen->merits[MERIT_FILLED] && chosen->merits[MERIT_EDITED]))
        return absent_for_trouble(work, bundle);
    if (!chosen->merits[MERIT_FILLED] && first_with_work(field))
        return absent(work, ABSENCE_AMBIGUOUS, "%s is empty, but there is work in %s.", shown,
                      first_with_work(field)->piece->shown);
    if (!chosen->merits[MERIT_FILLED])
        return absent(work, ABSENCE_EMPTY, "%s is empty.", shown);

    g_autoptr(GPtrArray) rivals = pieces_unlike(best, chosen);
    if (rivals->len > 0) {
        g_autofree char *names = list_field(best);
        return absent(work, ABSENCE_AMBIGUOUS, "%s differ, and each could be %s.", names,
                      lesson->file_name);
    }
    g_autoptr(GPtrArray) others = pieces_unlike(field, chosen);
    if (others->len > 0) {
        g_autofree char *names = pieces_list(others);
        g_ptr_array_add(notes, g_strdup_printf("%s was marked, and not %s.", shown, names));
    }
    work->file = g_strdup(shown);
    return chosen->piece;
}

GPtrArray *choose_work(const Bundle *bundle, const Starters *starters, Student *student) {
    const GPtrArray *lessons = starters_lessons(starters);
    g_autoptr(GPtrArray) contenders = find_contenders(bundle, starters);
    g_autoptr(GPtrArray) strays = contenders_for(contenders, NULL);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < lessons->len; i++) {
        const Lesson *lesson = lessons->pdata[i];
        g_autoptr(GPtrArray) own = contenders_for(contenders, lesson);
        const GPtrArray *field = own->len == 0 && lessons->len == 1 ? strays : own;
        Work *work = &student->work[i];
        const Piece *piece = field->len > 0 ? choose(work, bundle, lesson, field, student->notes)
                                            : explain_lack(work, bundle, lesson, strays);
        g_ptr_array_add(chosen, (Piece *)piece);
    }

    for (guint i = 0; i < bundle->troubles->len; i++) {
        const char *message = ((const GError *)bundle->troubles->pdata[i])->message;
        bool told = false;
        for (guint j = 0; j < lessons->len; j++)
            told |= g_strcmp0(student->work[j].cause, message) == 0;
        if (!told)
            g_ptr_array_add(student->notes, g_strdup(message));
    }
    return chosen;
}
