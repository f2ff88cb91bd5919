// cudalab doctor: what is installed, what is missing and how to get it.
#include "cli/core/command.h"
#include "cli/core/console.h"
#include "cli/tools/checkup.h"

enum { DETAIL_COLUMN = 13 };

static const struct {
    const char *name;
    const char *sign;
    Foreground foreground;
} HEALTHS[] = {
    [HEALTH_OK] = {"ok", "✓", FG_GOOD},
    [HEALTH_ABSENT] = {"absent", "-", FG_WARNING},
    [HEALTH_PROBLEM] = {"problem", "✗", FG_BAD_STRONG},
};

static void print_json(const Checkup *checkup) {
    json_t *checks = json_array();
    for (guint i = 0; i < checkup->observations->len; i++) {
        const Observation *seen = &g_array_index(checkup->observations, Observation, i);
        json_array_append_new(checks, json_pack("{s:s, s:s, s:o, s:s?}", "name", seen->name,
                                                "status", HEALTHS[seen->health].name, "detail",
                                                json_text(seen->detail), "remedy", seen->remedy));
    }
    console_print_json(json_pack("{s:i, s:s, s:s, s:b, s:o}", "format", 1, "version",
                                 CUDALAB_VERSION, "backend", backend_name(checkup->backend),
                                 "passed", checkup_passed(checkup), "checks", checks));
}

static void show_observation(Page *page, const Observation *seen) {
    g_autoptr(Line) lead = line_of(HEALTHS[seen->health].foreground, HEALTHS[seen->health].sign);
    line_addf(lead, FG_STRONG, " %s", seen->name);
    line_pad(lead, DETAIL_COLUMN);
    page_say_under(page, lead, FG_PLAIN, seen->detail);

    g_autoptr(Line) indent = line_new();
    line_pad(indent, DETAIL_COLUMN);
    if (seen->remedy)
        page_say_under(page, indent, FG_ACCENT, seen->remedy);
}

static void print_checkup(const Checkup *checkup) {
    g_autoptr(Page) page = console_page();
    page_say(page, FG_HEADING, "cudalab " CUDALAB_VERSION);
    for (guint i = 0; i < checkup->observations->len; i++)
        show_observation(page, &g_array_index(checkup->observations, Observation, i));
    page_gap(page);
    if (checkup_passed(checkup))
        page_sayf(page, FG_GOOD_STRONG, "All is well. Programs will run on %s.",
                  checkup->backend == BACKEND_GPU ? "the GPU (gpu)" : "the simulator (sim)");
    else
        page_say(page, FG_BAD_STRONG, "Mend what is marked ✗, and run `cudalab doctor` again.");
    console_print(page);
}

static ExitStatus perform_doctor(const Arguments *arguments, G_GNUC_UNUSED GError **error) {
    g_autoptr(Checkup) checkup = checkup_perform(arguments->course, arguments->run.backend);
    if (option_in(arguments->given, OPTION_JSON))
        print_json(checkup);
    else
        print_checkup(checkup);
    return checkup_passed(checkup) ? EXIT_WELL : EXIT_FAILED;
}

const Command DOCTOR_COMMAND = {
    .name = "doctor",
    .operands = "",
    .summary = "Say what is installed, what is missing and how to get it",
    .description = "Looks at everything that cudalab needs, and then builds and runs a small "
                   "program.\n"
                   "The exit status is 0 if all is well, and 1 if not. Having no GPU is no "
                   "problem, unless `--backend gpu` asks for one.",
    .options = WITH(COURSE) | WITH(BACKEND) | WITH(JSON),
    .perform = perform_doctor,
};
