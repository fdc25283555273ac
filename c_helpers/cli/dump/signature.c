/* A name for a kind of crash, so that many cores can be grouped. No address, line or value is in
 * it.
 *
 * Users store signatures, so what is hashed must never change: the JSON text
 * [signal, [C functions], [procedures]], with ", " between items and only ASCII in it. */
#define _GNU_SOURCE
#include <ctype.h>
#include <sha2.h>
#include <signal.h>

#include "cli/dump/dump.h"

enum { C_NAMES = 3, PROCEDURES = 5, C_DEPTH = 16, NAME_SIZE = 512 };

/* Without repeats, so that the depth of a recursion does not matter. */
typedef struct distinct_names {
    size_t most;
    size_t count;
    char names[PROCEDURES][NAME_SIZE];
} distinct_names;

static void add_name(distinct_names *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (vmg_same(list->names[i], name))
            return;
    if (*name && list->count < list->most)
        vmg_copy(list->names[list->count++], NAME_SIZE, name);
}

const char *vmg_signal_name(int number) {
    static char name[16];
    vmg_text text = VMG_TEXT(name);
    const char *short_name = number == SIGIO      ? "IO"
                             : number == SIGRTMIN ? "RTMIN"
                             : number == SIGRTMAX ? "RTMAX"
                                                  : sigabbrev_np(number);
    if (!number || !short_name)
        return NULL;
    vmg_print(&text, "SIG%s", short_name);
    return name;
}

/* "f(int) const" becomes "f". */
static void drop_parameters(char *name) {
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth) {
            *at = '\0';
            return;
        }
    }
}

/* GDB 13 takes a symbol that has no capitals for Ada's: f.part.0 is f.part, and a__b.cold
 * a.b[cold]. */
static void spell_as_ada(char *name) {
    char spelt[NAME_SIZE];
    vmg_text text = VMG_TEXT(spelt);
    char *suffix = strrchr(name, '.');
    size_t length = strlen(name);
    if (!islower((unsigned char)*name) ||
        strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.") < length || strstr(name, "___"))
        return;
    bool is_word = suffix && suffix[1] && !strpbrk(suffix + 1, "0123456789_");
    length = is_word ? (size_t)(suffix - name) : length;
    size_t digits = length;
    while (isdigit((unsigned char)name[digits - 1]))
        digits--;
    if (digits < length && (name[digits - 1] == '.' || vmg_after(name + digits - 2, "__")))
        length = digits - (name[digits - 1] == '.' ? 1 : 2);
    for (size_t i = 0; i < length; i++) {
        bool is_separator = i + 2 < length && vmg_after(name + i, "__");
        vmg_append(&text, is_separator ? "." : name + i, 1);
        i += is_separator;
    }
    if (is_word)
        vmg_print(&text, "[%s]", suffix + 1);
    vmg_copy(name, NAME_SIZE, spelt);
}

/* Outside libc, whose inner names vary with its version. They are spelt as GDB 13 spells a frame's.
 */
static void add_c_functions(const view *v, distinct_names *list) {
    const vmg_native_frame *frame;
    for (unsigned level = 0, depth = 0;
         depth < C_DEPTH && (frame = vmg_c_frame(v->stacks, 0, level)); level++, depth++) {
        const c_site *site = vmg_c_site(v->names, vmg_address_in_call(frame));
        const char *library = site->module ? lbasename(site->module->path) : "";
        char name[NAME_SIZE];
        depth += site->inlined_calls;
        COPY(name, site->outer.function);
        (site->has_debug_info ? drop_parameters : spell_as_ada)(name);
        if (vmg_is_kernels_frame(v->stacks, frame))
            list->count = 0; /* what a handler did next is not what went wrong */
        else if (depth < C_DEPTH && !vmg_after(library, "libc.") &&
                 !vmg_after(library, "libpthread"))
            add_name(list, name);
        if (vmg_same(name, "main"))
            return;
    }
}

/* Of the frames that a backtrace shows by default. */
static void add_procedures(vmg_session *s, distinct_names *list) {
    const stack *calls = vmg_stack_with_role(s, VMG_CALLS);
    fold_plan plan = {.total = 0};
    visited seen;
    walk w;
    for (vmg_start_walk(s, &w, calls, &seen); vmg_walk_next(s, &w);)
        vmg_plan_frame(&plan, &w.frame);
    vmg_finish_plan(&plan);
    vmg_start_walk(s, &w, calls, &seen);
    for (vmg_word index = 0, resume = 0; list->count < list->most && vmg_walk_next(s, &w);
         index++) {
        if (index >= resume)
            resume = index + vmg_hidden_from(&plan, index).count;
        if (index >= resume && w.frame.kind != VMG_TRANSITION)
            add_name(list, vmg_site_of(s, &w.frame)->site.procedure);
    }
}

static void add_json_text(vmg_text *json, const char *text) {
    static const char controls[] = "\b\f\n\r\t";
    vmg_add(json, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        const char *control = strchr(controls, *text);
        if (control)
            vmg_print(json, "\\%c", "bfnrt"[control - controls]);
        text += control ? 1 : vmg_escape_for_json(json, text, (size_t)(end - text));
    }
    vmg_add(json, "\"");
}

static void add_json_list(vmg_text *json, const distinct_names *list) {
    vmg_add(json, ", [");
    for (size_t i = 0; i < list->count; i++) {
        vmg_add(json, i ? ", " : "");
        add_json_text(json, list->names[i]);
    }
    vmg_add(json, "]");
}

void vmg_find_signature(const view *v, vmg_session *s, char signature[SIGNATURE_SIZE]) {
    distinct_names functions = {.most = C_NAMES};
    distinct_names procedures = {.most = PROCEDURES};
    if (!v->is_muted)
        add_c_functions(v, &functions);
    else /* naming is slow, but a report that lists no C frames still needs their pages */
        vmg_c_frame(v->stacks, 0, C_DEPTH - 1);
    for (unsigned index = 0; vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index); index++) {
        if (vmg_open_runtime(s, index) && vmg_require_decoder(s) &&
            vmg_select_requested_engine(s, true) && !vmg_selection(s)->is_idle)
            add_procedures(s, &procedures);
        s->refused = false;
    }
    char buffer[(C_NAMES + PROCEDURES) * 6 * NAME_SIZE + 64];
    char digest[SHA256_DIGEST_STRING_LENGTH];
    vmg_text json = VMG_TEXT(buffer);
    const char *signal_name = vmg_signal_name(v->program->signal.number);
    vmg_print(&json, signal_name ? "[\"%s\"" : "[null", signal_name);
    add_json_list(&json, &functions);
    add_json_list(&json, &procedures);
    vmg_add(&json, "]");
    SHA256Data((const uint8_t *)buffer, json.length, digest);
    memcpy(signature, digest, SIGNATURE_SIZE - 1);
    signature[SIGNATURE_SIZE - 1] = '\0';
}
