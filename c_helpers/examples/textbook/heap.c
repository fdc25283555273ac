/* Objects, tables, and their collection by mark and sweep. */
#include <stdlib.h>

#include "machine.h"

static int object_count, next_collection = 64;

static void *zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

void *grown(void *array, int count, size_t size) {
    if (count & (count - 1))
        return array;
    array = realloc(array, (count ? 2 * (size_t)count : 1) * size);
    if (!array)
        abort();
    return array;
}

void *new_object(kind which, size_t size) {
    object *made = zeroed(size);
    *made = (object){which, false, vm.objects};
    object_count++;
    return vm.objects = made;
}

string *intern(const char *text, int length) {
    for (object *each = vm.objects; each; each = each->next) {
        string *known = (string *)each;
        if (each->kind == STRING && known->length == length && !memcmp(known->text, text, length))
            return known;
    }
    string *made = new_object(STRING, sizeof *made + length + 1);
    memcpy(made->text, text, made->length = length);
    return made;
}

entry *find_entry(table *in, string *key) {
    unsigned hash = 0;
    for (int i = 0; i < key->length; i++)
        hash = hash * 31 + (unsigned char)key->text[i];
    for (; in->capacity; hash++) {
        entry *found = &in->entries[hash % in->capacity];
        if (!found->key || found->key == key)
            return found;
    }
    return NULL;
}

void put(table *in, string *key, value v) {
    if (2 * in->count >= in->capacity) {
        table larger = {in->header, in->count, 2 * in->capacity + 7, NULL};
        entry *old = in->entries;
        larger.entries = zeroed(larger.capacity * sizeof(entry));
        for (int i = 0; i < in->capacity; i++)
            if (old[i].key)
                *find_entry(&larger, old[i].key) = old[i];
        in->entries = larger.entries;
        in->capacity = larger.capacity;
        free(old);
    }
    entry *found = find_entry(in, key);
    in->count += !found->key;
    *found = (entry){key, v};
}

static void mark(void *pointer);

static void mark_values(const value *values, ptrdiff_t count) {
    while (count--)
        mark(as_object(values[count]));
}

static void mark_function(function *code) {
    mark(code->name);
    mark_values(code->constants, code->constant_count);
    for (int i = 0; i < code->local_count; i++)
        mark(code->locals[i].name);
    for (int i = 0; i < code->capture_count; i++)
        mark(code->captures[i].name);
}

static void mark(void *pointer) {
    object *header = pointer;
    if (!header || header->is_marked)
        return;
    header->is_marked = true;
    if (header->kind == LIST) {
        mark_values(((list *)pointer)->items, ((list *)pointer)->count);
    } else if (header->kind == TABLE) {
        for (int i = 0; i < ((table *)pointer)->capacity; i++) {
            mark(((table *)pointer)->entries[i].key);
            mark_values(&((table *)pointer)->entries[i].value, 1);
        }
    } else if (header->kind == FUNCTION) {
        mark_function(pointer);
    } else if (header->kind == CLOSURE) {
        mark(((closure *)pointer)->function);
        for (int i = 0; i < ((closure *)pointer)->count; i++)
            mark(((closure *)pointer)->upvalues[i]);
    } else if (header->kind == UPVALUE) {
        mark_values(((upvalue *)pointer)->location, 1);
    }
}

static void release(object *dead) {
    if (dead->kind == LIST)
        free(((list *)dead)->items);
    if (dead->kind == TABLE)
        free(((table *)dead)->entries);
    if (dead->kind == SET)
        free(((set *)dead)->bytes);
    if (dead->kind == FUNCTION) {
        function *code = (function *)dead;
        void *owned[] = {code->code, code->constants, code->runs, code->locals, code->captures};
        for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
            free(owned[i]);
    }
    free(dead);
    object_count--;
}

void collect_if_due(void) {
    if (object_count < next_collection)
        return;
    mark_values(vm.stack, vm.top - vm.stack);
    mark(vm.globals);
    for (upvalue *open = vm.open_upvalues; open; open = open->next_open)
        mark(open);
    for (object **link = &vm.objects; *link;) {
        object *each = *link;
        if (each->is_marked) {
            each->is_marked = false;
            link = &each->next;
        } else {
            *link = each->next;
            release(each);
        }
    }
    next_collection = 2 * object_count;
}
