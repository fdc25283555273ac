/* Whether the code bears out an address that was found on the stack. Deep stacks repeat few
 * addresses, so the good ones are remembered. */
#include "ocaml.h"

#define MARK_AS_EXCEPTION "\x48\x83\xc8\x02" /* or $2, %rax */

static ocaml_pair *memo_for(vmg_session *s, vmg_word first, vmg_word second) {
    vmg_word hash = (first * 31 + second) * 0x9E3779B97F4A7C15ULL;
    return &ocaml_memo_of(s)->borne_out[(hash >> 32) % OCAML_REMEMBERED_PAIRS];
}

static bool call_suits(vmg_reader *r, vmg_word return_address, vmg_word newer_code) {
    ocaml_call call = ocaml_call_before(r, return_address);
    if (!call.return_address)
        return false;
    if (call.is_through_stub && call.code == OCAML_IN_C) /* not bound yet */
        return true;
    if (!newer_code)
        return call.code == OCAML_IN_CALL_GLUE;
    /* A switch of fibers comes back by a tail call to any handler. */
    return !call.callee || call.code == OCAML_IN_SWITCH ||
           (call.code == OCAML_IN_OCAML &&
            (newer_code == OCAML_ANOTHER_FIBER || ocaml_may_lead_to(r, call.callee, newer_code)));
}

bool ocaml_may_have_called(vmg_reader *r, vmg_word return_address, vmg_word newer_code) {
    ocaml_pair *known = memo_for(r->session, return_address, newer_code);
    if (known->first == return_address && known->second == newer_code)
        return true;
    bool suits = call_suits(r, return_address, newer_code);
    if (suits && !r->failed)
        *known = (ocaml_pair){return_address, newer_code};
    return suits || r->failed;
}

bool ocaml_is_entry_handler(vmg_reader *r, vmg_word code) {
    return ocaml_code_at(r, code) == OCAML_IN_ENTRY_GLUE &&
           ocaml_code_is(r, code, MARK_AS_EXCEPTION);
}

bool ocaml_is_try_handler(vmg_reader *r, vmg_word code) {
    ocaml_pair *known = memo_for(r->session, code, ~0ULL);
    if (known->first == code && known->second == ~0ULL)
        return true;
    bool is_one = ocaml_code_at(r, code) == OCAML_IN_OCAML && ocaml_may_be_handler(r, code);
    if (is_one && !r->failed)
        *known = (ocaml_pair){code, ~0ULL};
    return is_one;
}
