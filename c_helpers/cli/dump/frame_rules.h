/* How to get from a C frame to its caller, by the unwind tables of its module. */
#ifndef VMG_FRAME_RULES_H
#define VMG_FRAME_RULES_H

#include "cli/dump/snapshot.h"

typedef struct rule_book rule_book;
typedef struct frame_rules frame_rules;

rule_book *vmg_new_rule_book(snapshot *memory);
void vmg_free_rule_book(rule_book *book);
/* Null if no table covers the address. */
const frame_rules *vmg_rules_at(rule_book *book, vmg_word address);
bool vmg_may_switch_stacks(const frame_rules *rules);
bool vmg_is_signal_frame(const architecture *cpu, const frame_rules *rules);
/* False if what it needs is unreadable or unknown. The outermost frame's caller has pc 0. */
bool vmg_apply_rules(const rule_book *book, const frame_rules *rules, const register_set *frame,
                     register_set *caller);
bool vmg_read_stack_word(snapshot *memory, vmg_word address, vmg_word *word);

#endif
