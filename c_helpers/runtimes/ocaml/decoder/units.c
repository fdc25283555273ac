/* The globals: a block for each compilation unit, whose fields are its top-level values. Their
 * names are gone, but for those of functions, which symbols keep. */
#include "ocaml.h"

#define UNSET 1ULL

enum { MOST_SYMBOLS = 1 << 20 };
enum { NEXT_SYMBOL };
enum { SIZE, PROGRESS, NEXT_FUNCTION };

typedef enum progress { PERHAPS_UNFINISHED, NOT_STARTED, FINISHED } progress;

static bool search(vmg_session *s, const char *fragment, vmg_word index, vmg_symbol *symbol) {
    if (index == MOST_SYMBOLS)
        return vmg_problem(s, 0, "the search ends at the limit of %d symbols", MOST_SYMBOLS);
    return vmg_symbol_search(s, fragment, (unsigned)index, symbol);
}

static vmg_word block_of(vmg_session *s, const ocaml_symbol *parts) {
    char name[sizeof parts->unit + 4];
    vmg_text text = VMG_TEXT(name);
    vmg_word block;
    vmg_print(&text, "caml%s", parts->unit);
    return vmg_symbol_named(s, name, &block) ? block : 0;
}

bool ocaml_globals(vmg_session *s, const vmg_frame *frame, unsigned level, vmg_slot *scope) {
    (void)s;
    (void)frame;
    scope->type = OCAML_TYPE_UNITS;
    return level == 0;
}

bool ocaml_next_unit(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    vmg_text name = VMG_TEXT(child->value.name);
    vmg_symbol symbol;
    ocaml_symbol parts;
    while (!child->value.word) {
        if (!search(s, ocaml_has_domains(s) ? ".entry" : "__entry", cursor->data[NEXT_SYMBOL]++,
                    &symbol))
            return false;
        if (ocaml_split_symbol(symbol.name, &parts) && !*parts.name)
            child->value.word = block_of(s, &parts);
    }
    vmg_print(&name, "%s", parts.unit);
    vmg_mark_cut(&name);
    child->kind = VMG_CHILD_FIELD;
    child->value.type = OCAML_TYPE_UNIT;
    return true;
}

/* Units run in the order of the collector's table, whose rows each lead to a unit's block. */
static progress progress_of(vmg_reader *r, vmg_word block) {
    vmg_word table, count, row;
    if (!vmg_symbol_named(r->session, "caml_globals", &table) ||
        !vmg_symbol_named(r->session, "caml_globals_inited", &count))
        return PERHAPS_UNFINISHED;
    vmg_word finished = vmg_get_word(r, count);
    for (unsigned i = 0; (row = ocaml_field(r, table, i)); i++) {
        if (vmg_get_word(r, row) == block)
            return i < finished ? FINISHED : i > finished ? NOT_STARTED : PERHAPS_UNFINISHED;
        if (!ocaml_may_be_unit(r, OCAML_DATA_SEGMENTS, i))
            break;
    }
    return PERHAPS_UNFINISHED;
}

void ocaml_print_unit(vmg_reader *r, vmg_word address, vmg_text *text) {
    ocaml_block block = ocaml_block_at(r, address);
    if (block.trouble)
        vmg_print(text, "<module at 0x%llx: %s>", address, block.trouble);
    else
        vmg_print(text, "<module of %llu field%s%s>", block.size, block.size == 1 ? "" : "s",
                  progress_of(r, address) == NOT_STARTED ? ", not yet run" : "");
}

static bool is_only_one_so_named(vmg_session *s, const ocaml_symbol *parts) {
    char fragment[sizeof parts->unit + sizeof parts->name + 8];
    vmg_text text = VMG_TEXT(fragment);
    vmg_symbol symbol;
    ocaml_symbol other;
    unsigned count = 0;
    vmg_print(&text, "caml%s%s%s_", parts->unit, ocaml_separator(s), parts->name);
    for (vmg_word i = 0; count < 2 && search(s, fragment, i, &symbol); i++)
        count += ocaml_split_symbol(symbol.name, &other) && vmg_same(other.name, parts->name);
    return count == 1;
}

/* Only a closure with no variables, of a function at this unit's top level, lends its name. */
static bool name_function(vmg_reader *r, vmg_word unit, vmg_slot *field) {
    vmg_session *s = r->session;
    vmg_symbol symbol;
    ocaml_symbol parts;
    ocaml_block closure = field->word & 1 ? (ocaml_block){0} : ocaml_block_at(r, field->word);
    if (closure.trouble || (closure.tag != OCAML_CLOSURE_TAG && closure.tag != OCAML_INFIX_TAG))
        return false;
    ocaml_fields variables = ocaml_fields_of(r, &closure, 0);
    vmg_word code = ocaml_closure_code(r, &closure);
    if (variables.index != variables.end || !vmg_symbol_at(s, code, &symbol) ||
        symbol.address != code || !ocaml_split_symbol(symbol.name, &parts) ||
        block_of(s, &parts) != unit || !is_only_one_so_named(s, &parts))
        return false;
    const char *path = vmg_after(vmg_label_at(s, code)->site.procedure, parts.unit);
    if (!path || *path != '.' || !vmg_same(path + 1, parts.name))
        return false;
    vmg_text name = VMG_TEXT(field->name);
    vmg_print(&name, "%s", parts.name);
    vmg_mark_cut(&name);
    return true;
}

/* A later definition that is no such function may hide the name, and leaves no trace. */
static bool next_function(vmg_reader *r, vmg_children *cursor, vmg_child *child) {
    vmg_word unit = cursor->parent->word;
    while (cursor->data[NEXT_FUNCTION] < cursor->data[SIZE] &&
           ocaml_load_field(r, unit + cursor->data[NEXT_FUNCTION]++ * OCAML_WORD, &child->value)) {
        if (name_function(r, unit, &child->value)) {
            child->kind = VMG_CHILD_FIELD;
            child->value.flags |= VMG_SLOT_IS_GUESS;
            return !r->failed;
        }
    }
    return false;
}

bool ocaml_next_in_unit(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    vmg_reader r = vmg_reading(s, "the fields of a module");
    vmg_word unit = cursor->parent->word, *data = cursor->data;
    if (!cursor->count) {
        ocaml_block block = ocaml_block_at(&r, unit);
        if (block.trouble)
            return vmg_note(s, "the fields of the module at 0x%llx are not known", unit);
        data[SIZE] = block.size;
        data[PROGRESS] = progress_of(&r, unit);
    }
    if (cursor->count >= data[SIZE])
        return next_function(&r, cursor, child);
    child->kind = VMG_CHILD_ELEMENT;
    child->index = (long long)cursor->count;
    ocaml_load_field(&r, unit + cursor->count * OCAML_WORD, &child->value);
    if (child->value.word == UNSET && data[PROGRESS] == NOT_STARTED)
        child->value.missing = "unset";
    else if (child->value.word == UNSET && data[PROGRESS] == PERHAPS_UNFINISHED)
        child->value.flags |= VMG_SLOT_IS_GUESS;
    return !r.failed;
}
