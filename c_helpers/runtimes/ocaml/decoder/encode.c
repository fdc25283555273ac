/* Words for `vm set`: only immediates, since any other value would have to be allocated. */
#include "ocaml.h"

#define LARGEST_INT ((1LL << 62) - 1)

static const struct {
    char name[6];
    int number;
    bool has_block_siblings; /* its type also has values that are blocks */
} constructors[] = {
    {"()", 0, false}, {"false", 0, false}, {"true", 1, false}, {"[]", 0, true}, {"None", 0, true}};

static bool parse_character(const char *typed, long long *number) {
    static const char escaped[] = "'\\ntrb", meant[] = "'\\\n\t\r\b";
    size_t length = vmg_length(typed);
    if (length < 3 || typed[0] != '\'' || typed[length - 1] != '\'')
        return false;
    *number = (unsigned char)typed[1];
    for (unsigned i = 0; length == 4 && typed[1] == '\\' && escaped[i]; i++)
        if (typed[2] == escaped[i]) {
            *number = (unsigned char)meant[i];
            return true;
        }
    return length == 3 && typed[1] != '\\';
}

static bool parse_immediate(const char *typed, long long *number, bool *may_replace_block) {
    for (unsigned i = 0; i < sizeof constructors / sizeof constructors[0]; i++)
        if (vmg_same(typed, constructors[i].name)) {
            *number = constructors[i].number;
            *may_replace_block = constructors[i].has_block_siblings;
            return true;
        }
    return parse_character(typed, number) || vmg_parse_integer(typed, number);
}

static bool is_numeral(const char *typed) {
    const char *digits = typed + (*typed == '-'), *end = digits;
    while (*end >= '0' && *end <= '9')
        end++;
    return end > digits && !*end;
}

static bool refuse_as_too_large(vmg_session *s, const char *typed) {
    return vmg_refuse(s, "%s does not fit in OCaml's 63-bit int.", typed);
}

bool ocaml_encode(vmg_session *s, const vmg_slot *slot, const char *typed, vmg_word *word) {
    long long number;
    bool may_replace_block = false;
    if (!parse_immediate(typed, &number, &may_replace_block))
        return is_numeral(typed)
                   ? refuse_as_too_large(s, typed)
                   : vmg_refuse(s,
                                "%s is not an int, a char, true, false, (), [] or None; other "
                                "values would have to be allocated in the OCaml heap.",
                                typed);
    if (number > LARGEST_INT || number < -LARGEST_INT - 1 || (number < 0 && *typed != '-'))
        return refuse_as_too_large(s, typed);
    if (!(slot->word & 1) && !may_replace_block)
        return vmg_refuse(s, "%s holds a pointer, and the program might follow %s as one.",
                          slot->name, typed);
    *word = (vmg_word)number << 1 | 1;
    return true;
}
