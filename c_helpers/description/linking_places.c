/* Joins each place to its operations and its named steps. */
#include "description/description.h"

static bool is_operation(const item *each) {
    return each->kind == VMG_ITEM_PART && each->role == VMG_PART_OPERATION;
}

static bool is_step(const item *each) {
    return each->kind == VMG_ITEM_PART && each->role == VMG_PART_LET;
}

/* Whether what it keeps in its place is something else, such as a size. */
static bool has_no_place(const item *each) {
    switch (each->kind) {
    case VMG_ITEM_DECODER:
    case VMG_ITEM_CONSTANTS:
    case VMG_ITEM_ZONE:
    case VMG_ITEM_STACK:
    case VMG_ITEM_FRAME:
    case VMG_ITEM_RECORD:
    case VMG_ITEM_SLOTS:
    case VMG_ITEM_TAG:
    case VMG_ITEM_PRINTER:
    case VMG_ITEM_VALUES:
    case VMG_ITEM_VALUE_KIND:
    case VMG_ITEM_OBJECT:
    case VMG_ITEM_ROWS:
    case VMG_ITEM_OPCODE:
        return true;
    default:
        return false;
    }
}

static void mark_computed(place *where) {
    if (where->origin <= VMG_ORIGIN_MACHINE && !where->operation_count)
        return;
    where->steps |= PLACE_IS_COMPUTED;
    where->first_scale = where->scale;
    where->scale = 1;
}

static void attach_operations(vmg_session *s, item *owner) {
    unsigned count = 0;
    while (!is_operation(owner) && is_operation(owner + 1 + count))
        count++;
    if (count && has_no_place(owner)) {
        vmg_mistake(s, owner, "is followed by an operation, but has no place that it could change",
                    NULL);
    } else {
        owner->place.operations = owner + 1;
        owner->place.operation_count = (uint16_t)count;
    }
    mark_computed(&owner->place);
}

static bool lacks_step(vmg_session *s, const item *owner, unsigned step) {
    char complaint[96];
    vmg_text text = VMG_TEXT(complaint);
    vmg_print(&text, "uses step %u of your enum, which no sound VMG_LET %snames", step,
              is_step(owner) ? "above it " : "");
    return vmg_mistake(s, owner, complaint, NULL);
}

/* False, after reporting it, if a step is unknown, or so much is computed that a walk would crawl.
 */
static bool weigh(vmg_session *s, const item *owner, const unsigned *costs, unsigned *cost) {
    *cost = 0;
    for (const item *each = owner; each <= owner + owner->place.operation_count; each++) {
        unsigned step = each->place.origin - (unsigned)VMG_ORIGIN_NAMED;
        if (step < MAX_NAMED_STEPS && !costs[step])
            return lacks_step(s, owner, step);
        *cost += 1 + (step < MAX_NAMED_STEPS ? costs[step] : 0);
    }
    return *cost <= MAX_OPERATIONS ||
           vmg_mistake(s, owner, "takes more than the limit of 256 operations", NULL);
}

void vmg_link_places(vmg_session *s) {
    descriptor *d = s->described;
    unsigned costs[MAX_NAMED_STEPS] = {0};
    unsigned cost;
    for (item *each = d->items; each->kind; each++)
        attach_operations(s, each);
    for (const item *each = d->items; each->kind; each++) {
        if (is_step(each) && costs[each->type]) {
            vmg_mistake(s, each, "has the number of the step", d->steps[each->type]->name);
        } else if (is_step(each) && weigh(s, each, costs, &cost)) {
            costs[each->type] = cost;
            d->steps[each->type] = each;
        }
    }
    for (item *each = d->items; each->kind; each++)
        if (!is_step(each) && !is_operation(each) && !weigh(s, each, costs, &cost))
            each->place = (place){.origin = VMG_ORIGIN_UNKNOWN, .scale = 1};
}
