// ldmatrix, stmatrix and movmatrix, on matrices of 8 x 8 halves. In a fragment each lane has two
// neighbours in a row. In memory, eight lanes for each matrix move a row of it, which is four
// words.
#include "sim/decode/memory_operand.h"
#include "sim/isa/collective.h"
#include "sim/isa/micro_op.h"
#include "sim/units/fragment.h"
#include "sim/units/rules.h"

enum { MATRIX_ROWS = 8, ROW_WORDS = 4 };

typedef struct {
    uint32_t count;
    bool transposes;
    Slot fragments[MAX_SOURCES];
    Instruction rows;
} Matrices;

static LaneMask row_lanes(const Matrices *matrices) {
    return ALL_LANES >> (WARP_SIZE - MATRIX_ROWS * matrices->count);
}

static LaneMask execute_move_rows(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const Matrices *matrices = instruction->detail;
    return micro_op_run(warp, &matrices->rows, lanes & row_lanes(matrices));
}

// Where a word of a matrix's row is in the warp's `fragments`.
typedef struct {
    uint32_t row;
    uint32_t lane;
} WordPlace;

typedef WordPlace (*WordFinder)(uint32_t matrix, uint32_t row, uint32_t word);

static WordPlace word_in_rows(uint32_t matrix, uint32_t row, uint32_t word) {
    return (WordPlace){word, MATRIX_ROWS * matrix + row};
}

static WordPlace word_in_fragments(uint32_t matrix, uint32_t row, uint32_t word) {
    return (WordPlace){matrix, ROW_WORDS * row + word};
}

// Where the halves of a word come from, and where each lies in the word that it comes from.
typedef struct {
    WordPlace places[2];
    uint32_t shifts[2];
} WordHalves;

static inline WordHalves halves_of(const Matrices *matrices, WordFinder find, uint32_t matrix,
                                   uint32_t row, uint32_t word) {
    if (!matrices->transposes)
        return (WordHalves){{find(matrix, row, word), find(matrix, row, word)}, {0, 16}};
    return (WordHalves){{find(matrix, 2 * word, row / 2), find(matrix, 2 * word + 1, row / 2)},
                        {row % 2 * 16, row % 2 * 16}};
}

static inline uint32_t join_halves(uint32_t (*words)[WARP_SIZE], WordHalves halves) {
    const WordPlace *places = halves.places;
    return (uint16_t)(words[places[0].row][places[0].lane] >> halves.shifts[0]) |
           words[places[1].row][places[1].lane] >> halves.shifts[1] << 16;
}

static inline void write_word(Warp *warp, Slot slot, uint32_t lane, WordHalves halves) {
    warp_write(warp, slot, false, lane, join_halves(warp->fragments, halves));
    WarpShadow *shadow = warp_shadow(warp);
    if (!shadow)
        return;
    const uint32_t bits = join_halves(shadow->fragments, halves);
    const WordPlace place = halves.places[(uint16_t)bits == 0];
    register_mark_lane(warp->frame, slot, lane,
                       (Unset){bits, shadow->fragment_origins[place.row][place.lane]});
}

static inline void write_fragments(Warp *warp, const Matrices *matrices, WordFinder find,
                                   LaneMask lanes) {
    for (uint32_t i = 0; i < matrices->count; i++)
        FOR_ACTIVE_LANES(lane, lanes)
            write_word(warp, matrices->fragments[i], lane,
                       halves_of(matrices, find, i, lane / ROW_WORDS, lane % ROW_WORDS));
}

static LaneMask execute_rows_to_fragments(Warp *warp, const Instruction *instruction,
                                          LaneMask lanes) {
    write_fragments(warp, instruction->detail, word_in_rows, lanes);
    return 0;
}

static LaneMask execute_transpose(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    write_fragments(warp, instruction->detail, word_in_fragments, lanes);
    return 0;
}

static LaneMask execute_fragments_to_rows(Warp *warp, const Instruction *instruction,
                                          LaneMask lanes) {
    const Matrices *matrices = instruction->detail;
    for (uint32_t word = 0; word < ROW_WORDS; word++)
        FOR_ACTIVE_LANES(lane, lanes & row_lanes(matrices))
            write_word(warp, matrices->rows.sources[word], lane,
                       halves_of(matrices, word_in_fragments, lane / MATRIX_ROWS,
                                 lane % MATRIX_ROWS, word));
    return 0;
}

// .sync.aligned.m8n8[.COUNT][.trans].b16
static Matrices *take_matrices(Decoder *decoder) {
    static const char *const COUNTS[] = {"x1", "x2", "x4", NULL};
    if (!decoder_take(decoder, "sync") || !decoder_take(decoder, "aligned") ||
        !decoder_take(decoder, "m8n8") || !decoder_take(decoder, "b16"))
        decoder_refuse(decoder);
    Matrices *matrices = g_new0(Matrices, 1);
    matrices->count = 1U << decoder_take_one_of(decoder, COUNTS, 0);
    matrices->transposes = decoder_take(decoder, "trans");
    return matrices;
}

// The operands are {fragments}, [row] for a load, and the other way round for a store.
static const Matrices *take_transfer(Decoder *decoder, AccessKind kind) {
    const bool loads = kind == ACCESS_READ;
    Matrices *matrices = take_matrices(decoder);
    const PtxOperand *list = decoder_operand(decoder, !loads);
    const PtxOperand *base = memory_operand_base(decoder, decoder_operand(decoder, loads));
    if (!base || list->kind != PTX_OPERAND_LIST || list->item_count != matrices->count) {
        decoder_refuse(decoder);
        return matrices;
    }
    MemoryOperand memory = memory_operand_take(decoder, kind, ORDER_WEAK);
    memory.element_size = sizeof(uint32_t);
    memory.elements = ROW_WORDS;
    memory_operand_set_address(decoder, &memory, base);
    matrices->rows = micro_op_new(decoder, memory);
    for (uint32_t i = 0; i < ROW_WORDS; i++)
        matrices->rows.sources[i] = decoder_scratch(decoder);
    for (uint32_t i = 0; i < matrices->count; i++)
        matrices->fragments[i] =
            (loads ? decoder_result : decoder_source)(decoder, &list->items[i], PTX_B32);
    return matrices;
}

void decode_load_matrices(Decoder *decoder) {
    const Matrices *matrices = take_transfer(decoder, ACCESS_READ);
    fragment_emit_warp_wait(decoder, true);
    decoder_emit(decoder, (Instruction){execute_move_rows, .detail = matrices});
    fragment_emit_publish(decoder, matrices->rows.sources, ROW_WORDS, 0);
    collective_emit_warp_wait(decoder, false);
    decoder_emit(decoder, (Instruction){execute_rows_to_fragments, .detail = matrices});
    collective_emit_warp_wait(decoder, true);
}

void decode_store_matrices(Decoder *decoder) {
    const Matrices *matrices = take_transfer(decoder, ACCESS_WRITE);
    fragment_emit_publish(decoder, matrices->fragments, matrices->count, 0);
    fragment_emit_warp_wait(decoder, true);
    decoder_emit(decoder, (Instruction){execute_fragments_to_rows, .detail = matrices});
    decoder_emit(decoder, (Instruction){execute_move_rows, .detail = matrices});
    collective_emit_warp_wait(decoder, true);
}

void decode_move_matrix(Decoder *decoder) {
    Matrices *matrices = take_matrices(decoder);
    const Slot source = decoder_source(decoder, decoder_operand(decoder, 1), PTX_B32);
    matrices->fragments[0] = decoder_result(decoder, decoder_operand(decoder, 0), PTX_B32);
    fragment_emit_publish(decoder, &source, 1, 0);
    fragment_emit_warp_wait(decoder, false);
    decoder_emit(decoder, (Instruction){execute_transpose, .detail = matrices});
    collective_emit_warp_wait(decoder, false);
}
