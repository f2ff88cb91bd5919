// The rules for a whole PTX text, and the small ones that the other rules share.
#include "ptx/parser.h"

#include <string.h>

void parser_enter(PtxParser *parser) {
    if (++parser->nesting > PTX_MAX_NESTING)
        lexer_fail(parser->lexer, "brackets nest more than %d deep", PTX_MAX_NESTING);
}

void parser_leave(PtxParser *parser) {
    parser->nesting--;
}

PtxSpace parser_space(const PtxParser *parser) {
    const PtxLexer *lexer = parser->lexer;
    return lexer->kind == TOKEN_DIRECTIVE ? ptx_space_named(lexer->text->str + 1) : PTX_GENERIC;
}

const char *parse_name(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    if (lexer->kind != TOKEN_NAME)
        lexer_fail(lexer, "expected a name but found '%.40s'", lexer->text->str);
    const char *name = g_string_chunk_insert_const(parser->module->strings, lexer->text->str);
    lexer_advance(lexer);
    return name;
}

// type = ".b32" | ".f64" | ...
PtxType parse_type(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    const PtxType type =
        lexer->kind == TOKEN_DIRECTIVE ? ptx_type_named(lexer->text->str + 1) : PTX_NO_TYPE;
    if (lexer_at(lexer, ".texref") || lexer_at(lexer, ".surfref") || lexer_at(lexer, ".samplerref"))
        lexer_unsupported(lexer, "texture and surface references");
    if (type == PTX_NO_TYPE)
        lexer_fail(lexer, "expected a type but found '%.40s'", lexer->text->str);
    lexer_advance(lexer);
    return type;
}

// version = ".version" DOUBLE
static void parse_version(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    lexer_expect(lexer, ".version");
    double version = 0;
    memcpy(&version, &lexer->bits, sizeof version);
    if (lexer->kind == TOKEN_DOUBLE && version >= 0 && version < 1000)
        parser->module->version = (uint32_t)(version * 10 + 0.5);
    else
        lexer_fail(lexer, "'%.40s' is not a version", lexer->text->str);
    lexer_advance(lexer);
}

// target = ".target" NAME {"," NAME}
static void parse_target(PtxParser *parser) {
    lexer_expect(parser->lexer, ".target");
    do {
        const char *name = parse_name(parser);
        if (g_str_has_prefix(name, "sm_"))
            parser->module->architecture = (uint32_t)g_ascii_strtoull(name + 3, NULL, 10);
        parser->module->is_debug |= g_str_equal(name, "debug");
    } while (lexer_accept(parser->lexer, ","));
}

// file = ".file" INTEGER STRING {"," INTEGER}
static void parse_file(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    const guint number = (guint)lexer_expect_integer(lexer, UINT32_MAX);
    if (lexer->kind != TOKEN_STRING || g_str_has_suffix(lexer->text->str, "\\") ||
        strlen(lexer->text->str) != lexer->text->len)
        lexer_fail(lexer, "expected a file's name in quotes");
    g_hash_table_insert(parser->module->files, GUINT_TO_POINTER(number),
                        g_strcompress(lexer->text->str));
    lexer_advance(lexer);
    while (lexer_accept(lexer, ","))
        lexer_expect_integer(lexer, UINT64_MAX);
}

// linkage = [".visible" | ".weak" | ".common" | ".extern"]
static PtxLinkage parse_linkage(PtxParser *parser) {
    if (lexer_accept(parser->lexer, ".visible"))
        return PTX_VISIBLE;
    if (lexer_accept(parser->lexer, ".weak") || lexer_accept(parser->lexer, ".common"))
        return PTX_WEAK;
    return lexer_accept(parser->lexer, ".extern") ? PTX_EXTERN : PTX_INTERNAL;
}

// declaration = linkage (variable ";" | function)
static void parse_declaration(PtxParser *parser) {
    const PtxLinkage linkage = parse_linkage(parser);
    if (parser_space(parser) == PTX_GENERIC) {
        parse_function(parser, linkage);
        return;
    }
    parse_variable(parser, linkage, parser->module->variables);
    lexer_expect(parser->lexer, ";");
}

// section = ".section" name "{" text "}"
static void parse_section(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    char *name = g_strdup(lexer->text->str);
    lexer_advance(lexer);
    const char *end = memchr(lexer->next, '}', (size_t)(lexer->end - lexer->next));
    g_hash_table_insert(parser->module->sections, name,
                        g_strndup(lexer->next, end ? (size_t)(end - lexer->next) : 0));
    lexer_skip_past(lexer, '}');
}

// module = version target {".address_size" "64" | file | section | pragma | declaration}
static void parse_module(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    parse_version(parser);
    parse_target(parser);
    while (lexer->kind != TOKEN_END) {
        if (lexer_accept(lexer, ".address_size"))
            lexer_expect(lexer, "64");
        else if (lexer_accept(lexer, ".file"))
            parse_file(parser);
        else if (lexer_accept(lexer, ".section"))
            parse_section(parser);
        else if (lexer_accept(lexer, ".pragma"))
            lexer_skip_past(lexer, ';');
        else if (lexer_at(lexer, ".alias"))
            lexer_unsupported(lexer, "aliases of functions");
        else
            parse_declaration(parser);
    }
}

PtxModule *ptx_parse(const char *text, size_t length, GError **error) {
    PtxLexer lexer;
    lexer_start(&lexer, text, length);
    const bool is_ptx = lexer_at(&lexer, ".version");

    PtxParser parser = {
        .lexer = &lexer,
        .module = ptx_module_new(),
        .scopes = scopes_new(),
        .forward_references = g_array_new(FALSE, FALSE, sizeof(ForwardReference)),
        .locations = g_hash_table_new(NULL, NULL),
    };
    parse_module(&parser);
    scopes_free(parser.scopes);
    g_array_unref(parser.forward_references);
    g_hash_table_unref(parser.locations);

    if (lexer.error) {
        if (!is_ptx)
            lexer.error->code = PTX_ERROR_NOT_PTX;
        g_propagate_error(error, g_steal_pointer(&lexer.error));
        g_clear_pointer(&parser.module, ptx_module_free);
    }
    lexer_clear(&lexer);
    return parser.module;
}
