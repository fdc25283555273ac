/* Threads, frames and variables, from no more than _Py_DebugOffsets says. */
#include "../code.h"
#include "../threads.h"
#include "offsets.h"

#define GREATEST_HIDDEN 64 /* frames in a row */

enum { NEXT_FRAME, NEXT_SHIM }; /* in the cursor's `data` */

static void summarise_published(vmg_session *s, vmg_text *text) {
    vmg_print(text, "CPython ");
    cpy_print_version(text, vmg_constant(s, CPY_RELEASE));
    vmg_print(text, ", by its offsets alone");
}

/* A subinterpreter's state names the thread that made it, which need not be the one that runs it.
 */
static bool offer_published_thread(vmg_reader *r, vmg_word interpreter, vmg_word thread) {
    vmg_engine engine = {.address = thread, .state = "state unknown"};
    vmg_text name = VMG_TEXT(engine.name);
    long long id = cpy_get_signed(r, interpreter, CPY_INTERPRETER_ID);
    if (id) {
        vmg_print(&name, "interpreter %lld", id);
    } else {
        engine.thread_id = cpy_get(r, thread, CPY_THREAD_ID);
        engine.thread_handle = cpy_get(r, thread, CPY_THREAD_HANDLE);
    }
    return cpy_require(r, cpy_get(r, thread, CPY_THREAD_INTERPRETER) == interpreter) &&
           vmg_offer_engine(r->session, &engine);
}

static bool offer_published_threads(vmg_session *s, vmg_word interpreter) {
    vmg_reader r = vmg_reading(s, "the list of threads");
    vmg_word head = cpy_get(&r, interpreter, CPY_INTERPRETER_THREADS);
    vmg_list threads = cpy_list(&r, head, CPY_THREAD_NEXT);
    while (vmg_list_next(&threads))
        continue;
    vmg_word left = threads.count;
    for (threads = cpy_list(&r, threads.node, CPY_THREAD_PREVIOUS);
         left-- && vmg_list_next(&threads);)
        if (!offer_published_thread(&r, interpreter, threads.node) && !r.failed)
            return false;
    cpy_complain(&r, interpreter, "the list of threads is not understood");
    return true;
}

static void offer_published_engines(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    vmg_list interpreters =
        cpy_list(&r, cpy_runtime_field(&r, CPY_RUNTIME_INTERPRETERS), CPY_INTERPRETER_NEXT);
    while (vmg_list_next(&interpreters) && offer_published_threads(s, interpreters.node))
        continue;
}

static cpy_code open_published_code(vmg_reader *r, vmg_word address) {
    cpy_code code = {.address = address};
    cpy_require(r, cpy_is_exactly(r, address, CPY_CODE));
    code.start = code.body = address + cpy_number(r, CPY_CODE_BYTECODE);
    code.end = code.start + cpy_get_count(r, address, CPY_OBJECT_SIZE) * CPY_UNIT;
    code.variables =
        (uint16_t)cpy_get_count(r, cpy_get(r, address, CPY_CODE_VARIABLE_NAMES), CPY_OBJECT_SIZE);
    return code;
}

/* The trampoline of a call of a class has its own name for a file. */
static bool is_hidden_frame(vmg_reader *r, vmg_word frame) {
    vmg_word code = cpy_frame_code(r, frame);
    return cpy_is_shim(r, frame) ||
           (cpy_is_exactly(r, code, CPY_CODE) &&
            cpy_string_equals(r, cpy_get(r, code, CPY_CODE_FILE), "__init__"));
}

static void read_published_frame(vmg_reader *r, vmg_word address, vmg_frame *frame) {
    cpy_code code = open_published_code(r, cpy_frame_code(r, address));
    frame->pc = cpy_get(r, address, CPY_FRAME_INSTRUCTION);
    if (cpy_has(r, CPY_CODE_COPIES))
        frame->pc = cpy_original_of(r, address, &code, frame->pc);
    cpy_require(r, frame->pc >= code.start && frame->pc < code.end);
    frame->address = frame->low = address;
    frame->high = address + cpy_number(r, CPY_FRAME_SLOTS) + cpy_words(r, code.variables);
    frame->identity = code.address;
}

static vmg_step step_published(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    vmg_reader r = vmg_reading(s, "the chain of frames");
    vmg_word thread = vmg_selected_engine(s)->address;
    vmg_word *data = cursor->data;
    vmg_word address = cursor->index ? data[NEXT_FRAME] : cpy_get(&r, thread, CPY_THREAD_FRAME);
    for (unsigned hidden = 0; address && is_hidden_frame(&r, address); hidden++) {
        data[NEXT_SHIM] = 0;
        cpy_require(&r, hidden < GREATEST_HIDDEN);
        address = cpy_get(&r, address, CPY_FRAME_PREVIOUS);
    }
    if (address) {
        read_published_frame(&r, address, frame);
        data[NEXT_FRAME] = cpy_get(&r, address, CPY_FRAME_PREVIOUS);
        if (!data[NEXT_SHIM] && vmg_wants_anchors(s))
            data[NEXT_SHIM] = cpy_shim_below(s, thread, address);
        frame->anchor = data[NEXT_SHIM];
    }
    if (!cpy_complain(&r, address, "a frame is damaged, or is not laid out as in 3.15"))
        return VMG_STEP_DAMAGED;
    return address ? VMG_STEP_FRAME : VMG_STEP_END;
}

/* A table of lines in another format would not end exactly where the bytecode does. */
static void name_published_frame(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_reader r = vmg_reading(s, "a code object");
    vmg_reader probe = vmg_probing(s);
    cpy_code code = open_published_code(&r, frame->identity);
    cpy_describe_site(&r, &code, frame->pc, site);
    cpy_lines lines = cpy_open_lines(&probe, &code);
    cpy_seek_line(&probe, &lines, code.end);
    if (probe.failed || lines.covered != code.end) {
        site->line = 0;
        vmg_note(s, "a table of lines is not understood");
    }
    cpy_complain(&r, frame->identity, "a code object's names are not understood");
}

static bool give_published_variable(vmg_session *s, const vmg_frame *frame, unsigned index,
                                    vmg_slot *slot) {
    vmg_reader r = vmg_reading(s, "a frame's variables");
    cpy_code code = open_published_code(&r, frame->identity);
    if (index >= code.variables)
        return false;
    vmg_word names = cpy_get(&r, code.address, CPY_CODE_VARIABLE_NAMES);
    cpy_copy_string(&r, slot->name, sizeof slot->name, cpy_tuple_item(&r, names, index));
    slot->type = VMG_TYPE_VALUE;
    slot->role = index < cpy_get(&r, code.address, CPY_CODE_ARGUMENTS) ? VMG_ARGUMENT : VMG_PLAIN;
    slot->flags = VMG_SLOT_IS_REFERENCE | VMG_SLOT_IS_READ_ONLY;
    vmg_load_slot(s, slot, frame->address + cpy_number(&r, CPY_FRAME_SLOTS) + cpy_words(&r, index),
                  vmg_word_size(s));
    slot->word = cpy_untag(&r, slot->word);
    if (cpy_variable_kind(&r, &code, index) & (CPY_IS_CELL | CPY_IS_FREE) &&
        cpy_is_exactly(&r, slot->word, CPY_CELL))
        vmg_load_slot(s, slot, cpy_field_address(&r, slot->word, CPY_CELL_CONTENTS),
                      vmg_word_size(s));
    return cpy_complain(&r, code.address, "a code object's variables are not understood");
}

static const vmg_decoder offsets_decoder = {
    .size = sizeof(vmg_decoder),
    .start = cpy_describe_from_offsets,
    .summary = summarise_published,
    .engines = offer_published_engines,
    .step = step_published,
    .site = name_published_frame,
    .slot = give_published_variable,
    .value = cpy_published_value,
};

VMG_DECODER("cpython-offsets", offsets_decoder);
