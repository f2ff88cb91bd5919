#include "debugger/expr/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "debugger/expr/pointer.h"

// MOST_ELEMENTS and MOST_REPEATS are gdb's defaults.
enum { MOST_ELEMENTS = 200, MOST_REPEATS = 10, MOST_COMPARISONS = 1 << 17, DEEPEST_PART = 20 };

static const char *const PROBLEM_TEXTS[] = {
    [VALUE_UNWRITTEN] = "<never written>",
    [VALUE_UNSET] = "<not set yet>",
    [VALUE_UNAVAILABLE] = "<not available>",
    [VALUE_OUT_OF_BOUNDS] = "<out of bounds>",
};

typedef struct {
    const EvalContext *context;
    GString *text;
    char letter;
    bool is_brief;
    uint32_t elements;
    uint32_t comparisons;
    uint32_t depth;
} ValuePrinter;

static void print_digits(GString *text, Uint128 number, unsigned base) {
    const gsize start = text->len;
    do
        g_string_insert_c(text, (gssize)start, "0123456789abcdef"[number % base]);
    while ((number /= base) != 0);
}

static void print_integer(GString *text, Int128 number, bool is_signed) {
    const bool is_negative = is_signed && number < 0;
    g_string_append(text, is_negative ? "-" : "");
    print_digits(text, is_negative ? -(Uint128)number : (Uint128)number, 10);
}

static void print_escaped(GString *text, uint8_t character, uint8_t quote) {
    static const char CONTROLS[] = "\a\b\t\n\v\f\r";
    const char *control = character ? strchr(CONTROLS, character) : NULL;
    if (control)
        g_string_append_printf(text, "\\%c", "abtnvfr"[control - CONTROLS]);
    else if (character == quote || character == '\\')
        g_string_append_printf(text, "\\%c", character);
    else if (g_ascii_isprint(character))
        g_string_append_c(text, (char)character);
    else
        g_string_append_printf(text, "\\%03o", character);
}

static void print_character(GString *text, uint8_t character) {
    print_escaped(g_string_append_c(text, '\''), character, '\'');
    g_string_append_c(text, '\'');
}

static void print_real(const ValuePrinter *printer, Value value) {
    const PtxType format = debug_type_plain(value.type)->format;
    const int all = format == PTX_F64 ? 17 : format == PTX_F32 ? 9 : format == PTX_F16 ? 5 : 4;
    const double number = value_real(value);
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "nan";
    for (int count = printer->is_brief ? 1 : all; count <= all && !isnan(number); count++) {
        g_autofree char *conversion = g_strdup_printf("%%.%dg", count);
        g_ascii_formatd(digits, sizeof digits, conversion, number);
        if (value_of_real(value.type, g_ascii_strtod(digits, NULL)).bits == value.bits &&
            !(strstr(digits, "e+") && fabs(number) < 1e6))
            break;
    }
    g_string_append(printer->text, digits);
}

static bool print_enumerator(GString *text, Value value) {
    const GArray *enumerators = debug_type_plain(value.type)->members;
    for (guint i = 0; i < enumerators->len; i++) {
        const DebugMember *each = &g_array_index(enumerators, DebugMember, i);
        if (each->name && value_of_integer(value.type, (int64_t)each->offset).bits == value.bits) {
            g_autofree char *name = source_name(each->name);
            g_string_append(text, name);
            return true;
        }
    }
    return false;
}

// The string ends at a null, or where the written memory ends.
static void print_string(const ValuePrinter *printer, uint64_t address, uint64_t most) {
    g_string_append_c(printer->text, '"');
    uint64_t i = 0;
    for (uint8_t character = 0;
         i < MIN(most, MOST_ELEMENTS) &&
         eval_read_memory(printer->context, address + i, &character, 1) == VALUE_OK &&
         character != 0;
         i++)
        print_escaped(printer->text, character, '"');
    g_string_append(printer->text, i == MOST_ELEMENTS && i < most ? "\"..." : "\"");
}

// As in gdb, a real is first truncated to an integer.
static void print_by_letter(const ValuePrinter *printer, Value value) {
    GString *text = printer->text;
    if (type_kind(value.type) == DEBUG_REAL)
        value = value_of_real(value.type->size == 8 ? &TYPE_LONG : &TYPE_INT, value_real(value));
    const DebugType as_signed = {DEBUG_INTEGER, .size = value.type->size, .is_signed = true};
    switch (printer->letter) {
    case 'd':
        print_integer(text, value_integer((Value){&as_signed, .bits = value.bits}), true);
        break;
    case 'u':
        print_digits(text, value.bits, 10);
        break;
    case 'o':
        print_digits(g_string_append(text, value.bits ? "0" : ""), value.bits, 8);
        break;
    case 't':
        print_digits(text, value.bits, 2);
        break;
    case 'c':
        g_string_append_printf(text, "%d ",
                               debug_type_plain(value.type)->is_signed ? (int8_t)value.bits
                                                                       : (uint8_t)value.bits);
        print_character(text, (uint8_t)value.bits);
        break;
    default:
        print_digits(g_string_append(text, "0x"), value.bits, 16);
    }
}

static void print_pointer(const ValuePrinter *printer, Value value) {
    const DebugType *target = debug_type_plain(value.type)->target;
    if (printer->letter == 's' && target->size == 1) {
        print_string(printer, (uint64_t)value.bits, UINT64_MAX);
        return;
    }
    g_autofree char *text = pointer_text(printer->context, (uint64_t)value.bits, target);
    // A cell has little room, so the extent is kept only if the pointer is out of bounds or freed.
    char *extent = printer->is_brief ? strstr(text, " (of ") : NULL;
    g_string_append_len(printer->text, text, extent ? extent - text : -1);
}

static void print_scalar(const ValuePrinter *printer, Value value) {
    const DebugType *plain = debug_type_plain(value.type);
    GString *text = printer->text;
    if (value.problem) {
        g_string_append(text, PROBLEM_TEXTS[value.problem]);
    } else if (printer->letter && !strchr("fs", printer->letter)) {
        print_by_letter(printer, value);
    } else if (plain->kind == DEBUG_REAL) {
        print_real(printer, value);
    } else if (plain->kind == DEBUG_POINTER) {
        print_pointer(printer, value);
    } else if (plain->kind == DEBUG_BOOL && value.bits <= 1) {
        g_string_append(text, value.bits ? "true" : "false");
    } else if (plain->kind != DEBUG_ENUM || !print_enumerator(text, value)) {
        print_integer(text, value_integer(value), plain->is_signed);
        if (plain->kind == DEBUG_INTEGER && plain->size == 1 && !printer->is_brief)
            print_character(g_string_append_c(text, ' '), (uint8_t)value.bits);
    }
}

static uint64_t part_count(const DebugType *plain) {
    return plain->kind == DEBUG_ARRAY    ? plain->count
           : plain->kind == DEBUG_STRUCT ? plain->members->len
                                         : 0;
}

static Value part_of(Value whole, uint64_t index) {
    const DebugType *plain = debug_type_plain(whole.type);
    return plain->kind == DEBUG_ARRAY
               ? value_element(whole, index)
               : value_part(whole, &g_array_index(plain->members, DebugMember, index));
}

// Whether two values of one type would print the same. False after MOST_COMPARISONS in one print.
static bool look_alike(ValuePrinter *printer, Value a, Value b, uint32_t depth) {
    const DebugType *plain = debug_type_plain(a.type);
    if (++printer->comparisons > MOST_COMPARISONS || depth == DEEPEST_PART)
        return false;
    for (uint64_t i = 0; i < part_count(plain); i++)
        if (!look_alike(printer, part_of(a, i), part_of(b, i), depth + 1))
            return false;
    if (plain->kind == DEBUG_ARRAY || plain->kind == DEBUG_STRUCT)
        return true;
    a = value_peek(printer->context, a);
    b = value_peek(printer->context, b);
    return a.problem == b.problem && (a.problem || a.bits == b.bits);
}

static void print_value(ValuePrinter *printer, Value value);

static void print_elements(ValuePrinter *printer, Value array) {
    const uint64_t count = debug_type_plain(array.type)->count;
    uint64_t i = 0;
    while (i < count && printer->elements < MOST_ELEMENTS) {
        const Value element = value_element(array, i);
        uint64_t run = 1;
        while (i + run < count && look_alike(printer, element, value_element(array, i + run), 0))
            run++;
        g_string_append(printer->text, i > 0 ? ", " : "");
        print_value(printer, element);
        if (run >= MOST_REPEATS) {
            g_string_append_printf(printer->text, " <repeats %" PRIu64 " times>", run);
            printer->elements += MOST_REPEATS;
            i += run;
            if (printer->comparisons > MOST_COMPARISONS)
                break;
        } else {
            printer->elements += type_kind(element.type) != DEBUG_ARRAY;
            i++;
        }
    }
    g_string_append(printer->text, i < count ? "..." : "");
}

static void print_members(ValuePrinter *printer, Value whole) {
    const GArray *members = debug_type_plain(whole.type)->members;
    for (guint i = 0; i < members->len; i++) {
        const DebugMember *member = &g_array_index(members, DebugMember, i);
        g_string_append(printer->text, i > 0 ? ", " : "");
        g_autofree char *base = member->is_base ? type_text(member->type) : NULL;
        if (base)
            g_string_append_printf(printer->text, "<%s> = ", base);
        else if (member->name && !printer->is_brief)
            g_string_append_printf(printer->text, "%s = ", member->name);
        print_value(printer, value_part(whole, member));
    }
}

// An array of char that holds a C string, and nothing after it.
static bool is_text(const ValuePrinter *printer, Value array) {
    const DebugType *plain = debug_type_plain(array.type);
    if (plain->kind != DEBUG_ARRAY || plain->target->size != 1 || array.home != VALUE_IN_MEMORY)
        return false;
    if (printer->letter || g_strcmp0(debug_type_plain(plain->target)->name, "char") != 0)
        return printer->letter == 's';
    bool has_ended = false;
    for (uint64_t i = 0; i < MIN(plain->count, MOST_ELEMENTS); i++) {
        const Value each = value_peek(printer->context, value_element(array, i));
        const bool is_blank = each.problem || each.bits == 0;
        if (is_blank ? i == 0 : has_ended)
            return false;
        has_ended = is_blank;
    }
    return plain->count > 0;
}

static void print_value(ValuePrinter *printer, Value value) {
    value = value_referent(printer->context, value);
    const DebugType *plain = debug_type_plain(value.type);
    if (value.problem || type_is_scalar(plain)) {
        print_scalar(printer, value_peek(printer->context, value));
    } else if (is_text(printer, value)) {
        print_string(printer, value.address, plain->count);
    } else if (plain->kind != DEBUG_ARRAY && plain->kind != DEBUG_STRUCT) {
        g_string_append(printer->text, plain->kind == DEBUG_FUNCTION ? "<function>" : "void");
    } else if (printer->depth == DEEPEST_PART || printer->text->len > 64 * MOST_ELEMENTS) {
        g_string_append(printer->text, "{...}");
        printer->elements++;
    } else {
        printer->depth++;
        g_string_append_c(printer->text, '{');
        (plain->kind == DEBUG_ARRAY ? print_elements : print_members)(printer, value);
        g_string_append_c(printer->text, '}');
        printer->depth--;
    }
}

static char *print(ValuePrinter printer, Value value) {
    printer.text = g_string_new(NULL);
    print_value(&printer, value);
    return g_string_free(printer.text, FALSE);
}

char *format_value(EvalContext *context, Value value, char letter) {
    Value first = value;
    for (int depth = 0; depth < DEEPEST_PART && part_count(debug_type_plain(first.type)) > 0;
         depth++)
        first = part_of(first, 0);
    value_load(context, first);
    return context->error ? NULL : print((ValuePrinter){context, .letter = letter}, value);
}

char *format_cell(const EvalContext *context, Value value, char letter) {
    return print((ValuePrinter){context, .letter = letter, .is_brief = true}, value);
}
