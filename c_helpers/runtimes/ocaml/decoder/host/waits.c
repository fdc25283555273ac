/* What a blocked thread waits for. The primitives keep their Mutex.t or Condition.t in a local
 * root, and the thread sleeps on a word of the C object behind that. */
#include "c_side.h"

/* Of glibc's objects, and of struct st_event_struct, which has one of each and a flag. */
enum { MUTEX_SIZE = 40, CONDITION_SIZE = 48, EVENT_SIZE = 96 };
enum { THREADS_END = 2, MOST_ROOTS = 8 };

typedef struct joined {
    vmg_word event; /* the third field of the descriptor of the thread that is sought */
    vmg_word owner;
} joined;

static bool ends_in(vmg_session *s, vmg_word record, vmg_word event) {
    vmg_reader probe = vmg_probing(s);
    return ocaml_field(&probe, ocaml_field(&probe, record, OCAML_THREAD_DESCRIPTOR), THREADS_END) ==
           event;
}

static bool try_engine(vmg_session *s, const vmg_engine *engine, vmg_word record, void *context) {
    joined *sought = context;
    if (record && ends_in(s, record, sought->event))
        sought->owner = engine->context;
    return !sought->owner;
}

static vmg_word thread_that_triggers(vmg_reader *r, vmg_word event) {
    joined sought = {event, 0};
    if (ocaml_has_domains(r->session)) {
        for (ocaml_domain each = {0};
             ocaml_next_domain(r, &each) && ocaml_each_thread(r, &each, try_engine, &sought);)
            continue;
        return sought.owner;
    }
    for (vmg_list ring = ocaml_threads_from(r, ocaml_first_thread(r)); ocaml_next_thread(&ring);)
        if (ends_in(r->session, ring.node, event))
            return ring.node;
    return 0;
}

/* The root may hold anything, or a block that the collector is moving. */
static bool waits_on_value(vmg_reader *r, vmg_word value, vmg_word futex, vmg_wait *wait) {
    vmg_reader probe = vmg_probing(r->session);
    char kind[16];
    vmg_text text = VMG_TEXT(kind);
    if (value & 1 || (vmg_get_word(&probe, value - OCAML_WORD) & 0xFF) != OCAML_CUSTOM_TAG ||
        !vmg_get_string(&probe, vmg_get_word(&probe, vmg_get_word(&probe, value)), &text))
        return false;
    vmg_word offset = futex - ocaml_field(&probe, value, 1);
    if (vmg_same(kind, "_mutex") && offset < MUTEX_SIZE)
        *wait = (vmg_wait){"Mutex", VMG_WAIT_IS_LOCK, value,
                           .owner_thread_id =
                               vmg_get_unsigned(r, futex - offset + OCAML_MUTEX_OWNER, 4)};
    else if (vmg_same(kind, "_condition") && offset < CONDITION_SIZE)
        *wait = (vmg_wait){"Condition", .object = value};
    else if (vmg_same(kind, "_threadstatus") && offset < EVENT_SIZE)
        *wait = (vmg_wait){"Thread.join", .owner = thread_that_triggers(r, value)};
    else
        return false;
    return true;
}

static bool waits_on_local_root(vmg_reader *r, vmg_word futex, vmg_wait *wait) {
    vmg_register_named(r->session, "young_ptr"); /* forgets the last engine's newest frame */
    ocaml_local_roots each = ocaml_local_roots_of(r);
    for (unsigned i = 0; i < MOST_ROOTS && ocaml_next_local_root(&each); i++)
        if (waits_on_value(r, vmg_get_word(r, each.address), futex, wait))
            return true;
    return false;
}

static void add_threads_wait(vmg_session *s, vmg_survey *survey, const vmg_blocking *blocking) {
    vmg_reader r = vmg_reading(s, "what a thread waits for");
    vmg_wait wait;
    if (blocking->futex && (ocaml_waits_for_runtime(&r, blocking->futex, &wait) ||
                            waits_on_local_root(&r, blocking->futex, &wait)))
        survey->add_wait(survey, &wait);
}

static const vmg_task_decoder task_decoder = {
    .size = sizeof(vmg_task_decoder),
    .engine_waits = add_threads_wait,
    .held_lock = ocaml_held_lock,
};

VMG_TASK_DECODER("ocaml", task_decoder);
