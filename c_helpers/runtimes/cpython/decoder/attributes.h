/* Attributes, as Python would find them if that runs no code. */
#ifndef VMGLASS_CPYTHON_ATTRIBUTES_H
#define VMGLASS_CPYTHON_ATTRIBUTES_H

#include "objects.h"

#pragma GCC visibility push(hidden)

/* ---- classes.c: the method resolution order ---- */

/* Class number `index` of a type's order, or 0 past the last. */
vmg_word cpy_class_at(vmg_reader *r, vmg_word type, vmg_word index);
cpy_dict cpy_open_class(vmg_reader *r, vmg_word type);
/* The entry for a name in the first class that has one, or zeros. */
cpy_entry cpy_find_in_classes(vmg_reader *r, vmg_word type, vmg_word name);
/* The first class that has an entry for a name, or 0. */
vmg_word cpy_definer(vmg_reader *r, vmg_word type, const char *name);
bool cpy_inherits(vmg_reader *r, vmg_word type, vmg_word base);
/* Whether a program cannot change it, as it can any that a class statement makes. */
bool cpy_is_built_in(vmg_reader *r, vmg_word type);

/* ---- descriptors.c: what the entry of a class yields ---- */

/* A reference in memory, which `vm set` may replace only if Python could store anything there. */
void cpy_give_reference(vmg_reader *r, vmg_slot *slot, vmg_word address, bool is_writable);
/* Whether it hides an instance's own attribute. */
bool cpy_is_data_descriptor(vmg_reader *r, vmg_word object);
/* Whether it reads a field of an instance, and is not a method or the class's own value. */
bool cpy_is_field_descriptor(vmg_reader *r, vmg_word object);
/* These return false if there is no such attribute. What only code could give is `missing`. */
bool cpy_get_for_instance(vmg_reader *r, const cpy_entry *entry, vmg_word object, vmg_slot *slot);
bool cpy_get_for_class(vmg_reader *r, const cpy_entry *entry, vmg_slot *slot);

/* ---- attributes.c ---- */

typedef struct cpy_attributes {
    unsigned pass;
    unsigned opened; /* how many dicts this pass has opened */
    bool is_class;
    bool is_built_in; /* the class whose dict this is */
    cpy_dict dict;
} cpy_attributes;

/* Most values are of such types, so it pays not to search them. */
bool cpy_stores_no_attributes(vmg_reader *r, vmg_word type);
/* `cursor` is zero at first. */
bool cpy_next_attribute(vmg_reader *r, vmg_word object, cpy_attributes *cursor, vmg_child *child);

#pragma GCC visibility pop

#endif
