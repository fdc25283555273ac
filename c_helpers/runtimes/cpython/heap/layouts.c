/* Which words of a class's instances hold references.
 *
 * Only code knows that for certain, in tp_traverse. The built-in containers are known here, and
 * any class lists some of its fields as members. Every other word is a guess. */
#include "census.h"

enum { IS_COLLECTED = 1 << 14, MANAGES_WEAK_REFERENCES = 1 << 3, PREFIX_WORDS = 2 };
enum { GREATEST_INSTANCE = 1 << 20, MOST_WORDS_SEARCHED = 512, MOST_MEMBERS = 1 << 14 };

typedef struct survey {
    vmg_reader *r;
    cpy_layout *layout;
    size_t capacity;
    bool is_known[MOST_WORDS_SEARCHED];
} survey;

static const struct {
    cpy_constant type;
    cpy_shape shape;
} built_in_shapes[] = {
    {CPY_FLOAT, SHAPE_LEAF},
    {CPY_COMPLEX, SHAPE_LEAF},
    {CPY_BYTES, SHAPE_LEAF},
    {CPY_INT, SHAPE_INT},
    {CPY_STR, SHAPE_STR},
    {CPY_BYTEARRAY, SHAPE_BYTEARRAY},
    {CPY_TUPLE, SHAPE_TUPLE},
    {CPY_LIST, SHAPE_LIST},
    {CPY_DICT, SHAPE_DICT},
    {CPY_FROZENDICT, SHAPE_DICT},
    {CPY_SET, SHAPE_SET},
    {CPY_FROZENSET, SHAPE_SET},
    {CPY_TYPE, SHAPE_CLASS},
    {CPY_CODE, SHAPE_CODE},
    {CPY_GENERATOR, SHAPE_GENERATOR},
    {CPY_COROUTINE, SHAPE_GENERATOR},
    {CPY_FRAME_OBJECT, SHAPE_FRAME},
    {CPY_ASYNC_GENERATOR, SHAPE_GENERATOR},
};

/* Classes that have no symbol, with the step to their first word. */
static const struct {
    const char *name;
    cpy_shape shape;
    const char *first_step;
    unsigned how;
} named_classes[] = {
    {"collections.OrderedDict", SHAPE_ORDERED_DICT, NULL, 0},
    {"collections.deque", SHAPE_DEQUE, NULL, 0},
    {"weakref.ReferenceType", SHAPE_WEAK_REFERENCE, "<referent>", VMG_REFERENCE_IS_WEAK},
    {"weakref.ProxyType", SHAPE_WEAK_REFERENCE, "<referent>", VMG_REFERENCE_IS_WEAK},
    {"weakref.CallableProxyType", SHAPE_WEAK_REFERENCE, "<referent>", VMG_REFERENCE_IS_WEAK},
    {"numpy.ndarray", SHAPE_ARRAY, NULL, 0},
    {"array.array", SHAPE_PLAIN_ARRAY, NULL, 0},
    {"traceback", SHAPE_OTHER, ".tb_next", 0},
    {"frame", SHAPE_FRAME, ".f_back", 0},
    {"mappingproxy", SHAPE_OTHER, "<mapping>", 0},
};

/* Fields that Python reaches through getters. */
static const struct {
    cpy_constant type;
    cpy_constant field;
    const char *step;
} built_in_fields[] = {
    {CPY_CELL, CPY_CELL_CONTENTS, ".cell_contents"},
    {CPY_FUNCTION, CPY_FUNCTION_CODE, ".__code__"},
    {CPY_FUNCTION, CPY_FUNCTION_NAME, ".__qualname__"},
    {CPY_FUNCTION, CPY_FUNCTION_SHORT_NAME, ".__name__"},
    {CPY_FUNCTION, CPY_FUNCTION_DEFAULTS, ".__defaults__"},
    {CPY_FUNCTION, CPY_FUNCTION_KEYWORD_DEFAULTS, ".__kwdefaults__"},
    {CPY_BUILTIN, CPY_BUILTIN_SELF, ".__self__"},
    {CPY_CODE, CPY_CODE_VARIABLE_NAMES, "<names of variables>"},
    {CPY_CODE, CPY_CODE_VARIABLE_KINDS, "<kinds of variables>"},
};

/* Returns whether the word was still unexplained. */
static bool claim(survey *v, vmg_word offset) {
    vmg_word index = offset / cpy_words(v->r, 1);
    bool is_new = index >= MOST_WORDS_SEARCHED || !v->is_known[index];
    if (index < MOST_WORDS_SEARCHED)
        v->is_known[index] = true;
    return is_new;
}

static void claim_from(survey *v, vmg_word offset, vmg_word end) {
    for (; offset < end && offset < cpy_words(v->r, MOST_WORDS_SEARCHED);
         offset += cpy_words(v->r, 1))
        claim(v, offset);
}

static void add_field(survey *v, cpy_field field) {
    cpy_layout *layout = v->layout;
    if (v->r->failed || field.offset >= GREATEST_INSTANCE || !claim(v, field.offset))
        return;
    if (layout->field_count == v->capacity) {
        v->capacity = 2 * v->capacity + 4;
        cpy_field *larger = vmg_scratch(v->r->session, v->capacity * sizeof *larger);
        if (!cpy_require(v->r, larger) || !larger)
            return;
        for (unsigned i = 0; i < layout->field_count; i++)
            larger[i] = layout->fields[i];
        layout->fields = larger;
    }
    layout->fields[layout->field_count++] = field;
}

static void add_named(survey *v, cpy_constant field, const char *step) {
    add_field(v, (cpy_field){.offset = (unsigned)cpy_field_address(v->r, 0, field), .step = step});
}

static void add_members(survey *v, vmg_word type) {
    vmg_reader *r = v->r;
    vmg_word member = cpy_get(r, type, CPY_TYPE_MEMBERS);
    for (unsigned i = 0; member && cpy_require(r, i < MOST_MEMBERS); i++) {
        vmg_word name = cpy_get(r, member, CPY_MEMBER_NAME);
        if (!name)
            return;
        vmg_word kind = cpy_get(r, member, CPY_MEMBER_TYPE);
        vmg_word offset = cpy_get(r, member, CPY_MEMBER_OFFSET);
        if ((kind == CPY_OBJECT_MEMBER || kind == CPY_OPTIONAL_MEMBER) &&
            offset < GREATEST_INSTANCE)
            add_field(v, (cpy_field){.offset = (unsigned)offset, .member_name = name});
        member += cpy_number(r, CPY_MEMBER_STRIDE);
    }
}

static cpy_shape add_built_in(survey *v, vmg_word base) {
    vmg_reader *r = v->r;
    cpy_shape shape = SHAPE_OTHER;
    for (size_t i = 0; i < sizeof built_in_shapes / sizeof *built_in_shapes; i++)
        if (base == cpy_number(r, built_in_shapes[i].type))
            shape = built_in_shapes[i].shape;
    for (size_t i = 0; i < sizeof built_in_fields / sizeof *built_in_fields; i++)
        if (base == cpy_number(r, built_in_fields[i].type))
            add_named(v, built_in_fields[i].field, built_in_fields[i].step);
    for (size_t i = 0; i < sizeof named_classes / sizeof *named_classes; i++) {
        if (!cpy_is_static_type(r, base, named_classes[i].name))
            continue;
        shape = named_classes[i].shape;
        if (named_classes[i].first_step)
            add_field(v, (cpy_field){(unsigned)cpy_number(r, CPY_OBJECT_HEAD_SIZE),
                                     named_classes[i].how, named_classes[i].first_step, 0});
    }
    if (shape == SHAPE_WEAK_REFERENCE)
        add_field(v, (cpy_field){(unsigned)(cpy_number(r, CPY_OBJECT_HEAD_SIZE) + cpy_words(r, 1)),
                                 0, ".__callback__", 0});
    if (cpy_is_base_exception(r, base)) {
        add_named(v, CPY_EXCEPTION_ARGUMENTS, ".args");
        add_named(v, CPY_EXCEPTION_TRACEBACK, ".__traceback__");
        add_named(v, CPY_EXCEPTION_CONTEXT, ".__context__");
        add_named(v, CPY_EXCEPTION_CAUSE, ".__cause__");
    }
    return shape;
}

/* The words that a shape's own code accounts for. */
static void claim_shape(survey *v, cpy_shape shape, vmg_word base_size) {
    vmg_reader *r = v->r;
    vmg_word size = v->layout->basic_size;
    if (shape == SHAPE_GENERATOR)
        claim_from(v, cpy_number(r, CPY_GENERATOR_FRAME), size);
    else if (shape == SHAPE_FRAME)
        claim_from(v, cpy_number(r, CPY_FRAME_OBJECT_FRAME), size);
    else if (shape != SHAPE_CODE && shape != SHAPE_ARRAY && shape != SHAPE_OTHER)
        claim_from(v, 0, v->layout->item_size && shape != SHAPE_CLASS ? size : base_size);
}

static void find_fields(survey *v, vmg_word type) {
    vmg_reader *r = v->r;
    cpy_layout *layout = v->layout;
    long long dict = cpy_get_signed(r, type, CPY_TYPE_DICT_OFFSET);
    long long weak = cpy_get_signed(r, type, CPY_TYPE_WEAK_OFFSET);
    claim_from(v, 0, cpy_number(r, CPY_OBJECT_HEAD_SIZE));
    claim(v, dict > 0 ? (vmg_word)dict : 0);
    claim(v, weak > 0 ? (vmg_word)weak : 0);
    layout->has_dict |= dict != 0;
    for (vmg_list bases = cpy_list(r, type, CPY_TYPE_BASE); vmg_list_next(&bases);) {
        cpy_shape shape = add_built_in(v, bases.node);
        if (shape != SHAPE_CLASS)
            add_members(v, bases.node);
        claim_shape(v, shape, cpy_get(r, bases.node, CPY_TYPE_BASIC_SIZE));
        layout->shape = layout->shape ? layout->shape : shape;
    }
    for (vmg_word i = 0; i < MOST_WORDS_SEARCHED && cpy_words(r, i + 1) <= layout->basic_size; i++)
        add_field(v, (cpy_field){(unsigned)cpy_words(r, i), VMG_REFERENCE_IS_GUESS, NULL, 0});
}

static const cpy_layout *survey_class(vmg_session *s, vmg_word type) {
    vmg_reader r = vmg_probing(s);
    if (!cpy_is_instance(&r, type, CPY_TYPE))
        return NULL;
    vmg_word flags = cpy_get(&r, type, CPY_TYPE_FLAGS);
    cpy_layout found = {.type = type,
                        .basic_size = cpy_get(&r, type, CPY_TYPE_BASIC_SIZE),
                        .item_size = cpy_get(&r, type, CPY_TYPE_ITEM_SIZE),
                        .flags = flags,
                        .is_collected = flags & IS_COLLECTED,
                        .is_on_heap = flags & CPY_IS_HEAP_TYPE,
                        .has_dict = flags & CPY_HAS_MANAGED_DICT};
    if (found.basic_size < cpy_number(&r, CPY_OBJECT_HEAD_SIZE) ||
        (found.basic_size | found.item_size) >= (vmg_word)CPY_GREATEST_COUNT)
        return NULL;
    found.header =
        (found.is_collected ? cpy_number(&r, CPY_GC_HEAD_SIZE) : 0) +
        (flags & (CPY_HAS_MANAGED_DICT | MANAGES_WEAK_REFERENCES) ? cpy_words(&r, PREFIX_WORDS)
                                                                  : 0);
    vmg_word keys = found.is_on_heap ? cpy_get(&r, type, CPY_TYPE_SHARED_KEYS) : 0;
    found.shared_keys = keys ? cpy_get(&r, keys, CPY_KEYS_ENTRIES) : 0;
    find_fields(&(survey){.r = &r, .layout = &found}, type);
    cpy_layout *kept = r.failed ? NULL : vmg_scratch(s, sizeof *kept);
    if (kept)
        *kept = found;
    return kept;
}

static const cpy_layout **place_of(const cpy_census *census, vmg_word type) {
    size_t at = (size_t)(type * 0x9e3779b97f4a7c15ULL >> 32);
    while (census->layouts[at &= census->capacity - 1] && census->layouts[at]->type != type)
        at++;
    return &census->layouts[at];
}

static bool make_room(vmg_session *s, cpy_census *census) {
    cpy_census larger = *census;
    larger.capacity = census->capacity ? 4 * census->capacity : 1024;
    larger.layouts = vmg_scratch(s, larger.capacity * sizeof *larger.layouts);
    if (!larger.layouts)
        return vmg_refuse(s, "There is no memory for the layouts of %llu classes.",
                          (vmg_word)census->count);
    for (size_t i = 0; i < census->capacity; i++)
        if (census->layouts[i])
            *place_of(&larger, census->layouts[i]->type) = census->layouts[i];
    *census = larger;
    return true;
}

const cpy_layout *cpy_look_up_layout(vmg_session *s, vmg_word type) {
    cpy_census *census = cpy_census_of(s);
    if (2 * census->count >= census->capacity && !make_room(s, census))
        return NULL;
    const cpy_layout **place = place_of(census, type);
    if (!*place && (*place = survey_class(s, type)))
        census->count++;
    return *place;
}
