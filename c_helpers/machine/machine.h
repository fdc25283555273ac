/* One runtime's machine: its decoder, engines, zones, registers and labels. */
#ifndef VMG_MACHINE_H
#define VMG_MACHINE_H

#include "description/description.h"

enum { MAX_ENGINES = 1 << 20, MAX_THREADS = 1 << 20, MAX_ROW_REGISTERS = 1 << 16 };

/* What a higher layer adds to the machine. Each member is optional. */
typedef struct feature {
    void (*forget)(vmg_session *s); /* what it remembers of the last runtime */
    bool (*label)(vmg_session *s, vmg_word address, vmg_label *label);
    void (*offer_labels)(vmg_session *s);
} feature;

/* A position in a zone's list of segments. */
typedef struct segment_cursor {
    vmg_segment segment;
    vmg_word node; /* of the list of older segments; 0 at the newest */
} segment_cursor;

/* A zone of the selected engine, surveyed when first needed. */
typedef struct zone {
    const item *item;
    bool grows_down;
    bool surveyed;
    bool is_unreadable;
    unsigned count;
    vmg_word lowest;
    vmg_word highest;
    segment_cursor recent[2];
} zone;

typedef struct selection {
    vmg_engine engine;
    long long number;
    bool thread_is_assumed;
    bool is_idle;
    bool registers_loaded;
    bool has_machine_level;
    unsigned machine_level;
} selection;

typedef enum engine_search { BY_NUMBER, BY_THREAD, RUNNING_ONES, EVERY_ONE } engine_search;

/* Engines from number `first` on, as the last enumeration left them. */
typedef struct engine_window {
    vmg_engine *engines;
    long long capacity;
    long long first;
    long long count;
    long long offered;
    engine_search search;
    bool is_filled;
    bool was_stopped; /* before the enumeration's end */
    bool decoder_is_offering;
} engine_window;

/* The threads sorted by one of the things that tie an engine to them. */
typedef struct thread_index {
    struct thread_key *keys;
    size_t count;
    bool was_tried;
} thread_index;

typedef struct label_range {
    vmg_word start;
    vmg_word end;
    vmg_word row;
    const item *table;
} label_range;

typedef struct label_summary {
    vmg_word address;
    vmg_word frame_class;
    vmg_word frame_slots;
    vmg_label_kind kind;
    bool is_foreign;
    bool valid;
} label_summary;

enum { LABEL_MEMO = 16 };
typedef struct label_memo {
    struct candidates *wanted;
    label_range *index;
    size_t index_count;
    bool index_tried;
    unsigned next;
    struct {
        vmg_word address;
        bool valid;
    } keys[LABEL_MEMO];
    label_summary summaries[512];
} label_memo;

/* A place in a table of lines, before row `row`. */
typedef struct line_position {
    vmg_word row;
    vmg_word offset;
    vmg_word line;
} line_position;

typedef struct line_memo {
    const item *rows;
    vmg_word first;
    line_position at;
} line_memo;

enum { GENERAL_REGISTERS = 32 }; /* the DWARF numbers in which a pointer is looked for */

enum { MAX_FOUND_ENGINES = 64 };
typedef struct found_engines {
    bool was_searched;
    unsigned count;
    struct found_engine {
        vmg_word address;
        vmg_word thread_id; /* 0 unless exactly one thread refers to it */
    } engines[MAX_FOUND_ENGINES];
} found_engines;

typedef struct register_row {
    unsigned live;
    unsigned count;
    bool certain;
} register_row;

typedef struct machine {
    const feature *features;
    size_t feature_count;
    vmg_decoder decoder;
    bool decoder_missing;
    /* Cleared when a runtime is opened, or has run on. */
    struct observed {
        selection selected;
        engine_window window;
        thread_index threads[3];
        label_memo labels;
        line_memo lines;
        found_engines found;
        _Alignas(16) unsigned char decoder_state[VMG_STATE_SIZE];
    } now;
    /* Written before they are read. */
    zone zones[MAX_ZONES];
    vmg_slot registers[MAX_REGISTERS];
    register_row register_rows[MAX_REGISTERS];
    vmg_label labels[LABEL_MEMO];
    vmg_engine few_engines[16];
} machine;

static inline selection *vmg_selection(const vmg_session *s) {
    return &s->machine->now.selected;
}

/* runtime.c */
void vmg_init_machine(vmg_session *s, machine *state, const feature *features, size_t count);
/* Loads runtime number `index` and starts its decoder. */
bool vmg_open_runtime(vmg_session *s, unsigned index);
bool vmg_require_decoder(vmg_session *s);
/* Runs the `locate` callback of the first runtime's decoder. */
void vmg_locate_symbols(vmg_session *s);
/* Readies an open session for another use, after the target has run on. */
void vmg_forget_target(vmg_session *s);

/* engines.c. For going through them all, or those that run: false past the last. */
bool vmg_select_engine(vmg_session *s, long long number);
bool vmg_select_running_engine(vmg_session *s, long long number);
/* Selects one that is known already. */
void vmg_enter_engine(vmg_session *s, const vmg_engine *engine, long long number);
/* The first engine from that number on that runs on the request's thread. */
bool vmg_select_threads_engine(vmg_session *s, long long from);
/* The requested engine, or that of the current thread. If not `strictly`, any will do. */
bool vmg_select_requested_engine(vmg_session *s, bool strictly);

/* engine_tables.c: gives `offer` each described engine and context, until it returns false. */
bool vmg_offer_described_engines(vmg_session *s, bool with_contexts,
                                 bool (*offer)(vmg_session *, const vmg_engine *));
/* Makes places refer to this engine. */
void vmg_set_origins(vmg_session *s, const vmg_engine *engine);

/* threads.c */
bool vmg_runs_on(vmg_session *s, const vmg_engine *engine, long long thread);
/* Sets the session's thread to the selected engine's. */
void vmg_find_thread(vmg_session *s);
/* Of the session's thread; 0 if unknown. */
vmg_word vmg_thread_number(vmg_session *s);

/* zones.c */
void vmg_forget_zones(vmg_session *s);
bool vmg_first_segment(vmg_session *s, zone *area, segment_cursor *cursor);
bool vmg_older_segment(vmg_session *s, const zone *area, segment_cursor *cursor);
bool vmg_read_segment(vmg_session *s, const zone *area, vmg_word row, vmg_segment *segment);
const vmg_segment *vmg_search_segments(vmg_session *s, zone *area, vmg_word address);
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

/* slots.c */
static inline bool vmg_is_value(const vmg_slot *slot) {
    return slot->type == VMG_TYPE_VALUE || slot->type == VMG_TYPE_TAGGED ||
           slot->type == VMG_TYPE_OBJECT || slot->type >= VMG_TYPE_DECODED;
}
/* Fills a slot or register, `skip` bytes past where `where` says. */
void vmg_fill_slot(vmg_session *s, const item *described, const place *where, vmg_word row,
                   long long skip, vmg_slot *slot);
/* What a row's VMG_PART_HOLDS or VMG_PART_KEY gives; false if it has no key. */
bool vmg_fill_from_row(vmg_session *s, const owned_rows *row, unsigned part, vmg_slot *slot);
/* Turns a VMG_TYPE_OFFSET into an address. */
vmg_word vmg_as_address(vmg_session *s, const item *described, vmg_word word);

/* registers.c */
void vmg_load_registers(vmg_session *s);
/* Where a context that is not running keeps it, or null. */
const place *vmg_saved_place(const item *described);
/* Every register in turn, rows expanded; false past the last. */
bool vmg_register_at(vmg_session *s, unsigned index, bool whole_rows, vmg_slot *slot);
bool vmg_find_register(vmg_session *s, const char *name, vmg_slot *slot);

/* label_tables.c */
bool vmg_next_label_range(vmg_session *s, table_cursor *cursor, label_range *range);
/* Of nested ranges, the narrowest. */
bool vmg_find_label_range(vmg_session *s, vmg_word address, label_range *found);

/* labels.c */
const label_summary *vmg_label_summary(vmg_session *s, vmg_word address);
void vmg_print_label(vmg_session *s, vmg_text *text, vmg_word address);

/* names.c */
typedef struct candidates {
    const char *typed;
    bool completing; /* `typed` is only the start of a name */
    int best;
    size_t count;
    size_t capacity;
    vmg_word *address; /* distinct and sorted, once the search is over */
    vmg_word few[64];
} candidates;
void vmg_find_labels(vmg_session *s, const char *typed, candidates *found);
/* Whether a name that no label has can be taken not to be the language's. */
bool vmg_names_procedures(const vmg_session *s);

#endif
