/* Reads the code with which each compiled Prolog file will fill the tables. Its initialiser makes
 * each atom and stores it in an array. Then it registers each predicate, with the name from that
 * array as the first argument, the arity next, and the code last. */
#include "unprepared.h"

static void note_atom(vmg_session *s, vmg_word name, vmg_word cell, gp_sought *sought) {
    char buffer[32];
    vmg_text text = VMG_TEXT(buffer);
    vmg_reader reader = vmg_probing(s); /* functors and switch tables are stored alike */
    if (vmg_get_unsigned(&reader, name, 1) == '$' && vmg_get_string(&reader, name, &text))
        for (; sought->name; sought++)
            if (!sought->cell && vmg_same(buffer, sought->name))
                sought->cell = cell;
}

static void note_call(const vmg_word passed[GP_ARGUMENT_REGISTERS], vmg_word last,
                      gp_sought *sought) {
    for (; sought->name; sought++)
        if (sought->cell && passed[0] == sought->cell && passed[1] == sought->arity)
            sought->code = last;
}

static void read_initialiser(vmg_session *s, vmg_word body, gp_sought *sought) {
    vmg_word passed[GP_ARGUMENT_REGISTERS] = {0}, last = 0;
    gp_instruction now = {.next = body};
    for (gp_sought *each = sought; each->name; each++)
        each->cell = 0;
    while (gp_decode(s, now.next, 0, &now) && now.operation <= GP_OP_CALL) {
        if (now.operation == GP_OP_CONSTANT || now.operation == GP_OP_LINKED) {
            last = now.operation == GP_OP_LINKED ? gp_word_at(s, now.value, "a linked address")
                                                 : now.value;
            if (now.argument != GP_NO_ARGUMENT)
                passed[now.argument] = last;
        } else if (now.operation == GP_OP_DEREFERENCE && now.argument == 0) {
            passed[0] += now.value;
        } else if (now.operation == GP_OP_STORE_GLOBAL) {
            note_atom(s, passed[0], last + now.value, sought);
        } else if (now.operation == GP_OP_CALL && vmg_is_code(s, last)) {
            note_call(passed, last, sought);
        }
    }
}

void gp_find_linked(vmg_session *s, gp_range constructors, gp_sought *sought) {
    vmg_reader table = vmg_reading(s, "the program's constructors");
    for (vmg_word at = constructors.start; at < constructors.end && !table.failed; at += GP_WORD) {
        vmg_word passed[GP_ARGUMENT_REGISTERS] = {0};
        if (gp_next_call(s, gp_after_prologue(s, vmg_get_word(&table, at)), passed))
            read_initialiser(s, gp_after_prologue(s, passed[0]), sought);
    }
}
