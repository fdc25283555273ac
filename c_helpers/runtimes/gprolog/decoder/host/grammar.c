/* Grammar rules as clauses. Where each unification goes decides the numbers of the variables. */
#include "source.h"

typedef struct sequence {
    gp_pool *pool;
    gp_node *goals;
    gp_node **last;
    unsigned depth;
    bool may_merge; /* a terminal into the list that comes before it, with no goal of its own */
} sequence;

static void add_goal(sequence *body, gp_node *goal, unsigned line) {
    goal->line = line;
    if (!body->goals) {
        body->goals = goal;
        body->last = &body->goals;
        return;
    }
    *body->last = gp_new_term(body->pool, ",", *body->last, goal);
    body->last = &(*body->last)->arguments[1];
}

static void merge(gp_pool *pool, gp_node *a, gp_node *b) {
    a = gp_resolved(a);
    b = gp_resolved(b);
    if (a != b && a->sort == GP_VARIABLE_NODE)
        a->alias = b;
    else if (a != b && b->sort == GP_VARIABLE_NODE)
        b->alias = a;
    else
        pool->failed |= a != b;
}

static void equate(sequence *body, bool merges, gp_node *a, gp_node *b, unsigned line) {
    if (merges)
        merge(body->pool, a, b);
    else
        add_goal(body, gp_new_term(body->pool, "=", a, b), line);
}

static gp_node *extended(gp_pool *pool, const gp_node *term, gp_node *in, gp_node *out) {
    gp_node *longer = gp_new_node(pool, GP_NAMED_NODE, term->name, term->arity + 2);
    pool->failed |= term->sort != GP_NAMED_NODE || longer->arity >= GP_X_REGISTERS;
    for (unsigned i = 0; i < term->arity; i++)
        longer->arguments[i] = term->arguments[i];
    longer->arguments[term->arity] = in;
    longer->arguments[term->arity + 1] = out;
    longer->line = term->line;
    return longer;
}

static void add_terminals(sequence *body, const gp_node *terminals, gp_node *in, gp_node *out) {
    gp_pool *pool = body->pool;
    gp_node *list = out, **tail = &list;
    const char *letters = terminals->sort == GP_STRING_NODE ? terminals->name : "";
    for (const gp_node *rest = terminals; !pool->failed && (*letters || gp_node_is(rest, ".", 2));
         tail = &(*tail)->arguments[1]) {
        gp_node *element =
            *letters ? gp_new_node(pool, GP_INTEGER_NODE, NULL, 0) : gp_argument(rest, 0);
        if (*letters)
            element->number = (unsigned char)*letters++;
        else
            rest = gp_argument(rest, 1);
        *tail = gp_new_term(pool, ".", element, out);
    }
    equate(body, body->may_merge || list == out, in, list, terminals->line);
    body->may_merge |= list != out;
}

static void add_rule_body(sequence *body, gp_node *term, bool is_last, gp_node *in, gp_node *out);

static gp_node *goals_of(const sequence *body) {
    return body->goals ? body->goals : gp_new_node(body->pool, GP_NAMED_NODE, "true", 0);
}

static gp_node *nested(const sequence *outer, gp_node *term, gp_node *in, gp_node *out) {
    sequence inner = {.pool = outer->pool, .depth = outer->depth + 1};
    add_rule_body(&inner, term, true, in, out);
    return goals_of(&inner);
}

/* A branch that consumes nothing must not merge the two lists for the other branches too. */
static gp_node *branch(const sequence *outer, gp_node *term, gp_node *in, gp_node *out) {
    gp_pool *pool = outer->pool;
    gp_node *own = gp_new_variable(pool), *goals = nested(outer, term, in, own);
    if (gp_resolved(own) != gp_resolved(in)) {
        merge(pool, own, out);
        return goals;
    }
    gp_node *equation = gp_new_term(pool, "=", own, out);
    equation->line = term->line;
    return gp_new_term(pool, ",", equation, goals);
}

static void add_element(sequence *body, gp_node *term, bool is_last, gp_node *in, gp_node *out) {
    gp_pool *pool = body->pool;
    unsigned line = term->line;
    if (term->sort == GP_VARIABLE_NODE) {
        add_goal(body, extended(pool, gp_new_term(pool, "phrase", term, NULL), in, out), 0);
        return;
    }
    if (term->sort == GP_STRING_NODE || gp_node_is(term, ".", 2) || gp_node_is(term, "[]", 0)) {
        add_terminals(body, term, in, out);
        return;
    }
    body->may_merge = false;
    gp_node *first = term->arity ? gp_argument(term, 0) : term, *middle = gp_new_variable(pool);
    if (gp_node_is(term, "->", 2) || gp_node_is(term, "*->", 2)) {
        first = nested(body, first, in, middle);
        add_goal(
            body,
            gp_new_term(pool, term->name, first, nested(body, gp_argument(term, 1), middle, out)),
            line);
    } else if (gp_node_is(term, ";", 2) || gp_node_is(term, "|", 2)) {
        first = branch(body, first, in, out);
        add_goal(body, gp_new_term(pool, ";", first, branch(body, gp_argument(term, 1), in, out)),
                 line);
    } else if (gp_node_is(term, "\\+", 1)) {
        add_goal(body, gp_new_term(pool, "\\+", nested(body, first, in, middle), NULL), line);
        equate(body, !is_last, in, out, line);
    } else if (gp_node_is(term, "!", 0) || gp_node_is(term, "{}", 1)) {
        add_goal(body, first, first->line);
        equate(body, !is_last, in, out, line);
    } else {
        add_goal(body, extended(pool, term, in, out), line);
    }
}

static void add_rule_body(sequence *body, gp_node *term, bool is_last, gp_node *in, gp_node *out) {
    gp_pool *pool = body->pool;
    pool->failed |= ++body->depth > GP_DEEPEST / 2;
    for (; !pool->failed && gp_node_is(term, ",", 2); term = gp_argument(term, 1)) {
        gp_node *middle = gp_new_variable(pool);
        add_rule_body(body, gp_argument(term, 0), false, in, middle);
        in = middle;
    }
    if (!pool->failed)
        add_element(body, term, is_last, in, out);
    body->depth--;
}

gp_node *gp_translate_rule(gp_pool *pool, const gp_node *rule) {
    sequence body = {.pool = pool, .may_merge = true};
    gp_node *head = gp_argument(rule, 0), *in = gp_new_variable(pool), *out = gp_new_variable(pool);
    bool pushes_back = gp_node_is(head, ",", 2);
    gp_node *rest = pushes_back ? gp_new_variable(pool) : out;
    add_rule_body(&body, gp_argument(rule, 1), !pushes_back, in, rest);
    if (pushes_back)
        add_terminals(&body, gp_argument(head, 1), out, rest);
    head = extended(pool, pushes_back ? gp_argument(head, 0) : head, in, out);
    return gp_new_term(pool, ":-", head, goals_of(&body));
}
