/* How one event looks, in `vm trace`, in the stream and at a stop. */
#include "listings/recorded.h"

enum { DEEPEST_INDENT = 30 };

/* Addresses outside the zones differ from run to run, and are left out unless asked for. */
static void print_position(vmg_session *s, vmg_text *text, const char *before, vmg_word address) {
    vmg_segment segment;
    if (!vmg_wants(s, VMG_RAW_ADDRESSES) && !vmg_segment_at(s, NULL, address, &segment))
        return;
    vmg_add(text, before);
    vmg_print_address(s, text, address);
}

static void print_code(vmg_session *s, vmg_text *text, const char *before, vmg_word address) {
    if (!address)
        return;
    vmg_add(text, before);
    vmg_print_label(s, text, address);
}

/* What a recorded word points to may have changed since, so it is not followed. */
static void print_recorded(vmg_session *s, vmg_text *text, unsigned type, unsigned size,
                           vmg_word word) {
    vmg_segment segment;
    vmg_slot slot = {.type = type, .word = word, .where = {.size = size}};
    if (type != VMG_TYPE_VALUE && type != VMG_TYPE_STRING && type < VMG_TYPE_DECODED)
        vmg_print_slot(s, text, &slot);
    else if (type == VMG_TYPE_VALUE && vmg_print_shallowly(s, text, word))
        return;
    else if (vmg_segment_at(s, NULL, word, &segment))
        vmg_print_in_segment(s, text, &segment, word);
    else
        vmg_print(text, "0x%llx", word);
}

static void print_details(vmg_session *s, vmg_text *text, const traced_event *traced) {
    static const char *const choice_kinds[] = {"", " (temp)", " (det-temp)", " (catch)",
                                               " (foreign)"};
    const vmg_event *e = &traced->event;
    switch (e->kind) {
    case VMG_EVENT_CALL:
    case VMG_EVENT_TAIL_CALL:
        print_code(s, text, " from ", e->a);
        break;
    case VMG_EVENT_CHOICE:
        print_position(s, text, " at ", e->a);
        print_code(s, text, ", retry at ", e->b);
        vmg_add(text, e->c < LENGTH(choice_kinds) ? choice_kinds[e->c] : " (of an unknown kind)");
        break;
    case VMG_EVENT_REDO:
        print_position(s, text, " at ", e->a);
        print_code(s, text, ", then ", e->b);
        vmg_add(text, e->b ? "" : ", its last");
        break;
    case VMG_EVENT_CUT:
        print_position(s, text, e->b ? " of " : " to ", e->a);
        vmg_add(text, e->b ? " (soft)" : "");
        break;
    case VMG_EVENT_GOTO:
        print_code(s, text, " to ", e->a);
        break;
    case VMG_EVENT_POP:
    case VMG_EVENT_PUSH:
    case VMG_EVENT_HEAP:
        print_position(s, text, " at ", e->a);
        if (e->kind != VMG_EVENT_POP)
            vmg_print(text, ", %llu word%s", (vmg_word)e->b, e->b == 1 ? "" : "s");
        for (unsigned i = 0; e->kind == VMG_EVENT_HEAP && i < 2 && i < e->b; i++) {
            vmg_add(text, i ? ", " : ": ");
            print_recorded(s, text, VMG_TYPE_VALUE, s->word_size, i ? e->d : e->c);
        }
        break;
    case VMG_EVENT_LOG:
        vmg_print(text, " %s", traced->extra.text);
        break;
    case VMG_EVENT_WATCH:
        vmg_add(text, " ");
        vmg_print_address(s, text, e->a);
        for (unsigned i = 0; i < 2; i++) {
            vmg_add(text, i ? " to " : " changed from ");
            print_recorded(s, text, (unsigned)(e->d >> 8), (unsigned)(e->d & 15), i ? e->c : e->b);
        }
        break;
    default:
        break;
    }
}

static void list_snapshot(vmg_session *s, const vmg_event_extra *extra) {
    vmg_slot slot;
    vmg_begin_list(s, "registers");
    for (unsigned i = 0;
         i < VMG_SNAPSHOT_REGISTERS && extra->known >> i && vmg_register_at(s, i, true, &slot);
         i++) {
        char value[400];
        vmg_text text = VMG_TEXT(value);
        if (!(extra->known >> i & 1) || slot.role == VMG_HIDDEN)
            continue;
        print_recorded(s, &text, slot.type, slot.where.size, extra->registers[i]);
        if (vmg_json(s)) {
            vmg_json_open(s, NULL, "{");
            vmg_json_string(s, "name", slot.name);
            vmg_json_string(s, "value", value);
            vmg_json_word(s, "word", extra->registers[i]);
            vmg_json_close(s, "}");
        } else {
            vmg_pad_to(s, s->output->column ? s->output->column + 3 : 20);
            vmg_say(s, "%s = %s", slot.name, value);
        }
    }
    vmg_end_list(s);
    if (!vmg_json(s) && s->output->column)
        vmg_end_line(s);
}

static void json_event(vmg_session *s, const traced_event *traced, const char *name,
                       const char *details) {
    const vmg_event *e = &traced->event;
    bool sound = e->kind < VMG_EVENT_KINDS;
    bool at_code = sound && (CALL_EVENTS | VMG_EVENT_BIT(GOTO)) >> e->kind & 1;
    bool has_alternative = e->kind == VMG_EVENT_CHOICE || e->kind == VMG_EVENT_REDO;
    vmg_json_count(s, "sequence", traced->sequence);
    vmg_json_string(s, "event", name);
    vmg_json_string(s, "procedure", vmg_label_at(s, e->procedure)->site.procedure);
    vmg_json_optional(s, "call", sound, (long long)e->call);
    vmg_json_number(s, "depth", traced->depth);
    vmg_json_count(s, "recording", s->output->recording);
    vmg_json_string(s, "text", *details ? details + 1 : NULL);
    vmg_json_string(s, "label", at_code ? vmg_label_at(s, e->a)->name : NULL);
    vmg_json_string(s, "alternative", has_alternative ? vmg_label_at(s, e->b)->name : NULL);
    vmg_json_bool(s, "last", e->kind == VMG_EVENT_REDO && !e->b);
    vmg_json_bool(s, "soft", e->kind == VMG_EVENT_CUT && e->b);
    vmg_json_position(s, at_code ? 0 : e->a);
    vmg_json_optional(s, "time", traced->extra.time != 0, (long long)traced->extra.time);
}

void vmg_list_event(vmg_session *s, const traced_event *traced, bool with_extras) {
    const vmg_event *e = &traced->event;
    const char *name = e->kind < VMG_EVENT_KINDS ? vmg_event_names[e->kind] : "torn";
    char details[1024];
    vmg_text text = VMG_TEXT(details);
    print_details(s, &text, traced);
    vmg_mark_cut(&text);
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        json_event(s, traced, name, details);
        list_snapshot(s, &traced->extra);
        vmg_json_close(s, "}");
        return;
    }
    if (e->kind >= VMG_EVENT_KINDS) {
        vmg_line(s, "%7llu         ?  <torn: being written at the stop, or damaged>",
                 traced->sequence);
        return;
    }
    long long depth = traced->depth < 0 ? 0 : traced->depth;
    vmg_say(s, "%7llu %9llu  ", traced->sequence, (vmg_word)e->call);
    vmg_pad_to(s, s->output->column + (size_t)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT));
    if (depth > DEEPEST_INDENT)
        vmg_say(s, "(%lld) ", depth);
    vmg_say(s, e->procedure ? "%s " : "%s", name);
    if (e->procedure)
        vmg_show_styled(s, VMG_STYLE_FUNCTION, vmg_procedure_name(s, e->procedure));
    vmg_show(s, details);
    if (with_extras && traced->extra.time)
        vmg_say(s, "  [%llu.%09llu s]", (vmg_word)traced->extra.time / 1000000000,
                (vmg_word)traced->extra.time % 1000000000);
    vmg_end_line(s);
    if (with_extras)
        list_snapshot(s, &traced->extra);
}
