/* Stepping a logic program from port to port: Call, Exit, Redo, Fail and Exception.
 *
 * The adapter says what the machine is about to do, and where it must stop next so that nothing is
 * missed. GDB's side keeps the goals that are open, and works out the other ports from their
 * continuations and choice points. These callbacks run only on the host, with the current thread's
 * engine selected, under the rules of vmglass_decoder.h. */
#ifndef VMGLASS_PORTS_H
#define VMGLASS_PORTS_H

#include "vmglass_decoder.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the adapter needs to write a goal again when it exits. */
typedef struct vmg_kept_goal {
    unsigned count;
    vmg_word words[1024];
} vmg_kept_goal;

typedef enum vmg_deed {
    VMG_NO_DEED,
    VMG_CALLS_GOAL,
    VMG_CUTS,     /* the choice points that are newer than `level` */
    VMG_CUTS_ONE, /* the one at `level` */
    VMG_THROWS
} vmg_deed;

enum { VMG_MOST_NEXT = 40 };

/* One stop. Newer choice points must have higher addresses. */
typedef struct vmg_moment {
    bool is_first; /* in: stepping starts here, perhaps at the entry of a goal that was called */
    vmg_word pc;
    vmg_word frame;       /* with pc, it tells one continuation from another */
    vmg_word choice;      /* the newest */
    vmg_word alternative; /* of that; the machine is backtracking if pc is there */
    /* The code is a library's. `next` then need not hold where its caller's goals return or
     * backtrack to. */
    bool is_opaque;
    vmg_word next[VMG_MOST_NEXT]; /* zeros after the last */
    vmg_word thrower;             /* where every exception passes, as VMG_THROWS */
    vmg_deed deed;
    vmg_site site; /* of the deed */
    vmg_word level;
    /* For a call. */
    vmg_kept_goal goal;
    vmg_word returns_to, returns_in; /* the pc and the frame once it has exited */
    bool is_called_again;            /* the next call is this one, passed on */
} vmg_moment;

/* The `ports` of a vmg_stop_decoder. */
typedef struct vmg_port_decoder {
    size_t size; /* sizeof(vmg_port_decoder) */
    /* It may refuse. */
    void (*moment)(vmg_session *s, vmg_moment *now);
    void (*write_goal)(vmg_session *s, vmg_kept_goal *goal, bool has_exited, vmg_text *text);
} vmg_port_decoder;

#ifdef __cplusplus
}
#endif

#endif
