/* The recorders' internal interfaces. They are hidden, so each library has recorders of its own. */
#ifndef VMG_RECORDER_H
#define VMG_RECORDER_H

#ifndef VMG_HOOKS
#define VMG_HOOKS
#endif
#include "process/process.h"
#include "vmglass_hooks.h"

#pragma GCC visibility push(hidden)

/* Settings and lists are 64 bits wide, but 32-bit machines can share only a word between threads.
 */
#define SHARED_WORD(field)                                                                         \
    ((uintptr_t *)&(field) + (sizeof(uintptr_t) == 4 && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
#define LOAD(field) __atomic_load_n(SHARED_WORD(field), __ATOMIC_ACQUIRE)
#define STORE(field, value)                                                                        \
    __atomic_store_n(SHARED_WORD(field), (uintptr_t)(value), __ATOMIC_RELEASE)

typedef struct activation {
    vmg_profile_row *procedure;
    vmg_profile_row *site;
    vmg_profile_row *stack;
    uintptr_t identity;
    uint32_t caller; /* an index; 0 is the root, which stands for everything unknown */
} activation;

typedef struct saved_choice {
    uintptr_t address;
    uint32_t activation;
    uint32_t top;
} saved_choice;

/* Activations stay for as long as a choice point can bring them back, as in the machine itself. */
typedef struct shadow_stack {
    activation *activations;
    saved_choice *choices;
    size_t activation_bytes;
    size_t choice_bytes;
    uint32_t current;
    uint32_t choice_count;
} shadow_stack;

/* What a thread needs that readers do not. */
typedef struct local {
    vmg_thread_record *record;
    uintptr_t generation;
    bool busy;
    unsigned switches;
    unsigned traced;
    unsigned stopping;
    unsigned profiled;
    unsigned only_profiled; /* the calls and their ends, if nothing else wants events */
    bool watching;
    bool pins_registers;
    uint64_t quiet_until; /* calls before this number need nothing done */
    call_selection selection;
    uint64_t selected_until;
    struct {
        uintptr_t address;
        uint32_t procedures; /* a bit for each rule, and above them for each break */
        uint32_t sites;
    } matches[4096];
    depth_tracker step_depth;
    depth_tracker scope_depth;
    uint64_t step_serial;
    uint64_t scope_serial;
    depth_tracker stream_depth;
    shadow_stack shadow;
    workspace *workspace;
} local;

typedef struct configuration {
    size_t ring_events;
    size_t table_rows;
    bool shared;
    int stream_fd;
} configuration;
extern configuration vmg_configuration;

/* messages.c */
void vmg_complain(const char *format, ...) VMG_PRINTF_(1);
/* Makes a path absolute, and replaces %p by the process id. */
void vmg_expand_path(vmg_text *text, const char *path);

/* settings.c */
bool vmg_is_the_stream(int fd);
/* Brings the thread's copy of the settings, and the hooks' masks, up to date. */
void vmg_refresh(local *self);

/* store.c. Memory is zeroed, and null when there is none. */
void *vmg_map_private(size_t size);
/* Memory that readers see, which forked processes share if so configured. It is never freed. */
void *vmg_take_store(size_t size);
vmg_store *vmg_the_store(void);
void vmg_push(uint64_t *head, uint64_t *link, const void *node);

/* threads.c */
extern VMG_TLS_MODEL_ __thread local *vmg_local;
local *vmg_attach(void);

/* Null if the thread cannot record, or if a signal handler has interrupted a hook. */
static inline local *vmg_enter(void) {
    local *self = vmg_local ? vmg_local : vmg_attach();
    if (!self || self->busy)
        return NULL;
    self->busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (self->generation != LOAD(vmg_recorder_.generation))
        vmg_refresh(self);
    return self;
}

static inline void vmg_leave(local *self) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    self->busy = false;
}

/* introspection.c: the walker, on the thread's own machine. Null if the runtime cannot be read. */
vmg_session *vmg_introspect(local *self, bool with_engine);
bool vmg_open_own_runtime(workspace *w);
/* The rules and breaks whose names mean this procedure, or this site. */
uint32_t vmg_matches(local *self, uintptr_t address, bool as_site);

/* names.c: keeps the label of an address, for a watcher that outlives the program. */
void vmg_keep_name(local *self, uintptr_t address);

/* trace.c */
void vmg_trace_event(local *self, vmg_event *event, const char *text);
void vmg_log_watches(local *self, const vmg_event *cause);

/* stops.c */
void vmg_publish_stop_functions(void);
void vmg_stop_if_asked(local *self, const vmg_event *event);

/* profiler.c */
void vmg_profile_event(local *self, unsigned kind, uintptr_t procedure, uintptr_t a, uintptr_t b);
/* The commonest events, when nothing but the profiler wants them. The thread has not entered. */
void vmg_only_profile_call(local *self, uintptr_t procedure, uintptr_t site);
void vmg_only_profile_leaving(local *self, uintptr_t procedure, unsigned kind);
void vmg_forget_activations(local *self);

/* reports.c */
void vmg_report_at_exit(const char *path);
void vmg_start_watcher(const char *path, unsigned seconds);

#pragma GCC visibility pop

#endif
