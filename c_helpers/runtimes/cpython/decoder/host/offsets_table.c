/* Makes a description from a _Py_DebugOffsets whose own layout is unknown. The table has no names,
 * and each series puts new entries between the old. So each run is sought after the one before, by
 * how its numbers have been related in every series so far. */
#include "offsets.h"

enum { WORD = 8, ENTRIES = 256, LONGEST_RUN = 16, FIRST_RUN = 3, CODE_COPIES = 10, FRAME_COPY = 7 };

/* `head` is the size of a PyObject. */
typedef bool run_test(const vmg_word *at, vmg_word head);

static bool is_thread(const vmg_word *at, vmg_word head) {
    (void)head;
    return at[1] == 0 && at[2] == WORD && at[3] == 2ULL * WORD && at[4] > at[3] && at[4] < at[0];
}

/* The status, which follows the datastack here, is early in the thread's state. */
static bool is_ids(const vmg_word *at, vmg_word head) {
    (void)head;
    return at[1] == at[0] + WORD && at[2] > at[1] + WORD && at[3] < at[0];
}

static bool is_frame(const vmg_word *at, vmg_word head) {
    (void)head;
    return at[4] + WORD == at[0] && at[1] + at[2] == WORD && at[3] < at[5] && at[5] < at[4];
}

static bool is_code(const vmg_word *at, vmg_word head) {
    return at[2] == at[1] + WORD && at[3] == at[2] + WORD && at[4] == at[3] + WORD &&
           at[6] > head && at[8] == at[7] + WORD && at[9] < at[0] && at[0] - at[9] <= WORD;
}

static bool is_object_and_type(const vmg_word *at, vmg_word head) {
    return at[0] == head && at[1] == head - WORD && at[3] == head + WORD && at[5] < at[2];
}

static bool is_tuple_and_list(const vmg_word *at, vmg_word head) {
    return at[1] + WORD == at[0] && at[2] == head && at[4] == head + WORD && at[5] == head;
}

static bool is_dict_to_str(const vmg_word *at, vmg_word head) {
    return at[3] == head + WORD && at[4] == head && at[6] == head && at[7] == head + WORD &&
           at[9] == head && at[10] < at[8] && at[12] < at[14] && at[13] == head && at[14] < at[11];
}

static const struct {
    cpy_constant run;
    run_test *fits;
    const char *name;
} runs[] = {
    {CPY_PUBLISHED_THREAD, is_thread, "thread states"},
    {CPY_PUBLISHED_IDS, is_ids, "the ids of threads"},
    {CPY_PUBLISHED_FRAME, is_frame, "frames"},
    {CPY_PUBLISHED_CODE, is_code, "code objects"},
    {CPY_PUBLISHED_OBJECT, is_object_and_type, "types"},
    {CPY_PUBLISHED_TUPLE, is_tuple_and_list, "tuples and lists"},
    {CPY_PUBLISHED_DICT, is_dict_to_str, "numbers and strings"},
};

static const struct {
    cpy_constant constant;
    const char *name;
} symbols[] = {
    {CPY_RUNTIME, "_PyRuntime"},    {CPY_TYPE, "PyType_Type"},    {CPY_CODE, "PyCode_Type"},
    {CPY_CELL, "PyCell_Type"},      {CPY_INT, "PyLong_Type"},     {CPY_FLOAT, "PyFloat_Type"},
    {CPY_STR, "PyUnicode_Type"},    {CPY_BYTES, "PyBytes_Type"},  {CPY_TUPLE, "PyTuple_Type"},
    {CPY_LIST, "PyList_Type"},      {CPY_NONE, "_Py_NoneStruct"}, {CPY_TRUE, "_Py_TrueStruct"},
    {CPY_FALSE, "_Py_FalseStruct"},
};

static bool find_symbols(vmg_session *s) {
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        vmg_word address;
        if (!vmg_symbol_named(s, symbols[i].name, &address))
            return vmg_refuse(s, "This Python has no profile, and does not export %s.",
                              symbols[i].name);
        vmg_set_constant(s, symbols[i].constant, address);
    }
    return true;
}

/* The name of a run that is missing, or null. */
static const char *find_runs(vmg_session *s, const vmg_word *table, vmg_word head) {
    unsigned at = FIRST_RUN;
    vmg_set_constant(s, CPY_PUBLISHED_RUNTIME, (vmg_word)at * WORD);
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        do {
            if (++at > ENTRIES - LONGEST_RUN)
                return runs[i].name;
        } while (!runs[i].fits(table + at, head));
        vmg_set_constant(s, runs[i].run, (vmg_word)at * WORD);
    }
    return NULL;
}

static void set_field(vmg_session *s, cpy_constant field, vmg_word offset, unsigned size) {
    vmg_set_constant(s, field, size ? offset << CPY_SIZE_BITS | size : offset);
}

/* What is not published is taken to be as in 3.15, and is tested where it is read. */
static void assume_the_rest(vmg_reader *r, bool is_free_threaded) {
    vmg_session *s = r->session;
    vmg_word item_size = cpy_field_address(r, cpy_number(r, CPY_INT), CPY_TYPE_NAME) + 2ULL * WORD;
    unsigned digit = vmg_get_word(r, item_size) == 2 ? 2 : 4;
    set_field(s, CPY_INT_DIGIT, cpy_field_address(r, 0, CPY_INT_DIGIT), digit);
    set_field(s, CPY_CELL_CONTENTS, cpy_number(r, CPY_OBJECT_HEAD_SIZE), WORD);
    vmg_set_constant(s, CPY_INT_DIGIT_BITS, 15ULL * digit / 2);
    vmg_set_constant(s, CPY_STR_COMPACT_SIZE, cpy_number(r, CPY_STR_ASCII_SIZE) + 2ULL * WORD);
    vmg_set_constant(s, CPY_BORROWED_TAG, 1);
    vmg_set_constant(s, CPY_INTEGER_TAG, 3);
    vmg_set_constant(s, CPY_OWNED_BY_C, 3);
    bool has_copies = is_free_threaded && cpy_minor_version(r) > 13;
    vmg_set_constant(s, CPY_STR_KIND_BIT, has_copies ? 8 : 2);
    if (!has_copies)
        return;
    set_field(s, CPY_CODE_COPIES, cpy_read_published(r, CPY_PUBLISHED_CODE, CODE_COPIES), WORD);
    set_field(s, CPY_FRAME_COPY, cpy_read_published(r, CPY_PUBLISHED_FRAME, FRAME_COPY), 4);
    set_field(s, CPY_COPIES_COUNT, 0, WORD);
    vmg_set_constant(s, CPY_COPIES_FIRST, WORD);
}

bool cpy_describe_from_offsets(vmg_session *s) {
    vmg_reader r = vmg_probing(s); /* a failure is refused below */
    vmg_word table[ENTRIES];
    char version[CPY_VERSION_SIZE];
    vmg_text text = VMG_TEXT(version);
    if (!find_symbols(s))
        return false;
    if (vmg_word_size(s) != WORD || !vmg_get_words(&r, cpy_number(&r, CPY_RUNTIME), table, ENTRIES))
        return vmg_refuse(s, "Cannot read this Python's _Py_DebugOffsets.");
    vmg_set_constant(s, CPY_RELEASE, table[CPY_PUBLISHED_VERSION / WORD]);
    cpy_print_version(&text, cpy_number(&r, CPY_RELEASE));
    bool is_free_threaded = table[CPY_PUBLISHED_FREE_THREADED / WORD];
    const char *missing = find_runs(s, table, (is_free_threaded ? 4ULL : 2ULL) * WORD);
    if (missing)
        return vmg_refuse(s,
                          "This is Python %s, which has no profile, and what its _Py_DebugOffsets "
                          "says of %s is not recognised.",
                          version, missing);
    for (const cpy_published *each = cpy_published_entries; each->name; each++)
        if (cpy_has(&r, each->run))
            set_field(s, each->constant, cpy_read_published(&r, each->run, each->index),
                      each->size);
    assume_the_rest(&r, is_free_threaded);
    vmg_note(s,
             "Python %s is read by its _Py_DebugOffsets alone: generators, tasks, locks and most "
             "values are not sought, and little is checked",
             version);
    return !r.failed || vmg_refuse(s, "Cannot read this Python's types, at 0x%llx.", r.failed_at);
}
