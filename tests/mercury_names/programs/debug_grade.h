/* The structures of a hand-made grade with layouts, label tables, segments and generators. */
#include "constants.h"
#include "vmglass.h"

typedef uintptr_t word;
typedef void code(void);

enum { FIXED_SIZE = 5, SEGMENT_WORDS = 64, GUARD_WORDS = 8, BUCKETS = 1 << 16 };

struct ring {
    const void *element;
    struct ring *previous, *next;
};

struct zone {
    word *bottom, *top, *min, *guard;
};

struct stack {
    struct zone *newest;
    struct zones {
        struct zone *head;
        struct zones *tail;
    } * older;
};

struct registers {
    code *succip;
    word *sp, *curfr, *maxfr;
};

struct context {
    const char *id;
    struct context *next;
    code *resume;
    struct generator *generator;
    struct stack det, nondet;
    struct registers saved;
};

struct generator {
    struct context *context;
    const char *predicate;
    struct generator *leader;
    struct ring *followers, *consumers;
};

struct pending {
    struct pending *next;
    struct context *context;
};

struct engine {
    struct registers live;
    word r6_onwards[27];
    word r5;
    void *jump_buffer;
    struct context *context;
};

struct label_layout {
    const struct procedure_layout *procedure;
    uint32_t goal_path;
};

struct file_layout {
    const char *name;
    word count;
    const int16_t *lines;
    const struct label_layout **labels;
};

struct module_layout {
    word strings_size;
    const char *strings;
    word file_count;
    struct file_layout **files;
};

struct procedure_layout {
    code *entry;
    word succip;
    int16_t slots, detism;
    struct {
        uint32_t kind;
        const char *module, *defining_module, *name;
        int16_t arity, mode;
    } id;
    struct module_layout **trace;
};

struct row {
    code *address;
    const void *layout;
    const char *name;
};

struct table {
    uint32_t size;
    struct ring **buckets;
    code *callbacks[3];
};
