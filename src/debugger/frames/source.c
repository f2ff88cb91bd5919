#include "debugger/frames/source.h"

#include "base/json_fields.h"
#include "sim/core/frame.h"

// Spaces take the place of comments and strings, so that lines keep their numbers.
static gboolean blank_out(const GMatchInfo *match, GString *result, void *data G_GNUC_UNUSED) {
    g_autofree char *text = g_match_info_fetch(match, 0);
    g_string_append(result, *text == '\'' ? text : g_strcanon(text, "\n", ' '));
    return FALSE;
}

static json_t *(*load_sent_sources)(void);

void source_set_loader(json_t *(*load)(void)) {
    load_sent_sources = load;
}

// The session sends the text of the files that were in the build folder, since that has been
// deleted.
static json_t *sent_sources(void) {
    static json_t *sources;
    if (!sources)
        sources = load_sent_sources();
    return sources;
}

static char *read_source(const char *path) {
    char *text = g_strdup(string_in(sent_sources(), path));
    if (!text && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

const char *source_code(const char *path) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    if (!path || place_is_in_library((SourcePlace){.file = path}))
        return NULL;
    if (!g_hash_table_contains(known, path)) {
        g_autoptr(GRegex) idle = g_regex_new(
            "//[^\\n]*|/\\*.*?\\*/|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])'",
            G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
        g_autofree char *text = read_source(path);
        g_hash_table_insert(known, (void *)path,
                            text ? g_regex_replace_eval(idle, text, -1, 0, 0, blank_out, NULL, NULL)
                                 : NULL);
    }
    return g_hash_table_lookup(known, path);
}

GPtrArray *source_all_code(void) {
    GPtrArray *all = g_ptr_array_new();
    const char *path = NULL;
    const json_t *text = NULL;
    json_object_foreach(sent_sources(), path, text)
        if (source_code(path))
            g_ptr_array_add(all, (void *)source_code(path));
    return all;
}

GMatchInfo *source_search(const char *code, const char *pattern, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *word = g_strdup_printf("\\b%s\\b", escaped);
    g_autoptr(GString) whole = g_string_new(pattern);
    g_string_replace(whole, "NAME", word, 0);
    g_autoptr(GRegex) regex = g_regex_new(whole->str, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, code, 0, &match);
    return match;
}
