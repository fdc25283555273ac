/* Reading CPython's structures. */
#ifndef VMGLASS_CPYTHON_OBJECTS_H
#define VMGLASS_CPYTHON_OBJECTS_H

#include "layout.h"
#include "vmglass_decoder.h"

#pragma GCC visibility push(hidden)

/* A read that fails gives 0 and sets `failed`, which stays set: test it before showing anything. */
typedef struct cpy_reader {
    vmg_session *s;
    bool failed;
} cpy_reader;

/* Fails the reader unless `condition` holds; returns whether it is still sound. */
static inline bool cpy_require(cpy_reader *r, bool condition) {
    r->failed |= !condition;
    return !r->failed;
}

static inline vmg_word cpy_number(const cpy_reader *r, cpy_constant constant) {
    return vmg_constant(r->s, constant);
}

static inline vmg_word cpy_words(const cpy_reader *r, vmg_word count) {
    return count * vmg_word_size(r->s);
}

vmg_word cpy_unsigned_at(cpy_reader *r, vmg_word address, unsigned size);
vmg_word cpy_word_at(cpy_reader *r, vmg_word address);
vmg_word cpy_field_address(const cpy_reader *r, vmg_word base, cpy_constant field);
unsigned cpy_field_size(const cpy_reader *r, cpy_constant field);
vmg_word cpy_get(cpy_reader *r, vmg_word base, cpy_constant field);
long long cpy_get_signed(cpy_reader *r, vmg_word base, cpy_constant field);
/* A signed field that counts things in memory, so is neither negative nor astronomical. */
vmg_word cpy_get_count(cpy_reader *r, vmg_word base, cpy_constant field);

/* These questions never fail the reader. */
bool cpy_is_live(const cpy_reader *r, vmg_word object);
bool cpy_is_exactly(const cpy_reader *r, vmg_word object, cpy_constant type);
bool cpy_is_instance(const cpy_reader *r, vmg_word object, cpy_constant type);
/* Whether a live object's type is a type. */
bool cpy_is_object(const cpy_reader *r, vmg_word object);

vmg_word cpy_tuple_item(cpy_reader *r, vmg_word tuple, vmg_word index);

/* More bases than any class has. */
#define CPY_BASE_LIMIT 256

/* Brent's method: give it each node of a list, and it says when the list has looped. */
typedef struct cpy_loop_guard {
    vmg_word steps;
    vmg_word landmark;
} cpy_loop_guard;
bool cpy_has_looped(cpy_loop_guard *guard, vmg_word node);

/* ---- strings.c ---- */

typedef struct cpy_string {
    vmg_word data;
    vmg_word length;
    unsigned width;
} cpy_string;

cpy_string cpy_open_string(cpy_reader *r, vmg_word object);
uint32_t cpy_character(cpy_reader *r, const cpy_string *string, vmg_word index);
bool cpy_string_equals(const cpy_reader *r, vmg_word object, const char *ascii);
/* Appends a str without quotes. */
void cpy_append_string(cpy_reader *r, vmg_text *text, vmg_word object);
/* Fills a buffer with a str, ending in "..." if it is too long, or leaves it empty on failure. */
void cpy_copy_string(cpy_reader *r, char *buffer, size_t size, vmg_word object);

/* ---- dicts.c ---- */

typedef struct cpy_dict {
    vmg_word keys;   /* where the first entry's key is */
    vmg_word values; /* of a split table; else 0 */
    vmg_word entries;
    vmg_word used;
    vmg_word next;
    unsigned stride;
} cpy_dict;

typedef struct cpy_entry {
    vmg_word key;
    vmg_word value;
    vmg_word value_address;
} cpy_entry;

cpy_dict cpy_open_dict(cpy_reader *r, vmg_word object);
/* An instance's attributes, apart from its __slots__; empty if it can have none. */
cpy_dict cpy_open_attributes(cpy_reader *r, vmg_word object);
/* Gives the entries in the order of their insertion. */
bool cpy_next_entry(cpy_reader *r, cpy_dict *dict, cpy_entry *entry);
bool cpy_entry_at(cpy_reader *r, cpy_dict dict, vmg_word index, cpy_entry *entry);
/* The value under a str key, or 0. */
vmg_word cpy_look_up(cpy_reader *r, cpy_dict dict, const char *key);

/* ---- thread_names.c ---- */

/* An interpreter's threading._active, or 0; and the str that names a pthread_t in it, or 0. */
vmg_word cpy_active_threads(vmg_session *s, vmg_word interpreter);
vmg_word cpy_thread_name(vmg_session *s, vmg_word active_threads, vmg_word handle);

/* ---- heap.c ---- */

/* Visits every object that the cycle collector tracks, until `visit` returns false. It reports a
 * problem if it may have missed some. */
typedef bool cpy_visitor(cpy_reader *r, vmg_word object, const void *argument);
void cpy_visit_heap(vmg_session *s, cpy_visitor *visit, const void *argument);

#pragma GCC visibility pop

#endif
