/* A term of every kind, with the description of its type as the compiler would emit it.
 * `make test-mercury` has the real runtime take these same records apart. */
#include <stdint.h>

typedef uintptr_t word;

struct constructor {
    word arity;
    uint8_t version, tag_count;
    int16_t representation;
    word unify, compare;
    const char *module, *name;
    const void *by_name, *layout;
    int32_t functor_count;
    uint16_t flags;
    const word *functor_numbers;
};

struct functor {
    const char *name;
    int16_t arity;
    uint16_t with_variables;
    int32_t second_tag_place;
    uint8_t tag;
    int32_t second_tag, ordinal;
    const word *types;
    const char *const *names;
    const struct field_place {
        int16_t offset;
        int8_t shift, bits;
    } * places;
    const struct existentials {
        int16_t types, types_in_dictionaries, dictionaries;
        const int16_t *places;
    } * existentials;
};

struct tag {
    uint32_t count;
    int32_t second_tag_place;
    const struct functor *const *functors;
    int8_t second_tag_bits;
    uint8_t tag, has_no_gaps;
};

enum { ONLY, DIRECT, LOCAL, REMOTE, LOCAL_BITS = 5, REMOTE_BITS };
enum { OWN_ARITY = 2, NO_GAPS = 8 };

static const word zeros[16];

#define WORDS(...) ((word)(const word[]){__VA_ARGS__})
#define ARRAY(...) ((const word[]){__VA_ARGS__})
#define TYPE(name) ((word)&name##_type)
#define DEFINE_TYPE(name, arity, representation, tags, layout, count, flags)                       \
    static const struct constructor name##_type = {                                                \
        arity, 18, tags, representation, 0, 0, "sample", #name, 0, layout, count, flags, zeros}
#define BUILT_IN(name, representation) DEFINE_TYPE(name, 0, representation, 0, 0, 0, 0)
#define UNION(name, arity, flags, ...)                                                             \
    static const struct tag name##_tags[] = {__VA_ARGS__};                                         \
    DEFINE_TYPE(name, arity, 2, sizeof name##_tags / sizeof(struct tag), name##_tags, 1, flags)
#define FUNCTORS(...) ((const struct functor *const[]){__VA_ARGS__})
#define FUNCTOR(text, count, ...) (&(const struct functor){text, count, 0xffff, __VA_ARGS__})
#define PLACES(...) ((const struct field_place[]){__VA_ARGS__})
#define ALONE(...)                                                                                 \
    { 1, ONLY, FUNCTORS(FUNCTOR(__VA_ARGS__)), -1, 0, 1 }

BUILT_IN(int, 8);
BUILT_IN(uint, 9);
BUILT_IN(character, 10);
BUILT_IN(float, 11);
BUILT_IN(string, 12);
BUILT_IN(c_pointer, 16);
BUILT_IN(type_info, 17);
BUILT_IN(handle, 38);
BUILT_IN(bitmap, 44);
BUILT_IN(int8, 47);
BUILT_IN(uint16, 50);
BUILT_IN(int32, 51);
BUILT_IN(uint64, 54);
DEFINE_TYPE(pred, 0, 13, 0, 0, 0, OWN_ARITY);
DEFINE_TYPE(tuple, 0, 31, 0, 0, 0, OWN_ARITY);
DEFINE_TYPE(array, 1, 19, 0, 0, 0, 0);

#define NAMED(name, ...) WORDS((word)name, __VA_ARGS__)
DEFINE_TYPE(colour, 0, 0, 0, ARRAY(NAMED("red", 0), NAMED("green", 1), NAMED("mode", 2)), 3,
            NO_GAPS);
DEFINE_TYPE(green_only, 0, 0, 0, ARRAY(NAMED("green", 1)), 1, 0);
DEFINE_TYPE(signal, 0, 45, 0, ARRAY(NAMED("hup", 0, 1), NAMED("term", 1, 15)), 2, 0);
DEFINE_TYPE(unit, 0, 43, 0, ARRAY(NAMED("unit", 0)), 1, NO_GAPS);
DEFINE_TYPE(wrapper, 1, 4, 0, ARRAY((word) "wrap", 1, (word) "inner", 0), 1, 0);

static const struct constructor list_type, tree_type, nest_type;
#define LIST_OF(type) WORDS(TYPE(list), type)
#define CONS(head, tail) (WORDS(head, tail) + 1)
UNION(list, 1, NO_GAPS, {1, LOCAL, FUNCTORS(FUNCTOR("[]", 0, LOCAL)), -1, 0, 1},
      {1, ONLY, FUNCTORS(FUNCTOR("[|]", 2, .types = ARRAY(1, LIST_OF(1)))), -1, 1, 1});
DEFINE_TYPE(table, 1, 6, 0, ARRAY(TYPE(list), LIST_OF(1)), 0, 0);

UNION(pair, 2, NO_GAPS, ALONE("-", 2, .types = ARRAY(1, 2)));
#define PAIR_OF(first, second) WORDS(TYPE(pair), first, second)
UNION(negation, 1, NO_GAPS, ALONE("not", 1, .types = ARRAY(1)));
UNION(odd, 0, NO_GAPS, ALONE("It's", 1, .types = ARRAY(TYPE(int))));

UNION(tree, 2, NO_GAPS, {1, LOCAL, FUNCTORS(FUNCTOR("leaf", 0, LOCAL)), -1, 0, 1},
      {1, ONLY,
       FUNCTORS(FUNCTOR("node", 4,
                        .types = ARRAY(WORDS(TYPE(tree), 1, 2), 1, LIST_OF(2),
                                       WORDS(TYPE(tree), 2, 1)),
                        .names = (const char *const[]){"left", "key", 0, "swapped"})),
       -1, 1, 1});

/* Each level has a larger type than the last. */
UNION(nest, 1, NO_GAPS, {1, LOCAL, FUNCTORS(FUNCTOR("end", 0, LOCAL)), -1, 0, 1},
      {1, ONLY, FUNCTORS(FUNCTOR("nest", 2, .types = ARRAY(1, WORDS(TYPE(nest), LIST_OF(1))))), -1,
       1, 1});

/* Every place for a second tag, and every way to pack an argument. */
UNION(shape, 0, NO_GAPS,
      {2, LOCAL_BITS,
       FUNCTORS(FUNCTOR("dot", 0, LOCAL_BITS, .places = PLACES({0})),
                FUNCTOR("tiny", 2, LOCAL_BITS, 0, 1, .types = ARRAY(TYPE(colour), TYPE(int8)),
                        .places = PLACES({-1, 12, 2}, {-1, 4, -4}))),
       1, 0, 1},
      {1, DIRECT, FUNCTORS(FUNCTOR("direct", 1, DIRECT, 1, .types = ARRAY(TYPE(odd)))), -1, 1, 1},
      {1, ONLY,
       FUNCTORS(FUNCTOR("packed", 6, ONLY, 2,
                        .types = ARRAY(TYPE(string), TYPE(colour), TYPE(uint16), TYPE(unit),
                                       TYPE(int32), TYPE(character)),
                        .places = PLACES({0, 0, 0}, {1, 48, 2}, {1, 32, -7}, {1, 0, -10},
                                         {1, 0, -8}, {2, 0, 21}))),
       -1, 2, 1},
      {2, REMOTE,
       FUNCTORS(FUNCTOR("first", 0, REMOTE, 3),
                FUNCTOR("second", 1, REMOTE, 3, 1, .types = ARRAY(TYPE(float)))),
       -1, 3, 1},
      {2, REMOTE_BITS,
       FUNCTORS(FUNCTOR("third", 0, REMOTE_BITS, 4),
                FUNCTOR("shared", 2, REMOTE_BITS, 4, 1, .types = ARRAY(TYPE(colour), TYPE(int)),
                        .places = PLACES({-1, 1, 2}, {0, 0, 0}))),
       1, 4, 1});

/* A subtype of shape, whose tables have gaps. */
UNION(second_only, 0, 0,
      {1, REMOTE, FUNCTORS(FUNCTOR("second", 1, REMOTE, 3, 1, .types = ARRAY(TYPE(float)))), -1, 3,
       0});

/* some [T, U] any(T, list(U)) => class(U), after a second tag. */
UNION(any, 0, NO_GAPS,
      {1, REMOTE,
       FUNCTORS(FUNCTOR(
           "any", 2, REMOTE, .types = ARRAY(513, LIST_OF(514)),
           .existentials = &(const struct existentials){1, 1, 1, (const int16_t[]){0, -1, 1, 1}})),
       -1, 0, 1});
/* Its base says that one extra word comes before the class's parameters. */
#define DICTIONARY(type) WORDS(WORDS(1, 0, 0, 1, 0), 0, type)

#define IN_R(n) ((n) << 5 | 1)
#define CLOSURE_LAYOUT                                                                             \
    WORDS(WORDS(0, (word) "list", (word) "list", (word) "append", 3), WORDS(1, IN_R(1)), 4,        \
          TYPE(type_info), LIST_OF(1), LIST_OF(1), LIST_OF(1))

#define SHAPES                                                                                     \
    CONS(0, CONS(1 << 12 | 0xfb << 4 | 1 << 3,                                                     \
                 CONS(WORDS(7) + 1, CONS(WORDS(1, 0x4004000000000000) + 3,                         \
                                         CONS(WORDS(1 << 1 | 1, -9) + 4, 0)))))
#define FLOATS                                                                                     \
    WORDS(9, 0x3fb999999999999a, 0xc059000000000000, 0x430c6bf526340000, 0x3ee4f8b588e368f1,       \
          0x3f1a36e2eb1c432d, 0x3fd3333333333334, 0, 0xfff0000000000000, 0x7ff8000000000000)

/* A variable's name, its type and its value. */
#define SAMPLES(X)                                                                                 \
    X(Integers, WORDS(TYPE(tuple), 4, TYPE(int), TYPE(uint), TYPE(int8), TYPE(uint64)),            \
      WORDS(-1, -1, -2, 5))                                                                        \
    X(Floats, WORDS(TYPE(array), TYPE(float)), FLOATS)                                             \
    X(Characters, LIST_OF(TYPE(character)),                                                        \
      CONS('a', CONS('\n', CONS(0x3bb, CONS(1, CONS('\'', 0))))))                                  \
    X(Text, TYPE(string), (word) "a \"b\"\\\t\xc3\xa9\002")                                        \
    X(Empty, LIST_OF(TYPE(int)), 0)                                                                \
    X(Single, WORDS(TYPE(tuple), 1, TYPE(unit)), WORDS(77))                                        \
    X(Colour, TYPE(colour), 2)                                                                     \
    X(Colours, LIST_OF(TYPE(colour)), CONS(0, CONS(2, 0)))                                         \
    X(Green, TYPE(green_only), 1)                                                                  \
    X(Signal, TYPE(signal), 15)                                                                    \
    X(Wrapped, WORDS(TYPE(wrapper), TYPE(string)), (word) "x")                                     \
    X(Table, WORDS(TYPE(table), TYPE(int)), CONS(CONS(1, CONS(2, 0)), CONS(0, 0)))                 \
    X(Pairs,                                                                                       \
      PAIR_OF(PAIR_OF(TYPE(int), TYPE(int)),                                                       \
              PAIR_OF(TYPE(int), WORDS(TYPE(negation), TYPE(int)))),                               \
      WORDS(WORDS(1, 2), WORDS(3, WORDS(4))))                                                      \
    X(Tree, WORDS(TYPE(tree), TYPE(int), TYPE(character)),                                         \
      WORDS(0, 1, CONS('x', 0), WORDS(0, 'y', CONS(2, 0), 0) + 1) + 1)                             \
    X(Nest, WORDS(TYPE(nest), TYPE(int)),                                                          \
      WORDS(1, WORDS(CONS(2, 0), WORDS(CONS(CONS(3, 0), 0), 0) + 1) + 1) + 1)                      \
    X(Shapes, LIST_OF(TYPE(shape)), SHAPES)                                                        \
    X(Packed, TYPE(shape), WORDS((word) "p", 1UL << 48 | 65535UL << 32 | 123456, 'z') + 2)         \
    X(Second, TYPE(second_only), WORDS(1, 0x4004000000000000) + 3)                                 \
    X(Any, TYPE(any), WORDS(0, TYPE(string), DICTIONARY(TYPE(colour)), (word) "t", CONS(1, 0)))    \
    X(Closure, WORDS(TYPE(pred), 2, LIST_OF(TYPE(int)), LIST_OF(TYPE(int))),                       \
      WORDS(CLOSURE_LAYOUT, 0, 2, TYPE(int), CONS(8, 0)))                                          \
    X(Type, TYPE(type_info), PAIR_OF(TYPE(int), LIST_OF(TYPE(string))))                            \
    X(Pointer, TYPE(c_pointer), 0xbeef)                                                            \
    X(Handle, TYPE(handle), 0xbeef)                                                                \
    X(Bits, TYPE(bitmap), WORDS(16, 0xcdab))

#define SAMPLE_ROW(name, type, value) {#name, type, value},
static struct sample {
    const char *name;
    word type, value;
} samples[] = {SAMPLES(SAMPLE_ROW)};
enum { SAMPLE_COUNT = sizeof samples / sizeof *samples };
