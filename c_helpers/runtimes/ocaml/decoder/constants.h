/* What the descriptor tells the decoder. Binaries keep these indices: only append. */
#ifndef VMGLASS_OCAML_CONSTANTS_H
#define VMGLASS_OCAML_CONSTANTS_H

enum {
    OCAML_HEADER_VERSION, /* 41301 for 4.13.1 */
    OCAML_IS_PLAIN_AMD64, /* without frame pointers, which change the runtime's assembly */
    /* Symbols that a release introduced; zero if the program's runtime lacks them. */
    OCAML_SINCE_4_13,
    OCAML_SINCE_4_14,
    OCAML_SINCE_5,
    /* Addresses of variables. */
    OCAML_STATE,
    OCAML_DESCRIPTORS,
    OCAML_DESCRIPTOR_MASK,
    OCAML_FRAME_TABLES,
    OCAML_CODE_SEGMENTS,
    OCAML_DATA_SEGMENTS,
    OCAML_ATOMS,
    OCAML_MAIN_EXIT_BUFFER,
    OCAML_MAIN_THREAD, /* its pthread_t; only older descriptors keep one */
    /* Addresses of code; those in the runtime's assembly are in the order of that file. */
    OCAML_CALL_GC,
    OCAML_START_PROGRAM,
    OCAML_RAISE_EXN,
    OCAML_RAISE_EXCEPTION,
    OCAML_STACK_OVERFLOW,
    OCAML_CALLBACK,
    OCAML_BOUND_ERROR,
    OCAML_ASSEMBLY_END,
    OCAML_COMPACT_HEAP, /* for older decoders */
    OCAML_THREAD_SELF,  /* zero without systhreads */
    /* Offsets in Caml_state. */
    OCAML_AT_EXCEPTION_POINTER,
    OCAML_AT_TOP_OF_STACK,
    OCAML_AT_BOTTOM_OF_STACK,
    OCAML_AT_LAST_RETURN_ADDRESS,
    OCAML_AT_IN_MINOR_COLLECTION,
    /* Older descriptors lack these two addresses, and this offset. */
    OCAML_FREE_WORDS,
    OCAML_COLLECTOR_PHASE,
    OCAML_AT_MINOR_END,
    /* The rest is for OCaml 5. First, symbols that a release introduced. */
    OCAML_SINCE_5_3,
    OCAML_SINCE_5_4,
    /* Addresses of variables. */
    OCAML_MINOR_HEAPS_START,
    OCAML_MINOR_HEAPS_END,
    OCAML_COLOURS,
    /* Addresses of code. */
    OCAML_GROW_STACK,
    OCAML_C_CALL,
    OCAML_PERFORM,
    OCAML_MOVE_STACK,
    /* Functions whose code leads to a static variable. */
    OCAML_USES_DOMAINS,
    OCAML_USES_DESCRIPTORS,
    OCAML_USES_ATOMS,
    OCAML_USES_STOP_REQUEST,
    OCAML_USES_ORPHANED_POOLS,
    OCAML_USES_THREADS, /* zero without systhreads */
    /* Offsets in a domain's state. */
    OCAML_AT_YOUNG_PTR,
    OCAML_AT_MINOR_START,
    OCAML_AT_CURRENT_STACK,
    OCAML_AT_C_STACK,
    OCAML_AT_GC_REGS,
    OCAML_AT_LOCAL_ROOTS,
    OCAML_AT_POOLS,
    OCAML_AT_ID,
    OCAML_AT_MINOR_TABLES,
    OCAML_AT_FINALISERS,
    OCAML_AT_EPHEMERONS,
    OCAML_CONSTANT_COUNT
};

/* What released descriptors do not tell of OCaml 4; the descriptor checks it against the headers.
 * First words of Caml_state, and then the header that lies before a chunk. */
enum {
    OCAML_STATE_YOUNG_PTR = 1,
    OCAML_STATE_MINOR_START = 6,
    OCAML_STATE_REMEMBERED_SET = 13,
    OCAML_STATE_LOCAL_ROOTS = 36
};
enum { OCAML_CHUNK_SIZE = 16, OCAML_CHUNK_NEXT = 24 };
#define OCAML_CHUNK_HEADER_SIZE(version) ((version) < 41400 ? 48 : 56)

#endif
