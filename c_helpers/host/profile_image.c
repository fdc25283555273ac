/* Lays a profile out as the records that the program would have had, and checks that it fits. */
#include <stdarg.h>

#include "host/profile.h"

enum { ITEMS_AT = PROFILE_RECORDS_SIZE, PLACE_AT = offsetof(vmg_item, place), NAMES_SHOWN = 3 };

typedef struct image_builder {
    vmg_program *program;
    bound_profile *bound;
    size_t texts_at; /* where the next text goes */
    unsigned missing;
    char missing_names[160];
    vmg_text missing_text;
} image_builder;

static VMG_PRINTF_(2) void find_fault(bound_profile *bound, const char *format, ...) {
    if (*bound->fault)
        return;
    vmg_text text = VMG_TEXT(bound->fault);
    va_list arguments;
    va_start(arguments, format);
    vmg_print_list(&text, format, arguments);
    va_end(arguments);
}

vmg_word vmg_located_symbol(const bound_profile *bound, const char *name) {
    FOR_EACH(symbol, bound->located)
        if (strcmp(symbol->name, name) == 0)
            return symbol->number;
    return 0;
}

/* Its address, or 0. `size` is 0 if unknown. */
static vmg_word resolve(const image_builder *b, const char *name, vmg_word *size) {
    const loaded_module *home;
    elf_symbol symbol = vmg_find_symbol(b->program, b->bound->home, name, &home);
    *size = symbol.size;
    if (symbol.has_namesake && GELF_ST_BIND(symbol.info) == STB_LOCAL)
        find_fault(b->bound, "the program has several static symbols named %s", name);
    return symbol.name && GELF_ST_TYPE(symbol.info) != STT_TLS ? symbol.address + home->bias
                                                               : vmg_located_symbol(b->bound, name);
}

static void put(const image_builder *b, size_t at, vmg_word value, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        b->bound->image[at + (b->bound->described->big_endian ? size - 1 - i : i)] =
            (char)(value >> 8 * i);
}

static vmg_word put_text(image_builder *b, const char *text) {
    size_t at = b->texts_at;
    b->texts_at += strlen(text) + 1;
    memcpy(b->bound->image + at, text, b->texts_at - at);
    return b->bound->address + at;
}

static void note_missing(image_builder *b, const char *name) {
    if (!strstr(b->missing_names, name) && b->missing++ < NAMES_SHOWN)
        vmg_print(&b->missing_text, "%s%s", b->missing > 1 ? ", " : "", name);
}

/* `width` is how many bytes are read there, if that is known. */
static vmg_word value_of(image_builder *b, const profile_word *word, unsigned width) {
    vmg_word size;
    if (word->form == PLAIN_WORD || word->form == LITERAL_TEXT)
        return word->number + (word->form == LITERAL_TEXT ? put_text(b, word->name) : 0);
    vmg_word address = resolve(b, word->name, &size);
    b->bound->lacks_symbols |= !address;
    if (!address && word->form == REQUIRED_SYMBOL)
        note_missing(b, word->name);
    if (size && width && (word->number > size || width > size - word->number))
        find_fault(b->bound, "it reads %u bytes at %s+%lld, and that variable has only %llu", width,
                   word->name, (long long)word->number, size);
    return address ? address + word->number : 0;
}

/* The clause is a symbol, a space, and how its text starts. */
static void check_text(image_builder *b, const vmg_clause_ *clause) {
    char name[sizeof clause->text];
    char found[sizeof clause->text];
    vmg_word size;
    COPY(name, clause->text);
    char *space = name + strcspn(name, " ");
    const char *start = space + (*space == ' ');
    *space = '\0';
    vmg_word address = resolve(b, name, &size);
    b->bound->lacks_symbols |= !address;
    if (!address)
        note_missing(b, name);
    else if (!b->program->read(b->program, address, found, strlen(start)))
        find_fault(b->bound, "%s is unreadable", name);
    else if (memcmp(found, start, strlen(start)) != 0)
        find_fault(b->bound, "%s does not start with \"%s\"", name, start);
}

static void check(image_builder *b, const vmg_clause_ *clause) {
    unsigned char bytes[8];
    vmg_word size = 0;
    vmg_word address = clause->kind >= VMG_CLAUSE_VALUE ? resolve(b, clause->text, &size) : 0;
    if (clause->kind == VMG_CLAUSE_ABSENT && address)
        find_fault(b->bound, "the program has %s, which only another kind of build does",
                   clause->text);
    if (clause->kind == VMG_CLAUSE_SIZE && size && size != clause->size)
        find_fault(b->bound, "%s has %llu bytes, and not %llu", clause->text, size,
                   (vmg_word)clause->size);
    if (clause->kind != VMG_CLAUSE_VALUE)
        return;
    vmg_word mask = clause->mask & ~0ULL >> (64 - 8 * clause->size);
    b->bound->lacks_symbols |= !address;
    if (!address) {
        note_missing(b, clause->text);
    } else if (!b->program->read(b->program, address, bytes, clause->size)) {
        find_fault(b->bound, "%s is unreadable", clause->text);
    } else {
        vmg_word value =
            vmg_decode_number(bytes, (unsigned)clause->size, b->bound->described->big_endian);
        if ((value ^ clause->value) & mask)
            find_fault(b->bound, "%s is 0x%llx, and not 0x%llx", clause->text, value,
                       clause->value & mask);
    }
}

static void put_record(const image_builder *b, size_t at, unsigned kind, vmg_word payload,
                       vmg_word count) {
    static const unsigned char magic[] = {VMG_MAGIC_BYTES};
    const runtime_profile *described = b->bound->described;
    size_t word = described->word_size;
    memcpy(b->bound->image + at, magic, sizeof magic);
    put(b, at + offsetof(vmg_record, byte_order), VMG_BYTE_ORDER_MARK, 2);
    put(b, at + offsetof(vmg_record, version), VMG_FORMAT_VERSION, 2);
    put(b, at + offsetof(vmg_record, word_size), word, 1);
    put(b, at + offsetof(vmg_record, kind), kind, 1);
    memcpy(b->bound->image + at + offsetof(vmg_record, name), described->runtime,
           sizeof described->runtime);
    const vmg_word words[] = {b->bound->address + at, payload, count};
    for (size_t i = 0; i < LENGTH(words); i++)
        put(b, at + offsetof(vmg_record, self) + i * word, words[i], (unsigned)word);
}

static void put_item(image_builder *b, size_t at, const profile_item *each, size_t constants_at) {
    const vmg_place *where = &each->fixed.place;
    unsigned word = b->bound->described->word_size;
    unsigned width = where->steps & VMG_PLACE_INDIRECT  ? word
                     : where->steps & VMG_PLACE_ADDRESS ? 0
                                                        : where->size;
    memcpy(b->bound->image + at, &each->fixed, PLACE_AT);
    put(b, at + PLACE_AT,
        each->fixed.kind == VMG_ITEM_CONSTANTS ? b->bound->address + constants_at
                                               : value_of(b, &each->base, width),
        word);
    put(b, at + PLACE_AT + word, (uint32_t)where->offset, 4);
    memcpy(b->bound->image + at + PLACE_AT + word + 4,
           (uint8_t[]){where->origin, where->steps, where->size, where->scale}, 4);
}

static size_t text_size(const profile_word *word) {
    return word->form == LITERAL_TEXT ? strlen(word->name) + 1 : 0;
}

/* The record of kind VMG_RECORD_PROFILE points to these three texts. */
static void put_account(image_builder *b) {
    const runtime_profile *described = b->bound->described;
    char title[320];
    vmg_text text = VMG_TEXT(title);
    vmg_add(&text, lbasename(described->path));
    FOR_EACH(clause, described->clauses)
        if (clause->kind == VMG_CLAUSE_TITLE)
            vmg_print(&text, " (%s)", clause->text);
    vmg_mark_cut(&text);
    put_record(b, PROFILE_RECORDS_SIZE / 2, VMG_RECORD_PROFILE, put_text(b, title), 3);
    put_text(b, b->bound->identified);
    put_text(b, b->bound->fault);
}

void vmg_lay_out_profile(vmg_program *p, bound_profile *bound) {
    const runtime_profile *described = bound->described;
    const loaded_module *model = bound->home ? bound->home : vmg_executable(p);
    size_t item_size = PLACE_AT + described->word_size + 8;
    size_t constants_at = ITEMS_AT + described->items.count * item_size;
    image_builder b = {.program = p,
                       .bound = bound,
                       .texts_at =
                           constants_at + described->constants.count * described->word_size};
    b.missing_text = VMG_TEXT(b.missing_names);
    size_t size = b.texts_at + VMG_PAGE_SIZE;
    FOR_EACH(each, described->items)
        size += text_size(&each->base);
    FOR_EACH(constant, described->constants)
        size += text_size(constant);
    free(bound->image);
    bound->size = (size + VMG_PAGE_SIZE) & ~(size_t)(VMG_PAGE_SIZE - 1);
    bound->image = xcalloc(1, bound->size);
    bound->fault[0] = '\0';
    bound->lacks_symbols = false;

    if (model &&
        (model->file->header.e_machine != described->elf_machine ||
         gelf_getclass(model->file->elf) != (described->word_size == 8 ? ELFCLASS64 : ELFCLASS32)))
        find_fault(bound, "the program is for ELF machine %u, and the profile for %u",
                   model->file->header.e_machine, described->elf_machine);
    FOR_EACH(clause, described->clauses)
        (clause->kind == VMG_CLAUSE_START ? check_text : check)(&b, clause);
    for (size_t i = 0; i < described->items.count; i++)
        put_item(&b, ITEMS_AT + i * item_size, &described->items.items[i], constants_at);
    for (size_t i = 0; i < described->constants.count; i++)
        put(&b, constants_at + i * described->word_size,
            value_of(&b, &described->constants.items[i], 0), described->word_size);
    if (b.missing)
        find_fault(bound, "the program lacks the symbol%s %s%s; it is stripped, or another version",
                   b.missing > 1 ? "s" : "", b.missing_names,
                   b.missing > NAMES_SHOWN ? " and more" : "");
    put_record(&b, 0, VMG_RECORD_RUNTIME, bound->address + ITEMS_AT, described->items.count);
    put_account(&b);
}

void vmg_free_bound_profile(bound_profile *bound) {
    FOR_EACH(symbol, bound->located)
        free(symbol->name);
    vmg_free_profile(bound->described);
    free(bound->located.items);
    free(bound->image);
    free(bound);
}
