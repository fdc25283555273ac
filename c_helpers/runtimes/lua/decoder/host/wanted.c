/* The functions that have a wanted line, whose calls watchpoints can see. */
#include "following.h"

bool vlua_is_wanted(vmg_reader *r, const vmg_plan *plan, vmg_word code) {
    VMG_EACH_GOAL(goal, plan)
        if (vlua_has_goal(r, goal, code))
            return true;
    return false;
}

bool vlua_watches_calls(const vmg_plan *plan) {
    vmg_word needed = plan->data[WANTED_COUNT];
    VMG_EACH_GOAL(goal, plan) {
        if (goal->kind == VMG_GOAL_PROCEDURE)
            return false;
        needed += is_step(goal);
    }
    return plan->data[LOAD] && needed <= plan->debug_registers && needed <= MOST_WANTED;
}

void vlua_note_if_wanted(vmg_reader *r, vmg_plan *plan, vmg_word code, void *unused) {
    (void)unused;
    if (plan->data[WANTED_COUNT] > MOST_WANTED || !vlua_is_wanted(r, plan, code))
        return;
    if (plan->data[WANTED_COUNT] < MOST_WANTED)
        plan->data[WANTED + plan->data[WANTED_COUNT]] = code;
    plan->data[WANTED_COUNT]++;
}

void vlua_note_chunk(vmg_reader *r, vmg_plan *plan, vmg_word code, unsigned nesting) {
    vmg_word inner = LUA_WORD(r, code, prototype, inner);
    vmg_word count = LUA_NUMBER(r, code, prototype, inner_count);
    vlua_note_if_wanted(r, plan, code, NULL);
    if (nesting > GREATEST_NESTING)
        plan->data[WANTED_COUNT] = MOST_WANTED + 1;
    for (vmg_word i = 0; i < count && plan->data[WANTED_COUNT] <= MOST_WANTED && !r->failed; i++)
        vlua_note_chunk(r, plan, vmg_get_word(r, inner + i * vmg_word_size(r->session)),
                        nesting + 1);
}

void vlua_watch_wanted(vmg_session *s, vmg_plan *plan) {
    vmg_word *wanted = plan->data + WANTED, kept = 0;
    for (vmg_word i = 0; i < plan->data[WANTED_COUNT]; i++) {
        vmg_reader r = vmg_probing(s);
        if (LUA_NUMBER(&r, wanted[i], string, kind) != LUA_PROTOTYPE)
            continue;
        vmg_word size = LUA_AT(&r, wanted[i], prototype, is_vararg) + 1;
        vmg_add_trap(plan, (vmg_trap){VMG_TRAP_ACCESS, 1, size, CALLS_WANTED});
        wanted[kept++] = wanted[i];
    }
    plan->data[WANTED_COUNT] = kept;
}
