/* The symbols of an OCaml runtime, without one. -DLATER names one that a later release added, and
 * the code of caml_call_gc sets a frame pointer. */
#define DEFINE(name) long name[8];

DEFINE(Caml_state)
DEFINE(caml_frame_descriptors)
DEFINE(caml_frame_descriptors_mask)
DEFINE(caml_frametable)
DEFINE(caml_code_segments)
DEFINE(caml_data_segments)
DEFINE(caml_atom_table)
DEFINE(caml_heap_start)
DEFINE(caml_termination_jmpbuf)
DEFINE(caml_fl_cur_wsz)
DEFINE(caml_gc_phase)
DEFINE(caml_start_program)
DEFINE(caml_raise_exn)
DEFINE(caml_raise_exception)
DEFINE(caml_stack_overflow)
DEFINE(caml_callback_asm)
DEFINE(caml_ml_array_bound_error)
DEFINE(caml_system__code_end)
#ifdef LATER
DEFINE(LATER)
#endif

const unsigned char caml_call_gc[64] = {[41] = 0x55, 0x48, 0x89, 0xe5};

int main(void) {
    return 0;
}
