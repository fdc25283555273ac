#include "vmglass_decoder.h"

static bool is_set(vmg_session *s, const vmg_slot *value) {
    vmg_word address;
    return vmg_same(vmg_object_kind(s, value, &address), "set");
}

static bool next_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    vmg_slot size, bytes;
    if (!is_set(s, cursor->parent))
        return vmg_described_child(s, cursor, child);
    if (!vmg_object_field(s, cursor->parent, "size", &size) ||
        !vmg_object_field(s, cursor->parent, "bytes", &bytes))
        return false;
    if (size.word > 1 << 20)
        return vmg_problem(s, size.where.at, "a set claims %llu bytes", size.word);
    vmg_reader reader = vmg_reading(s, "a set");
    for (vmg_word *next = &cursor->data[0]; *next < 8 * size.word && !reader.failed;) {
        vmg_word number = (*next)++;
        if (vmg_get_unsigned(&reader, bytes.word + number / 8, 1) >> number % 8 & 1) {
            child->kind = VMG_CHILD_ELEMENT;
            child->index = (long long)cursor->count;
            child->value.type = VMG_TYPE_UNSIGNED;
            child->value.word = number;
            return true;
        }
    }
    return false;
}

static bool print_value(vmg_session *s, const vmg_slot *value, vmg_text *text) {
    vmg_child child;
    if (!is_set(s, value))
        return false;
    vmg_print(text, "#{");
    for (vmg_children each = {.parent = value}; vmg_next_child(s, &each, &child);) {
        vmg_print(text, "%s", each.count > 1 ? " " : "");
        if (each.count > vmg_value_limits(s).elements) {
            vmg_print(text, "...");
            break;
        }
        vmg_print_slot(s, text, &child.value);
    }
    vmg_print(text, "}");
    return true;
}

static const vmg_decoder decoder = {
    .size = sizeof(vmg_decoder),
    .child = next_child,
    .value = print_value,
};
VMG_DECODER("textbook", decoder);
