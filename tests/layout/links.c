// The documentation's relative links lead to files and headings that exist, and its index lists
// every page.
#include <string.h>

#include "support/check.h"
#include "support/scratch.h"

static char *without(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

// Fenced code blocks hold examples, whose links and headings are not the page's own.
static char *read_prose(const char *path) {
    g_autofree char *text = read_file(path);
    return without("(?s)^ *(`{3,}).*?^ *\\1$", text);
}

// GitHub makes a heading's anchor from its letters, digits, spaces, hyphens and underscores.
static bool has_anchor(const char *path, const char *anchor) {
    g_autofree char *prose = read_prose(path);
    g_auto(GStrv) headings = regex_captures("^#+ (.+)$", prose);
    for (GStrv heading = headings; *heading; heading++) {
        g_autofree char *kept = without("[^\\w -]", *heading);
        g_autofree char *name = g_utf8_strdown(g_strdelimit(kept, " ", '-'), -1);
        if (g_str_equal(name, anchor))
            return true;
    }
    return false;
}

static bool resolves(const char *page, const char *link) {
    g_auto(GStrv) parts = g_strsplit(link, "#", 2);
    g_autofree char *folder = g_path_get_dirname(page);
    g_autofree char *path = *parts[0] ? g_build_filename(folder, parts[0], NULL) : g_strdup(page);
    return g_file_test(path, G_FILE_TEST_EXISTS) && (!parts[1] || has_anchor(path, parts[1]));
}

// Adds a line to `faults` for each. A link with a colon is a URL, and is not followed.
static void list_broken_links(const char *page, GString *faults) {
    g_autofree char *prose = read_prose(page);
    g_autofree char *text = without("`[^`]*`", prose);
    g_auto(GStrv) links = regex_captures("\\]\\(([^:)\\s]+)\\)", text);
    for (GStrv link = links; *link; link++)
        if (!resolves(page, *link))
            g_string_append_printf(faults, "%s: %s\n", page, *link);
}

// The Markdown files under a folder, but not in tests/, hidden folders or build folders.
static GStrv find_pages(const char *folder) {
    g_autoptr(Invocation) find = invoke((Launch){.program = "find"},
                                        WORDS(folder, "-mindepth", "1", "-type", "d", "(", "-name",
                                              "tests", "-o", "-name", ".*", "-o", "-name", "build*",
                                              ")", "-prune", "-o", "-name", "*.md", "-print"));
    GStrv pages = g_strsplit(g_strchomp(find->out), "\n", -1);
    assert_true(g_strv_length(pages) > 10);
    return pages;
}

TEST(a_missing_file_or_heading_is_found) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "other.md", "# 1. What `check` does, and why\n```sh\n# Comment\n```\n");
    const char *page = scratch_write(scratch, "page.md",
                                     "# Top\n[a](#top) [b](other.md#1-what-check-does-and-why)\n"
                                     "[c](https://example.org) `call[0](x)`\n"
                                     "[d](gone.md) [`e`](other.md#comment)\n");
    g_autoptr(GString) faults = g_string_new(NULL);
    list_broken_links(page, faults);
    g_autofree char *expected = g_strdup_printf("%s: gone.md\n%s: other.md#comment\n", page, page);
    assert_string_equal(faults->str, expected);
}

TEST(every_link_resolves) {
    g_auto(GStrv) pages = find_pages(SOURCE_DIR);
    g_autoptr(GString) faults = g_string_new(NULL);
    for (GStrv page = pages; *page; page++)
        list_broken_links(*page, faults);
    assert_string_equal(faults->str, "");
}

TEST(the_index_lists_every_page) {
    g_autofree char *index = read_file(SOURCE_DIR "/docs/README.md");
    g_auto(GStrv) pages = find_pages(SOURCE_DIR "/docs");
    for (GStrv page = pages; *page; page++) {
        const char *name = *page + strlen(SOURCE_DIR "/docs/");
        g_autofree char *link = g_strdup_printf("](%s)", name);
        if (!g_str_equal(name, "README.md") && !strstr(index, link))
            fail_msg("docs/README.md does not list %s", name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_file_or_heading_is_found),
        cmocka_unit_test(every_link_resolves),
        cmocka_unit_test(the_index_lists_every_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
