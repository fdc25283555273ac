/* Names a code object and its call sites, and keeps the names with it. This may run while an
 * exception is being raised, so it makes no Python object. */
#include "hooks.h"

/* The longest name that fits a label with an offset after it, and the longest path. */
enum { NAME_SIZE = 240, FILE_SIZE = 1024, LONGEST_CHARACTER = sizeof("\\udc80") };

static size_t encode_character(char *bytes, Py_UCS4 character) {
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    if (!character || Py_UNICODE_IS_SURROGATE(character))
        return (size_t)snprintf(bytes, LONGEST_CHARACTER, "\\u%04x", (unsigned)character);
    size_t trailing = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t i = trailing; i > 0; i--, character >>= 6)
        bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(leads[trailing] | character);
    return trailing + 1;
}

/* As much as fits, in UTF-8; returns its length. */
static size_t encode(char *buffer, size_t size, PyObject *string) {
    size_t length = 0;
    for (Py_ssize_t i = 0; i < PyUnicode_GET_LENGTH(string) && length + LONGEST_CHARACTER < size;
         i++)
        length += encode_character(buffer + length, PyUnicode_READ_CHAR(string, i));
    buffer[length] = '\0';
    return length;
}

static uintptr_t lasting_name(PyCodeObject *code, const char *suffix, int line) {
    char name[NAME_SIZE + 16];
    char file[FILE_SIZE];
    size_t length = encode(name, NAME_SIZE, code->co_qualname);
    snprintf(name + length, sizeof(name) - length, "%s", suffix);
    encode(file, sizeof(file), code->co_filename);
    return vmg_procedure(name, file, line > 0 ? (unsigned)line : 0);
}

/* Python gives a code object all registered slots at once, and later calls every one's destructor.
 * Other tools' destructors must not be called for code that only the hooks have touched. */
static bool attach_names(PyCodeObject *code, cpy_names *names) {
    PyInterpreterState *interpreter = PyThreadState_GetUnchecked()->interp;
    Py_ssize_t registered = interpreter->co_extra_user_count;
    bool was_allocating = cpy_self.is_allocating;
    interpreter->co_extra_user_count = CPY_NAMES_SLOT + 1;
    cpy_self.is_allocating = true;
    bool is_attached = PyUnstable_Code_SetExtra((PyObject *)code, CPY_NAMES_SLOT, names) == 0;
    cpy_self.is_allocating = was_allocating;
    interpreter->co_extra_user_count = registered;
    return is_attached;
}

static cpy_names *make_names(PyCodeObject *code) {
    cpy_prepare_code(code);
    cpy_names *names = calloc(1, sizeof(*names) + (size_t)Py_SIZE(code) * sizeof(*names->sites));
    if (!names)
        return NULL;
    names->procedure = lasting_name(code, "", code->co_firstlineno);
    if (attach_names(code, names))
        return names;
    free(names);
    return NULL;
}

cpy_names *cpy_name_code(PyCodeObject *code) {
    int saved_errno = errno;
#ifdef Py_GIL_DISABLED
    static PyMutex naming;
    PyMutex_Lock(&naming);
    cpy_names *names = cpy_known_names(code);
    names = names ? names : make_names(code);
    PyMutex_Unlock(&naming);
#else
    cpy_names *names = make_names(code);
#endif
    errno = saved_errno;
    return names;
}

uintptr_t cpy_name_site(PyCodeObject *code, int instruction) {
    char suffix[16];
    int offset = cpy_site_instruction(code, instruction) * (int)sizeof(_Py_CODEUNIT);
    snprintf(suffix, sizeof(suffix), "+%d", offset);
    return lasting_name(code, suffix, PyCode_Addr2Line(code, offset));
}
