/* A whole program as the walker's target: its own memory and files, and its profiles beside them.
 */
#include "host/core.h"
#include "host/profile.h"

bool vmg_program_read(vmg_program *p, vmg_word address, void *buffer, size_t size) {
    FOR_EACH(each, p->profiles) {
        const bound_profile *bound = *each;
        vmg_word at = address - bound->address;
        if (at < bound->size)
            return size <= bound->size - at && memcpy(buffer, bound->image + at, size);
    }
    return address + size >= address && p->read(p, address, buffer, size);
}

bool vmg_program_ask(vmg_program *p, const vmg_question *question, vmg_answer *answer) {
    clear(answer);
    vmg_word index = question->a - p->registries.count;
    if (question->kind == VMG_ASK_REGISTRY && index < p->profiles.count) {
        const bound_profile *bound = p->profiles.items[index];
        *answer = (vmg_answer){
            {bound->address, bound->address + PROFILE_RECORDS_SIZE, VMG_RANGE_IS_PROFILE}, ""};
        return true;
    }
    if (vmg_answer_from_files(p, question, answer))
        return true;
    FOR_EACH(bound, p->profiles)
        if (question->kind == VMG_ASK_SYMBOL_NAMED &&
            (answer->number[0] = vmg_located_symbol(*bound, question->text)))
            return true;
    return false;
}

bool vmg_program_may_have_runtime(const vmg_program *p) {
    return p->registries.count || p->profiles.count;
}

void vmg_close_program(vmg_program *p) {
    FOR_EACH(bound, p->profiles)
        vmg_free_bound_profile(*bound);
    FOR_EACH(module, p->modules) {
        vmg_close_binary(module->file);
        free(module->path);
    }
    FOR_EACH(mapped, p->mappings)
        free(mapped->path);
    FOR_EACH(each, p->caveats)
        free(each->text);
    vmg_forget_search(p);
    vmg_forget_sources(p);
    vmg_close_core(p->core);
    void *arrays[] = {p->profiles.items,   p->modules.items, p->mappings.items,
                      p->caveats.items,    p->threads.items, p->code.items,
                      p->registries.items, p->root,          p};
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
}

int vmg_core_pid(const char *path) {
    struct stat status;
    int fd = vmg_open_regular(path, &status);
    vmg_program *p = vmg_new_program(NULL);
    int pid = fd >= 0 && vmg_load_core(p, fd) ? p->core->pid : -1;
    vmg_close_program(p);
    return pid;
}
