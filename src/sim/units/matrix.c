// wmma and mma. Lanes wait for each other before and after each, since they may come by different
// paths. Around an access those waits order memory too, since the access belongs to the whole warp
// and not to one lane.
#include "sim/core/definedness.h"
#include "sim/decode/memory_operand.h"
#include "sim/isa/collective.h"
#include "sim/isa/load_store.h"
#include "sim/units/fragment.h"
#include "sim/units/rules.h"
#include "sim/units/tensor_core.h"

static const char *const LAYOUTS[] = {"row", "col", NULL};

typedef struct {
    Fragment a;
    Fragment b;
    Fragment c;
    Fragment d;
    DotProduct dot;
} MatrixProduct;

// Where an element lies in a lane's registers.
typedef struct {
    uint32_t index;
    uint32_t shift;
} Packing;

static Packing packing_of(const Fragment *fragment, uint32_t element) {
    const uint32_t bit = 8 * element * fragment->element_size;
    return (Packing){bit / 32, bit % 32};
}

static void collect(const Warp *warp, const Fragment *fragment, uint32_t row, Factors *lines) {
    for (uint32_t element = 0; element < fragment->elements; element++) {
        const MatrixCell first = fragment_cell(fragment, element);
        const Packing packing = packing_of(fragment, element);
        FOR_LANES(lane) {
            const MatrixCell cell = fragment_shift(fragment, first, lane);
            tensor_core_set(&lines[fragment->transposed ? cell.column : cell.row],
                            fragment->transposed ? cell.row : cell.column, fragment->type,
                            warp->fragments[row + packing.index][lane] >> packing.shift);
        }
    }
}

// A row of A or a column of B, with a bit for each of its elements.
typedef struct {
    uint32_t unset;
    uint32_t zeros; // those that are set, and are 0
    OriginId origin;
} FactorShadows;

static void collect_shadows(const Warp *warp, const Fragment *fragment, uint32_t row,
                            FactorShadows *lines) {
    const uint64_t field = low_bytes(fragment->element_size);
    for (uint32_t element = 0; element < fragment->elements; element++) {
        const MatrixCell first = fragment_cell(fragment, element);
        const Packing packing = packing_of(fragment, element);
        FOR_LANES(lane) {
            const MatrixCell cell = fragment_shift(fragment, first, lane);
            FactorShadows *line = &lines[fragment->transposed ? cell.column : cell.row];
            const uint32_t bit = 1U << (fragment->transposed ? cell.row : cell.column);
            if (warp->shadow->fragments[row + packing.index][lane] >> packing.shift & field) {
                line->unset |= bit;
                line->origin = warp->shadow->fragment_origins[row + packing.index][lane];
            } else if (!(warp->fragments[row + packing.index][lane] >> packing.shift & field)) {
                line->zeros |= bit;
            }
        }
    }
}

// An element of the result is unset if its addend is, or a factor that is not multiplied by zero.
static void mark_product(Warp *warp, const MatrixProduct *product, LaneMask lanes) {
    FactorShadows rows[MAX_MATRIX_SIDE] = {0};
    FactorShadows columns[MAX_MATRIX_SIDE] = {0};
    collect_shadows(warp, &product->a, 0, rows);
    collect_shadows(warp, &product->b, MAX_FRAGMENT_REGISTERS, columns);
    FOR_ACTIVE_LANES(lane, lanes) {
        Unset results[MAX_FRAGMENT_REGISTERS] = {0};
        for (uint32_t element = 0; element < product->d.elements; element++) {
            const MatrixCell cell =
                fragment_shift(&product->d, fragment_cell(&product->d, element), lane);
            const FactorShadows *row = &rows[cell.row];
            const FactorShadows *column = &columns[cell.column];
            const Packing from = packing_of(&product->c, element);
            const Packing to = packing_of(&product->d, element);
            Unset sum = register_unset(warp->frame, product->c.registers[from.index], lane);
            sum.bits = sum.bits >> from.shift & low_bytes(product->c.element_size);
            sum = unset_join(sum, (Unset){row->unset & ~column->zeros, row->origin});
            sum = unset_join(sum, (Unset){column->unset & ~row->zeros, column->origin});
            sum = unset_computed(sum);
            sum.bits &= low_bytes(product->d.element_size) << to.shift;
            results[to.index] = unset_join(results[to.index], sum);
        }
        for (uint32_t i = 0; i < product->d.register_count; i++)
            register_mark_lane(warp->frame, product->d.registers[i], lane, results[i]);
    }
}

static LaneMask execute_product(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const MatrixProduct *product = instruction->detail;
    if (warp_shadow(warp))
        mark_product(warp, product, lanes);
    Factors rows[MAX_MATRIX_SIDE];
    Factors columns[MAX_MATRIX_SIDE];
    collect(warp, &product->a, 0, rows);
    collect(warp, &product->b, MAX_FRAGMENT_REGISTERS, columns);

    uint32_t results[MAX_FRAGMENT_REGISTERS][WARP_SIZE] = {0};
    for (uint32_t element = 0; element < product->d.elements; element++) {
        const MatrixCell first = fragment_cell(&product->d, element);
        const Packing from = packing_of(&product->c, element);
        const Packing to = packing_of(&product->d, element);
        const uint32_t *addends = warp_register(warp, product->c.registers[from.index]);
        FOR_ACTIVE_LANES(lane, lanes) {
            const MatrixCell cell = fragment_shift(&product->d, first, lane);
            const uint32_t sum = tensor_core_dot(
                &product->dot, &rows[cell.row], &columns[cell.column], addends[lane] >> from.shift);
            results[to.index][lane] |= sum << to.shift;
        }
    }
    for (uint32_t i = 0; i < product->d.register_count; i++)
        lanes_blend32(warp_register(warp, product->d.registers[i]), results[i], lanes);
    return 0;
}

static Fragment take_source(Decoder *decoder, uint32_t index, MatrixRole role, MatrixShape shape,
                            PtxType type) {
    Fragment fragment = fragment_of(decoder, role, shape, type);
    fragment_take_registers(decoder, &fragment, decoder_operand(decoder, index), decoder_source);
    return fragment;
}

// SHAPE.LAYOUT.LAYOUT.D[.A.B].C d, a, b, c. A fragment is the same whichever layout it came from.
static void decode_product(Decoder *decoder, bool is_wmma) {
    const MatrixShape shape = fragment_take_shape(decoder);
    decoder_take_one_of(decoder, LAYOUTS, 0);
    decoder_take_one_of(decoder, LAYOUTS, 0);
    const bool saturates = decoder_take(decoder, "satfinite");
    const PtxType d = decoder_take_type(decoder);
    const bool are_halves = decoder->modifiers->len == 1;
    const PtxType a = are_halves ? PTX_F16 : decoder_take_type(decoder);
    const PtxType b = are_halves ? PTX_F16 : decoder_take_type(decoder);
    const PtxType c = decoder_take_type(decoder);
    decoder_expect_operands(decoder, 4);
    if (saturates && d != PTX_S32)
        decoder_refuse(decoder);

    MatrixProduct *product = g_new(MatrixProduct, 1);
    // WMMA's tf32 product is two of the hardware's, one after the other.
    product->dot = (DotProduct){c, d, shape.k, is_wmma && a == PTX_TF32 ? 4 : shape.k, saturates};
    product->a = take_source(decoder, 1, MATRIX_A, shape, a);
    product->b = take_source(decoder, 2, MATRIX_B, shape, b);
    product->c = take_source(decoder, 3, MATRIX_ACCUMULATOR, shape, c);
    product->d = fragment_of(decoder, MATRIX_ACCUMULATOR, shape, d);
    fragment_take_registers(decoder, &product->d, decoder_operand(decoder, 0), decoder_result);

    fragment_emit_publish(decoder, product->a.registers, product->a.register_count, 0);
    fragment_emit_publish(decoder, product->b.registers, product->b.register_count,
                          MAX_FRAGMENT_REGISTERS);
    fragment_emit_warp_wait(decoder, false);
    decoder_emit(decoder, (Instruction){execute_product, .detail = product});
    collective_emit_warp_wait(decoder, false);
}

void decode_mma(Decoder *decoder) {
    decode_product(decoder, false);
}

// A matrix in memory, and the fragment that goes to it or comes from it.
typedef struct {
    Fragment fragment;
    MemoryOperand memory;
    Slot stride; // in elements
    bool by_columns;
} MemoryTile;

typedef struct {
    const MemoryTile *tile;
    MatrixCell first;
} TileElement;

static LaneMask execute_locate(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const TileElement *element = instruction->detail;
    const MemoryTile *tile = element->tile;
    FOR_ACTIVE_LANES(lane, lanes) {
        const MatrixCell cell = fragment_shift(&tile->fragment, element->first, lane);
        const uint64_t stride = warp_read(warp, tile->stride, false, lane);
        const uint64_t index =
            tile->by_columns ? cell.column * stride + cell.row : cell.row * stride + cell.column;
        warp_write(warp, instruction->result, instruction->wide, lane,
                   warp_read(warp, tile->memory.address, instruction->wide, lane) +
                       index * tile->fragment.element_size);
    }
    return 0;
}

// Moves `size` bytes of each lane's fragment, from `element` on. Less than a register goes through
// `part`.
static void emit_transfer(Decoder *decoder, const MemoryTile *tile, uint32_t element, uint32_t size,
                          Slot address, Slot part) {
    TileElement *located = g_new(TileElement, 1);
    *located = (TileElement){tile, fragment_cell(&tile->fragment, element)};
    decoder_emit(decoder,
                 (Instruction){execute_locate, .result = address,
                               .wide = tile->memory.space != PTX_SHARED, .detail = located});

    const Packing packing = packing_of(&tile->fragment, element);
    const Slot *registers = &tile->fragment.registers[packing.index];
    const bool is_part = size < sizeof(uint32_t);
    MemoryOperand memory = tile->memory;
    memory.address = address;
    memory.element_size = (uint8_t)MIN(size, sizeof(uint32_t));
    memory.elements = (uint8_t)(size / memory.element_size);
    Instruction transfer = load_store_instruction(memory);
    for (uint32_t i = 0; i < memory.elements; i++)
        transfer.sources[i] = is_part ? part : registers[i];

    const Slot shift = decoder_constant(decoder, packing.shift, PTX_U32);
    const Slot width = decoder_constant(decoder, UINT64_C(8) * size, PTX_U32);
    if (is_part && memory.kind == ACCESS_WRITE)
        decoder_apply(decoder, part, SOURCES(*registers, shift), "shr.u32");
    decoder_emit(decoder, transfer);
    if (is_part && memory.kind == ACCESS_READ)
        decoder_apply(decoder, *registers, SOURCES(part, *registers, shift, width), "bfi.b32");
}

// The address and the stride are copied, as a load may overwrite their registers.
static void take_place(Decoder *decoder, MemoryTile *tile, const PtxOperand *address) {
    const Fragment *fragment = &tile->fragment;
    const PtxOperand *base = memory_operand_base(decoder, address);
    if (!base)
        return;
    memory_operand_set_address(decoder, &tile->memory, base);
    tile->memory.address =
        decoder_apply(decoder, decoder_scratch(decoder), SOURCES(tile->memory.address), "mov.b%d",
                      tile->memory.space == PTX_SHARED ? 32 : 64);
    if (decoder->ptx->operand_count > 2) {
        tile->stride = decoder_scratch(decoder);
        decoder_move(decoder, tile->stride, decoder_operand(decoder, 2), PTX_U32);
    } else {
        tile->stride = decoder_constant(
            decoder, tile->by_columns == fragment->transposed ? fragment->length : fragment->lines,
            PTX_U32);
    }
}

// wmma.load.ROLE.LAYOUT.SHAPE.TYPE fragment, [address] [, stride], and wmma.store.d likewise
static void decode_transfer(Decoder *decoder, AccessKind kind, MatrixRole role) {
    const bool loads = kind == ACCESS_READ;
    const PtxOperand *list = decoder_operand(decoder, !loads);
    const MatrixShape shape = fragment_take_shape(decoder);
    MemoryTile *tile = g_new(MemoryTile, 1);
    Fragment *fragment = &tile->fragment;
    tile->by_columns = decoder_take_one_of(decoder, LAYOUTS, 0) == 1;
    tile->memory = memory_operand_take(decoder, kind, ORDER_WEAK);
    *fragment = fragment_of(decoder, role, shape, decoder_take_type(decoder));
    fragment_take_registers(decoder, fragment, list, loads ? decoder_result : decoder_source);
    take_place(decoder, tile, decoder_operand(decoder, loads));
    if (decoder->refusal) {
        g_free(tile);
        return;
    }

    const uint32_t step = tile->by_columns == fragment->transposed ? fragment->run : 1;
    const Slot address = decoder_scratch(decoder);
    const Slot part = decoder_scratch(decoder);
    fragment_emit_warp_wait(decoder, true);
    for (uint32_t element = 0; element < fragment->elements; element += step)
        emit_transfer(decoder, tile, element, step * fragment->element_size, address, part);
    for (uint32_t i = fragment->register_count; loads && i < list->item_count; i++)
        decoder_apply(decoder, fragment->registers[i],
                      SOURCES(fragment->registers[i - fragment->register_count]), "mov.b32");
    collective_emit_warp_wait(decoder, true);
}

void decode_wmma(Decoder *decoder) {
    static const char *const ROLES[] = {"a", "b", "c", NULL};
    const int role = decoder_take_one_of(decoder, ROLES, -1);
    if (role >= 0 && decoder_take(decoder, "load"))
        decode_transfer(decoder, ACCESS_READ, (MatrixRole)role);
    else if (decoder_take(decoder, "store") && decoder_take(decoder, "d"))
        decode_transfer(decoder, ACCESS_WRITE, MATRIX_ACCUMULATOR);
    else if (decoder_take(decoder, "mma"))
        decode_product(decoder, true);
    else
        decoder_refuse(decoder);
}
