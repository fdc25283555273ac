/* What the hooks must know of 3.11's specialised instructions. */
#define NDEBUG
#include "../../internals.h"

#pragma GCC visibility push(hidden)
#define NEED_OPCODE_TABLES
#include <internal/pycore_opcode.h>
#pragma GCC visibility pop

#include "../hooks.h"

static int opcode_at(PyCodeObject *code, Py_ssize_t instruction) {
    return _PyOpcode_Deopt[_Py_OPCODE(_PyCode_CODE(code)[instruction])];
}

/* A specialised subscript enters a Python __getitem__ without the frame evaluation function; no
 * other instruction does. The interpreter specialises neither code whose warm-up count is zero, nor
 * after that an instruction in its plain form. */
void cpy_prepare_code(PyCodeObject *code) {
    for (Py_ssize_t i = 0; i < Py_SIZE(code); i += 1 + _PyOpcode_Caches[opcode_at(code, i)]) {
        if (opcode_at(code, i) == BINARY_SUBSCR) {
            _Py_SET_OPCODE(_PyCode_CODE(code)[i], BINARY_SUBSCR);
            code->co_warmup = 0;
        }
    }
}

/* Once specialised, a PRECALL does the work of the CALL after it. The two are one site. */
int cpy_site_instruction(PyCodeObject *code, int instruction) {
    return opcode_at(code, instruction) == PRECALL ? instruction + 1 + _PyOpcode_Caches[PRECALL]
                                                   : instruction;
}
