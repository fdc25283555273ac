/* Finds a runtime's recordings, and the names that were kept with them. */
#include "walker/events.h"

enum { LONGEST_CHAIN = 4096 };

vmg_word vmg_recorder_address(vmg_session *s) {
    const record *entry = vmg_record_of(s, VMG_RECORD_RECORDER, s->described.record->name, 0);
    return entry && entry->relocated && entry->version == VMG_FORMAT_VERSION ? entry->payload : 0;
}

vmg_word vmg_member(vmg_session *s, vmg_word base, size_t offset) {
    vmg_word value = 0;
    if (base && !vmg_read_unsigned(s, base + offset, 8, &value))
        vmg_unreadable(s, base, "a recording");
    return value;
}

bool vmg_read_members(vmg_session *s, vmg_word address, void *members, size_t size) {
    for (size_t offset = 0; offset < size; offset += 8) {
        vmg_word value;
        if (!vmg_read_unsigned(s, address + offset, 8, &value))
            return false;
        ((uint64_t *)members)[offset / 8] = value;
    }
    return true;
}

bool vmg_next_thread_record(vmg_session *s, record_cursor *cursor) {
    const place older = {.base = offsetof(vmg_thread_record, older),
                         .origin = VMG_ORIGIN_RECORD,
                         .size = 8,
                         .scale = 1};
    cursor->record =
        FIELD(s, FIELD(s, vmg_recorder_address(s), vmg_recorder, store), vmg_store, threads);
    if (!cursor->index)
        cursor->count =
            vmg_list_length(s, &older, cursor->record, MAX_THREADS / 16, "recording threads");
    for (vmg_word i = ++cursor->index; i < cursor->count; i++)
        cursor->record = FIELD(s, cursor->record, vmg_thread_record, older);
    return cursor->index <= cursor->count && cursor->record && !vmg_halted(s);
}

static bool read_next_string(vmg_session *s, vmg_word *address, char *buffer, size_t size) {
    vmg_text text = vmg_text_over(buffer, size);
    bool readable = vmg_read_string(s, *address, &text);
    *address += text.length + 1;
    return readable;
}

bool vmg_recorded_label(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_word store = FIELD(s, vmg_recorder_address(s), vmg_recorder, store);
    vmg_word at =
        store ? vmg_member(s, store,
                           offsetof(vmg_store, chains) + address % (VMG_NAME_CHAINS - 3) * 8)
              : 0;
    vmg_name name;
    for (unsigned i = 0; at && i < LONGEST_CHAIN && vmg_read_members(s, at, &name, sizeof name);
         i++, at = name.next) {
        if (name.address != address)
            continue;
        at += sizeof name;
        label->entry = name.entry;
        label->site.line = (long long)name.line;
        label->kind = name.entry == address ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
        return read_next_string(s, &at, label->name, sizeof label->name) &&
               read_next_string(s, &at, label->site.procedure, sizeof label->site.procedure) &&
               read_next_string(s, &at, label->site.file, sizeof label->site.file);
    }
    return false;
}
