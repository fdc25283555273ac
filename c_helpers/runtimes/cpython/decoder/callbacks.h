/* The decoder's callbacks; vmglass_decoder.h says what each does. */
#ifndef VMGLASS_CPYTHON_CALLBACKS_H
#define VMGLASS_CPYTHON_CALLBACKS_H

#include "vmglass_decoder.h"

#pragma GCC visibility push(hidden)

bool cpy_start(vmg_session *s);
void cpy_summary(vmg_session *s, vmg_text *text);
void cpy_locate(vmg_session *s);
void cpy_engines(vmg_session *s);
void cpy_registers(vmg_session *s);
vmg_step cpy_step(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame);
void cpy_site(vmg_session *s, const vmg_frame *frame, vmg_site *site);
bool cpy_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);
void cpy_check(vmg_session *s, const vmg_frame *frame);
unsigned cpy_skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most);
bool cpy_label(vmg_session *s, vmg_word address, vmg_label *label);
void cpy_labels(vmg_session *s, const char *typed);
bool cpy_value(vmg_session *s, const vmg_slot *slot, vmg_text *text);
bool cpy_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word);
bool cpy_child(vmg_session *s, vmg_children *cursor, vmg_child *child);
bool cpy_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope);
bool cpy_instruction(vmg_session *s, vmg_code *listing, vmg_instruction *instruction);
bool cpy_operand(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot);

#pragma GCC visibility pop

#endif
