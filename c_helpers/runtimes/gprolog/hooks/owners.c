/* Which predicate an event belongs to, named as `vm choices` and `vm bt` name it.
 *
 * Any address in a compiled predicate will do. Dynamic and consulted predicates have no machine
 * code, so they get lasting names, and the one that the emulator is running is tracked. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "../decoder/database.h"
#include "hooks.h"

enum { CACHED_NAMES = 1024, LONGEST_NAME = 256, LOCAL_STACK = 3 };
enum { CALL_OPCODE = 0xe8, CALL_OF_EMULATOR = 0x1b, CALL_LENGTH = 5 };

/* The engine's own, which no installed header that C11 can parse declares. */
typedef struct predicate_record {
    intptr_t functor;
    int file;
    int line;
    int properties;
    uintptr_t code;
} predicate_record;

extern struct {
    const char *name;
    uintptr_t others[2];
} * pl_atom_tbl;
extern struct {
    uintptr_t others[4];
    int default_words;
    int words;
    uintptr_t *start;
} pl_stk_tbl[];
predicate_record *Pl_Lookup_Pred(int atom, int arity);
int Pl_Scan_Choice_Point_Pred(uintptr_t *choice, int *arity);
extern const unsigned char emulator_resume[] __asm__("__real_Pl_BC_Emulate_Cont_0");
extern const unsigned char emulator_end[] __asm__("Pl_BC_Start_Pred_8");
/* '$scan_dyn_jump_alt'/0 and '$scan_dyn_test_alt'/0 */
extern const char scan_to_call[] __asm__("X1_247363616E5F64796E5F6A756D705F616C74__a0");
extern const char scan_to_inspect[] __asm__("X1_247363616E5F64796E5F746573745F616C74__a0");

static gp_indicator running;
/* The predicate of each environment that the emulator has pushed, by its place in the stack. */
static gp_indicator *environment_owners;

static uintptr_t make_name(gp_indicator predicate, int file, int line) {
    char name[LONGEST_NAME];
    vmg_text text = VMG_TEXT(name);
    gp_print_quoted(&text, pl_atom_tbl[predicate.atom].name);
    vmg_print(&text, "/%d", predicate.arity);
    return vmg_procedure(name, file < 0 ? "" : pl_atom_tbl[file].name, (unsigned)line);
}

static uintptr_t name_of(gp_indicator predicate) {
    static struct cached_name {
        int key[4];
        uintptr_t name;
    } cache[CACHED_NAMES];
    const predicate_record *record = Pl_Lookup_Pred(predicate.atom, predicate.arity);
    if (record && record->code) /* as clause/2 has, which owns its scans */
        return record->code;
    int file = record ? record->file : -1, line = record ? record->line : 0;
    struct cached_name wanted = {{predicate.atom, predicate.arity, file, line}, 0};
    struct cached_name *row =
        &cache[(unsigned)(predicate.atom + 61 * predicate.arity) % CACHED_NAMES];
    if (!row->name || memcmp(row->key, wanted.key, sizeof wanted.key) != 0) {
        wanted.name = make_name(predicate, file, line);
        *row = wanted;
    }
    return row->name;
}

static uintptr_t fixed_name(uintptr_t *kept, const char *name) {
    if (!*kept)
        *kept = vmg_procedure(name, "", 0);
    return *kept;
}

gp_indicator gp_scan_owner(uintptr_t *choice) {
    int arity = 0;
    int atom = Pl_Scan_Choice_Point_Pred(choice, &arity);
    return (gp_indicator){atom, (short)arity, atom >= 0};
}

bool gp_is_scan(const uintptr_t *choice) {
    uintptr_t alternative = choice[-GP_CHOICE_ALT];
    return alternative == (uintptr_t)scan_to_call || alternative == (uintptr_t)scan_to_inspect;
}

uintptr_t gp_choice_owner(const gp_call *call, uintptr_t *choice) {
    static uintptr_t oldest, undoable;
    if (choice[-GP_CHOICE_B] == call->bank[GP_LOCAL_START])
        return fixed_name(&oldest, "<fail to C>");
    if (!choice[-GP_CHOICE_ALT])
        return fixed_name(&undoable, "<undo in C>");
    gp_indicator scanned = gp_scan_owner(choice);
    return scanned.is_known ? name_of(scanned) : choice[-GP_CHOICE_ALT];
}

/* The emulator is a static function, so it is found by a call to it, as the decoder finds it. */
static bool is_from_emulator(const gp_call *call) {
    const unsigned char *instruction = emulator_resume + CALL_OF_EMULATOR;
    int32_t displacement;
    memcpy(&displacement, instruction + 1, sizeof displacement);
    uintptr_t start = (uintptr_t)instruction + CALL_LENGTH + (uintptr_t)(intptr_t)displacement;
    return *instruction == CALL_OPCODE && call->site >= start &&
           call->site < (uintptr_t)emulator_end;
}

uintptr_t gp_call_owner(const gp_call *call) {
    static uintptr_t unknown;
    if (!is_from_emulator(call))
        return call->site;
    return running.is_known ? name_of(running) : fixed_name(&unknown, "<consulted clause>");
}

void gp_note_running(gp_indicator predicate) {
    running = predicate;
}

static size_t owner_count(void) {
    return (size_t)pl_stk_tbl[LOCAL_STACK].words / GP_ENV_WORDS + 1;
}

/* No two environments are closer than the size of the smallest. */
static gp_indicator *environment_owner(const gp_call *call) {
    size_t index = (call->bank[GP_E] - call->bank[GP_LOCAL_START]) / GP_WORD / GP_ENV_WORDS;
    return environment_owners && index < owner_count() ? &environment_owners[index] : NULL;
}

static void map_owners(void) {
    int saved_errno = errno;
    void *memory = mmap(NULL, owner_count() * sizeof *environment_owners, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    environment_owners = memory == MAP_FAILED ? NULL : memory;
    errno = saved_errno;
}

void gp_note_environment(const gp_call *call) {
    if (!is_from_emulator(call))
        return;
    if (!environment_owners)
        map_owners();
    gp_indicator *owner = environment_owner(call);
    if (owner)
        *owner = running;
}

void gp_note_resuming(const gp_call *call) {
    const gp_indicator *owner = environment_owner(call);
    running = owner ? *owner : (gp_indicator){.is_known = false};
}

void gp_forget_owners(void) {
    if (environment_owners)
        munmap(environment_owners, owner_count() * sizeof *environment_owners);
    environment_owners = NULL;
    running.is_known = false;
}
