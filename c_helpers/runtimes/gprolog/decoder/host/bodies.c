/* A body as the compiler sees it: a row of goals, with no control construct left. */
#include "source.h"

typedef struct gp_plain_goal plain_goal;

/* Where a cut in the present part of the body goes back to. */
typedef struct scope {
    gp_pool *pool;
    gp_node *level;
    bool has_cut;
    unsigned line; /* for a goal that has none of its own */
} scope;

static gp_node *marker(const scope *in, const char *name, gp_node *level, unsigned line) {
    gp_node *goal = gp_new_term(in->pool, name, level, NULL);
    goal->line = line;
    return goal;
}

static gp_node *both(const scope *in, gp_node *first, gp_node *second) {
    return gp_new_term(in->pool, ",", first, second);
}

/* call/1, catch/3 and throw/1 are passed three more arguments, which name the caller. */
static gp_node *with_caller(const scope *in, const char *name, const gp_node *goal) {
    gp_node *call = gp_new_node(in->pool, GP_NAMED_NODE, name, goal->arity + 3);
    for (unsigned i = 0; i < call->arity; i++)
        call->arguments[i] =
            i < goal->arity ? goal->arguments[i] : gp_new_node(in->pool, GP_STRING_NODE, "", 0);
    call->line = goal->line;
    return call;
}

static gp_node *rewrite_goal(scope *in, gp_node *goal) {
    if (goal->sort == GP_VARIABLE_NODE)
        return with_caller(in, "$call", marker(in, "call", goal, in->line));
    in->line = goal->line ? goal->line : in->line;
    in->pool->failed |= goal->sort != GP_NAMED_NODE;
    in->has_cut |= gp_node_is(goal, "!", 0);
    return gp_node_is(goal, "!", 0)       ? marker(in, "$cut", in->level, in->line)
           : gp_node_is(goal, "call", 1)  ? with_caller(in, "$call", goal)
           : gp_node_is(goal, "catch", 3) ? with_caller(in, "$catch", goal)
           : gp_node_is(goal, "throw", 1) ? with_caller(in, "$throw", goal)
                                          : goal;
}

static gp_node *rewrite(scope *in, gp_node *body, unsigned depth);

/* A cut in a condition is local to it. */
static gp_node *rewrite_condition(const scope *in, gp_node *condition, unsigned depth) {
    scope own = {in->pool, gp_new_variable(in->pool), false, in->line};
    gp_node *goals = rewrite(&own, condition, depth);
    return own.has_cut ? both(in, marker(in, "$get_current_choice", own.level, 0), goals) : goals;
}

static gp_node *rewrite_conditional(scope *in, const gp_node *term, bool has_else, unsigned depth) {
    bool is_soft = gp_node_is(term, "*->", 2);
    scope own = {in->pool, gp_new_variable(in->pool), false, in->line};
    gp_node *condition = is_soft || has_else ? rewrite_condition(in, gp_argument(term, 0), depth)
                                             : rewrite(&own, gp_argument(term, 0), depth);
    gp_node *then = rewrite(in, gp_argument(term, 1), depth);
    if (is_soft && !has_else)
        return both(in, condition, then);
    const char *taking = has_else && !is_soft ? "$get_cut_level" : "$get_current_choice";
    then = both(in, marker(in, is_soft ? "$soft_cut" : "$cut", own.level, term->line), then);
    return both(in, marker(in, taking, own.level, term->line), both(in, condition, then));
}

static bool is_conditional(const gp_node *term) {
    return gp_node_is(term, "->", 2) || gp_node_is(term, "*->", 2);
}

/* A branch that only fails is dropped. */
static gp_node *without_failure(gp_node *body) {
    while (gp_node_is(body, ";", 2) && (gp_node_is(gp_argument(body, 0), "fail", 0) ||
                                        gp_node_is(gp_argument(body, 1), "fail", 0)))
        body = gp_argument(body, gp_node_is(gp_argument(body, 0), "fail", 0));
    return body;
}

static gp_node *rewrite(scope *in, gp_node *body, unsigned depth) {
    gp_node *whole = body, **rest = &whole;
    in->pool->failed |= ++depth > GP_DEEPEST / 2;
    for (; !in->pool->failed; rest = &(*rest)->arguments[1], body = gp_argument(body, 1)) {
        body = without_failure(body);
        bool is_choice = gp_node_is(body, ";", 2);
        if (!is_choice && !gp_node_is(body, ",", 2)) {
            *rest = is_conditional(body) ? rewrite_conditional(in, body, false, depth)
                                         : rewrite_goal(in, body);
            break;
        }
        gp_node *first = gp_argument(body, 0);
        first = is_choice && is_conditional(first) ? rewrite_conditional(in, first, true, depth)
                                                   : rewrite(in, first, depth);
        *rest = gp_new_term(in->pool, body->name, first, first);
        (*rest)->line = body->line;
    }
    return whole;
}

static plain_goal **flatten(gp_pool *pool, gp_node *body, plain_goal **end, unsigned depth) {
    pool->failed |= depth > GP_DEEPEST;
    for (; !pool->failed && gp_node_is(body, ",", 2); body = gp_argument(body, 1))
        end = flatten(pool, gp_argument(body, 0), end, depth + 1);
    if (gp_node_is(body, "true", 0))
        return end;
    *end = gp_take(pool, sizeof **end);
    (*end)->term = body;
    return &(*end)->next;
}

static void count_use(gp_node *variable, void *context) {
    (void)context;
    variable->use.count++;
}

typedef struct sharing {
    gp_node *first;
    gp_node **end;
} sharing;

static void discount_use(gp_node *variable, void *context) {
    sharing *inside = context;
    if (!variable->use.first_goal) {
        variable->use.first_goal = inside;
        *inside->end = variable;
        inside->end = &variable->use.next;
    }
    variable->use.count--;
}

static void restore_use(gp_node *variable, void *context) {
    (void)context;
    variable->use = (struct gp_use){.count = variable->use.count + 1};
}

/* Its predicate takes the variables that it shares with the rest of the clause. */
static void replace_disjunction(gp_pool *pool, plain_goal *goal) {
    sharing inside = {NULL, &inside.first};
    unsigned arity = 0;
    goal->disjunction = goal->term;
    gp_each_variable(pool, goal->disjunction, discount_use, &inside);
    for (const gp_node *each = inside.first; each; each = each->use.next)
        arity += each->use.count != 0;
    if ((pool->failed |= arity >= GP_X_REGISTERS))
        return;
    goal->term = gp_new_node(pool, GP_NAMED_NODE, GP_AUXILIARY, arity);
    goal->term->line = goal->disjunction->line;
    arity = 0;
    for (gp_node *each = inside.first; each; each = each->use.next)
        if (each->use.count)
            goal->term->arguments[arity++] = each;
    gp_each_variable(pool, goal->disjunction, restore_use, NULL);
}

gp_plain_clause *gp_simplify(gp_pool *pool, gp_node *head, gp_node *body, unsigned line) {
    gp_plain_clause *clause = gp_take(pool, sizeof *clause);
    scope whole = {pool, gp_new_variable(pool), false, line};
    body = rewrite(&whole, body, 0);
    if (whole.has_cut)
        body = both(&whole, marker(&whole, "$get_cut_level", whole.level, line), body);
    *clause = (gp_plain_clause){.head = head, .line = line};
    flatten(pool, body, &clause->goals, 0);
    gp_node *both_parts = both(&whole, head, body);
    gp_forget_uses(pool, both_parts);
    gp_each_variable(pool, both_parts, count_use, NULL);
    for (plain_goal *goal = clause->goals; goal && !pool->failed; goal = goal->next)
        if (gp_node_is(goal->term, ";", 2))
            replace_disjunction(pool, goal);
    return clause;
}

static unsigned first_line(const gp_node *body, unsigned otherwise) {
    while (!body->line && gp_node_is(body, ",", 2))
        body = gp_argument(body, 0);
    return body->line ? body->line : otherwise;
}

gp_plain_clause *gp_branches_of(gp_pool *pool, const plain_goal *goal) {
    gp_plain_clause *first = NULL, **end = &first;
    for (gp_node *rest = goal->disjunction; rest && !pool->failed; end = &(*end)->next) {
        bool has_more = gp_node_is(rest, ";", 2);
        gp_node *body = has_more ? gp_argument(rest, 0) : rest;
        *end = gp_simplify(pool, goal->term, body, first_line(body, goal->term->line));
        rest = has_more ? gp_argument(rest, 1) : NULL;
    }
    return first;
}
