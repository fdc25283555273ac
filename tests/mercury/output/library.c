/* Stand-ins for the few procedures of Mercury's library that small programs call. Each has a C
 * function of its own, and in a debug grade a layout, as the compiler would give it. */
#include "harness.h"

#include <ctype.h>

/* clang-format off */
/* Nothing calls the C function of a procedure that has no label to register. */
#undef MR_MODULE_STATIC_OR_EXTERN
#define MR_MODULE_STATIC_OR_EXTERN static __attribute__((used))

#define ENTRY(name) mercury__##name
#define LABEL(name) mercury__##name##_i1
#define HEAD(list) MR_list_head(list)
#define TAIL(list) MR_list_tail(list)

#ifdef MR_STACK_TRACE
#define LAYOUTS(name, kind, module, text, arity, mode, detism, size) \
    const MR_ProcLayoutUser mercury_data__proc_layout__mercury__##name = { \
        {MR_ENTRY(ENTRY(name)), (size) ? MR_LONG_LVAL_STACKVAR_INT(size) : -1, size, detism}, \
        {kind, module, module, text, arity, mode}}; \
    static const MR_LabelLayout mercury_data__label_layout__mercury__##name##_i1 = { \
        .MR_sll_entry = MR_PROC_LAYOUT(ENTRY(name)), .MR_sll_var_count = -1};
#define REGISTER(label) MR_init_label_sl(label)
#else
#define LAYOUTS(...)
#define REGISTER(label) MR_init_label(label)
#endif

#define PROCEDURE(name, ...) \
    MR_define_extern_entry(ENTRY(name)); \
    MR_declare_label(LABEL(name)); \
    LAYOUTS(name, __VA_ARGS__) \
    MR_BEGIN_MODULE(name##_module) \
    MR_init_entry(ENTRY(name)); \
    REGISTER(LABEL(name)); \
    MR_BEGIN_CODE \
    MR_define_entry(ENTRY(name));
#define RETURN_POINT(name) MR_define_label(LABEL(name))
#define CALL_CLOSURE(name, closure, argument) \
    MR_r1 = (closure); \
    MR_r2 = (argument); \
    MR_noprof_call(MR_ENTRY(mercury__do_call_closure_1), MR_LABEL(LABEL(name)))

/* One that makes no call. */
#define LEAF(name, kind, module, text, arity, code) \
    PROCEDURE(name, kind, module, text, arity, 0, MR_DETISM_DET, 0) \
    code; \
    RETURN_POINT(name); \
    MR_proceed(); \
    MR_END_MODULE

/* Calls a closure on each element of a list, and keeps its results so far in stackvar 3. */
#define LOOP(name, kind, text, arity, mode, closure, list, start, each, result) \
    PROCEDURE(name, kind, "list", text, arity, mode, MR_DETISM_SEMI, 4) \
    MR_incr_sp(4); \
    MR_sv(4) = MR_succip_word; \
    MR_sv(1) = (closure); \
    MR_sv(2) = (list); \
    MR_sv(3) = (start); \
    if (!MR_list_is_empty(MR_sv(2))) { \
        CALL_CLOSURE(name, MR_sv(1), HEAD(MR_sv(2))); \
    } \
    MR_r1 = (result); \
    MR_decr_sp_and_return(4); \
    RETURN_POINT(name); \
    MR_sv(3) = (each); \
    MR_sv(2) = TAIL(MR_sv(2)); \
    if (!MR_list_is_empty(MR_sv(2))) { \
        CALL_CLOSURE(name, MR_sv(1), HEAD(MR_sv(2))); \
    } \
    MR_r1 = (result); \
    MR_decr_sp_and_return(4); \
    MR_END_MODULE

MR_declare_entry(mercury__do_call_closure_1);

static MR_Word cell(int tag, MR_Word first, MR_Word second) {
    MR_Word *words = GC_malloc(2 * sizeof(MR_Word));
    words[0] = first;
    words[1] = second;
    return (MR_Word)words + tag;
}

static __attribute__((noinline)) MR_Word appended(MR_Word list, MR_Word last) {
    return list ? cell(1, HEAD(list), appended(TAIL(list), last)) : cell(1, last, 0);
}

static __attribute__((noinline)) MR_Word characters(const char *text) {
    return *text ? cell(1, (unsigned char)*text, characters(text + 1)) : 0;
}

static __attribute__((noinline)) MR_Word length(MR_Word list) {
    return list ? 1 + length(TAIL(list)) : 0;
}

static __attribute__((noinline)) MR_Word lines_of(const char *path) {
    FILE *file = fopen(path, "r");
    MR_Word lines = 0;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        lines = appended(lines, (MR_Word)strndup(line, strcspn(line, "\n")));
    return cell(0, lines, 0);
}

LEAF(char__is_alpha_1_0, MR_PREDICATE, "char", "is_alpha", 1,
     PAUSE(); MR_r1 = (MR_r1 | 32) >= 'a' && (MR_r1 | 32) <= 'z')
LEAF(string__to_char_list_2_0, MR_PREDICATE, "string", "to_char_list", 2,
     MR_r1 = characters((const char *)MR_r1))
LEAF(list__length_2_0, MR_PREDICATE, "list", "length", 2, MR_r1 = length(MR_r2))
LEAF(io__print_line_3_0, MR_PREDICATE, "io", "print_line", 3, PAUSE())
LEAF(io__read_named_file_as_lines_4_0, MR_PREDICATE, "io", "read_named_file_as_lines", 4,
     MR_r1 = lines_of((const char *)MR_r1))
LEAF(fn__string__string_1_0, MR_FUNCTION, "string", "string", 2, PAUSE(); MR_r1 = (MR_Word)"a term")
LEAF(fn__string__join_list_2_0, MR_FUNCTION, "string", "join_list", 3, MR_r1 = (MR_Word)"a\tlist")
/* Right only where one of the two is empty. */
LEAF(__Unify___list__list_1_0, MR_PREDICATE, "list", "unify", 2, MR_r1 = MR_r2 == MR_r3)

LOOP(list__map_3_1, MR_PREDICATE, "map", 3, 1, MR_r3, MR_r4, 0, appended(MR_sv(3), MR_r1), MR_sv(3))
LOOP(fn__list__map_2_0, MR_FUNCTION, "map", 3, 0, MR_r3, MR_r4, 0, appended(MR_sv(3), MR_r1),
     MR_sv(3))
LOOP(list__filter_3_0, MR_PREDICATE, "filter", 3, 0, MR_r2, MR_r3, 0,
     MR_r1 ? appended(MR_sv(3), HEAD(MR_sv(2))) : MR_sv(3), MR_sv(3))
LOOP(list__all_true_2_0, MR_PREDICATE, "all_true", 2, 0, MR_r2, MR_r3, 1, MR_sv(3) && MR_r1, MR_sv(3))
LOOP(list__any_true_2_0, MR_PREDICATE, "any_true", 2, 0, MR_r2, MR_r3, 0, MR_sv(3) || MR_r1, MR_sv(3))
LOOP(list__all_false_2_0, MR_PREDICATE, "all_false", 2, 0, MR_r2, MR_r3, 0, MR_sv(3) || MR_r1,
     !MR_sv(3))

PROCEDURE(list__member_2_1, MR_PREDICATE, "list", "member", 2, 1, MR_DETISM_NON, 0)
    MR_mkframe("member", 1, MR_LABEL(LABEL(list__member_2_1)));
    MR_fv(1) = MR_r2;
RETURN_POINT(list__member_2_1);
    if (MR_list_is_empty(MR_fv(1)))
        MR_GOTO(MR_ENTRY(MR_do_fail));
    MR_r1 = HEAD(MR_fv(1));
    MR_fv(1) = TAIL(MR_fv(1));
    if (MR_list_is_empty(MR_fv(1)))
        MR_redoip_slot_word(MR_curfr) = (MR_Word)MR_ENTRY(MR_do_fail);
#ifdef ORACLE
    has_frame = 1;
#endif
    PAUSE();
    MR_succeed();
MR_END_MODULE
/* clang-format on */

void init_library(void) {
    list__map_3_1_module();
    fn__list__map_2_0_module();
    list__filter_3_0_module();
    list__all_true_2_0_module();
    list__any_true_2_0_module();
    list__all_false_2_0_module();
    list__member_2_1_module();
}

/* ---- list.list/1 and io.res/1 ---- */

#define FUNCTOR(name, text, arity, ...)                                                            \
    static const MR_PseudoTypeInfo name##_types[] = {__VA_ARGS__};                                 \
    static const MR_DuFunctorDesc name##_functor = {text, arity, 0xffff,                           \
                                                    .MR_du_functor_arg_types = name##_types};      \
    static const MR_DuFunctorDesc *const name[] = {&name##_functor}
#define UNION(module, name, unify, ...)                                                            \
    static const MR_DuPtagLayout name##_tags[] = {__VA_ARGS__};                                    \
    const MR_TypeCtorInfo_Struct mercury_data_##module##__type_ctor_info_##name##_1 = {            \
        1,                                                                                         \
        MR_RTTI_VERSION,                                                                           \
        2,                                                                                         \
        MR_TYPECTOR_REP_DU,                                                                        \
        unify,                                                                                     \
        NULL,                                                                                      \
        #module,                                                                                   \
        #name,                                                                                     \
        {0},                                                                                       \
        {name##_tags},                                                                             \
        2,                                                                                         \
        MR_TYPE_CTOR_FLAG_KIND_OF_DU | MR_TYPE_CTOR_FLAG_LAYOUT_INDEXABLE,                         \
        functor_numbers}

extern const MR_TypeCtorInfo_Struct mercury_data_list__type_ctor_info_list_1;
static const MR_Integer functor_numbers[] = {0, 1};
static const void *const list_of_same[] = {&mercury_data_list__type_ctor_info_list_1, (void *)1};

FUNCTOR(nil, "[]", 0, NULL);
FUNCTOR(cons, "[|]", 2, (MR_PseudoTypeInfo)1, (MR_PseudoTypeInfo)list_of_same);
FUNCTOR(ok, "ok", 1, (MR_PseudoTypeInfo)1);
UNION(list, list, MR_ENTRY(mercury____Unify___list__list_1_0), {1, MR_SECTAG_LOCAL, nil, -1, 0, 1},
      {1, MR_SECTAG_NONE, cons, -1, 1, 1});
UNION(io, res, NULL, {1, MR_SECTAG_NONE, ok, -1, 0, 1}, {1, MR_SECTAG_NONE, ok, -1, 1, 1});
