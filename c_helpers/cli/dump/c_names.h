/* Names machine code by its module's symbols and debug info. */
#ifndef VMG_C_NAMES_H
#define VMG_C_NAMES_H

#include "host/program.h"

typedef struct source_position {
    char *function; /* empty if unknown */
    char *file;     /* likewise */
    int line;
} source_position;

typedef struct c_site {
    vmg_word address;
    const loaded_module *module; /* null if it is in none */
    bool has_debug_info;
    source_position outer; /* in the function that the frame is of */
    unsigned inlined_calls;
    source_position inner; /* in the innermost of those */
} c_site;

typedef struct c_names c_names;

/* Separate debug files are compressed, and take far longer to open than a process does to dump. */
c_names *vmg_new_c_names(vmg_program *p, bool uses_debug_files);
void vmg_free_c_names(c_names *names);
const c_site *vmg_c_site(c_names *names, vmg_word address);

#endif
