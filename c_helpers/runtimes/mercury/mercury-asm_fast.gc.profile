vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "mercury" machine=62 word-size=8 big-endian=0
title "Mercury, grade asm_fast.gc"
recognised-by-symbol "MR_grade_v19_asm_fast_gc_tags3_ubf_ubi64"
expect "MR_grade_v19_asm_fast_gc_tags3_ubf_ubi64" size=1 mask=-1
expect-size "MR_engine_base" size=8496
decoder name="mercury" steps=2
constants offset=65
engines base=&"MR_engine_base" steps=2
  part running origin=engine base=8352 size=8
  part running-copy origin=engine base=8360 steps=2
zone name="det" steps=2
  part segment origin=context base=40 size=8
  part older origin=context base=48 size=8
  part node-segment origin=record size=8
  part next origin=record base=8 size=8
  part start origin=record base=48 size=8
  part end origin=record base=56 size=8
  part origin origin=record base=64 size=8
  part guard origin=record base=96 size=8
zone name="nondet" steps=2
  part segment origin=context base=64 size=8
  part older origin=context base=72 size=8
  part node-segment origin=record size=8
  part like name="det" steps=2
register name="succip" type=5 origin=machine base=13 size=8
  part suspended origin=context base=32 size=8
register name="sp" refers="det" type=7 role=12 origin=machine base=12 size=8
  part suspended origin=context base=56 size=8
register name="curfr" refers="nondet" type=7 origin=engine base=64 size=8
  part suspended origin=context base=88 size=8
register name="maxfr" refers="nondet" type=7 role=12 origin=engine base=72 size=8
  part suspended origin=context base=80 size=8
register name="hp" origin=engine base=40 size=8
register name="r1" type=6 origin=machine base=14 size=8
register name="r2" type=6 origin=machine base=15 size=8
register name="r3" type=6 origin=engine base=32 size=8
register name="r4" type=6 origin=engine base=48 size=8
register name="r5" type=6 origin=engine base=56 size=8
registers name="r" type=6 role=6 origin=engine base=80 size=8
  part count base=27 steps=2
stack name="calls" steps=2
stack name="nondet" role=1 steps=2
stack name="det" role=2 steps=2
printer name="MR_MemoryZone_Struct" refers="det" type=10 steps=2
printer name="MR_MemoryZones_Struct" refers="det" type=11 steps=2
constant 0 "asm_fast.gc"
constant 1 53
constant 2 3
constant 3 5
constant 4 &"_entry_MR_do_fail"
constant 5 &"_entry_MR_do_redo"
constant 6 &"_entry_MR_do_not_reached"
constant 7 &"_entry_MR_exception_handler_do_fail"
constant 8 &"_entry_MR_pop_detstack_segment"
constant 9 &"_entry_MR_pop_nondetstack_segment"
constant 10 &"MR_stack_trace_bottom_ip"
constant 11 &"MR_nondet_stack_trace_bottom_fr"
constant 12 &"MR_debug_flag_info"
constant 13 &"GC_least_plausible_heap_addr"
constant 14 &"GC_greatest_plausible_heap_addr"
constant 15 &"MR_runqueue_head"
constant 16 &"MR_pending_contexts"
constant 17 &"MR_thread_barrier_context"
constant 18 0
constant 19 0
constant 20 0
constant 21 0
constant 22 0
constant 23 8480
constant 24 0
constant 25 16
constant 26 24
constant 27 0
constant 28 0
constant 29 0
constant 30 0
constant 31 0
constant 32 0
constant 33 0
constant 34 12
constant 35 8
constant 36 16
constant 37 18
constant 38 24
constant 39 64
constant 40 8
constant 41 16
constant 42 24
constant 43 80
constant 44 88
constant 45 12
constant 46 4
constant 47 96
constant 48 0
constant 49 0
constant 50 0
constant 51 12
constant 52 &"MR_trace"
constant 53 &"MR_user_trace"
constant 54 &"_entry_MR_do_trace_redo_fail_deep"
constant 55 &"_entry_MR_do_trace_redo_fail_shallow"
constant 56 &"MR_program_entry_point"
constant 57 0
constant 58 &"MR_thread_barrier_count"
constant 59 &"MR_engine_base"
constant 60 0
constant 61 8352
constant 62 40
constant 63 112
constant 64 48
