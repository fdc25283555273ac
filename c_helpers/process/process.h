/* The walker's environment inside the target. Everything here is async-signal-safe. */
#ifndef VMG_PROCESS_H
#define VMG_PROCESS_H

#include <link.h>

#include "listings/walker.h"

/* memory.c: reads our own memory through the kernel, which reports a bad address and does not
 * fault. */
bool vmg_peek(vmg_word address, void *buffer, size_t size);
/* The same, as an environment's `read`. */
vmg_reply vmg_read_own(void *context, vmg_word address, void *buffer, size_t size);

/* modules.c */
enum { MAX_MODULES = 4096 };
typedef struct module {
    uintptr_t bias;
    uintptr_t headers;
    unsigned header_count;
    uintptr_t path; /* 0 for the executable */
    uintptr_t next;
    unsigned index;
} module;
/* Start with zeros. */
bool vmg_next_module(module *m);
bool vmg_module_header(const module *m, unsigned index, ElfW(Phdr) * header);
bool vmg_has_too_many_modules(void);
bool vmg_module_at(uintptr_t address, module *m);
/* Loaded range number `index`, over all modules, of those that have PF_ `flag`. */
bool vmg_loaded_range(unsigned flag, vmg_word index, vmg_answer *range);

/* symbols.c */
bool vmg_own_symbol_at(uintptr_t address, vmg_answer *answer);
bool vmg_own_symbol_named(const char *name, vmg_answer *answer);

/* unwind.c */
#if defined(__x86_64__)
enum { MACHINE_REGISTERS = 17, STACK_POINTER = 7 };
#elif defined(__i386__)
enum { MACHINE_REGISTERS = 9, STACK_POINTER = 4 };
#else
enum { MACHINE_REGISTERS = 32, STACK_POINTER = 31 };
#endif
typedef struct machine_state {
    uintptr_t value[MACHINE_REGISTERS]; /* by DWARF number */
    uint32_t known;
    uintptr_t pc;
    bool interrupted;
} machine_state;
/* Replaces a frame's state with its caller's, by the unwind tables. */
bool vmg_unwind_once(machine_state *state, bool *was_signal_frame);

/* machine.c. On an architecture that it does not know, pc stays 0. */
void vmg_capture_state(machine_state *state);
void vmg_state_from_signal(machine_state *state, const void *context);

/* environment.c */
typedef struct workspace {
    vmg_environment environment;
    vmg_request request;
    int fd;
    int saved_errno;
    machine_state newest;
    machine_state frame;
    unsigned level;
    vmg_walker walker;
    unsigned char pages[16][VMG_PAGE_SIZE];
} workspace;
void vmg_init_workspace(workspace *w, int fd, const machine_state *newest);
/* One of a few static workspaces, or null if all are busy. */
workspace *vmg_claim_workspace(int fd, const machine_state *newest);
void vmg_release_workspace(workspace *w);
bool vmg_write_all(int fd, const char *text, size_t size);

/* dump.c */
int vmg_dump_everything(int fd, const machine_state *newest);

#endif
