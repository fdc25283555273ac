/* The interpreter. Its only concession to vmglass is two hooks, which compile to nothing. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>

#include "vmglass_hooks.h"

VMG_DEFINE_HOOKS("textbook", VMG_EVENT_BIT(CALL) | VMG_EVENT_BIT(PROCEED), "");

machine vm;

void fail(const char *complaint) {
    fprintf(stderr, "error: %s\n", complaint);
    abort();
}

static void grow_stack(void) {
    ptrdiff_t size = vm.top - vm.stack;
    value *old = vm.stack;
    value *larger = calloc(2 * size + 8, sizeof(value));
    if (!larger)
        fail("out of memory");
    if (size)
        memcpy(larger, old, size * sizeof(value));
    for (int i = 0; i < vm.frame_count; i++)
        vm.frames[i].cells = larger + (vm.frames[i].cells - old);
    for (upvalue *open = vm.open_upvalues; open; open = open->next_open)
        open->location = larger + (open->location - old);
    vm.stack = larger;
    vm.top = larger + size;
    vm.stack_end = larger + 2 * size + 8;
    free(old);
}

static void push(value v) {
    if (vm.top == vm.stack_end)
        grow_stack();
    *vm.top = v;
    vm.top++;
}

static upvalue *capture(value *cell) {
    upvalue **link = &vm.open_upvalues;
    while (*link && (*link)->location > cell)
        link = &(*link)->next_open;
    if (!*link || (*link)->location != cell) {
        upvalue *made = new_object(UPVALUE, sizeof *made);
        made->location = cell;
        made->next_open = *link;
        *link = made;
    }
    return *link;
}

/* The top value replaces those from `cell` on, and closures keep any that they captured. */
static void collapse_to(value *cell) {
    for (upvalue *open; (open = vm.open_upvalues) && open->location >= cell;) {
        open->closed = *open->location;
        open->location = &open->closed;
        vm.open_upvalues = open->next_open;
    }
    *cell = vm.top[-1];
    vm.top = cell + 1;
}

static void make_closure(function *code, const frame *maker) {
    closure *made = new_object(CLOSURE, sizeof *made + code->capture_count * sizeof(void *));
    made->function = code;
    for (int i = 0; maker && i < code->capture_count; i++) {
        int cell = code->captures[i].cell;
        made->upvalues[i] =
            cell < 0 ? maker->closure->upvalues[-1 - cell] : capture(maker->cells + cell);
        made->count++;
    }
    push(of_object(made));
}

static void call(int count) {
    value *cells = vm.top - count - 1;
    object *callee = as_object(*cells);
    collect_if_due();
    if (callee && callee->kind == NATIVE) {
        *cells = ((native *)callee)->call(count, cells + 1);
        vm.top = cells + 1;
        return;
    }
    if (!callee || callee->kind != CLOSURE || ((closure *)callee)->function->arity != count)
        fail("that is no function of so many arguments");
    const uint8_t *code = ((closure *)callee)->function->code;
    static int capacity;
    if (vm.frame_count == capacity)
        vm.frames = grown(vm.frames, capacity++, sizeof(frame));
    vm.frames[vm.frame_count] = (frame){(closure *)callee, code, cells};
    vm.frame_count++;
    VMG_HOOK_CALL(code, 0);
}

static void calculate(opcode op) {
    if (!is_number(vm.top[-2]) || !is_number(vm.top[-1]))
        fail("that is no number");
    double a = as_number(vm.top[-2]), b = as_number(vm.top[-1]);
    vm.top[-2] = op == LESS ? of_truth(a < b) : of_number(op == ADD ? a + b : a - b);
    vm.top--;
}

static void jump(frame *f, opcode op) {
    int distance = f->ip[0] << 8 | f->ip[1];
    bool stays = op == JUMP_UNLESS && !same(vm.top[-1], NIL) && !same(vm.top[-1], of_truth(false));
    vm.top -= op == JUMP_UNLESS;
    f->ip += 2 + (stays ? 0 : op == LOOP ? -distance : distance);
}

static void get_global(value name) {
    const entry *found = find_entry(vm.globals, (string *)as_object(name));
    if (!found || !found->key)
        fail("that name is not defined");
    push(found->value);
}

__attribute__((noinline)) void interpret(function *script) {
    make_closure(script, NULL);
    call(0);
    while (vm.frame_count) {
        frame *f = &vm.frames[vm.frame_count - 1];
        const value *constants = f->closure->function->constants;
        opcode op = *f->ip++;
        switch (op) {
        case CONSTANT:
            push(constants[*f->ip++]);
            break;
        case POP:
            vm.top--;
            break;
        case GET_LOCAL:
            push(f->cells[*f->ip++]);
            break;
        case SET_LOCAL:
            f->cells[*f->ip++] = vm.top[-1];
            break;
        case END_LOCAL:
            collapse_to(vm.top - 2);
            break;
        case GET_UPVALUE:
            push(*f->closure->upvalues[*f->ip++]->location);
            break;
        case SET_UPVALUE:
            *f->closure->upvalues[*f->ip++]->location = vm.top[-1];
            break;
        case GET_GLOBAL:
            get_global(constants[*f->ip++]);
            break;
        case SET_GLOBAL:
            put(vm.globals, (string *)as_object(constants[*f->ip++]), vm.top[-1]);
            break;
        case ADD:
        case SUBTRACT:
        case LESS:
            calculate(op);
            break;
        case JUMP:
        case JUMP_UNLESS:
        case LOOP:
            jump(f, op);
            break;
        case CALL:
            call(*f->ip++);
            break;
        case MAKE_CLOSURE:
            make_closure((function *)as_object(constants[*f->ip++]), f);
            break;
        case RETURN:
            VMG_HOOK_PROCEED(f->closure->function->code);
            vm.frame_count--;
            collapse_to(f->cells);
        }
    }
}

int main(int argc, char **argv) {
    static char source[1 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file || !fread(source, 1, sizeof source - 1, file)) {
        fprintf(stderr, "usage: textbook FILE\n");
        return 2;
    }
    fclose(file);
    define_natives();
    interpret(compile(argv[1], source));
    return 0;
}
