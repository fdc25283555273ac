/* The checked reader: its first failure is reported, and sticks. */
#include "target/session.h"

static __attribute__((cold, noinline)) bool fail(vmg_reader *reader, vmg_word address) {
    if (reader->failed)
        return false;
    reader->failed = true;
    reader->failed_at = address;
    return reader->what && vmg_unreadable(reader->session, address, reader->what);
}

inline vmg_word vmg_get_unsigned(vmg_reader *reader, vmg_word address, unsigned size) {
    vmg_word value;
    if (!reader->failed && vmg_read_unsigned(reader->session, address, size, &value))
        return value;
    return fail(reader, address);
}

inline vmg_word vmg_get_word(vmg_reader *reader, vmg_word address) {
    return vmg_get_unsigned(reader, address, vmg_word_size(reader->session));
}

inline long long vmg_get_signed(vmg_reader *reader, vmg_word address, unsigned size) {
    return vmg_sign_extend(vmg_get_unsigned(reader, address, size), size);
}

bool vmg_get_words(vmg_reader *reader, vmg_word address, vmg_word *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = vmg_get_word(reader, address + i * vmg_word_size(reader->session));
    return !reader->failed;
}

bool vmg_get_bytes(vmg_reader *reader, vmg_word address, void *buffer, size_t size) {
    if (!reader->failed && vmg_read(reader->session, address, buffer, size))
        return true;
    __builtin_memset(buffer, 0, size);
    return fail(reader, address);
}

bool vmg_get_string(vmg_reader *reader, vmg_word address, vmg_text *text) {
    size_t before = text->length;
    if (reader->failed || !vmg_read_string(reader->session, address, text))
        return fail(reader, address + (text->length - before));
    vmg_mark_cut(text);
    return true;
}

void vmg_read_name(vmg_session *s, vmg_word address, char *buffer, size_t size) {
    vmg_text text = vmg_text_over(buffer, size);
    vmg_reader reader = vmg_reading(s, "a name");
    if (address)
        vmg_get_string(&reader, address, &text);
}
