/* Finds the records that a process publishes. */
#include "description/description.h"

enum { HEADER_SIZE = offsetof(vmg_record, self) };
#define MAX_REGISTRY_BYTES (1ULL << 30)

static const unsigned char magic[] = {VMG_MAGIC_BYTES};

static bool is_magic(const unsigned char *bytes) {
    for (size_t i = 0; i < sizeof magic; i++)
        if (bytes[i] != magic[i])
            return false;
    return true;
}

/* Outside the registry itself, the same bytes may be a mere copy. */
static void add_record(vmg_session *s, vmg_word address, vmg_word form) {
    bool exact = form != VMG_RANGE_MAY_HOLD;
    unsigned char bytes[HEADER_SIZE + 3 * 8];
    vmg_reader reader = vmg_reading(s, exact ? "the registry" : NULL);
    vmg_get_bytes(&reader, address, bytes, HEADER_SIZE);
    record entry = {.address = address,
                    .kind = bytes[offsetof(vmg_record, kind)],
                    .word_size = bytes[offsetof(vmg_record, word_size)],
                    .big_endian = bytes[offsetof(vmg_record, byte_order)] == 1};
    unsigned size = entry.word_size;
    vmg_set_format(s, 8, entry.big_endian);
    if ((size != 4 && size != 8) ||
        vmg_unpack(s, bytes + offsetof(vmg_record, byte_order), 2) != VMG_BYTE_ORDER_MARK) {
        if (exact && !reader.failed)
            vmg_problem(s, address, "a record of the registry is damaged");
        return;
    }
    if (!vmg_get_bytes(&reader, address + HEADER_SIZE, bytes + HEADER_SIZE, 3 * (size_t)size))
        return;
    entry.version = (unsigned)vmg_unpack(s, bytes + offsetof(vmg_record, version), 2);
    copy_bytes(entry.name, bytes + offsetof(vmg_record, name), sizeof entry.name - 1);
    entry.relocated = vmg_unpack(s, bytes + HEADER_SIZE, size) == address;
    entry.payload = vmg_unpack(s, bytes + HEADER_SIZE + size, size);
    entry.count = vmg_unpack(s, bytes + HEADER_SIZE + 2 * (size_t)size, size);
    entry.is_profile = form == VMG_RANGE_IS_PROFILE;
    /* Profiles come last, and the program's own description wins. */
    if ((!exact && !entry.relocated) ||
        (entry.is_profile && vmg_record_of(s, entry.kind, entry.name, 0)))
        return;
    if (s->registry->count < MAX_RECORDS)
        s->registry->records[s->registry->count++] = entry;
    else
        vmg_problem(s, 0,
                    "the program has more than the limit of %d records; the rest are left out",
                    MAX_RECORDS);
}

static void scan(vmg_session *s, vmg_word start, vmg_word end, vmg_word form) {
    unsigned char bytes[512];
    start = (start + 7) & ~7ULL;
    while (start < end && end - start >= 8 && !s->aborted) {
        size_t size = sizeof bytes - (size_t)(start % sizeof bytes);
        size = end - start < size ? (size_t)(end - start) & ~(size_t)7 : size;
        bool readable = vmg_read(s, start, bytes, size);
        if (!readable && form != VMG_RANGE_MAY_HOLD)
            vmg_unreadable(s, start, "the registry");
        if (!readable)
            return;
        for (size_t i = 0; i < size; i += 8)
            if (is_magic(bytes + i))
                add_record(s, start + i, form);
        start += size;
    }
}

void vmg_find_records(vmg_session *s, registry *into) {
    vmg_answer range;
    s->registry = into;
    into->count = 0;
    for (vmg_word i = 0; vmg_ask(s, VMG_ASK_REGISTRY, i, 0, NULL, &range); i++)
        if (range.number[1] - range.number[0] <= MAX_REGISTRY_BYTES)
            scan(s, range.number[0], range.number[1], range.number[2]);
        else
            vmg_problem(s, range.number[0], "data of over 1 GB was not searched for descriptors");
}

const record *vmg_record_of(const vmg_session *s, unsigned kind, const char *name, unsigned index) {
    const record *records = s->registry->records;
    for (const record *entry = records; entry < records + s->registry->count; entry++)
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

bool vmg_read_profile_account(vmg_session *s, const record *entry, profile_account *account) {
    const record *texts =
        entry->is_profile ? vmg_record_of(s, VMG_RECORD_PROFILE, entry->name, 0) : NULL;
    clear(account);
    if (!texts)
        return false;
    vmg_word at = texts->payload;
    vmg_read_name(s, at, account->title, sizeof account->title);
    vmg_read_name(s, at += vmg_length(account->title) + 1, account->identified,
                  sizeof account->identified);
    vmg_read_name(s, at + vmg_length(account->identified) + 1, account->fault,
                  sizeof account->fault);
    return true;
}

bool vmg_is_profile(const vmg_session *s) {
    return s->described->record->is_profile;
}
