/* Writes a term as mdb's `print` does, within the limits on elements and depth. */
#include "terms.h"

enum { ARGUMENT_PRIORITY = 1000, TOP_PRIORITY = 1201, LONGEST_ATOM = 256 };
enum { DEEPEST_TERM = 32 }; /* as a decoder's stack allows */

typedef struct term_writer {
    vmg_reader reader;
    vmg_text *text;
    unsigned elements; /* left */
    unsigned depth;    /* left */
} term_writer;

static void write_term(term_writer *w, mercury_part part, unsigned priority);

static bool has_room(term_writer *w) {
    if (w->elements && !w->text->cut)
        return true;
    vmg_print(w->text, "...");
    return false;
}

/* The types that an argument needs are let go when it has been written. */
static void write_argument(term_writer *w, const mercury_term *term, vmg_word index,
                           unsigned priority) {
    mercury_state *state = mercury_state_of(w->reader.session);
    unsigned open_count = state->open_count;
    write_term(w, mercury_argument(&w->reader, term, index), priority);
    state->open_count = open_count;
}

static void write_arguments(term_writer *w, const mercury_term *term, const char *before,
                            const char *after) {
    vmg_print(w->text, "%s", before);
    for (vmg_word i = 0; i < term->arity; i++) {
        vmg_print(w->text, "%s", i ? ", " : "");
        if (!has_room(w))
            break;
        write_argument(w, term, i, ARGUMENT_PRIORITY);
    }
    vmg_print(w->text, "%s", after);
}

static void write_list(term_writer *w, mercury_term *cell) {
    vmg_print(w->text, "[");
    while (has_room(w)) {
        write_argument(w, cell, 0, ARGUMENT_PRIORITY);
        mercury_part tail = mercury_argument(&w->reader, cell, 1);
        mercury_type type = cell->type;
        mercury_expand(&w->reader, tail.type, tail.word, cell);
        if (w->reader.failed || cell->form != MERCURY_CONS) {
            if (w->reader.failed || cell->form != MERCURY_FUNCTOR || cell->arity ||
                cell->type != type) {
                vmg_print(w->text, " | ");
                write_term(w, tail, TOP_PRIORITY);
            }
            break;
        }
        vmg_print(w->text, ", ");
    }
    vmg_print(w->text, "]");
}

/* These two keep their buffers out of the recursion. */
static __attribute__((noinline)) bool find_operator(term_writer *w, const mercury_term *term,
                                                    mercury_operator *found) {
    char name[24];
    vmg_text text = VMG_TEXT(name);
    return term->arity <= 2 && vmg_get_string(&w->reader, term->name, &text) &&
           mercury_find_operator(name, term->arity, found);
}

static __attribute__((noinline)) void write_functor_name(term_writer *w, const mercury_term *term,
                                                         bool is_operator) {
    char name[LONGEST_ATOM];
    vmg_text text = VMG_TEXT(name);
    vmg_get_string(&w->reader, term->name, &text);
    if (is_operator && term->arity == 2 && vmg_same(name, ","))
        vmg_print(w->text, ",");
    else
        mercury_print_atom(name, is_operator, w->text);
}

static void write_functor(term_writer *w, const mercury_term *term, unsigned priority) {
    mercury_operator how;
    if (!find_operator(w, term, &how) || (!term->arity && priority == TOP_PRIORITY)) {
        write_functor_name(w, term, false);
        if (term->arity)
            write_arguments(w, term, "(", ")");
        return;
    }
    bool is_bracketed = !term->arity || how.priority > priority;
    vmg_word index = 0;
    vmg_print(w->text, "%s", is_bracketed ? "(" : "");
    for (const char *part = term->arity ? how.form : "f"; *part; part++) {
        bool is_comma = *part == 'f' && how.priority == ARGUMENT_PRIORITY;
        vmg_print(w->text, "%s", term->arity && part > how.form && !is_comma ? " " : "");
        if (*part == 'f')
            write_functor_name(w, term, true);
        else
            write_argument(w, term, index++, how.priority - (*part == 'x'));
    }
    vmg_print(w->text, "%s", is_bracketed ? ")" : "");
}

static void write_integer(term_writer *w, const mercury_term *term) {
    unsigned unused = 64 - (term->bits ? term->bits : 8 * vmg_word_size(w->reader.session));
    if (term->form == MERCURY_SIGNED)
        vmg_print(w->text, "%lld%s", (long long)(term->word << unused) >> unused,
                  term->bits ? "i" : "");
    else
        vmg_print(w->text, "%lluu", term->word << unused >> unused);
    if (term->bits)
        vmg_print(w->text, "%u", term->bits);
}

static void write_hexadecimal(vmg_text *text, vmg_word number, unsigned digits) {
    while (digits < 16 && number >> 4 * digits)
        digits++;
    while (digits--)
        vmg_print(text, "%c", "0123456789ABCDEF"[number >> 4 * digits & 15]);
}

static void write_bitmap(term_writer *w, vmg_word address) {
    vmg_word bits = vmg_get_word(&w->reader, address);
    vmg_print(w->text, "\"<%llu:", bits);
    address += vmg_word_size(w->reader.session);
    for (vmg_word i = 0; i < (bits + 7) / 8 && !w->reader.failed && has_room(w); i++, w->elements--)
        write_hexadecimal(w->text, vmg_get_unsigned(&w->reader, address + i, 1), 2);
    vmg_print(w->text, ">\"");
}

static __attribute__((noinline)) void write_leaf(term_writer *w, const mercury_term *term) {
    switch (term->form) {
    case MERCURY_SIGNED:
    case MERCURY_UNSIGNED:
        write_integer(w, term);
        break;
    case MERCURY_CHARACTER:
        mercury_print_character(term->word, w->text);
        break;
    case MERCURY_FLOAT:
        mercury_print_float(term->word, w->text);
        break;
    case MERCURY_STRING:
        mercury_print_string(&w->reader, term->word, w->text);
        break;
    case MERCURY_BITMAP:
        write_bitmap(w, term->word);
        break;
    case MERCURY_C_POINTER:
        vmg_print(w->text, "c_pointer(0x");
        write_hexadecimal(w->text, term->word, 1);
        vmg_print(w->text, ")");
        break;
    case MERCURY_FOREIGN:
    case MERCURY_OPAQUE:
        vmg_print(w->text, term->form == MERCURY_FOREIGN ? "'<<foreign(" : "'<<");
        vmg_get_string(&w->reader, term->name, w->text);
        if (term->form == MERCURY_FOREIGN)
            vmg_print(w->text, ", 0x%llx)", term->word);
        vmg_print(w->text, ">>'");
        break;
    case MERCURY_INVALID:
        mercury_report_invalid(&w->reader, term);
        vmg_print(w->text, "<invalid 0x%llx>", term->word);
        break;
    default:
        vmg_print(w->text, "<unknown type: 0x%llx>", term->word);
    }
}

/* What cannot be read costs only its own place in the text. */
static void write_term(term_writer *w, mercury_part part, unsigned priority) {
    mercury_term term;
    if (!has_room(w))
        return;
    w->elements--;
    mercury_expand(&w->reader, part.type, part.word, &term);
    if (w->reader.failed) {
        vmg_print(w->text, "<unreadable 0x%llx>", w->reader.failed_at);
    } else if (term.form < MERCURY_FUNCTOR) {
        write_leaf(w, &term);
    } else if (!w->depth && term.arity) {
        vmg_print(w->text, "...");
    } else {
        w->depth--;
        if (term.form == MERCURY_CONS)
            write_list(w, &term);
        else if (term.form == MERCURY_ARRAY)
            write_arguments(w, &term, "array([", "])");
        else if (term.form == MERCURY_TUPLE)
            write_arguments(w, &term, term.arity == 1 ? "{ " : "{", term.arity == 1 ? " }" : "}");
        else
            write_functor(w, &term, priority);
        w->depth++;
    }
    w->reader.failed = false;
}

void mercury_print_term(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    vmg_limits limits = vmg_value_limits(s);
    term_writer w = {mercury_term_reader(s, slot), text, limits.elements + 1,
                     limits.depth < DEEPEST_TERM ? limits.depth : DEEPEST_TERM};
    write_term(&w, (mercury_part){slot->where_high.at, slot->word, 0}, TOP_PRIORITY);
}
