/* Lists a stripped program's C functions, from the unwind tables that it keeps. */
#include "unprepared.h"

/* An entry of .eh_frame has four 32-bit fields, and a function's own has a parent. */
enum { LENGTH_AT = 0, PARENT_AT = 4, START_AT = 8, SIZE_AT = 12, SMALLEST = 16 };

gp_functions gp_list_functions(vmg_session *s) {
    gp_functions functions = {0};
    gp_range table;
    if (!vmg_section(s, ".eh_frame", 0, &table.start, &table.end))
        return functions;
    vmg_reader reader = vmg_reading(s, "the unwind tables");
    unsigned char entry[SMALLEST];
    functions.rows = vmg_scratch(s, (table.end - table.start) / SMALLEST * sizeof(gp_range));
    for (vmg_word at = table.start; functions.rows && at + SMALLEST <= table.end;) {
        if (!vmg_get_bytes(&reader, at, entry, sizeof entry))
            return (gp_functions){0};
        vmg_word start = at + START_AT + (int32_t)gp_u32(entry + START_AT);
        vmg_word length = PARENT_AT + (vmg_word)gp_u32(entry + LENGTH_AT);
        if (length >= SMALLEST && gp_u32(entry + PARENT_AT))
            functions.rows[functions.count++] = (gp_range){start, start + gp_u32(entry + SIZE_AT)};
        at += length;
    }
    return functions;
}

vmg_word gp_neighbour(gp_functions functions, vmg_word address, int places) {
    for (size_t i = 0; i < functions.count; i++)
        if (functions.rows[i].start == address)
            return i + places < functions.count ? functions.rows[i + places].start : 0;
    return 0;
}
