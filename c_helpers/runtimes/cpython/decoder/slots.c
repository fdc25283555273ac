/* A frame's slots: fast variables, the names of a module or class body, the value stack, and then
 * the fields that the descriptor lists. */
#include "callbacks.h"
#include "code.h"
#include "threads.h"

#define INTEGER_TAG_BITS 2
#define GREATEST_HIDDEN 4096 /* variables in the comprehensions of one module or class */

static vmg_word slot_address(vmg_reader *r, const vmg_frame *frame, unsigned index) {
    return frame->address + cpy_number(r, CPY_FRAME_SLOTS) + cpy_words(r, index);
}

static void load_reference(vmg_reader *r, vmg_slot *slot, vmg_word address) {
    slot->type = VMG_TYPE_VALUE;
    slot->flags |= VMG_SLOT_IS_REFERENCE;
    vmg_load_slot(r->session, slot, address, vmg_word_size(r->session));
}

/* The interpreter keeps a few plain integers among its operands. */
static void untag_slot(const vmg_reader *r, vmg_slot *slot) {
    if (!cpy_is_tagged_integer(r, slot->word)) {
        slot->word = cpy_untag(r, slot->word);
        return;
    }
    slot->word = (vmg_word)((long long)slot->word >> INTEGER_TAG_BITS);
    slot->type = VMG_TYPE_INTEGER;
    slot->flags = VMG_SLOT_IS_READ_ONLY;
}

static unsigned argument_count(vmg_reader *r, const cpy_code *code) {
    vmg_word flags = cpy_get(r, code->address, CPY_CODE_FLAGS);
    return cpy_get(r, code->address, CPY_CODE_ARGUMENTS) +
           cpy_get(r, code->address, CPY_CODE_KEYWORD_ARGUMENTS) +
           ((flags & CPY_HAS_STAR_ARGUMENT) != 0) + ((flags & CPY_HAS_KEYWORDS_ARGUMENT) != 0);
}

/* The instruction of the prologue that puts a variable into its cell, or 0. */
static vmg_word cell_maker(vmg_reader *r, const cpy_code *code, unsigned index) {
    vmg_word argument = 0;
    for (vmg_word at = code->start; at < code->body && !r->failed; at += CPY_UNIT) {
        vmg_word opcode = vmg_get_unsigned(r, at, 1);
        argument = argument << 8 | vmg_get_unsigned(r, at + 1, 1);
        if (opcode == cpy_number(r, CPY_OP_MAKE_CELL) && argument == index)
            return at;
        if (opcode != cpy_number(r, CPY_OP_EXTENDED_ARG) &&
            opcode != cpy_number(r, CPY_OP_OTHER_EXTENDED_ARG))
            argument = 0;
    }
    return 0;
}

/* Until its MAKE_CELL has run, a slot holds the argument itself, which may be any cell. */
static bool awaits_cell(vmg_reader *r, const vmg_frame *frame, const cpy_code *code, unsigned index,
                        vmg_slot *slot) {
    if (!(frame->flags & VMG_FRAME_IS_PARTIAL))
        return false;
    vmg_word maker = cell_maker(r, code, index);
    vmg_word instruction = cpy_frame_instruction(r, frame->address);
    if (!maker)
        return !slot->word;
    if (instruction != maker)
        return instruction < maker;
    if (!cpy_is_exactly(r, slot->word, CPY_CELL))
        return true;
    slot->flags |= VMG_SLOT_IS_GUESS;
    return false;
}

/* Free variables come last. Until the prologue copies their cells, only the function has them. */
static vmg_word uncopied_cell(vmg_reader *r, const vmg_frame *frame, const cpy_code *code,
                              unsigned index) {
    vmg_word function = cpy_frame_function(r, frame->address);
    vmg_word closure = cpy_get(r, function, CPY_FUNCTION_CLOSURE);
    vmg_word count = cpy_get_count(r, closure, CPY_OBJECT_SIZE);
    return cpy_tuple_item(r, closure, count - (code->variables - index));
}

/* From 3.12, an inlined comprehension may borrow a cell's slot for a plain variable. */
static void enter_cell(vmg_reader *r, vmg_slot *slot, unsigned kind) {
    vmg_word cell = slot->word;
    if (!cpy_is_exactly(r, cell, CPY_CELL)) {
        if (!(kind & CPY_IS_FREE) && cpy_has(r, CPY_IS_HIDDEN))
            return;
        slot->missing = "damaged cell";
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
        return;
    }
    load_reference(r, slot, cpy_field_address(r, cell, CPY_CELL_CONTENTS));
    vmg_text place = VMG_TEXT(slot->place);
    vmg_print(&place, "%s 0x%llx", kind & CPY_IS_FREE ? "free, cell" : "cell", cell);
}

static void name_variable(vmg_session *s, const cpy_code *code, unsigned index, vmg_slot *slot) {
    vmg_reader r = vmg_reading(s, "the name of a variable");
    vmg_word names = cpy_get(&r, code->address, CPY_CODE_VARIABLE_NAMES);
    cpy_copy_string(&r, slot->name, sizeof(slot->name), cpy_tuple_item(&r, names, index));
    if (!cpy_complain(&r, code->address, "a code object's names or lines are damaged")) {
        vmg_text name = VMG_TEXT(slot->name);
        vmg_print(&name, "<variable %u>", index);
    }
}

/* `text += more` resizes a str that only its variable holds, which dangles meanwhile. */
static bool is_being_appended_to(vmg_reader *r, const vmg_frame *frame, unsigned index) {
    vmg_word running =
        cpy_has(r, CPY_CODE_COPIES) ? cpy_get(r, frame->address, CPY_FRAME_INSTRUCTION) : frame->pc;
    vmg_word store = running + (1 + cpy_number(r, CPY_OPERATOR_CACHE)) * CPY_UNIT;
    return vmg_get_unsigned(r, running, 1) == cpy_number(r, CPY_OP_APPEND_TO_VARIABLE) &&
           vmg_get_unsigned(r, store + 1, 1) == index;
}

static void load_variable(vmg_reader *r, const vmg_frame *frame, const cpy_code *code,
                          unsigned index, vmg_slot *slot) {
    name_variable(r->session, code, index, slot);
    slot->role = index < argument_count(r, code) ? VMG_ARGUMENT : VMG_PLAIN;
    load_reference(r, slot, slot_address(r, frame, index));
    untag_slot(r, slot);
    unsigned kind = cpy_variable_kind(r, code, index);
    if (!slot->missing && !slot->word && kind & CPY_IS_FREE && frame->flags & VMG_FRAME_IS_PARTIAL)
        slot->word = uncopied_cell(r, frame, code, index);
    if (!slot->missing && kind & (CPY_IS_CELL | CPY_IS_FREE) &&
        !awaits_cell(r, frame, code, index, slot))
        enter_cell(r, slot, kind);
    if (!cpy_complain(r, code->address, "a code object's variables are damaged") ||
        is_being_appended_to(r, frame, index))
        slot->flags |= VMG_SLOT_IS_GUESS;
    /* Bytecode trusts ".0", a comprehension's iterator; a prologue overwrites slots unread. */
    if (slot->name[0] == '.' || (frame->flags & VMG_FRAME_IS_PARTIAL && kind & CPY_IS_FREE))
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
}

static void explain_namespace(const vmg_reader *r, vmg_word dict) {
    vmg_session *s = r->session;
    if (!r->failed_at && (cpy_selected_holds_gil(s) ? cpy_is_in_hand(s, dict) : cpy_is_gil_held(s)))
        vmg_note(s, "a frame's dict of names is unsettled, and some are left out");
    else
        cpy_complain(r, dict, "the frame's dict of names is damaged");
}

/* A function's f_locals is only a snapshot. A class body's may be a mapping that is no dict. */
static vmg_word namespace_of(vmg_reader *r, const vmg_frame *frame, const cpy_code *code) {
    if (cpy_get(r, code->address, CPY_CODE_FLAGS) & CPY_HAS_FAST_LOCALS)
        return 0;
    vmg_word names = cpy_get(r, frame->address, CPY_FRAME_NAMESPACE);
    return cpy_is_instance(r, names, CPY_DICT) ? names : 0;
}

/* Slots are asked for in order, so this resumes where it last was. */
static bool entry_at(vmg_reader *r, const cpy_dict *names, vmg_word index, cpy_entry *entry) {
    cpy_dict *rest = &((cpy_state *)vmg_state(r->session))->names;
    if (rest->keys != names->keys || rest->values != names->values ||
        rest->used < names->used - index)
        *rest = *names;
    while (rest->used >= names->used - index && cpy_next_entry(r, rest, entry))
        continue;
    if (r->failed)
        *rest = (cpy_dict){0};
    return !r->failed;
}

static void load_name(vmg_reader *r, cpy_entry entry, vmg_slot *slot) {
    if (cpy_is_instance(r, entry.key, CPY_STR))
        cpy_copy_string(r, slot->name, sizeof(slot->name), entry.key);
    if (!cpy_complain(r, entry.key, "a name in the frame's dict is damaged") || !slot->name[0]) {
        vmg_text name = VMG_TEXT(slot->name);
        vmg_print(&name, "<key 0x%llx>", entry.key);
    }
    slot->role = VMG_PLAIN;
    load_reference(r, slot, entry.value_address);
    vmg_text place = VMG_TEXT(slot->place);
    vmg_print(&place, "dict entry 0x%llx", entry.value_address);
}

/* Loads a name, or else takes their number from `index`. */
static bool load_from_namespace(vmg_session *s, vmg_word dict, unsigned *index, vmg_slot *slot) {
    vmg_reader r = vmg_reading(s, "a frame's dict of names");
    cpy_dict names = cpy_open_dict(&r, dict);
    cpy_entry entry = {0};
    if (*index < names.used && entry_at(&r, &names, *index, &entry)) {
        load_name(&r, entry, slot);
        return true;
    }
    if (r.failed)
        explain_namespace(&r, dict);
    *index -= names.used; /* past every slot, if the dict ended early */
    return false;
}

/* From 3.14 a frame stores its depth before every call, and does not erase it afterwards. */
static long long known_top(vmg_reader *r, const vmg_frame *frame) {
    vmg_word thread = vmg_selected_engine(r->session)->address;
    bool may_be_stale = cpy_has(r, CPY_FRAME_STACK_POINTER) && thread &&
                        frame->address == cpy_get(r, thread, CPY_THREAD_FRAME) &&
                        cpy_is_attached(r, thread);
    return may_be_stale ? CPY_UNKNOWN_TOP : cpy_stack_top(r, frame->address);
}

static unsigned stack_depth(vmg_reader *r, const vmg_frame *frame, const cpy_code *code) {
    long long depth = known_top(r, frame) - code->variables;
    return depth > 0 && depth <= code->stack_size ? (unsigned)depth : 0;
}

static void load_operand(vmg_reader *r, vmg_word address, unsigned index, vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name);
    vmg_print(&name, "stack[%u]", index);
    load_reference(r, slot, address);
    slot->role = VMG_SAVED;
    slot->type = VMG_TYPE_DECODED + CPY_INTERNAL_REFERENCE;
    untag_slot(r, slot);
}

bool cpy_operand(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    vmg_reader r = vmg_reading(s, "a frame's value stack");
    const cpy_code *code = cpy_code_at(&r, frame->identity);
    long long top = known_top(&r, frame);
    if (top == CPY_UNKNOWN_TOP)
        return vmg_note(s,
                        "the operand stack is not known: a frame stores its depth only while "
                        "it is suspended or %s",
                        cpy_has(&r, CPY_FRAME_STACK_POINTER) ? "in a call"
                                                             : "calls Python directly");
    cpy_require(&r, code && top >= code->variables && top <= code->variables + code->stack_size);
    if (!cpy_complain(&r, frame->address, "stacktop is outside the frame's value stack") || !code ||
        index >= top - code->variables)
        return false;
    load_operand(&r, slot_address(&r, frame, code->variables + index), index, slot);
    return true;
}

static bool load_field(vmg_reader *r, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    if (!vmg_described_slot(r->session, frame, index, slot))
        return false;
    if (slot->type == VMG_TYPE_DECODED + CPY_INTERNAL_REFERENCE)
        untag_slot(r, slot);
    return true;
}

/* Outside a function, the variables of an inlined comprehension exist only while it runs. Turns
 * `index` into that of a variable that does, or else takes their number from it. */
static bool find_variable(vmg_reader *r, const vmg_frame *frame, const cpy_code *code,
                          unsigned *index) {
    if (!cpy_has(r, CPY_IS_HIDDEN) ||
        cpy_get(r, code->address, CPY_CODE_FLAGS) & CPY_HAS_FAST_LOCALS) {
        if (*index < code->variables)
            return true;
        *index -= code->variables;
        return false;
    }
    for (unsigned i = 0; i < code->variables && cpy_require(r, i < GREATEST_HIDDEN); i++) {
        if (cpy_variable_kind(r, code, i) & cpy_number(r, CPY_IS_HIDDEN) &&
            !cpy_frame_word(r, frame->address, i))
            continue;
        if (!(*index)--) {
            *index = i;
            return true;
        }
    }
    cpy_complain(r, code->address, "a code object's variables are damaged");
    return false;
}

bool cpy_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    vmg_reader r = vmg_reading(s, "a frame's variables");
    const cpy_code *known = cpy_code_at(&r, frame->identity);
    if (!known)
        return vmg_described_slot(s, frame, index, slot);
    cpy_code code = *known;
    if (find_variable(&r, frame, &code, &index)) {
        load_variable(&r, frame, &code, index, slot);
        return true;
    }
    vmg_word names = namespace_of(&r, frame, &code);
    if (names && load_from_namespace(s, names, &index, slot))
        return true;
    unsigned depth = stack_depth(&r, frame, &code);
    if (index >= depth)
        return load_field(&r, frame, index - depth, slot);
    load_operand(&r, slot_address(&r, frame, code.variables + index), index, slot);
    return true;
}
