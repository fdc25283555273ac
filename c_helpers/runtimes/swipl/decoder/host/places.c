/* From a predicate's name, or a file and line, to what is loaded. */
#include "stops.h"

typedef struct search {
    const vmg_goal *goal;
    sw_places *places;
    vmg_word files[8];
    unsigned file_count;
    long long before, after; /* the nearest lines on which clauses begin, or 0 */
} search;

static void keep_place(sw_places *places, sw_place place) {
    if (places->count < SW_MOST_PLACES)
        places->at[places->count] = place;
    places->count++;
}

static bool take_if_named(vmg_reader *r, vmg_word address, const sw_predicate *predicate,
                          void *context) {
    const search *wanted = context;
    char name[256];
    vmg_text text = VMG_TEXT(name);
    if (!predicate->body && !(predicate->flags & SW_PREDICATE_IS_DYNAMIC))
        return true;
    sw_print_predicate(r, &text, address);
    if (vmg_means_procedure(wanted->goal->name, name, ""))
        keep_place(wanted->places, (sw_place){address, address + SW_PREDICATE_CODE});
    return true;
}

/* The first instruction that does not unify the head. */
static vmg_word neck_of(vmg_reader *r, vmg_word address) {
    sw_clause clause;
    sw_instruction each;
    if (!sw_read_clause(r, address, &clause))
        return 0;
    for (vmg_word at = clause.code; at < clause.end && sw_decode(r, at, &each); at = each.next) {
        char name[24];
        vmg_text text = VMG_TEXT(name);
        sw_print_mnemonic(r, &text, each.opcode);
        if (!vmg_after(name, "h_") && !vmg_same(name, "i_chp"))
            return at;
    }
    return 0;
}

static bool is_of_wanted_file(vmg_reader *r, const search *wanted, vmg_word clause) {
    vmg_word file = vmg_get_unsigned(r, clause + SW_CLAUSE_FILE, 4);
    for (unsigned i = 0; i < wanted->file_count; i++)
        if (wanted->files[i] == file)
            return !(vmg_get_unsigned(r, clause + SW_CLAUSE_FLAGS, 4) & SW_CLAUSE_IS_ERASED);
    return false;
}

static bool take_clauses_at_line(vmg_reader *r, vmg_word address, const sw_predicate *predicate,
                                 void *context) {
    search *wanted = context;
    (void)address;
    if (predicate->flags & (SW_PREDICATE_IS_FOREIGN | SW_PREDICATE_IS_PER_THREAD))
        return true;
    for (vmg_list references = vmg_list_from(r, predicate->body, 0); vmg_list_next(&references);) {
        vmg_word clause = vmg_get_word(r, references.node + SW_REFERENCE_CLAUSE), neck;
        if (!is_of_wanted_file(r, wanted, clause))
            continue;
        long long line = (long long)vmg_get_unsigned(r, clause + SW_CLAUSE_LINE, 4);
        if (line == wanted->goal->number && (neck = neck_of(r, clause)))
            keep_place(wanted->places, (sw_place){clause, neck});
        else if (line < wanted->goal->number && line > wanted->before)
            wanted->before = line;
        else if (line > wanted->goal->number && (!wanted->after || line < wanted->after))
            wanted->after = line;
    }
    return true;
}

static void find_files(vmg_reader *r, search *wanted) {
    enum { MOST_FILES = 1 << 20 };
    vmg_word count = sw_global_word(r, SW_FILE_COUNT);
    for (vmg_word i = 1; i < count && i < MOST_FILES && !r->failed; i++) {
        char path[512];
        vmg_text text = VMG_TEXT(path);
        vmg_word record = vmg_get_word(r, sw_row(r, SW_FILE_BLOCKS, i, SW_WORD));
        if (record && sw_print_text(r, &text, vmg_get_word(r, record)) &&
            vmg_means_file(wanted->goal->name, path) &&
            wanted->file_count < sizeof wanted->files / sizeof *wanted->files)
            wanted->files[wanted->file_count++] = i;
    }
}

static void describe_places(vmg_reader *r, vmg_goal *goal, const sw_places *places) {
    char names[400];
    vmg_text text = VMG_TEXT(names);
    if (goal->kind == VMG_GOAL_LINE)
        vmg_print(&text, "%s:%lld, in ", goal->name, goal->number);
    for (vmg_word i = 0; i < places->count; i++) {
        vmg_site site = {.line = 0};
        vmg_word owner = places->at[i].owner;
        if (goal->kind == VMG_GOAL_LINE)
            sw_describe(r, vmg_get_word(r, owner), owner, "", &site);
        else
            sw_describe(r, owner, 0, "", &site);
        vmg_print(&text, "%s%s%s%s", i ? ", " : "", site.procedure, *site.detail ? " " : "",
                  site.detail);
    }
    vmg_describe_goal(goal, "%s", names);
}

void sw_find_places(vmg_session *s, vmg_goal *goal, sw_places *places) {
    vmg_reader r = vmg_reading(s, "the table of predicates");
    search wanted = {.goal = goal, .places = places};
    bool is_line = goal->kind == VMG_GOAL_LINE;
    places->count = 0;
    if (sw_program_of(s)->has_started && is_line)
        find_files(&r, &wanted);
    if (!is_line || wanted.file_count)
        sw_each_predicate(&r, is_line ? take_clauses_at_line : take_if_named, &wanted);
    if (places->count > SW_MOST_PLACES) {
        vmg_refuse(s, "That is %llu %s, and each needs one of %d debug registers.", places->count,
                   is_line ? "clauses" : "predicates", SW_MOST_PLACES);
        places->count = 0;
    } else if (places->count) {
        describe_places(&r, goal, places);
    } else if (wanted.after) {
        vmg_leave_pending(goal,
                          "SWI-Prolog knows only the lines on which clauses begin, and the nearest "
                          "so far are %lld and %lld",
                          wanted.before ? wanted.before : wanted.after, wanted.after);
    } else {
        vmg_leave_pending(goal, "%s",
                          is_line ? "no clause that has been loaded begins there"
                                  : "no file that has been loaded defines it");
    }
}

vmg_word sw_system_predicate(vmg_session *s, const char *name) {
    vmg_reader r = vmg_reading(s, "the table of predicates");
    sw_places found = {0};
    sw_each_predicate(&r, take_if_named,
                      &(search){.goal = &(vmg_goal){.name = name}, .places = &found});
    return found.count ? found.at[0].owner : 0;
}
