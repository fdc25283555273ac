/* The runtime's tables of predicates, atoms and operators. */
#ifndef VMGLASS_GPROLOG_DATABASE_H
#define VMGLASS_GPROLOG_DATABASE_H

#include "base.h"

/* ---- tables.c ---- */

typedef struct gp_predicate {
    vmg_word element; /* its place in the table */
    vmg_word functor;
    vmg_word file; /* an atom */
    unsigned line;
    unsigned properties;
    vmg_word code;    /* 0 unless it is native */
    vmg_word clauses; /* 0 unless it is dynamic or consulted */
} gp_predicate;

enum { GP_IS_DYNAMIC = 2, GP_IS_BUILT_IN = 8, GP_IS_CONTROL = 32, GP_IS_MULTIFILE = 64 };

/* A control construct, such as the comma, is in the table with neither code nor clauses. */
static inline bool gp_is_interpreted(const gp_predicate *predicate) {
    return !predicate->code && !(predicate->properties & GP_IS_CONTROL);
}

/* Returns false to stop. */
typedef bool gp_visitor(vmg_session *s, const gp_predicate *predicate, void *context);

/* False before the table is made, while it grows, and if it is damaged. */
bool gp_has_predicates(vmg_session *s);
bool gp_find_element(vmg_reader *reader, unsigned table, vmg_word key, vmg_word *element);
/* `visit` returns false to stop. */
void gp_each_element(vmg_reader *reader, unsigned table,
                     bool (*visit)(vmg_session *s, vmg_word element, void *context), void *context);
void gp_each_predicate(vmg_session *s, gp_visitor *visit, void *context);
bool gp_read_predicate(vmg_session *s, vmg_word element, gp_predicate *predicate);
bool gp_find_predicate(vmg_session *s, vmg_word functor, gp_predicate *predicate);
/* The native predicate that starts nearest before an address, and where the next one starts. */
bool gp_predicate_before(vmg_session *s, vmg_word address, gp_predicate *predicate, vmg_word *next);
/* A predicate with no machine code is labelled by its place in the table. */
bool gp_predicate_labelled(vmg_session *s, vmg_word address, gp_predicate *predicate);

enum {
    GP_CLAUSE_OWNER = 32,
    GP_CLAUSE_FILE = 60,
    GP_CLAUSE_ERASED_AT = 64,
    GP_CLAUSE_BYTECODE = 80
};
enum { GP_CLAUSE_CELLS = 88, GP_CLAUSE_HEAD = 104, GP_CLAUSE_BODY = 112 };

/* The clauses of a dynamic or consulted predicate. */
typedef struct gp_clauses {
    vmg_reader *reader;
    vmg_list nodes;
    vmg_word last;
    vmg_word code;   /* 0 if it was asserted */
    unsigned number; /* from 1; 0 if it is erased, though it may still be running */
    unsigned count;
} gp_clauses;

gp_clauses gp_clauses_of(vmg_reader *reader, const gp_predicate *predicate);
bool gp_next_clause(gp_clauses *clauses);

/* ---- atoms.c ---- */

typedef enum gp_atom_class { GP_IDENTIFIER, GP_GRAPHIC, GP_SOLO, GP_OTHER_ATOM } gp_atom_class;
typedef enum gp_fixity { GP_PREFIX, GP_POSTFIX, GP_INFIX } gp_fixity;

typedef struct gp_atom {
    vmg_word number;
    vmg_word name;
    vmg_word variable; /* the global variable that it names, or 0 */
    unsigned length;
    unsigned fixities; /* a bit for each gp_fixity that it is an operator of */
    gp_atom_class class;
    bool needs_quotes;
    bool needs_escapes;
} gp_atom;

typedef struct gp_operator {
    int priority;
    int left;
    int right;
} gp_operator;

bool gp_read_atom(vmg_session *s, vmg_word number, gp_atom *atom);
bool gp_atom_with_variable(vmg_reader *table, vmg_word number, gp_atom *atom);
bool gp_atom_is(vmg_session *s, const gp_atom *atom, const char *name);
bool gp_find_atom(vmg_reader *table, const char *name, vmg_word *number);
void gp_print_atom(vmg_session *s, vmg_text *text, const gp_atom *atom);
void gp_print_quoted(vmg_text *text, const char *name);
/* Removes the quotes of 'a name'. Returns what follows it, or null if it is malformed. */
const char *gp_unquote(const char *typed, vmg_text *name);
/* The bare text of an atom; nothing if there is no such atom. */
void gp_print_name(vmg_session *s, vmg_text *text, vmg_word number);
void gp_print_functor(vmg_session *s, vmg_text *text, vmg_word functor);
/* Where "_$aux" is in the name of a predicate that the compiler has made; null in any other. */
const char *gp_auxiliary_mark(const char *name);
bool gp_is_auxiliary(vmg_session *s, vmg_word functor);
bool gp_find_operator(vmg_session *s, const gp_atom *atom, gp_fixity fixity, gp_operator *found);

#endif
