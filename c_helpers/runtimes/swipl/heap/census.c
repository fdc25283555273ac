/* The decoder of SWI-Prolog's heap. */
#include "census.h"

static void name_term_type(vmg_session *s, vmg_word type, vmg_text *name) {
    static const char *const kinds[SW_KINDS] = {
        "variable", "attributed variable", "float", "big integer", "rational", "string",
        "<damaged>"};
    vmg_reader r = vmg_reading(s, "a functor");
    sw_functor functor;
    if (type < SW_KINDS)
        vmg_print(name, "%s", kinds[type]);
    else if (sw_read_functor(&r, type, &functor) && functor.name == sw_number(s, SW_DICT))
        vmg_print(name, "dict");
    else
        sw_print_functor(&r, name, type);
}

static void term_value_of(vmg_session *s, const vmg_object *object, vmg_slot *slot) {
    static const unsigned char tags[SW_KINDS] = {SW_REFERENCE, SW_REFERENCE, SW_FLOAT,
                                                 SW_INTEGER,   SW_INTEGER,   SW_STRING};
    const sw_heap *heap = sw_heap_at(s, object->address);
    if (!heap || object->type == SW_IS_DAMAGE) {
        slot->missing = "no value";
        return;
    }
    slot->type = VMG_TYPE_DECODED + SW_TYPE_TERM_OF_ENGINE;
    slot->word = (object->address - heap->engine.origin) << 5 | SW_ON_GLOBAL |
                 (object->type < SW_KINDS ? tags[object->type] : SW_COMPOUND);
    slot->where_high = (vmg_location){VMG_IN_CONSTANT, 0, 0, heap->engine.address};
}

/* The scan has found them all. */
static bool discover_no_term(vmg_session *s, vmg_word address, vmg_object *object) {
    (void)s, (void)address, (void)object;
    return false;
}

static const vmg_heap_decoder heap_decoder = {
    .size = sizeof(vmg_heap_decoder),
    .objects = sw_add_objects,
    .discover = discover_no_term,
    .references = sw_refer_from,
    .roots = sw_refer_from_roots,
    .follow = sw_follow,
    .type_name = name_term_type,
    .value = term_value_of,
    .is_changing = sw_is_changing,
    .hold = sw_hold,
};

VMG_HEAP_DECODER("swipl", heap_decoder);
