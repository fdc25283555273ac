/* asyncio's futures and tasks, in C and in Python. No header declares the C ones. */
#include "tasks.h"

/* Words after the head of a future; then those of a task from its waiter on. */
enum { FIRST_CALLBACK = 1 };
enum { WAITER, COROUTINE, NAME, TASK_WORDS };
enum { PENDING, CANCELLED, FINISHED };

enum { NO_FUTURE, PYTHON_FUTURE, C_FUTURE, C_TASK };

typedef struct future_layout {
    vmg_word state;
    vmg_word size;
    vmg_word waiter;
} future_layout;

static future_layout layout_of_futures(const vmg_reader *r) {
    unsigned minor = cpy_minor_version(r);
    vmg_word state = cpy_body(r, 0, minor < 13 ? 9 : minor < 14 ? 10 : 11);
    /* The state and its flags take 8 bytes. Before 3.13, an int and three words followed. */
    vmg_word size = state + 8 + (minor < 13 ? cpy_words(r, 4) : 0);
    return (future_layout){state, size, size + (minor < 13 ? 0 : cpy_words(r, 1))};
}

static vmg_word kind_of_future(vmg_reader *r, vmg_word type, vmg_word unused) {
    (void)unused;
    if (!cpy_require(r, cpy_is_instance(r, type, CPY_TYPE)))
        return NO_FUTURE;
    vmg_word base = cpy_c_base(r, type, "_asyncio.Future");
    if (base && cpy_get(r, base, CPY_TYPE_BASIC_SIZE) != layout_of_futures(r).size)
        return vmg_note(r->session, "asyncio's futures are not laid out as in any known version");
    if (base)
        return cpy_c_base(r, type, "_asyncio.Task") ? C_TASK : C_FUTURE;
    base = cpy_definer(r, type, "_asyncio_future_blocking");
    return base && cpy_is_class_named(r, base, "Future") ? PYTHON_FUTURE : NO_FUTURE;
}

static vmg_word future_kind(vmg_reader *r, vmg_word object) {
    return cpy_recall(r, kind_of_future, cpy_get(r, object, CPY_OBJECT_TYPE), 0);
}

bool cpy_is_c_task(vmg_reader *r, vmg_word object) {
    return future_kind(r, object) == C_TASK;
}

static cpy_future read_c_future(vmg_reader *r, vmg_word object, bool is_task) {
    future_layout layout = layout_of_futures(r);
    vmg_word state = vmg_get_unsigned(r, object + layout.state, 4);
    cpy_future future = {.is_future = cpy_require(r, state <= FINISHED),
                         .is_done = state != PENDING,
                         .first_callback = cpy_body_word(r, object, FIRST_CALLBACK)};
    vmg_word words[TASK_WORDS];
    if (future.is_done || !is_task || !vmg_get_words(r, object + layout.waiter, words, TASK_WORDS))
        return future;
    future.waiter = words[WAITER];
    future.coroutine = words[COROUTINE];
    future.name = words[NAME];
    return future;
}

/* Its class has the defaults: pending, with no waiter. A callback is paired with its context. */
static cpy_future read_python_future(vmg_reader *r, vmg_word object) {
    vmg_word state = cpy_own_attribute(r, object, "_state");
    vmg_word callbacks = cpy_own_attribute(r, object, "_callbacks");
    cpy_contents pairs = callbacks ? cpy_open_contents(r, callbacks) : cpy_open_row(0, 0);
    cpy_entry pair;
    return (cpy_future){
        .is_future = true,
        .is_done = state && !cpy_string_equals(r, state, "PENDING"),
        .first_callback = cpy_next_content(r, &pairs, &pair) ? cpy_tuple_item(r, pair.value, 0) : 0,
        .coroutine = cpy_own_attribute(r, object, "_coro"),
        .waiter = cpy_own_attribute(r, object, "_fut_waiter"),
        .name = cpy_own_attribute(r, object, "_name")};
}

cpy_future cpy_read_future(vmg_reader *r, vmg_word object) {
    vmg_word kind = cpy_require(r, cpy_is_live(r, object)) ? future_kind(r, object) : NO_FUTURE;
    if (kind == NO_FUTURE)
        return (cpy_future){0};
    return kind == PYTHON_FUTURE ? read_python_future(r, object)
                                 : read_c_future(r, object, kind == C_TASK);
}

vmg_word cpy_chained_source(vmg_reader *r, vmg_word callback) {
    return cpy_captured_by(r, callback, "_chain_future.<locals>._call_check_cancel", "source");
}

void cpy_explain_tasks(const vmg_reader *r, vmg_word address) {
    if (r->failed && !r->failed_at && cpy_is_gil_held(r->session))
        vmg_note(r->session, "some tasks or waits are left out: they are halfway through a change, "
                             "or else are damaged");
    else
        cpy_complain(r, address, "asyncio's record of its tasks is damaged");
}
