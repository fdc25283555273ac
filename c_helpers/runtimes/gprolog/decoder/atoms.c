/* Atoms and operators. */
#include "database.h"

enum { ATOM_SIZE = 24, ATOM_PROPERTIES = 12, ATOM_VARIABLE = 16 };

static bool get_atom(vmg_reader *table, vmg_word number, gp_atom *atom) {
    const gp_state *state = gp_state_of(table->session);
    unsigned char row[ATOM_SIZE];
    if (number >= state->atom_limit ||
        !vmg_get_bytes(table, state->atom_table + number * ATOM_SIZE, row, sizeof row))
        return false;
    uint32_t properties = gp_u32(row + ATOM_PROPERTIES);
    *atom = (gp_atom){
        .number = number,
        .name = gp_u64(row),
        .variable = gp_u64(row + ATOM_VARIABLE),
        .length = properties & 0xffff,
        .fixities = properties >> 16 & 0xf,
        .class = properties >> 20 & 3,
        .needs_quotes = properties >> 22 & 1,
        .needs_escapes = properties >> 23 & 1,
    };
    return atom->name != 0;
}

bool gp_read_atom(vmg_session *s, vmg_word number, gp_atom *atom) {
    vmg_reader table = vmg_reading(s, "the table of atoms");
    return get_atom(&table, number, atom);
}

bool gp_atom_with_variable(vmg_reader *table, vmg_word number, gp_atom *atom) {
    return get_atom(table, number, atom) && atom->variable;
}

static bool has_name(vmg_reader *reader, const gp_atom *atom, const char *name) {
    bool is_same = vmg_length(name) == atom->length;
    for (size_t i = 0; is_same && i <= atom->length; i++)
        is_same = (char)vmg_get_unsigned(reader, atom->name + i, 1) == name[i];
    return is_same && !reader->failed;
}

bool gp_atom_is(vmg_session *s, const gp_atom *atom, const char *name) {
    vmg_reader reader = vmg_reading(s, "the name of an atom");
    return has_name(&reader, atom, name);
}

bool gp_find_atom(vmg_reader *table, const char *name, vmg_word *number) {
    gp_atom atom;
    for (*number = 0; *number < gp_state_of(table->session)->atom_limit && !table->failed;
         ++*number)
        if (get_atom(table, *number, &atom) && has_name(table, &atom, name))
            return true;
    return false;
}

static const char escape_letters[] = "abtnvfr"; /* for the codes from 7 */

static void print_escaped(vmg_text *text, unsigned char c) {
    if (c >= '\a' && c <= '\r')
        vmg_print(text, "\\%c", escape_letters[c - '\a']);
    else if (c == '\'' || c == '\\')
        vmg_print(text, "%c%c", c, c);
    else if (c < ' ' || c > '~')
        vmg_print(text, "\\x%x\\", c);
    else
        vmg_print(text, "%c", c);
}

/* The stored length has 16 bits, so a name's end is found by its NUL. */
static void print_characters(vmg_session *s, vmg_text *text, const gp_atom *atom) {
    vmg_reader name = vmg_reading(s, "the name of an atom");
    char c;
    for (vmg_word at = atom->name; !text->cut && (c = (char)vmg_get_unsigned(&name, at, 1)); at++) {
        if (atom->needs_quotes && atom->needs_escapes)
            print_escaped(text, (unsigned char)c);
        else
            vmg_append(text, &c, 1);
    }
    if (name.failed)
        vmg_print(text, "<unreadable name of atom %llu>", atom->number);
}

void gp_print_atom(vmg_session *s, vmg_text *text, const gp_atom *atom) {
    const char *quote = atom->needs_quotes ? "'" : "";
    vmg_print(text, "%s", quote);
    print_characters(s, text, atom);
    vmg_print(text, "%s", quote);
}

static bool is_among(char c, const char *set) {
    while (*set && *set != c)
        set++;
    return *set;
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool stands_bare(const char *name) {
    bool identifier = is_lower(*name);
    bool graphic = *name && !vmg_same(name, ".") && !vmg_after(name, "/*");
    for (const char *c = name; *c; c++) {
        identifier &= is_lower(*c) || (*c >= 'A' && *c <= 'Z') || is_among(*c, "_0123456789");
        graphic &= is_among(*c, "#$&*+-./:<=>?@\\^~");
    }
    return identifier || graphic || vmg_same(name, "!") || vmg_same(name, ";") ||
           vmg_same(name, "[]") || vmg_same(name, "{}");
}

void gp_print_quoted(vmg_text *text, const char *name) {
    if (stands_bare(name)) {
        vmg_print(text, "%s", name);
        return;
    }
    vmg_print(text, "'");
    for (; *name; name++)
        print_escaped(text, (unsigned char)*name);
    vmg_print(text, "'");
}

/* Reads what follows a backslash; null if that is no escape. */
static const char *unescape(const char *typed, char *c) {
    for (int i = 0; escape_letters[i]; i++) {
        if (*typed == escape_letters[i]) {
            *c = (char)('\a' + i);
            return typed + 1;
        }
    }
    if (*typed != 'x') {
        *c = *typed;
        return is_among(*typed, "\\'\"`") ? typed + 1 : NULL;
    }
    char digits[8] = "0x";
    size_t length = 2;
    for (typed++; *typed && *typed != '\\' && length < sizeof digits - 1; typed++)
        digits[length++] = *typed;
    long long code;
    if (*typed != '\\' || !vmg_parse_integer(digits, &code) || code < 1 || code > 255)
        return NULL;
    *c = (char)code;
    return typed + 1;
}

const char *gp_unquote(const char *typed, vmg_text *name) {
    for (typed++; *typed;) {
        char c = *typed++;
        if (c == '\'' && *typed != '\'')
            return typed;
        if (c == '\'')
            typed++;
        else if (c == '\\')
            typed = unescape(typed, &c);
        if (!typed)
            return NULL;
        vmg_append(name, &c, 1);
    }
    return NULL;
}

void gp_print_name(vmg_session *s, vmg_text *text, vmg_word number) {
    gp_atom atom;
    vmg_reader name = vmg_reading(s, "the name of an atom");
    if (gp_read_atom(s, number, &atom))
        vmg_get_string(&name, atom.name, text);
}

void gp_print_functor(vmg_session *s, vmg_text *text, vmg_word functor) {
    gp_atom atom;
    if (gp_read_atom(s, gp_atom_of(functor), &atom))
        gp_print_atom(s, text, &atom);
    else
        vmg_print(text, "<no atom %llu>", gp_atom_of(functor));
    vmg_print(text, "/%u", gp_arity_of(functor));
}

const char *gp_auxiliary_mark(const char *name) {
    const char *mark = NULL;
    for (const char *at = name; *name == '$' && *at; at++)
        mark = vmg_after(at, "_$aux") ? at : mark;
    return mark;
}

bool gp_is_auxiliary(vmg_session *s, vmg_word functor) {
    char name[288];
    vmg_text text = VMG_TEXT(name);
    gp_print_name(s, &text, gp_atom_of(functor));
    return gp_auxiliary_mark(name);
}

bool gp_find_operator(vmg_session *s, const gp_atom *atom, gp_fixity fixity, gp_operator *found) {
    vmg_reader table = vmg_reading(s, "the table of operators");
    vmg_word element;
    unsigned char row[12];
    if (!(atom->fixities >> fixity & 1) ||
        !gp_find_element(&table, GP_OPERATOR_TABLE, atom->number << 2 | fixity, &element))
        return false;
    vmg_get_bytes(&table, element + GP_WORD, row, sizeof row);
    *found = (gp_operator){(int)gp_u32(row), (int)gp_u32(row + 4), (int)gp_u32(row + 8)};
    return !table.failed;
}
