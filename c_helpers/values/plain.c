/* Numbers, strings, labels and pointers as text. */
#include "values/values.h"

static void print_string(vmg_session *s, vmg_text *text, vmg_word address) {
    unsigned limit = vmg_value_limits(s).elements;
    vmg_word byte = 1;
    if (!address) {
        vmg_add(text, "null");
        return;
    }
    vmg_add(text, "\"");
    for (; !text->cut && vmg_read_unsigned(s, address, 1, &byte) && byte && limit;
         address++, limit--)
        vmg_print(text, byte == '"' || byte == '\\' ? "\\%c" : "%c", (char)byte);
    vmg_add(text, "\"");
    if (!vmg_fetch(s, address, 1, &byte))
        vmg_print(text, "<unreadable 0x%llx>", address);
    else if (byte)
        vmg_add(text, "...");
}

static uint64_t widen(uint32_t bits) {
    float narrow;
    copy_bytes(&narrow, &bits, sizeof narrow);
    double wide = narrow;
    uint64_t wide_bits;
    copy_bytes(&wide_bits, &wide, sizeof wide);
    return wide_bits;
}

static void print_pointer(vmg_session *s, vmg_text *text, const vmg_slot *slot) {
    vmg_segment segment;
    if (slot->zone && slot->word && vmg_segment_at(s, slot->zone, slot->word, &segment)) {
        vmg_print_in_segment(s, text, &segment, slot->word);
        return;
    }
    vmg_print_address(s, text, slot->word);
    if (slot->zone && slot->word)
        vmg_print(text, " <outside %s>", slot->zone);
}

void vmg_print_plainly(vmg_session *s, vmg_text *text, const vmg_slot *slot) {
    unsigned size = slot->where.size + slot->where_high.size;
    if (slot->type == VMG_TYPE_INTEGER)
        vmg_print(text, "%lld", vmg_sign_extend(slot->word, size));
    else if (slot->type == VMG_TYPE_UNSIGNED)
        vmg_print(text, "%llu", slot->word);
    else if (slot->type == VMG_TYPE_FLOAT)
        vmg_print_double(text, size == 4 ? widen((uint32_t)slot->word) : slot->word);
    else if (slot->type == VMG_TYPE_STRING)
        print_string(s, text, slot->word);
    else if (slot->type == VMG_TYPE_CODE)
        vmg_print_label(s, text, slot->word);
    else if (slot->type >= VMG_TYPE_POINTER && slot->type <= VMG_TYPE_SEGMENT_LIST)
        print_pointer(s, text, slot);
    else if (slot->type == VMG_TYPE_BOOLEAN)
        vmg_add(text, slot->word ? "true" : "false");
    else
        vmg_print(text, "0x%llx", slot->word);
}
