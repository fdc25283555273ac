/* deque, OrderedDict and defaultdict. */
#include "repr_library.h"

static void begin_collection(cpy_printer *p, vmg_word object) {
    cpy_write_short_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    cpy_put(p, "(");
}

bool cpy_write_deque(cpy_printer *p, vmg_word object, const cpy_style *style) {
    (void)style;
    if (cpy_is_inside_itself(p)) {
        cpy_put(p, "[...]");
        return true;
    }
    long long bound = cpy_deque_bound(&p->r, object);
    begin_collection(p, object);
    cpy_write_list(p, object);
    if (bound >= 0)
        vmg_print(p->text, ", maxlen=%lld", bound);
    cpy_put(p, ")");
    return true;
}

static __attribute__((noinline)) void write_pairs(cpy_printer *p, vmg_word object) {
    cpy_contents nodes = cpy_open_contents(&p->r, object);
    cpy_entry entry;
    cpy_put(p, cpy_may_descend(p) ? "[" : "[...");
    for (vmg_word i = 0;
         cpy_may_descend(p) && cpy_next_content(&p->r, &nodes, &entry) && cpy_begin_element(p, i);
         i++) {
        cpy_put(p, "(");
        p->write_part(p, entry.key);
        cpy_put(p, ", ");
        p->write_part(p, entry.value);
        cpy_put(p, ")");
    }
    cpy_put(p, "]");
}

bool cpy_write_ordered_dict(cpy_printer *p, vmg_word object, const cpy_style *style) {
    (void)style;
    if (cpy_is_inside_itself(p)) {
        cpy_put(p, "...");
        return true;
    }
    begin_collection(p, object);
    if (cpy_get_count(&p->r, object, CPY_DICT_USED))
        (cpy_minor_version(&p->r) < 12 ? write_pairs : cpy_write_dict)(p, object);
    cpy_put(p, ")");
    return true;
}

/* The factory follows the dict. */
bool cpy_write_default_dict(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word factory =
        vmg_get_word(r, object + cpy_get(r, cpy_number(r, CPY_DICT), CPY_TYPE_BASIC_SIZE));
    bool is_being_written = false;
    (void)style;
    for (unsigned i = 0; i < p->depth; i++)
        is_being_written |= p->path[i] == factory;
    begin_collection(p, object);
    if (is_being_written)
        cpy_put(p, "...");
    else
        p->write_part(p, factory ? factory : cpy_number(r, CPY_NONE));
    cpy_put(p, ", ");
    cpy_write_dict(p, object);
    cpy_put(p, ")");
    return true;
}
