/* Runs a clause's code on symbols, goal by goal beside its source, and compares the two. */
#include "source.h"

enum { MOST_INSTRUCTIONS = 1 << 17, MOST_OPERANDS = 256 };

/* How a file may have been compiled. Bytecode is as with --no-inline. */
typedef enum style { USUAL, FAST_MATH, NO_INLINE } style;

typedef struct pairing {
    struct pairing *next;
    gp_node *source;
    gp_node *code;
} pairing;

typedef struct run {
    vmg_session *s;
    gp_pool *pool;
    const gp_point *point;
    style how;
    gp_wam now;
    unsigned instructions;
    gp_node **x;
    gp_node **y;
    unsigned y_count;
    gp_node *structure; /* whose arguments are being read or written */
    unsigned argument;
    pairing *pairs;
    vmg_word deallocation;
    vmg_word last_return; /* the end of the last goal, in machine code */
    gp_node **x_at_start; /* of the goal that is being followed */
} run;

/* ---- The source ---- */

static bool is_in_list(const char *procedure, const char *list) {
    for (; *list; list++) {
        const char *rest = *list == ' ' ? vmg_after(list + 1, procedure) : NULL;
        if (rest && *rest == ' ')
            return true;
    }
    return false;
}

static bool is_listed(const gp_node *goal, const char *list) {
    char indicator[32];
    vmg_text text = VMG_TEXT(indicator);
    vmg_print(&text, "%s/%u", goal->name, goal->arity);
    return !text.cut && is_in_list(indicator, list);
}

static const char arithmetic[] = " is/2 =:=/2 =\\=/2 </2 =</2 >/2 >=/2 ";
static const char tests[] =
    " var/1 nonvar/1 atom/1 integer/1 float/1 number/1 atomic/1 compound/1 callable/1 ground/1"
    " is_list/1 list/1 partial_list/1 list_or_partial_list/1 fd_var/1 non_fd_var/1 generic_var/1"
    " non_generic_var/1 functor/3 arg/3 compare/3 =../2 ==/2 \\==/2 @</2 @=</2 @>/2 @>=/2"
    " g_assign/2 g_assignb/2 g_link/2 g_read/2 g_array_size/2 g_inc/1 g_inco/2 g_inc/2 g_inc/3"
    " g_dec/1 g_deco/2 g_dec/2 g_dec/3 g_set_bit/2 g_reset_bit/2 g_test_set_bit/2"
    " g_test_reset_bit/2 ";

bool gp_runs_inline(const char *procedure) {
    return is_in_list(procedure, arithmetic) || is_in_list(procedure, tests) ||
           vmg_same(procedure, "=/2");
}

static gp_goal_sort sort_of(const gp_node *goal, style how) {
    if (is_listed(goal, " =/2 $get_cut_level/1 $get_current_choice/1 "))
        return GP_SILENT_GOAL;
    if (is_listed(goal, " $cut/1 $soft_cut/1 "))
        return GP_CUT_GOAL;
    return how == NO_INLINE              ? GP_CALLED_GOAL
           : is_listed(goal, arithmetic) ? GP_ARITHMETIC_GOAL
           : is_listed(goal, tests)      ? GP_INLINE_GOAL
                                         : GP_CALLED_GOAL;
}

typedef struct census {
    gp_node *first;
    gp_node **end;
    const void *goal;
    unsigned chunk;
} census;

/* A variable is permanent if it outlives a call. The head counts with the first goals. */
static void note_occurrence(gp_node *variable, void *context) {
    census *all = context;
    if (!variable->use.count++) {
        variable->use.chunk = all->chunk;
        variable->use.first_goal = all->goal;
        *all->end = variable;
        all->end = &variable->use.next;
    }
    variable->use.is_permanent |= variable->use.chunk != all->chunk;
}

/* Returns its variables, in order of appearance. */
static gp_node *list_goals(run *r, const gp_plain_clause *source, gp_clause *clause) {
    census all = {.end = &all.first};
    gp_goal **end = &clause->goals;
    gp_forget_uses(r->pool, source->head);
    for (const struct gp_plain_goal *goal = source->goals; goal; goal = goal->next)
        gp_forget_uses(r->pool, goal->term);
    gp_each_variable(r->pool, source->head, note_occurrence, &all);
    for (const struct gp_plain_goal *goal = source->goals; goal && !r->pool->failed;
         goal = goal->next, end = &(*end)->next) {
        all.goal = *end = gp_take(r->pool, sizeof **end);
        **end = (gp_goal){.term = goal->term, .sort = sort_of(goal->term, r->how)};
        gp_each_variable(r->pool, goal->term, note_occurrence, &all);
        all.chunk += (*end)->sort == GP_CALLED_GOAL;
    }
    return all.first;
}

/* ---- The code ---- */

static gp_node **place_of(const run *r, gp_operand operand) {
    return operand.sort == GP_X_VALUE && operand.word < GP_X_REGISTERS ? &r->x[operand.word]
           : operand.sort == GP_Y_VALUE && operand.word < r->y_count   ? &r->y[operand.word]
                                                                       : NULL;
}

static gp_node *open_structure(run *r, vmg_word functor) {
    const char *name = gp_keep_atom(r->s, r->pool, gp_atom_of(functor));
    r->structure = gp_new_node(r->pool, GP_NAMED_NODE, name, gp_arity_of(functor));
    r->argument = 0;
    for (unsigned i = 0; i < r->structure->arity; i++)
        r->structure->arguments[i] = gp_new_variable(r->pool);
    return r->structure;
}

static gp_node *evaluate(run *r, gp_operand operand) {
    gp_node **place = place_of(r, operand), *node;
    switch (operand.sort) {
    case GP_FUNCTOR_VALUE:
        return open_structure(r, operand.word);
    case GP_ATOM_VALUE:
        return gp_new_node(r->pool, GP_NAMED_NODE, gp_keep_atom(r->s, r->pool, operand.word), 0);
    case GP_INTEGER_VALUE:
    case GP_FLOAT_VALUE:
        node = gp_new_node(
            r->pool, operand.sort == GP_FLOAT_VALUE ? GP_FLOAT_NODE : GP_INTEGER_NODE, NULL, 0);
        node->number = (long long)operand.word;
        return node;
    default:
        node = place && *place ? *place : gp_new_variable(r->pool);
        return place ? (*place = node) : node;
    }
}

static void store_result(const run *r, gp_node *value) {
    gp_node **first = place_of(r, r->now.to), **second = place_of(r, r->now.also);
    if (first)
        *first = value;
    if (second)
        *second = value;
}

static gp_node *next_argument(run *r) {
    r->pool->failed |= !r->structure || r->argument >= r->structure->arity;
    return r->pool->failed ? gp_new_variable(r->pool) : r->structure->arguments[r->argument++];
}

static bool fetch(run *r) {
    const gp_point *point = r->point;
    vmg_word address = r->now.next;
    return !r->pool->failed && ++r->instructions <= MOST_INSTRUCTIONS &&
           (point->is_bytecode ? gp_lift_bytecode(r->s, address, &r->now)
                               : gp_lift_native(r->s, address, point->procedure.limit, &r->now));
}

static bool perform(run *r) {
    const gp_wam *now = &r->now;
    gp_node *other;
    switch (now->action) {
    case GP_DO_SET:
        store_result(r, evaluate(r, now->from[0]));
        return true;
    case GP_DO_TAKE:
        store_result(r, next_argument(r));
        return true;
    case GP_DO_GET:
    case GP_DO_UNIFY:
        other = now->action == GP_DO_GET ? evaluate(r, now->from[1]) : next_argument(r);
        return gp_unify_nodes(other, evaluate(r, now->from[0]));
    case GP_DO_DEALLOCATE:
        r->deallocation = now->start;
        return true;
    case GP_DO_SKIP:
        r->argument += (unsigned)now->number;
        return true;
    case GP_DO_ALLOCATE:
        if (now->number > GP_TRACKED_VARIABLES)
            return false;
        r->y_count = (unsigned)now->number;
        r->y = gp_take(r->pool, r->y_count * sizeof(gp_node *));
        return true;
    default:
        return true;
    }
}

/* Runs on to the next instruction that belongs to a goal, or that ends the clause. */
static bool reach(run *r, gp_action expected) {
    while (fetch(r)) {
        if (r->now.action >= GP_DO_CUT)
            return r->now.action == expected;
        if (!perform(r))
            return false;
    }
    return false;
}

/* ---- Both ---- */

static void expect_alike(run *r, gp_node *source, gp_node *code) {
    pairing *pair = gp_take(r->pool, sizeof *pair);
    *pair = (pairing){r->pairs, source, code};
    r->pairs = pair;
}

static void expect_arguments(run *r, const gp_node *term) {
    for (unsigned i = 0; i < term->arity; i++)
        expect_alike(r, term->arguments[i], evaluate(r, (gp_operand){GP_X_VALUE, i}));
}

static void extend(const run *r, gp_goal *goal) {
    gp_instruction first;
    if (!goal->code.start) {
        bool is_last_call = r->deallocation && r->now.action == GP_DO_EXECUTE;
        goal->stop = is_last_call ? r->deallocation : r->now.start;
        /* The end of a goal, where a call returns to, is still on that goal's line. */
        if (goal->stop == r->last_return && gp_decode(r->s, goal->stop, 0, &first) &&
            first.next < r->now.next)
            goal->stop = first.next;
        __builtin_memcpy(r->x_at_start, r->x, GP_X_REGISTERS * sizeof(gp_node *));
    }
    goal->code = (gp_range){goal->code.start ? goal->code.start : r->now.start, r->now.next};
}

static bool reach_c(run *r, gp_goal *goal) {
    if (!reach(r, GP_DO_C))
        return false;
    extend(r, goal);
    return true;
}

/* Where an operand was when its goal began. A variable that the goal itself makes was nowhere. */
static gp_operand at_start(const run *r, gp_operand operand) {
    gp_node **place = place_of(r, operand);
    if (operand.sort != GP_X_VALUE || !place || r->x_at_start[operand.word] == *place)
        return operand;
    for (unsigned i = 0; i < GP_X_REGISTERS; i++)
        if (r->x_at_start[i] == *place)
            return (gp_operand){GP_X_VALUE, i};
    return (gp_operand){GP_NO_VALUE, 0};
}

static bool follow_operand(run *r, gp_goal *goal, gp_node *source, gp_operand operand) {
    if (goal->operand_count == MOST_OPERANDS)
        return false;
    goal->operands[goal->operand_count++] = at_start(r, operand);
    expect_alike(r, source, evaluate(r, operand));
    return true;
}

/* Each variable and each operation is one call to C, in the order of evaluation. */
static bool follow_expression(run *r, gp_goal *goal, gp_node *term, unsigned depth) {
    if (term->sort == GP_INTEGER_NODE || term->sort == GP_FLOAT_NODE)
        return true;
    if (depth > GP_DEEPEST)
        return false;
    if (gp_node_is(term, "+", 1) || gp_node_is(term, ".", 2))
        return follow_expression(r, goal, gp_argument(term, 0), depth + 1);
    for (unsigned i = 0; i < term->arity; i++)
        if (!follow_expression(r, goal, gp_argument(term, i), depth + 1))
            return false;
    if (term->sort == GP_STRING_NODE)
        return true;
    if (!reach_c(r, goal) ||
        (term->sort == GP_VARIABLE_NODE && !follow_operand(r, goal, term, r->now.from[0])))
        return false;
    goal->result = r->now.to.sort ? r->now.to : r->now.also;
    store_result(r, gp_new_variable(r->pool));
    return true;
}

/* The result is loaded if it is a constant, and then unified unless its variable is new. */
static bool follow_assignment(run *r, gp_goal *goal) {
    gp_node *left = gp_argument(goal->term, 0);
    if (!goal->result.sort) {
        if (!fetch(r) || r->now.action != GP_DO_SET || !perform(r))
            return false;
        goal->result = r->now.to;
        extend(r, goal);
    }
    gp_wam last = r->now;
    if (left->sort == GP_VARIABLE_NODE && left->use.first_goal == goal)
        return true;
    if (!fetch(r) || r->now.action != GP_DO_GET) {
        r->now = last;
        return true;
    }
    goal->left = at_start(r, r->now.from[0]);
    extend(r, goal);
    gp_node *result = evaluate(r, r->now.from[1]);
    return gp_unify_nodes(result, evaluate(r, r->now.from[0]));
}

static bool follow_arithmetic(run *r, gp_goal *goal) {
    bool assigns = gp_node_is(goal->term, "is", 2);
    goal->operands = gp_take(r->pool, MOST_OPERANDS * sizeof *goal->operands);
    if ((r->how == USUAL && !reach_c(r, goal)) ||
        (!assigns && !follow_expression(r, goal, gp_argument(goal->term, 0), 0)) ||
        !follow_expression(r, goal, gp_argument(goal->term, 1), 0))
        return false;
    return assigns ? follow_assignment(r, goal) : reach_c(r, goal);
}

static bool follow_test(run *r, gp_goal *goal) {
    goal->operands = gp_take(r->pool, sizeof r->now.from);
    if (!reach_c(r, goal))
        return false;
    for (unsigned i = 0; i < goal->term->arity; i++)
        follow_operand(r, goal, goal->term->arguments[i], r->now.from[i]);
    return true;
}

static bool follow_call(run *r, gp_goal *goal) {
    if (!reach(r, goal->next ? GP_DO_CALL : GP_DO_EXECUTE))
        return false;
    const char *name = gp_keep_atom(r->s, r->pool, gp_atom_of(r->now.number));
    if (!gp_node_is(goal->term, gp_auxiliary_mark(name) ? GP_AUXILIARY : name,
                    gp_arity_of(r->now.number)))
        return false;
    extend(r, goal);
    expect_arguments(r, goal->term);
    __builtin_memset(r->x, 0, GP_X_REGISTERS * sizeof(gp_node *));
    return true;
}

static bool follow_goal(run *r, gp_goal *goal) {
    gp_node *term = goal->term;
    switch (goal->sort) {
    case GP_SILENT_GOAL:
        return term->arity == 1 || gp_unify_nodes(term->arguments[0], term->arguments[1]);
    case GP_CUT_GOAL:
        if (!reach(r, gp_node_is(term, "$cut", 1) ? GP_DO_CUT : GP_DO_SOFT_CUT))
            return false;
        extend(r, goal);
        expect_alike(r, term->arguments[0], evaluate(r, r->now.from[0]));
        return true;
    case GP_INLINE_GOAL:
        return follow_test(r, goal);
    case GP_ARITHMETIC_GOAL:
        return follow_arithmetic(r, goal);
    default:
        return follow_call(r, goal);
    }
}

static bool follow_body(run *r, gp_goal *goal) {
    for (; goal; goal = goal->next) {
        if (gp_node_is(goal->term, "fail", 0)) {
            bool fails = reach(r, GP_DO_FAIL);
            extend(r, goal);
            return fails;
        }
        if (!follow_goal(r, goal))
            return false;
        r->last_return = goal->code.end && !r->point->is_bytecode ? goal->code.end : r->last_return;
    }
    return r->now.action == GP_DO_EXECUTE || reach(r, GP_DO_PROCEED);
}

static bool name_environment(run *r, gp_node *variables, gp_clause *clause) {
    clause->variables = gp_take(r->pool, r->y_count * sizeof *clause->variables);
    for (gp_node *each = variables; each && !r->pool->failed; each = each->use.next) {
        if (!each->use.is_permanent)
            continue;
        if (clause->variable_count == r->y_count)
            return false;
        if (r->y[clause->variable_count])
            expect_alike(r, each, r->y[clause->variable_count]);
        clause->variables[clause->variable_count++] = each->name;
    }
    return clause->variable_count == r->y_count;
}

static bool matches(run *r, const gp_plain_clause *source, gp_clause *clause) {
    gp_node *variables = list_goals(r, source, clause);
    r->x = gp_take(r->pool, GP_X_REGISTERS * sizeof(gp_node *));
    r->x_at_start = gp_take(r->pool, GP_X_REGISTERS * sizeof(gp_node *));
    expect_arguments(r, source->head);
    if (r->pool->failed || !follow_body(r, clause->goals) ||
        !name_environment(r, variables, clause))
        return false;
    for (const pairing *pair = r->pairs; pair; pair = pair->next)
        if (!gp_are_variants(pair->source, pair->code))
            return false;
    return !r->pool->failed;
}

gp_clause *gp_match(vmg_session *s, gp_pool *pool, const gp_plain_clause *source,
                    const gp_point *point) {
    if (pool->failed || source->head->arity != gp_arity_of(point->procedure.predicate.functor))
        return NULL;
    for (style how = point->is_bytecode ? NO_INLINE : USUAL; how <= NO_INLINE; how++) {
        size_t used = pool->used;
        run r = {s, pool, point, how, .now.next = point->start};
        gp_clause *clause = gp_take(pool, sizeof *clause);
        *clause = (gp_clause){.head = source->head, .line = source->line};
        if (matches(&r, source, clause))
            return clause;
        *pool = (gp_pool){pool->memory, used, false};
    }
    return NULL;
}
