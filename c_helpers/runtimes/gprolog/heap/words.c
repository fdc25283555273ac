/* Words of the global stack, and chains of references between them. */
#include "terms.h"

enum { SHORT_CHAIN = 8, LONGEST_CHAIN = 1 << 28 };

void gp_load_block(gp_heap *heap, vmg_word block) {
    vmg_word start = heap->used.start + block * GP_BLOCK_WORDS * GP_WORD;
    vmg_word count = (heap->used.end - start) / GP_WORD;
    heap->cached[block % GP_BLOCKS] = block + 1;
    vmg_get_words(&heap->reader, start, heap->blocks[block % GP_BLOCKS],
                  count < GP_BLOCK_WORDS ? count : GP_BLOCK_WORDS);
}

bool gp_is_atom(gp_heap *heap, vmg_word number) {
    if (number >= gp_state_of(heap->s)->atom_limit)
        return false;
    if (!heap->atoms[number])
        heap->atoms[number] = gp_read_atom(heap->s, number, &(gp_atom){0}) ? 1 : 2;
    return heap->atoms[number] == 1;
}

unsigned gp_functor_arity(gp_heap *heap, vmg_word word) {
    unsigned arity = gp_arity_of(word);
    return arity && arity < GP_X_REGISTERS && gp_is_atom(heap, gp_atom_of(word)) ? arity : 0;
}

bool gp_is_cell(const gp_heap *heap, vmg_word address) {
    if (gp_holds(heap->used, address))
        return true;
    const gp_state *state = gp_state_of(heap->s);
    return gp_holds(state->local, address) || gp_holds(state->cstr, address);
}

vmg_word gp_cell_content(gp_heap *heap, vmg_word address) {
    return gp_holds(heap->used, address) ? gp_heap_word(heap, address)
                                         : vmg_get_word(&heap->reader, address);
}

/* Many terms may lead into one long chain, and must not each walk the whole of it. */
static void remember_end(gp_heap *heap, vmg_word cell, vmg_word last, vmg_word length) {
    vmg_word words = (heap->used.end - heap->used.start) / GP_WORD;
    if (!heap->chain_ends)
        heap->chain_ends = vmg_scratch(heap->s, words * sizeof *heap->chain_ends);
    for (; heap->chain_ends && length-- && cell != last && gp_is_cell(heap, cell);
         cell = gp_cell_content(heap, cell))
        if (gp_holds(heap->used, cell))
            heap->chain_ends[(cell - heap->used.start) / GP_WORD] =
                (uint32_t)((last - heap->used.start) / GP_WORD + 1);
}

static vmg_word skip_ahead(const gp_heap *heap, vmg_word cell) {
    uint32_t end = heap->chain_ends && gp_holds(heap->used, cell)
                       ? heap->chain_ends[(cell - heap->used.start) / GP_WORD]
                       : 0;
    return end ? heap->used.start + (end - 1) * GP_WORD : cell;
}

bool gp_resolve(gp_heap *heap, vmg_word *word) {
    vmg_word first = *word, last = 0, landmark = 0, steps = 0;
    bool ends = true;
    while ((*word & GP_TAG_MASK) == GP_REF && *word != last && gp_is_cell(heap, *word)) {
        last = skip_ahead(heap, *word);
        if (!(ends = last != landmark && ++steps < LONGEST_CHAIN))
            break;
        landmark = steps & (steps - 1) ? landmark : last;
        *word = gp_cell_content(heap, last);
    }
    if (ends && steps > SHORT_CHAIN && gp_holds(heap->used, last))
        remember_end(heap, first, last, steps);
    return ends;
}
