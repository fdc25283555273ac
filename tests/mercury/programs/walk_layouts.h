/* Declares the procedures and labels of walk.c, with the layouts that the grade would have. */

/* C name, kind, name, arity, determinism, det frame size */
#define PROCEDURES(X)                                                                              \
    X(walk__main_2_0, MR_PREDICATE, "main", 2, MR_DETISM_DET, 1)                                   \
    X(walk__worker_0_0, MR_PREDICATE, "worker", 0, MR_DETISM_DET, 2)                               \
    X(walk__descend_1_0, MR_PREDICATE, "descend", 1, MR_DETISM_DET, 7)                             \
    X(walk__once_0_0, MR_PREDICATE, "once", 0, MR_DETISM_SEMI, 3)                                  \
    X(walk__choose_1_0, MR_PREDICATE, "choose", 1, MR_DETISM_NON, 0)                               \
    X(walk__side_0_0, MR_PREDICATE, "side", 0, MR_DETISM_MULTI, 0)                                 \
    X(fn__walk__middle_0_0, MR_FUNCTION, "middle", 1, MR_DETISM_DET, 4)                            \
    X(walk__pick_0_0, MR_PREDICATE, "pick", 0, MR_DETISM_NON, 0)                                   \
    X(walk__probe_0_0, MR_PREDICATE, "probe", 0, MR_DETISM_DET, 2)                                 \
    X(walk__guard_0_0, MR_PREDICATE, "guard", 0, MR_DETISM_NON, 0)                                 \
    X(walk__leaf_0_0, MR_PREDICATE, "leaf", 0, MR_DETISM_DET, 0)

/* procedure, label number, line, goal path */
#define LABELS(X)                                                                                  \
    X(walk__main_2_0, 1, 10, "c1;")                                                                \
    X(walk__worker_0_0, 1, 15, "c3;")                                                              \
    X(walk__descend_1_0, 1, 21, "e;c2;")                                                           \
    X(walk__descend_1_0, 2, 23, "t;")                                                              \
    X(walk__once_0_0, 1, 31, "q;")                                                                 \
    X(walk__once_0_0, 2, 32, "~;")                                                                 \
    X(walk__once_0_0, 3, 33, "c2;")                                                                \
    X(walk__choose_1_0, 1, 41, "d2;")                                                              \
    X(walk__choose_1_0, 2, 42, "d1;?;")                                                            \
    X(walk__choose_1_0, 3, 43, "d1;c1;")                                                           \
    X(walk__choose_1_0, 4, 44, "d1;c2;")                                                           \
    X(walk__side_0_0, 1, 51, "d3;")                                                                \
    X(fn__walk__middle_0_0, 1, 61, "q;c1;")                                                        \
    X(fn__walk__middle_0_0, 2, 62, "q;e;")                                                         \
    X(walk__pick_0_0, 1, 71, "c4;")                                                                \
    X(walk__probe_0_0, 1, 81, "c5;")                                                               \
    X(walk__guard_0_0, 1, 91, "c6;")

#define LABEL_NAME(procedure, n) mercury__##procedure##_i##n
#define DECLARE_ENTRY(procedure, ...) MR_define_extern_entry(mercury__##procedure);
#define DECLARE_LABEL(procedure, n, ...) MR_declare_label(LABEL_NAME(procedure, n));
PROCEDURES(DECLARE_ENTRY)
LABELS(DECLARE_LABEL)

#ifdef MR_STACK_TRACE

#ifdef MR_EXEC_TRACE
static const MR_ModuleLayout module;
static MR_ExecTrace trace = {.MR_exec_module_layout = &module};
#define TRACE_AND_PROFILE &trace, NULL
#else
static MR_ProcStatic profile = {.MR_ps_file_name = "walk.m"};
#define TRACE_AND_PROFILE NULL, &profile
#endif

#define SUCCIP_PLACE(size) ((size) ? MR_LONG_LVAL_STACKVAR_INT(size) : -1)
#define PROCEDURE_LAYOUT(procedure, kind, name, arity, detism, size)                               \
    const MR_ProcLayoutUser mercury_data__proc_layout__mercury__##procedure = {                    \
        {MR_ENTRY(mercury__##procedure), SUCCIP_PLACE(size), size, detism},                        \
        {kind, "walk", "walk", name, arity, 0},                                                    \
        TRACE_AND_PROFILE};
PROCEDURES(PROCEDURE_LAYOUT)

#define PATH_MEMBER(procedure, n, line, path) char procedure##n[sizeof(path)];
#define PATH_TEXT(procedure, n, line, path) path,
static const struct paths { LABELS(PATH_MEMBER) } paths = {LABELS(PATH_TEXT)};

#define LAYOUT_OF(procedure, n) (&mercury_data__label_layout__mercury__##procedure##_i##n)
#define LABEL_LAYOUT(procedure, n, line, path)                                                     \
    static const MR_LabelLayout mercury_data__label_layout__mercury__##procedure##_i##n = {        \
        .MR_sll_entry = MR_PROC_LAYOUT(mercury__##procedure),                                      \
        .MR_sll_goal_path = offsetof(struct paths, procedure##n) << 1,                             \
        .MR_sll_var_count = -1};
LABELS(LABEL_LAYOUT)

#ifdef MR_EXEC_TRACE
#define LINE(procedure, n, line, path) line,
#define LAYOUT(procedure, n, line, path) LAYOUT_OF(procedure, n),
static const MR_int_least16_t lines[] = {LABELS(LINE)};
static const MR_LabelLayout *layouts[] = {LABELS(LAYOUT)};
static const MR_ModuleFileLayout file = {"walk.m", sizeof lines / sizeof *lines, lines, layouts};
static const MR_ModuleFileLayout *files[] = {&file};
static const MR_ModuleLayout module = {.MR_ml_name = "walk",
                                       .MR_ml_string_table_size = sizeof paths,
                                       .MR_ml_string_table = (const char *)&paths,
                                       .MR_ml_filename_count = 1,
                                       .MR_ml_module_file_layout = files};
#endif

#define REGISTER_LABEL(label) MR_init_label_sl(label)
#else
#define LAYOUT_OF(procedure, n) NULL
#define REGISTER_LABEL(label) MR_init_label(label)
#endif

#define INIT_LABEL(procedure, n)                                                                   \
    REGISTER_LABEL(LABEL_NAME(procedure, n));                                                      \
    note_label(#procedure "_i" #n, MR_LABEL(LABEL_NAME(procedure, n)))
