/* random_flow SEED: runs random flow graphs that call each other and throw, counting every edge
 * itself. It stops at checkpoint() now and then, after printing its counts. */
#include <stdio.h>
#include <stdlib.h>

#include "vmglass_hooks.h"

enum { PROCEDURES = 4, BLOCKS = 9, EDGES = 2 * BLOCKS + 1, DEPTH = 12, BLOCK_SIZE = 4 };

typedef struct procedure {
    const char *name;
    char *start;
    char *end;
    vmg_graph *graph;
    vmg_block blocks[BLOCKS];
    vmg_edge edges[EDGES];
    unsigned long edge_counts[EDGES];
    unsigned long call_counts[BLOCKS];
} procedure;

typedef struct frame {
    char *pc;
    procedure *procedure;
} frame;

static char code[PROCEDURES][BLOCKS][BLOCK_SIZE];
static procedure procedures[PROCEDURES] = {
    {.name = "p0"}, {.name = "p1"}, {.name = "p2"}, {.name = "p3"}};
static frame frames[DEPTH];
static frame *top;
static unsigned long long seed;

static vmg_item items[] = {
    VMG_ARRAY_ZONE("frames", frames),
    VMG_REGISTER("top", VMG_POINTER_TO("frames"), VMG_TOP, VMG_VARIABLE(top)),
    VMG_LABELS(VMG_ADDRESS(procedures)),
    VMG_ROWS(procedure, VMG_NUMBER(PROCEDURES)),
    VMG_NAMED(VMG_FIELD(procedure, name)),
    VMG_START(VMG_FIELD(procedure, start)),
    VMG_END(VMG_FIELD(procedure, end)),
    VMG_STACK("calls", VMG_CALLS, "top"),
    VMG_FRAME("frame", "frames", frame),
    VMG_SLOT("pc", VMG_CODE, VMG_PC, VMG_FIELD(frame, pc)),
};
VMG_RUNTIME("random", items);
VMG_DEFINE_HOOKS("random", 0, "");

static unsigned below(unsigned limit) {
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)(seed >> 33) % limit;
}

__attribute__((noinline)) void checkpoint(void);
void checkpoint(void) {
    __asm__ volatile("" : : : "memory");
}

/* Edge 0 is the way in, and block b leaves by 2b + 1 or 2b + 2. Loops and twin edges may occur. */
static void make(procedure *p, char (*blocks)[BLOCK_SIZE]) {
    p->start = blocks[0];
    p->end = p->start + BLOCKS * BLOCK_SIZE;
    p->edges[0] = (vmg_edge){VMG_OUTSIDE, 0, below(9), NULL};
    for (unsigned b = 0; b < BLOCKS; b++) {
        uintptr_t start = (uintptr_t)blocks[b];
        p->blocks[b] = (vmg_block){start, start + BLOCK_SIZE, below(3) ? 0 : start + 1,
                                   (uintptr_t)code[below(PROCEDURES)]};
        for (unsigned e = 1; e <= 2; e++)
            p->edges[2 * b + e] =
                (vmg_edge){b, below(5) ? below(BLOCKS) : VMG_OUTSIDE, below(9), NULL};
    }
    p->graph = vmg_plan_counters((uintptr_t)p->start, p->blocks, BLOCKS, p->edges, EDGES);
}

static void take(procedure *p, unsigned edge) {
    unsigned to = p->edges[edge].to;
    VMG_HOOK_EDGE(p->edges[edge].counter);
    p->edge_counts[edge]++;
    if (to == VMG_OUTSIDE)
        top = top == frames ? NULL : top - 1;
    else
        top->pc = (char *)p->blocks[to].start;
}

static void call(procedure *p) {
    top = top ? top + 1 : frames;
    top->procedure = p;
    take(p, 0);
}

static void throw_out(void) {
    for (int is_caller = 0; top; is_caller = 1) {
        uint64_t *counter =
            vmg_position_counter(top->procedure->graph, (uintptr_t)top->pc - is_caller);
        VMG_HOOK_ABANDON(counter);
        top = top == frames ? NULL : top - 1;
    }
}

static void step(void) {
    procedure *p = top->procedure;
    unsigned b = (unsigned)(top->pc - p->start) / BLOCK_SIZE;
    int calls = (uintptr_t)top->pc == p->blocks[b].call_at;
    if (!below(60) || (calls && top == frames + DEPTH - 1)) {
        throw_out();
    } else if ((uintptr_t)top->pc + 1 == p->blocks[b].end) {
        take(p, 2 * b + 1 + below(2));
    } else {
        top->pc += 1 + calls;
        p->call_counts[b] += (unsigned long)calls;
        if (calls)
            call(&procedures[(p->blocks[b].callee - (uintptr_t)code) / sizeof code[0]]);
    }
}

static void print_counts(void) {
    for (procedure *p = procedures; p < procedures + PROCEDURES; p++) {
        printf("edges of %s:", p->name);
        for (int e = 0; e < EDGES; e++)
            printf(" %lu", p->edge_counts[e]);
        printf("\ncalls of %s:", p->name);
        for (int b = 0; b < BLOCKS; b++)
            printf(" %lu", p->call_counts[b]);
        printf("\n");
    }
    fflush(stdout);
}

int main(int argc, char **argv) {
    seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    for (int i = 0; i < PROCEDURES; i++)
        make(&procedures[i], code[i]);
    for (int stops = 0; stops < 6; stops++) {
        for (unsigned steps = below(3000); steps; steps--)
            top ? step() : call(&procedures[below(PROCEDURES)]);
        print_counts();
        checkpoint();
    }
    return 0;
}
