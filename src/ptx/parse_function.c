// The rules for kernels and functions: their headings, declarations, labels and line information.
#include "ptx/flow.h"
#include "ptx/parser.h"

enum { MAX_REGISTERS = 1 << 22 };

static void parse_block(PtxParser *parser);

// registers = ".reg" type NAME ["<" INTEGER ">"] {"," NAME ["<" INTEGER ">"]} ";"
static void parse_registers(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    GByteArray *registers = parser->function->registers;
    if (lexer_at(lexer, ".v2") || lexer_at(lexer, ".v4"))
        lexer_unsupported(lexer, "vector registers");
    const guint8 type = (guint8)parse_type(parser);
    do {
        const char *name = parse_name(parser);
        const uint32_t first = registers->len;
        uint32_t count = 1;
        const bool is_range = lexer_accept(lexer, "<");
        if (is_range) {
            count =
                (uint32_t)lexer_expect_integer(lexer, MAX_REGISTERS - MIN(first, MAX_REGISTERS));
            lexer_expect(lexer, ">");
            scopes_bind_range(parser->scopes, name, first, count);
        } else {
            scopes_bind(parser->scopes, name,
                        (PtxOperand){.kind = PTX_OPERAND_REGISTER, .index = first});
        }
        const PtxRegisterName declared = {name, first, is_range ? count : 0};
        if (count > 0)
            g_array_append_val(parser->function->register_names, declared);
        for (uint32_t i = 0; i < count; i++)
            g_byte_array_append(registers, &type, 1);
    } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ";");
}

// position = INTEGER INTEGER INTEGER, which are the file, the line and the column
static PtxLocation parse_position(PtxParser *parser, void **key) {
    const uint64_t file = lexer_expect_integer(parser->lexer, UINT32_MAX);
    const uint64_t line = lexer_expect_integer(parser->lexer, UINT32_MAX);
    const uint64_t column = lexer_expect_integer(parser->lexer, UINT32_MAX);
    *key = GSIZE_TO_POINTER(file << 48 ^ line << 20 ^ column);
    return (PtxLocation){.file = (uint32_t)file, .line = (uint32_t)line};
}

// location = ".loc" position ["," "function_name" NAME offset "," "inlined_at" position]
static void parse_location(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    void *key = NULL;
    PtxLocation location = parse_position(parser, &key);
    if (lexer_accept(lexer, ",")) {
        lexer_skip_past(lexer, ',');
        lexer_expect(lexer, "inlined_at");
        // The caller's own .loc came earlier, and says where the caller was inlined in turn.
        void *caller_key = NULL;
        const PtxLocation caller = parse_position(parser, &caller_key);
        location.inlined_at = g_hash_table_lookup(parser->locations, caller_key);
        if (!location.inlined_at)
            location.inlined_at = ptx_module_keep(parser->module, &caller, sizeof caller);
    }
    PtxLocation *kept = ptx_module_keep(parser->module, &location, sizeof location);
    g_hash_table_insert(parser->locations, key, kept);
    // Line 0 marks code that the compiler made up; the line before it is the best guess.
    parser->is_synthetic = location.line == 0;
    if (!parser->is_synthetic)
        parser->location = kept;
}

// labelled = NAME ":" [".branchtargets" operands ";" | ".callprototype" ... ";"]
static void parse_label(PtxParser *parser, const char *name) {
    PtxLexer *lexer = parser->lexer;
    PtxFunction *function = parser->function;
    scopes_bind(parser->scopes, name,
                (PtxOperand){.kind = PTX_OPERAND_LABEL, .index = function->labels->len});
    g_array_append_val(function->labels, function->instructions->len);
    g_ptr_array_add(function->label_names, (char *)name);

    if (lexer_accept(lexer, PTX_BRANCH_TARGETS))
        parse_instruction(parser, NULL, PTX_BRANCH_TARGETS);
    else if (lexer_accept(lexer, ".callprototype") || lexer_accept(lexer, ".calltargets"))
        lexer_skip_past(lexer, ';');
}

// statement = block | registers | location | pragma | variable ";" | labelled | instruction
static void parse_statement(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    if (lexer_at(lexer, "{")) {
        parse_block(parser);
    } else if (lexer_accept(lexer, ".reg")) {
        parse_registers(parser);
    } else if (lexer_accept(lexer, ".loc")) {
        parse_location(parser);
    } else if (lexer_at(lexer, ".pragma") || lexer_at(lexer, ";")) {
        parser->after_pragma |= lexer_at(lexer, ".pragma");
        lexer_skip_past(lexer, ';');
    } else if (lexer->kind == TOKEN_DIRECTIVE) {
        parse_variable(parser, PTX_INTERNAL, parser->function->variables);
        lexer_expect(lexer, ";");
    } else {
        const PtxOperand *guard = parse_guard(parser);
        const char *name = parse_name(parser);
        if (!guard && lexer_accept(lexer, ":"))
            parse_label(parser, name);
        else if (ptx_is_opcode(name))
            parse_instruction(parser, guard, name);
        else
            lexer_fail(lexer, "'%.40s' is not an instruction", name);
    }
}

// Resolves the references from `first` on whose labels are now in scope. The rest stay, for the
// blocks around this one.
static void resolve_forward_references(PtxParser *parser, guint first) {
    GArray *references = parser->forward_references;
    uint32_t *labels = (uint32_t *)parser->function->labels->data;
    for (guint i = references->len; i-- > first;) {
        const ForwardReference reference = g_array_index(references, ForwardReference, i);
        PtxOperand meaning;
        if (scopes_find(parser->scopes, reference.name, &meaning) &&
            meaning.kind == PTX_OPERAND_LABEL) {
            labels[reference.label] = labels[meaning.index];
            g_array_remove_index_fast(references, i);
        }
    }
}

// block = "{" {statement} "}"
static void parse_block(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    const guint first_reference = parser->forward_references->len;
    lexer_expect(lexer, "{");
    parser_enter(parser);
    scopes_open(parser->scopes);
    while (lexer->kind != TOKEN_END && !lexer_at(lexer, "}"))
        parse_statement(parser);
    resolve_forward_references(parser, first_reference);
    scopes_close(parser->scopes);
    parser_leave(parser);
    lexer_expect(lexer, "}");
}

// parameters = ["(" [variable {"," variable}] ")"]
static void parse_parameters(PtxParser *parser, GPtrArray *into) {
    PtxLexer *lexer = parser->lexer;
    if (!lexer_accept(lexer, "(") || lexer_accept(lexer, ")"))
        return;
    do {
        if (lexer_at(lexer, ".reg"))
            lexer_unsupported(lexer, "parameters in registers");
        if (!lexer_at(lexer, ".param"))
            lexer_expect(lexer, ".param");
        parse_variable(parser, PTX_INTERNAL, into);
    } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ")");
}

// shape = INTEGER ["," INTEGER ["," INTEGER]]
static void parse_shape(PtxParser *parser, uint32_t shape[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const bool given = axis == 0 || lexer_accept(parser->lexer, ",");
        shape[axis] = given ? (uint32_t)lexer_expect_integer(parser->lexer, UINT16_MAX) : 1;
    }
}

// tuning = {".maxntid" shape | ".reqntid" shape | ".pragma" ... ";" | DIRECTIVE [shape]}
static void parse_tuning(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    PtxFunction *function = parser->function;
    uint32_t shape[3];
    while (lexer->kind == TOKEN_DIRECTIVE) {
        if (lexer_accept(lexer, ".maxntid")) {
            parse_shape(parser, shape);
            function->max_threads = (uint64_t)shape[0] * shape[1] * shape[2];
        } else if (lexer_accept(lexer, ".reqntid")) {
            parse_shape(parser, function->required_block);
        } else if (lexer_accept(lexer, ".pragma")) {
            lexer_skip_past(lexer, ';');
        } else {
            function->uses_clusters |=
                lexer_at(lexer, ".explicitcluster") || lexer_at(lexer, ".reqnctapercluster");
            lexer_advance(lexer);
            if (lexer->kind == TOKEN_INTEGER)
                parse_shape(parser, shape);
        }
    }
}

// function = (".entry" | ".func" parameters) NAME parameters tuning (";" | block)
void parse_function(PtxParser *parser, PtxLinkage linkage) {
    PtxLexer *lexer = parser->lexer;
    PtxFunction *function = ptx_function_new();
    g_ptr_array_add(parser->module->functions, function);
    parser->function = function;
    parser->location = NULL;
    parser->is_synthetic = false;
    function->linkage = linkage;
    function->is_kernel = lexer_accept(lexer, ".entry");
    if (!function->is_kernel)
        lexer_expect(lexer, ".func");

    // The name outlives the parameters, and is in scope inside the body too.
    scopes_open(parser->scopes);
    parse_parameters(parser, function->results);
    function->name = parse_name(parser);
    const PtxOperand itself = {.kind = PTX_OPERAND_FUNCTION, .name = function->name};
    scopes_bind(parser->scopes, function->name, itself);
    parse_parameters(parser, function->parameters);
    parse_tuning(parser);
    function->has_body = !lexer_accept(lexer, ";");
    if (function->has_body)
        parse_block(parser);
    scopes_close(parser->scopes);
    scopes_bind(parser->scopes, function->name, itself);

    if (parser->forward_references->len > 0) {
        const ForwardReference unknown =
            g_array_index(parser->forward_references, ForwardReference, 0);
        lexer->line = unknown.line;
        lexer_fail(lexer, "'%.40s' is not declared", unknown.name);
    }
    if (!lexer->error && parser->location)
        ptx_mark_joins(function);
    g_hash_table_remove_all(parser->locations);
}
