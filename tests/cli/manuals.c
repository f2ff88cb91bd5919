// Holds the man page, docs/commands.md and the bash completion against --help.
#include <string.h>

#include "support/check.h"
#include "support/scratch.h"

// The first group of each match, a line each.
static char *matches(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *found = g_string_new(NULL);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_string_append_printf(found, "%s\n", group);
    }
    assert_true(found->len > 0);
    return g_string_free(found, false);
}

static GStrv lines_of(char *text) {
    GStrv lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_free(text);
    return lines;
}

static GStrv commands(void) {
    g_autoptr(Invocation) help = cudalab("--help");
    assert_status(help, 0);
    return lines_of(matches("^  ([a-z]+)  ", help->out));
}

// The help of cudalab and of every command, as one text.
static char *all_help(void) {
    g_autoptr(Invocation) top = cudalab("--help");
    GString *all = g_string_new(top->out);
    g_auto(GStrv) names = commands();
    for (GStrv name = names; *name; name++) {
        g_autoptr(Invocation) help = cudalab(*name, "--help");
        g_autofree char *usage = g_strdup_printf("Usage: cudalab %s ", *name);
        assert_status(help, 0);
        assert_contains(help->out, usage);
        g_string_append(all, help->out);
    }
    return g_string_free(all, false);
}

static void assert_same_set(GStrv documented, GStrv real) {
    for (GStrv name = real; *name; name++)
        if (!g_strv_contains((const char *const *)documented, *name))
            fail_msg("%s is not documented", *name);
    for (GStrv name = documented; *name; name++)
        if (!g_strv_contains((const char *const *)real, *name))
            fail_msg("%s is documented, but does not exist", *name);
}

// Each pattern picks out what a manual describes. An option comes with the name of its value.
static void assert_describes(const char *manual, const char *command, const char *option) {
    g_autofree char *help = all_help();
    g_auto(GStrv) real_commands = commands();
    g_auto(GStrv) real_options = lines_of(matches("^  (--[a-z-]+( [A-Z]+\\b)?)", help));
    g_auto(GStrv) its_commands = lines_of(matches(command, manual));
    g_auto(GStrv) its_options = lines_of(matches(option, manual));
    assert_same_set(its_commands, real_commands);
    assert_same_set(its_options, real_options);
}

TEST(the_man_page_has_every_command_and_option) {
    g_autofree char *roff = read_file(BUILD_DIR "/share/man/man1/cudalab.1");
    g_autoptr(GString) page = g_string_new(roff);
    g_string_replace(page, "\\-", "-", 0);
    g_string_replace(page, " \" ", " ", 0);
    assert_describes(page->str, "^\\.TP\n\\.B[IR]? ([a-z]+)",
                     "^\\.TP\n\\.BI? (--[a-z-]+( [A-Z]+)?)");

    g_autoptr(Invocation) version = cudalab("--version");
    assert_true(g_regex_match_simple("^cudalab \\d+\\.\\d+\\.\\d+\n\\z", version->out, 0, 0));
    assert_contains(roff, g_strchomp(version->out));
}

TEST(the_docs_have_every_command_and_option) {
    g_autofree char *docs = read_file(SOURCE_DIR "/docs/commands.md");
    assert_describes(docs, "^\\| `cudalab ([a-z]+)", "^\\| `(--[a-z-]+( [A-Z]+)?)`");
}

TEST(help_is_asked_for_in_the_usual_ways) {
    g_autoptr(Invocation) option = cudalab("run", "--help");
    g_autoptr(Invocation) letter = cudalab("-h", "run");
    g_autoptr(Invocation) word = cudalab("help", "run");
    assert_string_equal(letter->out, option->out);
    assert_string_equal(word->out, option->out);
}

// `words` follow "cudalab" as bash splits them, and the last is the one being typed.
static void assert_completes(const char *folder, const char *const *words, const char *expected) {
    static const char script[] =
        "source \"$0\"; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); "
        "_cudalab; for word in \"${COMPREPLY[@]}\"; do echo \"$word\"; done";
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *program = g_shell_quote(cudalab_path());
    g_strv_builder_add_many(builder, "-c", script, SOURCE_DIR "/src/cli/cudalab.bash", program,
                            NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(Invocation) bash =
        invoke((Launch){.program = "bash", .folder = folder}, (const char *const *)arguments);
    assert_string_equal(bash->err, "");
    assert_string_equal(bash->out, expected);
}

TEST(the_completion_offers_every_command_and_option) {
    g_auto(GStrv) names = commands();
    for (GStrv name = names; *name; name++) {
        g_autoptr(Invocation) help = cudalab(*name, "--help");
        g_autofree char *options = matches("^ +(--[a-z-]+)", help->out);
        g_autofree char *line = g_strconcat(*name, "\n", NULL);
        assert_completes(NULL, WORDS(*name), line);
        assert_completes(NULL, WORDS(*name, "-"), options);
    }
}

TEST(the_completion_offers_values) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_copy(scratch, "my course", SOURCE_DIR "/tests/support/course");
    scratch_write(scratch, "my kernel.cu", "");
    scratch_write(scratch, "my notes.txt", "");
    const char *here = scratch->path;

    assert_completes(here, WORDS("pointer-m"), "pointer-matrix\n");
    assert_completes(here, WORDS("compare", "--step", "2", "tiled-s"), "tiled-segfault\n");
    assert_completes(here, WORDS("compare", "pointer-matrix", ""), "");
    assert_completes(here, WORDS("compare", "--step", ""), "");
    assert_completes(here, WORDS("verify", "--course", "my\\ course", "squares", ""),
                     "squares\ngreeting\n");
    assert_completes(here, WORDS("--course", "=", "'my course'", "compare", "s"), "squares\n");
    assert_completes(here, WORDS("run", "--backend", ""), "auto\ngpu\nsim\n");
    assert_completes(here, WORDS("run", "--backend", "="), "auto\ngpu\nsim\n");
    assert_completes(here, WORDS("run", "--backend", "=", "s"), "sim\n");
    assert_completes(here, WORDS("list", "--course", "my"), "my course\n");
    assert_completes(here, WORDS("run", "--json", "my"), "my course\nmy kernel.cu\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_man_page_has_every_command_and_option),
        cmocka_unit_test(the_docs_have_every_command_and_option),
        cmocka_unit_test(help_is_asked_for_in_the_usual_ways),
        cmocka_unit_test(the_completion_offers_every_command_and_option),
        cmocka_unit_test(the_completion_offers_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
