/* The cycle collector's lists, which hold every function, generator and coroutine. */
#include "objects.h"

/* The collector borrows this bit of a link while it runs. */
#define UNREACHABLE_MARK 1ULL

static bool visit_list(vmg_session *s, vmg_word head, cpy_visitor *visit, const void *argument) {
    cpy_reader r = {s, false};
    cpy_loop_guard guard = {0};
    for (vmg_word node = head;;) {
        vmg_word next = cpy_get(&r, node, CPY_GC_NEXT) & ~UNREACHABLE_MARK;
        if (next == head)
            return true;
        if (!next || cpy_has_looped(&guard, next))
            return vmg_problem(s, node, "the collector's list of objects is broken");
        node = next;
        cpy_reader own = {s, false};
        if (!visit(&own, node + cpy_number(&r, CPY_GC_HEAD_SIZE), argument))
            return false;
    }
}

static bool visit_interpreter(cpy_reader *r, vmg_word interpreter, cpy_visitor *visit,
                              const void *argument) {
    if (!visit_list(r->s, interpreter + cpy_number(r, CPY_INTERPRETER_FROZEN), visit, argument))
        return false;
    vmg_word youngest = interpreter + cpy_number(r, CPY_INTERPRETER_GENERATIONS);
    for (unsigned age = CPY_GENERATIONS; age--;)
        if (!visit_list(r->s, youngest + age * cpy_number(r, CPY_GENERATION_STRIDE), visit,
                        argument))
            return false;
    return true;
}

void cpy_visit_heap(vmg_session *s, cpy_visitor *visit, const void *argument) {
    cpy_reader r = {s, false};
    cpy_loop_guard guard = {0};
    bool is_collecting = false;
    vmg_word interpreter = cpy_get(&r, cpy_number(&r, CPY_RUNTIME), CPY_RUNTIME_INTERPRETERS);
    while (interpreter && !cpy_has_looped(&guard, interpreter)) {
        if (!visit_interpreter(&r, interpreter, visit, argument))
            return;
        is_collecting |= cpy_get(&r, interpreter, CPY_INTERPRETER_COLLECTING) != 0;
        interpreter = cpy_get(&r, interpreter, CPY_INTERPRETER_NEXT);
    }
    if (is_collecting)
        vmg_problem(s, 0, "the collector is running: objects that it has set aside are not listed");
}
