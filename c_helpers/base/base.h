/* Text, numbers and bounded sets. Nothing here knows of a target. */
#ifndef VMG_BASE_H
#define VMG_BASE_H

#include "vmglass_decoder.h"

/* Compilers provide these even when freestanding. */
#define copy_bytes __builtin_memcpy
#define clear(pointer) __builtin_memset(pointer, 0, sizeof *(pointer))
/* For a struct whose large members come last, and are written before they are read. */
#define clear_until(pointer, member)                                                               \
    __builtin_memset(pointer, 0, offsetof(__typeof__(*(pointer)), member))
#define LENGTH(array) VMG_LENGTH_(array)

static inline size_t vmg_hash(vmg_word word) {
    return (size_t)((word * 0x9e3779b97f4a7c15ULL) >> 40);
}

/* text.c */
void vmg_print_list(vmg_text *text, const char *format, __builtin_va_list arguments);
void vmg_add(vmg_text *text, const char *string);
/* What does not fit is cut, and marked. */
void vmg_copy(char *buffer, size_t capacity, const char *string);
#define COPY(array, string) vmg_copy(array, sizeof(array), string)
bool vmg_contains(const char *string, const char *part);
/* As it is written between double quotes. */
void vmg_print_quoted_byte(vmg_text *text, unsigned char byte);
long long vmg_sign_extend(vmg_word word, unsigned size);

/* matching.c: 0 if `typed` does not mean `name`; else higher for a closer match. */
int vmg_name_match(const char *typed, const char *name);
/* Whether `typed` is a procedure's name after that of the module or package that a file holds. */
bool vmg_module_match(const char *typed, const char *name, const char *path);
/* Whether either path ends with all of the other. */
bool vmg_file_match(const char *typed, const char *path);
/* The end of the name of a variable or a field that starts at `text`. */
const char *vmg_name_end(const char *text);
bool vmg_is_plain_name(const char *text);

/* sorting.c: a heapsort, which needs no memory. */
typedef bool vmg_precedes(const void *a, const void *b, const void *context);
void vmg_sort(void *rows, size_t count, size_t size, vmg_precedes *precedes, const void *context);
/* For rows that begin with a vmg_word. */
vmg_precedes vmg_by_first_word;
/* How many rows, sorted by that word, have it at most `key`. */
size_t vmg_count_up_to(const void *rows, size_t count, size_t size, vmg_word key);

/* A source of zeroed memory that is freed all at once. Without `take` there is none. */
typedef struct allocator {
    void *(*take)(void *context, size_t size);
    void *context;
} allocator;

static inline void *vmg_allocate(const allocator *from, size_t size) {
    return from->take ? from->take(from->context, size) : NULL;
}

/* arena.c: an allocator's context, over memory that its owner provides. */
typedef struct scratch_arena {
    char *memory;
    size_t size;
    size_t used;
    size_t dirty; /* beyond this it is still zero */
} scratch_arena;
void *vmg_take_from_arena(void *context, size_t size);

/* visited.c: a set of addresses. */
typedef struct visited_block {
    vmg_word key;
    uint64_t bits[8];
} visited_block;

typedef struct visited {
    const allocator *memory;
    visited_block *blocks;
    size_t capacity;
    size_t used;
    vmg_word first_dense; /* the keys from this one have their bits in a plain row */
    size_t dense_count;
    uint64_t (*dense)[8];
    visited_block own[64];
} visited;

void vmg_init_visited(visited *set, const allocator *memory);
/* Only for speed: most addresses will be in this range. It takes effect once. */
void vmg_expect_visits(visited *set, vmg_word start, vmg_word end);
/* Adds an address; true if it was there. Once full, and without memory, it forgets new ones. */
bool vmg_visit(visited *set, vmg_word address);
bool vmg_was_visited(const visited *set, vmg_word address);

#endif
