/* A deque is a doubly linked list of blocks, each of which has its items between its two links. */
#include "library.h"

enum { LENGTH, FIRST_BLOCK, LAST_BLOCK, FIRST_INDEX, LAST_INDEX, CHANGES, BOUND };
enum { BLOCK_ITEMS = 64 };

long long cpy_deque_bound(vmg_reader *r, vmg_word object) {
    long long bound = vmg_get_signed(r, cpy_body(r, object, BOUND), cpy_words(r, 1));
    return cpy_require(r, bound >= -1) ? bound : -1;
}

/* `at` is the next item, and `last` the start of its block. */
cpy_contents cpy_open_deque(vmg_reader *r, vmg_word object) {
    vmg_word count = cpy_get_count(r, object, CPY_OBJECT_SIZE);
    vmg_word block = cpy_body_word(r, object, FIRST_BLOCK);
    vmg_word first = cpy_body_word(r, object, FIRST_INDEX);
    bool is_one_block = block == cpy_body_word(r, object, LAST_BLOCK);
    cpy_require(r,
                first < BLOCK_ITEMS && is_one_block == (first + count <= BLOCK_ITEMS) &&
                    (first + count - 1 - cpy_body_word(r, object, LAST_INDEX)) % BLOCK_ITEMS == 0);
    return (cpy_contents){.shape = CPY_BLOCKS,
                          .left = r->failed ? 0 : count,
                          .at = block + cpy_words(r, 1 + first),
                          .last = block};
}

bool cpy_next_in_deque(vmg_reader *r, cpy_contents *blocks, cpy_entry *entry) {
    if (!blocks->left)
        return false;
    if (blocks->at == blocks->last + cpy_words(r, 1 + BLOCK_ITEMS)) {
        vmg_word next = vmg_get_word(r, blocks->at);
        cpy_require(r, vmg_get_word(r, next) == blocks->last);
        blocks->last = next;
        blocks->at = next + cpy_words(r, 1);
    }
    *entry = (cpy_entry){.value = vmg_get_word(r, blocks->at), .value_address = blocks->at};
    blocks->at += cpy_words(r, 1);
    blocks->left--;
    return !r->failed;
}
