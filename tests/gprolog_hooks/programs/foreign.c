/* The foreign predicates of the test programs. */
#include <gprolog.h>

PlBool here(void);
PlBool count_to(PlLong limit, PlLong *number);
PlBool query(PlTerm goal, PlLong ending);
PlBool all_solutions(PlTerm goal);
PlBool bare_query(PlTerm goal);

PlBool here(void) {
    return PL_TRUE;
}

PlBool count_to(PlLong limit, PlLong *number) {
    *number = Pl_Get_Choice_Counter() + 1;
    if (*number == limit)
        Pl_No_More_Choice();
    return PL_TRUE;
}

static int begin(PlTerm goal, PlBool is_recoverable) {
    int name, arity;
    PlTerm *arguments = Pl_Rd_Callable_Check(goal, &name, &arity);
    Pl_Query_Begin(is_recoverable);
    return Pl_Query_Call(name, arity, arguments);
}

/* `ending` is PL_RECOVER, PL_CUT or PL_KEEP_FOR_PROLOG. */
PlBool query(PlTerm goal, PlLong ending) {
    begin(goal, PL_TRUE);
    here();
    Pl_Query_End((int)ending);
    return PL_TRUE;
}

PlBool all_solutions(PlTerm goal) {
    for (int result = begin(goal, PL_TRUE); result == PL_SUCCESS;)
        result = Pl_Query_Next_Solution();
    Pl_Query_End(PL_RECOVER);
    return PL_TRUE;
}

/* It borrows the newest choice point, having none of its own. */
PlBool bare_query(PlTerm goal) {
    int result = begin(goal, PL_FALSE);
    Pl_Query_End(PL_CUT);
    return result;
}
