// The PTX parser: what it makes of good text, and what it says of bad.
#include "ptx/print.h"
#include "support/check.h"

#define HEAD ".version 8.4\n.target sm_90, debug\n.address_size 64\n"

static const char SAMPLE[] =
    HEAD ".extern .func (.param .b32 result) helper (.param .b64 argument);\n"
         ".global .align 4 .f32 weights[4] = {1.5, 0f40000000, -1e1};\n"
         ".visible .global .align 8 .u64 table[] = {helper, generic(weights)+4};\n"
         ".extern .shared .align 16 .b8 tile[];\n"
         ".visible .entry scale(.param .u64 .ptr .global .align 4 data) .maxntid 16, 8 {\n"
         "  .reg .pred %p<2>; .reg .b32 %r<4>; .reg .b64 %rd<2>;\n"
         "  .loc 1 7 3\n"
         "  ld.param.u64 %rd1, [data]; /* a comment\n over two lines */\n"
         "  .loc 2 90 1, function_name $name, inlined_at 1 7 3\n"
         "  { .reg.b32 %r1; mov.u32 %r1, %tid.x; @!%p1 bra done; }\n"
         "  ld.global.L1::no_allocate.v2.u32 {%r1, _}, [%rd1+-8];\n"
         "  shfl.sync.up.b32 %r2|%p0, %r1, 0x1F, 010, -1; // another\n"
         "done: ret;\n"
         "}\n"
         ".file 1 \"caf\\303\\251.cu\"\n"
         ".section .debug_str { $name: .b8 102, 0 }\n";

static PtxModule *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    PtxModule *module = ptx_parse(text, strlen(text), &error);
    assert_no_error(error);
    return module;
}

static const PtxInstruction *instruction_at(const PtxModule *module, guint index) {
    const PtxFunction *kernel = module->functions->pdata[1];
    return &g_array_index(kernel->instructions, PtxInstruction, index);
}

TEST(variables_get_their_sizes_and_first_values) {
    g_autoptr(PtxModule) module = parse(SAMPLE);
    const PtxVariable *weights = module->variables->pdata[0];
    const PtxVariable *table = module->variables->pdata[1];
    const PtxVariable *tile = module->variables->pdata[2];
    const float values[] = {1.5F, 2, -10};
    assert_int_equal(module->version, 84);
    assert_int_equal(module->architecture, 90);
    assert_int_equal(weights->size, 16);
    assert_int_equal(weights->initial->len, sizeof values);
    assert_memory_equal(weights->initial->data, values, sizeof values);

    const PtxRelocation second = g_array_index(table->relocations, PtxRelocation, 1);
    assert_int_equal(table->size, 16);
    assert_string_equal(second.symbol, "weights");
    assert_int_equal(second.offset, 8);
    assert_int_equal(second.addend, 4);
    assert_true(tile->size == 0 && tile->space == PTX_SHARED && tile->alignment == 16);
}

TEST(names_resolve_by_scope_and_labels_forwards) {
    g_autoptr(PtxModule) module = parse(SAMPLE);
    const PtxFunction *kernel = module->functions->pdata[1];
    const PtxInstruction *inner = instruction_at(module, 1);
    const PtxInstruction *branch = instruction_at(module, 2);
    const PtxInstruction *load = instruction_at(module, 3);
    const PtxInstruction *shuffle = instruction_at(module, 4);
    assert_int_equal(kernel->max_threads, 128);
    assert_int_equal(inner->operands[0].index, 8);
    assert_string_equal(inner->operands[1].name, "%tid.x");
    assert_true(branch->guard->negated);
    assert_int_equal(g_array_index(kernel->labels, uint32_t, branch->operands[0].index), 5);
    assert_string_equal(load->opcode, "ld.global.L1::no_allocate.v2.u32");
    assert_int_equal(load->operands[0].items[0].index, 3);
    assert_int_equal(load->operands[0].items[1].kind, PTX_OPERAND_SINK);
    assert_int_equal(load->operands[1].items[0].offset, -8);
    assert_int_equal(shuffle->operands[0].kind, PTX_OPERAND_PAIR);
    assert_int_equal(shuffle->operands[2].bits, 31);
    assert_int_equal(shuffle->operands[3].bits, 8);
    assert_int_equal(shuffle->operands[4].bits, UINT64_MAX);
}

TEST(instructions_keep_their_lines_with_either_line_ending) {
    g_autoptr(GString) text = g_string_new(SAMPLE);
    for (int pass = 0; pass < 2; pass++, g_string_replace(text, "\n", "\r\n", 0)) {
        g_autoptr(PtxModule) module = parse(text->str);
        const PtxInstruction *inlined = instruction_at(module, 1);
        assert_int_equal(inlined->ptx_line, 14);
        assert_int_equal(inlined->location->line, 90);
        assert_int_equal(inlined->location->inlined_at->line, 7);
        assert_string_equal(ptx_file_path(module, inlined->location->inlined_at), "café.cu");
    }
}

static void assert_refused(const char *text, PtxError code, const char *message) {
    g_autoptr(GError) error = NULL;
    assert_null(ptx_parse(text, strlen(text), &error));
    assert_int_equal(error->code, code);
    assert_contains(error->message, message);
}

TEST(mistakes_are_named_with_their_line) {
    assert_refused("", PTX_ERROR_NOT_PTX, "line 1: expected '.version'");
    assert_refused(HEAD ".entry k() {\nstow.u32 1;\n}", PTX_ERROR_SYNTAX,
                   "line 5: 'stow.u32' is not an instruction");
    assert_refused(HEAD ".entry k() { .reg .b32 %r<2>; mov.b32 %r2, 0; }", PTX_ERROR_SYNTAX,
                   "'%r2' is not declared");
    assert_refused(HEAD ".entry k() { bra in; { in: ret; } }", PTX_ERROR_SYNTAX,
                   "'in' is not declared");
    assert_refused(HEAD ".entry k() { ret;", PTX_ERROR_SYNTAX, "expected '}'");
    assert_refused(HEAD ".global .u8 a[1] = {1, 2};", PTX_ERROR_SYNTAX,
                   "more values than elements");
    assert_refused(HEAD ".global .u8 a[99999999][99999999];", PTX_ERROR_SYNTAX,
                   "a whole number up to");
    assert_refused(HEAD ".global .u64 a = 99999999999999999999;", PTX_ERROR_SYNTAX,
                   "is not a number");

    g_autofree char *braces = g_strnfill(100000, '{');
    g_autofree char *deep = g_strconcat(HEAD ".entry k() ", braces, NULL);
    assert_refused(deep, PTX_ERROR_SYNTAX, "nest more than");
}

TEST(an_undeclared_name_is_blamed_on_its_own_line) {
    assert_refused(HEAD ".entry k() {\nbra away;\n}\n\n", PTX_ERROR_SYNTAX,
                   "line 5: 'away' is not declared");
}

TEST(good_text_that_is_beyond_the_parser_is_not_called_wrong) {
    assert_refused(HEAD ".entry k() { .reg .v2 .f32 v; }", PTX_ERROR_UNSUPPORTED,
                   "line 4: vector registers");
    assert_refused(HEAD ".entry k() { .reg .b32 r; vadd.u32.u32.u32 r, r.b0, r; }",
                   PTX_ERROR_UNSUPPORTED, "a part of a register");
    assert_refused(HEAD ".func f(.reg .b32 r) { ret; }", PTX_ERROR_UNSUPPORTED,
                   "parameters in registers");
    assert_refused(HEAD ".global .texref t;", PTX_ERROR_UNSUPPORTED, "references");
    assert_refused(HEAD ".global .f64 x = 1.5 * 2.0;", PTX_ERROR_UNSUPPORTED,
                   "floating-point constants");
}

#define assert_evaluated(expression) assert_value(#expression, expression)

static void assert_value(const char *expression, int64_t value) {
    g_autofree char *text = g_strdup_printf(
        HEAD ".func f(); .entry k() { .reg .b64 d; mov.b64 d, %s; ld.b64 d, [d + %s]; }",
        expression, expression);
    g_autoptr(PtxModule) module = parse(text);
    assert_int_equal(instruction_at(module, 0)->operands[1].bits, value);
    assert_int_equal(instruction_at(module, 1)->operands[1].items[0].offset, value);
}

TEST(constants_are_worked_out_as_in_c) {
    assert_evaluated(2 + 3 * 4 - 1 - 1);
    assert_evaluated((1 << 5) / -3);
    assert_evaluated((-64 >> 2) * +2);
    assert_evaluated((0xF0 & 0xCC) | (~0xAA ^ 7));
    assert_refused(HEAD ".global .u32 x = 1 / 0;", PTX_ERROR_SYNTAX, "divided by zero");
}

TEST(instructions_are_printed_as_they_were_written) {
    static const char *const TEXTS[] = {
        "ld.param.u64 %rd1, [data]",
        "mov.u32 %r1, %tid.x",
        "@!%p1 bra done",
        "ld.global.L1::no_allocate.v2.u32 {%r1, _}, [%rd1+-8]",
        "shfl.sync.up.b32 %r2|%p0, %r1, 31, 8, -1",
        "ret",
    };
    g_autoptr(PtxModule) module = parse(SAMPLE);
    for (guint i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autofree char *text =
            ptx_instruction_text(module->functions->pdata[1], instruction_at(module, i));
        assert_string_equal(text, TEXTS[i]);
    }
}

TEST(code_that_only_joins_branches_belongs_to_no_line) {
    g_autoptr(PtxModule) module = parse(HEAD ".func f(); .entry k() { .reg .pred p; .reg .b32 r<4>;"
                                             " .loc 1 3 1 mov.u32 r1, r0; @p bra join;"
                                             " .loc 1 4 1 add.s32 r1, r0, 1; bra.uni join;"
                                             " join: mov.u32 r2, r1; bra.uni next;"
                                             " next: .loc 1 5 1 mov.b32 r3, r2;"
                                             " .loc 1 0 1 mov.u32 r0, 0; .loc 1 6 1 ret; }");
    static const char MADE_UP[] = "....xx.x.";
    for (guint i = 0; MADE_UP[i]; i++)
        assert_int_equal(instruction_at(module, i)->is_synthetic, MADE_UP[i] == 'x');
}

// The copy has no terminator, so the sanitized build sees any read past its end.
TEST(damaged_text_gives_a_module_or_an_error) {
    g_autoptr(GRand) random = g_rand_new_with_seed(84);
    for (int trial = 0; trial < 5000; trial++) {
        const gint32 length =
            trial % 4 == 0 ? g_rand_int_range(random, 1, sizeof SAMPLE) : (gint32)sizeof SAMPLE - 1;
        g_autofree char *text = g_memdup2(SAMPLE, (gsize)length);
        for (int edits = g_rand_int_range(random, 1, 4); edits > 0; edits--)
            text[g_rand_int_range(random, 0, length)] =
                SAMPLE[g_rand_int_range(random, 0, sizeof SAMPLE)];
        g_autoptr(GError) error = NULL;
        g_autoptr(PtxModule) module = ptx_parse(text, (size_t)length, &error);
        assert_true(module ? !error : g_str_has_prefix(error->message, "line "));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variables_get_their_sizes_and_first_values),
        cmocka_unit_test(names_resolve_by_scope_and_labels_forwards),
        cmocka_unit_test(instructions_keep_their_lines_with_either_line_ending),
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(an_undeclared_name_is_blamed_on_its_own_line),
        cmocka_unit_test(good_text_that_is_beyond_the_parser_is_not_called_wrong),
        cmocka_unit_test(constants_are_worked_out_as_in_c),
        cmocka_unit_test(instructions_are_printed_as_they_were_written),
        cmocka_unit_test(code_that_only_joins_branches_belongs_to_no_line),
        cmocka_unit_test(damaged_text_gives_a_module_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
