/* What a block holds, for printing and for paths. */
#include "ocaml.h"

#define EMPTY_LIST 1ULL

/* An object starts with its methods and its number. */
enum { OBJECT_HEADER = 2 };

static bool is_pair(const ocaml_block *block) {
    return !block->trouble && block->tag == 0 && block->size == 2;
}

/* Two or more chained pairs that end as a list does, or that go on beyond `ahead` cells. One pair
 * alone is as likely to be a tuple that ends in 0. */
static bool is_list(vmg_reader *r, ocaml_block cell, unsigned ahead) {
    for (unsigned cells = 1; is_pair(&cell); cells++) {
        vmg_word tail = ocaml_field(r, cell.address, 1);
        if (tail & 1)
            return tail == EMPTY_LIST && cells > 1;
        if ((cells > ahead && cells > 1) || cells > OCAML_MOST_CELLS_AHEAD)
            return true;
        cell = ocaml_block_at(r, tail);
    }
    return false;
}

/* Functions that are defined together lie in one block, before the variables that they share.
 * The second word of each says how far ahead those are. */
static void find_environment(vmg_reader *r, const ocaml_block *closure, ocaml_fields *fields) {
    if (closure->tag == OCAML_INFIX_TAG) {
        ocaml_block whole = ocaml_block_at(r, closure->address - closure->size * OCAML_WORD);
        fields->end = whole.trouble ? 0 : whole.size - closure->size;
        if (whole.trouble)
            return;
    }
    vmg_word info = ocaml_field(r, closure->address, 1);
    fields->index = info << 8 >> 9;
    if (!r->failed && (!(info & 1) || fields->index < 2 || fields->index > fields->end)) {
        vmg_note(r->session, "the closure at 0x%llx is half built, or damaged", closure->address);
        fields->end = 0;
    }
}

ocaml_fields ocaml_fields_of(vmg_reader *r, const ocaml_block *block, unsigned ahead) {
    ocaml_fields fields = {.block = block->address, .end = block->size};
    fields.are_floats = block->tag == OCAML_DOUBLE_ARRAY_TAG;
    fields.is_list = is_list(r, *block, ahead);
    if (block->tag == OCAML_CLOSURE_TAG || block->tag == OCAML_INFIX_TAG)
        find_environment(r, block, &fields);
    else if (block->tag == OCAML_OBJECT_TAG)
        fields.index = OBJECT_HEADER;
    else if ((block->tag >= OCAML_ABSTRACT_TAG && !fields.are_floats) ||
             (block->tag == OCAML_CONTINUATION_TAG && ocaml_has_domains(r->session)))
        fields.end = 0;
    return fields;
}

static bool next_cell(vmg_reader *r, ocaml_fields *fields) {
    vmg_word link = fields->block + OCAML_WORD, tail = vmg_get_word(r, link);
    if (tail == EMPTY_LIST || r->failed)
        return false;
    ocaml_block cell = tail & 1 ? (ocaml_block){0} : ocaml_block_at(r, tail);
    if (is_pair(&cell))
        fields->block = tail;
    else
        fields->odd_end = link;
    return is_pair(&cell);
}

vmg_word ocaml_next_field(vmg_reader *r, ocaml_fields *fields) {
    if (fields->is_list ? fields->index && !next_cell(r, fields) : fields->index >= fields->end)
        return 0;
    vmg_word index = fields->index++;
    return fields->block + (fields->is_list ? 0 : index * OCAML_WORD);
}

/* Without types, no word can be known to suit a field; and a block may be shared or constant. */
bool ocaml_load_field(vmg_reader *r, vmg_word address, vmg_slot *slot) {
    slot->type = VMG_TYPE_VALUE;
    slot->flags = VMG_SLOT_IS_READ_ONLY;
    slot->word = vmg_get_word(r, address);
    slot->where = (vmg_location){VMG_IN_MEMORY, OCAML_WORD, 0, address};
    return !r->failed;
}

/* A function of several arguments starts with a currying stub, and has its own code third. */
vmg_word ocaml_closure_code(vmg_reader *r, const ocaml_block *closure) {
    long long arity = (long long)ocaml_field(r, closure->address, 1) >> 56;
    return ocaml_field(r, closure->address, arity == 0 || arity == 1 ? 0 : 2);
}
