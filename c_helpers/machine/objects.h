/* Described objects and code, as far as frames need them to be named. Showing them is for values.
 */
#ifndef VMG_OBJECTS_H
#define VMG_OBJECTS_H

#include "machine/machine.h"

/* What a frame keeps in its `data`, if its layout uses vmglass_objects.h. */
enum { FRAME_CONTEXT, WINDOW_BASE, WINDOW_END };

/* Null unless the frame's layout does. */
static inline const layout *vmg_object_layout(const vmg_session *s, const vmg_frame *frame) {
    const layout *kind = (unsigned)frame->layout < s->described->layout_count
                             ? &s->described->layouts[frame->layout]
                             : NULL;
    return kind && kind->has_objects ? kind : NULL;
}

/* Makes places refer to the frame's own context, and returns the one to put back. */
static inline vmg_word vmg_enter_context(vmg_session *s, const vmg_frame *frame) {
    vmg_word outer = s->described->origins.context;
    if (vmg_object_layout(s, frame) && frame->data[FRAME_CONTEXT])
        s->described->origins.context = frame->data[FRAME_CONTEXT];
    return outer;
}

/* kinds.c */
typedef enum value_state {
    IS_SOUND,
    IS_UNDESCRIBED,
    HAS_BAD_TAG,
    HAS_BAD_HEADER,
    IS_UNREADABLE
} value_state;

/* What a value turns out to be, past its tag and any boxes. */
typedef struct resolved {
    value_state state;
    const item *kind;   /* of value; null for a bare object */
    const item *object; /* its kind, if it is one and not null */
    unsigned type;
    unsigned size;
    vmg_word word; /* the payload, or the object's address */
    vmg_word tag;
} resolved;
bool vmg_resolve(vmg_session *s, const vmg_slot *slot, resolved *found);
/* The same, but it stops at a box. */
bool vmg_resolve_once(vmg_session *s, const vmg_slot *slot, resolved *found);
/* Its field with this role, such as VMG_PROCEDURE. */
bool vmg_field_of(vmg_session *s, const item *kind, vmg_word address, unsigned role,
                  vmg_slot *slot);
/* Moves on to the object that this one is called by. */
bool vmg_called_by(vmg_session *s, resolved *object);
vmg_word vmg_object_size(vmg_session *s, const resolved *object);

/* Its VMG_WRITTEN, or null. */
static inline const item *vmg_notation_of(const item *kind) {
    return kind ? vmg_member_of(kind, VMG_ITEM_PART, VMG_PART_NOTATION) : NULL;
}

/* texts.c. Each is false if the value has no such text. What does not fit is cut, and marked. */
typedef struct described_text {
    vmg_word first;
    vmg_word count; /* all ones if it ends in NUL */
} described_text;
bool vmg_find_text(vmg_session *s, const resolved *value, described_text *found);
/* Of a string, or of whatever has a name. */
bool vmg_name_of(vmg_session *s, const vmg_slot *slot, vmg_text *text);

/* bytecode.c */
typedef struct bytecode {
    const item *kind;
    const item *rows;
    vmg_word object;
    vmg_word start;
    vmg_word count; /* of units */
    unsigned unit;
} bytecode;
bool vmg_bytecode_of(vmg_session *s, const vmg_slot *slot, bytecode *code);
static inline vmg_slot vmg_object_slot(const item *kind, vmg_word address) {
    return (vmg_slot){.type = VMG_TYPE_OBJECT, .word = address, .zone = kind ? kind->name : NULL};
}
/* Its name, file and first line. */
void vmg_bytecode_site(vmg_session *s, const bytecode *code, vmg_site *site);

/* lines.c: 0 if unknown. */
long long vmg_line_at(vmg_session *s, const bytecode *code, vmg_word offset);

#endif
