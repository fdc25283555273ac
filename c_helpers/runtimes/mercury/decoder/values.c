/* Shows words. Mercury's carry no type, so one that no layout describes is shown as what it points
 * to, if anything, and otherwise as a number. */
#include "terms.h"

enum { SMALLEST_ADDRESS = 1 << 16, COUNTER_SIZE = 4 };

/* The collector's bounds have holes, but reading to find them could grow a mapping. */
static bool in_collected_heap(vmg_session *s, vmg_word address) {
    return address >= mercury_variable(s, MERCURY_GC_LOW) &&
           address < mercury_variable(s, MERCURY_GC_HIGH) && !vmg_is_code(s, address);
}

static bool print_pointer(vmg_session *s, vmg_word word, vmg_text *text) {
    vmg_word tag = word & ((1U << (vmg_constant(s, MERCURY_TAG_BITS) & 7)) - 1);
    vmg_word cell = word - tag;
    vmg_segment segment;
    if (vmg_segment_at(s, NULL, cell, &segment))
        vmg_print_address(s, text, cell);
    else if (in_collected_heap(s, cell))
        vmg_print(text, "gc heap 0x%llx", cell);
    else
        return false;
    if (tag)
        vmg_print(text, " (tag %llu)", tag);
    return true;
}

static void print_untyped(vmg_session *s, vmg_word word, vmg_text *text) {
    long long number = vmg_word_size(s) == 4 ? (int32_t)word : (long long)word;
    if (word >= SMALLEST_ADDRESS && print_pointer(s, word, text))
        return;
    if (word >= SMALLEST_ADDRESS && vmg_is_code(s, word) &&
        (mercury_class_at(s, word) & MERCURY_IS_CODE))
        vmg_print_word(s, text, VMG_TYPE_CODE, word);
    else if (number >= INT32_MIN && number <= INT32_MAX)
        vmg_print(text, "%lld", number);
    else
        vmg_print(text, "0x%llx", word);
}

static void print_callee(vmg_session *s, vmg_word proc_dynamic, vmg_text *text) {
    vmg_reader reader = vmg_reading(s, "a call site's callee");
    mercury_name name;
    if (!proc_dynamic)
        vmg_print(text, "none");
    else if (mercury_layout_name(s, mercury_element(&reader, proc_dynamic, 0), &name))
        vmg_print(text, "%s", name.procedure);
    else
        vmg_print(text, "unknown (0x%llx)", proc_dynamic);
}

/* The profiler does not count calls. Each call or redo ends in an exit, a failure or an exception,
 * which gives the calls that are not still active. */
static void print_finished_calls(vmg_session *s, vmg_word counters, vmg_text *text) {
    enum { EXITS, FAILS, REDOS, EXCEPTIONS, COUNTERS };
    vmg_reader reader = vmg_reading(s, "a call site's counters");
    long long calls = 0;
    for (vmg_word i = EXITS; i < COUNTERS; i++) {
        vmg_word count = vmg_get_unsigned(&reader, counters + i * COUNTER_SIZE, COUNTER_SIZE);
        calls += i == REDOS ? -(long long)count : (long long)count;
    }
    if (reader.failed)
        vmg_print(text, "unknown");
    else
        vmg_print(text, "%lld + active", calls);
}

bool mercury_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    if (slot->type == VMG_TYPE_DECODED + MERCURY_TERM)
        mercury_print_term(s, slot, text);
    else if (slot->type == VMG_TYPE_DECODED + MERCURY_CALLEE)
        print_callee(s, slot->word, text);
    else if (slot->type == VMG_TYPE_DECODED + MERCURY_FINISHED_CALLS)
        print_finished_calls(s, slot->where.at, text);
    else
        print_untyped(s, slot->word, text);
    return true;
}
