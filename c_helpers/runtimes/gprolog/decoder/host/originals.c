/* Finds the clause in a source file that some code was compiled from. */
#include "source.h"

enum { REMEMBERED = 512 };

struct gp_originals {
    gp_pool pool;
    const gp_named_operator *operators;
    size_t kept; /* the part of the pool that holds them */
    gp_scanner in;
    struct {
        vmg_word start;
        const gp_clause *clause;
    } memo[REMEMBERED];
    char file[512];
    char name[GP_LONGEST_TEXT + 32];
};

typedef struct search {
    vmg_session *s;
    struct gp_originals *state;
    const gp_point *point;
    unsigned arity;    /* of the predicate in the source, whose name is in the state */
    bool is_auxiliary; /* the code is of a disjunction in it, or of one of its dynamic clauses */
    bool is_numbered;  /* its clauses, or their disjunctions, are in the order of the file */
    unsigned number;   /* which of those is wanted, from 1 */
    unsigned line;     /* of the first clause that may be the one; 0 if unknown */
    unsigned matches;
    gp_clause *found;
} search;

static void try_clause(search *wanted, const gp_plain_clause *source) {
    gp_clause *clause =
        source ? gp_match(wanted->s, &wanted->state->pool, source, wanted->point) : NULL;
    if (clause) {
        wanted->found = clause;
        wanted->matches++;
    }
}

typedef struct unvisited {
    struct unvisited *older;
    const gp_plain_clause *clauses;
} unvisited;

/* The compiler numbers all the disjunctions of a predicate, and then turns to the last of them. */
static void try_disjunctions(search *wanted, const gp_plain_clause *clauses) {
    gp_pool *pool = &wanted->state->pool;
    unsigned number = 0;
    for (unvisited *top = &(unvisited){NULL, clauses}; top && !pool->failed;) {
        const gp_plain_clause *clause = top->clauses;
        for (top = top->older; clause; clause = clause->next) {
            for (const struct gp_plain_goal *goal = clause->goals; goal && !pool->failed;
                 goal = goal->next) {
                if (!goal->disjunction)
                    continue;
                unvisited *newer = gp_take(pool, sizeof *newer);
                *newer = (unvisited){top, gp_branches_of(pool, goal)};
                top = newer;
                const gp_plain_clause *branch = newer->clauses;
                for (unsigned i = 1; branch && i < wanted->point->clause; i++)
                    branch = branch->next;
                if (++number == wanted->number || !wanted->is_numbered)
                    try_clause(wanted, branch);
            }
        }
    }
}

typedef struct read_clause {
    gp_node *head; /* null unless it is a clause of the wanted predicate */
    gp_node *body;
    unsigned line;
    bool hides_order; /* it cannot be read, or makes other clauses conditional */
} read_clause;

static read_clause read_next(const search *wanted) {
    struct gp_originals *state = wanted->state;
    read_clause next = {.line = state->in.token.line};
    gp_node *term = gp_read_term(&state->in, &state->pool, state->operators);
    if (term && gp_node_is(term, "-->", 2))
        term = gp_translate_rule(&state->pool, term);
    if (!term || state->pool.failed) {
        next.hides_order = true;
        return next;
    }
    const gp_node *order = gp_node_is(term, ":-", 1) ? gp_argument(term, 0) : NULL;
    next.hides_order = order && (gp_node_is(order, "if", 1) || gp_node_is(order, "elif", 1) ||
                                 gp_node_is(order, "else", 0) || gp_node_is(order, "include", 1));
    bool is_rule = gp_node_is(term, ":-", 2);
    gp_node *head = is_rule ? gp_argument(term, 0) : term;
    next.head = gp_node_is(head, state->name, wanted->arity) ? head : NULL;
    next.body =
        is_rule ? gp_argument(term, 1) : gp_new_node(&state->pool, GP_NAMED_NODE, "true", 0);
    return next;
}

static bool has_more(const search *wanted) {
    return wanted->state->in.token.sort != GP_END_OF_FILE;
}

/* If the order is lost, only one clause in the rest of the file may match. */
static void search_predicate(search *wanted) {
    gp_pool *pool = &wanted->state->pool;
    for (unsigned count = 0; has_more(wanted) && wanted->matches < 2;) {
        size_t used = pool->used;
        unsigned matches = wanted->matches;
        read_clause next = read_next(wanted);
        if (wanted->line && !count && next.line != wanted->line)
            return;
        wanted->is_numbered &= !next.hides_order;
        count += next.head != NULL;
        if (next.head && (!wanted->is_numbered || count == wanted->number))
            try_clause(wanted, gp_simplify(pool, next.head, next.body, next.line));
        if (wanted->is_numbered && count == wanted->number)
            return;
        if (wanted->matches == matches)
            *pool = (gp_pool){pool->memory, used, false};
    }
}

static void search_line(search *wanted) {
    gp_pool *pool = &wanted->state->pool;
    gp_plain_clause *clauses = NULL, **end = &clauses;
    while (has_more(wanted) && wanted->state->in.token.line == wanted->line) {
        size_t used = pool->used;
        read_clause next = read_next(wanted);
        if (!next.head) {
            *pool = (gp_pool){pool->memory, used, false};
            continue;
        }
        *end = gp_simplify(pool, next.head, next.body, next.line);
        if (pool->failed)
            return;
        if (!wanted->is_numbered && wanted->point->clause == 1 && !wanted->point->is_bytecode)
            try_clause(wanted, *end);
        end = &(*end)->next;
    }
    try_disjunctions(wanted, clauses);
}

/* Cuts "$name/arity_$auxN" down to its name. Returns N, or 0 if it has no such form. */
static vmg_word split_auxiliary(char *name, unsigned *arity) {
    const char *mark = gp_auxiliary_mark(name);
    long long number, parent_arity;
    if (!mark || !vmg_parse_integer(mark + sizeof "_$aux" - 1, &number))
        return 0;
    size_t slash = (size_t)(mark - name);
    for (name[slash] = '\0'; slash && name[slash] != '/';)
        slash--;
    if (!slash || !vmg_parse_integer(name + slash + 1, &parent_arity))
        return 0;
    *arity = (unsigned)parent_arity;
    __builtin_memmove(name, name + 1, slash - 1);
    name[slash - 1] = '\0';
    return (vmg_word)number + 1;
}

typedef struct family {
    search *wanted;
    vmg_word own_number;
} family;

/* Counts the auxiliary predicates that the same line gave rise to before the wanted one. */
static bool count_relative(vmg_session *s, const gp_predicate *other, void *context) {
    const family *of = context;
    search *wanted = of->wanted;
    const gp_predicate *own = &wanted->point->procedure.predicate;
    char name[sizeof wanted->state->name];
    vmg_text text = VMG_TEXT(name);
    unsigned arity = gp_arity_of(other->functor);
    bool is_open = other->properties & (GP_IS_DYNAMIC | GP_IS_MULTIFILE);
    if (!is_open && (other->file != own->file || other->line != own->line))
        return true;
    gp_print_name(s, &text, gp_atom_of(other->functor));
    vmg_word number = split_auxiliary(name, &arity);
    if (arity == wanted->arity && vmg_same(name, wanted->state->name)) {
        wanted->is_numbered &= !is_open;
        wanted->number += number && number <= of->own_number;
    }
    return true;
}

static void aim(search *wanted) {
    const gp_predicate *predicate = &wanted->point->procedure.predicate;
    struct gp_originals *state = wanted->state;
    vmg_text name = VMG_TEXT(state->name), file = VMG_TEXT(state->file);
    gp_print_name(wanted->s, &name, gp_atom_of(predicate->functor));
    gp_print_name(wanted->s, &file, predicate->file);
    wanted->arity = gp_arity_of(predicate->functor);
    wanted->is_numbered = !(predicate->properties & (GP_IS_DYNAMIC | GP_IS_MULTIFILE));
    family of = {wanted, split_auxiliary(state->name, &wanted->arity)};
    wanted->is_auxiliary = of.own_number;
    wanted->line = wanted->is_numbered ? predicate->line : 0;
    if (wanted->is_auxiliary)
        gp_each_predicate(wanted->s, count_relative, &of);
    else
        wanted->number = wanted->point->clause;
}

static const gp_clause *find_original(vmg_session *s, struct gp_originals *state,
                                      const gp_point *point) {
    search wanted = {s, state, point, .found = NULL};
    aim(&wanted);
    unsigned line = wanted.line ? wanted.line : 1;
    state->in = (gp_scanner){
        .s = s,
        .line = line,
        .source = {.file = state->file, .line = line, .pc = point->is_bytecode ? 0 : point->start}};
    gp_scan(&state->in);
    (wanted.is_auxiliary ? search_line : search_predicate)(&wanted);
    if (wanted.matches == 1)
        return wanted.found;
    if (state->in.at)
        vmg_note(s,
                 "some clauses have no lines or variable names of their own, since %s has no "
                 "single clause that is known to compile to their code",
                 state->file);
    return NULL;
}

static struct gp_originals *originals_of(vmg_session *s) {
    gp_code_state *code = gp_code_of(s);
    if (!code->originals &&
        (code->originals = vmg_scratch(s, sizeof *code->originals + GP_POOL_SIZE))) {
        struct gp_originals *state = code->originals;
        state->pool.memory = (char *)(state + 1);
        state->operators = gp_list_operators(s, &state->pool);
        state->kept = state->pool.used;
    }
    return code->originals;
}

const gp_clause *gp_original_of(vmg_session *s, const gp_point *point) {
    const gp_procedure *procedure = &point->procedure;
    if (!point->start || procedure->is_directive ||
        procedure->predicate.properties & GP_IS_BUILT_IN ||
        (!point->is_bytecode && (!procedure->predicate.code || !gp_knows_instructions(s))))
        return NULL;
    struct gp_originals *state = originals_of(s);
    if (!state)
        return NULL;
    size_t row = (size_t)(point->start * 0x9e3779b97f4a7c15ULL >> 40) % REMEMBERED;
    if (state->memo[row].start == point->start)
        return state->memo[row].clause;
    if (state->pool.used > GP_POOL_SIZE / 2) {
        __builtin_memset(state->memo, 0, sizeof state->memo);
        state->pool.used = state->kept;
    }
    size_t used = state->pool.used;
    const gp_clause *clause = find_original(s, state, point);
    state->pool = (gp_pool){state->pool.memory, clause ? state->pool.used : used, false};
    state->memo[row].start = point->start;
    return state->memo[row].clause = clause;
}

bool gp_is_made_of(vmg_session *s, const gp_predicate *predicate, const gp_written *clause) {
    char name[GP_LONGEST_TEXT + 32];
    vmg_text text = VMG_TEXT(name);
    unsigned arity = gp_arity_of(predicate->functor);
    gp_print_name(s, &text, gp_atom_of(predicate->functor));
    split_auxiliary(name, &arity);
    return arity == clause->arity && vmg_same(name, clause->name);
}

/* Null for a directive, and for what cannot be read. */
static const gp_node *head_of(gp_pool *pool, gp_node *term) {
    term = term && gp_node_is(term, "-->", 2) ? gp_translate_rule(pool, term) : term;
    if (!term || pool->failed || gp_node_is(term, ":-", 1))
        return NULL;
    term = gp_node_is(term, ":-", 2) ? gp_argument(term, 0) : term;
    return term->sort == GP_NAMED_NODE ? term : NULL;
}

bool gp_each_clause_at(vmg_session *s, const gp_predicate *in_file, vmg_word line,
                       void (*visit)(vmg_session *s, const gp_written *clause, void *context),
                       void *context) {
    struct gp_originals *state = originals_of(s);
    char file[sizeof state->file], name[GP_LONGEST_TEXT + 1] = "";
    vmg_text path = VMG_TEXT(file);
    gp_written clause = {.name = name};
    bool has_found = false;
    gp_print_name(s, &path, in_file->file);
    gp_scanner in = {.s = s, .line = 1, .source = {.file = file, .line = 1, .pc = in_file->code}};
    if (!state || !vmg_read_source(s, &in.source))
        return false;
    for (gp_scan(&in); in.token.sort != GP_END_OF_FILE && !(has_found && in.token.line > line);) {
        size_t used = state->pool.used;
        clause.line = in.token.line;
        const gp_node *head =
            head_of(&state->pool, gp_read_term(&in, &state->pool, state->operators));
        if (head) {
            vmg_text text;
            clause.number = gp_node_is(head, name, clause.arity) ? clause.number + 1 : 1;
            clause.arity = head->arity;
            text = VMG_TEXT(name);
            vmg_print(&text, "%s", head->name);
        }
        state->pool = (gp_pool){state->pool.memory, used, false};
        has_found |= in.ended_at >= line;
        if (head && in.ended_at >= line)
            visit(s, &clause, context);
    }
    return true;
}
