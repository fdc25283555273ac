/* Every object on the collector's lists. */
#include <stdlib.h>

#include "census.h"

enum { PROPAGATING, ENTERING_ATOMIC, ATOMIC, FIRST_SWEEP, LAST_SWEEP = 6, GENERATIONAL = 1 };

typedef struct collector {
    vmg_word accounted; /* by Lua */
    vmg_word newest;
    vmg_word found;
    unsigned dead_white; /* 0 unless it is sweeping */
    unsigned black_flag; /* IS_SCANNED or IS_OLD, while it rests with its invariant whole */
} collector;

static collector read_collector(vmg_reader *r, vmg_word shared) {
    vmg_session *s = r->session;
    vmg_word word = vmg_word_size(s);
    vmg_word accounts = LUA_AT(r, shared, universe, accounts);
    long long debt = vmg_get_signed(r, accounts + word, (unsigned)word);
    vmg_word phase = LUA_NUMBER(r, shared, universe, phase);
    vmg_word survivor = LUA_WORD(r, shared, universe, survivors);
    bool by_generation = LUA_NUMBER(r, shared, universe, mode) == GENERATIONAL;
    bool is_sweeping = phase >= FIRST_SWEEP && phase <= LAST_SWEEP;
    /* A major collection begins by making every object new again. */
    bool forgets_ages =
        by_generation && survivor && !(LUA_NUMBER(r, survivor, string, marks) & AGE_BITS);
    bool works = LUA_NUMBER(r, shared, universe, is_stepping) || phase == ATOMIC ||
                 (by_generation && (is_sweeping || (phase == PROPAGATING && forgets_ages)));
    collector found = {.accounted = vmg_get_word(r, accounts) +
                                    (vmg_word)(vmg_constant(s, LUA_NEW_MINOR) ? -debt : debt),
                       .newest = LUA_WORD(r, shared, universe, objects)};
    if (is_sweeping && !works)
        found.dead_white = WHITE_BITS & ~(unsigned)LUA_NUMBER(r, shared, universe, white);
    if (phase == PROPAGATING && !works)
        found.black_flag = by_generation ? IS_OLD : IS_SCANNED;
    if (works && vmg_heap_is_checking(s))
        vmg_note(s, "the collector is at work, so marks and ages cannot be judged");
    return found;
}

static void keep_ephemeron(vmg_session *s, vlua_ephemeron found) {
    vlua_census *census = vlua_census_of(s);
    size_t count = census->ephemeron_count;
    if (!(count & (count - 1))) {
        vlua_ephemeron *larger = vmg_scratch(s, (count ? 2 * count : 1) * sizeof *larger);
        if (!larger) {
            vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS, "there are too many weak keys to follow");
            return;
        }
        for (size_t i = 0; i < count; i++)
            larger[i] = census->ephemerons[i];
        census->ephemerons = larger;
    }
    census->ephemerons[census->ephemeron_count++] = found;
}

static void keep_ephemerons(vmg_reader *r, vmg_word address) {
    vlua_table parts = vlua_open_table(r, address);
    vmg_slot key;
    vmg_slot held;
    for (vmg_word i = 0; i < parts.node_count && !r->failed; i++)
        if (vlua_entry(r, &parts, i, &key, &held) && vlua_object_in(&key) &&
            !vlua_is_string(&key) && vlua_object_in(&held))
            keep_ephemeron(r->session, (vlua_ephemeron){key.word, held.word, address});
}

static void classify(vmg_reader *r, vmg_object *object) {
    bool is_table = object->type == LUA_TABLE;
    vlua_class class =
        vlua_class_of(r->session, is_table ? LUA_WORD(r, object->address, table, metatable)
                                           : LUA_WORD(r, object->address, userdata, metatable));
    if (is_table && class.weakness == WEAK_KEYS)
        keep_ephemerons(r, object->address);
    object->type = class.name ? class.name | is_table : object->type;
}

/* The newest is on its list before its fields are set, so a wild size is not damage: an object
 * that cannot be measured has no bytes, which is a fault unless it is that one, and unreached. */
static bool add_object(vmg_session *s, collector *c, vmg_word address) {
    vmg_reader r = vmg_probing(s);
    vmg_word marks = LUA_NUMBER(&r, address, string, marks);
    vmg_word kind = LUA_NUMBER(&r, address, string, kind);
    vmg_object object = {address, kind == LUA_LONG_STRING ? LUA_STRING : kind,
                         .header = kind == LUA_THREAD ? vmg_word_size(s) : 0,
                         .flags = VMG_OBJECT_MAY_DANGLE};
    object.flags |= address == c->newest ? 0 : VMG_OBJECT_STAYS_WHOLE;
    object.bytes = vlua_bytes_of(&r, address, &object.extent);
    if (r.failed_at && kind != LUA_THREAD) /* only a thread is measured through its pointers */
        vmg_unreadable(s, r.failed_at, "a Lua object");
    if (r.failed || object.bytes > c->accounted)
        object.bytes = object.extent = 0;
    if (marks & c->dead_white)
        object.flags |= VMG_OBJECT_IS_DOOMED;
    else if (object.bytes && (kind == LUA_TABLE || kind == LUA_USERDATA))
        classify(&r, &object);
    if (kind == LUA_TABLE && marks & BLACK_BIT &&
        (c->black_flag != IS_OLD || (marks & AGE_BITS) == AGE_OLD))
        object.flags |= c->black_flag;
    c->found += object.bytes;
    return vmg_heap_add(s, &object);
}

static void add_list(vmg_session *s, collector *c, vmg_word head) {
    vmg_reader r = vmg_reading(s, "the list of Lua's objects");
    vmg_object known;
    for (vmg_list objects = vmg_list_from(&r, vmg_get_word(&r, head), 0); vmg_list_next(&objects);)
        if (!vmg_heap_find(s, objects.node, &known) && !add_object(s, c, objects.node))
            return;
}

static void add_universe(vmg_session *s, vmg_word shared) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    collector c = read_collector(&r, shared);
    vmg_word word = vmg_word_size(s);
    vmg_word size = vmg_constant(s, LUA_SIZE_universe) -
                    (vmg_constant(s, LUA_NEW_HOLDS_MAIN_THREAD) ? 2 * word : 0);
    c.found = size + LUA_NUMBER(&r, shared, universe, string_room) * word;
    vmg_heap_add(s, &(vmg_object){shared, LUA_UNIVERSE, c.found, size, 0, 0, 0});
    add_object(s, &c, vlua_main_thread(&r, shared));
    add_list(s, &c, LUA_AT(&r, shared, universe, objects));
    add_list(s, &c, LUA_AT(&r, shared, universe, finalisable));
    add_list(s, &c, LUA_AT(&r, shared, universe, to_finalise));
    add_list(s, &c, LUA_AT(&r, shared, universe, fixed));
    if (c.found != c.accounted && !r.failed)
        vmg_heap_doubt(s, 0,
                       "Lua has counted %llu bytes, and its objects have %llu; they differ while "
                       "it compiles, or makes, resizes or frees an object",
                       c.accounted, c.found);
}

vmg_word vlua_next_universe(vmg_session *s, unsigned *cursor) {
    const vlua_states *found = vlua_find_states(s, true);
    vmg_reader r = vmg_reading(s, "a Lua state");
    while (*cursor < found->count) {
        const vlua_state *state = &found->all[(*cursor)++];
        if (state->thread == vlua_main_thread(&r, state->universe))
            return state->universe;
    }
    return 0;
}

static int by_key(const void *a, const void *b) {
    const vlua_ephemeron *first = a;
    const vlua_ephemeron *second = b;
    return (first->key > second->key) - (first->key < second->key);
}

void vlua_add_objects(vmg_session *s) {
    vlua_census *census = vlua_census_of(s);
    unsigned cursor = 0;
    vmg_word shared = vlua_next_universe(s, &cursor);
    if (!vmg_constant(s, LUA_SIZE_universe))
        vmg_refuse(s, "The program's description of Lua is too old to cover the heap. Link it "
                      "again with `vmglass flags lua`.");
    else if (!shared)
        vmg_refuse(s, "No Lua state was found.");
    else
        for (; shared; shared = vlua_next_universe(s, &cursor))
            add_universe(s, shared);
    if (census->ephemeron_count)
        qsort(census->ephemerons, census->ephemeron_count, sizeof(vlua_ephemeron), by_key);
}
