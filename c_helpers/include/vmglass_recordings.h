/* The bytes that recordings occupy in a target. Include vmglass_hooks.h, not this file.
 *
 * Every member is 64 bits wide, pointers too, so that the layout is the same on all architectures.
 * Cores keep these layouts for ever: append to each struct and list, and never renumber. */
#ifndef VMGLASS_RECORDINGS_H
#define VMGLASS_RECORDINGS_H

#include <stdint.h>

enum {
    VMG_EVENT_CALL,
    VMG_EVENT_TAIL_CALL,
    VMG_EVENT_PROCEED,
    VMG_EVENT_SUCCEED,
    VMG_EVENT_SUCCEED_DISCARD,
    VMG_EVENT_FAIL,
    VMG_EVENT_REDO,
    VMG_EVENT_CUT,
    VMG_EVENT_CHOICE,
    VMG_EVENT_PUSH,
    VMG_EVENT_POP,
    VMG_EVENT_GOTO,
    VMG_EVENT_HEAP,
    VMG_EVENT_LOG,
    VMG_EVENT_WATCH,
    VMG_EVENT_KINDS
};
#define VMG_EVENT_BIT(kind) (1U << VMG_EVENT_##kind)
#define VMG_ALL_EVENTS ((1U << VMG_EVENT_KINDS) - 1)
/* Beside the events that hooks report: they report none while nothing is wanted. */
#define VMG_MAY_SLEEP (1U << 30)

/* What can be switched on. They lie above the event bits, so that one word holds both. */
enum {
    VMG_TRACE = 1 << 16,
    VMG_ALLOCS = 1 << 17,
    VMG_PROFILE = 1 << 18,
    VMG_TIME = 1 << 19,        /* timestamps in the trace, and the latency of allocations */
    VMG_SNAPSHOTS = 1 << 20,   /* registers in the trace */
    VMG_STACKS = 1 << 21,      /* whole call stacks in the profile */
    VMG_SHOW_CHOICES = 1 << 22 /* every choice point in the stream, at each new one */
};

enum {
    VMG_CHOICE_ORDINARY,
    VMG_CHOICE_TEMP,
    VMG_CHOICE_DET_TEMP,
    VMG_CHOICE_CATCH,
    VMG_CHOICE_FOREIGN
};

enum {
    VMG_ALLOCATION_KINDS = 16,
    VMG_BUCKETS = 65, /* bucket 0 holds 0, and bucket n holds 2^(n-1) to 2^n - 1 */
    VMG_ALLOCATOR_BITS = 11,
    VMG_BREAKS = 16,
    VMG_WATCHES = 4,
    VMG_SNAPSHOT_REGISTERS = 13,
    VMG_NAME_CHAINS = 4096
};

typedef struct vmg_event {
    uint64_t commit; /* its sequence number + 1, written last: anything else means it is torn */
    uint64_t kind;
    uint64_t call;
    uint64_t procedure;
    uint64_t a, b, c, d; /* the hook's other arguments, in order; any beyond them may be stale */
} vmg_event;

/* Beside an event, in a ring of the same length, when there is more to say. */
typedef struct vmg_event_extra {
    uint64_t commit;
    uint64_t time;  /* in nanoseconds, or 0 */
    uint64_t known; /* bit n: registers[n] holds the descriptor's register n */
    uint64_t registers[VMG_SNAPSHOT_REGISTERS];
    char text[128];
} vmg_event_extra;

typedef struct vmg_allocation_counts {
    uint64_t bytes; /* only those that are in no vmg_allocator_row */
    uint64_t nanoseconds;
    uint64_t sizes[VMG_BUCKETS];
    uint64_t times[VMG_BUCKETS];
} vmg_allocation_counts;

typedef struct vmg_allocator_row {
    uint64_t key; /* procedure * 32 + kind * 2 + 1; 0 if unused */
    uint64_t count;
    uint64_t bytes;
    uint64_t reserved;
} vmg_allocator_row;

enum { VMG_ROW_UNUSED, VMG_ROW_PROCEDURE, VMG_ROW_SITE, VMG_ROW_STACK };
enum {
    VMG_CALL_COUNT,
    VMG_EXIT_COUNT,
    VMG_FAIL_COUNT,
    VMG_REDO_COUNT,
    VMG_CHOICE_COUNT,
    VMG_FRAME_COUNT,
    VMG_COUNTS
};

typedef struct vmg_profile_row {
    uint64_t kind;
    uint64_t procedure;
    uint64_t caller; /* 0 if unknown; in a stack's row, the address of its caller's row */
    uint64_t site;
    uint64_t counts[VMG_COUNTS]; /* a procedure's row has only what no site's row has */
    uint64_t depth;              /* the most activations of the procedure at one time */
    uint64_t own;                /* the recorder's */
} vmg_profile_row;

typedef struct vmg_profile_table {
    uint64_t rows;
    uint64_t capacity;
    uint64_t used;
    uint64_t dropped;
} vmg_profile_table;

/* Written by one thread only, so nothing needs a lock. It outlives the thread. */
typedef struct vmg_thread_record {
    uint64_t next_sequence;
    uint64_t ring_mask;
    uint64_t ring;
    uint64_t extras;
    uint64_t first_sequence; /* earlier events were cleared */
    uint64_t older;          /* the next in the list of all */
    uint64_t number;
    uint64_t thread_id; /* 0 once the thread has ended */
    uint64_t calls_address;
    uint64_t stopped; /* nonzero while the thread is stopped at `current` */
    vmg_event current;
    vmg_profile_table profile;
    vmg_profile_table stacks;
    uint64_t unattributed; /* allocations that found no room in `allocators` */
    vmg_allocation_counts allocations[VMG_ALLOCATION_KINDS];
    vmg_allocator_row allocators[1 << VMG_ALLOCATOR_BITS];
} vmg_thread_record;

/* A name that outlives its code. Its text follows it: name, procedure and file, each with a NUL. */
typedef struct vmg_name {
    uint64_t next;
    uint64_t address; /* that it names */
    uint64_t entry;
    uint64_t line;
} vmg_name;

/* What forked processes have in common, when they share their counters. */
typedef struct vmg_store {
    uint64_t threads;
    uint64_t thread_count;
    uint64_t lost_threads;
    uint64_t chains[VMG_NAME_CHAINS];    /* of names, by address modulo VMG_NAME_CHAINS - 3 */
    uint64_t spellings[VMG_NAME_CHAINS]; /* the recorder's own */
} vmg_store;

typedef struct vmg_break {
    uint64_t kinds; /* 0 if unused */
    uint64_t call;  /* 0 for any */
    char procedure[240];
} vmg_break;

enum { VMG_NOT_STEPPING, VMG_STEP_ANY, VMG_STEP_TO_DEPTH, VMG_STEP_OUT, VMG_STEP_TO_REDO };

/* GDB changes settings by writing them, raising `generation` and setting every bit of `wanted` and
 * `slow`. The next hook then works out what those two should be. */
typedef struct vmg_recorder {
    uint32_t wanted; /* the events and recorders that anything needs */
    uint32_t slow;   /* those that need more than the inline code */
    uint64_t generation;
    uint64_t switches;
    uint64_t traced_kinds;
    uint64_t emitted_kinds;
    uint64_t store;
    uint64_t allocation_kinds;
    uint64_t graphs;
    uint64_t step_serial;
    uint64_t step_mode;
    uint64_t step_thread;
    uint64_t step_argument; /* a depth, relative to where the serial changed */
    uint64_t scope_serial;  /* like a VMG_STEP_OUT that lasts through stops, until this changes */
    uint64_t scope_thread;
    uint64_t scope_depth;
    uint64_t
        stop_functions[VMG_BREAKS + 2]; /* one for each break, then the step's and the scope's */
    struct {
        uint64_t address;
        uint64_t size;
        uint64_t type;
        uint64_t value;
    } watches[VMG_WATCHES];
    vmg_break breaks[VMG_BREAKS];
    char selection[512];
    char kind_names[VMG_ALLOCATION_KINDS][32];
    /* Only with VMG_MAY_SLEEP. After a change, write the value to this word if it holds 0. */
    uint64_t bell;
    uint64_t bell_value;
} vmg_recorder;

/* A planned flow graph: this header, then its blocks, then its edges. */
typedef struct vmg_graph_record {
    uint64_t older;
    uint64_t procedure;
    uint64_t block_count;
    uint64_t edge_count;
} vmg_graph_record;

typedef struct vmg_block_record {
    uint64_t start, end, call_at, callee;
    uint64_t left[2]; /* times left less times resumed, before its call and after */
} vmg_block_record;

typedef struct vmg_edge_record {
    uint64_t from, to; /* block_count stands for the outside */
    uint64_t is_counted;
    uint64_t count;
} vmg_edge_record;

#endif
