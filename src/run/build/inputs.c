#include "run/build/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "run/build/stage.h"

#define COMPILER_LIST "/compiler.d"
#define LINKER_LIST "/linker.d"

// nvcc's own -MD keeps the list of one source only. GCC appends to this file each time it runs.
void inputs_request(const char *scratch, GStrvBuilder *arguments, GStrvBuilder *variables) {
    g_autofree char *variable = g_strconcat("SUNPRO_DEPENDENCIES=", scratch, COMPILER_LIST, NULL);
    g_strv_builder_add(variables, variable);
    g_autofree char *flag = g_strconcat("-Xlinker=--dependency-file=", scratch, LINKER_LIST, NULL);
    g_strv_builder_add(arguments, flag);
}

// Words end at white space. "\ " and "\#" are those characters, "$$" is a dollar, and a backslash
// at the end of a line joins it to the next. The word before a colon is a target.
void inputs_parse_rules(const char *rules, GPtrArray *paths) {
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *at = rules;; at++) {
        const bool escaped =
            (at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$');
        if (escaped) {
            g_string_append_c(word, *++at);
        } else if (*at && !g_ascii_isspace(*at) && !(at[0] == '\\' && at[1] == '\n')) {
            g_string_append_c(word, *at);
        } else {
            if (word->len > 0 && word->str[word->len - 1] != ':')
                g_ptr_array_add(paths, g_strdup(word->str));
            g_string_truncate(word, 0);
        }
        if (!*at)
            return;
    }
}

// The linker escapes nothing, but gives each input a line "PATH:" of its own, after the first rule.
static void parse_linker_list(const char *list, GPtrArray *paths) {
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_suffix(*line, ":"))
            g_ptr_array_add(paths, g_strndup(*line, strlen(*line) - 1));
}

static bool read_list(const char *scratch, const char *name,
                      void (*parse)(const char *, GPtrArray *), GPtrArray *paths) {
    g_autofree char *path = g_strconcat(scratch, name, NULL);
    g_autofree char *list = NULL;
    if (!g_file_get_contents(path, &list, NULL, NULL))
        return false;
    parse(list, paths);
    return true;
}

// Returns "" for a file that cannot be read.
static char *hash_file(const char *path) {
    g_autofree char *contents = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &contents, &size, NULL))
        return g_strdup("");
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)contents, size);
}

// The staged copies are part of the build's key already.
static bool is_input(const BuildJob *job, const char *scratch, const char *path) {
    if (!stage_is_user_file(job->toolkit, scratch, path))
        return false;
    g_autofree char *real = realpath(path, NULL);
    return !real || !g_str_has_prefix(real, scratch);
}

static bool changed_since(const char *path, struct timespec start) {
    struct stat status;
    return stat(path, &status) < 0 || status.st_ctim.tv_sec > start.tv_sec ||
           (status.st_ctim.tv_sec == start.tv_sec && status.st_ctim.tv_nsec > start.tv_nsec);
}

GVariant *inputs_collect(const BuildJob *job, const char *scratch, GStrv flags,
                         struct timespec start) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!read_list(scratch, COMPILER_LIST, inputs_parse_rules, paths) && job->on_disk)
        return NULL;
    read_list(scratch, LINKER_LIST, parse_linker_list, paths);
    for (char **flag = flags; *flag && job->on_disk; flag++) // another source, or a file of options
        if (g_file_test(*flag, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_strdup(*flag));

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GVariantBuilder) inputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(INPUTS_TYPE));
    for (guint i = 0; i < paths->len; i++) {
        if (!g_hash_table_add(seen, paths->pdata[i]) || !is_input(job, scratch, paths->pdata[i]))
            continue;
        g_autofree char *path = stage_translate(job->sources, scratch, paths->pdata[i]);
        g_autofree char *hash = hash_file(path);
        if (changed_since(path, start))
            return NULL;
        g_variant_builder_add(&inputs, "(^ays)", path, hash);
    }
    return g_variant_ref_sink(g_variant_builder_end(&inputs));
}

bool inputs_unchanged(GVariant *inputs) {
    GVariantIter each;
    g_variant_iter_init(&each, inputs);
    for (const char *path, *before; g_variant_iter_next(&each, "(^&ay&s)", &path, &before);) {
        g_autofree char *now = hash_file(path);
        if (strcmp(now, before) != 0)
            return false;
    }
    return true;
}
