/* Goals as terms. Compiled code never builds them, so they are made here, around the real terms. */
#include <stdlib.h>

#include "control.h"

/* The first words of a kept goal. RESULT is the register + 1 that is/2 leaves its value in. */
enum { TERM, RESULT, RESULT_IS_PERMANENT, FIRST_CELL };
enum { MOST_CELLS = sizeof((vmg_kept_goal *)0)->words / sizeof(vmg_word) };

static vmg_word address_of_cell(unsigned index) {
    return GP_MADE + index * GP_WORD;
}

/* They start unbound. Returns the first, or 0 if there is no room. */
static unsigned take_cells(vmg_kept_goal *goal, unsigned count) {
    unsigned first = goal->count;
    if (count > MOST_CELLS - first)
        return 0;
    for (; count; count--, goal->count++)
        goal->words[goal->count] = address_of_cell(goal->count);
    return first;
}

static vmg_word unbound(vmg_kept_goal *goal) {
    unsigned cell = take_cells(goal, 1);
    return cell ? address_of_cell(cell) : GP_NO_TAG;
}

/* Its arguments are the last cells that were taken. */
static vmg_word new_term(vmg_session *s, vmg_kept_goal *goal, const char *name, unsigned arity) {
    vmg_reader table = vmg_reading(s, "the table of atoms");
    vmg_word atom = (unsigned char)*name;
    bool is_list = arity == 2 && vmg_same(name, ".");
    if (vmg_length(name) != 1 && !gp_find_atom(&table, name, &atom))
        atom = '?';
    unsigned first = arity ? take_cells(goal, arity + !is_list) : 0;
    if (!first)
        return arity ? GP_NO_TAG : atom << GP_TAG_BITS | GP_ATM;
    if (!is_list)
        goal->words[first] = atom | (vmg_word)arity << GP_ARITY_SHIFT;
    return address_of_cell(first) + (is_list ? GP_LST : GP_STC);
}

void gp_keep_term(vmg_kept_goal *goal, vmg_word term) {
    goal->count = FIRST_CELL;
    goal->words[TERM] = term;
    goal->words[RESULT] = goal->words[RESULT_IS_PERMANENT] = 0;
}

void gp_keep_call(vmg_session *s, vmg_kept_goal *goal, const char *name, unsigned arity) {
    gp_keep_term(goal, 0);
    goal->words[TERM] = new_term(s, goal, name, arity);
    for (unsigned i = 0; i < arity; i++)
        goal->words[goal->count - arity + i] = gp_x_register(s, i);
}

void gp_wrap_as_error(vmg_session *s, vmg_kept_goal *goal) {
    vmg_word formal = goal->words[TERM];
    goal->words[TERM] = new_term(s, goal, "error", 2);
    goal->words[goal->count - 2] = formal;
}

static vmg_word y_variable(vmg_session *s, vmg_word index) {
    vmg_word e = gp_continuation_registers(s).e;
    return gp_word_at(s, e - (GP_ENV_WORDS + 1 + index) * GP_WORD, "an environment");
}

typedef struct maker {
    vmg_session *s;
    vmg_kept_goal *goal;
    const gp_point *point;
    const gp_goal *source;
    unsigned operands_used;
} maker;

static vmg_word word_in(const maker *m, gp_operand place) {
    if (place.sort == GP_X_VALUE && place.word < GP_X_REGISTERS)
        return gp_x_register(m->s, (unsigned)place.word);
    if (place.sort == GP_Y_VALUE && place.word < GP_TRACKED_VARIABLES &&
        gp_bit(m->point->y_set, place.word))
        return y_variable(m->s, place.word);
    return unbound(m->goal);
}

static vmg_word next_operand(maker *m) {
    return m->operands_used < m->source->operand_count
               ? word_in(m, m->source->operands[m->operands_used++])
               : unbound(m->goal);
}

static vmg_word make_float(vmg_kept_goal *goal, const char *digits) {
    double value = strtod(digits, NULL);
    unsigned cell = take_cells(goal, 1);
    if (cell)
        __builtin_memcpy(&goal->words[cell], &value, sizeof value);
    return cell ? address_of_cell(cell) + GP_FLT : GP_NO_TAG;
}

/* The matching has bounded its depth, and has met its variables in this order. */
static vmg_word make_expression(maker *m, const gp_node *node) {
    if (node->sort == GP_VARIABLE_NODE)
        return next_operand(m);
    if (node->sort == GP_FLOAT_NODE)
        return make_float(m->goal, node->name);
    if (node->sort != GP_NAMED_NODE) {
        bool is_code = node->sort == GP_STRING_NODE;
        return (is_code ? (unsigned char)*node->name : (vmg_word)node->number) << GP_TAG_BITS |
               GP_INT;
    }
    vmg_word term = new_term(m->s, m->goal, node->name, node->arity);
    unsigned first = m->goal->count - node->arity;
    bool is_list = gp_node_is(node, ".", 2);
    for (unsigned i = 0; term != GP_NO_TAG && i < node->arity; i++)
        m->goal->words[first + i] =
            is_list && i ? GP_EMPTY_LIST : make_expression(m, gp_argument(node, i));
    return term;
}

/* The left side of is/2 is in no register yet if it is new, or a constant. */
static vmg_word make_left_side(maker *m, const gp_node *left) {
    const gp_goal *source = m->source;
    bool is_number = left->sort == GP_INTEGER_NODE || left->sort == GP_FLOAT_NODE;
    if (is_number)
        return make_expression(m, left);
    if (!source->left.sort && source->result.sort) {
        m->goal->words[RESULT] = source->result.word + 1;
        m->goal->words[RESULT_IS_PERMANENT] = source->result.sort == GP_Y_VALUE;
    }
    return word_in(m, source->left);
}

void gp_keep_inline_goal(vmg_session *s, vmg_kept_goal *goal, const gp_point *point,
                         const gp_goal *source) {
    const gp_node *term = source->term;
    maker m = {s, goal, point, source, 0};
    gp_keep_term(goal, 0);
    goal->words[TERM] = new_term(s, goal, term->name, term->arity);
    unsigned first = goal->count - term->arity;
    for (unsigned i = 0; i < term->arity; i++)
        goal->words[first + i] = source->sort != GP_ARITHMETIC_GOAL ? next_operand(&m)
                                 : !i && gp_node_is(term, "is", 2)
                                     ? make_left_side(&m, gp_argument(term, 0))
                                     : make_expression(&m, gp_argument(term, i));
}

vmg_word gp_term_of(vmg_session *s, const vmg_kept_goal *goal, gp_cells *cells) {
    *cells = gp_cells_of(s, &(vmg_slot){.type = VMG_TYPE_VALUE});
    cells->made = goal->words;
    cells->made_count = goal->count;
    return goal->words[TERM];
}

void gp_write_goal(vmg_session *s, vmg_kept_goal *goal, bool has_exited, vmg_text *text) {
    gp_cells cells;
    vmg_word term = gp_term_of(s, goal, &cells), result = goal->words[RESULT];
    if (has_exited && result--)
        goal->words[FIRST_CELL + 1] = goal->words[RESULT_IS_PERMANENT]
                                          ? y_variable(s, result)
                                          : gp_x_register(s, (unsigned)result);
    gp_write_term(cells, term, text);
}
