/* Predicates, clauses and their instructions. */
#ifndef VMG_SWIPL_CODE_H
#define VMG_SWIPL_CODE_H

#include "data.h"

#pragma GCC visibility push(hidden)

enum { SW_MOST_OPCODES = 255, SW_OPERANDS = 4, SW_TRACKED_VARIABLES = 4096 };

/* What an instruction's operand is, as the runtime's table of them says. */
enum {
    SW_A_PROCEDURE = 1,
    SW_A_FUNCTOR,
    SW_A_CONSTANT,
    SW_AN_INTEGER,
    SW_A_LONG_INTEGER,
    SW_A_FLOAT,
    SW_A_STRING,
    SW_A_LARGE_INTEGER,
    SW_A_RATIONAL,
    SW_A_MODULE,
    SW_A_VARIABLE,
    SW_A_NEW_VARIABLE,
    SW_A_CUT,
    SW_A_FUNCTION,
    SW_A_CLAUSE,
    SW_A_JUMP,
    SW_AN_EVALUABLE
};

/* The instructions that the decoder must tell from the others. */
typedef enum sw_effect {
    SW_ORDINARY,
    SW_BREAKS,
    SW_EXITS,
    SW_JUMPS,
    SW_CLEARS_SEVERAL,
    SW_REDOES_FOREIGN,
    SW_TRIES_NEXT_CLAUSE,
    SW_ENTERS_TRIE,
    SW_CHOOSES_CODE,
    SW_BEGINS_CALL
} sw_effect;

typedef struct sw_opcodes {
    bool is_loaded;
    unsigned count;
    vmg_word encoded[SW_MOST_OPCODES];
    unsigned char operands[SW_MOST_OPCODES][SW_OPERANDS];
    unsigned char effect[SW_MOST_OPCODES];
    unsigned char index[512]; /* a hash table of opcodes plus one */
} sw_opcodes;

typedef struct sw_predicate {
    vmg_word functor, module, arity, body, flags;
} sw_predicate;

typedef struct sw_clause {
    vmg_word address, predicate, code, end;
    unsigned cells, variables, flags;
} sw_clause;

typedef struct sw_instruction {
    unsigned opcode;
    sw_effect effect;
    const unsigned char *operands;
    vmg_word next;
} sw_instruction;

typedef struct sw_code_state {
    sw_program below;
    sw_opcodes opcodes;
    vmg_word unset_at; /* the position that `unset` is for */
    uint64_t unset[SW_TRACKED_VARIABLES / 64];
} sw_code_state;

static inline sw_code_state *sw_code_of(vmg_session *s) {
    return vmg_state(s);
}

/* bytecode.c */
/* False if no instruction is there. */
bool sw_decode(vmg_reader *r, vmg_word address, sw_instruction *instruction);
/* Whether this is the first machine instruction of what the interpreter begins a call with. */
bool sw_begins_call(vmg_session *s, vmg_word routine);
vmg_word sw_operand_words(vmg_reader *r, unsigned kind, vmg_word address);
void sw_print_mnemonic(vmg_reader *r, vmg_text *text, unsigned opcode);
/* The one that the interpreter was in the middle of when it saved `pc`; or 0. */
vmg_word sw_instruction_before(vmg_reader *r, const sw_clause *clause, vmg_word pc);
/* A bit for each variable that holds nothing yet at `pc`; null if the code is damaged. */
const uint64_t *sw_unset_variables(vmg_reader *r, const sw_clause *clause, vmg_word pc);

/* clauses.c: these two are false if there is no such thing at the address. */
bool sw_read_predicate(vmg_reader *r, vmg_word address, sw_predicate *predicate);
bool sw_read_clause(vmg_reader *r, vmg_word address, sw_clause *clause);
/* The clause that has an instruction at this address. */
bool sw_find_clause(vmg_reader *r, vmg_word address, sw_clause *clause);
void sw_print_predicate(vmg_reader *r, vmg_text *text, vmg_word address);
/* `clause` may be 0. The detail starts with `before`. */
void sw_describe(vmg_reader *r, vmg_word predicate, vmg_word clause, const char *before,
                 vmg_site *site);

/* labels.c */
/* Each once, under the module that defines it, until `visit` returns false. */
typedef bool sw_predicate_visitor(vmg_reader *r, vmg_word address, const sw_predicate *predicate,
                                  void *context);
void sw_each_predicate(vmg_reader *r, sw_predicate_visitor *visit, void *context);
bool sw_label(vmg_session *s, vmg_word address, vmg_label *label);
void sw_labels(vmg_session *s, const char *typed);

#pragma GCC visibility pop

#endif
