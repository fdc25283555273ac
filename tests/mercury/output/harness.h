/* Runs the Mercury compiler's own C files, with a few stand-ins for its library.
 *
 * The program stops at each event, at each allocation and in some of the stand-ins. Built with
 * ORACLE, it prints what is true at each of those places instead. */
#ifndef HARNESS_H
#define HARNESS_H

#define MR_ALLOW_RESET
#include "mercury_imp.h"

#include "mercury_trace_base.h"

void stop_here(void);
void pause_in(const char *function);
MR_Code *pause_at_event(const MR_LabelLayout *layout);
void *allocate_and_pause(size_t size);
void init_library(void);

#undef GC_MALLOC

#ifndef ORACLE
#define GC_MALLOC(size) allocate_and_pause(size)
#define PAUSE() pause_in(NULL)
#else
#define GC_MALLOC(size) (pause_in(__func__), GC_malloc(size))
#define PAUSE() pause_in(__func__)

/* The runtime's macros have places for debugging code. These record who did what. */
void note_call(MR_Code *callee, MR_Code *label, const char *function);
void note_det_frame(int size, const char *function);
void note_nondet_frame(MR_Word *frame, const char *function, int is_ordinary);
extern int has_frame;

#undef MR_debugcall
#undef MR_debugtailcall
#undef MR_debugproceed
#undef MR_debugsucceed
#undef MR_debugincrsp
#undef MR_debugdecrsp
#undef MR_debugmkframe
#undef MR_debugmktempframe
#undef MR_debugmkdettempframe
#define MR_debugcall(callee, label) note_call(callee, label, __func__)
#define MR_debugtailcall(callee) note_call(callee, NULL, __func__)
#define MR_debugproceed() (has_frame = 1)
#define MR_debugsucceed() (has_frame = 1)
#define MR_debugincrsp(size, sp) note_det_frame(size, __func__)
#define MR_debugdecrsp(size, sp) (has_frame = 0)
#define MR_debugmkframe(name) note_nondet_frame(MR_maxfr, __func__, 1)
#define MR_debugmktempframe() note_nondet_frame(MR_maxfr, __func__, 0)
#define MR_debugmkdettempframe() note_nondet_frame(MR_maxfr, __func__, 0)
#endif

#endif
