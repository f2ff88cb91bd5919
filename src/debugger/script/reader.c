#include "debugger/script/reader.h"

#include <errno.h>
#include <string.h>

#include "base/byte_order_mark.h"
#include "debugger/script/commands.h"

enum { LONGEST_LINE = 16384 };

void statement_free(void *statement) {
    Statement *own = statement;
    g_free(own->text);
    g_ptr_array_unref(own->body);
    g_ptr_array_unref(own->otherwise);
    g_free(own);
}

char *command_name(const char *text, const char **rest) {
    const size_t length = *text ? MAX(strcspn(text, " \t/(*&$\""), 1) : 0;
    *rest = text + length + strspn(text + length, " \t");
    return g_ascii_strdown(text, (gssize)length);
}

// Returns false at the end, or with an error if this is no text.
static bool read_line(FILE *file, GString *line, GError **error) {
    g_string_truncate(line, 0);
    int byte = 0;
    while (line->len <= LONGEST_LINE && (byte = getc(file)) != EOF && byte != '\n' && byte != '\r')
        g_string_append_c(line, (char)byte);
    if (byte == '\r' && (byte = getc(file)) != '\n')
        (void)ungetc(byte, file);
    if (ferror(file))
        return debug_refuse(error, "It cannot be read: %s.", g_strerror(errno));
    if (memchr(line->str, '\0', line->len))
        return debug_refuse(
            error,
            "It is not UTF-8 text. If it was saved as UTF-16 or \"Unicode\", save it as UTF-8.");
    if (line->len > LONGEST_LINE)
        return debug_refuse(error, "A command may be at most %d bytes long.", LONGEST_LINE);
    g_string_replace(line, BYTE_ORDER_MARK, "", 0);
    g_string_replace(line, "\u00A0", " ", 0);
    return byte != EOF || line->len > 0;
}

// Passes over empty lines and comments.
static char *read_text(ScriptReader *reader, const char *prompt, GError **error) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (;;) {
        reader->output->prompt(reader->prompts ? prompt : "");
        if (!read_line(reader->file, line, error))
            return NULL;
        reader->line++;
        g_autofree char *text = g_strstrip(g_utf8_make_valid(line->str, -1));
        if (*text && *text != '#')
            return g_steal_pointer(&text);
    }
}

static bool is_called(const Statement *statement, const char *name) {
    const char *rest = NULL;
    g_autofree char *own = command_name(statement->text, &rest);
    return g_str_equal(own, name);
}

// As in gdb, the end of the file ends every block.
static Statement *read_statement(ScriptReader *reader, unsigned depth, GError **error) {
    if (depth > DEEPEST_NESTING) {
        debug_refuse(error, "Blocks may lie at most %d deep.", DEEPEST_NESTING);
        return NULL;
    }
    char *text = read_text(reader, depth == 0 ? PROMPT : "> ", error);
    if (!text)
        return NULL;
    Statement *statement = g_new(Statement, 1);
    *statement = (Statement){text, reader->line, g_ptr_array_new_with_free_func(statement_free),
                             g_ptr_array_new_with_free_func(statement_free)};
    for (GPtrArray *block = script_opens_block(text) ? statement->body : NULL; block;) {
        Statement *inner = read_statement(reader, depth + 1, error);
        if (!inner || is_called(inner, "end"))
            block = NULL;
        else if (is_called(inner, "else") && is_called(statement, "if"))
            block = statement->otherwise;
        else
            g_ptr_array_add(block, g_steal_pointer(&inner));
        g_clear_pointer(&inner, statement_free);
        if (*error) {
            statement_free(statement);
            return NULL;
        }
    }
    return statement;
}

Statement *reader_next(ScriptReader *reader, GError **error) {
    GError *problem = NULL;
    Statement *statement = read_statement(reader, 0, &problem);
    if (problem)
        g_propagate_error(error, problem);
    return statement;
}
