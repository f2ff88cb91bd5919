#include "cli/core/context.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

#include "cli/core/console.h"
#include "cli/core/wait.h"

char *shell_word(const char *path) {
    return g_regex_match_simple("^[\\w@%+=:,./-]+\\z", path, G_REGEX_RAW, 0) ? g_strdup(path)
                                                                             : g_shell_quote(path);
}

static void refuse_without_workspace(GError **error) {
    g_autofree char *usual = workspace_usual_root(NULL);
    g_autofree char *found = workspace_root_of(usual);
    g_autofree char *word = shell_word(usual);
    if (g_strcmp0(found, usual) == 0)
        usage_error(error, "This folder is not in a workspace. Go to yours with: cd %s", word);
    else
        usage_error(error, "This folder is not in a workspace. Go to yours, or make one with "
                           "\"cudalab init DIR\".");
}

// The workspace around the current folder, or else the one that holds the file that is named.
static char *find_root(const Arguments *arguments) {
    if (arguments->workspace)
        return g_strdup(arguments->workspace);
    char *root = workspace_root_of(".");
    if (root || arguments->words->len == 0 || !g_str_has_suffix(arguments->words->pdata[0], ".cu"))
        return root;
    g_autofree char *folder = g_path_get_dirname(arguments->words->pdata[0]);
    return workspace_root_of(folder);
}

Desk *desk_open(const Arguments *arguments, WorkspaceNeed need, GError **error) {
    g_autofree char *root = find_root(arguments);
    if (!root && need == WORKSPACE_REQUIRED) {
        refuse_without_workspace(error);
        return NULL;
    }
    g_autoptr(Desk) desk = g_new0(Desk, 1);
    desk->workspace = root ? workspace_open(root, error) : NULL;
    if (root && !desk->workspace)
        return NULL;

    const char *remembered = root && !arguments->course ? desk->workspace->course : NULL;
    desk->course = course_load(remembered ? remembered : arguments->course, error);
    if (!desk->course) {
        if (remembered && !workspace_is_pack(desk->workspace))
            g_prefix_error(error, "If this workspace's course has moved, type \"cudalab init "
                                  "--course DIR\". ");
        return NULL;
    }
    course_reseed(desk->course, arguments->seed);
    return g_steal_pointer(&desk);
}

void tell_notices(Workspace *workspace) {
    for (char *notice = NULL; (notice = workspace_take_notice(workspace)); g_free(notice))
        console_complain(notice);
}

ExitStatus complain_of_malformed(const Course *course) {
    ExitStatus status = EXIT_WELL;
    for (guint i = 0; i < course->entries->len; i++) {
        const GError *problem = course_entry_at(course, i)->problem;
        if (problem) {
            console_complain(problem->message);
            status = EXIT_TROUBLE;
        }
    }
    return status;
}

void desk_close(Desk *desk) {
    if (desk->workspace)
        tell_notices(desk->workspace);
    g_clear_pointer(&desk->workspace, workspace_free);
    g_clear_pointer(&desk->course, course_free);
    g_free(desk);
}

static bool is_same_file(const char *one, const char *other) {
    GStatBuf a;
    GStatBuf b;
    return g_stat(one, &a) == 0 && g_stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

// The id in a word that names a file of the workspace, or else the word. The caller frees it.
static char *id_in(const Desk *desk, const char *word) {
    g_autofree char *name = g_path_get_basename(word);
    if (!desk->workspace || !g_str_has_suffix(name, ".cu"))
        return g_strdup(word);
    g_autofree char *folder = g_path_get_dirname(word);
    const bool meant = g_str_equal(word, name) || is_same_file(folder, desk->workspace->store.root);
    return meant ? g_strndup(name, strlen(name) - strlen(".cu")) : g_strdup(word);
}

const Lesson *desk_lesson_named(const Desk *desk, const char *word, GError **error) {
    g_autofree char *id = id_in(desk, word);
    g_autofree char *here = g_build_filename("lessons", id, NULL);
    if (!course_entry(desk->course, id, NULL) && is_course(".") &&
        g_file_test(here, G_FILE_TEST_IS_DIR)) {
        usage_error(error, "\"%s\" is a lesson of the course in this folder. Add: --course .", id);
        return NULL;
    }
    return course_find(desk->course, id, error);
}

const Lesson *desk_lesson(const Desk *desk, const Arguments *arguments, GError **error) {
    if (arguments->words->len > 0)
        return desk_lesson_named(desk, arguments->words->pdata[0], error);
    if (!desk->workspace) {
        usage_error(error, "Name the lesson. \"cudalab list\" shows them all.");
        return NULL;
    }
    const Lesson *current = workspace_current(desk->workspace, desk->course);
    const char *latest = desk->workspace->progress->latest;
    if (!current && latest)
        current = course_find(desk->course, latest, NULL);
    return current ? current
                   : course_find(desk->course, course_entry_at(desk->course, 0)->id, error);
}

const Lesson *desk_covered(const Desk *desk, const Lesson *lesson) {
    const bool covered =
        desk->workspace && workspace_horizon(desk->workspace, lesson) < lesson_fixed_step(lesson);
    return covered ? lesson : NULL;
}

static void on_progress(SideStage attempt, SideStage fixed, void *wait) {
    wait_say(wait, "Checking: %s...", side_stage_name(MIN(attempt, fixed)));
}

Examination *desk_examine(Desk *desk, const Lesson *lesson, const RunOptions *options,
                          GError **error) {
    g_autoptr(Attempt) attempt = workspace_attempt(desk->workspace, lesson, error);
    if (!attempt)
        return NULL;
    g_autoptr(Wait) wait = wait_begin();
    examination_async(&(Candidate){lesson, attempt, .options = options}, wait_cancellable(wait),
                      on_progress, wait_done, wait);
    Examination *examination = examination_finish(wait_for_result(wait), error);
    if (examination)
        workspace_note_examination(desk->workspace, examination);
    return examination;
}

static void repeat_path(GString *options, Option option, const char *path) {
    g_autofree char *word = path ? shell_word(path) : NULL;
    if (word)
        g_string_append_printf(options, " --%s %s", OPTION_TEXTS[option].name, word);
}

char *options_to_repeat(const Arguments *arguments) {
    GString *options = g_string_new(NULL);
    if (arguments->seed != 0)
        g_string_append_printf(options, " --seed %" PRIu64, arguments->seed);
    if (arguments->run.backend != BACKEND_AUTO)
        g_string_append_printf(options, " --backend %s", backend_name(arguments->run.backend));
    repeat_path(options, OPTION_WORKSPACE, arguments->workspace);
    repeat_path(options, OPTION_COURSE, arguments->course);
    return g_string_free(options, false);
}
