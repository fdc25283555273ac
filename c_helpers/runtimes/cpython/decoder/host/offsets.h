/* The decoder of a CPython that has no profile of its own. */
#ifndef VMGLASS_CPYTHON_OFFSETS_H
#define VMGLASS_CPYTHON_OFFSETS_H

#include "../published.h"

#pragma GCC visibility push(hidden)

/* offsets_table.c: sets the constants that _Py_DebugOffsets and the symbols give, or refuses. */
bool cpy_describe_from_offsets(vmg_session *s);
/* offsets_values.c */
bool cpy_published_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);

#pragma GCC visibility pop

#endif
