/* Reads terms with the operators that the running program has. */
#include "source.h"

enum { TOP_PRIORITY = 1200, ARGUMENT_PRIORITY = 999, MOST_OPERATORS = 4096, NAME_BUCKETS = 32 };

typedef struct link {
    struct link *next;
    gp_node *node;
    int priority; /* for an operator that waits for its operand: the most that its place allows */
} link;

typedef struct parser {
    gp_scanner *in;
    const gp_token *token;
    gp_pool *pool;
    const gp_named_operator *operators;
    link *variables[NAME_BUCKETS];
    unsigned depth;
} parser;

typedef struct operator_list {
    gp_pool *pool;
    gp_named_operator *first;
    unsigned count;
} operator_list;

static bool list_operator(vmg_session *s, vmg_word element, void *context) {
    operator_list *list = context;
    vmg_word key = gp_word_at(s, element, "the table of operators");
    gp_named_operator *row = gp_take(list->pool, sizeof *row);
    gp_atom atom;
    row->fixity = key & 3;
    if (gp_read_atom(s, key >> 2, &atom) && gp_find_operator(s, &atom, row->fixity, &row->op)) {
        row->name = gp_keep_atom(s, list->pool, atom.number);
        row->next = list->first;
        list->first = row;
    }
    return ++list->count < MOST_OPERATORS;
}

const gp_named_operator *gp_list_operators(vmg_session *s, gp_pool *pool) {
    operator_list list = {.pool = pool};
    vmg_reader table = vmg_reading(s, "the table of operators");
    gp_each_element(&table, GP_OPERATOR_TABLE, list_operator, &list);
    return list.first;
}

static bool is_at(const parser *p, char punctuation) {
    return p->token->sort == GP_PUNCTUATION_TOKEN && *p->token->text == punctuation;
}

static bool skips(parser *p, char punctuation) {
    bool is_there = is_at(p, punctuation);
    if (is_there)
        gp_scan(p->in);
    return is_there;
}

static void expect(parser *p, char punctuation) {
    p->pool->failed |= !skips(p, punctuation);
}

static const gp_named_operator *operator_named(const parser *p, const char *name,
                                               gp_fixity fixity) {
    const gp_named_operator *row = p->operators;
    while (row && (row->fixity != fixity || *row->name != *name || !vmg_same(row->name, name)))
        row = row->next;
    return row;
}

static const gp_named_operator *operator_here(const parser *p, gp_fixity fixity) {
    bool may_be = p->token->sort == GP_NAME_TOKEN || is_at(p, ',') || is_at(p, '|');
    return may_be ? operator_named(p, p->token->text, fixity) : NULL;
}

static link *push(parser *p, link *rest, gp_node *node, int priority) {
    link *top = gp_take(p->pool, sizeof *top);
    *top = (link){rest, node, priority};
    return top;
}

static gp_node *node_of_token(parser *p, gp_node_sort sort) {
    gp_node *node = gp_new_node(p->pool, sort, gp_keep_text(p->pool, p->token->text), 0);
    node->number = p->token->number;
    gp_scan(p->in);
    return node;
}

static gp_node *read_variable(parser *p) {
    unsigned key = 0;
    for (const char *c = p->token->text; *c; c++)
        key = key * 31 + (unsigned char)*c;
    link **bucket = &p->variables[key % NAME_BUCKETS];
    for (const link *known = *bucket; known; known = known->next) {
        if (vmg_same(known->node->name, p->token->text)) {
            gp_scan(p->in);
            return known->node;
        }
    }
    gp_node *variable = node_of_token(p, GP_VARIABLE_NODE);
    if (vmg_same(variable->name, "_"))
        variable->name = NULL;
    else
        *bucket = push(p, *bucket, variable, 0);
    return variable;
}

static gp_node *read_up_to(parser *p, int priority);

static gp_node *read_arguments(parser *p, const char *name) {
    link *newest = NULL;
    unsigned arity = 0;
    expect(p, '(');
    do
        newest = push(p, newest, read_up_to(p, ARGUMENT_PRIORITY), 0);
    while (++arity < GP_X_REGISTERS && !p->pool->failed && skips(p, ','));
    expect(p, ')');
    gp_node *term = gp_new_node(p->pool, GP_NAMED_NODE, name, arity);
    for (; newest; newest = newest->next)
        term->arguments[--arity] = newest->node;
    return term;
}

static gp_node *read_list(parser *p) {
    gp_node *list, **tail = &list, *empty = gp_new_node(p->pool, GP_NAMED_NODE, "[]", 0);
    if (skips(p, ']'))
        return empty;
    do {
        *tail = gp_new_term(p->pool, ".", read_up_to(p, ARGUMENT_PRIORITY), empty);
        tail = &(*tail)->arguments[1];
    } while (!p->pool->failed && skips(p, ','));
    if (skips(p, '|'))
        *tail = read_up_to(p, ARGUMENT_PRIORITY);
    expect(p, ']');
    return list;
}

static gp_node *read_bracketed(parser *p) {
    if (skips(p, '['))
        return read_list(p);
    bool is_curly = skips(p, '{');
    if (is_curly && skips(p, '}'))
        return gp_new_node(p->pool, GP_NAMED_NODE, "{}", 0);
    if (!is_curly)
        expect(p, '(');
    gp_node *inside = read_up_to(p, TOP_PRIORITY);
    expect(p, is_curly ? '}' : ')');
    return is_curly ? gp_new_term(p->pool, "{}", inside, NULL) : inside;
}

static bool is_at_number(const parser *p) {
    return p->token->sort == GP_INTEGER_TOKEN || p->token->sort == GP_FLOAT_TOKEN;
}

static gp_node *read_number(parser *p, bool is_negative) {
    bool is_float = p->token->sort == GP_FLOAT_TOKEN;
    gp_node *number = node_of_token(p, is_float ? GP_FLOAT_NODE : GP_INTEGER_NODE);
    if (is_negative && is_float) {
        size_t size = vmg_length(number->name) + 2;
        vmg_text text = vmg_text_over(gp_take(p->pool, size), size);
        vmg_print(&text, "-%s", number->name);
        number->name = text.data;
    }
    number->number = is_negative ? (long long)(0 - (vmg_word)number->number) : number->number;
    return number;
}

static bool is_at_operand(const parser *p) {
    if (p->token->sort == GP_PUNCTUATION_TOKEN)
        return is_at(p, '(') || is_at(p, '[') || is_at(p, '{');
    return p->token->sort < GP_BAD_TOKEN &&
           (p->token->opens_arguments || !operator_here(p, GP_INFIX) ||
            operator_here(p, GP_PREFIX));
}

static gp_node *apply(parser *p, const gp_named_operator *row, gp_node *left, unsigned line) {
    gp_node *term = gp_new_node(p->pool, GP_NAMED_NODE, row->name, 1 + (row->fixity == GP_INFIX));
    term->op = row->op;
    term->line = line;
    term->arguments[0] = term->arguments[term->arity - 1] = left;
    return term;
}

/* If it is a prefix operator, its operand is still to be read. */
static gp_node *read_name(parser *p, bool *is_prefix) {
    bool has_arguments = p->token->opens_arguments;
    gp_node *atom = node_of_token(p, GP_NAMED_NODE);
    if (has_arguments)
        return read_arguments(p, atom->name);
    if (vmg_same(atom->name, "-") && is_at_number(p))
        return read_number(p, true);
    const gp_named_operator *row = operator_named(p, atom->name, GP_PREFIX);
    *is_prefix = row && is_at_operand(p);
    return *is_prefix ? apply(p, row, atom, 0) : atom;
}

static gp_node *read_primary(parser *p, bool *is_prefix) {
    unsigned line = p->token->line;
    gp_token_sort sort = p->token->sort;
    gp_node *term = sort == GP_NAME_TOKEN       ? read_name(p, is_prefix)
                    : sort == GP_VARIABLE_TOKEN ? read_variable(p)
                    : sort == GP_STRING_TOKEN   ? node_of_token(p, GP_STRING_NODE)
                    : is_at_number(p)           ? read_number(p, false)
                                                : read_bracketed(p);
    term->line = term->line ? term->line : line;
    return term;
}

/* Operators wait in a list, so that only brackets cost C stack, and a long body does not. */
static gp_node *read_operators(parser *p, int most) {
    link *waiting = NULL;
    gp_node *left = NULL;
    int priority = 0;
    for (unsigned line = 0; !p->pool->failed;) {
        const gp_named_operator *row = NULL;
        bool needs_operand = false;
        if (left && !(row = operator_here(p, GP_INFIX)))
            row = operator_here(p, GP_POSTFIX);
        if (!left) {
            line = p->token->line;
            left = read_primary(p, &needs_operand);
            priority = 0;
        } else if (row && row->op.priority <= most && priority <= row->op.left) {
            gp_scan(p->in);
            left = apply(p, row, left, line);
            priority = row->op.priority;
            needs_operand = row->fixity == GP_INFIX;
        } else if (waiting) {
            waiting->node->arguments[waiting->node->arity - 1] = left;
            left = waiting->node;
            line = left->line;
            priority = left->op.priority;
            most = waiting->priority;
            waiting = waiting->next;
        } else {
            return left;
        }
        if (needs_operand) {
            waiting = push(p, waiting, left, most);
            most = left->op.right < most ? left->op.right : most;
            left = NULL;
        }
    }
    return gp_new_variable(p->pool);
}

static gp_node *read_up_to(parser *p, int priority) {
    p->pool->failed |= ++p->depth > GP_DEEPEST / 2;
    gp_node *term = read_operators(p, priority);
    p->depth--;
    return term;
}

gp_node *gp_read_term(gp_scanner *in, gp_pool *pool, const gp_named_operator *operators) {
    parser p = {in, &in->token, pool, operators, {NULL}, 0};
    gp_node *term = read_up_to(&p, TOP_PRIORITY);
    bool is_whole = !pool->failed && in->token.sort == GP_FULL_STOP;
    while (in->token.sort < GP_FULL_STOP)
        gp_scan(in);
    in->ended_at = in->token.line;
    gp_scan(in);
    return is_whole ? term : NULL;
}
