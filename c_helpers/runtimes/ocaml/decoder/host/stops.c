/* `vm catch`, and what this adapter serves. With -g each raise calls one routine of the runtime. */
#include "stops.h"

enum { RAISE_AGAIN, REPORTED }; /* in a goal's data: that routine, and a constructor's number */
enum { EXCEPTION_IN_RAX = 0, CALL_SIZE = 5, CLEARING_SIZE = 11 };

static void find_raises(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    vmg_stop_at(plan, goal, vmg_constant(s, OCAML_RAISE_EXN));
    vmg_stop_at(plan, goal, vmg_constant(s, OCAML_RAISE_EXCEPTION));
    if (goal->kind == VMG_GOAL_UNCAUGHT &&
        vmg_symbol_named(s, "caml_reraise_exn", &goal->data[RAISE_AGAIN]))
        vmg_stop_at(plan, goal, goal->data[RAISE_AGAIN]);
    vmg_describe_goal(goal, "any %s%s", *goal->name ? goal->name : "exception",
                      goal->kind == VMG_GOAL_UNCAUGHT ? " that is not caught" : "");
    vmg_note(s, "raise_notrace, and a raise in a unit that was built without -g, cannot be seen");
}

static void find(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    if (goal->kind == VMG_GOAL_PROCEDURE)
        ocaml_find_function(s, plan, goal);
    else if (goal->kind == VMG_GOAL_LINE)
        ocaml_find_line(s, plan, goal);
    else
        find_raises(s, plan, goal);
}

/* OCaml 4 has one routine for both, but before a first raise the caller clears the backtrace. */
static bool is_raised_again(vmg_reader *r, const vmg_goal *goal, vmg_word address) {
    vmg_native_frame native;
    if (address != vmg_constant(r->session, OCAML_RAISE_EXN) || ocaml_has_domains(r->session))
        return address == goal->data[RAISE_AGAIN];
    if (!vmg_native_frame_at(r->session, 0, &native))
        return false;
    vmg_word call = vmg_get_word(r, native.sp) - CALL_SIZE;
    return !ocaml_code_is(r, call - CLEARING_SIZE, "\x49\xc7\x86") ||
           vmg_get_unsigned(r, call - 4, 4);
}

typedef struct forecast {
    vmg_word exception;
    bool is_caught;
} forecast;

/* These run other code first, but always raise it again, or only report it as a thread ends. */
static bool only_passes_on(const char *procedure) {
    return vmg_same(procedure, "Stdlib__Fun.protect") ||
           vmg_same(procedure, "Stdlib__Mutex.protect") || vmg_after(procedure, "Thread.create");
}

static bool ask_handler(vmg_session *s, const vmg_frame *handler, void *context) {
    forecast *seen = context;
    seen->is_caught = handler->kind != VMG_TRANSITION &&
                      !ocaml_handler_declines(s, handler, seen->exception) &&
                      !only_passes_on(vmg_label_at(s, handler->pc)->site.procedure);
    return !seen->is_caught;
}

static bool escapes(vmg_session *s, vmg_goal *goal, vmg_word exception, vmg_word number,
                    bool is_again) {
    forecast seen = {exception, false};
    if (goal->data[REPORTED] == number && is_again)
        return false;
    vmg_each_frame(s, "handlers", ask_handler, &seen);
    if (!seen.is_caught || goal->data[REPORTED] == number)
        goal->data[REPORTED] = seen.is_caught ? 0 : number;
    if (is_again)
        vmg_note(s,
                 "a handler is raising it again, so the frame that first raised it has been left");
    return !seen.is_caught;
}

static bool confirm(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "the exception");
    char name[256], dotted[256];
    vmg_text name_text = VMG_TEXT(name), dotted_text = VMG_TEXT(dotted);
    vmg_word exception;
    if (address == vmg_constant(s, OCAML_RAISE_EXCEPTION)
            ? !vmg_c_argument(s, 1, &exception)
            : !vmg_machine_register(s, 0, EXCEPTION_IN_RAX, &exception))
        return vmg_refuse(s, "The register that holds the exception cannot be read.");
    bool is_constant = vmg_get_unsigned(&r, exception - OCAML_WORD, 1) == OCAML_OBJECT_TAG;
    vmg_word constructor = is_constant ? exception : ocaml_field(&r, exception, 0);
    vmg_get_string(&r, ocaml_field(&r, constructor, 0), &name_text);
    ocaml_unwrap_name(name, &dotted_text);
    if (*goal->name && !vmg_means_procedure(goal->name, name, "") &&
        !vmg_means_procedure(goal->name, dotted, ""))
        return false;
    bool is_again = is_raised_again(&r, goal, address);
    if (goal->kind == VMG_GOAL_RAISE
            ? is_again
            : !escapes(s, goal, exception, ocaml_field(&r, constructor, 1), is_again))
        return false;
    vmg_print_slot(s, text, &(vmg_slot){.type = VMG_TYPE_VALUE, .word = exception});
    return true;
}

static const vmg_stop_decoder decoder = {.size = sizeof(vmg_stop_decoder),
                                         .kinds = VMG_GOAL_BIT(PROCEDURE) | VMG_GOAL_BIT(LINE) |
                                                  VMG_GOAL_BIT(RAISE) | VMG_GOAL_BIT(UNCAUGHT),
                                         .confirmed_kinds =
                                             VMG_GOAL_BIT(RAISE) | VMG_GOAL_BIT(UNCAUGHT),
                                         .find = find,
                                         .confirm = confirm};

VMG_STOP_DECODER("ocaml", decoder);
