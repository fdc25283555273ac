/* The compilation units of a binary's own debug info. */
#ifndef VMG_UNITS_H
#define VMG_UNITS_H

#include <elfutils/libdw.h>

#include "host/binary.h"

/* `address` is before the module's bias. */
bool vmg_find_unit(binary *file, vmg_word address, Dwarf_Die *unit);
/* Where it was compiled; null unless that is an absolute path. */
const char *vmg_unit_folder(Dwarf_Die *unit);

#endif
