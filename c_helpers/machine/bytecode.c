/* The bytecode that a described value leads to. */
#include "machine/objects.h"

enum { LONGEST_WAY_TO_CODE = 8 };

bool vmg_bytecode_of(vmg_session *s, const vmg_slot *slot, bytecode *code) {
    resolved value;
    owned_rows units;
    clear(code);
    bool has_more = vmg_resolve(s, slot, &value);
    for (unsigned i = 0; has_more && value.object && i < LONGEST_WAY_TO_CODE; i++) {
        const item *rows = vmg_member_of(value.object, VMG_ITEM_ROWS, VMG_ROWS_ARE_BYTECODE);
        if (rows && vmg_open_rows(s, rows, value.word, &units))
            *code = (bytecode){value.object, rows,        value.word,
                               units.first,  units.count, (unsigned)rows->place.base};
        has_more = !rows && vmg_called_by(s, &value);
    }
    return code->kind != NULL;
}

void vmg_bytecode_site(vmg_session *s, const bytecode *code, vmg_site *site) {
    vmg_text procedure = VMG_TEXT(site->procedure);
    vmg_text file = VMG_TEXT(site->file);
    vmg_slot slot = vmg_object_slot(code->kind, code->object);
    vmg_name_of(s, &slot, &procedure);
    if (vmg_field_of(s, code->kind, code->object, VMG_FILE, &slot))
        vmg_name_of(s, &slot, &file);
    site->line = vmg_field_of(s, code->kind, code->object, VMG_LINE, &slot)
                     ? vmg_sign_extend(slot.word, slot.where.size)
                     : 0;
}
