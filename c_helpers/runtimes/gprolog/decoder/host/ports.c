/* What the machine is about to do, for stepping by ports.
 *
 * The program's own code is followed from jump to jump. The library's runs freely, as it does under
 * trace/0, until it calls a goal that it was given, or throws. */
#include "control.h"

enum { MOST_INSTRUCTIONS = 1 << 20, FRAMES_SEARCHED = 256, LIBRARY_INSTRUCTIONS = 4096 };
enum { UNWIND, INTERPRETER };          /* and then call/N */
enum { IS_TRACED = 1 << GP_TAG_BITS }; /* in the word that says who makes a meta-call */

static unsigned count_next(const vmg_moment *now) {
    unsigned count = 0;
    while (count < VMG_MOST_NEXT && now->next[count])
        count++;
    return count;
}

static void stop_next_at(vmg_moment *now, vmg_word address) {
    unsigned count = count_next(now);
    for (unsigned i = 0; i < count; i++)
        if (now->next[i] == address)
            return;
    if (count < VMG_MOST_NEXT)
        now->next[count] = address;
}

static vmg_word machine_register(vmg_session *s, unsigned number) {
    vmg_word value;
    return vmg_machine_register(s, 0, number, &value) ? value : 0;
}

static bool is_programs(vmg_session *s, vmg_word address) {
    const gp_point *point = gp_point_of(s, address, 0, false);
    return point && !gp_is_library(s, point->procedure.predicate) &&
           !gp_is_dynamic_entry(s, point->procedure.entry);
}

static void note_site(vmg_session *s, const gp_point *point, vmg_moment *now) {
    gp_describe(s, &point->procedure, &now->site);
    gp_refine_line(s, point, now->pc, &now->site);
}

static void note_call(vmg_session *s, vmg_moment *now) {
    now->deed = VMG_CALLS_GOAL;
    now->returns_to = gp_continuation_registers(s).cp;
    now->returns_in = now->frame;
}

/* call/1, catch/3 and throw/1 are compiled to predicates that take three more arguments. */
static void note_call_of(vmg_session *s, vmg_word functor, vmg_moment *now) {
    char name[GP_LONGEST_TEXT + 8];
    vmg_text text = VMG_TEXT(name);
    unsigned arity = gp_arity_of(functor);
    gp_print_name(s, &text, gp_atom_of(functor));
    bool is_construct = (arity == 4 && (vmg_same(name, "$call") || vmg_same(name, "$throw"))) ||
                        (arity == 6 && vmg_same(name, "$catch"));
    note_call(s, now);
    gp_keep_call(s, &now->goal, name + is_construct, is_construct ? arity - 3 : arity);
}

/* ---- In the library ---- */

/* A call to C that is followed by a jump to the code that it has looked up. */
static gp_range find_dispatch(vmg_session *s, vmg_word entry) {
    gp_instruction now = {.next = entry};
    vmg_word call = 0, at = entry;
    for (int i = 0; entry && i < LIBRARY_INSTRUCTIONS && gp_decode(s, at, 0, &now); i++) {
        if (now.operation == GP_OP_JUMP_TO_RESULT && call)
            return (gp_range){call, at};
        call = now.operation == GP_OP_CALL && !gp_is_wam_instruction(s, now.value) ? at : 0;
        at = now.next;
    }
    return (gp_range){0, 0};
}

typedef struct way_back {
    vmg_moment *now;
    unsigned frames;
} way_back;

static bool stop_in_program(vmg_session *s, const vmg_frame *frame, void *context) {
    way_back *search = context;
    vmg_moment *now = search->now;
    bool is_own = frame->kind == VMG_COMPILED && frame->pc != now->pc && is_programs(s, frame->pc);
    if (is_own)
        stop_next_at(now, frame->pc);
    return !is_own && ++search->frames < FRAMES_SEARCHED;
}

static bool stop_at_catcher(vmg_session *s, const vmg_frame *choice, void *context) {
    vmg_word own = choice->data[GP_OWN_ALTERNATIVE];
    bool catches = own && gp_alternative_at(s, own)->sort == GP_CATCH_CHOICE;
    if (catches)
        stop_next_at(context, own);
    return !catches;
}

static void look_in_library(vmg_session *s, const gp_wanted *library, size_t count,
                            vmg_moment *now) {
    now->is_opaque = true;
    for (size_t i = INTERPRETER; i < count; i++) {
        gp_range dispatch = find_dispatch(s, library[i].code);
        stop_next_at(now,
                     i == INTERPRETER && now->pc != dispatch.start ? dispatch.start : dispatch.end);
        if (now->pc == dispatch.end && is_programs(s, machine_register(s, GP_RAX)))
            stop_next_at(now, machine_register(s, GP_RAX));
        if (i == INTERPRETER && now->pc == dispatch.start && gp_x_register(s, 1) & IS_TRACED) {
            note_call(s, now);
            gp_keep_term(&now->goal, gp_x_register(s, 0));
        }
    }
    if (now->pc == now->thrower) {
        now->deed = VMG_THROWS;
        vmg_each_frame(s, "choices", stop_at_catcher, now);
    }
    vmg_each_frame(s, NULL, stop_in_program, &(way_back){now, 0});
    vmg_each_frame(s, "choices", stop_in_program, &(way_back){now, 0});
}

/* ---- In the program ---- */

static bool is_inline(const gp_goal *goal) {
    return goal->sort == GP_INLINE_GOAL || goal->sort == GP_ARITHMETIC_GOAL ||
           gp_node_is(goal->term, "fail", 0);
}

static bool bounds_inline_goal(const gp_clause *clause, vmg_word address) {
    for (const gp_goal *goal = clause ? clause->goals : NULL; goal; goal = goal->next)
        if (is_inline(goal) && (goal->stop == address || goal->code.end == address))
            return true;
    return false;
}

static vmg_deed cut_made_by(vmg_session *s, const gp_instruction *instruction) {
    gp_action action =
        instruction->operation == GP_OP_CALL ? gp_action_of(s, instruction->value) : GP_DO_NOTHING;
    return action == GP_DO_CUT ? VMG_CUTS : action == GP_DO_SOFT_CUT ? VMG_CUTS_ONE : VMG_NO_DEED;
}

static void look_ahead(vmg_session *s, const gp_clause *clause, vmg_moment *now) {
    gp_instruction next;
    vmg_word at = now->pc;
    for (int i = 0; i < MOST_INSTRUCTIONS && gp_decode(s, at, 0, &next); i++, at = next.next) {
        if (i && (next.operation > GP_OP_BRANCH || cut_made_by(s, &next) ||
                  bounds_inline_goal(clause, at) || count_next(now) == VMG_MOST_NEXT - 1))
            break;
        if (next.operation == GP_OP_BRANCH)
            stop_next_at(now, next.value);
    }
    stop_next_at(now, at);
}

/* Returns whether it leads into the library. The compiler's own predicates have no ports. */
static bool look_at_jump(vmg_session *s, const gp_point *from, vmg_word target, vmg_moment *now) {
    const gp_point *callee = gp_point_of(s, target, 0, false);
    vmg_word functor = callee ? callee->procedure.predicate.functor : 0;
    bool is_call = callee && callee->procedure.entry == target && !gp_is_auxiliary(s, functor);
    if (is_call) {
        now->is_called_again = gp_is_dynamic_entry(s, target);
        note_call_of(s, functor, now);
        note_site(s, from, now);
    }
    if (is_call && !is_programs(s, target))
        return true;
    stop_next_at(now, target);
    return false;
}

static void look_at_goals(vmg_session *s, const gp_point *point, const gp_clause *clause,
                          vmg_moment *now) {
    for (const gp_goal *goal = clause ? clause->goals : NULL; goal; goal = goal->next) {
        if (!is_inline(goal) || goal->stop != now->pc)
            continue;
        note_call(s, now);
        now->returns_to = gp_node_is(goal->term, "fail", 0) ? 0 : goal->code.end;
        gp_keep_inline_goal(s, &now->goal, point, goal);
        note_site(s, point, now);
        return;
    }
}

/* Returns whether it goes on in the library. */
static bool look_in_program(vmg_session *s, const gp_point *point, const gp_instruction *here,
                            vmg_moment *now) {
    const gp_clause *clause = gp_original_of(s, point);
    look_at_goals(s, point, clause, now);
    if (cut_made_by(s, here)) {
        now->deed = cut_made_by(s, here);
        now->level =
            gp_state_of(s)->local.start + (machine_register(s, GP_RDI) >> GP_TAG_BITS) * GP_WORD;
        note_site(s, point, now);
    }
    if (here->operation == GP_OP_JUMP)
        return look_at_jump(s, point, here->value, now);
    if (here->operation <= GP_OP_BRANCH)
        look_ahead(s, clause, now);
    else
        stop_next_at(now, here->operation == GP_OP_PROCEED ? gp_continuation_registers(s).cp
                          : here->operation == GP_OP_FAIL  ? now->alternative
                                                           : machine_register(s, GP_RAX));
    return false;
}

static bool can_step(vmg_session *s, const vmg_moment *now) {
    if (gp_running_of(s)->condition != GP_AT_WORK || !now->choice)
        return vmg_refuse(s, "No Prolog goal is running here. Run to a predicate first.");
    if (!gp_knows_instructions(s))
        return vmg_refuse(s, "Stepping by ports needs the one build of GNU Prolog that is known.");
    return !now->is_first || !gp_newest_position(s)->bytecode ||
           vmg_refuse(s, "Consulted clauses have no machine code to step through. Use trace/0.");
}

static void describe_moment(vmg_session *s, vmg_moment *now) {
    gp_wanted library[] = {{"'$unwind'/1", 0}, {"'$call_internal_with_cut'/3", 0},
                           {"call/2", 0},      {"call/3", 0},
                           {"call/4", 0},      {"call/5", 0},
                           {"call/6", 0},      {"call/7", 0},
                           {"call/8", 0},      {"call/9", 0},
                           {"call/10", 0},     {"call/11", 0}};
    vmg_native_frame newest = {0};
    gp_instruction here;
    vmg_register_word(s, "B", &now->choice);
    if (!can_step(s, now))
        return;
    vmg_native_frame_at(s, 0, &newest);
    now->pc = newest.pc;
    now->frame = gp_continuation_registers(s).e;
    gp_newest_alternative(s, &now->alternative);
    gp_find_library(s, library, sizeof library / sizeof *library);
    now->thrower = library[UNWIND].code;
    bool is_known = gp_decode(s, now->pc, 0, &here);
    if (is_known && is_programs(s, now->pc)) {
        gp_point point = *gp_point_of(s, now->pc, 0, false);
        const gp_procedure *own = &point.procedure;
        now->is_opaque = look_in_program(s, &point, &here, now);
        if (now->is_first && !now->deed && own->entry == now->pc && !own->is_directive &&
            !gp_is_auxiliary(s, own->predicate.functor))
            note_call_of(s, own->predicate.functor, now);
    } else if (is_known && here.operation == GP_OP_FAIL) {
        stop_next_at(now, now->alternative);
    } else {
        now->is_opaque = true;
    }
    if (now->is_opaque)
        look_in_library(s, library, sizeof library / sizeof *library, now);
}

const vmg_port_decoder gp_ports = {
    .size = sizeof gp_ports, .moment = describe_moment, .write_goal = gp_write_goal};
