/* Variables and terms, from the compiler's layouts and descriptions of types. */
#ifndef VMGLASS_MERCURY_TERMS_H
#define VMGLASS_MERCURY_TERMS_H

#include "mercury.h"

/* 0 if unknown. An even one is the address of a description with no variables. An odd one is the
 * number of a description that has been paired with its scope in the query's state. */
typedef vmg_word mercury_type;

/* A slot of type MERCURY_TERM keeps its type where a second half would be. */
static inline void mercury_give_type(vmg_slot *slot, mercury_type type) {
    slot->type = VMG_TYPE_DECODED + MERCURY_TERM;
    slot->where_high.at = type;
}

/* The reader of a term, which is wild in a healthy program if its slot is only a guess. */
static inline vmg_reader mercury_term_reader(vmg_session *s, const vmg_slot *slot) {
    return vmg_reading(s, slot->flags & VMG_SLOT_IS_GUESS ? NULL : "a Mercury term");
}

/* ---- places.c: where a layout says that a value is ---- */

enum { MERCURY_PLACE_BITS = 5, MERCURY_IN_R = 1, MERCURY_IN_STACKVAR = 3, MERCURY_IN_FRAMEVAR = 5 };

/* Sets the slot's name, word and location. False if the scope does not have that place. */
bool mercury_load_place(vmg_reader *reader, const mercury_scope *scope, vmg_word place,
                        vmg_slot *slot);
/* The type at `index` in a type-class dictionary. */
vmg_word mercury_class_parameter(vmg_reader *reader, vmg_word dictionary, vmg_word index);

/* ---- types.c ---- */

mercury_type mercury_type_in(vmg_reader *reader, const mercury_scope *scope, vmg_word description);
vmg_word mercury_constructor_of(vmg_reader *reader, mercury_type type);
vmg_word mercury_type_arity(vmg_reader *reader, mercury_type type);
/* They count from 1. */
mercury_type mercury_type_argument(vmg_reader *reader, mercury_type type, vmg_word index);
/* Makes room. A type from before is then unknown. */
void mercury_forget_types(vmg_session *s);

/* ---- terms.c ---- */

typedef enum mercury_form {
    MERCURY_UNTYPED,
    MERCURY_INVALID, /* no value of its type */
    MERCURY_OPAQUE,
    MERCURY_FOREIGN,
    MERCURY_C_POINTER,
    MERCURY_SIGNED,
    MERCURY_UNSIGNED,
    MERCURY_CHARACTER,
    MERCURY_FLOAT,
    MERCURY_STRING,
    MERCURY_BITMAP,
    MERCURY_FUNCTOR, /* these have arguments */
    MERCURY_CONS,
    MERCURY_TUPLE,
    MERCURY_ARRAY,
    MERCURY_TYPE
} mercury_form;

/* The top of a term. */
typedef struct mercury_term {
    mercury_form form;
    unsigned bits; /* of an integer whose size is in its type's name; else 0 */
    mercury_type type;
    vmg_word word; /* without tags or box. It holds the arguments if there is no `cell` */
    vmg_word name; /* the address of the functor's, or else of the type's */
    vmg_word arity;
    vmg_word cell;
    vmg_word types; /* three arrays with an entry for each argument. The last two may be 0 */
    vmg_word names;
    vmg_word places;
    mercury_scope scope;
} mercury_term;

typedef struct mercury_part {
    mercury_type type;
    vmg_word word;
    vmg_word at; /* 0 unless it has a word to itself */
} mercury_part;

void mercury_expand(vmg_reader *reader, mercury_type type, vmg_word word, mercury_term *term);
/* They count from 0. */
mercury_part mercury_argument(vmg_reader *reader, const mercury_term *term, vmg_word index);
/* Reports a term that is MERCURY_INVALID, unless its reader only probes. */
void mercury_report_invalid(vmg_reader *reader, const mercury_term *term);

/* ---- tokens.c: text as Mercury's io.write spells it ---- */

typedef struct mercury_operator {
    char form[4]; /* such as xfy, fx or fxy */
    unsigned priority;
} mercury_operator;

/* With an arity of 0, any operator of that name. */
bool mercury_find_operator(const char *name, vmg_word arity, mercury_operator *found);
void mercury_print_atom(const char *name, bool is_operator, vmg_text *text);
void mercury_print_character(vmg_word code, vmg_text *text);
void mercury_print_string(vmg_reader *reader, vmg_word address, vmg_text *text);
void mercury_print_float(uint64_t bits, vmg_text *text);

/* ---- writing.c and parts.c ---- */

void mercury_print_term(vmg_session *s, const vmg_slot *slot, vmg_text *text);
bool mercury_child(vmg_session *s, vmg_children *cursor, vmg_child *child);

/* ---- variables.c ---- */

/* Gives a stackvar or framevar its type, or makes it bookkeeping if the layout says it is dead. */
void mercury_describe_variable(vmg_session *s, const vmg_frame *frame, unsigned number,
                               vmg_slot *slot);
/* The live variables that have no slot of the frame to themselves. */
bool mercury_other_variable(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void mercury_slot_variable(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot,
                           vmg_text *name);

#endif
