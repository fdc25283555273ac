/* JSON: its syntax, and the objects that several listings share. */
#include "listings/listings.h"

static void begin_value(vmg_session *s, const char *key) {
    vmg_put(s, s->needs_comma ? ", " : "");
    s->needs_comma = true;
    if (key) {
        vmg_put(s, "\"");
        vmg_put(s, key);
        vmg_put(s, "\": ");
    }
}

void vmg_json_open(vmg_session *s, const char *key, const char *bracket) {
    begin_value(s, key);
    vmg_put(s, bracket);
    s->needs_comma = false;
}

void vmg_json_close(vmg_session *s, const char *bracket) {
    vmg_put(s, bracket);
    s->needs_comma = true;
}

static void json_literal(vmg_session *s, const char *key, const char *literal) {
    begin_value(s, key);
    vmg_put(s, literal);
}

void vmg_json_text(vmg_session *s, const char *key, const char *text, size_t length) {
    json_literal(s, key, "\"");
    vmg_put_text(s, text, length);
    vmg_put(s, "\"");
}

void vmg_json_string(vmg_session *s, const char *key, const char *text) {
    if (text && *text)
        vmg_json_text(s, key, text, vmg_length(text));
    else
        json_literal(s, key, "null");
}

void vmg_json_word(vmg_session *s, const char *key, vmg_word word) {
    json_literal(s, key, "\"");
    vmg_say(s, "0x%llx", word);
    vmg_put(s, "\"");
}

void vmg_json_address(vmg_session *s, const char *key, vmg_word address) {
    if (address)
        vmg_json_word(s, key, address);
    else
        json_literal(s, key, "null");
}

void vmg_json_number(vmg_session *s, const char *key, long long number) {
    begin_value(s, key);
    vmg_say(s, "%lld", number);
}

void vmg_json_count(vmg_session *s, const char *key, vmg_word count) {
    begin_value(s, key);
    vmg_say(s, "%llu", count);
}

void vmg_json_optional(vmg_session *s, const char *key, bool known, long long number) {
    if (known)
        vmg_json_number(s, key, number);
    else
        json_literal(s, key, "null");
}

void vmg_json_bool(vmg_session *s, const char *key, bool truth) {
    json_literal(s, key, truth ? "true" : "false");
}

void vmg_json_position(vmg_session *s, vmg_word address) {
    vmg_segment segment = {.zone = NULL};
    bool in_zone = address && vmg_segment_at(s, NULL, address, &segment);
    vmg_json_address(s, "address", address);
    vmg_json_string(s, "zone", segment.zone);
    vmg_json_optional(s, "segment", in_zone, segment.number);
    vmg_json_optional(s, "offset", in_zone, vmg_word_offset(s, &segment, address));
}

void vmg_json_slot(vmg_session *s, const vmg_slot *slot) {
    static const char *const types[] = {"raw",    "integer", "unsigned", "float",
                                        "string", "code",    "value"};
    static const char *const roles[VMG_ROLES_] = {"variable", "argument", "saved",      "link",
                                                  "return",   "pc",       "alternative"};
    char place_name[160];
    vmg_text place_text = VMG_TEXT(place_name);
    vmg_text value = vmg_value_text(s);
    vmg_print_slot(s, &value, slot);
    vmg_print_place(s, &place_text, slot);
    vmg_json_string(s, "name", slot->name);
    vmg_json_text(s, "value", value.data, value.length);
    if (slot->missing)
        vmg_json_string(s, "word", NULL);
    else
        vmg_json_word(s, "word", slot->word);
    vmg_json_string(s, "type",
                    slot->type < LENGTH(types)      ? types[slot->type]
                    : slot->type < VMG_TYPE_DECODED ? "pointer"
                                                    : "value");
    vmg_json_string(s, "role",
                    slot->role < VMG_ROLES_ && roles[slot->role] ? roles[slot->role] : "saved");
    vmg_json_string(s, "place", place_name);
    vmg_json_address(s, "address", slot->where.storage == VMG_IN_MEMORY ? slot->where.at : 0);
    vmg_json_number(s, "size", slot->where.size + slot->where_high.size);
    vmg_json_bool(s, "guess", slot->flags & VMG_SLOT_IS_GUESS);
    vmg_json_bool(s, "reference", slot->flags & VMG_SLOT_IS_REFERENCE);
    vmg_json_bool(s, "receiver", slot->flags & VMG_SLOT_IS_RECEIVER);
}

void vmg_json_frame(vmg_session *s, const vmg_frame *frame, const named_site *named, unsigned role,
                    vmg_word index) {
    const vmg_site *site = &named->site;
    vmg_json_count(s, "index", index);
    vmg_json_string(
        s, "kind",
        vmg_frame_kind_names[frame->kind <= VMG_TRANSITION ? frame->kind : VMG_TRANSITION]);
    vmg_json_string(s, "procedure", site->procedure);
    vmg_json_string(s, "file", site->file);
    vmg_json_optional(s, "line", site->line != 0, site->line);
    vmg_json_string(s, "detail", site->detail);
    vmg_json_string(s, "source", named->source);
    vmg_json_position(s, frame->address);
    vmg_json_optional(s, "words", frame->high > frame->low,
                      (long long)((frame->high - frame->low) / s->word_size));
    vmg_json_address(s, "pc", frame->pc);
    vmg_json_string(s, role == VMG_CHOICES ? "alternative" : "label",
                    frame->layout == NATIVE_LAYOUT ? NULL : vmg_label_at(s, frame->pc)->name);
    vmg_json_string(s, "layout", frame->name);
    vmg_json_string(s, "note", frame->note);
    vmg_json_bool(s, "guess", frame->flags & VMG_FRAME_IS_GUESS);
    vmg_json_bool(s, "partial", frame->flags & VMG_FRAME_IS_PARTIAL);
    vmg_json_address(s, "identity", frame->identity);
    vmg_json_address(s, "anchor", frame->anchor);
    vmg_json_bool(s, "on_c_stack", frame->flags & VMG_FRAME_ON_C_STACK);
}

void vmg_json_segment(vmg_session *s, const zone *area, const vmg_segment *segment,
                      const usage *u) {
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "zone", segment->zone);
    vmg_json_number(s, "segment", segment->number);
    vmg_json_address(s, "start", segment->start);
    vmg_json_address(s, "end", segment->end);
    vmg_json_address(s, "origin", segment->origin);
    vmg_json_address(s, "guard", u->guard);
    vmg_json_count(s, "size", u->size);
    vmg_json_optional(s, "used", u->used_is_known, (long long)u->used);
    vmg_json_bool(s, "overflowed", u->overflowed);
    vmg_json_string(s, "grows", area->grows_down ? "down" : "up");
    vmg_json_close(s, "}");
}

void vmg_json_engine(vmg_session *s) {
    const vmg_engine *engine = &s->selected.engine;
    vmg_word thread;
    bool has_thread = vmg_thread_number(s, &thread);
    vmg_json_number(s, "index", s->selected.number);
    vmg_json_string(s, "kind", engine->is_suspended ? "context" : "engine");
    vmg_json_string(s, "name", engine->name);
    vmg_json_string(s, "state", engine->state);
    vmg_json_address(s, "address", engine->address);
    vmg_json_address(s, "context", engine->context);
    vmg_json_optional(s, "thread", has_thread, (long long)thread);
}
