/* Atoms and functors, and how text is quoted. */
#include "data.h"

/* Longer atoms are quoted whatever they hold, and compared by no more than this. */
enum { LOOKED_AT = 4096 };

bool sw_read_atom(vmg_reader *r, vmg_word word, sw_atom *atom) {
    vmg_word index = word >> SW_LOW_BITS;
    if ((word & SW_LOW_MASK) != SW_ATOM || !index || index >= sw_program_of(r->session)->atom_count)
        return false;
    vmg_word row = sw_row(r, SW_ATOM_BLOCKS, index, SW_ATOM_SIZE);
    if (vmg_get_word(r, row + SW_ATOM_WORD) != word ||
        !(vmg_get_unsigned(r, row + SW_ATOM_REFERENCES, 4) & SW_ATOM_IS_LIVE))
        return false;
    atom->type = vmg_get_word(r, row + SW_ATOM_TYPE);
    vmg_word flags = vmg_get_word(r, atom->type + SW_BLOB_FLAGS);
    unsigned width = flags & SW_BLOB_IS_WIDE ? 4 : 1;
    atom->is_text = flags & SW_BLOB_IS_TEXT;
    atom->chars = (sw_chars){vmg_get_word(r, row + SW_ATOM_DATA),
                             vmg_get_word(r, row + SW_ATOM_LENGTH) / width, width};
    return !r->failed;
}

bool sw_read_functor(vmg_reader *r, vmg_word word, sw_functor *functor) {
    vmg_word index = word >> (SW_LOW_BITS + 5);
    if ((word & SW_LOW_MASK) != SW_FUNCTOR || !index ||
        index >= sw_program_of(r->session)->functor_count)
        return false;
    vmg_word record = vmg_get_word(r, sw_row(r, SW_FUNCTOR_BLOCKS, index, SW_WORD));
    if (!record || vmg_get_word(r, record + SW_FUNCTOR_WORD) != word)
        return false;
    functor->name = vmg_get_word(r, record + SW_FUNCTOR_NAME);
    functor->arity = vmg_get_word(r, record + SW_FUNCTOR_ARITY);
    return !r->failed;
}

uint32_t sw_char_at(vmg_reader *r, const sw_chars *chars, vmg_word index) {
    return (uint32_t)vmg_get_unsigned(r, chars->address + index * chars->width, chars->width);
}

static bool spells(vmg_reader *r, const sw_chars *chars, const char *ascii) {
    vmg_word i = 0;
    while (ascii[i] && i < chars->length && sw_char_at(r, chars, i) == (uint32_t)ascii[i])
        i++;
    return !ascii[i] && i == chars->length;
}

bool sw_atom_is(vmg_reader *r, vmg_word word, const char *ascii) {
    sw_atom atom;
    return sw_read_atom(r, word, &atom) && atom.is_text && spells(r, &atom.chars, ascii);
}

static bool is_among(uint32_t c, const char *ascii) {
    while (*ascii && (uint32_t)*ascii != c)
        ascii++;
    return *ascii;
}

static bool is_small_letter(uint32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 0xdf && c <= 0xff && c != 0xf7);
}

bool sw_is_alphanumeric(uint32_t c) {
    return is_small_letter(c) || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           (c >= 0xc0 && c <= 0xde && c != 0xd7);
}

bool sw_is_symbolic(uint32_t c) {
    return is_among(c, "#$&*+-./:<=>?@\\^~");
}

static bool needs_quotes(vmg_reader *r, const sw_chars *chars) {
    if (!chars->length || chars->length > LOOKED_AT)
        return true;
    uint32_t first = sw_char_at(r, chars, 0);
    if (chars->length == 1 && is_among(first, "!;."))
        return first == '.';
    if (!is_small_letter(first) && !sw_is_symbolic(first))
        return !spells(r, chars, "{}");
    for (vmg_word i = 1; i < chars->length; i++) {
        uint32_t c = sw_char_at(r, chars, i);
        if (is_small_letter(first) ? !sw_is_alphanumeric(c)
                                   : !sw_is_symbolic(c) || (i == 1 && first == '/' && c == '*'))
            return true;
    }
    return false;
}

static void print_quoted_char(vmg_text *text, uint32_t c, char quote) {
    if (c == (uint32_t)quote || c == '\\')
        vmg_print(text, "\\%c", (char)c);
    else if (c >= '\a' && c <= '\r')
        vmg_print(text, "\\%c", "abtnvfr"[c - '\a']);
    else if (c < ' ' || (c >= 0x7f && c < 0xa0) || (c >= 0xd800 && c < 0xe000) || c > 0x10ffff)
        vmg_print(text, "\\x%x\\", c);
    else
        vmg_append_code_point(text, c);
}

void sw_print_chars(vmg_reader *r, vmg_text *text, const sw_chars *chars, char quote,
                    vmg_word most) {
    vmg_word i = 0;
    vmg_append(text, &quote, quote != 0);
    for (; i < chars->length && i < most && !text->cut; i++) {
        uint32_t c = sw_char_at(r, chars, i);
        if (r->failed)
            break;
        if (quote)
            print_quoted_char(text, c, quote);
        else
            vmg_append_code_point(text, c);
    }
    vmg_append(text, &quote, quote != 0);
    vmg_append(text, "...", i < chars->length ? 3 : 0);
}

bool sw_print_text(vmg_reader *r, vmg_text *text, vmg_word word) {
    sw_atom atom;
    if (!sw_read_atom(r, word, &atom) || !atom.is_text)
        return false;
    sw_print_chars(r, text, &atom.chars, 0, ~0ULL);
    return true;
}

void sw_print_atom(vmg_reader *r, vmg_text *text, vmg_word word) {
    sw_atom atom, nil;
    if (!sw_read_atom(r, word, &atom)) {
        vmg_print(text, "<invalid atom 0x%llx>", word);
    } else if (word == sw_number(r->session, SW_NIL)) {
        vmg_print(text, "[]");
    } else if (atom.is_text) {
        sw_print_chars(r, text, &atom.chars, needs_quotes(r, &atom.chars) ? '\'' : 0, ~0ULL);
    } else if (sw_read_atom(r, sw_number(r->session, SW_NIL), &nil) && atom.type == nil.type) {
        /* Like [], it is a reserved symbol, which no text reads as. */
        vmg_print(text, "C");
        sw_print_chars(r, text, &atom.chars, '\'', ~0ULL);
    } else {
        /* Only its type's own C function knows how a blob is written. */
        vmg_print(text, "<");
        vmg_get_string(r, vmg_get_word(r, atom.type + SW_BLOB_NAME), text);
        vmg_print(text, " blob at 0x%llx>", atom.chars.address);
    }
}

void sw_print_functor(vmg_reader *r, vmg_text *text, vmg_word word) {
    sw_functor functor;
    if (!sw_read_functor(r, word, &functor)) {
        vmg_print(text, "<invalid functor 0x%llx>", word);
        return;
    }
    sw_print_atom(r, text, functor.name);
    vmg_print(text, "/%llu", functor.arity);
}

/* In the standard order of terms. A dict's key is a small integer or an atom. */
int sw_compare_keys(vmg_reader *r, vmg_word a, vmg_word b) {
    sw_atom left, right;
    bool left_is_atom = sw_read_atom(r, a, &left), right_is_atom = sw_read_atom(r, b, &right);
    if (left_is_atom != right_is_atom)
        return left_is_atom ? 1 : -1;
    for (vmg_word i = 0; left_is_atom && a != b && i < LOOKED_AT; i++) {
        long long l = i < left.chars.length ? (long long)sw_char_at(r, &left.chars, i) : -1;
        long long m = i < right.chars.length ? (long long)sw_char_at(r, &right.chars, i) : -1;
        if (l != m)
            return l < m ? -1 : 1;
        if (l < 0)
            break;
    }
    return ((long long)a > (long long)b) - ((long long)a < (long long)b);
}
