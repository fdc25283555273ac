/* What a decoder says of references. The first time they become edges; later they get names. */
#include <stdarg.h>

#include "heap/heap.h"

enum { UNJUDGED = VMG_REFERENCE_IS_WEAK | VMG_REFERENCE_IS_GUESS };

static void mark_fault(heap *h) {
    h->has_marked_fault = true;
    if (h->holder == FROM_ROOT)
        h->roots_have_fault = true;
    else if (h->holder != NO_NODE)
        h->nodes[h->holder].marks |= HAS_FAULT;
}

static node_id find_unlisted(heap *h, vmg_word address, unsigned how) {
    node_id id = how & VMG_REFERENCE_IS_INTERIOR ? vmg_node_holding(h, address, false) : NO_NODE;
    vmg_object found = {.address = address};
    if (id != NO_NODE || h->listening || how & UNJUDGED ||
        !h->decoder.discover(h->s, address, &found))
        return id;
    id = found.address == address ? NO_NODE : vmg_node_at(h, found.address);
    return id == NO_NODE ? vmg_add_node(h, &found) : id;
}

static bool dangles(const heap *h, node_id target, unsigned how) {
    unsigned excuses = VMG_HEAP_IS_UNSETTLED | (target == NO_NODE ? VMG_HEAP_LACKS_OBJECTS : 0);
    return !(how & UNJUDGED) && !(h->doubts & excuses);
}

static void describe_dangling(heap *h, reference *r) {
    vmg_text text = VMG_TEXT(r->fault);
    node_id around = vmg_node_holding(h, r->address, true);
    vmg_word ignored;
    vmg_print(&text, "points to 0x%llx, ", r->address);
    if (around != NO_NODE && h->nodes[around].flags & VMG_OBJECT_IS_FREE)
        vmg_add(&text, "which is free memory");
    else if (around != NO_NODE)
        vmg_print(&text, "into the middle of the %s at 0x%llx", vmg_type_of(h, around),
                  h->nodes[around].address);
    else if (vmg_read_unsigned(h->s, r->address, 1, &ignored))
        vmg_add(&text, "where there is no object: it was freed, or never allocated");
    else
        vmg_add(&text, "which is not allocated, or cannot be read");
}

static void deliver(heap *h) {
    if (h->is_pending)
        h->listening->hear(h, &h->pending, h->listening->context);
    h->is_pending = false;
}

static bool offer(heap *h, vmg_word address, node_id target, unsigned how, bool is_of_object) {
    reference *r = &h->pending;
    deliver(h);
    r->address = address;
    bool is_confirmed = target != NO_NODE && h->nodes[target].marks & GUESSES_ARE_RIGHT;
    r->how = is_confirmed ? how & ~(unsigned)VMG_REFERENCE_IS_GUESS : how;
    r->is_of_object = is_of_object;
    r->name[0] = r->explanation[0] = r->fault[0] = '\0';
    bool is_missing = target == NO_NODE || h->nodes[target].flags & VMG_OBJECT_IS_FREE;
    r->target = is_missing ? NO_NODE : target;
    if (h->is_suspected)
        COPY(r->fault, h->suspicion);
    else if (address && is_missing && h->is_checking && dangles(h, target, how))
        describe_dangling(h, r);
    h->is_suspected = false;
    h->is_pending = (!is_missing || *r->fault) && h->listening->wants(h, r, h->listening->context);
    return h->is_pending;
}

static void note_guess(heap *h, node_id target, unsigned how) {
    PUSH(h->guesses) = target << 1 | !(how & (VMG_REFERENCE_IS_BORROWED | VMG_REFERENCE_IS_WEAK));
}

static void add_edge(heap *h, node_id target, unsigned how) {
    node *object = &h->nodes[target];
    uint32_t edge = target << EDGE_SHIFT | (how & EDGE_FLAGS);
    if (object->flags & VMG_OBJECT_IS_COUNTED && !(how & (UNJUDGED | VMG_REFERENCE_IS_BORROWED)))
        object->surplus -= object->surplus > INT32_MIN;
    else if (object->flags & VMG_OBJECT_IS_COUNTED && how & VMG_REFERENCE_IS_GUESS)
        note_guess(h, target, how);
    if (how & VMG_REFERENCE_IS_GUESS && h->holder != FROM_ROOT)
        h->nodes[h->holder].marks |= HAS_GUESS;
    if (h->edges.count == MAX_EDGES || h->roots.count == MAX_EDGES)
        vmg_refuse(h->s, "The heap has more than the limit of %u references.", MAX_EDGES);
    else if (h->holder == FROM_ROOT)
        PUSH(h->roots) = edge;
    else
        PUSH(h->edges) = edge;
}

bool vmg_heap_refer(vmg_session *s, vmg_word address, unsigned how) {
    heap *h = s->heap;
    node_id target = address ? vmg_node_at(h, address) : NO_NODE;
    if (address && target == NO_NODE)
        target = find_unlisted(h, address, how);
    if (h->listening)
        return vmg_goes_on(h) && offer(h, address, target, how, false);
    if (target != NO_NODE && !(h->nodes[target].flags & VMG_OBJECT_IS_FREE))
        add_edge(h, target, how);
    else if (address && dangles(h, target, how))
        mark_fault(h);
    vmg_goes_on(h);
    return false;
}

bool vmg_heap_refer_to_slot(vmg_session *s, const vmg_slot *slot, unsigned how) {
    how |= slot->flags & VMG_SLOT_IS_GUESS ? VMG_REFERENCE_IS_GUESS : 0;
    vmg_word address =
        slot->missing || !vmg_is_value(slot) ? 0 : s->heap->decoder.follow(s, slot, &how);
    return vmg_heap_refer(s, address, how);
}

static void append_to(char *buffer, size_t size, const char *format, va_list arguments) {
    vmg_text text = {buffer, vmg_length(buffer), size, false};
    vmg_print_list(&text, format, arguments);
    vmg_mark_cut(&text);
}

#define APPEND_ARGUMENTS(array)                                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        append_to(array, sizeof(array), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

void vmg_heap_name(vmg_session *s, const char *format, ...) {
    APPEND_ARGUMENTS(s->heap->pending.name);
}

void vmg_heap_explain(vmg_session *s, const char *format, ...) {
    APPEND_ARGUMENTS(s->heap->pending.explanation);
}

void vmg_heap_name_key(vmg_session *s, const vmg_slot *key, const char *text, bool as_member) {
    char step[sizeof s->heap->pending.name / 2];
    vmg_text written = VMG_TEXT(step);
    vmg_child child = {.kind = text ? VMG_CHILD_TEXT_KEY : VMG_CHILD_OTHER_KEY,
                       .flags = as_member ? VMG_CHILD_IS_MEMBER : 0};
    if (text)
        COPY(child.value.name, text);
    else
        child.key = *key;
    vmg_print_step(s, &written, &child);
    vmg_heap_name(s, "%s", step);
}

static bool note_fault(heap *h) {
    if (!h->listening)
        mark_fault(h);
    h->suspicion[0] = '\0';
    return h->is_suspected = h->listening != NULL;
}

void vmg_heap_suspect(vmg_session *s, const char *format, ...) {
    if (note_fault(s->heap))
        APPEND_ARGUMENTS(s->heap->suspicion);
}

void vmg_heap_fault(vmg_session *s, const char *format, ...) {
    heap *h = s->heap;
    if (h->holder < h->count && h->nodes[h->holder].flags & VMG_OBJECT_STAYS_WHOLE)
        h->nodes[h->holder].marks |= IS_BROKEN;
    if (!note_fault(h))
        return;
    APPEND_ARGUMENTS(h->suspicion);
    offer(h, 0, NO_NODE, 0, true);
}

void vmg_heap_doubt(vmg_session *s, unsigned doubts, const char *format, ...) {
    char note[sizeof s->found.notes->message] = "";
    APPEND_ARGUMENTS(note);
    s->heap->doubts |= doubts;
    vmg_note(s, "%s", note);
}

bool vmg_heap_is_checking(const vmg_session *s) {
    return s->heap->is_checking;
}

void *vmg_heap_state(vmg_session *s, size_t size) {
    if (!s->heap->decoder_state)
        s->heap->decoder_state = xcalloc(1, size);
    return s->heap->decoder_state;
}

static void visit(heap *h, node_id holder) {
    h->holder = holder;
    if (holder == FROM_ROOT) {
        h->decoder.roots(h->s);
        vmg_select_requested_engine(h->s, false);
    } else if (!(h->nodes[holder].flags & VMG_OBJECT_IS_FREE)) {
        vmg_object object = vmg_object_of(h, holder);
        h->decoder.references(h->s, &object);
    }
    h->holder = NO_NODE;
}

void vmg_trace_heap(heap *h) {
    h->work = "Following references";
    visit(h, FROM_ROOT);
    for (node_id id = 0; id < h->count && vmg_goes_on(h); id++) {
        h->nodes[id].first_edge = (uint32_t)h->edges.count;
        visit(h, id);
    }
}

void vmg_listen(heap *h, node_id holder, const listener *to) {
    h->listening = to;
    h->is_suspected = false;
    visit(h, holder);
    deliver(h);
    h->listening = NULL;
}
