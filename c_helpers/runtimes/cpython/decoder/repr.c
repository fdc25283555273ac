/* Chooses how an object is written. */
#include "callbacks.h"
#include "repr_library.h"

static const struct {
    cpy_constant address;
    const char *name;
} singletons[] = {
    {CPY_NONE, "None"},
    {CPY_TRUE, "True"},
    {CPY_FALSE, "False"},
    {CPY_ELLIPSIS, "Ellipsis"},
    {CPY_NOT_IMPLEMENTED, "NotImplemented"},
};

static const struct {
    cpy_constant type;
    cpy_writer *write;
} writers[] = {
    {CPY_INT, cpy_write_int},
    {CPY_STR, cpy_write_str},
    {CPY_FLOAT, cpy_write_float},
    {CPY_TUPLE, cpy_write_tuple},
    {CPY_LIST, cpy_write_list},
    {CPY_DICT, cpy_write_dict},
    {CPY_FROZENDICT, cpy_write_set}, /* which names the type, and braces any contents */
    {CPY_SET, cpy_write_set},
    {CPY_FROZENSET, cpy_write_set},
    {CPY_BYTES, cpy_write_bytes},
    {CPY_BYTEARRAY, cpy_write_bytearray},
    {CPY_COMPLEX, cpy_write_complex},
    {CPY_RANGE, cpy_write_range},
    {CPY_SLICE, cpy_write_slice},
    {CPY_TYPE, cpy_write_type},
    {CPY_FUNCTION, cpy_write_function},
    {CPY_METHOD, cpy_write_method},
    {CPY_BUILTIN, cpy_write_builtin},
    {CPY_GENERATOR, cpy_write_generator},
    {CPY_COROUTINE, cpy_write_generator},
    {CPY_ASYNC_GENERATOR, cpy_write_generator},
    {CPY_CODE, cpy_write_code},
    {CPY_CELL, cpy_write_cell},
    {CPY_MODULE, cpy_write_module},
};

static cpy_writer *writer_of_type(vmg_reader *r, vmg_word type) {
    for (size_t i = 0; i < sizeof(writers) / sizeof(writers[0]); i++)
        if (type == cpy_number(r, writers[i].type))
            return writers[i].write;
    return cpy_is_base_exception(r, type) ? cpy_write_exception : NULL;
}

/* The writer of the built-in type that `type` derives from, and whether repr would use that. */
static __attribute__((noinline)) cpy_writer *inherited_writer(vmg_reader *r, vmg_word type,
                                                              bool *is_repr) {
    for (vmg_list bases = cpy_list(r, type, CPY_TYPE_BASE); vmg_list_next(&bases);) {
        cpy_writer *write = writer_of_type(r, bases.node);
        if (write) {
            *is_repr = cpy_get(r, bases.node, CPY_TYPE_REPR) == cpy_get(r, type, CPY_TYPE_REPR);
            return write;
        }
    }
    return NULL;
}

static bool write_in_style(cpy_printer *p, vmg_word object, bool as_repr) {
    const cpy_style *style = cpy_style_of(p, object);
    return style->write && style->is_repr == as_repr && style->write(p, object, style);
}

/* Any other __repr__ cannot be run, so its instances show what they are made of. */
static void write_live_object(cpy_printer *p, vmg_word object) {
    bool is_repr = false;
    cpy_writer *write = inherited_writer(&p->r, cpy_get(&p->r, object, CPY_OBJECT_TYPE), &is_repr);
    if (!is_repr && write_in_style(p, object, true))
        return;
    if (write && (is_repr || write == cpy_write_type)) {
        write(p, object);
        return;
    }
    cpy_write_identity(p, object);
    size_t end = p->text->length;
    cpy_put(p, " ");
    if (write)
        write(p, object);
    else if (!write_in_style(p, object, false))
        p->text->data[p->text->length = end] = '\0';
    cpy_write_attributes(p, object);
}

static const char *singleton_name(vmg_reader *r, vmg_word object) {
    for (size_t i = 0; i < sizeof(singletons) / sizeof(singletons[0]); i++)
        if (object == cpy_number(r, singletons[i].address))
            return singletons[i].name;
    return object ? NULL : "<NULL>";
}

static void write_object(cpy_printer *p, vmg_word object) {
    if (p->r.failed)
        return;
    const char *name = p->depth > CPY_GREATEST_DEPTH ? "..." : singleton_name(&p->r, object);
    if (name) {
        cpy_put(p, name);
        return;
    }
    size_t start = p->text->length;
    p->path[p->depth++] = object;
    if (cpy_require(&p->r, cpy_is_object(&p->r, object)))
        (p->depth == 1 ? p->write_outermost : write_live_object)(p, object);
    p->depth--;
    if (p->r.failed) {
        p->text->length = start;
        p->text->cut = false;
        cpy_write_failure(p, object);
    }
    p->r = vmg_probing(p->r.session);
}

static cpy_writer *outermost_writer(unsigned decoded_type) {
    switch (decoded_type) {
    case CPY_UNMADE_DICT:
        return cpy_write_unmade_dict;
    case CPY_UNMADE_METHOD:
        return cpy_write_unmade_method;
    case CPY_ARRAY_ELEMENT:
    case CPY_ARRAY_INDEX:
    case CPY_ARRAY_SHAPE:
        return cpy_write_array_part;
    default:
        return write_live_object;
    }
}

void cpy_write_value(vmg_session *s, const vmg_slot *slot, vmg_limits limits, vmg_text *text) {
    cpy_printer p = {
        .r = vmg_probing(s), .write_part = write_object, .text = text, .elements = limits.elements};
    p.is_guess = slot->flags & VMG_SLOT_IS_GUESS;
    p.is_internal = slot->type == VMG_TYPE_DECODED + CPY_INTERNAL_REFERENCE;
    p.slot = slot;
    p.write_outermost = outermost_writer(slot->type - VMG_TYPE_DECODED);
    p.depth_limit = limits.depth < CPY_GREATEST_DEPTH ? limits.depth : CPY_GREATEST_DEPTH;
    vmg_word object = cpy_untag(&p.r, slot->word); /* a watch gives a frame's word as it is */
    if (cpy_is_tagged_integer(&p.r, slot->word))
        object = slot->word;
    if (!object && slot->type == VMG_TYPE_VALUE && slot->flags & VMG_SLOT_IS_REFERENCE)
        cpy_put(&p, "<unbound>");
    else
        write_object(&p, object);
}

bool cpy_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    cpy_write_value(s, slot, vmg_value_limits(s), text);
    return true;
}
