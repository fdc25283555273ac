/* Writes atoms, numbers and variables, with a space wherever two would read as one. */
#include "writer.h"

enum { FLOAT_DIGITS = 17 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_alphanumeric(char c) {
    return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

static bool is_symbol(char c) {
    for (const char *symbol = "#$&*+-./:<=>?@\\^~"; *symbol; symbol++)
        if (*symbol == c)
            return true;
    return false;
}

static bool would_merge(token last, char next) {
    switch (last) {
    case ZERO:
    case NUMBER:
        return is_alphanumeric(next) || next == '.' || (last == ZERO && next == '\'');
    case NAME:
        return is_alphanumeric(next) || next == '[' || next == '{';
    case QUOTED:
        return next == '\'';
    case SYMBOLS:
        return is_symbol(next);
    default:
        return false;
    }
}

void gp_space(writer *out) {
    if (out->text->length && out->text->data[out->text->length - 1] != ' ')
        vmg_print(out->text, " ");
    out->last = PUNCTUATION;
}

/* Call before writing a token. The compound -(1) is written - (1), to tell it from the number. */
void gp_begin_token(writer *out, char first, token kind) {
    if (would_merge(out->last, first) || (first == '(' && out->follows_prefix)) {
        gp_space(out);
    } else if (is_digit(first) && out->minus_brackets) {
        ++*out->minus_brackets;
        vmg_print(out->text, " (");
    }
    out->follows_prefix = false;
    out->minus_brackets = NULL;
    out->last = kind;
}

void gp_put(writer *out, const char *punctuation) {
    gp_begin_token(out, *punctuation, PUNCTUATION);
    vmg_print(out->text, "%s", punctuation);
}

void gp_put_fault(writer *out, const char *what, vmg_word word) {
    gp_begin_token(out, '<', PUNCTUATION);
    vmg_print(out->text, "<%s 0x%llx>", what, word);
}

void gp_put_atom(writer *out, const gp_atom *atom, role place) {
    bool needs_brackets = place != ALONE && atom->fixities;
    vmg_reader name = vmg_reading(out->cells.s, "the name of an atom");
    char first = (char)(atom->needs_quotes ? '\'' : vmg_get_unsigned(&name, atom->name, 1));
    if (needs_brackets)
        gp_put(out, "(");
    gp_begin_token(out, first,
                   atom->needs_quotes             ? QUOTED
                   : atom->class == GP_IDENTIFIER ? NAME
                   : atom->class == GP_GRAPHIC    ? SYMBOLS
                                                  : PUNCTUATION);
    gp_print_atom(out->cells.s, out->text, atom);
    if (needs_brackets)
        gp_put(out, ")");
}

void gp_put_integer(writer *out, long long value) {
    gp_begin_token(out, value < 0 ? '-' : '0', value ? NUMBER : ZERO);
    vmg_print(out->text, "%lld", value);
}

/* Like %.17g, with at least one digit after the point. */
static void print_magnitude(vmg_text *text, vmg_word bits) {
    char digits[FLOAT_DIGITS + 1];
    int exponent = vmg_double_digits(bits, FLOAT_DIGITS, digits), count = (int)vmg_length(digits);
    if (exponent < -4 || exponent >= FLOAT_DIGITS) {
        vmg_print(text, "%c.%se%c%02d", digits[0], count > 1 ? digits + 1 : "0",
                  exponent < 0 ? '-' : '+', exponent < 0 ? -exponent : exponent);
    } else if (exponent < 0) {
        vmg_print(text, "0.%.*s%s", -exponent - 1, "000", digits);
    } else {
        for (int i = 0; i <= exponent; i++)
            vmg_print(text, "%c", i < count ? digits[i] : '0');
        vmg_print(text, ".%s", count > exponent + 1 ? digits + exponent + 1 : "0");
    }
}

void gp_put_float(writer *out, vmg_word bits) {
    const vmg_word infinity = 0x7ffULL << 52, magnitude = bits << 1 >> 1;
    bool is_negative = bits != magnitude;
    gp_begin_token(out, is_negative ? '-' : magnitude >= infinity ? 'i' : '0', NUMBER);
    vmg_print(out->text, "%s", is_negative ? "-" : "");
    if (magnitude >= infinity)
        vmg_print(out->text, magnitude == infinity ? "inf" : "nan");
    else if (!magnitude)
        vmg_print(out->text, "0.0");
    else
        print_magnitude(out->text, magnitude);
}

void gp_put_variable(writer *out, vmg_word address) {
    const gp_state *state = gp_state_of(out->cells.s);
    gp_begin_token(out, '_', NAME);
    if (gp_holds(state->global, address))
        vmg_print(out->text, "_%llu", (address - state->global.start) / GP_WORD);
    else if (gp_holds(state->local, address))
        vmg_print(out->text, "_L%llu", (address - state->local.start) / GP_WORD);
    else if (gp_is_made(&out->cells, address))
        vmg_print(out->text, "_");
    else if (out->cells.copy.start)
        vmg_print(out->text, "_C%llu", (address - out->cells.copy.start) / GP_WORD);
    else
        vmg_print(out->text, "_0x%llx", address);
}
