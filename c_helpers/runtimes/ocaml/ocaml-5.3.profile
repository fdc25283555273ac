vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "ocaml" machine=62 word-size=8 big-endian=0
title "OCaml 5.3, native code"
recognised-by-symbol "caml_start_program"
recognised-by-symbol "caml_main"
recognised-by-text "Fatal error: exception %s"
decoder name="ocaml" steps=2
constants offset=58
zone name="minor" flags=1 steps=2
  part start origin=engine base=16 size=8
  part size origin=engine base=272 size=8 scale=8
register name="young_ptr" refers="minor" type=7 role=12 origin=engine base=8 size=8
register name="young_limit" type=7 origin=engine size=8
register name="exn_handler" type=7 origin=engine base=48 size=8
  part suspended origin=context base=8 size=8
register name="current_stack" type=7 origin=engine base=40 size=8
  part suspended origin=context steps=2
register name="c_stack" type=7 origin=engine base=64 size=8
stack name="calls" steps=2
stack name="handlers" refers="exn_handler" role=1 steps=2
frame name="handler" offset=16
slot name="previous" type=7 role=3 origin=record size=8
slot name="handler" type=5 role=6 origin=record base=8 size=8
  part restores name="exn_handler" refers="previous" steps=2
printer name="value" type=6 steps=2
constant 0 50300
constant 1 1
constant 2 ?"caml_log2"
constant 3 ?"caml_terminate_signals"
constant 4 ?"caml_num_domains_running"
constant 5 0
constant 6 0
constant 7 0
constant 8 ?"caml_frametable"
constant 9 ?"caml_code_segments"
constant 10 ?"caml_data_segments"
constant 11 0
constant 12 0
constant 13 0
constant 14 ?"caml_call_gc"
constant 15 ?"caml_start_program"
constant 16 ?"caml_raise_exn"
constant 17 ?"caml_raise_exception"
constant 18 0
constant 19 ?"caml_callback_asm"
constant 20 ?"caml_ml_array_bound_error"
constant 21 ?"caml_system__code_end"
constant 22 0
constant 23 ?"caml_thread_self"
constant 24 48
constant 25 0
constant 26 0
constant 27 0
constant 28 0
constant 29 0
constant 30 ?"caml_gc_phase"
constant 31 24
constant 32 ?"caml_process_pending_actions_res"
constant 33 ?"caml_atomic_load_field"
constant 34 ?"caml_minor_heaps_start"
constant 35 ?"caml_minor_heaps_end"
constant 36 ?"caml_global_heap_state"
constant 37 ?"caml_call_realloc_stack"
constant 38 ?"caml_c_call"
constant 39 ?"caml_perform"
constant 40 ?"caml_try_realloc_stack"
constant 41 ?"caml_init_domain_self"
constant 42 ?"caml_get_frame_descrs"
constant 43 ?"caml_atom"
constant 44 ?"caml_global_barrier_num_participating"
constant 45 ?"caml_accum_orphan_heap_stats"
constant 46 ?"caml_thread_self"
constant 47 8
constant 48 16
constant 49 40
constant 50 64
constant 51 88
constant 52 160
constant 53 280
constant 54 288
constant 55 96
constant 56 176
constant 57 168
