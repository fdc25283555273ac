/* Takes a term apart, by the description of its type. */
#include "terms.h"

enum { MOST_EQUIVALENCES = 16, MOST_ARGUMENTS = INT16_MAX, MOST_FUNCTORS = 1 << 16 };
/* Since this version a subtype may leave gaps in its tables, which then have to be searched. */
enum { OLDEST_VERSION = 15, SUBTYPES_VERSION = 18, TYPE_HAS_NO_GAPS = 8, TAG_HAS_NO_GAPS = 1 };
enum { ID_NAME = 3, CLOSURE_COUNT = 2, CLOSURE_TYPES = 3 };

/* Where a functor's second tag is. */
enum { ONLY_FUNCTOR, IS_ITS_ARGUMENT, IN_WORD, IN_CELL, UNBOUND, IN_WORD_BITS, IN_CELL_BITS };
/* The negative widths of an argument: two words, a sized integer, or nothing. */
enum { LAST_DOUBLE_WORD = -3, FIRST_SIZED = -4, NO_BITS = -10 };

/* By MR_TypeCtorRep. e, f, d: an enumeration, a foreign one, one with a single value. u: a union.
 * n: one functor with one argument. =: another name for a type. p: a closure. t: a tuple. T: a
 * type. The sized integers follow. */
static const char representations[] = "eeuunn=piUcFsp..CT.a........nn=t....T.x.CxTdbff";
enum { FIRST_SIZED_INTEGER = sizeof representations - 1, SIZED_INTEGERS = 8 };

/* A table's entries, and the member that says which one each is. */
typedef struct tagged_table {
    vmg_word start;
    vmg_word count;
    mercury_field key;
    unsigned key_size;
    bool has_gaps;
} tagged_table;

static vmg_word entry_for(vmg_reader *reader, const tagged_table *table, vmg_word key) {
    if (!table->has_gaps)
        return key < table->count ? mercury_element(reader, table->start, key) : 0;
    vmg_word mask = ~0ULL >> (64 - 8 * table->key_size);
    for (vmg_word i = 0; i < table->count && i < MOST_FUNCTORS && !reader->failed; i++) {
        vmg_word entry = mercury_element(reader, table->start, i);
        vmg_word own = (vmg_word)mercury_field_number(reader, entry, table->key, table->key_size);
        if (own == key || (own & mask) == key)
            return entry;
    }
    return 0;
}

static bool may_have_gaps(vmg_reader *reader, vmg_word constructor) {
    return mercury_field_number(reader, constructor, MERCURY_TYPE_VERSION, 1) >= SUBTYPES_VERSION;
}

static bool type_has_gaps(vmg_reader *reader, vmg_word constructor) {
    return may_have_gaps(reader, constructor) &&
           !(mercury_field_number(reader, constructor, MERCURY_TYPE_FLAGS, 2) & TYPE_HAS_NO_GAPS);
}

static void expand_enumeration(vmg_reader *reader, vmg_word constructor, char how,
                               mercury_term *term) {
    bool is_foreign = how == 'f';
    tagged_table table = {
        mercury_field_word(reader, constructor, MERCURY_TYPE_LAYOUT),
        (vmg_word)mercury_field_number(reader, constructor, MERCURY_TYPE_FUNCTOR_COUNT, 4),
        is_foreign ? MERCURY_AT(2, 0) : MERCURY_AT(1, 0),
        is_foreign ? vmg_word_size(reader->session) : 4,
        is_foreign || (how == 'e' && type_has_gaps(reader, constructor))};
    vmg_word functor = entry_for(reader, &table, how == 'd' ? 0 : term->word);
    if (functor) {
        term->form = MERCURY_FUNCTOR;
        term->name = mercury_element(reader, functor, 0);
    }
}

static vmg_word layout_of_tag(vmg_reader *reader, vmg_word constructor, vmg_word tag) {
    vmg_word layout = mercury_field_word(reader, constructor, MERCURY_TYPE_LAYOUT);
    long long count = mercury_field_number(reader, constructor, MERCURY_TYPE_TAG_COUNT, 1);
    bool has_gaps = type_has_gaps(reader, constructor);
    for (long long i = 0; i < count; i++) {
        if ((long long)tag ==
            (has_gaps ? mercury_field_number(reader, layout, MERCURY_TAG_VALUE, 1) : i))
            return layout;
        layout = mercury_field_at(reader, layout, MERCURY_TAG_SIZE);
    }
    return 0;
}

static bool is_named_cons(vmg_reader *reader, const mercury_term *term) {
    char name[8];
    vmg_text text = VMG_TEXT(name);
    return term->arity == 2 && vmg_get_string(reader, term->name, &text) && vmg_same(name, "[|]");
}

static void take_functor(vmg_reader *reader, vmg_word functor, mercury_term *term) {
    vmg_word exists = mercury_field_word(reader, functor, MERCURY_FUNCTOR_EXISTS);
    term->name = mercury_element(reader, functor, 0);
    term->arity = (vmg_word)mercury_field_number(reader, functor, MERCURY_FUNCTOR_ARITY, 2);
    term->types = mercury_field_word(reader, functor, MERCURY_FUNCTOR_TYPES);
    term->names = mercury_field_word(reader, functor, MERCURY_FUNCTOR_NAMES);
    term->places = mercury_field_word(reader, functor, MERCURY_FUNCTOR_PLACES);
    term->form = is_named_cons(reader, term) ? MERCURY_CONS : MERCURY_FUNCTOR;
    if (!exists)
        return;
    term->scope.places = exists;
    term->scope.cell = term->cell;
    term->cell +=
        mercury_words(reader->session,
                      (vmg_word)(vmg_get_signed(reader, exists, 2) +
                                 mercury_field_number(reader, exists, MERCURY_EXISTS_CLASSES, 2)));
}

static void expand_union(vmg_reader *reader, vmg_word constructor, mercury_term *term) {
    unsigned tag_bits = vmg_constant(reader->session, MERCURY_TAG_BITS) & 7;
    vmg_word tag = term->word % (1U << tag_bits);
    vmg_word body = term->word - tag;
    vmg_word layout = layout_of_tag(reader, constructor, tag);
    long long kind = layout ? mercury_field_number(reader, layout, MERCURY_TAG_KIND, 4) : -1;
    bool is_remote = kind == IN_CELL || kind == IN_CELL_BITS;
    if (kind == UNBOUND)
        term->form = MERCURY_OPAQUE;
    if (kind < 0 || kind == UNBOUND || kind > IN_CELL_BITS ||
        (!body && (is_remote || kind == ONLY_FUNCTOR)))
        return;
    vmg_word second = is_remote         ? vmg_get_word(reader, body)
                      : kind >= IN_WORD ? body >> tag_bits
                                        : 0;
    if (kind >= IN_WORD_BITS)
        second %= 1ULL << (mercury_field_number(reader, layout, MERCURY_TAG_SECOND_BITS, 1) & 31);
    tagged_table table = {
        mercury_field_word(reader, layout, MERCURY_TAG_FUNCTORS),
        vmg_get_unsigned(reader, layout, 4), MERCURY_FUNCTOR_SECOND_TAG, 4,
        kind >= IN_WORD && may_have_gaps(reader, constructor) &&
            !(mercury_field_number(reader, layout, MERCURY_TAG_FLAGS, 1) & TAG_HAS_NO_GAPS)};
    vmg_word functor = entry_for(reader, &table, second);
    if (!functor)
        return;
    if (kind == IS_ITS_ARGUMENT)
        term->word = body;
    if (is_remote || kind == ONLY_FUNCTOR)
        term->cell = body + mercury_words(reader->session, is_remote);
    take_functor(reader, functor, term);
}

static void expand_wrapper(vmg_reader *reader, vmg_word constructor, mercury_term *term) {
    vmg_word functor = mercury_field_word(reader, constructor, MERCURY_TYPE_LAYOUT);
    term->form = MERCURY_FUNCTOR;
    term->name = mercury_element(reader, functor, 0);
    term->arity = 1;
    term->types = functor + mercury_words(reader->session, 1);
    term->names = functor + mercury_words(reader->session, 2);
}

/* Where floats have registers of their own, a count of those follows, and they are out of order. */
static void expand_closure(vmg_reader *reader, mercury_term *term) {
    vmg_word layout = vmg_get_word(reader, term->word);
    vmg_word count = mercury_element(reader, term->word, CLOSURE_COUNT);
    vmg_word id = mercury_element(reader, layout, 0);
    term->form = MERCURY_OPAQUE;
    if (!id || count > mercury_element(reader, layout, CLOSURE_COUNT))
        return;
    term->form = MERCURY_FUNCTOR;
    term->name = mercury_element(reader, id, ID_NAME);
    term->arity = count;
    term->cell = term->word + mercury_words(reader->session, CLOSURE_COUNT + 1);
    term->types = layout + mercury_words(reader->session, CLOSURE_TYPES);
    term->scope =
        (mercury_scope){MERCURY_IN_CLOSURE, term->word, mercury_element(reader, layout, 1), 0};
}

static void expand_type(vmg_reader *reader, mercury_term *term) {
    vmg_word constructor = term->word % 2 ? 0 : mercury_constructor_of(reader, term->word);
    term->form = constructor ? MERCURY_TYPE : MERCURY_OPAQUE;
    if (!constructor)
        return;
    term->name = mercury_field_word(reader, constructor, MERCURY_TYPE_NAME);
    term->arity = mercury_type_arity(reader, term->word);
}

static void unbox(vmg_reader *reader, unsigned feature, mercury_term *term) {
    if (mercury_has(reader->session, feature))
        term->word = vmg_get_unsigned(reader, term->word, 8);
}

static void expand_as(vmg_reader *reader, vmg_word constructor, char how, mercury_term *term) {
    static const char simple[] = "iUcFsbCx";
    static const unsigned char forms[] = {MERCURY_SIGNED,    MERCURY_UNSIGNED, MERCURY_CHARACTER,
                                          MERCURY_FLOAT,     MERCURY_STRING,   MERCURY_BITMAP,
                                          MERCURY_C_POINTER, MERCURY_FOREIGN};
    if (how == 'e' || how == 'f' || how == 'd') {
        expand_enumeration(reader, constructor, how, term);
    } else if (how == 'u') {
        expand_union(reader, constructor, term);
    } else if (how == 'n') {
        expand_wrapper(reader, constructor, term);
    } else if (how == 'p') {
        expand_closure(reader, term);
    } else if (how == 'T') {
        expand_type(reader, term);
    } else if (how == 't') {
        term->form = MERCURY_TUPLE;
        term->arity = mercury_type_arity(reader, term->type);
        term->cell = term->word;
    } else if (how == 'a') {
        term->form = MERCURY_ARRAY;
        term->arity = vmg_get_word(reader, term->word);
        term->cell = term->word + mercury_words(reader->session, 1);
    } else {
        term->form = MERCURY_OPAQUE;
        for (unsigned i = 0; simple[i]; i++)
            term->form = how == simple[i] ? (mercury_form)forms[i] : term->form;
    }
    if (term->form == MERCURY_FLOAT)
        unbox(reader, MERCURY_HAS_BOXED_FLOATS, term);
    if (term->arity > (how == 'a' ? INT64_MAX : MOST_ARGUMENTS) ||
        (how == 't' && term->arity && !term->cell))
        term->form = MERCURY_INVALID;
}

void mercury_expand(vmg_reader *reader, mercury_type type, vmg_word word, mercury_term *term) {
    *term = (mercury_term){.form = MERCURY_UNTYPED, .word = word};
    for (unsigned i = 0; i < MOST_EQUIVALENCES; i++) {
        vmg_word constructor = mercury_constructor_of(reader, type);
        if (!constructor ||
            mercury_field_number(reader, constructor, MERCURY_TYPE_VERSION, 1) < OLDEST_VERSION)
            return;
        vmg_word kind =
            (vmg_word)mercury_field_number(reader, constructor, MERCURY_TYPE_REPRESENTATION, 2);
        term->type = type;
        term->name = mercury_field_word(reader, constructor, MERCURY_TYPE_NAME);
        term->scope = (mercury_scope){.kind = MERCURY_IN_TERM, .owner = type};
        if (kind >= FIRST_SIZED_INTEGER + SIZED_INTEGERS)
            return;
        if (kind >= FIRST_SIZED_INTEGER) {
            term->form = (kind - FIRST_SIZED_INTEGER) % 2 ? MERCURY_UNSIGNED : MERCURY_SIGNED;
            term->bits = 8U << (kind - FIRST_SIZED_INTEGER) / 2;
            unbox(reader, term->bits == 64 ? MERCURY_HAS_BOXED_INT64S : 0, term);
            return;
        }
        if (representations[kind] != '=') {
            term->form = MERCURY_INVALID;
            expand_as(reader, constructor, representations[kind], term);
            return;
        }
        type = mercury_type_in(reader, &term->scope,
                               mercury_field_word(reader, constructor, MERCURY_TYPE_LAYOUT));
    }
}

/* An argument of two words is given as a pointer to them, which is how it is boxed elsewhere. */
static void unpack_argument(vmg_reader *reader, const mercury_term *term, vmg_word index,
                            mercury_part *part) {
    vmg_word place = term->places + 4 * index;
    long long offset = term->places ? vmg_get_signed(reader, place, 2) : (long long)index;
    vmg_word shift = term->places ? vmg_get_unsigned(reader, place + 2, 1) : 0;
    long long bits = term->places ? vmg_get_signed(reader, place + 3, 1) : 0;
    vmg_word at = term->cell ? term->cell + mercury_words(reader->session, (vmg_word)offset) : 0;
    if (bits < 0 && bits >= LAST_DOUBLE_WORD) {
        part->word = at;
    } else if (bits > NO_BITS) {
        bits = bits < 0 ? 8 << (FIRST_SIZED - bits) / 2 : bits;
        part->word = at ? vmg_get_word(reader, at) : term->word;
        part->word = bits ? (part->word >> shift % 64) % (1ULL << bits % 64) : part->word;
        part->at = bits ? 0 : at;
    }
}

mercury_part mercury_argument(vmg_reader *reader, const mercury_term *term, vmg_word index) {
    mercury_part part = {.type = term->type};
    if (term->form == MERCURY_TYPE) {
        part.word = mercury_type_argument(reader, term->word, index + 1);
        return part;
    }
    unpack_argument(reader, term, index, &part);
    part.type = term->types ? mercury_type_in(reader, &term->scope,
                                              mercury_element(reader, term->types, index))
                            : mercury_type_argument(reader, term->type,
                                                    term->form == MERCURY_ARRAY ? 1 : index + 1);
    return part;
}

void mercury_report_invalid(vmg_reader *reader, const mercury_term *term) {
    char name[96];
    vmg_text text = VMG_TEXT(name);
    vmg_word constructor = mercury_constructor_of(reader, term->type);
    if (reader->what &&
        vmg_get_string(reader, mercury_field_word(reader, constructor, MERCURY_TYPE_NAME), &text))
        vmg_problem(reader->session, 0, "0x%llx is no value of the type %s", term->word, name);
}
