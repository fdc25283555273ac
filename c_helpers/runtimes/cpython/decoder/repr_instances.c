/* Classes, and instances with their attributes. */
#include "repr.h"

void cpy_write_type_name(cpy_printer *p, vmg_word type) {
    vmg_get_string(&p->r, cpy_get(&p->r, type, CPY_TYPE_NAME), p->text);
}

void cpy_write_short_type_name(cpy_printer *p, vmg_word type) {
    vmg_word name = cpy_get(&p->r, type, CPY_TYPE_NAME);
    vmg_word start = name;
    for (vmg_word at = name; at - start < p->text->capacity; at++) {
        vmg_word character = vmg_get_unsigned(&p->r, at, 1);
        if (!character)
            break;
        if (character == '.')
            start = at + 1;
    }
    vmg_get_string(&p->r, start, p->text);
}

static bool is_heap_type(vmg_reader *r, vmg_word type) {
    return cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE;
}

static void write_qualified_name(cpy_printer *p, vmg_word type) {
    vmg_reader *r = &p->r;
    vmg_word module = 0;
    if (is_heap_type(r, type))
        module = cpy_look_up(r, cpy_open_dict(r, cpy_get(r, type, CPY_TYPE_DICT)), "__module__");
    if (!cpy_is_instance(r, module, CPY_STR) || cpy_string_equals(r, module, "builtins")) {
        cpy_write_type_name(p, type);
        return;
    }
    cpy_append_string(r, p->text, module);
    cpy_put(p, ".");
    cpy_append_string(r, p->text, cpy_get(r, type, CPY_TYPE_QUALIFIED_NAME));
}

void cpy_write_type(cpy_printer *p, vmg_word object) {
    cpy_put(p, "<class '");
    write_qualified_name(p, object);
    cpy_put(p, "'>");
}

void cpy_write_identity(cpy_printer *p, vmg_word object) {
    cpy_put(p, "<");
    write_qualified_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    vmg_print(p->text, " object at 0x%llx>", object);
}

static bool begin_attribute(cpy_printer *p, unsigned *count) {
    if (!(*count)++) {
        cpy_put(p, " {");
        if (!cpy_may_descend(p)) {
            cpy_put(p, "...");
            return false;
        }
    }
    return cpy_begin_element(p, *count - 1);
}

/* The __slots__ that one class adds. Returns false when no more attributes may be written. */
static bool write_members(cpy_printer *p, vmg_word object, vmg_word type, unsigned *count) {
    vmg_reader *r = &p->r;
    vmg_word members = cpy_get_count(r, type, CPY_OBJECT_SIZE);
    vmg_word member = cpy_get(r, type, CPY_TYPE_MEMBERS);
    for (; member && members-- && !r->failed; member += cpy_number(r, CPY_MEMBER_STRIDE)) {
        if (cpy_get(r, member, CPY_MEMBER_TYPE) != CPY_OBJECT_MEMBER)
            continue;
        vmg_word value = vmg_get_word(r, object + cpy_get(r, member, CPY_MEMBER_OFFSET));
        if (!value)
            continue;
        if (!begin_attribute(p, count))
            return false;
        vmg_get_string(r, cpy_get(r, member, CPY_MEMBER_NAME), p->text);
        cpy_put(p, "=");
        p->write_part(p, value);
    }
    return true;
}

static __attribute__((noinline)) void write_dict_attributes(cpy_printer *p, vmg_word object,
                                                            unsigned *count) {
    cpy_dict dict = cpy_open_attributes(&p->r, object);
    cpy_entry entry;
    while (cpy_next_entry(&p->r, &dict, &entry) && begin_attribute(p, count)) {
        if (cpy_is_instance(&p->r, entry.key, CPY_STR))
            cpy_append_string(&p->r, p->text, entry.key);
        else
            p->write_part(p, entry.key);
        cpy_put(p, "=");
        p->write_part(p, entry.value);
    }
}

/* Out of line, like the last, so that each level of a value has only one of them on the stack. */
static __attribute__((noinline)) bool write_slots(cpy_printer *p, vmg_word object,
                                                  unsigned *count) {
    vmg_list bases = cpy_list(&p->r, cpy_get(&p->r, object, CPY_OBJECT_TYPE), CPY_TYPE_BASE);
    while (vmg_list_next(&bases) && is_heap_type(&p->r, bases.node))
        if (!write_members(p, object, bases.node, count))
            return false;
    return true;
}

void cpy_write_attributes(cpy_printer *p, vmg_word object) {
    unsigned count = 0;
    if (write_slots(p, object, &count))
        write_dict_attributes(p, object, &count);
    cpy_put(p, count ? "}" : "");
}
