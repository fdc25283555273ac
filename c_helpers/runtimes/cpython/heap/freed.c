/* Objects that were freed, and still have their class: an allocator's link takes only one word. */
#include "census.h"

enum { LINK_MASK_SHIFT = 12, SIZE_FLAGS = 7, LARGEST_FAST_WORDS = 16, LEAST_LINK = 1024 };
enum { POOL_BITS = 14 };

static vmg_word chunk_size(vmg_reader *r, vmg_word chunk) {
    return vmg_get_word(r, chunk + cpy_words(r, 1)) & ~(vmg_word)SIZE_FLAGS;
}

/* With PYTHONMALLOC=malloc and a heap at low addresses, glibc's link passes for a count. */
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

static bool starts_pool_block(vmg_session *s, vmg_word block, vmg_word needed) {
    enum { SIZE_CLASSES = 32 };
    vmg_reader r = vmg_probing(s);
    vmg_word pool = block >> POOL_BITS << POOL_BITS;
    vmg_word first = pool + cpy_words(&r, 4) + 4 * sizeof(int);
    vmg_word size_class = vmg_get_unsigned(&r, first - 3 * sizeof(int), sizeof(int));
    vmg_word size = (size_class + 1) * cpy_words(&r, 2);
    return size_class < SIZE_CLASSES && size >= needed && block >= first &&
           (block - first) % size == 0;
}

static bool starts_chunk(vmg_session *s, vmg_word block, vmg_word needed) {
    vmg_reader r = vmg_probing(s);
    return chunk_size(&r, block - cpy_words(&r, 2)) - needed - cpy_words(&r, 1) < cpy_words(&r, 4);
}

/* Its count is still 0, or is pymalloc's link to another block of the pool. A module's state may
 * begin with 0 and a class too, but does not lie in its block as an instance would. */
bool cpy_was_object(vmg_session *s, vmg_word word) {
    vmg_reader r = vmg_probing(s);
    if (!word || word % cpy_words(&r, 2) || cpy_is_live(&r, word) || r.failed)
        return false;
    vmg_word first = vmg_get_word(&r, word);
    if (first && first >> POOL_BITS != word >> POOL_BITS)
        return false;
    const cpy_layout *layout = cpy_layout_of(s, cpy_get(&r, word, CPY_OBJECT_TYPE));
    if (!layout || r.failed)
        return false;
    vmg_word block = word - layout->header;
    vmg_word needed = layout->header + layout->basic_size;
    return starts_pool_block(s, block, needed) || starts_chunk(s, block, needed);
}
