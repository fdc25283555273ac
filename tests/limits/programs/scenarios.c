/* Each scenario makes a target with `mock.size` of one thing. */
#include <stdio.h>
#include <string.h>

#include "mock.h"
#include "vmglass_compiled.h"
#include "vmglass_recordings.h"

static void *kept; /* the scenario's memory, which lasts as long as the process */
static uintptr_t area[600];

static void describe_numbered(vmg_item item, vmg_word number) {
    snprintf(item.text, sizeof item.text, "n%03llu", number);
    describe(&item, 1);
}

/* ---- The description ---- */

static void records(void) {
    for (vmg_word i = 1; i < mock.size; i++)
        publish(VMG_RECORD_RUNTIME, mock.items);
}

static void searched_bytes(void) {
    mock.searched_bytes = mock.size;
}

static void items(void) {
    for (vmg_word i = 1; i < mock.size; i++)
        describe_numbered((vmg_item)VMG_PRINT_AS("", VMG_RAW), i);
}

static void constants(void) {
    DESCRIBE(VMG_CONSTANTS(area));
    mock.items[1].place.offset = (int32_t)mock.size;
}

static void zones(void) {
    for (vmg_word i = 0; i < mock.size; i++) {
        describe_numbered((vmg_item)VMG_ZONE("", VMG_GROWS_UP), i);
        DESCRIBE(VMG_START(VMG_ADDRESS(area + i)), VMG_SIZE(VMG_NUMBER(sizeof *area)));
    }
}

static void registers(void) {
    for (vmg_word i = 0; i < mock.size; i++)
        describe_numbered((vmg_item)VMG_REGISTER("", VMG_RAW, VMG_PLAIN, VMG_NUMBER(0)), i);
}

static void stacks(void) {
    for (vmg_word i = 0; i < mock.size; i++)
        describe_numbered((vmg_item)VMG_STACK("", VMG_OTHER, ""), i);
}

static void kinds_of_frame(void) {
    DESCRIBE(VMG_STACK("calls", VMG_CALLS, ""));
    for (vmg_word i = 0; i < mock.size; i++)
        describe_numbered((vmg_item)VMG_FRAME_WORDS("", "", 0, 1), i);
}

/* ---- The machine ---- */

static void row_of_registers(void) {
    kept = zeroed(mock.size, 1);
    DESCRIBE(VMG_REGISTERS("r", 1, VMG_RAW, VMG_MEMORY(kept, 1), VMG_NUMBER(mock.size)));
}

static void segments(void) {
    void **links = kept = zeroed(mock.size, sizeof *links);
    for (vmg_word i = 1; i < mock.size; i++)
        links[i - 1] = links + i;
    DESCRIBE(VMG_ZONE("zone", VMG_GROWS_UP), VMG_SEGMENT(VMG_ADDRESS(links)), VMG_NEXT(VMG_WORD(0)),
             VMG_START(VMG_ADDRESS_OF(VMG_WORD(0))), VMG_SIZE(VMG_NUMBER(sizeof *links)),
             VMG_REGISTER("newest", VMG_POINTER_TO("zone"), VMG_PLAIN, VMG_ADDRESS(links)));
}

/* Only the last row has an engine. */
static void rows(void) {
    void **table = kept = zeroed(mock.size, sizeof *table);
    table[mock.size - 1] = area;
    DESCRIBE(VMG_ENGINES(VMG_ADDRESS(table)), VMG_ROW_POINTERS(VMG_NUMBER(mock.size)));
}

/* Each row is followed by the next byte. */
static void endless_engines(void) {
    struct pair {
        char first, second;
    };
    DESCRIBE(VMG_ENGINES(VMG_ADDRESS(area)),
             VMG_NEXT(VMG_ADDRESS_OF(VMG_FIELD(struct pair, second))));
}

static void engines(void) {
    kept = zeroed(mock.size, 1);
    DESCRIBE(VMG_ENGINES(VMG_ADDRESS(kept)), VMG_ROWS(char, VMG_NUMBER(mock.size)));
}

/* The one engine runs on the last. */
static void threads(void) {
    mock.threads = mock.size;
    mock.lacks_scratch = true; /* to sort them would be slow */
    DESCRIBE(VMG_ENGINES(VMG_ADDRESS(area)), VMG_THREAD_ID(VMG_NUMBER(mock.size)));
}

/* Only the oldest native frame has the register. */
static void pinned_register(void) {
    mock.native_frames = mock.size;
    mock.pinned_level = mock.size - 1;
    mock.pinned = (uintptr_t)(area + 7);
    DESCRIBE(VMG_ARRAY_ZONE("area", area),
             VMG_REGISTER("top", VMG_POINTER_TO("area"), VMG_TOP, VMG_MACHINE(VMG_X86_64_RBX)));
}

static void recording_threads(void) {
    static vmg_store store;
    static vmg_recorder recorder;
    /* They overlap, since a profile reads only the start of each. */
    size_t stride = offsetof(vmg_thread_record, unattributed);
    char *all = kept = zeroed(mock.size * stride + sizeof(vmg_thread_record), 1);
    for (vmg_word i = 0; i < mock.size; i++) {
        vmg_thread_record *each = (vmg_thread_record *)(all + i * stride);
        each->older = store.threads;
        each->profile.dropped = 1;
        store.threads = (uintptr_t)each;
    }
    recorder.store = (uintptr_t)&store;
    publish(VMG_RECORD_RECORDER, &recorder);
}

static void recording_threads_in_a_dump(void) {
    recording_threads();
    mock.lacks_scratch = true;
}

/* ---- Stacks ---- */

static void describe_calls(const void *newest, unsigned words) {
    DESCRIBE(VMG_REGISTER("fp", VMG_POINTER, VMG_PLAIN, VMG_ADDRESS(newest)),
             VMG_STACK("calls", VMG_CALLS, "fp"), VMG_FRAME_WORDS("call", "", 0, 1));
    mock.items[mock.item_count - 1].place.offset *= (int32_t)words;
    DESCRIBE(VMG_SLOT("link", VMG_POINTER, VMG_LINK, VMG_WORD(0)));
}

/* Each is run by a native frame of its own. */
static void linked_frames(void) {
    uintptr_t(*frames)[2] = kept = zeroed(mock.size, sizeof *frames);
    for (vmg_word i = 0; i < mock.size; i++) {
        frames[i][0] = i + 1 < mock.size ? (uintptr_t)frames[i + 1] : 0;
        frames[i][1] = C_STACK + i * C_FRAME_SIZE + 8;
    }
    mock.native_frames = mock.size + 1;
    describe_calls(frames, 2);
    DESCRIBE(VMG_SLOT("anchor", VMG_POINTER, VMG_ANCHOR, VMG_WORD(1)));
}

static void native_frames(void) {
    mock.native_frames = mock.size;
    describe_calls(NULL, 1);
}

static vmg_step step_without_address(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    (void)s, (void)frame;
    return cursor->index < mock.size ? VMG_STEP_FRAME : VMG_STEP_END;
}

static vmg_step step_in_order(vmg_session *s, vmg_cursor *cursor, vmg_frame *frame) {
    frame->address = cursor->index + 1;
    frame->flags = VMG_FRAME_IS_ORDERED;
    return step_without_address(s, cursor, frame);
}

/* Passes over all but the last few. */
static unsigned skim(vmg_session *s, vmg_checker *checker, vmg_cursor *cursor, unsigned most) {
    (void)s, (void)checker;
    return cursor->index + most < mock.size ? most : 0;
}

static void frames_without_address(void) {
    mock.decoder.step = step_without_address;
    DESCRIBE(VMG_STACK("choices", VMG_CHOICES, ""));
}

static void frames(void) {
    frames_without_address();
    mock.decoder.step = step_in_order;
    mock.decoder.skim = skim;
}

/* The last of these two kinds of slot is wild. */
static void row_of_slots(void) {
    uintptr_t *frame = kept = zeroed(2 + mock.size, sizeof *frame);
    frame[1] = mock.size;
    frame[1 + mock.size] = 0x1000;
    DESCRIBE(VMG_ARRAY_ZONE("area", area));
    describe_calls(frame, 2);
    DESCRIBE(VMG_SLOT("count", VMG_UNSIGNED, VMG_SLOT_COUNT, VMG_WORD(1)),
             VMG_SLOTS("s", 1, VMG_POINTER_TO("area"), VMG_WORD(2), VMG_GROWS_UP));
}

static void pointer_slots(void) {
    area[mock.size] = 0x1000;
    DESCRIBE(VMG_ARRAY_ZONE("area", area));
    describe_calls(area, 1 + (unsigned)mock.size);
    for (vmg_word i = 0; i < mock.size; i++) {
        vmg_item slot = VMG_SLOT("p000", VMG_POINTER_TO("area"), VMG_SAVED, VMG_WORD(1 + i));
        snprintf(slot.text, sizeof "p000", "p%03u", (unsigned)(1 + i) % 1000);
        describe(&slot, 1);
    }
}

static void inlined_calls(void) {
    static vmg_stack_map map = {.offset = 1};
    static vmg_method method = {"method", 0x1000, 16, sizeof *area, .maps = &map, .map_count = 1};
    static uintptr_t fragment[2] = {(uintptr_t)area, 0x1001};
    vmg_scope *scopes = kept = zeroed(mock.size + 1, sizeof *scopes);
    scopes[mock.size].procedure = "method";
    for (vmg_word i = 0; i < mock.size; i++)
        scopes[i] = (vmg_scope){.procedure = "inlined", .inlined_into = scopes + i + 1};
    map.innermost = scopes;
    DESCRIBE(VMG_METHODS(VMG_ADDRESS(&method)), VMG_ROWS(vmg_method, VMG_NUMBER(1)),
             VMG_STACK("calls", VMG_CALLS, ""), VMG_FRAGMENTS("", VMG_ADDRESS(fragment)),
             VMG_COMPILED_TOP(VMG_WORD(0), VMG_WORD(1)));
}

/* ---- Text ---- */

static char *long_text(void) {
    return kept = memset(zeroed(mock.size, 1), 'x', mock.size);
}

static void names(void) {
    area[1] = (uintptr_t)long_text();
    describe_calls(area, 2);
    DESCRIBE(VMG_SLOT("name", VMG_STRING, VMG_PROCEDURE, VMG_WORD(1)),
             VMG_SLOT("file", VMG_STRING, VMG_FILE, VMG_WORD(1)));
}

static void string(void) {
    DESCRIBE(VMG_REGISTER("value", VMG_STRING, VMG_PLAIN, VMG_ADDRESS(long_text())));
}

enum { PAIR = 1, INTEGER = 2, NIL = 3 };

static void nested_lists(void) {
    for (vmg_word i = 0; i < mock.size; i++) {
        area[2 * i] = i + 1 < mock.size ? (uintptr_t)(area + 2 * i + 2) + PAIR : 7 << 2 | INTEGER;
        area[2 * i + 1] = NIL;
    }
    DESCRIBE(VMG_REGISTER("value", VMG_VALUE, VMG_PLAIN, VMG_NUMBER((uintptr_t)area + PAIR)),
             VMG_TAG_PAIR("pair", 3, PAIR), VMG_TAG_INTEGER("integer", 3, INTEGER, 2),
             VMG_TAG_CONSTANT("[]", 3, NIL));
}

static bool print_long_text(vmg_session *s, const vmg_slot *slot, vmg_text *text) {
    (void)s, (void)slot;
    vmg_append(text, long_text(), mock.size);
    return true;
}

static void long_value(void) {
    mock.decoder.value = print_long_text;
    DESCRIBE(VMG_REGISTER("value", VMG_VALUE, VMG_PLAIN, VMG_NUMBER(1)));
}

static bool find_much(vmg_session *s) {
    for (vmg_word i = 0; i < mock.size; i++) {
        vmg_note(s, "note %llu", i);
        vmg_problem(s, 0, "problem %llu", i);
    }
    return true;
}

static void findings(void) {
    mock.decoder.start = find_much;
}

#define SCENARIO(name)                                                                             \
    { #name, name }
const scenario scenarios[] = {SCENARIO(records),
                              SCENARIO(searched_bytes),
                              SCENARIO(items),
                              SCENARIO(constants),
                              SCENARIO(zones),
                              SCENARIO(registers),
                              SCENARIO(stacks),
                              SCENARIO(kinds_of_frame),
                              SCENARIO(row_of_registers),
                              SCENARIO(segments),
                              SCENARIO(rows),
                              SCENARIO(engines),
                              SCENARIO(endless_engines),
                              SCENARIO(threads),
                              SCENARIO(pinned_register),
                              SCENARIO(recording_threads),
                              SCENARIO(recording_threads_in_a_dump),
                              SCENARIO(linked_frames),
                              SCENARIO(native_frames),
                              SCENARIO(frames_without_address),
                              SCENARIO(frames),
                              SCENARIO(row_of_slots),
                              SCENARIO(pointer_slots),
                              SCENARIO(inlined_calls),
                              SCENARIO(names),
                              SCENARIO(string),
                              SCENARIO(nested_lists),
                              SCENARIO(long_value),
                              SCENARIO(findings),
                              {NULL, NULL}};
