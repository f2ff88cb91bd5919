// Turns a kernel's or a variable's symbol back into the name that the source gives it.
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "wire/report.h"

// The C++ runtime's demangler, which has no C header.
char *cxa_demangle(const char *symbol, char *buffer, size_t *length,
                   int *status) __asm__("__cxa_demangle");

// With -rdc, a static symbol S becomes "__nv_static_N_", N characters that name its file, "_", S.
static const char *skip_file_prefix(const char *symbol) {
    static const char prefix[] = "__nv_static_";
    if (!g_str_has_prefix(symbol, prefix))
        return symbol;
    char *file = NULL;
    const size_t length = strtoul(symbol + strlen(prefix), &file, 10);
    return length < strlen(file) && length + 2 < strlen(file) ? file + length + 2 : symbol;
}

static int nesting_of(char character) {
    return (strchr("<({[", character) != NULL) - (strchr(">)}]", character) != NULL);
}

// Where the parameters begin, before any "const" that follows them; or else the end.
static const char *parameters_of(const char *declaration) {
    const char *at = strrchr(declaration, ')');
    if (!at || strpbrk(at, ":>"))
        return declaration + strlen(declaration);
    for (int depth = 1; depth > 0 && at > declaration;) {
        at--;
        depth += (*at == ')') - (*at == '(');
    }
    return at;
}

// Cuts "void sum<unsigned int>(int*)" down to what lies between the last space that no bracket
// encloses and the parameters. An operator's name may have spaces and odd brackets of its own.
static char *bare_name(const char *declaration) {
    const char *start = declaration;
    const char *end = parameters_of(declaration);
    const char *owner_end = NULL; // of the function that it is declared in
    int depth = 0;
    for (const char *at = declaration; at < end; at++) {
        if (depth == 0 && g_str_has_prefix(at, "operator") && !g_ascii_isalnum(at[8]))
            break;
        if (depth == 0 && owner_end && g_str_has_prefix(at, "::{lambda("))
            return g_strdup_printf("%.*s::lambda", (int)(owner_end - start), start);
        if (depth == 0 && !owner_end && *at == ' ')
            start = at + 1;
        if (depth == 0 && !owner_end && *at == '(')
            owner_end = at;
        depth += nesting_of(*at);
    }
    return start < end ? g_strndup(start, (gsize)(end - start)) : g_strdup(declaration);
}

// The names of CUB's and Thrust's kernels run to thousands of characters. The last word outside the
// template arguments says what one does, or where Thrust wraps it in an agent, the agent's does.
static char *short_library_name(const char *name) {
    static const char AGENT[] = "::_kernel_agent<";
    const char *agent = strstr(name, AGENT);
    const char *word = name;
    int depth = 0;
    for (const char *at = agent ? agent + strlen(AGENT) : name;
         *at && depth >= 0 && !(depth == 0 && *at == ','); at++) {
        if (depth == 0 && *at == ':')
            word = at + 1;
        depth += nesting_of(*at);
    }
    return g_strdup_printf("%.*s::%.*s", (int)strcspn(name, ":"), name, (int)strcspn(word, "<>,("),
                           word);
}

char *wire_demangle(const char *symbol) {
    symbol = skip_file_prefix(symbol);
    // Without the test, a C name such as "f" would be read as a type.
    char *demangled =
        g_str_has_prefix(symbol, "_Z") ? cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!demangled)
        return g_strdup(symbol);

    g_autoptr(GString) declaration = g_string_new(demangled);
    free(demangled);
    g_string_replace(declaration, "(anonymous namespace)::", "", 0);
    g_autofree char *name = bare_name(declaration->str);
    const bool is_librarys = g_str_has_prefix(name, "cub::") || g_str_has_prefix(name, "thrust::");
    return is_librarys ? short_library_name(name) : g_steal_pointer(&name);
}
