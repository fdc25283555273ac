/* What each alternative says about the size and the contents of its choice points.
 *
 * The gap to the frame below is no measure: a soft cut unlinks a choice point from the middle. */
#include "code.h"

/* Built-ins written in C keep their own state in a choice point: t is a term, i an integer and r
 * anything else. */
static const struct {
    char name[32];
    char words[11];
} built_ins[] = {
    {"$append_alt", "ttt"},
    {"$atom_concat_alt", "ttrr"},
    {"$between_alt", "iit"},
    {"$current_alias_alt", "itrrrr"},
    {"$current_atom_alt", "tii"},
    {"$current_char_conversion_alt", "ttii"},
    {"$current_mirror_alt", "itr"},
    {"$current_op_alt", "tttr"}, /* or two more words, when the operator is unbound */
    {"$current_predicate_alt", "ttirrr"},
    {"$current_prolog_flag_alt", "tti"},
    {"$current_stream_alt", "ti"},
    {"$environ_alt", "ttr"},
    {"$extra_cstr_alt", "r"},
    {"$find_linedit_completion_alt", "t"},
    {"$group_solutions_alt", "ttt"},
    {"$indomain_alt", "rii"},
    {"$length_alt", "ttt"},
    {"$member_alt", "ttt"},
    {"$pl_query_recover_alt", ""},
    {"$reverse_alt", "ttt"},
    {"$sr_current_descriptor_alt", "ti"},
    {"$sub_atom_alt", "ttttrriiii"},
};

const char *gp_built_in_words(const gp_alternative *alternative) {
    return built_ins[alternative->built_in].words;
}

static void learn_built_in(const char *name, gp_alternative *row) {
    if (vmg_same(name, "$scan_dyn_jump_alt"))
        row->sort = GP_CALL_SCAN;
    if (vmg_same(name, "$scan_dyn_test_alt"))
        row->sort = GP_INSPECT_SCAN;
    for (size_t i = 0; i < sizeof built_ins / sizeof *built_ins; i++) {
        if (vmg_same(name, built_ins[i].name)) {
            row->sort = GP_BUILT_IN_CHOICE;
            row->built_in = (uint8_t)i;
            row->words = (uint32_t)vmg_length(built_ins[i].words);
        }
    }
}

/* After its arguments, a predicate with a cut saves the cut level, and a foreign one a counter. */
static void learn_clause(const char *name, unsigned arity, gp_restore restore,
                         gp_alternative *row) {
    row->sort = restore.is_foreign                   ? GP_FOREIGN_CHOICE
                : vmg_same(name, "$catch_internal1") ? GP_CATCH_CHOICE
                                                     : GP_CLAUSE_CHOICE;
    row->arguments = (uint16_t)(arity < restore.arguments ? arity : restore.arguments);
    row->words = restore.arguments + (restore.is_foreign ? 1 + restore.buffer : 0);
}

__attribute__((noinline)) void gp_learn_alternative(vmg_session *s, vmg_word address,
                                                    gp_alternative row[2]) {
    const gp_point *point = gp_point_of(s, address, 0, false);
    gp_restore restore;
    char name[32];
    vmg_text text = VMG_TEXT(name);
    row[1] = row[0];
    *row = (gp_alternative){.address = address};
    if (!point || !point->is_boundary)
        return;
    vmg_word functor = point->procedure.predicate.functor;
    gp_print_name(s, &text, gp_atom_of(functor));
    row->raises_errors = gp_raises_errors(s, &point->procedure);
    if (address == point->procedure.entry)
        learn_built_in(name, row);
    else if (gp_restore_at(s, address, &restore))
        learn_clause(name, gp_arity_of(functor), restore, row);
}
