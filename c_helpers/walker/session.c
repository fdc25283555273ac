/* A query's lifetime: its start, its runtime and decoder, and what went wrong. */
#include <stdarg.h>

#include "walker/session.h"

void vmg_begin(vmg_session *s, const vmg_environment *environment, const vmg_request *request) {
    __builtin_memset(s, 0, offsetof(vmg_session, described) + offsetof(descriptor, items));
    s->environment = environment;
    s->request = request;
    s->refusal[0] = '\0';
    s->described.items[0].kind = 0;
    s->selected.thread = request->thread;
    vmg_set_format(s, 8, false);
    vmg_answer caveat;
    while (s->caveat_count < 4 && vmg_ask(s, VMG_ASK_CAVEAT, s->caveat_count, 0, NULL, &caveat)) {
        vmg_problem(s, 0, "%s", caveat.text);
        s->caveat_count++;
    }
    vmg_find_records(s);
}

/* Calling through a scribbled pointer would turn a dump into a second crash. */
static bool copy_target_decoder(vmg_session *s, vmg_word address) {
    vmg_word size;
    if (!vmg_read_word(s, address, &size) || size > 4096)
        return false;
    size = size < sizeof(vmg_decoder) ? size : sizeof(vmg_decoder);
    for (vmg_word offset = s->word_size; offset < size; offset += s->word_size) {
        vmg_word callback;
        if (!vmg_read_word(s, address + offset, &callback) ||
            (callback && !vmg_is_code(s, callback)))
            return false;
    }
    return size && vmg_read(s, address, &s->runtime.decoder, (size_t)size);
}

static bool find_decoder(vmg_session *s, const char *name) {
    if (!s->environment->find_decoder) {
        const record *entry = vmg_record_of(s, VMG_RECORD_DECODER, name, 0);
        return entry && copy_target_decoder(s, entry->payload);
    }
    const vmg_decoder *decoder = s->environment->find_decoder(s->environment->context, name);
    if (decoder)
        copy_bytes(&s->runtime.decoder, decoder,
                   decoder->size < sizeof *decoder ? decoder->size : sizeof *decoder);
    return decoder != NULL;
}

bool vmg_open_runtime(vmg_session *s, unsigned index) {
    const record *entry = vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index);
    if (!entry && index)
        return vmg_refuse(s, "There is no runtime %u. `vm info` lists them.", index);
    if (!entry)
        return vmg_refuse(s, "No described runtime was found in this program. Try `vm info`.");
    clear(&s->runtime);
    s->selected = (selection){.thread = s->request->thread};
    if (!vmg_open_record(s, entry) || !vmg_load_descriptor(s, entry))
        return false;
    const item *wanted = s->described.first[VMG_ITEM_DECODER];
    s->runtime.decoder_missing = wanted && !find_decoder(s, wanted->name);
    if (s->runtime.decoder.start && !s->runtime.decoder.start(s))
        return vmg_refuse(s, "The decoder of runtime %s cannot read this program.", entry->name);
    return !vmg_halted(s);
}

bool vmg_require_decoder(vmg_session *s) {
    if (!s->runtime.decoder_missing)
        return true;
    const char *name = s->described.first[VMG_ITEM_DECODER]->name;
    if (!s->environment->find_decoder)
        return vmg_refuse(s, "The decoder \"%s\" is not linked into the program, or is damaged.",
                          name);
    return vmg_refuse(s,
                      "Runtime %s needs the decoder \"%s\", which GDB does not have. Use the "
                      "program's own copy with `set vm helpers target`, or load one with "
                      "`vm decoder FILE`.",
                      s->described.record->name, name);
}

void vmg_forget_target(vmg_session *s) {
    vmg_decoder decoder = s->runtime.decoder;
    vmg_word code_start = s->runtime.code_start;
    vmg_word code_end = s->runtime.code_end;
    vmg_forget_memory(s);
    clear(&s->runtime);
    s->runtime.decoder = decoder;
    s->runtime.code_start = code_start;
    s->runtime.code_end = code_end;
    s->selected = (selection){.thread = s->request->thread};
    s->problem_count = 0;
    s->problems_seen = 0;
    s->aborted = false;
    if (decoder.start)
        decoder.start(s);
}

void *vmg_state(vmg_session *s) {
    return s->runtime.state;
}

void *vmg_scratch(vmg_session *s, size_t size) {
    const vmg_environment *environment = s->environment;
    return environment->scratch ? environment->scratch(environment->context, size) : NULL;
}

bool vmg_problem(vmg_session *s, vmg_word address, const char *format, ...) {
    if (s->quiet || s->aborted)
        return false;
    problem found = {.address = address};
    vmg_text text = VMG_TEXT(found.message);
    va_list arguments;
    va_start(arguments, format);
    vmg_print_list(&text, format, arguments);
    va_end(arguments);
    /* A listing may pass over the same damage twice. */
    for (unsigned i = 0; i < s->problem_count; i++)
        if (s->problems[i].address == address && vmg_same(s->problems[i].message, found.message))
            return false;
    s->problems_seen++;
    if (s->problem_count < MAX_PROBLEMS)
        s->problems[s->problem_count++] = found;
    return false;
}

bool vmg_note(vmg_session *s, const char *format, ...) {
    problem found = {.address = 0};
    vmg_text text = VMG_TEXT(found.message);
    va_list arguments;
    va_start(arguments, format);
    vmg_print_list(&text, format, arguments);
    va_end(arguments);
    for (unsigned i = 0; i < s->note_count; i++)
        if (vmg_same(s->notes[i].message, found.message))
            return false;
    if (s->note_count < LENGTH(s->notes))
        s->notes[s->note_count++] = found;
    return false;
}

bool vmg_unreadable(vmg_session *s, vmg_word address, const char *what) {
    return vmg_problem(s, address, "cannot read %s", what);
}

bool vmg_refuse(vmg_session *s, const char *format, ...) {
    if (s->refused)
        return false;
    s->refused = true;
    vmg_text text = VMG_TEXT(s->refusal);
    va_list arguments;
    va_start(arguments, format);
    vmg_print_list(&text, format, arguments);
    va_end(arguments);
    for (unsigned i = 0; i < s->caveat_count && i < s->problem_count; i++)
        vmg_print(&text, " Note that %s.", s->problems[i].message);
    return false;
}

const char *vmg_refusal(const vmg_session *session) {
    return session->refusal;
}
