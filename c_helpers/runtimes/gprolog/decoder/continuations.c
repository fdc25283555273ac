/* Reads continuations from the registers, from environments and from choice points. */
#include "running.h"

gp_continuation gp_continuation_registers(vmg_session *s) {
    vmg_reader reader = vmg_reading(s, "the register bank");
    vmg_word bank = gp_state_of(s)->bank;
    return (gp_continuation){vmg_get_word(&reader, bank + GP_CP * GP_WORD),
                             vmg_get_word(&reader, bank + GP_BCI * GP_WORD),
                             vmg_get_word(&reader, bank + GP_E * GP_WORD)};
}

/* A frame outside the stack is left for the walk to report, with the link that led to it. */
static bool get_links(vmg_session *s, vmg_word top, const char *what, gp_continuation *links) {
    gp_range local = gp_state_of(s)->local;
    vmg_reader frame = vmg_reading(s, what);
    vmg_word words[GP_ENV_WORDS];
    if (!gp_reaches((gp_range){local.start + sizeof words, local.end}, top) ||
        !vmg_get_words(&frame, top - sizeof words, words, GP_ENV_WORDS))
        return false;
    *links = (gp_continuation){words[2], words[1], words[0]};
    return true;
}

bool gp_environment_links(vmg_session *s, vmg_word environment, gp_continuation *links) {
    return get_links(s, environment, "an environment", links);
}

/* Below its alternative, a choice point starts as an environment does. */
bool gp_saved_continuation(vmg_session *s, vmg_word choice, gp_continuation *saved) {
    return get_links(s, choice - GP_CHOICE_ALT * GP_WORD, "a choice point", saved);
}

bool gp_newest_alternative(vmg_session *s, vmg_word *alternative) {
    vmg_word choice;
    vmg_register_word(s, "B", &choice);
    bool exists = gp_holds(gp_state_of(s)->local, choice - GP_WORD);
    *alternative = exists ? gp_word_at(s, choice - GP_CHOICE_ALT * GP_WORD, "a choice point") : 0;
    return exists;
}

void gp_retry(vmg_session *s, gp_position *position) {
    if (!vmg_register_word(s, "B", &position->retried) ||
        !gp_saved_continuation(s, position->retried, &position->caller))
        position->is_guess = true;
}

void gp_fail(vmg_session *s, gp_position *position) {
    position->is_guess |= !gp_newest_alternative(s, &position->pc);
    position->in_call = false;
    position->note = "about to backtrack here";
}
