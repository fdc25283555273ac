/* Which version of GNU Prolog a program holds.
 *
 * The runtime names it only where it sets the flag prolog_version, and a small program does not
 * link that. Each release has its own year in the notice of the line editor, which all link. */
#include "unprepared.h"

#define SUPPORTED_VERSION "1.4.5"
#define SUPPORTED_YEARS "1999-2015"

enum { PIECE = 4096, LONGEST_TEXT = 32, OPERAND = 4, FLAG_REACH = 64 };

/* Whether the bytes at an address are the ones wanted. LONGEST_TEXT of them are there. */
typedef bool matcher(const unsigned char *bytes, vmg_word address, const void *wanted);

static inline vmg_word search(vmg_session *s, gp_range range, matcher *matches,
                              const void *wanted) {
    vmg_reader reader = vmg_reading(s, "the program's code and constants");
    unsigned char bytes[PIECE + LONGEST_TEXT];
    for (vmg_word at = range.start; at < range.end; at += PIECE) {
        size_t size = range.end - at < sizeof bytes ? (size_t)(range.end - at) : sizeof bytes;
        if (!vmg_get_bytes(&reader, at, bytes, size))
            break;
        for (size_t i = size; i < size + LONGEST_TEXT && i < sizeof bytes; i++)
            bytes[i] = 0;
        for (size_t i = 0; i < size && i < PIECE; i++)
            if (matches(bytes + i, at + i, wanted))
                return at + i;
    }
    return 0;
}

static bool starts_with(const unsigned char *bytes, vmg_word address, const void *wanted) {
    (void)address;
    return *bytes == *(const unsigned char *)wanted && vmg_after((const char *)bytes, wanted);
}

static bool refers_to(const unsigned char *bytes, vmg_word address, const void *wanted) {
    vmg_word target = *(const vmg_word *)wanted, operand = gp_u32(bytes);
    return operand == target || address + OPERAND + (int32_t)operand == target;
}

static bool is_version(vmg_session *s, gp_range constants, vmg_word address) {
    char buffer[16];
    vmg_text text = VMG_TEXT(buffer);
    unsigned dots = 0;
    if (!gp_holds(constants, address) || !vmg_read_string(s, address, &text))
        return false;
    const char *c = buffer;
    for (; (*c >= '0' && *c <= '9') || (*c == '.' && c > buffer); c++)
        dots += *c == '.';
    return dots == 2;
}

/* The flag's value is the nearest such text that is loaded before its name. */
static vmg_word version_before(vmg_session *s, gp_range constants, gp_range code) {
    vmg_reader reader = vmg_reading(s, "machine code");
    for (vmg_word end = code.end; end >= code.start + OPERAND && code.end - end < FLAG_REACH;
         end--) {
        vmg_word operand = (vmg_word)vmg_get_signed(&reader, end - OPERAND, OPERAND);
        if (is_version(s, constants, end + operand))
            return end + operand;
        if (is_version(s, constants, operand))
            return operand;
    }
    return 0;
}

/* Prolog code may hold the flag's name and any version too, so only C functions are searched. */
static vmg_word flag_value(vmg_session *s, gp_functions functions, gp_range constants) {
    gp_range rest = constants;
    for (vmg_word name; (name = search(s, rest, starts_with, "prolog_version")) != 0;) {
        rest.start = name + 1;
        for (size_t i = 0; i < functions.count; i++) {
            gp_range code = functions.rows[i];
            code.end = search(s, code, refers_to, &name);
            vmg_word version = code.end ? version_before(s, constants, code) : 0;
            if (version)
                return version;
        }
    }
    return 0;
}

void gp_locate_version(vmg_session *s, gp_functions functions) {
    static const char notice[] = "linedit %-25s Copyright (C) ";
    gp_range constants;
    if (!vmg_section(s, ".rodata", 0, &constants.start, &constants.end))
        return;
    vmg_word found = flag_value(s, functions, constants);
    if (found)
        vmg_offer_symbol(s, GP_VERSION_SYMBOL, found);
    else if ((found = search(s, constants, starts_with, notice)) != 0)
        vmg_offer_symbol(s, GP_YEARS_SYMBOL, found + sizeof notice - 1);
}

bool gp_check_version(vmg_session *s) {
    char buffer[16];
    vmg_text text = VMG_TEXT(buffer);
    vmg_reader data = vmg_reading(s, "the variables of GNU Prolog");
    vmg_word version = vmg_constant(s, GP_VERSION), years = vmg_constant(s, GP_NOTICE_YEARS);
    if ((!version && !years) || !vmg_get_string(&data, version ? version : years, &text))
        return vmg_refuse(s, "The version of GNU Prolog in this program cannot be read.");
    if (version && !vmg_same(buffer, SUPPORTED_VERSION))
        return vmg_refuse(s, "GNU Prolog %s is not supported: only version %s is.", buffer,
                          SUPPORTED_VERSION);
    if (!version && !vmg_after(buffer, SUPPORTED_YEARS))
        return vmg_refuse(s,
                          "The GNU Prolog whose notice says %.*s is not supported: only version "
                          "%s is, whose notice says %s.",
                          (int)sizeof SUPPORTED_YEARS - 1, buffer, SUPPORTED_VERSION,
                          SUPPORTED_YEARS);
    return true;
}

void gp_print_version(vmg_session *s, vmg_text *text) {
    vmg_print(text, "GNU Prolog %s%s", SUPPORTED_VERSION,
              vmg_constant(s, GP_VERSION) ? "" : " (by the years in its copyright notice)");
}
