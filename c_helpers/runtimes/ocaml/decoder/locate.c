/* Finds the runtime in an executable that has no symbols at all, as when it is static and stripped.
 * This knows one compilation of the runtime's C, Debian 12's, and finds nothing in any other. */
#include "ocaml.h"

/* The words of a signature:
 *   4c     this byte
 *   .12    any 12 bytes
 *   =name  the symbol is here
 *   *name  an operand that ends its instruction and leads to the symbol
 *   +name  the same, with a 4-byte constant after it
 *   'text  an operand that leads to text that starts so
 * Each begins with PREFIX_SIZE bytes. */
enum { PREFIX_SIZE = 3 };
static const char signatures[][440] = {
    /* The assembly. It has no frame pointer, and young_ptr is where 4.13 moved it. */
    "4c 8b 1c 24 4d 89 9e d8 00 00 00 .30 55 41 53 .23 4d 89 7e 08 .353 "
    "=caml_start_program 53 55 41 54 .128 =caml_raise_exn 49 f7 86 e8 .52 "
    "=caml_raise_exception 49 89 fe 49 f7 .79 =caml_stack_overflow 49 89 fe 48 .16 "
    "=caml_callback_asm 53 55 41 54 .112 =caml_ml_array_bound_error 48 .6 e9 .4 "
    "=caml_system__code_end",
    /* caml_garbage_collection */
    "48 8b 05 *Caml_state 48 8b 3d *caml_frame_descriptors_mask 48 8b 35 *caml_frame_descriptors "
    "48 8b 88 d8 00 00 00 48 89 c8 48 c1 e8 03",
    /* caml_init_frame_descriptors */
    "41 54 55 53 48 8b 1d *caml_frametable 48 85 db 74 40 48 8d 2d .4 31 c0 .7 bf 10 00 00 00",
    /* caml_init_atom_table */
    "ba 08 00 00 00 48 89 05 *caml_atom_table 48 c7 00 00 03 00 00 b8 01 03 00 00",
    /* init_sweep_phase */
    "48 8b 05 *caml_heap_start c7 05 +caml_gc_phase 02 00 00 00 48 89 05 .4 48 89 05 .4 "
    "48 8b 05 *caml_fl_cur_wsz",
    /* caml_startup_common. Since 4.14 it does more after the program has run. */
    "48 8b 35 *caml_data_segments 48 85 f6 74 47 31 db .76 48 8b 3d *caml_code_segments .165 "
    "48 8d 3d *caml_termination_jmpbuf e8 .4 85 c0 74 20 .32 48 8b 3d *Caml_state "
    "e8 *caml_start_program e9",
    /* caml_thread_self, which a program without threads lacks */
    "48 8b 05 .4 48 85 c0 74 04 48 8b 00 c3 50 48 8d 3d 'Thread.self:"};
enum { SIGNATURE_COUNT = sizeof signatures / sizeof signatures[0] };
enum { ASSEMBLY, THREAD_SELF = SIGNATURE_COUNT - 1 };

typedef struct located {
    struct {
        char name[32];
        vmg_word address;
    } symbols[24];
    unsigned count;
    bool disagrees;
} located;

static void remember(located *found, const char *name, vmg_word address) {
    for (unsigned i = 0; found && i < found->count; i++)
        if (vmg_same(found->symbols[i].name, name)) {
            found->disagrees |= found->symbols[i].address != address;
            return;
        }
    if (found) {
        vmg_text text = VMG_TEXT(found->symbols[found->count].name);
        vmg_print(&text, "%s", name);
        found->symbols[found->count++].address = address;
    }
}

static const char *next_word(const char *signature, vmg_text word) {
    for (; *signature && *signature != ' '; signature++)
        vmg_append(&word, signature, 1);
    return signature + (*signature == ' ');
}

static unsigned char byte_of(const char *digits) {
    return (unsigned char)(ocaml_hex_digit(digits[0]) * 16 + ocaml_hex_digit(digits[1]));
}

/* `found` may be null. */
static bool matches(vmg_session *s, const char *signature, vmg_word at, located *found) {
    vmg_reader probe = vmg_probing(s);
    for (char word[32]; *signature && !probe.failed;) {
        long long skipped;
        signature = next_word(signature, VMG_TEXT(word));
        if (*word == '.' && vmg_parse_integer(word + 1, &skipped)) {
            at += (vmg_word)skipped;
        } else if (*word == '=') {
            remember(found, word + 1, at);
        } else if (*word == '*' || *word == '+') {
            remember(found, word + 1,
                     ocaml_relative_operand(&probe, at, 4) + 4ULL * (*word == '+'));
            at += 4;
        } else if (*word == '\'') {
            return ocaml_code_is(&probe, ocaml_relative_operand(&probe, at, 4), word + 1);
        } else if (vmg_get_unsigned(&probe, at++, 1) != byte_of(word)) {
            return false;
        }
    }
    return !probe.failed;
}

/* Gives the place of each signature, or 0. False if one is in two places. */
static bool search(vmg_session *s, vmg_word start, vmg_word end, vmg_word *places) {
    unsigned char code[4096], prefixes[SIGNATURE_COUNT][PREFIX_SIZE];
    bool begins_one[256] = {false};
    for (unsigned i = 0; i < SIGNATURE_COUNT; i++) {
        for (size_t byte = 0; byte < PREFIX_SIZE; byte++)
            prefixes[i][byte] = byte_of(signatures[i] + 3 * byte);
        begins_one[prefixes[i][0]] = true;
    }
    for (; start + PREFIX_SIZE < end; start += sizeof code - PREFIX_SIZE) {
        size_t size = end - start < sizeof code ? (size_t)(end - start) : sizeof code;
        if (!vmg_read(s, start, code, size))
            return false;
        for (size_t at = 0; at + PREFIX_SIZE < size; at++)
            for (unsigned i = 0; begins_one[code[at]] && i < SIGNATURE_COUNT; i++) {
                if (code[at] != prefixes[i][0] || code[at + 1] != prefixes[i][1] ||
                    code[at + 2] != prefixes[i][2] || !matches(s, signatures[i], start + at, NULL))
                    continue;
                if (places[i])
                    return false;
                places[i] = start + at;
            }
    }
    return true;
}

/* It offers every symbol, or none. */
void ocaml_locate(vmg_session *s) {
    vmg_word start, end, places[SIGNATURE_COUNT] = {0};
    located found = {.count = 0};
    if (!ocaml_lacks_symbols(s) || !vmg_section(s, ".text", 0, &start, &end) ||
        !search(s, start, end, places))
        return;
    for (unsigned i = 0; i < THREAD_SELF; i++)
        if (!places[i] || !matches(s, signatures[i], places[i], &found))
            return;
    remember(&found, "caml_call_gc", places[ASSEMBLY]);
    if (places[THREAD_SELF])
        remember(&found, "caml_thread_self", places[THREAD_SELF]);
    for (unsigned i = 0; !found.disagrees && i < found.count; i++)
        vmg_offer_symbol(s, found.symbols[i].name, found.symbols[i].address);
}
