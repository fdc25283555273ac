/* The program, its engines, and terms: what needs no frame. */
#ifndef VMG_SWIPL_DATA_H
#define VMG_SWIPL_DATA_H

#include "../layout.h"
#include "vmglass_decoder.h"

#pragma GCC visibility push(hidden)

enum { SW_WORD = 8 };

/* A cell's low bits: its tag, where what it points to is stored, and the collector's marks. */
enum {
    SW_VARIABLE,
    SW_ATTRIBUTED,
    SW_FLOAT,
    SW_INTEGER,
    SW_STRING,
    SW_ATOM,
    SW_COMPOUND,
    SW_REFERENCE,
    SW_TAG_MASK = 7,
    SW_ON_GLOBAL = 8,
    SW_ON_LOCAL = 16, /* on the global stack, it marks both ends of a number or string */
    SW_KIND_MASK = 31,
    SW_LOW_BITS = 7,
    SW_LOW_MASK = 127,
    SW_FUNCTOR = SW_ATOM | SW_ON_GLOBAL,
    SW_SHORT_ARITIES = 31
};

typedef struct sw_zone {
    vmg_word base, top, end;
} sw_zone;

typedef enum sw_condition {
    SW_AT_REST,    /* C code has control, and the interpreter has saved its registers */
    SW_RUNNING,    /* the newest frame and choice point may be half made */
    SW_COLLECTED,  /* cells are threaded by the collector */
    SW_MOVING,     /* the stacks are being reallocated */
    SW_UNREADABLE, /* which has been reported */
} sw_condition;

typedef struct sw_engine {
    vmg_word address;
    sw_condition condition;
    sw_zone local, global, trail;
    vmg_word origin;    /* that the cells' offsets count from */
    vmg_word terms_end; /* of what a settled cell may point to */
    vmg_word frame, choice, handles, query;
    vmg_word saved_pc; /* of the newest frame, or 0 */
    vmg_word exception;
} sw_engine;

typedef struct sw_operator {
    vmg_word atom;
    unsigned char type[3];
    unsigned short priority[3];
} sw_operator;

typedef struct sw_program {
    vmg_word constant[SW_CONSTANT_COUNT];
    bool has_started;
    vmg_word atom_count, functor_count;
    sw_engine engine;
    sw_operator operators[16];
} sw_program;

static inline sw_program *sw_program_of(vmg_session *s) {
    return vmg_state(s);
}

static inline vmg_word sw_number(vmg_session *s, sw_constant which) {
    return sw_program_of(s)->constant[which];
}

static inline vmg_word sw_global_word(vmg_reader *r, sw_constant member) {
    return vmg_get_word(r, sw_number(r->session, SW_GLOBAL_DATA) + sw_number(r->session, member));
}

/* locate.c */
void sw_locate(vmg_session *s);

/* program.c */
bool sw_start(vmg_session *s);
void sw_summary(vmg_session *s, vmg_text *text);

/* tables.c */
/* Row `index` of an array that is kept in blocks of doubling size. */
vmg_word sw_row(vmg_reader *r, sw_constant blocks, vmg_word index, unsigned size);
/* for (sw_table each = sw_table_at(r, address); sw_next_entry(r, &each);) */
typedef struct sw_table {
    vmg_word next, end;
    vmg_word key, value;
} sw_table;
sw_table sw_table_at(vmg_reader *r, vmg_word address);
bool sw_next_entry(vmg_reader *r, sw_table *table);
vmg_word sw_look_up(vmg_reader *r, vmg_word table, vmg_word key);

/* atoms.c */
typedef struct sw_chars {
    vmg_word address, length;
    unsigned width;
} sw_chars;
typedef struct sw_atom {
    sw_chars chars; /* or a blob's bytes */
    vmg_word type;
    bool is_text;
} sw_atom;
typedef struct sw_functor {
    vmg_word name, arity;
} sw_functor;
bool sw_read_atom(vmg_reader *r, vmg_word word, sw_atom *atom);
bool sw_read_functor(vmg_reader *r, vmg_word word, sw_functor *functor);
uint32_t sw_char_at(vmg_reader *r, const sw_chars *chars, vmg_word index);
bool sw_atom_is(vmg_reader *r, vmg_word word, const char *ascii);
bool sw_is_alphanumeric(uint32_t c);
bool sw_is_symbolic(uint32_t c);
/* `quote` may be 0. */
void sw_print_chars(vmg_reader *r, vmg_text *text, const sw_chars *chars, char quote,
                    vmg_word most);
/* The atom's own text; or as writeq/1 writes it. */
bool sw_print_text(vmg_reader *r, vmg_text *text, vmg_word word);
void sw_print_atom(vmg_reader *r, vmg_text *text, vmg_word word);
void sw_print_functor(vmg_reader *r, vmg_text *text, vmg_word word);
int sw_compare_keys(vmg_reader *r, vmg_word a, vmg_word b);

/* engines.c */
#define SW_WAITS_FOR_ENGINE "waiting for an engine"
void sw_engines(vmg_session *s);
void sw_registers(vmg_session *s);
void sw_read_engine(vmg_session *s, vmg_word address, sw_engine *engine);
const sw_engine *sw_selected_engine(vmg_session *s);

/* work.c */
/* Whether the selected engine's thread may have left terms marked or half made. This is slow. */
bool sw_is_at_work(vmg_session *s);

/* cells.c */
typedef struct sw_term {
    vmg_word word;
    vmg_word cell; /* where the word is, or 0 */
} sw_term;

/* Whether the word could be a term, as far as can be told without following it. */
static inline bool sw_may_be_term(vmg_word word, vmg_word lowest, vmg_word span, vmg_word atoms) {
    enum {
        POINTERS = 1 << (SW_ON_GLOBAL | SW_ATTRIBUTED) | 1 << (SW_ON_GLOBAL | SW_FLOAT) |
                   1 << (SW_ON_GLOBAL | SW_INTEGER) | 1 << (SW_ON_GLOBAL | SW_STRING) |
                   1 << (SW_ON_GLOBAL | SW_COMPOUND) | 1 << (SW_ON_GLOBAL | SW_REFERENCE)
    };
    unsigned low = word & 255;
    if (low < 16 && POINTERS >> low & 1)
        return (word >> 5) - lowest < span;
    low &= SW_LOW_MASK;
    return low == SW_INTEGER || !word || (low == SW_ATOM && word >> SW_LOW_BITS < atoms);
}

static inline bool sw_has_form_of_term(vmg_word word) {
    return sw_may_be_term(word, 0, ~0ULL, ~0ULL);
}

static inline vmg_word sw_target(const sw_engine *engine, vmg_word word) {
    return engine->origin + (word >> 5);
}

/* `end` is how far into the global stack it may point. */
bool sw_is_term(vmg_session *s, const sw_engine *engine, vmg_word word, vmg_word end);
sw_term sw_term_in(vmg_reader *r, vmg_word cell);
/* False if the chain of references is bad, or ends in no term. */
bool sw_dereference(vmg_reader *r, const sw_engine *engine, sw_term *term);
/* These two are false if the object does not fit in the global stack. */
bool sw_open_compound(vmg_reader *r, const sw_engine *engine, vmg_word word, sw_functor *functor);
bool sw_open_indirect(vmg_reader *r, const sw_engine *engine, vmg_word word, vmg_word *header);
/* The term that a slot of any of the adapter's types stands for. */
bool sw_term_of(vmg_reader *r, const vmg_slot *slot, sw_term *term);
void sw_load_term(vmg_session *s, vmg_slot *slot, vmg_word cell);

static inline vmg_word sw_indirect_words(vmg_word header) {
    return header >> 10;
}

/* numbers.c: each takes the address of the header. */
void sw_print_float(vmg_text *text, uint64_t bits);
bool sw_print_indirect(vmg_reader *r, vmg_text *text, vmg_word address, vmg_word most_chars);

/* writer.c */
void sw_write(vmg_reader *r, vmg_text *text, sw_term term);
bool sw_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);

/* operators.c */
enum { SW_PREFIX, SW_INFIX, SW_POSTFIX };
typedef struct sw_fixity {
    unsigned priority; /* 0 if it is no such operator */
    unsigned left, right;
} sw_fixity;
sw_fixity sw_operator_of(vmg_reader *r, vmg_word atom, unsigned kind);

/* children.c */
bool sw_child(vmg_session *s, vmg_children *cursor, vmg_child *child);
bool sw_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope);

#pragma GCC visibility pop

#endif
