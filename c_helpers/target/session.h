/* A query's view of the target: checked reads, questions to the host, and what went wrong.
 *
 * Each higher layer keeps its state behind its own header, and the session only points to it. */
#ifndef VMG_SESSION_H
#define VMG_SESSION_H

#include "target/protocol.h"

enum { MAX_PROBLEMS = 32, MAX_NOTES = 8, MAX_NATIVE_FRAMES = 1 << 20 };

/* A page that was read lately. A few are kept, since an object's parts lie far apart. */
typedef struct page_window {
    vmg_word start;
    const unsigned char *bytes;
    vmg_word size;      /* 0 if it is closed */
    vmg_word word_ends; /* at a lower offset, a word of our own format can be loaded whole */
} page_window;

typedef struct memory_cache {
    page_window windows[16];
    unsigned next;
    unsigned filled;
    /* Valid below `filled`. */
    vmg_word page[VMG_MAX_PAGES]; /* page number + 1 */
    uint8_t run[VMG_MAX_PAGES];   /* how many pages were fetched with it; 0 if unreadable */
    uint16_t hints[8192];         /* where a page may be */
} memory_cache;

/* So that a scan of data need not ask about each word. */
typedef struct code_memo {
    struct extent {
        vmg_word start;
        vmg_word end;
    } code, gaps[8];
    unsigned next_gap;
} code_memo;

typedef struct problem {
    vmg_word address;
    bool is_failed_read;
    char message[503];
} problem;

typedef struct findings {
    unsigned quiet;   /* while nonzero, problems are dropped, though not failed reads */
    unsigned probing; /* while nonzero, a failed read is only an answer */
    vmg_word failed_reads;
    bool has_unreported_read;
    vmg_word unreported_read;
    vmg_word problems_seen;
    unsigned problem_count;
    unsigned caveat_count; /* the first problems, which are about the files */
    vmg_word notes_seen;
    vmg_word notes_made; /* repeated ones too */
    problem problems[MAX_PROBLEMS];
    problem notes[MAX_NOTES];
    char refusal[2048];
} findings;

struct vmg_session {
    const vmg_environment *environment;
    const vmg_request *request;
    long long thread; /* whose frames and variables are asked about; -1 for none */
    unsigned word_size;
    bool big_endian;
    bool native_words; /* 8 bytes in our own byte order: the fast path */
    vmg_word word_mask;
    bool aborted;
    bool refused;
    code_memo code;
    vmg_word caveats_asked;

    struct registry *registry;
    struct descriptor *described;
    struct machine *machine;
    struct stacks_state *stacks;
    struct values_state *values;
    struct output_state *output;
    struct heap *heap; /* only on the host, in a query about it */

    memory_cache cache;
    findings found;
};

static inline bool vmg_wants(const vmg_session *s, uint64_t flag) {
    return (s->request->flags & flag) != 0;
}

static inline bool vmg_halted(const vmg_session *s) {
    return s->aborted || s->refused;
}

/* session.c */
void vmg_init_session(vmg_session *s, const vmg_environment *environment,
                      const vmg_request *request);
/* Reports what is wrong with the files, beyond what has been reported already. */
void vmg_ask_caveats(vmg_session *s);

/* findings.c */
/* A read that had to succeed did not. Unless vmg_cannot_read() then says what it was, it
 * becomes a problem when the findings are settled. Both return false. */
bool vmg_missed(vmg_session *s, vmg_word address);
bool vmg_cannot_read(vmg_session *s, vmg_word address, const char *format, ...) VMG_PRINTF_(3);
/* Reports a missed read, and adds to a refusal what may have caused it. */
void vmg_settle_findings(vmg_session *s);
/* Takes the full stop from the refusal, so that it can be listed as a problem is. */
const char *vmg_refusal_as_clause(vmg_session *s);
void vmg_forget_findings(vmg_session *s);
/* Whether anything but the files is wrong, so that an empty result proves nothing. */
bool vmg_met_damage(const vmg_session *s);

/* memory.c */
void vmg_set_format(vmg_session *s, unsigned word_size, bool big_endian);
vmg_word vmg_unpack(const vmg_session *s, const unsigned char *bytes, unsigned size);
void vmg_forget_memory(vmg_session *s);
/* Before the bytes of any page that `page_at` gave are put to another use. */
void vmg_close_windows(vmg_session *s);
/* The one that would show the address. It may show another page. */
static inline const page_window *vmg_window_for(const vmg_session *s, vmg_word address) {
    return &s->cache.windows[address / VMG_PAGE_SIZE % LENGTH(s->cache.windows)];
}

/* The walker's own reads, whose failure cannot go unnoticed. */
static inline bool vmg_fetch(vmg_session *s, vmg_word address, unsigned size, vmg_word *value) {
    return vmg_read_unsigned(s, address, size, value) || vmg_missed(s, address);
}

static inline bool vmg_fetch_word(vmg_session *s, vmg_word address, vmg_word *value) {
    return vmg_fetch(s, address, s->word_size, value);
}

/* reader.c: the text at an address, which may be null. */
void vmg_read_name(vmg_session *s, vmg_word address, char *buffer, size_t size);

/* questions.c */
bool vmg_ask(vmg_session *s, unsigned kind, vmg_word a, vmg_word b, const char *text,
             vmg_answer *answer);
bool vmg_ask_thread(vmg_session *s, long long thread, unsigned kind, vmg_word a, vmg_word b,
                    const char *text, vmg_answer *answer);

#endif
