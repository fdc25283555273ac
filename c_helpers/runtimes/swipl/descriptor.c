/* Describes SWI-Prolog. With -DVMG_SWIPL_VERSION=90004 or 90209 it makes the profile of that
 * release. Otherwise it is compiled with the headers of a configured source tree. */
#ifndef VMG_SWIPL_VERSION
#include "pl-incl.h"

#include "pl-comp.h"
#endif

#include "layout.h"
#include "vmglass_objects.h"
#include "vmglass_profile.h"

#ifdef VMG_SWIPL_VERSION
extern char PL_global_data[], codeTable[];
#define RELEASE VMG_SWIPL_VERSION
#if VMG_SWIPL_VERSION == 90004
#define NUMBER(name, expression, in_9_0, in_9_2) (in_9_0),
#else
#define NUMBER(name, expression, in_9_0, in_9_2) (in_9_2),
#endif
_Static_assert(VMG_SWIPL_VERSION == 90004 || VMG_SWIPL_VERSION == 90209, "no such profile");
#else
#if PLVERSION < 90000 || PLVERSION >= 90300 || !defined(O_PLMT) || !O_GMP || !defined(__x86_64__)
#error "the adapter supports SWI-Prolog 9.0 to 9.2 with threads and GMP, on x86-64"
#endif
#define RELEASE PLVERSION
#define SW_PC_IN_JMP_BUF (7 * sizeof(long))
#define NUMBER(name, expression, in_9_0, in_9_2) (expression),
#define AGREES(name, expression, number) _Static_assert((expression) == (number), #expression);
SW_FIXED(AGREES)
#endif

#if !defined(VMG_SWIPL_VERSION) && !VMCODE_IS_ADDRESS
#define OPCODE_ADDRESSES 0
#elif defined(VMG_MAKING_PROFILE) || defined(VMG_SWIPL_VERSION)
/* A static variable of the interpreter's, which the decoder finds. */
extern char swipl_opcode_addresses[];
#define OPCODE_ADDRESSES swipl_opcode_addresses
#else
#define OPCODE_ADDRESSES wam_table
#endif

#ifdef VMG_MAKING_PROFILE
/* So is this, which is part of an instruction. */
extern const uint32_t swipl_version;
#define FOUND_VERSION &swipl_version
#else
#define FOUND_VERSION 0
#endif

static uintptr_t constants[SW_CONSTANT_COUNT] = {(uintptr_t)FOUND_VERSION,
                                                 (uintptr_t)&PL_global_data, (uintptr_t)codeTable,
                                                 (uintptr_t)OPCODE_ADDRESSES, SW_VARYING(NUMBER)};

#define ENGINE(member) VMG_CONTEXT_FIELD(sw_engine_head, member)
#define IN_FRAME(member) VMG_FIELD(sw_frame, member)
#define IN_CHOICE(member) VMG_FIELD(sw_choice, member)

/* The spare part is used while an overflow is handled. A stack that moves gets its base first. */
enum { LOCAL_IS_PLACED, GLOBAL_IS_PLACED, TRAIL_IS_PLACED, ARGUMENT_IS_PLACED };
#define ZONE(name, stack, is_placed)                                                               \
    VMG_ZONE(name, VMG_GROWS_UP), VMG_START(ENGINE(stack.base)),                                   \
        VMG_LET(is_placed, ENGINE(stack.base)), VMG_IS_BELOW(ENGINE(stack.max)),                   \
        VMG_END(ENGINE(stack.max)), VMG_PLUS(ENGINE(stack.spare)),                                 \
        VMG_ONLY_IF(VMG_THE(is_placed)), VMG_OR_ELSE(ENGINE(stack.base))

static vmg_item items[] = {
    VMG_USES_DECODER("swipl"),
    VMG_CONSTANTS(constants),

    ZONE("local", local, LOCAL_IS_PLACED),
    ZONE("global", global, GLOBAL_IS_PLACED),
    ZONE("trail", trail, TRAIL_IS_PLACED),
    ZONE("argument", argument, ARGUMENT_IS_PLACED),

    VMG_REGISTER("FR", VMG_POINTER_TO("local"), VMG_TOP, ENGINE(frame)),
    VMG_REGISTER("BFR", VMG_POINTER_TO("local"), VMG_PLAIN, ENGINE(choice)),
    VMG_REGISTER("QF", VMG_POINTER_TO("local"), VMG_PLAIN, ENGINE(query)),
    VMG_REGISTER("fli_context", VMG_POINTER_TO("local"), VMG_PLAIN, ENGINE(handles)),
    VMG_REGISTER("lTop", VMG_POINTER_TO("local"), VMG_TOP, ENGINE(local.top)),
    VMG_REGISTER("gTop", VMG_POINTER_TO("global"), VMG_TOP, ENGINE(global.top)),
    VMG_REGISTER("tTop", VMG_POINTER_TO("trail"), VMG_TOP, ENGINE(trail.top)),
    VMG_REGISTER("aTop", VMG_POINTER_TO("argument"), VMG_TOP, ENGINE(argument.top)),
    VMG_REGISTER("exception", VMG_DECODED(SW_TYPE_HANDLE), VMG_PLAIN, VMG_NUMBER(0)),

    VMG_STACK("frames", VMG_CALLS, "FR"),
    VMG_FRAME("frame", "local", sw_frame),
    VMG_SLOT("parent", VMG_POINTER_TO("local"), VMG_LINK, IN_FRAME(parent)),
    VMG_SLOT("programPointer", VMG_RAW, VMG_RETURN, IN_FRAME(resume)),
    VMG_SLOT("predicate", VMG_RAW, VMG_SAVED, IN_FRAME(predicate)),
    VMG_SLOT("clause", VMG_RAW, VMG_SAVED, IN_FRAME(clause)),
    VMG_SLOT("level", VMG_UNSIGNED, VMG_SAVED, IN_FRAME(level)),
    VMG_SLOT("generation", VMG_UNSIGNED, VMG_SAVED, IN_FRAME(generation)),
    VMG_SLOT("flags", VMG_RAW, VMG_SAVED, IN_FRAME(flags)),

    VMG_STACK("choices", VMG_CHOICES, "BFR"),
    VMG_FRAME("choice point", "local", sw_choice),
    VMG_RESTORES("FR", "frame"),
    VMG_SLOT("parent", VMG_POINTER_TO("local"), VMG_LINK, IN_CHOICE(parent)),
    VMG_SLOT("frame", VMG_POINTER_TO("local"), VMG_SAVED, IN_CHOICE(frame)),
    VMG_SLOT("gTop", VMG_POINTER_TO("global"), VMG_SAVED, IN_CHOICE(global_top)),
    VMG_SLOT("tTop", VMG_POINTER_TO("trail"), VMG_SAVED, IN_CHOICE(trail_top)),

    VMG_STACK("handles", VMG_OTHER, "fli_context"),
    VMG_STACK("trail", VMG_OTHER, "tTop"),

    VMG_PRINT_AS("term_t", VMG_DECODED(SW_TYPE_HANDLE)),
    VMG_PRINT_AS("functor_t", VMG_DECODED(SW_TYPE_FUNCTOR)),
    VMG_PRINT_AS("atom_t", VMG_VALUE),
    VMG_PRINT_FRAME("LocalFrame"),
    VMG_PRINT_FRAME("Choice"),
};

VMG_RUNTIME("swipl", items);

#if VMG_SWIPL_VERSION == 90004
VMG_PROFILE_TITLE("SWI-Prolog 9.0.4");
#elif VMG_SWIPL_VERSION == 90209
VMG_PROFILE_TITLE("SWI-Prolog 9.2.9");
#endif
VMG_RECOGNISED_BY_SYMBOL("PL_version_info");
VMG_EXPECT(swipl_version, RELEASE);
