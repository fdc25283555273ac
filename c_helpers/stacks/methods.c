/* Compiled methods and their stack maps: names, positions and the homes of variables. */
#include "stacks/methods.h"

static bool read_words(vmg_session *s, const char *what, vmg_word address, vmg_word *words,
                       size_t count) {
    vmg_reader reader = vmg_reading(s, what);
    return vmg_get_words(&reader, address, words, count);
}

static bool read_method(vmg_session *s, vmg_word row, method *m) {
    m->row = row;
    return row && read_words(s, "a method", row, m->word, LENGTH(m->word));
}

static bool next_method(vmg_session *s, table_cursor *cursor, method *m) {
    return cursor->table && vmg_next_row(s, cursor) && read_method(s, cursor->row, m);
}

bool vmg_method_at(vmg_session *s, vmg_word address, method *found) {
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_METHODS]};
    vmg_word *remembered =
        &s->stacks->method_rows[vmg_hash(address) % LENGTH(s->stacks->method_rows)];
    clear(found);
    bool valid = read_method(s, *remembered, found);
    do {
        if (valid && address - METHOD(found, start) < METHOD(found, size)) {
            *remembered = found->row;
            return true;
        }
    } while ((valid = next_method(s, &cursor, found)));
    return false;
}

vmg_word vmg_scope_at(vmg_session *s, const method *m, vmg_word address) {
    vmg_word offset = address - METHOD(m, start);
    vmg_word low = 0;
    vmg_word high = METHOD(m, map_count);
    while (low < high) {
        vmg_word middle = low + (high - low) / 2;
        vmg_word map[WORDS(vmg_stack_map)];
        if (!read_words(s, "a method's stack maps",
                        METHOD(m, maps) + middle * LENGTH(map) * s->word_size, map, LENGTH(map)))
            return 0;
        if (map[MEMBER(vmg_stack_map, offset)] == offset)
            return map[MEMBER(vmg_stack_map, innermost)];
        if (map[MEMBER(vmg_stack_map, offset)] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

bool vmg_method_label(vmg_session *s, vmg_word address, vmg_label *label) {
    method m;
    if (!vmg_method_at(s, address, &m))
        return false;
    vmg_read_name(s, METHOD(&m, name), label->site.procedure, sizeof label->site.procedure);
    label->entry = METHOD(&m, start);
    label->kind = !*label->site.procedure   ? VMG_LABEL_UNNAMED
                  : address == label->entry ? VMG_LABEL_ENTRY
                                            : VMG_LABEL_INTERNAL;
    return true;
}

void vmg_offer_methods(vmg_session *s) {
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_METHODS]};
    method m = {.row = 0};
    char name[256];
    while (next_method(s, &cursor, &m)) {
        vmg_read_name(s, METHOD(&m, name), name, sizeof name);
        vmg_offer_label(s, name, METHOD(&m, start));
    }
}

static bool read_scope(vmg_session *s, const vmg_frame *frame, vmg_word scope[WORDS(vmg_scope)]) {
    return frame->identity &&
           read_words(s, "a stack map", frame->identity, scope, WORDS(vmg_scope));
}

void vmg_compiled_site(vmg_session *s, const vmg_frame *frame, vmg_site *site) {
    vmg_word scope[WORDS(vmg_scope)];
    if (!read_scope(s, frame, scope)) {
        *site = vmg_label_at(s, frame->pc)->site;
        return;
    }
    vmg_read_name(s, scope[MEMBER(vmg_scope, procedure)], site->procedure, sizeof site->procedure);
    vmg_read_name(s, scope[MEMBER(vmg_scope, file)], site->file, sizeof site->file);
    site->line = (long long)scope[MEMBER(vmg_scope, line)];
    long long bytecode = vmg_sign_extend(scope[MEMBER(vmg_scope, bytecode)], s->word_size);
    vmg_text detail = VMG_TEXT(site->detail);
    if (bytecode >= 0)
        vmg_print(&detail, "bytecode %lld", bytecode);
}

/* Narrows a register's home to the bytes that hold a smaller value. */
static vmg_location low_bytes(const vmg_session *s, vmg_location home, unsigned size) {
    if (size > home.size)
        return (vmg_location){VMG_NOWHERE, size, 0, 0};
    if (home.storage == VMG_IN_MEMORY && s->big_endian)
        home.at += home.size - size;
    home.size = size;
    return home;
}

static vmg_location locate_home(vmg_session *s, const vmg_frame *frame, const vmg_word *home,
                                unsigned size, vmg_text *place_name) {
    vmg_word where = home[MEMBER(vmg_home, where)];
    vmg_word at = home[MEMBER(vmg_home, at)];
    vmg_word frame_size = frame->high - frame->low;
    if (where == VMG_DEAD || where == VMG_CONSTANT) {
        vmg_add(place_name, where == VMG_DEAD ? "dead" : "constant");
        return (vmg_location){where == VMG_DEAD ? VMG_IS_DEAD : VMG_IN_CONSTANT, size, 0, at};
    }
    if (where == VMG_ON_STACK && at < frame_size && size <= frame_size - at) {
        vmg_print(place_name, "sp+%llu", at);
        return (vmg_location){VMG_IN_MEMORY, size, 0, frame->low + at};
    }
    if ((where == VMG_IN_GENERAL || where == VMG_IN_FLOATING) && at < VMG_MAX_SAVED_REGISTERS) {
        vmg_location found = s->stacks->homes[where == VMG_IN_FLOATING][at];
        vmg_print(place_name, "%c%llu%s", where == VMG_IN_FLOATING ? 'f' : 'r', at,
                  found.level == SAVED_BY_CALLEE ? ", saved" : "");
        return low_bytes(s, found, size);
    }
    vmg_problem(s, frame->address,
                "a stack map puts a variable outside its frame or the registers");
    return (vmg_location){VMG_NOWHERE, size, 0, 0};
}

static const char *load_half(vmg_session *s, const vmg_location *where, vmg_word *word) {
    *word = where->at;
    if (where->storage == VMG_IS_DEAD || where->storage == VMG_NOWHERE)
        return where->storage == VMG_IS_DEAD ? "dead" : "unknown";
    if ((where->storage == VMG_IN_MEMORY && !vmg_fetch(s, where->at, where->size, word)) ||
        (where->storage == VMG_IN_MACHINE &&
         !vmg_machine_register(s, where->level, (unsigned)where->at, word)))
        return "unreadable";
    *word &= ~0ULL >> (64 - 8 * where->size);
    return NULL;
}

static bool read_variable(vmg_session *s, const vmg_frame *frame, vmg_word address,
                          vmg_slot *slot) {
    vmg_word v[WORDS(vmg_variable)];
    if (!read_words(s, "a stack map's variables", address, v, LENGTH(v)))
        return false;
    vmg_word flags = v[MEMBER(vmg_variable, flags)];
    vmg_word size = v[MEMBER(vmg_variable, size)];
    bool wide = flags & VMG_IS_WIDE;
    if (size < 1U + wide || size > 8)
        return vmg_problem(s, address, "a stack map has a variable of %llu bytes", size);
    vmg_read_name(s, v[MEMBER(vmg_variable, name)], slot->name, sizeof slot->name);
    slot->type = (unsigned)v[MEMBER(vmg_variable, type)];
    slot->role = flags & (VMG_IS_ARGUMENT | VMG_IS_RECEIVER) ? VMG_ARGUMENT : VMG_PLAIN;
    slot->flags = (flags & VMG_IS_REFERENCE ? VMG_SLOT_IS_REFERENCE : 0) |
                  (flags & VMG_IS_RECEIVER ? VMG_SLOT_IS_RECEIVER : 0);
    vmg_text place_name = VMG_TEXT(slot->place);
    slot->where =
        locate_home(s, frame, v + MEMBER(vmg_variable, home), (unsigned)size >> wide, &place_name);
    slot->missing = load_half(s, &slot->where, &slot->word);
    if (wide) {
        vmg_word high;
        vmg_add(&place_name, " and ");
        slot->where_high =
            locate_home(s, frame, v + MEMBER(vmg_variable, high), (unsigned)size / 2, &place_name);
        const char *missing = load_half(s, &slot->where_high, &high);
        slot->missing = slot->missing ? slot->missing : missing;
        slot->word |= high << (8 * slot->where.size);
    }
    return true;
}

bool vmg_compiled_slot(vmg_session *s, const vmg_frame *frame, unsigned index, vmg_slot *slot) {
    vmg_word scope[WORDS(vmg_scope)] = {0};
    vmg_word count = read_scope(s, frame, scope) ? scope[MEMBER(vmg_scope, variable_count)] : 0;
    if (count > MAX_SLOTS)
        return vmg_problem(s, frame->identity, "a stack map claims %llu variables", count);
    if (index < count)
        return read_variable(s, frame,
                             scope[MEMBER(vmg_scope, variables)] +
                                 (vmg_word)index * WORDS(vmg_variable) * s->word_size,
                             slot);
    if (index > count || frame->kind != VMG_COMPILED)
        return false;
    COPY(slot->name, "return");
    COPY(slot->place, frame->data[FRAME_WAS_PATCHED] ? "side stack" : "");
    slot->type = VMG_TYPE_CODE;
    slot->role = VMG_RETURN;
    vmg_load_slot(s, slot, frame->data[FRAME_RETURN_SLOT], s->word_size);
    return true;
}
