/* The variables that C functions have registered with the collector. */
#include "c_side.h"

/* Words of struct caml__roots_block. */
enum { NEXT_BLOCK, TABLE_COUNT, ROW_LENGTH, TABLES };
enum { MOST_TABLES = 5, LONGEST_ROW = 1 << 24 };

static vmg_word newest_block(vmg_reader *r) {
    vmg_session *s = r->session;
    if (ocaml_has_domains(s)) {
        const vmg_engine *engine = vmg_selected_engine(s);
        return engine->context
                   ? vmg_get_word(r, ocaml_engine_variable(r, engine, OCAML_AT_LOCAL_ROOTS))
                   : 0;
    }
    vmg_word record = ocaml_newest_frame(s)->record;
    return record ? ocaml_field(r, record, OCAML_THREAD_LOCAL_ROOTS)
                  : ocaml_field(r, ocaml_variable(r, OCAML_STATE), OCAML_STATE_LOCAL_ROOTS);
}

ocaml_local_roots ocaml_local_roots_of(vmg_reader *r) {
    return (ocaml_local_roots){.blocks =
                                   vmg_list_from(r, newest_block(r), NEXT_BLOCK * OCAML_WORD)};
}

static bool enter_block(ocaml_local_roots *roots) {
    vmg_reader *r = roots->blocks.reader;
    vmg_word tables = ocaml_field(r, roots->blocks.node, TABLE_COUNT);
    roots->row = ocaml_field(r, roots->blocks.node, ROW_LENGTH);
    roots->count = tables * roots->row;
    roots->index = 0;
    if (tables - 1 < MOST_TABLES && roots->row <= LONGEST_ROW)
        return true;
    if (r->what && !r->failed)
        vmg_problem(r->session, roots->blocks.node,
                    "the list of local roots is damaged; a C function may have returned without "
                    "CAMLreturn");
    r->failed = true;
    return false;
}

bool ocaml_next_local_root(ocaml_local_roots *roots) {
    vmg_reader *r = roots->blocks.reader;
    while (roots->index == roots->count)
        if (!vmg_list_next(&roots->blocks) || !enter_block(roots))
            return false;
    vmg_word index = roots->index++;
    roots->address = ocaml_field(r, roots->blocks.node, TABLES + (unsigned)(index / roots->row)) +
                     index % roots->row * OCAML_WORD;
    return !r->failed;
}
