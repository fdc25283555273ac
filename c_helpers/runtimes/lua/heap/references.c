/* What each of Lua's objects refers to, and the roots. */
#include "census.h"

enum { BASIC_TYPES = 9, GLOBALS_IN_REGISTRY = 1 };

static bool is_possible_tag(vmg_word tag) {
    enum { LAST_PLAIN_TYPE = 3, CLOSING_SLOT = 0x80 };
    vmg_word kind = tag & ~(vmg_word)LUA_COLLECTED;
    if (!(tag & LUA_COLLECTED))
        return tag < CLOSING_SLOT && ((tag & 15) <= LAST_PLAIN_TYPE || tag == LUA_LIGHT_FUNCTION);
    return (kind >= LUA_STRING && kind <= LUA_PROTOTYPE) || kind == LUA_LONG_STRING ||
           kind == LUA_C_CLOSURE;
}

/* `holder` has the flags of a table whose entry this is, or none. */
static void check_value(vmg_session *s, const vmg_slot *held, unsigned holder) {
    vmg_reader r = vmg_probing(s);
    vmg_word tag = held->where_high.at;
    vmg_object target;
    if (!is_possible_tag(tag))
        vmg_heap_suspect(s, "has the tag 0x%llx, which is of no kind", tag);
    if (!vmg_heap_is_checking(s) || !is_possible_tag(tag) || !vlua_object_in(held) ||
        !vmg_heap_find(s, held->word, &target) || !target.bytes)
        return;
    vmg_word marks = LUA_NUMBER(&r, held->word, string, marks);
    if (LUA_NUMBER(&r, held->word, string, kind) != (tag & ~(vmg_word)LUA_COLLECTED))
        vmg_heap_suspect(s, "has the tag 0x%llx, but 0x%llx is an object of another kind", tag,
                         held->word);
    else if (holder & IS_OLD && (marks & AGE_BITS) <= AGE_SURVIVOR)
        vmg_heap_suspect(s, "points from old to young, and no barrier has told the collector");
    else if (holder & IS_SCANNED && marks & WHITE_BITS)
        vmg_heap_suspect(s, "points from black to white: no barrier has told the collector, "
                            "which will leave it unmarked");
}

static bool refer_to_value(vmg_session *s, const vmg_slot *held, unsigned how, unsigned holder) {
    if (!(how & (VMG_REFERENCE_IS_WEAK | VMG_REFERENCE_IS_GUESS)))
        check_value(s, held, holder);
    return vmg_heap_refer(s, vlua_object_in(held), how);
}

static bool refer_from_cell(vmg_reader *r, vmg_word cell, unsigned how) {
    vmg_slot held = vlua_value_at(r, cell, LUA_AT(r, cell, value, tag));
    return refer_to_value(r->session, &held, how, 0);
}

static void refer_from_field(vmg_reader *r, vmg_word field, const char *name) {
    if (vmg_heap_refer(r->session, vmg_get_word(r, field), 0))
        vmg_heap_name(r->session, "%s", name);
}

/* A string is a value, and never weak. */
static unsigned hold_on(const vmg_slot *held, bool is_weak) {
    return is_weak && !vlua_is_string(held) ? VMG_REFERENCE_IS_WEAK : 0;
}

static void name_entry_of(vmg_session *s, const vmg_slot *key) {
    char name[96];
    vmg_text text = VMG_TEXT(name);
    bool is_text = vlua_is_string(key) && vmg_string_of(s, key, &text) && !text.cut;
    vmg_heap_name_key(s, key, is_text ? name : NULL, true);
}

static void refer_from_table(vmg_reader *r, const vmg_object *object) {
    vmg_session *s = r->session;
    vlua_table parts = vlua_open_table(r, object->address);
    vmg_word metatable = LUA_AT(r, object->address, table, metatable);
    unsigned weakness = vlua_class_of(s, vmg_get_word(r, metatable)).weakness;
    unsigned flags = weakness ? 0 : object->flags;
    vmg_slot key;
    vmg_slot held;
    refer_from_field(r, metatable, ".metatable");
    for (vmg_word i = 0; i < parts.array_count && !r->failed; i++) {
        held = vlua_element(r, &parts, i);
        if (refer_to_value(s, &held, hold_on(&held, weakness & WEAK_VALUES), flags))
            vmg_heap_name(s, "[%llu]", i + 1);
    }
    for (vmg_word i = 0; i < parts.node_count && !r->failed; i++) {
        if (!vlua_entry(r, &parts, i, &key, &held))
            continue;
        unsigned on_key = hold_on(&key, weakness & WEAK_KEYS && vlua_object_in(&key));
        unsigned on_value = weakness == WEAK_KEYS ? on_key : hold_on(&held, weakness & WEAK_VALUES);
        if (refer_to_value(s, &key, on_key, flags))
            vmg_heap_name(s, "<key>");
        if (refer_to_value(s, &held, on_value, flags))
            name_entry_of(s, &key);
    }
}

static void refer_from_cells(vmg_reader *r, vmg_word first, vmg_word count, const char *name) {
    for (vmg_word i = 0; i < count && !r->failed; i++)
        if (refer_from_cell(r, LUA_ROW(r, first, value, i), 0))
            vmg_heap_name(r->session, ".%s%llu", name, i + 1);
}

static void name_upvalue(vmg_session *s, vmg_word code, vmg_word index) {
    vmg_reader r = vmg_probing(s);
    char name[96];
    vmg_text text = VMG_TEXT(name);
    vmg_word known =
        vmg_get_word(&r, LUA_ROW(&r, LUA_WORD(&r, code, prototype, captures), capture, index));
    if (known && vmg_get_string(&r, vlua_text_of(&r, known), &text))
        vmg_heap_name(s, ".%s", name);
    else
        vmg_heap_name(s, ".upvalue%llu", index + 1);
}

static void refer_from_closure(vmg_reader *r, vmg_word address) {
    vmg_session *s = r->session;
    refer_from_field(r, LUA_AT(r, address, closure, prototype), ".code");
    for (vmg_word i = 0; i < LUA_NUMBER(r, address, closure, count); i++)
        if (vmg_heap_refer(
                s, vmg_get_word(r, LUA_AT(r, address, closure, upvalues) + i * vmg_word_size(s)),
                VMG_REFERENCE_IS_TO_BOX))
            name_upvalue(s, LUA_WORD(r, address, closure, prototype), i);
}

static void refer_from_prototype(vmg_reader *r, vmg_word address) {
    vmg_word word = vmg_word_size(r->session);
    refer_from_field(r, LUA_AT(r, address, prototype, source), "<source>");
    for (vmg_word i = 0; i < LUA_NUMBER(r, address, prototype, constant_count); i++)
        if (refer_from_cell(r, LUA_ROW(r, LUA_WORD(r, address, prototype, constants), value, i), 0))
            vmg_heap_name(r->session, ".constant%llu", i);
    for (vmg_word i = 0; i < LUA_NUMBER(r, address, prototype, inner_count); i++)
        refer_from_field(r, LUA_WORD(r, address, prototype, inner) + i * word, "<inner function>");
    for (vmg_word i = 0; i < LUA_NUMBER(r, address, prototype, capture_count); i++)
        refer_from_field(r, LUA_ROW(r, LUA_WORD(r, address, prototype, captures), capture, i),
                         "<name of an upvalue>");
    for (vmg_word i = 0; i < LUA_NUMBER(r, address, prototype, local_count); i++)
        refer_from_field(r, LUA_ROW(r, LUA_WORD(r, address, prototype, locals), local, i),
                         "<name of a local>");
}

/* While a Lua function runs, `top` does not say how many of its registers are in use. */
static void refer_from_thread(vmg_reader *r, vmg_word address) {
    vmg_session *s = r->session;
    vmg_word stack = LUA_WORD(r, address, thread, stack);
    vmg_word top = LUA_WORD(r, address, thread, top);
    vmg_word newest = LUA_WORD(r, address, thread, call);
    vmg_word cell_size = vmg_constant(s, LUA_SIZE_value);
    if (!stack || !newest)
        return;
    bool runs_lua = !LUA_NUMBER(r, address, thread, status) &&
                    !(vlua_call_status(r, newest) & (CALL_IS_C | CALL_IS_HOOKED));
    vmg_word sure = runs_lua ? LUA_WORD(r, newest, call, function) + cell_size : top;
    vmg_word end =
        runs_lua && LUA_WORD(r, newest, call, top) > top ? LUA_WORD(r, newest, call, top) : top;
    if (sure < stack || end < sure ||
        end > LUA_WORD(r, address, thread, stack_end) + SPARE_STACK_CELLS * cell_size) {
        vmg_heap_fault(s, "has its top outside its stack");
        return;
    }
    for (vmg_word cell = stack; cell < end && !r->failed; cell += cell_size)
        if (refer_from_cell(r, cell, cell < sure ? 0 : VMG_REFERENCE_IS_GUESS) &&
            !vmg_heap_name_slot_at(s, &(vmg_engine){.context = address, .is_suspended = true},
                                   cell))
            vmg_heap_name(s, "<cell %llu of its stack>", (cell - stack) / cell_size);
    for (vmg_list open = vmg_list_from(r, LUA_WORD(r, address, thread, open_upvalues),
                                       (long long)LUA_AT(r, 0, upvalue, closed));
         vmg_list_next(&open);)
        if (vmg_heap_refer(s, open.node, VMG_REFERENCE_IS_INTERNAL))
            vmg_heap_name(s, "<open upvalue>");
}

static void refer_to_ephemerons(vmg_session *s, vmg_word key) {
    const vlua_census *census = vlua_census_of(s);
    size_t first = 0;
    for (size_t end = census->ephemeron_count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (census->ephemerons[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < census->ephemeron_count && census->ephemerons[first].key == key; first++)
        if (vmg_heap_refer(s, census->ephemerons[first].value, 0))
            vmg_heap_name(s, "<its value in the weak table 0x%llx>",
                          census->ephemerons[first].table);
}

void vlua_refer_from(vmg_session *s, const vmg_object *object) {
    vmg_reader r = vmg_probing(s);
    vmg_word address = object->address;
    vmg_word kind = object->type == LUA_UNIVERSE ? 0 : LUA_NUMBER(&r, address, string, kind);
    if (!object->bytes) {
        vmg_heap_fault(s, "has a header of no known kind, or an impossible size");
    } else if (kind == LUA_TABLE) {
        refer_from_table(&r, object);
    } else if (kind == LUA_CLOSURE) {
        refer_from_closure(&r, address);
    } else if (kind == LUA_C_CLOSURE) {
        refer_from_cells(&r, LUA_AT(&r, address, c_closure, upvalues),
                         LUA_NUMBER(&r, address, closure, count), "upvalue");
    } else if (kind == LUA_USERDATA) {
        refer_from_field(&r, LUA_AT(&r, address, userdata, metatable), ".metatable");
        refer_from_cells(&r, LUA_AT(&r, address, userdata, values),
                         LUA_NUMBER(&r, address, userdata, count), "value");
    } else if (kind == LUA_UPVALUE) {
        if (refer_from_cell(&r, LUA_WORD(&r, address, upvalue, location), 0))
            vmg_heap_name(s, "<value>");
    } else if (kind == LUA_PROTOTYPE) {
        refer_from_prototype(&r, address);
    } else if (kind == LUA_THREAD) {
        refer_from_thread(&r, address);
    }
    if (r.failed)
        vmg_heap_fault(s, "has a part at 0x%llx that cannot be read", r.failed_at);
    refer_to_ephemerons(s, address);
}

static void refer_to_root(vmg_session *s, vmg_word address, const char *what) {
    if (vmg_heap_refer(s, address, VMG_REFERENCE_IS_INTERNAL))
        vmg_heap_explain(s, "%s", what);
}

static void refer_to_listed(vmg_reader *r, vmg_word head, const char *what) {
    for (vmg_list objects = vmg_list_from(r, vmg_get_word(r, head), 0); vmg_list_next(&objects);)
        refer_to_root(r->session, objects.node, what);
}

/* The table itself is judged as any other is, so these need not be. */
static void refer_to_globals(vmg_session *s, vmg_word registry) {
    vmg_reader r = vmg_probing(s);
    vlua_table parts = vlua_open_table(&r, registry);
    vmg_slot held = vlua_element(&r, &parts, GLOBALS_IN_REGISTRY);
    vmg_object found;
    vmg_slot key;
    if (!vmg_heap_find(s, held.word, &found) || !found.bytes ||
        LUA_NUMBER(&r, held.word, string, kind) != LUA_TABLE ||
        vlua_class_of(s, LUA_WORD(&r, held.word, table, metatable)).weakness)
        return;
    parts = vlua_open_table(&r, held.word);
    for (vmg_word i = 0; i < parts.node_count && !r.failed; i++) {
        char name[96];
        vmg_text text = VMG_TEXT(name);
        if (vlua_entry(&r, &parts, i, &key, &held) && vlua_is_string(&key) &&
            vmg_heap_find(s, vlua_object_in(&held), &found) && vmg_heap_refer(s, held.word, 0)) {
            vmg_string_of(s, &key, &text);
            vmg_heap_name(s, "%s", name);
            vmg_heap_explain(s, "a global");
        }
    }
}

void vlua_refer_from_roots(vmg_session *s) {
    vmg_reader r = vmg_reading(s, "a Lua state");
    const vlua_states *found = vlua_find_states(s, true);
    unsigned cursor = 0;
    for (vmg_word shared; (shared = vlua_next_universe(s, &cursor));) {
        vmg_word registry = LUA_WORD(&r, shared, universe, registry);
        refer_to_globals(s, registry);
        if (vmg_heap_refer(s, registry, VMG_REFERENCE_IS_INTERNAL)) {
            vmg_heap_name(s, "registry");
            vmg_heap_explain(s, "the table in which C code keeps its references");
        }
        refer_to_root(s, shared, "what a state's threads share");
        for (vmg_word i = 0; i < BASIC_TYPES; i++)
            refer_to_root(
                s,
                vmg_get_word(&r, LUA_AT(&r, shared, universe, metatables) + i * vmg_word_size(s)),
                "the metatable of a basic type");
        refer_to_listed(&r, LUA_AT(&r, shared, universe, to_finalise), "about to be finalised");
        refer_to_listed(&r, LUA_AT(&r, shared, universe, fixed), "never collected");
    }
    vmg_heap_refer_from_engines(s, false);
    for (const vlua_state *state = found->all; state < found->all + found->count; state++)
        refer_to_root(s, state->thread, "a main thread, or a coroutine that is running");
}
