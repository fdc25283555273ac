/* The references in a block, named as `vm print` numbers its fields. */
#include "census.h"

enum { WORDS_AT_ONCE = 256, MOST_WILD_MENTIONS = 4 };
enum { EPHEMERON_DATA = 1, FIRST_KEY };
enum { IS_LIST = 1, IS_NO_LIST };
#define PAIR_TYPE ((vmg_word)2 << 8)

static bool is_pair_at(vmg_session *s, vmg_word value) {
    vmg_object found;
    vmg_reader probe = vmg_probing(s);
    if (value & 1)
        return false;
    if (vmg_heap_find(s, value, &found))
        return found.type == PAIR_TYPE;
    return (vmg_get_word(&probe, value - OCAML_WORD) & ~(vmg_word)OCAML_COLOUR) ==
           2 << OCAML_SIZE_SHIFT;
}

/* As `vm print` decides it. Verdicts are kept for a sample of the cells, or to name each cell of a
 * long list would cost thousands of steps. */
static bool is_rest_of_list(vmg_session *s, ocaml_census *c, vmg_word tail) {
    vmg_reader probe = vmg_probing(s);
    vmg_word verdict = is_pair_at(s, tail) ? 0 : IS_NO_LIST, cells = 0;
    for (vmg_word cell = tail; !verdict; cells++) {
        verdict = cell == 1 || cells == OCAML_MOST_CELLS_AHEAD ? IS_LIST
                  : is_pair_at(s, cell)                        ? ocaml_get(&c->list_verdicts, cell)
                                                               : IS_NO_LIST;
        cell = verdict ? 0 : ocaml_field(&probe, cell, 1);
    }
    for (vmg_word cell = tail, i = 1; i < cells; i++, cell = ocaml_field(&probe, cell, 1))
        if (i % 32 == 0)
            ocaml_put(s, &c->list_verdicts, cell, verdict);
    return verdict == IS_LIST;
}

static void name_field(vmg_session *s, ocaml_census *c, const vmg_object *object, vmg_word index,
                       vmg_word value) {
    if (object->type == OCAML_EPHEMERON_TYPE && index == EPHEMERON_DATA)
        vmg_heap_name(s, "<data>");
    else if (object->type == OCAML_EPHEMERON_TYPE)
        vmg_heap_name(s, "<key %llu>", index - FIRST_KEY);
    else if (ocaml_tag_in(object->type) == OCAML_OBJECT_TAG && !index)
        vmg_heap_name(s, "<methods>");
    else if (object->type == PAIR_TYPE && index == 1 && is_rest_of_list(s, c, value))
        vmg_heap_name(s, VMG_STEP_TO_TAIL);
    else
        vmg_heap_name(s, "[%llu]", index);
}

/* An ephemeron's data lives only while all its keys do. A copy's first field is set last. */
static unsigned strength_of(const vmg_object *object, vmg_word index, bool is_copy) {
    if (object->type == OCAML_EPHEMERON_TYPE)
        return index == EPHEMERON_DATA ? VMG_REFERENCE_IS_GUESS : VMG_REFERENCE_IS_WEAK;
    return is_copy && !index ? VMG_REFERENCE_IS_GUESS : 0;
}

/* It may be a pointer whose chunk has gone, or a library's handle, of which there may be many. */
static unsigned mention_if_wild(vmg_session *s, ocaml_census *c, vmg_word field, vmg_word value) {
    ocaml_map *mentioned = &c->wild_fields;
    if (!vmg_heap_is_checking(s) || !ocaml_is_settled(c) ||
        (mentioned->count == MOST_WILD_MENTIONS && !ocaml_get(mentioned, field)) ||
        !ocaml_is_wild(s, value))
        return 0;
    ocaml_put(s, mentioned, field, true);
    vmg_heap_suspect(s, "points to 0x%llx, where there is no memory, as OCaml 4 allows", value);
    return VMG_REFERENCE_MAY_BE_MEANT;
}

static void refer_from_field(vmg_session *s, ocaml_census *c, const vmg_object *object,
                             vmg_word index, vmg_word value, unsigned how) {
    vmg_word target = ocaml_object_meant_by(s, c, value, &how);
    vmg_word field = object->address + index * OCAML_WORD;
    ocaml_note_as_stored(c, target);
    bool is_old = !(object->flags & (OCAML_IS_YOUNG | VMG_OBJECT_IS_STATIC));
    if (c->knows_remembered && is_old && !how && ocaml_is_young(c, target) &&
        !ocaml_get(&c->remembered, field)) {
        vmg_heap_suspect(s,
                         "points from old to young, to 0x%llx, and is not in the remembered set: "
                         "it was written without caml_modify or caml_initialize",
                         value);
        if (c->work & (OCAML_IS_IN_BARRIER | OCAML_MARKS_OR_SWEEPS))
            how |= VMG_REFERENCE_MAY_BE_HALF_WRITTEN;
    }
    if (!target && !how)
        how = mention_if_wild(s, c, field, value);
    if (vmg_heap_refer(s, target, how))
        name_field(s, c, object, index, value);
}

/* A copy's fields are filled in later, from the original, which has lost only its first. */
static void refer_from_fields(vmg_reader *r, ocaml_census *c, const vmg_object *object,
                              vmg_word original, vmg_word first) {
    vmg_word words[WORDS_AT_ONCE], size = object->bytes / OCAML_WORD - 1;
    vmg_word fields = original ? original : object->address;
    for (; first < size; first += WORDS_AT_ONCE) {
        size_t count = size - first < WORDS_AT_ONCE ? size - first : WORDS_AT_ONCE;
        if (!vmg_get_words(r, fields + first * OCAML_WORD, words, count))
            return;
        if (original && !first)
            words[0] = vmg_get_word(r, object->address);
        for (size_t i = 0; i < count; i++)
            if (!(words[i] & 1))
                refer_from_field(r->session, c, object, first + i, words[i],
                                 strength_of(object, first + i, original));
    }
}

static void refer_from_closure(vmg_reader *r, ocaml_census *c, const vmg_object *closure,
                               vmg_word original) {
    vmg_word info = ocaml_field(r, original ? original : closure->address, 1);
    vmg_word first = info << 8 >> 9;
    if (info & 1 && first >= 2 && first < closure->bytes / OCAML_WORD)
        refer_from_fields(r, c, closure, original, first);
    else if (ocaml_is_settled(c) && !r->failed)
        vmg_heap_fault(r->session, "has 0x%llx where it should say where its variables start",
                       info);
}

/* The stack of one that the collector has given up holds what has been freed. */
static void refer_from_continuation(vmg_reader *r, const vmg_object *object) {
    vmg_engine engine;
    if (!(object->flags & VMG_OBJECT_IS_DOOMED) && object->bytes == 3 * OCAML_WORD &&
        ocaml_continuation_as_engine(r, object->address, &engine))
        vmg_heap_refer_from_context(r->session, &engine);
}

static void report_bad_header(vmg_reader *r, const vmg_object *object) {
    vmg_word at = object->address - OCAML_WORD;
    vmg_heap_fault(r->session,
                   "has the bad header 0x%llx: see what `vm where 0x%llx` says lies before it",
                   vmg_get_word(r, at), at - OCAML_WORD);
}

void ocaml_refer_from_block(vmg_session *s, const vmg_object *object) {
    ocaml_census *c = ocaml_census_of(s);
    vmg_reader r = vmg_reading(s, ocaml_is_settled(c) ? "a block" : NULL);
    vmg_word original = ocaml_get(&c->originals, object->address);
    unsigned tag = ocaml_tag_in(object->type);
    if (tag >= OCAML_CLOSURE_TAG && ocaml_is_settled(c) && vmg_heap_is_checking(s))
        ocaml_check_contents(s, object);
    if (tag == OCAML_DAMAGED_TYPE)
        report_bad_header(&r, object);
    else if (tag == OCAML_CLOSURE_TAG)
        refer_from_closure(&r, c, object, original);
    else if (tag == OCAML_CONTINUATION_TAG && ocaml_has_domains(s))
        refer_from_continuation(&r, object);
    else if (object->type == OCAML_EPHEMERON_TYPE)
        refer_from_fields(&r, c, object, 0, EPHEMERON_DATA);
    else if (tag < OCAML_ABSTRACT_TAG)
        refer_from_fields(&r, c, object, original, 0);
}
