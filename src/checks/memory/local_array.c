// Finds an index that leaves one local array for its neighbour. All of a function's lie in one PTX
// variable, its depot; under -G the DWARF says where, and the text shows which one an address came
// from:
//
//     add.u64  %rd4, %SP, 56;        the start of an array
//     add.s64  %rd5, %rd4, %rd3;     plus an index
//     st.u32   [%rd5], %r11;
#include <inttypes.h>

#include "checks/report/check.h"
#include "ptx/debug_info.h"
#include "sim/core/device.h"
#include "sim/core/warp.h"
#include "sim/decode/decoder.h"

// A probe's sources.
enum { ADDRESS, DEPOT };

// What a register that is set only once points to.
typedef struct {
    const char *depot;          // NULL for anything but local memory
    uint32_t depot_register;    // holds the depot's address, in the same space
    const DebugVariable *array; // NULL for the depot's own address
} PointerOrigin;

// One instruction's access, which is at `offset` from its address.
typedef struct {
    const DebugVariable *array;
    int64_t offset;
    uint32_t size;
    AccessKind kind;
} Indexing;

typedef struct {
    Check check;
    const Function *decoded; // whose registers' `origins` these are
    PointerOrigin *origins;
} LocalArrayCheck;

static PointerOrigin origin_of(const PointerOrigin *origins, const PtxOperand *operand) {
    return operand->kind == PTX_OPERAND_REGISTER ? origins[operand->index] : (PointerOrigin){0};
}

static PointerOrigin origin_of_result(const Function *function, const PointerOrigin *origins,
                                      const PtxInstruction *instruction) {
    const char *opcode = instruction->opcode;
    const PtxOperand *operands = instruction->operands;
    PointerOrigin first = origin_of(origins, &operands[1]);
    if (operands[1].kind == PTX_OPERAND_VARIABLE && operands[1].variable->space == PTX_LOCAL)
        return (PointerOrigin){operands[1].variable->name, .depot_register = operands->index};
    if (g_str_equal(opcode, "cvta.local.u64") && first.depot && !first.array)
        return (PointerOrigin){first.depot, .depot_register = operands->index};
    if (g_str_has_prefix(opcode, "mov.") && first.array)
        return first;
    if (!g_str_has_prefix(opcode, "add.") || instruction->operand_count != 3)
        return (PointerOrigin){0};
    if (first.depot && !first.array && operands[2].kind == PTX_OPERAND_INTEGER) {
        first.array = debug_info_variable_at(debug_info_of(function->unit->module), first.depot,
                                             operands[2].bits);
        return first.array && first.array->size > 0 ? first : (PointerOrigin){0};
    }
    return first.array && !origin_of(origins, &operands[2]).depot ? first : (PointerOrigin){0};
}

static bool sets_register(const PtxInstruction *instruction) {
    return instruction->operand_count >= 2 && instruction->operands->kind == PTX_OPERAND_REGISTER;
}

static PointerOrigin *find_origins(const Function *function) {
    const GArray *instructions = function->ptx->instructions;
    const PtxInstruction *first = (const PtxInstruction *)instructions->data;
    g_autofree uint32_t *times_set = g_new0(uint32_t, function->ptx->registers->len);
    PointerOrigin *origins = g_new0(PointerOrigin, function->ptx->registers->len);
    for (guint i = 0; i < instructions->len; i++)
        if (sets_register(&first[i]))
            times_set[first[i].operands->index]++;
    for (guint i = 0; i < instructions->len; i++)
        if (sets_register(&first[i]) && times_set[first[i].operands->index] == 1)
            origins[first[i].operands->index] = origin_of_result(function, origins, &first[i]);
    return origins;
}

// From the start of the array.
static uint64_t offset_of(const Warp *warp, const Instruction *probe, uint32_t lane) {
    const Indexing *indexing = probe->detail;
    return warp_read(warp, probe->sources[ADDRESS], true, lane) + (uint64_t)indexing->offset -
           warp_read(warp, probe->sources[DEPOT], true, lane) - indexing->array->offset;
}

static LaneMask execute_probe(Warp *warp, const Instruction *probe, LaneMask lanes) {
    const Indexing *indexing = probe->detail;
    const uint64_t last = indexing->array->size - indexing->size;
    LaneMask outside = 0;
    FOR_LANES(lane)
        outside |= offset_of(warp, probe, lane) > last ? LANE_BITS[lane] : 0;
    if (outside & lanes)
        NOTIFY(probed, warp, probe, outside & lanes);
    return 0;
}

// 0 unless the opcode ends in a type.
static uint32_t size_of_access(const Decoder *decoder, const PtxOperand *values) {
    const GPtrArray *modifiers = decoder->modifiers;
    const PtxType type =
        modifiers->len ? ptx_type_named(modifiers->pdata[modifiers->len - 1]) : PTX_NO_TYPE;
    return type == PTX_NO_TYPE ? 0 : ptx_type_size(type) * MAX(values->item_count, 1);
}

static Slot slot_of(Decoder *decoder, uint32_t index) {
    return decoder_source(decoder, &(PtxOperand){PTX_OPERAND_REGISTER, .index = index}, PTX_U64);
}

static void on_decoding(Listener *self, Decoder *decoder) {
    LocalArrayCheck *check = (LocalArrayCheck *)self;
    const bool loads = g_str_equal(decoder->mnemonic, "ld");
    const PtxInstruction *ptx = decoder->ptx;
    if (!(loads || g_str_equal(decoder->mnemonic, "st")) || ptx->operand_count != 2 ||
        ptx->operands[loads].item_count != 1)
        return;
    if (check->decoded != decoder->function) {
        g_free(check->origins);
        check->decoded = decoder->function;
        check->origins = find_origins(decoder->function);
    }
    const PtxOperand *base = ptx->operands[loads].items;
    const PointerOrigin origin = origin_of(check->origins, base);
    const Indexing indexing = {origin.array, base->offset,
                               size_of_access(decoder, &ptx->operands[!loads]),
                               loads ? ACCESS_READ : ACCESS_WRITE};
    if (origin.array && indexing.size <= origin.array->size)
        decoder_emit(decoder, (Instruction){execute_probe,
                                            .sources = {slot_of(decoder, base->index),
                                                        slot_of(decoder, origin.depot_register)},
                                            .detail = g_memdup2(&indexing, sizeof indexing)});
}

static void on_probed(Listener *self, const Warp *warp, const Instruction *probe, LaneMask lanes) {
    if (probe->execute != execute_probe)
        return;
    const Indexing *indexing = probe->detail;
    const DebugVariable *array = indexing->array;
    const uint32_t lane = lanes_first(lanes);
    const CheckFinding finding = {FINDING_OUT_OF_BOUNDS, .warp = warp, .lane = lane,
                                  .count = lanes_count(lanes)};
    if (findings_repeat(findings_of(self), &finding))
        return;
    const int64_t offset = (int64_t)offset_of(warp, probe, lane);
    g_autofree char *access = describe_access(warp, lane, indexing->kind, indexing->size);
    findings_report(findings_of(self), &finding,
                    "%s, %" PRId64 " %s of the %" PRIu64 "-byte local variable %s", access,
                    offset < 0 ? -offset : MAX(offset - (int64_t)array->size, 0),
                    offset < 0 ? "before the start" : "past the end", array->size, array->name);
}

DEFINE_CHECK(local_array) {
    LocalArrayCheck *check = g_new0(LocalArrayCheck, 1);
    check->check.listener = (Listener){.decoding = on_decoding, .probed = on_probed};
    return &check->check;
}
