/* Values, as repr writes them. */
#ifndef VMGLASS_CPYTHON_REPR_H
#define VMGLASS_CPYTHON_REPR_H

#include "objects.h"

#pragma GCC visibility push(hidden)

/* Bounds the recursion, to keep within a decoder's stack. */
#define CPY_GREATEST_DEPTH 40

typedef struct cpy_printer cpy_printer;
typedef void cpy_writer(cpy_printer *p, vmg_word object);

typedef struct cpy_style cpy_style;
/* Returns false, having written nothing, if only Python could tell the object's `repr`. */
typedef bool cpy_styled_writer(cpy_printer *p, vmg_word object, const cpy_style *style);

/* How the instances of one of the library's classes are written. */
struct cpy_style {
    vmg_word type;
    cpy_styled_writer *write; /* null if it is none of those */
    bool is_repr;             /* or else a subclass has changed its `repr` */
    vmg_word source;          /* the class in C, or the __repr__ in Python */
    vmg_word facts[3];        /* the writer's own */
};

struct cpy_printer {
    const vmg_slot *slot;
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
    cpy_style styles[8];                   /* of the classes that were last met */
    unsigned styles_made;
};

void cpy_put(cpy_printer *p, const char *text);
/* Whether the object being written may show its parts: it is not too deep, nor inside itself. */
bool cpy_may_descend(const cpy_printer *p);
bool cpy_is_inside_itself(const cpy_printer *p);
/* Writes the comma before element `index`; when no more are allowed, "..." too, and fails. */
bool cpy_begin_element(cpy_printer *p, vmg_word index);
bool cpy_is_printable(const vmg_reader *r, uint32_t character);

/* repr.c */
void cpy_write_value(vmg_session *s, const vmg_slot *slot, vmg_limits limits, vmg_text *text);
/* repr_failures.c */
cpy_writer cpy_write_failure;
/* repr_numbers.c */
cpy_writer cpy_write_int;
/* False unless it is an int or a bool that a double holds exactly. */
bool cpy_read_small_int(vmg_reader *r, vmg_word object, long long *value);
/* repr_floats.c: IEEE numbers of 2, 4 or 8 bytes. */
cpy_writer cpy_write_float, cpy_write_complex;
void cpy_write_real(cpy_printer *p, uint64_t bits, unsigned size);
void cpy_write_complex_pair(cpy_printer *p, uint64_t real, uint64_t imaginary, unsigned size);
/* repr_text.c */
cpy_writer cpy_write_str, cpy_write_bytes, cpy_write_bytearray;
typedef enum cpy_text_kind { CPY_IS_STR, CPY_IS_BYTES, CPY_IS_BYTEARRAY } cpy_text_kind;
/* A text is given twice, until it is cut: to choose its quotes, and to write it. */
typedef struct cpy_quoting {
    cpy_text_kind kind;
    unsigned passes, shown;
    char quote;
    bool has_single, has_double, is_cut;
} cpy_quoting;
bool cpy_next_quoting_pass(cpy_printer *p, cpy_quoting *q);
void cpy_quote_character(cpy_printer *p, cpy_quoting *q, uint32_t character);
/* repr_containers.c */
cpy_writer cpy_write_tuple, cpy_write_list, cpy_write_dict, cpy_write_unmade_dict, cpy_write_set,
    cpy_write_range, cpy_write_slice, cpy_write_exception;
/* All but the closing bracket. */
cpy_writer cpy_begin_exception;
/* repr_instances.c */
cpy_writer cpy_write_type, cpy_write_identity, cpy_write_attributes;
/* A type's tp_name, whole or from its last dot on. */
cpy_writer cpy_write_type_name, cpy_write_short_type_name;
/* repr_callables.c */
cpy_writer cpy_write_function, cpy_write_method, cpy_write_unmade_method, cpy_write_builtin,
    cpy_write_generator, cpy_write_code, cpy_write_cell, cpy_write_module;

#pragma GCC visibility pop

#endif
