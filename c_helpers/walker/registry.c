/* Finds the records that a process publishes. */
#include "walker/session.h"

enum { HEADER_SIZE = offsetof(vmg_record, self) };
#define MAX_REGISTRY_BYTES (1ULL << 30)

static const unsigned char magic[] = {VMG_MAGIC_BYTES};

static bool is_magic(const unsigned char *bytes) {
    for (size_t i = 0; i < sizeof magic; i++)
        if (bytes[i] != magic[i])
            return false;
    return true;
}

static void add_record(vmg_session *s, vmg_word address) {
    unsigned char bytes[HEADER_SIZE + 3 * 8];
    if (s->record_count == MAX_RECORDS || !vmg_read(s, address, bytes, HEADER_SIZE))
        return;
    record *entry = &s->records[s->record_count];
    *entry = (record){.address = address,
                      .kind = bytes[offsetof(vmg_record, kind)],
                      .word_size = bytes[offsetof(vmg_record, word_size)],
                      .big_endian = bytes[offsetof(vmg_record, byte_order)] == 1};
    unsigned size = entry->word_size;
    vmg_set_format(s, 8, entry->big_endian);
    if ((size != 4 && size != 8) ||
        vmg_unpack(s, bytes + offsetof(vmg_record, byte_order), 2) != VMG_BYTE_ORDER_MARK ||
        !vmg_read(s, address + HEADER_SIZE, bytes + HEADER_SIZE, 3 * (size_t)size))
        return;
    entry->version = (unsigned)vmg_unpack(s, bytes + offsetof(vmg_record, version), 2);
    copy_bytes(entry->name, bytes + offsetof(vmg_record, name), sizeof entry->name - 1);
    entry->relocated = vmg_unpack(s, bytes + HEADER_SIZE, size) == address;
    entry->payload = vmg_unpack(s, bytes + HEADER_SIZE + size, size);
    entry->count = vmg_unpack(s, bytes + HEADER_SIZE + 2 * (size_t)size, size);
    s->record_count++;
}

/* `exact` memory is the registry itself. Elsewhere, the same bytes may be a mere copy. */
static void scan(vmg_session *s, vmg_word start, vmg_word end, bool exact) {
    unsigned char bytes[512];
    start = (start + 7) & ~7ULL;
    while (start < end && end - start >= 8 && !s->aborted) {
        size_t size = sizeof bytes - (size_t)(start % sizeof bytes);
        size = end - start < size ? (size_t)(end - start) & ~(size_t)7 : size;
        bool readable = vmg_read(s, start, bytes, size);
        if (!readable && exact)
            vmg_unreadable(s, start, "the registry");
        if (!readable)
            return;
        for (size_t i = 0; i < size; i += 8) {
            if (!is_magic(bytes + i))
                continue;
            unsigned before = s->record_count;
            add_record(s, start + i);
            if (s->record_count > before && !exact && !s->records[before].relocated)
                s->record_count--;
        }
        start += size;
    }
}

void vmg_find_records(vmg_session *s) {
    vmg_answer range;
    for (vmg_word i = 0; vmg_ask(s, VMG_ASK_REGISTRY, i, 0, NULL, &range); i++)
        if (range.number[1] - range.number[0] <= MAX_REGISTRY_BYTES)
            scan(s, range.number[0], range.number[1], range.number[2] != 0);
}

const record *vmg_record_of(const vmg_session *s, unsigned kind, const char *name, unsigned index) {
    for (const record *entry = s->records; entry < s->records + s->record_count; entry++)
        if (entry->kind == kind && (!name || vmg_same(entry->name, name)) && index-- == 0)
            return entry;
    return NULL;
}

bool vmg_open_record(vmg_session *s, const record *entry) {
    if (entry->version != VMG_FORMAT_VERSION)
        return vmg_refuse(
            s, "The descriptor of %s has format version %u, and this vmglass reads version %u.",
            entry->name, entry->version, VMG_FORMAT_VERSION);
    if (!entry->relocated)
        return vmg_refuse(s,
                          "The descriptor of %s is not registered: the dynamic loader has not "
                          "relocated it yet, or it is damaged.",
                          entry->name);
    vmg_set_format(s, entry->word_size, entry->big_endian);
    return true;
}
