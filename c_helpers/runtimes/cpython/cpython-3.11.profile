vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "cpython" machine=62 word-size=8 big-endian=0
title "CPython 3.11"
recognised-by-section ".PyRuntime"
recognised-by-symbol "Py_GetVersion"
recognised-by-text "Objects/dictobject.c"
expect-size "_PyRuntime" size=166688
decoder name="cpython" steps=2
constants offset=267
zone name="datastack" steps=2
  part segment origin=engine base=296 size=8
  part next origin=record size=8
  part start origin=record steps=2
  part size origin=record base=8 size=8
  part origin origin=record base=24 steps=2
  part used origin=record base=16 size=8 scale=8
register name="frame" type=7 origin=engine base=56 offset=8 steps=1 size=8
  part suspended origin=context base=80 steps=2
register name="cframe" origin=engine base=56 size=8
register name="datastack_top" refers="datastack" type=7 role=12 origin=engine base=304 size=8
register name="recursion_remaining" type=1 origin=engine base=32 size=4
register name="curexc_type" type=128 origin=engine base=96 size=8
register name="curexc_value" type=128 origin=engine base=104 size=8
register name="exc_value" type=128 origin=engine base=120 steps=1 size=8
  part suspended origin=context base=48 size=8
stack name="calls" refers="frame" steps=2
frame name="frame" offset=80
slot name="f_func" type=128 role=2 origin=record size=8
slot name="f_globals" role=2 origin=record base=8 size=8
slot name="previous" type=7 role=3 origin=record base=48 size=8
slot name="prev_instr" type=5 role=5 origin=record base=56 size=8
printer name="PyObject *" type=6 steps=2
printer name="_PyInterpreterFrame" type=9 steps=2
printer name="_PyStackChunk" refers="datastack" type=10 steps=2
constant 0 0
constant 1 &"_PyRuntime"
constant 2 ?"_PyEval_EvalFrameDefault"
constant 3 10248
constant 4 12296
constant 5 147464
constant 6 840
constant 7 22304
constant 8 41480
constant 9 9064
constant 10 58904
constant 11 32
constant 12 56
constant 13 8
constant 14 12296
constant 15 4104
constant 16 227336
constant 17 217092
constant 18 672
constant 19 752
constant 20 24
constant 21 8
constant 22 16
constant 23 2056
constant 24 8
constant 25 4104
constant 26 14344
constant 27 38920
constant 28 40968
constant 29 34820
constant 30 75784
constant 31 77832
constant 32 336
constant 33 2056
constant 34 4104
constant 35 8
constant 36 2056
constant 37 4104
constant 38 24
constant 39 8
constant 40 2056
constant 41 6152
constant 42 8200
constant 43 12296
constant 44 14344
constant 45 16388
constant 46 17409
constant 47 17665
constant 48 72
constant 49 6152
constant 50 12292
constant 51 14340
constant 52 16388
constant 53 17412
constant 54 18436
constant 55 19460
constant 56 24584
constant 57 26632
constant 58 28680
constant 59 30728
constant 60 32776
constant 61 34824
constant 62 43012
constant 63 184
constant 64 4104
constant 65 10248
constant 66 19201
constant 67 80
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
constant 80 221192
constant 81 223240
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
constant 93 18440
constant 94 48
constant 95 72
constant 96 32
constant 97 10248
constant 98 24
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
constant 153 30728
constant 154 48
constant 155 107392
constant 156 &"PyFrame_Type"
constant 157 48
constant 158 ?"Py_Version"
constant 159 166688
constant 160 904
constant 161 8200
constant 162 4104
constant 163 88072
constant 164 86024
constant 165 36872
constant 166 69640
constant 167 71688
constant 168 217096
constant 169 6152
constant 170 4104
constant 171 6152
constant 172 10248
constant 173 6148
constant 174 8200
constant 175 14344
constant 176 16392
constant 177 8200
constant 178 10248
constant 179 12296
constant 180 14344
constant 181 16
constant 182 &"PyMemberDescr_Type"
constant 183 &"PyGetSetDescr_Type"
constant 184 51053296
constant 185 -2
constant 186 0
constant 187 0
constant 188 1
constant 189 257
constant 190 7
constant 191 1
constant 192 135
constant 193 144
constant 194 34
constant 195 151
constant 196 150
constant 197 0
constant 198 0
constant 199 0
constant 200 0
constant 201 0
constant 202 0
constant 203 0
constant 204 0
constant 205 0
constant 206 0
constant 207 0
constant 208 0
constant 209 0
constant 210 0
constant 211 24
constant 212 32
constant 213 0
constant 214 0
constant 215 0
constant 216 0
constant 217 0
constant 218 2
constant 219 0
constant 220 0
constant 221 0
constant 222 0
constant 223 0
constant 224 0
constant 225 0
constant 226 0
constant 227 0
constant 228 360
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
constant 265 360
constant 266 208
