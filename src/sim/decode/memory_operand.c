#include "sim/decode/memory_operand.h"

// In the order of MemoryOrder.
static const char *const ORDERS[] = {"weak",    "volatile", "relaxed", "acquire",
                                     "release", "acq_rel",  NULL};
static const char *const WIDE_SCOPES[] = {"gpu", "gl", "sys", NULL};
static const char *const CACHE_HINTS[] = {"ca", "cg", "cs", "lu", "cv", "nc", "wb", "wt", NULL};

static void drop_cache_hints(Decoder *decoder) {
    while (decoder_take_one_of(decoder, CACHE_HINTS, -1) >= 0)
        continue;
    for (guint i = decoder->modifiers->len; i-- > 0;) {
        const char *modifier = decoder->modifiers->pdata[i];
        if (g_str_has_prefix(modifier, "L1::") || g_str_has_prefix(modifier, "L2::"))
            g_ptr_array_remove_index(decoder->modifiers, i);
    }
}

MemoryOperand memory_operand_take(Decoder *decoder, AccessKind kind, MemoryOrder unstated) {
    drop_cache_hints(decoder);
    decoder_take_one_of(decoder, WIDE_SCOPES, 0);
    return (MemoryOperand){
        .kind = kind,
        .space = decoder_take_space(decoder),
        .order = (MemoryOrder)decoder_take_one_of(decoder, ORDERS, (int)unstated),
        .scope = decoder_take(decoder, "cta") || decoder_take(decoder, "cluster") ? SCOPE_BLOCK
                                                                                  : SCOPE_DEVICE,
        .elements = 1,
    };
}

const PtxOperand *memory_operand_base(Decoder *decoder, const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_ADDRESS && operand->item_count == 1)
        return &operand->items[0];
    decoder_refuse(decoder);
    return NULL;
}

void memory_operand_set_address(Decoder *decoder, MemoryOperand *memory, const PtxOperand *base) {
    if (base->kind == PTX_OPERAND_VARIABLE && memory->space == PTX_GENERIC)
        memory->space = base->variable->space;
    // A function's parameters are in its local memory.
    if (memory->space == PTX_PARAM && !decoder->function->ptx->is_kernel)
        memory->space = PTX_LOCAL;

    PtxOperand start = *base;
    start.offset = 0;
    const bool narrow = memory->space == PTX_SHARED || memory->space == PTX_LOCAL;
    memory->address = decoder_source(decoder, &start, narrow ? PTX_U32 : PTX_U64);
    memory->offset = base->offset;
}
