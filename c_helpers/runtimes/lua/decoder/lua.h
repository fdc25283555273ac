/* What Lua's description cannot say: where its states are, who resumed a coroutine, and what a
 * function is called, since only the code that calls it knows that. */
#ifndef VMG_LUA_H
#define VMG_LUA_H

#include "../layout.h"
#include "vmglass_decoder.h"

#pragma GCC visibility push(hidden)

#define LUA_SIZE_NAME(type) LUA_SIZE_##type
#define LUA_OFFSET_NAME(type, member) LUA_AT_##type##_##member
#define LUA_BIT_NAME(name) LUA_BIT_##name
#define LUA_CHANGE_NAME(name, now) LUA_NEW_##name
enum {
    LUA_IDENT,
    LUA_SIZES(LUA_SIZE_NAME),
    LUA_OFFSETS(LUA_OFFSET_NAME),
    LUA_CALL_BITS(LUA_BIT_NAME),
    LUA_CHANGES(LUA_CHANGE_NAME),
    LUA_HEAP_SIZES(LUA_SIZE_NAME),
    LUA_HEAP_OFFSETS(LUA_OFFSET_NAME),
    LUA_HOOK_OFFSETS(LUA_OFFSET_NAME)
};

#define LUA_AT(r, base, type, member)                                                              \
    ((base) + vmg_constant((r)->session, LUA_AT_##type##_##member))
#define LUA_WORD(r, base, type, member) vmg_get_word(r, LUA_AT(r, base, type, member))
/* A member that is as wide on every machine. */
#define LUA_NUMBER(r, base, type, member)                                                          \
    vmg_get_unsigned(r, LUA_AT(r, base, type, member), sizeof(((type *)0)->member))
#define LUA_ROW(r, first, type, index)                                                             \
    ((first) + (index)*vmg_constant((r)->session, LUA_SIZE_##type))

/* versions.c */
void vlua_locate(vmg_session *s);
bool vlua_start(vmg_session *s);
void vlua_summary(vmg_session *s, vmg_text *text);
void vlua_check_numbers(vmg_session *s);
/* A call's CALL_ bits, as 5.4 numbers them. */
vmg_word vlua_call_status(vmg_reader *r, vmg_word address);
vmg_word vlua_main_thread(vmg_reader *r, vmg_word shared);
/* Where a string's characters are. */
vmg_word vlua_text_of(vmg_reader *r, vmg_word address);

/* states.c */
typedef struct vlua_state {
    vmg_word thread;
    vmg_word universe;
    vmg_word handler;   /* its newest, or all ones */
    vmg_word thread_id; /* whose C stack has that handler, or else refers to it */
    bool is_active;     /* it runs, or waits for a coroutine that it resumed */
    bool is_in_lua;     /* so it waits for none */
} vlua_state;

enum { VLUA_FEW_STATES = 128, VLUA_MAX_STATES = 1024 };
typedef struct vlua_states {
    vlua_state *all; /* main threads and active coroutines, the newest on a C stack first */
    unsigned count;
    unsigned capacity;
    bool has_searched_data;
    vmg_sighting first, last; /* of the C stack that is being searched */
    vmg_word no_states[128];  /* words that were tried: a deep stack repeats them */
    vlua_state few[VLUA_FEW_STATES];
} vlua_states;
/* Reads through a probe. */
vmg_word vlua_peek(vmg_reader *r, vmg_word address, unsigned size);
/* The global state of what is soundly a thread; else 0. */
vmg_word vlua_universe_of(vmg_session *s, vmg_word address);
const vlua_states *vlua_find_states(vmg_session *s, bool in_data_too);

/* coroutines.c */
void vlua_engines(vmg_session *s);
vmg_word vlua_resumer(vmg_session *s, vmg_word context);
vmg_word vlua_resumed_by(vmg_session *s, vmg_word context);
/* Gives every state, main ones too, until `visit` returns false. Its `state` is in the words of
 * coroutine.status(), or empty if it has no calls. */
typedef bool vlua_visitor(vmg_reader *r, vmg_engine coroutine, void *argument);
void vlua_visit_coroutines(vmg_session *s, vlua_visitor *visit, void *argument);

/* anchors.c */
vmg_word vlua_anchor(vmg_reader *r, vmg_cursor *cursor, vmg_word status);

/* calls.c */
vmg_step vlua_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);

/* names.c */
void vlua_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
/* Of the function that a call runs; 0 if that is in C. */
vmg_word vlua_prototype_of(vmg_reader *r, vmg_word address);
/* As a prototype's file, for a chunk that came from none. */
void vlua_name_chunk(vmg_reader *r, vmg_word code, vmg_text *file);

/* call_sites.c: what the instruction at `offset` of a prototype calls. */
typedef enum vlua_callee { VLUA_UNNAMED, VLUA_NAMED, VLUA_METAMETHOD } vlua_callee;
vlua_callee vlua_name_callee(vmg_reader *r, vmg_word code, vmg_word offset, vmg_text *name);
/* names.c: the same for a call that has been made. */
vlua_callee vlua_name_by_caller(vmg_reader *r, vmg_word address, vmg_text *name);

/* modules.c: false if it is not there. */
bool vlua_loaded_module(vmg_session *s, const char *name, vmg_slot *module);
bool vlua_field(vmg_session *s, const vmg_slot *owner, const char *name, vmg_slot *field);
/* "print" or "string.rep", if a loaded module has this function. */
bool vlua_name_in_modules(vmg_session *s, const vmg_slot *function, vmg_text *name);

#pragma GCC visibility pop

#endif
