vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "mercury" machine=62 word-size=8 big-endian=0
title "Mercury, in a grade with no profile"
recognised-by-symbol "MR_runtime_grade"
decoder name="mercury" steps=2
constants offset=58
constant 0 0
constant 1 0
constant 2 0
constant 3 0
constant 4 0
constant 5 0
constant 6 0
constant 7 0
constant 8 0
constant 9 0
constant 10 0
constant 11 0
constant 12 0
constant 13 0
constant 14 0
constant 15 0
constant 16 0
constant 17 0
constant 18 0
constant 19 0
constant 20 0
constant 21 0
constant 22 0
constant 23 0
constant 24 0
constant 25 0
constant 26 0
constant 27 0
constant 28 0
constant 29 0
constant 30 0
constant 31 0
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
constant 57 &"MR_runtime_grade"
