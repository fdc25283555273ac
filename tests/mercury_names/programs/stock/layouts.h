/* The layouts that the compiler would emit for search.m in a debug grade. */
#include "samples.h"

DECLARE(mercury__main_2_0);
DECLARE(mercury__search__descend_1_0);
DECLARE(mercury__search__first_1_0);
DECLARE(mercury__search__member_2_0);
DECLARE(mercury__search__accept_1_0);
DECLARE(mercury__search__worker_1_0);
DECLARE(mercury__search__wait_1_0);

struct label_layout {
    const struct procedure_layout *procedure;
    int8_t port, is_hidden;
    uint16_t number;
    uint32_t goal_path;
    word user_event, counts;
    const word *type_places, *types;
    const uint16_t *numbers;
    const uint8_t *short_places;
    const word *long_places;
};

struct procedure_layout {
    void *entry;
    word succip;
    int16_t slots, determinism;
    word kind;
    const char *module, *defining_module, *name;
    int16_t arity, mode;
    const struct trace {
        const struct label_layout *call;
        const word *module;
        word unused[3];
        const uint16_t *head;
        const uint32_t *names;
        uint16_t head_count, name_count;
    } * trace;
};

enum {
    MAIN_CALLS,
    DESCEND_RECURS,
    DESCEND_CALLS,
    FIRST_FINDS,
    FIRST_JUDGES,
    MEMBER_CALL,
    MEMBER_EXIT,
    MEMBER_REDO,
    MEMBER_LATER,
    MEMBER_RECURS,
    ACCEPT_ENDS,
    LABELS
};
static const struct label_layout labels[LABELS];

#define NAMES(EACH)                                                                                \
    EACH(N) EACH(Xs) EACH(X) EACH(TypeInfo_for_T) EACH(Total) EACH(Same) SAMPLES(EACH)
#define NAME_MEMBER(name, ...) char name[sizeof #name];
#define NAME_TEXT(name, ...) #name,
#define NAME_CODE(name, ...) offsetof(struct strings, name) << 1,
#define NAME_NUMBER(name, ...) NUMBER_OF_##name,
static const struct strings {
    char none[1], recursion[4], second[4];
    NAMES(NAME_MEMBER)
} strings = {"", "c2;", "d2;", NAMES(NAME_TEXT)};
enum { NAMES(NAME_NUMBER) NUMBER_OF_state, NUMBER_OF_temporary };
/* The last two are abbreviated: STATE_VARIABLE_Total_2, and TypeInfo_7. */
static const uint32_t names[] = {
    NAMES(NAME_CODE) offsetof(struct strings, Total) << 16 | 3 << 6 | 1, 7 << 6 | 2 << 1 | 1};

static const int16_t lines[LABELS] = {10, 20, 21, 30, 31, 40, 40, 40, 41, 41, 50};
static const struct label_layout *const listed[LABELS] = {
    labels,     labels + 1, labels + 2, labels + 3, labels + 4, labels + 5,
    labels + 6, labels + 7, labels + 8, labels + 9, labels + 10};
static const word module[12] = {
    [2] = sizeof strings,
    [3] = (word)&strings,
    [10] = 1,
    [11] = WORDS(WORDS((word) "search.m", LABELS, (word)lines, (word)listed))};

#define NUMBER(name) (NUMBER_OF_##name + 1)
#define NUMBERS(...) ((const uint16_t[]){__VA_ARGS__})
#define PROCEDURE(name, symbol, arity, size, determinism, call)                                    \
    static const struct procedure_layout name##_layout = {                                         \
        ENTRY(symbol),                                                                             \
        (size) ? (size) << 5 | 3 : -1UL,                                                           \
        size,                                                                                      \
        determinism,                                                                               \
        0,                                                                                         \
        "search",                                                                                  \
        "search",                                                                                  \
        #name,                                                                                     \
        arity,                                                                                     \
        0,                                                                                         \
        &(const struct trace){&labels[call],                                                       \
                              module,                                                              \
                              {0},                                                                 \
                              NUMBERS(NUMBER(N), NUMBER(Xs)),                                      \
                              names,                                                               \
                              2,                                                                   \
                              sizeof names / sizeof *names}}
PROCEDURE(main, mercury__main_2_0, 2, 2, 6, MAIN_CALLS);
PROCEDURE(descend, mercury__search__descend_1_0, 1, 3, 6, DESCEND_RECURS);
PROCEDURE(first, mercury__search__first_1_0, 1, 5, 2, FIRST_FINDS);
PROCEDURE(member, mercury__search__member_2_0, 2, 0, 3, MEMBER_CALL);
PROCEDURE(accept, mercury__search__accept_1_0, 1, 0, 2, ACCEPT_ENDS);

/* Each sample is a constant, at a long place. After them come main's three short places. */
static word sample_places[SAMPLE_COUNT];
static word sample_types[SAMPLE_COUNT + 3] = {[SAMPLE_COUNT] = TYPE(int), TYPE(int), TYPE(int)};
static uint16_t sample_numbers[SAMPLE_COUNT + 3] = {
    [SAMPLE_COUNT] = NUMBER(state), NUMBER(Same), NUMBER(temporary)};

static void describe_samples(void) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        sample_places[i] = (word)&samples[i].value;
        sample_types[i] = samples[i].type;
        sample_numbers[i] = (uint16_t)(NUMBER(Integers) + i);
    }
}

enum { CALL_PORT, EXIT_PORT, REDO_PORT, RETURN_PORT = 5, LATER_PORT = 13 };
#define R(n) ((n) << 2)
#define SV(n) ((n) << 2 | 1)
#define FV(n) ((n) << 2 | 2)
#define AT(...) ((const uint8_t[]){__VA_ARGS__})
#define LAYOUT(name, port, path) &name##_layout, port, 0, 0, offsetof(struct strings, path) << 1, 0
#define IN_MEMBER(count, type_place, ...)                                                          \
    count, ARRAY(1, type_place), ARRAY(TYPE(type_info), LIST_OF(1), 1),                            \
        NUMBERS(NUMBER(TypeInfo_for_T), NUMBER(Xs), NUMBER(X)), AT(__VA_ARGS__)
#define IN_FRAMEVAR_5 (5 << 5 | 5)

static const struct label_layout labels[LABELS] = {
    {LAYOUT(main, RETURN_PORT, none), SAMPLE_COUNT << 10 | 3, 0, sample_types, sample_numbers,
     AT(SV(1), SV(1), SV(1)), sample_places},
    {LAYOUT(descend, RETURN_PORT, recursion), 1, 0, ARRAY(TYPE(int)), NUMBERS(NUMBER(N)),
     AT(SV(1))},
    {LAYOUT(descend, RETURN_PORT, none), 0},
    {LAYOUT(first, RETURN_PORT, none), 2, 0, ARRAY(LIST_OF(TYPE(int)), TYPE(int)),
     NUMBERS(NUMBER(Xs), NUMBER(X)), AT(SV(1), R(1))},
    {LAYOUT(first, RETURN_PORT, recursion), 1, 0, ARRAY(LIST_OF(TYPE(int))), NUMBERS(NUMBER(Xs)),
     AT(SV(1))},
    {LAYOUT(member, CALL_PORT, none), IN_MEMBER(2, IN_R(1), R(1), R(2))},
    {LAYOUT(member, EXIT_PORT, none), IN_MEMBER(3, IN_FRAMEVAR_5, FV(5), FV(6), R(6))},
    {LAYOUT(member, REDO_PORT, none), IN_MEMBER(2, IN_FRAMEVAR_5, FV(5), FV(6))},
    {LAYOUT(member, LATER_PORT, second), IN_MEMBER(2, IN_FRAMEVAR_5, FV(5), FV(6))},
    {LAYOUT(member, RETURN_PORT, second), IN_MEMBER(3, IN_FRAMEVAR_5, FV(5), FV(6), R(1))},
    {LAYOUT(accept, RETURN_PORT, none), -1UL},
};
