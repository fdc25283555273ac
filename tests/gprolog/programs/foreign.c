/* The foreign predicates of the test programs. */
#include <gprolog.h>
#include <signal.h>
#include <stdlib.h>

#include "vmglass.h"

#pragma weak vmg_dump /* an unprepared build lacks it */

/* The engine's own types, for GDB: their header cannot be included beside gprolog.h. */
typedef intptr_t WamWord;
typedef WamWord *WamWordP;
typedef void (*CodePtr)(void);
WamWordP a_frame;
CodePtr some_code;

PlBool here(void);
PlBool look(PlTerm term);
PlBool count_to(PlLong limit, PlLong *number);
PlBool query(PlTerm goal);
PlBool bare_query(PlTerm goal);
PlBool open_query(PlTerm goal);
PlBool second_solution(PlTerm goal);
PlBool sort_in_libc(void);
PlBool signal_self(void);
PlBool dump(void);
PlBool seven(PlLong a, PlLong b, PlLong c, PlLong d, PlLong e, PlLong f, PlLong g);

PlBool here(void) {
    return PL_TRUE;
}

PlBool look(PlTerm term) {
    return term != 0;
}

PlBool count_to(PlLong limit, PlLong *number) {
    PlLong *buffer = Pl_Get_Choice_Buffer(PlLong *);
    *number = Pl_Get_Choice_Counter() + 1;
    buffer[0] = 0x1110 + *number;
    buffer[1] = 0x2226;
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

PlBool query(PlTerm goal) {
    begin(goal, PL_TRUE);
    Pl_Query_End(PL_RECOVER);
    return PL_TRUE;
}

PlBool bare_query(PlTerm goal) {
    int result = begin(goal, PL_FALSE);
    Pl_Query_End(PL_CUT);
    return result;
}

PlBool open_query(PlTerm goal) {
    begin(goal, PL_TRUE);
    here();
    Pl_Query_End(PL_RECOVER);
    return PL_TRUE;
}

PlBool second_solution(PlTerm goal) {
    begin(goal, PL_TRUE);
    Pl_Query_Next_Solution();
    Pl_Query_End(PL_RECOVER);
    return PL_TRUE;
}

static int compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

PlBool sort_in_libc(void) {
    int numbers[] = {5, 3, 8, 1, 9, 2};
    qsort(numbers, sizeof numbers / sizeof *numbers, sizeof *numbers, compare);
    return numbers[0] == 1;
}

static void on_signal(int number) {
    (void)number;
}

PlBool signal_self(void) {
    signal(SIGUSR1, on_signal);
    return raise(SIGUSR1) == 0;
}

PlBool dump(void) {
    return vmg_dump(1) == 0;
}

/* The seventh argument goes where Prolog code's own return address was. */
PlBool seven(PlLong a, PlLong b, PlLong c, PlLong d, PlLong e, PlLong f, PlLong g) {
    return here() && a + b + c + d + e + f + g == 28;
}
