/* A bytecode machine in the usual textbook style, for a small Lisp: NaN-boxed values (or with
 * TAGGED_VALUES, structs), closures, an array of frames over one stack, and mark and sweep. */
#ifndef TEXTBOOK_MACHINE_H
#define TEXTBOOK_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum kind { STRING, LIST, TABLE, SET, FUNCTION, CLOSURE, UPVALUE, NATIVE } kind;

typedef struct object {
    kind kind;
    bool is_marked;
    struct object *next;
} object;

#ifdef TAGGED_VALUES
typedef enum tag { NIL_TAG, BOOLEAN_TAG, NUMBER_TAG, OBJECT_TAG } tag;
typedef struct value {
    tag tag;
    union {
        uint64_t bits;
        bool truth;
        double number;
        object *object;
    } as;
} value;
#define NIL ((value){NIL_TAG, {0}})
static inline value of_truth(bool truth) {
    value made = {BOOLEAN_TAG, {0}};
    made.as.truth = truth;
    return made;
}
static inline value of_number(double number) {
    return (value){NUMBER_TAG, {.number = number}};
}
static inline value of_object(void *pointer) {
    value made = {OBJECT_TAG, {0}};
    made.as.object = pointer;
    return made;
}
static inline bool is_number(value v) {
    return v.tag == NUMBER_TAG;
}
static inline double as_number(value v) {
    return v.as.number;
}
static inline object *as_object(value v) {
    return v.tag == OBJECT_TAG ? v.as.object : NULL;
}
static inline bool same(value a, value b) {
    return a.tag == b.tag && a.as.bits == b.as.bits;
}
#else
typedef uint64_t value;
#define BOXED 0x7ffc000000000000ULL
#define POINTER (1ULL << 63 | BOXED)
#define NIL (BOXED | 1)
#define TRUTH (BOXED | 2)
static inline value of_truth(bool truth) {
    return TRUTH | truth;
}
static inline value of_number(double number) {
    value bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}
static inline value of_object(void *pointer) {
    return POINTER | (uintptr_t)pointer;
}
static inline bool is_number(value v) {
    return (v & BOXED) != BOXED;
}
static inline double as_number(value v) {
    double number;
    memcpy(&number, &v, sizeof number);
    return number;
}
static inline object *as_object(value v) {
    return (v & POINTER) == POINTER ? (object *)(uintptr_t)(v & ~POINTER) : NULL;
}
static inline bool same(value a, value b) {
    return a == b;
}
#endif

typedef struct string {
    object header;
    int length;
    char text[];
} string;

typedef struct list {
    object header;
    int count;
    value *items;
} list;

typedef struct entry {
    string *key; /* null if the entry is free */
    value value;
} entry;

typedef struct table {
    object header;
    int count, capacity;
    entry *entries;
} table;

/* Of whole numbers from 0, one to a bit. */
typedef struct set {
    object header;
    int size;
    uint8_t *bytes;
} set;

typedef struct run {
    int line, length;
} run;

typedef struct local {
    string *name;
    int cell, from, to;
} local;

typedef struct function {
    object header;
    string *name;
    const char *file;
    int arity, code_size, constant_count, run_count, local_count, capture_count;
    uint8_t *code;
    value *constants;
    run *runs;
    local *locals;
    local *captures; /* a cell of the enclosing frame, or if negative, its capture -1 - cell */
} function;

typedef struct upvalue {
    object header;
    value *location; /* in the stack, or `closed` */
    value closed;
    struct upvalue *next_open;
} upvalue;

typedef struct closure {
    object header;
    function *function;
    int count;
    upvalue *upvalues[];
} closure;

typedef struct native {
    object header;
    const char *name;
    value (*call)(int count, value *arguments);
} native;

typedef struct frame {
    closure *closure;
    const uint8_t *ip;
    value *cells; /* the callee, its arguments, then locals and operands */
} frame;

/* Both arrays move as they grow. */
typedef struct machine {
    frame *frames;
    int frame_count;
    value *stack, *top, *stack_end;
    table *globals;
    upvalue *open_upvalues;
    object *objects;
} machine;

/* Each with its operand: a constant, a number, or a jump forward or back. */
/* clang-format off */
#define OPCODES(X) \
    X(CONSTANT, "k"), X(POP, ""), X(GET_LOCAL, "n"), X(SET_LOCAL, "n"), X(END_LOCAL, ""), \
    X(GET_UPVALUE, "n"), X(SET_UPVALUE, "n"), X(GET_GLOBAL, "k"), X(SET_GLOBAL, "k"), \
    X(ADD, ""), X(SUBTRACT, ""), X(LESS, ""), X(JUMP, "j"), X(JUMP_UNLESS, "j"), X(LOOP, "b"), \
    X(CALL, "n"), X(MAKE_CLOSURE, "k"), X(RETURN, "")
/* clang-format on */
#define OPCODE_NAME(name, operand) name
typedef enum opcode { OPCODES(OPCODE_NAME) } opcode;

extern machine vm;

/* heap.c */
/* Room for one more element of an array that has `count`. */
void *grown(void *array, int count, size_t size);
void *new_object(kind which, size_t size);
string *intern(const char *text, int length);
entry *find_entry(table *in, string *key);
void put(table *in, string *key, value v);
void collect_if_due(void);

/* compiler.c */
function *compile(const char *file, const char *source);

/* machine.c */
void interpret(function *script);
_Noreturn void fail(const char *complaint);

/* natives.c */
void define_natives(void);

#endif
