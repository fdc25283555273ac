/* Frames and choice points. */
#ifndef VMG_SWIPL_FRAMES_H
#define VMG_SWIPL_FRAMES_H

#include "code.h"

#pragma GCC visibility push(hidden)

/* What a frame runs and where, which many frames share. */
typedef struct sw_activation {
    vmg_word pc, reference, predicate; /* as the stack has them; `pc` may be 0 */
    vmg_word clause;                   /* 0 if it is foreign, or between clauses */
    vmg_word unreadable;               /* where examining it failed */
    uint64_t held;                     /* the first variables that are set, once `is_measured` */
    unsigned arity, variables, cells;
    bool is_foreign, is_in_clause, is_measured;
} sw_activation;

/* A copy of part of a stack, for `vm check`. */
typedef struct sw_view {
    vmg_word low, high;
    vmg_word *words;
} sw_view;

enum { SW_FEW_ACTIVATIONS = 16, SW_MANY_ACTIVATIONS = 1024 };
typedef struct sw_frames_state {
    sw_code_state below;
    int frame_layout, choice_layout;
    sw_activation *activations;
    size_t activation_mask;
    sw_activation few[SW_FEW_ACTIVATIONS];
    sw_view views[2];
} sw_frames_state;

static inline sw_frames_state *sw_frames_of(vmg_session *s) {
    return vmg_state(s);
}

/* A vmg_frame's data. SW_OWNER is the frame that holds the arguments. */
enum { SW_SORT, SW_PREDICATE, SW_ITS_CLAUSE, SW_OWNER };
typedef enum sw_sort {
    SW_DESCRIBED,    /* made by the walker, for `print` */
    SW_CALLER,       /* its pc follows the instruction that it is at */
    SW_POSITIONED,   /* its pc is that instruction */
    SW_UNPOSITIONED, /* only its arguments are known */
    SW_CHOICE_POINT,
    SW_HANDLES,
    SW_TRAIL_ENTRY
} sw_sort;

/* A cursor's data. What is next must end at or before SW_LIMIT. */
enum { SW_LIMIT, SW_NEWER, SW_THROW, SW_INTERPRETER, SW_SKIPS_QUERY, SW_IS_RETURNED_TO };

/* activations.c */
typedef enum sw_fault {
    SW_SOUND,
    SW_NO_PREDICATE,
    SW_NO_CLAUSE,
    SW_OTHERS_CLAUSE,
    SW_UNREADABLE_OWNER,
    SW_NO_INSTRUCTION, /* from here on, the pc is at fault */
    SW_OTHERS_INSTRUCTION,
    SW_UNREADABLE_CODE
} sw_fault;

static inline sw_activation *sw_memo_for(const sw_frames_state *state, vmg_word pc,
                                         vmg_word reference, vmg_word predicate) {
    vmg_word mixed = (pc ^ reference ^ predicate << 7) * 0x9e3779b97f4a7c15ULL;
    return &state->activations[mixed >> 40 & state->activation_mask];
}

static inline bool sw_is_memo_of(const sw_activation *known, vmg_word pc, vmg_word reference,
                                 vmg_word predicate) {
    return known->pc == pc && known->reference == reference && known->predicate == predicate &&
           predicate;
}

sw_fault sw_activation_of(vmg_session *s, vmg_word pc, vmg_word reference, vmg_word predicate,
                          sw_activation *found);
/* Reports a fault of a frame or choice point; or, if it `returns`, of the frame that has the pc. */
vmg_step sw_faulty(vmg_session *s, const char *what, vmg_word address, sw_fault fault,
                   const sw_activation *a, bool returns);
/* Whether a record of `size` bytes can lie at this address of the local stack. */
static inline bool sw_fits_below(const sw_engine *engine, vmg_word address, vmg_word size,
                                 vmg_word limit) {
    return address % SW_WORD == 0 && address >= engine->local.base && address < limit &&
           size <= limit - address;
}
static inline bool sw_has_magic(uint32_t flags) {
    return flags >> 20 == SW_FRAME_MAGIC;
}
/* Reports "the WHAT at ADDRESS COMPLAINT". */
vmg_step sw_damaged(vmg_session *s, const char *what, vmg_word address, const char *complaint);
/* Begins a walk, or says why there is none. */
bool sw_begin_walk(vmg_session *s, vmg_cursor *cursor);

/* calls.c */
vmg_step sw_step_calls(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);

/* anchors.c */
void sw_begin_anchors(vmg_session *s, vmg_cursor *cursor);
void sw_leave_query(vmg_session *s, vmg_cursor *cursor, vmg_word query);

/* choices.c */
vmg_step sw_step_choices(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);

/* side_stacks.c */
vmg_step sw_step_handles(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
vmg_step sw_step_trail(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
bool sw_side_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
static inline bool sw_may_be_trailed(const sw_engine *engine, vmg_word entry) {
    return entry % SW_WORD <= 1 && entry >= engine->global.base && entry < engine->local.end;
}

/* slots.c */
#define SW_UNSET "unset"
bool sw_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void sw_check(vmg_session *s, const vmg_frame *frame);

/* skim.c */
unsigned sw_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most);

/* disassembly.c */
bool sw_list_instruction(vmg_session *s, vmg_code *code, vmg_instruction *instruction);

#pragma GCC visibility pop

#endif
