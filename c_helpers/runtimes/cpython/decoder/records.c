/* One frame's record, whoever owns it. */
#include "code.h"

/* RESUME's argument after `yield from`, and one more after `await`. */
#define AFTER_YIELD_FROM 2

/* By type alone: one that is being finalised runs with no references. */
const char *cpy_generator_kind(vmg_reader *r, vmg_word object) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (type == cpy_number(r, CPY_GENERATOR))
        return "generator";
    if (type == cpy_number(r, CPY_COROUTINE))
        return "coroutine";
    return type == cpy_number(r, CPY_ASYNC_GENERATOR) ? "async generator" : NULL;
}

bool cpy_is_delegating(vmg_reader *r, vmg_word frame) {
    vmg_word next = cpy_get(r, frame, CPY_FRAME_INSTRUCTION) + CPY_UNIT;
    vmg_word opcode = vmg_get_unsigned(r, next, 1);
    return (opcode == CPY_OP_RESUME || opcode == CPY_OP_RESUME_QUICK) &&
           vmg_get_unsigned(r, next + 1, 1) >= AFTER_YIELD_FROM;
}

/* An older descriptor does not say what a frame object looks like. */
static bool is_in_frame_object(vmg_reader *r, vmg_word frame) {
    return !cpy_number(r, CPY_FRAME_OBJECT) ||
           cpy_get(r, frame - cpy_number(r, CPY_FRAME_OBJECT_FRAME), CPY_OBJECT_TYPE) ==
               cpy_number(r, CPY_FRAME_OBJECT);
}

const char *cpy_read_frame(vmg_reader *r, vmg_word address, vmg_frame *frame) {
    vmg_word code_address = cpy_get(r, address, CPY_FRAME_CODE);
    vmg_word instruction = cpy_get(r, address, CPY_FRAME_INSTRUCTION);
    vmg_word owner = cpy_get(r, address, CPY_FRAME_OWNER);
    frame->data[CPY_DATA_PREVIOUS] = cpy_get(r, address, CPY_FRAME_PREVIOUS);
    frame->data[CPY_DATA_IS_ENTRY] = cpy_get(r, address, CPY_FRAME_IS_ENTRY);
    const cpy_code *code = cpy_code_at(r, code_address);
    if (!code)
        return "has no code object";
    if (instruction + CPY_UNIT < code->start || instruction >= code->end || instruction % CPY_UNIT)
        return "is executing outside its bytecode";
    frame->kind = VMG_INTERPRETED;
    frame->address = frame->low = address;
    frame->high = address + code->frame_size;
    frame->identity = code_address;
    frame->pc = instruction < code->start ? code->start : instruction;
    frame->data[CPY_DATA_OWNER] = owner;
    if (owner == CPY_OWNED_BY_THREAD ||
        (owner == CPY_OWNED_BY_FRAME_OBJECT && is_in_frame_object(r, address))) {
        if (instruction < code->body) {
            frame->flags |= VMG_FRAME_IS_PARTIAL;
            frame->note = "being entered";
        }
        return NULL;
    }
    vmg_word generator = address - cpy_number(r, CPY_GENERATOR_FRAME);
    frame->data[CPY_DATA_GENERATOR] = generator;
    frame->name = owner == CPY_OWNED_BY_GENERATOR ? cpy_generator_kind(r, generator) : NULL;
    return frame->name ? NULL : "belongs to no thread, generator or frame object";
}

bool cpy_accept_frame(const vmg_reader *r, const vmg_cursor *cursor, vmg_word address,
                      const char *fault) {
    if (fault && !r->failed_at)
        vmg_problem(r->session, address, "frame %llu %s", cursor->index, fault);
    return !fault && !r->failed;
}
