/* Words as values of the language: showing them, and making them from what a user types. */
#ifndef VMG_VALUES_H
#define VMG_VALUES_H

#include "machine/machine.h"

enum {
    MAX_VALUE_DEPTH = 64,
    MAX_VALUE_ELEMENTS = 1 << 20,
    MAX_SCOPES = 64,
    MAX_INSTRUCTIONS = 1 << 20,
    MAX_PATH_NAME = sizeof(((vmg_slot *)0)->name) - 4
};

typedef struct procedure_index {
    struct code_range *ranges;
    size_t count;
    bool was_tried;
    bool is_whole;
} procedure_index;

typedef struct values_state {
    procedure_index procedures;
    char *large_buffer;
    char buffer[4096];
} values_state;

/* tags.c */
void vmg_print_tagged(vmg_session *s, vmg_text *text, vmg_word word);
/* Without following pointers; false if no tag fits. */
bool vmg_print_shallowly(vmg_session *s, vmg_text *text, vmg_word word);
bool vmg_encode_tagged(vmg_session *s, const char *typed, vmg_word *word);
bool vmg_tagged_child(vmg_session *s, vmg_children *cursor, vmg_child *child);

/* plain.c: a slot that is no value of the language; one that the decoder chooses to show. */
void vmg_print_plainly(vmg_session *s, vmg_text *text, const vmg_slot *slot);
static inline bool vmg_print_by_decoder(vmg_session *s, vmg_text *text, const vmg_slot *slot) {
    return vmg_is_value(slot) && s->machine->decoder.value &&
           s->machine->decoder.value(s, slot, text);
}

/* printing.c */
void vmg_print_described(vmg_session *s, vmg_text *text, const vmg_slot *slot);

/* procedures.c */
void vmg_forget_procedures(vmg_session *s);
bool vmg_procedure_label(vmg_session *s, vmg_word address, vmg_label *label);
void vmg_offer_procedures(vmg_session *s);
/* The object whose bytecode holds the address, or 0. */
vmg_word vmg_code_object_at(vmg_session *s, vmg_word address);

/* payloads.c: the payload and the tag, or the one word, for the request's text. */
bool vmg_encode_described(vmg_session *s, const vmg_slot *slot, vmg_word words[2]);

/* values.c */
void vmg_init_values(vmg_session *s, values_state *state);
/* A buffer as large as the print limits need. There is one, so use it for one value at a time. */
vmg_text vmg_value_text(vmg_session *s);

/* objects.c: completes a child whose value is what the row holds. */
void vmg_describe_row(vmg_session *s, const owned_rows *row, vmg_child *child);

/* children.c */
bool vmg_has_children(vmg_session *s, const vmg_slot *parent);
bool vmg_has_globals(const vmg_session *s);
/* A value whose children include globals, from level 0 on. `frame` may be null. */
bool vmg_globals_at(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope);
static inline bool vmg_is_global(const vmg_child *child) {
    return (child->kind == VMG_CHILD_FIELD || child->kind == VMG_CHILD_TEXT_KEY ||
            child->flags & VMG_CHILD_IS_MEMBER) &&
           !(child->flags & VMG_CHILD_IS_INTERNAL);
}

/* paths.c */
/* The length of the name that a path starts with, or 0 if the text is no path. */
size_t vmg_path_root(const char *path);
/* Replaces `slot` with what the steps after `from` bytes lead to; or it refuses. */
bool vmg_follow_path(vmg_session *s, const char *path, size_t from, vmg_slot *slot);
/* `own_globals`, unless it is null, stands in for the first of those that are described. */
bool vmg_find_global(vmg_session *s, const vmg_frame *frame, const vmg_slot *own_globals,
                     const char *name, vmg_slot *slot);
/* The step that leads to a child, as it is typed. */
void vmg_print_step(vmg_session *s, vmg_text *text, const vmg_child *child);

/* instructions.c */
bool vmg_next_instruction(vmg_session *s, vmg_code *code, vmg_instruction *instruction);

/* encoding.c: what `vm set` would write at each of the slot's locations; or it refuses. */
bool vmg_encode_for(vmg_session *s, const vmg_slot *slot, vmg_word words[2]);

#endif
