/* Whether a call or a line is the one that a breakpoint names. */
#include "stops.h"

enum { IS_DESCRIBED }; /* in a goal's data */
enum { STEP_IS_MARKED = -128, GREATEST_NESTING = 200, FILE_SIZE = 512 };

static void name_file(vmg_reader *r, vmg_word code, char file[FILE_SIZE]) {
    vmg_text text = vmg_text_over(file, FILE_SIZE);
    vmg_word source = LUA_WORD(r, code, prototype, source);
    if (source && vmg_get_unsigned(r, vlua_text_of(r, source), 1) == '@')
        vmg_get_string(r, vlua_text_of(r, source) + 1, &text);
    else
        vlua_name_chunk(r, code, &text);
}

static bool is_from(vmg_reader *r, vmg_word code, const char *typed) {
    char file[FILE_SIZE];
    name_file(r, code, file);
    return vmg_means_file(typed, file);
}

/* A function with `...` begins with an instruction that no hook sees. */
static bool has_line(vmg_reader *r, vmg_word code, long long wanted) {
    long long line = (long long)LUA_NUMBER(r, code, prototype, first_line);
    if (line && (wanted < line || wanted > (long long)LUA_NUMBER(r, code, prototype, last_line)))
        return false;
    vmg_word steps = LUA_WORD(r, code, prototype, line_steps);
    vmg_word marks = LUA_WORD(r, code, prototype, line_marks);
    vmg_word count = LUA_NUMBER(r, code, prototype, step_count);
    bool hides_first = LUA_NUMBER(r, code, prototype, is_vararg) & 3;
    for (vmg_word i = 0, mark = 0; i < count && !r->failed; i++) {
        long long step = vmg_get_signed(r, steps + i, 1);
        line = step != STEP_IS_MARKED
                   ? line + step
                   : vmg_get_signed(r, LUA_ROW(r, marks, line_mark, mark++) + sizeof(int), 4);
        if (line == wanted && (i || !hides_first))
            return true;
    }
    return false;
}

static bool holds_line(vmg_reader *r, vmg_word code, long long line, unsigned nesting) {
    vmg_word inner = LUA_WORD(r, code, prototype, inner);
    vmg_word count = nesting < GREATEST_NESTING ? LUA_NUMBER(r, code, prototype, inner_count) : 0;
    for (vmg_word i = 0; i < count && !r->failed; i++) {
        vmg_word child = vmg_get_word(r, inner + i * vmg_word_size(r->session));
        if (child && (long long)LUA_NUMBER(r, child, prototype, first_line) <= line &&
            (long long)LUA_NUMBER(r, child, prototype, last_line) >= line &&
            holds_line(r, child, line, nesting + 1))
            return true;
    }
    return has_line(r, code, line);
}

void vlua_find_place(vmg_reader *r, vmg_goal *goal) {
    goal->data[IS_DESCRIBED] = false;
    if (goal->kind == VMG_GOAL_LINE)
        vmg_leave_pending(goal, "no chunk from %s is loaded", goal->name);
    else if (vmg_same(goal->name, "__gc"))
        vmg_refuse(r->session, "Lua calls no hook inside a finaliser, so nothing can stop there.");
    else
        vmg_leave_pending(goal, "no call has had the name %s", goal->name);
}

void vlua_consider(vmg_reader *r, vmg_goal *goal, vmg_word code) {
    char file[FILE_SIZE];
    if (goal->kind != VMG_GOAL_LINE || goal->data[IS_DESCRIBED] || !is_from(r, code, goal->name))
        return;
    name_file(r, code, file);
    goal->data[IS_DESCRIBED] = holds_line(r, code, goal->number, 0);
    if (goal->data[IS_DESCRIBED])
        vmg_describe_goal(goal, "%s:%lld", file, goal->number);
    else
        vmg_leave_pending(goal, "%s has no code at line %lld", file, goal->number);
}

bool vlua_has_goal(vmg_reader *r, const vmg_goal *goal, vmg_word code) {
    return goal->kind == VMG_GOAL_LINE && code && is_from(r, code, goal->name) &&
           has_line(r, code, goal->number);
}

static bool follow_fields(vmg_session *s, const char *name, vmg_slot *found) {
    while (*name) {
        char field[sizeof found->name];
        vmg_text text = VMG_TEXT(field);
        vmg_slot owner = *found;
        for (; *name && *name != '.' && *name != ':'; name++)
            vmg_append(&text, name, 1);
        name += *name != '\0';
        if (!vlua_field(s, &owner, field, found))
            return false;
    }
    return true;
}

/* A module's own name may have dots in it. */
bool vlua_value_named(vmg_reader *r, vmg_word state, const char *name, vmg_slot *found) {
    vmg_session *s = r->session;
    vmg_slot registry = {.word = 0}, modules;
    vmg_load_value(s, &registry,
                   LUA_AT(r, LUA_WORD(r, state, thread, universe), universe, registry));
    if (r->failed || !vlua_field(s, &registry, "_LOADED", &modules))
        return false;
    for (const char *end = name; *end; end++) {
        char module[sizeof found->name];
        vmg_text text = VMG_TEXT(module);
        vmg_append(&text, name, (size_t)(end - name));
        if (*end == '.' && vlua_field(s, &modules, module, found) &&
            follow_fields(s, end + 1, found))
            return true;
    }
    return vlua_field(s, &modules, "_G", found) && follow_fields(s, name, found);
}

bool vlua_call_runs(vmg_reader *r, vmg_word address, const vmg_slot *function) {
    vmg_word running = LUA_WORD(r, address, call, function);
    return !function->missing && function->word == vmg_get_word(r, running) &&
           vmg_get_unsigned(r, function->where_high.at, 1) == LUA_NUMBER(r, running, value, tag);
}

/* "function <FILE:LINE>" means that function, by whatever name it is called. */
static bool is_defined_at(vmg_reader *r, vmg_word code, const char *typed) {
    char file[FILE_SIZE], ending[32];
    vmg_text start = VMG_TEXT(file), end = VMG_TEXT(ending);
    const char *place = vmg_after(typed, "function <");
    place = place ? place : vmg_after(typed, "<");
    vmg_print(&end, ":%llu>", LUA_NUMBER(r, code, prototype, first_line));
    size_t length = place ? vmg_length(place) : 0;
    if (length <= end.length || !vmg_same(place + length - end.length, ending))
        return false;
    vmg_append(&start, place, length - end.length);
    return is_from(r, code, file);
}

static bool is_named(vmg_reader *r, const char *typed, const vlua_event *event, vmg_word code) {
    char name[256], file[FILE_SIZE] = "";
    vmg_text text = VMG_TEXT(name);
    vmg_slot function;
    if (code)
        name_file(r, code, file);
    if (vlua_name_by_caller(r, event->call, &text) != VLUA_UNNAMED &&
        vmg_means_procedure(typed, name, file))
        return true;
    if (code && vmg_same(typed, "main chunk"))
        return !LUA_NUMBER(r, code, prototype, first_line);
    return (code && is_defined_at(r, code, typed)) ||
           (vlua_value_named(r, event->state, typed, &function) &&
            vlua_call_runs(r, event->call, &function));
}

void vlua_judge_place(vmg_reader *r, vmg_goal *goal, const vlua_event *event) {
    vmg_word code = vlua_prototype_of(r, event->call);
    bool is_call = event->kind == VLUA_CALLED || event->kind == VLUA_TAIL_CALLED;
    if (goal->kind == VMG_GOAL_LINE) {
        if (code && is_call && !LUA_NUMBER(r, code, prototype, first_line))
            vlua_consider(r, goal, code);
        if (event->kind == VLUA_AT_LINE && event->line == goal->number && code &&
            is_from(r, code, goal->name)) {
            vlua_consider(r, goal, code);
            vmg_reach_goal(goal, "");
        }
    } else if (is_call && is_named(r, goal->name, event, code)) {
        if (!goal->data[IS_DESCRIBED])
            vmg_describe_goal(goal, "calls of %s", goal->name);
        goal->data[IS_DESCRIBED] = true;
        vmg_reach_goal(goal, goal->name);
    }
}
