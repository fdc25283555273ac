/* What the hooks' wrappers and the decoder agree on. The assembler reads this too. */
#ifndef VMGLASS_GPROLOG_WRAPPERS_H
#define VMGLASS_GPROLOG_WRAPPERS_H

/* The wrappers lie in a row, each of this size. A table has two words for each: the function that
 * it wraps, and the address in the wrapper to which that function returns. */
#define GP_WRAPPER_SIZE 192

/* Offsets in a wrapper's frame. */
#define GP_CALL_RESULT 16
#define GP_CALL_ARGUMENTS 24
#define GP_CALL_BANK 72
#define GP_CALL_NEWEST 80
#define GP_CALL_SITE 120

#endif
