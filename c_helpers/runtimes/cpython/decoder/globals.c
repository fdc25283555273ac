/* Where a frame finds the names that are not its own: its globals, and then its builtins. */
#include "attributes.h"
#include "callbacks.h"
#include "code.h"

/* Whether a name that its entries lack is surely not in a namespace, so that the search goes on. */
static bool is_known_in_full(vmg_session *s, vmg_word names) {
    vmg_reader r = vmg_reading(s, "a frame's dict of names");
    vmg_word type = cpy_get(&r, names, CPY_OBJECT_TYPE);
    if (type != cpy_number(&r, CPY_DICT) &&
        (!cpy_number(&r, CPY_TYPE_ORDER) || cpy_definer(&r, type, "__missing__") ||
         cpy_definer(&r, type, "__getitem__") != cpy_number(&r, CPY_DICT)))
        return vmg_note(s,
                        "names are not sought beyond a namespace that may run code to find them");
    cpy_entry entry;
    for (cpy_dict dict = cpy_open_dict(&r, names); cpy_next_entry(&r, &dict, &entry);)
        if (cpy_require(&r, cpy_is_object(&r, entry.key)) &&
            cpy_is_instance(&r, entry.key, CPY_STR))
            cpy_open_string(&r, entry.key);
    return !r.failed || vmg_note(s, "names are not sought beyond a dict that cannot be read whole");
}

/* The names of a module or class body are among the frame's slots, and so are searched already. */
bool cpy_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope) {
    vmg_reader r = vmg_reading(s, "a frame's globals");
    const cpy_code *code = frame && level < 2 ? cpy_code_at(&r, frame->identity) : NULL;
    if (!code)
        return false;
    vmg_word globals = cpy_get(&r, frame->address, CPY_FRAME_GLOBALS);
    vmg_word inner = level ? globals : 0;
    if (!level && !(cpy_get(&r, code->address, CPY_CODE_FLAGS) & CPY_HAS_FAST_LOCALS))
        inner = cpy_get(&r, frame->address, CPY_FRAME_NAMESPACE);
    if (r.failed || (inner && (level || inner != globals) && !is_known_in_full(s, inner)))
        return false;
    if (level && !cpy_number(&r, CPY_FRAME_BUILTINS))
        return vmg_note(s, "builtins are not searched: the program's adapter or profile is too "
                           "old to describe f_builtins");
    cpy_constant field = level ? CPY_FRAME_BUILTINS : CPY_FRAME_GLOBALS;
    cpy_give_reference(&r, scope, cpy_field_address(&r, frame->address, field), false);
    return !r.failed;
}
