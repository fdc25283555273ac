/* Chooses the profiles for a program, and lets their decoders find what its symbols do not give. */
#define _GNU_SOURCE
#include <dirent.h>

#include "host/host.h"
#include "host/profile.h"

enum { PROFILE_SPACE = 1 << 20, MOST_LOCATED = 4096 };

static bool has_text(const binary *file, const char *text) {
    GElf_Shdr section;
    Elf_Data *bytes = vmg_find_section(file, ".rodata", &section)
                          ? elf_getdata_rawchunk(file->elf, (int64_t)section.sh_offset,
                                                 section.sh_size, ELF_T_BYTE)
                          : NULL;
    return bytes && bytes->d_buf && memmem(bytes->d_buf, bytes->d_size, text, strlen(text));
}

static bool is_home_of_a_runtime(const vmg_program *p, const loaded_module *module) {
    FOR_EACH(bound, p->profiles)
        if ((*bound)->home == module && !*(*bound)->fault)
            return true;
    return false;
}

/* This is asked of every module of every program, so debug files are left alone, and text is
 * searched only in an executable that nothing else explains. */
static bool marks(const vmg_program *p, const loaded_module *module, const vmg_clause_ *clause) {
    binary *file = module->file;
    GElf_Shdr section;
    if (clause->kind == VMG_CLAUSE_SYMBOL)
        return vmg_symbol_by_name(vmg_symbol_table(file, true), clause->text).name ||
               vmg_symbol_by_name(vmg_symbol_table(file, false), clause->text).name;
    if (clause->kind == VMG_CLAUSE_SECTION)
        return vmg_find_section(file, clause->text, &section);
    return clause->kind == VMG_CLAUSE_TEXT && module->is_executable &&
           !vmg_symbol_table(file, false)->count && !is_home_of_a_runtime(p, module) &&
           has_text(file, clause->text);
}

/* An executable may hold copies of a few of a library's variables, so the libraries come first. */
static bool recognise(const vmg_program *p, bound_profile *bound) {
    static const char *const nouns[VMG_CLAUSE_KINDS_] = {[VMG_CLAUSE_SYMBOL] = "symbol",
                                                         [VMG_CLAUSE_SECTION] = "section",
                                                         [VMG_CLAUSE_TEXT] = "text"};
    for (int executable = 0; executable < 2; executable++) {
        FOR_EACH(clause, bound->described->clauses) {
            FOR_EACH(module, p->modules) {
                if (module->is_executable != executable || !marks(p, module, clause))
                    continue;
                vmg_text text = VMG_TEXT(bound->identified);
                vmg_print(&text, "the %s \"%s\" in %s", nouns[clause->kind], clause->text,
                          lbasename(module->path));
                vmg_mark_cut(&text);
                bound->home = module;
                return true;
            }
        }
    }
    return false;
}

typedef struct locator {
    vmg_program *program;
    bound_profile *bound;
} locator;

static vmg_reply read_for_locator(void *context, vmg_word address, void *buffer, size_t size) {
    return vmg_program_read(((locator *)context)->program, address, buffer, size) ? VMG_YES
                                                                                  : VMG_NO;
}

/* The walker is shown this profile alone. */
static vmg_reply answer_locator(void *context, const vmg_question *question, vmg_answer *answer) {
    const locator *l = context;
    vmg_question own = *question;
    if (question->kind == VMG_ASK_REGISTRY) {
        *answer = (vmg_answer){
            {l->bound->address, l->bound->address + PROFILE_RECORDS_SIZE, VMG_RANGE_IS_PROFILE},
            ""};
        return question->a == 0 ? VMG_YES : VMG_NO;
    }
    if (question->kind == VMG_TELL_SYMBOL && l->bound->located.count < MOST_LOCATED) {
        PUSH(l->bound->located) =
            (profile_word){OPTIONAL_SYMBOL, xstrdup(question->text), question->a};
        return VMG_YES;
    }
    if (question->kind == VMG_ASK_SECTION && !own.a && l->bound->home)
        own.a = l->bound->home->start;
    return vmg_program_ask(l->program, &own, answer) ? VMG_YES : VMG_NO;
}

static bool can_locate(const runtime_profile *described) {
    FOR_EACH(each, described->items) {
        const vmg_decoder *decoder =
            each->fixed.kind == VMG_ITEM_DECODER ? vmg_host_decoder(each->fixed.text) : NULL;
        if (decoder)
            return decoder->size > offsetof(vmg_decoder, locate) && decoder->locate;
    }
    return false;
}

static void fit(vmg_program *p, bound_profile *bound) {
    FOR_EACH(symbol, bound->located)
        free(symbol->name);
    bound->located.count = 0;
    vmg_lay_out_profile(p, bound);
    if (!bound->lacks_symbols || !can_locate(bound->described))
        return;
    locator l = {p, bound};
    vmg_host *host = vmg_new_host(
        &(vmg_environment){.context = &l, .read = read_for_locator, .ask = answer_locator});
    const vmg_request request = {.thread = -1, .engine = -1, .choice = -1};
    vmg_locate_symbols(vmg_host_begin(host, &request));
    vmg_free_host(host);
    if (bound->located.count)
        vmg_lay_out_profile(p, bound);
}

/* No program maps the kernel's half of a 64-bit space. A 32-bit one has no such place. */
static vmg_word unused_address(vmg_program *p, unsigned word_size) {
    vmg_word address = word_size == 8 ? 0xfffffe0000000000ULL : 0xe0000000;
    FOR_EACH(other, p->profiles)
        address = (*other)->address <= address ? (*other)->address - PROFILE_SPACE : address;
    for (vmg_word at = address;
         word_size == 4 && address > PROFILE_SPACE && at < address + PROFILE_SPACE;
         at += VMG_PAGE_SIZE) {
        char byte;
        if (p->read(p, at, &byte, 1))
            at = (address -= PROFILE_SPACE) - VMG_PAGE_SIZE;
    }
    return address;
}

static bound_profile **rival_of(const vmg_program *p, const runtime_profile *described) {
    FOR_EACH(other, p->profiles)
        if (strcmp((*other)->described->runtime, described->runtime) == 0)
            return other;
    return NULL;
}

/* Its runtime has a profile that fits, or one that the user named. */
static bool comes_too_late(const vmg_program *p, const runtime_profile *described) {
    bound_profile **rival = rival_of(p, described);
    return rival && (!*(*rival)->fault || !(*rival)->home);
}

/* One that fits replaces one that does not. The nearest is never tried. */
static void add_profile(vmg_program *p, bound_profile *bound) {
    bound_profile **rival = rival_of(p, bound->described);
    size_t rival_index = rival ? (size_t)(rival - p->profiles.items) : p->profiles.count;
    bound->address = unused_address(p, bound->described->word_size);
    PUSH(p->profiles) = bound;
    fit(p, bound);
    if (!rival)
        return;
    p->profiles.count--;
    bound_profile *loser = *bound->fault ? bound : p->profiles.items[rival_index];
    if (loser != bound)
        p->profiles.items[rival_index] = bound;
    vmg_free_bound_profile(loser);
}

void vmg_bind_parsed_profile(vmg_program *p, runtime_profile *described) {
    if (comes_too_late(p, described)) {
        vmg_free_profile(described);
        return;
    }
    bound_profile *bound = xcalloc(1, sizeof *bound);
    bound->described = described;
    COPY(bound->identified, "the user's choice");
    add_profile(p, bound);
}

bool vmg_bind_profile(vmg_program *p, const char *path, char *message, size_t size) {
    vmg_text mistake = vmg_text_over(message, size);
    runtime_profile *described = vmg_read_profile(path, &mistake);
    if (!described)
        return false;
    vmg_add(&mistake, described->runtime);
    vmg_bind_parsed_profile(p, described);
    return true;
}

static int is_profile(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && strcmp(suffix, ".profile") == 0;
}

/* Most profiles are about other runtimes, so only their headings are read. */
static bool bind_if_recognised(vmg_program *p, const char *path, vmg_text *mistake) {
    bound_profile found = {.described = vmg_read_profile_heading(path, mistake)};
    if (!found.described)
        return false;
    bool is_wanted = !comes_too_late(p, found.described) && recognise(p, &found);
    vmg_free_profile(found.described);
    if (!is_wanted)
        return true;
    found.described = vmg_read_profile(path, mistake);
    if (found.described)
        add_profile(p, xmemdup(&found, sizeof found, sizeof found));
    return found.described;
}

void vmg_bind_installed_profiles(vmg_program *p, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_profile, alphasort);
    for (int i = 0; i < count; i++) {
        char message[512];
        vmg_text mistake = VMG_TEXT(message);
        char *path = concat(folder, "/", entries[i]->d_name, NULL);
        if (!bind_if_recognised(p, path, &mistake))
            vmg_add_caveat(p, true, "an installed profile is unusable: %s", message);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

void vmg_rebind_profiles(vmg_program *p) {
    FOR_EACH(bound, p->profiles)
        if (*(*bound)->fault)
            fit(p, *bound);
}
