/* Finds the engine's functions and variables in a stripped program.
 *
 * The linker copies the engine's objects whole, so in the one build whose machine code is known,
 * each is a fixed number of functions from another, or is the operand of a fixed instruction. Every
 * step checks what it lands on, and one that fails leaves the whole program unrecognised. */
#include "unprepared.h"

#define CALL "e8"
#define JUMP "e9"
#define LOAD "48 8b .."
#define STORE "48 89 05"

enum { MOST_FOUND = 64 };

typedef struct finder {
    vmg_session *s;
    gp_functions functions;
    gp_range constructors;
    bool has_failed;
    unsigned count;
    struct {
        const char *name;
        char suffix; /* or 0 */
        vmg_word address;
    } found[MOST_FOUND];
} finder;

static void require(finder *f, bool holds) {
    f->has_failed |= !holds;
}

static vmg_word keep(finder *f, const char *name, vmg_word address) {
    f->found[f->count].name = name;
    f->found[f->count++].address = address;
    return address;
}

/* What the instruction at an address refers to. Its bytes before the displacement are `opcode`. */
static vmg_word operand(finder *f, vmg_word address, const char *opcode) {
    require(f, gp_code_is(f->s, address, opcode));
    return gp_displacement(f->s, address + (vmg_length(opcode) + 1) / 3 + 4);
}

static vmg_word neighbour(finder *f, vmg_word function, int places) {
    vmg_word found = gp_neighbour(f->functions, function, places);
    require(f, found);
    return found;
}

static bool calls(const finder *f, vmg_word function, vmg_word callee) {
    vmg_word end = gp_neighbour(f->functions, function, 1);
    for (vmg_word at = function; at < end && at - function < 0x100; at++)
        if (gp_called_before(f->s, at) == callee)
            return true;
    return false;
}

/* Returns the function after the family. */
static vmg_word keep_family(finder *f, const char *name, vmg_word function, vmg_word each_calls) {
    for (int i = 0; i < GP_FAMILY_SIZE; i++, function = neighbour(f, function, 1)) {
        f->found[f->count].suffix = (char)(i ? '0' + i - 1 : 0);
        keep(f, name, function);
        require(f, !each_calls || calls(f, function, each_calls));
    }
    return function;
}

/* Returns Pl_Start_Prolog. */
static vmg_word find_entries(finder *f) {
    enum { TO_START = -7, TO_CALL_COMPILED = 5 };
    unsigned matches = 0;
    vmg_word call_prolog = 0;
    for (size_t i = 0; i + TO_CALL_COMPILED < f->functions.count; i++) {
        const gp_range *row = &f->functions.rows[i];
        if (gp_is_known_build(f->s, row->start, row[TO_CALL_COMPILED].start)) {
            call_prolog = row->start;
            matches++;
        }
    }
    require(f, matches == 1);
    keep(f, "Pl_Call_Prolog", call_prolog);
    keep(f, "Pl_Call_Prolog_Next_Sol", neighbour(f, call_prolog, 1));
    keep(f, "Pl_Call_Compiled", neighbour(f, call_prolog, TO_CALL_COMPILED));
    return neighbour(f, call_prolog, TO_START);
}

static void find_tables(finder *f, vmg_word start) {
    vmg_word init_atoms = operand(f, start + 0x21d, CALL);
    vmg_word init_predicates = operand(f, start + 0x222, CALL);
    vmg_word init_operators = operand(f, start + 0x227, CALL);
    keep(f, "pl_stk_tbl", operand(f, start + 0x438, LOAD));
    keep(f, "save_reg_bank", operand(f, start + 0x1eb, STORE));
    require(f, keep(f, "pl_max_atom", operand(f, init_atoms + 0x06, LOAD)) ==
                   operand(f, start + 0x1af, STORE));
    keep(f, "pl_atom_tbl", operand(f, init_atoms + 0x61, STORE));
    keep(f, "pl_pred_tbl", operand(f, init_predicates + 0x37, STORE));
    keep(f, "Pl_Extend_Table_If_Needed", operand(f, init_predicates + 0x61, CALL));
    keep(f, "pl_oper_tbl", operand(f, init_operators + 0x21, STORE));
}

/* Returns Pl_Update_Choice_Point. */
static vmg_word find_instructions(finder *f, vmg_word start) {
    vmg_word create = operand(f, start + 0x2be, CALL);
    vmg_word allocate = keep(f, "Pl_Allocate", neighbour(f, create, -15));
    require(f, gp_is_known_allocate(f->s, allocate));
    keep(f, "Pl_Deallocate", neighbour(f, allocate, 1));
    keep(f, "Pl_Create_Functor_Arity_Tagged", neighbour(f, allocate, -36));
    vmg_word open =
        keep(f, "Pl_Defeasible_Open", keep_family(f, "Pl_Create_Choice_Point", create, 0));
    vmg_word untrail = keep(f, "Pl_Untrail", neighbour(f, open, 1));
    vmg_word update = neighbour(f, untrail, 1);
    vmg_word delete = keep_family(f, "Pl_Update_Choice_Point", update, untrail);
    vmg_word undo =
        keep(f, "Pl_Defeasible_Undo", keep_family(f, "Pl_Delete_Choice_Point", delete, untrail));
    keep(f, "Pl_Unify_Occurs_Check", neighbour(f, undo, 5));
    return update;
}

/* A variable points to the solver's initialiser, if that is linked. */
static void find_solver(finder *f, vmg_word start) {
    vmg_word variable = operand(f, operand(f, start + 0x2c8, CALL), LOAD), init_solver;
    if (vmg_read_word(f->s, variable, &init_solver) && gp_code_is(f->s, init_solver + 0x2b, CALL))
        keep(f, "pl_vec_size", operand(f, operand(f, init_solver + 0x2b, CALL) + 0x10, STORE));
}

/* These parts are linked only on demand. Each has a predicate that starts with a call to its C. */
static void find_built_ins(finder *f, vmg_word update) {
    gp_sought sought[5] = {{.name = "$scan_dyn_jump_alt"},
                           {.name = "$bc_emulate_cont"},
                           {.name = "$pl_query_recover_alt"},
                           {.name = "$call", .arity = 4}};
    gp_find_linked(f->s, f->constructors, sought);
    vmg_word scans = sought[0].code, resumes = sought[1].code, recovers = sought[2].code;
    keep(f, GP_META_CALL_SYMBOL, sought[3].code);
    if (scans) {
        vmg_word next = keep(f, "Pl_Scan_Dynamic_Pred_Alt_0", operand(f, scans, CALL));
        keep(f, "Pl_Scan_Dynamic_Pred", neighbour(f, next, -1));
        require(f, calls(f, next, update));
    }
    if (keep(f, GP_BYTECODE_RETURN_SYMBOL, resumes)) {
        vmg_word resume = keep(f, "Pl_BC_Emulate_Cont_0", operand(f, resumes, CALL));
        vmg_word emulator = operand(f, resume + 0x1b, CALL);
        vmg_word after = neighbour(f, emulator, 2); /* its cold part is listed in between */
        require(f, gp_holds((gp_range){emulator, resume}, keep(f, "Pl_BC_Start_Pred_8", after)));
    }
    if (keep(f, GP_QUERY_ALTERNATIVE_SYMBOL, recovers)) {
        vmg_word retry = neighbour(f, operand(f, recovers, CALL), -10);
        require(f, operand(f, keep(f, "Pl_Foreign_Update_Choice", retry) + 0x48, JUMP) == update);
    }
}

static void offer_found(const finder *f) {
    for (unsigned i = 0; i < f->count; i++) {
        char name[96];
        vmg_text text = VMG_TEXT(name);
        vmg_print(&text, "%s%.*s", f->found[i].name, f->found[i].suffix != 0, &f->found[i].suffix);
        if (f->found[i].address)
            vmg_offer_symbol(f->s, name, f->found[i].address);
    }
}

void gp_locate(vmg_session *s) {
    finder f = {.s = s, .functions = gp_list_functions(s)};
    gp_locate_version(s, f.functions);
    if (!vmg_section(s, ".init_array", 0, &f.constructors.start, &f.constructors.end))
        return;
    vmg_offer_symbol(s, "__init_array_start", f.constructors.start);
    vmg_offer_symbol(s, "__init_array_end", f.constructors.end);
    if (vmg_constant(s, GP_ALLOCATE))
        return;
    vmg_word start = find_entries(&f);
    find_tables(&f, start);
    find_solver(&f, start);
    find_built_ins(&f, find_instructions(&f, start));
    if (!f.has_failed)
        offer_found(&f);
}
