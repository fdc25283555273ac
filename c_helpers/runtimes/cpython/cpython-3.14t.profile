vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "cpython" machine=62 word-size=8 big-endian=0
title "CPython 3.14t"
recognised-by-section ".PyRuntime"
recognised-by-symbol "Py_GetVersion"
recognised-by-text "Objects/dictobject.c"
expect "Py_Version" size=8 mask=4294901760 value=51251184
decoder name="cpython" steps=2
constants offset=265
zone name="datastack" steps=2
  part segment origin=engine base=232 size=8
  part next origin=record size=8
  part start origin=record steps=2
  part size origin=record base=8 size=8
  part origin origin=record base=24 steps=2
  part used origin=record base=16 size=8 scale=8
register name="frame" type=7 origin=engine base=72 size=8
  part suspended origin=context base=88 steps=2
register name="datastack_top" refers="datastack" type=7 role=12 origin=engine base=240 size=8
register name="py_recursion_remaining" type=1 origin=engine base=48 size=4
register name="current_exception" type=128 origin=engine base=112 size=8
register name="exc_value" type=128 origin=engine base=120 steps=1 size=8
  part suspended origin=context base=56 size=8
stack name="calls" refers="frame" steps=2
frame name="frame" offset=88
slot name="f_funcobj" type=128 role=2 origin=record base=16 size=8
slot name="f_globals" role=2 origin=record base=24 size=8
slot name="previous" type=7 role=3 origin=record base=8 size=8
slot name="instr_ptr" role=2 origin=record base=56 size=8
printer name="PyObject *" type=6 steps=2
printer name="_PyInterpreterFrame" type=9 steps=2
printer name="_PyStackChunk" refers="datastack" type=10 steps=2
constant 0 0
constant 1 &"_PyRuntime"
constant 2 ?"_PyEval_EvalFrameDefault"
constant 3 206856
constant 4 208904
constant 5 0
constant 6 14304
constant 7 44056
constant 8 97040
constant 9 26640
constant 10 115488
constant 11 48
constant 12 64
constant 13 1861640
constant 14 1863688
constant 15 1880072
constant 16 1974280
constant 17 1945604
constant 18 7432
constant 19 7504
constant 20 24
constant 21 0
constant 22 0
constant 23 2056
constant 24 8
constant 25 4104
constant 26 0
constant 27 38920
constant 28 40968
constant 29 34820
constant 30 59400
constant 31 61448
constant 32 0
constant 33 0
constant 34 0
constant 35 8
constant 36 2056
constant 37 4104
constant 38 24
constant 39 4104
constant 40 6152
constant 41 10248
constant 42 8
constant 43 2056
constant 44 14344
constant 45 0
constant 46 0
constant 47 19969
constant 48 80
constant 49 10248
constant 50 16388
constant 51 17412
constant 52 19460
constant 53 20484
constant 54 21508
constant 55 22532
constant 56 28680
constant 57 30728
constant 58 32776
constant 59 34824
constant 60 36872
constant 61 38920
constant 62 53252
constant 63 232
constant 64 0
constant 65 12296
constant 66 21249
constant 67 88
constant 68 3076
constant 69 6152
constant 70 8200
constant 71 10248
constant 72 12296
constant 73 14344
constant 74 26632
constant 75 47112
constant 76 65544
constant 77 69640
constant 78 71688
constant 79 77832
constant 80 227336
constant 81 229384
constant 82 8
constant 83 2052
constant 84 4104
constant 85 40
constant 86 10244
constant 87 30
constant 88 8200
constant 89 8200
constant 90 10248
constant 91 8200
constant 92 48
constant 93 18440
constant 94 56
constant 95 72
constant 96 48
constant 97 14344
constant 98 48
constant 99 10248
constant 100 12296
constant 101 8200
constant 102 12296
constant 103 14344
constant 104 2305
constant 105 2561
constant 106 6152
constant 107 32
constant 108 10248
constant 109 12296
constant 110 14344
constant 111 8200
constant 112 16392
constant 113 22536
constant 114 14344
constant 115 8200
constant 116 10248
constant 117 8200
constant 118 10248
constant 119 8
constant 120 8200
constant 121 10248
constant 122 32
constant 123 &"_Py_NoneStruct"
constant 124 &"_Py_TrueStruct"
constant 125 &"_Py_FalseStruct"
constant 126 &"_Py_EllipsisObject"
constant 127 &"_Py_NotImplementedStruct"
constant 128 ?"_PySet_Dummy"
constant 129 ?"PyExc_BaseException"
constant 130 &"PyType_Type"
constant 131 &"PyLong_Type"
constant 132 &"PyFloat_Type"
constant 133 &"PyComplex_Type"
constant 134 &"PyUnicode_Type"
constant 135 &"PyBytes_Type"
constant 136 &"PyByteArray_Type"
constant 137 &"PyTuple_Type"
constant 138 &"PyList_Type"
constant 139 &"PyDict_Type"
constant 140 &"PySet_Type"
constant 141 &"PyFrozenSet_Type"
constant 142 &"PyRange_Type"
constant 143 &"PySlice_Type"
constant 144 &"PyCell_Type"
constant 145 &"PyCode_Type"
constant 146 &"PyFunction_Type"
constant 147 &"PyMethod_Type"
constant 148 &"PyCFunction_Type"
constant 149 &"PyModule_Type"
constant 150 &"PyGen_Type"
constant 151 &"PyCoro_Type"
constant 152 &"PyAsyncGen_Type"
constant 153 30728
constant 154 56
constant 155 0
constant 156 &"PyFrame_Type"
constant 157 88
constant 158 ?"Py_Version"
constant 159 362368
constant 160 960
constant 161 12296
constant 162 8200
constant 163 92168
constant 164 90120
constant 165 40968
constant 166 73736
constant 167 75784
constant 168 223240
constant 169 10248
constant 170 8200
constant 171 10248
constant 172 14344
constant 173 6148
constant 174 12296
constant 175 18440
constant 176 20488
constant 177 10248
constant 178 14344
constant 179 16392
constant 180 18440
constant 181 32
constant 182 &"PyMemberDescr_Type"
constant 183 &"PyGetSetDescr_Type"
constant 184 51251184
constant 185 -3
constant 186 0
constant 187 2
constant 188 1
constant 189 257
constant 190 3
constant 191 5
constant 192 97
constant 193 69
constant 194 69
constant 195 128
constant 196 245
constant 197 3
constant 198 16
constant 199 23556
constant 200 4104
constant 201 6148
constant 202 4104
constant 203 8200
constant 204 2
constant 205 96264
constant 206 186360
constant 207 195976
constant 208 48
constant 209 8
constant 210 6152
constant 211 8
constant 212 0
constant 213 4
constant 214 1
constant 215 257
constant 216 769
constant 217 8
constant 218 8
constant 219 18440
constant 220 11268
constant 221 1
constant 222 0
constant 223 16392
constant 224 1
constant 225 3
constant 226 16
constant 227 0
constant 228 832
constant 229 &"_Py_DecRefShared"
constant 230 4104
constant 231 2
constant 232 2817
constant 233 1
constant 234 4
constant 235 57352
constant 236 18436
constant 237 8
constant 238 8
constant 239 292868
constant 240 944
constant 241 3790852
constant 242 3620872
constant 243 3064
constant 244 2
constant 245 3
constant 246 782593
constant 247 266248
constant 248 75
constant 249 24
constant 250 14344
constant 251 4
constant 252 2562
constant 253 7172
constant 254 4104
constant 255 8
constant 256 96
constant 257 65536
constant 258 33554431
constant 259 264
constant 260 63496
constant 261 59400
constant 262 45064
constant 263 16392
constant 264 8
