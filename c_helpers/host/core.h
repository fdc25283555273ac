/* A core file: what core.c reads of it, for core_modules.c. */
#ifndef VMG_CORE_H
#define VMG_CORE_H

#include "host/program.h"

typedef struct core_segment {
    vmg_word start;
    vmg_word end;
    vmg_word offset;
    vmg_word stored;  /* how much of it the core was meant to hold */
    vmg_word present; /* and how much it does hold, if it was cut */
    unsigned flags;
} core_segment;

typedef struct core_file {
    int fd;
    int pid;
    unsigned word_size;
    bool big_endian;
    vmg_word executable_headers;
    vmg_word vdso;
    bool lacks_private_memory;
    ARRAY_OF(core_segment) segments; /* by address */
    int data_fd; /* the mapped file that was read last; -1 if it is not to be had */
    const char *data_path;
} core_file;

/* Reads its segments and notes into the program, which takes over `fd`. */
bool vmg_load_core(vmg_program *p, int fd);
/* Null outside every segment. */
const core_segment *vmg_core_segment(const core_file *core, vmg_word address);
void vmg_close_core(core_file *core);

#endif
