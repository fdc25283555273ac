/* NumPy's arrays, dtypes and scalars. An array is one line with its elements in full, where `repr`
 * would pad and round them; it always has its shape and dtype. */
#include "repr_library.h"

static void write_shape(cpy_printer *p, const cpy_array *array) {
    cpy_put(p, "(");
    for (unsigned axis = 0; axis < array->axes; axis++)
        vmg_print(p->text, "%s%llu", axis ? ", " : "", cpy_axis_length(&p->r, array, axis));
    cpy_put(p, array->axes == 1 ? ",)" : ")");
}

static const char *word_for(char kind) {
    static const char words[][11] = {"bbool",    "iint",    "uuint",     "ffloat",
                                     "ccomplex", "Oobject", "Mdatetime", "mtimedelta"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (words[i][0] == kind)
            return words[i] + 1;
    return NULL;
}

static bool has_plain_name(const cpy_dtype *type) {
    return word_for(type->kind) && !type->is_swapped;
}

/* As `str` of a dtype: int64, datetime64[s], >f8, <U5 or |S3. */
static void write_dtype_name(cpy_printer *p, const cpy_dtype *type) {
    bool is_big = vmg_is_big_endian(p->r.session) != type->is_swapped;
    if (!has_plain_name(type))
        vmg_print(p->text, "%c%c%llu",
                  type->kind == 'S' ? '|'
                  : is_big          ? '>'
                                    : '<',
                  type->kind, type->size / (type->kind == 'U' ? 4 : 1));
    else if (type->kind == 'b' || type->kind == 'O')
        cpy_put(p, word_for(type->kind));
    else
        vmg_print(p->text, "%s%llu", word_for(type->kind), 8 * type->size);
    if (type->kind == 'm' || type->kind == 'M')
        cpy_write_time_unit(p, type);
}

/* How many of the innermost axes start again at this element. */
static unsigned axes_starting(vmg_reader *r, const cpy_array *array, vmg_word number) {
    unsigned count = 0;
    for (; count < array->axes; count++) {
        vmg_word length = cpy_axis_length(r, array, array->axes - 1 - count);
        if (!length || number % length)
            break;
        number /= length;
    }
    return count;
}

static void repeat(cpy_printer *p, const char *text, unsigned times) {
    while (times--)
        cpy_put(p, text);
}

static void write_elements(cpy_printer *p, const cpy_array *array) {
    unsigned open = 0;
    for (vmg_word i = 0; i < array->count; i++) {
        unsigned starting = axes_starting(&p->r, array, i);
        repeat(p, "]", i ? starting : 0);
        open -= i ? starting : 0;
        if (!cpy_begin_element(p, i))
            break;
        repeat(p, "[", starting);
        open += starting;
        cpy_write_element(p, &array->type, cpy_element_address(&p->r, array, i));
    }
    repeat(p, "]", open);
}

bool cpy_write_array(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    cpy_array array;
    cpy_open_array(r, object, &array);
    if (style->type == style->source)
        cpy_put(p, "array");
    else
        cpy_write_short_type_name(p, style->type);
    cpy_put(p, "(");
    if (array.count && array.type.kind && cpy_may_descend(p))
        write_elements(p, &array);
    else
        cpy_put(p, !array.count ? "[]" : array.type.kind ? "..." : "<elements not read>");
    cpy_put(p, ", shape=");
    write_shape(p, &array);
    cpy_put(p, ", dtype=");
    if (array.type.kind) {
        write_dtype_name(p, &array.type);
    } else {
        cpy_put(p, "<");
        cpy_write_type_name(p, cpy_get(r, array.descriptor, CPY_OBJECT_TYPE));
        cpy_put(p, ">");
    }
    cpy_put(p, ")");
    return true;
}

bool cpy_write_dtype(cpy_printer *p, vmg_word object, const cpy_style *style) {
    cpy_dtype type = cpy_read_dtype(&p->r, object);
    (void)style;
    if (!type.kind)
        return false;
    cpy_put(p, "dtype('");
    write_dtype_name(p, &type);
    cpy_put(p, "')");
    return true;
}

/* Those of numbers and truths, whose classes are named after their dtypes. */
static __attribute__((noinline)) cpy_dtype scalar_type(vmg_reader *r, vmg_word type) {
    char name[32];
    vmg_text text = VMG_TEXT(name);
    vmg_get_string(r, cpy_get(r, type, CPY_TYPE_NAME), &text);
    const char *own = vmg_after(name, "numpy.");
    if (own && vmg_after(own, "bool"))
        return (cpy_dtype){.kind = 'b', .size = 1};
    for (const char *kind = "iuf"; own && *kind; kind++) {
        const char *digits = vmg_after(own, word_for(*kind));
        long long bits;
        if (digits && vmg_parse_integer(digits, &bits) &&
            ((bits == 8 && *kind != 'f') || bits == 16 || bits == 32 || bits == 64))
            return (cpy_dtype){.kind = *kind, .size = (vmg_word)bits / 8};
    }
    return (cpy_dtype){0};
}

/* As NumPy 2 does; version 1 hides the type. */
bool cpy_write_array_scalar(cpy_printer *p, vmg_word object, const cpy_style *style) {
    cpy_dtype type = scalar_type(&p->r, style->source);
    if (!type.kind)
        return false;
    cpy_put(p, "np.");
    if (type.kind != 'b') {
        write_dtype_name(p, &type);
        cpy_put(p, "(");
    }
    cpy_write_element(p, &type, cpy_body(&p->r, object, 0));
    cpy_put(p, type.kind == 'b' ? "_" : ")");
    return true;
}

/* As it is typed between brackets. */
static void write_index(cpy_printer *p, const cpy_array *array, vmg_word number) {
    vmg_word span = array->count;
    cpy_put(p, array->axes ? "" : "()");
    for (unsigned axis = 0; axis < array->axes; axis++) {
        vmg_word length = cpy_axis_length(&p->r, array, axis);
        if (!cpy_require(&p->r, length && span >= length))
            return;
        span /= length;
        vmg_print(p->text, "%s%llu", axis ? ", " : "", number / span % length);
    }
}

void cpy_write_array_part(cpy_printer *p, vmg_word object) {
    vmg_word number = p->slot->where_high.at;
    cpy_array array;
    cpy_open_array(&p->r, object, &array);
    if (p->slot->type == VMG_TYPE_DECODED + CPY_ARRAY_SHAPE)
        write_shape(p, &array);
    else if (p->slot->type == VMG_TYPE_DECODED + CPY_ARRAY_INDEX)
        write_index(p, &array, number);
    else if (cpy_require(&p->r, array.type.kind && number < array.count))
        cpy_write_element(p, &array.type, cpy_element_address(&p->r, &array, number));
}
