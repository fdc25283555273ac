/* Lets the host show that long work goes on, and interrupt it. */
#include "heap/heap.h"

void vmg_tell_progress(heap *h) {
    vmg_answer ignored;
    vmg_ask(h->s, VMG_TELL_PROGRESS, h->count, h->steps, h->work, &ignored);
}
