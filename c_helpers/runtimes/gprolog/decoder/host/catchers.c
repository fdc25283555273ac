/* Whether a catch/3 of the program will take a ball. */
#include "control.h"

enum { MOST_BINDINGS = 64, MOST_STEPS = 1 << 16, CATCHER = 2, RECOVERY = 3 };

/* A catcher is seen as backtracking will leave it; the ball is a copy, with variables of its own.
 */
typedef struct side {
    vmg_word word;
    bool is_catcher;
} side;

typedef struct unifier {
    gp_cells *cells;
    gp_range undone; /* the part of the trail */
    bool is_sketch;
    bool is_unsure;
    unsigned steps;
    unsigned count;
    side variables[MOST_BINDINGS], values[MOST_BINDINGS];
} unifier;

static bool will_be_unbound(const unifier *u, vmg_word cell) {
    vmg_reader trail = vmg_reading(u->cells->s, "the trail");
    for (vmg_word at = u->undone.start; at < u->undone.end && !trail.failed; at += GP_WORD)
        if (vmg_get_word(&trail, at) == cell)
            return true;
    return false;
}

static side value_of_side(unifier *u, side term) {
    while ((term.word & GP_TAG_MASK) == GP_REF && !(u->is_unsure |= ++u->steps > MOST_STEPS)) {
        vmg_word content = term.word;
        unsigned i = 0;
        u->is_unsure |= !gp_read_cell(u->cells, term.word, &content);
        if (content != term.word && !(term.is_catcher && will_be_unbound(u, term.word))) {
            term.word = content;
            continue;
        }
        while (i < u->count &&
               (u->variables[i].word != term.word || u->variables[i].is_catcher != term.is_catcher))
            i++;
        if (i == u->count)
            break;
        term = u->values[i];
    }
    return term;
}

static bool bind_side(unifier *u, side variable, side value) {
    if (variable.word == value.word && variable.is_catcher == value.is_catcher)
        return true;
    u->is_unsure |= u->count == MOST_BINDINGS || (u->is_sketch && !variable.is_catcher);
    if (u->count < MOST_BINDINGS) {
        u->variables[u->count] = variable;
        u->values[u->count++] = value;
    }
    return true;
}

static bool unifies(unifier *u, side a, side b, unsigned depth) {
    vmg_word first = 0, second = 0;
    a = value_of_side(u, a);
    b = value_of_side(u, b);
    vmg_word tag = a.word & GP_TAG_MASK, other = b.word & GP_TAG_MASK;
    if ((u->is_unsure |= depth > GP_DEEPEST || tag == GP_FDV || other == GP_FDV))
        return true;
    if (tag == GP_REF || other == GP_REF)
        return tag == GP_REF ? bind_side(u, a, b) : bind_side(u, b, a);
    if (tag != other || tag == GP_INT || tag == GP_ATM)
        return a.word == b.word;
    if (tag != GP_LST)
        u->is_unsure |= !gp_read_cell(u->cells, a.word - tag, &first) ||
                        !gp_read_cell(u->cells, b.word - tag, &second);
    unsigned parts = tag == GP_LST ? 2 : tag == GP_STC ? gp_arity_of(first) : 0;
    for (vmg_word i = 0; first == second && i < parts; i++) {
        vmg_word offset = (i + (tag == GP_STC)) * GP_WORD - tag;
        if (!unifies(u, (side){a.word + offset, a.is_catcher},
                     (side){b.word + offset, b.is_catcher}, depth + 1))
            return false;
    }
    return first == second;
}

/* The top level and the loader catch every ball, only to print it. */
static bool only_reports(gp_cells *cells, vmg_word recovery) {
    static const char names[][28] = {"$top_level_exception", "$load_directive_exception",
                                     "$exec_cmd_err"};
    gp_atom name;
    if (!gp_dereference(cells, &recovery) || (recovery & GP_TAG_MASK) != GP_STC ||
        !gp_read_functor(cells, recovery - GP_STC, &name, &(unsigned){0}))
        return false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (gp_atom_is(cells->s, &name, names[i]))
            return true;
    return false;
}

typedef struct inquiry {
    gp_cells *cells;
    vmg_word ball;
    bool is_sketch;
    gp_fate fate;
} inquiry;

static vmg_word choice_word(vmg_session *s, vmg_word choice, unsigned number) {
    return gp_word_at(s, choice - number * GP_WORD, "a choice point");
}

static bool returns_into_catch(vmg_session *s, vmg_word cp) {
    const gp_point *point = gp_point_of(s, cp, 0, false);
    gp_atom name;
    return point && point->clause == 1 &&
           gp_read_atom(s, gp_atom_of(point->procedure.predicate.functor), &name) &&
           gp_atom_is(s, &name, "$catch_internal1");
}

/* A catch/3 is active while its first clause waits, in an environment just above its choice point.
 * The choice point alone may outlast it. Of two nested ones, the backtrace is unsure of the inner.
 */
static vmg_word choice_of_catch(vmg_session *s, const vmg_frame *frame) {
    gp_continuation links;
    if (frame->data[0] == GP_WAITING_CLAUSE)
        return !frame->identity && returns_into_catch(s, frame->pc) ? frame->low : 0;
    if (frame->data[0] != GP_UNKNOWN_CLAUSE || frame->pc ||
        !gp_environment_links(s, frame->address, &links) || !returns_into_catch(s, links.cp))
        return 0;
    vmg_word choice = frame->low - gp_return_at(s, links.cp, false)->variables * GP_WORD;
    bool is_catch =
        choice > links.e && choice_word(s, choice, GP_CHOICE_E) == links.e &&
        gp_alternative_at(s, choice_word(s, choice, GP_CHOICE_ALT))->sort == GP_CATCH_CHOICE;
    return is_catch ? choice : 0;
}

static bool ask_frame(vmg_session *s, const vmg_frame *frame, void *context) {
    inquiry *asked = context;
    vmg_word choice = choice_of_catch(s, frame);
    if (!choice)
        return frame->kind != VMG_TRANSITION;
    unifier u = {
        asked->cells, {choice_word(s, choice, GP_CHOICE_TR), 0}, asked->is_sketch, .count = 0};
    u.is_unsure = !vmg_register_word(s, "TR", &u.undone.end);
    side catcher = {choice_word(s, choice, GP_CHOICE_WORDS + CATCHER), true};
    if (only_reports(asked->cells, choice_word(s, choice, GP_CHOICE_WORDS + RECOVERY)))
        return false;
    if (!unifies(&u, catcher, (side){asked->ball, false}, 0))
        return true;
    asked->fate = u.is_unsure ? GP_FATE_UNKNOWN : GP_CAUGHT;
    return u.is_unsure;
}

gp_fate gp_fate_of(gp_cells *cells, vmg_word ball, bool is_sketch) {
    inquiry asked = {cells, ball, is_sketch, GP_UNCAUGHT};
    return vmg_each_frame(cells->s, NULL, ask_frame, &asked) ? asked.fate : GP_FATE_UNKNOWN;
}
