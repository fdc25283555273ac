/* The heap of a machine that is described with vmglass_objects.h. */
#include "heap/heap.h"
#include "machine/objects.h"

#define UNKNOWN_KIND ((vmg_word)MAX_ITEMS)

bool vmg_describes_heap(const vmg_session *s) {
    return s->described->first[VMG_ITEM_OBJECT] != NULL;
}

static const item *kind_numbered(const vmg_session *s, vmg_word type) {
    return type < s->described->item_count ? &s->described->items[type] : NULL;
}

/* Its extra bytes are taken to follow it if any of its rows do. */
static vmg_word extent_of_kind(const item *kind) {
    for (const item *member = kind + 1; vmg_is_member(member); member++) {
        const item *start = member->kind == VMG_ITEM_ROWS ? vmg_part(member, VMG_PART_START) : NULL;
        if (start && start->place.steps == VMG_PLACE_ADDRESS)
            return 0;
    }
    return (uint32_t)kind->place.offset;
}

static vmg_object object_resolved(vmg_session *s, const resolved *found) {
    if (!found->object)
        return (vmg_object){found->word, UNKNOWN_KIND, .flags = VMG_OBJECT_MAY_DANGLE};
    return (vmg_object){.address = found->word,
                        .type = (vmg_word)(found->object - s->described->items),
                        .bytes = vmg_object_size(s, found),
                        .extent = extent_of_kind(found->object),
                        .flags = VMG_OBJECT_MAY_DANGLE};
}

static void add_described_objects(vmg_session *s) {
    const item *table = s->described->first[VMG_ITEM_HEAP];
    if (!table)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_GARBAGE,
                       "with no VMG_HEAP in the description, only what roots lead to is counted");
    for (; table; table = vmg_next_item(table)) {
        for (table_cursor rows = {.table = table}; vmg_next_row(s, &rows);) {
            vmg_slot slot = vmg_object_slot(NULL, rows.row);
            resolved found;
            vmg_resolve_once(s, &slot, &found);
            vmg_object object = object_resolved(s, &found);
            if (!vmg_heap_add(s, &object))
                return;
        }
    }
}

static bool is_in_image(vmg_session *s, vmg_word address) {
    static const char *const sections[] = {".data", ".bss", ".rodata", ".data.rel.ro"};
    vmg_word start;
    vmg_word end;
    for (size_t i = 0; i < LENGTH(sections); i++)
        if (vmg_section(s, sections[i], 0, &start, &end) && address >= start && address < end)
            return true;
    return false;
}

static bool discover_described(vmg_session *s, vmg_word address, vmg_object *object) {
    vmg_slot slot = vmg_object_slot(NULL, address);
    resolved found;
    bool is_static = vmg_describes_heap(s) && is_in_image(s, address);
    if (!is_static && s->described->first[VMG_ITEM_HEAP])
        return false;
    s->found.probing++;
    bool is_object = vmg_resolve_once(s, &slot, &found) && found.object;
    if (is_object)
        *object = object_resolved(s, &found);
    s->found.probing--;
    object->flags |= is_static ? VMG_OBJECT_IS_STATIC : 0;
    return is_object;
}

static vmg_word follow_described(vmg_session *s, const vmg_slot *slot, unsigned *how) {
    bool is_guess = *how & VMG_REFERENCE_IS_GUESS;
    resolved found;
    s->found.probing++;
    vmg_resolve_once(s, slot, &found);
    if (found.type == VMG_TYPE_VALUE_AT && found.state == IS_SOUND)
        vmg_resolve(s, slot, &found);
    s->found.probing--;
    if (found.state == HAS_BAD_TAG && !is_guess)
        vmg_heap_suspect(s, "has the tag 0x%llx, which is of no kind", found.tag);
    if (found.type != VMG_TYPE_OBJECT || found.state == IS_UNDESCRIBED)
        return 0;
    /* With no header it is in no list, and only a reference can say what it is. */
    if (found.object && !vmg_tag_after(found.object) && !is_guess) {
        vmg_object object = object_resolved(s, &found);
        vmg_heap_add(s, &object);
    }
    return found.word;
}

static void name_row(vmg_session *s, const owned_rows *row, const vmg_slot *value) {
    vmg_child child = {.value = *value};
    char step[sizeof s->heap->pending.name];
    vmg_text text = VMG_TEXT(step);
    vmg_describe_row(s, row, &child);
    vmg_print_step(s, &text, &child);
    vmg_heap_name(s, "%s", step);
}

static void refer_from_rows(vmg_session *s, const item *rows, vmg_word owner) {
    bool has_values = rows->role == VMG_ROWS_ARE_CHILDREN || rows->role == VMG_ROWS_ARE_CONSTANTS;
    /* A closure only borrows the names of what it captures. */
    bool has_keys = vmg_part(rows, VMG_PART_KEY) && !(rows->flags & VMG_ROWS_ARE_CAPTURED);
    owned_rows row;
    vmg_slot slot;
    if ((!has_values && !has_keys) || !vmg_open_rows(s, rows, owner, &row))
        return;
    while (vmg_next_used_row(s, &row)) {
        if (has_keys && vmg_fill_from_row(s, &row, VMG_PART_KEY, &slot) &&
            vmg_heap_refer_to_slot(s, &slot, 0))
            vmg_heap_name(s, has_values ? "<key>" : "<name of a local>");
        if (has_values && vmg_fill_from_row(s, &row, VMG_PART_HOLDS, &slot) &&
            vmg_heap_refer_to_slot(s, &slot, 0))
            name_row(s, &row, &slot);
    }
}

static void refer_from_described(vmg_session *s, const vmg_object *object) {
    const item *kind = kind_numbered(s, object->type);
    if (!kind)
        vmg_heap_fault(s, "has a header of no known kind");
    for (const item *member = kind ? kind + 1 : NULL; member && vmg_is_member(member); member++) {
        bool is_content = member->kind == VMG_ITEM_PART && member->role == VMG_PART_STANDS_FOR;
        if (member->kind == VMG_ITEM_ROWS) {
            refer_from_rows(s, member, object->address);
        } else if (member->kind == VMG_ITEM_SLOT || is_content) {
            vmg_slot slot = {.word = 0};
            vmg_fill_slot(s, member, &member->place, object->address, 0, &slot);
            if (vmg_heap_refer_to_slot(s, &slot, 0))
                vmg_heap_name(s, is_content ? "<content>" : ".%s", member->name);
        }
    }
}

static void refer_from_globals(vmg_session *s, const vmg_slot *scope) {
    vmg_child child;
    for (vmg_children each = {.parent = scope}; vmg_next_child(s, &each, &child);) {
        if (vmg_is_global(&child) &&
            vmg_heap_refer_to_slot(s, &child.value, VMG_REFERENCE_IS_BORROWED)) {
            vmg_heap_name(s, "%s", child.value.name);
            vmg_heap_explain(s, "a global");
        }
    }
    if (vmg_heap_refer_to_slot(s, scope, VMG_REFERENCE_IS_INTERNAL))
        vmg_heap_explain(s, "the table of globals");
}

static void refer_from_root(vmg_session *s, const item *root, const vmg_slot *slot) {
    if (vmg_heap_refer_to_slot(s, slot, VMG_REFERENCE_IS_INTERNAL)) {
        vmg_heap_name(s, "%s", root->name);
        vmg_heap_explain(s, "a root of the runtime");
    }
}

static void refer_from_described_roots(vmg_session *s) {
    vmg_slot slot;
    bool is_whole = false;
    for (unsigned level = 0; vmg_globals_at(s, NULL, level, &slot); level++)
        refer_from_globals(s, &slot);
    for (const item *root = s->described->first[VMG_ITEM_ROOT]; root; root = vmg_next_item(root)) {
        is_whole |= root->role == VMG_ROOT_IS_LAST;
        clear(&slot);
        if (root->role == VMG_ROOT_IS_ONE) {
            vmg_fill_slot(s, root, &root->place, 0, 0, &slot);
            refer_from_root(s, root, &slot);
        }
        for (table_cursor rows = {.table = root};
             root->role == VMG_ROOT_IS_TABLE && vmg_next_row(s, &rows);) {
            slot = vmg_object_slot(NULL, rows.row);
            refer_from_root(s, root, &slot);
        }
    }
    vmg_heap_refer_from_engines(s, true);
    if (!is_whole)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS,
                       "the description has no VMG_NO_OTHER_REFERENCES, so what was not reached "
                       "may still be live");
}

static void name_described_type(vmg_session *s, vmg_word type, vmg_text *name) {
    const item *kind = kind_numbered(s, type);
    vmg_add(name, kind ? kind->name : "<damaged>");
}

static void described_value(vmg_session *s, const vmg_object *object, vmg_slot *slot) {
    *slot = vmg_object_slot(kind_numbered(s, object->type), object->address);
}

static bool is_in_registers(vmg_session *s, const vmg_object *object) {
    return vmg_is_in_hand(s, object->address);
}

const vmg_heap_decoder *vmg_described_heap(void) {
    static const vmg_heap_decoder described = {
        .size = sizeof described,
        .objects = add_described_objects,
        .discover = discover_described,
        .references = refer_from_described,
        .roots = refer_from_described_roots,
        .follow = follow_described,
        .type_name = name_described_type,
        .value = described_value,
        .is_changing = is_in_registers,
    };
    return &described;
}
