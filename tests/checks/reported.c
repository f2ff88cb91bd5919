// Runs each program of reported/, faulty and then fixed. reported/all.cu has the notation.
#include "support/check.h"
#include "support/record.h"
#include "support/scratch.h"

typedef struct {
    const char *all; // the path of all.cu
    char *stem;      // the program's own, without .cu
    const char *name;
    bool optimize;
} ReportedProgram;

static Invocation *run_form(const ReportedProgram *program, const char *form) {
    return program->optimize ? cudalab("run", program->all, "--backend", "sim", "--json",
                                       "--optimize", "--", program->name, form)
                             : cudalab("run", program->all, "--backend", "sim", "--json", "--",
                                       program->name, form);
}

static char *read_part(const ReportedProgram *program, const char *suffix) {
    g_autofree char *path = g_strconcat(program->stem, suffix, NULL);
    return read_file(path);
}

static bool is_marked(char **lines, json_t *place) {
    const json_int_t line = json_int_at(place, "line");
    return line > 0 && line <= g_strv_length(lines) && strstr(lines[line - 1], "// FAULT");
}

static bool shows_marked_line(char **lines, json_t *finding) {
    bool shows = is_marked(lines, finding);
    for (size_t i = 0; i < json_size_at(finding, "related"); i++)
        shows |= is_marked(lines, json_array_get(json_at(finding, "related"), i));
    const char *message = json_text_at(finding, "message");
    for (guint i = 0; lines[i]; i++) {
        g_autofree char *mention = g_strdup_printf("at line %u\\b", i + 1);
        shows |= strstr(lines[i], "// FAULT") && g_regex_match_simple(mention, message, 0, 0);
    }
    return shows;
}

static void expect_claimed_finding(const ReportedProgram *program, json_t *findings) {
    g_autofree char *source = read_part(program, ".cu");
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    assert_true(g_str_has_prefix(lines[1], "// Finding: "));
    assert_true(g_str_has_prefix(lines[2], "// Repair: "));
    const bool differs = program->optimize && g_str_has_prefix(lines[3], "// Optimised: ");
    g_auto(GStrv) claim = g_strsplit(strchr(lines[differs ? 3 : 1], ':') + 2, " ", 3);
    const char *repair = differs ? "" : lines[2] + strlen("// Repair: ");
    size_t index = 0;
    json_t *finding = NULL;
    json_array_foreach(findings, index, finding) {
        // An optimised build has no line for a device variable's declaration.
        const bool has_line = differs || shows_marked_line(lines, finding) ||
                              (program->optimize && g_str_equal(claim[1], "shared-alias"));
        if (has_line && g_str_equal(json_text_at(finding, "severity"), claim[0]) &&
            g_str_equal(json_text_at(finding, "kind"), claim[1]) &&
            strstr(json_text_at(finding, "message"), claim[2]) &&
            strstr(json_text_at(finding, "repair"), repair))
            return;
    }
    fail_msg("no such finding shows the marked line: %s", json_dumps(findings, JSON_INDENT(1)));
}

static void is_named_and_then_fixed(void **state) {
    const ReportedProgram *program = *state;
    g_autoptr(Invocation) faulty = run_form(program, "faulty");
    assert_json_text(faulty->json, "outcome", "exited");
    assert_json_int(faulty->json, "code", 0);
    expect_claimed_finding(program, json_at(faulty->json, "findings"));

    g_autoptr(Invocation) fixed = run_form(program, "fixed");
    g_autofree char *expected = read_part(program, ".fixed.out");
    g_autofree char *actual = g_strdup_printf("%s[exit %d]\n", json_text_at(fixed->json, "stdout"),
                                              (int)json_int_at(fixed->json, "code"));
    assert_json_text(fixed->json, "outcome", "exited");
    assert_matches_record(actual, expected);
    if (json_size_at(fixed->json, "findings") > 0)
        fail_msg("%s", json_dumps(json_at(fixed->json, "findings"), JSON_INDENT(1)));
}

// reported ALL.cu [--optimize]
int main(int argc, char **argv) {
    g_autofree char *folder = g_path_get_dirname(argv[1]);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    int count = 0;
    int failed = 0;
    for (const char *file = NULL; (file = g_dir_read_name(files));) {
        if (!g_str_has_suffix(file, ".cu") || g_str_equal(file, "all.cu"))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".cu"));
        g_autofree char *stem = g_build_filename(folder, name, NULL);
        ReportedProgram program = {argv[1], stem, name, argc > 2};
        const struct CMUnitTest tests[] = {
            {name, is_named_and_then_fixed, .initial_state = &program}};
        failed += cmocka_run_group_tests(tests, NULL, NULL);
        count++;
    }
    return count == 0 || failed > 0;
}
