// cudalab doctor: what is installed, what is missing and how to get it.
#include "cli/core/command.h"
#include "cli/core/console.h"
#include "cli/tools/diagnosis.h"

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

static void print_json(const Diagnosis *diagnosis) {
    json_t *checks = json_array();
    for (guint i = 0; i < diagnosis->checks->len; i++) {
        const DoctorCheck *check = &g_array_index(diagnosis->checks, DoctorCheck, i);
        json_array_append_new(checks, json_pack("{s:s, s:s, s:o, s:s?}", "name", check->name,
                                                "status", HEALTHS[check->health].name, "detail",
                                                json_text(check->detail), "remedy", check->remedy));
    }
    console_print_json(json_pack("{s:i, s:s, s:s, s:b, s:o}", "format", 1, "version",
                                 CUDALAB_VERSION, "backend", backend_name(diagnosis->backend),
                                 "passed", diagnosis_passed(diagnosis), "checks", checks));
}

static void show_check(Page *page, const DoctorCheck *check) {
    g_autoptr(Line) lead = line_of(HEALTHS[check->health].foreground, HEALTHS[check->health].sign);
    line_addf(lead, FG_STRONG, " %s", check->name);
    line_pad(lead, DETAIL_COLUMN);
    page_say_under(page, lead, FG_PLAIN, check->detail);

    g_autoptr(Line) indent = line_new();
    line_pad(indent, DETAIL_COLUMN);
    if (check->remedy)
        page_say_under(page, indent, FG_ACCENT, check->remedy);
}

static void print_diagnosis(const Diagnosis *diagnosis) {
    g_autoptr(Page) page = console_page();
    page_say(page, FG_HEADING, "cudalab " CUDALAB_VERSION);
    for (guint i = 0; i < diagnosis->checks->len; i++)
        show_check(page, &g_array_index(diagnosis->checks, DoctorCheck, i));
    page_gap(page);
    if (diagnosis_passed(diagnosis))
        page_sayf(page, FG_GOOD_STRONG, "All is well. Programs will run on %s.",
                  diagnosis->backend == BACKEND_GPU ? "the GPU (gpu)" : "the simulator (sim)");
    else
        page_say(page, FG_BAD_STRONG, "Mend what is marked ✗, and run `cudalab doctor` again.");
    console_print(page);
}

static ExitStatus perform_doctor(const Arguments *arguments, G_GNUC_UNUSED GError **error) {
    g_autoptr(Diagnosis) diagnosis = diagnose(arguments->course, arguments->run.backend);
    if (option_in(arguments->given, OPTION_JSON))
        print_json(diagnosis);
    else
        print_diagnosis(diagnosis);
    return diagnosis_passed(diagnosis) ? EXIT_OK : EXIT_FAILED;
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
