/* An object in a listing, and what every listing of a heap ends with. */
#include "heap/heap.h"

enum { VALUE_WIDTH = 72, VALUE_SIZE = 512, BYTES_COLUMN = 18 };

void vmg_print_node(heap *h, vmg_text *text, node_id id) {
    vmg_print(text, "the %s at 0x%llx", vmg_type_of(h, id), h->nodes[id].address);
}

/* Garbage may hold what has been freed, which is no damage. */
static void print_value(heap *h, vmg_text *text, node_id id) {
    vmg_session *s = h->s;
    vmg_object object = vmg_object_of(h, id);
    vmg_slot slot = {.where = {.size = s->word_size}};
    unsigned is_dead = !h->parents || h->parents[id] == UNREACHED;
    if (object.flags & VMG_OBJECT_IS_FREE)
        return;
    s->found.quiet += is_dead;
    s->found.probing += is_dead;
    h->decoder.value(s, &object, &slot);
    if (!slot.missing)
        vmg_print_slot(s, text, &slot);
    s->found.quiet -= is_dead;
    s->found.probing -= is_dead;
}

void vmg_json_node(heap *h, node_id id) {
    char value[VALUE_SIZE];
    vmg_text text = VMG_TEXT(value);
    print_value(h, &text, id);
    vmg_json_address(h->s, "address", h->nodes[id].address);
    vmg_json_string(h->s, "type", vmg_type_of(h, id));
    vmg_json_count(h->s, "bytes", h->nodes[id].bytes);
    vmg_json_string(h->s, "value", value);
    if (h->parents)
        vmg_json_bool(h->s, "live", h->parents[id] != UNREACHED);
    if (h->nodes[id].marks & IS_GARBAGE_BY_GUESS)
        vmg_json_bool(h->s, "garbage_is_guess", true);
}

void vmg_show_node_heading(heap *h, const char *last) {
    vmg_put(h->s, "Address");
    vmg_pad_to(h->s, BYTES_COLUMN);
    vmg_line(h->s, "     Bytes  %s", last);
}

void vmg_show_node(heap *h, node_id id) {
    char address[24];
    vmg_text text = VMG_TEXT(address);
    vmg_print(&text, "0x%llx", h->nodes[id].address);
    vmg_show_styled(h->s, VMG_STYLE_ADDRESS, address);
    vmg_pad_to(h->s, BYTES_COLUMN);
    vmg_say(h->s, "%10llu  ", (vmg_word)h->nodes[id].bytes);
}

void vmg_show_node_value(heap *h, node_id id) {
    char value[VALUE_SIZE];
    vmg_text text = vmg_text_over(value, vmg_wants(h->s, VMG_FULL) ? VALUE_SIZE : VALUE_WIDTH);
    print_value(h, &text, id);
    vmg_show(h->s, *value ? value : vmg_type_of(h, id));
    if (h->parents && h->parents[id] == UNREACHED)
        vmg_put(h->s, !vmg_knows_garbage(h)                      ? "   [not reached]"
                      : h->nodes[id].marks & IS_GARBAGE_BY_GUESS ? "   [garbage, a guess]"
                                                                 : "   [garbage]");
}

void vmg_list_completeness(heap *h) {
    vmg_session *s = h->s;
    bool has_faults = !h->is_checking && vmg_has_faults(h);
    bool is_complete =
        !h->is_damaged && !(h->doubts & ~(unsigned)VMG_HEAP_LACKS_ROOTS) && !has_faults;
    if (has_faults)
        vmg_note(s, "some objects or references are damaged, or halfway through a change: "
                    "`vm check -heap` says which");
    if (vmg_json(s))
        vmg_json_bool(s, "complete", is_complete);
    else if (!is_complete)
        vmg_line(s, "The census is incomplete.");
}
