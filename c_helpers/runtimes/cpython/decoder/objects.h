/* Reading CPython's structures. */
#ifndef VMGLASS_CPYTHON_OBJECTS_H
#define VMGLASS_CPYTHON_OBJECTS_H

#include "layout.h"
#include "vmglass_decoder.h"

#pragma GCC visibility push(hidden)

/* Fails the reader unless `condition` holds; returns whether it is still sound. This reports
 * nothing and leaves `failed_at` 0, so the reader's owner says what is wrong. */
static inline bool cpy_require(vmg_reader *r, bool condition) {
    r->failed |= !condition;
    return !r->failed;
}

static inline vmg_word cpy_number(const vmg_reader *r, cpy_constant constant) {
    return vmg_constant(r->session, constant);
}

/* Whether this version has a field. */
static inline bool cpy_has(const vmg_reader *r, cpy_constant field) {
    return cpy_number(r, field) != 0;
}

/* The 12 of 3.12. Prefer asking for the field or number that differs. */
static inline unsigned cpy_minor_version(const vmg_reader *r) {
    return cpy_number(r, CPY_RELEASE) >> 16 & 255;
}

static inline vmg_word cpy_words(const vmg_reader *r, vmg_word count) {
    return count * vmg_word_size(r->session);
}

/* Distances in words, nearest first: 0, -1, 1, -2 and so on. */
static inline vmg_word cpy_outward(const vmg_reader *r, vmg_word step) {
    return cpy_words(r, step % 2 ? ~(step / 2) : step / 2);
}

vmg_word cpy_field_address(const vmg_reader *r, vmg_word base, cpy_constant field);
unsigned cpy_field_size(const vmg_reader *r, cpy_constant field);
vmg_word cpy_get(vmg_reader *r, vmg_word base, cpy_constant field);
long long cpy_get_signed(vmg_reader *r, vmg_word base, cpy_constant field);
#define CPY_GREATEST_COUNT (1LL << 40)
/* A signed field that counts things in memory, so is neither negative nor astronomical. */
vmg_word cpy_get_count(vmg_reader *r, vmg_word base, cpy_constant field);

/* The list whose nodes are linked by `field`. */
vmg_list cpy_list(vmg_reader *r, vmg_word first, cpy_constant field);
/* Reports `complaint` if the reader has failed, unless it has reported that itself. */
bool cpy_complain(const vmg_reader *r, vmg_word address, const char *complaint);

/* These questions fail the reader only if memory cannot be read. */
bool cpy_is_live(vmg_reader *r, vmg_word object);
bool cpy_is_exactly(vmg_reader *r, vmg_word object, cpy_constant type);
bool cpy_is_instance(vmg_reader *r, vmg_word object, cpy_constant type);
/* Whether a live object's type is a type. */
bool cpy_is_object(vmg_reader *r, vmg_word object);
/* For the types that have no symbol: whether it is written in C, and has this tp_name. */
bool cpy_is_static_type(vmg_reader *r, vmg_word type, const char *name);
bool cpy_is_base_exception(vmg_reader *r, vmg_word type);

vmg_word cpy_tuple_item(vmg_reader *r, vmg_word tuple, vmg_word index);
/* How many digits an int has, negated if it is negative. */
long long cpy_int_size(vmg_reader *r, vmg_word object);
/* From 3.14 the words of a frame are tagged. This is the object of one: 0 for null or an integer.
 */
vmg_word cpy_untag(const vmg_reader *r, vmg_word reference);
bool cpy_is_tagged_integer(const vmg_reader *r, vmg_word reference);

/* As DWARF numbers them, on any machine. */
#define CPY_GENERAL_REGISTERS 32

/* ---- versions.c ---- */

/* The name under which `locate` offers the static text that Py_GetVersion returns. */
#define CPY_VERSION_SYMBOL "Py_GetVersion.version"
/* Gives the constants that descriptors of 3.11 have not always had. */
void cpy_complete_description(vmg_session *s);
/* Whether a version, as text, is of the series that is described. */
bool cpy_is_described_series(const vmg_reader *r, const char *version);

/* As Python writes a PY_VERSION_HEX. */
void cpy_print_version(vmg_text *text, unsigned number);

/* ---- published.c ---- */

/* Moves constants to where _Py_DebugOffsets has them, or names one that it contradicts. */
const char *cpy_adopt_published(vmg_reader *r);
/* The same for the interpreter's table of static types, which has to be sought. */
void cpy_find_static_types(vmg_reader *r);

/* ---- strings.c ---- */

typedef struct cpy_string {
    vmg_word data;
    vmg_word length;
    unsigned width;
} cpy_string;

cpy_string cpy_open_string(vmg_reader *r, vmg_word object);
uint32_t cpy_character(vmg_reader *r, const cpy_string *string, vmg_word index);
bool cpy_string_equals(vmg_reader *r, vmg_word object, const char *ascii);
/* Whether `object` has the text of `name`. Both must know their hashes. */
bool cpy_strings_equal(vmg_reader *r, vmg_word object, vmg_word name);
/* Whether it is exactly a str, and no other is copied to the same bytes unless they are cut. */
bool cpy_is_plain_text(vmg_reader *r, vmg_word object);
/* Appends a str without quotes. */
void cpy_append_string(vmg_reader *r, vmg_text *text, vmg_word object);
/* Fills a buffer with a str, ending in "..." if it is too long, or leaves it empty on failure. */
void cpy_copy_string(vmg_reader *r, char *buffer, size_t size, vmg_word object);

/* ---- dicts.c ---- */

typedef struct cpy_dict {
    vmg_word index;  /* the hash table, which ends where the entries start */
    vmg_word keys;   /* where the first entry's key is */
    vmg_word values; /* of a split table; else 0 */
    vmg_word order;  /* of a split table: the byte that numbers its first entry */
    vmg_word entries;
    vmg_word used;
    vmg_word next;
    unsigned index_bits;
    unsigned stride;
} cpy_dict;

typedef struct cpy_entry {
    vmg_word key;
    vmg_word value;
    vmg_word value_address;
} cpy_entry;

cpy_dict cpy_open_dict(vmg_reader *r, vmg_word object);
/* The dict of a type's own attributes. */
vmg_word cpy_type_dict(vmg_reader *r, vmg_word type);
/* An instance's __dict__, or 0 if none has been made. */
vmg_word cpy_attribute_dict(vmg_reader *r, vmg_word object);
/* An instance's attributes, apart from its __slots__; empty if it can have none. */
cpy_dict cpy_open_attributes(vmg_reader *r, vmg_word object);
/* The attributes of an instance that has no dict for them, or 0; by its class's flags and size. */
vmg_word cpy_bare_values(vmg_reader *r, vmg_word object, vmg_word flags, vmg_word basic_size);
vmg_word cpy_count_values(vmg_reader *r, vmg_word values);
/* Where among them, and among its class's keys, the one is that was set at this turn. */
vmg_word cpy_position_of_value(vmg_reader *r, vmg_word values, vmg_word index);
/* Gives the entries in the order of their insertion. */
bool cpy_next_entry(vmg_reader *r, cpy_dict *dict, cpy_entry *entry);
/* The entry whose key has this hash and passes `matches`, or zeros. Not for a split table. */
typedef bool cpy_matcher(vmg_reader *r, vmg_word key, vmg_word wanted);
cpy_entry cpy_find(vmg_reader *r, const cpy_dict *dict, vmg_word hash, cpy_matcher *matches,
                   vmg_word wanted);
/* The same for a str that is a key of some dict, and so knows its hash. */
cpy_entry cpy_find_name(vmg_reader *r, cpy_dict dict, vmg_word name);
/* The value under a str key, or 0. */
vmg_word cpy_look_up(vmg_reader *r, cpy_dict dict, const char *key);

/* ---- contents.c ---- */

typedef struct cpy_contents {
    enum { CPY_ROW, CPY_MEMBERS, CPY_ENTRIES, CPY_NODES, CPY_BLOCKS } shape;
    vmg_word left; /* at first, how many there are */
    vmg_word at;
    vmg_word last; /* the end of a set's table; the node last given */
    cpy_dict dict;
} cpy_contents;

/* Of a tuple, list, dict, set or deque, or a subclass of one; empty for any other object. */
cpy_contents cpy_open_contents(vmg_reader *r, vmg_word object);
cpy_contents cpy_open_row(vmg_word first, vmg_word count);
cpy_contents cpy_open_entries(cpy_dict dict);
/* Only a dict's entries have keys. */
bool cpy_next_content(vmg_reader *r, cpy_contents *contents, cpy_entry *entry);

/* ---- heap.c ---- */

/* Visits every object that the cycle collector tracks, until `visit` returns false. It says so if
 * it may have missed some. */
typedef bool cpy_visitor(vmg_reader *r, vmg_word object, void *argument);
void cpy_visit_heap(vmg_session *s, cpy_visitor *visit, void *argument);

/* ---- mimalloc.c ---- */

/* The same for one interpreter of a free-threaded build; returns false if `visit` did. */
bool cpy_visit_pages(vmg_session *s, vmg_word interpreter, cpy_visitor *visit, void *argument);

#pragma GCC visibility pop

#endif
