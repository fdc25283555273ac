/* A program for Mercury's low-level runtime, written with the runtime's own macros.
 * Usage: driver SCENARIO DEPTH WIDTH PREFIX. Each context writes the runtime's view to PREFIX.N. */
#ifndef DRIVER_H
#define DRIVER_H

#include "mercury_imp.h"

#include "mercury_stack_trace.h"

extern const char *scenario;
extern long depth; /* of the det recursion */
extern long width; /* of the nondet recursion */
extern const char *report_prefix;

#define IS(name) (strcmp(scenario, name) == 0)

/* walk.c */
MR_declare_entry(mercury__walk__main_2_0);
MR_declare_entry(mercury__walk__worker_0_0);
void init_walk(void);

/* oracle.c */
void note_label(const char *name, MR_Code *address);
/* Returns how many reports came before this one. */
int write_report(const MR_LabelLayout *here);

/* foreign.c: C that knows nothing of Mercury's registers. */
void foreign_call(void (*function)(void));
void before_tables(void);
void stop_here(void);

/* main.c */
void dump_and_stop(void);
void start_thread(void);
void park_thread(void);

#endif
