/* The host's own memory: libiberty's allocators, and arrays that grow. */
#ifndef VMG_MEMORY_H
#define VMG_MEMORY_H

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

/* The capacity is the count, rounded up to a power of two. */
static inline void *vmg_with_room(void *items, size_t count, size_t size) {
    bool has_room = items && count & (count - 1);
    return has_room ? items : xrealloc(items, (count ? 2 * count : 1) * size);
}

/* A new last item, to be assigned to. */
#define PUSH(array)                                                                                \
    (*((array).items = vmg_with_room((array).items, (array).count, sizeof *(array).items),         \
       &(array).items[(array).count++]))

#define FOR_EACH(each, array)                                                                      \
    for (__typeof__(*(array).items) *each = (array).items;                                         \
         each && each < (array).items + (array).count; each++)

#endif
