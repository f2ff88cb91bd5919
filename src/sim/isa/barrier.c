// Decodes a block's barriers: __syncthreads and its relatives.
#include "sim/core/sync.h"
#include "sim/isa/collective.h"
#include "sim/isa/rules.h"

static const char *const OPERATIONS[] = {"popc", "and", "or", "sync", "arrive", NULL};

// bar.sync number [, threads]      bar.red.OPERATION.TYPE result, number [, threads], vote
void decode_barrier(Decoder *decoder) {
    if (decoder_take(decoder, "warp")) {
        collective_decode_sync(decoder);
        return;
    }
    decoder_take(decoder, "cta");
    decoder_take(decoder, "aligned");
    const uint32_t reduces = decoder_take(decoder, "red");
    const int operation = decoder_take_one_of(decoder, OPERATIONS, -1);
    if (operation < 0 || reduces != (operation < BARRIER_SYNC))
        decoder_refuse(decoder);

    const uint32_t count = decoder->ptx->operand_count;
    Instruction instruction = {execute_barrier, .dataflow = DATAFLOW_CONTROL,
                               .number = (uint64_t)operation};
    instruction.sources[BARRIER_NUMBER] =
        decoder_source(decoder, decoder_operand(decoder, reduces), PTX_U32);
    instruction.sources[BARRIER_THREADS] =
        count > 1 + 2 * reduces
            ? decoder_source(decoder, decoder_operand(decoder, reduces + 1), PTX_U32)
            : decoder_constant(decoder, 0, PTX_U32);
    if (reduces) {
        instruction.result =
            decoder_result(decoder, decoder_operand(decoder, 0), decoder_take_type(decoder));
        instruction.sources[BARRIER_VOTE] =
            decoder_source(decoder, decoder_operand(decoder, count - 1), PTX_PRED);
    }
    decoder_emit(decoder, instruction);
}
