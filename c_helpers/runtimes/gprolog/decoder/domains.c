/* Finite-domain variables, written as _#offset(1..3:5). */
#include "writer.h"

enum { RANGE = 48, RANGE_SIZE = 24 };

static void print_run(vmg_text *text, bool is_first, long long low, long long high) {
    vmg_print(text, "%s%lld", is_first ? "" : ":", low);
    if (high > low)
        vmg_print(text, "..%lld", high);
}

/* A stale word may lead anywhere, and a variable that is being made has no vector yet. */
static bool is_in_reach(const gp_cells *cells, vmg_word start, vmg_word size) {
    const gp_state *state = gp_state_of(cells->s);
    gp_range zone = cells->copy.start              ? cells->copy
                    : gp_holds(state->cstr, start) ? state->cstr
                                                   : state->global;
    return gp_holds(zone, start) && size <= zone.end - start;
}

/* A domain with holes is a vector of bits, from 0. */
static void print_members(const gp_cells *cells, vmg_reader *reader, vmg_text *text,
                          vmg_word vector) {
    vmg_session *s = reader->session;
    vmg_word size = vmg_constant(s, GP_FD_VECTOR_WORDS), bits = 0;
    if (!size) {
        vmg_print(text, "<unknown>");
        return;
    }
    vmg_word words = vmg_get_unsigned(reader, size, 4);
    unsigned allowed = vmg_value_limits(s).elements, runs = 0;
    long long low = -1;
    if (!is_in_reach(cells, vector, words * GP_WORD)) {
        vmg_print(text, "<not a domain: 0x%llx>", vector);
        return;
    }
    for (vmg_word i = 0; i <= words * 64 && !text->cut && !reader->failed; i++) {
        if (i % 64 == 0 && i < words * 64)
            bits = vmg_get_word(reader, vector + i / 8);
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

void gp_print_domain(const gp_cells *cells, vmg_text *text, vmg_word variable) {
    vmg_session *s = cells->s;
    gp_range cstr = gp_state_of(s)->cstr;
    unsigned char range[RANGE_SIZE];
    if (gp_holds(cstr, variable))
        vmg_print(text, "_#%llu(", (variable - cstr.start) / GP_WORD);
    else
        vmg_print(text, "_#0x%llx(", variable);
    if (!is_in_reach(cells, variable, RANGE + RANGE_SIZE)) {
        vmg_print(text, "<not a domain>)");
        return;
    }
    vmg_reader reader = vmg_reading(s, "the domain of a variable");
    vmg_get_bytes(&reader, variable + RANGE, range, sizeof range);
    int low = (int)gp_u32(range + 4), high = (int)gp_u32(range + 8);
    vmg_word vector = gp_u64(range + 16);
    bool has_lost_values = gp_u32(range); /* beyond the vector */
    if (reader.failed) {
        vmg_print(text, "<unreadable>");
    } else if (low > high) {
        vmg_print(text, "<empty range>");
    } else if (low == high) {
        vmg_print(text, "{%d}", low);
    } else if (!vector) {
        print_run(text, true, low, high);
    } else {
        print_members(cells, &reader, text, vector);
        vmg_print(text, "%s", reader.failed ? "<unreadable>" : has_lost_values ? "@" : "");
    }
    vmg_print(text, ")");
}
