/* Where a program is to stop: `vm break`, `vm catch`, and stepping by line.
 *
 * A runtime needs none of this for breakpoints on the labels of its machine code, or on its hooks.
 * These callbacks run only on the host, in the session of the runtime's decoder and under the rules
 * of vmglass_decoder.h. They never see conditions, counts or commands: GDB's side applies those.
 *
 * Where machine code passes one address for each stop, `find` is enough, with `confirm` if only
 * some of those passes count. An interpreter that must be followed from trap to trap has `follow`.
 */
#ifndef VMGLASS_STOPS_H
#define VMGLASS_STOPS_H

#include "vmglass_decoder.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum vmg_goal_kind {
    VMG_GOAL_PROCEDURE, /* `name` is entered */
    VMG_GOAL_LINE,      /* line `number` of file `name` begins */
    VMG_GOAL_RAISE,     /* an exception is raised, of type `name` unless that is empty */
    VMG_GOAL_UNCAUGHT,  /* the same, if nothing will catch it */
    /* These are the current thread's, and count from frame `number` of its backtrace. */
    VMG_GOAL_STEP,  /* any line begins */
    VMG_GOAL_NEXT,  /* a line begins, but not in a call that the frame makes */
    VMG_GOAL_FINISH /* the frame has been left */
} vmg_goal_kind;
#define VMG_GOAL_BIT(name) (1U << VMG_GOAL_##name)

/* One breakpoint or step, in one process. */
typedef struct vmg_goal {
    vmg_goal_kind kind;
    const char *name; /* as it was typed: all of it is the user's text */
    long long number;
    vmg_word data[64]; /* the adapter's own; zero at first */
} vmg_goal;

typedef enum vmg_trap_kind {
    VMG_TRAP_CODE,  /* the instruction at `address` is about to run */
    VMG_TRAP_WRITE, /* the `size` bytes there have changed */
    VMG_TRAP_ACCESS /* they have been read or written */
} vmg_trap_kind;

/* A breakpoint or watchpoint of GDB's. One on data takes a debug register, so it must be aligned,
 * and no larger than a word. It sees every thread. */
typedef struct vmg_trap {
    vmg_trap_kind kind;
    unsigned size;
    vmg_word address;
    vmg_word tag; /* the adapter's own */
} vmg_trap;

/* The goals of one process. */
typedef struct vmg_plan {
    vmg_goal **goals;
    unsigned goal_count;
    unsigned debug_registers; /* that the user's watchpoints leave free */
    bool has_process;         /* if not, only its files can be read, and addresses will change */
    vmg_word data[64];        /* the adapter's own; zero at first */
} vmg_plan;

#define VMG_EACH_GOAL(goal, plan)                                                                  \
    for (vmg_goal **each_ = (plan)->goals, *goal;                                                  \
         each_ && each_ < (plan)->goals + (plan)->goal_count && (goal = *each_); each_++)

/* ---- For `find` ---- */

/* The goal is reached when the machine code at this address is about to run. */
VMG_API void vmg_stop_at(vmg_plan *plan, vmg_goal *goal, vmg_word address);
/* What it has become, to follow "stops at": "area (shapes.ml:4)". Any callback may say this anew,
 * and the user is told. Without it, a goal with addresses is described by their labels. */
VMG_API void vmg_describe_goal(vmg_goal *goal, const char *format, ...) VMG_PRINTF_(2);
/* Why it has no place yet, to follow "is pending: ". */
VMG_API void vmg_leave_pending(vmg_goal *goal, const char *format, ...) VMG_PRINTF_(2);

/* ---- For `follow` and `release` ---- */

VMG_API void vmg_add_trap(vmg_plan *plan, vmg_trap trap);
/* Stops the program. `text` follows "Breakpoint 1, " or a step; it may be empty. */
VMG_API void vmg_reach_goal(vmg_goal *goal, const char *text);
/* Done after the callback. It must leave a program that runs correctly if GDB is then killed. */
VMG_API void vmg_write_later(vmg_plan *plan, vmg_word address, unsigned size, vmg_word value);

/* ---- For any callback ---- */

/* Whether a path, as the program has it, may be the file that was typed. */
VMG_API bool vmg_means_file(const char *typed, const char *path);
/* Whether `typed` is a procedure's name, or its end, or that after the module that `path` holds. */
VMG_API bool vmg_means_procedure(const char *typed, const char *procedure, const char *path);
/* Gives `take` the address of each label that `vm label` would list for a name. */
VMG_API void vmg_each_label(vmg_session *s, const char *typed,
                            void (*take)(vmg_session *, vmg_word address, void *), void *context);
/* Argument `index`, from 0, of the C function whose first instruction the current thread is at. */
VMG_API bool vmg_c_argument(vmg_session *s, unsigned index, vmg_word *value);
/* Gives `visit` the frames of a stack of the current thread's engine, which it selects, until that
 * returns false. A null `name` is the call chain. Returns false if it met damage or no engine. */
typedef bool vmg_frame_visitor(vmg_session *s, const vmg_frame *frame, void *context);
VMG_API bool vmg_each_frame(vmg_session *s, const char *name, vmg_frame_visitor *visit,
                            void *context);
/* Its procedure, file and line, as the listings have them. Valid until the next call. */
VMG_API const vmg_site *vmg_frame_site(vmg_session *s, const vmg_frame *frame);

/* A row of the line tables in the program's debug info. They come in the order of addresses. */
typedef struct vmg_line_row {
    vmg_word address;
    vmg_word ordinal; /* rows that adjoin differ by one; 0 before the first */
    long long line;
    unsigned column;
    char file[512];
} vmg_line_row;
/* Moves on to the next row of a file that vmg_means_file() accepts, within these lines. */
VMG_API bool vmg_next_row_of(vmg_session *s, const char *typed, long long first, long long last,
                             vmg_line_row *row);
/* Moves on to the next row that is not below an address, in the module that holds it. */
VMG_API bool vmg_next_row_from(vmg_session *s, vmg_word address, vmg_line_row *row);

typedef struct vmg_stop_decoder {
    size_t size;              /* sizeof(vmg_stop_decoder) */
    unsigned kinds;           /* the VMG_GOAL_BITs that it serves */
    unsigned confirmed_kinds; /* those of them that `confirm` is asked about */
    /* Says where a goal is, or leaves it pending, or refuses it with vmg_refuse(). It is called
     * when the goal is set, perhaps with no process, and again in each new process and after each
     * library is loaded, when its earlier addresses are forgotten. No engine is selected. */
    void (*find)(vmg_session *s, vmg_plan *plan, vmg_goal *goal);
    /* Optional. Whether this pass of an address from vmg_stop_at() is a stop. The current thread's
     * engine is selected, if it has one. `text` follows "Breakpoint 1, ": the exception, say. */
    bool (*confirm)(vmg_session *s, vmg_goal *goal, vmg_word address, vmg_text *text);
    /* Optional. Adds every trap that is needed from now on. It is called as the program resumes,
     * with a null `hit`, and whenever one of those traps is hit. No engine is selected. If it
     * cannot go on, vmg_refuse() stops the program with the reason. */
    void (*follow)(vmg_session *s, vmg_plan *plan, const vmg_trap *hit);
    /* Optional. Undoes the writes of `follow` whenever the program has stopped, since the user may
     * then detach. */
    void (*release)(vmg_session *s, vmg_plan *plan);
    const struct vmg_port_decoder *ports; /* optional: see vmglass_ports.h */
    /* Optional, for Tab. If a global is a type of exception, writes the name that catches it. */
    void (*name_exception)(vmg_session *s, const vmg_slot *global, vmg_text *name);
} vmg_stop_decoder;

/* Publishes a `const vmg_stop_decoder` under the same name as VMG_DECODER. Use at file scope. */
#define VMG_STOP_DECODER(name, decoder) VMG_RECORD_(VMG_RECORD_STOPS, name, &(decoder), 1)

#ifdef __cplusplus
}
#endif

#endif
