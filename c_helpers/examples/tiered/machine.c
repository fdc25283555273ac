/* Runs main (interpreted), outer and middle (compiled), leaf (interpreted) and inner (compiled). */
#include "machine.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

processor cpu;
fragment *newest;
uintptr_t stack[256];
patch side_stack[8];
int side_stack_depth;
int the_object;

static char *stack_top = (char *)stack + sizeof stack;

__attribute__((noinline)) void checkpoint(void);
void checkpoint(void) {
    __asm__ volatile("" : : : "memory");
}

static const vmg_method *method_at(const instruction *pc) {
    for (const vmg_method *m = methods; m < methods + METHODS; m++)
        if ((uintptr_t)pc - m->start < m->size)
            return m;
    abort();
}

static void move_saved_registers(const vmg_method *m, char *sp, bool saving) {
    char *at = sp + m->saved_offset;
    for (int bank = 0; bank < 2; bank++) {
        for (int i = 0; i < (bank ? 2 : 6); i++) {
            void *live = bank ? (void *)&cpu.f[i] : (void *)&cpu.r[i];
            size_t size = bank ? sizeof cpu.f[i] : sizeof cpu.r[i];
            if ((bank ? m->saved_floating : m->saved_general) >> i & 1) {
                memcpy(saving ? at : live, saving ? live : at, size);
                at += size;
            }
        }
    }
}

static const instruction **return_slot(const vmg_method *m, char *sp) {
    return (const instruction **)(sp + m->return_offset);
}

static void enter(fragment *f, const vmg_method *m, const instruction *resume) {
    f->sp = stack_top -= m->frame_size;
    *return_slot(m, f->sp) = resume;
    move_saved_registers(m, f->sp, true);
    f->pc = (const instruction *)m->start;
}

static void leave(fragment *f, const vmg_method *m) {
    move_saved_registers(m, f->sp, false);
    f->pc = *return_slot(m, f->sp);
    f->sp = stack_top += m->frame_size;
}

static void instrument(const fragment *f) {
    const vmg_method *m = method_at(f->pc);
    side_stack[side_stack_depth++] = (patch){*return_slot(m, f->sp), f->sp};
    *return_slot(m, f->sp) = trampoline;
}

static uint32_t spilled(const fragment *f, int offset) {
    uint32_t word;
    memcpy(&word, f->sp + offset, sizeof word);
    return word;
}

static void show(const fragment *f, const instruction *at) {
    bool on_stack = at->operation == SHOW_SPILLED || at->operation == SHOW_SPILLED_PAIR;
    uint32_t low = on_stack ? spilled(f, at->a) : (uint32_t)cpu.r[at->a];
    uint32_t high = on_stack ? spilled(f, at->b) : (uint32_t)cpu.r[at->b];
    if (at->operation == SHOW_FLOAT)
        printf("%s=%g\n", at->text, cpu.f[at->a]);
    else
        printf("%s=%lld\n", at->text,
               at->operation >= SHOW_PAIR ? (long long)((uint64_t)high << 32 | low) : (int32_t)low);
}

static void interpret(const char *name, int method);

static void execute(fragment *f) {
    const instruction *at = f->pc++;
    uint32_t word = (uint32_t)cpu.r[at->a];
    switch (at->operation) {
    case SET:
    case SET_OBJECT:
        cpu.r[at->a] = at->operation == SET ? (uintptr_t)at->b : (uintptr_t)&the_object;
        break;
    case SET_FLOAT:
        cpu.f[at->a] = at->b / 4.0;
        break;
    case SPILL:
        memcpy(f->sp + at->b, &word, sizeof word);
        break;
    case CALL:
        enter(f, &methods[at->a], f->pc);
        break;
    case INTERPRET:
        f->saved = cpu;
        memset(&cpu, 0x5a, sizeof cpu);
        interpret("leaf", INNER);
        cpu = f->saved;
        break;
    case INSTRUMENT:
        instrument(f);
        break;
    case STOP:
        checkpoint();
        break;
    case RETURN:
        leave(f, method_at(at));
        break;
    case TRAMPOLINE:
        f->pc = side_stack[--side_stack_depth].real;
        break;
    default:
        show(f, at);
    }
}

__attribute__((noinline)) static void run_compiled(int method) {
    fragment f = {.older = newest};
    enter(&f, &methods[method], NULL);
    newest = &f;
    while (f.pc)
        execute(&f);
    newest = f.older;
}

/* Its one program is a function that calls another, which calls a compiled method. */
__attribute__((noinline)) static void interpret(const char *name, int method) {
    interpreter_frame first = {NULL, name, "script.src", 2, 1, {10 + method, 0}};
    interpreter_frame second = {&first, "call_compiled", "script.src", 3, 2, {20 + method, -1}};
    fragment f = {.older = newest, .interpreted = &second};
    newest = &f;
    run_compiled(method);
    printf("%s.v0=%ld\n", name, (long)f.interpreted->caller->locals[0]);
    newest = f.older;
}

int main(void) {
    interpret("main", OUTER);
    return 0;
}
