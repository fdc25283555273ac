/* The exceptions that have had a __repr__ of their own since some version. */
#include "repr_library.h"

/* The words that each adds to BaseException. */
enum { GROUP_MESSAGE, GROUP_MEMBERS, GROUP_MEMBERS_TEXT };
enum { IMPORT_MESSAGE, IMPORT_NAME, IMPORT_PATH };

/* `base` adds no field before its own, so its base is as large as BaseException. */
static vmg_word added_word(vmg_reader *r, vmg_word object, vmg_word base, unsigned index) {
    vmg_word start = cpy_get(r, cpy_get(r, base, CPY_TYPE_BASE), CPY_TYPE_BASIC_SIZE);
    cpy_require(r, start + cpy_words(r, index) < cpy_get(r, base, CPY_TYPE_BASIC_SIZE));
    return vmg_get_word(r, object + start + cpy_words(r, index));
}

static vmg_word argument_count(vmg_reader *r, vmg_word object) {
    return cpy_get_count(r, cpy_get(r, object, CPY_EXCEPTION_ARGUMENTS), CPY_OBJECT_SIZE);
}

/* It shows the members that it has, in the kind of sequence that it was given. */
bool cpy_write_exception_group(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word message = added_word(r, object, style->source, GROUP_MESSAGE);
    vmg_word members = added_word(r, object, style->source, GROUP_MEMBERS);
    vmg_word text = added_word(r, object, style->source, GROUP_MEMBERS_TEXT);
    bool was_list =
        argument_count(r, object) == 2 &&
        cpy_is_instance(r, cpy_tuple_item(r, cpy_get(r, object, CPY_EXCEPTION_ARGUMENTS), 1),
                        CPY_LIST);
    cpy_require(r, cpy_is_instance(r, members, CPY_TUPLE));
    cpy_write_short_type_name(p, style->type);
    cpy_put(p, "(");
    p->write_part(p, message);
    cpy_put(p, ", ");
    if (text)
        cpy_append_string(r, p->text, text);
    else
        (was_list ? cpy_write_list : cpy_write_tuple)(p, members);
    cpy_put(p, ")");
    return true;
}

bool cpy_write_import_error(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word name = added_word(r, object, style->source, IMPORT_NAME);
    vmg_word path = added_word(r, object, style->source, IMPORT_PATH);
    bool has_any = argument_count(r, object);
    cpy_begin_exception(p, object);
    if (name) {
        cpy_put(p, has_any ? ", name=" : "name=");
        p->write_part(p, name);
    }
    if (path) {
        cpy_put(p, has_any || name ? ", path=" : "path=");
        p->write_part(p, path);
    }
    cpy_put(p, ")");
    return true;
}
