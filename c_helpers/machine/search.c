/* Goes through the words in which a runtime's state may be found. */
#include "machine/machine.h"

enum { SIGNAL_LEVELS = 32, GUARD_PAGES = 256 };
#define LONGEST_SEARCH (64ULL << 20)

typedef struct memory_search {
    bool (*see)(vmg_session *, const vmg_sighting *, void *);
    void *context;
    vmg_word thread_id;
} memory_search;

static bool is_readable(vmg_session *s, vmg_word address) {
    vmg_word word;
    return vmg_read_word(s, address, &word);
}

/* With no `end`, it goes on to the first page that is not there. */
static bool search_words(vmg_session *s, const memory_search *search, vmg_word start,
                         vmg_word end) {
    vmg_sighting seen = {.thread_id = search->thread_id};
    start += (0 - start) % s->word_size;
    for (seen.at = start; (!end || seen.at < end) && !vmg_halted(s); seen.at += s->word_size) {
        if (seen.at - start >= LONGEST_SEARCH)
            return !vmg_note(s, "the search for the runtime's state was cut at 64 MB from 0x%llx",
                             start);
        if (!vmg_read_word(s, seen.at, &seen.word)) {
            if (end || seen.at % VMG_PAGE_SIZE || is_readable(s, seen.at + s->word_size))
                vmg_cannot_read(s, seen.at, "memory that may refer to the runtime's state");
            break;
        }
        if (!search->see(s, &seen, search->context))
            return false;
    }
    return !vmg_halted(s);
}

static bool search_registers(vmg_session *s, const memory_search *search, unsigned level) {
    vmg_sighting seen = {.thread_id = search->thread_id};
    for (unsigned number = 0; number < GENERAL_REGISTERS; number++)
        if (vmg_machine_register(s, level, number, &seen.word) &&
            !search->see(s, &seen, search->context))
            return false;
    return true;
}

/* A handler may run on another stack, so the search starts in the code that it interrupted. */
static bool search_thread(vmg_session *s, const memory_search *search, vmg_word handle) {
    vmg_native_frame frame;
    unsigned start_level = 0;
    vmg_word sp = 0;
    for (unsigned level = 0; level < SIGNAL_LEVELS && vmg_native_frame_at(s, level, &frame);
         level++) {
        start_level = frame.interrupted ? level : start_level;
        sp = frame.interrupted || !level ? frame.sp : sp;
    }
    if (!sp)
        return true;
    /* After an overflow, the stack pointer is in the guard. */
    for (unsigned i = 0; i < GUARD_PAGES && !is_readable(s, sp) && !is_readable(s, sp + 8); i++)
        sp += VMG_PAGE_SIZE - sp % VMG_PAGE_SIZE;
    /* The C library keeps a thread's record at the top of its stack. */
    vmg_word end = handle > sp && handle - sp < LONGEST_SEARCH ? handle : 0;
    return search_registers(s, search, start_level) && search_words(s, search, sp, end);
}

void vmg_search_memory(vmg_session *s, vmg_area area,
                       bool (*see)(vmg_session *, const vmg_sighting *, void *), void *context) {
    memory_search search = {see, context, 0};
    vmg_answer thread;
    vmg_word start;
    vmg_word end;
    if (area == VMG_IN_DATA) {
        if (!vmg_section(s, ".data", 0, &start, &end) || search_words(s, &search, start, end))
            if (vmg_section(s, ".bss", 0, &start, &end))
                search_words(s, &search, start, end);
        return;
    }
    long long selected = s->thread;
    for (s->thread = 0; s->thread < MAX_THREADS &&
                        vmg_ask(s, VMG_ASK_THREAD, (vmg_word)s->thread, 0, NULL, &thread);
         s->thread++) {
        search.thread_id = thread.number[0];
        if (!search_thread(s, &search, thread.number[1]))
            break;
    }
    s->thread = selected;
}
