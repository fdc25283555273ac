/* The one interface to the walker, in GDB and in the target: a request goes in, text comes out.
 *
 * vmg_request, vmg_question and vmg_answer have the same layout on every architecture. GDB writes
 * them into old targets for `set vm helpers target`, so fields and numbers are only ever appended.
 * gdb_scripts/vmglass/wire/protocol.py mirrors them. */
#ifndef VMG_PROTOCOL_H
#define VMG_PROTOCOL_H

#include "base/base.h"

enum {
    VMG_JSON = 1 << 0,
    VMG_ALL = 1 << 1,
    VMG_FULL = 1 << 2,
    VMG_RAW_ADDRESSES = 1 << 3,
    VMG_MIXED = 1 << 4,
    VMG_EVERY_ENGINE = 1 << 5,
    VMG_WITH_SOURCE = 1 << 6,
    VMG_HAS_WORD = 1 << 7,
    VMG_WORD_IS_NEGATIVE = 1 << 8,
    VMG_HAS_REAL = 1 << 9,
    VMG_RAW_WORD = 1 << 10,
    VMG_NO_PROCESS = 1 << 11,
    VMG_NO_COUNTING = 1 << 12, /* stop at `count`, without counting the rest */
    VMG_NO_SLOTS = 1 << 13,
    VMG_REGISTER_ONLY = 1 << 14,
    VMG_SLOT_ONLY = 1 << 15,
    VMG_OWN_THREAD = 1 << 16, /* only the engines of the request's thread */
    VMG_SINCE_MARK = 1 << 17,
    VMG_BASENAMES = 1 << 18,
    VMG_NATIVE_SOURCE = 1 << 19,
    VMG_ONLY_VARIABLES = 1 << 27, /* of a frame's slots */
    VMG_FROM_FRAME = 1 << 28,     /* a stack is listed from `frame` on */
    VMG_OUTLINE = 1 << 29,        /* only the keys that GDB's `backtrace` needs */
    VMG_OWN_NUMBERS = 1 << 30,    /* mixed frames keep the numbers that select them in GDB */
    VMG_CHILDREN = 1 << 20,       /* of a word, in place of its text */
    VMG_TAKEN_AS_C = 1 << 21 /* the word is from `text`, which could be meant as the language's */
};

enum { VMG_STYLE_FUNCTION, VMG_STYLE_FILE, VMG_STYLE_VARIABLE, VMG_STYLE_ADDRESS, VMG_STYLES };

typedef struct vmg_request {
    char query[16];
    uint64_t flags;
    int64_t runtime;
    int64_t engine; /* -1 for that of `thread` */
    int64_t thread; /* an index, as in VMG_ASK_THREAD */
    int64_t choice; /* -1 for the current call chain */
    int64_t frame;
    int64_t count; /* the newest n, or the oldest -n; 0 for no limit */
    uint64_t word;
    uint64_t real;   /* a double's bits */
    uint64_t real32; /* the same as a float, or all ones if it does not fit */
    uint64_t type;
    uint64_t elements;
    uint64_t depth;
    uint64_t width;
    char name[512];
    char text[512];
    char styles[VMG_STYLES][32]; /* terminal escapes, or empty */
} vmg_request;

/* Everything but memory is learnt by asking, so that GDB can answer for code in the target. */
enum {
    VMG_ASK_REGISTRY =
        1,          /* a: index -> start, end of memory that may hold records, VMG_RANGE_... */
    VMG_ASK_THREAD, /* a: index -> thread id, handle, the number that users know it by */
    VMG_ASK_NATIVE_FRAME,  /* thread, a: level, b: also try its caller -> pc, sp, VMG_NATIVE_ flags
                            */
    VMG_ASK_NATIVE_SITE,   /* thread, a: level -> line, its number in GDB + 1; text: lines of
                              function, file and detail */
    VMG_ASK_REGISTER,      /* thread, a: level, b: DWARF number -> value */
    VMG_ASK_REGISTER_NAME, /* a: DWARF number -> text */
    VMG_ASK_CODE_RANGE,    /* a: index -> start, end */
    VMG_ASK_SYMBOL_AT,     /* a: address -> its address; text */
    VMG_ASK_SYMBOL_NAMED,  /* thread, text -> address */
    VMG_ASK_SYMBOL_SEARCH, /* text, a: index -> address; text */
    VMG_ASK_DEMANGLE,      /* text -> text */
    VMG_ASK_SOURCE,        /* text: file, a: line, b: pc -> VMG_SOURCE_, size limit; text */
    VMG_ASK_MARK,          /* a: the address of a counter -> its value at the mark */
    VMG_ASK_CAVEAT,        /* a: index -> VMG_CAVEAT_IS_NOTE or 0; text: a fault of the files */
    VMG_ASK_SECTION,       /* text, a: an address in its module, or 0 -> start, end */
    VMG_TELL_SYMBOL,       /* text, a: where the decoder has found it */
    VMG_TELL_PROGRESS,     /* text: the work, a: objects so far, b: steps */
    VMG_ASK_LINE_ROW,   /* a: the last ordinal; text: a file and b: first << 32 | last line, or else
                          b:   an address -> address, ordinal, line << 32 | column; text: file */
    VMG_ASK_SOURCE_TEXT /* as VMG_ASK_SOURCE, but from a >> 32 bytes after that line starts */
};
enum { VMG_RANGE_MAY_HOLD, VMG_RANGE_IS_REGISTRY, VMG_RANGE_IS_PROFILE };
enum { VMG_CAVEAT_IS_NOTE = 1 };
enum { VMG_SOURCE_IS_NEWER = 1, VMG_SOURCE_IS_GUESS = 2, VMG_SOURCE_HAS_LONE_RETURN = 4 };
enum { VMG_NATIVE_INTERRUPTED = 1, VMG_NATIVE_SIGNAL = 2, VMG_NATIVE_CALLER_IS_LOST = 4 };

typedef struct vmg_question {
    uint64_t kind;
    int64_t thread;
    uint64_t a;
    uint64_t b;
    char text[512];
} vmg_question;

typedef struct vmg_answer {
    uint64_t number[3];
    char text[512];
} vmg_answer;

/* What the callbacks return. After VMG_ABORT the query unwinds without calling them again. */
typedef enum vmg_reply { VMG_ABORT = -1, VMG_NO = 0, VMG_YES = 1 } vmg_reply;

#define VMG_PAGE_SIZE 4096U

typedef struct vmg_environment {
    void *context;
    vmg_reply (*read)(void *context, vmg_word address, void *buffer, size_t size);
    vmg_reply (*ask)(void *context, const vmg_question *question, vmg_answer *answer);
    vmg_reply (*write)(void *context, const char *text, size_t size);
    allocator scratch; /* optional; the caller frees it after the query */
    /* Null in the target, whose own decoders are used. */
    const vmg_decoder *(*find_decoder)(void *context, const char *name);
    /* The host-only callbacks that go with a decoder: the payload of a record of that kind. */
    const void *(*find_extension)(unsigned kind, const char *decoder);
    bool may_call_printers;
    /* Optional, in place of the cache: the page at an address, or null if it is unreadable. */
    const unsigned char *(*page_at)(void *context, vmg_word address);
    unsigned char *pages; /* room for the memory cache */
    unsigned page_count;  /* 2 to VMG_MAX_PAGES */
} vmg_environment;

#define VMG_MAX_PAGES 1024U

typedef enum vmg_status { VMG_OK, VMG_DAMAGED, VMG_REFUSED, VMG_ABORTED } vmg_status;

#endif
