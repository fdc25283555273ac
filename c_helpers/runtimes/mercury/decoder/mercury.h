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

/* What a walk needs of a label. */
typedef struct mercury_point {
    vmg_word address;
    vmg_word entry;
    uint32_t frame_class;
    uint16_t frame_slots;
    uint8_t kind;
} mercury_point;

/* Where the variables of a type get their values. */
typedef struct mercury_scope {
    enum { MERCURY_IN_FRAME, MERCURY_AT_EVENT, MERCURY_IN_CLOSURE, MERCURY_IN_TERM } kind;
    vmg_word owner;  /* the frame or the closure; or the type of the term */
    vmg_word places; /* of its type variables; of a term, its MR_DuExistInfo */
    vmg_word cell;   /* where a term keeps its own types */
} mercury_scope;

typedef struct mercury_open_type {
    vmg_word description;
    mercury_scope scope;
} mercury_open_type;

typedef struct mercury_context {
    vmg_word address;
    struct mercury_context *next;
} mercury_context;

/* Det frames that a check of the calls has passed over, which its scan need not read again. */
typedef struct mercury_stretch {
    vmg_word top;
    vmg_word bottom;
    unsigned count;
    struct mercury_stretch *older;
} mercury_stretch;

enum { MERCURY_OWN_POINTS = 64, MERCURY_OPEN_TYPES = 128, MERCURY_OWNERS = 16 };

/* What one query has found out. */
typedef struct mercury_state {
    mercury_point *points;
    unsigned point_mask;
    mercury_point own_points[MERCURY_OWN_POINTS];
    struct mercury_callee {
        vmg_word label;
        vmg_word address;
        bool may_pass_on;
    } callees[MERCURY_OWNERS];
    vmg_word layout_label; /* the last label whose layout was wanted, and that layout */
    vmg_word layout;
    unsigned open_count;
    unsigned open_generation;
    mercury_open_type open_types[MERCURY_OPEN_TYPES];
    vmg_word function_table; /* the last that was used, and the code that it covers */
    vmg_word code_start;
    vmg_word code_end;
    mercury_stretch *newest_stretch; /* of the selected engine */
    mercury_stretch *oldest_stretch;
    bool waiting_sought;
    mercury_context *waiting;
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

/* Many words at once, with one copy where the target's words are like ours. */
static inline bool mercury_get_run(vmg_reader *reader, vmg_word address, vmg_word *words,
                                   size_t count) {
    const vmg_session *s = reader->session;
    return vmg_word_size(s) == sizeof *words &&
                   vmg_is_big_endian(s) == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
               ? vmg_get_bytes(reader, address, words, count * sizeof *words)
               : vmg_get_words(reader, address, words, count);
}

static inline vmg_word mercury_field_at(const vmg_reader *reader, vmg_word record,
                                        mercury_field field) {
    return record + MERCURY_OFFSET((vmg_word)field, vmg_word_size(reader->session));
}

static inline vmg_word mercury_field_word(vmg_reader *reader, vmg_word record,
                                          mercury_field field) {
    return vmg_get_word(reader, mercury_field_at(reader, record, field));
}

static inline long long mercury_field_number(vmg_reader *reader, vmg_word record,
                                             mercury_field field, unsigned size) {
    return vmg_get_signed(reader, mercury_field_at(reader, record, field), size);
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
/* For a label that was cut, and is spelt in character codes. */
bool mercury_demangle_start(const char *label, mercury_name *name);

/* ---- symbols.c: the label that the program's symbols put an address under ---- */

typedef struct mercury_symbol {
    char label[256];  /* without "_entry_" or a compiler's suffix */
    vmg_word address; /* of that label; 0 in a piece that the C compiler split off */
    bool is_cut;      /* so that its end, which says what kind of label it is, is not known */
    bool is_shared;   /* other procedures are known to share its C function */
    bool is_guess;    /* they do, or may, and the address is not the entry itself */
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
    MERCURY_ON_DET_STACK = 8,    /* a layout says so, or its code */
    MERCURY_ON_NONDET_STACK = 16,
    MERCURY_LEAVES_ENGINE = 32,     /* returning here returns to C */
    MERCURY_IS_READ_FROM_CODE = 64, /* and not from a layout */
    MERCURY_IS_FRAMELESS = 128,
    MERCURY_SUCCIP_SHIFT = 8
};

bool mercury_layout_name(vmg_session *s, vmg_word procedure_layout, mercury_name *name);
void mercury_layout_frame(vmg_session *s, vmg_word procedure_layout, vmg_label *label);
void mercury_layout_position(vmg_session *s, vmg_word label_layout, vmg_site *site,
                             vmg_text *goal_path);
vmg_word mercury_layout_entry(vmg_session *s, vmg_word procedure_layout);
bool mercury_module_has_file(vmg_session *s, vmg_word module, const char *typed,
                             bool (*means)(const char *typed, const char *path));
/* A procedure's MR_ExecTrace, or 0 unless it was compiled for the debugger. */
vmg_word mercury_trace_of(vmg_reader *reader, vmg_word procedure_layout);

/* ---- labels.c ---- */

bool mercury_label(vmg_session *s, vmg_word address, vmg_label *label);
void mercury_labels(vmg_session *s, const char *typed);

/* The layout of the label at an address, or 0. */
vmg_word mercury_layout_at(vmg_session *s, vmg_word address);

/* ---- points.c ---- */

bool mercury_is_runtime_label(vmg_session *s, vmg_word address);
mercury_point mercury_point_at(vmg_session *s, vmg_word address);

static inline vmg_word mercury_class_at(vmg_session *s, vmg_word address) {
    return mercury_point_at(s, address).frame_class;
}

/* Whether procedures say which stack they use, by their layouts or by their code. */
static inline bool mercury_knows_frames(const vmg_session *s) {
    return mercury_has(s, MERCURY_HAS_LAYOUTS) ||
           (mercury_has(s, MERCURY_HAS_ASM_LABELS) && vmg_constant(s, MERCURY_SP_REGISTER) &&
            mercury_has(s, MERCURY_HAS_X86_64_CODE));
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

/* The rest of a frame's data. At most one is set, and says where its variables are described. */
enum { MERCURY_RESUMES_AT = 2, MERCURY_EVENT_LAYOUT = 3 };

/* A frame's identity is an address, then one of these, then its shape. */
typedef enum mercury_naming {
    MERCURY_BY_PC,
    MERCURY_BY_EVENT, /* the address is a label's layout */
    MERCURY_BY_LABEL,
    MERCURY_BY_OWNER, /* it is somewhere in the procedure, or 0 if that is not known */
    MERCURY_BY_LIKELY_OWNER
} mercury_naming;

static inline vmg_word mercury_identity(vmg_word address, mercury_naming naming, vmg_word shape) {
    return address << 6 | (vmg_word)naming << 3 | shape;
}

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

/* owners.c. `newer` is the frame above, or 0. */
void mercury_name_choice(vmg_session *s, vmg_frame *frame, vmg_word newer);

/* events.c: the layout of the event that the newest frame is reporting, or 0. */
vmg_word mercury_current_event(vmg_session *s, vmg_word curfr, bool *is_redo);
vmg_word mercury_redo_layout(vmg_session *s, vmg_word frame);
bool mercury_debugger_is_running(vmg_session *s);

/* sites.c */
void mercury_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);

/* choices.c, whose cursor has these data. */
enum { MERCURY_NEXT_CHOICE, MERCURY_CHOICE_IS_GUESS, MERCURY_LAST_CHOICE };
vmg_step mercury_choice_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
bool mercury_may_be_half_built(vmg_session *s, vmg_word frame);
void mercury_check(vmg_session *s, const vmg_frame *frame);

/* The highest word of a det segment that belongs to no frame. A later segment begins with the
 * succip and sp that it interrupted. */
static inline vmg_word mercury_floor_of(const vmg_session *s, const vmg_segment *segment) {
    return segment->origin + (segment->number ? mercury_words(s, 2) : 0);
}

/* returns.c: each moves a position to the caller, and describes the frame that it leaves. */
bool mercury_return_to(vmg_session *s, mercury_position *at, vmg_word pc, vmg_word found_at,
                       mercury_damage *damage);
bool mercury_leave_nondet(vmg_session *s, mercury_position *at, vmg_frame *frame,
                          mercury_damage *damage);
bool mercury_leave_by_layout(vmg_session *s, mercury_position *at, vmg_frame *frame,
                             mercury_damage *damage);
/* Whether there is a layout, or else code whose frame fits in what is left of the stack. */
bool mercury_can_leave(vmg_session *s, const mercury_position *at);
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
/* Where a walk is, if its next step is an ordinary one from a return address. */
bool mercury_walk_position(const vmg_cursor *cursor, mercury_position *at);
void mercury_move_walk(vmg_cursor *cursor, const mercury_position *at);
vmg_step mercury_call_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
vmg_step mercury_det_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);

/* slots.c, values.c, registers.c and contexts.c */
bool mercury_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
bool mercury_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);
void mercury_registers(vmg_session *s);
void mercury_contexts(vmg_session *s);

/* queues.c: the contexts on the scheduler's lists, until `visit` returns false. */
typedef bool mercury_context_visitor(vmg_session *s, vmg_word context, const char *state,
                                     void *argument);
bool mercury_visit_listed_contexts(vmg_session *s, mercury_context_visitor *visit, void *argument);
vmg_list mercury_run_queue(vmg_reader *reader);

/* waiting.c */
typedef enum mercury_wait {
    MERCURY_FOR_UNKNOWN,
    MERCURY_FOR_FUTURE, /* which is on top of the det stack, in no procedure's frame */
    MERCURY_FOR_SEMAPHORE
} mercury_wait;
const mercury_context *mercury_waiting_contexts(vmg_session *s);
mercury_wait mercury_wait_at(vmg_session *s, vmg_word resume);

/* skim.c */
unsigned mercury_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most);

#endif
