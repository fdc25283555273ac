/* A word as text, by its type. */
#include "values/values.h"

enum { LARGE_VALUE = 8 << 20, DEFAULT_ELEMENTS = 200 };

void vmg_init_values(vmg_session *s, values_state *state) {
    s->values = state;
    clear_until(state, buffer);
}

vmg_text vmg_value_text(vmg_session *s) {
    if (!s->values->large_buffer && vmg_value_limits(s).elements > DEFAULT_ELEMENTS)
        s->values->large_buffer = vmg_scratch(s, LARGE_VALUE);
    return s->values->large_buffer ? vmg_text_over(s->values->large_buffer, LARGE_VALUE)
                                   : VMG_TEXT(s->values->buffer);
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

void vmg_print_slot(vmg_session *s, vmg_text *text, const vmg_slot *slot) {
    /* A stale word may point anywhere but into a zone, all of which must be readable. */
    vmg_word failed_reads = s->found.failed_reads;
    bool was_sound = !s->found.has_unreported_read;
    vmg_segment segment;
    if (slot->missing)
        vmg_print(text, "<%s>", slot->missing);
    else if (!vmg_is_value(slot))
        vmg_print_plainly(s, text, slot);
    else if (!(slot->type == VMG_TYPE_VALUE && print_by_runtime(s, text, slot->word)) &&
             !vmg_print_by_decoder(s, text, slot))
        vmg_print_described(s, text, slot);
    if (slot->flags & VMG_SLOT_IS_GUESS && was_sound && s->found.has_unreported_read &&
        !vmg_segment_at(s, NULL, s->found.unreported_read, &segment)) {
        s->found.has_unreported_read = false;
        s->found.failed_reads = failed_reads;
    }
    vmg_mark_cut(text);
}

void vmg_print_word(vmg_session *s, vmg_text *text, unsigned type, vmg_word word) {
    vmg_slot slot = {.type = type,
                     .word = word,
                     .where = {.size = type == VMG_TYPE_FLOAT ? 8
                                       : type == VMG_TYPE_VALUE && !vmg_has_tagged_values(s)
                                           ? (unsigned)vmg_value_size(s)
                                           : s->word_size}};
    vmg_print_slot(s, text, &slot);
}
