/* What the source adds to a frame: the line of its goal, and the names of its variables. */
#include "source.h"

static bool is_unification(const gp_goal *goal) {
    return goal->sort == GP_SILENT_GOAL && goal->term->arity == 2;
}

/* Code that lies between two goals is the first unification there, or else loads the arguments of
 * the second. Before any goal, it is mostly the head's. */
unsigned gp_line_at(const gp_clause *clause, vmg_word address) {
    unsigned between = clause->line, last = clause->line;
    for (const gp_goal *goal = clause->goals; goal; goal = goal->next) {
        unsigned line = goal->term->line ? goal->term->line : last;
        if (!between && is_unification(goal))
            between = line;
        if (!goal->code.end)
            continue;
        if (address <= goal->code.end)
            return address >= goal->stop || !between ? line : between;
        between = 0;
        last = line;
    }
    return between ? between : last;
}

void gp_refine_line(vmg_session *s, const gp_point *point, vmg_word address, vmg_site *site) {
    const gp_clause *clause = gp_original_of(s, point);
    if (!clause)
        return;
    site->line = gp_line_at(clause, address);
    site->line_is_of_procedure = false;
}

void gp_name_variable(vmg_session *s, const gp_point *point, const vmg_slot *slot, vmg_text *name) {
    long long number;
    if ((*slot->name != 'A' && *slot->name != 'Y') || !vmg_parse_integer(slot->name + 1, &number))
        return;
    const gp_clause *clause = gp_original_of(s, point);
    const char *found = NULL;
    if (clause && *slot->name == 'Y' && number < clause->variable_count)
        found = clause->variables[number];
    if (clause && *slot->name == 'A' && number <= clause->head->arity) {
        const gp_node *argument = gp_argument(clause->head, (unsigned)number - 1);
        found = argument->sort == GP_VARIABLE_NODE ? argument->name : NULL;
    }
    vmg_print(name, "%s", found ? found : "");
}
