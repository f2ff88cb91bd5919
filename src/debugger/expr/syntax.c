// There is one function for each rule of the grammar, with the rule as its comment. After the first
// error there is no more text, so the parser unwinds by itself.
#include "debugger/expr/syntax.h"

#include <string.h>

#include "debugger/expr/literal.h"

enum { LONGEST_EXPRESSION = 2000, DEEPEST_NESTING = 100 };

static const struct {
    const char *text;
    int precedence;
} OPERATORS[] = {
#define OPERATOR(name, text, precedence) {text, precedence},
#include "debugger/expr/operators.def"
#undef OPERATOR
};

typedef struct {
    Expression *expression;
    const char *next; // never a space
    const char *end;  // of the last token
    int nesting;
    EvalContext failure;
} ExprParser;

const char *operator_text(Operator op) {
    return OPERATORS[op].text;
}

static void advance(ExprParser *parser, size_t length) {
    parser->end = parser->next += length;
    while (g_ascii_isspace(*parser->next))
        parser->next++;
}

static bool accept(ExprParser *parser, const char *text) {
    const bool is_there = g_str_has_prefix(parser->next, text);
    if (is_there)
        advance(parser, strlen(text));
    return is_there;
}

#define FAIL(parser, ...)                                                  \
    do {                                                                   \
        eval_fail(&(parser)->failure, INSPECT_ERROR_REFUSED, __VA_ARGS__); \
        advance(parser, strlen((parser)->next));                           \
    } while (0)

static bool changes_something(const char *text) {
    const size_t length = strspn(text, "+-*/%&|^<>");
    return g_str_has_prefix(text, "++") || g_str_has_prefix(text, "--") ||
           (text[length] == '=' && text[length + 1] != '=' &&
            !(length == 1 && (*text == '<' || *text == '>')));
}

static void fail_expecting(ExprParser *parser, const char *what) {
    if (changes_something(parser->next))
        FAIL(parser, "The debugger cannot change the program's values. To compare, write ==.");
    else if (*parser->next == '\0')
        FAIL(parser, "The expression ends where %s should be.", what);
    else
        FAIL(parser, "The expression has `%.20s` where %s should be.", parser->next, what);
}

static void expect(ExprParser *parser, const char *text) {
    g_autofree char *quoted = g_strdup_printf("`%s`", text);
    if (!accept(parser, text))
        fail_expecting(parser, quoted);
}

// The node's text runs from `start` to the end of the last token read.
static ExprNode *add_node(ExprParser *parser, const char *start, ExprNode node) {
    node.start = start;
    node.length = (int)MAX(parser->end - start, 0);
    ExprNode *added = g_memdup2(&node, sizeof node);
    g_ptr_array_add(parser->expression->nodes, added);
    return added;
}

static bool starts_word(char character) {
    return g_ascii_isalpha(character) || character == '_' || (uint8_t)character >= 0x80;
}

// name = ["::"] WORD {"::" WORD}
static size_t name_length(const char *text) {
    const char *end = text;
    for (;;) {
        const bool is_qualified = g_str_has_prefix(end, "::") && starts_word(end[2]);
        if (!is_qualified && !starts_word(*end) && !(end > text && g_ascii_isdigit(*end)))
            return (size_t)(end - text);
        end += is_qualified ? 2 : 1;
    }
}

static char *parse_name(ExprParser *parser, const char *what) {
    const size_t length = name_length(parser->next);
    char *name = g_strndup(parser->next, length);
    advance(parser, length);
    if (length == 0)
        fail_expecting(parser, what);
    return name;
}

static bool starts_operand(const char *text) {
    text += strspn(text, " \t");
    return starts_word(*text) || literal_length(text) > 0 || *text == '(' || *text == '~' ||
           (*text == '!' && text[1] != '=');
}

// type = "(" name {name} ["<" ... ">"] {"*"} ["(*)"] {"[" NUMBER "]"} ")"
//
// Only the program knows whether `(T)` is a type, so it is one if nothing else could be meant.
static ExprNode *try_type(ExprParser *parser) {
    static GRegex *shape;
    if (!shape)
        shape = g_regex_new("\\(\\s*+(((?:[A-Za-z_][\\w:]*+\\s*+)++)(?:<[^()]*>)?[\\s*]*+"
                            "(?:\\(\\s*\\*\\s*\\))?(?:\\s*\\[\\s*\\d+\\s*\\])*+)\\s*\\)",
                            G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (*parser->next != '(' || !g_regex_match(shape, parser->next, 0, &match))
        return NULL;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *text = g_strstrip(g_match_info_fetch(match, 1));
    g_autofree char *words = g_strstrip(g_match_info_fetch(match, 2));
    const bool is_plainly_one = strchr(text, '*') || strchr(words, ' ') || type_built_in(words);
    if (g_str_has_prefix(words, "sizeof") ||
        (!is_plainly_one && !starts_operand(parser->next + strlen(whole))))
        return NULL;
    const char *start = parser->next;
    advance(parser, strlen(whole));
    return add_node(parser, start, (ExprNode){NODE_TYPE, .name = g_steal_pointer(&text)});
}

static ExprNode *parse_expression(ExprParser *parser);
static ExprNode *parse_unary(ExprParser *parser);

// primary = LITERAL | name | "(" expression ")"
static ExprNode *parse_primary(ExprParser *parser) {
    const char *start = parser->next;
    if (accept(parser, "(")) {
        ExprNode *inner = parse_expression(parser);
        expect(parser, ")");
        return inner;
    }
    const size_t length = literal_length(start);
    if (length == 0)
        return add_node(parser, start,
                        (ExprNode){NODE_NAME, .name = parse_name(parser, "a value")});
    g_autofree char *text = g_strndup(start, length);
    Value number = value_none();
    advance(parser, length);
    if (!literal_read(text, &number))
        FAIL(parser, "`%.40s` is not a %s that C allows.", text,
             *text == '\'' ? "character" : "number");
    return add_node(parser, start, (ExprNode){NODE_NUMBER, .number = number});
}

// postfix = primary {"[" expression "]" | ("." | "->") name}
static ExprNode *parse_postfix(ExprParser *parser) {
    const char *start = parser->next;
    for (ExprNode *node = parse_primary(parser);;) {
        if (accept(parser, "[")) {
            ExprNode *index = parse_expression(parser);
            expect(parser, "]");
            node = add_node(parser, start, (ExprNode){NODE_INDEX, .operands = {node, index}});
        } else if (accept(parser, ".") || accept(parser, "->")) {
            char *name = parse_name(parser, "a member's name");
            node =
                add_node(parser, start, (ExprNode){NODE_MEMBER, .operands = {node}, .name = name});
        } else if (*parser->next == '(') {
            FAIL(parser, "The debugger cannot call functions, such as `%.*s`.", node->length,
                 node->start);
        } else {
            return node;
        }
    }
}

// -1 for none.
static int operator_at(const char *text) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS) && !changes_something(text); i++)
        if (g_str_has_prefix(text, OPERATORS[i].text))
            return (int)i;
    return -1;
}

// prefixed = ("+" | "-" | "*" | "&" | "!" | "~" | type) unary | "sizeof" (type | unary) | postfix
static ExprNode *parse_prefixed(ExprParser *parser) {
    const char *start = parser->next;
    const int op = operator_at(start);
    if (op >= 0 && strchr("+-*&!~", *start) && strlen(OPERATORS[op].text) == 1) {
        advance(parser, 1);
        ExprNode *operand = parse_unary(parser);
        return add_node(parser, start, (ExprNode){NODE_UNARY, op, .operands = {operand}});
    }
    const bool measures = name_length(start) == strlen("sizeof") && accept(parser, "sizeof");
    ExprNode *type = try_type(parser);
    if (!measures && !type)
        return parse_postfix(parser);
    ExprNode *operand = measures && type ? type : parse_unary(parser);
    return add_node(parser, start,
                    measures ? (ExprNode){NODE_SIZEOF, .operands = {operand}}
                             : (ExprNode){NODE_CAST, .operands = {type, operand}});
}

static ExprNode *parse_nested(ExprParser *parser, ExprNode *(*rule)(ExprParser *parser)) {
    if (++parser->nesting > DEEPEST_NESTING)
        FAIL(parser, "The expression nests more than %d deep.", DEEPEST_NESTING);
    ExprNode *node = rule(parser);
    parser->nesting--;
    return node;
}

// unary = prefixed
static ExprNode *parse_unary(ExprParser *parser) {
    return parse_nested(parser, parse_prefixed);
}

// binary = unary {OPERATOR unary}, of the operators that bind at least so tightly
static ExprNode *parse_binary(ExprParser *parser, int precedence) {
    const char *start = parser->next;
    ExprNode *node = parse_unary(parser);
    for (int op = 0;
         (op = operator_at(parser->next)) >= 0 && OPERATORS[op].precedence >= precedence;) {
        advance(parser, strlen(OPERATORS[op].text));
        ExprNode *right = parse_binary(parser, OPERATORS[op].precedence + 1);
        node = add_node(parser, start, (ExprNode){NODE_BINARY, op, .operands = {node, right}});
    }
    return node;
}

// conditional = binary ["?" expression ":" conditional]
static ExprNode *parse_conditional(ExprParser *parser) {
    const char *start = parser->next;
    ExprNode *test = parse_binary(parser, 1);
    if (!accept(parser, "?"))
        return test;
    ExprNode *yes = parse_nested(parser, parse_expression);
    expect(parser, ":");
    ExprNode *no = parse_nested(parser, parse_conditional);
    return add_node(parser, start, (ExprNode){NODE_CONDITIONAL, .operands = {test, yes, no}});
}

// expression = conditional {"," conditional}
static ExprNode *parse_expression(ExprParser *parser) {
    const char *start = parser->next;
    ExprNode *node = parse_conditional(parser);
    while (accept(parser, ",")) {
        ExprNode *right = parse_conditional(parser);
        node = add_node(parser, start,
                        (ExprNode){NODE_BINARY, OPERATOR_COMMA, .operands = {node, right}});
    }
    return node;
}

static void node_free(void *node) {
    g_free(((ExprNode *)node)->name);
    expression_free(((ExprNode *)node)->definition);
    g_free(node);
}

Expression *expression_parse(const char *text, GError **error) {
    g_autoptr(Expression) expression = g_new0(Expression, 1);
    expression->text = g_strdup(text);
    expression->nodes = g_ptr_array_new_with_free_func(node_free);
    ExprParser parser = {expression, .next = expression->text};
    advance(&parser, 0);
    if (*parser.next == '\0')
        FAIL(&parser, "The expression is empty.");
    if (strlen(text) > LONGEST_EXPRESSION)
        FAIL(&parser, "The expression is longer than %d characters.", LONGEST_EXPRESSION);
    expression->root = parse_expression(&parser);
    if (*parser.next != '\0')
        fail_expecting(&parser, "an operator");
    if (!parser.failure.error)
        return g_steal_pointer(&expression);
    g_propagate_error(error, parser.failure.error);
    return NULL;
}

void expression_free(Expression *expression) {
    if (!expression)
        return;
    g_ptr_array_unref(expression->nodes);
    g_free(expression->text);
    g_free(expression);
}

char *expression_as_operand(const char *text) {
    g_autoptr(Expression) expression = expression_parse(text, NULL);
    const ExprNode *root = expression ? expression->root : NULL;
    if (root && (root->kind == NODE_NAME || root->kind == NODE_INDEX || root->kind == NODE_MEMBER))
        return g_strndup(root->start, (gsize)root->length);
    return g_strdup_printf("(%s)", text);
}
