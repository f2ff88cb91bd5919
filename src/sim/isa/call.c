// call and ret. Arguments and results are variables in the threads' local memory, and are copied
// between the caller's and the callee's.
#include "sim/builtins/builtin.h"
#include "sim/core/definedness.h"
#include "sim/core/device.h"
#include "sim/isa/rules.h"
#include "sim/isa/stack_limit.h"

typedef struct {
    Function *callee; // NULL through a pointer, or for a builtin
    Builtin builtin;
    GArray *arguments; // of StackVariable, like `results`
    GArray *results;
} DeviceCall;

static void pass(Warp *warp, const Frame *to, const GArray *targets, const Frame *from,
                 const GArray *sources, LaneMask lanes) {
    for (guint i = 0; i < MIN(targets->len, sources->len); i++) {
        const StackVariable target = g_array_index(targets, StackVariable, i);
        const StackVariable source = g_array_index(sources, StackVariable, i);
        stack_copy(&warp->stack, to->stack_start + target.offset, from->stack_start + source.offset,
                   MIN(target.size, source.size), lanes);
    }
}

static void fail(Warp *warp, DeviceErrorKind kind, Fault fault, LaneMask lanes, uint64_t address) {
    if (!device.fault)
        device_raise_error(
            &(DeviceError){kind, fault, warp, .lane = lanes_first(lanes), .address = address});
    warp_exit(warp, warp->frame, lanes);
}

static void enter(Warp *warp, const Instruction *instruction, Function *callee, LaneMask lanes) {
    const DeviceCall *call = instruction->detail;
    Frame *caller = warp->frame;
    uint32_t machine_stack = 0;
    const Fault overflow = stack_limit_check(warp, callee, &machine_stack);
    if (overflow) {
        fail(warp, DEVICE_ERROR_STACK_OVERFLOW, overflow, lanes, 0);
        return;
    }
    Frame *frame = frame_enter(callee, caller, instruction, lanes);
    frame->machine_stack = machine_stack;
    stack_reserve(&warp->stack, frame->stack_end);
    definedness_enter(warp, frame);
    pass(warp, frame, callee->code->parameters, caller, call->arguments, lanes);
    warp_add_path(warp, (Path){lanes, PATH_READY, frame, .next = callee->code->instructions});
}

static LaneMask execute_call(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    enter(warp, instruction, ((const DeviceCall *)instruction->detail)->callee, lanes);
    return lanes;
}

static LaneMask execute_indirect_call(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const uint64_t *addresses = warp_register(warp, instruction->sources[0]);
    for (LaneMask rest = lanes; rest != 0;) {
        const uint64_t address = addresses[lanes_first(rest)];
        LaneMask alike = 0;
        FOR_ACTIVE_LANES(lane, rest)
            alike |= addresses[lane] == address ? LANE_BITS[lane] : 0;
        Function *callee = function_at(address);
        if (callee && !callee->ptx->is_kernel)
            enter(warp, instruction, callee, alike);
        else
            fail(warp, DEVICE_ERROR_BAD_CALL, FAULT_ILLEGAL_ADDRESS, alike, address);
        rest &= ~alike;
    }
    return lanes;
}

static LaneMask execute_builtin(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const DeviceCall *call = instruction->detail;
    worker_require_main();
    FOR_ACTIVE_LANES(lane, lanes) {
        const uint64_t value = call->builtin(&(BuiltinCall){warp, lane, call->arguments});
        for (guint i = 0; i < call->results->len; i++) {
            const StackVariable result = g_array_index(call->results, StackVariable, i);
            stack_write(&warp->stack, lane, warp->frame->stack_start + result.offset, &value,
                        MIN(result.size, sizeof value));
        }
        // Every lane that fails an assertion says so.
        if (device.fault && device.fault != FAULT_ASSERT)
            break;
    }
    if (!device.fault)
        return 0;
    warp_exit(warp, warp->frame, lanes);
    return lanes;
}

// Takes the operand at `*index` if it is a list.
static GArray *take_variables(Decoder *decoder, uint32_t *index) {
    GArray *variables = g_array_new(FALSE, FALSE, sizeof(StackVariable));
    if (*index >= decoder->ptx->operand_count ||
        decoder_operand(decoder, *index)->kind != PTX_OPERAND_LIST)
        return variables;
    const PtxOperand *list = decoder_operand(decoder, (*index)++);
    for (uint32_t i = 0; i < list->item_count; i++) {
        if (list->items[i].kind != PTX_OPERAND_VARIABLE ||
            list->items[i].variable->space != PTX_PARAM) {
            decoder_refuse_for(decoder, "a call whose arguments are not .param variables");
            break;
        }
        const StackVariable variable = decoder_stack_variable(decoder, list->items[i].variable);
        g_array_append_val(variables, variable);
    }
    return variables;
}

// call [(results),] callee [, (arguments)] [, prototype]
void decode_call(Decoder *decoder) {
    decoder_take(decoder, "uni");
    uint32_t index = 0;
    DeviceCall *call = g_new0(DeviceCall, 1);
    call->results = take_variables(decoder, &index);
    const PtxOperand *callee = decoder_operand(decoder, index++);
    call->arguments = take_variables(decoder, &index);

    Instruction instruction = {execute_indirect_call, .dataflow = DATAFLOW_CONTROL, .detail = call};
    if (callee->kind == PTX_OPERAND_FUNCTION) {
        const Definition *found = unit_find(decoder->function->unit, callee->name);
        call->callee = found ? found->function : NULL;
        call->builtin = builtin_named(callee->name);
        instruction.execute = call->callee ? execute_call : execute_builtin;
        if (!call->callee && !call->builtin)
            decoder_refuse_for(decoder, "%s in device code", builtin_source_name(callee->name));
    } else {
        instruction.sources[0] = decoder_source(decoder, callee, PTX_U64);
    }
    decoder_emit(decoder, instruction);
}

static LaneMask execute_return(Warp *warp, const Instruction *instruction G_GNUC_UNUSED,
                               LaneMask lanes) {
    Frame *frame = warp->frame;
    if (!frame->caller) {
        warp_exit(warp, frame, lanes);
        return lanes;
    }
    const DeviceCall *call = frame->call->detail;
    pass(warp, frame->caller, call->results, frame, frame->function->code->results, lanes);
    warp_add_path(warp, (Path){lanes, PATH_READY, frame->caller, .next = frame->call + 1});
    frame_leave(frame, lanes);
    return lanes;
}

void decode_return(Decoder *decoder) {
    decoder_take(decoder, "uni");
    decoder_emit(decoder, (Instruction){execute_return, .dataflow = DATAFLOW_RETURN});
}
