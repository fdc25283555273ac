/* vm break FILE:LINE: the code of the clauses and goals that begin on a line. */
#include "control.h"

enum { MOST_PLACES = 256, MOST_FILES = 16, CLAUSES_ALL_TRIED = 200, MOST_CHOICE_PARTS = 12 };

typedef struct line_search {
    vmg_goal *goal;
    gp_predicate witnesses[MOST_FILES];
    unsigned file_count;
    const gp_predicate *witness; /* of the file that is being read */
    const gp_written *written;
    bool has_clause, has_match;
    bool has_stranger; /* a branch that does not match, and so may be on any line */
    unsigned line;     /* the nearest so far that has code */
    unsigned count;
    struct place {
        vmg_word address;
        bool is_bytecode;
    } places[MOST_PLACES];
    char procedure[GP_LONGEST_TEXT + 8];
} line_search;

static void offer_place(line_search *search, unsigned line, vmg_word address, bool is_bytecode) {
    if (line < search->goal->number || (search->count && line > search->line))
        return;
    if (line != search->line) {
        vmg_text name = VMG_TEXT(search->procedure);
        gp_print_quoted(&name, search->written->name);
        vmg_print(&name, "/%u", search->written->arity);
        search->count = 0;
    }
    search->line = line;
    if (search->count < MOST_PLACES)
        search->places[search->count++] = (struct place){address, is_bytecode};
}

/* Indexing enters a clause after its own instruction for the choice point. */
static vmg_word after_choice(vmg_session *s, vmg_word start) {
    gp_instruction now = {.next = start};
    for (int i = 0;
         i < MOST_CHOICE_PARTS && gp_decode(s, now.next, 0, &now) && now.operation <= GP_OP_CALL;
         i++)
        for (unsigned family = GP_CREATE_CHOICE; family <= GP_DELETE_CHOICE;
             family += GP_FAMILY_SIZE)
            if (now.operation == GP_OP_CALL && gp_family_member(s, family, now.value) >= 0)
                return now.next;
    return start;
}

/* One place for each line. A disjunction's first line belongs to the clause that holds it. */
static void search_clause(vmg_session *s, line_search *search, gp_point point) {
    const gp_clause *clause = gp_original_of(s, &point);
    search->has_stranger |= !clause && gp_is_auxiliary(s, point.procedure.predicate.functor);
    if (!clause)
        return;
    bool is_branch = gp_node_is(clause->head, GP_AUXILIARY, clause->head->arity);
    unsigned taken = is_branch ? clause->head->line : clause->line;
    if (is_branch ? taken < search->written->line : taken != search->written->line)
        return;
    search->has_match |= !is_branch;
    if (!is_branch)
        offer_place(search, taken, point.is_bytecode ? point.start : after_choice(s, point.start),
                    point.is_bytecode);
    for (const gp_goal *goal = clause->goals; goal; goal = goal->next)
        if (goal->stop && goal->term->line > taken)
            offer_place(search, taken = goal->term->line, goal->stop, point.is_bytecode);
}

/* In a long table of facts only the clause with the right number is worth matching. */
static bool is_worth_trying(const line_search *search, unsigned number) {
    return number <= CLAUSES_ALL_TRIED || number == search->written->number;
}

static const gp_point *point_of_clause(vmg_session *s, const gp_clauses *clause) {
    return clause->code && clause->number ? gp_start_of_clause(s, clause->code, &(unsigned){0})
                                          : NULL;
}

static bool search_predicate_code(vmg_session *s, const gp_predicate *predicate, void *context) {
    line_search *search = context;
    if (predicate->properties & GP_IS_BUILT_IN || !gp_is_made_of(s, predicate, search->written))
        return true;
    const gp_point *point = predicate->code ? gp_point_of(s, predicate->code, 0, false) : NULL;
    if (point && point->procedure.predicate.file == search->witness->file) {
        gp_procedure procedure = point->procedure;
        gp_range read = {procedure.entry, procedure.entry};
        vmg_word start;
        for (unsigned number = 1; (start = gp_next_native_clause(s, &procedure, &read)); number++)
            if (is_worth_trying(search, number))
                search_clause(s, search,
                              (gp_point){.procedure = procedure, .clause = number, .start = start});
    }
    vmg_reader reader = vmg_reading(s, "the clauses of a predicate");
    for (gp_clauses each = gp_clauses_of(&reader, predicate); gp_next_clause(&each);) {
        point = is_worth_trying(search, each.number) ? point_of_clause(s, &each) : NULL;
        if (point && point->procedure.predicate.file == search->witness->file)
            search_clause(s, search, *point);
    }
    return true;
}

static void search_written(vmg_session *s, const gp_written *clause, void *context) {
    line_search *search = context;
    search->written = clause;
    search->has_clause = true;
    gp_each_predicate(s, search_predicate_code, search);
}

static void note_file(vmg_session *s, line_search *search, gp_predicate witness) {
    char file[512];
    vmg_text text = VMG_TEXT(file);
    for (unsigned i = 0; i < search->file_count; i++)
        if (search->witnesses[i].file == witness.file)
            return;
    gp_print_name(s, &text, witness.file);
    if (search->file_count < MOST_FILES && vmg_means_file(search->goal->name, file))
        search->witnesses[search->file_count++] = witness;
}

/* Only its clauses know the files of a multifile predicate. */
static bool note_files(vmg_session *s, const gp_predicate *predicate, void *search) {
    vmg_reader reader = vmg_reading(s, "the clauses of a predicate");
    if (predicate->properties & GP_IS_BUILT_IN)
        return true;
    note_file(s, search, *predicate);
    for (gp_clauses each = gp_clauses_of(&reader, predicate);
         predicate->properties & GP_IS_MULTIFILE && gp_next_clause(&each);) {
        const gp_point *point = point_of_clause(s, &each);
        if (point)
            note_file(s, search, point->procedure.predicate);
    }
    return true;
}

static const char *search_files(vmg_session *s, line_search *search) {
    bool has_source = false;
    if (!gp_state_of(s)->bank || !gp_has_predicates(s))
        return "GNU Prolog has not started";
    gp_each_predicate(s, note_files, search);
    for (unsigned i = 0; i < search->file_count; i++)
        has_source |= gp_each_clause_at(s, search->witness = &search->witnesses[i],
                                        (vmg_word)search->goal->number, search_written, search);
    search->has_match &=
        !search->has_stranger || (search->count && search->line == search->goal->number);
    return !search->file_count   ? "no predicate comes from that file"
           : !has_source         ? "lines need the source file, and `set vm source on`"
           : !search->has_clause ? "that line is in no clause"
           : !search->has_match
               ? "the clause on that line is not what the program was compiled from"
           : !search->count ? "its clause has only unifications from that line on"
                            : NULL;
}

void gp_find_line(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    line_search search = {.goal = goal};
    const char *obstacle = search_files(s, &search);
    unsigned watched = 0;
    for (unsigned i = 0; i < search.count; i++)
        watched += search.places[i].is_bytecode;
    if (watched > GP_MOST_WATCHED || watched > plan->debug_registers)
        obstacle = "a consulted clause takes a debug register, and too few are free";
    goal->data[GP_WATCH_COUNT] = 0;
    goal->data[GP_IS_PLACED] = !obstacle;
    if (obstacle) {
        vmg_leave_pending(goal, "%s", obstacle);
        return;
    }
    for (const struct place *each = search.places; each < search.places + search.count; each++) {
        if (each->is_bytecode)
            goal->data[GP_WATCHED + goal->data[GP_WATCH_COUNT]++] = each->address;
        else
            vmg_stop_at(plan, goal, each->address);
    }
    vmg_describe_goal(goal, "%s:%u, in %s", goal->name, search.line, search.procedure);
}
