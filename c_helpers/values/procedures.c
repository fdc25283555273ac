/* The objects of a described heap that have bytecode, as labels. */
#include "machine/objects.h"
#include "values/values.h"

typedef struct code_range {
    vmg_word start;
    vmg_word end;
    vmg_word object;
} code_range;

void vmg_forget_procedures(vmg_session *s) {
    clear(&s->values->procedures);
}

/* A recorder looks labels up with no engine selected. */
static table_cursor open_heap(vmg_session *s) {
    const item *heap = s->described->first[VMG_ITEM_HEAP];
    const origins *from = &s->described->origins;
    if (heap && heap->place.origin != VMG_ORIGIN_ABSOLUTE && !from->engine && !from->context)
        vmg_select_requested_engine(s, false);
    return (table_cursor){.table = heap};
}

/* An object that is being made may have neither its tag nor its code yet. */
static bool next_code(vmg_session *s, table_cursor *heap, bytecode *code) {
    while (heap->table && vmg_next_row(s, heap)) {
        vmg_slot slot = vmg_object_slot(NULL, heap->row);
        resolved object;
        if (!vmg_resolve(s, &slot, &object) || object.word != heap->row || !object.object ||
            !vmg_member_of(object.object, VMG_ITEM_ROWS, VMG_ROWS_ARE_BYTECODE))
            continue;
        s->found.quiet++;
        bool has_code = vmg_bytecode_of(s, &slot, code) && code->count;
        s->found.quiet--;
        if (has_code)
            return true;
    }
    return false;
}

static void index_code(vmg_session *s, procedure_index *index) {
    bytecode code;
    size_t capacity = 0;
    index->was_tried = true;
    for (table_cursor heap = open_heap(s); next_code(s, &heap, &code);) {
        if (index->count == capacity) {
            code_range *larger = vmg_scratch(s, (capacity = 4 * capacity + 64) * sizeof *larger);
            if (larger && index->count)
                copy_bytes(larger, index->ranges, index->count * sizeof *larger);
            if (!(index->ranges = larger))
                return;
        }
        index->ranges[index->count++] =
            (code_range){code.start, code.start + code.count * code.unit, code.object};
    }
    vmg_sort(index->ranges, index->count, sizeof(code_range), vmg_by_first_word, NULL);
    index->is_whole = true;
}

vmg_word vmg_code_object_at(vmg_session *s, vmg_word address) {
    procedure_index *index = &s->values->procedures;
    bytecode code;
    if (!index->was_tried)
        index_code(s, index);
    if (index->is_whole) {
        size_t below = vmg_count_up_to(index->ranges, index->count, sizeof(code_range), address);
        return below && address < index->ranges[below - 1].end ? index->ranges[below - 1].object
                                                               : 0;
    }
    for (table_cursor heap = open_heap(s); next_code(s, &heap, &code);)
        if (address - code.start < code.count * code.unit)
            return code.object;
    return 0;
}

bool vmg_procedure_label(vmg_session *s, vmg_word address, vmg_label *label) {
    bytecode code;
    if (!s->described->first[VMG_ITEM_HEAP] || vmg_is_code(s, address))
        return false;
    vmg_slot object = vmg_object_slot(NULL, vmg_code_object_at(s, address));
    if (!vmg_bytecode_of(s, &object, &code))
        return false;
    vmg_bytecode_site(s, &code, &label->site);
    label->site.line = vmg_line_at(s, &code, (address - code.start) / code.unit);
    label->entry = code.start;
    label->kind = !*label->site.procedure ? VMG_LABEL_UNNAMED
                  : address == code.start ? VMG_LABEL_ENTRY
                                          : VMG_LABEL_INTERNAL;
    return true;
}

void vmg_offer_procedures(vmg_session *s) {
    bytecode code;
    for (table_cursor heap = open_heap(s); next_code(s, &heap, &code);) {
        char name[256];
        vmg_text text = VMG_TEXT(name);
        vmg_slot object = vmg_object_slot(code.kind, code.object);
        if (vmg_name_of(s, &object, &text))
            vmg_offer_label(s, name, code.start);
    }
}
