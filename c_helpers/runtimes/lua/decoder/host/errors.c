/* `vm catch`. A stripped Lua has no symbol where it raises an error, but each one ends in longjmp
 * or a C++ throw, and until that lands the calls are all there. */
#include "stops.h"

enum { LAST_THROWER }; /* in a goal's data: the state that last raised an error */
enum { STATUS_YIELDED = 1, STATUS_SYNTAX = 3, STATUS_MEMORY = 4 };
enum { JUMP_ALIGNMENT = 16, X86_64_JUMP_SIZE = 200, MESSAGE_SIZE = 400 };

static const char thrower_names[VLUA_THROWERS][16] = {"__cxa_throw", "__longjmp_chk", "_longjmp",
                                                      "longjmp"};
static const char catcher_names[][20] = {"pcall", "xpcall", "load", "coroutine.resume",
                                         "coroutine.close"};
#define CATCHERS (sizeof catcher_names / sizeof *catcher_names)

void vlua_find_throwers(vmg_session *s, vmg_word throwers[VLUA_THROWERS]) {
    for (unsigned i = 0; i < VLUA_THROWERS; i++)
        if (!vmg_symbol_named(s, thrower_names[i], &throwers[i]) || !vmg_is_code(s, throwers[i]))
            throwers[i] = 0;
}

void vlua_find_errors(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    vmg_word throwers[VLUA_THROWERS];
    bool is_found = false;
    vlua_find_throwers(s, throwers);
    for (unsigned i = 0; i < VLUA_THROWERS; i++) {
        if (throwers[i])
            vmg_stop_at(plan, goal, throwers[i]);
        is_found |= throwers[i] != 0;
    }
    if (!is_found && plan->has_process)
        vmg_leave_pending(goal, "the C library's longjmp has no symbol in this program");
    else
        vmg_describe_goal(goal, "%s error%s%s",
                          goal->kind == VMG_GOAL_RAISE ? "any" : "an uncaught",
                          *goal->name ? " whose text has " : "", goal->name);
}

/* Returns the error's status where that can be read, or else 1; 0 if this is no error of Lua's. */
static vmg_word status_of_throw(vmg_session *s, vmg_word address, vmg_word state) {
    vmg_reader r = vmg_probing(s);
    vmg_word throwers[VLUA_THROWERS], argument;
    unsigned word = vmg_word_size(s);
    vmg_word handler = LUA_WORD(&r, state, thread, handler);
    vlua_find_throwers(s, throwers);
    if (!handler || LUA_NUMBER(&r, state, thread, status) == STATUS_YIELDED)
        return 0;
    if (address == throwers[0])
        return vmg_c_argument(s, 0, &argument) && vmg_get_word(&r, argument) == handler;
    if (!vmg_c_argument(s, 0, &argument) || argument - handler > JUMP_ALIGNMENT)
        return 0;
    vmg_word status = word == 8 ? vmg_get_unsigned(&r, argument + X86_64_JUMP_SIZE, 1) : 0;
    return status == STATUS_SYNTAX || status == STATUS_MEMORY ? status : 1;
}

/* The function that coroutine.wrap makes raises its coroutine's error again. */
static bool is_passed_on(vmg_reader *r, vmg_word state, vmg_word coroutine) {
    vmg_word function = LUA_WORD(r, LUA_WORD(r, state, thread, call), call, function);
    return LUA_NUMBER(r, function, value, tag) == (LUA_C_CLOSURE | LUA_COLLECTED) &&
           vmg_get_word(r, LUA_AT(r, vmg_get_word(r, function), c_closure, upvalues)) == coroutine;
}

typedef struct catcher_search {
    vmg_slot catchers[CATCHERS];
    vmg_word seen;
    bool is_caught;
} catcher_search;

/* A newest call that is pcall's own is raising the error, as for a missing argument. */
static bool seek_catcher(vmg_session *s, const vmg_frame *frame, void *context) {
    vmg_reader r = vmg_reading(s, "a Lua call");
    catcher_search *search = context;
    search->is_caught = vlua_call_status(&r, frame->address) & CALL_FINALISES;
    for (unsigned i = 0; i < CATCHERS && search->seen; i++)
        search->is_caught |= vlua_call_runs(&r, frame->address, &search->catchers[i]);
    search->seen++;
    return !search->is_caught;
}

static bool will_be_caught(vmg_reader *r, vmg_word state) {
    catcher_search search = {.seen = 0};
    for (unsigned i = 0; i < CATCHERS; i++)
        if (!vlua_value_named(r, state, catcher_names[i], &search.catchers[i]))
            search.catchers[i].missing = "absent";
    vmg_each_frame(r->session, NULL, seek_catcher, &search);
    return search.is_caught;
}

/* Only its first line: a message handler has run already, and may have added a traceback. */
static void write_error(vmg_reader *r, vmg_word state, vmg_text *text) {
    vmg_slot error = {.word = 0};
    vmg_load_value(r->session, &error, LUA_ROW(r, LUA_WORD(r, state, thread, top), value, -1));
    vmg_word address = 0;
    if (vmg_same(vmg_object_kind(r->session, &error, &address), "string"))
        vmg_get_string(r, vlua_text_of(r, address), text);
    else
        vmg_print_slot(r->session, text, &error);
    for (char *c = text->data; *c; c++)
        if (vmg_after(c, "\nstack traceback:"))
            c[0] = c[1] = '\0';
}

static bool contains(const char *whole, const char *part) {
    while (*whole && !vmg_after(whole, part))
        whole++;
    return *whole || !*part;
}

bool vlua_confirm_error(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    char message[MESSAGE_SIZE];
    vmg_text written = VMG_TEXT(message);
    vmg_word state = vmg_selected_engine(s)->context;
    vmg_word status = state ? status_of_throw(s, address, state) : 0;
    if (!status)
        return false;
    vmg_word last = goal->data[LAST_THROWER];
    goal->data[LAST_THROWER] = state;
    if (last && is_passed_on(&r, state, last))
        return false;
    if (status == STATUS_MEMORY)
        vmg_print(&written, "not enough memory");
    else
        write_error(&r, state, &written);
    vmg_print(text, "error: %s", message);
    return contains(message, goal->name) &&
           (goal->kind == VMG_GOAL_RAISE ||
            (status != STATUS_SYNTAX && !will_be_caught(&r, state)));
}
