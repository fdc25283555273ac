/* The operators that module `user` sees. */
#include "data.h"

/* The high half of an operator's type. 0 leaves it to the next module. */
enum { FX = 1, FY, XF, YF, XFX, XFY, YFX, PRIORITIES_AT = 4 };

static void inherit(vmg_reader *r, sw_constant module, sw_operator *found) {
    vmg_word table = vmg_get_word(r, sw_global_word(r, module) + SW_MODULE_OPERATORS);
    vmg_word entry = sw_look_up(r, table, found->atom);
    for (unsigned kind = SW_PREFIX; entry && kind <= SW_POSTFIX; kind++) {
        if (!found->type[kind]) {
            found->type[kind] = (unsigned char)vmg_get_unsigned(r, entry + kind, 1) >> 4;
            found->priority[kind] =
                (unsigned short)vmg_get_unsigned(r, entry + PRIORITIES_AT + 2ULL * kind, 2);
        }
    }
}

sw_fixity sw_operator_of(vmg_reader *r, vmg_word atom, unsigned kind) {
    sw_program *program = sw_program_of(r->session);
    size_t count = sizeof program->operators / sizeof *program->operators;
    sw_operator *known = &program->operators[(atom >> SW_LOW_BITS) % count];
    if (known->atom != atom) {
        *known = (sw_operator){.atom = atom};
        inherit(r, SW_USER_MODULE, known);
        inherit(r, SW_SYSTEM_MODULE, known);
        known->atom = r->failed ? 0 : atom;
    }
    unsigned type = known->type[kind], priority = type ? known->priority[kind] : 0;
    return (sw_fixity){priority, priority - (type != YF && type != YFX),
                       priority - (type != FY && type != XFY)};
}
