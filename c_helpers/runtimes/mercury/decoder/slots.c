/* The slots of each shape of frame. */
#include "terms.h"

typedef struct fixed_slot {
    char name[7];
    unsigned char type;
    unsigned char role;
    char zone[7];
} fixed_slot;

/* In order from the frame pointer down. The last is there only in stack-copy grades. */
static const fixed_slot fixed_slots[] = {
    {"prevfr", VMG_TYPE_POINTER, VMG_LINK, "nondet"},
    {"redoip", VMG_TYPE_CODE, VMG_ALTERNATIVE, ""},
    {"redofr", VMG_TYPE_POINTER, VMG_SAVED, "nondet"},
    {"succip", VMG_TYPE_CODE, VMG_SAVED, ""},
    {"succfr", VMG_TYPE_POINTER, VMG_SAVED, "nondet"},
    {"detfr", VMG_TYPE_POINTER, VMG_SAVED, "det"},
};
enum { DETFR = 5 };

static void name_fixed(const fixed_slot *fixed, vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name);
    vmg_print(&name, "%s", fixed->name);
    slot->type = fixed->type;
    slot->role = fixed->role;
    slot->zone = fixed->zone[0] ? fixed->zone : NULL;
}

static void name_variable(const char *prefix, vmg_word number, vmg_slot *slot) {
    vmg_text name = VMG_TEXT(slot->name);
    vmg_print(&name, "%s%llu", prefix, number);
    slot->type = VMG_TYPE_VALUE;
    slot->role = VMG_PLAIN;
}

static bool name_nondet_slot(vmg_session *s, mercury_shape shape, unsigned index, vmg_slot *slot) {
    vmg_word fixed = vmg_constant(s, MERCURY_FIXED_SIZE);
    /* The runtime fills in no more of the frames that it builds by hand. */
    if ((shape == MERCURY_SENTINEL || shape == MERCURY_BASE) && index > MERCURY_SUCCFR)
        return false;
    if (shape == MERCURY_DET_TEMP && index == MERCURY_SUCCIP)
        name_fixed(&fixed_slots[DETFR], slot);
    else if (index < fixed && index <= DETFR)
        name_fixed(&fixed_slots[index], slot);
    else
        name_variable("framevar", index - fixed + 1, slot);
    return true;
}

bool mercury_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    if (frame->layout >= 0)
        return vmg_described_slot(s, frame, index, slot);
    mercury_shape shape = (mercury_shape)frame->data[0];
    vmg_word size = (frame->high - frame->low) / vmg_word_size(s);
    if (shape == MERCURY_RETURN_ADDRESS)
        size = 1;
    if (shape == MERCURY_NO_RECORD)
        return false;
    if (index == 0)
        mercury_forget_types(s);
    if (index >= size)
        return mercury_other_variable(s, frame, index - (unsigned)size, slot);

    if (shape == MERCURY_RETURN_ADDRESS || (shape == MERCURY_DET && index + 1 == frame->data[1]))
        name_fixed(&fixed_slots[MERCURY_SUCCIP], slot);
    else if (shape == MERCURY_DET)
        name_variable("stackvar", index + 1, slot);
    else if (!name_nondet_slot(s, shape, index, slot))
        return false;
    vmg_load_slot(s, slot, frame->address - mercury_words(s, index), vmg_word_size(s));
    unsigned fixed = shape == MERCURY_DET ? 0 : (unsigned)vmg_constant(s, MERCURY_FIXED_SIZE);
    if (slot->role == VMG_PLAIN)
        mercury_describe_variable(s, frame, index - fixed + 1, slot);
    return true;
}
