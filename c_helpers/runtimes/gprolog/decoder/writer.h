/* Terms as text, and text as terms. */
#ifndef VMGLASS_GPROLOG_WRITER_H
#define VMGLASS_GPROLOG_WRITER_H

#include "cells.h"

/* What the last token was, which decides whether the next one needs a space. */
typedef enum token { PUNCTUATION, NUMBER, ZERO, NAME, QUOTED, SYMBOLS } token;
typedef enum role { ALONE, OPERAND, LEFT_OPERAND_OF_SAME_PRIORITY } role;

typedef struct writer {
    gp_cells cells;
    vmg_text *text;
    unsigned elements; /* still allowed */
    unsigned depth;    /* likewise */
    vmg_slot *element; /* room for one of an array */
    token last;
    bool follows_prefix;
    unsigned *minus_brackets; /* if it follows a prefix minus: how many that must close */
} writer;

/* ---- tokens.c ---- */

void gp_space(writer *out);
void gp_begin_token(writer *out, char first, token kind);
void gp_put(writer *out, const char *punctuation);
void gp_put_fault(writer *out, const char *what, vmg_word word);
void gp_put_atom(writer *out, const gp_atom *atom, role place);
void gp_put_integer(writer *out, long long value);
void gp_put_float(writer *out, vmg_word bits);
void gp_put_variable(writer *out, vmg_word address);

/* ---- domains.c, terms.c, encode.c, disassembly.c ---- */

void gp_write_term(gp_cells cells, vmg_word word, vmg_text *text);
bool gp_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);
void gp_print_domain(const gp_cells *cells, vmg_text *text, vmg_word variable);
bool gp_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word);
bool gp_list_bytecode(vmg_session *s, vmg_code *code, vmg_instruction *instruction);

#endif
