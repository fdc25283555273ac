/* Words as values of the language: showing them, and making them from what a user types. */
#ifndef VMG_VALUES_H
#define VMG_VALUES_H

#include "machine/machine.h"

enum { MAX_VALUE_DEPTH = 64, MAX_VALUE_ELEMENTS = 1 << 20 };

typedef struct values_state {
    char *large_buffer;
    char buffer[4096];
} values_state;

/* tags.c */
void vmg_print_tagged(vmg_session *s, vmg_text *text, vmg_word word);
/* Without following pointers; false if no tag fits. */
bool vmg_print_shallowly(vmg_session *s, vmg_text *text, vmg_word word);
bool vmg_encode_tagged(vmg_session *s, const char *typed, vmg_word *word);

/* values.c */
void vmg_init_values(vmg_session *s, values_state *state);
void vmg_print_slot(vmg_session *s, vmg_text *text, const vmg_slot *slot);
/* A buffer as large as the print limits need. There is one, so use it for one value at a time. */
vmg_text vmg_value_text(vmg_session *s);

/* encoding.c: the word that `vm set` would write for the request's text; or it refuses. */
bool vmg_encode_for(vmg_session *s, const vmg_slot *slot, vmg_word *word);

#endif
