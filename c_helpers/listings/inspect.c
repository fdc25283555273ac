/* Single things: vm print, vm locals, a named variable, and what the pretty-printers show. */
#include "listings/listings.h"
#include "machine/objects.h"

enum { LIST_ELEMENTS = 200 };

static void list_slot(vmg_session *s, const vmg_slot *slot) {
    vmg_begin_document(s);
    if (vmg_json(s)) {
        vmg_json_slot(s, slot);
    } else {
        vmg_show_slot_value(s, slot);
        vmg_end_line(s);
    }
}

/* The request's `real` is the word's size, if that is not the usual one, and `real32` its tag.
 * Where values are structs, a word given as one is its address. */
static void list_word(vmg_session *s, unsigned type, const char *zone_name) {
    bool is_word = type == VMG_TYPE_VALUE && !vmg_has_tagged_values(s);
    unsigned size = s->request->real - 1 < 8  ? (unsigned)s->request->real
                    : is_word                 ? (unsigned)vmg_value_size(s)
                    : type == VMG_TYPE_TAGGED ? 8
                                              : s->word_size;
    vmg_slot slot = {.type = type,
                     .word = s->request->word & ~0ULL >> (64 - 8 * size),
                     .zone = zone_name,
                     .where = {.size = size}};
    if (type == VMG_TYPE_TAGGED)
        slot.where_high = (vmg_location){VMG_IN_CONSTANT, 1, 0, s->request->real32};
    if (type == VMG_TYPE_VALUE_AT || (type == VMG_TYPE_VALUE && !is_word))
        vmg_load_value(s, &slot, slot.word);
    if (vmg_wants(s, VMG_CHILDREN))
        vmg_list_children_of(s, &slot);
    else
        list_slot(s, &slot);
    if (vmg_wants(s, VMG_TAKEN_AS_C))
        vmg_note(s, "that is the value of the C expression %s, which is no variable or path of %s",
                 s->request->text, s->described->record->name);
}

void vmg_list_value(vmg_session *s) {
    list_word(s, (unsigned)s->request->type,
              s->request->type == VMG_TYPE_OBJECT ? s->request->text : NULL);
}

void vmg_list_locals(vmg_session *s) {
    walk w;
    visited seen;
    vmg_slot slot;
    bool has_variables = false;
    if (!vmg_start_requested_walk(s, &w, &seen) || !vmg_walk_to(s, &w, s->request->frame, "frame"))
        return;
    vmg_list_slots(s, &w.frame, vmg_wants(s, VMG_ALL), 0, EVERY_SLOT);
    for (unsigned i = 0; !has_variables && vmg_slot_at(s, &w.frame, i, &slot); i++)
        has_variables = vmg_is_variable(&slot);
    if (!has_variables && !vmg_json(s) && !vmg_met_damage(s))
        vmg_line(s, "No locals.");
}

void vmg_json_location(vmg_session *s, const vmg_location *where) {
    static const char *const storages[] = {"nowhere", "memory", "machine", "constant", "dead"};
    vmg_json_string(s, "storage",
                    storages[where->storage <= VMG_IS_DEAD ? where->storage : VMG_NOWHERE]);
    vmg_json_word(s, "at", where->at);
    vmg_json_number(s, "size", where->size);
    vmg_json_number(s, "level", where->storage == VMG_IN_MACHINE ? where->level : 0);
    vmg_json_number(s, "thread", s->thread);
}

static void json_object(vmg_session *s, const vmg_slot *slot) {
    resolved value = {.object = NULL};
    bool is_object = vmg_is_value(slot) && vmg_resolve(s, slot, &value) && value.object;
    vmg_json_string(s, "object_kind", slot->type == VMG_TYPE_OBJECT ? slot->zone : NULL);
    vmg_json_string(s, "kind",
                    is_object    ? value.object->name
                    : value.kind ? value.kind->name
                                 : NULL);
    vmg_json_optional(s, "bytes", is_object, is_object ? (long long)vmg_object_size(s, &value) : 0);
}

void vmg_list_variable(vmg_session *s) {
    found_variable found;
    const vmg_slot *slot = &found.slot;
    if (!vmg_find_named(s, &found))
        return;
    list_slot(s, slot);
    if (!vmg_json(s))
        return;
    vmg_json_bool(s, "register", found.is_register);
    vmg_json_bool(s, "in_frame", !found.is_register && !found.is_global && !found.is_part);
    vmg_json_bool(s, "has_children", vmg_has_children(s, slot));
    vmg_json_number(s, "type_number", slot->type);
    vmg_json_address(s, "moves_with", vmg_moves_with(s, &found));
    json_object(s, slot);
    vmg_json_open(s, "locations", "[");
    for (int half = 0; half <= (slot->where_high.size != 0); half++) {
        vmg_json_open(s, NULL, "{");
        vmg_json_location(s, half ? &slot->where_high : &slot->where);
        vmg_json_close(s, "}");
    }
    vmg_json_close(s, "]");
}

static void list_frame_object(vmg_session *s, vmg_word address) {
    char summary[640];
    vmg_text text = VMG_TEXT(summary);
    found_frame found;
    vmg_begin_document(s);
    s->found.quiet++;
    bool live = address && vmg_find_frame(s, address, true, &found);
    s->found.quiet--;
    if (live) {
        const char *procedure = vmg_site_of(s, &found.walk.frame)->site.procedure;
        vmg_print(&text, "%s%s%s at ", found.walk.frame.name ? found.walk.frame.name : "frame",
                  *procedure ? " of " : "", procedure);
    }
    vmg_print_address(s, &text, address);
    vmg_add(&text, live || !address ? "" : " <not a live frame>");
    vmg_mark_cut(&text);
    vmg_json_string(s, "value", summary);
    if (live)
        vmg_list_slots(s, &found.walk.frame, true, 0, EVERY_SLOT);
}

static void print_segment(vmg_session *s, vmg_text *text, const zone *area,
                          vmg_word record_address) {
    vmg_segment segment = {.number = 0};
    if (!record_address)
        vmg_add(text, "null");
    else if (vmg_read_segment(s, area, record_address, &segment))
        vmg_describe_segment(s, text, area, &segment);
    else
        vmg_print(text, "<not a zone: 0x%llx>", record_address);
}

static void print_segment_list(vmg_session *s, vmg_text *text, const zone *area, vmg_word node) {
    const item *next = vmg_zone_part(s, area->item, VMG_PART_NEXT);
    const item *head = vmg_zone_part(s, area->item, VMG_PART_NODE_SEGMENT);
    vmg_word count =
        next && head ? vmg_list_length(s, &next->place, node, MAX_SEGMENTS, "segments") : 0;
    vmg_add(text, "[");
    for (vmg_word i = 0; i < count && i < LIST_ELEMENTS; i++) {
        vmg_word segment;
        vmg_evaluate(s, &head->place, node, &segment);
        vmg_add(text, i ? ", " : "");
        print_segment(s, text, area, segment);
        vmg_evaluate(s, &next->place, node, &node);
    }
    vmg_add(text, node ? "...]" : "]");
}

static void list_record(vmg_session *s, int index, vmg_word address) {
    vmg_frame frame = vmg_record_frame(s, index, address);
    vmg_begin_document(s);
    vmg_json_string(s, "value", address ? frame.name : "null");
    vmg_json_count(s, "size", frame.high - frame.low);
    if (address)
        vmg_list_slots(s, &frame, true, 0, EVERY_SLOT);
}

static void list_printed(vmg_session *s, const item *printer, vmg_word word) {
    if (printer->type == VMG_TYPE_FRAME) {
        list_frame_object(s, word);
    } else if (printer->type == VMG_TYPE_SEGMENT || printer->type == VMG_TYPE_SEGMENT_LIST) {
        vmg_text text = vmg_value_text(s);
        (printer->type == VMG_TYPE_SEGMENT ? print_segment : print_segment_list)(
            s, &text, &s->machine->zones[printer->zone], word);
        vmg_mark_cut(&text);
        vmg_begin_document(s);
        vmg_json_string(s, "value", text.data);
    } else {
        list_word(s, printer->type, *printer->refers ? printer->refers : NULL);
    }
}

/* With no name, tells GDB which types have printers, and which of them want an address. */
void vmg_list_object(vmg_session *s) {
    const char *name = s->request->name;
    if (!*name)
        vmg_begin_list(s, "types");
    for (const item *next = s->described->items; next->kind; next++) {
        if ((next->kind != VMG_ITEM_PRINTER && next->kind != VMG_ITEM_RECORD) || next->broken)
            continue;
        if (!*name) {
            vmg_json_open(s, NULL, "{");
            vmg_json_string(s, "name", next->name);
            /* A pointer to a value is often past the end of an array, or yet to be filled. */
            bool by_pointer = next->kind == VMG_ITEM_RECORD || next->type == VMG_TYPE_OBJECT ||
                              (next->type >= VMG_TYPE_FRAME && next->type <= VMG_TYPE_SEGMENT_LIST);
            vmg_json_bool(s, "by_address", by_pointer || next->type == VMG_TYPE_VALUE_AT);
            vmg_json_bool(s, "by_pointer", by_pointer);
            vmg_json_bool(s, "has_slots",
                          next->kind == VMG_ITEM_RECORD || next->type == VMG_TYPE_FRAME);
            vmg_json_close(s, "}");
        } else if (vmg_same(next->name, name)) {
            if (next->kind == VMG_ITEM_PRINTER)
                list_printed(s, next, s->request->word & s->word_mask);
            else if (vmg_layout_named(s, name) >= 0)
                list_record(s, vmg_layout_named(s, name), s->request->word & s->word_mask);
            return;
        }
    }
    if (*name)
        vmg_refuse(s, "The type %s is not described.", name);
    else
        vmg_end_list(s);
}

void vmg_list_unwinding(vmg_session *s) {
    vmg_unwind frame = {.pc = s->request->word, .sp = s->request->real};
    s->thread = -1;
    vmg_begin_document(s);
    if (!s->machine->decoder.unwind || !s->machine->decoder.unwind(s, &frame)) {
        vmg_json_bool(s, "at_any_sp", frame.saved_count == VMG_LEFT_AT_ANY_SP);
        return;
    }
    vmg_json_word(s, "pc", frame.pc);
    vmg_json_word(s, "sp", frame.sp);
    vmg_begin_list(s, "saved");
    for (unsigned i = 0; i < frame.saved_count && i < LENGTH(frame.saved); i++) {
        vmg_json_open(s, NULL, "[");
        vmg_json_number(s, NULL, frame.saved[i].number);
        vmg_json_word(s, NULL, frame.saved[i].value);
        vmg_json_close(s, "]");
    }
    vmg_end_list(s);
}
