/* Finds a runtime's recordings, and the names that were kept with them. */
#include "recordings/recordings.h"

vmg_word vmg_recorder_address(vmg_session *s) {
    const record *entry = vmg_record_of(s, VMG_RECORD_RECORDER, s->described->record->name, 0);
    return entry && entry->relocated && entry->version == VMG_FORMAT_VERSION ? entry->payload : 0;
}

vmg_word vmg_member(vmg_session *s, vmg_word base, size_t offset) {
    vmg_word value = 0;
    if (base && !vmg_read_unsigned(s, base + offset, 8, &value))
        vmg_unreadable(s, base, "a recording");
    return value;
}

bool vmg_read_members(vmg_session *s, const char *what, vmg_word address, void *members,
                      size_t size) {
    vmg_reader reader = vmg_reading(s, what);
    for (size_t offset = 0; offset < size; offset += 8)
        ((uint64_t *)members)[offset / 8] = vmg_get_unsigned(&reader, address + offset, 8);
    return !reader.failed;
}

bool vmg_is_switched_on(vmg_session *s, unsigned switches) {
    return (FIELD(s, vmg_recorder_address(s), vmg_recorder, switches) & switches) != 0;
}

bool vmg_is_named(vmg_session *s, vmg_word procedure, const char *name) {
    return !*name || vmg_name_match(name, vmg_label_at(s, procedure)->site.procedure);
}

vmg_word vmg_procedure_key(vmg_session *s, vmg_word address) {
    const vmg_label *label = vmg_label_at(s, address);
    return label->entry ? label->entry : address;
}

bool vmg_require_recorder(vmg_session *s) {
    if (!vmg_recorder_address(s))
        return vmg_refuse(s, "This program was built without hooks. See `vmglass flags RUNTIME "
                             "--hooks`, or vmglass_hooks.h.");
    vmg_word lost =
        FIELD(s, FIELD(s, vmg_recorder_address(s), vmg_recorder, store), vmg_store, lost_threads);
    if (lost)
        vmg_problem(s, 0, "%llu threads found no memory to record in", lost);
    return true;
}

vmg_word vmg_counter(vmg_session *s, vmg_word address) {
    vmg_answer marked;
    vmg_word value = vmg_member(s, address, 0);
    if (value && vmg_wants(s, VMG_SINCE_MARK) &&
        vmg_ask(s, VMG_ASK_MARK, address, 0, NULL, &marked))
        value -= marked.number[0];
    return value;
}

static vmg_word older_record(vmg_session *s, vmg_word record_address) {
    return FIELD(s, record_address, vmg_thread_record, older);
}

/* The list is newest first. Without memory to reverse it in, each step walks it again. */
bool vmg_next_thread_record(vmg_session *s, record_cursor *cursor) {
    enum { MOST_WITHOUT_MEMORY = 4096 };
    const place older = {.base = offsetof(vmg_thread_record, older),
                         .origin = VMG_ORIGIN_RECORD,
                         .size = 8,
                         .scale = 1};
    vmg_word newest =
        FIELD(s, FIELD(s, vmg_recorder_address(s), vmg_recorder, store), vmg_store, threads);
    if (!cursor->index++) {
        vmg_word limit = s->environment->scratch.take ? MAX_THREADS : MOST_WITHOUT_MEMORY;
        cursor->count = vmg_list_length(s, &older, newest, limit, "recording threads");
        cursor->newest_first = vmg_scratch(s, (size_t)cursor->count * sizeof newest);
        for (vmg_word i = 0; cursor->newest_first && i < cursor->count; i++)
            cursor->newest_first[i] = i ? older_record(s, cursor->newest_first[i - 1]) : newest;
    }
    if (cursor->index > cursor->count)
        return false;
    vmg_word position = cursor->count - cursor->index;
    cursor->record = cursor->newest_first ? cursor->newest_first[position] : newest;
    for (; !cursor->newest_first && position; position--)
        cursor->record = older_record(s, cursor->record);
    return cursor->record && !vmg_halted(s);
}

static void read_next_string(vmg_reader *reader, vmg_word *address, char *buffer, size_t size) {
    vmg_text text = vmg_text_over(buffer, size);
    vmg_get_string(reader, *address, &text);
    *address += text.length + 1;
}

static vmg_word next_name(vmg_reader *reader, const void *context, vmg_word name) {
    (void)context;
    return vmg_get_unsigned(reader, name + offsetof(vmg_name, next), 8);
}

bool vmg_recorded_label(vmg_session *s, vmg_word address, vmg_label *label) {
    vmg_word store = FIELD(s, vmg_recorder_address(s), vmg_recorder, store);
    size_t chain = offsetof(vmg_store, chains) + (size_t)(address % (VMG_NAME_CHAINS - 3)) * 8;
    vmg_reader reader = vmg_reading(s, "the list of recorded names");
    vmg_list names = vmg_list_from(&reader, vmg_member(s, store, chain), 0);
    names.follow = next_name;
    while (vmg_list_next(&names)) {
        if (FIELD(s, names.node, vmg_name, address) != address)
            continue;
        vmg_word at = names.node + sizeof(vmg_name);
        label->entry = FIELD(s, names.node, vmg_name, entry);
        label->site.line = (long long)FIELD(s, names.node, vmg_name, line);
        label->kind = label->entry == address ? VMG_LABEL_ENTRY : VMG_LABEL_INTERNAL;
        read_next_string(&reader, &at, label->name, sizeof label->name);
        read_next_string(&reader, &at, label->site.procedure, sizeof label->site.procedure);
        read_next_string(&reader, &at, label->site.file, sizeof label->site.file);
        return !reader.failed;
    }
    return false;
}
