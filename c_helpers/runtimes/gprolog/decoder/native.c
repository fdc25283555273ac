/* Reads a native predicate to find the state of a clause at an address.
 *
 * The compiler turns disjunctions into auxiliary predicates, so a predicate is a row of straight
 * blocks: indexing code, then one block a clause. Reading a block from its start is exact. */
#include "code.h"

typedef struct block {
    vmg_word start;
    vmg_word end;
    bool is_clause;
    vmg_word goes_to; /* for try, retry and trust: the clause */
} block;

typedef struct reader {
    vmg_session *s;
    const gp_procedure *procedure;
    vmg_word furthest; /* label seen; the procedure ends with the block that holds it */
} reader;

int gp_family_member(const vmg_session *s, unsigned family, vmg_word address) {
    for (int i = 0; i < GP_FAMILY_SIZE; i++)
        if (vmg_constant(s, family + i) == address)
            return i;
    return -1;
}

bool gp_is_wam_instruction(const vmg_session *s, vmg_word function) {
    return function >= vmg_constant(s, GP_FIRST_INSTRUCTION) &&
           function <= vmg_constant(s, GP_LAST_INSTRUCTION);
}

static bool is_inside(const reader *code, vmg_word address) {
    return address > code->procedure->entry && address < code->procedure->limit;
}

static void note_label(reader *code, vmg_word address) {
    if (is_inside(code, address) && address > code->furthest)
        code->furthest = address;
}

static bool names_alternative(const vmg_session *s, vmg_word function) {
    return gp_family_member(s, GP_CREATE_CHOICE, function) >= 0 ||
           gp_family_member(s, GP_UPDATE_CHOICE, function) >= 0;
}

static bool read_block(reader *code, vmg_word start, block *found) {
    vmg_word continuation = 0, callee = 0, arguments[GP_ARGUMENT_REGISTERS] = {0};
    bool compares = false;
    gp_instruction now;
    *found = (block){.start = start, .is_clause = true};
    for (vmg_word at = start; gp_decode(code->s, at, code->procedure->limit, &now); at = now.next) {
        if (now.next > code->procedure->limit)
            return false;
        found->end = now.next;
        if (now.argument == 0 && now.operation != GP_OP_DEREFERENCE)
            gp_track_arguments(code->s, &now, arguments);
        switch (now.operation) {
        case GP_OP_CONTINUATION:
            continuation = now.value;
            break;
        case GP_OP_COMPARE:
            compares = true;
            break;
        case GP_OP_BRANCH:
            note_label(code, now.value);
            compares |= is_inside(code, now.value);
            break;
        case GP_OP_CALL:
            callee = now.value;
            if (names_alternative(code->s, callee))
                note_label(code, arguments[0]);
            break;
        case GP_OP_JUMP:
            if (now.next == continuation)
                break;
            found->is_clause = !is_inside(code, now.value);
            found->goes_to = found->is_clause ? 0 : now.value;
            note_label(code, now.value);
            return true;
        case GP_OP_JUMP_TO_RESULT:
            if (now.next == continuation)
                break;
            found->is_clause = !gp_is_wam_instruction(code->s, callee);
            note_label(code, found->is_clause ? 0 : arguments[0]);
            return true;
        case GP_OP_FAIL:
            found->is_clause = !compares;
            return true;
        case GP_OP_PROCEED:
            return true;
        default:
            break;
        }
    }
    return false;
}

static bool find_block(vmg_session *s, const gp_procedure *procedure, vmg_word address,
                       block *found, unsigned *clause) {
    reader code = {s, procedure, procedure->entry};
    *clause = 1;
    for (vmg_word at = procedure->entry; at <= code.furthest; at = found->end) {
        if (!read_block(&code, at, found))
            return false;
        if (address < found->end)
            return true;
        *clause += found->is_clause;
    }
    return false;
}

vmg_word gp_next_native_clause(vmg_session *s, const gp_procedure *procedure, gp_range *read) {
    reader code = {s, procedure, read->end};
    block found = {.end = read->start};
    while (found.end <= code.furthest && read_block(&code, found.end, &found)) {
        *read = (gp_range){found.end, code.furthest};
        if (found.is_clause)
            return found.start;
    }
    return 0;
}

bool gp_has_one_clause(vmg_session *s, const gp_procedure *procedure) {
    reader code = {s, procedure, procedure->entry};
    block first;
    return read_block(&code, procedure->entry, &first) && code.furthest < first.end;
}

bool gp_runs_c_next(vmg_session *s, vmg_word address) {
    gp_instruction now = {.next = address};
    while (gp_decode(s, now.next, 0, &now) && now.operation <= GP_OP_BRANCH)
        if (now.operation == GP_OP_CALL && !gp_is_wam_instruction(s, now.value))
            return true;
    return false;
}

/* What the instructions before a C call have prepared. */
typedef struct pending {
    vmg_word first_argument;
    vmg_word continuation;
    gp_instruction output; /* a slot whose address is passed, for the callee to set */
} pending;

static void finish_call(vmg_session *s, vmg_word callee, pending *call, gp_point *point) {
    if (callee == vmg_constant(s, GP_ALLOCATE))
        point->has_environment = true;
    else if (callee == vmg_constant(s, GP_DEALLOCATE))
        point->has_environment = false;
    if (call->output.operation == GP_OP_ADDRESS_X)
        gp_note_x(point, call->output.value);
    else if (call->output.operation == GP_OP_ADDRESS_Y)
        gp_note_y(point, call->output.value);
    call->output.operation = GP_OP_OTHER;
}

static void apply(vmg_session *s, const gp_instruction *now, bool finishes, pending *call,
                  gp_point *point) {
    point->is_return = false;
    point->callee = 0;
    switch (now->operation) {
    case GP_OP_CONSTANT:
        call->first_argument = now->argument == 0 ? now->value : call->first_argument;
        break;
    case GP_OP_STORE_X:
        gp_note_x(point, now->value);
        break;
    case GP_OP_STORE_Y:
        gp_note_y(point, now->value);
        break;
    case GP_OP_ADDRESS_X:
    case GP_OP_ADDRESS_Y:
        call->output = *now;
        break;
    case GP_OP_CONTINUATION:
        call->continuation = now->value;
        break;
    case GP_OP_CALL:
        point->callee = now->value;
        point->has_called_c |= !gp_is_wam_instruction(s, now->value);
        if (now->value == vmg_constant(s, GP_ALLOCATE))
            point->variables = (unsigned)call->first_argument;
        if (finishes)
            finish_call(s, now->value, call, point);
        break;
    default:
        break;
    }
    if (now->next == call->continuation && finishes)
        gp_note_return(point);
}

static void replay(vmg_session *s, vmg_word at, vmg_word address, bool in_call, gp_point *point) {
    pending call = {0};
    gp_instruction now;
    gp_begin_clause(point);
    while (at < address && gp_decode(s, at, point->procedure.limit, &now) && now.next <= address) {
        apply(s, &now, !in_call || now.next < address, &call, point);
        at = now.next;
    }
    point->is_boundary = at == address;
}

bool gp_point_in(vmg_session *s, const gp_procedure *procedure, vmg_word address, bool in_call,
                 gp_point *point) {
    block found, target;
    unsigned clause;
    if (!find_block(s, procedure, address, &found, &clause))
        return false;
    *point = (gp_point){.procedure = *procedure};
    if (found.is_clause ||
        (found.goes_to && find_block(s, procedure, found.goes_to, &target, &clause) &&
         target.is_clause)) {
        point->clause = clause;
        point->start = found.is_clause ? found.start : target.start;
    }
    replay(s, found.start, address, in_call, point);
    return true;
}

bool gp_restore_at(vmg_session *s, vmg_word address, gp_restore *restore) {
    vmg_word arguments[GP_ARGUMENT_REGISTERS] = {0};
    gp_instruction now = {.operation = GP_OP_CONSTANT, .next = address};
    for (int i = 0; i <= GP_ARGUMENT_REGISTERS &&
                    (now.operation == GP_OP_CONSTANT || now.operation == GP_OP_LINKED);
         i++) {
        if (!gp_decode(s, now.next, 0, &now))
            return false;
        gp_track_arguments(s, &now, arguments);
    }
    if (now.operation != GP_OP_CALL)
        return false;
    int update = gp_family_member(s, GP_UPDATE_CHOICE, now.value);
    int delete = gp_family_member(s, GP_DELETE_CHOICE, now.value);
    *restore = (gp_restore){.is_foreign = now.value == vmg_constant(s, GP_FOREIGN_UPDATE_CHOICE)};
    if (update > 0 || delete > 0)
        restore->arguments = (unsigned)(update > 0 ? update : delete) - 1;
    else
        restore->arguments = (unsigned)arguments[delete == 0 ? 0 : 1];
    restore->buffer = restore->is_foreign ? (unsigned)arguments[2] : 0;
    return (restore->is_foreign || update >= 0 || delete >= 0) &&
           restore->arguments <= GP_X_REGISTERS;
}
