/* Takes a walk from the oldest frame of a coroutine on into the context that resumed it. */
#include "stacks/stacks.h"

enum { MAX_NESTED_COROUTINES = 4096 };

/* Where each context links to the one that it resumed. */
static vmg_word search_inward(vmg_session *s, const item *engines, vmg_word context) {
    origins *from = &s->described->origins;
    vmg_word outer = 0;
    vmg_word inner;
    vmg_word steps = 0;
    const vmg_word selected = from->context;
    vmg_part_value(s, engines, VMG_PART_FIRST_RESUMER, from->engine, &inner);
    for (; inner && inner != context && steps < MAX_NESTED_COROUTINES; steps++) {
        from->context = outer = inner;
        vmg_part_value(s, engines, VMG_PART_RESUMED, 0, &inner);
    }
    from->context = selected;
    if (inner && inner != context)
        vmg_problem(s, inner, "the coroutines loop, or nest past the limit of %d",
                    MAX_NESTED_COROUTINES);
    return inner == context ? outer : 0;
}

static vmg_word resumer_of(vmg_session *s, vmg_word context) {
    const item *engines = s->described->first[VMG_ITEM_ENGINES];
    vmg_word resumer = 0;
    if (s->machine->decoder.resumer)
        return context ? s->machine->decoder.resumer(s, context) : 0;
    if (engines && !engines->broken && vmg_part(engines, VMG_PART_RESUMED))
        return context ? search_inward(s, engines, context) : 0;
    if (engines && !engines->broken)
        vmg_part_value(s, engines, VMG_PART_RESUMER, s->described->origins.engine, &resumer);
    return resumer;
}

static bool saved_register(vmg_session *s, int index, vmg_word *value) {
    const place *where = index < 0 ? NULL : vmg_saved_place(s->described->registers[index]);
    *value = 0;
    return where && vmg_evaluate(s, where, 0, value);
}

bool vmg_cross_to_resumer(vmg_session *s, walk *w) {
    vmg_word resumer = resumer_of(s, w->context ? w->context : vmg_selection(s)->engine.context);
    if (!resumer)
        return false;
    if (resumer == w->context_landmark || resumer == vmg_selection(s)->engine.context) {
        w->damaged = true;
        return vmg_problem(s, resumer, "the chain of coroutines that resumed each other loops");
    }
    w->context_landmark = w->crossings & (w->crossings - 1) ? w->context_landmark : resumer;
    w->crossings++;
    w->context = s->described->origins.context = resumer;
    w->cursor =
        (vmg_cursor){.stack = w->cursor.stack, .role = w->cursor.role, .index = w->cursor.index};
    for (unsigned i = 0; i < w->stack->pointer_count; i++)
        w->cursor.unknown |=
            (unsigned)!saved_register(s, w->stack->registers[i], &w->cursor.pointer[i]) << i;
    saved_register(s, s->described->pc_register, &w->cursor.pc);
    return true;
}
