/* The compilation units of a binary's own debug info. */
#ifndef VMG_UNITS_H
#define VMG_UNITS_H

#include <elfutils/libdw.h>

#include "host/program.h"

/* `file` is the module's own, or its debug file. False if it has none that can be used. */
bool vmg_open_debug_info(vmg_program *p, const loaded_module *module, binary *file);
/* In a file whose debug info is open. `address` is before the module's bias. */
bool vmg_find_unit(const binary *file, vmg_word address, Dwarf_Die *unit);
/* Where it was compiled; null unless that is an absolute path. */
const char *vmg_unit_folder(Dwarf_Die *unit);

#endif
