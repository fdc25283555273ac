/* Which of a frame's variables its clause will use again. The collector keeps only those. */
#include <string.h>

#include "census.h"

enum { LARGEST_BITMAP = 1 << 30 };
/* What an instruction uses that no operand names: from FIRST_CELL on, that cell. */
enum { NOT_LOOKED_UP, NOTHING, EVERYTHING, FIRST_CELL };

static int implied_by_name(const char *name) {
    /* What unifies a head, or walks a trie, goes through the arguments by a pointer. */
    static const char *const whole[] = {
        "h_",      "t_",          "s_",      "i_enter",     "i_ssu",         "i_exitfact",
        "i_catch", "i_exitcatch", "i_reset", "i_exitreset", "i_callcleanup", "i_exitcleanup",
        "i_cutchp"};
    const char *digit = vmg_after(name, "b_var") ? name + 5 : vmg_after(name, "a_var");
    if (digit && *digit >= '0' && *digit <= '2')
        return FIRST_CELL + *digit - '0';
    for (size_t i = 0; i < sizeof whole / sizeof *whole; i++)
        if (vmg_after(name, whole[i]))
            return EVERYTHING;
    return NOTHING;
}

static int implied_by(vmg_reader *r, unsigned opcode) {
    signed char *known = &sw_census_of(r->session)->implied[opcode];
    char name[24];
    vmg_text text = VMG_TEXT(name);
    if (*known == NOT_LOOKED_UP) {
        sw_print_mnemonic(r, &text, opcode);
        *known = (signed char)implied_by_name(name);
    }
    return *known;
}

static void use(sw_uses *uses, vmg_word cell) {
    if (cell < SW_TRACKED_VARIABLES)
        uses->used[cell / 64] |= 1ULL << cell % 64;
}

/* Returns where its jump leads, or 0. */
static vmg_word note_uses(vmg_reader *r, vmg_word address, const sw_instruction *each,
                          sw_uses *uses) {
    int implied = implied_by(r, each->opcode);
    vmg_word target = 0;
    uses->is_everything |= implied == EVERYTHING;
    if (implied >= FIRST_CELL)
        use(uses, (vmg_word)(implied - FIRST_CELL));
    for (unsigned i = 0; i < SW_OPERANDS && each->operands[i]; i++) {
        vmg_word operand = vmg_get_word(r, address + (i + 1ULL) * SW_WORD);
        if (each->operands[i] == SW_A_VARIABLE)
            use(uses, operand - SW_FRAME_SIZE / SW_WORD);
        else if (each->operands[i] == SW_A_JUMP)
            target = each->next + (uint32_t)operand * (vmg_word)SW_WORD;
    }
    return target;
}

/* A jump skips a branch for good, unless a choice that lies ahead leads into that branch. */
static void find_uses(vmg_reader *r, const sw_clause *clause, vmg_word pc, sw_uses *uses) {
    sw_instruction each = {.effect = SW_ORDINARY};
    vmg_word last_alternative = 0;
    *uses = (sw_uses){.pc = pc};
    for (vmg_word at = pc; at < clause->end && each.effect != SW_EXITS; at = each.next) {
        if (!sw_decode(r, at, &each)) {
            uses->is_everything = true;
            return;
        }
        vmg_word target = note_uses(r, at, &each, uses);
        if (each.effect == SW_JUMPS && each.next > last_alternative)
            each.next = target > at ? target : each.next;
        else if (each.effect != SW_JUMPS && target > last_alternative)
            last_alternative = target;
    }
}

static bool will_use(vmg_session *s, const vmg_frame *frame, vmg_word cell) {
    vmg_reader r = vmg_reading(s, "a clause");
    sw_census *census = sw_census_of(s);
    sw_uses *uses = &census->uses[frame->pc * 0x9e3779b97f4a7c15ULL >> 58];
    sw_clause clause;
    if (cell >= SW_TRACKED_VARIABLES ||
        vmg_get_unsigned(&r, frame->data[SW_OWNER] + SW_FRAME_FLAGS, 4) & SW_FRAME_IS_WATCHED)
        return true;
    if (uses->pc != frame->pc) {
        if (!sw_read_clause(&r, frame->data[SW_ITS_CLAUSE], &clause))
            return true;
        find_uses(&r, &clause, frame->pc, uses);
    }
    return uses->is_everything || uses->used[cell / 64] >> cell % 64 & 1;
}

void sw_begin_holds(vmg_session *s) {
    sw_census *census = sw_census_of(s);
    const sw_zone *local = &sw_selected_engine(s)->local;
    size_t size = ((local->end - local->base) / SW_WORD / 64 + 1) * sizeof(uint64_t);
    if (size <= census->was_set_size) {
        memset(census->was_set, 0, size);
        return;
    }
    census->was_set = size < LARGEST_BITMAP ? vmg_scratch(s, size) : NULL;
    census->was_set_size = census->was_set ? size : 0;
    if (!census->was_set)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS, "a local stack is too large to trace in full");
}

/* A choice point would set such a variable anew, but the collector keeps its present value. That is
 * how a missing cut holds on to all that the rest of its clause has made. */
static void restore_if_set_later(vmg_session *s, vmg_slot *slot) {
    const sw_census *census = sw_census_of(s);
    vmg_word cell = (slot->where.at - sw_selected_engine(s)->local.base) / SW_WORD;
    if (cell / 64 >= census->was_set_size / sizeof(uint64_t))
        return;
    if (!slot->missing)
        census->was_set[cell / 64] |= 1ULL << cell % 64;
    else if (vmg_same(slot->missing, SW_UNSET) && census->was_set[cell / 64] >> cell % 64 & 1)
        slot->missing = NULL;
}

unsigned sw_hold(vmg_session *s, const vmg_frame *frame, vmg_slot *slot) {
    vmg_word sort = frame->data[SW_SORT];
    /* The trail keeps an old value, but not the cell that it would be put back in. */
    if (sort == SW_TRAIL_ENTRY)
        return slot->where.at == frame->data[SW_ITS_CLAUSE] ? 0 : VMG_REFERENCE_IS_WEAK;
    if (sort == SW_HANDLES || !frame->pc || frame->flags & VMG_FRAME_IS_PARTIAL)
        return 0;
    restore_if_set_later(s, slot);
    vmg_word cell = (slot->where.at - frame->data[SW_OWNER] - SW_FRAME_SIZE) / SW_WORD;
    return slot->missing || will_use(s, frame, cell) ? 0 : VMG_REFERENCE_IS_WEAK;
}
