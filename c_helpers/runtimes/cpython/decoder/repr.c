/* Chooses how an object is written, and keeps to the limits. */
#include "repr.h"
#include "callbacks.h"
#include "threads.h"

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

void cpy_put(cpy_printer *p, const char *text) {
    vmg_append(p->text, text, vmg_length(text));
}

bool cpy_may_descend(const cpy_printer *p) {
    for (unsigned i = 0; i + 1 < p->depth; i++)
        if (p->path[i] == p->path[p->depth - 1])
            return false;
    return p->depth <= p->depth_limit;
}

bool cpy_begin_element(cpy_printer *p, vmg_word index) {
    if (p->r.failed || p->text->cut)
        return false;
    if (index)
        cpy_put(p, ", ");
    if (!p->elements) {
        cpy_put(p, "...");
        return false;
    }
    p->elements--;
    return true;
}

/* By name, which also serves descriptors that do not give this type. */
static __attribute__((noinline)) bool is_ordered_dict(vmg_reader *r, vmg_word type) {
    char name[32];
    vmg_text text = VMG_TEXT(name);
    return cpy_get(r, type, CPY_TYPE_BASE) == cpy_number(r, CPY_DICT) &&
           !(cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE) &&
           vmg_get_string(r, cpy_get(r, type, CPY_TYPE_NAME), &text) &&
           vmg_same(name, "collections.OrderedDict");
}

static cpy_writer *writer_of_type(vmg_reader *r, vmg_word type) {
    for (size_t i = 0; i < sizeof(writers) / sizeof(writers[0]); i++)
        if (type == cpy_number(r, writers[i].type))
            return writers[i].write;
    if (is_ordered_dict(r, type))
        return cpy_write_ordered_dict;
    return type == vmg_get_word(r, cpy_number(r, CPY_EXCEPTION_POINTER)) ? cpy_write_exception
                                                                         : NULL;
}

/* The writer of the built-in type that `type` derives from, and whether repr would use that. */
static __attribute__((noinline)) cpy_writer *inherited_writer(vmg_reader *r, vmg_word type,
                                                              bool *is_repr) {
    for (vmg_list bases = cpy_list(r, type, CPY_TYPE_BASE); vmg_list_next(&bases);) {
        cpy_writer *write = writer_of_type(r, bases.node);
        if (write) {
            *is_repr = write != cpy_write_ordered_dict &&
                       cpy_get(r, bases.node, CPY_TYPE_REPR) == cpy_get(r, type, CPY_TYPE_REPR);
            return write;
        }
    }
    return NULL;
}

/* A class's own __repr__ cannot be run, so its instances show what they are made of. */
static void write_live_object(cpy_printer *p, vmg_word object) {
    bool is_repr = false;
    cpy_writer *write = inherited_writer(&p->r, cpy_get(&p->r, object, CPY_OBJECT_TYPE), &is_repr);
    if (write && (is_repr || write == cpy_write_type)) {
        write(p, object);
        return;
    }
    cpy_write_identity(p, object);
    if (write) {
        cpy_put(p, " ");
        write(p, object);
    }
    cpy_write_attributes(p, object);
}

static const char *singleton_name(vmg_reader *r, vmg_word object) {
    for (size_t i = 0; i < sizeof(singletons) / sizeof(singletons[0]); i++)
        if (object == cpy_number(r, singletons[i].address))
            return singletons[i].name;
    return object ? NULL : "<NULL>";
}

/* Whether the interpreter changes an object of this type in several steps. */
static bool is_mutable(vmg_session *s, vmg_word object) {
    static const cpy_constant types[] = {CPY_LIST, CPY_DICT, CPY_SET, CPY_BYTEARRAY};
    vmg_reader r = vmg_probing(s);
    if (!cpy_is_object(&r, object))
        return false;
    for (size_t i = 0; i < sizeof(types) / sizeof(types[0]); i++)
        if (cpy_is_instance(&r, object, types[i]))
            return true;
    return cpy_get(&r, cpy_get(&r, object, CPY_OBJECT_TYPE), CPY_TYPE_DICT_OFFSET) != 0;
}

/* Memory that cannot be read is excused only by evidence that the change is under way. */
static bool may_be_changing(const cpy_printer *p, vmg_word object, bool was_unreadable) {
    vmg_session *s = p->r.session;
    vmg_word holder = p->depth ? p->path[p->depth - 1] : 0;
    if (!cpy_is_gil_held(s))
        return false;
    if (!holder && (p->is_guess || (p->is_internal && !was_unreadable)))
        return true;
    if (is_mutable(s, object) && (!was_unreadable || cpy_is_in_hand(s, object)))
        return true;
    return is_mutable(s, holder) &&
           (cpy_selected_holds_gil(s) ? cpy_is_in_hand(s, holder) : !was_unreadable);
}

static __attribute__((noinline)) void write_failure(cpy_printer *p, vmg_word object) {
    vmg_session *s = p->r.session;
    vmg_word failed_at = p->r.failed_at;
    bool is_unsettled = may_be_changing(p, object, failed_at != 0);
    if (is_unsettled)
        vmg_note(s, "an unsettled value is halfway through a change, or else is damaged");
    else if (failed_at)
        vmg_unreadable(s, failed_at, "a value");
    p->r = vmg_probing(s);
    vmg_word type = cpy_get(&p->r, object, CPY_OBJECT_TYPE);
    const char *verdict = p->r.failed ? "unreadable" : "no object";
    if (!cpy_is_instance(&p->r, type, CPY_TYPE) || object % vmg_word_size(s)) {
        vmg_print(p->text, "<%s at 0x%llx>", is_unsettled ? "unsettled value" : verdict, object);
        return;
    }
    cpy_put(p, is_unsettled ? "<unsettled " : cpy_is_live(&p->r, object) ? "<damaged " : "<freed ");
    cpy_write_type_name(p, type);
    vmg_print(p->text, " at 0x%llx>", object);
}

void cpy_write_object(cpy_printer *p, vmg_word object) {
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
        write_live_object(p, object);
    p->depth--;
    if (p->r.failed) {
        p->text->length = start;
        p->text->cut = false;
        write_failure(p, object);
    }
    p->r = vmg_probing(p->r.session);
}

bool cpy_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    vmg_limits limits = vmg_value_limits(s);
    cpy_printer p = {.r = vmg_probing(s), .text = text, .elements = limits.elements};
    p.is_guess = slot->flags & VMG_SLOT_IS_GUESS;
    p.is_internal = slot->type != VMG_TYPE_VALUE;
    p.depth_limit = limits.depth < CPY_GREATEST_DEPTH ? limits.depth : CPY_GREATEST_DEPTH;
    if (!slot->word && slot->type == VMG_TYPE_VALUE && slot->flags & VMG_SLOT_IS_REFERENCE)
        cpy_put(&p, "<unbound>");
    else
        cpy_write_object(&p, slot->word);
    return true;
}
