/* Describes GNU Prolog: as a profile, or linked into a program. The runtime needs no change. */

/* The header pins global variables to machine registers, which only gcc can parse. Nothing here
 * uses them, so they are made plain declarations. */
#include <inttypes.h>
#include <stdio.h>
#define register extern
#define asm(machine_register)
#include <fd_to_c.h>
#undef asm
#undef register

#include "constants.h"
#include "vmglass_profile.h"

#if !defined(__x86_64__)
#error "the GNU Prolog adapter supports x86-64 only"
#endif

/* No installed header declares these. Only their addresses are used. */
extern char pl_atom_tbl[], pl_max_atom[], pl_pred_tbl[], pl_oper_tbl[];
extern char __init_array_start[], __init_array_end[];
extern char Pl_Allocate[], Pl_Deallocate[];
extern char Pl_Defeasible_Open[], Pl_Defeasible_Undo[], Pl_Untrail[];
extern char Pl_Create_Functor_Arity_Tagged[], Pl_Unify_Occurs_Check[];
extern char Pl_Call_Prolog[], Pl_Call_Prolog_Next_Sol[], Pl_Call_Compiled[];
extern char Pl_Extend_Table_If_Needed[];

#define FAMILY(name, suffix)                                                                       \
    name suffix, name##0 suffix, name##1 suffix, name##2 suffix, name##3 suffix, name##4 suffix
extern char FAMILY(Pl_Create_Choice_Point, []);
extern char FAMILY(Pl_Update_Choice_Point, []);
extern char FAMILY(Pl_Delete_Choice_Point, []);

/* Weak, so that describing a program links nothing more into it. */
#define OPTIONAL(symbol) __asm__(symbol) __attribute__((weak))
extern char fd_vector_words[] OPTIONAL("pl_vec_size");
extern char foreign_update_choice[] OPTIONAL("Pl_Foreign_Update_Choice");
extern char scan_clauses[] OPTIONAL("Pl_Scan_Dynamic_Pred");
extern char scan_clauses_end[] OPTIONAL("Pl_Scan_Dynamic_Pred_Alt_0");
extern char emulator_end[] OPTIONAL("Pl_BC_Start_Pred_8");
extern char emulator_resume[] OPTIONAL("Pl_BC_Emulate_Cont_0");
extern char bytecode_return[] OPTIONAL(GP_BYTECODE_RETURN_SYMBOL);
extern char meta_call[] OPTIONAL(GP_META_CALL_SYMBOL);
extern char query_alternative[] OPTIONAL(GP_QUERY_ALTERNATIVE_SYMBOL);
extern char wrappers[] OPTIONAL("gp_wrappers");
extern char wrappers_end[] OPTIONAL("gp_wrappers_end");
extern char wrapped[] OPTIONAL("gp_wrapped");
extern char notice_years[] OPTIONAL(GP_YEARS_SYMBOL);

#ifdef VMG_MAKING_PROFILE
extern char version[] OPTIONAL(GP_VERSION_SYMBOL);
#else
static char version[16] = PROLOG_VERSION;
#endif

#define AT(symbol) ((uintptr_t)(symbol))
#define EACH(name) AT(name), AT(name##0), AT(name##1), AT(name##2), AT(name##3), AT(name##4)

static uintptr_t constants[GP_CONSTANT_COUNT] = {
    [GP_VERSION] = AT(version),
    [GP_BANK_VARIABLE] = AT(&save_reg_bank),
    [GP_ATOM_TABLE] = AT(pl_atom_tbl),
    [GP_ATOM_LIMIT] = AT(pl_max_atom),
    [GP_PREDICATE_TABLE] = AT(pl_pred_tbl),
    [GP_OPERATOR_TABLE] = AT(pl_oper_tbl),
    [GP_FD_VECTOR_WORDS] = AT(fd_vector_words),
    [GP_CONSTRUCTORS] = AT(__init_array_start),
    [GP_CONSTRUCTORS_END] = AT(__init_array_end),
    [GP_ALLOCATE] = AT(Pl_Allocate),
    [GP_DEALLOCATE] = AT(Pl_Deallocate),
    [GP_CREATE_CHOICE] = EACH(Pl_Create_Choice_Point),
    [GP_UPDATE_CHOICE] = EACH(Pl_Update_Choice_Point),
    [GP_DELETE_CHOICE] = EACH(Pl_Delete_Choice_Point),
    [GP_FOREIGN_UPDATE_CHOICE] = AT(foreign_update_choice),
    [GP_OPEN_UNDOABLE] = AT(Pl_Defeasible_Open),
    [GP_UNTRAIL] = AT(Pl_Untrail),
    [GP_UNDO] = AT(Pl_Defeasible_Undo),
    [GP_FIRST_INSTRUCTION] = AT(Pl_Create_Functor_Arity_Tagged),
    [GP_LAST_INSTRUCTION] = AT(Pl_Unify_Occurs_Check),
    [GP_CALL_PROLOG] = AT(Pl_Call_Prolog),
    [GP_CALL_PROLOG_AGAIN] = AT(Pl_Call_Prolog_Next_Sol),
    [GP_CALL_COMPILED] = AT(Pl_Call_Compiled),
    [GP_SCAN_CLAUSES] = AT(scan_clauses),
    [GP_SCAN_CLAUSES_END] = AT(scan_clauses_end),
    [GP_EMULATOR_END] = AT(emulator_end),
    [GP_EMULATOR_RESUME] = AT(emulator_resume),
    [GP_BYTECODE_RETURN] = AT(bytecode_return),
    [GP_META_CALL] = AT(meta_call),
    [GP_QUERY_ALTERNATIVE] = AT(query_alternative),
    [GP_WRAPPERS] = AT(wrappers),
    [GP_WRAPPERS_END] = AT(wrappers_end),
    [GP_WRAPPED] = AT(wrapped),
    [GP_EXTEND_TABLE] = AT(Pl_Extend_Table_If_Needed),
    [GP_NOTICE_YEARS] = AT(notice_years),
};

#define ZONE(name, row)                                                                            \
    VMG_ZONE(name, VMG_GROWS_UP), VMG_START(VMG_VARIABLE(pl_stk_tbl[row].stack)),                  \
        VMG_SIZE(VMG_TIMES(VMG_VARIABLE(pl_stk_tbl[row].size), sizeof(WamWord))),                  \
        VMG_GUARD_SIZE(VMG_NUMBER(4096))
#define BANK(index)                                                                                \
    VMG_THROUGH_OFFSET(VMG_VARIABLE(save_reg_bank), (index) * sizeof(WamWord), sizeof(WamWord))

static vmg_item items[] = {
    VMG_USES_DECODER("gprolog"),
    VMG_CONSTANTS(constants),

    ZONE("trail", 0),
    ZONE("cstr", 1),
    ZONE("global", 2),
    ZONE("local", 3),

    VMG_REGISTER("bank", VMG_RAW, VMG_HIDDEN, VMG_MACHINE(VMG_X86_64_R12)),
    VMG_EQUALS(VMG_VARIABLE(save_reg_bank)),
    VMG_REGISTER("CP", VMG_CODE, VMG_PLAIN, BANK(GP_CP)),
    VMG_REGISTER("E", VMG_POINTER_TO("local"), VMG_TOP, BANK(GP_E)),
    VMG_REGISTER("B", VMG_POINTER_TO("local"), VMG_TOP, VMG_MACHINE(VMG_X86_64_R14)),
    VMG_REGISTER("H", VMG_POINTER_TO("global"), VMG_TOP, VMG_MACHINE(VMG_X86_64_R15)),
    VMG_REGISTER("HB1", VMG_POINTER_TO("global"), VMG_PLAIN, BANK(GP_HB1)),
    VMG_REGISTER("S", VMG_POINTER, VMG_PLAIN, BANK(GP_S)),
    VMG_REGISTER("TR", VMG_POINTER_TO("trail"), VMG_TOP, VMG_MACHINE(VMG_X86_64_R13)),
    VMG_REGISTER("CS", VMG_POINTER_TO("cstr"), VMG_TOP, BANK(GP_CS)),
    VMG_REGISTER("STAMP", VMG_INTEGER, VMG_PLAIN, BANK(GP_STAMP)),
    VMG_REGISTER("BCI", VMG_DECODED(GP_TYPE_BYTECODE), VMG_PLAIN, BANK(GP_BCI)),
    VMG_REGISTERS("A", 1, VMG_VALUE, BANK(0), VMG_NUMBER(GP_X_REGISTERS)),

    /* No frame stores how many variables it has, so the decoder adds them. */
    VMG_STACK("environments", VMG_CALLS, "E"),
    VMG_FRAME_WORDS("environment", "local", -GP_ENV_WORDS, GP_ENV_WORDS),
    VMG_SLOT("CP", VMG_CODE, VMG_RETURN, VMG_WORD(-GP_ENV_CP)),
    VMG_SLOT("BCI", VMG_DECODED(GP_TYPE_BYTECODE), VMG_SAVED, VMG_WORD(-GP_ENV_BCI)),
    VMG_SLOT("E", VMG_POINTER_TO("local"), VMG_LINK, VMG_WORD(-GP_ENV_E)),

    VMG_STACK("choices", VMG_CHOICES, "B"),
    VMG_FRAME_WORDS("choice point", "local", -GP_CHOICE_WORDS, GP_CHOICE_WORDS),
    VMG_RESTORES("E", "E"),
    VMG_SLOT("ALT", VMG_CODE, VMG_ALTERNATIVE, VMG_WORD(-GP_CHOICE_ALT)),
    VMG_SLOT("CP", VMG_CODE, VMG_SAVED, VMG_WORD(-GP_CHOICE_CP)),
    VMG_SLOT("BCI", VMG_DECODED(GP_TYPE_BYTECODE), VMG_SAVED, VMG_WORD(-GP_CHOICE_BCI)),
    VMG_SLOT("E", VMG_POINTER_TO("local"), VMG_SAVED, VMG_WORD(-GP_CHOICE_E)),
    VMG_SLOT("B", VMG_POINTER_TO("local"), VMG_LINK, VMG_WORD(-GP_CHOICE_B)),
    VMG_SLOT("H", VMG_POINTER_TO("global"), VMG_SAVED, VMG_WORD(-GP_CHOICE_H)),
    VMG_SLOT("TR", VMG_POINTER_TO("trail"), VMG_SAVED, VMG_WORD(-GP_CHOICE_TR)),
    VMG_SLOT("CS", VMG_POINTER_TO("cstr"), VMG_SAVED, VMG_WORD(-GP_CHOICE_CS)),

    VMG_STACK("trail", VMG_OTHER, "TR"),

    VMG_PRINT_AS("PlTerm", VMG_VALUE),
    VMG_PRINT_AS("WamWord", VMG_VALUE),
    VMG_PRINT_AS("CodePtr", VMG_CODE),
    VMG_PRINT_AS("WamCont", VMG_CODE),
    VMG_PRINT_FRAME("WamWordP"),
};

VMG_RUNTIME("gprolog", items);

VMG_PROFILE_TITLE("GNU Prolog " PROLOG_VERSION);
VMG_RECOGNISED_BY_SYMBOL("pl_stk_tbl");
VMG_RECOGNISED_BY_TEXT(": FD Solver not linked");
VMG_EXPECT_SIZE(save_reg_bank);
