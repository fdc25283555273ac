/* Lua's heap. An object's `type` is its kind, or the address of its metatable's __name. */
#ifndef VMG_LUA_CENSUS_H
#define VMG_LUA_CENSUS_H

#include "../decoder/lua.h"
#include "vmglass_heap.h"

#pragma GCC visibility push(hidden)

enum { LUA_LONG_STRING = 0x14, LUA_UNIVERSE = 0x100, LUA_KINDS_, SPARE_STACK_CELLS = 5 };
enum { WEAK_KEYS = 1, WEAK_VALUES = 2 };
/* In an object's marks. */
enum { AGE_BITS = 7, AGE_SURVIVOR = 1, AGE_OLD = 4, WHITE_BITS = 0x18, BLACK_BIT = 0x20 };
/* A black table whose references the collector's invariant holds for, in either mode. */
enum { IS_SCANNED = VMG_OBJECT_OWN_FLAG, IS_OLD = 2 * VMG_OBJECT_OWN_FLAG };

/* A value that lives as long as its key does, in a table with weak keys. */
typedef struct vlua_ephemeron {
    vmg_word key;
    vmg_word value;
    vmg_word table;
} vlua_ephemeron;

typedef struct vlua_class {
    vmg_word metatable;
    vmg_word name;
    unsigned weakness;
} vlua_class;

typedef struct vlua_census {
    vlua_ephemeron *ephemerons; /* by key, once all are there */
    size_t ephemeron_count;
    vlua_class classes[256];
} vlua_census;

static inline vlua_census *vlua_census_of(vmg_session *s) {
    return vmg_heap_state(s, sizeof(vlua_census));
}

/* tables.c */
typedef struct vlua_table {
    vmg_word array;
    vmg_word array_count;
    vmg_word nodes;
    vmg_word node_count; /* 0 if it shares the empty one */
} vlua_table;
vlua_table vlua_open_table(vmg_reader *r, vmg_word address);
/* A value is a slot with its tag beside it. */
vmg_slot vlua_value_at(vmg_reader *r, vmg_word payload_at, vmg_word tag_at);
vmg_slot vlua_element(vmg_reader *r, const vlua_table *parts, vmg_word index);
/* False if the entry is empty. */
bool vlua_entry(vmg_reader *r, const vlua_table *parts, vmg_word index, vmg_slot *key,
                vmg_slot *held);
/* The address of its object, or 0. */
vmg_word vlua_object_in(const vmg_slot *held);
bool vlua_is_string(const vmg_slot *held);
vlua_class vlua_class_of(vmg_session *s, vmg_word metatable);

/* sizes.c: 0 for a header of no kind. `extent` is of its own block. */
vmg_word vlua_bytes_of(vmg_reader *r, vmg_word address, vmg_word *extent);

/* objects.c */
void vlua_add_objects(vmg_session *s);
/* Each state's shared part in turn; 0 past the last. */
vmg_word vlua_next_universe(vmg_session *s, unsigned *cursor);

/* references.c */
void vlua_refer_from(vmg_session *s, const vmg_object *object);
void vlua_refer_from_roots(vmg_session *s);

#pragma GCC visibility pop

#endif
