/* Threads, and the engines of engine_create/3 and PL_create_engine(). Each has its own stacks. */
#include "data.h"

enum { MOST_THREADS = 1 << 21, MOST_GUESTS = 64 };

typedef struct thread {
    vmg_word number, engine, stack;
    vmg_word pthread; /* 0 if no thread runs it */
    vmg_word pid;     /* which some builds never set */
    vmg_word alias;
    bool is_guest; /* it runs on the thread of whoever asks it for an answer */
} thread;

static bool read_thread(vmg_reader *r, vmg_word table, vmg_word number, thread *t) {
    vmg_session *s = r->session;
    vmg_word info = vmg_get_word(r, table + number * SW_WORD);
    vmg_word engine = info ? vmg_get_word(r, info + sw_number(s, SW_INFO_ENGINE)) : 0;
    sw_atom symbol;
    if (!engine || vmg_get_word(r, engine) != SW_ENGINE_MAGIC ||
        !vmg_get_word(r, engine + SW_ENGINE_LOCAL))
        return false;
    long long pid = vmg_get_signed(r, info + sw_number(s, SW_INFO_PID), 4);
    *t = (thread){.number = number,
                  .engine = engine,
                  .pid = pid > 0 ? (vmg_word)pid : 0,
                  .pthread = vmg_get_word(r, info + sw_number(s, SW_INFO_PTHREAD)),
                  .stack = vmg_get_word(r, engine + sw_number(s, SW_THROW_TARGET))};
    if (sw_read_atom(r, vmg_get_word(r, info + sw_number(s, SW_INFO_SYMBOL)), &symbol)) {
        vmg_word handle = vmg_get_word(r, symbol.chars.address);
        t->alias = vmg_get_word(r, handle + SW_THREAD_ALIAS);
        t->is_guest = vmg_get_unsigned(r, handle + SW_THREAD_FLAGS, 4) & SW_THREAD_IS_ENGINE;
    }
    return !r->failed;
}

static bool offer_thread(vmg_reader *r, const thread *t, const char *state) {
    vmg_engine engine = {.context = t->engine, .is_suspended = !t->pthread};
    vmg_text name = VMG_TEXT(engine.name);
    vmg_text doing = VMG_TEXT(engine.state);
    if (t->pthread) {
        engine.address = t->engine;
        engine.thread_id = t->pid;
        engine.thread_handle = t->pthread;
        engine.thread_stack = t->stack;
    }
    if (!sw_print_text(r, &name, t->alias))
        vmg_print(&name, "%s %llu", t->is_guest || !t->pthread ? "engine" : "thread", t->number);
    vmg_mark_cut(&name);
    vmg_print(&doing, "%s", state);
    return vmg_offer_engine(r->session, &engine);
}

/* The guests that are at work, the deepest in a C stack first. */
typedef struct guests {
    unsigned count;
    thread all[MOST_GUESTS];
} guests;

static void add_guest(vmg_session *s, guests *found, const thread *t) {
    if (found->count == MOST_GUESTS) {
        vmg_problem(s, t->engine, "running engines past the limit of %d are not listed",
                    MOST_GUESTS);
        return;
    }
    unsigned at = found->count++;
    for (; at && found->all[at - 1].stack > t->stack; at--)
        found->all[at] = found->all[at - 1];
    found->all[at] = *t;
}

static const char *state_among(const guests *found, unsigned deeper, const thread *t) {
    for (unsigned i = 0; i < deeper; i++)
        if (found->all[i].pthread == t->pthread)
            return SW_WAITS_FOR_ENGINE;
    return "running";
}

/* The first engine that is offered for a thread is taken to be the one that runs. */
void sw_engines(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "SWI-Prolog's threads");
    guests found;
    thread t;
    if (!sw_program_of(s)->has_started)
        return;
    vmg_word table = sw_global_word(&r, SW_THREADS);
    vmg_word last = (uint32_t)sw_global_word(&r, SW_LAST_THREAD);
    if (last > MOST_THREADS) {
        vmg_problem(s, 0, "SWI-Prolog claims %llu threads; its limit is %d", last, MOST_THREADS);
        return;
    }
    found.count = 0;
    for (vmg_word i = 1; i <= last && !r.failed; i++)
        if (read_thread(&r, table, i, &t) && t.is_guest && t.pthread)
            add_guest(s, &found, &t);
    for (unsigned i = 0; i < found.count; i++)
        if (!offer_thread(&r, &found.all[i], state_among(&found, i, &found.all[i])))
            return;
    for (vmg_word i = 1; i <= last && !r.failed; i++)
        if (read_thread(&r, table, i, &t) && !t.is_guest && t.pthread &&
            !offer_thread(&r, &t, state_among(&found, found.count, &t)))
            return;
    for (vmg_word i = 1; i <= last && !r.failed && vmg_wants_suspended(s); i++)
        if (read_thread(&r, table, i, &t) && !t.pthread && !offer_thread(&r, &t, "suspended"))
            return;
}

static sw_zone read_zone(vmg_reader *r, vmg_word stack) {
    return (sw_zone){vmg_get_word(r, stack), vmg_get_word(r, stack + SW_STACK_TOP),
                     vmg_get_word(r, stack + SW_STACK_MAX) +
                         vmg_get_word(r, stack + SW_STACK_SPARE)};
}

static sw_condition read_condition(vmg_reader *r, sw_engine *e) {
    vmg_session *s = r->session;
    /* The collector moves the stacks too, in which case it has entered twice. */
    vmg_word collects = vmg_get_unsigned(r, e->address + sw_number(s, SW_COLLECTING), 4);
    vmg_word entries = vmg_get_unsigned(r, e->address + sw_number(s, SW_REARRANGING), 4);
    if (entries > collects)
        return SW_MOVING;
    if (e->query - e->local.base >= e->local.end - e->local.base)
        return SW_AT_REST;
    bool has_saved = vmg_get_word(r, e->query + SW_QUERY_SAVED_FRAME) == e->frame;
    e->saved_pc = has_saved ? vmg_get_word(r, e->query + SW_QUERY_SAVED_PC) : 0;
    bool is_in_interpreter = !has_saved && !vmg_get_word(r, e->query + SW_QUERY_RETURNED) &&
                             vmg_get_word(r, e->address + sw_number(s, SW_THROW_TARGET));
    return collects ? SW_COLLECTED : is_in_interpreter ? SW_RUNNING : SW_AT_REST;
}

void sw_read_engine(vmg_session *s, vmg_word address, sw_engine *e) {
    vmg_reader r = vmg_reading(s, "an engine's registers");
    *e = (sw_engine){.address = address, .condition = SW_MOVING};
    if (!address)
        return;
    e->local = read_zone(&r, address + SW_ENGINE_LOCAL);
    e->global = read_zone(&r, address + SW_ENGINE_GLOBAL);
    e->trail = read_zone(&r, address + SW_ENGINE_TRAIL);
    e->origin = vmg_get_word(&r, address + SW_ENGINE_ORIGIN);
    e->frame = vmg_get_word(&r, address + SW_ENGINE_FRAME);
    e->choice = vmg_get_word(&r, address + SW_ENGINE_CHOICE);
    e->handles = vmg_get_word(&r, address + SW_ENGINE_HANDLES);
    e->query = vmg_get_word(&r, address + SW_ENGINE_QUERY);
    e->exception = vmg_get_word(&r, address + sw_number(s, SW_EXCEPTION));
    e->condition = read_condition(&r, e);
    /* Backtracking and unwinding lower the top before they leave the frames that point above it. */
    e->terms_end = e->condition == SW_AT_REST && !e->exception ? e->global.top : e->global.end;
    if (r.failed)
        e->condition = SW_UNREADABLE;
}

const sw_engine *sw_selected_engine(vmg_session *s) {
    sw_engine *engine = &sw_program_of(s)->engine;
    vmg_word address = vmg_selected_engine(s)->context;
    if (engine->address != address || !address)
        sw_read_engine(s, address, engine);
    return engine;
}

void sw_registers(vmg_session *s) {
    static const char *const pointers[] = {"FR",   "BFR",  "QF",   "fli_context",
                                           "lTop", "gTop", "tTop", "aTop"};
    const sw_engine *engine = sw_selected_engine(s);
    vmg_slot *slot = vmg_register_named(s, "exception");
    if (slot)
        vmg_load_slot(s, slot, engine->address + sw_number(s, SW_EXCEPTION), SW_WORD);
    for (size_t i = 0; engine->condition == SW_MOVING && i < sizeof pointers / sizeof *pointers;
         i++)
        if ((slot = vmg_register_named(s, pointers[i])))
            slot->missing = "being moved";
}
