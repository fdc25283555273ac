/* Finds the interpreter's variables in a program that has no symbols for them: its version, which
 * is text in .bss, and its static types and objects, which are in .data. What has a double is not
 * offered. */
#include "callbacks.h"
#include "published.h"

/* The buffer of Py_GetVersion: "3.11.2 (main, Apr 28 2025, 14:11:48) [GCC 12.2.0]". */
#define VERSION_BUFFER 250
#define DOUBLED (~0ULL)

/* A type by its tp_name, or with `is_instance` the one static object of that type. */
static const struct wanted {
    const char *symbol;
    const char *type_name;
    bool is_instance;
    unsigned char size; /* the ob_size of a bool */
} wanted[] = {
    {"_Py_FalseStruct", "bool", true, 0},
    {"_Py_TrueStruct", "bool", true, 1},
    {"_Py_NoneStruct", "NoneType", true, 0},
    {"_Py_EllipsisObject", "ellipsis", true, 0},
    {"_Py_NotImplementedStruct", "NotImplementedType", true, 0},
#define TYPE(symbol, name)                                                                         \
    { #symbol, name, false, 0 }
    TYPE(PyType_Type, "type"),
    TYPE(PyLong_Type, "int"),
    TYPE(PyFloat_Type, "float"),
    TYPE(PyComplex_Type, "complex"),
    TYPE(PyUnicode_Type, "str"),
    TYPE(PyBytes_Type, "bytes"),
    TYPE(PyByteArray_Type, "bytearray"),
    TYPE(PyTuple_Type, "tuple"),
    TYPE(PyList_Type, "list"),
    TYPE(PyDict_Type, "dict"),
    TYPE(PySet_Type, "set"),
    TYPE(PyFrozenSet_Type, "frozenset"),
    TYPE(PyRange_Type, "range"),
    TYPE(PySlice_Type, "slice"),
    TYPE(PyCell_Type, "cell"),
    TYPE(PyCode_Type, "code"),
    TYPE(PyFunction_Type, "function"),
    TYPE(PyMethod_Type, "method"),
    TYPE(PyCFunction_Type, "builtin_function_or_method"),
    TYPE(PyModule_Type, "module"),
    TYPE(PyGen_Type, "generator"),
    TYPE(PyCoro_Type, "coroutine"),
    TYPE(PyAsyncGen_Type, "async_generator"),
    TYPE(PyFrame_Type, "frame"),
    TYPE(PyMemberDescr_Type, "member_descriptor"),
    TYPE(PyGetSetDescr_Type, "getset_descriptor"),
    TYPE(PyFrozenDict_Type, "frozendict"), /* last, since only 3.15 has it */
};
enum { WANTED = sizeof wanted / sizeof *wanted, BOOLS = 2 };

typedef struct section {
    vmg_session *session;
    vmg_word start, end;
} section;

static void sight(vmg_word *found, vmg_word address) {
    *found = *found ? DOUBLED : address;
}

static const char *after_number(const char *text) {
    const char *end = text;
    while (end && *end >= '0' && *end <= '9')
        end++;
    return end == text ? NULL : end;
}

static const char *after_character(const char *text, char character) {
    while (text && *text && *text != character)
        text++;
    return text && *text ? text + 1 : NULL;
}

/* Whether it starts with MAJOR.MINOR.MICRO, and goes on to a time in brackets and a compiler. */
static bool is_version(const char *text) {
    for (unsigned dots = 0; dots < 2 && text; dots++)
        text = (text = after_number(text)) ? vmg_after(text, ".") : NULL;
    text = after_number(text);
    for (const char *marks = " (,:)[]"; *marks; marks++)
        text = after_character(text, *marks);
    return text && !*text;
}

/* A program may keep a copy, which does no harm. Two that differ leave it unknown. */
static vmg_word find_version(vmg_session *s, char version[VERSION_BUFFER]) {
    section bss = {s, 0, 0};
    vmg_reader r = vmg_probing(s);
    vmg_word found = 0;
    vmg_section(s, ".bss", 0, &bss.start, &bss.end);
    for (vmg_word at = bss.start; at + 2 < bss.end && !r.failed; at += vmg_word_size(s)) {
        char candidate[VERSION_BUFFER];
        vmg_text text = VMG_TEXT(candidate);
        if (vmg_get_unsigned(&r, at + 1, 1) != '.' || !vmg_read_string(s, at, &text) ||
            !is_version(candidate))
            continue;
        if (found && !vmg_same(candidate, version))
            return 0;
        vmg_text kept = vmg_text_over(version, VERSION_BUFFER);
        vmg_append(&kept, candidate, text.length);
        found = at;
    }
    return found;
}

/* The type of the object at `address`, if both are in the section; else 0. */
static vmg_word static_type_of(const section *data, vmg_word address) {
    vmg_reader r = vmg_probing(data->session);
    if (address < data->start || address >= data->end)
        return 0;
    vmg_word type = cpy_get(&r, address, CPY_OBJECT_TYPE);
    return type >= data->start && type < data->end && cpy_is_live(&r, address) ? type : 0;
}

/* Only `type` is its own type. A table of types, or a type's tp_base, can look like an object, but
 * has no size of an instance where one should be. */
static bool is_static_type(const section *data, vmg_word address) {
    vmg_reader r = vmg_probing(data->session);
    vmg_word type = static_type_of(data, address);
    return type && static_type_of(data, type) == type &&
           cpy_get(&r, type, CPY_TYPE_BASIC_SIZE) == cpy_number(&r, CPY_HEAP_TYPE_SIZE) &&
           !cpy_get(&r, address, CPY_OBJECT_SIZE) &&
           cpy_get(&r, address, CPY_TYPE_BASIC_SIZE) <= cpy_number(&r, CPY_HEAP_TYPE_SIZE);
}

static void find_types(const section *data, vmg_word types[WANTED]) {
    for (vmg_word at = data->start; at < data->end; at += vmg_word_size(data->session)) {
        vmg_reader r = vmg_probing(data->session);
        char name[32];
        vmg_text text = VMG_TEXT(name);
        if (!is_static_type(data, at) || !vmg_get_string(&r, cpy_get(&r, at, CPY_TYPE_NAME), &text))
            continue;
        for (unsigned i = 0; i < WANTED; i++)
            if (vmg_same(name, wanted[i].type_name))
                sight(&types[i], at);
    }
}

/* In a table of types, what would be the count of references is another type. */
static void find_instances(const section *data, const vmg_word *types, vmg_word *objects) {
    for (vmg_word at = data->start; at < data->end; at += vmg_word_size(data->session)) {
        vmg_reader r = vmg_probing(data->session);
        vmg_word type = static_type_of(data, at);
        for (unsigned i = 0; type && wanted[i].is_instance; i++)
            if (type == types[i] && !is_static_type(data, cpy_get(&r, at, CPY_OBJECT_REFERENCES)) &&
                (i >= BOOLS || cpy_int_size(&r, at) == wanted[i].size))
                sight(&objects[i], at);
    }
}

/* All or none, so that `start` need look for only a few. */
static void offer_statics(vmg_session *s) {
    section data = {s, 0, 0};
    vmg_word types[WANTED] = {0};
    vmg_word found[WANTED] = {0};
    vmg_section(s, ".data", 0, &data.start, &data.end);
    find_types(&data, types);
    find_instances(&data, types, found);
    unsigned count = WANTED - (vmg_constant(s, CPY_RELEASE) < 0x030f0000);
    for (unsigned i = 0; i < count; i++) {
        found[i] = wanted[i].is_instance ? found[i] : types[i];
        if (!found[i] || found[i] == DOUBLED)
            return;
    }
    for (unsigned i = 0; i < count; i++)
        vmg_offer_symbol(s, wanted[i].symbol, found[i]);
}

/* Any word that holds the number will do. */
static void offer_version_number(vmg_session *s) {
    vmg_reader r = vmg_probing(s);
    vmg_word at = 0, end = 0;
    vmg_section(s, ".rodata", 0, &at, &end);
    for (; at < end && !r.failed; at += vmg_word_size(s)) {
        vmg_word word = vmg_get_word(&r, at);
        if (word >> 16 == cpy_number(&r, CPY_RELEASE) >> 16 && (word & 0xff) == 0xf0) {
            vmg_offer_symbol(s, "Py_Version", at);
            return;
        }
    }
}

/* Only the releases of 3.11 agree on its size. */
static void offer_runtime(vmg_session *s, vmg_word start, vmg_word size) {
    vmg_reader r = vmg_probing(s);
    if (cpy_minor_version(&r) == 11 && size != cpy_number(&r, CPY_RUNTIME_SIZE))
        return;
    vmg_offer_symbol(s, "_PyRuntime", start);
    if (cpy_has(&r, CPY_PUBLISHED_RUNTIME)) {
        vmg_offer_symbol(s, "Py_Version", start + CPY_PUBLISHED_VERSION);
        if (vmg_get_word(&r, start + CPY_PUBLISHED_FREE_THREADED))
            vmg_offer_symbol(s, "_Py_DecRefShared", start); /* which is only looked for */
    } else if (cpy_minor_version(&r) == 12) {
        offer_version_number(s);
    }
}

void cpy_locate(vmg_session *s) {
    char version[VERSION_BUFFER];
    vmg_word start, end;
    vmg_reader r = vmg_probing(s);
    cpy_complete_description(s);
    if (cpy_number(&r, CPY_VERSION_NUMBER) && cpy_number(&r, CPY_TYPE))
        return; /* what it lacks, another version has */
    vmg_word text = find_version(s, version);
    if (text)
        vmg_offer_symbol(s, CPY_VERSION_SYMBOL, text);
    if (!text || !cpy_is_described_series(&r, version))
        return;
    if (vmg_section(s, ".PyRuntime", 0, &start, &end))
        offer_runtime(s, start, end - start);
    offer_statics(s);
}
