/* The state of one query, and the walker's internal interfaces. */
#ifndef VMG_SESSION_H
#define VMG_SESSION_H

#include "vmglass_compiled.h"
#include "walker/descriptor.h"
#include "walker/query.h"

/* Compilers provide these even when freestanding. */
#define copy_bytes __builtin_memcpy
#define clear(pointer) __builtin_memset(pointer, 0, sizeof *(pointer))
#define LENGTH(array) VMG_LENGTH_(array)
/* A dump never calls these, and a weak reference leaves their files out of a program that only
 * dumps. The Makefile joins them to the queries and the recorders, which do call them. */
#define NOT_IN_DUMPS __attribute__((weak))

enum {
    MAPPED_LAYOUT = -2,        /* a frame described by a stack map */
    NATIVE_LAYOUT = -3,        /* a C frame in a mixed backtrace */
    SAVED_BY_CALLEE = 1 << 30, /* as the level of a home in memory */
    MAX_PROBLEMS = 32,
    MAX_NATIVE_FRAMES = 1 << 20,
    MAX_THREADS = 1 << 16,
    MAX_VALUE_DEPTH = 64,
    MAX_VALUE_ELEMENTS = 1 << 20,
    PAGE_HINTS = 8192,
    KIND_MEMO = 512,
    LABEL_MEMO = 16,
    GAP_MEMO = 8,
    SITE_MEMO = 32,
    ENGINE_WINDOW = 16,
    VISITED_BLOCKS = 64
};

typedef struct problem {
    vmg_word address;
    char message[248];
} problem;

typedef struct memory_cache {
    vmg_word page[VMG_MAX_PAGES]; /* page number + 1 */
    uint8_t run[VMG_MAX_PAGES];   /* how many pages were fetched with it; 0 if unreadable */
    unsigned next;
    unsigned filled;
} memory_cache;

/* A set of frame addresses. */
typedef struct visited_block {
    vmg_word key;
    uint64_t bits[8];
} visited_block;

typedef struct visited {
    visited_block *blocks;
    size_t capacity;
    size_t used;
    visited_block own[VISITED_BLOCKS];
} visited;

typedef struct named_site {
    vmg_site site;
    char source[256];
} named_site;

typedef struct label_summary {
    vmg_word address;
    vmg_word frame_class;
    vmg_word frame_slots;
    vmg_label_kind kind;
    bool is_foreign;
    bool valid;
} label_summary;

typedef struct register_row {
    unsigned live;
    unsigned count;
    bool certain;
} register_row;

typedef struct selection {
    vmg_engine engine;
    long long number;
    long long thread; /* -1 if it has none */
    bool thread_is_assumed;
    bool is_idle;
    bool registers_loaded;
    bool has_machine_level;
    unsigned machine_level;
} selection;

struct vmg_session {
    const vmg_environment *environment;
    const vmg_request *request;
    unsigned word_size;
    bool big_endian;
    bool native_words; /* 8 bytes in our own byte order: the fast path */
    vmg_word word_mask;
    vmg_word window_start; /* the page read last */
    vmg_word window_size;
    const unsigned char *window;
    bool aborted;
    bool refused;
    unsigned quiet; /* while nonzero, problems are dropped */
    unsigned problem_count;
    unsigned caveat_count; /* the first problems, which are about the files */
    vmg_word problems_seen;
    unsigned note_count;
    unsigned record_count;
    vmg_word omitted;
    vmg_word recording; /* the number of the one being listed */
    size_t output_length;
    bool needs_comma;
    bool document_begun;
    size_t column;
    char *value_buffer;
    bool step_was_ordered;
    /* Where each of a compiling runtime's registers is, for the compiled frame given last. */
    vmg_location homes[2][VMG_MAX_SAVED_REGISTERS];
    vmg_location caller_homes[2][VMG_MAX_SAVED_REGISTERS];
    selection selected;
    memory_cache cache;

    /* Cleared when a runtime is opened. */
    struct per_runtime {
        vmg_decoder decoder;
        bool decoder_missing;
        struct candidates *wanted_labels;
        long long engines_offered;
        vmg_engine *engines;
        long long engines_capacity;
        long long engines_first;
        long long engines_count;
        bool engines_end;
        bool decoder_is_offering;
        long long engine_wanted; /* a number, EVERY_ENGINE or THREADS_ENGINE */
        long long engine_found;
        struct label_range *label_index;
        size_t label_index_count;
        bool label_index_tried;
        vmg_word code_start; /* the range that vmg_is_code() matched last */
        vmg_word code_end;
        struct gap { /* between ranges of code, so that a scan of data need not ask for each word */
            vmg_word start;
            vmg_word end;
        } gaps[GAP_MEMO];
        unsigned next_gap;
        label_summary summaries[KIND_MEMO];
        struct {
            vmg_word address;
            bool valid;
        } label_keys[LABEL_MEMO];
        unsigned next_label;
        vmg_word method_rows[64];
        vmg_word side_stack_hint;
        struct site_key {
            vmg_word pc;
            vmg_word identity;
            int layout;
            int kind; /* plus one, so that zero is an empty entry */
        } site_keys[SITE_MEMO];
        unsigned next_site;
        _Alignas(16) unsigned char state[VMG_STATE_SIZE];
    } runtime;

    /* Not cleared: each is written before it is read, or checked against something that is. */
    descriptor described;
    uint16_t page_hints[PAGE_HINTS];
    record records[MAX_RECORDS];
    problem problems[MAX_PROBLEMS];
    problem notes[8];
    char refusal[1024];
    vmg_slot registers[MAX_REGISTERS];
    register_row register_rows[MAX_REGISTERS];
    vmg_label labels[LABEL_MEMO];
    named_site sites[SITE_MEMO];
    vmg_engine engine_window[ENGINE_WINDOW];
    char output[8192];
    char small_value_buffer[4096];
};

static inline bool vmg_wants(const vmg_session *s, uint64_t flag) {
    return (s->request->flags & flag) != 0;
}

static inline bool vmg_halted(const vmg_session *s) {
    return s->aborted || s->refused;
}

static inline size_t vmg_hash(vmg_word word) {
    return (size_t)((word * 0x9e3779b97f4a7c15ULL) >> 40);
}

/* session.c */
void vmg_begin(vmg_session *s, const vmg_environment *environment, const vmg_request *request);
/* Loads runtime number `index` and starts its decoder. */
bool vmg_open_runtime(vmg_session *s, unsigned index);
bool vmg_require_decoder(vmg_session *s);
/* Readies an open session for another use, after the target has run on. */
void vmg_forget_target(vmg_session *s);

/* text.c */
void vmg_print_list(vmg_text *text, const char *format, __builtin_va_list arguments);
void vmg_add(vmg_text *text, const char *string);
/* Ends it in "..." if something did not fit. */
void vmg_mark_cut(vmg_text *text);
void vmg_copy(char *buffer, size_t capacity, const char *string);
#define COPY(array, string) vmg_copy(array, sizeof(array), string)

/* memory.c */
void vmg_set_format(vmg_session *s, unsigned word_size, bool big_endian);
vmg_word vmg_unpack(const vmg_session *s, const unsigned char *bytes, unsigned size);
long long vmg_sign_extend(vmg_word word, unsigned size);
void vmg_forget_memory(vmg_session *s);

/* questions.c */
bool vmg_ask(vmg_session *s, unsigned kind, vmg_word a, vmg_word b, const char *text,
             vmg_answer *answer);
bool vmg_ask_thread(vmg_session *s, long long thread, unsigned kind, vmg_word a, vmg_word b,
                    const char *text, vmg_answer *answer);

/* zones.c */
bool vmg_first_segment(vmg_session *s, zone *area, segment_cursor *cursor);
bool vmg_older_segment(vmg_session *s, const zone *area, segment_cursor *cursor);
bool vmg_read_segment(vmg_session *s, const zone *area, vmg_word row, vmg_segment *segment);
const vmg_segment *vmg_search_segments(vmg_session *s, zone *area, vmg_word address);
const item *vmg_zone_part(const vmg_session *s, const zone *area, unsigned part);
bool vmg_zone_value(vmg_session *s, const zone *area, unsigned part, vmg_word row, vmg_word *value);
long long vmg_word_offset(const vmg_session *s, const vmg_segment *segment, vmg_word address);
void vmg_print_in_segment(vmg_session *s, vmg_text *text, const vmg_segment *segment,
                          vmg_word address);

/* Valid until the next search of the same zone. */
static inline const vmg_segment *vmg_segment_in(vmg_session *s, zone *area, vmg_word address) {
    const vmg_segment *recent = &area->recent[0].segment;
    if (address - recent->start < recent->end - recent->start)
        return recent;
    return vmg_search_segments(s, area, address);
}

/* labels.c and label_index.c */
typedef struct label_range {
    vmg_word start;
    vmg_word end;
    vmg_word row;
    const item *table;
} label_range;

bool vmg_next_label_range(vmg_session *s, table_cursor *cursor, label_range *range);
NOT_IN_DUMPS void vmg_index_labels(vmg_session *s);
NOT_IN_DUMPS bool vmg_search_label_index(const vmg_session *s, vmg_word address,
                                         label_range *found);
const label_summary *vmg_label_summary(vmg_session *s, vmg_word address);
void vmg_print_label(vmg_session *s, vmg_text *text, vmg_word address);
bool vmg_row_bounds(vmg_session *s, const item *table, vmg_word row, vmg_word *start,
                    vmg_word *end);

/* names.c */
enum { MAX_CANDIDATES = 64 };
typedef struct candidates {
    const char *typed;
    unsigned count; /* may exceed MAX_CANDIDATES */
    int best;
    bool completing; /* `typed` is only the start of a name */
    vmg_word address[MAX_CANDIDATES];
} candidates;
/* 0 if `typed` does not mean `name`; else higher for a closer match. */
int vmg_name_match(const char *typed, const char *name);
void vmg_find_labels(vmg_session *s, const char *typed, candidates *found);

/* engines.c */
/* For going through them all: false past the last. */
bool vmg_select_engine(vmg_session *s, long long number);
/* The requested engine, or that of the current thread. If not `strictly`, any will do. */
bool vmg_select_requested_engine(vmg_session *s, bool strictly);

/* registers.c */
void vmg_load_registers(vmg_session *s);
/* Every register in turn, rows expanded; false past the last. */
bool vmg_register_at(vmg_session *s, unsigned index, bool whole_rows, vmg_slot *slot);
bool vmg_find_register(vmg_session *s, const char *name, vmg_slot *slot);

/* stepping.c */
vmg_step vmg_linked_step(vmg_session *s, const stack *chain, vmg_cursor *cursor, vmg_frame *frame);

/* frames.c */
bool vmg_slot_at(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
bool vmg_find_slot(vmg_session *s, const vmg_frame *frame, const char *name, vmg_slot *slot);
const named_site *vmg_site_of(vmg_session *s, const vmg_frame *frame);
static inline bool vmg_is_variable(const vmg_slot *slot) {
    return slot->role == VMG_PLAIN || slot->role == VMG_ARGUMENT;
}

/* visited.c */
void vmg_init_visited(visited *set);
/* Adds an address; true if it was there. Once full, and without scratch, it forgets new ones. */
bool vmg_visit(vmg_session *s, visited *set, vmg_word address);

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

/* values.c */
void vmg_print_slot(vmg_session *s, vmg_text *text, const vmg_slot *slot);
/* A buffer as large as the print limits need. There is one, so use it for one value at a time. */
vmg_text vmg_value_text(vmg_session *s);

/* tags.c */
void vmg_print_tagged(vmg_session *s, vmg_text *text, vmg_word word);
/* Without following pointers; false if no tag fits. */
bool vmg_print_shallowly(vmg_session *s, vmg_text *text, vmg_word word);
bool vmg_encode_tagged(vmg_session *s, const char *typed, vmg_word *word);

/* recordings.c */
NOT_IN_DUMPS bool vmg_recorded_label(vmg_session *s, vmg_word address, vmg_label *label);

/* compiled.c and methods.c are in a dump only if the program asks for them; see vmglass_compiled.h.
 */
NOT_IN_DUMPS vmg_step vmg_fragment_step(vmg_session *s, const stack *chain, vmg_cursor *cursor,
                                        vmg_frame *frame);
void vmg_check_compiled(vmg_session *s, const vmg_frame *frame, bool is_newest);
void vmg_check_side_stack(vmg_session *s, const vmg_cursor *finished);

NOT_IN_DUMPS bool vmg_method_label(vmg_session *s, vmg_word address, vmg_label *label);
NOT_IN_DUMPS void vmg_offer_methods(vmg_session *s);
NOT_IN_DUMPS void vmg_compiled_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
NOT_IN_DUMPS bool vmg_compiled_slot(vmg_session *s, const vmg_frame *frame, unsigned index,
                                    vmg_slot *slot);

#endif
