/* Which registers and variables a clause has set so far. */
#include "code.h"

static void set_bit(uint64_t *bits, vmg_word index) {
    bits[index / 64] |= 1ULL << index % 64;
}

void gp_begin_clause(gp_point *point) {
    for (unsigned i = 0; i < gp_arity_of(point->procedure.predicate.functor); i++)
        set_bit(point->x_set, i);
}

void gp_note_x(gp_point *point, vmg_word index) {
    if (index < GP_X_REGISTERS) {
        set_bit(point->x_set, index);
        set_bit(point->x_written, index);
    }
}

void gp_note_y(gp_point *point, vmg_word index) {
    if (index < GP_TRACKED_VARIABLES)
        set_bit(point->y_set, index);
}

void gp_note_return(gp_point *point) {
    point->is_return = point->has_called = true;
    point->has_called_c = false;
    for (unsigned i = 0; i < GP_X_REGISTERS / 64; i++)
        point->x_set[i] = 0;
}
