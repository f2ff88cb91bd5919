// docs/support.md names every instruction and call that the simulator has, and no other.
#include "sim/alu/alu_op.h"
#include "support/check.h"
#include "support/scratch.h"

extern const AluOp *const __start_alu_ops[], *const __stop_alu_ops[];

// Its header has an Invocation of its own.
const char *builtin_source_name(const char *symbol);

static GHashTable *names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

// The pattern's first group, wherever it matches.
static void add_matches(GHashTable *names, const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 1));
}

// The names in the second column of the section's table.
static GHashTable *documented(const char *heading) {
    g_autofree char *page = read_file(SOURCE_DIR "/docs/support.md");
    g_autofree char *opening = g_strdup_printf("\n## %s\n", heading);
    assert_contains(page, opening);
    g_auto(GStrv) lines = g_strsplit(strstr(page, opening) + strlen(opening), "\n", -1);
    GHashTable *names = names_new();
    for (char **line = lines; *line && !g_str_has_prefix(*line, "## "); line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "|", -1);
        if (g_strv_length(cells) > 2)
            add_matches(names, "`(\\w+)`", cells[2]);
    }
    return names;
}

static void list_missing(GString *faults, GHashTable *all, GHashTable *some, const char *verdict) {
    g_autoptr(GList) names = g_hash_table_get_keys(all);
    for (const GList *name = names; name; name = name->next)
        if (!g_hash_table_contains(some, name->data))
            g_string_append_printf(faults, "%s is %s\n", (const char *)name->data, verdict);
}

static void assert_documented(const char *heading, GHashTable *implemented) {
    g_autoptr(GHashTable) listed = documented(heading);
    g_autoptr(GString) faults = g_string_new(NULL);
    assert_true(g_hash_table_size(implemented) > 0);
    list_missing(faults, implemented, listed, "not listed");
    list_missing(faults, listed, implemented, "not implemented");
    assert_same_lines(faults->str, "");
}

TEST(the_instructions_are_those_with_a_rule_or_an_alu_operation) {
    g_autoptr(GHashTable) mnemonics = names_new();
#define RULE(mnemonic, rule) g_hash_table_add(mnemonics, g_strdup(mnemonic));
#include "sim/isa/rules.def"
#include "sim/units/rules.def"
    for (const AluOp *const *op = __start_alu_ops; op < __stop_alu_ops; op++) {
        g_autofree char *mnemonic = g_strndup((*op)->name, strcspn((*op)->name, "_"));
        if (ptx_is_opcode(mnemonic))
            g_hash_table_add(mnemonics, g_steal_pointer(&mnemonic));
    }
    assert_documented("Instructions", mnemonics);
}

TEST(the_calls_in_kernels_are_the_builtins) {
    g_autoptr(GHashTable) calls = names_new();
#define BUILTIN(symbol, function) \
    add_matches(calls, "^(\\w+?)(V2)?(_ptsz)?$", builtin_source_name(symbol));
#include "sim/builtins/builtins.def"
    assert_documented("Calls in kernels", calls);
}

// What a shim lacks is a weak symbol. Headers add the suffixes, which programs never spell.
static void assert_exports_documented(const char *heading, const char *library) {
    g_autofree char *path = g_strconcat(BUILD_DIR "/lib/cudalab/sim/", library, NULL);
    g_autofree char *symbols = NULL;
    assert_true(g_spawn_sync(NULL, (char *[]){"nm", "-D", path, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                             NULL, NULL, &symbols, NULL, NULL, NULL));
    g_autoptr(GHashTable) calls = names_new();
    add_matches(calls, " T (cu[A-Za-z0-9]+)", symbols);
    assert_documented(heading, calls);
}

TEST(the_hosts_calls_are_those_that_the_libraries_define) {
    assert_exports_documented("The runtime", "libcudart.so.12");
    assert_exports_documented("The runtime", "libcudart.so.13");
    assert_exports_documented("The driver", "libcuda.so.1");
    assert_exports_documented("cuBLAS", "libcublas.so.13");
    assert_exports_documented("cuBLASLt", "libcublasLt.so.13");
    assert_exports_documented("cuRAND", "libcudalab-curand.so");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_instructions_are_those_with_a_rule_or_an_alu_operation),
        cmocka_unit_test(the_calls_in_kernels_are_the_builtins),
        cmocka_unit_test(the_hosts_calls_are_those_that_the_libraries_define),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
