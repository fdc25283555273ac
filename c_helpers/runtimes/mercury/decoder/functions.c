/* The bounds of C functions, from the sorted table in .eh_frame_hdr. */
#include "code.h"

/* Version 1, with the encodings that every linker uses: signed 32-bit offsets. */
enum { USUAL_HEADER = 0x3b031b01, COUNT_AT = 8, ROWS_AT = 12, ROW_SIZE = 8 };
enum { FDE_RANGE_AT = 12, LARGEST_FUNCTION = 1 << 20 };

static vmg_reader unwind_table_reader(vmg_session *s) {
    return vmg_reading(s, "the table of C functions");
}

static vmg_word row_field(vmg_reader *reader, vmg_word table, vmg_word index, unsigned offset) {
    return table + (vmg_word)vmg_get_signed(reader, table + ROWS_AT + index * ROW_SIZE + offset, 4);
}

static vmg_word function_count(vmg_reader *reader, vmg_word table) {
    return table && vmg_get_unsigned(reader, table, 4) == USUAL_HEADER
               ? vmg_get_unsigned(reader, table + COUNT_AT, 4)
               : 0;
}

/* vmg_dump() knows no sections, but the descriptor can point to the table of its own file. */
static vmg_word table_of_functions(vmg_session *s, vmg_word address) {
    mercury_state *state = mercury_state_of(s);
    vmg_word end = 0;
    if (!mercury_has(s, MERCURY_HAS_X86_64_CODE))
        return 0;
    if (state->code_start <= address && address < state->code_end)
        return state->function_table;
    if (!vmg_section(s, ".text", address, &state->code_start, &state->code_end)) {
        state->code_end = 0;
        return vmg_constant(s, MERCURY_OWN_FUNCTIONS);
    }
    if (!vmg_section(s, ".eh_frame_hdr", address, &state->function_table, &end))
        state->function_table = 0;
    return state->function_table;
}

bool mercury_function_numbered(vmg_session *s, vmg_word table, vmg_word index,
                               mercury_function *function) {
    vmg_reader reader = unwind_table_reader(s);
    if (index >= function_count(&reader, table))
        return false;
    vmg_word start = row_field(&reader, table, index, 0);
    vmg_word size =
        vmg_get_unsigned(&reader, row_field(&reader, table, index, 4) + FDE_RANGE_AT, 4);
    *function =
        (mercury_function){start, start + (size <= LARGEST_FUNCTION ? size : 0), table, index};
    return !reader.failed;
}

bool mercury_function_at(vmg_session *s, vmg_word address, mercury_function *function) {
    vmg_reader reader = unwind_table_reader(s);
    vmg_word table = vmg_is_code(s, address) ? table_of_functions(s, address) : 0;
    vmg_word low = 0;
    for (vmg_word high = function_count(&reader, table); high - low > 1 && !reader.failed;) {
        vmg_word middle = low + (high - low) / 2;
        *(row_field(&reader, table, middle, 0) <= address ? &low : &high) = middle;
    }
    if (!reader.failed && mercury_function_numbered(s, table, low, function) &&
        mercury_function_holds(function, address))
        return true;
    *function = (mercury_function){0};
    return false;
}
