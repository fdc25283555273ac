/* Objects that were given back to glibc's malloc, as with PYTHONMALLOC=malloc.
 *
 * A fast bin overwrites only a block's first word, with its link. So the class is intact, and where
 * the heap has low addresses the link passes for a reference count. */
#include "census.h"

enum { LINK_MASK_SHIFT = 12, SIZE_FLAGS = 7, LARGEST_FAST_WORDS = 16, LEAST_LINK = 1024 };

static vmg_word chunk_size(vmg_reader *r, vmg_word chunk) {
    return vmg_get_word(r, chunk + cpy_words(r, 1)) & ~(vmg_word)SIZE_FLAGS;
}

bool cpy_is_in_fast_bin(vmg_session *s, const vmg_object *object) {
    if (object->references < LEAST_LINK || object->header)
        return false;
    vmg_reader r = vmg_probing(s);
    vmg_word pair = cpy_words(&r, 2);
    vmg_word size = chunk_size(&r, object->address - pair);
    vmg_word needed = object->extent + cpy_words(&r, 1);
    if (size > cpy_words(&r, LARGEST_FAST_WORDS) || size < needed || size >= needed + 2 * pair)
        return false;
    vmg_word next = vmg_get_word(&r, object->address) ^ object->address >> LINK_MASK_SHIFT;
    return (!next || (next % pair == 0 && chunk_size(&r, next) == size)) && !r.failed;
}
