/* A word as text, by its type. */
#include "values/values.h"

enum { LARGE_VALUE = 8 << 20, DEFAULT_ELEMENTS = 200 };

void vmg_init_values(vmg_session *s, values_state *state) {
    s->values = state;
    state->large_buffer = NULL;
}

vmg_text vmg_value_text(vmg_session *s) {
    if (!s->values->large_buffer && vmg_value_limits(s).elements > DEFAULT_ELEMENTS)
        s->values->large_buffer = vmg_scratch(s, LARGE_VALUE);
    return s->values->large_buffer ? vmg_text_over(s->values->large_buffer, LARGE_VALUE)
                                   : VMG_TEXT(s->values->buffer);
}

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

static bool print_by_runtime(vmg_session *s, vmg_text *text, vmg_word word) {
    const record *entry = s->environment->may_call_printers
                              ? vmg_record_of(s, VMG_RECORD_PRINTER, s->described->record->name, 0)
                              : NULL;
    if (!entry || !vmg_is_code(s, entry->payload))
        return false;
    char *buffer = text->data + text->length;
    size_t room = text->capacity - text->length;
    ((void (*)(uintptr_t, char *, size_t))(uintptr_t)entry->payload)((uintptr_t)word, buffer, room);
    buffer[room - 1] = '\0';
    text->length += vmg_length(buffer);
    return true;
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

void vmg_print_slot(vmg_session *s, vmg_text *text, const vmg_slot *slot) {
    unsigned size = slot->where.size + slot->where_high.size;
    /* A stale word may point anywhere but into a zone, all of which must be readable. */
    vmg_word failed_reads = s->found.failed_reads;
    bool was_sound = !s->found.has_unreported_read;
    vmg_segment segment;
    if (slot->missing)
        vmg_print(text, "<%s>", slot->missing);
    else if (slot->type == VMG_TYPE_INTEGER)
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
    else if (slot->type != VMG_TYPE_VALUE && slot->type < VMG_TYPE_DECODED)
        vmg_print(text, "0x%llx", slot->word);
    else if (!(slot->type == VMG_TYPE_VALUE && print_by_runtime(s, text, slot->word)) &&
             !(s->machine->decoder.value && s->machine->decoder.value(s, slot, text)))
        vmg_print_tagged(s, text, slot->word);
    if (slot->flags & VMG_SLOT_IS_GUESS && was_sound && s->found.has_unreported_read &&
        !vmg_segment_at(s, NULL, s->found.unreported_read, &segment)) {
        s->found.has_unreported_read = false;
        s->found.failed_reads = failed_reads;
    }
    vmg_mark_cut(text);
}

void vmg_print_word(vmg_session *s, vmg_text *text, unsigned type, vmg_word word) {
    vmg_slot slot = {
        .type = type, .word = word, .where = {.size = type == VMG_TYPE_FLOAT ? 8 : s->word_size}};
    vmg_print_slot(s, text, &slot);
}
