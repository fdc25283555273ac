/* Values, as repr writes them. */
#ifndef VMGLASS_CPYTHON_REPR_H
#define VMGLASS_CPYTHON_REPR_H

#include "objects.h"

#pragma GCC visibility push(hidden)

/* Bounds the recursion, to keep within a decoder's stack. */
#define CPY_GREATEST_DEPTH 40

typedef struct cpy_printer cpy_printer;
typedef void cpy_writer(cpy_printer *p, vmg_word object);

struct cpy_printer {
    cpy_writer *write_part; /* any object, within the one being written */
    cpy_writer *write_outermost;
    vmg_reader r;  /* a probe: when it fails, cpy_write_failure says why in place of the object */
    bool is_guess; /* the slot may dangle */
    bool is_internal; /* it is an operand or a register, which may be claimed before it is set */
    vmg_text *text;
    unsigned elements; /* still allowed */
    unsigned depth;
    unsigned depth_limit;
    vmg_word path[CPY_GREATEST_DEPTH + 1]; /* the objects being written, outermost first */
};

void cpy_put(cpy_printer *p, const char *text);
/* Whether the object being written may show its parts: it is not too deep, nor inside itself. */
bool cpy_may_descend(const cpy_printer *p);
/* Writes the comma before element `index`; when no more are allowed, "..." too, and fails. */
bool cpy_begin_element(cpy_printer *p, vmg_word index);
bool cpy_is_printable(uint32_t character);

/* repr.c */
void cpy_write_value(vmg_session *s, const vmg_slot *slot, vmg_limits limits, vmg_text *text);
/* repr_failures.c */
cpy_writer cpy_write_failure;
/* repr_numbers.c */
cpy_writer cpy_write_int, cpy_write_float, cpy_write_complex;
/* repr_text.c */
cpy_writer cpy_write_str, cpy_write_bytes, cpy_write_bytearray;
/* repr_containers.c */
cpy_writer cpy_write_tuple, cpy_write_list, cpy_write_dict, cpy_write_unmade_dict, cpy_write_set,
    cpy_write_range, cpy_write_slice, cpy_write_exception;
/* repr_instances.c */
cpy_writer cpy_write_type, cpy_write_identity, cpy_write_attributes;
/* A type's tp_name, whole or from its last dot on. */
cpy_writer cpy_write_type_name, cpy_write_short_type_name;
/* repr_callables.c */
cpy_writer cpy_write_function, cpy_write_method, cpy_write_unmade_method, cpy_write_builtin,
    cpy_write_generator, cpy_write_code, cpy_write_cell, cpy_write_module;

#pragma GCC visibility pop

#endif
