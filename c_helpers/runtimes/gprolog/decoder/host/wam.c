/* Reads machine code and bytecode back as instructions of the abstract machine. */
#include "source.h"

/* What a function or an opcode works on. */
enum { NOTHING, SLOT, FRESH, CONSTANT, FUNCTOR, REAL, NIL, LIST };

typedef struct engine_function {
    unsigned short offset; /* from the first, in the build that is known */
    unsigned char action;
    unsigned char subject;
} engine_function;

enum { ALLOCATE_OFFSET = 0xc50, LAST_OFFSET = 0x1f90, MOST_PARTS = 32 };

static const engine_function engine_functions[] = {
    {0x00e0, GP_DO_GET, CONSTANT},   /* Pl_Get_Atom_Tagged */
    {0x01a0, GP_DO_GET, CONSTANT},   /* Pl_Get_Integer_Tagged */
    {0x02b0, GP_DO_GET, REAL},       /* Pl_Get_Float */
    {0x0340, GP_DO_GET, NIL},        /* Pl_Get_Nil */
    {0x03b0, GP_DO_GET, LIST},       /* Pl_Get_List */
    {0x0440, GP_DO_GET, FUNCTOR},    /* Pl_Get_Structure_Tagged */
    {0x0590, GP_DO_SET, FRESH},      /* Pl_Put_X_Variable */
    {0x05a0, GP_DO_SET, FRESH},      /* Pl_Put_Y_Variable */
    {0x05b0, GP_DO_SET, SLOT},       /* Pl_Put_Unsafe_Value */
    {0x0630, GP_DO_SET, CONSTANT},   /* Pl_Put_Atom_Tagged */
    {0x0650, GP_DO_SET, CONSTANT},   /* Pl_Put_Integer_Tagged */
    {0x0670, GP_DO_SET, REAL},       /* Pl_Put_Float */
    {0x0690, GP_DO_SET, NIL},        /* Pl_Put_Nil */
    {0x06a0, GP_DO_SET, LIST},       /* Pl_Put_List */
    {0x06c0, GP_DO_SET, FUNCTOR},    /* Pl_Put_Structure_Tagged */
    {0x0710, GP_DO_TAKE, NOTHING},   /* Pl_Unify_Variable */
    {0x0760, GP_DO_SKIP, NOTHING},   /* Pl_Unify_Void */
    {0x0810, GP_DO_UNIFY, CONSTANT}, /* Pl_Unify_Atom_Tagged */
    {0x0930, GP_DO_UNIFY, CONSTANT}, /* Pl_Unify_Integer_Tagged */
    {0x0aa0, GP_DO_UNIFY, NIL},      /* Pl_Unify_Nil */
    {0x0b40, GP_DO_UNIFY, LIST},     /* Pl_Unify_List */
    {0x0b70, GP_DO_UNIFY, FUNCTOR},  /* Pl_Unify_Structure_Tagged */
    {ALLOCATE_OFFSET, GP_DO_ALLOCATE, NOTHING},
    {0x0f70, GP_DO_SET, FRESH},     /* Pl_Get_Current_Choice */
    {0x0f80, GP_DO_CUT, SLOT},      /* Pl_Cut */
    {0x0fa0, GP_DO_SOFT_CUT, SLOT}, /* Pl_Soft_Cut */
    {0x1c00, GP_DO_GET, SLOT},      /* Pl_Unify */
    {0x1ea0, GP_DO_UNIFY, SLOT},    /* Pl_Unify_Value */
    {0x1ee0, GP_DO_UNIFY, SLOT},    /* Pl_Unify_Local_Value */
};

bool gp_knows_instructions(vmg_session *s) {
    vmg_word first = vmg_constant(s, GP_FIRST_INSTRUCTION);
    return vmg_constant(s, GP_ALLOCATE) - first == ALLOCATE_OFFSET &&
           vmg_constant(s, GP_LAST_INSTRUCTION) - first == LAST_OFFSET;
}

static engine_function function_at(vmg_session *s, vmg_word address) {
    vmg_word offset = address - vmg_constant(s, GP_FIRST_INSTRUCTION);
    for (size_t i = 0; i < sizeof engine_functions / sizeof *engine_functions; i++)
        if (engine_functions[i].offset == offset)
            return engine_functions[i];
    if (address == vmg_constant(s, GP_DEALLOCATE))
        return (engine_function){.action = GP_DO_DEALLOCATE};
    return (engine_function){.action = offset <= LAST_OFFSET ? GP_DO_NOTHING : GP_DO_C};
}

gp_action gp_action_of(vmg_session *s, vmg_word function) {
    return function_at(s, function).action;
}

static gp_operand subject_of(unsigned subject, gp_operand slot, vmg_word word) {
    switch (subject) {
    case FRESH:
        return (gp_operand){GP_NEW_VARIABLE, 0};
    case CONSTANT:
        return (gp_operand){(word & GP_TAG_MASK) == GP_INT ? GP_INTEGER_VALUE : GP_ATOM_VALUE,
                            (vmg_word)((long long)(word & ~(vmg_word)GP_TAG_MASK) / 8)};
    case FUNCTOR:
        return (gp_operand){GP_FUNCTOR_VALUE, word};
    case REAL:
        return (gp_operand){GP_FLOAT_VALUE, 0};
    case NIL:
        return (gp_operand){GP_ATOM_VALUE, GP_NIL};
    case LIST:
        return (gp_operand){GP_FUNCTOR_VALUE, '.' | 2ULL << GP_ARITY_SHIFT};
    default:
        return slot;
    }
}

static gp_operand slot_in(const gp_instruction *now) {
    gp_operation how = now->operation;
    bool is_x = how == GP_OP_LOAD_X || how == GP_OP_STORE_X || how == GP_OP_ADDRESS_X;
    return (gp_operand){is_x ? GP_X_VALUE : GP_Y_VALUE, now->value};
}

/* What the code does with the result of a C call belongs to the same instruction. */
static void take_result(vmg_session *s, vmg_word limit, gp_wam *wam) {
    gp_instruction now = {.next = wam->next};
    for (int i = 0; i < 2 && now.operation == GP_OP_OTHER; i++)
        if (!gp_decode(s, now.next, limit, &now))
            return;
    if (now.operation == GP_OP_STORE_X || now.operation == GP_OP_STORE_Y)
        wam->to = slot_in(&now);
    if (wam->to.sort || now.operation == GP_OP_BRANCH)
        wam->next = now.next;
}

static void lift_c_call(vmg_session *s, vmg_word callee, vmg_word constant, gp_wam *wam) {
    engine_function function = function_at(s, callee);
    bool is_second =
        function.subject == SLOT || function.subject == CONSTANT || function.subject == FUNCTOR;
    wam->action = function.action;
    wam->number = constant;
    if (function.action == GP_DO_GET && !is_second)
        wam->from[1] = wam->from[0];
    wam->from[0] = subject_of(function.subject, wam->from[0], constant);
}

static bool lift_jump(vmg_session *s, vmg_word target, vmg_word continuation, gp_wam *wam) {
    gp_point callee;
    wam->action = continuation == wam->next ? GP_DO_CALL : GP_DO_EXECUTE;
    if (!gp_native_point(s, target, false, &callee) || callee.procedure.entry != target)
        return false;
    wam->number = callee.procedure.predicate.functor;
    return true;
}

bool gp_lift_native(vmg_session *s, vmg_word address, vmg_word limit, gp_wam *wam) {
    vmg_word constants[GP_ARGUMENT_REGISTERS] = {0}, continuation = 0;
    gp_instruction now;
    *wam = (gp_wam){.start = address, .next = address};
    for (int i = 0; i < MOST_PARTS && gp_decode(s, wam->next, limit, &now); i++) {
        wam->next = now.next;
        gp_track_arguments(s, &now, constants);
        switch (now.operation) {
        case GP_OP_LOAD_X:
        case GP_OP_LOAD_Y:
            if (now.argument < sizeof wam->from / sizeof *wam->from)
                wam->from[now.argument] = slot_in(&now);
            break;
        case GP_OP_ADDRESS_X:
        case GP_OP_ADDRESS_Y:
            wam->also = slot_in(&now);
            break;
        case GP_OP_STORE_X:
        case GP_OP_STORE_Y: /* a move goes through the third argument's register */
            *wam = (gp_wam){GP_DO_SET, {wam->from[2]}, slot_in(&now), .start = address, now.next};
            return true;
        case GP_OP_CONTINUATION:
            continuation = now.value;
            break;
        case GP_OP_CALL:
            lift_c_call(s, now.value, constants[0], wam);
            take_result(s, limit, wam);
            return true;
        case GP_OP_JUMP:
            return lift_jump(s, now.value, continuation, wam);
        case GP_OP_PROCEED:
        case GP_OP_FAIL:
            wam->action = now.operation == GP_OP_FAIL ? GP_DO_FAIL : GP_DO_PROCEED;
            return true;
        case GP_OP_BRANCH:
        case GP_OP_JUMP_TO_RESULT:
            return false;
        default:
            break;
        }
    }
    return false;
}

static gp_operand bytecode_operand(vmg_reader *code, const gp_bytecode *now, vmg_word later) {
    switch (now->opcode->operand) {
    case GP_X_OPERAND:
    case GP_Y_OPERAND:
        return (gp_operand){now->opcode->operand == GP_X_OPERAND ? GP_X_VALUE : GP_Y_VALUE,
                            now->field};
    case GP_SHORT_NUMBER:
        return (gp_operand){GP_INTEGER_VALUE, now->field};
    case GP_LONG_NUMBER:
        return (gp_operand){GP_INTEGER_VALUE, vmg_get_word(code, later)};
    case GP_SHORT_ATOM:
        return (gp_operand){GP_ATOM_VALUE, now->field};
    case GP_LONG_ATOM:
        return (gp_operand){GP_ATOM_VALUE, vmg_get_unsigned(code, later, GP_UNIT)};
    case GP_FLOAT_OPERAND:
        return (gp_operand){GP_FLOAT_VALUE, 0};
    default:
        return (gp_operand){GP_FUNCTOR_VALUE, vmg_get_unsigned(code, later, GP_UNIT) |
                                                  (vmg_word)now->field << GP_ARITY_SHIFT};
    }
}

/* The first row whose words begin the opcode's name. */
static const struct {
    char name[19];
    unsigned char action;
} bytecode_actions[] = {
    {"get_current_choice", GP_DO_SET},
    {"get_variable", GP_DO_SET},
    {"get_", GP_DO_GET},
    {"put_", GP_DO_SET},
    {"math_", GP_DO_SET},
    {"unify_variable", GP_DO_TAKE},
    {"unify_void", GP_DO_SKIP},
    {"unify_", GP_DO_UNIFY},
    {"allocate", GP_DO_ALLOCATE},
    {"deallocate", GP_DO_DEALLOCATE},
    {"call", GP_DO_CALL},
    {"execute", GP_DO_EXECUTE},
    {"proceed", GP_DO_PROCEED},
    {"fail", GP_DO_FAIL},
    {"cut", GP_DO_CUT},
    {"soft_cut", GP_DO_SOFT_CUT},
    {"", GP_DO_NOTHING},
};

bool gp_lift_bytecode(vmg_session *s, vmg_word address, gp_wam *wam) {
    vmg_reader code = vmg_reading(s, "the bytecode of a clause");
    gp_bytecode now;
    size_t row = 0;
    if (!gp_decode_bytecode(s, address, &now))
        return false;
    const char *name = now.opcode->name, *ending = name + vmg_length(name) - 3;
    unsigned effects = now.opcode->effects;
    while (!vmg_after(name, bytecode_actions[row].name))
        row++;
    gp_operand argument = {GP_X_VALUE, now.argument}, fresh = {GP_NEW_VARIABLE, 0};
    gp_operand operand = now.opcode->operand != GP_NO_OPERAND
                             ? bytecode_operand(&code, &now, address + GP_UNIT)
                             : subject_of(vmg_same(ending, "nil")   ? NIL
                                          : vmg_same(ending, "ist") ? LIST
                                                                    : FRESH,
                                          fresh, 0);
    *wam = (gp_wam){bytecode_actions[row].action,
                    {operand, argument},
                    .number = operand.word,
                    address,
                    now.next};
    if (effects & GP_SETS_ARGUMENT)
        wam->to = argument;
    if (effects & GP_SETS_OPERAND) {
        *(wam->to.sort ? &wam->also : &wam->to) = operand;
        wam->from[0] = effects & GP_HAS_ARGUMENT && !wam->also.sort ? argument : fresh;
    }
    return !code.failed;
}
