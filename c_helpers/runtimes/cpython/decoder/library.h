/* The classes of the standard library and of NumPy, which no installed header declares. */
#ifndef VMGLASS_CPYTHON_LIBRARY_H
#define VMGLASS_CPYTHON_LIBRARY_H

#include "attributes.h"

#pragma GCC visibility push(hidden)

/* ---- recognition.c: what is the library's, and not a namesake ---- */

/* The class in C, and of this name, that `type` is laid out as, or 0. */
vmg_word cpy_c_base(vmg_reader *r, vmg_word type, const char *name);
/* Whether it is a function with this qualified name, of this module or package unless that is null.
 */
bool cpy_is_function_of(vmg_reader *r, vmg_word function, const char *module, const char *name);
vmg_word cpy_globals_of(vmg_reader *r, vmg_word function);
/* The str in a function's co_names that has this text, or 0. */
vmg_word cpy_name_used_by(vmg_reader *r, vmg_word function, const char *name);
/* The address of word `index` of an object, after its header. */
static inline vmg_word cpy_body(const vmg_reader *r, vmg_word object, vmg_word index) {
    return object + cpy_number(r, CPY_OBJECT_HEAD_SIZE) + cpy_words(r, index);
}
static inline vmg_word cpy_body_word(vmg_reader *r, vmg_word object, vmg_word index) {
    return vmg_get_word(r, cpy_body(r, object, index));
}

/* ---- library_fields.c ---- */

/* An instance's attribute; 0 if it has none, and CPY_COMPUTED if only code could tell. */
#define CPY_COMPUTED 1
vmg_word cpy_attribute(vmg_reader *r, vmg_word object, vmg_word name);
vmg_word cpy_attribute_called(vmg_reader *r, vmg_word object, const char *name);
/* What one of the library's getters gives; false if the entry is not one that is known. */
bool cpy_get_library_field(vmg_reader *r, const cpy_entry *entry, vmg_word object, vmg_slot *slot);

/* ---- deques.c ---- */

#define CPY_DEQUE "collections.deque"
cpy_contents cpy_open_deque(vmg_reader *r, vmg_word object);
bool cpy_next_in_deque(vmg_reader *r, cpy_contents *blocks, cpy_entry *entry);
/* -1 if it has none. */
long long cpy_deque_bound(vmg_reader *r, vmg_word object);

/* ---- dates.c ---- */

enum { CPY_YEAR, CPY_MONTH, CPY_DAY, CPY_HOUR, CPY_MINUTE, CPY_SECOND, CPY_MICROSECOND, CPY_FOLD };
typedef struct cpy_moment {
    uint32_t parts[CPY_FOLD + 1];
    vmg_word zone; /* or 0 */
} cpy_moment;

/* Of a date, a time, or a datetime, which has both. */
void cpy_read_moment(vmg_reader *r, vmg_word object, bool has_date, bool has_time,
                     cpy_moment *moment);

/* ---- arrays.c: NumPy ---- */

#define CPY_ARRAY "numpy.ndarray"
typedef struct cpy_dtype {
    vmg_word size;
    char kind;       /* as NumPy's `dtype.kind`; 0 if its elements cannot be shown */
    bool is_swapped; /* its byte order is not the machine's */
    uint8_t unit;    /* of time, from years to attoseconds; CPY_NO_UNIT if it is generic */
    uint32_t step;   /* how many of those */
} cpy_dtype;
#define CPY_NO_UNIT 14

typedef struct cpy_array {
    vmg_word data, lengths, strides, descriptor, base;
    vmg_word count; /* of its elements */
    unsigned axes;
    cpy_dtype type;
} cpy_array;

cpy_dtype cpy_read_dtype(vmg_reader *r, vmg_word descriptor);
void cpy_open_array(vmg_reader *r, vmg_word object, cpy_array *array);
vmg_word cpy_axis_length(vmg_reader *r, const cpy_array *array, unsigned axis);
/* Elements are numbered as `flat` gives them. */
vmg_word cpy_element_address(vmg_reader *r, const cpy_array *array, vmg_word number);
/* Child `number` of an array or of its shape; false past the last. */
bool cpy_array_child(vmg_reader *r, const vmg_slot *parent, vmg_word number, vmg_child *child);

/* The VMG_DECODED types of what is no object. The word is the array, and `where_high.at` the number
 * of an element. */
enum { CPY_ARRAY_ELEMENT = 8, CPY_ARRAY_INDEX, CPY_ARRAY_SHAPE };

#pragma GCC visibility pop

#endif
