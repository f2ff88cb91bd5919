// cudalab submit: makes the file that a student hands in.
#include "cli/core/console.h"
#include "cli/core/context.h"
#include "grade/assignment/hand_in.h"

// The lessons that are named; or else all of an assignment's, or the edited ones of a course.
static GPtrArray *choose_lessons(const CommandContext *context, const Arguments *arguments,
                                 GError **error) {
    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    for (guint i = 0; i < arguments->words->len; i++) {
        const Lesson *lesson = context_lesson_named(context, arguments->words->pdata[i], error);
        if (!lesson)
            return NULL;
        if (!g_ptr_array_find(lessons, lesson, NULL))
            g_ptr_array_add(lessons, (void *)lesson);
    }
    for (guint i = 0; arguments->words->len == 0 && i < context->course->entries->len; i++) {
        const CourseEntry *entry = course_entry_at(context->course, i);
        const bool assigned = workspace_is_pack(context->workspace);
        if (assigned && !course_find(context->course, entry->id, error))
            return NULL;
        if (assigned || (entry->lesson && workspace_is_edited(context->workspace, entry->lesson)))
            g_ptr_array_add(lessons, entry->lesson);
    }
    return g_steal_pointer(&lessons);
}

static FileSet *gather(const Workspace *workspace, const GPtrArray *lessons, GError **error) {
    g_autoptr(FileSet) files = file_set_new();
    for (guint i = 0; i < lessons->len; i++)
        if (attempt_state(workspace, lessons->pdata[i]) != ATTEMPT_MISSING &&
            !hand_in_add(files, workspace, lessons->pdata[i], error))
            return NULL;
    if (g_tree_nnodes(files) > 0)
        return g_steal_pointer(&files);
    usage_error(error, "There is nothing to hand in: %s has no program that you have edited.",
                workspace->store.root);
    return NULL;
}

// In a plain folder of submissions, the file's name is all that says whose it is.
static char *usual_path(const Workspace *workspace) {
    g_autofree char *name = g_strconcat(g_get_user_name(), ".zip", NULL);
    return store_path(&workspace->store, name);
}

static void print_json(const Workspace *workspace, const GPtrArray *lessons, FileSet *files,
                       const char *path) {
    json_t *states = json_array();
    for (guint i = 0; i < lessons->len; i++) {
        const Lesson *lesson = lessons->pdata[i];
        json_array_append_new(states,
                              json_pack("{s:s, s:s}", "id", lesson->id, "state",
                                        attempt_state_name(attempt_state(workspace, lesson))));
    }
    json_t *names = json_array();
    for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file))
        json_array_append_new(names, json_text(g_tree_node_key(file)));
    console_print_json(json_pack("{s:i, s:o, s:o, s:o}", "format", 1, "file", json_text(path),
                                 "files", names, "lessons", states));
}

static void show_attempt_state(Page *page, const Lesson *lesson, AttemptState state) {
    static const struct {
        Foreground foreground;
        const char *sign;
        const char *text;
    } states[] = {
        [ATTEMPT_PASSES] = {FG_GOOD_STRONG, "✓", "passes"},
        [ATTEMPT_FAILS] = {FG_BAD_STRONG, "✗", "does not pass yet, and may earn part"},
        [ATTEMPT_UNCHECKED] = {FG_WARNING_STRONG, "!", "has changed since `cudalab check`"},
        [ATTEMPT_UNEDITED] = {FG_BAD_STRONG, "✗", "is as you got it, and will earn nothing"},
        [ATTEMPT_MISSING] = {FG_BAD_STRONG, "✗", "is missing. Have you renamed it?"},
    };
    g_autoptr(Line) lead = line_of(states[state].foreground, states[state].sign);
    line_addf(lead, FG_ACCENT, " %s ", lesson->file_name);
    page_say_under(page, lead, FG_PLAIN, states[state].text);
}

static void print_receipt(const Workspace *workspace, const GPtrArray *lessons, FileSet *files,
                          const char *path) {
    g_autoptr(Page) page = console_page();
    for (guint i = 0; i < lessons->len; i++)
        show_attempt_state(page, lessons->pdata[i], attempt_state(workspace, lessons->pdata[i]));
    page_gap(page);
    Line *line = page_add(page);
    line_add(line, FG_STRONG, "Hand in ");
    line_add(line, FG_CODE, path);
    const unsigned count = (unsigned)g_tree_nnodes(files);
    page_sayf(page, FG_PLAIN,
              "It holds %u file%s. Nothing has been sent: upload it as your instructor has asked.",
              count, plural(count));
    console_print(page);
}

static ExitStatus perform_submit(const Arguments *arguments, GError **error) {
    g_autoptr(CommandContext) context = context_open(arguments, WORKSPACE_REQUIRED, error);
    g_autoptr(GPtrArray) lessons = context ? choose_lessons(context, arguments, error) : NULL;
    g_autoptr(FileSet) files = lessons ? gather(context->workspace, lessons, error) : NULL;
    if (!files)
        return EXIT_TROUBLE;
    g_autofree char *path =
        arguments->out ? g_strdup(arguments->out) : usual_path(context->workspace);
    if (!hand_in_write(files, path, error))
        return EXIT_TROUBLE;
    if (option_in(arguments->given, OPTION_JSON))
        print_json(context->workspace, lessons, files, path);
    else
        print_receipt(context->workspace, lessons, files, path);
    return EXIT_OK;
}

const Command SUBMIT_COMMAND = {
    .name = "submit",
    .operands = "[LESSON...]",
    .summary = "Make the file to hand in",
    .description =
        "Puts your programs, and the headers that they include, into one zip file, and says how "
        "each did when it was last checked. The file is named after your login unless `--out` "
        "names it. Nothing is sent anywhere.\n"
        "With no lesson named, it takes all of an assignment's, or else those that you have "
        "edited.",
    .options = WITH(OUT) | WITH_CONTEXT_OPTIONS | WITH(JSON),
    .most_words = ANY_NUMBER,
    .perform = perform_submit,
};
