/* What a thread is blocked on: the GIL, or a lock and what the library uses that one for. */
#include "tasks.h"

/* No header declares these. Only x86-64 says where a thread sleeps, so they are its offsets. */
enum {
    PARKED_ON_BEFORE = 8,   /* from 3.13: what a thread waits for, before its own semaphore */
    IDENT_BEFORE_EVENT = 25 /* in a thread's handle: its id, before the event of its end */
};

/* The callers of threading.Condition.wait that are better named themselves. */
static const struct {
    const char *module, *function, *kind;
} condition_users[] = {
    {"threading", "Event.wait", "threading.Event"},
    {"threading", "Semaphore.acquire", "threading.Semaphore"},
    {"threading", "Barrier._wait", "threading.Barrier"},
    {"queue", "Queue.get", "queue.Queue"},
    {"queue", "Queue.put", "queue.Queue"},
    {"queue", "Queue.join", "queue.Queue"},
    {"concurrent.futures._base", "Future.result", CPY_CONCURRENT_FUTURE},
    {"concurrent.futures._base", "Future.exception", CPY_CONCURRENT_FUTURE},
};

static vmg_word interpreter_of_selected(vmg_reader *r) {
    return cpy_get(r, vmg_selected_engine(r->session)->address, CPY_THREAD_INTERPRETER);
}

const char *cpy_held_lock(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the GIL");
    return cpy_gil_holder(&r, interpreter_of_selected(&r)) == vmg_selected_engine(s)->address
               ? "the GIL"
               : NULL;
}

static bool sleeps_in_gil(vmg_reader *r, const cpy_sleeper *thread) {
    vmg_word gil = cpy_has(r, CPY_INTERPRETER_GIL)
                       ? cpy_get(r, thread->interpreter, CPY_INTERPRETER_GIL)
                       : cpy_number(r, CPY_RUNTIME) + cpy_number(r, CPY_RUNTIME_GIL);
    return thread->futex && thread->futex - gil < cpy_number(r, CPY_GIL_SIZE);
}

/* Its timeout only asks the holder to let go. */
static bool find_gil(vmg_reader *r, const cpy_sleeper *thread, vmg_wait *wait) {
    vmg_word holder = cpy_gil_holder(r, thread->interpreter);
    *wait = (vmg_wait){.kind = "the GIL", .flags = VMG_WAIT_IS_LOCK, .owner = holder};
    return holder && holder != vmg_selected_engine(r->session)->address;
}

/* Before 3.13 a thread holds a lock for as long as it lives. */
static vmg_word thread_with_lock(vmg_reader *r, const cpy_sleeper *thread, vmg_word lock) {
    vmg_word active = cpy_active_threads(r->session, thread->interpreter);
    cpy_entry each;
    for (cpy_dict rest = active ? cpy_open_dict(r, active) : (cpy_dict){0};
         cpy_next_entry(r, &rest, &each);)
        if (cpy_own_attribute(r, each.value, "_tstate_lock") == lock)
            return cpy_unsigned_value(r, each.key);
    return 0;
}

static bool has_thread(vmg_reader *r, vmg_word interpreter, vmg_word handle) {
    for (vmg_list threads = cpy_threads(r, interpreter); vmg_list_next(&threads);)
        if (cpy_get(r, threads.node, CPY_THREAD_HANDLE) == handle)
            return true;
    return false;
}

/* The handle of the thread whose end it waits for, or 0. */
static vmg_word find_joined(vmg_reader *r, const cpy_sleeper *thread, vmg_word lock) {
    vmg_word frame = thread->frame;
    bool is_exiting = cpy_runs_library(r, frame, "threading", "_shutdown");
    if (!is_exiting && !cpy_runs_library(r, frame, "threading", "Thread.join") &&
        !cpy_runs_library(r, frame, "threading", "Thread._wait_for_tstate_lock"))
        return 0;
    vmg_word joined = cpy_local_named(r, frame, "self");
    vmg_word named = cpy_unsigned_value(r, cpy_own_attribute(r, joined, "_ident"));
    if (lock)
        return is_exiting ? thread_with_lock(r, thread, lock) : named;
    vmg_word handle = 0;
    if (!thread->parked_on ||
        !vmg_read_word(r->session, thread->parked_on - IDENT_BEFORE_EVENT, &handle))
        return 0;
    return (is_exiting ? has_thread(r, thread->interpreter, handle) : handle == named) ? handle : 0;
}

static vmg_word caller_of(vmg_reader *r, vmg_word frame) {
    vmg_word previous = cpy_get(r, frame, CPY_FRAME_PREVIOUS);
    return previous && cpy_has(r, CPY_OWNED_BY_C) && cpy_is_shim(r, previous)
               ? cpy_get(r, previous, CPY_FRAME_PREVIOUS)
               : previous;
}

/* A condition gives each waiter a lock of its own to sleep on. */
static bool find_condition(vmg_reader *r, vmg_word frame, vmg_word lock, vmg_wait *wait) {
    if (!cpy_runs_library(r, frame, "threading", "Condition.wait"))
        return false;
    vmg_wait found = {.flags = wait->flags};
    vmg_word caller = caller_of(r, frame);
    cpy_name_wait(&found, "threading.Condition", cpy_local_named(r, frame, "self"));
    if (cpy_runs_library(r, caller, "threading", "Condition.wait_for"))
        caller = caller_of(r, caller);
    for (size_t i = 0; i < CPY_COUNT_OF(condition_users); i++)
        if (cpy_runs_library(r, caller, condition_users[i].module, condition_users[i].function))
            cpy_name_wait(&found, condition_users[i].kind, cpy_local_named(r, caller, "self"));
    if (vmg_same(found.kind, CPY_CONCURRENT_FUTURE))
        found.owner = cpy_worker_for(r, found.object);
    if (!lock || cpy_local_named(r, frame, "waiter") != lock)
        return false;
    *wait = found;
    return true;
}

/* The module is renamed when importlib is imported. */
static bool find_import(vmg_reader *r, vmg_word frame, vmg_word lock, vmg_wait *wait) {
    if (!cpy_runs_library(r, frame, "_frozen_importlib", "_ModuleLock.acquire") &&
        !cpy_runs_library(r, frame, "importlib._bootstrap", "_ModuleLock.acquire"))
        return false;
    vmg_word module_lock = cpy_local_named(r, frame, "self");
    vmg_word owner = cpy_unsigned_value(r, cpy_own_attribute(r, module_lock, "owner"));
    if (!lock || cpy_own_attribute(r, module_lock, "wakeup") != lock)
        return false;
    cpy_name_wait(wait, "import lock", module_lock);
    wait->flags |= VMG_WAIT_IS_LOCK;
    wait->owner_thread_handle = owner;
    return true;
}

/* It reads as much of a thread that is not known to sleep, so that a dump's rehearsal, which has no
 * registers, finds the pages that its pause will need. */
static bool find_in_frame(vmg_reader *r, const cpy_sleeper *thread, vmg_wait *wait) {
    unsigned timing = wait->flags;
    vmg_word lock = cpy_find_primitive(r, thread, wait) ? wait->object : 0;
    vmg_wait purpose = {.flags = timing, .owner_thread_handle = find_joined(r, thread, lock)};
    if (purpose.owner_thread_handle)
        cpy_name_wait(&purpose, "join", 0);
    else if (!find_condition(r, thread->frame, lock, &purpose) &&
             !find_import(r, thread->frame, lock, &purpose))
        return lock;
    *wait = purpose;
    return true;
}

void cpy_engine_waits(vmg_session *s, vmg_survey *survey, const vmg_blocking *blocking) {
    vmg_reader r = vmg_reading(s, "what a thread waits for");
    vmg_word state = vmg_selected_engine(s)->address;
    cpy_sleeper thread = {.interpreter = interpreter_of_selected(&r), .futex = blocking->futex};
    vmg_wait wait = {.flags = blocking->is_timed ? VMG_WAIT_IS_TIMED : 0};
    if (thread.futex && cpy_minor_version(&r) >= 13 &&
        !vmg_read_word(s, thread.futex - PARKED_ON_BEFORE, &thread.parked_on))
        thread.parked_on = 0;
    bool is_found = sleeps_in_gil(&r, &thread) ? find_gil(&r, &thread, &wait)
                                               : !cpy_is_attached(&r, state) &&
                                                     vmg_register_word(s, "frame", &thread.frame) &&
                                                     find_in_frame(&r, &thread, &wait);
    if (is_found && !r.failed)
        survey->add_wait(survey, &wait);
    else if (thread.futex && r.failed && !r.failed_at)
        vmg_note(s, "what some threads wait for could not be read");
}
