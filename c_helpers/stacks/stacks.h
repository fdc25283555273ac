/* Frames: walking them, what they hold, checking them, and finding things among them. */
#ifndef VMG_STACKS_H
#define VMG_STACKS_H

#include "machine/machine.h"
#include "vmglass_compiled.h"

enum {
    MAPPED_LAYOUT = -2, /* a frame described by a stack map */
    NATIVE_LAYOUT = -3, /* a C frame in a mixed backtrace */
    SITE_MEMO = 32
};

#define MAX_FRAMES (1ULL << 28)

typedef struct named_site {
    vmg_site site;
    char source[256];
    bool source_is_newer; /* than the program, so that the line may be another */
    bool source_is_guess; /* its file was found by name alone */
    vmg_word gdb_number;  /* of a C frame, plus 1; or 0 */
} named_site;

/* A slot that can be wrong, laid out for the inner loop of a check. */
typedef struct checked_slot {
    const item *item;
    vmg_word low; /* words in [low, low + span) are known to be good */
    vmg_word span;
} checked_slot;

/* Among the variables of a frame that has a window or rows. */
typedef struct variable_cursor {
    vmg_word frame;
    vmg_word pc;
    const layout *kind;
    unsigned given;
    bool in_window;
    vmg_word offset; /* in its bytecode */
    vmg_word cell;   /* the first that no variable so far has reached */
    vmg_word first_parameter;
    vmg_word parameters;
    vmg_word closure;   /* once it is past the frame's own rows */
    const item *member; /* the rows that it is in, past the window */
    owned_rows rows;    /* those, or the names of the locals */
} variable_cursor;

typedef struct stacks_state {
    variable_cursor variables;
    variable_cursor operands; /* just past the locals of the frame that was last asked about */
    bool step_was_ordered;
    unsigned next_site;
    struct site_key {
        vmg_word pc;
        vmg_word identity;
        int layout;
        int kind; /* plus one, so that zero is an empty entry */
    } site_keys[SITE_MEMO];
    vmg_word method_rows[64];
    vmg_word side_stack_hint;
    /* Written before they are read. */
    named_site sites[SITE_MEMO];
    /* Where each of a compiling runtime's registers is, for the compiled frame given last. */
    vmg_location homes[2][VMG_MAX_SAVED_REGISTERS];
    vmg_location caller_homes[2][VMG_MAX_SAVED_REGISTERS];
    checked_slot checked[MAX_ITEMS];
} stacks_state;

/* methods.c: labels from the table of compiled methods. */
bool vmg_method_label(vmg_session *s, vmg_word address, vmg_label *label);
void vmg_offer_methods(vmg_session *s);

/* frames.c */
void vmg_forget_frames(vmg_session *s);
bool vmg_slot_at(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
typedef struct source_name {
    char text[128];
} source_name;
/* What the source calls a slot of a frame; empty if that is unknown. */
source_name vmg_source_name(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot);
bool vmg_operand_at(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
const named_site *vmg_site_of(vmg_session *s, const vmg_frame *frame);
/* Adds the text of the line, if the request wants it. */
void vmg_find_source(vmg_session *s, vmg_word pc, named_site *named);
/* A VMG_RECORD at an address, as a frame. */
vmg_frame vmg_record_frame(vmg_session *s, int index, vmg_word address);
/* Whether its pc is in an object's bytecode, which names it better than a label would. */
static inline bool vmg_runs_bytecode(const vmg_session *s, const vmg_frame *frame) {
    return (unsigned)frame->layout < s->described->layout_count &&
           s->described->layouts[frame->layout].runs_bytecode;
}
static inline bool vmg_is_variable(const vmg_slot *slot) {
    return slot->role == VMG_PLAIN || slot->role == VMG_ARGUMENT;
}

/* stepping.c */
vmg_step vmg_linked_step(vmg_session *s, const stack *chain, vmg_cursor *cursor, vmg_frame *frame);

/* walk.c */
typedef struct walk {
    vmg_cursor cursor;
    vmg_frame frame;
    vmg_frame choice;
    const stack *stack;
    bool ended;
    bool damaged;
    visited *seen; /* null to find loops late, by `landmark` alone */
    vmg_word landmark;
    vmg_word next_landmark;
    vmg_word without_address;
    bool crosses;     /* from a coroutine into its resumer */
    vmg_word context; /* that it has crossed into, or 0 */
    vmg_word crossings;
    vmg_word context_landmark;
    vmg_word anchor; /* of the interpreter's one C frame, or 0 */
} walk;
void vmg_start_walk(vmg_session *s, walk *w, const stack *chain, visited *seen);
/* The calls that backtracking to `choice` would restore. */
void vmg_start_choice_walk(vmg_session *s, walk *w, const vmg_frame *choice, visited *seen);
/* The frame that backtracking to `choice` would return to; 0 if it does not say. */
vmg_word vmg_restored_frame(vmg_session *s, const vmg_frame *choice);
bool vmg_walk_next(vmg_session *s, walk *w);
/* The requested call chain: the current one, or a choice point's. */
bool vmg_start_requested_walk(vmg_session *s, walk *w, visited *seen);
bool vmg_walk_to(vmg_session *s, walk *w, long long index, const char *what);

/* resumers.c: false if nothing resumed the walk's context. It changes the origin of places. */
bool vmg_cross_to_resumer(vmg_session *s, walk *w);

/* mixing.c: the VM's frames among the C frames of its thread. */
typedef struct mixed_walk {
    walk vm;
    bool mixes;
    bool has_vm_frame;
    bool has_native_frame;
    bool has_caller;
    bool stood_in;
    unsigned level;
    vmg_word anchor;
    vmg_native_frame native;
    vmg_native_frame caller;
    vmg_frame native_frame;
    bool vm_frame_given;
} mixed_walk;
void vmg_start_mixing(vmg_session *s, mixed_walk *m);
const vmg_frame *vmg_next_mixed(vmg_session *s, mixed_walk *m);
void vmg_native_site(vmg_session *s, const vmg_frame *frame, named_site *named);

/* check.c */
typedef struct check_counts {
    vmg_word choices;
    vmg_word frames;
    vmg_word others;
    long long engines;
} check_counts;
/* Checks the selected engine, and adds to the counts. What is wrong is reported as problems. */
void vmg_check_engine(vmg_session *s, check_counts *counts);
check_counts vmg_check_every_engine(vmg_session *s);

/* variables.c */
typedef struct found_variable {
    vmg_slot slot;
    bool is_register;
    bool is_global;
    bool is_part; /* of a variable, reached by a path */
    bool has_frame;
    bool frame_is_guess;
    vmg_frame frame;
} found_variable;
typedef bool global_finder(vmg_session *s, const vmg_frame *frame, const vmg_slot *own_globals,
                           const char *name, vmg_slot *slot);
/* The first with this name of: the requested frame's variables, the globals, the frame's other
 * slots, the registers. Or it refuses. */
bool vmg_find_variable(vmg_session *s, const char *name, global_finder *find_global,
                       found_variable *found);
/* The requested frame, if it can be reached. Damage on the way is not reported. */
bool vmg_reach_frame(vmg_session *s, walk *w);

/* The address of the pointer to the stack that a slot is in, if that stack may move; or 0. */
vmg_word vmg_moves_with(vmg_session *s, const found_variable *found);

/* owners.c */
typedef struct found_frame {
    walk walk;
    long long choice; /* the choice point through which it was reached, or -1 */
} found_frame;
/* The live frame that holds `address`, or if `exactly`, whose pointer it is. */
bool vmg_find_frame(vmg_session *s, vmg_word address, bool exactly, found_frame *found);

typedef struct found_owner {
    bool is_label;
    bool in_engine; /* which is left selected */
    bool in_frame;
    bool in_slot;
    bool in_register;
    found_frame frame;
    vmg_slot slot;
} found_owner;
void vmg_find_owner(vmg_session *s, vmg_word address, found_owner *found);

/* positions.c */
/* Gives `take` an address inside the instruction that each live call is at, in every engine.
 * Returns whether those are all of them, and certain. */
bool vmg_each_position(vmg_session *s, bool (*take)(vmg_session *, void *, vmg_word),
                       void *context);
/* Of the selected engine's newest frame; empty if unknown. */
const char *vmg_newest_procedure(vmg_session *s);

/* usage.c */
typedef struct usage {
    vmg_word size; /* in words, from the origin on */
    vmg_word used;
    bool used_is_known;
    bool overflowed;
    vmg_word guard; /* its first address in the direction of growth, or 0 */
} usage;
/* Registers count only for a segment of the selected engine. */
usage vmg_usage_of(vmg_session *s, const zone *area, const vmg_segment *segment,
                   bool is_selected_engines);

/* For one zone's segments, from newer to older, where frames say what no register does. */
typedef struct usage_survey {
    walk walks[2];
} usage_survey;
void vmg_start_usage_survey(vmg_session *s, const zone *area, usage_survey *survey);
usage vmg_next_usage(vmg_session *s, zone *area, const vmg_segment *segment, usage_survey *survey);

#endif
