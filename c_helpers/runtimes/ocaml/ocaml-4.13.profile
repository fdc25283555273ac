vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "ocaml" machine=62 word-size=8 big-endian=0
title "OCaml 4.13, native code"
expect-no-symbol "caml_terminate_signals"
expect-no-symbol "caml_num_domains_running"
recognised-by-symbol "caml_start_program"
recognised-by-symbol "caml_main"
recognised-by-text "Fatal error: exception %s"
decoder name="ocaml" steps=2
constants offset=58
zone name="minor" flags=1 steps=2
  part start base=?"Caml_state" offset=48 steps=1 size=8
  part size base=?"Caml_state" offset=80 steps=1 size=8 scale=8
zone name="major" steps=2
  part segment base=?"caml_heap_start" size=8
  part next origin=record base=-24 size=8
  part start origin=record steps=2
  part size origin=record base=-32 size=8
register name="young_ptr" refers="minor" type=7 role=12 base=?"Caml_state" offset=8 steps=1 size=8
register name="young_limit" type=7 base=?"Caml_state" steps=1 size=8
register name="exception_pointer" type=7 base=?"Caml_state" offset=16 steps=1 size=8
register name="top_of_stack" type=7 base=?"Caml_state" offset=200 steps=1 size=8
register name="bottom_of_stack" type=7 base=?"Caml_state" offset=208 steps=1 size=8
register name="last_return_address" type=5 base=?"Caml_state" offset=216 steps=1 size=8
stack name="calls" steps=2
stack name="handlers" refers="exception_pointer" role=1 steps=2
frame name="handler" offset=16
slot name="previous" type=7 role=3 origin=record size=8
slot name="handler" type=5 role=6 origin=record base=8 size=8
  part restores name="exception_pointer" refers="previous" steps=2
printer name="value" type=6 steps=2
constant 0 41301
constant 1 1
constant 2 ?"caml_log2"
constant 3 ?"caml_terminate_signals"
constant 4 ?"caml_num_domains_running"
constant 5 ?"Caml_state"
constant 6 ?"caml_frame_descriptors"
constant 7 ?"caml_frame_descriptors_mask"
constant 8 ?"caml_frametable"
constant 9 ?"caml_code_segments"
constant 10 ?"caml_data_segments"
constant 11 ?"caml_atom_table"
constant 12 ?"caml_termination_jmpbuf"
constant 13 0
constant 14 ?"caml_call_gc"
constant 15 ?"caml_start_program"
constant 16 ?"caml_raise_exn"
constant 17 ?"caml_raise_exception"
constant 18 ?"caml_stack_overflow"
constant 19 ?"caml_callback_asm"
constant 20 ?"caml_ml_array_bound_error"
constant 21 ?"caml_system__code_end"
constant 22 ?"caml_compact_heap"
constant 23 ?"caml_thread_self"
constant 24 16
constant 25 200
constant 26 208
constant 27 216
constant 28 88
constant 29 ?"caml_fl_cur_wsz"
constant 30 ?"caml_gc_phase"
constant 31 56
constant 32 0
constant 33 0
constant 34 0
constant 35 0
constant 36 0
constant 37 0
constant 38 0
constant 39 0
constant 40 0
constant 41 0
constant 42 0
constant 43 0
constant 44 0
constant 45 0
constant 46 0
constant 47 0
constant 48 0
constant 49 0
constant 50 0
constant 51 0
constant 52 0
constant 53 0
constant 54 0
constant 55 0
constant 56 0
constant 57 0
