/* A program as the host knows it: a live process, a core, or the files that GDB names. It answers
 * the walker's reads and its questions about files. gdb_scripts/vmglass/wire/program.py binds what
 * is exported here. */
#ifndef VMG_PROGRAM_H
#define VMG_PROGRAM_H

#include <time.h>

#include "host/architectures.h"
#include "host/binary.h"
#include "host/memory.h"
#include "target/protocol.h"

typedef struct address_range {
    vmg_word start;
    vmg_word end;
} address_range;

/* A part of a file in the program's memory. */
typedef struct mapping {
    vmg_word start;
    vmg_word end;
    vmg_word offset;
    char *path; /* as the program knew it */
} mapping;

/* An executable or a library. */
typedef struct loaded_module {
    vmg_word start;
    vmg_word end;
    vmg_word bias;
    char *path;
    binary *file; /* never null: without the right file, it is what memory holds of it */
    bool is_executable;
} loaded_module;

typedef struct program_thread {
    int id;
    int own_id; /* as its PID namespace has it */
    bool has_registers;
    register_set registers;
} program_thread;

typedef struct fatal_signal {
    int number; /* 0 if none */
    int code;
    int sender;
    vmg_word address;
} fatal_signal;

typedef struct caveat {
    char *text;
    bool is_note;
} caveat;

typedef struct registry_range {
    vmg_word start;
    vmg_word end;
    unsigned form; /* VMG_RANGE_... */
} registry_range;

typedef vmg_reply (*vmg_memory_reader)(vmg_word address, void *buffer, size_t size);

typedef struct vmg_program {
    /* The memory that the process or the core itself holds. */
    bool (*read_own)(struct vmg_program *p, vmg_word address, void *buffer, size_t size);
    /* All of it, with what only files hold. */
    bool (*read)(struct vmg_program *p, vmg_word address, void *buffer, size_t size);
    vmg_memory_reader remote; /* for listed files */
    struct core_file *core;
    int pid; /* of a live process: one of its threads */
    address_range below_stack;
    vmg_word stack_top;
    bool may_reread_maps;

    char *root;              /* what its absolute paths are under; "" for our own */
    struct timespec horizon; /* a file that changed after this is not what it ran */
    const architecture *machine;
    fatal_signal signal;
    ARRAY_OF(program_thread) threads;
    ARRAY_OF(mapping) mappings;      /* by address */
    ARRAY_OF(loaded_module) modules; /* by address */
    ARRAY_OF(address_range) code;    /* by address */
    ARRAY_OF(registry_range) registries;
    ARRAY_OF(caveat) caveats;
    ARRAY_OF(struct bound_profile *) profiles;
    struct symbol_search *search;
    struct source_file *sources;
    char error[1024]; /* why it could not be opened, if it could not */
} vmg_program;

/* program.c */
vmg_program *vmg_new_program(const char *root);
/* Returns false. */
bool vmg_fail_program(vmg_program *p, const char *format, ...) VMG_PRINTF_(2);
void vmg_add_caveat(vmg_program *p, bool is_note, const char *format, ...) VMG_PRINTF_(3);
const mapping *vmg_mapping_at(const vmg_program *p, vmg_word address);
loaded_module *vmg_module_holding(const vmg_program *p, vmg_word address);
loaded_module *vmg_executable(const vmg_program *p);
bool vmg_touches_code(const vmg_program *p, vmg_word address, size_t size);
bool vmg_is_later(struct timespec a, struct timespec b);
VMG_API const char *vmg_program_error(const vmg_program *p);

/* modules.c */
typedef enum file_verdict {
    FILE_IS_MISSING,
    FILE_DIFFERS,
    FILE_IS_UNCHECKED,
    FILE_IS_RIGHT
} file_verdict;
/* Whether `file`, which may be null, is what the program has loaded at `start`. */
file_verdict vmg_judge_file(vmg_program *p, const binary *file, vmg_word start);
/* What memory holds of the module at `start`; null if no ELF header is there. */
binary *vmg_binary_in_memory(vmg_program *p, vmg_word start);
/* Takes over `file`. Modules must be added in the order of their addresses. */
loaded_module *vmg_add_module(vmg_program *p, const char *path, vmg_word start, binary *file);
/* Adds the modules among the mappings. `find` gives a mapping's file, or null. */
void vmg_find_modules(vmg_program *p, binary *(*find)(vmg_program *, const mapping *, void *),
                      void *context);
/* Looks for records by their magic number. */
void vmg_scan_for_records(vmg_program *p, vmg_word start, vmg_word end);
/* Lists the code and the registries, once every module has been added. */
void vmg_survey_modules(vmg_program *p);
/* The module's fullest table of symbols. */
symbol_table *vmg_module_symbols(const vmg_program *p, const loaded_module *module);
/* Uses a debug file for the module that it belongs to, if there is one. */
VMG_API void vmg_program_offer_debug_file(vmg_program *p, const char *path);

/* Each of these gives a program, even if only to hold its error. */
/* live.c */
VMG_API vmg_program *vmg_open_process(int pid);
/* For GDB: VMG_NO if reading there would grow the stack, and VMG_ABORT to leave it to GDB, which
 * alone knows what lies under its breakpoints. */
VMG_API vmg_reply vmg_process_read(vmg_program *p, vmg_word address, void *buffer, size_t size);
/* Reads whole pages in one call, and returns how many of the first were read. */
enum { MOST_PAGES_AT_ONCE = 1024 };
size_t vmg_read_pages(vmg_program *p, const vmg_word *addresses, char *const *buffers,
                      size_t count);
/* The process may have run since the last query. */
VMG_API void vmg_process_may_have_run(vmg_program *p);
/* The number after `key` in a thread's status file; the last, if there are several. -1 if none. */
VMG_API long vmg_status_number(int thread, const char *key);
/* The letter of a thread's state; 0 if it has gone. */
char vmg_thread_state(int thread);
/* Says why the kernel refuses us, and what to do. Returns false. */
bool vmg_explain_refusal(vmg_program *p, int pid, int error);

/* core_modules.c. `executable` may be null; `others`, which ends in null, are more places where its
 * files may be. */
VMG_API vmg_program *vmg_open_core(const char *path, const char *executable, const char *root,
                                   const char *const *others);
/* The same, for a descriptor that it takes over. `status` is of the file as the user has it. */
vmg_program *vmg_open_core_at(int fd, const struct stat *status, const char *executable,
                              const char *root, const char *const *others);

/* listed.c: for a remote target, or a program that has not started. */
typedef struct listed_section {
    vmg_word start;
    vmg_word end;
    const char *name;
    const char *path; /* a file's sections are consecutive, and the executable's come first */
} listed_section;
VMG_API vmg_program *vmg_open_listed(const listed_section *sections, size_t count,
                                     vmg_memory_reader read);
VMG_API void vmg_program_has_no_process(vmg_program *p);

/* source_paths.c */
typedef struct source_path {
    char *path;         /* to be freed; the file need not exist */
    size_t root_length; /* of the part that stands for the program's root or folder */
    bool is_guess;
} source_path;
/* Where the code at `pc` was compiled, or null. */
VMG_API const char *vmg_build_folder(vmg_program *p, vmg_word pc);
/* `pc` is code that was compiled from it, or 0. */
source_path vmg_locate_source(vmg_program *p, const char *name, vmg_word pc);
bool vmg_source_is_newer(const vmg_program *p, const source_path *source, struct timespec written,
                         vmg_word pc);

/* sources.c */
bool vmg_source_piece(vmg_program *p, const vmg_question *question, vmg_answer *answer);
bool vmg_source_line(vmg_program *p, const vmg_question *question, vmg_answer *answer);
typedef struct source_text {
    const char *path; /* as the program would name it */
    const char *text; /* null if `error` says why */
    size_t size;      /* up to the line of its first lone carriage return, if it has one */
    int error;        /* an errno: ESPIPE if it is no regular file, and EFBIG if it is too large */
    unsigned flags;   /* VMG_SOURCE_ */
} source_text;
/* The whole of a file. It lasts until the next question about a source. */
VMG_API void vmg_source_text(vmg_program *p, const char *name, vmg_word pc, source_text *found);
/* Files may be edited between queries. */
VMG_API void vmg_forget_sources(vmg_program *p);

/* line_rows.c */
bool vmg_line_row_after(vmg_program *p, const vmg_question *question, vmg_answer *answer);

/* lookups.c */
/* The first that has it: `preferred` and the executable, if that is not null; else any module. */
elf_symbol vmg_find_symbol(const vmg_program *p, const loaded_module *preferred, const char *name,
                           const loaded_module **home);
bool vmg_answer_from_files(vmg_program *p, const vmg_question *question, vmg_answer *answer);
void vmg_forget_search(vmg_program *p);

/* serving.c: the files, and the profiles that are bound to them. */
VMG_API bool vmg_program_read(vmg_program *p, vmg_word address, void *buffer, size_t size);
VMG_API bool vmg_program_ask(vmg_program *p, const vmg_question *question, vmg_answer *answer);
VMG_API bool vmg_program_may_have_runtime(const vmg_program *p);
VMG_API void vmg_close_program(vmg_program *p);
/* The process that a core is of; 0 if it does not say, and -1 if the file is no core. */
VMG_API int vmg_core_pid(const char *path);

#endif
