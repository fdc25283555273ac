/* Which runtime the program has, and the refusal of any that the decoder was not written for. */
#include "ocaml.h"

enum { SUPPORTED_RELEASE = 413 };
#define SUPPORTED "vmglass reads only OCaml 4.13 for x86-64, in native code."

/* In caml_call_gc. A frame pointer would be set between the pushes, and 4.13 moved young_ptr. */
enum { FIRST_PUSH_AT = 41, STORE_AT = 67 };
#define PUSH_RBP_AND_R11 "\x55\x41\x53"
#define STORE_YOUNG_PTR "\x4d\x89\x7e\x08" /* mov %r15, 8(%r14) */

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

/* The program may have been compiled by another ocamlopt than the description was built for. */
static const char *other_linked_release(vmg_session *s) {
    if (vmg_constant(s, OCAML_SINCE_5))
        return "5";
    if (vmg_constant(s, OCAML_SINCE_4_14))
        return "4.14";
    return is_since_4_13(s) ? NULL : "4.12 or older";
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
                    : vmg_refuse(s, "This OCaml 4.13 has frame pointers, or other changes to the "
                                    "runtime's assembly; neither is supported.");
}

bool ocaml_accept_build(vmg_session *s) {
    vmg_word release = vmg_constant(s, OCAML_HEADER_VERSION) / 100;
    const char *other = other_linked_release(s);
    if (release != SUPPORTED_RELEASE)
        return vmg_refuse(s,
                          "This program's descriptor was built for OCaml %llu.%02llu; " SUPPORTED,
                          release / 100, release % 100);
    bool is_native = vmg_constant(s, OCAML_CALL_GC);
    if (ocaml_lacks_symbols(s))
        return refuse_as_stripped(s);
    if (other || !is_native)
        return vmg_refuse(s, "This program runs OCaml %s%s; " SUPPORTED, other ? other : "4.13",
                          is_native ? "" : " as bytecode");
    if (!vmg_constant(s, OCAML_IS_PLAIN_AMD64))
        return vmg_refuse(
            s, "This OCaml has frame pointers, or is not for x86-64; neither is supported.");
    return !vmg_is_profile(s) || suits_profile(s);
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
