/* Suspended continuations. The runtime keeps no list of them, so they are sought in the heaps. */
#include "multicore.h"

enum { HEADER = 2 << OCAML_SIZE_SHIFT | OCAML_CONTINUATION_TAG, NO_FIBER = 1 };
enum { WORDS_AT_ONCE = 384 };

typedef struct continuation_search {
    bool (*see)(vmg_session *, const vmg_engine *, vmg_word block);
    vmg_word garbage;
} continuation_search;

/* The second field is the oldest fiber. A callback's keepsake of its fiber's parent has none. */
vmg_word ocaml_continuations_fiber(vmg_reader *r, vmg_word continuation) {
    vmg_word newest = ocaml_field(r, continuation, 0), oldest = ocaml_field(r, continuation, 1);
    return newest & oldest & 1 && oldest != NO_FIBER ? newest - 1 : 0;
}

/* While an effect is being performed, the oldest fiber still runs, or has a parent. In the minor
 * heap the header may also be only an int that looks like one. */
static bool is_suspended(vmg_reader *r, vmg_word block, vmg_word fiber) {
    vmg_reader probe = vmg_probing(r->session);
    vmg_word oldest = ocaml_field(r, block, 1) - 1;
    return ocaml_is_in_fiber(&probe, fiber, ocaml_field(&probe, fiber, OCAML_FIBER_SP)) &&
           !ocaml_field(&probe, ocaml_field(&probe, oldest, OCAML_FIBER_TOP), OCAML_PARENT) &&
           !probe.failed;
}

static bool is_running(vmg_reader *r, vmg_word fiber) {
    for (ocaml_domain each = {0}; ocaml_next_domain(r, &each);)
        if (ocaml_domain_member(r, each.state, OCAML_AT_CURRENT_STACK) == fiber)
            return true;
    return false;
}

bool ocaml_continuation_as_engine(vmg_reader *r, vmg_word continuation, vmg_engine *engine) {
    vmg_word fiber = ocaml_continuations_fiber(r, continuation);
    if (!fiber || !is_suspended(r, continuation, fiber) ||
        is_running(r, ocaml_field(r, continuation, 1) - 1))
        return false;
    *engine = (vmg_engine){.context = fiber, .context_copy = fiber, .is_suspended = true};
    vmg_text name = VMG_TEXT(engine->name);
    vmg_print(&name, "fiber %llu", ocaml_field(r, fiber, OCAML_FIBER_NUMBER));
    return true;
}

static bool show_continuation(vmg_reader *r, vmg_word block, const continuation_search *search) {
    vmg_engine engine;
    return !ocaml_continuation_as_engine(r, block, &engine) ||
           search->see(r->session, &engine, block);
}

/* `area` is a pool, or the minor heap as slots of one word. */
static bool search_area(vmg_reader *r, const ocaml_pool *area, void *context) {
    const continuation_search *search = context;
    vmg_word words[WORDS_AT_ONCE], stride = area->slot_size / OCAML_WORD;
    for (vmg_word at = area->first; at < area->end; at += sizeof words) {
        size_t count =
            area->end - at < sizeof words ? (area->end - at) / OCAML_WORD : WORDS_AT_ONCE;
        if (!vmg_get_words(r, at, words, count))
            return false;
        for (size_t i = 0; i < count; i += stride)
            if ((words[i] & ~(vmg_word)OCAML_COLOUR) == HEADER &&
                (stride == 1 || (words[i] & OCAML_COLOUR) != search->garbage) &&
                at + (i + 2) * OCAML_WORD < area->end &&
                !show_continuation(r, at + (i + 1) * OCAML_WORD, search))
                return false;
    }
    return true;
}

void ocaml_each_continuation(vmg_session *s,
                             bool (*see)(vmg_session *, const vmg_engine *, vmg_word block)) {
    vmg_reader r = vmg_reading(s, "the heap, in search of continuations");
    continuation_search search = {see, ocaml_colour(&r, OCAML_GARBAGE)};
    if (ocaml_is_world_stopping(&r))
        vmg_note(s, "continuations that the collector is moving may be missing");
    if (!ocaml_each_pool(&r, OCAML_CONTINUATION_CLASS, search_area, &search))
        return;
    for (ocaml_domain each = {0}; ocaml_next_domain(&r, &each);) {
        ocaml_pool minor = {0, ocaml_domain_member(&r, each.state, OCAML_AT_MINOR_END), OCAML_WORD};
        vmg_word start = ocaml_domain_member(&r, each.state, OCAML_AT_MINOR_START);
        if (!ocaml_domains_young_ptr(&r, &each, &minor.first))
            vmg_note(s, "the newest continuations may be missing: a domain's young_ptr is unknown");
        minor.first = minor.first < start ? start : minor.first;
        if (!search_area(&r, &minor, &search))
            return;
    }
}
