/* Profiles: a description that is kept on the host, for programs that were built without it.
 *
 * `vmglass make-profile describe.c` compiles the description with VMG_MAKING_PROFILE defined, and
 * writes it as text, with the names of the variables and functions that it refers to in place of
 * their addresses. A program must have each of those symbols, unless it is declared weak or the
 * decoder's `locate` finds it. The description can run no code, and has no data but its items, its
 * VMG_CONSTANTS, and string literals that those point to.
 *
 * The lines below go at file scope, beside VMG_RUNTIME. They add nothing to a program. */
#ifndef VMGLASS_PROFILE_H
#define VMGLASS_PROFILE_H

#include "vmglass.h"

/* What `vm info` calls it: the runtime and the versions that it is for. */
#define VMG_PROFILE_TITLE(title) VMG_CLAUSE_(VMG_CLAUSE_TITLE, title, 0, 0, 0)

/* An installed profile is used if any one of these holds of the executable or a library. Choose
 * what every version has, so that the others are refused by name and do not go unnoticed. */
#define VMG_RECOGNISED_BY_SYMBOL(name) VMG_CLAUSE_(VMG_CLAUSE_SYMBOL, name, 0, 0, 0)
#define VMG_RECOGNISED_BY_SECTION(name) VMG_CLAUSE_(VMG_CLAUSE_SECTION, name, 0, 0, 0)
/* Text in the .rodata of an executable that has been stripped. */
#define VMG_RECOGNISED_BY_TEXT(text) VMG_CLAUSE_(VMG_CLAUSE_TEXT, text, 0, 0, 0)

/* Self-checks, beside those of the decoder's `start`. Of several profiles for one runtime, the one
 * that passes is used; if none does, the program is refused. */
/* An integer variable has this value in the bits of `mask`. */
#define VMG_EXPECT_BITS(variable, mask, value)                                                     \
    VMG_CLAUSE_(VMG_CLAUSE_VALUE, #variable, sizeof(variable), mask, value)
#define VMG_EXPECT(variable, value) VMG_EXPECT_BITS(variable, ~0ULL, value)
/* An array of characters starts with this string literal. */
#define VMG_EXPECT_TEXT(variable, start) VMG_CLAUSE_(VMG_CLAUSE_START, #variable " " start, 0, 0, 0)
/* A variable is as large as these headers say, where the program's symbols tell its size. */
#define VMG_EXPECT_SIZE(variable) VMG_CLAUSE_(VMG_CLAUSE_SIZE, #variable, sizeof(variable), 0, 0)
/* The program has no such symbol, which only another kind of build does. */
#define VMG_EXPECT_NO_SYMBOL(name) VMG_CLAUSE_(VMG_CLAUSE_ABSENT, name, 0, 0, 0)

enum {
    VMG_CLAUSE_TITLE = 1,
    VMG_CLAUSE_SYMBOL,
    VMG_CLAUSE_SECTION,
    VMG_CLAUSE_TEXT,
    VMG_CLAUSE_VALUE,
    VMG_CLAUSE_SIZE,
    VMG_CLAUSE_ABSENT,
    VMG_CLAUSE_START,
    VMG_CLAUSE_KINDS_
};

typedef struct vmg_clause_ {
    uint64_t kind, size, mask, value;
    char text[96];
} vmg_clause_;

#ifdef VMG_MAKING_PROFILE
#define VMG_CLAUSE_(kind, text, size, mask, value)                                                 \
    static vmg_clause_ VMG_UNIQUE_(vmg_clause_, __COUNTER__)                                       \
        __attribute__((used, section("vmglass_profile"), aligned(8))) = {                          \
            (kind) + VMG_REQUIRE_(sizeof(text) <= 96, name_is_too_long), size, mask,               \
            (uint64_t)(value), text}
#else
#define VMG_CLAUSE_(kind, text, size, mask, value) struct vmg_clause_
#endif

#endif
