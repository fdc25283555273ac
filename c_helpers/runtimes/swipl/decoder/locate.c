/* Finds, in a stock libswipl, its version and the three variables that it does not export. */
#include "data.h"

enum { OLDEST_VERSION = 50000, NEWEST_VERSION = 199999 };

typedef struct section {
    vmg_word start, end;
} section;

static bool is_inside(section area, vmg_word address) {
    return address >= area.start && address < area.end;
}

static section section_named(vmg_session *s, const char *name) {
    section area;
    return vmg_section(s, name, 0, &area.start, &area.end) ? area : (section){0, 0};
}

/* The function is a switch of `mov $constant, %eax`. No other constant looks like a version. */
static vmg_word find_version(vmg_session *s) {
    vmg_word code, bytes;
    if (!vmg_symbol_named(s, "PL_version_info", &code))
        return 0;
    for (vmg_word at = code; at < code + 192 && vmg_read_unsigned(s, at, 5, &bytes); at++)
        if ((bytes & 255) == 0xb8 && bytes >> 8 >= OLDEST_VERSION && bytes >> 8 <= NEWEST_VERSION)
            return at + 1;
    return 0;
}

/* Optimised, its first `lea offset(%rip)` is of the global data. */
static vmg_word first_address_in(vmg_session *s, const char *function) {
    vmg_word code, bytes;
    if (!vmg_symbol_named(s, function, &code))
        return 0;
    for (vmg_word at = code; at < code + 64 && vmg_read_unsigned(s, at, 7, &bytes); at++)
        if ((bytes & 0xc7fffb) == 0x058d48)
            return at + 7 + (vmg_word)(int32_t)(bytes >> 24);
    return 0;
}

static bool names(vmg_session *s, section text, vmg_word pointer, const char *name) {
    char buffer[16];
    vmg_text found = VMG_TEXT(buffer);
    vmg_word address;
    return vmg_read_word(s, pointer, &address) && is_inside(text, address) &&
           vmg_read_string(s, address, &found) && vmg_same(buffer, name);
}

static vmg_word find_opcode_table(vmg_session *s, section data) {
    section text = section_named(s, ".rodata");
    vmg_word number;
    for (vmg_word at = data.start; at + 2 * SW_OPCODE_SIZE <= data.end; at += SW_WORD)
        if (vmg_read_unsigned(s, at + SW_OPCODE_SIZE + SW_WORD, 4, &number) && number == 1 &&
            names(s, text, at, "d_break") && names(s, text, at + SW_OPCODE_SIZE, "i_nop"))
            return at;
    return 0;
}

/* The only run of that many code addresses that ends in null. */
static vmg_word find_opcode_addresses(vmg_session *s, section data) {
    section code = section_named(s, ".text");
    vmg_word count = vmg_constant(s, SW_OPCODE_COUNT), run = 0, word;
    for (vmg_word at = data.start; at < data.end && vmg_read_word(s, at, &word); at += SW_WORD) {
        if (!word && run >= count)
            return at - count * SW_WORD;
        run = is_inside(code, word) ? run + 1 : 0;
    }
    return 0;
}

static void offer_from_data(vmg_session *s, const char *name,
                            vmg_word (*find)(vmg_session *, section)) {
    vmg_word address = find(s, section_named(s, ".data.rel.ro"));
    if (address || (address = find(s, section_named(s, ".data"))))
        vmg_offer_symbol(s, name, address);
}

void sw_locate(vmg_session *s) {
    vmg_word version = find_version(s), data = first_address_in(s, "PL_functor_name");
    if (version)
        vmg_offer_symbol(s, "swipl_version", version);
    if (is_inside(section_named(s, ".bss"), data))
        vmg_offer_symbol(s, "PL_global_data", data);
    offer_from_data(s, "codeTable", find_opcode_table);
    offer_from_data(s, "swipl_opcode_addresses", find_opcode_addresses);
}
