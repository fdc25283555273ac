/* A scripting language whose frames name themselves, and whose names are also C's. With
 * -DDECODER_ONLY it is its decoder, as a library for `vm decoder`. */
#include <stdio.h>

#include "vmglass_decoder.h"
#include "vmglass_hooks.h"

/* An odd word is an integer, and an even one points to a table. */
typedef uintptr_t value;
#define NUMBER(n) ((value)(n)*2 + 1)

typedef struct table {
    uintptr_t count;
    struct entry {
        const char *key; /* null for an element */
        value held;
    } entries[1200];
} table;

typedef struct frame {
    struct frame *caller;
    const char *name;
    value item;
    long step;
    uint32_t low, gap, high;
} frame;

#ifndef BRAND
#define BRAND "table"
#endif
#ifndef DECODER_SIZE
#define DECODER_SIZE sizeof decoder
#endif

static bool show_value(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "a table");
    if (slot->word & 1)
        vmg_print(text, "%llu", slot->word / 2);
    else
        vmg_print(text, BRAND " of %llu", vmg_get_word(&r, slot->word));
    return true;
}

static bool next_child(vmg_session *s, vmg_children *cursor, vmg_child *child) {
    vmg_reader r = vmg_reading(s, "a table");
    vmg_text name = VMG_TEXT(child->value.name);
    vmg_word parent = cursor->parent->word;
    vmg_word entry = parent + offsetof(table, entries) + cursor->count * sizeof(struct entry);
    if (parent & 1 || cursor->count >= vmg_get_word(&r, parent))
        return false;
    vmg_word key = vmg_get_word(&r, entry);
    child->kind = key ? VMG_CHILD_TEXT_KEY : VMG_CHILD_ELEMENT;
    child->flags = VMG_CHILD_IS_MEMBER;
    child->index = (long long)cursor->count;
    child->value.type = VMG_TYPE_VALUE;
    vmg_load_slot(s, &child->value, entry + offsetof(struct entry, held), sizeof(value));
    return key ? vmg_get_string(&r, key, &name) : !r.failed;
}

static bool give_globals(vmg_session *s, const vmg_frame *from, unsigned level, vmg_slot *scope) {
    (void)from;
    *scope = (vmg_slot){.type = VMG_TYPE_VALUE, .word = vmg_constant(s, 0)};
    return !level;
}

/* After the described slots comes a number whose halves lie apart. */
static bool give_slot(vmg_session *s, const vmg_frame *of, unsigned index, vmg_slot *slot) {
    vmg_slot high = {.word = 0};
    if (vmg_described_slot(s, of, index, slot))
        return true;
    if (!index || !vmg_described_slot(s, of, index - 1, slot))
        return false;
    *slot = (vmg_slot){.name = "wide", .type = VMG_TYPE_UNSIGNED};
    vmg_load_slot(s, slot, of->address + offsetof(frame, low), 4);
    vmg_load_slot(s, &high, of->address + offsetof(frame, high), 4);
    slot->where_high = high.where;
    slot->word |= high.word << 32;
    return true;
}

#ifdef SOURCE_NAMES
/* The second is also the name of another slot. */
static void name_variable(vmg_session *s, const vmg_frame *of, const vmg_slot *slot,
                          vmg_text *name) {
    (void)s, (void)of;
    vmg_print(name, "%s",
              vmg_same(slot->name, "item")   ? "Settings"
              : vmg_same(slot->name, "wide") ? "step"
                                             : "");
}
#else
#define name_variable NULL
#endif

static const vmg_decoder decoder = {.size = DECODER_SIZE,
                                    .slot = give_slot,
                                    .value = show_value,
                                    .child = next_child,
                                    .globals = give_globals,
                                    .variable = name_variable};
VMG_DECODER("script", decoder);

#ifndef DECODER_ONLY
typedef struct pair {
    int left, right;
} pair;

static table numbers;
static table twins = {2, {{"same", (value)&numbers}, {"same", (value)&twins}}};
static table config = {
    4,
    {{"depth", NUMBER(3)}, {"two words", NUMBER(4)}, {"a=b", NUMBER(5)}, {"self", (value)&config}}};
static table globals = {5,
                        {{"total", NUMBER(1)},
                         {"config", (value)&config},
                         {"numbers", (value)&numbers},
                         {"twins", (value)&twins},
                         {"opterr", NUMBER(9)}}};
static uintptr_t constants[] = {(uintptr_t)&globals};

frame *newest;
volatile long total = 555, step = 777, only_in_c = 43;
value held_by_c = (value)&config;
pair not_a_word = {1, 2};

static vmg_item items[] = {
    VMG_USES_DECODER("script"),
    VMG_CONSTANTS(constants),
    VMG_REGISTER("fp", VMG_POINTER, VMG_PLAIN, VMG_VARIABLE(newest)),
    VMG_STACK("calls", VMG_CALLS, "fp"),
    VMG_FRAME("call", "", frame),
    VMG_SLOT("caller", VMG_POINTER, VMG_LINK, VMG_FIELD(frame, caller)),
    VMG_SLOT("name", VMG_STRING, VMG_PROCEDURE, VMG_FIELD(frame, name)),
    VMG_SLOT("item", VMG_VALUE, VMG_ARGUMENT, VMG_FIELD(frame, item)),
    VMG_SLOT("step", VMG_INTEGER, VMG_PLAIN, VMG_FIELD(frame, step)),
    VMG_PRINT_AS("value", VMG_VALUE),
    VMG_PRINT_AS("pair", VMG_VALUE),
};
VMG_RUNTIME("scripted", items);
VMG_DEFINE_HOOKS("scripted", VMG_EVENT_BIT(CALL) | VMG_EVENT_BIT(PROCEED), "");

__attribute__((noinline)) void checkpoint(void);
void checkpoint(void) {
    __asm__ volatile("" : : : "memory");
}

static void store(volatile value *place, value word) {
    *place = word;
}

static void read_(volatile frame *own) {
    checkpoint();
    own->gap = 1;
    own->high = 1;
    own->low = 2;
}

static void call(const char *name, value item, void (*body)(volatile frame *)) {
    frame own = {.caller = newest, .name = name, .item = item, .step = 6};
    newest = &own;
    VMG_HOOK_CALL(vmg_procedure(name, "script.src", 1), 0);
    body(&own);
    VMG_HOOK_PROCEED(vmg_procedure(name, "script.src", 1));
    newest = own.caller;
}

static void start(volatile frame *own) {
    (void)own;
    call("read", (value)&config, read_);
    total++;
    store(&globals.entries[0].held, NUMBER(2));
    store(&config.entries[0].held, NUMBER(30));
    checkpoint();
}

int main(void) {
    for (; numbers.count < 1200; numbers.count++)
        numbers.entries[numbers.count].held = NUMBER(numbers.count * 10);
    call("start", NUMBER(0), start);
    return puts("done") < 0;
}
#endif
