#include "ptx/print.h"

#include <inttypes.h>

typedef struct {
    GString *text;
    const PtxFunction *function;
    bool is_call; // whose lists are in round brackets
} PtxPrinter;

static void print_register(const PtxPrinter *printer, uint32_t index) {
    const GArray *names = printer->function->register_names;
    guint i = names->len - 1;
    while (g_array_index(names, PtxRegisterName, i).first > index)
        i--;
    const PtxRegisterName declared = g_array_index(names, PtxRegisterName, i);
    g_string_append(printer->text, declared.name);
    if (declared.count > 0)
        g_string_append_printf(printer->text, "%u", index - declared.first);
}

static void print_operand(const PtxPrinter *printer, const PtxOperand *operand);

static void print_items(const PtxPrinter *printer, const PtxOperand *list, const char *opener,
                        const char *separator, const char *closer) {
    g_string_append(printer->text, opener);
    for (uint32_t i = 0; i < list->item_count; i++) {
        g_string_append(printer->text, i > 0 ? separator : "");
        print_operand(printer, &list->items[i]);
    }
    g_string_append(printer->text, closer);
}

static void print_operand(const PtxPrinter *printer, const PtxOperand *operand) {
    GString *text = printer->text;
    g_string_append(text, operand->negated ? "!" : "");
    switch (operand->kind) {
    case PTX_OPERAND_SINK:
        g_string_append_c(text, '_');
        break;
    case PTX_OPERAND_REGISTER:
        print_register(printer, operand->index);
        break;
    case PTX_OPERAND_SPECIAL:
    case PTX_OPERAND_FUNCTION:
        g_string_append(text, operand->name);
        break;
    case PTX_OPERAND_INTEGER:
        g_string_append_printf(text, "%" PRId64, (int64_t)operand->bits);
        break;
    case PTX_OPERAND_FLOAT:
        g_string_append_printf(text, "0f%08" PRIX64, operand->bits);
        break;
    case PTX_OPERAND_DOUBLE:
        g_string_append_printf(text, "0d%016" PRIX64, operand->bits);
        break;
    case PTX_OPERAND_VARIABLE:
        g_string_append(text, operand->variable->name);
        break;
    case PTX_OPERAND_LABEL:
        g_string_append(text, printer->function->label_names->pdata[operand->index]);
        break;
    case PTX_OPERAND_ADDRESS:
        print_items(printer, operand, "[", ", ", "]");
        break;
    case PTX_OPERAND_LIST:
        print_items(printer, operand, printer->is_call ? "(" : "{", ", ",
                    printer->is_call ? ")" : "}");
        break;
    case PTX_OPERAND_PAIR:
        print_items(printer, operand, "", "|", "");
        break;
    }
    if (operand->offset != 0)
        g_string_append_printf(text, "+%" PRId64, operand->offset);
}

char *ptx_instruction_text(const PtxFunction *function, const PtxInstruction *instruction) {
    const PtxPrinter printer = {g_string_new(NULL), function,
                                g_str_has_prefix(instruction->opcode, "call")};
    if (instruction->guard) {
        g_string_append_c(printer.text, '@');
        print_operand(&printer, instruction->guard);
        g_string_append_c(printer.text, ' ');
    }
    g_string_append(printer.text, instruction->opcode);
    const PtxOperand operands = {.item_count = instruction->operand_count,
                                 .items = instruction->operands};
    print_items(&printer, &operands, instruction->operand_count > 0 ? " " : "", ", ", "");
    return g_string_free(printer.text, FALSE);
}
