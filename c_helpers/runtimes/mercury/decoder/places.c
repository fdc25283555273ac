/* Fetches the value at an MR_LongLval. */
#include "terms.h"

enum { IN_DICTIONARY = 15, DICTIONARY_INDEX_BITS = 6, CONSTANT_ALIGNMENT = 4 };
enum { LAST_NAMED_REGISTER = 5, LAST_REGISTER = 32, CLOSURE_COUNT = 2 };

vmg_word mercury_class_parameter(vmg_reader *reader, vmg_word dictionary, vmg_word index) {
    vmg_word extra = mercury_element(reader, mercury_element(reader, dictionary, 0), 0);
    return mercury_element(reader, dictionary, extra + index);
}

static bool load_register(vmg_session *s, vmg_word number, vmg_slot *slot) {
    const vmg_slot *known =
        vmg_register_named(s, number <= LAST_NAMED_REGISTER ? slot->name : "maxfr");
    if (!known || number > LAST_REGISTER) {
        slot->missing = "in a register that is not read";
    } else if (mercury_debugger_is_running(s)) {
        slot->missing = "put aside by mdb";
    } else if (number > LAST_NAMED_REGISTER) {
        vmg_load_slot(s, slot, known->where.at + mercury_words(s, number - LAST_NAMED_REGISTER),
                      vmg_word_size(s));
    } else {
        slot->word = known->word;
        slot->where = known->where;
        slot->missing = known->missing;
        slot->flags |= known->flags;
    }
    return true;
}

static bool load_directly(vmg_reader *reader, const mercury_scope *scope, vmg_word place,
                          vmg_slot *slot) {
    vmg_session *s = reader->session;
    vmg_word kind = place % (1 << MERCURY_PLACE_BITS);
    vmg_word number = place >> MERCURY_PLACE_BITS;
    vmg_text name = VMG_TEXT(slot->name);
    if (place % CONSTANT_ALIGNMENT == 0) {
        vmg_print(&name, "constant");
        slot->word = mercury_element(reader, place, 0);
        slot->where = (vmg_location){.storage = VMG_IN_CONSTANT, .size = vmg_word_size(s)};
        return place && !reader->failed;
    }
    if (scope->kind == MERCURY_IN_CLOSURE) {
        if (kind != MERCURY_IN_R || !number ||
            number > mercury_element(reader, scope->owner, CLOSURE_COUNT) % 0x10000)
            return false;
        slot->word = mercury_element(reader, scope->owner, CLOSURE_COUNT + number);
        return !reader->failed;
    }
    if (kind == MERCURY_IN_R) {
        vmg_print(&name, "r%llu", number);
        return number && scope->kind == MERCURY_AT_EVENT && load_register(s, number, slot);
    }
    if (!number || (kind != MERCURY_IN_STACKVAR && kind != MERCURY_IN_FRAMEVAR))
        return false;
    vmg_word below =
        number - 1 + (kind == MERCURY_IN_FRAMEVAR ? vmg_constant(s, MERCURY_FIXED_SIZE) : 0);
    vmg_print(&name, "%svar%llu", kind == MERCURY_IN_FRAMEVAR ? "frame" : "stack", number);
    vmg_load_slot(s, slot, scope->owner - mercury_words(s, below), vmg_word_size(s));
    return true;
}

bool mercury_load_place(vmg_reader *reader, const mercury_scope *scope, vmg_word place,
                        vmg_slot *slot) {
    if (place % (1 << MERCURY_PLACE_BITS) != IN_DICTIONARY)
        return load_directly(reader, scope, place, slot);
    vmg_word number = place >> MERCURY_PLACE_BITS;
    if (!load_directly(reader, scope, number >> DICTIONARY_INDEX_BITS, slot) || slot->missing)
        return false;
    slot->word = mercury_class_parameter(reader, slot->word, number % (1 << DICTIONARY_INDEX_BITS));
    slot->where = (vmg_location){.size = vmg_word_size(reader->session)};
    return !reader->failed;
}
