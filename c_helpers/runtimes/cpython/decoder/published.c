/* Fits a series' description to one of its releases. These add fields to the interpreter's state
 * and to the end of a thread's, which moves what follows. All else must be as described. */
#include "published.h"

/* How far a release may move the table of static types. */
#define GREATEST_SHIFT 8192

/* clang-format off */
#define ENTRY(run, index, name, constant, size) \
    {name, CPY_PUBLISHED_##run, CPY_##constant, index, size}
const cpy_published cpy_published_entries[] = {
    ENTRY(RUNTIME, 2, "interpreters.head", RUNTIME_INTERPRETERS, 8),
    ENTRY(RUNTIME, 4, "an interpreter's id", INTERPRETER_ID, 8),
    ENTRY(RUNTIME, 5, "an interpreter's next", INTERPRETER_NEXT, 8),
    ENTRY(RUNTIME, 6, "threads.head", INTERPRETER_THREADS, 8),
    ENTRY(THREAD, 1, "a thread's prev", THREAD_PREVIOUS, 8),
    ENTRY(THREAD, 2, "a thread's next", THREAD_NEXT, 8),
    ENTRY(THREAD, 3, "interp", THREAD_INTERPRETER, 8),
    ENTRY(THREAD, 4, "current_frame", THREAD_FRAME, 8),
    ENTRY(IDS, 0, "thread_id", THREAD_HANDLE, 8),
    ENTRY(IDS, 1, "native_thread_id", THREAD_ID, 8),
    ENTRY(IDS, 2, "datastack_chunk", THREAD_CHUNK, 8),
    ENTRY(FRAME, 1, "a frame's previous", FRAME_PREVIOUS, 8),
    ENTRY(FRAME, 2, "f_executable", FRAME_CODE, 8),
    ENTRY(FRAME, 3, "instr_ptr", FRAME_INSTRUCTION, 8),
    ENTRY(FRAME, 4, "localsplus", FRAME_SLOTS, 0),
    ENTRY(FRAME, 5, "a frame's owner", FRAME_OWNER, 1),
    ENTRY(CODE, 1, "co_filename", CODE_FILE, 8),
    ENTRY(CODE, 2, "co_name", CODE_NAME, 8),
    ENTRY(CODE, 3, "co_qualname", CODE_QUALIFIED_NAME, 8),
    ENTRY(CODE, 4, "co_linetable", CODE_LINES, 8),
    ENTRY(CODE, 5, "co_firstlineno", CODE_FIRST_LINE, 4),
    ENTRY(CODE, 6, "co_argcount", CODE_ARGUMENTS, 4),
    ENTRY(CODE, 7, "co_localsplusnames", CODE_VARIABLE_NAMES, 8),
    ENTRY(CODE, 8, "co_localspluskinds", CODE_VARIABLE_KINDS, 8),
    ENTRY(CODE, 9, "co_code_adaptive", CODE_BYTECODE, 0),
    ENTRY(OBJECT, 0, "the end of a PyObject", OBJECT_HEAD_SIZE, 0),
    ENTRY(OBJECT, 1, "ob_type", OBJECT_TYPE, 8),
    ENTRY(OBJECT, 3, "tp_name", TYPE_NAME, 8),
    ENTRY(OBJECT, 4, "tp_repr", TYPE_REPR, 8),
    ENTRY(OBJECT, 5, "tp_flags", TYPE_FLAGS, 8),
    ENTRY(TUPLE, 1, "a tuple's ob_item", TUPLE_ITEMS, 0),
    ENTRY(TUPLE, 2, "ob_size", OBJECT_SIZE, 8),
    ENTRY(TUPLE, 4, "a list's ob_item", LIST_ITEMS, 8),
    ENTRY(DICT, 1, "ma_keys", DICT_KEYS, 8),
    ENTRY(DICT, 2, "ma_values", DICT_VALUES, 8),
    ENTRY(DICT, 4, "ob_fval", FLOAT_VALUE, 8),
    ENTRY(DICT, 6, "lv_tag", INT_TAG, 8),
    ENTRY(DICT, 7, "ob_digit", INT_DIGIT, 4),
    ENTRY(DICT, 10, "ob_sval", BYTES_DATA, 0),
    ENTRY(DICT, 12, "a str's state", STR_STATE, 0),
    ENTRY(DICT, 13, "a str's length", STR_LENGTH, 8),
    ENTRY(DICT, 14, "the end of a PyASCIIObject", STR_ASCII_SIZE, 0),
    ENTRY(GENERATOR, 2, "gi_iframe", GENERATOR_FRAME, 0),
    ENTRY(GENERATOR, 3, "gi_frame_state", GENERATOR_STATE, 1),
    {0},
};

/* What moves with a published entry, whose own constant is the `leader`. */
typedef struct follower {
    uint16_t run, index, leader, constant;
    bool is_field;
} follower;

/* A leader comes last, since the others are measured from it. */
#define FOLLOWER(run, index, leader, constant, is_field) \
    {CPY_PUBLISHED_##run, index, CPY_##leader, CPY_##constant, is_field}
static const follower followers[] = {
    FOLLOWER(PARTS, 0, INTERPRETER_COLLECTOR, INTERPRETER_COLLECTING, true),
    FOLLOWER(PARTS, 0, INTERPRETER_COLLECTOR, INTERPRETER_GENERATIONS, false),
    FOLLOWER(PARTS, 0, INTERPRETER_COLLECTOR, INTERPRETER_FROZEN, false),
    FOLLOWER(PARTS, 0, INTERPRETER_COLLECTOR, INTERPRETER_COLLECTOR, false),
    FOLLOWER(THREAD, 0, THREAD_SIZE, THREAD_HEAPS, false),
    FOLLOWER(THREAD, 0, THREAD_SIZE, THREAD_HAS_HEAPS, true),
    FOLLOWER(THREAD, 0, THREAD_SIZE, THREAD_POOL, true),
    FOLLOWER(THREAD, 0, THREAD_SIZE, THREAD_SIZE, false),
};
/* clang-format on */

/* In the run of an interpreter's parts. */
enum { PUBLISHED_MODULES = 1, PUBLISHED_GIL = 4 };

vmg_word cpy_read_published(vmg_reader *r, cpy_constant run, unsigned index) {
    vmg_word first = cpy_number(r, CPY_RUNTIME) + cpy_number(r, run);
    return vmg_get_unsigned(r, first + (vmg_word)index * CPY_PUBLISHED_STRIDE,
                            CPY_PUBLISHED_STRIDE);
}

static void shift(const vmg_reader *r, cpy_constant constant, bool is_field, vmg_word distance) {
    if (cpy_has(r, constant))
        vmg_set_constant(r->session, constant,
                         cpy_number(r, constant) + (distance << (is_field ? CPY_SIZE_BITS : 0)));
}

static void adopt_part(vmg_reader *r, cpy_constant field, unsigned index) {
    shift(r, field, true,
          cpy_read_published(r, CPY_PUBLISHED_PARTS, index) - cpy_field_address(r, 0, field));
}

const char *cpy_adopt_published(vmg_reader *r) {
    if (!cpy_has(r, CPY_PUBLISHED_RUNTIME))
        return NULL;
    for (const cpy_published *each = cpy_published_entries; each->name; each++) {
        vmg_word described = cpy_number(r, each->constant) >> (each->size ? CPY_SIZE_BITS : 0);
        if (cpy_has(r, each->run) && cpy_read_published(r, each->run, each->index) != described)
            return each->name;
    }
    for (const follower *f = followers; f < followers + sizeof followers / sizeof *f; f++)
        shift(r, f->constant, f->is_field,
              cpy_read_published(r, f->run, f->index) - cpy_number(r, f->leader));
    adopt_part(r, CPY_INTERPRETER_MODULES, PUBLISHED_MODULES);
    adopt_part(r, CPY_INTERPRETER_GIL, PUBLISHED_GIL);
    return NULL;
}

/* A static type knows its own place in the table, from 1. */
static bool lists_type(vmg_session *s, vmg_word table, cpy_constant type) {
    vmg_reader r = vmg_probing(s);
    vmg_word number = cpy_get(&r, cpy_number(&r, type), CPY_TYPE_STATE_NUMBER);
    vmg_word state = table + (number - 1) * cpy_number(&r, CPY_TYPE_STATE_STRIDE);
    return cpy_get(&r, state, CPY_TYPE_STATE_TYPE) == cpy_number(&r, type);
}

void cpy_find_static_types(vmg_reader *r) {
    vmg_word interpreter = cpy_get(r, cpy_number(r, CPY_RUNTIME), CPY_RUNTIME_MAIN);
    if (!cpy_has(r, CPY_INTERPRETER_TYPES) || !interpreter)
        return;
    vmg_word described = interpreter + cpy_number(r, CPY_INTERPRETER_TYPES);
    for (vmg_word step = 0; cpy_words(r, step / 2) < GREATEST_SHIFT; step++) {
        vmg_word distance = cpy_outward(r, step);
        if (lists_type(r->session, described + distance, CPY_TYPE) &&
            lists_type(r->session, described + distance, CPY_INT)) {
            shift(r, CPY_INTERPRETER_TYPES, false, distance);
            shift(r, CPY_INTERPRETER_EXTENSION_TYPES, false, distance);
            shift(r, CPY_INTERPRETER_INTERNED, true, distance);
            return;
        }
    }
}
