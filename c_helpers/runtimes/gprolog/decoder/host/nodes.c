/* Terms that exist only here: those read from a source file, and those that code would build. */
#include "source.h"

enum { MOST_STEPS = 1 << 20 }; /* a unification in the source may make a cycle */

void *gp_take(gp_pool *pool, size_t size) {
    size = (size + 7) & ~(size_t)7;
    char *block =
        pool->memory + (pool->used + size <= GP_POOL_SIZE ? pool->used : GP_POOL_SIZE - size);
    pool->used += size;
    pool->failed |= pool->used > GP_POOL_SIZE - GP_POOL_RESERVE;
    return __builtin_memset(block, 0, size);
}

const char *gp_keep_text(gp_pool *pool, const char *text) {
    size_t length = vmg_length(text);
    length = length < GP_LONGEST_TEXT ? length : GP_LONGEST_TEXT;
    return __builtin_memcpy(gp_take(pool, length + 1), text, length);
}

const char *gp_keep_atom(vmg_session *s, gp_pool *pool, vmg_word atom) {
    char name[GP_LONGEST_TEXT + 8];
    vmg_text text = VMG_TEXT(name);
    gp_print_name(s, &text, atom);
    return gp_keep_text(pool, name);
}

gp_node *gp_new_node(gp_pool *pool, gp_node_sort sort, const char *name, unsigned arity) {
    gp_node *node = gp_take(pool, sizeof *node + arity * sizeof(gp_node *));
    node->sort = sort;
    node->name = name;
    node->arity = arity;
    return node;
}

gp_node *gp_new_variable(gp_pool *pool) {
    return gp_new_node(pool, GP_VARIABLE_NODE, NULL, 0);
}

gp_node *gp_new_term(gp_pool *pool, const char *name, gp_node *first, gp_node *second) {
    gp_node *term = gp_new_node(pool, GP_NAMED_NODE, name, second ? 2 : 1);
    term->arguments[0] = first;
    if (second)
        term->arguments[1] = second;
    return term;
}

gp_node *gp_resolved(gp_node *node) {
    while (node->alias)
        node = node->alias;
    return node;
}

gp_node *gp_argument(const gp_node *node, unsigned index) {
    return gp_resolved(node->arguments[index]);
}

bool gp_node_is(const gp_node *node, const char *name, unsigned arity) {
    return node->sort == GP_NAMED_NODE && node->arity == arity && vmg_same(node->name, name);
}

typedef struct tour {
    gp_pool *pool;
    gp_variable_visitor *visit;
    void *context;
    unsigned steps;
} tour;

static void visit_variables(tour *t, gp_node *term, unsigned depth) {
    for (; !t->pool->failed; term = gp_argument(term, term->arity - 1)) {
        t->pool->failed = depth > GP_DEEPEST || ++t->steps > MOST_STEPS;
        if (term->sort == GP_VARIABLE_NODE)
            t->visit(term, t->context);
        if (!term->arity)
            return;
        for (unsigned i = 0; i + 1 < term->arity; i++)
            visit_variables(t, gp_argument(term, i), depth + 1);
    }
}

void gp_each_variable(gp_pool *pool, gp_node *term, gp_variable_visitor *visit, void *context) {
    visit_variables(&(tour){pool, visit, context, 0}, gp_resolved(term), 0);
}

static void forget_use(gp_node *variable, void *context) {
    (void)context;
    variable->use = (struct gp_use){0};
}

void gp_forget_uses(gp_pool *pool, gp_node *term) {
    gp_each_variable(pool, term, forget_use, NULL);
}

static gp_node *value_of(gp_node *node) {
    for (node = gp_resolved(node); node->use.bound;)
        node = gp_resolved(node->use.bound);
    return node;
}

static bool have_same_top(const gp_node *a, const gp_node *b) {
    return a->sort == b->sort && a->arity == b->arity && a->number == b->number &&
           (a->sort != GP_NAMED_NODE || vmg_same(a->name, b->name));
}

typedef struct comparison {
    bool (*meet)(gp_node *a, gp_node *b); /* if either is a variable */
    unsigned steps;
} comparison;

static bool compare(comparison *c, gp_node *a, gp_node *b, unsigned depth) {
    for (; depth <= GP_DEEPEST && ++c->steps <= MOST_STEPS;
         a = a->arguments[a->arity - 1], b = b->arguments[b->arity - 1]) {
        a = value_of(a);
        b = value_of(b);
        if (a->sort == GP_VARIABLE_NODE || b->sort == GP_VARIABLE_NODE)
            return c->meet(a, b);
        if (a == b || a->sort == GP_STRING_NODE || b->sort == GP_STRING_NODE)
            return true;
        if (!have_same_top(a, b) || !a->arity)
            return have_same_top(a, b);
        for (unsigned i = 0; i + 1 < a->arity; i++)
            if (!compare(c, a->arguments[i], b->arguments[i], depth + 1))
                return false;
    }
    return false;
}

static bool bind(gp_node *a, gp_node *b) {
    if (a != b && a->sort == GP_VARIABLE_NODE)
        a->use.bound = b;
    else if (a != b)
        b->use.bound = a;
    return true;
}

static bool pair(gp_node *a, gp_node *b) {
    if (a->sort == b->sort && !a->use.partner && !b->use.partner) {
        a->use.partner = b;
        b->use.partner = a;
    }
    return a->use.partner == b;
}

bool gp_unify_nodes(gp_node *a, gp_node *b) {
    return compare(&(comparison){bind, 0}, a, b, 0);
}

bool gp_are_variants(gp_node *source, gp_node *code) {
    return compare(&(comparison){pair, 0}, source, code, 0);
}
