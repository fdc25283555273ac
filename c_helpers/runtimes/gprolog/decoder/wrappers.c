/* In a program with hooks, calls to the engine go through wrappers. */
#include "../wrappers.h"
#include "code.h"

bool gp_wrapper_at(vmg_session *s, vmg_word address, gp_wrapper *wrapper) {
    gp_range code = {vmg_constant(s, GP_WRAPPERS), vmg_constant(s, GP_WRAPPERS_END)};
    if (!gp_holds(code, address))
        return false;
    vmg_word index = (address - code.start) / GP_WRAPPER_SIZE;
    vmg_word row = vmg_constant(s, GP_WRAPPED) + index * 2 * GP_WORD;
    vmg_reader table = vmg_reading(s, "the table of wrapped functions");
    *wrapper = (gp_wrapper){vmg_get_word(&table, row), vmg_get_word(&table, row + GP_WORD)};
    return !table.failed;
}

vmg_word gp_unwrap(vmg_session *s, vmg_word callee) {
    gp_wrapper wrapper;
    return gp_wrapper_at(s, callee, &wrapper) ? wrapper.function : callee;
}
