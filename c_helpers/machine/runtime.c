/* Opens a runtime: its descriptor and its decoder. */
#include "machine/machine.h"

void vmg_init_machine(vmg_session *s, machine *state, const feature *features, size_t count) {
    s->machine = state;
    clear_until(state, now);
    clear(&state->now.selected);
    state->features = features;
    state->feature_count = count;
}

static void forget_observations(vmg_session *s) {
    const machine *m = s->machine;
    clear(&s->machine->now);
    s->thread = s->request->thread;
    s->described->origins = (origins){.machine_level = vmg_machine_level};
    vmg_forget_zones(s);
    for (const feature *added = m->features; added < m->features + m->feature_count; added++)
        if (added->forget)
            added->forget(s);
}

/* Calling through a scribbled pointer would turn a dump into a second crash. */
static bool copy_target_decoder(vmg_session *s, vmg_word address) {
    vmg_word size;
    if (!vmg_read_word(s, address, &size) || size > 4096)
        return false;
    if (size < 2 * (vmg_word)s->word_size)
        return vmg_problem(s, address,
                           "the decoder \"%s\" has no size: give it `.size = sizeof(vmg_decoder)`",
                           s->described->first[VMG_ITEM_DECODER]->name);
    size = size < sizeof(vmg_decoder) ? size : sizeof(vmg_decoder);
    for (vmg_word offset = s->word_size; offset < size; offset += s->word_size) {
        vmg_word callback;
        if (!vmg_read_word(s, address + offset, &callback) ||
            (callback && !vmg_is_code(s, callback)))
            return false;
    }
    return vmg_read(s, address, &s->machine->decoder, (size_t)size);
}

static bool find_decoder(vmg_session *s, const char *name) {
    if (!s->environment->find_decoder) {
        const record *entry = vmg_record_of(s, VMG_RECORD_DECODER, name, 0);
        return entry && copy_target_decoder(s, entry->payload);
    }
    const vmg_decoder *decoder = s->environment->find_decoder(s->environment->context, name);
    if (decoder)
        copy_bytes(&s->machine->decoder, decoder,
                   decoder->size < sizeof *decoder ? decoder->size : sizeof *decoder);
    return decoder != NULL;
}

static bool load_runtime(vmg_session *s, unsigned index) {
    const record *entry = vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index);
    if (!entry && index)
        return vmg_refuse(s, "There is no runtime %u. `vm info` lists them.", index);
    if (!entry)
        return vmg_refuse(s, "No described runtime was found in this program. Try `vm info`.");
    clear(&s->machine->decoder);
    s->machine->decoder_missing = false;
    if (!vmg_open_record(s, entry) || !vmg_load_descriptor(s, entry))
        return false;
    forget_observations(s);
    const item *wanted = s->described->first[VMG_ITEM_DECODER];
    s->machine->decoder_missing = wanted && !find_decoder(s, wanted->name);
    return true;
}

/* The decoder speaks first, since it can name the version that it has found. */
static bool profile_fits(vmg_session *s) {
    profile_account account;
    if (!vmg_read_profile_account(s, s->described->record, &account) || !*account.fault)
        return true;
    char reason[sizeof s->found.refusal];
    COPY(reason, s->refused ? s->found.refusal : "");
    s->refused = false;
    return vmg_refuse(s, "%s%sThe profile %s does not fit: %s.", reason, *reason ? " " : "",
                      account.title, account.fault);
}

bool vmg_open_runtime(vmg_session *s, unsigned index) {
    if (!load_runtime(s, index))
        return false;
    bool started = !s->machine->decoder.start || s->machine->decoder.start(s);
    if (profile_fits(s) && !started)
        vmg_refuse(s, "The decoder of runtime %s cannot read this program.",
                   s->described->record->name);
    return !vmg_halted(s);
}

void vmg_locate_symbols(vmg_session *s) {
    if (load_runtime(s, 0) && s->machine->decoder.locate)
        s->machine->decoder.locate(s);
}

bool vmg_require_decoder(vmg_session *s) {
    if (!s->machine->decoder_missing)
        return true;
    const char *name = s->described->first[VMG_ITEM_DECODER]->name;
    if (!s->environment->find_decoder)
        return vmg_refuse(s, "The decoder \"%s\" is not linked into the program, or is damaged.",
                          name);
    return vmg_refuse(s,
                      "Runtime %s needs the decoder \"%s\", which GDB does not have. Use the "
                      "program's own copy with `set vm helpers target`, or load one with "
                      "`vm decoder FILE`; in a dump, with --decoder.",
                      s->described->record->name, name);
}

void vmg_forget_target(vmg_session *s) {
    vmg_forget_memory(s);
    vmg_forget_findings(s);
    forget_observations(s);
    /* A library may have been loaded into a gap. */
    clear(&s->code.gaps);
    s->aborted = false;
    if (s->machine->decoder.start)
        s->machine->decoder.start(s);
}

void *vmg_state(vmg_session *s) {
    return s->machine->now.decoder_state;
}
