/* What methods.c and compiled.c share. */
#ifndef VMG_METHODS_H
#define VMG_METHODS_H

#include "walker/session.h"

/* Member `name` of one of the all-words structs in vmglass_compiled.h. */
#define MEMBER(type, name) (offsetof(type, name) / sizeof(uintptr_t))
#define WORDS(type) (sizeof(type) / sizeof(uintptr_t))

enum { GENERAL, FLOATING, BANKS };
/* A mapped frame's data. Its identity is its scope, or 0 where there is no stack map. */
enum { FRAME_METHOD, FRAME_RETURN_SLOT, FRAME_WAS_PATCHED };

typedef struct method {
    vmg_word row;
    vmg_word word[WORDS(vmg_method)];
} method;
#define METHOD(m, name) (m)->word[MEMBER(vmg_method, name)]

bool vmg_read_words(vmg_session *s, vmg_word address, vmg_word *words, size_t count);
bool vmg_method_at(vmg_session *s, vmg_word address, method *found);
/* The innermost scope at exactly this address; 0 if there is no map for it. */
vmg_word vmg_scope_at(vmg_session *s, const method *m, vmg_word address);

#endif
