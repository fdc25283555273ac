/* Finite-domain variables, written as _#offset(1..3:5). */
#include "decoder.h"

enum { RANGE = 48, RANGE_SIZE = 24, LONGEST_VECTOR = 1 << 22 };

static void print_run(vmg_text *text, bool is_first, long long low, long long high) {
    vmg_print(text, "%s%lld", is_first ? "" : ":", low);
    if (high > low)
        vmg_print(text, "..%lld", high);
}

/* A domain with holes is a vector of bits, from 0. */
static void print_members(vmg_session *s, vmg_text *text, vmg_word vector) {
    vmg_word words = 0, bits = 0;
    unsigned allowed = vmg_value_limits(s).elements, runs = 0;
    long long low = -1;
    vmg_read_word(s, vmg_constant(s, GP_FD_VECTOR_WORDS), &words);
    for (vmg_word i = 0; i <= words * 64 && i / 64 < LONGEST_VECTOR && !text->cut; i++) {
        if (i % 64 == 0 && i < words * 64 && !vmg_read_word(s, vector + i / 8, &bits)) {
            vmg_print(text, "<unreadable 0x%llx>", vector + i / 8);
            return;
        }
        bool is_member = i < words * 64 && bits >> i % 64 & 1;
        if (is_member && low < 0)
            low = (long long)i;
        if (is_member || low < 0)
            continue;
        if (runs == allowed) {
            vmg_print(text, ":...");
            return;
        }
        print_run(text, runs++ == 0, low, (long long)i - 1);
        low = -1;
    }
}

void gp_print_domain(vmg_session *s, vmg_text *text, vmg_word variable) {
    gp_range cstr = gp_state_of(s)->cstr;
    unsigned char range[RANGE_SIZE];
    if (gp_holds(cstr, variable))
        vmg_print(text, "_#%llu(", (variable - cstr.start) / GP_WORD);
    else
        vmg_print(text, "_#0x%llx(", variable);
    if (!vmg_read(s, variable + RANGE, range, sizeof range)) {
        vmg_print(text, "<unreadable>)");
        return;
    }
    int low = (int)gp_u32(range + 4), high = (int)gp_u32(range + 8);
    vmg_word vector = gp_u64(range + 16);
    if (low > high) {
        vmg_print(text, "<empty range>");
    } else if (low == high) {
        vmg_print(text, "{%d}", low);
    } else if (!vector) {
        print_run(text, true, low, high);
    } else {
        print_members(s, text, vector);
        vmg_print(text, "%s", gp_u32(range) ? "@" : ""); /* values beyond the vector were lost */
    }
    vmg_print(text, ")");
}
