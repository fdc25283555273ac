/* Lua's opcodes in order, each with the letters that descriptor.c gives its operands. */
#ifndef VMG_LUA_OPCODES_H
#define VMG_LUA_OPCODES_H

#include "layout.h"

/* clang-format off */
#if LUA_MINOR == 4
#define LUA_SHIFTS(X) X(SHRI, "abq"), X(SHLI, "abq")
#define LUA_VARARGS(X) X(VARARG, "ac")
#else
#define LUA_SHIFTS(X) X(SHLI, "abq"), X(SHRI, "abq")
#define LUA_VARARGS(X) X(VARARG, "abck"), X(GETVARG, "abc"), X(ERRNNIL, "ax")
#endif
#define LUA_SIZED LUA_SINCE_5_5("avwk", "abc")
#define LUA_OPCODES(X) \
    X(MOVE, "ab"), X(LOADI, "ai"), X(LOADF, "ai"), X(LOADK, "aX"), X(LOADKX, "a"), \
    X(LOADFALSE, "a"), X(LFALSESKIP, "a"), X(LOADTRUE, "a"), X(LOADNIL, "ab"), \
    X(GETUPVAL, "au"), X(SETUPVAL, "au"), X(GETTABUP, "auC"), X(GETTABLE, "abc"), X(GETI, "abc"), \
    X(GETFIELD, "abC"), X(SETTABUP, "aBrk"), X(SETTABLE, "abrk"), X(SETI, "abrk"), \
    X(SETFIELD, "aBrk"), X(NEWTABLE, LUA_SIZED), X(SELF, LUA_SINCE_5_5("abC", "abrk")), \
    X(ADDI, "abq"), X(ADDK, "abC"), \
    X(SUBK, "abC"), X(MULK, "abC"), X(MODK, "abC"), X(POWK, "abC"), X(DIVK, "abC"), \
    X(IDIVK, "abC"), X(BANDK, "abC"), X(BORK, "abC"), X(BXORK, "abC"), LUA_SHIFTS(X), \
    X(ADD, "abc"), X(SUB, "abc"), X(MUL, "abc"), X(MOD, "abc"), X(POW, "abc"), \
    X(DIV, "abc"), X(IDIV, "abc"), X(BAND, "abc"), X(BOR, "abc"), X(BXOR, "abc"), X(SHL, "abc"), \
    X(SHR, "abc"), X(MMBIN, "abc"), X(MMBINI, "apct"), X(MMBINK, "aBct"), X(UNM, "ab"), \
    X(BNOT, "ab"), X(NOT, "ab"), X(LEN, "ab"), X(CONCAT, "ab"), X(CLOSE, "a"), X(TBC, "a"), \
    X(JMP, "j"), X(EQ, "abt"), X(LT, "abt"), X(LE, "abt"), X(EQK, "aBt"), X(EQI, "apt"), \
    X(LTI, "apt"), X(LEI, "apt"), X(GTI, "apt"), X(GEI, "apt"), X(TEST, "at"), X(TESTSET, "abt"), \
    X(CALL, "abc"), X(TAILCALL, "abck"), X(RETURN, "abck"), X(RETURN0, ""), X(RETURN1, "a"), \
    X(FORLOOP, "al"), X(FORPREP, "ax"), X(TFORPREP, "af"), X(TFORCALL, "ac"), X(TFORLOOP, "al"), \
    X(SETLIST, LUA_SIZED), X(CLOSURE, "ax"), LUA_VARARGS(X), X(VARARGPREP, "a"), X(EXTRAARG, "e")
/* clang-format on */

#endif
