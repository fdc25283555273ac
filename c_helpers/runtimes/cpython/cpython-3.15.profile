vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "cpython" machine=62 word-size=8 big-endian=0
title "CPython 3.15"
recognised-by-section ".PyRuntime"
recognised-by-symbol "Py_GetVersion"
recognised-by-text "Objects/dictobject.c"
expect "Py_Version" size=8 mask=4294901760 value=51315184
expect-no-symbol "_Py_DecRefShared"
decoder name="cpython" steps=2
constants offset=267
zone name="datastack" steps=2
  part segment origin=engine base=256 size=8
  part next origin=record size=8
  part start origin=record steps=2
  part size origin=record base=8 size=8
  part origin origin=record base=24 steps=2
  part used origin=record base=16 size=8 scale=8
register name="frame" type=7 origin=engine base=72 size=8
  part suspended origin=context base=72 steps=2
register name="datastack_top" refers="datastack" type=7 role=12 origin=engine base=264 size=8
register name="py_recursion_remaining" type=1 origin=engine base=52 size=4
register name="current_exception" type=128 origin=engine base=136 size=8
register name="exc_value" type=128 origin=engine base=144 steps=1 size=8
  part suspended origin=context base=40 size=8
stack name="calls" refers="frame" steps=2
frame name="frame" offset=88
slot name="f_funcobj" type=128 role=2 origin=record base=16 size=8
slot name="f_globals" role=2 origin=record base=24 size=8
slot name="previous" type=7 role=3 origin=record base=8 size=8
slot name="instr_ptr" type=5 role=5 origin=record base=56 size=8
printer name="PyObject *" type=6 steps=2
printer name="_PyInterpreterFrame" type=9 steps=2
printer name="_PyStackChunk" refers="datastack" type=10 steps=2
constant 0 0
constant 1 &"_PyRuntime"
constant 2 ?"_PyEval_EvalFrameDefault"
constant 3 239624
constant 4 241672
constant 5 0
constant 6 14384
constant 7 60264
constant 8 105864
constant 9 47184
constant 10 120216
constant 11 32
constant 12 48
constant 13 1859592
constant 14 1861640
constant 15 1878024
constant 16 1943560
constant 17 1923076
constant 18 7408
constant 19 7480
constant 20 24
constant 21 8
constant 22 16
constant 23 2056
constant 24 8
constant 25 4104
constant 26 0
constant 27 45064
constant 28 47112
constant 29 40964
constant 30 65544
constant 31 67592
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
constant 47 18945
constant 48 80
constant 49 6152
constant 50 12292
constant 51 13316
constant 52 15364
constant 53 16388
constant 54 17412
constant 55 18436
constant 56 24584
constant 57 26632
constant 58 28680
constant 59 30728
constant 60 32776
constant 61 34824
constant 62 49156
constant 63 208
constant 64 0
constant 65 8200
constant 66 17153
constant 67 72
constant 68 8
constant 69 2056
constant 70 4104
constant 71 6152
constant 72 8200
constant 73 10248
constant 74 22536
constant 75 43016
constant 76 61448
constant 77 65544
constant 78 67592
constant 79 73736
constant 80 225288
constant 81 227336
constant 82 8
constant 83 2052
constant 84 4104
constant 85 40
constant 86 6148
constant 87 30
constant 88 4104
constant 89 4104
constant 90 6152
constant 91 4104
constant 92 32
constant 93 14344
constant 94 40
constant 95 56
constant 96 32
constant 97 10248
constant 98 32
constant 99 6152
constant 100 8200
constant 101 4104
constant 102 8200
constant 103 10248
constant 104 2305
constant 105 2561
constant 106 6152
constant 107 32
constant 108 6152
constant 109 8200
constant 110 10248
constant 111 4104
constant 112 12296
constant 113 18440
constant 114 10248
constant 115 4104
constant 116 6152
constant 117 4104
constant 118 6152
constant 119 8
constant 120 4104
constant 121 6152
constant 122 16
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
constant 153 36872
constant 154 40
constant 155 0
constant 156 &"PyFrame_Type"
constant 157 72
constant 158 ?"Py_Version"
constant 159 346560
constant 160 944
constant 161 8200
constant 162 8200
constant 163 88072
constant 164 86024
constant 165 36872
constant 166 69640
constant 167 71688
constant 168 221192
constant 169 6152
constant 170 4104
constant 171 6152
constant 172 10248
constant 173 6148
constant 174 8200
constant 175 14344
constant 176 16392
constant 177 6152
constant 178 10248
constant 179 12296
constant 180 14344
constant 181 16
constant 182 &"PyMemberDescr_Type"
constant 183 &"PyGetSetDescr_Type"
constant 184 51315184
constant 185 0
constant 186 4
constant 187 2
constant 188 2
constant 189 1025
constant 190 3
constant 191 5
constant 192 96
constant 193 67
constant 194 67
constant 195 128
constant 196 244
constant 197 3
constant 198 16
constant 199 19460
constant 200 4104
constant 201 4100
constant 202 2056
constant 203 4104
constant 204 2
constant 205 92168
constant 206 180264
constant 207 190024
constant 208 48
constant 209 8
constant 210 6152
constant 211 24
constant 212 0
constant 213 4
constant 214 1
constant 215 257
constant 216 769
constant 217 8
constant 218 2
constant 219 18440
constant 220 12292
constant 221 1
constant 222 20488
constant 223 16392
constant 224 1
constant 225 3
constant 226 16
constant 227 &"PyFrozenDict_Type"
constant 228 888
constant 229 0
constant 230 0
constant 231 0
constant 232 0
constant 233 0
constant 234 0
constant 235 0
constant 236 0
constant 237 0
constant 238 0
constant 239 0
constant 240 0
constant 241 0
constant 242 0
constant 243 0
constant 244 0
constant 245 0
constant 246 0
constant 247 0
constant 248 0
constant 249 0
constant 250 0
constant 251 0
constant 252 0
constant 253 0
constant 254 0
constant 255 0
constant 256 0
constant 257 0
constant 258 0
constant 259 0
constant 260 0
constant 261 0
constant 262 0
constant 263 0
constant 264 0
constant 265 0
constant 266 208
