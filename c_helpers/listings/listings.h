/* The listings, as text and as JSON. GDB and the target print them with this same code. */
#ifndef VMG_LISTINGS_H
#define VMG_LISTINGS_H

#include "stacks/stacks.h"
#include "values/values.h"

typedef struct output_state {
    vmg_word omitted;
    bool omitted_is_a_floor; /* the rest were not all counted */
    vmg_word recording;      /* the number of the one being listed */
    size_t length;
    size_t column;
    bool needs_comma;
    bool document_begun;
    char buffer[8192];
    char name[320];
} output_state;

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
/* Appends the character at `bytes` as it is inside a JSON string, and returns its length. */
size_t vmg_escape_for_json(vmg_text *text, const char *bytes, size_t available);

/* document.c. These do nothing in text. A listing refuses before it begins, or not at all. */
void vmg_begin_list(vmg_session *s, const char *key);
void vmg_end_list(vmg_session *s);
void vmg_begin_document(vmg_session *s);
#define MORE_NOTES "more notes are not listed"
#define MORE_PROBLEMS "%llu more problems are not listed"
void vmg_list_note(vmg_session *s, const char *note);
void vmg_list_problem(vmg_session *s, const char *message, vmg_word address);
/* Ends any listing with its problems. */
vmg_status vmg_finish(vmg_session *s);

/* json.c */
/* `key` is null inside an array. */
void vmg_json_open(vmg_session *s, const char *key, const char *bracket);
void vmg_json_close(vmg_session *s, const char *bracket);
void vmg_json_text(vmg_session *s, const char *key, const char *text, size_t length);
/* Null and empty strings, and null addresses, become null. */
void vmg_json_string(vmg_session *s, const char *key, const char *text);
void vmg_json_address(vmg_session *s, const char *key, vmg_word address);
void vmg_json_word(vmg_session *s, const char *key, vmg_word word);
void vmg_json_number(vmg_session *s, const char *key, long long number);
void vmg_json_count(vmg_session *s, const char *key, vmg_word count);
void vmg_json_optional(vmg_session *s, const char *key, bool known, long long number);
void vmg_json_bool(vmg_session *s, const char *key, bool truth);

/* slots.c */
typedef enum detail { BRIEF, INLINE_SLOTS, EVERY_SLOT } detail;
void vmg_show_slot_value(vmg_session *s, const vmg_slot *slot);
void vmg_print_place(vmg_session *s, vmg_text *text, const vmg_slot *slot);
void vmg_json_slot(vmg_session *s, const vmg_slot *slot);
/* Only their names and values. */
void vmg_json_arguments(vmg_session *s, const vmg_frame *frame);
/* Its variables, and if `saved`, its bookkeeping: in lines, or as the two JSON arrays. */
void vmg_list_slots(vmg_session *s, const vmg_frame *frame, bool saved, size_t indent,
                    detail level);

/* frames.c */
const char *vmg_file_to_show(const vmg_session *s, const char *file);
void vmg_json_position(vmg_session *s, vmg_word address);
typedef struct columns {
    size_t index, address, procedure, position;
} columns;
void vmg_measure_frame(vmg_session *s, const vmg_frame *frame, columns *widths);
void vmg_list_frame(vmg_session *s, const vmg_frame *frame, const vmg_cursor *cursor,
                    vmg_word index, columns *widths, detail level);
/* `index` is its place in the listing, and `number` its place among the VM's frames alone. */
void vmg_list_mixed_frame(vmg_session *s, const vmg_frame *frame, const vmg_cursor *cursor,
                          vmg_word index, vmg_word number, columns *widths, detail level);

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
/* Equal for frames that look alike. */
vmg_word vmg_fold_key(const vmg_frame *frame);
void vmg_plan_frame(fold_plan *plan, const vmg_frame *frame);
void vmg_finish_plan(fold_plan *plan);
/* The run of hidden frames that starts at `index`, if its count is not 0. */
span vmg_hidden_from(const fold_plan *plan, vmg_word index);

/* engines.c */
void vmg_json_engine(vmg_session *s);
void vmg_show_engine(vmg_session *s);

/* Each of these is one query on the open runtime. */
void vmg_list_zones(vmg_session *s);
void vmg_list_registers(vmg_session *s);
void vmg_list_calls(vmg_session *s);
void vmg_list_choices(vmg_session *s);
void vmg_list_choice_summary(vmg_session *s);
void vmg_list_stack(vmg_session *s);
void vmg_list_one_frame(vmg_session *s);
void vmg_list_info(vmg_session *s);
void vmg_list_engines(vmg_session *s);
void vmg_list_locals(vmg_session *s);
void vmg_list_value(vmg_session *s);
void vmg_list_object(vmg_session *s);
void vmg_list_variable(vmg_session *s);
void vmg_list_meaning(vmg_session *s);
void vmg_list_children(vmg_session *s);
void vmg_list_names(vmg_session *s);
void vmg_list_disassembly(vmg_session *s);
void vmg_list_labels(vmg_session *s);
void vmg_list_completions(vmg_session *s);
void vmg_list_owner(vmg_session *s);
void vmg_list_checks(vmg_session *s);
void vmg_list_assignment(vmg_session *s);
void vmg_list_unwinding(vmg_session *s);

/* stacks.c */
/* Or it refuses. */
bool vmg_has_stack(vmg_session *s, unsigned role);
void vmg_list_calls_as(vmg_session *s, const char *key);
/* The C frames of the session's thread. It needs no runtime. */
void vmg_list_c_calls(vmg_session *s);
/* zones.c */
void vmg_describe_segment(vmg_session *s, vmg_text *text, const zone *area,
                          const vmg_segment *segment);
/* named.c: the variable, global, register or path that the request names; or it refuses. */
bool vmg_find_named(vmg_session *s, found_variable *found);
void vmg_list_children_of(vmg_session *s, const vmg_slot *parent);
/* inspect.c */
void vmg_json_location(vmg_session *s, const vmg_location *where);

/* where.c */
void vmg_list_found_owner(vmg_session *s, vmg_word address, const found_owner *o);

/* check.c */
void vmg_list_check_counts(vmg_session *s, const check_counts *counts);

#endif
