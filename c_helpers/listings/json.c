/* JSON's syntax. */
#include "listings/listings.h"

static void begin_value(vmg_session *s, const char *key) {
    vmg_put(s, s->output->needs_comma ? ", " : "");
    s->output->needs_comma = true;
    if (key) {
        vmg_put(s, "\"");
        vmg_put(s, key);
        vmg_put(s, "\": ");
    }
}

void vmg_json_open(vmg_session *s, const char *key, const char *bracket) {
    begin_value(s, key);
    vmg_put(s, bracket);
    s->output->needs_comma = false;
}

void vmg_json_close(vmg_session *s, const char *bracket) {
    vmg_put(s, bracket);
    s->output->needs_comma = true;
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
