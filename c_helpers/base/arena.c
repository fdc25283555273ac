/* Scratch memory in a program that must not call malloc. */
#include "base/base.h"

void *vmg_take_from_arena(void *context, size_t size) {
    scratch_arena *from = context;
    if (size > from->size - from->used)
        return NULL;
    char *taken = from->memory + from->used;
    /* Pages that were never used are left untouched, and so cost nothing. */
    if (from->used < from->dirty)
        __builtin_memset(taken, 0,
                         size < from->dirty - from->used ? size : from->dirty - from->used);
    from->used += (size + 15) & ~(size_t)15;
    from->dirty = from->used > from->dirty ? from->used : from->dirty;
    return taken;
}
