/* What the files of the Mercury decoder share. */
#ifndef VMGLASS_MERCURY_H
#define VMGLASS_MERCURY_H

#include "../constants.h"
#include "vmglass_decoder.h"

/* A C frame in which an engine runs Mercury code. */
typedef struct mercury_native {
    vmg_word pc; /* 0 if unknown */
    vmg_word sp;
    unsigned level;
    bool interrupted; /* between any two instructions, so that frames may be half built */
} mercury_native;

/* What one query has found out. */
typedef struct mercury_state {
    bool tables_sought;
    vmg_word label_buckets; /* of the runtime's table of internal labels; 0 if there is none */
    vmg_word entries;       /* its array of entry labels */
    vmg_word entry_count;
    mercury_native newest; /* of the selected engine */
    vmg_reader stacks;     /* begun anew for each step or check */
} mercury_state;

static inline mercury_state *mercury_state_of(vmg_session *s) {
    return vmg_state(s);
}

static inline bool mercury_has(const vmg_session *s, unsigned feature) {
    return (vmg_constant(s, MERCURY_FEATURES) & feature) != 0;
}

static inline vmg_word mercury_words(const vmg_session *s, vmg_word count) {
    return count * vmg_word_size(s);
}

/* Word `index` of a struct, and the member at a MERCURY_... offset. A null struct has only zeros.
 */
static inline vmg_word mercury_element(vmg_reader *reader, vmg_word record, vmg_word index) {
    return record ? vmg_get_word(reader, record + mercury_words(reader->session, index)) : 0;
}

static inline vmg_word mercury_member(vmg_reader *reader, vmg_word record, unsigned offset) {
    return record ? vmg_get_word(reader, record + vmg_constant(reader->session, offset)) : 0;
}

static inline vmg_word mercury_variable(vmg_session *s, unsigned variable) {
    vmg_reader reader = vmg_reading(s, "a variable of Mercury's runtime");
    return mercury_element(&reader, vmg_constant(s, variable), 0);
}

/* The length of a table, or 0 and a problem if that is past its limit. */
static inline vmg_word mercury_within(vmg_reader *reader, vmg_word address, vmg_word count,
                                      vmg_word limit, const char *what) {
    if (count <= limit)
        return count;
    return vmg_problem(reader->session, address, "%llu %s are more than the limit of %llu", count,
                       what, limit);
}

/* MR_Dlist: a ring of {element, previous, next} nodes, one of which is only its head. */
static inline vmg_list mercury_ring(vmg_reader *reader, vmg_word head) {
    enum { NEXT = 2 };
    vmg_list ring = vmg_list_from(reader, mercury_element(reader, head, NEXT),
                                  (long long)mercury_words(reader->session, NEXT));
    ring.end = head;
    return ring;
}

/* ---- demangle.c ---- */

typedef struct mercury_name {
    char procedure[256]; /* module.name/arity-mode */
    bool is_function;
    bool is_internal;
    char suffix[256];    /* of an internal label: _i3 */
    size_t entry_length; /* of the part of the label that names its procedure's entry */
} mercury_name;

bool mercury_demangle(const char *label, mercury_name *name);

/* ---- symbols.c: the label that the program's symbols put an address under ---- */

typedef struct mercury_symbol {
    char label[256];  /* without "_entry_" or a compiler's suffix */
    vmg_word address; /* of that label; 0 in a piece that the C compiler split off */
    bool is_cut;      /* so that its end, which says what kind of label it is, is not known */
    bool is_guess;    /* other procedures share its C function */
} mercury_symbol;

bool mercury_symbol_at(vmg_session *s, vmg_word address, mercury_symbol *symbol);
bool mercury_is_engine_exit(vmg_session *s, vmg_word address);

/* ---- tables.c: the runtime's label tables ---- */

typedef struct mercury_row {
    vmg_word address;
    vmg_word name;   /* each of these may be 0 */
    vmg_word layout; /* of an internal label */
    vmg_word procedure_layout;
    bool is_entry;
} mercury_row;

bool mercury_table_row(vmg_session *s, vmg_word address, mercury_row *row);
/* Calls `visit` for each internal label until it returns false. */
void mercury_visit_rows(vmg_session *s, bool (*visit)(vmg_session *, const mercury_row *));

/* ---- layouts.c ---- */

/* A label's frame_class: these flags, and above them the stackvar that holds succip. */
enum {
    MERCURY_IS_CODE = 1,         /* of the abstract machine, as opposed to C */
    MERCURY_IS_RETURN_POINT = 2, /* a call may return here */
    MERCURY_BEFORE_ANY_CALL = 4, /* so that succip still holds the procedure's return address */
    MERCURY_ON_DET_STACK = 8,    /* a layout says so */
    MERCURY_ON_NONDET_STACK = 16,
    MERCURY_LEAVES_ENGINE = 32, /* returning here returns to C */
    MERCURY_SUCCIP_SHIFT = 8
};

bool mercury_layout_name(vmg_session *s, vmg_word procedure_layout, mercury_name *name);
void mercury_layout_frame(vmg_session *s, vmg_word procedure_layout, vmg_label *label);
void mercury_layout_position(vmg_session *s, vmg_word label_layout, vmg_site *site,
                             vmg_text *goal_path);
vmg_word mercury_layout_entry(vmg_session *s, vmg_word procedure_layout);

/* ---- labels.c ---- */

bool mercury_label(vmg_session *s, vmg_word address, vmg_label *label);
void mercury_labels(vmg_session *s, const char *typed);

static inline vmg_word mercury_class_at(vmg_session *s, vmg_word address) {
    return vmg_label_at(s, address)->frame_class;
}

/* ---- Frames ---- */

/* What a frame is, in its data[0]. */
typedef enum mercury_shape {
    MERCURY_NO_RECORD,
    MERCURY_ORDINARY,
    MERCURY_TEMP,
    MERCURY_DET_TEMP,
    MERCURY_SENTINEL,
    MERCURY_BASE,
    MERCURY_DET,           /* data[1] is the stackvar that holds succip */
    MERCURY_RETURN_ADDRESS /* found by a scan; data[1] is where */
} mercury_shape;

enum { MERCURY_LARGEST_FRAME = INT16_MAX }; /* in words: the most that a layout can describe */

/* Slots of a nondet frame, in words below its pointer. */
enum { MERCURY_PREVFR, MERCURY_REDOIP, MERCURY_REDOFR, MERCURY_SUCCIP, MERCURY_SUCCFR };

/* A point in the chain of calls: the procedure at `pc` owns the frame at `sp` or that at `curfr`.
 */
typedef struct mercury_position {
    vmg_word pc;
    vmg_word sp; /* 0 if unknown */
    vmg_word curfr;
    vmg_word pc_found_at; /* 0 if in a register */
} mercury_position;

/* What is wrong, kept until it is known whether a walk was only a trial. */
typedef struct mercury_damage {
    vmg_word address;
    const char *what;
} mercury_damage;

static inline bool mercury_damaged(mercury_damage *damage, vmg_word address, const char *what) {
    *damage = (mercury_damage){address, what};
    return false;
}

/* stacks.c. A word outside the zone is 0, and is not read. */
void mercury_begin_reading(vmg_session *s);
vmg_word mercury_stack_word(vmg_session *s, const vmg_segment *segment, vmg_word address);
vmg_word mercury_nondet_slot(vmg_session *s, vmg_word frame, unsigned slot);
/* Ends a walk: with a problem, or with a note if the engine was stopped while changing its stacks.
 */
vmg_step mercury_report(vmg_session *s, const mercury_damage *damage);
/* A note, for what would be damage if the engine had not been stopped at just any instruction. */
vmg_step mercury_cannot_judge(vmg_session *s, const mercury_damage *damage);

static inline bool mercury_read_failed(vmg_session *s) {
    return mercury_state_of(s)->stacks.failed;
}

/* nondet.c */
bool mercury_nondet_frame(vmg_session *s, vmg_word address, vmg_frame *frame,
                          mercury_damage *damage);
bool mercury_is_bottom_frame(vmg_session *s, vmg_word address);
/* Whether slot `index` of a frame holds what control or curfr could be loaded from. */
bool mercury_link_is_sound(vmg_session *s, const vmg_frame *frame, unsigned index,
                           mercury_damage *damage);

/* choices.c */
vmg_step mercury_choice_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
bool mercury_may_be_half_built(vmg_session *s, vmg_word frame);
void mercury_check(vmg_session *s, const vmg_frame *frame);

/* returns.c: each moves a position to the caller, and describes the frame that it leaves. */
bool mercury_return_to(vmg_session *s, mercury_position *at, vmg_word pc, vmg_word found_at,
                       mercury_damage *damage);
bool mercury_leave_nondet(vmg_session *s, mercury_position *at, vmg_frame *frame,
                          mercury_damage *damage);
bool mercury_leave_by_layout(vmg_session *s, mercury_position *at, vmg_frame *frame,
                             mercury_damage *damage);
/* Leaves pc at 0 when the det stack has no more return addresses. */
bool mercury_leave_by_scan(vmg_session *s, mercury_position *at, vmg_frame *frame,
                           mercury_damage *damage);
bool mercury_starts_later_segment(vmg_session *s, vmg_word sp);
bool mercury_is_last_return(vmg_session *s, vmg_word pc);
bool mercury_is_return_address(vmg_session *s, vmg_word word);
bool mercury_has_layout(vmg_session *s, vmg_word pc);

/* newest.c: finds the caller of a frame that need not be at a call, if layouts bear one out. */
typedef enum mercury_finding {
    MERCURY_NO_CALLER,
    MERCURY_LIKELY_CALLER,
    MERCURY_RIVAL_CALLERS, /* no trial tells them apart */
    MERCURY_ONLY_CALLER
} mercury_finding;
mercury_finding mercury_leave_newest(vmg_session *s, mercury_position *at, vmg_word succip,
                                     vmg_frame *frame);
bool mercury_frame_is_whole(vmg_session *s, mercury_position at, vmg_word succip);

/* native.c: the newest such frame above `sp`. Failing a name, it is the one around `jump_buffer`.
 */
bool mercury_native_above(vmg_session *s, vmg_word sp, vmg_word jump_buffer, mercury_native *found);
/* Whether the engine is in code that replaces a segment, a context or several registers at once. */
bool mercury_is_switching(vmg_session *s);

/* calls.c */
vmg_step mercury_call_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
vmg_step mercury_det_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);

/* slots.c, values.c, registers.c and contexts.c */
bool mercury_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
bool mercury_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);
void mercury_registers(vmg_session *s);
void mercury_contexts(vmg_session *s);

#endif
