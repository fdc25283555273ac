/* The roots that have names. Whatever else C code holds is known by its reference count. */
#include "census.h"

/* The module's dict has the counted reference, and is judged as any other. */
static void refer_to_globals(vmg_session *s, vmg_word name, vmg_word module) {
    vmg_reader r = vmg_probing(s);
    cpy_entry entry;
    if (!cpy_is_instance(&r, module, CPY_MODULE))
        return;
    cpy_dict globals = cpy_open_dict(&r, cpy_get(&r, module, CPY_MODULE_DICT));
    while (cpy_next_entry(&r, &globals, &entry)) {
        if (!cpy_include(s, entry.value) ||
            !vmg_heap_refer(s, entry.value, VMG_REFERENCE_IS_BORROWED))
            continue;
        vmg_reader quiet = vmg_probing(s);
        char text[160];
        cpy_copy_string(&quiet, text, sizeof text, entry.key);
        vmg_heap_name(s, "%s", text);
        cpy_copy_string(&quiet, text, sizeof text, name);
        vmg_heap_explain(s, "a global of module %s", text);
        if (quiet.failed_at)
            vmg_note(s, "the name of a global has been freed, or else is damaged");
    }
}

/* Of equal paths the first is shown, so the program's own module comes first. */
static void refer_to_modules(vmg_session *s, vmg_word modules) {
    for (int is_main = 1; is_main >= 0; is_main--) {
        vmg_reader r = vmg_probing(s);
        cpy_entry entry;
        for (cpy_dict all = cpy_open_dict(&r, modules); cpy_next_entry(&r, &all, &entry);) {
            vmg_reader quiet = vmg_probing(s);
            if (cpy_string_equals(&quiet, entry.key, "__main__") == is_main)
                refer_to_globals(s, entry.key, entry.value);
        }
    }
}

static void refer_to_own(vmg_reader *r, vmg_word record, cpy_constant field, const char *what) {
    vmg_word object = cpy_has(r, field) ? cpy_get(r, record, field) : 0;
    if (cpy_include(r->session, object) &&
        vmg_heap_refer(r->session, object, VMG_REFERENCE_IS_INTERNAL | VMG_REFERENCE_IS_GUESS))
        vmg_heap_explain(r->session, "%s", what);
}

/* Those that are immortal have no other holder. */
static void add_interned(vmg_reader *r, vmg_word interpreter) {
    vmg_reader quiet = vmg_probing(r->session);
    cpy_entry entry;
    vmg_word table = cpy_get(&quiet, interpreter, CPY_INTERPRETER_INTERNED);
    if (!cpy_is_table_of_interned(r->session, table))
        return;
    for (cpy_dict all = cpy_open_dict(&quiet, table); cpy_next_entry(&quiet, &all, &entry);)
        cpy_include(r->session, entry.key);
    refer_to_own(r, interpreter, CPY_INTERPRETER_INTERNED, "the table of interned strings");
}

void cpy_refer_from_roots(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "the list of interpreters");
    for (vmg_list interpreters = cpy_interpreters(&r); vmg_list_next(&interpreters);) {
        refer_to_modules(s, cpy_get(&r, interpreters.node, CPY_INTERPRETER_MODULES));
        refer_to_own(&r, interpreters.node, CPY_INTERPRETER_MODULES, "the table of modules");
        add_interned(&r, interpreters.node);
        for (vmg_list threads = cpy_threads(&r, interpreters.node); vmg_list_next(&threads);) {
            refer_to_own(&r, threads.node, CPY_THREAD_DICT, "a thread's local data");
            refer_to_own(&r, threads.node, CPY_THREAD_CONTEXT, "a thread's context variables");
        }
    }
    vmg_heap_refer_from_engines(s, false);
}

/* A variable in a cell or a dict has a `place`, and the reference is that object's. Only a count
 * can say whether an operand or a register has one of its own. */
vmg_word cpy_follow(vmg_session *s, const vmg_slot *slot, unsigned *how) {
    vmg_reader r = vmg_probing(s);
    if (slot->type == VMG_TYPE_DECODED + CPY_INTERNAL_REFERENCE)
        *how |= VMG_REFERENCE_IS_GUESS;
    else if (slot->type != VMG_TYPE_VALUE)
        return 0;
    if (*slot->place ||
        (slot->where.storage == VMG_IN_MEMORY && vmg_get_word(&r, slot->where.at) != slot->word))
        *how |= VMG_REFERENCE_IS_BORROWED;
    if (cpy_census_of(s)->is_gil_held)
        *how |= VMG_REFERENCE_MAY_BE_HALF_WRITTEN;
    if (*how & VMG_REFERENCE_IS_GUESS)
        cpy_include(s, slot->word);
    return slot->word;
}
