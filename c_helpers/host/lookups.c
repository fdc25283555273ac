/* Answers the walker's questions about a program's files. */
#include "host/program.h"

typedef struct symbol_search {
    char *fragment;
    ARRAY_OF(struct match {
        vmg_word address;
        const char *name;
    }) matches;
} symbol_search;

static elf_symbol symbol_in(const vmg_program *p, const loaded_module *module, const char *name) {
    elf_symbol found = vmg_symbol_by_name(vmg_symbol_table(module->file, true), name);
    return found.name ? found : vmg_symbol_by_name(vmg_module_symbols(p, module), name);
}

/* The executable comes first, since its copy of a library's variable is the one in use. */
elf_symbol vmg_find_symbol(const vmg_program *p, const loaded_module *preferred, const char *name,
                           const loaded_module **home) {
    elf_symbol found = {.name = NULL};
    if ((*home = vmg_executable(p)))
        found = symbol_in(p, *home, name);
    if (!found.name && preferred && preferred != *home)
        found = symbol_in(p, *home = preferred, name);
    for (size_t i = p->modules.count; !found.name && !preferred && i-- > 0;)
        found = symbol_in(p, *home = &p->modules.items[i], name);
    return found;
}

/* Only the executable's own variables lie at a known distance from the thread pointer. */
static bool thread_local_address(const vmg_program *p, const loaded_module *home, long long thread,
                                 vmg_word *address) {
    const GElf_Phdr *block = home->is_executable ? vmg_find_segment(home->file, PT_TLS) : NULL;
    const program_thread *owner =
        (size_t)thread < p->threads.count ? &p->threads.items[thread] : NULL;
    if (!block || !block->p_align || !owner || !owner->registers.thread_pointer)
        return false;
    *address += owner->registers.thread_pointer -
                ((block->p_memsz + block->p_align - 1) & ~(block->p_align - 1));
    return true;
}

static bool symbol_named(const vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    const loaded_module *home;
    elf_symbol symbol = vmg_find_symbol(p, NULL, question->text, &home);
    if (!symbol.name)
        return false;
    vmg_word address = symbol.address;
    answer->number[1] = GELF_ST_TYPE(symbol.info) == STT_TLS;
    if (answer->number[1] && !thread_local_address(p, home, question->thread, &address))
        return false;
    answer->number[0] = address + (answer->number[1] ? 0 : home->bias);
    return true;
}

static bool symbol_at(const vmg_program *p, vmg_word address, vmg_answer *answer) {
    const loaded_module *module = vmg_module_holding(p, address);
    if (!module)
        return false;
    elf_symbol symbol =
        vmg_symbol_by_address(vmg_module_symbols(p, module), address - module->bias);
    answer->number[1] = true;
    if (!symbol.name)
        return false;
    answer->number[0] = symbol.address + module->bias;
    COPY(answer->text, symbol.name);
    return true;
}

void vmg_forget_search(vmg_program *p) {
    if (p->search) {
        free(p->search->fragment);
        free(p->search->matches.items);
    }
    free(p->search);
    p->search = NULL;
}

static bool symbol_matching(vmg_program *p, const char *fragment, vmg_word index,
                            vmg_answer *answer) {
    if (!p->search || strcmp(p->search->fragment, fragment) != 0) {
        vmg_forget_search(p);
        p->search = xcalloc(1, sizeof *p->search);
        p->search->fragment = xstrdup(fragment);
        FOR_EACH(module, p->modules) {
            const symbol_table *table = vmg_module_symbols(p, module);
            for (size_t i = 0; i < table->count; i++) {
                elf_symbol symbol = vmg_symbol_in_table(table, i);
                if (symbol.is_code && strstr(symbol.name, fragment))
                    PUSH(p->search->matches) =
                        (struct match){symbol.address + module->bias, symbol.name};
            }
        }
    }
    if (index >= p->search->matches.count)
        return false;
    answer->number[0] = p->search->matches.items[index].address;
    COPY(answer->text, p->search->matches.items[index].name);
    return true;
}

static bool give_range(vmg_answer *answer, vmg_word start, vmg_word end, vmg_word form) {
    *answer = (vmg_answer){{start, end, form}, ""};
    return true;
}

static bool section_named(const vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    const loaded_module *module =
        question->a ? vmg_module_holding(p, question->a) : vmg_executable(p);
    GElf_Shdr section;
    return module && vmg_find_section(module->file, question->text, &section) &&
           section.sh_flags & SHF_ALLOC &&
           give_range(answer, section.sh_addr + module->bias,
                      section.sh_addr + section.sh_size + module->bias, 0);
}

bool vmg_answer_from_files(vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    vmg_word a = question->a;
    switch (question->kind) {
    case VMG_ASK_REGISTRY:
        return a < p->registries.count &&
               give_range(answer, p->registries.items[a].start, p->registries.items[a].end,
                          p->registries.items[a].form);
    case VMG_ASK_CODE_RANGE:
        return a < p->code.count &&
               give_range(answer, p->code.items[a].start, p->code.items[a].end, 0);
    case VMG_ASK_CAVEAT:
        if (a >= p->caveats.count)
            return false;
        answer->number[0] = p->caveats.items[a].is_note ? VMG_CAVEAT_IS_NOTE : 0;
        COPY(answer->text, p->caveats.items[a].text);
        return true;
    case VMG_ASK_SYMBOL_AT:
        return symbol_at(p, a, answer);
    case VMG_ASK_SYMBOL_NAMED:
        return symbol_named(p, question, answer);
    case VMG_ASK_SYMBOL_SEARCH:
        return symbol_matching(p, question->text, a, answer);
    case VMG_ASK_SECTION:
        return section_named(p, question, answer);
    case VMG_ASK_LINE_ROW:
        return vmg_line_row_after(p, question, answer);
    case VMG_ASK_SOURCE:
        return vmg_source_line(p, question, answer);
    case VMG_ASK_SOURCE_TEXT:
        return vmg_source_piece(p, question, answer);
    default:
        return false;
    }
}
