/* Atoms, characters, strings, floats and operators, as Mercury's io.write spells them. */
#include "terms.h"

enum { LAST_CHARACTER = 0x10ffff, FEWEST_DIGITS = 15, SMALLEST_PLAIN_EXPONENT = -4 };

/* Each line is a form, a priority and names. */
static const char operators[] =
    "yfx 10 .\n"
    "fx 40 ! !. !:\n"
    "xfx 90 @\n"
    "xfy 99 ^\n"
    "fx 100 ^ event\n"
    "yfx 120 :\n"
    "xfy 200 **\n"
    "fx 200 - \\\n"
    "yfx 400 * / // << >> div\n"
    "xfx 400 mod rem\n"
    "yfx 500 + - -- /\\ \\/\n"
    "xfy 500 ++\n"
    "xfx 500 for\n"
    "fx 500 +\n"
    "xfx 550 ..\n"
    "xfx 650 := =^\n"
    "xfx 700 < = =.. =:= =< == =\\= > >= @< @=< @> @>= \\= \\== ~=\n"
    "xfx 701 is\n"
    "xfy 720 and\n"
    "xfy 740 or\n"
    "fx 800 func pred\n"
    "fy 800 impure semipure\n"
    "fy 900 \\+ not ~\n"
    "xfx 900 when\n"
    "xfy 920 <= <=> =>\n"
    "fxy 950 all arbitrary atomic some trace try\n"
    "xfy 1000 ,\n"
    "xfy 1025 &\n"
    "xfy 1050 ->\n"
    "xfy 1100 ; or_else\n"
    "xfx 1150 then\n"
    "fx 1160 if\n"
    "xfy 1170 else\n"
    "xfx 1175 :: ==> where\n"
    "xfy 1179 --->\n"
    "xfy 1180 catch\n"
    "fx 1180 type\n"
    "fy 1181 solver\n"
    "xfy 1190 catch_any\n"
    "fx 1199 end_module finalise finalize import_module include_module initialise initialize inst "
    "instance mode module pragma promise rule typeclass use_module\n"
    "xfx 1200 --> :-\n"
    "fx 1200 :- ?-\n";

bool mercury_find_operator(const char *name, vmg_word arity, mercury_operator *found) {
    for (const char *at = operators; *at && *name; at++) {
        unsigned length = 0;
        *found = (mercury_operator){.priority = 0};
        while (*at != ' ')
            found->form[length++] = *at++;
        while (*++at != ' ')
            found->priority = found->priority * 10 + (unsigned)(*at - '0');
        for (; *at != '\n'; at++) {
            const char *rest = *at == ' ' ? vmg_after(at + 1, name) : NULL;
            bool is_one_word = true;
            for (const char *letter = at + 1; rest && letter < rest; letter++)
                is_one_word &= *letter > ' ';
            if (rest && is_one_word && *rest <= ' ' && (!arity || arity == length - 1))
                return true;
        }
    }
    return false;
}

static void print_escaped(unsigned char byte, vmg_text *text) {
    if (byte >= '\a' && byte <= '\r')
        vmg_print(text, "\\%c", "abtnvfr"[byte - '\a']);
    else if (byte == '\\' || byte == '\'' || byte == '"')
        vmg_print(text, "\\%c", byte);
    else if (byte < ' ' || byte == 0x7f)
        vmg_print(text, "\\%u%u%u\\", byte / 64U, byte / 8U % 8, byte % 8U);
    else
        vmg_print(text, "%c", byte);
}

static bool is_plain_atom(const char *name) {
    if (*name < 'a' || *name > 'z')
        return vmg_same(name, "[]") || vmg_same(name, "{}") || vmg_same(name, ";") ||
               vmg_same(name, "!");
    for (; *name; name++)
        if (*name != '_' && (unsigned)(*name - '0') > 9 && (unsigned)((*name | 32) - 'a') > 25)
            return false;
    return true;
}

void mercury_print_atom(const char *name, bool is_operator, vmg_text *text) {
    if (is_plain_atom(name) || (is_operator && *name != ',')) {
        vmg_print(text, "%s", name);
        return;
    }
    vmg_print(text, "'");
    for (; *name; name++)
        print_escaped((unsigned char)*name, text);
    vmg_print(text, "'");
}

void mercury_print_character(vmg_word code, vmg_text *text) {
    vmg_print(text, "'");
    if (code < 0x80)
        print_escaped((unsigned char)code, text);
    else if (code < 0xa0)
        vmg_print(text, "\\2%llu%llu\\", code / 8 % 8, code % 8);
    else if (code > LAST_CHARACTER || code >> 11 == 0xd800 >> 11)
        vmg_print(text, "\\x%llx\\", code);
    else
        vmg_append_code_point(text, (uint32_t)code);
    vmg_print(text, "'");
}

void mercury_print_string(vmg_reader *reader, vmg_word address, vmg_text *text) {
    unsigned room = vmg_value_limits(reader->session).elements;
    unsigned char byte;
    vmg_print(text, "\"");
    while ((byte = (unsigned char)vmg_get_unsigned(reader, address++, 1)) && !text->cut) {
        bool starts_character = byte >> 6 != 2;
        if (starts_character && room-- == 0)
            break;
        print_escaped(byte, text);
    }
    vmg_print(text, byte || reader->failed ? "\"..." : "\"");
}

/* As %g does, with 15 digits or as many more as it takes, and always with a point or an exponent.
 */
void mercury_print_float(uint64_t bits, vmg_text *text) {
    char digits[18];
    bool is_finite = bits << 1 >> 53 != 0x7ff;
    if (!is_finite && bits << 12) {
        vmg_print(text, "nan");
        return;
    }
    vmg_print(text, "%s%s", bits >> 63 ? "-" : "", is_finite ? "" : "infinity");
    if (!is_finite)
        return;
    vmg_double_digits(bits, 0, digits);
    int precision = (int)vmg_length(digits);
    precision = precision < FEWEST_DIGITS ? FEWEST_DIGITS : precision;
    int exponent = vmg_double_digits(bits, precision, digits);
    int count = (int)vmg_length(digits);
    if (exponent < SMALLEST_PLAIN_EXPONENT || exponent >= precision) {
        vmg_print(text, "%c%s%se%c%02d", *digits, count > 1 ? "." : "", digits + 1,
                  exponent < 0 ? '-' : '+', exponent < 0 ? -exponent : exponent);
        return;
    }
    for (int i = exponent < 0 ? exponent : 0; i < count || i <= exponent + 1; i++)
        vmg_print(text, "%c%s", i >= 0 && i < count ? digits[i] : '0', i == exponent ? "." : "");
}
