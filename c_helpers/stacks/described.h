/* Frames whose layouts use vmglass_objects.h. */
#ifndef VMG_DESCRIBED_H
#define VMG_DESCRIBED_H

#include "machine/objects.h"
#include "stacks/stacks.h"

/* activations.c */
/* Completes a frame whose `pc` is still as the program keeps it, in the form of `position`. */
void vmg_complete_frame(vmg_session *s, vmg_cursor *cursor, const item *position, vmg_frame *frame);
bool vmg_frames_bytecode(vmg_session *s, const vmg_frame *frame, bytecode *code);
void vmg_activation_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);

/* windows.c: the variables after its fixed slots; its operand stack. */
bool vmg_activation_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
bool vmg_window_operand(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void vmg_check_values(vmg_session *s, const vmg_frame *frame, bool is_newest);

#endif
