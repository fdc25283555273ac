/* The tokens of Prolog text. */
#include "source.h"

enum { PIECE = 496 }; /* less than an answer holds, so that looking ahead stays within it */

/* 0 past the end. */
static char peek(gp_scanner *in, unsigned ahead) {
    uint32_t start = (uint32_t)(in->at - in->at % PIECE);
    if (!in->has_text || in->source.skip != start) {
        in->source.skip = start;
        in->has_text = true;
        vmg_read_source(in->s, &in->source);
    }
    return in->source.text[in->at % PIECE + ahead];
}

static char take(gp_scanner *in) {
    char c = peek(in, 0);
    in->at += c != 0;
    in->line += c == '\n';
    return c;
}

static bool takes(gp_scanner *in, char c) {
    return peek(in, 0) == c && take(in);
}

static bool is_among(char c, const char *set) {
    while (*set && *set != c)
        set++;
    return *set;
}

/* 36 if it is no digit of any base. */
static int digit_value(char c) {
    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'a' && c <= 'z' ? c - 'a' + 10
           : c >= 'A' && c <= 'Z' ? c - 'A' + 10
                                  : 36;
}

static bool is_alphanumeric(char c) {
    return digit_value(c) < 36 || c == '_';
}

static bool is_graphic(char c) {
    return is_among(c, "#$&*+-./:<=>?@\\^~");
}

static bool is_layout(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static void skip_layout(gp_scanner *in) {
    for (char c; is_layout(c = peek(in, 0)) || c == '%' || (c == '/' && peek(in, 1) == '*');) {
        take(in);
        while (c == '%' && peek(in, 0) && take(in) != '\n')
            continue;
        if (c != '/')
            continue;
        for (take(in); peek(in, 0) && !(take(in) == '*' && takes(in, '/'));)
            continue;
    }
}

static vmg_word scan_digits(gp_scanner *in, int base) {
    vmg_word number = 0;
    while (digit_value(peek(in, 0)) < base)
        number = number * (vmg_word)base + (vmg_word)digit_value(take(in));
    return number;
}

/* What follows a backslash. */
static char scan_escape(gp_scanner *in) {
    static const char letters[] = "abtnvfr"; /* for the codes from 7 */
    if (digit_value(peek(in, 0)) < 8 || peek(in, 0) == 'x') {
        char code = (char)scan_digits(in, takes(in, 'x') ? 16 : 8);
        takes(in, '\\');
        return code;
    }
    char c = take(in);
    for (int i = 0; letters[i]; i++)
        if (c == letters[i])
            return (char)('\a' + i);
    return c;
}

static void scan_quoted(gp_scanner *in, char quote, vmg_text *text) {
    for (char c; (c = take(in)) != quote || takes(in, quote);) {
        if (!c || c == '\n') {
            in->token.sort = GP_BAD_TOKEN;
            return;
        }
        if (c == '\\' && quote != '`') {
            takes(in, '\r');
            if (takes(in, '\n'))
                continue;
            c = scan_escape(in);
        }
        vmg_append(text, &c, 1);
    }
}

static void scan_fraction(gp_scanner *in) {
    take(in);
    scan_digits(in, 10);
    unsigned sign = is_among(peek(in, 1), "+-");
    if (!is_among(peek(in, 0), "eE") || digit_value(peek(in, 1 + sign)) >= 10)
        return;
    in->at += 1 + sign;
    scan_digits(in, 10);
}

static void scan_number(gp_scanner *in, vmg_text *text) {
    gp_token *token = &in->token;
    char mark = peek(in, 0) == '0' ? peek(in, 1) : '\0';
    int base = mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 0;
    vmg_word start = in->at;
    token->sort = GP_INTEGER_TOKEN;
    if (mark == '\'') {
        in->at += 2;
        char c = take(in);
        token->number = (unsigned char)(c == '\\' ? scan_escape(in) : c);
        in->at += c == '\'' && peek(in, 0) == '\'';
        return;
    }
    if (base && digit_value(peek(in, 2)) < base) {
        in->at += 2;
        token->number = (long long)scan_digits(in, base);
        return;
    }
    token->number = (long long)scan_digits(in, 10);
    if (peek(in, 0) != '.' || digit_value(peek(in, 1)) >= 10)
        return;
    scan_fraction(in);
    token->sort = GP_FLOAT_TOKEN;
    token->number = 0;
    vmg_word end = in->at;
    for (in->at = start; in->at < end; in->at++)
        vmg_print(text, "%c", peek(in, 0));
}

static void scan_run(gp_scanner *in, bool (*belongs)(char), vmg_text *text) {
    while (belongs(peek(in, 0)))
        vmg_print(text, "%c", take(in));
}

void gp_scan(gp_scanner *in) {
    gp_token *token = &in->token;
    vmg_text text = VMG_TEXT(token->text);
    skip_layout(in);
    char c = peek(in, 0), after = peek(in, 1);
    token->line = in->line;
    token->number = 0;
    token->sort = GP_NAME_TOKEN;
    if (!c) {
        token->sort = GP_END_OF_FILE;
    } else if (c == '.' && (!after || is_layout(after) || after == '%')) {
        token->sort = GP_FULL_STOP;
        take(in);
    } else if (digit_value(c) < 10) {
        scan_number(in, &text);
    } else if (is_alphanumeric(c)) {
        token->sort = c >= 'a' ? GP_NAME_TOKEN : GP_VARIABLE_TOKEN;
        scan_run(in, is_alphanumeric, &text);
    } else if (is_graphic(c)) {
        scan_run(in, is_graphic, &text);
    } else if (is_among(c, "'\"`")) {
        token->sort = c == '\'' ? GP_NAME_TOKEN : GP_STRING_TOKEN;
        scan_quoted(in, take(in), &text);
    } else {
        token->sort = is_among(c, "!;")         ? GP_NAME_TOKEN
                      : is_among(c, "()[]{},|") ? GP_PUNCTUATION_TOKEN
                                                : GP_BAD_TOKEN;
        vmg_print(&text, "%c", take(in));
    }
    token->opens_arguments = peek(in, 0) == '(';
}
