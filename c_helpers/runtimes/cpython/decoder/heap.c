/* The cycle collector's lists, which hold every function, generator and coroutine. */
#include "objects.h"

/* The collector borrows this bit of a link while it runs. */
#define UNREACHABLE_MARK 1ULL

static bool visit_list(vmg_session *s, vmg_word head, cpy_visitor *visit, const void *argument) {
    vmg_reader r = vmg_reading(s, "the collector's list of objects");
    vmg_list objects =
        cpy_list(&r, cpy_get(&r, head, CPY_GC_NEXT) & ~UNREACHABLE_MARK, CPY_GC_NEXT);
    objects.flag_bits = UNREACHABLE_MARK;
    objects.end = head;
    while (vmg_list_next(&objects)) {
        vmg_reader own = vmg_reading(s, "an object that the collector tracks");
        if (!visit(&own, objects.node + cpy_number(&r, CPY_GC_HEAD_SIZE), argument))
            return false;
    }
    vmg_word last = objects.count ? objects.node : head;
    cpy_require(&r, (cpy_get(&r, last, CPY_GC_NEXT) & ~UNREACHABLE_MARK) == head);
    return cpy_complain(&r, last, "the collector's list of objects is broken");
}

static bool visit_interpreter(vmg_reader *r, vmg_word interpreter, cpy_visitor *visit,
                              const void *argument) {
    if (!visit_list(r->session, interpreter + cpy_number(r, CPY_INTERPRETER_FROZEN), visit,
                    argument))
        return false;
    vmg_word youngest = interpreter + cpy_number(r, CPY_INTERPRETER_GENERATIONS);
    for (unsigned age = CPY_GENERATIONS; age--;)
        if (!visit_list(r->session, youngest + age * cpy_number(r, CPY_GENERATION_STRIDE), visit,
                        argument))
            return false;
    return true;
}

void cpy_visit_heap(vmg_session *s, cpy_visitor *visit, const void *argument) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    bool is_collecting = false;
    vmg_word newest = cpy_get(&r, cpy_number(&r, CPY_RUNTIME), CPY_RUNTIME_INTERPRETERS);
    for (vmg_list all = cpy_list(&r, newest, CPY_INTERPRETER_NEXT); vmg_list_next(&all);) {
        if (!visit_interpreter(&r, all.node, visit, argument))
            return;
        is_collecting |= cpy_get(&r, all.node, CPY_INTERPRETER_COLLECTING) != 0;
    }
    if (is_collecting)
        vmg_problem(s, 0, "the collector is running: objects that it has set aside are not listed");
}
