/* From what a user types to the word that a slot may be given. */
#include "values/values.h"

static bool is_writable(vmg_session *s, const vmg_slot *slot, const vmg_location *where) {
    if (where->storage == VMG_IN_CONSTANT)
        return vmg_refuse(s, "%s is a constant here: it has no place to be written.", slot->name);
    if (where->storage == VMG_IS_DEAD)
        return vmg_refuse(s, "%s is dead here: the code will not read it again.", slot->name);
    if (where->storage == VMG_NOWHERE || !where->size || where->size > 8)
        return vmg_refuse(s, "Where %s is kept is not known here.", slot->name);
    if (slot->flags & VMG_SLOT_IS_READ_ONLY)
        return vmg_refuse(s, "%s is shown in a computed form, and cannot be written.", slot->name);
    return true;
}

static bool encode_integer(vmg_session *s, const vmg_slot *slot, unsigned size, bool is_signed,
                           bool either, vmg_word *word) {
    const vmg_request *request = s->request;
    if (!vmg_wants(s, VMG_HAS_WORD))
        return vmg_refuse(s, "%s needs an integer of at most 64 bits, and \"%s\" is not one.",
                          slot->name, request->text);
    bool negative = vmg_wants(s, VMG_WORD_IS_NEGATIVE);
    vmg_word mask = ~0ULL >> (64 - 8 * size);
    bool fits_signed = negative ? ~request->word <= mask / 2 : request->word <= mask / 2;
    bool fits_unsigned = !negative && request->word <= mask;
    *word = request->word & mask;
    return (either      ? fits_signed || fits_unsigned
            : is_signed ? fits_signed
                        : fits_unsigned) ||
           vmg_refuse(s, "%s does not fit in %s, which has %u %sbits.", request->text, slot->name,
                      8 * size,
                      either      ? ""
                      : is_signed ? "signed "
                                  : "unsigned ");
}

static bool encode_real(vmg_session *s, const vmg_slot *slot, unsigned size, vmg_word *word) {
    *word = size == 4 ? s->request->real32 : s->request->real;
    if (!vmg_wants(s, VMG_HAS_REAL))
        return vmg_refuse(s, "%s needs a number, and \"%s\" is not one.", slot->name,
                          s->request->text);
    return size != 4 || *word <= 0xffffffff ||
           vmg_refuse(s, "%s does not fit in %s, which is a float.", s->request->text, slot->name);
}

static bool encode_label(vmg_session *s, const vmg_slot *slot, unsigned size, vmg_word *word) {
    candidates found = {.count = 0};
    vmg_find_labels(s, s->request->text, &found);
    *word = found.count ? found.address[0] : 0;
    if (found.count > 1)
        return vmg_refuse(s, "\"%s\" is ambiguous. `vm label` lists what it may mean.",
                          s->request->text);
    if (!found.count && !encode_integer(s, slot, size, false, false, word))
        return false;
    return vmg_label_kind_at(s, *word) != VMG_LABEL_UNKNOWN ||
           vmg_refuse(s, "0x%llx is not a label. `vm set -raw` writes it anyway.", *word);
}

static bool encode_value(vmg_session *s, const vmg_slot *slot, vmg_word *word) {
    const char *typed = s->request->text;
    if (s->machine->decoder.encode ? s->machine->decoder.encode(s, slot, typed, word)
        : s->described->first[VMG_ITEM_VALUE_KIND]
            ? vmg_encode_described(s, slot, word)
            : slot->type != VMG_TYPE_OBJECT && vmg_encode_tagged(s, typed, word))
        return true;
    vmg_refuse(s, "Cannot build the value %s safely.", typed);
    vmg_text refusal = {s->found.refusal, vmg_length(s->found.refusal), sizeof s->found.refusal,
                        false};
    vmg_print(&refusal, " `vm set -raw %s = WORD` writes a raw word.", slot->name);
    return false;
}

static bool encode(vmg_session *s, const vmg_slot *slot, vmg_word *word) {
    unsigned size = slot->where.size + (slot->type == VMG_TYPE_TAGGED ? 0 : slot->where_high.size);
    vmg_segment segment;
    if (size > 8)
        return vmg_refuse(s, "%s is wider than 64 bits.", slot->name);
    if (vmg_wants(s, VMG_RAW_WORD) || slot->type == VMG_TYPE_RAW)
        return encode_integer(s, slot, size, false, true, word);
    if (slot->type == VMG_TYPE_FLOAT)
        return encode_real(s, slot, size, word);
    if (slot->type == VMG_TYPE_CODE)
        return encode_label(s, slot, size, word);
    if (vmg_is_value(slot))
        return encode_value(s, slot, word) &&
               (size == 8 || !(*word >> 8 * size) ||
                vmg_refuse(s, "%s does not fit in %s.", s->request->text, slot->name));
    return encode_integer(s, slot, size, slot->type == VMG_TYPE_INTEGER, false, word) &&
           (!slot->zone || !*word || vmg_segment_at(s, slot->zone, *word, &segment) ||
            vmg_refuse(s, "0x%llx is outside zone %s. `vm set -raw` writes it anyway.", *word,
                       slot->zone));
}

bool vmg_encode_for(vmg_session *s, const vmg_slot *slot, vmg_word words[2]) {
    words[0] = words[1] = 0;
    /* A raw word replaces the payload alone. */
    if (slot->type == VMG_TYPE_TAGGED)
        vmg_value_at(s, &slot->where_high, &words[1]);
    if (!is_writable(s, slot, &slot->where) ||
        (slot->where_high.size && !is_writable(s, slot, &slot->where_high)) ||
        !encode(s, slot, words))
        return false;
    if (slot->type != VMG_TYPE_TAGGED && slot->where_high.size)
        words[1] = words[0] >> 8 * slot->where.size;
    return true;
}
