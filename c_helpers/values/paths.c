/* Paths such as a.b[0]["k"]: reading them, following them, and writing their steps. */
#include "values/values.h"

typedef struct path_step {
    enum { BY_NAME, BY_NUMBER_IN_BRACKETS, BY_TEXT, BY_UNCLEAR_TEXT, BY_KEY } form;
    long long number;
    char text[sizeof(((vmg_request *)0)->name)];
} path_step;

/* Many languages have names such as `empty?` and `pay-all`. */
static const char *name_end(const char *text) {
    const char *end = vmg_name_end(text);
    while (end > text && (*end == '-' || *end == '?' || *end == '!' || *end == '*'))
        end = vmg_name_end(end + 1);
    return end;
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ')
        text++;
    return text;
}

/* Languages differ in their other escapes, so one of those marks the text as cut. */
static const char *read_escape(const char *at, vmg_text *text) {
    long long byte;
    if (*at == 'x' && at[1] && at[2] &&
        vmg_parse_integer((char[]){'0', 'x', at[1], at[2], 0}, &byte) && byte) {
        vmg_print(text, "%c", (char)byte);
        return at + 3;
    }
    bool is_itself = *at == '\\' || *at == '"' || *at == '\'';
    char meant = *at == 'n' ? '\n' : *at == 't' ? '\t' : *at == 'r' ? '\r' : is_itself ? *at : 0;
    vmg_append(text, &meant, meant != 0);
    text->cut |= !meant;
    return at + 1;
}

/* What follows the closing quote, or null if there is none. */
static const char *read_quoted(const char *at, vmg_text *text) {
    char quote = *at++;
    while (*at && *at != quote) {
        if (*at == '\\' && at[1])
            at = read_escape(at + 1, text);
        else
            vmg_append(text, at++, 1);
    }
    return *at ? at + 1 : NULL;
}

/* The bracket that closes one just before `at`, or null. */
static const char *closing_bracket(const char *at) {
    char none[1];
    for (unsigned depth = 0; at && *at && (*at != ']' || depth);) {
        depth += (*at == '[') - (*at == ']');
        vmg_text ignored = VMG_TEXT(none);
        at = *at == '"' || *at == '\'' ? read_quoted(at, &ignored) : at + 1;
    }
    return at && *at ? at : NULL;
}

/* What follows the step, or null if there is no step at `at`. */
static const char *read_step(const char *at, path_step *step) {
    vmg_text text = VMG_TEXT(step->text);
    if (*at == '.') {
        step->form = BY_NAME;
        vmg_append(&text, at + 1, (size_t)(name_end(at + 1) - at - 1));
        return text.length ? name_end(at + 1) : NULL;
    }
    const char *end = *at == '[' ? closing_bracket(at + 1) : NULL;
    if (!end || (at = skip_spaces(at + 1)) == end)
        return NULL;
    if ((*at == '"' || *at == '\'') && skip_spaces(read_quoted(at, &text)) == end) {
        step->form = text.cut ? BY_UNCLEAR_TEXT : BY_TEXT;
        return end + 1;
    }
    const char *last = end;
    while (last[-1] == ' ')
        last--;
    text = VMG_TEXT(step->text);
    vmg_append(&text, at, (size_t)(last - at));
    step->form = vmg_parse_integer(step->text, &step->number) ? BY_NUMBER_IN_BRACKETS : BY_KEY;
    if (step->form == BY_NUMBER_IN_BRACKETS) {
        text = VMG_TEXT(step->text);
        vmg_print(&text, "%lld", step->number);
    }
    return end + 1;
}

size_t vmg_path_root(const char *path) {
    path_step step;
    const char *at = name_end(path);
    size_t length = (size_t)(at - path);
    while (at && *at)
        at = read_step(at, &step);
    return at && !(*path >= '0' && *path <= '9') ? length : 0;
}

/* Where all numbers are floats, 2 means 2.0. */
static bool key_prints_as(vmg_session *s, const vmg_child *child, const path_step *step) {
    char shown[sizeof s->request->name + 4];
    vmg_text text = vmg_text_over(shown, vmg_length(step->text) + 4);
    vmg_print_slot(s, &text, &child->key);
    const char *rest = text.cut ? NULL : vmg_after(shown, step->text);
    return rest && (!*rest || (step->form == BY_NUMBER_IN_BRACKETS &&
                               s->described->first[VMG_ITEM_OBJECT] && vmg_same(rest, ".0")));
}

/* A name that fills its slot may have been cut, and could be another's. */
static bool is_named(const vmg_child *child, const char *name) {
    return vmg_same(child->value.name, name) && vmg_length(name) < MAX_PATH_NAME;
}

static bool step_leads_to(vmg_session *s, const path_step *step, const vmg_child *child) {
    switch (child->kind) {
    case VMG_CHILD_FIELD:
        return step->form == BY_NAME && is_named(child, step->text);
    case VMG_CHILD_ELEMENT:
        return step->form == BY_NUMBER_IN_BRACKETS && child->index == step->number;
    case VMG_CHILD_TEXT_KEY:
        return (step->form == BY_TEXT ||
                (step->form == BY_NAME && child->flags & VMG_CHILD_IS_MEMBER)) &&
               is_named(child, step->text);
    default:
        if (step->form == BY_NAME)
            return child->flags & VMG_CHILD_IS_MEMBER && is_named(child, step->text);
        return step->form != BY_TEXT && key_prints_as(s, child, step);
    }
}

static bool has_kinds_of_text(const vmg_session *s) {
    unsigned count = 0;
    for (const item *kind = s->described->first[VMG_ITEM_OBJECT]; kind; kind = vmg_next_item(kind))
        count += vmg_member_of(kind, VMG_ITEM_ROWS, VMG_ROWS_ARE_TEXT) != NULL;
    return count > 1;
}

/* A string, a symbol and a keyword may all be keys of one table, and be spelt alike. */
static void note_namesake(vmg_session *s, const path_step *step, vmg_children *rest,
                          vmg_child *child) {
    vmg_word address;
    const char *kind = vmg_object_kind(s, &child->key, &address);
    s->found.quiet++;
    while (vmg_next_child(s, rest, child))
        if (child->kind != VMG_CHILD_FIELD && step_leads_to(s, step, child) &&
            !vmg_same(vmg_object_kind(s, &child->key, &address), kind))
            vmg_note(s, "that is for the %s \"%s\", and a key of another kind is spelt the same",
                     kind, step->text);
    s->found.quiet--;
}

/* `length` becomes the number of elements, if they are all there is and count from 0; else -1. */
static bool find_child(vmg_session *s, const vmg_slot *parent, const path_step *step,
                       vmg_slot *found, long long *length) {
    vmg_child child;
    bool has_internal = false;
    vmg_word problems = s->found.problems_seen + s->found.failed_reads;
    vmg_word notes = s->found.notes_seen;
    *length = 0;
    for (vmg_children each = {.parent = parent}; vmg_next_child(s, &each, &child);) {
        bool is_internal = child.flags & VMG_CHILD_IS_INTERNAL;
        if (child.kind != VMG_CHILD_FIELD && !is_internal)
            *length = child.kind == VMG_CHILD_ELEMENT && child.index == *length ? *length + 1 : -1;
        if ((is_internal && has_internal) || !step_leads_to(s, step, &child))
            continue;
        *found = child.value;
        if (!is_internal && step->form != BY_NUMBER_IN_BRACKETS && child.kind != VMG_CHILD_FIELD &&
            has_kinds_of_text(s))
            note_namesake(s, step, &each, &child);
        if (!is_internal)
            return true;
        has_internal = true;
        notes = s->found.notes_seen;
    }
    bool is_whole = problems == s->found.problems_seen + s->found.failed_reads;
    *length = is_whole ? *length : -1;
    /* What was noted of later children has no bearing on the one that was found. */
    s->found.notes_seen = has_internal && is_whole ? notes : s->found.notes_seen;
    return has_internal && is_whole;
}

static bool follow_step(vmg_session *s, path_step *step, vmg_slot *slot) {
    const vmg_slot parent = *slot;
    long long length;
    if (find_child(s, &parent, step, slot, &length))
        return true;
    bool found = step->form == BY_NUMBER_IN_BRACKETS && step->number < 0 && length > 0 &&
                 (step->number += length) >= 0 && find_child(s, &parent, step, slot, &length);
    if (!found)
        *slot = parent;
    return found;
}

static bool refuse_step(vmg_session *s, const char *path, const char *at, const char *end,
                        const path_step *step, const vmg_slot *parent) {
    char shown[80];
    vmg_text text = VMG_TEXT(shown);
    vmg_print_slot(s, &text, parent);
    if (end - at > MAX_PATH_NAME)
        return vmg_refuse(s, "A name or a key in a path may have at most %d bytes.",
                          MAX_PATH_NAME - 1);
    bool is_bare_key = step->form == BY_KEY;
    return vmg_refuse(s, "%.*s has no %.*s%s. It is %s%s", (int)(at - path), path, (int)(end - at),
                      at, vmg_met_damage(s) ? " that can be read" : "", shown,
                      is_bare_key
                          ? "\nA key is typed as it prints: no variable or expression is evaluated."
                          : "");
}

bool vmg_follow_path(vmg_session *s, const char *path, size_t from, vmg_slot *slot) {
    path_step step;
    for (const char *at = path + from, *end; *at; at = end) {
        end = read_step(at, &step);
        if (!end)
            return vmg_refuse(s, "\"%s\" is not a step of a path.", at);
        if (step.form == BY_UNCLEAR_TEXT)
            return vmg_refuse(
                s,
                "A path knows only the escapes \\n, \\t, \\r, \\\\, quotes, and \\x01 to \\xff.");
        if (!follow_step(s, &step, slot))
            return refuse_step(s, path, at, end, &step, slot);
        vmg_text name = VMG_TEXT(slot->name);
        vmg_append(&name, path, (size_t)(end - path));
        vmg_mark_cut(&name);
    }
    return true;
}

bool vmg_find_global(vmg_session *s, const vmg_frame *frame, const vmg_slot *own_globals,
                     const char *name, vmg_slot *slot) {
    vmg_slot scope;
    vmg_child child;
    vmg_word problems = s->found.problems_seen + s->found.failed_reads;
    for (unsigned level = 0; vmg_globals_at(s, frame, level, &scope); level++) {
        for (vmg_children each = {.parent = own_globals && !level ? own_globals : &scope};
             vmg_next_child(s, &each, &child);) {
            if (vmg_is_global(&child) && is_named(&child, name)) {
                *slot = child.value;
                return true;
            }
        }
        /* It may be in what could not be read, and would hide any that is found later. */
        if (problems != s->found.problems_seen + s->found.failed_reads)
            break;
    }
    return false;
}

void vmg_print_step(vmg_session *s, vmg_text *text, const vmg_child *child) {
    const char *name = child->value.name;
    bool is_member = child->flags & VMG_CHILD_IS_MEMBER && vmg_is_plain_name(name);
    if (child->kind == VMG_CHILD_FIELD || (child->kind == VMG_CHILD_TEXT_KEY && is_member)) {
        vmg_print(text, ".%s", name);
    } else if (child->kind == VMG_CHILD_ELEMENT) {
        vmg_print(text, "[%lld]", child->index);
    } else if (child->kind == VMG_CHILD_TEXT_KEY) {
        vmg_add(text, "[\"");
        for (; *name; name++)
            vmg_print_quoted_byte(text, (unsigned char)*name);
        vmg_add(text, "\"]");
    } else {
        vmg_add(text, "[");
        vmg_print_slot(s, text, &child->key);
        vmg_add(text, "]");
    }
    vmg_mark_cut(text);
}
