/* Sorting and searching arrays of any rows. */
#include "base/base.h"

typedef struct heap {
    char *rows;
    size_t size;
    vmg_precedes *precedes;
    const void *context;
} heap;

static bool row_precedes(const heap *h, size_t a, size_t b) {
    return h->precedes(h->rows + a * h->size, h->rows + b * h->size, h->context);
}

static void swap_rows(const heap *h, size_t a, size_t b) {
    for (size_t i = 0; i < h->size; i++) {
        char byte = h->rows[a * h->size + i];
        h->rows[a * h->size + i] = h->rows[b * h->size + i];
        h->rows[b * h->size + i] = byte;
    }
}

static void sift_down(const heap *h, size_t root, size_t count) {
    for (size_t child; (child = 2 * root + 1) < count; root = child) {
        child += child + 1 < count && row_precedes(h, child, child + 1);
        if (!row_precedes(h, root, child))
            return;
        swap_rows(h, root, child);
    }
}

void vmg_sort(void *rows, size_t count, size_t size, vmg_precedes *precedes, const void *context) {
    const heap h = {rows, size, precedes, context};
    for (size_t i = count / 2; i-- > 0;)
        sift_down(&h, i, count);
    while (count-- > 1) {
        swap_rows(&h, 0, count);
        sift_down(&h, 0, count);
    }
}

bool vmg_by_first_word(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const vmg_word *)a < *(const vmg_word *)b;
}

size_t vmg_count_up_to(const void *rows, size_t count, size_t size, vmg_word key) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (*(const vmg_word *)((const char *)rows + middle * size) <= key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
