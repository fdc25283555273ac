/* The listings, as text and as JSON. GDB and the target print them with this same code. */
#ifndef VMG_LISTINGS_H
#define VMG_LISTINGS_H

#include "walker/session.h"

static inline bool vmg_json(const vmg_session *s) {
    return vmg_wants(s, VMG_JSON);
}

/* output.c. Only vmg_put and formats are trusted: every other string is escaped. */
void vmg_put(vmg_session *s, const char *trusted);
void vmg_put_text(vmg_session *s, const char *text, size_t length);
void vmg_show(vmg_session *s, const char *text);
void vmg_show_styled(vmg_session *s, unsigned style, const char *text);
void vmg_say(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);
void vmg_line(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);
void vmg_end_line(vmg_session *s);
void vmg_pad_to(vmg_session *s, size_t column);
size_t vmg_width_of(const char *text);
void vmg_put_bar(vmg_session *s, vmg_word part, vmg_word whole, unsigned width);
void vmg_flush(vmg_session *s);
/* These two do nothing in text. A listing refuses before it begins, or not at all. */
void vmg_begin_list(vmg_session *s, const char *key);
void vmg_end_list(vmg_session *s);
void vmg_begin_document(vmg_session *s);
/* Ends any listing with its problems. */
vmg_status vmg_finish(vmg_session *s);

/* json.c */
typedef struct usage {
    vmg_word size; /* in words, from the origin on */
    vmg_word used;
    bool used_is_known;
    bool overflowed;
    vmg_word guard; /* its first address in the direction of growth, or 0 */
} usage;

/* `key` is null inside an array. */
NOT_IN_DUMPS void vmg_json_open(vmg_session *s, const char *key, const char *bracket);
NOT_IN_DUMPS void vmg_json_close(vmg_session *s, const char *bracket);
NOT_IN_DUMPS void vmg_json_text(vmg_session *s, const char *key, const char *text, size_t length);
/* Null and empty strings, and null addresses, become null. */
NOT_IN_DUMPS void vmg_json_string(vmg_session *s, const char *key, const char *text);
NOT_IN_DUMPS void vmg_json_address(vmg_session *s, const char *key, vmg_word address);
NOT_IN_DUMPS void vmg_json_word(vmg_session *s, const char *key, vmg_word word);
NOT_IN_DUMPS void vmg_json_number(vmg_session *s, const char *key, long long number);
NOT_IN_DUMPS void vmg_json_count(vmg_session *s, const char *key, vmg_word count);
NOT_IN_DUMPS void vmg_json_optional(vmg_session *s, const char *key, bool known, long long number);
NOT_IN_DUMPS void vmg_json_bool(vmg_session *s, const char *key, bool truth);
NOT_IN_DUMPS void vmg_json_position(vmg_session *s, vmg_word address);
NOT_IN_DUMPS void vmg_json_slot(vmg_session *s, const vmg_slot *slot);
NOT_IN_DUMPS void vmg_json_engine(vmg_session *s);
NOT_IN_DUMPS void vmg_json_frame(vmg_session *s, const vmg_frame *frame, const named_site *named,
                                 unsigned role, vmg_word index);
NOT_IN_DUMPS void vmg_json_segment(vmg_session *s, const zone *area, const vmg_segment *segment,
                                   const usage *u);

/* views.c */
extern const char *const vmg_frame_kind_names[];
typedef struct columns {
    size_t index, address, procedure, position;
} columns;
void vmg_show_slot_value(vmg_session *s, const vmg_slot *slot);
void vmg_print_place(vmg_session *s, vmg_text *text, const vmg_slot *slot);
void vmg_measure_frame(vmg_session *s, const vmg_frame *frame, columns *widths);
/* Its variables, and if `saved`, its bookkeeping: a line each, or the two JSON arrays. */
void vmg_list_slots(vmg_session *s, const vmg_frame *frame, bool saved);
typedef enum detail { BRIEF, INLINE_SLOTS, EVERY_SLOT } detail;
void vmg_list_frame(vmg_session *s, const vmg_frame *frame, const vmg_cursor *cursor,
                    vmg_word index, columns *widths, detail level);

/* folding.c */
enum { MAX_PERIOD = 8, HEAD_ROWS = 30, TAIL_ROWS = 10 };
typedef struct span {
    vmg_word first;
    vmg_word count;
    unsigned period; /* 0 for a single frame that is shown */
} span;
typedef struct fold_plan {
    vmg_word total;
    vmg_word row_count;
    span head[HEAD_ROWS];
    span tail[TAIL_ROWS];
    vmg_word keys[MAX_PERIOD];
    vmg_word matches[MAX_PERIOD + 1];
    span open;
} fold_plan;
void vmg_plan_frame(fold_plan *plan, const vmg_frame *frame);
void vmg_finish_plan(fold_plan *plan);
/* The run of hidden frames that starts at `index`, if its count is not 0. */
span vmg_hidden_from(const fold_plan *plan, vmg_word index);

/* mixed.c */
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
NOT_IN_DUMPS void vmg_start_mixing(vmg_session *s, mixed_walk *m);
NOT_IN_DUMPS const vmg_frame *vmg_next_mixed(vmg_session *s, mixed_walk *m);
NOT_IN_DUMPS void vmg_native_site(vmg_session *s, const vmg_frame *frame, named_site *named);

/* engines.c */
bool vmg_thread_number(vmg_session *s, vmg_word *number);
void vmg_show_engine(vmg_session *s);

/* Each of these is one query on the open runtime. Those of the first group are in a dump too. */
void vmg_list_zones(vmg_session *s);
void vmg_list_registers(vmg_session *s);
void vmg_list_calls(vmg_session *s);
void vmg_list_choices(vmg_session *s);
void vmg_list_stack(vmg_session *s);
void vmg_list_one_frame(vmg_session *s);

void vmg_list_info(vmg_session *s);
void vmg_list_engines(vmg_session *s);
void vmg_list_locals(vmg_session *s);
void vmg_list_value(vmg_session *s);
void vmg_list_object(vmg_session *s);
void vmg_list_variable(vmg_session *s);
void vmg_list_labels(vmg_session *s);
void vmg_list_completions(vmg_session *s);
void vmg_list_owner(vmg_session *s);
void vmg_list_checks(vmg_session *s);
void vmg_list_assignment(vmg_session *s);
void vmg_list_unwinding(vmg_session *s);

/* zones.c */
void vmg_describe_segment(vmg_session *s, vmg_text *text, const zone *area,
                          const vmg_segment *segment);
/* inspect.c: the slot of the requested frame, or else the register, that the request names. */
bool vmg_find_variable(vmg_session *s, walk *w, vmg_slot *slot, bool *is_register);

void vmg_json_location(vmg_session *s, const vmg_location *where);

/* where.c */
typedef struct found_frame {
    walk walk;
    long long choice; /* the choice point through which it was reached, or -1 */
} found_frame;
/* The live frame that holds `address`, or if `exactly`, whose pointer it is. */
bool vmg_find_frame(vmg_session *s, vmg_word address, bool exactly, found_frame *found);

/* run.c */
typedef enum needs {
    NEEDS_NOTHING,
    NEEDS_RUNTIME,
    NEEDS_DECODER,
    PREFERS_ENGINE,
    NEEDS_ENGINE
} needs;
vmg_status vmg_run_listing(vmg_session *s, void (*listing)(vmg_session *s), needs need);

#endif
