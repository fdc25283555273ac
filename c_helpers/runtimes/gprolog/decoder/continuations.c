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
static const vmg_word *header_of(vmg_session *s, gp_view *view, vmg_word frame, unsigned words,
                                 const char *what) {
    gp_range local = gp_state_of(s)->local;
    local.start += words * GP_WORD;
    return gp_reaches(local, frame) ? gp_words_below(s, view, frame, words, what) : NULL;
}

bool gp_environment_links(vmg_session *s, vmg_word environment, gp_continuation *links) {
    const vmg_word *e =
        header_of(s, &gp_state_of(s)->environments, environment, GP_ENV_WORDS, "an environment");
    if (e)
        *links = (gp_continuation){e[-GP_ENV_CP], e[-GP_ENV_BCI], e[-GP_ENV_E]};
    return e;
}

bool gp_saved_continuation(vmg_session *s, vmg_word choice, gp_continuation *saved) {
    const vmg_word *b =
        header_of(s, &gp_state_of(s)->choices, choice, GP_CHOICE_WORDS, "a choice point");
    if (b)
        *saved = (gp_continuation){b[-GP_CHOICE_CP], b[-GP_CHOICE_BCI], b[-GP_CHOICE_E]};
    return b;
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
