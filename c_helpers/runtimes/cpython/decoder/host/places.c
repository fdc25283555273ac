/* The instructions at which a named function or a line begins. */
#include "stops.h"
#include "tasks.h"

enum { GREATEST_NESTING = 64, MOST_CODES = 1 << 20 };
_Static_assert(sizeof(cpy_places) <= sizeof((vmg_goal *)0)->data, "the places must fit");

typedef struct code_names {
    char procedure[256], file[512];
} code_names;

static code_names names_of(vmg_reader *r, vmg_word code) {
    code_names names;
    cpy_copy_string(r, names.procedure, sizeof names.procedure,
                    cpy_get(r, code, CPY_CODE_QUALIFIED_NAME));
    cpy_copy_string(r, names.file, sizeof names.file, cpy_get(r, code, CPY_CODE_FILE));
    return names;
}

/* The names of frozen modules are not their files'. */
static void thaw(char *file, size_t size) {
    const char *module = vmg_after(file, "<frozen ");
    char path[256];
    vmg_text text = VMG_TEXT(path), whole;
    for (const char *c = module; c && *c && *c != '>'; c++)
        vmg_append(&text, *c == '.' ? "/" : c, 1);
    if (module) {
        whole = vmg_text_over(file, size);
        vmg_print(&whole, "%s.py", path);
    }
}

static void drop_locals(char *name) {
    char *kept = name;
    for (const char *c = name, *rest; *c; c = rest ? rest : c + 1)
        if (!(rest = vmg_after(c, "<locals>.")))
            *kept++ = *c;
    *kept = '\0';
}

static bool is_in_main(vmg_reader *r, vmg_word code) {
    vmg_word module = cpy_module_named(r, cpy_runtime_field(r, CPY_RUNTIME_MAIN), "__main__");
    vmg_word file = module ? cpy_own_attribute(r, module, "__file__") : 0;
    char path[512];
    if (!file)
        return cpy_string_equals(r, cpy_get(r, code, CPY_CODE_FILE), "<string>");
    cpy_copy_string(r, path, sizeof path, file);
    return vmg_same(path, names_of(r, code).file);
}

static bool is_from_file(vmg_reader *r, const char *typed, vmg_word code) {
    code_names names = names_of(r, code);
    if (vmg_means_file(typed, names.file))
        return true;
    thaw(names.file, sizeof names.file);
    return vmg_means_file(typed, names.file);
}

static bool is_named(vmg_reader *r, const char *typed, vmg_word code) {
    code_names names = names_of(r, code);
    const char *in_main = vmg_after(typed, "__main__.");
    if (in_main)
        return vmg_means_procedure(in_main, names.procedure, "") && is_in_main(r, code);
    thaw(names.file, sizeof names.file);
    if (vmg_means_procedure(typed, names.procedure, names.file))
        return true;
    drop_locals(names.procedure);
    return vmg_means_procedure(typed, names.procedure, names.file);
}

static bool has_line(vmg_reader *r, const cpy_code *code, long long line) {
    cpy_lines lines = cpy_open_lines(r, code);
    for (vmg_word at = code->body + CPY_UNIT; at < code->end && !r->failed; at += CPY_UNIT)
        if (cpy_seek_line(r, &lines, at) == line)
            return true;
    return false;
}

bool cpy_concerns(vmg_reader *r, const vmg_goal *goal, vmg_word address) {
    const cpy_code *code = cpy_code_at(r, address);
    if (!code || goal->kind > VMG_GOAL_LINE)
        return false;
    if (goal->kind == VMG_GOAL_PROCEDURE)
        return is_named(r, goal->name, address);
    return is_from_file(r, goal->name, address) && has_line(r, code, goal->number);
}

const cpy_places *cpy_places_of(vmg_reader *r, vmg_goal *goal) {
    cpy_places *places = (cpy_places *)goal->data;
    vmg_word kept = 0;
    for (vmg_word i = 0; i < places->count; i++) {
        vmg_reader probe = vmg_probing(r->session); /* its memory may have been unmapped */
        const cpy_code *code = cpy_code_at(&probe, places->each[i].code);
        if (code && code->end == places->each[i].end)
            places->each[kept++] = places->each[i];
    }
    places->count = kept;
    return places;
}

static void add_place(cpy_places *places, const cpy_code *code, vmg_word instruction) {
    for (vmg_word i = 0; i < places->count; i++)
        if (places->each[i].instruction == instruction)
            return;
    if (places->count == CPY_MOST_PLACES)
        places->has_overflowed = true;
    else
        places->each[places->count++] = (struct cpy_place){code->address, code->end, instruction};
}

static bool falls_through(const char *name) {
    static const char endings[][16] = {"RETURN_VALUE",  "RETURN_CONST", "RERAISE",
                                       "RAISE_VARARGS", "JUMP_FORWARD", "JUMP_BACKWARD"};
    for (unsigned i = 0; i < CPY_COUNT_OF(endings); i++)
        if (vmg_after(name, endings[i]))
            return false;
    return true;
}

static void add_move(vmg_reader *r, vmg_goal *goal, const cpy_code *code, vmg_word from,
                     vmg_word to) {
    if (to && cpy_line_begun(r, &(cpy_move){0, *code, from, to}) == goal->number)
        add_place((cpy_places *)goal->data, code, to);
}

/* Every way into the line: from the instruction before, by a jump, and as a handler. */
static void add_line(vmg_reader *r, vmg_goal *goal, const cpy_code *code) {
    vmg_word first = code->end, last = 0;
    cpy_lines lines = cpy_open_lines(r, code);
    for (vmg_word at = code->body; at < code->end && !r->failed; at += CPY_UNIT)
        if (cpy_seek_line(r, &lines, at) == goal->number) {
            first = at < first ? at : first;
            last = at;
        }
    for (vmg_word at = code->body; at < code->end && !r->failed;) {
        cpy_operation operation = cpy_operation_at(r, code, at);
        vmg_word ways[] = {falls_through(operation.name) ? operation.next : 0, operation.target,
                           cpy_handler_of(r, code, at)};
        for (unsigned i = 0; i < CPY_COUNT_OF(ways); i++)
            if (ways[i] >= first && ways[i] <= last)
                add_move(r, goal, code, at, ways[i]);
        at = operation.next;
    }
}

typedef struct search {
    vmg_goal *goal;
    unsigned budget; /* damaged constants may lead to the same code by many ways */
    vmg_word found[CPY_MOST_PLACES];
    unsigned found_count;
    vmg_word of_file; /* any code from the wanted file */
} search;

static void take_code(vmg_reader *r, search *for_goal, cpy_code code) {
    for (unsigned i = 0; i < for_goal->found_count; i++)
        if (for_goal->found[i] == code.address)
            return;
    if (for_goal->found_count < CPY_MOST_PLACES)
        for_goal->found[for_goal->found_count++] = code.address;
    if (for_goal->goal->kind == VMG_GOAL_LINE)
        add_line(r, for_goal->goal, &code);
    else
        add_place((cpy_places *)for_goal->goal->data, &code,
                  cpy_operation_at(r, &code, code.body).next);
}

/* Functions that have not been made yet are among the constants of those that will make them. */
static void search_code(vmg_reader *r, search *for_goal, vmg_word address, unsigned nesting) {
    const vmg_goal *goal = for_goal->goal;
    if (!cpy_is_exactly(r, address, CPY_CODE) ||
        (goal->kind == VMG_GOAL_LINE && !is_from_file(r, goal->name, address)))
        return;
    if (nesting > GREATEST_NESTING || !for_goal->budget) {
        ((cpy_places *)for_goal->goal->data)->has_overflowed = true;
        return;
    }
    for_goal->budget--;
    for_goal->of_file = address;
    if (cpy_concerns(r, goal, address))
        take_code(r, for_goal, *cpy_code_at(r, address));
    vmg_word constants = cpy_get(r, address, CPY_CODE_CONSTANTS);
    vmg_word count = cpy_get_count(r, constants, CPY_OBJECT_SIZE);
    for (vmg_word i = 0; i < count && !r->failed; i++)
        search_code(r, for_goal, cpy_tuple_item(r, constants, i), nesting + 1);
}

static void report(vmg_reader *r, const search *done) {
    vmg_goal *goal = done->goal;
    cpy_places *places = (cpy_places *)goal->data;
    char more[48] = "";
    vmg_text text = VMG_TEXT(more);
    if (!done->found_count) {
        if (goal->kind == VMG_GOAL_LINE && done->of_file && !places->is_described)
            vmg_leave_pending(goal, "%s has no code at line %lld that can still run",
                              names_of(r, done->of_file).file, goal->number);
        return;
    }
    code_names names = names_of(r, done->found[0]);
    if (done->found_count > 1)
        vmg_print(&text, ", and %u%s more", done->found_count - 1,
                  done->found_count == CPY_MOST_PLACES ? " or" : "");
    if (places->is_described)
        vmg_print(&text, ", as well");
    if (goal->kind == VMG_GOAL_LINE)
        vmg_describe_goal(goal, "%s:%lld in %s%s", names.file, goal->number, names.procedure, more);
    else
        vmg_describe_goal(goal, "%s (%s:%lld)%s", names.procedure, names.file,
                          cpy_get_signed(r, done->found[0], CPY_CODE_FIRST_LINE), more);
    places->is_described = true;
}

void cpy_add_places(vmg_session *s, vmg_goal *goal, vmg_word code) {
    vmg_reader r = vmg_reading(s, "a code object");
    search for_goal = {.goal = goal, .budget = MOST_CODES};
    cpy_places_of(&r, goal);
    search_code(&r, &for_goal, code, 0);
    report(&r, &for_goal);
}

static bool search_function(vmg_reader *r, vmg_word object, void *argument) {
    search *for_goal = argument;
    for_goal->budget = MOST_CODES;
    if (cpy_is_exactly(r, object, CPY_FUNCTION))
        search_code(r, for_goal, cpy_get(r, object, CPY_FUNCTION_CODE), 0);
    return true;
}

/* The function that runs a module's code may be unknown to the collector. */
static void search_running(vmg_reader *r, search *for_goal) {
    for (vmg_list interpreters = cpy_interpreters(r); vmg_list_next(&interpreters);)
        for (vmg_list threads = cpy_threads(r, interpreters.node); vmg_list_next(&threads);) {
            vmg_reader probe = vmg_probing(r->session); /* a frame may be half linked */
            vmg_list frames =
                cpy_list(&probe, vmg_get_word(&probe, cpy_newest_link(&probe, threads.node)),
                         CPY_FRAME_PREVIOUS);
            for (vmg_word last = 0; vmg_list_next(&frames);)
                if (!cpy_is_shim(&probe, frames.node) &&
                    last != cpy_frame_code(&probe, frames.node)) {
                    for_goal->budget = MOST_CODES;
                    search_code(&probe, for_goal, last = cpy_frame_code(&probe, frames.node), 0);
                }
        }
}

void cpy_find_places(vmg_session *s, const vmg_plan *plan, vmg_goal *goal) {
    vmg_reader r = vmg_reading(s, "a code object");
    cpy_places *places = (cpy_places *)goal->data;
    search for_goal = {.goal = goal};
    if (places->was_sought)
        return;
    places->was_sought = true;
    if (goal->kind == VMG_GOAL_LINE)
        vmg_leave_pending(goal, "no code from %s is loaded", goal->name);
    else
        vmg_leave_pending(goal, "no Python function that is loaded is named %s", goal->name);
    if (plan->has_process && cpy_runtime_field(&r, CPY_RUNTIME_MAIN)) {
        cpy_visit_heap(s, search_function, &for_goal);
        search_running(&r, &for_goal);
        report(&r, &for_goal);
    }
}

/* Two instructions that the interpreter has fused record only the first's position. */
static bool skips_line(vmg_reader *r, const cpy_move *move, long long line) {
    cpy_move first = {move->frame, move->code, move->from, move->from + CPY_UNIT};
    if (move->to != first.to + CPY_UNIT)
        return false;
    cpy_operation operation = cpy_operation_at(r, &move->code, move->from);
    return operation.next == first.to && !operation.target && falls_through(operation.name) &&
           cpy_line_begun(r, &first) == line;
}

void cpy_judge_place(vmg_reader *r, vmg_goal *goal, const cpy_move *move) {
    const cpy_code *code = &move->code;
    char place[512];
    vmg_text text = VMG_TEXT(place);
    if (goal->kind == VMG_GOAL_PROCEDURE
            ? move->from > code->body || move->to <= code->body
            : cpy_line_begun(r, move) != goal->number && !skips_line(r, move, goal->number))
        return;
    if (!cpy_concerns(r, goal, code->address))
        return;
    if (goal->kind == VMG_GOAL_LINE)
        vmg_print(&text, "%s:%lld", goal->name, goal->number);
    else
        vmg_print(&text, "%s", names_of(r, code->address).procedure);
    vmg_reach_goal(goal, place);
}
