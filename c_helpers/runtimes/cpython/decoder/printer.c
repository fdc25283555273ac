/* What every writer of a value shares: its text and its limits. */
#include "repr.h"

void cpy_put(cpy_printer *p, const char *text) {
    vmg_append(p->text, text, vmg_length(text));
}

bool cpy_is_inside_itself(const cpy_printer *p) {
    for (unsigned i = 0; i + 1 < p->depth; i++)
        if (p->path[i] == p->path[p->depth - 1])
            return true;
    return false;
}

bool cpy_may_descend(const cpy_printer *p) {
    return p->depth <= p->depth_limit && !cpy_is_inside_itself(p);
}

bool cpy_begin_element(cpy_printer *p, vmg_word index) {
    if (p->r.failed || p->text->cut)
        return false;
    if (index)
        cpy_put(p, ", ");
    if (!p->elements) {
        cpy_put(p, "...");
        return false;
    }
    p->elements--;
    return true;
}
