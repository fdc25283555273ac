/* `vm catch`. The interpreter calls PyTraceBack_Here in each frame that an exception reaches,
 * before it looks for a handler there. */
#include "../attributes.h"
#include "stops.h"
#include "tasks.h"

/* In a goal's data. */
enum { IS_DESCRIBED, REPORTED_FRAME, REPORTED_TYPE };

typedef struct raised {
    vmg_word type, value, traceback; /* before 3.12 the value may be only the arguments */
} raised;

static void describe(vmg_goal *goal) {
    const char *when = goal->kind == VMG_GOAL_UNCAUGHT ? " that is not caught" : "";
    if (!goal->data[IS_DESCRIBED])
        vmg_describe_goal(goal, "any %s%s", *goal->name ? goal->name : "exception", when);
    goal->data[IS_DESCRIBED] = true;
}

static bool is_built_in(vmg_session *s, const char *name) {
    vmg_reader r = vmg_probing(s); /* the interpreter may be starting */
    vmg_word interpreter = cpy_runtime_field(&r, CPY_RUNTIME_MAIN);
    vmg_word module = interpreter ? cpy_module_named(&r, interpreter, "builtins") : 0;
    vmg_word found = module ? cpy_own_attribute(&r, module, name) : 0;
    return found && cpy_is_instance(&r, found, CPY_TYPE) &&
           cpy_get(&r, found, CPY_TYPE_FLAGS) & CPY_IS_EXCEPTION_TYPE;
}

void cpy_find_raises(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    vmg_word address;
    if (!vmg_symbol_named(s, "PyTraceBack_Here", &address)) {
        vmg_refuse(s,
                   "This program has no symbol for PyTraceBack_Here, where exceptions are seen.");
        return;
    }
    vmg_stop_at(plan, goal, address);
    goal->data[IS_DESCRIBED] = false;
    if (!*goal->name || goal->data[REPORTED_TYPE] ||
        (plan->has_process && is_built_in(s, goal->name)))
        describe(goal);
    else
        vmg_leave_pending(goal, "no class named %s is known to be built in, or has been raised",
                          goal->name);
}

static raised being_raised(vmg_reader *r) {
    raised found = {0};
    if (vmg_register_word(r->session, "current_exception", &found.value)) {
        found.type = cpy_get(r, found.value, CPY_OBJECT_TYPE);
        found.traceback = cpy_get(r, found.value, CPY_EXCEPTION_TRACEBACK);
    } else if (vmg_register_word(r->session, "curexc_type", &found.type)) {
        vmg_register_word(r->session, "curexc_value", &found.value);
        found.traceback =
            cpy_get(r, vmg_selected_engine(r->session)->address, CPY_THREAD_TRACEBACK);
    }
    return found;
}

static void name_class(vmg_reader *r, vmg_word type, vmg_text *name) {
    if (cpy_get(r, type, CPY_TYPE_FLAGS) & CPY_IS_HEAP_TYPE)
        cpy_append_string(r, name, cpy_get(r, type, CPY_TYPE_QUALIFIED_NAME));
    else
        vmg_get_string(r, cpy_get(r, type, CPY_TYPE_NAME), name);
}

void cpy_name_exception(vmg_session *s, const vmg_slot *global, vmg_text *name) {
    vmg_reader r = vmg_probing(s);
    const vmg_word is_a_type = 1UL << 31; /* Py_TPFLAGS_TYPE_SUBCLASS */
    vmg_word kind = global->missing ? 0 : cpy_get(&r, global->word, CPY_OBJECT_TYPE);
    if (kind && cpy_get(&r, kind, CPY_TYPE_FLAGS) & is_a_type &&
        cpy_get(&r, global->word, CPY_TYPE_FLAGS) & CPY_IS_EXCEPTION_TYPE)
        name_class(&r, global->word, name);
}

/* A module is matched as its file would be, so that a package may stand for it. */
static bool is_class_meant(vmg_reader *r, const char *typed, vmg_word type) {
    char name[256], path[256];
    vmg_text text = VMG_TEXT(name), file = VMG_TEXT(path);
    name_class(r, type, &text);
    vmg_word module = cpy_look_up(r, cpy_open_class(r, type), "__module__");
    if (module && cpy_is_instance(r, module, CPY_STR))
        cpy_append_string(r, &file, module);
    for (char *c = path; *c; c++)
        *c = (char)(*c == '.' ? '/' : *c);
    vmg_print(&file, ".py");
    return vmg_means_procedure(typed, name, path);
}

static bool is_meant(vmg_reader *r, const char *typed, vmg_word type) {
    vmg_word base;
    for (vmg_word i = 0; *typed && (base = cpy_class_at(r, type, i)); i++)
        if (is_class_meant(r, typed, base))
            return true;
    return !*typed;
}

static bool take_newest(vmg_session *s, const vmg_frame *frame, void *context) {
    (void)s;
    *(vmg_frame *)context = *frame;
    return false;
}

/* And not just passing through from a newer frame. */
static bool is_raised_in(vmg_reader *r, const vmg_frame *newest, const raised *exception) {
    const cpy_code *code = cpy_code_of(r->session, newest);
    return !exception->traceback ||
           (code && vmg_same(cpy_operation_at(r, code, newest->pc).name, "RAISE_VARARGS"));
}

/* Every import raises several for itself. One that escapes is raised anew at the `import`. */
static bool is_of_importing(vmg_session *s, const vmg_frame *newest, const raised *exception) {
    const char *file = vmg_frame_site(s, newest)->file;
    return (vmg_after(file, "<frozen importlib") || vmg_after(file, "<frozen zipimport")) &&
           cpy_foresee(s, exception->type) == CPY_IS_CAUGHT;
}

static bool was_reported(vmg_reader *r, vmg_goal *goal, const raised *exception) {
    if (exception->type != goal->data[REPORTED_TYPE])
        return false;
    if (!exception->traceback)
        goal->data[REPORTED_FRAME] = 0;
    for (vmg_list entries = cpy_list(r, exception->traceback, CPY_TRACEBACK_NEXT);
         vmg_list_next(&entries);)
        if (cpy_get(r, entries.node, CPY_TRACEBACK_FRAME) == goal->data[REPORTED_FRAME])
            return true;
    return false;
}

static cpy_fate fate_if_new(vmg_reader *r, vmg_goal *goal, const raised *exception) {
    bool is_plain_exit = !*goal->name && is_meant(r, "SystemExit", exception->type);
    return is_plain_exit || was_reported(r, goal, exception)
               ? CPY_IS_CAUGHT
               : cpy_foresee(r->session, exception->type);
}

static void write_exception(vmg_reader *r, const raised *exception, vmg_text *text) {
    vmg_word value = exception->value;
    bool is_made = value && cpy_get(r, value, CPY_OBJECT_TYPE) == exception->type;
    bool is_bracketed = !is_made && !(value && cpy_is_exactly(r, value, CPY_TUPLE));
    if (!is_made && !is_bracketed && cpy_get(r, value, CPY_OBJECT_SIZE) == 1) {
        value = cpy_tuple_item(r, value, 0);
        is_bracketed = true;
    }
    if (!is_made)
        name_class(r, exception->type, text);
    vmg_print(text, "%s", is_bracketed ? "(" : "");
    if (value && value != cpy_number(r, CPY_NONE))
        vmg_print_slot(r->session, text, &(vmg_slot){.type = VMG_TYPE_VALUE, .word = value});
    vmg_print(text, "%s", is_bracketed ? ")" : "");
}

bool cpy_confirm_raise(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "the exception");
    raised exception = being_raised(&r);
    cpy_fate fate = CPY_ESCAPES;
    (void)address;
    if (!goal->data[IS_DESCRIBED] && is_built_in(s, goal->name))
        describe(goal);
    if (!exception.type || !is_meant(&r, goal->name, exception.type))
        return false;
    describe(goal);
    vmg_frame newest = {0};
    vmg_each_frame(s, NULL, take_newest, &newest);
    bool is_new = is_raised_in(&r, &newest, &exception);
    if (goal->kind == VMG_GOAL_UNCAUGHT)
        fate = fate_if_new(&r, goal, &exception);
    else if (!is_new || is_of_importing(s, &newest, &exception))
        return false;
    if (fate == CPY_IS_CAUGHT)
        return false;
    goal->data[REPORTED_TYPE] = exception.type;
    vmg_c_argument(s, 0, &goal->data[REPORTED_FRAME]);
    write_exception(&r, &exception, text);
    if (!is_new)
        vmg_note(s, "it was expected to be caught, so the frame that raised it has been left");
    if (fate == CPY_MAY_BE_CAUGHT)
        vmg_note(s, "a `with`, a computed `except` or C code may still catch it");
    return true;
}
