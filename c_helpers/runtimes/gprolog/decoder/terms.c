/* Writes terms as writeq/1 does. Variables in an environment, which it would move, are _L<offset>.
 */
#include "writer.h"

enum { TOP_PRIORITY = 1200, ARGUMENT_PRIORITY = 999 };

/* Writes why a reading of cells has failed, if it has. */
static bool passes(writer *out, bool has_read) {
    if (!has_read) {
        gp_begin_token(out, '<', PUNCTUATION);
        gp_print_fault(&out->cells, out->text);
    }
    return has_read;
}

static bool read_cell(writer *out, vmg_word address, vmg_word *word) {
    return passes(out, gp_read_cell(&out->cells, address, word));
}

static void put_term(writer *out, vmg_word word, int priority, role place);

static void put_cell(writer *out, vmg_word address, int priority, role place) {
    vmg_word word;
    if (read_cell(out, address, &word))
        put_term(out, word, priority, place);
}

static bool is_spent(const writer *out) {
    return !out->elements || out->text->cut;
}

static void put_tail(writer *out, vmg_word word) {
    if (word != GP_EMPTY_LIST) {
        gp_put(out, "|");
        put_term(out, word, ARGUMENT_PRIORITY, ALONE);
    }
}

static void put_list(writer *out, vmg_word cell) {
    gp_put(out, "[");
    for (vmg_word rest;; cell = rest - GP_LST) {
        put_cell(out, cell, ARGUMENT_PRIORITY, ALONE);
        if (!gp_term_in(&out->cells, cell + GP_WORD, &rest)) {
            gp_put(out, "|");
            put_cell(out, cell + GP_WORD, ARGUMENT_PRIORITY, ALONE);
            break;
        }
        if ((rest & GP_TAG_MASK) != GP_LST) {
            put_tail(out, rest);
            break;
        }
        if (is_spent(out)) {
            gp_put(out, "|...");
            break;
        }
        gp_put(out, ",");
        /* An element that cannot be read must still count, or a damaged list would never end. */
        out->elements -= !gp_term_in(&out->cells, rest - GP_LST, &(vmg_word){0});
    }
    gp_put(out, "]");
}

static void put_arguments(writer *out, vmg_word first, unsigned count) {
    gp_put(out, "(");
    for (unsigned i = 0; i < count; i++) {
        bool is_last = is_spent(out);
        put_cell(out, first + i * GP_WORD, ARGUMENT_PRIORITY, ALONE);
        if (is_last || i + 1 == count)
            break;
        gp_put(out, ",");
    }
    gp_put(out, ")");
}

typedef struct compound {
    gp_atom name;
    vmg_word arguments;
    int priority; /* the most that its place allows */
    role place;
} compound;

/* Returns how many brackets it opened. */
static unsigned open_operator(writer *out, const compound *term, gp_operator op, bool ends_open) {
    bool would_capture = ends_open && term->place == LEFT_OPERAND_OF_SAME_PRIORITY &&
                         op.priority == op.right && op.priority == term->priority;
    if (op.priority <= term->priority && !would_capture)
        return 0;
    gp_put(out, "(");
    return 1;
}

static void close_operator(writer *out, unsigned brackets) {
    out->follows_prefix = false;
    out->minus_brackets = NULL;
    while (brackets--)
        gp_put(out, ")");
}

static void put_left_operand(writer *out, const compound *term, gp_operator op) {
    put_cell(out, term->arguments, op.left,
             op.left == op.priority ? LEFT_OPERAND_OF_SAME_PRIORITY : OPERAND);
}

static void put_prefix(writer *out, const compound *term, gp_operator op) {
    unsigned brackets = open_operator(out, term, op, true);
    gp_put_atom(out, &term->name, ALONE);
    out->follows_prefix = true;
    out->minus_brackets = term->name.number == '-' ? &brackets : NULL;
    put_cell(out, term->arguments, op.right, OPERAND);
    close_operator(out, brackets);
}

static void put_postfix(writer *out, const compound *term, gp_operator op) {
    unsigned brackets = open_operator(out, term, op, false);
    put_left_operand(out, term, op);
    gp_put_atom(out, &term->name, ALONE);
    close_operator(out, brackets);
}

static void put_infix(writer *out, const compound *term, gp_operator op) {
    unsigned brackets = open_operator(out, term, op, true);
    put_left_operand(out, term, op);
    if (term->name.number == ',' || (term->name.number == '|' && op.priority > 1000)) {
        gp_put(out, term->name.number == ',' ? "," : "|");
    } else if (term->name.class == GP_IDENTIFIER || term->name.class == GP_OTHER_ATOM) {
        gp_space(out);
        gp_put_atom(out, &term->name, ALONE);
        gp_space(out);
    } else {
        gp_put_atom(out, &term->name, ALONE);
    }
    put_cell(out, term->arguments + GP_WORD, op.right, OPERAND);
    close_operator(out, brackets);
}

static bool put_numbered_variable(writer *out, const compound *term) {
    vmg_word word;
    if (!gp_atom_is(out->cells.s, &term->name, "$VAR") ||
        !gp_term_in(&out->cells, term->arguments, &word) || (word & GP_TAG_MASK) != GP_INT ||
        word >> GP_TAG_BITS > INT32_MAX)
        return false;
    vmg_word number = word >> GP_TAG_BITS;
    gp_begin_token(out, 'A', NAME);
    vmg_print(out->text, "%c", (char)('A' + number % 26));
    if (number >= 26)
        vmg_print(out->text, "%llu", number / 26);
    return true;
}

static bool put_unary(writer *out, const compound *term) {
    gp_operator prefix, postfix;
    bool is_prefix = gp_find_operator(out->cells.s, &term->name, GP_PREFIX, &prefix);
    bool is_postfix = gp_find_operator(out->cells.s, &term->name, GP_POSTFIX, &postfix);
    if (gp_atom_is(out->cells.s, &term->name, "{}")) {
        gp_put(out, "{");
        put_cell(out, term->arguments, TOP_PRIORITY, ALONE);
        gp_put(out, "}");
    } else if (is_postfix && (!is_prefix || (prefix.priority > prefix.right &&
                                             postfix.left == postfix.priority))) {
        put_postfix(out, term, postfix);
    } else if (is_prefix) {
        put_prefix(out, term, prefix);
    } else {
        return put_numbered_variable(out, term);
    }
    return true;
}

static void put_compound(writer *out, vmg_word address, int priority, role place) {
    compound term = {.arguments = address + GP_WORD, .priority = priority, .place = place};
    unsigned arity;
    gp_operator op;
    if (!passes(out, gp_read_functor(&out->cells, address, &term.name, &arity)))
        return;
    if (arity == 2 && gp_find_operator(out->cells.s, &term.name, GP_INFIX, &op)) {
        put_infix(out, &term, op);
    } else if (arity != 1 || !put_unary(out, &term)) {
        gp_put_atom(out, &term.name, ALONE);
        put_arguments(out, term.arguments, arity);
    }
}

static void put_simple(writer *out, vmg_word word, role place) {
    vmg_word address = word & ~(vmg_word)GP_TAG_MASK, bits;
    gp_atom atom;
    switch (word & GP_TAG_MASK) {
    case GP_REF:
        gp_put_variable(out, address);
        break;
    case GP_INT:
        gp_put_integer(out, (long long)address / (1 << GP_TAG_BITS));
        break;
    case GP_FLT:
        if (read_cell(out, address, &bits))
            gp_put_float(out, bits);
        break;
    case GP_FDV:
        gp_begin_token(out, '_', NAME);
        gp_print_domain(&out->cells, out->text, address);
        break;
    default:
        if (gp_read_atom(out->cells.s, word >> GP_TAG_BITS, &atom))
            gp_put_atom(out, &atom, place);
        else
            gp_put_fault(out, "not an atom:", word);
    }
}

static void put_term(writer *out, vmg_word word, int priority, role place) {
    if (!is_spent(out) && !passes(out, gp_dereference(&out->cells, &word)))
        return;
    vmg_word tag = word & GP_TAG_MASK;
    bool has_parts = tag == GP_LST || tag == GP_STC;
    if (is_spent(out) || (has_parts && !out->depth)) {
        out->elements -= out->elements > 0;
        gp_begin_token(out, '.', SYMBOLS);
        vmg_print(out->text, "...");
    } else if (has_parts) {
        out->depth--;
        if (tag == GP_LST)
            put_list(out, word - tag);
        else
            put_compound(out, word - tag, priority, place);
        out->depth++;
    } else {
        out->elements--;
        put_simple(out, word, place);
    }
}

static void put_clause(writer *out, vmg_word clause) {
    vmg_word body;
    gp_atom atom;
    if (!clause) {
        gp_put(out, "<being chosen>");
        return;
    }
    /* The count includes the word before the head, which joins it to the body. */
    vmg_reader reader = vmg_reading(out->cells.s, "a clause");
    vmg_word cells = vmg_get_unsigned(&reader, clause + GP_CLAUSE_CELLS, 4) - !reader.failed;
    out->cells.copy =
        (gp_range){clause + GP_CLAUSE_HEAD, clause + GP_CLAUSE_HEAD + cells * GP_WORD};
    put_cell(out, clause + GP_CLAUSE_HEAD, TOP_PRIORITY - 1, ALONE);
    if (gp_term_in(&out->cells, clause + GP_CLAUSE_BODY, &body) && (body & GP_TAG_MASK) == GP_ATM &&
        gp_read_atom(out->cells.s, body >> GP_TAG_BITS, &atom) &&
        gp_atom_is(out->cells.s, &atom, "true"))
        return;
    gp_put(out, " :- ");
    put_cell(out, clause + GP_CLAUSE_BODY, TOP_PRIORITY - 1, ALONE);
}

static void put_array(writer *out, vmg_word array);

static void put_slot(writer *out, const vmg_slot *slot, int priority) {
    out->cells = gp_cells_of(out->cells.s, slot);
    if (slot->missing) {
        out->elements -= out->elements > 0;
        vmg_print(out->text, "<%s>", slot->missing);
    } else if (slot->type == VMG_TYPE_DECODED + GP_TYPE_ARRAY) {
        put_array(out, slot->word);
    } else {
        put_term(out, slot->word, priority, ALONE);
    }
}

/* As g_read/2 gives it. A slot is too large to keep on the stack at each level of depth. */
static void put_array(writer *out, vmg_word array) {
    gp_put(out, "g_array([");
    for (vmg_word i = 0; gp_array_element(out->cells.s, array, i, out->element); i++) {
        bool is_cut = is_spent(out) || !out->depth;
        gp_put(out, !is_cut ? (i ? "," : "") : i ? "|..." : "...");
        if (is_cut)
            break;
        out->depth--;
        put_slot(out, out->element, ARGUMENT_PRIORITY);
        out->depth++;
    }
    gp_put(out, "])");
}

void gp_write_term(gp_cells cells, vmg_word word, vmg_text *text) {
    vmg_limits limits = vmg_value_limits(cells.s);
    writer out = {cells, text, limits.elements, limits.depth, .element = NULL};
    put_term(&out, word, TOP_PRIORITY, ALONE);
}

bool gp_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    const gp_state *state = gp_state_of(s);
    vmg_limits limits = vmg_value_limits(s);
    vmg_slot element;
    writer out = {gp_cells_of(s, slot), text, limits.elements, limits.depth, .element = &element};
    if (slot->type == VMG_TYPE_DECODED + GP_TYPE_CLAUSE)
        put_clause(&out, slot->word);
    else if (slot->type == VMG_TYPE_DECODED + GP_TYPE_CUT && (slot->word & GP_TAG_MASK) == GP_INT)
        vmg_print_address(s, text, state->local.start + (slot->word >> GP_TAG_BITS) * GP_WORD);
    else if (slot->type == VMG_TYPE_DECODED + GP_TYPE_BYTECODE)
        gp_print_bytecode_address(s, text, slot->word);
    else if (slot->where.storage == VMG_IN_MEMORY && gp_is_unset_register(s, slot->where.at))
        gp_put(&out, "<unset>");
    else
        put_slot(&out, slot, TOP_PRIORITY);
    return true;
}
