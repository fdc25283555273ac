/* Types. The runtime copies a description to fill in its variables. With nowhere to put a copy,
 * this keeps the description beside its scope, and looks each variable up when it is reached. */
#include "terms.h"

enum { LAST_UNIVERSAL = 512, LAST_VARIABLE = 1024, HAS_OWN_ARITY = 2, GENERATION_SHIFT = 16 };

static const mercury_open_type *open_type(vmg_session *s, mercury_type type) {
    const mercury_state *state = mercury_state_of(s);
    vmg_word index = type % (1 << GENERATION_SHIFT) / 2;
    return type % 2 && type >> GENERATION_SHIFT == state->open_generation &&
                   index < state->open_count
               ? &state->open_types[index]
               : NULL;
}

static mercury_type keep_open(vmg_session *s, vmg_word description, const mercury_scope *scope) {
    mercury_state *state = mercury_state_of(s);
    unsigned index = 0;
    for (; index < state->open_count; index++) {
        const mercury_open_type *other = &state->open_types[index];
        if (other->description == description && other->scope.kind == scope->kind &&
            other->scope.owner == scope->owner && other->scope.places == scope->places &&
            other->scope.cell == scope->cell)
            break;
    }
    if (index == MERCURY_OPEN_TYPES)
        return 0;
    if (index == state->open_count)
        state->open_types[state->open_count++] = (mercury_open_type){description, *scope};
    return (vmg_word)state->open_generation << GENERATION_SHIFT | index * 2 | 1;
}

void mercury_forget_types(vmg_session *s) {
    mercury_state *state = mercury_state_of(s);
    if (state->open_count > MERCURY_OPEN_TYPES / 8) {
        state->open_count = 0;
        state->open_generation++;
    }
}

static mercury_type whole_type(vmg_word address) {
    return address > LAST_VARIABLE && address % 2 == 0 ? address : 0;
}

static vmg_word description_of(vmg_session *s, mercury_type type) {
    const mercury_open_type *open = open_type(s, type);
    return open ? open->description : whole_type(type);
}

/* A constructor with no arguments, whose first word says so, serves as its own type. */
vmg_word mercury_constructor_of(vmg_reader *reader, mercury_type type) {
    vmg_word description = description_of(reader->session, type);
    vmg_word constructor = mercury_element(reader, description, 0);
    return constructor ? constructor : description;
}

/* Returns the address of the word before the first argument. */
static vmg_word type_arguments(vmg_reader *reader, mercury_type type, vmg_word *arity) {
    vmg_word description = description_of(reader->session, type);
    vmg_word constructor = mercury_constructor_of(reader, type);
    *arity = 0;
    if (constructor == description)
        return 0;
    bool has_own = mercury_field_number(reader, constructor, MERCURY_TYPE_FLAGS, 2) & HAS_OWN_ARITY;
    vmg_word before = description + mercury_words(reader->session, has_own);
    *arity = mercury_element(reader, has_own ? before : constructor, 0);
    return before;
}

vmg_word mercury_type_arity(vmg_reader *reader, mercury_type type) {
    vmg_word arity;
    type_arguments(reader, type, &arity);
    return arity;
}

static vmg_word argument_description(vmg_reader *reader, mercury_type type, vmg_word index) {
    vmg_word arity;
    vmg_word before = type_arguments(reader, type, &arity);
    return index && index <= arity ? mercury_element(reader, before, index) : 0;
}

/* A term keeps it in its cell, or in a dictionary there. */
static mercury_type existential_type(vmg_reader *reader, const mercury_scope *scope,
                                     vmg_word index) {
    if (!scope->places || index >= (vmg_word)(vmg_get_signed(reader, scope->places, 2) +
                                              vmg_get_signed(reader, scope->places + 2, 2)))
        return 0;
    vmg_word place = mercury_field_word(reader, scope->places, MERCURY_EXISTS_PLACES) + 4 * index;
    vmg_word found = mercury_element(reader, scope->cell, vmg_get_unsigned(reader, place, 2));
    long long in_dictionary = vmg_get_signed(reader, place + 2, 2);
    return whole_type(in_dictionary < 0
                          ? found
                          : mercury_class_parameter(reader, found, (vmg_word)in_dictionary));
}

static __attribute__((noinline)) mercury_type
passed_type(vmg_reader *reader, const mercury_scope *scope, vmg_word variable) {
    vmg_slot slot = {.word = 0};
    return variable <= mercury_element(reader, scope->places, 0) &&
                   mercury_load_place(reader, scope,
                                      mercury_element(reader, scope->places, variable), &slot) &&
                   !slot.missing
               ? whole_type(slot.word)
               : 0;
}

/* As the tail of a list is, or the branch of a tree. */
static bool is_owners_type(vmg_reader *reader, const mercury_scope *scope, vmg_word description) {
    vmg_word arity;
    vmg_word before = type_arguments(reader, description, &arity);
    if (scope->kind != MERCURY_IN_TERM || before != description ||
        mercury_constructor_of(reader, description) != mercury_constructor_of(reader, scope->owner))
        return false;
    while (arity && mercury_element(reader, before, arity) == arity)
        arity--;
    return !arity;
}

mercury_type mercury_type_in(vmg_reader *reader, const mercury_scope *scope, vmg_word description) {
    for (unsigned hops = 0; description <= LAST_VARIABLE; hops++) {
        if (!description || hops > MERCURY_OPEN_TYPES)
            return 0;
        if (scope->kind != MERCURY_IN_TERM)
            return passed_type(reader, scope, description);
        if (description > LAST_UNIVERSAL)
            return existential_type(reader, scope, description - LAST_UNIVERSAL - 1);
        const mercury_open_type *owner = open_type(reader->session, scope->owner);
        description = argument_description(reader, scope->owner, description);
        if (!owner)
            return whole_type(description);
        scope = &owner->scope;
    }
    if (!whole_type(description) || !mercury_element(reader, description, 0))
        return whole_type(description);
    return is_owners_type(reader, scope, description)
               ? scope->owner
               : keep_open(reader->session, description, scope);
}

mercury_type mercury_type_argument(vmg_reader *reader, mercury_type type, vmg_word index) {
    const mercury_open_type *open = open_type(reader->session, type);
    vmg_word description = argument_description(reader, type, index);
    return open ? mercury_type_in(reader, &open->scope, description) : whole_type(description);
}
