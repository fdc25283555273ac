/* Finds the procedure that holds a native address, without symbols. The predicate table has most
 * of them; directives and the entries of dynamic predicates are recognised by their code. */
#include "code.h"

enum { ALIGNMENT = 16, LONGEST_STUB = 8192 };

/* An object's constructor follows its Prolog code. Returns it, or 0. */
static vmg_word end_of_object(vmg_session *s, vmg_word address) {
    vmg_reader table = vmg_reading(s, "the program's constructors");
    vmg_word nearest = 0, at = vmg_constant(s, GP_CONSTRUCTORS);
    for (; at < vmg_constant(s, GP_CONSTRUCTORS_END) && !table.failed; at += GP_WORD) {
        vmg_word constructor = vmg_get_word(&table, at);
        if (constructor > address && (!nearest || constructor < nearest))
            nearest = constructor;
    }
    return nearest && gp_after_prologue(s, nearest) ? nearest : 0;
}

/* `runner` is a row of calls to Pl_Execute_Directive(file, line, is_system, code). */
static void nearest_directive(vmg_session *s, vmg_word runner, vmg_word address,
                              gp_procedure *found) {
    vmg_word arguments[GP_ARGUMENT_REGISTERS] = {0};
    vmg_word at = gp_after_prologue(s, runner);
    while (at) {
        at = gp_next_call(s, at, arguments);
        if (at && arguments[3] <= address && arguments[3] > found->entry) {
            found->entry = arguments[3];
            found->is_declaration = arguments[2];
            found->predicate = (gp_predicate){.file = arguments[0], .line = (unsigned)arguments[1]};
        }
    }
}

static bool find_directive(vmg_session *s, vmg_word address, vmg_word end, gp_procedure *found) {
    vmg_word functions[GP_ARGUMENT_REGISTERS] = {0};
    *found = (gp_procedure){.is_directive = true, .limit = end};
    if (!gp_next_call(s, gp_after_prologue(s, end), functions))
        return false;
    nearest_directive(s, functions[1], address, found);
    nearest_directive(s, functions[2], address, found);
    return found->entry != 0;
}

/* Any bytes may be tried as an entry, so what they load is read only once this has passed. */
static bool runs_to_meta_call(vmg_session *s, vmg_word entry) {
    gp_instruction now = {.next = entry};
    while (now.operation <= GP_OP_BRANCH)
        if (now.next - entry > LONGEST_STUB || !gp_decode(s, now.next, 0, &now))
            return false;
    return now.operation == GP_OP_JUMP && now.value == vmg_constant(s, GP_META_CALL);
}

/* The entry of a dynamic predicate builds its goal with a call for the functor and one for each
 * argument, then loads the name, the arity and a flag, and jumps to '$call'/4. */
static bool is_stub(vmg_session *s, vmg_word entry, vmg_word *functor) {
    vmg_word arguments[GP_ARGUMENT_REGISTERS] = {0}, passed[3] = {0};
    unsigned calls = 0;
    gp_instruction now;
    if (!gp_decode(s, entry, 0, &now))
        return false;
    bool moves_first = now.operation == GP_OP_LOAD_X && now.value == 0;
    bool loads_first = now.operation == GP_OP_CONSTANT || now.operation == GP_OP_LINKED;
    if (!(moves_first || loads_first) || !runs_to_meta_call(s, entry))
        return false;
    do {
        gp_track_arguments(s, &now, arguments);
        if (now.operation == GP_OP_CALL)
            passed[calls++ % 3] = arguments[0];
    } while (gp_decode(s, now.next, 0, &now) && now.operation <= GP_OP_BRANCH);
    vmg_word name = passed[calls % 3], arity = passed[(calls + 1) % 3] >> GP_TAG_BITS;
    *functor = name >> GP_TAG_BITS | arity << GP_ARITY_SHIFT;
    return calls == arity + 4 && moves_first == (arity > 0);
}

bool gp_is_dynamic_entry(vmg_session *s, vmg_word entry) {
    vmg_word functor;
    return is_stub(s, entry, &functor);
}

static bool find_stub(vmg_session *s, vmg_word address, vmg_word end, gp_procedure *found) {
    vmg_word functor;
    *found = (gp_procedure){.entry = address - address % ALIGNMENT, .limit = end};
    for (; address - found->entry < LONGEST_STUB; found->entry -= ALIGNMENT) {
        if (is_stub(s, found->entry, &functor) &&
            gp_find_predicate(s, functor, &found->predicate) && !found->predicate.code)
            return true;
    }
    return false;
}

/* Each file of a multifile predicate numbers its auxiliary predicates anew. The table then keeps
 * the code of one and the position of another, so the truth is in what the object registered:
 * Pl_Create_Pred(name, arity, file, line, properties, code). */
static bool find_registered(vmg_session *s, vmg_word address, vmg_word end, gp_procedure *found) {
    vmg_word arguments[GP_ARGUMENT_REGISTERS] = {0}, code = 0;
    if (!gp_next_call(s, gp_after_prologue(s, end), arguments))
        return false;
    gp_instruction now = {.next = gp_after_prologue(s, arguments[0])};
    *found = (gp_procedure){.limit = end};
    while (gp_decode(s, now.next, 0, &now) && now.operation <= GP_OP_CALL) {
        gp_track_arguments(s, &now, arguments);
        if (now.operation == GP_OP_CONSTANT || now.operation == GP_OP_LINKED)
            code = now.argument != GP_NO_ARGUMENT    ? 0
                   : now.operation == GP_OP_CONSTANT ? now.value
                                                     : gp_word_at(s, now.value, "a linked address");
        if (now.operation != GP_OP_CALL || arguments[1] >= GP_X_REGISTERS || !vmg_is_code(s, code))
            continue;
        if (code > address && code < found->limit)
            found->limit = code;
        if (code <= address && code > found->entry) {
            found->entry = code;
            found->predicate =
                (gp_predicate){.functor = arguments[0] | arguments[1] << GP_ARITY_SHIFT,
                               .file = arguments[2],
                               .line = (unsigned)arguments[3],
                               .code = code};
        }
    }
    return found->entry && gp_is_auxiliary(s, found->predicate.functor);
}

static bool in_registered(vmg_session *s, vmg_word address, bool in_call, gp_point *point) {
    gp_procedure found;
    return gp_state_of(s)->has_multifile &&
           find_registered(s, address, end_of_object(s, address), &found) &&
           gp_point_in(s, &found, address, in_call, point);
}

static bool in_predicate(vmg_session *s, vmg_word address, bool in_call, gp_point *point) {
    gp_procedure found = {0};
    if (!gp_predicate_before(s, address, &found.predicate, &found.limit))
        return false;
    found.entry = found.predicate.code;
    if (gp_state_of(s)->has_multifile && !(found.predicate.properties & GP_IS_BUILT_IN) &&
        gp_is_auxiliary(s, found.predicate.functor) && in_registered(s, address, in_call, point))
        return true;
    return gp_point_in(s, &found, address, in_call, point);
}

bool gp_native_point(vmg_session *s, vmg_word address, bool in_call, gp_point *point) {
    if (!vmg_is_code(s, address))
        return false;
    if (in_predicate(s, address, in_call, point))
        return true;
    gp_procedure found;
    vmg_word end = end_of_object(s, address);
    if (!end)
        return false;
    return ((find_directive(s, address, end, &found) || find_stub(s, address, end, &found)) &&
            gp_point_in(s, &found, address, in_call, point)) ||
           in_registered(s, address, in_call, point);
}

bool gp_interpreted_at(vmg_session *s, vmg_word address, gp_predicate *predicate) {
    vmg_word functor;
    if (!vmg_is_code(s, address))
        return gp_predicate_labelled(s, address, predicate);
    return is_stub(s, address, &functor) && gp_find_predicate(s, functor, predicate) &&
           !predicate->code;
}
