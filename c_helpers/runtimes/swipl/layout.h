/* How SWI-Prolog 9.0 and 9.2 lay out their memory on a machine of 64 bits. No installed header says
 * so. Each row has the expression that gives its number in SWI-Prolog's source tree, where
 * descriptor.c checks the fixed ones and computes the others. */
#ifndef VMG_SWIPL_LAYOUT_H
#define VMG_SWIPL_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

typedef struct sw_stack {
    uint64_t base, top, max, other[2], spare, rest[5];
} sw_stack;

/* The start of a thread's or an engine's own data. */
typedef struct sw_engine_head {
    uint64_t magic, frame, choice, handles, query, other[4];
    sw_stack local, global, trail, argument;
} sw_engine_head;

/* Its arguments follow, then its clause's other variables, then what the clause's cuts need. */
typedef struct sw_frame {
    uint64_t resume, parent, clause, predicate, context, profile, generation;
    uint32_t level, flags;
} sw_frame;

typedef struct sw_choice {
    uint32_t type;
    uint64_t parent, trail_top, global_top, mark_bar, frame, profile, alternative, key;
} sw_choice;

#define SW_GLOBAL(member) offsetof(PL_global_data_t, member)
#define SW_LOCAL(member) offsetof(PL_local_data_t, member)

/* clang-format off */
#define SW_FIXED(X) \
    X(ENGINE_MAGIC, LD_MAGIC, 0x3cfd82b4) \
    X(ENGINE_FRAME, SW_LOCAL(environment), offsetof(sw_engine_head, frame)) \
    X(ENGINE_CHOICE, SW_LOCAL(choicepoints), offsetof(sw_engine_head, choice)) \
    X(ENGINE_HANDLES, SW_LOCAL(foreign_environment), offsetof(sw_engine_head, handles)) \
    X(ENGINE_QUERY, SW_LOCAL(query), offsetof(sw_engine_head, query)) \
    X(ENGINE_LOCAL, SW_LOCAL(stacks.local), offsetof(sw_engine_head, local)) \
    X(ENGINE_GLOBAL, SW_LOCAL(stacks.global), offsetof(sw_engine_head, global)) \
    X(ENGINE_TRAIL, SW_LOCAL(stacks.trail), offsetof(sw_engine_head, trail)) \
    X(ENGINE_ARGUMENT, SW_LOCAL(stacks.argument), offsetof(sw_engine_head, argument)) \
    X(ENGINE_ORIGIN, SW_LOCAL(bases[STG_GLOBAL]), 488) \
    X(STACK_TOP, offsetof(struct stack, top), offsetof(sw_stack, top)) \
    X(STACK_MAX, offsetof(struct stack, max), offsetof(sw_stack, max)) \
    X(STACK_SPARE, offsetof(struct stack, spare), offsetof(sw_stack, spare)) \
    X(FRAME_SIZE, sizeof(struct localFrame), sizeof(sw_frame)) \
    X(FRAME_PARENT, offsetof(struct localFrame, parent), offsetof(sw_frame, parent)) \
    X(FRAME_CLAUSE, offsetof(struct localFrame, clause), offsetof(sw_frame, clause)) \
    X(FRAME_PREDICATE, offsetof(struct localFrame, predicate), offsetof(sw_frame, predicate)) \
    X(FRAME_FLAGS, offsetof(struct localFrame, flags), offsetof(sw_frame, flags)) \
    X(FRAME_MAGIC, (FR_MAGIC & FR_MAGIC_MASK2) >> 20, 0xc9d) \
    X(FRAME_IS_WATCHED, FR_WATCHED, 0x110) \
    X(CHOICE_SIZE, sizeof(struct choice), sizeof(sw_choice)) \
    X(CHOICE_FRAME, offsetof(struct choice, frame), offsetof(sw_choice, frame)) \
    X(CHOICE_ALTERNATIVE, offsetof(struct choice, value), offsetof(sw_choice, alternative)) \
    X(JUMP, CHP_JUMP, 0) \
    X(CLAUSE, CHP_CLAUSE, 1) \
    X(TOP, CHP_TOP, 2) \
    X(CATCH, CHP_CATCH, 3) \
    X(DEBUG, CHP_DEBUG, 4) \
    X(QUERY_SAVED_FRAME, offsetof(struct queryFrame, registers.fr), 8) \
    X(QUERY_SAVED_PC, offsetof(struct queryFrame, registers.pc), 24) \
    X(QUERY_RETURNED, offsetof(struct queryFrame, foreign_frame), 72) \
    X(QUERY_OUTER_CHOICE, offsetof(struct queryFrame, saved_bfr), 104) \
    X(QUERY_PARENT, offsetof(struct queryFrame, parent), 120) \
    X(QUERY_CHOICE, offsetof(struct queryFrame, choice), 136) \
    X(QUERY_OUTER_FRAME, offsetof(struct queryFrame, saved_environment), 208) \
    X(QUERY_TOP_FRAME, offsetof(struct queryFrame, top_frame), 216) \
    X(HANDLES_SIZE, sizeof(struct fliFrame), 40) \
    X(HANDLES_PARENT, offsetof(struct fliFrame, parent), 8) \
    X(CLAUSE_CELLS, offsetof(struct clause, variables), 24) \
    X(CLAUSE_VARIABLES, offsetof(struct clause, prolog_vars), 28) \
    X(CLAUSE_FLAGS, offsetof(struct clause, flags), 32) \
    X(CLAUSE_LINE, offsetof(struct clause, line_no), 36) \
    X(CLAUSE_FILE, offsetof(struct clause, source_no), 40) \
    X(CLAUSE_LENGTH, offsetof(struct clause, code_size), 56) \
    X(CLAUSE_CODE, offsetof(struct clause, codes), 64) \
    X(CLAUSE_IS_ERASED, CL_ERASED, 1) \
    X(CLAUSE_IS_GOAL, GOAL_CLAUSE, 8) \
    X(REFERENCE_CLAUSE, offsetof(struct clause_ref, value.clause), 16) \
    X(PREDICATE_MODULE, offsetof(struct definition, module), 8) \
    X(PREDICATE_CODE, offsetof(struct definition, codes), 16) \
    X(PREDICATE_BODY, offsetof(struct definition, impl.any.defined), 32) \
    X(PREDICATE_FLAGS, offsetof(struct definition, flags), 72) \
    X(PREDICATE_IS_FOREIGN, P_FOREIGN, 0x20) \
    X(PREDICATE_IS_DYNAMIC, P_DYNAMIC, 0x200) \
    X(PREDICATE_IS_PER_THREAD, P_THREAD_LOCAL, 0x400) \
    X(MODULE_PROCEDURES, offsetof(struct module, procedures), 24) \
    X(MODULE_OPERATORS, offsetof(struct module, operators), 40) \
    X(ATOM_SIZE, sizeof(struct atom), 48) \
    X(ATOM_WORD, offsetof(struct atom, atom), 8) \
    X(ATOM_REFERENCES, offsetof(struct atom, references), 20) \
    X(ATOM_IS_LIVE, ATOM_VALID_REFERENCE, 1 << 30) \
    X(ATOM_TYPE, offsetof(struct atom, type), 24) \
    X(ATOM_LENGTH, offsetof(struct atom, length), 32) \
    X(ATOM_DATA, offsetof(struct atom, name), 40) \
    X(BLOB_FLAGS, offsetof(PL_blob_t, flags), 8) \
    X(BLOB_NAME, offsetof(PL_blob_t, name), 16) \
    X(BLOB_IS_TEXT, PL_BLOB_TEXT, 2) \
    X(BLOB_IS_WIDE, PL_BLOB_WCHAR, 8) \
    X(FUNCTOR_WORD, offsetof(struct functorDef, functor), 8) \
    X(FUNCTOR_NAME, offsetof(struct functorDef, name), 16) \
    X(FUNCTOR_ARITY, offsetof(struct functorDef, arity), 24) \
    X(TABLE_STORE, offsetof(struct table, kvs), 24) \
    X(STORE_ENTRIES, offsetof(struct kvs, entries), 32) \
    X(THREAD_ALIAS, offsetof(thread_handle, alias), 16) \
    X(THREAD_FLAGS, offsetof(thread_handle, flags), 28) \
    X(THREAD_IS_ENGINE, TH_IS_INTERACTOR, 1) \
    X(OPCODE_SIZE, sizeof(code_info), 24) \
    X(OPCODE_OPERANDS, offsetof(code_info, _argtype), 14) \
    X(FREEING_DATA, CLN_DATA, 5)

/* The decoder's constants, with their numbers in 9.0.4 and 9.2.9. Only ever append to them.
 * With a C library that lacks C11 threads, the engine's later members come ALERT_SIZE earlier. */
#define SW_VARYING(X) \
    X(VERSION, PLVERSION, 90004, 90209) \
    X(CLEANING, SW_GLOBAL(cleaning), 240, 264) \
    X(USER_MODULE, SW_GLOBAL(modules.user), 2544, 2584) \
    X(SYSTEM_MODULE, SW_GLOBAL(modules.system), 2552, 2592) \
    X(MODULES, SW_GLOBAL(tables.modules), 2560, 2600) \
    X(ATOM_COUNT, SW_GLOBAL(atoms.highest), 2744, 2784) \
    X(ATOM_BLOCKS, SW_GLOBAL(atoms.array), 2752, 2792) \
    X(BREAKPOINTS, SW_GLOBAL(comp.breakpoints), 5424, 5464) \
    X(FUNCTOR_COUNT, SW_GLOBAL(functors.highest), 5512, 5552) \
    X(FUNCTOR_BLOCKS, SW_GLOBAL(functors.array), 5520, 5560) \
    X(FILE_COUNT, SW_GLOBAL(files.highest), 6848, 6904) \
    X(FILE_BLOCKS, SW_GLOBAL(files.array), 6864, 6920) \
    X(LAST_THREAD, SW_GLOBAL(thread.highest_id), 7464, 7496) \
    X(THREADS, SW_GLOBAL(thread.threads), 7472, 7504) \
    X(INFO_PTHREAD, offsetof(PL_thread_info_t, tid), 64, 56) \
    X(INFO_PID, offsetof(PL_thread_info_t, pid), 72, 64) \
    X(INFO_ENGINE, offsetof(PL_thread_info_t, thread_data), 80, 72) \
    X(INFO_SYMBOL, offsetof(PL_thread_info_t, symbol), 112, 104) \
    X(ALERT_SIZE, 0, 88, 88) \
    X(EXCEPTION, SW_LOCAL(exception.term), 1312, 1312) \
    X(THROW_TARGET, SW_LOCAL(exception.throw_environment), 1368, 1368) \
    X(VARIABLES, SW_LOCAL(gvar.nb_vars), 1464, 1464) \
    X(INFO, SW_LOCAL(thread.info), 2896, 2832) \
    X(COLLECTING, SW_LOCAL(gc.status.active), 3660, 3644) \
    X(REARRANGING, SW_LOCAL(gc.active), 3668, 3652) \
    X(THROW_RESUMES, offsetof(exception_frame, exception_jmp_env) + SW_PC_IN_JMP_BUF, 72, 72) \
    X(HANDLES_COUNT, offsetof(struct fliFrame, size), 4, 0) \
    X(OPCODE_COUNT, I_HIGHEST, 231, 230) \
    X(NIL, ATOM_nil, 69765, 70533) \
    X(DICT, ATOM_dict, 28677, 29061) \
    X(NO_VALUE, ATOM_no_value, 70405, 71173) \
    X(LIST, FUNCTOR_dot2, 368909, 373005)
/* clang-format on */

#define SW_FIXED_NAME(name, expression, number) SW_##name = (number),
#define SW_VARYING_NAME(name, expression, in_9_0, in_9_2) SW_##name,
enum { SW_FIXED(SW_FIXED_NAME) };
typedef enum sw_constant {
    SW_FOUND_VERSION, /* where a program that a profile is tried on says which it is */
    SW_GLOBAL_DATA,
    SW_OPCODE_TABLE,
    SW_OPCODE_ADDRESSES, /* 0 where instructions are numbers */
    SW_VARYING(SW_VARYING_NAME) SW_CONSTANT_COUNT
} sw_constant;

/* For VMG_DECODED. The last is of the engine whose address is in the slot's `where_high`. */
enum { SW_TYPE_HANDLE, SW_TYPE_FUNCTOR, SW_TYPE_GLOBALS, SW_TYPE_TERM_OF_ENGINE };

#endif
