/* The values whose layout _Py_DebugOffsets gives. Any other is shown by its type and address. */
#include "../repr.h"
#include "offsets.h"

static void write_published(cpy_printer *p, vmg_word object);

static void write_sequence(cpy_printer *p, vmg_word object, bool is_list) {
    vmg_reader *r = &p->r;
    vmg_word count = cpy_get_count(r, object, CPY_OBJECT_SIZE);
    vmg_word items =
        is_list ? cpy_get(r, object, CPY_LIST_ITEMS) : object + cpy_number(r, CPY_TUPLE_ITEMS);
    cpy_put(p, is_list ? "[" : "(");
    if (count && !cpy_may_descend(p))
        cpy_put(p, "...");
    else
        for (vmg_word i = 0; i < count && cpy_begin_element(p, i); i++)
            write_published(p, vmg_get_word(r, items + cpy_words(r, i)));
    cpy_put(p, is_list ? "]" : count == 1 && cpy_may_descend(p) ? ",)" : ")");
}

static void write_by_type(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    vmg_word type = cpy_get(r, object, CPY_OBJECT_TYPE);
    if (type == cpy_number(r, CPY_INT)) {
        cpy_write_int(p, object);
    } else if (type == cpy_number(r, CPY_FLOAT)) {
        cpy_write_float(p, object);
    } else if (type == cpy_number(r, CPY_STR)) {
        cpy_write_str(p, object);
    } else if (type == cpy_number(r, CPY_BYTES)) {
        cpy_write_bytes(p, object);
    } else if (type == cpy_number(r, CPY_TUPLE) || type == cpy_number(r, CPY_LIST)) {
        write_sequence(p, object, type == cpy_number(r, CPY_LIST));
    } else {
        cpy_put(p, "<");
        vmg_get_string(r, cpy_get(r, type, CPY_TYPE_NAME), p->text);
        vmg_print(p->text, " object at 0x%llx>", object);
    }
}

static void write_published(cpy_printer *p, vmg_word object) {
    vmg_reader *r = &p->r;
    size_t start = p->text->length;
    const char *name = p->depth > CPY_GREATEST_DEPTH        ? "..."
                       : !object                            ? p->depth ? "<NULL>" : "<unbound>"
                       : object == cpy_number(r, CPY_NONE)  ? "None"
                       : object == cpy_number(r, CPY_TRUE)  ? "True"
                       : object == cpy_number(r, CPY_FALSE) ? "False"
                                                            : NULL;
    if (r->failed)
        return;
    if (name) {
        cpy_put(p, name);
        return;
    }
    p->path[p->depth++] = object;
    write_by_type(p, object);
    p->depth--;
    if (!r->failed)
        return;
    p->text->length = start;
    p->text->cut = false;
    vmg_print(p->text, "<not understood at 0x%llx>", object);
    *r = vmg_probing(r->session);
}

bool cpy_published_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    vmg_limits limits = vmg_value_limits(s);
    cpy_printer p = {.r = vmg_probing(s), .slot = slot, .text = text, .elements = limits.elements};
    p.depth_limit = limits.depth < CPY_GREATEST_DEPTH ? limits.depth : CPY_GREATEST_DEPTH;
    write_published(&p, slot->word);
    return true;
}
