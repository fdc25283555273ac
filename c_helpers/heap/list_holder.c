/* vm where, on the host: an address that is in no frame may be in an object. */
#include "heap/heap.h"

static void show_holder(heap *h, node_id id, long long offset, const char *part) {
    vmg_session *s = h->s;
    const node *object = &h->nodes[id];
    if (part)
        vmg_say(s, "%lld bytes into the %s of ", offset, part);
    else if (offset)
        vmg_say(s, "%lld bytes %s ", offset < 0 ? -offset : offset, offset < 0 ? "before" : "into");
    if (object->flags & VMG_OBJECT_IS_FREE) {
        vmg_line(s, "the free block at 0x%llx, of %llu bytes", object->address,
                 (vmg_word)object->bytes);
        return;
    }
    vmg_say(s, "the %s at 0x%llx, of %llu bytes: ", vmg_type_of(h, id), object->address,
            (vmg_word)object->bytes);
    vmg_show_node_value(h, id);
    vmg_end_line(s);
}

/* A heap that is damaged elsewhere, or cannot be read at all, is not what was asked about. */
static node_id find_holder(heap *h, vmg_word address, vmg_object_part *part) {
    vmg_session *s = h->s;
    findings *before = xmemdup(&s->found, sizeof *before, sizeof *before);
    bool is_taken = vmg_take_census(h, true);
    node_id id = is_taken ? vmg_node_meant_by(h, address) : NO_NODE;
    if (is_taken && id == NO_NODE)
        id = vmg_node_with_part_at(h, address, part);
    bool is_doubtful =
        s->refused || h->is_damaged || h->doubts & VMG_HEAP_LACKS_OBJECTS || vmg_has_faults(h);
    s->found = *before;
    s->refused = false;
    if (id == NO_NODE && is_doubtful)
        vmg_note(s, "it may be in an object that could not be found; `vm heap` says why");
    free(before);
    return id;
}

static void json_holder(heap *h, node_id id, long long offset, const char *part) {
    vmg_json_open(h->s, "object", "{");
    vmg_json_node(h, id);
    vmg_json_number(h->s, "offset", offset);
    vmg_json_string(h->s, "part", part);
    vmg_json_bool(h->s, "free", h->nodes[id].flags & VMG_OBJECT_IS_FREE);
    vmg_json_close(h->s, "}");
}

void vmg_list_holder(vmg_session *s) {
    heap *h = s->heap;
    vmg_word address = s->request->word & s->word_mask;
    found_owner o;
    vmg_object_part part = {0};
    vmg_find_owner(s, address, &o);
    if (s->refused)
        return;
    bool is_placed = o.is_label || o.in_frame || o.in_register;
    if (o.in_engine || is_placed || vmg_json(s))
        vmg_list_found_owner(s, address, &o);
    node_id id = is_placed || !vmg_select_requested_engine(s, false)
                     ? NO_NODE
                     : find_holder(h, address, &part);
    bool is_inside = id != NO_NODE && vmg_node_holding(h, address, true) == id;
    vmg_word start = is_inside ? h->nodes[id].address : part.name ? part.address : address;
    if (id != NO_NODE)
        (vmg_json(s) ? json_holder : show_holder)(h, id, (long long)(address - start), part.name);
    else if (!o.in_engine && !is_placed && !vmg_json(s))
        vmg_list_found_owner(s, address, &o);
}
