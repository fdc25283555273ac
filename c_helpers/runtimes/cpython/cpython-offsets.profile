vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "cpython" machine=62 word-size=8 big-endian=0
title "any CPython from 3.13, by its own offsets"
recognised-by-section ".PyRuntime"
expect-text "_PyRuntime xdebugpy"
decoder name="cpython-offsets" steps=2
stack name="calls" steps=2
