/* Frames that stack maps describe. */
#ifndef VMG_METHODS_H
#define VMG_METHODS_H

#include "stacks/stacks.h"

/* Member `name` of one of the all-words structs in vmglass_compiled.h. */
#define MEMBER(type, name) (offsetof(type, name) / sizeof(uintptr_t))
#define WORDS(type) (sizeof(type) / sizeof(uintptr_t))

enum { GENERAL, FLOATING, BANKS };
enum { SAVED_BY_CALLEE = 1 << 30 }; /* as the level of a home in memory */
/* A mapped frame's data. Its identity is its scope, or 0 where there is no stack map. */
enum { FRAME_METHOD, FRAME_RETURN_SLOT, FRAME_WAS_PATCHED };

typedef struct method {
    vmg_word row;
    vmg_word word[WORDS(vmg_method)];
} method;
#define METHOD(m, name) (m)->word[MEMBER(vmg_method, name)]

/* methods.c */
bool vmg_method_at(vmg_session *s, vmg_word address, method *found);
/* The innermost scope at exactly this address; 0 if there is no map for it. */
vmg_word vmg_scope_at(vmg_session *s, const method *m, vmg_word address);
void vmg_compiled_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
bool vmg_compiled_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);

/* compiled.c */
vmg_step vmg_fragment_step(vmg_session *s, const stack *chain, vmg_cursor *cursor,
                           vmg_frame *frame);
void vmg_check_compiled(vmg_session *s, const vmg_frame *frame, bool is_newest);
void vmg_check_side_stack(vmg_session *s, const vmg_cursor *finished);

#endif
