/* _Py_DebugOffsets, the table with which _PyRuntime starts from 3.13. It is made of runs of 64-bit
 * numbers. Each series adds runs and lengthens them; a CPY_PUBLISHED_ constant is where one is. */
#ifndef VMGLASS_CPYTHON_PUBLISHED_H
#define VMGLASS_CPYTHON_PUBLISHED_H

#include "objects.h"

#pragma GCC visibility push(hidden)

#define CPY_PUBLISHED_COOKIE "xdebugpy"
enum { CPY_PUBLISHED_VERSION = 8, CPY_PUBLISHED_FREE_THREADED = 16, CPY_PUBLISHED_STRIDE = 8 };

/* An entry of the table, and the constant that says the same. */
typedef struct cpy_published {
    const char *name;
    uint16_t run;
    uint16_t constant;
    uint8_t index;
    uint8_t size; /* of a field; 0 for a plain offset or size */
} cpy_published;

/* It ends with a null name. */
extern const cpy_published cpy_published_entries[];
vmg_word cpy_read_published(vmg_reader *r, cpy_constant run, unsigned index);

#pragma GCC visibility pop

#endif
