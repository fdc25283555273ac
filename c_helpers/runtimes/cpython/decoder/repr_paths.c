/* pathlib's POSIX paths. One keeps its text only once that has been asked for. Until then it has
 * a list of segments, which are joined and tidied here as pathlib would. */
#include "repr_library.h"

enum { TEXT_SLOT, SEGMENTS_SLOT }; /* the facts: the names of those two */
#define MOST_SEGMENTS (1 << 20)

static vmg_word class_entry(vmg_reader *r, vmg_word type, const char *name) {
    vmg_word definer = cpy_definer(r, type, name);
    return definer ? cpy_look_up(r, cpy_open_class(r, definer), name) : 0;
}

static vmg_word slot_name(vmg_reader *r, vmg_word type, const char *name) {
    vmg_word member = class_entry(r, type, name);
    return cpy_is_exactly(r, member, CPY_MEMBER_DESCRIPTOR)
               ? cpy_get(r, member, CPY_DESCRIPTOR_NAME)
               : 0;
}

bool cpy_prepare_path(vmg_reader *r, cpy_style *style) {
    vmg_word syntax = class_entry(r, style->type, "parser");
    syntax = syntax ? syntax : class_entry(r, style->type, "_flavour");
    vmg_word separator = cpy_attribute_called(r, syntax, "sep");
    vmg_word segments = slot_name(r, style->type, "_raw_paths");
    style->facts[TEXT_SLOT] = slot_name(r, style->type, "_str");
    style->facts[SEGMENTS_SLOT] = segments ? segments : slot_name(r, style->type, "_parts");
    return separator > CPY_COMPUTED && cpy_string_equals(r, separator, "/") &&
           style->facts[TEXT_SLOT] && style->facts[SEGMENTS_SLOT];
}

static bool is_slash(vmg_reader *r, const cpy_string *segment, vmg_word index) {
    return index < segment->length && cpy_character(r, segment, index) == '/';
}

/* The segments from the last absolute one on. Exactly two slashes are a root of their own. */
static cpy_contents open_segments(vmg_reader *r, vmg_word list, unsigned *root_length) {
    cpy_contents each = cpy_open_contents(r, list);
    cpy_contents kept = each;
    cpy_entry entry;
    *root_length = 0;
    cpy_require(r, each.left <= MOST_SEGMENTS);
    for (cpy_contents before = each; cpy_next_content(r, &each, &entry); before = each) {
        cpy_string segment = cpy_open_string(r, entry.value);
        if (is_slash(r, &segment, 0)) {
            kept = before;
            *root_length = is_slash(r, &segment, 1) && !is_slash(r, &segment, 2) ? 2 : 1;
        }
    }
    return kept;
}

static void spell_path(cpy_printer *p, vmg_word list, cpy_quoting *quoting) {
    vmg_reader *r = &p->r;
    unsigned root_length;
    cpy_contents segments = open_segments(r, list, &root_length);
    cpy_entry entry;
    bool has_part = false;
    for (unsigned i = 0; i < root_length; i++)
        cpy_quote_character(p, quoting, '/');
    while (!quoting->is_cut && cpy_next_content(r, &segments, &entry)) {
        cpy_string segment = cpy_open_string(r, entry.value);
        for (vmg_word i = 0; i < segment.length && !quoting->is_cut && !r->failed; i++) {
            uint32_t character = cpy_character(r, &segment, i);
            bool starts = !i || is_slash(r, &segment, i - 1);
            bool ends = i + 1 == segment.length || is_slash(r, &segment, i + 1);
            if (character == '/' || (character == '.' && starts && ends))
                continue;
            if (starts && has_part)
                cpy_quote_character(p, quoting, '/');
            cpy_quote_character(p, quoting, character);
            has_part = true;
        }
    }
    if (!has_part && !root_length)
        cpy_quote_character(p, quoting, '.');
}

bool cpy_write_path(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word text = cpy_attribute(r, object, style->facts[TEXT_SLOT]);
    vmg_word segments = cpy_attribute(r, object, style->facts[SEGMENTS_SLOT]);
    if (!text && !segments) /* it is being made */
        return false;
    cpy_write_type_name(p, style->type);
    cpy_put(p, "(");
    if (text)
        cpy_write_str(p, text);
    else if (cpy_require(r, cpy_is_instance(r, segments, CPY_LIST)))
        for (cpy_quoting quoting = {.kind = CPY_IS_STR}; cpy_next_quoting_pass(p, &quoting);)
            spell_path(p, segments, &quoting);
    cpy_put(p, ")");
    return true;
}
