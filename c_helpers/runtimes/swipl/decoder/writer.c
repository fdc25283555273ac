/* Writes a term as writeq/1 does, with the attributes of its variables. */
#include "data.h"

enum { ANY_PRIORITY = 1200, ARGUMENT_PRIORITY = 999, MOST_SORTED_KEYS = 256 };
typedef enum place { ALONE, IN_COMPOUND, AS_OPERAND } place;
typedef enum last_token { PLAIN, PREFIX_OPERATOR, MINUS_SIGN, INFIX_OPERATOR } last_token;

typedef struct writer {
    vmg_reader *r;
    const sw_engine *engine;
    vmg_text *text;
    size_t start;
    vmg_limits limits;
    unsigned elements, depth;
    last_token last;
} writer;

static void write_term(writer *w, sw_term term, unsigned priority, place where);

static void put(writer *w, const char *punctuation) {
    vmg_print(w->text, "%s", punctuation);
    w->last = PLAIN;
}

/* Bytes past ASCII are of letters, since anything else would have been quoted. */
static bool is_letter_byte(unsigned char c) {
    return c >= 0x80 || sw_is_alphanumeric(c);
}

static bool would_join(const writer *w, unsigned char before, unsigned char next) {
    bool is_digit = next >= '0' && next <= '9';
    if (w->last == MINUS_SIGN && is_digit)
        return true;
    if (next == '(' || next == '{')
        return w->last == PREFIX_OPERATOR || w->last == MINUS_SIGN;
    return (is_letter_byte(before) && is_letter_byte(next)) ||
           (sw_is_symbolic(before) && sw_is_symbolic(next)) ||
           (next == '\'' && before >= '0' && before <= '9') ||
           ((next == '\'' || next == '"') && before == next);
}

/* Sets the token that was written from `at` on apart from the one before, if it needs that. */
static bool separate(writer *w, size_t at) {
    vmg_text *text = w->text;
    bool needs_space =
        at > w->start && at < text->length &&
        would_join(w, (unsigned char)text->data[at - 1], (unsigned char)text->data[at]);
    w->last = PLAIN;
    if (!needs_space)
        return false;
    vmg_print(text, " ");
    if (text->cut)
        return true;
    for (size_t i = text->length - 1; i > at; i--)
        text->data[i] = text->data[i - 1];
    text->data[at] = ' ';
    return true;
}

static void put_token(writer *w, const char *token) {
    size_t at = w->text->length;
    vmg_print(w->text, "%s", token);
    separate(w, at);
}

static bool put_atom(writer *w, vmg_word atom) {
    size_t at = w->text->length;
    sw_print_atom(w->r, w->text, atom);
    return separate(w, at);
}

static bool is_spent(const writer *w) {
    return w->elements >= w->limits.elements || w->text->cut || w->r->failed;
}

static void write_argument(writer *w, vmg_word compound, vmg_word index, unsigned priority,
                           place where) {
    write_term(w, sw_term_in(w->r, sw_target(w->engine, compound) + index * SW_WORD), priority,
               where);
}

/* It is named after its cell, as the runtime names it. */
static void write_variable(writer *w, sw_term term) {
    const sw_engine *e = w->engine;
    bool is_local = term.cell - e->local.base < e->local.end - e->local.base;
    size_t at = w->text->length;
    vmg_print(w->text, "_");
    if (is_local || term.cell - e->global.base < e->global.end - e->global.base)
        vmg_print(w->text, "%llu",
                  (term.cell - (is_local ? e->local.base : e->global.base)) / SW_WORD * 2 +
                      is_local);
    separate(w, at);
    /* Attributes are large and lead to each other, so only a variable by itself shows them. */
    if (term.word && w->depth == 1) {
        put(w, "{");
        write_argument(w, term.word, 0, ANY_PRIORITY, ALONE);
        put(w, "}");
    } else if (term.word) {
        put(w, "{...}");
    }
}

static bool is_list_cell(writer *w, vmg_word word) {
    sw_functor functor;
    return (word & SW_TAG_MASK) == SW_COMPOUND &&
           vmg_get_word(w->r, sw_target(w->engine, word)) == sw_number(w->r->session, SW_LIST) &&
           sw_open_compound(w->r, w->engine, word, &functor);
}

static void write_list(writer *w, sw_term list) {
    put(w, "[");
    for (;;) {
        write_argument(w, list.word, 1, ARGUMENT_PRIORITY, IN_COMPOUND);
        list = sw_term_in(w->r, sw_target(w->engine, list.word) + 2ULL * SW_WORD);
        bool is_sound = sw_dereference(w->r, w->engine, &list);
        if (is_sound && list.word == sw_number(w->r->session, SW_NIL))
            break;
        if (!is_sound || is_spent(w) || !is_list_cell(w, list.word)) {
            put(w, "|");
            write_term(w, list, ARGUMENT_PRIORITY, IN_COMPOUND);
            break;
        }
        put(w, ",");
    }
    put(w, "]");
}

static vmg_word key_of(writer *w, vmg_word dict, vmg_word pair) {
    sw_term key = sw_term_in(w->r, sw_target(w->engine, dict) + (2 * pair + 3) * SW_WORD);
    sw_dereference(w->r, w->engine, &key);
    return key.word;
}

/* The pair whose key is next after that of `last`, or is the least if `last` is `count`. */
static vmg_word next_pair(writer *w, vmg_word dict, vmg_word count, vmg_word last) {
    vmg_word best = count;
    for (vmg_word i = 0; i < count; i++) {
        vmg_word key = key_of(w, dict, i);
        if ((last == count || sw_compare_keys(w->r, key, key_of(w, dict, last)) > 0) &&
            (best == count || sw_compare_keys(w->r, key, key_of(w, dict, best)) < 0))
            best = i;
    }
    return best;
}

/* After its tag come values and keys by turns, in the order of the keys' handles. */
static void write_dict(writer *w, vmg_word dict, vmg_word count) {
    write_argument(w, dict, 1, ANY_PRIORITY, ALONE);
    put(w, "{");
    for (vmg_word i = 0, pair = count; i < count; i++) {
        put(w, i ? "," : "");
        pair = count > MOST_SORTED_KEYS ? i : next_pair(w, dict, count, pair);
        if (is_spent(w) || pair == count) {
            put(w, "...");
            break;
        }
        w->elements--;
        write_argument(w, dict, 2 * pair + 3, ANY_PRIORITY, ALONE);
        put_token(w, ":");
        write_argument(w, dict, 2 * pair + 2, ARGUMENT_PRIORITY, ALONE);
    }
    put(w, "}");
}

static void write_infix_name(writer *w, vmg_word name) {
    static const char *const bare[] = {",", "|", "."};
    for (size_t i = 0; i < sizeof bare / sizeof *bare; i++) {
        if (sw_atom_is(w->r, name, bare[i])) {
            put_token(w, bare[i]);
            return;
        }
    }
    if (put_atom(w, name))
        put(w, " ");
}

static bool write_operation(writer *w, vmg_word word, const sw_functor *functor,
                            unsigned priority) {
    unsigned kind = functor->arity == 2 ? SW_INFIX : SW_PREFIX;
    sw_fixity op = sw_operator_of(w->r, functor->name, kind);
    if (!op.priority && kind == SW_PREFIX)
        op = sw_operator_of(w->r, functor->name, kind = SW_POSTFIX);
    if (!op.priority)
        return false;
    if (op.priority > priority)
        put_token(w, "(");
    if (kind != SW_PREFIX)
        write_argument(w, word, 1, op.left, AS_OPERAND);
    if (kind == SW_INFIX)
        write_infix_name(w, functor->name);
    else
        put_atom(w, functor->name);
    if (kind != SW_POSTFIX) {
        w->last = kind == SW_INFIX                       ? INFIX_OPERATOR
                  : sw_atom_is(w->r, functor->name, "-") ? MINUS_SIGN
                                                         : PREFIX_OPERATOR;
        write_argument(w, word, functor->arity, op.right, AS_OPERAND);
    }
    put(w, op.priority > priority ? ")" : "");
    return true;
}

static void write_compound(writer *w, sw_term term, const sw_functor *functor, unsigned priority) {
    if (is_list_cell(w, term.word)) {
        write_list(w, term);
    } else if (functor->name == sw_number(w->r->session, SW_DICT) && functor->arity % 2) {
        write_dict(w, term.word, functor->arity / 2);
    } else if (functor->arity == 1 && sw_atom_is(w->r, functor->name, "{}")) {
        put_token(w, "{");
        write_argument(w, term.word, 1, ANY_PRIORITY, ALONE);
        put(w, "}");
    } else if (functor->arity - 1 > 1 || !write_operation(w, term.word, functor, priority)) {
        put_atom(w, functor->name);
        put(w, "(");
        for (vmg_word i = 1; i <= functor->arity; i++) {
            bool is_last = is_spent(w);
            put(w, i > 1 ? "," : "");
            write_argument(w, term.word, i, ARGUMENT_PRIORITY, IN_COMPOUND);
            if (is_last)
                break;
        }
        put(w, ")");
    }
}

static void write_atom(writer *w, vmg_word atom, place where) {
    bool is_embraced = false;
    for (unsigned kind = SW_PREFIX; where == AS_OPERAND && kind <= SW_POSTFIX; kind++)
        is_embraced |= sw_operator_of(w->r, atom, kind).priority > 0;
    if (is_embraced)
        put_token(w, "(");
    put_atom(w, atom);
    put(w, is_embraced ? ")" : "");
}

static bool write_number_or_string(writer *w, vmg_word word) {
    size_t at = w->text->length;
    vmg_word header;
    if (!(word & SW_ON_GLOBAL))
        vmg_print(w->text, "%lld", (long long)word >> SW_LOW_BITS);
    else if (!sw_open_indirect(w->r, w->engine, word, &header) ||
             !sw_print_indirect(w->r, w->text, sw_target(w->engine, word), w->limits.elements))
        return false;
    separate(w, at);
    return true;
}

static bool write_sound_term(writer *w, sw_term term, unsigned priority, place where) {
    unsigned tag = term.word & SW_TAG_MASK;
    sw_functor functor;
    if (tag == SW_ATOM)
        write_atom(w, term.word, where);
    else if (tag == SW_FLOAT || tag == SW_INTEGER || tag == SW_STRING)
        return write_number_or_string(w, term.word);
    else if (tag == SW_COMPOUND && w->depth > w->limits.depth)
        put_token(w, "...");
    else if (tag != SW_COMPOUND)
        write_variable(w, term);
    else if (sw_open_compound(w->r, w->engine, term.word, &functor))
        write_compound(w, term, &functor, priority);
    else
        return false;
    return true;
}

static void write_term(writer *w, sw_term term, unsigned priority, place where) {
    if (is_spent(w)) {
        put_token(w, "...");
        return;
    }
    w->elements++;
    w->depth++;
    if (!sw_dereference(w->r, w->engine, &term) || !write_sound_term(w, term, priority, where))
        vmg_print(w->text, "<invalid term 0x%llx>", term.word);
    w->depth--;
}

static void write_of_engine(vmg_reader *r, const sw_engine *engine, vmg_text *text, sw_term term) {
    writer w = {.r = r,
                .engine = engine,
                .text = text,
                .start = text->length,
                .limits = vmg_value_limits(r->session)};
    if (term.word & SW_ON_GLOBAL && w.engine->condition > SW_RUNNING)
        vmg_print(text, "<on a stack that is being collected or moved>");
    else
        write_term(&w, term, ANY_PRIORITY, ALONE);
}

void sw_write(vmg_reader *r, vmg_text *text, sw_term term) {
    write_of_engine(r, sw_selected_engine(r->session), text, term);
}

static void write_elsewhere(vmg_reader *r, vmg_text *text, const vmg_slot *slot) {
    sw_engine engine;
    sw_read_engine(r->session, slot->where_high.at, &engine);
    write_of_engine(r, &engine, text, (sw_term){slot->word, 0});
}

bool sw_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "a term");
    sw_term term;
    if (slot->type == VMG_TYPE_DECODED + SW_TYPE_GLOBALS)
        vmg_print(text, "<global variables>");
    else if (slot->type == VMG_TYPE_DECODED + SW_TYPE_TERM_OF_ENGINE)
        write_elsewhere(&r, text, slot);
    else if (slot->type == VMG_TYPE_DECODED + SW_TYPE_FUNCTOR)
        sw_print_functor(&r, text, slot->word);
    else if (slot->type != VMG_TYPE_VALUE && !slot->word)
        vmg_print(text, "<none>");
    else if (slot->type != VMG_TYPE_VALUE && sw_selected_engine(s)->condition > SW_RUNNING)
        vmg_print(text, "<on a stack that is being collected or moved>");
    else if (sw_term_of(&r, slot, &term))
        sw_write(&r, text, term);
    else
        vmg_print(text, "<invalid handle %llu>", slot->word);
    return true;
}
