vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "swipl" machine=62 word-size=8 big-endian=0
title "SWI-Prolog 9.2.9"
recognised-by-symbol "PL_version_info"
expect "swipl_version" size=4 mask=-1 value=90209
decoder name="swipl" steps=2
constants offset=36
zone name="local" steps=2
  part start origin=context base=72 size=8
  part let name="LOCAL_IS_PLACED" origin=context base=72 size=8
  part operation type=13 origin=context base=88 size=8
  part end origin=context base=88 size=8
  part operation type=2 origin=context base=112 size=8
  part operation type=14 from-step=0 steps=2
  part operation type=15 origin=context base=72 size=8
zone name="global" steps=2
  part start origin=context base=160 size=8
  part let name="GLOBAL_IS_PLACED" type=1 origin=context base=160 size=8
  part operation type=13 origin=context base=176 size=8
  part end origin=context base=176 size=8
  part operation type=2 origin=context base=200 size=8
  part operation type=14 from-step=1 steps=2
  part operation type=15 origin=context base=160 size=8
zone name="trail" steps=2
  part start origin=context base=248 size=8
  part let name="TRAIL_IS_PLACED" type=2 origin=context base=248 size=8
  part operation type=13 origin=context base=264 size=8
  part end origin=context base=264 size=8
  part operation type=2 origin=context base=288 size=8
  part operation type=14 from-step=2 steps=2
  part operation type=15 origin=context base=248 size=8
zone name="argument" steps=2
  part start origin=context base=336 size=8
  part let name="ARGUMENT_IS_PLACED" type=3 origin=context base=336 size=8
  part operation type=13 origin=context base=352 size=8
  part end origin=context base=352 size=8
  part operation type=2 origin=context base=376 size=8
  part operation type=14 from-step=3 steps=2
  part operation type=15 origin=context base=336 size=8
register name="FR" refers="local" type=7 role=12 origin=context base=8 size=8
register name="BFR" refers="local" type=7 origin=context base=16 size=8
register name="QF" refers="local" type=7 origin=context base=32 size=8
register name="fli_context" refers="local" type=7 origin=context base=24 size=8
register name="lTop" refers="local" type=7 role=12 origin=context base=80 size=8
register name="gTop" refers="global" type=7 role=12 origin=context base=168 size=8
register name="tTop" refers="trail" type=7 role=12 origin=context base=256 size=8
register name="aTop" refers="argument" type=7 role=12 origin=context base=344 size=8
register name="exception" type=128 steps=2
stack name="frames" refers="FR" steps=2
frame name="frame" refers="local" offset=64
slot name="parent" refers="local" type=7 role=3 origin=record base=8 size=8
slot name="programPointer" role=4 origin=record size=8
slot name="predicate" role=2 origin=record base=24 size=8
slot name="clause" role=2 origin=record base=16 size=8
slot name="level" type=2 role=2 origin=record base=56 size=4
slot name="generation" type=2 role=2 origin=record base=48 size=8
slot name="flags" role=2 origin=record base=60 size=4
stack name="choices" refers="BFR" role=1 steps=2
frame name="choice point" refers="local" offset=72
  part restores name="FR" refers="frame" steps=2
slot name="parent" refers="local" type=7 role=3 origin=record base=8 size=8
slot name="frame" refers="local" type=7 role=2 origin=record base=40 size=8
slot name="gTop" refers="global" type=7 role=2 origin=record base=24 size=8
slot name="tTop" refers="trail" type=7 role=2 origin=record base=16 size=8
stack name="handles" refers="fli_context" role=2 steps=2
stack name="trail" refers="tTop" role=2 steps=2
printer name="term_t" type=128 steps=2
printer name="functor_t" type=129 steps=2
printer name="atom_t" type=6 steps=2
printer name="LocalFrame" type=9 steps=2
printer name="Choice" type=9 steps=2
constant 0 &"swipl_version"
constant 1 &"PL_global_data"
constant 2 &"codeTable"
constant 3 &"swipl_opcode_addresses"
constant 4 90209
constant 5 264
constant 6 2584
constant 7 2592
constant 8 2600
constant 9 2784
constant 10 2792
constant 11 5464
constant 12 5552
constant 13 5560
constant 14 6904
constant 15 6920
constant 16 7496
constant 17 7504
constant 18 56
constant 19 64
constant 20 72
constant 21 104
constant 22 88
constant 23 1312
constant 24 1368
constant 25 1464
constant 26 2832
constant 27 3644
constant 28 3652
constant 29 72
constant 30 0
constant 31 230
constant 32 70533
constant 33 29061
constant 34 71173
constant 35 373005
