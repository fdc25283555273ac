/* The C stack of each thread, unwound as far as it is asked for. */
#ifndef VMG_C_STACKS_H
#define VMG_C_STACKS_H

#include "cli/dump/snapshot.h"

typedef struct c_stacks c_stacks;

/* The program's threads need not be known until a frame is asked for. */
c_stacks *vmg_new_c_stacks(snapshot *memory);
void vmg_free_c_stacks(c_stacks *stacks);
/* Null past the last. Valid until the next call. */
const vmg_native_frame *vmg_c_frame(c_stacks *stacks, long long thread, vmg_word level);
/* Of the frames with `is_signal`, whether this one is not just a switch of stacks. */
bool vmg_is_kernels_frame(c_stacks *stacks, const vmg_native_frame *frame);
bool vmg_c_register(c_stacks *stacks, long long thread, vmg_word level, vmg_word number,
                    vmg_word *value);
/* Why there are no frames older than this one, though there should be; or null. */
const char *vmg_c_stack_break(c_stacks *stacks, long long thread, vmg_word level);

/* An address inside the instruction that the frame is at. */
static inline vmg_word vmg_address_in_call(const vmg_native_frame *frame) {
    return frame->pc - !frame->interrupted;
}

#endif
