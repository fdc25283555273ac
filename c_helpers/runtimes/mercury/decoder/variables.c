/* The live variables of a frame, from the layout of its label or of its event. */
#include "terms.h"

enum { SHORT_COUNT_BITS = 10, SHORT_PLACE_BITS = 2, UNKNOWN_PLACE = 17 };
enum { MOST_VARIABLES = 1024, LAST_OWN_SLOT = 1023 };
/* The kinds of name that the compiler abbreviates. */
enum { STATE, TYPE_CONSTRUCTOR, TYPE, BASE_DICTIONARY, DICTIONARY, CONSTANT, NAME_KINDS };

typedef struct live_set {
    vmg_reader reader;
    vmg_word layout;
    vmg_word trace;
    vmg_word count;
    vmg_word long_count; /* these come first */
    vmg_word own_kind;   /* of the places that are in the frame */
    vmg_word own_count;
    mercury_scope scope;
} live_set;

static vmg_word layout_of_frame(vmg_session *s, const vmg_frame *frame) {
    if (!mercury_has(s, MERCURY_HAS_RECORDS) || frame->layout >= 0 ||
        (frame->data[0] != MERCURY_DET && frame->data[0] != MERCURY_ORDINARY))
        return 0;
    vmg_word label = frame->data[MERCURY_RESUMES_AT];
    return label ? mercury_layout_at(s, label) : frame->data[MERCURY_EVENT_LAYOUT];
}

static bool find_live_set(vmg_session *s, const vmg_frame *frame, live_set *set) {
    *set = (live_set){vmg_reading(s, "a layout's variables"), .layout = layout_of_frame(s, frame)};
    if (!set->layout)
        return false;
    vmg_reader *reader = &set->reader;
    long long counts =
        mercury_field_number(reader, set->layout, MERCURY_LABEL_COUNTS, vmg_word_size(s));
    if (counts < 0)
        return false;
    set->long_count = (vmg_word)counts >> SHORT_COUNT_BITS;
    set->count = set->long_count + (vmg_word)counts % (1 << SHORT_COUNT_BITS);
    if (set->count &&
        !mercury_within(reader, set->layout, set->count, MOST_VARIABLES, "live variables"))
        return false;
    bool is_det = frame->data[0] == MERCURY_DET;
    set->own_kind = is_det ? MERCURY_IN_STACKVAR : MERCURY_IN_FRAMEVAR;
    set->own_count = (frame->high - frame->low) / vmg_word_size(s) -
                     (is_det ? 0 : vmg_constant(s, MERCURY_FIXED_SIZE));
    set->trace = mercury_trace_of(reader, mercury_element(reader, set->layout, 0));
    set->scope = (mercury_scope){
        frame->data[MERCURY_EVENT_LAYOUT] ? MERCURY_AT_EVENT : MERCURY_IN_FRAME, frame->address,
        set->count ? mercury_field_word(reader, set->layout, MERCURY_LABEL_TYPE_PLACES) : 0, 0};
    return !reader->failed;
}

static vmg_word place_of_variable(live_set *set, vmg_word index) {
    static const unsigned char kinds[] = {MERCURY_IN_R, MERCURY_IN_STACKVAR, MERCURY_IN_FRAMEVAR,
                                          UNKNOWN_PLACE};
    vmg_reader *reader = &set->reader;
    if (index < set->long_count)
        return mercury_element(
            reader, mercury_field_word(reader, set->layout, MERCURY_LABEL_LONG_PLACES), index);
    vmg_word places = mercury_field_word(reader, set->layout, MERCURY_LABEL_SHORT_PLACES);
    vmg_word place = vmg_get_unsigned(reader, places + index - set->long_count, 1);
    return place >> SHORT_PLACE_BITS << MERCURY_PLACE_BITS | kinds[place % sizeof kinds];
}

static vmg_word name_code(live_set *set, vmg_word number) {
    vmg_reader *reader = &set->reader;
    if (!set->trace || !number ||
        number > (uint16_t)mercury_field_number(reader, set->trace, MERCURY_TRACE_NAME_COUNT, 2))
        return 0;
    return vmg_get_unsigned(
        reader, mercury_field_word(reader, set->trace, MERCURY_TRACE_NAMES) + 4 * (number - 1), 4);
}

static vmg_word name_kind(vmg_word code) {
    return code % 2 ? code / 2 % 32 : NAME_KINDS;
}

static unsigned role_of_variable(live_set *set, vmg_word number) {
    vmg_reader *reader = &set->reader;
    vmg_word kind = name_kind(name_code(set, number));
    if (kind != STATE && kind != DICTIONARY && kind < NAME_KINDS)
        return VMG_SAVED;
    vmg_word head = set->trace ? mercury_field_word(reader, set->trace, MERCURY_TRACE_HEAD) : 0;
    long long count =
        head ? mercury_field_number(reader, set->trace, MERCURY_TRACE_HEAD_COUNT, 2) : 0;
    for (long long i = 0; number && i < count && i < MOST_VARIABLES; i++)
        if (vmg_get_unsigned(reader, head + 2 * (vmg_word)i, 2) == number)
            return VMG_ARGUMENT;
    return VMG_PLAIN;
}

/* The variable's number goes with the slot, for its name. */
static void describe_live(live_set *set, const vmg_frame *frame, vmg_word index, vmg_slot *slot) {
    vmg_reader *reader = &set->reader;
    vmg_word numbers = mercury_field_word(reader, set->layout, MERCURY_LABEL_NUMBERS);
    vmg_word types = mercury_field_word(reader, set->layout, MERCURY_LABEL_TYPES);
    vmg_word description = mercury_element(reader, types, index);
    slot->where_high.level =
        numbers ? (unsigned)vmg_get_unsigned(reader, numbers + 2 * index, 2) : 0;
    slot->role = role_of_variable(set, slot->where_high.level);
    if (frame->flags & VMG_FRAME_IS_GUESS)
        slot->flags |= VMG_SLOT_IS_GUESS;
    vmg_reader of_type = mercury_term_reader(reader->session, slot);
    mercury_give_type(slot, mercury_type_in(&of_type, &set->scope, description));
}

void mercury_describe_variable(vmg_session *s, const vmg_frame *frame, unsigned number,
                               vmg_slot *slot) {
    live_set set;
    if (!find_live_set(s, frame, &set))
        return;
    vmg_word place = (vmg_word)number << MERCURY_PLACE_BITS | set.own_kind;
    slot->role = VMG_SAVED;
    for (vmg_word i = 0; i < set.count && number <= LAST_OWN_SLOT; i++) {
        if (place_of_variable(&set, i) == place) {
            describe_live(&set, frame, i, slot);
            return;
        }
    }
}

/* A return's layout includes the callee's results, in registers that do not hold them yet. */
bool mercury_other_variable(vmg_session *s, const vmg_frame *frame, unsigned index,
                            vmg_slot *slot) {
    live_set set;
    unsigned char is_taken[LAST_OWN_SLOT / 8 + 1] = {0};
    if (!find_live_set(s, frame, &set))
        return false;
    for (vmg_word i = 0; i < set.count && !set.reader.failed; i++) {
        vmg_word place = place_of_variable(&set, i);
        vmg_word kind = place % (1 << MERCURY_PLACE_BITS);
        vmg_word number = place >> MERCURY_PLACE_BITS;
        if (kind == set.own_kind && number > set.own_count)
            return vmg_problem(s, set.layout, "a layout puts a variable outside its frame");
        if (kind == set.own_kind && number <= LAST_OWN_SLOT &&
            !(is_taken[number / 8] >> number % 8 & 1)) {
            is_taken[number / 8] |= (unsigned char)(1 << number % 8);
            continue;
        }
        if ((kind == MERCURY_IN_R && set.scope.kind != MERCURY_AT_EVENT) || index--)
            continue;
        bool is_other_stack = kind == MERCURY_IN_STACKVAR + MERCURY_IN_FRAMEVAR - set.own_kind;
        if (is_other_stack || !mercury_load_place(&set.reader, &set.scope, place, slot)) {
            vmg_text name = VMG_TEXT(slot->name);
            vmg_print(&name, "variable%llu", i + 1);
            slot->missing = "in a place that is not read";
        }
        describe_live(&set, frame, i, slot);
        return true;
    }
    return false;
}

void mercury_slot_variable(vmg_session *s, const vmg_frame *frame, const vmg_slot *slot,
                           vmg_text *name) {
    live_set set;
    if (slot->type != VMG_TYPE_DECODED + MERCURY_TERM || !find_live_set(s, frame, &set))
        return;
    vmg_word code = name_code(&set, slot->where_high.level);
    vmg_word kind = name_kind(code);
    vmg_word offset = code >> (code % 2 ? 16 : 1);
    vmg_word version = code % 2 ? (code >> 6) % 1024 : 0;
    vmg_word module = mercury_member(&set.reader, set.trace, MERCURY_TRACE_MODULE);
    if (!code || (code % 2 && kind != STATE && kind != DICTIONARY) ||
        offset >= mercury_member(&set.reader, module, MERCURY_MODULE_STRINGS_SIZE))
        return;
    if (code % 2)
        vmg_print(name, kind == STATE ? "STATE_VARIABLE_" : "TypeClassInfo_for_");
    vmg_get_string(&set.reader,
                   mercury_member(&set.reader, module, MERCURY_MODULE_STRINGS) + offset, name);
    if (kind == STATE && version)
        vmg_print(name, "_%llu", version - 1);
}
