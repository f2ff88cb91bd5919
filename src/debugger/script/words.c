// Reads the words of a command.
#include <inttypes.h>
#include <string.h>

#include "debugger/script/commands.h"

#define SPACES " \t"

bool script_usage_error(const ScriptCommand *command, GError **error) {
    return debug_refuse(error, "The command is written \"%s%s%s\".", command->name,
                        *command->operands ? " " : "", command->operands);
}

void script_say(const ScriptState *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    script->output->print_lines(bytes);
}

char *take_word(const char **rest) {
    const size_t length = strcspn(*rest, SPACES);
    char *word = g_strndup(*rest, length);
    *rest += length + strspn(*rest + length, SPACES);
    return word;
}

bool take_keyword(const char **rest, const char *keyword) {
    const size_t length = strlen(keyword);
    if (g_ascii_strncasecmp(*rest, keyword, length) != 0 || !strchr(SPACES "(", (*rest)[length]))
        return false;
    *rest += length + strspn(*rest + length, SPACES);
    return true;
}

size_t take_triple(const char **rest, uint32_t triple[static 3]) {
    g_autoptr(GRegex) pattern = g_regex_new(
        "^\\(?\\s*(\\d{1,9})(?:\\s*,\\s*(\\d{1,9}))?(?:\\s*,\\s*(\\d{1,9}))?\\b\\s*\\)?\\s*",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, *rest, 0, &match))
        return 0;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const size_t count = g_strv_length(parts) - 1;
    for (size_t axis = 0; axis < 3; axis++)
        triple[axis] = axis < count ? (uint32_t)g_ascii_strtoull(parts[axis + 1], NULL, 10) : 0;
    *rest += strlen(parts[0]);
    return count;
}

bool parse_number(const char *text, uint64_t lowest, uint64_t highest, uint64_t *number,
                  GError **error) {
    return g_ascii_string_to_unsigned(text, 10, lowest, highest, number, NULL) ||
           debug_refuse(error, "Expected a number from %" PRIu64 " to %" PRIu64 ", not \"%s\".",
                        lowest, highest, text);
}
