/* Decoders: C callbacks for what a descriptor cannot say.
 *
 * One decoder source is built twice: into the target, for dumps and `set vm helpers target`, and
 * for GDB's side, where it also serves cores and other architectures. So a decoder
 *   - sees the target only through the functions below, and never includes the runtime's headers
 *     (it gets offsets from VMG_CONSTANTS);
 *   - is freestanding: no malloc, no stdio, no writable statics, no unbounded recursion, and no
 * more than 16 KB of stack;
 *   - trusts nothing that it reads, and bounds every loop: a fault here kills GDB;
 *   - writes target text as it is, in UTF-8. Control characters are escaped on the way out.
 */
#ifndef VMGLASS_DECODER_H
#define VMGLASS_DECODER_H

#include <stdbool.h>

#include "vmglass_objects.h"

#ifdef __cplusplus
extern "C" {
#endif

#define VMG_API __attribute__((visibility("default")))
#define VMG_PRINTF_(at) __attribute__((format(printf, at, (at) + 1)))

/* A target word or address, zero-extended. Print it with %llx. */
typedef unsigned long long vmg_word;
/* One query on one runtime. Nothing outlives it. */
typedef struct vmg_session vmg_session;

/* ---- Text ---- */

/* A bounded buffer that always ends in NUL. What does not fit is dropped, and sets `cut`. */
typedef struct vmg_text {
    char *data;
    size_t length;
    size_t capacity;
    bool cut;
} vmg_text;

VMG_API vmg_text vmg_text_over(char *buffer, size_t capacity);
#define VMG_TEXT(array) vmg_text_over(array, sizeof(array))
VMG_API void vmg_append(vmg_text *text, const char *bytes, size_t length);
/* Ends it in "..." if something did not fit. */
VMG_API void vmg_mark_cut(vmg_text *text);
VMG_API void vmg_append_code_point(vmg_text *text, uint32_t code_point);
/* Knows %s, %.*s, %c, %%, and %d, %u, %x with an optional ll, width and zero padding. */
VMG_API void vmg_print(vmg_text *text, const char *format, ...) VMG_PRINTF_(2);
/* The shortest text that reads back as the IEEE double `bits`: 0.1, 1e+22, 3.0, inf, nan. */
VMG_API void vmg_print_double(vmg_text *text, uint64_t bits);
/* The magnitude of a finite double as d.ddd times 10 to the returned power, without trailing zeros.
 * It is correctly rounded to `precision` digits (1 to 17), or the shortest if that is 0. */
VMG_API int vmg_double_digits(uint64_t bits, int precision, char digits[18]);
VMG_API size_t vmg_length(const char *string);
VMG_API bool vmg_same(const char *a, const char *b);
/* What follows `prefix` in `string`, or null if it does not start so. */
VMG_API const char *vmg_after(const char *string, const char *prefix);
/* The whole of `string` as a signed decimal or 0x number of 64 bits. */
VMG_API bool vmg_parse_integer(const char *string, long long *value);

/* ---- The target ---- */

VMG_API unsigned vmg_word_size(const vmg_session *s);
VMG_API bool vmg_is_big_endian(const vmg_session *s);

/* The checked reader. The first read that fails is reported as a problem, with its address; it and
 * every later one give zeros. So read all that is needed, and test `failed` once. The walker sees
 * the failure too: a walk that meets one cannot end as if it were whole. Reads are cached. */
typedef struct vmg_reader {
    vmg_session *session;
    const char *what; /* completes "cannot read ..."; null for a probe */
    bool failed;
    vmg_word failed_at;
} vmg_reader;

static inline vmg_reader vmg_reading(vmg_session *s, const char *what) {
    vmg_reader reader = {s, what, false, 0};
    return reader;
}

/* A reader that reports nothing: only for an address that a healthy program may leave wild. */
static inline vmg_reader vmg_probing(vmg_session *s) {
    return vmg_reading(s, NULL);
}

VMG_API vmg_word vmg_get_word(vmg_reader *reader, vmg_word address);
/* An integer of 1 to 8 bytes in the target's byte order. */
VMG_API vmg_word vmg_get_unsigned(vmg_reader *reader, vmg_word address, unsigned size);
VMG_API long long vmg_get_signed(vmg_reader *reader, vmg_word address, unsigned size);
/* These three return whether the reader is still sound. */
VMG_API bool vmg_get_words(vmg_reader *reader, vmg_word address, vmg_word *words, size_t count);
VMG_API bool vmg_get_bytes(vmg_reader *reader, vmg_word address, void *buffer, size_t size);
/* Appends text up to its NUL; what does not fit is cut, and ends in "...". */
VMG_API bool vmg_get_string(vmg_reader *reader, vmg_word address, vmg_text *text);

/* A linked list, whose reader names it ("the list of threads"):
 *
 *     for (vmg_list threads = vmg_list_from(&reader, first, offset); vmg_list_next(&threads);)
 *         use(threads.node);
 *
 * No node is given twice. A loop, an unreadable link or a list past its limit is reported, and
 * fails the reader; a reader that has failed ends the list. */
typedef struct vmg_list {
    vmg_word node;
    vmg_word count; /* of the nodes given so far */
    /* These may be set before the first step. */
    vmg_word end;       /* a node that ends the list as null does: the head of a ring */
    vmg_word flag_bits; /* of a link, which are no part of the address */
    vmg_word limit;     /* VMG_LIST_LIMIT at first */
    /* For a link that is not a word at an offset. It must read only through `reader`. */
    vmg_word (*follow)(vmg_reader *reader, const void *context, vmg_word node);
    const void *context;
    /* The iterator's own. */
    vmg_reader *reader;
    long long link_offset;
    vmg_word first, following, scout, distinct;
} vmg_list;

#define VMG_LIST_LIMIT (1ULL << 28)
VMG_API vmg_list vmg_list_from(vmg_reader *reader, vmg_word first, long long link_offset);
VMG_API bool vmg_list_next(vmg_list *list);

/* Unchecked reads: they return false, and report nothing, if any byte is unreadable. */
VMG_API bool vmg_read(vmg_session *s, vmg_word address, void *buffer, size_t size);
VMG_API bool vmg_read_word(vmg_session *s, vmg_word address, vmg_word *word);
VMG_API bool vmg_read_unsigned(vmg_session *s, vmg_word address, unsigned size, vmg_word *value);
VMG_API bool vmg_read_signed(vmg_session *s, vmg_word address, unsigned size, long long *value);
/* Appends text up to its NUL, or until `text` is full. */
VMG_API bool vmg_read_string(vmg_session *s, vmg_word address, vmg_text *text);
/* Entry `index` of VMG_CONSTANTS; 0 beyond the end, as in a binary older than that entry. */
VMG_API vmg_word vmg_constant(const vmg_session *s, unsigned index);
/* Replaces an entry for the rest of the query: one that an old binary lacks, or that the target
 * itself publishes. The target is not written. */
VMG_API void vmg_set_constant(vmg_session *s, unsigned index, vmg_word value);

/* Reports damage at `address` (0 if none applies), and returns false. The listing ends with it. */
VMG_API bool vmg_problem(vmg_session *s, vmg_word address, const char *format, ...) VMG_PRINTF_(3);
/* Reports that `what` at `address` cannot be read, and returns false. */
VMG_API bool vmg_unreadable(vmg_session *s, vmg_word address, const char *what);
/* Says what is not known or cannot be judged in a healthy program, as during a collection. It is
 * shown after the listing, and is not damage. Returns false. */
VMG_API bool vmg_note(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);
/* Fails the whole query with this reason, and returns false. */
VMG_API bool vmg_refuse(vmg_session *s, const char *format, ...) VMG_PRINTF_(2);

/* VMG_STATE_SIZE bytes for the decoder, zeroed at the start of each query. */
#define VMG_STATE_SIZE 8192
VMG_API void *vmg_state(vmg_session *s);
/* Zeroed memory that lasts for the query. Null in vmg_dump(), so use it only for speed. */
VMG_API void *vmg_scratch(vmg_session *s, size_t size);

/* ---- Symbols and native frames ---- */

typedef struct vmg_symbol {
    vmg_word address;
    char name[256]; /* as the linker knows it */
} vmg_symbol;

/* Whether the address is in the machine code of the program or a library, stripped or not. */
VMG_API bool vmg_is_code(vmg_session *s, vmg_word address);
/* The nearest symbol at or before an address. */
VMG_API bool vmg_symbol_at(vmg_session *s, vmg_word address, vmg_symbol *symbol);
VMG_API bool vmg_symbol_named(vmg_session *s, const char *name, vmg_word *address);
/* Code symbol number `index` of those whose names contain `fragment`. Finds none in vmg_dump(). */
VMG_API bool vmg_symbol_search(vmg_session *s, const char *fragment, unsigned index,
                               vmg_symbol *symbol);

/* A loaded section of the module that holds `beside`. With 0, of the executable; or in `locate`, of
 * the module that the profile recognised. Finds none in vmg_dump(). */
VMG_API bool vmg_section(vmg_session *s, const char *name, vmg_word beside, vmg_word *start,
                         vmg_word *end);
/* For the `locate` callback. */
VMG_API void vmg_offer_symbol(vmg_session *s, const char *name, vmg_word address);
/* Whether the description is a profile, and so was not compiled with this program. */
VMG_API bool vmg_is_profile(const vmg_session *s);

typedef struct vmg_native_frame {
    vmg_word pc;
    vmg_word sp;
    bool interrupted; /* by the stop or a signal: pc is no return address, and all registers hold */
    bool is_signal;   /* the kernel's trampoline between a handler and the code it interrupted */
} vmg_native_frame;

/* The C stack of the selected engine's thread, from level 0, without inlined frames. vmg_dump()
 * sees only the calling thread's. Beyond code with no unwind tables, frames may be nonsense. */
VMG_API bool vmg_native_frame_at(vmg_session *s, unsigned level, vmg_native_frame *frame);
/* A machine register, by DWARF number, as that native frame sees it. */
VMG_API bool vmg_machine_register(vmg_session *s, unsigned level, unsigned number, vmg_word *value);
/* The native frame that the VMG_MACHINE registers were taken from; false if none passed. */
VMG_API bool vmg_machine_level(vmg_session *s, unsigned *level);

/* A word in which a runtime's state may be found. */
typedef struct vmg_sighting {
    vmg_word word;
    vmg_word at;        /* 0 in a register */
    vmg_word thread_id; /* 0 in the executable's data */
} vmg_sighting;
typedef enum vmg_area { VMG_IN_THREADS, VMG_IN_DATA } vmg_area;
/* Shows `see` each thread's registers and C stack, from the newest word; or the executable's
 * writable data. It stops when `see` returns false. Words may be stale. */
VMG_API void vmg_search_memory(vmg_session *s, vmg_area area,
                               bool (*see)(vmg_session *, const vmg_sighting *, void *context),
                               void *context);

/* A piece of a source file, for a decoder that learns from it what the program does not keep. */
typedef struct vmg_source {
    const char *file; /* as the program names it */
    vmg_word pc;      /* machine code that was compiled from it, or 0 */
    uint32_t line;    /* the piece starts `skip` bytes after the start of this line */
    uint32_t skip;
    bool is_newer;  /* out: than the program */
    char text[512]; /* out: as much as fits, with zeros after the end of the file */
} vmg_source;

/* False if the file is not at hand, if the user has turned sources off, and in the target. The file
 * may have changed, so check what it says against the code. */
VMG_API bool vmg_read_source(vmg_session *s, vmg_source *source);

/* ---- Zones ---- */

typedef struct vmg_segment {
    const char *zone;
    unsigned number; /* the oldest is 0 */
    unsigned count;  /* in its zone */
    vmg_word record;
    vmg_word start;
    vmg_word end;
    vmg_word origin;
} vmg_segment;

/* The segment of the selected engine that holds an address, in `zone` or, if that is null, in any.
 * A pointer to the very end of a segment counts when no other segment claims it. */
VMG_API bool vmg_segment_at(vmg_session *s, const char *zone, vmg_word address,
                            vmg_segment *segment);
VMG_API bool vmg_newest_segment(vmg_session *s, const char *zone, vmg_segment *segment);
/* As the listings show it: "heap+12", "det segment 2, offset 31", a symbol, or hexadecimal. */
VMG_API void vmg_print_address(vmg_session *s, vmg_text *text, vmg_word address);

/* ---- Labels ---- */

typedef struct vmg_site {
    char procedure[256];       /* empty if unknown */
    char file[512];            /* empty if unknown */
    long long line;            /* 0 if unknown */
    bool line_is_of_procedure; /* and not of this position in it: its text would mislead */
    char detail[96]; /* shown after the position: "clause 2", "bytecode 14", a goal path */
} vmg_site;

typedef enum vmg_label_kind {
    VMG_LABEL_UNKNOWN,  /* not known to be code */
    VMG_LABEL_UNNAMED,  /* code with no name */
    VMG_LABEL_INTERNAL, /* inside a procedure */
    VMG_LABEL_ENTRY
} vmg_label_kind;

typedef struct vmg_label {
    vmg_label_kind kind;
    bool is_foreign; /* a C function, not a procedure of the language */
    vmg_word entry;  /* of its procedure; 0 if unknown */
    char name[288];  /* leave it empty for procedure+offset */
    vmg_site site;
    vmg_word frame_class;
    vmg_word frame_slots;
} vmg_label;

/* Never null, memoised, and valid until the next call that may look up a label. */
VMG_API const vmg_label *vmg_label_at(vmg_session *s, vmg_word address);
/* The same label's kind, from a larger and faster memo: for use once a frame. */
VMG_API vmg_label_kind vmg_label_kind_at(vmg_session *s, vmg_word address);
/* Offers a procedure or label to a search by name; returns false when no more are wanted. */
VMG_API bool vmg_offer_label(vmg_session *s, const char *name, vmg_word address);

/* ---- Slots and registers ---- */

typedef enum vmg_storage {
    VMG_NOWHERE,    /* computed; cannot be written */
    VMG_IN_MEMORY,  /* at `at` */
    VMG_IN_MACHINE, /* in machine register `at`, as native frame `level` sees it */
    VMG_IN_CONSTANT,
    VMG_IS_DEAD
} vmg_storage;

typedef struct vmg_location {
    vmg_storage storage;
    unsigned size; /* in bytes */
    unsigned level;
    vmg_word at;
} vmg_location;

enum {
    VMG_SLOT_IS_REFERENCE = 1, /* the collector traces it */
    VMG_SLOT_IS_RECEIVER = 2,
    VMG_SLOT_IS_GUESS = 4,     /* it may be stale or not yet set */
    VMG_SLOT_IS_READ_ONLY = 8, /* `vm set` refuses it */
    VMG_SLOT_IS_SCOPED = 16    /* a later slot with this flag and the same name hides it */
};

typedef struct vmg_slot {
    char name[96];
    unsigned type;  /* VMG_TYPE_... */
    unsigned role;  /* VMG_PLAIN and VMG_ARGUMENT are variables; the rest is bookkeeping */
    unsigned flags; /* VMG_SLOT_IS_... */
    vmg_word word;
    const char *missing; /* why there is no word ("unset", "unreadable"), or null; static text */
    const char *zone;    /* that it must point into, or null */
    vmg_location where;
    vmg_location where_high; /* the high half of a value split in two; else its size is 0 */
    char place[40];          /* what to call `where`; leave it empty for the default */
} vmg_slot;

/* Sets a slot's location and word from memory; or its `missing`, which the listing reports. */
VMG_API void vmg_load_slot(vmg_session *s, vmg_slot *slot, vmg_word address, unsigned size);
/* The same for a value as the descriptor lays it out, which sets the slot's type too. */
VMG_API void vmg_load_value(vmg_session *s, vmg_slot *slot, vmg_word address);
/* A VMG_REGISTER of the selected engine, or null. The `registers` callback may change it. */
VMG_API vmg_slot *vmg_register_named(vmg_session *s, const char *name);
/* Its word, if it exists and is known. */
VMG_API bool vmg_register_word(vmg_session *s, const char *name, vmg_word *word);
/* Says how many of a VMG_REGISTERS row to list, and whether they are known to be live. */
VMG_API void vmg_set_live_registers(vmg_session *s, const char *prefix, unsigned count,
                                    bool certain);

/* How much of one value to show. Depth never exceeds 64. Mark each cut with "...". */
typedef struct vmg_limits {
    unsigned elements; /* in total */
    unsigned depth;
} vmg_limits;
VMG_API vmg_limits vmg_value_limits(const vmg_session *s);
/* A word as `type`, which is any but VMG_TYPE_VALUE when called from the `value` callback. */
VMG_API void vmg_print_word(vmg_session *s, vmg_text *text, unsigned type, vmg_word word);

/* A slot as the listings show it. From the `value` callback, use it only for parts of the value,
 * and bound the depth. */
VMG_API void vmg_print_slot(vmg_session *s, vmg_text *text, const vmg_slot *slot);

/* ---- Described objects, so that a decoder need not repeat their layout ---- */

/* The name of the kind of object that a value is, and its address; "" if it is none. */
VMG_API const char *vmg_object_kind(vmg_session *s, const vmg_slot *value, vmg_word *address);
/* Its VMG_MEMBER, VMG_INTERNAL or other field of this name; false if it has none or is unreadable.
 */
VMG_API bool vmg_object_field(vmg_session *s, const vmg_slot *value, const char *name,
                              vmg_slot *field);
/* Appends the text of a string. A NUL in it ends the text, as if that had been cut. */
VMG_API bool vmg_string_of(vmg_session *s, const vmg_slot *value, vmg_text *text);

/* ---- Children: what a value holds, for printing, paths and expanding ---- */

typedef enum vmg_child_kind {
    VMG_CHILD_FIELD,    /* .name, by the value's name */
    VMG_CHILD_ELEMENT,  /* [index], by position */
    VMG_CHILD_TEXT_KEY, /* ["name"]: `key` is text, which the value's name repeats */
    VMG_CHILD_OTHER_KEY /* [key], typed as the key prints: 12, 1.5, true */
} vmg_child_kind;

enum {
    VMG_CHILD_IS_INTERNAL = 1, /* the runtime's own, such as a class: a program's name wins */
    VMG_CHILD_IS_MEMBER = 2    /* a text key that can be typed as .name too */
};

typedef struct vmg_child {
    vmg_child_kind kind;
    unsigned flags;
    long long index;
    vmg_slot key;
    vmg_slot value; /* mark it VMG_SLOT_IS_READ_ONLY unless `encode` may write there */
} vmg_child;

/* for (vmg_children each = {.parent = &slot}; vmg_next_child(s, &each, &child);) */
typedef struct vmg_children {
    const vmg_slot *parent; /* only its type, word, zone and locations count */
    vmg_word count;         /* given so far */
    vmg_word data[16];      /* for whoever gives them; zero at first */
} vmg_children;

VMG_API bool vmg_next_child(vmg_session *s, vmg_children *cursor, vmg_child *child);
/* The walker's own, from the descriptor, for the `child` callback to build on. */
VMG_API bool vmg_described_child(vmg_session *s, vmg_children *cursor, vmg_child *child);

/* ---- Engines ---- */

typedef struct vmg_engine {
    vmg_word address; /* 0 for a runtime's only engine, and for a context that is no engine's */
    vmg_word context; /* 0 if none */
    vmg_word context_copy; /* what VMG_CONTEXT_FIELD refers to, if not `context` */
    bool is_suspended;
    vmg_word thread_id; /* any of these three ties it to a thread; 0 if unknown */
    vmg_word thread_handle;
    vmg_word thread_stack;
    char name[64];
    char state[36];
} vmg_engine;

VMG_API const vmg_engine *vmg_selected_engine(const vmg_session *s);
/* In `step`, `site` and `slot`: the frame's context, which past a coroutine is its resumer. */
VMG_API vmg_word vmg_current_context(const vmg_session *s);
/* Whether the `engines` callback serves a listing, and not a search for one engine. */
VMG_API bool vmg_listing_engines(const vmg_session *s);
/* Whether it need look for suspended contexts, which may be slow to find. */
VMG_API bool vmg_wants_suspended(const vmg_session *s);
/* For the `engines` callback; returns false when no more are wanted. */
VMG_API bool vmg_offer_engine(vmg_session *s, const vmg_engine *engine);
/* The kernel's id of the selected engine's thread; 0 if it has none. */
VMG_API vmg_word vmg_thread_id(vmg_session *s);
/* Calls `look` with the native frames and machine registers of this engine's thread, if it has
 * one, in place of the selected engine's. Nothing else changes. */
VMG_API void vmg_on_thread_of(vmg_session *s, const vmg_engine *engine,
                              void (*look)(vmg_session *, void *context), void *context);

/* ---- Frames ---- */

typedef enum vmg_frame_kind {
    VMG_INTERPRETED,
    VMG_COMPILED,
    VMG_INLINED, /* into the next older frame, whose address it shares */
    VMG_NATIVE,
    VMG_TRANSITION
} vmg_frame_kind;

enum {
    VMG_FRAME_IS_GUESS = 1,
    VMG_FRAME_ON_C_STACK = 2, /* it is the native frame at `anchor`, and stands in for it */
    VMG_FRAME_IS_ORDERED = 8, /* checked to be older than the last, so it cannot close a loop */
    VMG_FRAME_LAGS = 16,      /* its pc may be out of date; `note` says how */
    VMG_FRAME_IS_PARTIAL = 4  /* half built: `vm check` does not judge its slots */
};

typedef struct vmg_frame {
    vmg_frame_kind kind;
    unsigned flags;
    vmg_word
        address;  /* 0 if it has no record; no two frames of a chain share one, unless inlined */
    vmg_word low; /* its bytes are [low, high), for `vm where` */
    vmg_word high;
    vmg_word pc;         /* where it executes or resumes; a choice point's alternative; 0 if none */
    vmg_word identity;   /* frames with equal pc and identity share a site, and fold together */
    vmg_word anchor;     /* an address in the C frame that runs it; 0 for the newer frame's */
    int layout;          /* its described kind, as from vmg_layout_named(), or -1 */
    unsigned slot_count; /* of the layout's VMG_SLOTS */
    const char *name;    /* of its kind ("environment"); static text, or null */
    const char *note;    /* shown beside it ("half built"); static text, or null */
    /* The decoder's own; but in a layout that uses vmglass_objects.h, only the last is. */
    vmg_word data[4];
} vmg_frame;

#define VMG_CURSOR_POINTERS 4

/* A position in a walk: what the next frame is found from. */
typedef struct vmg_cursor {
    const char *stack; /* its name */
    unsigned role;     /* VMG_CALLS, VMG_CHOICES or VMG_OTHER */
    vmg_word index;    /* frames given so far */
    vmg_word pc;       /* from the VMG_PC register, then from each VMG_RETURN slot */
    /* From the stack's register, then from each other VMG_ON_REGISTER in order of appearance. */
    vmg_word pointer[VMG_CURSOR_POINTERS];
    /* The frame that each pointer came from, which the next must be older than; 0 for none. */
    vmg_word newer[VMG_CURSOR_POINTERS];
    unsigned unknown; /* bit n: pointer[n] is not known */
    /* For `vm bt -choice`: the choice point whose VMG_RESTORES filled this cursor; else null. */
    const vmg_frame *choice;
    vmg_word data[12]; /* the decoder's own; zero at first */
} vmg_cursor;

typedef enum vmg_step { VMG_STEP_FRAME, VMG_STEP_END, VMG_STEP_DAMAGED } vmg_step;

/* Whether frames will be placed among C frames. If not, an `anchor` that is slow to find can wait.
 */
VMG_API bool vmg_wants_anchors(const vmg_session *s);
VMG_API int vmg_layout_named(const vmg_session *s, const char *name);
/* The walker's own step, site and slots, from the descriptor, for callbacks to build on. */
VMG_API vmg_step vmg_described_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
VMG_API void vmg_described_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
VMG_API bool vmg_described_slot(vmg_session *s, const vmg_frame *frame, unsigned index,
                                vmg_slot *slot);
/* Sets how many VMG_SLOTS a described frame has, and its extent to match. */
VMG_API void vmg_set_slot_count(vmg_session *s, vmg_frame *frame, unsigned count);

/* A position in a listing of bytecode. Exactly one of the first three says which code. */
typedef struct vmg_code {
    const vmg_frame *frame; /* what it runs */
    const vmg_slot *value;  /* a function, or whatever else has code */
    vmg_word label;         /* an address that the `labels` callback offered */
    vmg_site site;          /* its name, file and first line: set them with the first instruction */
    vmg_word count;         /* of instructions given so far */
    vmg_word data[32];      /* for whoever gives them; zero at first */
} vmg_code;

typedef struct vmg_instruction {
    long long offset; /* as the language's own tool numbers it */
    long long line;   /* 0 if unknown */
    vmg_word address;
    bool is_current; /* the frame is executing it */
    char mnemonic[64];
    char operands[256];
    char comment[256]; /* what they mean: a constant, a name, where a jump leads */
} vmg_instruction;

/* What GDB needs to unwind machine code that has no unwind tables. */
typedef struct vmg_unwind {
    vmg_word pc; /* in: the frame's; out: its caller's */
    vmg_word sp;
    unsigned saved_count; /* out: registers that the frame saved; the others keep their values */
    struct {
        unsigned number;
        vmg_word value;
    } saved[8];
} vmg_unwind;
/* Optional, as `saved_count` when a frame is left to GDB: so is every frame with that pc, and GDB
 * need not ask again until the program has run. */
#define VMG_LEFT_AT_ANY_SP (~0U)

/* The walker's own, from the descriptor. */
VMG_API bool vmg_described_instruction(vmg_session *s, vmg_code *code,
                                       vmg_instruction *instruction);

/* What one `vm check` has seen of the VMG_CALLS stack, for the `skim` callback. */
typedef struct vmg_checker vmg_checker;
VMG_API bool vmg_was_checked(vmg_checker *checker, vmg_word frame);
VMG_API void vmg_count_as_checked(vmg_checker *checker, vmg_word frame);

/* ---- The decoder ---- */

/* Every callback is optional. Outputs arrive zeroed, with a frame's `layout` at -1. */
typedef struct vmg_decoder {
    size_t size; /* sizeof(vmg_decoder), so that callbacks can be appended */
    /* Once a query. Refuse an unsupported build here. The program may not have started. */
    bool (*start)(vmg_session *s);
    /* Adds to `vm info`: a version, a grade. */
    void (*summary)(vmg_session *s, vmg_text *text);
    /* Offers engines and contexts beyond those of the descriptor's tables, in a stable order,
     * with the suspended ones last. */
    void (*engines)(vmg_session *s);
    /* After the selected engine's registers are read, before any frame is: corrects them. */
    void (*registers)(vmg_session *s);
    /* Gives the next frame of any stack. Report a problem before returning VMG_STEP_DAMAGED.
     * The walker detects loops. This is the hot path: leave names to `site`. */
    vmg_step (*step)(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
    /* Names a frame. It must depend only on the frame's pc, identity, kind and layout. */
    void (*site)(vmg_session *s, const vmg_frame *frame, vmg_site *site);
    /* Gives slot `index`, or false past the last. Also called for a VMG_RECORD, as a frame. */
    bool (*slot)(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
    /* For `vm check`: reports what the walker's checks of described slots cannot see. */
    void (*check)(vmg_session *s, const vmg_frame *frame);
    /* Names a code address, or returns false to leave it to the symbols. No engine is selected
     * when a recorder calls this, so it must not use registers or zones. */
    bool (*label)(vmg_session *s, vmg_word address, vmg_label *label);
    /* Offers at least the labels that `typed` might mean; the walker does the matching. Before the
     * program starts, offer them from vmg_symbol_search(), so that `vm break` can be pending. */
    void (*labels)(vmg_session *s, const char *typed);
    /* Shows a slot of VMG_TYPE_VALUE or a VMG_DECODED type; with vmglass_objects.h, also of
     * VMG_TYPE_TAGGED or VMG_TYPE_OBJECT. Returns false to leave it to the description. */
    bool (*value)(vmg_session *s, const vmg_slot *slot, vmg_text *text);
    /* For `vm set`: makes the word for what the user typed, without allocating in the target.
     * If that is not safe, say why with vmg_refuse(). */
    bool (*encode)(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word);
    /* Unwinds one native frame of the runtime's own code, or returns false to leave it to GDB.
     * Leave every frame that GDB can unwind, or its `next` sees two identities for one frame. It
     * cannot use registers, zones or native frames. */
    bool (*unwind)(vmg_session *s, vmg_unwind *frame);
    /* For a profile: finds the symbols that a stripped program lacks, and offers each by the name
     * that the description uses. Their constants are 0, and `start` has not run. Offer only what is
     * certain. It runs once, and again at later stops while a needed symbol is missing. */
    void (*locate)(vmg_session *s);
    /* Only for speed in `vm check`: moves the cursor past at most `most` ordered frames in which
     * `step`, `check` and the walker's checks of slots would find nothing, and returns how many.
     * It stops before any doubt. For a choice point that includes the calls that it restores, as
     * far as one that was checked. It counts each new frame of VMG_CALLS as checked. */
    unsigned (*skim)(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most);
    /* Gives the next child of a value, or false past the last. Report damage before that. */
    bool (*child)(vmg_session *s, vmg_children *cursor, vmg_child *child);
    /* Gives a value whose fields and text keys are the globals that `frame`, which may be null,
     * can see. They are searched from `level` 0 on, until this returns false. */
    bool (*globals)(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope);
    /* Gives the next instruction, or false past the last; at once if that is no bytecode. */
    bool (*instruction)(vmg_session *s, vmg_code *code, vmg_instruction *instruction);
    /* Gives entry `index` of a frame's operand stack, from its bottom, or false past the top.
     * Where the depth is not known, say so with vmg_note(). */
    bool (*operand)(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
    /* The context that waits for this one, in which a backtrace goes on; or 0. */
    vmg_word (*resumer)(vmg_session *s, vmg_word context);
    /* Writes the name in the source of a slot that `slot` has just given, as in "Y1 Shade = red";
     * or nothing, if that is not certain. The user can type either name. It is asked only of
     * variables and arguments, and only for listings, so it may be slow. */
    void (*variable)(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot, vmg_text *name);
} vmg_decoder;

/* Publishes a `const vmg_decoder` under the name that VMG_USES_DECODER gives. Use at file scope. */
#define VMG_DECODER(name, decoder) VMG_RECORD_(VMG_RECORD_DECODER, name, &(decoder), 1)

/* Publishes the runtime's own printer for the VMG_VALUE words of runtime `name`. It is ordinary C
 * that may follow pointers, so only `set vm helpers target` calls it, never a dump. Its type is
 * void printer(uintptr_t word, char *buffer, size_t size), and it writes text that ends in NUL. */
#define VMG_VALUE_PRINTER(name, printer) VMG_RECORD_(VMG_RECORD_PRINTER, name, printer, 1)

#ifdef __cplusplus
}
#endif

#endif
