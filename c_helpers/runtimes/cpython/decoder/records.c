/* One frame's record, whoever owns it. */
#include "code.h"
#include "series.h"

/* RESUME's argument after `yield from`, and one more after `await`. */
#define AFTER_YIELD_FROM 2
#define GREATEST_COPIES (1 << 20) /* one for each thread */

/* By type alone: one that is being finalised runs with no references. */
const char *cpy_generator_kind(vmg_reader *r, vmg_word object) {
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (type == cpy_number(r, CPY_GENERATOR))
        return "generator";
    if (type == cpy_number(r, CPY_COROUTINE))
        return "coroutine";
    return type == cpy_number(r, CPY_ASYNC_GENERATOR) ? "async generator" : NULL;
}

/* The states between "created" and "executing" are ways of being suspended. */
static vmg_word raw_state(vmg_reader *r, vmg_word generator) {
    return (uint8_t)(cpy_get(r, generator, CPY_GENERATOR_STATE) - cpy_number(r, CPY_STATE_CREATED));
}

cpy_progress cpy_generator_state(vmg_reader *r, vmg_word generator) {
    vmg_word state = raw_state(r, generator);
    vmg_word executing =
        (uint8_t)(cpy_number(r, CPY_STATE_EXECUTING) - cpy_number(r, CPY_STATE_CREATED));
    if (r->failed || state > executing)
        return CPY_FINISHED;
    return state == executing ? CPY_EXECUTING : state ? CPY_SUSPENDED : CPY_CREATED;
}

vmg_word cpy_generator_code(vmg_reader *r, vmg_word generator) {
    return cpy_has(r, CPY_GENERATOR_CODE)
               ? cpy_get(r, generator, CPY_GENERATOR_CODE)
               : cpy_frame_code(r, generator + cpy_number(r, CPY_GENERATOR_FRAME));
}

bool cpy_is_delegating(vmg_reader *r, vmg_word frame) {
    if (cpy_has(r, CPY_STATE_DELEGATING))
        return raw_state(r, frame - cpy_number(r, CPY_GENERATOR_FRAME)) >=
               cpy_number(r, CPY_STATE_DELEGATING);
    vmg_word next = cpy_get(r, frame, CPY_FRAME_INSTRUCTION) + CPY_UNIT;
    unsigned argument = 0;
    const cpy_opcode *opcode =
        cpy_compiled_instruction(r, cpy_frame_code(r, frame), next, &argument);
    return opcode && opcode->forms[0] == cpy_number(r, CPY_OP_RESUME) &&
           argument >= AFTER_YIELD_FROM;
}

vmg_word cpy_frame_code(vmg_reader *r, vmg_word frame) {
    return cpy_untag(r, cpy_get(r, frame, CPY_FRAME_CODE));
}

vmg_word cpy_frame_function(vmg_reader *r, vmg_word frame) {
    return cpy_untag(r, cpy_get(r, frame, CPY_FRAME_FUNCTION));
}

/* A frame names its copy before it moves there, so the search only starts at that one. */
vmg_word cpy_original_of(vmg_reader *r, vmg_word frame, const cpy_code *code, vmg_word copied) {
    vmg_word copies = cpy_get(r, code->address, CPY_CODE_COPIES);
    vmg_word count = cpy_get_count(r, copies, CPY_COPIES_COUNT);
    vmg_word named = cpy_get(r, frame, CPY_FRAME_COPY);
    for (vmg_word i = 0; i < count && cpy_require(r, count <= GREATEST_COPIES); i++) {
        vmg_word copy = vmg_get_word(r, copies + cpy_number(r, CPY_COPIES_FIRST) +
                                            cpy_words(r, (named + i) % count));
        if (copy && copied - copy < code->end - code->start)
            return code->start + (copied - copy);
    }
    return copied;
}

vmg_word cpy_frame_instruction(vmg_reader *r, vmg_word frame) {
    vmg_word instruction = cpy_get(r, frame, CPY_FRAME_INSTRUCTION);
    const cpy_code *code =
        cpy_has(r, CPY_CODE_COPIES) ? cpy_code_at(r, cpy_frame_code(r, frame)) : NULL;
    return !code || (instruction >= code->start && instruction < code->end)
               ? instruction
               : cpy_original_of(r, frame, code, instruction);
}

long long cpy_stack_top(vmg_reader *r, vmg_word frame) {
    if (cpy_has(r, CPY_FRAME_STACK_TOP))
        return cpy_get_signed(r, frame, CPY_FRAME_STACK_TOP);
    vmg_word pointer = cpy_get(r, frame, CPY_FRAME_STACK_POINTER);
    vmg_word first = frame + cpy_number(r, CPY_FRAME_SLOTS);
    return pointer ? (long long)((pointer - first) / cpy_words(r, 1)) : CPY_UNKNOWN_TOP;
}

vmg_word cpy_frame_word(vmg_reader *r, vmg_word frame, vmg_word index) {
    return cpy_untag(r,
                     vmg_get_word(r, frame + cpy_number(r, CPY_FRAME_SLOTS) + cpy_words(r, index)));
}

/* An older descriptor does not say what a frame object looks like. */
static bool is_in_frame_object(vmg_reader *r, vmg_word frame) {
    return !cpy_number(r, CPY_FRAME_OBJECT) ||
           cpy_get(r, frame - cpy_number(r, CPY_FRAME_OBJECT_FRAME), CPY_OBJECT_TYPE) ==
               cpy_number(r, CPY_FRAME_OBJECT);
}

const char *cpy_read_frame(vmg_reader *r, vmg_word address, vmg_frame *frame) {
    vmg_word code_address = cpy_frame_code(r, address);
    vmg_word instruction = cpy_frame_instruction(r, address);
    vmg_word owner = cpy_get(r, address, CPY_FRAME_OWNER);
    frame->data[CPY_DATA_PREVIOUS] = cpy_get(r, address, CPY_FRAME_PREVIOUS);
    frame->data[CPY_DATA_IS_ENTRY] =
        cpy_has(r, CPY_FRAME_IS_ENTRY) && cpy_get(r, address, CPY_FRAME_IS_ENTRY);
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
