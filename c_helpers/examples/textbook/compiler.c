/* Compiles source text to bytecode in one pass. Each form leaves one value on the stack:
 *
 *   (def (NAME PARAMETER...) FORM...)   (fn (PARAMETER...) FORM...)   (let NAME FORM FORM...)
 *   (set NAME FORM)   (if FORM FORM FORM)   (while FORM FORM...)   (+ A B)   (- A B)   (< A B) */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

typedef struct unit {
    struct unit *enclosing;
    function *made;
    int depth; /* of its frame's cells */
} unit;

static const char *next;
static const char *file_name;
static int current_line;

static void expect(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file_name, current_line, what);
        exit(1);
    }
}

static char peek(void) {
    for (; isspace((unsigned char)*next) || *next == ';';
         next += *next == ';' ? strcspn(next, "\n") : 1)
        current_line += *next == '\n';
    return *next;
}

static bool take(char wanted) {
    return peek() == wanted && *next++;
}

static string *word(void) {
    peek();
    int length = (int)strcspn(next, "() \t\r\n");
    expect(length, "a name");
    return intern((next += length) - length, length);
}

static bool take_word(const char *wanted) {
    size_t length = strlen(wanted);
    bool found = peek() && strcspn(next, "() \t\r\n") == length && !memcmp(next, wanted, length);
    next += found ? length : 0;
    return found;
}

static void emit_byte(function *f, int byte, int line) {
    expect(byte < 256, "a smaller function");
    f->code = grown(f->code, f->code_size, 1);
    f->code[f->code_size++] = (uint8_t)byte;
    if (!f->run_count || f->runs[f->run_count - 1].line != line) {
        f->runs = grown(f->runs, f->run_count, sizeof(run));
        f->runs[f->run_count++] = (run){line, 0};
    }
    f->runs[f->run_count - 1].length++;
}

/* An operand of -1 is none. Returns the offset after the instruction. */
static int emit(unit *u, int line, opcode op, int operand, int pushes) {
    emit_byte(u->made, op, line);
    if (op >= JUMP && op <= LOOP)
        emit_byte(u->made, operand >> 8, line);
    if (operand >= 0)
        emit_byte(u->made, op >= JUMP && op <= LOOP ? operand & 255 : operand, line);
    u->depth += pushes;
    return u->made->code_size;
}

static void land(const unit *u, int jump_end) {
    int distance = u->made->code_size - jump_end;
    u->made->code[jump_end - 2] = (uint8_t)(distance >> 8);
    u->made->code[jump_end - 1] = (uint8_t)distance;
}

static int constant(function *f, value v) {
    for (int i = 0; i < f->constant_count; i++)
        if (same(f->constants[i], v))
            return i;
    f->constants = grown(f->constants, f->constant_count, sizeof v);
    f->constants[f->constant_count] = v;
    return f->constant_count++;
}

/* Names the top cell, until its `to` is set. */
static int declare(unit *u, string *name) {
    function *f = u->made;
    f->locals = grown(f->locals, f->local_count, sizeof(local));
    f->locals[f->local_count] = (local){name, u->depth - 1, f->code_size, INT32_MAX};
    return f->local_count++;
}

static int cell_of(const function *f, const string *name) {
    for (int i = f->local_count; i--;)
        if (f->locals[i].name == name && f->locals[i].to == INT32_MAX)
            return f->locals[i].cell;
    return -1;
}

static int capture_of(unit *u, string *name) {
    function *f = u->made;
    for (int i = 0; i < f->capture_count; i++)
        if (f->captures[i].name == name)
            return i;
    int cell = u->enclosing ? cell_of(u->enclosing->made, name) : -1;
    int outer = u->enclosing && cell < 0 ? capture_of(u->enclosing, name) : -1;
    if (cell < 0 && outer < 0)
        return -1;
    f->captures = grown(f->captures, f->capture_count, sizeof(local));
    f->captures[f->capture_count] = (local){name, cell < 0 ? -1 - outer : cell, 0, 0};
    return f->capture_count++;
}

static void access(unit *u, int line, string *name, bool sets) {
    int index = cell_of(u->made, name);
    opcode get = index >= 0                           ? GET_LOCAL
                 : (index = capture_of(u, name)) >= 0 ? GET_UPVALUE
                                                      : GET_GLOBAL;
    emit(u, line, get + sets, index >= 0 ? index : constant(u->made, of_object(name)), !sets);
}

static void form(unit *u);

static void body(unit *u, char end) {
    for (form(u); peek() != end; form(u))
        emit(u, current_line, POP, -1, -1);
}

static function *function_body(unit *enclosing, string *name) {
    unit u = {enclosing, new_object(FUNCTION, sizeof(function)), 1};
    u.made->name = name;
    u.made->file = file_name;
    for (; enclosing && !take(')'); u.made->arity++) {
        u.depth++;
        declare(&u, word());
    }
    body(&u, enclosing ? ')' : '\0');
    emit(&u, current_line, RETURN, -1, 0);
    return u.made;
}

static void closure_form(unit *u, int line, bool is_named) {
    expect(take('('), "parameters");
    string *name = is_named ? word() : intern("fn", 2);
    emit(u, line, MAKE_CLOSURE, constant(u->made, of_object(function_body(u, name))), 1);
    if (is_named)
        access(u, line, name, true);
}

static void let_form(unit *u) {
    string *name = word();
    form(u);
    int index = declare(u, name);
    body(u, ')');
    u->made->locals[index].to = emit(u, current_line, END_LOCAL, -1, -1) - 1;
}

static void if_form(unit *u, int line) {
    form(u);
    int otherwise = emit(u, line, JUMP_UNLESS, 0, -1);
    form(u);
    int done = emit(u, line, JUMP, 0, -1);
    land(u, otherwise);
    form(u);
    land(u, done);
}

static void while_form(unit *u, int line) {
    int start = u->made->code_size;
    form(u);
    int done = emit(u, line, JUMP_UNLESS, 0, -1);
    body(u, ')');
    emit(u, line, LOOP, emit(u, line, POP, -1, -1) + 3 - start, 0);
    land(u, done);
    emit(u, line, CONSTANT, constant(u->made, NIL), 1);
}

static void call_form(unit *u, int line) {
    opcode op = take_word("+") ? ADD : take_word("-") ? SUBTRACT : take_word("<") ? LESS : CALL;
    int count = 0;
    for (; peek() != ')'; count++)
        form(u);
    expect(op == CALL ? count > 0 : count == 2, "other operands");
    emit(u, line, op, op == CALL ? count - 1 : -1, 1 - count);
}

static void compound_form(unit *u, int line) {
    bool is_named = take_word("def");
    if (is_named || take_word("fn")) {
        closure_form(u, line, is_named);
    } else if (take_word("let")) {
        let_form(u);
    } else if (take_word("if")) {
        if_form(u, line);
    } else if (take_word("while")) {
        while_form(u, line);
    } else if (take_word("set")) {
        string *name = word();
        form(u);
        access(u, line, name, true);
    } else {
        call_form(u, line);
    }
    expect(take(')'), "a closing parenthesis");
}

static void form(unit *u) {
    char *end;
    if (take('(')) {
        compound_form(u, current_line);
    } else if (take('"')) {
        int length = (int)strcspn(next, "\"\n");
        emit(u, current_line, CONSTANT, constant(u->made, of_object(intern(next, length))), 1);
        next += length;
        expect(*next++ == '"', "a closing quote");
    } else if (isdigit((unsigned char)*next)) {
        emit(u, current_line, CONSTANT, constant(u->made, of_number(strtod(next, &end))), 1);
        next = end;
    } else {
        access(u, current_line, word(), false);
    }
}

function *compile(const char *file, const char *source) {
    next = source;
    file_name = file;
    current_line = 1;
    return function_body(NULL, NULL);
}
