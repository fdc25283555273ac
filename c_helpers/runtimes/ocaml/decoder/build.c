/* Which runtime the program has, and the refusal of any that the decoder was not written for. */
#include "ocaml.h"

#define SUPPORTED "vmglass reads only OCaml 4.13, 4.14 and 5.3 for x86-64, in native code."

/* In caml_call_gc. A frame pointer would be set between the pushes, and 4.13 moved young_ptr. */
enum { FIRST_PUSH_AT = 41, STORE_AT = 67 };
#define PUSH_RBP_AND_R11 "\x55\x41\x53"
#define STORE_YOUNG_PTR "\x4d\x89\x7e\x08" /* mov %r15, 8(%r14) */
/* How 5.3 begins caml_c_call, after any frame pointer: it saves rsp in the fiber, and loads
 * c_stack. */
#define SWITCH_TO_C "\x4d\x8b\x56\x28\x49\x89\x22\x4d\x8b\x5e\x40"

bool ocaml_lacks_symbols(vmg_session *s) {
    return !vmg_constant(s, OCAML_CALL_GC) && !vmg_constant(s, OCAML_ATOMS) &&
           !vmg_constant(s, OCAML_SINCE_5);
}

static bool is_since_4_13(vmg_session *s) {
    vmg_reader probe = vmg_probing(s);
    return vmg_constant(s, OCAML_SINCE_4_13) ||
           (vmg_is_profile(s) &&
            ocaml_code_is(&probe, vmg_constant(s, OCAML_CALL_GC) + STORE_AT, STORE_YOUNG_PTR));
}

typedef struct release {
    vmg_word number; /* 413 for 4.13; 0 for one that is not supported */
    const char *name;
} release;

/* The program may have been compiled by another ocamlopt than the description was built for. */
static release linked_release(vmg_session *s) {
    if (vmg_constant(s, OCAML_SINCE_5) && !ocaml_has_domains(s))
        return (release){503, "5"};
    if (vmg_constant(s, OCAML_SINCE_5_4))
        return (release){0, "5.4 or later"};
    if (vmg_constant(s, OCAML_SINCE_5))
        return vmg_constant(s, OCAML_SINCE_5_3) ? (release){503, "5.3"}
                                                : (release){0, "5.0 to 5.2"};
    if (vmg_constant(s, OCAML_SINCE_4_14))
        return (release){414, "4.14"};
    return is_since_4_13(s) ? (release){413, "4.13"} : (release){0, "4.12 or older"};
}

static bool has_all(vmg_session *s, unsigned first, unsigned last) {
    for (unsigned constant = first; constant <= last; constant++)
        if (!vmg_constant(s, constant))
            return false;
    return true;
}

static bool refuse_as_stripped(vmg_session *s) {
    return vmg_refuse(s,
                      "This OCaml program was stripped of the runtime's symbols, and its code is "
                      "not that of Debian's 4.13. Use an unstripped copy, or its debug file.");
}

/* A profile was not compiled with the program's headers, so the runtime's own code must tell. */
static bool suits_profile(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the runtime's code");
    if (!has_all(s, OCAML_STATE, OCAML_MAIN_EXIT_BUFFER) ||
        !has_all(s, OCAML_CALL_GC, OCAML_ASSEMBLY_END) ||
        !has_all(s, OCAML_FREE_WORDS, OCAML_COLLECTOR_PHASE))
        return refuse_as_stripped(s);
    if (ocaml_code_is(&r, vmg_constant(s, OCAML_CALL_GC) + FIRST_PUSH_AT, PUSH_RBP_AND_R11))
        return true;
    return r.failed ? vmg_refuse(s, "The code of OCaml's runtime cannot be read.")
                    : vmg_refuse(s,
                                 "This OCaml %s has frame pointers, or other changes to the "
                                 "runtime's assembly; neither is supported.",
                                 linked_release(s).name);
}

/* A thread sanitizer, for one, would add calls between these. */
static bool suits_domains(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the runtime's code");
    if (!has_all(s, OCAML_FRAME_TABLES, OCAML_DATA_SEGMENTS) ||
        !has_all(s, OCAML_MINOR_HEAPS_START, OCAML_USES_ORPHANED_POOLS))
        return refuse_as_stripped(s);
    vmg_word code = vmg_constant(s, OCAML_C_CALL);
    if (ocaml_code_is(&r, code, SWITCH_TO_C) || ocaml_code_is(&r, code + 4, SWITCH_TO_C))
        return true;
    return r.failed ? vmg_refuse(s, "The code of OCaml's runtime cannot be read.")
                    : vmg_refuse(s, "This OCaml 5.3 has changes to the runtime's assembly, such as "
                                    "for ThreadSanitizer, which are not supported.");
}

bool ocaml_accept_build(vmg_session *s) {
    vmg_word described = vmg_constant(s, OCAML_HEADER_VERSION) / 100;
    release linked = linked_release(s);
    bool is_native = vmg_constant(s, OCAML_CALL_GC);
    if (described != 413 && described != 414 && described != 503)
        return vmg_refuse(s, "This program's descriptor was built for OCaml %llu.%llu; " SUPPORTED,
                          described / 100, described % 100);
    if (ocaml_lacks_symbols(s))
        return refuse_as_stripped(s);
    if (!linked.number || !is_native)
        return vmg_refuse(s, "This program runs OCaml %s%s; " SUPPORTED, linked.name,
                          is_native ? "" : " as bytecode");
    if (linked.number != described)
        return vmg_refuse(
            s,
            "This program runs OCaml %s, but its description was built for %llu.%llu. "
            "Build vmglass with the program's ocamlopt, or leave the adapter out.",
            linked.name, described / 100, described % 100);
    if (!vmg_constant(s, OCAML_IS_PLAIN_AMD64))
        return vmg_refuse(
            s, "This OCaml has frame pointers, or is not for x86-64; neither is supported.");
    return ocaml_has_domains(s) ? suits_domains(s) : !vmg_is_profile(s) || suits_profile(s);
}

/* Nothing in a program tells 4.13.0 from 4.13.1. */
void ocaml_summary(vmg_session *s, vmg_text *text) {
    vmg_word version = vmg_constant(s, OCAML_HEADER_VERSION);
    vmg_print(text, "OCaml %llu.%llu", version / 10000, version / 100 % 100);
    if (!vmg_is_profile(s))
        vmg_print(text, ".%llu", version % 100);
    vmg_print(text, ", native code%s",
              vmg_constant(s, OCAML_THREAD_SELF) ? ", with system threads" : "");
}
