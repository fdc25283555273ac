vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "lua" machine=62 word-size=8 big-endian=0
title "Lua 5.4.3 to 5.4.8"
expect-text "lua_ident $LuaVersion: Lua 5.4."
recognised-by-symbol "lua_ident"
recognised-by-text "attempt to yield across a C-call boundary"
decoder name="lua" steps=2
constants offset=101
values base=16 steps=2
  part payload origin=record size=8
  part tag origin=record base=8 size=1
value-kind name="nil" type=16 base=15 steps=2
  part tag steps=2
  part payload origin=word steps=2
value-kind name="false" type=16 base=4294967295 offset=-1 steps=2
  part tag base=1 steps=2
  part payload origin=word steps=2
value-kind name="true" type=16 base=4294967295 offset=-1 steps=2
  part tag base=17 steps=2
  part payload origin=word steps=2
value-kind name="integer" type=1 base=4294967295 offset=-1 steps=2
  part tag base=3 steps=2
  part payload origin=word steps=2
value-kind name="float" type=3 base=4294967295 offset=-1 steps=2
  part tag base=19 steps=2
  part payload origin=word steps=2
value-kind name="light userdata" base=4294967295 offset=-1 steps=2
  part tag base=2 steps=2
  part payload origin=word steps=2
value-kind name="C function" type=5 base=4294967295 offset=-1 steps=2
  part tag base=22 steps=2
  part payload origin=word steps=2
value-kind name="object" type=14 base=192 steps=2
  part tag base=64 steps=2
  part payload origin=word steps=2
printer name="TValue" type=13 steps=2
object-tag origin=record base=8 size=1
  part operation type=6 base=239 steps=2
printer name="Table *" type=14 steps=2
object name="string" offset=32
  part tag base=4 steps=2
  part let name="LONG" origin=record base=8 size=1
  part operation type=8 base=260 steps=2
  part let name="SHORT" type=12 from-step=0 steps=2
  part operation type=11 steps=2
  part let name="SHORT_LENGTH" type=13 origin=record base=11 size=1
  part operation type=14 from-step=12 steps=2
rows role=1 base=1 steps=2
  part start origin=record base=24 steps=2
  part count origin=record base=16 size=8
  part operation type=14 from-step=0 steps=2
  part operation type=2 from-step=13 steps=2
object name="table" offset=56
  part tag base=5 steps=2
  part let name="ROUNDS" type=1 origin=record base=10 size=1
  part operation type=8 base=263 steps=2
rows base=16 steps=2
  part start origin=record base=16 size=8
  part first-number base=1 steps=2
  part count origin=record base=12 size=4
  part operation type=10 steps=2
  part operation type=14 from-step=1 steps=2
  part operation type=15 origin=record base=12 size=4
  part used-when origin=record base=8 size=1
  part operation type=8 base=1024 steps=2
rows base=24 steps=2
  part start origin=record base=24 size=8
  part count base=1 steps=2
  part operation type=7 origin=record base=11 size=1
  part key type=6 origin=record base=16 size=8
  part tag origin=record base=9 size=1
  part holds type=13 origin=record steps=2
  part used-when origin=record base=8 size=1
  part operation type=8 base=1024 steps=2
slot name="metatable" type=14 role=2 origin=record base=40 size=8
object name="userdata" offset=56
  part tag base=7 steps=2
slot name="metatable" type=14 role=2 origin=record base=24 size=8
rows name="value" base=16 steps=2
  part start origin=record base=40 steps=2
  part count origin=record base=10 size=2
  part first-number base=1 steps=2
object name="thread" offset=200
  part tag base=8 steps=2
object name="C closure" offset=48
  part tag base=38 steps=2
slot name="code" type=5 role=8 origin=record base=24 size=8
rows name="upvalue" flags=1 base=16 steps=2
  part start origin=record base=32 steps=2
  part count origin=record base=10 size=1
  part first-number base=1 steps=2
object name="function" offset=40
  part tag base=6 steps=2
  part let name="CODE" type=2 origin=record base=24 size=8
slot name="code" type=14 role=8 from-step=2 steps=2
rows name="upvalue" flags=1 base=8 steps=2
  part start origin=record base=32 steps=2
  part count origin=record base=10 size=1
  part holds type=13 origin=record size=8
  part operation origin=record base=16 size=8
  part first-number base=1 steps=2
  part key type=14 from-step=2 base=80 size=8
  part operation type=1 flags=16 origin=index steps=2
  part operation origin=record size=8
object name="prototype" offset=128
  part tag base=10 steps=2
  part let name="SOURCE" type=3 origin=record base=112 size=8
  part let name="SOURCE_TEXT" type=15 from-step=3 steps=2
  part operation type=2 base=24 steps=2
  part operation type=14 from-step=3 steps=2
  part let name="IS_FILE" type=4 from-step=15 steps=2
  part operation origin=record size=1
  part operation type=11 base=64 steps=2
  part operation type=15 steps=2
slot name="file" type=4 role=9 from-step=15 steps=2
  part operation type=2 base=1 steps=2
  part operation type=14 from-step=4 steps=2
slot name="line" type=1 role=10 origin=record base=44 size=4
  part parameters origin=record base=10 size=1
  part let name="NAMES" type=5 origin=record base=80 size=8
rows role=2 base=4 steps=2
  part start origin=record base=64 size=8
  part count origin=record base=24 size=4
  part first-number base=1 steps=2
rows name="constant" role=3 base=16 steps=2
  part start origin=record base=56 size=8
  part count origin=record base=20 size=4
rows role=4 base=8 steps=2
  part start origin=record base=96 size=8
  part count origin=record base=40 size=4
  part from origin=record size=4
  part line origin=record base=4 size=4
rows role=4 base=1 steps=2
  part start origin=record base=88 size=8
  part count origin=record base=28 size=4
  part line-step origin=record size=1
rows role=5 base=16 steps=2
  part start origin=record base=104 size=8
  part count origin=record base=36 size=4
  part key type=14 origin=record size=8
  part from origin=record base=8 size=4
  part to origin=record base=12 size=4
opcode-is origin=word steps=2
  part operation type=8 base=1792 steps=2
opcode name="MOVE" refers="ab" flags=1 steps=2
opcode name="LOADI" refers="ai" flags=1 steps=2
opcode name="LOADF" refers="ai" flags=1 steps=2
opcode name="LOADK" refers="aX" flags=1 steps=2
opcode name="LOADKX" refers="a" flags=1 steps=2
opcode name="LOADFALSE" refers="a" flags=1 steps=2
opcode name="LFALSESKIP" refers="a" flags=1 steps=2
opcode name="LOADTRUE" refers="a" flags=1 steps=2
opcode name="LOADNIL" refers="ab" flags=1 steps=2
opcode name="GETUPVAL" refers="au" flags=1 steps=2
opcode name="SETUPVAL" refers="au" flags=1 steps=2
opcode name="GETTABUP" refers="auC" flags=1 steps=2
opcode name="GETTABLE" refers="abc" flags=1 steps=2
opcode name="GETI" refers="abc" flags=1 steps=2
opcode name="GETFIELD" refers="abC" flags=1 steps=2
opcode name="SETTABUP" refers="aBrk" flags=1 steps=2
opcode name="SETTABLE" refers="abrk" flags=1 steps=2
opcode name="SETI" refers="abrk" flags=1 steps=2
opcode name="SETFIELD" refers="aBrk" flags=1 steps=2
opcode name="NEWTABLE" refers="abc" flags=1 steps=2
opcode name="SELF" refers="abrk" flags=1 steps=2
opcode name="ADDI" refers="abq" flags=1 steps=2
opcode name="ADDK" refers="abC" flags=1 steps=2
opcode name="SUBK" refers="abC" flags=1 steps=2
opcode name="MULK" refers="abC" flags=1 steps=2
opcode name="MODK" refers="abC" flags=1 steps=2
opcode name="POWK" refers="abC" flags=1 steps=2
opcode name="DIVK" refers="abC" flags=1 steps=2
opcode name="IDIVK" refers="abC" flags=1 steps=2
opcode name="BANDK" refers="abC" flags=1 steps=2
opcode name="BORK" refers="abC" flags=1 steps=2
opcode name="BXORK" refers="abC" flags=1 steps=2
opcode name="SHRI" refers="abq" flags=1 steps=2
opcode name="SHLI" refers="abq" flags=1 steps=2
opcode name="ADD" refers="abc" flags=1 steps=2
opcode name="SUB" refers="abc" flags=1 steps=2
opcode name="MUL" refers="abc" flags=1 steps=2
opcode name="MOD" refers="abc" flags=1 steps=2
opcode name="POW" refers="abc" flags=1 steps=2
opcode name="DIV" refers="abc" flags=1 steps=2
opcode name="IDIV" refers="abc" flags=1 steps=2
opcode name="BAND" refers="abc" flags=1 steps=2
opcode name="BOR" refers="abc" flags=1 steps=2
opcode name="BXOR" refers="abc" flags=1 steps=2
opcode name="SHL" refers="abc" flags=1 steps=2
opcode name="SHR" refers="abc" flags=1 steps=2
opcode name="MMBIN" refers="abc" flags=1 steps=2
opcode name="MMBINI" refers="apct" flags=1 steps=2
opcode name="MMBINK" refers="aBct" flags=1 steps=2
opcode name="UNM" refers="ab" flags=1 steps=2
opcode name="BNOT" refers="ab" flags=1 steps=2
opcode name="NOT" refers="ab" flags=1 steps=2
opcode name="LEN" refers="ab" flags=1 steps=2
opcode name="CONCAT" refers="ab" flags=1 steps=2
opcode name="CLOSE" refers="a" flags=1 steps=2
opcode name="TBC" refers="a" flags=1 steps=2
opcode name="JMP" refers="j" flags=1 steps=2
opcode name="EQ" refers="abt" flags=1 steps=2
opcode name="LT" refers="abt" flags=1 steps=2
opcode name="LE" refers="abt" flags=1 steps=2
opcode name="EQK" refers="aBt" flags=1 steps=2
opcode name="EQI" refers="apt" flags=1 steps=2
opcode name="LTI" refers="apt" flags=1 steps=2
opcode name="LEI" refers="apt" flags=1 steps=2
opcode name="GTI" refers="apt" flags=1 steps=2
opcode name="GEI" refers="apt" flags=1 steps=2
opcode name="TEST" refers="at" flags=1 steps=2
opcode name="TESTSET" refers="abt" flags=1 steps=2
opcode name="CALL" refers="abc" flags=1 steps=2
opcode name="TAILCALL" refers="abck" flags=1 steps=2
opcode name="RETURN" refers="abck" flags=1 steps=2
opcode name="RETURN0" flags=1 steps=2
opcode name="RETURN1" refers="a" flags=1 steps=2
opcode name="FORLOOP" refers="al" flags=1 steps=2
opcode name="FORPREP" refers="ax" flags=1 steps=2
opcode name="TFORPREP" refers="af" flags=1 steps=2
opcode name="TFORCALL" refers="ac" flags=1 steps=2
opcode name="TFORLOOP" refers="al" flags=1 steps=2
opcode name="SETLIST" refers="abc" flags=1 steps=2
opcode name="CLOSURE" refers="ax" flags=1 steps=2
opcode name="VARARG" refers="ac" flags=1 steps=2
opcode name="VARARGPREP" refers="a" flags=1 steps=2
opcode name="EXTRAARG" refers="e" flags=1 steps=2
operand name="a" origin=word steps=2
  part operation type=8 base=2055 steps=2
operand name="b" origin=word steps=2
  part operation type=8 base=2064 steps=2
operand name="c" origin=word steps=2
  part operation type=8 base=2072 steps=2
operand name="B" type=1 origin=word steps=2
  part operation type=8 base=2064 steps=2
operand name="C" type=1 origin=word steps=2
  part operation type=8 base=2072 steps=2
operand name="x" origin=word steps=2
  part operation type=8 base=4367 steps=2
operand name="X" type=1 origin=word steps=2
  part operation type=8 base=4367 steps=2
operand name="k" type=6 origin=word steps=2
  part operation type=8 base=271 steps=2
operand name="t" origin=word steps=2
  part operation type=8 base=271 steps=2
operand name="e" origin=word steps=2
  part operation type=8 base=6407 steps=2
operand name="r" type=1 origin=word steps=2
  part operation type=8 base=2072 steps=2
  part used-when origin=word steps=2
  part operation type=8 base=271 steps=2
operand name="p" origin=word steps=2
  part operation type=8 base=2064 steps=2
  part operation type=3 base=127 steps=2
operand name="f" type=2 origin=word steps=2
  part operation type=8 base=4367 steps=2
operand name="q" origin=word steps=2
  part operation type=8 base=2072 steps=2
  part operation type=3 base=127 steps=2
operand name="l" type=3 origin=word steps=2
  part operation type=8 base=4367 steps=2
operand name="i" origin=word steps=2
  part operation type=8 base=4367 steps=2
  part operation type=3 base=65535 steps=2
operand name="j" type=2 origin=word steps=2
  part operation type=8 base=6407 steps=2
  part operation type=3 base=16777215 steps=2
operand name="u" origin=word steps=2
  part operation type=8 base=2064 steps=2
  part key type=14 from-step=5 steps=2
  part operation type=1 flags=16 origin=index steps=2
  part operation origin=record size=8
globals name="_ENV" type=13 origin=context base=24 size=8
  part operation origin=record base=64 size=8
  part operation origin=record base=16 size=8
  part operation type=1 flags=16 base=1 steps=2
zone name="stack" steps=2
  part start origin=context base=48 size=8
  part used origin=context base=16 size=8
  part operation type=3 origin=context base=48 size=8
  part let name="IN_ORDER" type=6 origin=context base=48 size=8
  part operation type=13 origin=context base=40 size=8
  part end origin=context base=40 size=8
  part operation type=2 base=80 steps=2
  part operation type=14 from-step=6 steps=2
  part operation type=15 origin=context base=16 size=8
register name="top" type=7 origin=context base=16 size=8
register name="ci" origin=context base=32 size=8
stack name="calls" refers="ci" steps=2
  part stop origin=context base=96 steps=2
frame name="C call" offset=64
  part when origin=record base=62 size=2
  part operation type=6 base=2 steps=2
slot name="function" type=13 role=8 origin=record size=8
slot name="previous" role=3 origin=record base=16 size=8
  part window name="slot" origin=record size=8
  part first-number base=1 steps=2
  part window-top origin=context base=16 size=8
frame name="Lua call" offset=64
slot name="function" type=13 role=8 origin=record size=8
slot name="previous" role=3 origin=record base=16 size=8
slot name="position" type=18 role=5 origin=record base=32 size=8
  part lags origin=record base=62 size=2
  part operation type=6 base=8 steps=2
  part operation type=11 steps=2
  part window name="R" origin=record size=8
  part operation type=2 base=16 steps=2
  part registers steps=2
  part window-top origin=record base=8 size=8
  part window-floor origin=record size=8
  part let name="RUNS" type=7 origin=record size=8
  part operation origin=record size=8
  part operation origin=record base=24 size=8
  part let name="START" type=8 from-step=7 base=64 size=8
  part operation type=1 flags=4 base=1 steps=2
  part let name="BEGUN" type=9 from-step=8 steps=2
  part operation type=13 origin=record base=32 size=8
  part let name="IN_STACK" type=18 from-step=7 base=11 size=1
  part operation type=8 base=256 steps=2
  part let name="EXTRA" type=10 origin=record base=44 size=4
  part operation type=14 from-step=18 steps=2
  part operation type=14 from-step=9 steps=2
  part let name="BELOW" type=11 steps=2
  part operation type=3 from-step=10 steps=2
rows name="vararg" base=16 steps=2
  part start origin=record size=8
  part operation type=1 flags=16 from-step=11 steps=2
  part count from-step=10 steps=2
  part first-number base=1 steps=2
constant 0 ?"lua_ident"
constant 1 16
constant 2 16
constant 3 16
constant 4 8
constant 5 8
constant 6 24
constant 7 24
constant 8 64
constant 9 24
constant 10 56
constant 11 20
constant 12 104
constant 13 36
constant 14 80
constant 15 16
constant 16 112
constant 17 44
constant 18 8
constant 19 12
constant 20 0
constant 21 16
constant 22 32
constant 23 62
constant 24 56
constant 25 64
constant 26 112
constant 27 264
constant 28 10
constant 29 16
constant 30 24
constant 31 32
constant 32 48
constant 33 88
constant 34 96
constant 35 0
constant 36 0
constant 37 0
constant 38 0
constant 39 0
constant 40 0
constant 41 0
constant 42 0
constant 43 0
constant 44 24
constant 45 56
constant 46 128
constant 47 8
constant 48 64
constant 49 200
constant 50 1416
constant 51 9
constant 52 11
constant 53 16
constant 54 9
constant 55 16
constant 56 10
constant 57 11
constant 58 12
constant 59 16
constant 60 24
constant 61 40
constant 62 10
constant 63 16
constant 64 24
constant 65 32
constant 66 40
constant 67 11
constant 68 28
constant 69 32
constant 70 40
constant 71 72
constant 72 16
constant 73 24
constant 74 10
constant 75 32
constant 76 32
constant 77 8
constant 78 24
constant 79 40
constant 80 56
constant 81 16
constant 82 60
constant 83 100
constant 84 101
constant 85 102
constant 86 103
constant 87 128
constant 88 176
constant 89 184
constant 90 192
constant 91 480
constant 92 160
constant 93 192
constant 94 184
constant 95 188
constant 96 180
constant 97 40
constant 98 48
constant 99 88
constant 100 96
