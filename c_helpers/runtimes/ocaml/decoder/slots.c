/* A frame's live values, from the map that the compiler leaves for the collector. */
#include "ocaml.h"

/* In the compiler's numbering, which is also the order in which caml_call_gc saves them. */
static const struct {
    char name[4];
    unsigned dwarf_number;
} registers[] = {{"rax", 0},  {"rbx", 3},  {"rdi", 5}, {"rsi", 4},  {"rdx", 1},
                 {"rcx", 2},  {"r8", 8},   {"r9", 9},  {"r12", 12}, {"r13", 13},
                 {"r10", 10}, {"r11", 11}, {"rbp", 6}};
#define REGISTER_COUNT (sizeof registers / sizeof registers[0])

static void load_register(vmg_session *s, const vmg_frame *frame, vmg_word number, vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name), place = VMG_TEXT(slot->place);
    if (number >= REGISTER_COUNT) {
        vmg_print(&name, "register%llu", number);
        slot->missing = "no such register";
        vmg_problem(s, frame->data[OCAML_FRAME_DESCRIPTOR],
                    "a frame descriptor names register %llu, which does not exist", number);
        return;
    }
    vmg_print(&name, "%s", registers[number].name);
    vmg_word from = frame->data[OCAML_FRAME_SAVED_FROM];
    vmg_word saved = frame->low - (1 + REGISTER_COUNT - number) * OCAML_WORD;
    if (ocaml_has_domains(s) && from) {
        vmg_load_slot(s, slot, from + number * OCAML_WORD, OCAML_WORD);
        vmg_print(&place, "$%s, saved in gc_regs", slot->name);
        return;
    }
    if (!ocaml_has_domains(s) && saved >= from) {
        vmg_load_slot(s, slot, saved, OCAML_WORD);
        vmg_print(&place, "$%s, saved at sp-%llu", slot->name, frame->low - saved);
        return;
    }
    unsigned level = (unsigned)frame->data[OCAML_FRAME_LEVEL];
    vmg_print(&place, "$%s", slot->name);
    if (level && vmg_machine_register(s, level - 1, registers[number].dwarf_number, &slot->word))
        slot->where =
            (vmg_location){VMG_IN_MACHINE, OCAML_WORD, level - 1, registers[number].dwarf_number};
    else
        slot->missing = "unknown";
}

/* An offset beyond the frame is an argument that did not fit in a register. */
static void load_stack_slot(vmg_session *s, const vmg_frame *frame, vmg_word offset,
                            vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name), place = VMG_TEXT(slot->place);
    vmg_print(&name, "s%llu", offset / OCAML_WORD);
    vmg_load_slot(s, slot, frame->low + offset, OCAML_WORD);
    vmg_print(&place, "sp+%llu", offset);
}

static void load_live_value(vmg_reader *r, const vmg_frame *frame, vmg_word entry, vmg_slot *slot) {
    vmg_session *s = r->session;
    slot->type = VMG_TYPE_VALUE;
    slot->role = VMG_PLAIN;
    slot->flags = VMG_SLOT_IS_REFERENCE;
    if (entry & 1)
        load_register(s, frame, entry >> 1, slot);
    else
        load_stack_slot(s, frame, entry, slot);
    if (frame->flags & VMG_FRAME_IS_GUESS)
        slot->flags |= VMG_SLOT_IS_GUESS | VMG_SLOT_IS_READ_ONLY;
    /* Compaction threads its own links through every slot that holds a pointer. */
    if (ocaml_is_compacting(r)) {
        slot->missing = "being compacted";
        slot->flags |= VMG_SLOT_IS_READ_ONLY;
    }
}

static void load_return_address(vmg_session *s, const vmg_frame *frame, vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name), place = VMG_TEXT(slot->place);
    vmg_print(&name, "return");
    slot->type = VMG_TYPE_CODE;
    slot->role = VMG_RETURN;
    vmg_load_slot(s, slot, frame->high - OCAML_WORD, OCAML_WORD);
    vmg_print(&place, "sp+%llu", frame->high - OCAML_WORD - frame->low);
}

/* The closures that the fiber above this frame was started with. */
static bool load_effect_handler(vmg_session *s, const vmg_frame *frame, unsigned index,
                                vmg_slot *slot) {
    static const char names[][5] = {"retc", "exnc", "effc"};
    if (index >= sizeof names / sizeof *names)
        return false;
    vmg_text name = VMG_TEXT(slot->name);
    vmg_print(&name, "%s", names[index]);
    slot->type = VMG_TYPE_VALUE;
    slot->flags = VMG_SLOT_IS_REFERENCE | VMG_SLOT_IS_READ_ONLY;
    vmg_load_slot(s, slot, frame->high + index * OCAML_WORD, OCAML_WORD);
    return true;
}

bool ocaml_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    ocaml_descriptor descriptor = {0};
    if (frame->layout >= 0)
        return vmg_described_slot(s, frame, index, slot);
    if (frame->kind == VMG_TRANSITION && frame->identity == OCAML_EFFECT_HANDLER)
        return load_effect_handler(s, frame, index, slot);
    if (frame->kind != VMG_COMPILED || frame->high == frame->low)
        return false;
    vmg_word map = frame->data[OCAML_FRAME_DESCRIPTOR];
    vmg_reader r = vmg_reading(s, "a frame descriptor");
    if (map)
        ocaml_read_descriptor(&r, map, &descriptor);
    bool is_live = index < descriptor.live_count;
    vmg_word entry = is_live ? vmg_get_unsigned(&r, descriptor.live + 2ULL * index, 2) : 0;
    if (r.failed)
        return false;
    if (is_live)
        load_live_value(&r, frame, entry, slot);
    else if (index == descriptor.live_count)
        load_return_address(s, frame, slot);
    return index <= descriptor.live_count;
}
