// cudalab, with no command: the full-screen lab.
#include <unistd.h>

#include "cli/command.h"
#include "tui/tui.h"

static ExitStatus perform_lab(const Arguments *arguments, GError **error) {
    g_autoptr(Course) course = course_load(arguments->course, error);
    if (!course)
        return EXIT_TROUBLE;

    const Lesson *lesson = NULL;
    if (arguments->words->len > 0) {
        lesson = course_find(course, arguments->words->pdata[0], error);
        if (!lesson)
            return EXIT_TROUBLE;
    }
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        usage_error(error,
                    "The full-screen lab needs a terminal. In a script or a pipe, use "
                    "\"cudalab list\" and \"cudalab compare %s\".",
                    lesson ? lesson->id : "LESSON");
        return EXIT_TROUBLE;
    }
    // Better one message now than the same one in every lesson.
    Backend backend = BACKEND_AUTO;
    if (arguments->run.backend == BACKEND_GPU && !backend_resolve(BACKEND_GPU, &backend, error))
        return EXIT_TROUBLE;
    return tui_run(course, lesson, &arguments->run, error) ? EXIT_WELL : EXIT_TROUBLE;
}

const Command LAB_COMMAND = {
    .operands = "[LESSON]",
    .description =
        "cudalab teaches CUDA through its failures. Each lesson pairs a broken program with its "
        "fixed twin, and runs both on a GPU or, where there is none, on a simulator.\n"
        "With no command it opens the full-screen lab, at LESSON if one is named. Each command "
        "has a `--help` of its own.",
    .options = WITH(COURSE) | WITH_RUN_OPTIONS,
    .most_words = 1,
    .perform = perform_lab,
};
