/* What each term refers to, and the roots. */
#include "census.h"

enum { MOST_HOPS = 8 };

static vmg_word unmarked(const sw_heap *heap, vmg_word word) {
    return heap->is_at_work ? word & ~(vmg_word)SW_MARKS : word;
}

static bool is_live_atom(vmg_reader *r, vmg_word word) {
    sw_census *census = sw_census_of(r->session);
    vmg_word *known =
        &census->atoms[(word >> SW_LOW_BITS) % (sizeof census->atoms / sizeof *census->atoms)];
    sw_atom atom;
    if (*known != word && sw_read_atom(r, word, &atom))
        *known = word;
    return *known == word;
}

static bool suits(unsigned tag, vmg_word type) {
    switch (tag) {
    case SW_COMPOUND:
        return type >= SW_KINDS;
    case SW_FLOAT:
        return type == SW_IS_FLOAT;
    case SW_INTEGER:
        return type == SW_IS_INTEGER || type == SW_IS_RATIONAL;
    default:
        return type == SW_IS_STRING;
    }
}

static bool leads_back(vmg_reader *r, const sw_heap *heap, vmg_word cell) {
    vmg_word at = cell;
    for (unsigned hops = 0; hops < MOST_HOPS; hops++) {
        vmg_word word = vmg_get_word(r, at);
        at = sw_target(&heap->engine, word);
        if ((word & SW_LOW_MASK) != (SW_ON_GLOBAL | SW_REFERENCE) ||
            at < heap->engine.global.base || at >= heap->engine.global.top)
            return false;
        if (at == cell)
            return true;
    }
    return false;
}

#define SUSPECT(...) (*how & VMG_REFERENCE_IS_GUESS ? 0 : (vmg_heap_suspect(s, __VA_ARGS__), 0))

/* The object that a word keeps, or 0. A reference to a compound's argument keeps only what that
 * holds: the collector drops the rest of the compound. */
static vmg_word kept_by(vmg_reader *r, const sw_heap *heap, vmg_word word, unsigned *how) {
    vmg_session *s = r->session;
    const sw_engine *engine = &heap->engine;
    for (unsigned hops = 0; !r->failed; hops++) {
        word = unmarked(heap, word);
        unsigned tag = word & SW_TAG_MASK;
        vmg_word address = sw_target(engine, word);
        vmg_object found;
        if (!sw_has_form_of_term(word))
            return hops ? SUSPECT("refers to a cell that has 0x%llx, which is no term", word)
                        : SUSPECT("has 0x%llx, which is no term", word);
        if (tag == SW_ATOM && !hops && !is_live_atom(r, word))
            return SUSPECT("has the atom 0x%llx, which was freed, or never made", word);
        if (!(word & SW_ON_GLOBAL))
            return 0;
        if (address < engine->global.base || address >= engine->global.top)
            return SUSPECT("points to 0x%llx, %s", address,
                           address - engine->global.base < engine->global.end - engine->global.base
                               ? "above the top of the global stack"
                               : "outside the global stack");
        bool is_object = vmg_heap_find(s, address, &found);
        if (tag != SW_REFERENCE && tag != SW_ATTRIBUTED)
            return !is_object || suits(tag, found.type)
                       ? address
                       : SUSPECT("has the tag of another kind of term than is at 0x%llx", address);
        if (is_object && (found.type <= SW_IS_ATTRIBUTED || found.type == SW_IS_DAMAGE)) {
            *how |= found.type == SW_IS_CELL ? VMG_REFERENCE_IS_TO_BOX : 0;
            return address;
        }
        if (hops == MOST_HOPS) {
            *how |= VMG_REFERENCE_IS_INTERIOR;
            return address;
        }
        word = vmg_get_word(r, address);
    }
    return 0;
}

static bool refer_from_cell(vmg_reader *r, const sw_heap *heap, vmg_word cell) {
    vmg_word word = vmg_get_word(r, cell);
    unsigned how = 0;
    if ((word & SW_TAG_MASK) == SW_REFERENCE && leads_back(r, heap, cell)) {
        vmg_heap_suspect(r->session, "is in a loop of references");
        return vmg_heap_refer(r->session, 0, 0);
    }
    vmg_word address = kept_by(r, heap, word, &how);
    return vmg_heap_refer(r->session, address, how);
}

static void name_by_dict_key(vmg_reader *r, vmg_word cell) {
    char name[96];
    vmg_text text = VMG_TEXT(name);
    vmg_slot key = {.type = VMG_TYPE_VALUE, .word = vmg_get_word(r, cell)};
    if (key.word & SW_ON_GLOBAL)
        vmg_heap_name(r->session, "<a value>");
    else
        vmg_heap_name_key(r->session, &key,
                          sw_print_text(r, &text, key.word) && !text.cut ? name : NULL, true);
}

/* As in `vm print`, where a list's [2] is its second element and not its tail. */
static void name_argument(vmg_reader *r, const vmg_object *object, vmg_word index) {
    vmg_session *s = r->session;
    sw_functor functor = {0};
    sw_read_functor(r, object->type, &functor);
    if (object->type == sw_number(s, SW_LIST))
        vmg_heap_name(s, "%s", index == 1 ? "[1]" : VMG_STEP_TO_TAIL);
    else if (functor.name != sw_number(s, SW_DICT) || functor.arity % 2 == 0)
        vmg_heap_name(s, "[%llu]", index);
    else if (index % 2 || (index + 1) * SW_WORD >= object->bytes)
        vmg_heap_name(s, "%s", index == 1 ? ".tag" : "<a key>");
    else
        name_by_dict_key(r, object->address + (index + 1) * SW_WORD);
}

static void refer_from_compound(vmg_reader *r, const sw_heap *heap, const vmg_object *object) {
    vmg_word arity, present = object->bytes / SW_WORD - 1;
    if (sw_arity_of(r, object->type, &arity) && arity != present)
        vmg_heap_fault(r->session, "has room for only %llu of its arguments", present);
    for (vmg_word i = 1; i <= present && !r->failed; i++)
        if (refer_from_cell(r, heap, object->address + i * SW_WORD))
            name_argument(r, object, i);
}

void sw_refer_from(vmg_session *s, const vmg_object *object) {
    vmg_reader r = vmg_reading(s, "a term");
    const sw_heap *heap = sw_heap_at(s, object->address);
    if (!heap)
        return;
    if (object->type >= SW_KINDS)
        refer_from_compound(&r, heap, object);
    else if (object->type == SW_IS_DAMAGE)
        vmg_heap_fault(s, "begins with 0x%llx, which is no term, functor or matching header",
                       vmg_get_word(&r, object->address));
    else if (object->type == SW_IS_CELL && refer_from_cell(&r, heap, object->address))
        vmg_heap_name(s, "<its value>");
    else if (object->type == SW_IS_ATTRIBUTED &&
             refer_from_cell(&r, heap, object->address + SW_WORD))
        vmg_heap_name(s, "<its attributes>");
}

/* The object that a term is, past every reference. */
static vmg_word object_meant_by(vmg_reader *r, const sw_heap *heap, sw_term term) {
    vmg_object found;
    if (!sw_dereference(r, &heap->engine, &term))
        return 0;
    if (term.word & SW_ON_GLOBAL && (term.word & SW_TAG_MASK) != SW_ATTRIBUTED)
        return sw_target(&heap->engine, term.word);
    return vmg_heap_find(r->session, term.cell, &found) ? term.cell : 0;
}

vmg_word sw_follow(vmg_session *s, const vmg_slot *slot, unsigned *how) {
    vmg_reader r = vmg_reading(s, "a term");
    const sw_heap *heap = sw_selected_heap(s);
    vmg_object found;
    sw_term term;
    if (!heap || !sw_term_of(&r, slot, &term))
        return 0;
    if (!sw_census_of(s)->is_tracing)
        return object_meant_by(&r, heap, term);
    *how |= heap->is_at_work ? VMG_REFERENCE_MAY_BE_HALF_WRITTEN : 0;
    /* The trail's old values have cells of their own. */
    if (term.cell < heap->engine.global.top && vmg_heap_find(s, term.cell, &found)) {
        *how |= found.type == SW_IS_CELL ? VMG_REFERENCE_IS_TO_BOX : 0;
        return term.cell;
    }
    unsigned judged = *how | (*how & VMG_REFERENCE_IS_WEAK ? VMG_REFERENCE_IS_GUESS : 0);
    vmg_word address = kept_by(&r, heap, term.word, &judged);
    *how |= judged & ~(unsigned)VMG_REFERENCE_IS_GUESS;
    return address;
}

static void refer_to_global_variables(vmg_session *s, const sw_heap *heap, long long number) {
    vmg_reader r = vmg_reading(s, "the global variables");
    vmg_word table = vmg_get_word(&r, heap->engine.address + sw_number(s, SW_VARIABLES));
    for (sw_table each = sw_table_at(&r, table); sw_next_entry(&r, &each);) {
        char name[96];
        vmg_text text = VMG_TEXT(name);
        if (!vmg_heap_refer_to_slot(s, &(vmg_slot){.type = VMG_TYPE_VALUE, .word = each.value}, 0))
            continue;
        sw_print_text(&r, &text, each.key);
        vmg_mark_cut(&text);
        vmg_heap_name(s, "%s", name);
        vmg_heap_explain(s, "a global variable");
        if (sw_census_of(s)->heap_count > 1)
            vmg_heap_explain(s, ", in engine %lld", number);
    }
}

void sw_refer_from_roots(vmg_session *s) {
    sw_census_of(s)->is_tracing = true;
    for (long long number = 0; vmg_heap_select_engine(s, number); number++) {
        const sw_heap *heap = sw_selected_heap(s);
        if (heap) {
            sw_begin_holds(s);
            vmg_heap_refer_from_engine(s);
            refer_to_global_variables(s, heap, number);
        }
    }
    sw_census_of(s)->is_tracing = false;
}

/* No built-in leaves, in a term that was whole, a pointer out of the stack or a freed atom. */
static bool has_lasting_fault(vmg_session *s, const sw_heap *heap, const vmg_object *object) {
    vmg_reader r = vmg_reading(s, "a term");
    const sw_zone *global = &heap->engine.global;
    vmg_word end = object->address + object->bytes;
    for (vmg_word at = object->address + SW_WORD;
         object->type >= SW_KINDS && end <= heap->newest_mark && at < end && !r.failed;
         at += SW_WORD) {
        vmg_word word = vmg_get_word(&r, at);
        if (!sw_has_form_of_term(word))
            continue;
        if (word & SW_ON_GLOBAL
                ? sw_target(&heap->engine, word) - global->base >= global->end - global->base
                : (word & SW_TAG_MASK) == SW_ATOM && !is_live_atom(&r, word))
            return true;
    }
    return false;
}

bool sw_is_changing(vmg_session *s, const vmg_object *object) {
    const sw_heap *heap = sw_heap_at(s, object->address);
    return heap && heap->is_at_work && !has_lasting_fault(s, heap, object);
}
