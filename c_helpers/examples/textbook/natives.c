/* The functions that are written in C. */
#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

static void *argument(int count, const value *arguments, int index, kind wanted) {
    object *found = index < count ? as_object(arguments[index]) : NULL;
    if (!found || found->kind != wanted)
        fail("an argument is of the wrong kind");
    return found;
}

static value append(int count, value *arguments) {
    list *to = argument(count, arguments, 0, LIST);
    for (int i = 1; i < count; i++) {
        to->items = grown(to->items, to->count, sizeof(value));
        to->items[to->count++] = arguments[i];
    }
    return arguments[0];
}

/* The cell before the arguments is the callee's, and will be the result's. */
static value make_list(int count, value *arguments) {
    arguments[-1] = of_object(new_object(LIST, sizeof(list)));
    return append(count + 1, arguments - 1);
}

static value store(int count, value *arguments) {
    table *in = argument(count, arguments, 0, TABLE);
    for (int i = 1; i + 1 < count; i += 2)
        put(in, argument(count, arguments, i, STRING), arguments[i + 1]);
    return arguments[0];
}

static value make_table(int count, value *arguments) {
    arguments[-1] = of_object(new_object(TABLE, sizeof(table)));
    return store(count + 1, arguments - 1);
}

static value make_set(int count, value *arguments) {
    set *made = new_object(SET, sizeof *made);
    for (int i = 0; i < count; i++) {
        double number = as_number(arguments[i]);
        if (!is_number(arguments[i]) || !(number >= 0 && number < 1e6))
            fail("a set holds small numbers");
        for (; made->size <= (int)number / 8; made->bytes[made->size++] = 0)
            made->bytes = grown(made->bytes, made->size, 1);
        made->bytes[(int)number / 8] |= 1 << (int)number % 8;
    }
    return of_object(made);
}

static void show_value(value v) {
    const object *header = as_object(v);
    if (is_number(v))
        printf("%.1f", as_number(v));
    else if (!header)
        fputs(same(v, NIL) ? "nil" : same(v, of_truth(true)) ? "true" : "false", stdout);
    else if (header->kind == STRING)
        printf("\"%s\"", ((const string *)header)->text);
    else
        fputs("object", stdout);
}

static value print(int count, value *arguments) {
    for (int i = 0; i < count; i++) {
        show_value(arguments[i]);
        putchar(i + 1 < count ? ' ' : '\n');
    }
    return NIL;
}

static void show_call(const frame *f) {
    const function *code = f->closure->function;
    int offset = (int)(f->ip - code->code) - 1;
    const run *line = code->runs;
    for (int left = offset; left >= line->length; line++)
        left -= line->length;
    printf("call %s %d", code->name ? code->name->text : "script", line->line);
    for (const local *each = code->locals; each < code->locals + code->local_count; each++) {
        if (each->from <= offset && offset < each->to) {
            printf(" %s=", each->name->text);
            show_value(f->cells[each->cell]);
        }
    }
    putchar('\n');
}

__attribute__((noinline)) static void checkpoint(void) {
    __asm__ volatile("" ::: "memory");
}

/* The machine's own account of its calls, and a place for a breakpoint. */
static value trace(int count, value *arguments) {
    for (int i = vm.frame_count; i--;)
        show_call(&vm.frames[i]);
    fflush(stdout);
    checkpoint();
    return count ? arguments[0] : NIL;
}

void define_natives(void) {
    static const native natives[] = {
        {.name = "list", .call = make_list},   {.name = "append", .call = append},
        {.name = "table", .call = make_table}, {.name = "store", .call = store},
        {.name = "numbers", .call = make_set}, {.name = "print", .call = print},
        {.name = "trace", .call = trace}};
    vm.globals = new_object(TABLE, sizeof(table));
    for (const native *each = natives; each < natives + sizeof natives / sizeof *natives; each++) {
        native *made = new_object(NATIVE, sizeof *made);
        made->name = each->name;
        made->call = each->call;
        put(vm.globals, intern(each->name, (int)strlen(each->name)), of_object(made));
    }
    put(vm.globals, intern("nil", 3), NIL);
    put(vm.globals, intern("true", 4), of_truth(true));
    put(vm.globals, intern("false", 5), of_truth(false));
}
