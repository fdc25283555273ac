/* A clause as its source file has it, set beside its code.
 *
 * Neither machine code nor bytecode keeps names or lines. So the clause is read from its file, and
 * its code is run on symbols in place of terms. Only if both give the same head, the same calls and
 * the same environment does the source say anything. Nothing in the file is executed. */
#ifndef VMGLASS_GPROLOG_SOURCE_H
#define VMGLASS_GPROLOG_SOURCE_H

#include "../frames.h"

/* ---- nodes.c ---- */

enum { GP_DEEPEST = 64, GP_LONGEST_TEXT = 200 }; /* a longer name is known by its start */

typedef enum gp_node_sort {
    GP_VARIABLE_NODE,
    GP_NAMED_NODE, /* an atom or a structure */
    GP_INTEGER_NODE,
    GP_FLOAT_NODE,
    GP_STRING_NODE /* whose form depends on a flag, so it matches any term */
} gp_node_sort;

typedef struct gp_node {
    gp_node_sort sort;
    unsigned arity;
    unsigned line;
    gp_operator op;   /* if it was written as one */
    const char *name; /* null for a variable that has none */
    long long number;
    struct gp_node *alias; /* what a grammar rule's translation has put in a variable's place */
    /* What one comparison knows of a variable. */
    struct gp_use {
        struct gp_node *bound;
        struct gp_node *partner;
        struct gp_node *next; /* in order of appearance */
        const void *first_goal;
        unsigned count;
        unsigned chunk;
        bool is_permanent;
    } use;
    struct gp_node *arguments[];
} gp_node;

/* It fails at a limit or at bad input. It then gives from a reserve, so only loops need to look. */
typedef struct gp_pool {
    char *memory;
    size_t used;
    bool failed;
} gp_pool;

enum { GP_POOL_SIZE = 16 << 20, GP_POOL_RESERVE = 2 << 20 };

void *gp_take(gp_pool *pool, size_t size);
const char *gp_keep_text(gp_pool *pool, const char *text);
const char *gp_keep_atom(vmg_session *s, gp_pool *pool, vmg_word atom);
gp_node *gp_new_node(gp_pool *pool, gp_node_sort sort, const char *name, unsigned arity);
gp_node *gp_new_variable(gp_pool *pool);
/* With one argument if `second` is null. */
gp_node *gp_new_term(gp_pool *pool, const char *name, gp_node *first, gp_node *second);
gp_node *gp_resolved(gp_node *node);
gp_node *gp_argument(const gp_node *node, unsigned index);
bool gp_node_is(const gp_node *node, const char *name, unsigned arity);
/* Each occurrence, from left to right. */
typedef void gp_variable_visitor(gp_node *variable, void *context);
void gp_each_variable(gp_pool *pool, gp_node *term, gp_variable_visitor *visit, void *context);
void gp_forget_uses(gp_pool *pool, gp_node *term);
bool gp_unify_nodes(gp_node *a, gp_node *b);
/* Whether they differ only by a renaming, the same one as in earlier calls. */
bool gp_are_variants(gp_node *source, gp_node *code);

/* ---- scanner.c ---- */

typedef enum gp_token_sort {
    GP_NAME_TOKEN,
    GP_VARIABLE_TOKEN,
    GP_INTEGER_TOKEN,
    GP_FLOAT_TOKEN,
    GP_STRING_TOKEN,
    GP_PUNCTUATION_TOKEN,
    GP_BAD_TOKEN,
    GP_FULL_STOP,
    GP_END_OF_FILE
} gp_token_sort;

typedef struct gp_token {
    gp_token_sort sort;
    unsigned line;
    bool opens_arguments; /* a bracket follows at once */
    long long number;
    char text[GP_LONGEST_TEXT + 1];
} gp_token;

typedef struct gp_scanner {
    vmg_session *s;
    vmg_source source;
    vmg_word at; /* in bytes from the source's line */
    unsigned line;
    unsigned ended_at; /* the line of the last full stop that was passed */
    bool has_text;
    gp_token token;
} gp_scanner;

void gp_scan(gp_scanner *in);

/* ---- parser.c ---- */

typedef struct gp_named_operator {
    struct gp_named_operator *next;
    const char *name;
    gp_fixity fixity;
    gp_operator op;
} gp_named_operator;

const gp_named_operator *gp_list_operators(vmg_session *s, gp_pool *pool);
/* Reads from the present token to just past a full stop. Null if that is no term. */
gp_node *gp_read_term(gp_scanner *in, gp_pool *pool, const gp_named_operator *operators);

/* ---- grammar.c ---- */

/* The clause that expand_term/2 makes of a rule. */
gp_node *gp_translate_rule(gp_pool *pool, const gp_node *rule);

/* ---- wam.c ---- */

typedef enum gp_value_sort {
    GP_NO_VALUE,
    GP_X_VALUE,
    GP_Y_VALUE,
    GP_NEW_VARIABLE,
    GP_ATOM_VALUE,
    GP_INTEGER_VALUE,
    GP_FLOAT_VALUE,
    GP_FUNCTOR_VALUE /* a new structure, whose arguments follow */
} gp_value_sort;

typedef struct gp_operand {
    gp_value_sort sort;
    vmg_word word;
} gp_operand;

typedef enum gp_action {
    GP_DO_NOTHING,  /* to terms */
    GP_DO_SET,      /* to = from[0] */
    GP_DO_GET,      /* unifies from[0] with from[1] */
    GP_DO_UNIFY,    /* the next argument with from[0] */
    GP_DO_TAKE,     /* to = the next argument */
    GP_DO_SKIP,     /* `number` arguments */
    GP_DO_ALLOCATE, /* `number` variables */
    GP_DO_DEALLOCATE,
    GP_DO_CUT, /* to the level in from[0] */
    GP_DO_SOFT_CUT,
    GP_DO_C,    /* calls any other C function */
    GP_DO_CALL, /* the predicate whose functor is `number` */
    GP_DO_EXECUTE,
    GP_DO_PROCEED,
    GP_DO_FAIL
} gp_action;

/* One instruction of the abstract machine, from either kind of code. */
typedef struct gp_wam {
    gp_action action;
    gp_operand from[3];
    gp_operand to;
    gp_operand also; /* a second place for the result */
    vmg_word number;
    vmg_word start;
    vmg_word next;
} gp_wam;

bool gp_lift_native(vmg_session *s, vmg_word address, vmg_word limit, gp_wam *wam);
bool gp_lift_bytecode(vmg_session *s, vmg_word address, gp_wam *wam);
/* Whether the engine's functions lie as in the one build in which they can be told apart. */
bool gp_knows_instructions(vmg_session *s);
/* What a call to a C function does. */
gp_action gp_action_of(vmg_session *s, vmg_word function);

/* ---- bodies.c ---- */

#define GP_AUXILIARY "$aux" /* stands for the name of any predicate that the compiler has made */

/* A clause with its cuts made explicit, and a predicate in place of each disjunction. */
typedef struct gp_plain_clause {
    struct gp_plain_clause *next;
    gp_node *head;
    unsigned line;
    struct gp_plain_goal {
        struct gp_plain_goal *next;
        gp_node *term;
        gp_node *disjunction; /* that it stands for, or null */
    } * goals;
} gp_plain_clause;

gp_plain_clause *gp_simplify(gp_pool *pool, gp_node *head, gp_node *body, unsigned line);
/* The clauses of the predicate that stands for a disjunction. */
gp_plain_clause *gp_branches_of(gp_pool *pool, const struct gp_plain_goal *goal);

/* ---- matching.c ---- */

typedef enum gp_goal_sort {
    GP_SILENT_GOAL, /* a unification, or the taking of a cut level */
    GP_CUT_GOAL,
    GP_INLINE_GOAL,
    GP_ARITHMETIC_GOAL,
    GP_CALLED_GOAL
} gp_goal_sort;

typedef struct gp_goal {
    struct gp_goal *next;
    gp_node *term;
    gp_goal_sort sort;
    gp_range code; /* without the loading of its arguments; zeros if it is silent */
    vmg_word stop; /* the last place before it where the clause has its variables */
    /* At its start: an inline goal's arguments, or the variables that arithmetic evaluates. */
    unsigned operand_count;
    gp_operand *operands;
    gp_operand left;   /* of is/2, if that variable already exists */
    gp_operand result; /* of is/2, at its end */
} gp_goal;

typedef struct gp_clause {
    gp_node *head;
    gp_goal *goals;
    unsigned line;
    unsigned variable_count;
    const char **variables; /* the name of each Y, or null */
} gp_clause;

/* Null unless the code of the point's clause is what this source compiles to. */
gp_clause *gp_match(vmg_session *s, gp_pool *pool, const gp_plain_clause *source,
                    const gp_point *point);

/* ---- originals.c ---- */

/* The source of a point's clause, or null. It is valid until the next call. */
const gp_clause *gp_original_of(vmg_session *s, const gp_point *point);

/* A clause of a source file. */
typedef struct gp_written {
    const char *name;
    unsigned arity;
    unsigned number; /* among its predicate's in the file, from 1 */
    unsigned line;
} gp_written;

/* Gives the clauses that a line is part of, or else the next; `visit` may look up originals. It
 * returns false if the file is not at hand. */
bool gp_each_clause_at(vmg_session *s, const gp_predicate *in_file, vmg_word line,
                       void (*visit)(vmg_session *s, const gp_written *clause, void *context),
                       void *context);
/* Whether a predicate is the one of that clause, or one that the compiler has made of it. */
bool gp_is_made_of(vmg_session *s, const gp_predicate *predicate, const gp_written *clause);

/* ---- names.c ---- */

unsigned gp_line_at(const gp_clause *clause, vmg_word address);

#endif
