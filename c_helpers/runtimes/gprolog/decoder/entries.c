/* Calls from C into Prolog.
 *
 * Each runs Pl_Call_Prolog, Call_Next and Pl_Call_Compiled, whose frames keep what the Prolog
 * stacks do not: the caller's CP, and the alternative of the choice point that the call borrows.
 * Those frames are laid out by the C compiler, so they are read only if the code is as expected. */
#include "running.h"

/* From the stack pointer of Call_Next. */
enum {
    SAVED_ALTERNATIVE = -0x10,
    RETURN_TO_CALL_NEXT = -0x08,
    OLDER_JUMP_BUFFER = 0x18,
    JUMP_BUFFER = 0x60,
    BORROWED_CHOICE = 0x130,
    SAVED_CP = 0x148,
    COMPILED_FRAME = 0x2020
};
/* From the starts of functions. */
enum { COMPILED_RETURN = 0x36, CALL_NEXT_LENGTH = 0xe0, EXIT_LENGTH = 0x30 };
enum { INITIALISER_FRAME = 0x100 };

static vmg_word call_next_of(vmg_session *s, vmg_word call_prolog) {
    return gp_displacement(s, call_prolog + 0x39);
}

bool gp_is_known_build(vmg_session *s, vmg_word call_prolog, vmg_word call_compiled) {
    return gp_code_is(s, call_prolog,
                      "55 48 8d 05 .. .. .. .. 53 4c 89 f3 48 83 ec 18 49 8b 94 24 08 08 00 00 "
                      "49 8b 6e f8 49 89 46 f8 48 8d 05 .. .. .. .. 49 89 84 24 08 08 00 00 "
                      "48 89 54 24 08 e8") &&
           gp_code_is(s, call_next_of(s, call_prolog),
                      "53 66 49 0f 6e cc 66 49 0f 6e c6 be 01 00 00 00 48 81 ec 30 01 00 00 "
                      "48 8b 05 .. .. .. .. 4c 89 6c 24 08 4c 89 7c 24 10 48 89 44 24 18") &&
           gp_code_is(s, call_compiled, "55 48 89 e5 48 81 ec 10 20 00 00") &&
           gp_code_is(s, call_compiled + COMPILED_RETURN - 2, "ff d2");
}

static void find_engine(vmg_session *s, gp_engine *engine) {
    vmg_word call_prolog = vmg_constant(s, GP_CALL_PROLOG);
    vmg_word call_next = call_next_of(s, call_prolog);
    vmg_word resume = vmg_constant(s, GP_EMULATOR_RESUME);
    if (!gp_is_known_build(s, call_prolog, vmg_constant(s, GP_CALL_COMPILED)))
        return;
    engine->is_known = true;
    engine->call_next = call_next;
    engine->fail = gp_displacement(s, call_prolog + 0x08);
    engine->succeed = gp_displacement(s, call_prolog + 0x27);
    engine->newest_entry = gp_displacement(s, call_next + 0x1e);
    if (resume && gp_code_is(s, resume + 0x1b, "e8"))
        engine->emulator =
            (gp_range){gp_displacement(s, resume + 0x20), vmg_constant(s, GP_EMULATOR_END)};
}

const gp_engine *gp_the_engine(vmg_session *s) {
    gp_running_state *state = gp_running_of(s);
    if (!state->has_engine)
        find_engine(s, &state->engine);
    state->has_engine = true;
    return &state->engine;
}

static vmg_word entry_of(vmg_word jump_buffer) {
    return jump_buffer ? jump_buffer - JUMP_BUFFER : 0;
}

vmg_word gp_newest_entry(vmg_session *s) {
    const gp_engine *engine = gp_the_engine(s);
    return engine->is_known
               ? entry_of(gp_word_at(s, engine->newest_entry, "the newest call from C"))
               : 0;
}

/* Each entry must be older than the last, so no walk along them can loop. */
bool gp_read_entry(vmg_session *s, vmg_word address, gp_entry *entry) {
    vmg_reader stack = vmg_reading(s, "a call from C into Prolog");
    *entry = (gp_entry){.address = address, .sp = (address - COMPILED_FRAME) & ~0xfULL};
    if (!address)
        return false;
    vmg_word returns_to = vmg_get_word(&stack, address + RETURN_TO_CALL_NEXT);
    entry->older = entry_of(vmg_get_word(&stack, address + OLDER_JUMP_BUFFER));
    entry->alternative = vmg_get_word(&stack, address + SAVED_ALTERNATIVE);
    entry->choice = vmg_get_word(&stack, address + BORROWED_CHOICE);
    entry->cp = vmg_get_word(&stack, address + SAVED_CP);
    entry->is_running = returns_to - gp_the_engine(s)->call_next < CALL_NEXT_LENGTH &&
                        gp_displacement(s, returns_to) == vmg_constant(s, GP_CALL_COMPILED);
    if (!stack.failed && (!entry->choice || (entry->older && entry->older <= address)))
        return vmg_problem(s, address, "a call from C into Prolog is damaged");
    return !stack.failed;
}

vmg_word gp_own_alternative(vmg_session *s, vmg_word choice, vmg_word alternative) {
    const gp_engine *engine = gp_the_engine(s);
    if (!engine->is_known || alternative != engine->fail)
        return alternative;
    const gp_running_state *state = gp_running_of(s);
    if (choice == state->borrowed_choice && state->borrowed_alternative != engine->fail)
        return state->borrowed_alternative;
    gp_entry entry = {.older = gp_newest_entry(s)};
    while (gp_read_entry(s, entry.older, &entry))
        if (entry.choice == choice && entry.is_running && entry.alternative != engine->fail)
            return entry.alternative;
    return 0;
}

bool gp_is_exit(const gp_engine *engine, vmg_word address) {
    return engine->is_known &&
           (address - engine->fail < EXIT_LENGTH || address - engine->succeed < EXIT_LENGTH);
}

/* Prolog code never moves the stack pointer, so a frame is Prolog's if its stack pointer is that
 * of an entry. The return address there cannot be used: calls with many arguments overwrite it.
 * The two exits are C, but they move the stack pointer without telling their unwind tables. */
static bool unwind_prolog(vmg_session *s, vmg_unwind *frame) {
    vmg_word compiled = vmg_constant(s, GP_CALL_COMPILED);
    vmg_word slack = gp_is_exit(gp_the_engine(s), frame->pc) ? 2 * GP_WORD : 0;
    gp_entry entry = {.older = gp_newest_entry(s)};
    if (frame->pc - compiled <= COMPILED_RETURN)
        return false;
    while (gp_read_entry(s, entry.older, &entry)) {
        if (entry.sp < frame->sp)
            continue;
        if (entry.sp - frame->sp > slack || !entry.is_running)
            return false;
        frame->pc = compiled + COMPILED_RETURN;
        frame->sp = entry.sp + GP_WORD;
        return true;
    }
    return false;
}

/* The C functions that ma2asm makes, to set up an object and run its directives, have no unwind
 * tables either. They run straight on to the same epilogue. */
static bool unwind_initialiser(vmg_session *s, vmg_unwind *frame) {
    gp_instruction now = {.next = frame->pc};
    while (!gp_code_is(s, now.next, "48 81 c4 00 01 00 00 5b c3")) {
        bool moves_sp = gp_code_is(s, now.next, "48 .. ec") || gp_code_is(s, now.next, "48 .. c4");
        if (moves_sp || !gp_decode(s, now.next, 0, &now) || now.operation > GP_OP_CALL)
            return false;
    }
    vmg_word saved = frame->sp + INITIALISER_FRAME;
    frame->saved_count = 1;
    frame->saved[0].number = GP_RBX;
    frame->sp = saved + 2 * GP_WORD;
    vmg_reader stack = vmg_reading(s, "the C stack");
    frame->saved[0].value = vmg_get_word(&stack, saved);
    frame->pc = vmg_get_word(&stack, saved + GP_WORD);
    return !stack.failed;
}

bool gp_unwind(vmg_session *s, vmg_unwind *frame) {
    return unwind_prolog(s, frame) || unwind_initialiser(s, frame);
}
