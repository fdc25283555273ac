/* crowded WHAT COUNT: has that many of one thing, and then dumps itself or stops at checkpoint().
 */
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vmglass_hooks.h"

static struct frame {
    const char *file;
    long line;
} frame = {"source", 1};
static char engines[300];
static size_t engine_count = 1;

static vmg_item items[] = {
    VMG_ENGINES(VMG_ADDRESS(engines)),
    VMG_ROWS(char, VMG_VARIABLE(engine_count)),
    VMG_ZONE("stack", VMG_GROWS_UP),
    VMG_START(VMG_ADDRESS(&frame)),
    VMG_SIZE(VMG_NUMBER(sizeof frame)),
    VMG_REGISTER("fp", VMG_POINTER, VMG_PLAIN, VMG_ADDRESS(&frame)),
    VMG_STACK("calls", VMG_CALLS, "fp"),
    VMG_FRAME("call", "stack", struct frame),
    VMG_SLOT("file", VMG_STRING, VMG_FILE, VMG_FIELD(struct frame, file)),
    VMG_SLOT("line", VMG_INTEGER, VMG_LINE, VMG_FIELD(struct frame, line)),
};
VMG_RUNTIME("crowded", items);
VMG_DEFINE_HOOKS("crowded", VMG_ALL_EVENTS, "cell");

/* In the file's data, which is where records are looked for. */
static _Alignas(8) unsigned char likely_places[4200][8] = {{1}};
static struct link_map modules[4200];
static vmg_block blocks[1 << 16];
static vmg_edge edges[1 << 16];

__attribute__((noinline)) void checkpoint(void);
void checkpoint(void) {
    __asm__ volatile("" : : "r"(likely_places) : "memory");
}

/* Entries with no file lengthen the loader's list, for as long as the dump takes. */
static int dump_among_modules(size_t count) {
    struct link_map *last = _r_debug.r_map;
    for (count--; last->l_next; count--)
        last = last->l_next;
    for (size_t i = 0; i < count; i++)
        modules[i] = (struct link_map){.l_name = "", .l_next = i + 1 < count ? modules + i + 1 : 0};
    last->l_next = modules;
    int status = vmg_dump(1);
    last->l_next = NULL;
    return status;
}

static int plan(unsigned block_count, unsigned edge_count) {
    for (unsigned i = 0; i < block_count; i++)
        blocks[i] = (vmg_block){.start = i + 1, .end = i + 2};
    for (unsigned i = 0; i < edge_count; i++)
        edges[i] = (vmg_edge){.from = VMG_OUTSIDE, .to = i < block_count ? i : 0};
    return !vmg_plan_counters(1, blocks, block_count, edges, edge_count);
}

int main(int argc, char **argv) {
    static const unsigned char magic[] = {VMG_MAGIC_BYTES};
    const char *what = argc == 3 ? argv[1] : "";
    unsigned count = argc == 3 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;
    if (strcmp(what, "engines") == 0) {
        engine_count = count;
        return vmg_dump(1);
    }
    if (strcmp(what, "modules") == 0)
        return dump_among_modules(count);
    if (strcmp(what, "blocks") == 0)
        return plan(count, (1 << 16) - 1);
    if (strcmp(what, "edges") == 0)
        return plan(1, count);
    for (unsigned i = 0; i < count; i++)
        memcpy(likely_places[i], magic, sizeof magic);
    checkpoint();
    return 0;
}
