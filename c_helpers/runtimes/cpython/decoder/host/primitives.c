/* The object in C that a thread sleeps on. The kernel knows only an address, which must lie in an
 * object that the thread's newest frame has on its value stack, or in what print() writes to. */
#include "tasks.h"

enum { LEAST_ADDRESS = 4096 };
enum { TEXT_BUFFER = 2 }; /* the word of a text file that has its binary one */

/* No header declares these. Only x86-64 says where a thread sleeps, so they are its words. */
static const struct primitive {
    const char *type, *kind;
    unsigned flags;
    unsigned lock, owner; /* no owner is recorded if that is 0 */
} primitives[] = {
    {"_thread.lock", "threading.Lock", VMG_WAIT_IS_LOCK, 0, 0},
    {"_thread.RLock", "threading.RLock", VMG_WAIT_IS_LOCK, 0, 1},
    {"_queue.SimpleQueue", "queue.SimpleQueue", 0, 0, 0},
    {"_multiprocessing.SemLock", "multiprocessing.SemLock", VMG_WAIT_IS_LOCK, 0, 0},
    {"_io.BufferedReader", "io.BufferedReader", VMG_WAIT_IS_LOCK, 11, 12},
    {"_io.BufferedWriter", "io.BufferedWriter", VMG_WAIT_IS_LOCK, 11, 12},
    {"_io.BufferedRandom", "io.BufferedRandom", VMG_WAIT_IS_LOCK, 11, 12},
};
enum { NO_PRIMITIVE = CPY_COUNT_OF(primitives), TEXT_FILE };

/* Its index in `primitives`, or one of those two. */
static vmg_word role_of_class(vmg_reader *r, vmg_word type, vmg_word unused) {
    (void)unused;
    for (vmg_word index = 0; index < NO_PRIMITIVE; index++)
        if (cpy_c_base(r, type, primitives[index].type))
            return index;
    return cpy_c_base(r, type, "_io.TextIOWrapper") ? TEXT_FILE : NO_PRIMITIVE;
}

static vmg_word role_of_object(vmg_reader *r, vmg_word object) {
    return cpy_is_object(r, object)
               ? cpy_recall(r, role_of_class, cpy_get(r, object, CPY_OBJECT_TYPE), 0)
               : NO_PRIMITIVE;
}

/* A lock points to a semaphore or to a PyMutex, or is one. */
static bool sleeps_at(vmg_reader *r, const cpy_sleeper *thread, vmg_word lock) {
    vmg_word pointer = vmg_get_word(r, lock);
    bool is_pointer = pointer >= LEAST_ADDRESS; /* a PyMutex is a byte of flags */
    return thread->parked_on == lock ||
           (is_pointer && (pointer == thread->futex || pointer == thread->parked_on));
}

static bool sleeps_on(vmg_reader *r, const cpy_sleeper *thread, vmg_word word, vmg_wait *wait) {
    vmg_word object = cpy_receiver(r, word);
    vmg_word role = role_of_object(r, object);
    if (role == TEXT_FILE) {
        object = cpy_body_word(r, object, TEXT_BUFFER);
        role = role_of_object(r, object);
    }
    if (role >= NO_PRIMITIVE)
        return false;
    const struct primitive *known = &primitives[role];
    vmg_word owner = known->owner ? cpy_body_word(r, object, known->owner) : 0;
    if (!sleeps_at(r, thread, cpy_body(r, object, known->lock)) || r->failed)
        return false;
    cpy_name_wait(wait, known->kind, object);
    wait->flags |= known->flags;
    wait->owner_thread_handle = owner;
    return true;
}

static vmg_word standard_output(vmg_reader *r, vmg_word interpreter, vmg_word unused) {
    (void)unused;
    return cpy_own_attribute(r, cpy_module_named(r, interpreter, "sys"), "stdout");
}

/* The depth of the stack is not recorded during a call into C, so words may be stale. */
bool cpy_find_primitive(vmg_reader *r, const cpy_sleeper *thread, vmg_wait *wait) {
    const cpy_code *code = thread->frame ? cpy_code_at(r, cpy_frame_code(r, thread->frame)) : NULL;
    unsigned index = code ? code->variables : 0;
    unsigned end = code ? index + code->stack_size : 0;
    bool met_hole = false;
    for (; index <= end && !r->failed; index++) {
        vmg_reader probe = vmg_probing(r->session);
        vmg_word word = index < end ? cpy_frame_word(r, thread->frame, index)
                                    : cpy_recall(&probe, standard_output, thread->interpreter, 0);
        if (sleeps_on(&probe, thread, word, wait))
            return true;
        met_hole |= probe.failed_at != 0;
    }
    if (met_hole && thread->futex)
        vmg_note(r->session,
                 "a thread sleeps on something that is not recognised, or else is damaged");
    return false;
}
