/* Names that outlive the code that they name, and the process itself. */
#include <string.h>

#include "recorders/recorder.h"

enum { BRANCHES = 4 };

/* Finds a name by its text, in a tree that the digits of its hash lead through. It is the
 * recorder's own, so readers know nothing of it. */
typedef struct spelling {
    uint64_t branches[BRANCHES];
    vmg_name name;
    char text[];
} spelling;

static uint64_t *chain_of(vmg_store *store, uint64_t address) {
    return &store->chains[address % (VMG_NAME_CHAINS - 3)];
}

static spelling *spell(const char *name, const vmg_site *site) {
    size_t size = strlen(name) + strlen(site->procedure) + strlen(site->file) + 3;
    spelling *made = vmg_take_store(sizeof *made + size);
    if (!made)
        return NULL;
    vmg_text text = vmg_text_over(made->text, size);
    vmg_print(&text, "%s%c%s%c%s", name, 0, site->procedure, 0, site->file);
    made->name.line = (uint64_t)site->line;
    return made;
}

static bool spells(const spelling *known, const vmg_site *site) {
    size_t length = strlen(known->text) + 1;
    return known->name.line == (uint64_t)site->line && strcmp(known->text, site->procedure) == 0 &&
           strcmp(known->text + 2 * length, site->file) == 0;
}

/* FNV-1a. Its low bits mix poorly, and are the first to be used. */
static uint64_t hash_text(uint64_t hash, const char *text) {
    for (hash ^= 0xcbf29ce484222325; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash ^ hash >> 32;
}

uintptr_t vmg_procedure(const char *name, const char *file, unsigned line) {
    vmg_store *store = vmg_the_store();
    vmg_site site = {.line = line};
    spelling *made = NULL;
    if (!store)
        return 0;
    COPY(site.procedure, name ? name : "");
    COPY(site.file, file ? file : "");
    uint64_t hash = hash_text(hash_text(line, site.procedure), site.file);
    uint64_t *link = &store->spellings[hash % VMG_NAME_CHAINS];
    for (hash /= VMG_NAME_CHAINS;; hash /= BRANCHES) {
        uintptr_t known = LOAD(*link);
        if (!known && !made) {
            if (!(made = spell(site.procedure, &site)))
                return 0;
            made->name.entry = made->name.address = (uintptr_t)made;
            vmg_push(chain_of(store, made->name.address), &made->name.next, &made->name);
        }
        if (!known && __atomic_compare_exchange_n(SHARED_WORD(*link), &known, (uintptr_t)made,
                                                  false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return (uintptr_t)made;
        if (spells((const spelling *)known, &site))
            return known;
        link = &((spelling *)known)->branches[hash % BRANCHES];
    }
}

void vmg_keep_name(local *self, uintptr_t address) {
    vmg_store *store = vmg_the_store();
    if (!address || !vmg_configuration.shared)
        return;
    for (const vmg_name *known = (const vmg_name *)LOAD(*chain_of(store, address)); known;
         known = (const vmg_name *)(uintptr_t)known->next)
        if (known->address == address)
            return;
    vmg_session *s = vmg_introspect(self, false);
    const vmg_label *label = s ? vmg_label_at(s, address) : NULL;
    spelling *made = label && *label->name ? spell(label->name, &label->site) : NULL;
    if (made) {
        made->name.address = address;
        made->name.entry = label->entry;
        vmg_push(chain_of(store, address), &made->name.next, &made->name);
    }
}
