/* Code objects, and the frames that run them. */
#ifndef VMGLASS_CPYTHON_CODE_H
#define VMGLASS_CPYTHON_CODE_H

#include "objects.h"

#pragma GCC visibility push(hidden)

typedef struct cpy_code {
    vmg_word address;
    vmg_word start; /* of its bytecode */
    vmg_word body;  /* the first instruction after those that build the frame */
    vmg_word end;
    unsigned frame_size; /* in bytes */
    unsigned variables;
    unsigned stack_size;
    /* What `vm check` has found, since many frames run one code object. */
    unsigned sound_units : 31;    /* how many have sound lines, if its names are sound too */
    bool has_plain_variables : 1; /* with sound names, and none in a cell or a dict */
} cpy_code;

#define CPY_CACHED_CODES 128

/* Suspended generators, each of which awaits the next. */
typedef struct cpy_chain {
    vmg_word outermost;
    vmg_word innermost;
    vmg_word length;
} cpy_chain;

#define CPY_STRETCH 192
#define CPY_KEPT_LINKS 8

/* The members of a chain just above a depth, each at its own depth modulo their number. */
typedef struct cpy_stretch {
    vmg_word outermost;
    vmg_word deepest;
    vmg_word members[CPY_STRETCH];
} cpy_stretch;

/* The decoder's vmg_state(). */
typedef struct cpy_state {
    cpy_code codes[CPY_CACHED_CODES];
    cpy_dict names;  /* what is left of the namespace whose slots were last asked for */
    cpy_chain chain; /* the last that was measured */
    cpy_stretch stretch;
    struct {
        vmg_word outer, inner;
    } links[CPY_KEPT_LINKS]; /* of chains: the last that were followed */
    unsigned links_followed;
    struct cpy_answer *answers; /* these two are the host's, in scratch memory */
    struct cpy_workers *workers;
} cpy_state;
_Static_assert(sizeof(cpy_state) <= VMG_STATE_SIZE, "the state is too large");

/* A live code object, or null. It is valid until the next call. */
cpy_code *cpy_code_at(vmg_reader *r, vmg_word address);
/* The same for a frame that has been read; null for any other record. */
cpy_code *cpy_code_of(vmg_session *s, const vmg_frame *frame);
/* A code object that this query has already met and that holds `address`, or null. */
const cpy_code *cpy_known_code_around(vmg_session *s, vmg_word address);
/* Its CO_FAST_ bits. */
unsigned cpy_variable_kind(vmg_reader *r, const cpy_code *code, unsigned index);

/* A position in a code object's table of lines. */
typedef struct cpy_lines {
    vmg_word at, end;
    vmg_word covered; /* where the instructions of the last entry end */
    long long line;
    unsigned form;
} cpy_lines;

cpy_lines cpy_open_lines(vmg_reader *r, const cpy_code *code);
/* Moves forward to an instruction, and gives its line as co_positions() does, with 0 for none. */
long long cpy_seek_line(vmg_reader *r, cpy_lines *lines, vmg_word instruction);
/* The line of an instruction: 0 if it has none, and with the reader failed if it is damaged. */
long long cpy_line_at(vmg_reader *r, const cpy_code *code, vmg_word instruction);
/* Fills what it can, and fails the reader if that is not all. */
void cpy_describe_site(vmg_reader *r, const cpy_code *code, vmg_word instruction, vmg_site *site);

/* The code object and the function of the frame at an address. */
vmg_word cpy_frame_code(vmg_reader *r, vmg_word frame);
vmg_word cpy_frame_function(vmg_reader *r, vmg_word frame);
/* Where in its code object's bytecode it is, even if it runs a thread's copy of that. */
vmg_word cpy_frame_instruction(vmg_reader *r, vmg_word frame);
/* The same for an address that may be in such a copy. */
vmg_word cpy_original_of(vmg_reader *r, vmg_word frame, const cpy_code *code, vmg_word copied);
/* How many of its words, variables included, it last recorded as in use; or CPY_UNKNOWN_TOP. From
 * 3.14 this is stale in a frame that is executing bytecode. */
long long cpy_stack_top(vmg_reader *r, vmg_word frame);
#define CPY_UNKNOWN_TOP (-1)
/* The object in one of those words, or 0. */
vmg_word cpy_frame_word(vmg_reader *r, vmg_word frame, vmg_word index);

/* Fills a frame from its record, or says what is wrong with the record. */
const char *cpy_read_frame(vmg_reader *r, vmg_word address, vmg_frame *frame);
/* Reports such a fault of a walk's next frame; returns whether all is well. */
bool cpy_accept_frame(const vmg_reader *r, const vmg_cursor *cursor, vmg_word address,
                      const char *fault);
/* Why the register `cframe` has no word, in a healthy program. */
#define CPY_BEING_SET "being set"
/* What a vmg_frame's `data` holds. Its `identity` is its code object. */
enum { CPY_DATA_PREVIOUS, CPY_DATA_IS_ENTRY, CPY_DATA_GENERATOR, CPY_DATA_OWNER };

/* "generator", "coroutine" or "async generator"; null for any other object. */
const char *cpy_generator_kind(vmg_reader *r, vmg_word object);
typedef enum cpy_progress { CPY_CREATED, CPY_SUSPENDED, CPY_EXECUTING, CPY_FINISHED } cpy_progress;
cpy_progress cpy_generator_state(vmg_reader *r, vmg_word generator);
vmg_word cpy_generator_code(vmg_reader *r, vmg_word generator);
/* Whether a generator's frame has stopped in `yield from` or `await`. */
bool cpy_is_delegating(vmg_reader *r, vmg_word frame);
/* What a suspended generator delegates to, which is on top of its value stack; or 0. */
vmg_word cpy_awaited(vmg_reader *r, vmg_word generator);
/* It, and each suspended generator that it awaits, inward. */
vmg_list cpy_await_chain(vmg_reader *r, vmg_word outermost);
vmg_step cpy_step_suspended(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void cpy_offer_generators(vmg_session *s);

#pragma GCC visibility pop

#endif
