/* The machines whose threads the host can read without GDB. */
#ifndef VMG_ARCHITECTURES_H
#define VMG_ARCHITECTURES_H

#include "base/base.h"

/* Registers are numbered as in DWARF, but for a return address that has no number below this. */
enum { LINK_REGISTER = 32, REGISTER_SLOTS };

typedef struct register_set {
    vmg_word value[REGISTER_SLOTS];
    uint64_t known;
    vmg_word pc;
    vmg_word thread_pointer; /* where that is also its pthread_t; else 0 */
} register_set;

typedef struct architecture {
    unsigned elf_machine;
    unsigned word_size;
    bool big_endian;
    unsigned stack_pointer;
    unsigned frame_pointer; /* 0 if frames are not chained by one */
    unsigned return_column;
    bool calls_push; /* the return address */
    /* The kernel's set of general registers: its length, and where each register is in it. */
    unsigned set_words;
    unsigned pc_at;
    unsigned thread_pointer_at;     /* 0 if it is not there */
    unsigned link_at;               /* of LINK_REGISTER; 0 if there is none */
    unsigned count;                 /* of those with DWARF numbers from 0 on */
    const unsigned char *positions; /* of each; null if they are in order */
    const char *const *names;       /* null for the prefix and the number */
    const char *prefix;
} architecture;

/* Null if it is not one of ours. */
const architecture *vmg_architecture(unsigned elf_machine);
bool vmg_decode_registers(const architecture *cpu, const void *set, size_t size,
                          register_set *into);
vmg_word vmg_decode_number(const void *bytes, unsigned size, bool big_endian);

#endif
