/* Which interpreter this is, and whether the description fits it. */
#include "callbacks.h"
#include "published.h"

/* The release levels of PY_VERSION_HEX. */
enum { ALPHA = 0xa, BETA = 0xb, FINAL = 0xf };

void cpy_print_version(vmg_text *text, unsigned number) {
    unsigned level = number >> 4 & 15;
    vmg_print(text, "%u.%u.%u", number >> 24, number >> 16 & 255, number >> 8 & 255);
    if (level != FINAL)
        vmg_print(text, "%s%u", level == ALPHA ? "a" : level == BETA ? "b" : "rc", number & 15);
}

/* Leaves it empty if the program does not say. */
static bool read_version(vmg_reader *r, char version[CPY_VERSION_SIZE]) {
    vmg_text text = vmg_text_over(version, CPY_VERSION_SIZE);
    vmg_word at = cpy_number(r, CPY_VERSION_TEXT);
    if (!at && cpy_number(r, CPY_VERSION_NUMBER))
        cpy_print_version(&text, vmg_get_word(r, cpy_number(r, CPY_VERSION_NUMBER)));
    else if (at || vmg_symbol_named(r->session, CPY_VERSION_SYMBOL, &at))
        vmg_get_string(r, at, &text);
    for (size_t i = 0; i < text.length; i++)
        if (version[i] == ' ')
            version[i] = '\0';
    return !r->failed;
}

void cpy_complete_description(vmg_session *s) {
    static const struct {
        cpy_constant constant;
        int value;
    } of_3_11[] = {
        {CPY_RELEASE, 0x030b00f0}, {CPY_STATE_CREATED, -2},        {CPY_AWAITED_DEPTH, 1},
        {CPY_SMALL_INTS, 257},     {CPY_OP_APPEND_TO_VARIABLE, 7}, {CPY_OPERATOR_CACHE, 1},
        {CPY_OP_MAKE_CELL, 135},   {CPY_OP_EXTENDED_ARG, 144},     {CPY_OP_OTHER_EXTENDED_ARG, 34},
        {CPY_OP_RESUME, 151},      {CPY_OP_OTHER_RESUME, 150},     {CPY_STR_KIND_BIT, 2},
    };
    if (vmg_constant(s, CPY_RELEASE))
        return;
    for (size_t i = 0; i < sizeof of_3_11 / sizeof *of_3_11; i++)
        vmg_set_constant(s, of_3_11[i].constant, (vmg_word)of_3_11[i].value);
    vmg_set_constant(s, CPY_MANAGED_DICT_BEFORE, 3ULL * vmg_word_size(s));
    vmg_set_constant(s, CPY_MANAGED_VALUES_BEFORE, 4ULL * vmg_word_size(s));
}

/* Layouts change until the first release candidate. */
bool cpy_is_described_series(const vmg_reader *r, const char *version) {
    char series[16];
    vmg_text text = VMG_TEXT(series);
    vmg_print(&text, "3.%u.", cpy_minor_version(r));
    const char *rest = vmg_after(version, series);
    return rest && !vmg_after(rest, "0a") && !vmg_after(rest, "0b");
}

static bool has_size(vmg_reader *r, cpy_constant type, cpy_constant field, vmg_word size) {
    return cpy_get(r, cpy_number(r, type), field) == size;
}

/* What in the program is not as described, or null. Only what the compiler wrote is compared, so
 * this holds before the program starts. */
static const char *misfit(vmg_reader *r) {
    vmg_word generator = cpy_number(r, CPY_GENERATOR_FRAME) + cpy_number(r, CPY_FRAME_SLOTS);
    if (!has_size(r, CPY_CODE, CPY_TYPE_BASIC_SIZE, cpy_number(r, CPY_CODE_BYTECODE)) ||
        !has_size(r, CPY_GENERATOR, CPY_TYPE_BASIC_SIZE, generator))
        return "its objects are laid out differently, as with --with-trace-refs";
    if (!vmg_is_profile(r->session))
        return NULL;
    if (!has_size(r, CPY_TYPE, CPY_TYPE_BASIC_SIZE, cpy_number(r, CPY_HEAP_TYPE_SIZE)))
        return "its classes are laid out differently";
    if (!has_size(r, CPY_INT, CPY_TYPE_ITEM_SIZE, cpy_field_size(r, CPY_INT_DIGIT)))
        return "its integers have digits of another size, as with --enable-big-digits";
    vmg_word oldest = cpy_get(r, cpy_number(r, CPY_RUNTIME), CPY_RUNTIME_MAIN);
    if (cpy_minor_version(r) > 11) /* its releases move the static objects, which follow */
        return !oldest || oldest - cpy_number(r, CPY_RUNTIME) < 2 * cpy_number(r, CPY_RUNTIME_SIZE)
                   ? NULL
                   : "its _PyRuntime is laid out differently";
    /* This follows every other field of _PyRuntime that is read. */
    vmg_word letter = cpy_number(r, CPY_RUNTIME) + cpy_number(r, CPY_RUNTIME_ASCII) +
                      'z' * cpy_number(r, CPY_ASCII_STRIDE) + cpy_number(r, CPY_STR_ASCII_SIZE);
    return vmg_get_unsigned(r, letter, 1) == 'z' ? NULL : "its _PyRuntime is laid out differently";
}

static bool has_symbols(const vmg_reader *r) {
    return cpy_number(r, CPY_RUNTIME) && cpy_number(r, CPY_TYPE) && cpy_number(r, CPY_INT) &&
           cpy_number(r, CPY_CODE) && cpy_number(r, CPY_GENERATOR);
}

/* The first of the installed profiles speaks for them all, if none fits. */
static bool refuse_series(const vmg_reader *r, const char *version) {
    if (!vmg_is_profile(r->session))
        return vmg_refuse(
            r->session,
            "This is Python %s; the adapter reads only CPython 3.%u, for which it was built.",
            version, cpy_minor_version(r));
    return vmg_refuse(
        r->session,
        "This is Python %s; the adapter reads only CPython 3.11, 3.12 from its release candidates "
        "on if it has Py_Version, and later ones, each with its own profile.",
        version);
}

static void fit_release(vmg_reader *r) {
    if (cpy_minor_version(r) == 11)
        return;
    if (cpy_has(r, CPY_PUBLISHED_RUNTIME))
        vmg_set_constant(
            r->session, CPY_RELEASE,
            vmg_get_unsigned(r, cpy_number(r, CPY_RUNTIME) + CPY_PUBLISHED_VERSION, 8));
    cpy_find_static_types(r);
}

bool cpy_start(vmg_session *s) {
    vmg_reader r = vmg_probing(s); /* a failure is refused below */
    char version[CPY_VERSION_SIZE];
    cpy_complete_description(s);
    bool is_readable =
        read_version(&r, version) && cpy_is_described_series(&r, version) && has_symbols(&r);
    const char *moved = is_readable ? cpy_adopt_published(&r) : NULL;
    const char *difference = is_readable ? misfit(&r) : NULL;
    if (is_readable && !moved && !difference)
        fit_release(&r);
    if (r.failed)
        return vmg_refuse(s, "Cannot read which Python this is, at 0x%llx.", r.failed_at);
    if (!version[0])
        return vmg_refuse(s, "No Python interpreter has started in this process.");
    if (!cpy_is_described_series(&r, version))
        return refuse_series(&r, version);
    if (!is_readable)
        return vmg_refuse(s,
                          "This is Python %s, but it exports too few symbols, and they cannot be "
                          "found for certain. Link it with -rdynamic, or do not strip it.",
                          version);
    if (moved)
        return vmg_refuse(s,
                          "This Python %s does not match the adapter's headers: its "
                          "_Py_DebugOffsets has %s elsewhere.",
                          version, moved);
    return !difference || vmg_refuse(s, "This Python %s does not match the adapter's headers: %s.",
                                     version, difference);
}

void cpy_summary(vmg_session *s, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "Python's version");
    char version[CPY_VERSION_SIZE];
    if (read_version(&r, version))
        vmg_print(text, "CPython %s%s", version,
                  cpy_has(&r, CPY_GIL_ENABLED) ? ", free-threaded" : "");
}
