/* libdw reads the tables, and this applies them. libdwfl's own unwinder cannot go on from a frame
 * that a decoder has unwound, and loses registers in which runtimes keep their state. */
#include "cli/dump/frame_rules.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <libiberty/hashtab.h>

typedef struct expression {
    const Dwarf_Op *operations;
    size_t count;
    Dwarf_Op own[3];
} expression;

struct frame_rules {
    vmg_word address;
    Dwarf_Frame *source; /* null if there are no rules */
    bool is_signal;
    bool is_outermost;
    unsigned return_slot;
    expression frame_address;
    unsigned saved_count;
    struct saved_register {
        unsigned slot;
        expression where;
    } saved[REGISTER_SLOTS];
};

typedef struct module_tables {
    bool were_sought;
    Dwarf_CFI *loaded; /* .eh_frame */
    Dwarf *debug;      /* for .debug_frame */
} module_tables;

struct rule_book {
    snapshot *memory;
    const vmg_program *program;
    module_tables *tables;
    htab_t rules;
};

static hashval_t hash_rules(const void *rules) {
    return (hashval_t)vmg_hash(*(const vmg_word *)rules);
}

static int same_rules(const void *a, const void *b) {
    return *(const vmg_word *)a == *(const vmg_word *)b;
}

static void free_rules(void *rules) {
    free(((frame_rules *)rules)->source);
    free(rules);
}

rule_book *vmg_new_rule_book(snapshot *memory) {
    rule_book *book = xmalloc(sizeof *book);
    *book = (rule_book){memory, memory->program,
                        xcalloc(memory->program->modules.count, sizeof(module_tables)),
                        htab_create(61, hash_rules, same_rules, free_rules)};
    return book;
}

void vmg_free_rule_book(rule_book *book) {
    htab_delete(book->rules);
    for (size_t i = 0; i < book->program->modules.count; i++) {
        dwarf_cfi_end(book->tables[i].loaded);
        dwarf_end(book->tables[i].debug);
    }
    free(book->tables);
    free(book);
}

static Dwarf_Frame *look_up(rule_book *book, vmg_word address) {
    const loaded_module *module = vmg_module_holding(book->program, address);
    Dwarf_Frame *found = NULL;
    GElf_Shdr section;
    if (!module || module->file->is_partial)
        return NULL;
    module_tables *tables = &book->tables[module - book->program->modules.items];
    if (!tables->were_sought) {
        tables->were_sought = true;
        tables->loaded = dwarf_getcfi_elf(module->file->elf);
        if (vmg_find_section(module->file, ".debug_frame", &section))
            tables->debug = dwarf_begin_elf(module->file->elf, DWARF_C_READ, NULL);
    }
    address -= module->bias;
    return dwarf_cfi_addrframe(tables->loaded, address, &found) == 0 ||
                   dwarf_cfi_addrframe(dwarf_getcfi(tables->debug), address, &found) == 0
               ? found
               : NULL;
}

/* A register that has no rule keeps its value, as in GDB. */
static bool read_rules(const architecture *cpu, frame_rules *rules) {
    Dwarf_Op *operations;
    int column = dwarf_frame_info(rules->source, NULL, NULL, &rules->is_signal);
    if (column < 0 || dwarf_frame_cfa(rules->source, &operations, &rules->frame_address.count) != 0)
        return false;
    rules->frame_address.operations = operations;
    rules->return_slot = (unsigned)column < cpu->count ? (unsigned)column : LINK_REGISTER;
    for (unsigned slot = 0; slot < REGISTER_SLOTS; slot++) {
        struct saved_register *saved = &rules->saved[rules->saved_count];
        if (slot >= cpu->count && slot != rules->return_slot)
            continue;
        if (dwarf_frame_register(rules->source, slot == rules->return_slot ? column : (int)slot,
                                 saved->where.own, &operations, &saved->where.count) != 0)
            return false;
        saved->slot = slot;
        saved->where.operations = operations;
        rules->saved_count += saved->where.count != 0;
        rules->is_outermost |= slot == rules->return_slot && operations && !saved->where.count;
    }
    return true;
}

const frame_rules *vmg_rules_at(rule_book *book, vmg_word address) {
    frame_rules **slot = (frame_rules **)htab_find_slot(book->rules, &address, INSERT);
    if (!*slot) {
        frame_rules *rules = *slot = xmalloc(sizeof **slot);
        clear_until(rules, saved);
        rules->address = address;
        rules->source = look_up(book, address);
        if (rules->source && !read_rules(book->program->machine, rules)) {
            free(rules->source);
            rules->source = NULL;
        }
    }
    return (*slot)->source ? *slot : NULL;
}

bool vmg_may_switch_stacks(const frame_rules *rules) {
    return rules && rules->is_signal;
}

/* Assembly that switches stacks has the same mark, so that debuggers follow it. Where calls push,
 * the kernel's trampoline differs in restoring register 0, which no callee need preserve. */
bool vmg_is_signal_frame(const architecture *cpu, const frame_rules *rules) {
    return vmg_may_switch_stacks(rules) &&
           (!cpu->calls_push || (rules->saved_count && rules->saved[0].slot == 0));
}

bool vmg_read_stack_word(snapshot *memory, vmg_word address, vmg_word *word) {
    const architecture *cpu = memory->program->machine;
    unsigned char bytes[8];
    if (!vmg_snapshot_read(memory, address, bytes, cpu->word_size))
        return false;
    *word = vmg_decode_number(bytes, cpu->word_size, cpu->big_endian);
    return true;
}

typedef struct evaluation {
    const rule_book *book;
    const register_set *frame;
    vmg_word frame_address;
    bool is_value; /* and not the address of one */
    size_t depth;
    vmg_word stack[16];
} evaluation;

static bool push(evaluation *e, vmg_word word) {
    if (e->depth == LENGTH(e->stack))
        return false;
    e->stack[e->depth++] = e->book->program->machine->word_size == 4 ? (uint32_t)word : word;
    return true;
}

static bool push_register(evaluation *e, vmg_word number, vmg_word offset) {
    return number < e->book->program->machine->count && e->frame->known >> number & 1 &&
           push(e, e->frame->value[number] + offset);
}

static bool combine(evaluation *e, unsigned operation) {
    if (e->depth < 2)
        return false;
    vmg_word b = e->stack[--e->depth];
    vmg_word a = e->stack[--e->depth];
    switch (operation) {
    case DW_OP_plus:
        return push(e, a + b);
    case DW_OP_minus:
        return push(e, a - b);
    case DW_OP_mul:
        return push(e, a * b);
    case DW_OP_and:
        return push(e, a & b);
    case DW_OP_shl:
        return push(e, b < 64 ? a << b : 0);
    case DW_OP_ge:
        return push(e, (long long)a >= (long long)b);
    default:
        return false;
    }
}

/* What compilers, linkers and libc put in unwind tables. Anything else ends the stack. */
static bool execute(evaluation *e, const Dwarf_Op *next) {
    unsigned code = next->atom;
    vmg_word word;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
        return push(e, code - DW_OP_lit0);
    if (code >= DW_OP_const1u && code <= DW_OP_consts)
        return push(e, next->number);
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return push_register(e, code - DW_OP_breg0, next->number);
    e->is_value = code == DW_OP_regx || code == DW_OP_stack_value;
    switch (code) {
    case DW_OP_stack_value:
        return true;
    case DW_OP_regx:
    case DW_OP_bregx:
        return push_register(e, next->number, e->is_value ? 0 : next->number2);
    case DW_OP_call_frame_cfa:
        return push(e, e->frame_address);
    case DW_OP_plus_uconst:
        return e->depth && push(e, e->stack[--e->depth] + next->number);
    case DW_OP_deref:
        return e->depth && vmg_read_stack_word(e->book->memory, e->stack[--e->depth], &word) &&
               push(e, word);
    case DW_OP_drop:
        return e->depth && e->depth--;
    default:
        return combine(e, code);
    }
}

static bool evaluate(evaluation *e, const expression *what, vmg_word *result) {
    e->depth = 0;
    e->is_value = false;
    for (size_t i = 0; i < what->count; i++)
        if (!execute(e, &what->operations[i]))
            return false;
    *result = e->depth ? e->stack[e->depth - 1] : 0;
    return e->depth != 0;
}

bool vmg_apply_rules(const rule_book *book, const frame_rules *rules, const register_set *frame,
                     register_set *caller) {
    evaluation e = {.book = book, .frame = frame};
    *caller = *frame;
    caller->pc = 0;
    if (rules->is_outermost)
        return true;
    if (!evaluate(&e, &rules->frame_address, &e.frame_address))
        return false;
    caller->value[book->program->machine->stack_pointer] = e.frame_address;
    for (const struct saved_register *saved = rules->saved;
         saved < rules->saved + rules->saved_count; saved++) {
        vmg_word *value = &caller->value[saved->slot];
        bool is_known = evaluate(&e, &saved->where, value) &&
                        (e.is_value || vmg_read_stack_word(book->memory, *value, value));
        caller->known = (caller->known & ~(1ULL << saved->slot)) | (uint64_t)is_known
                                                                       << saved->slot;
    }
    caller->pc = caller->value[rules->return_slot];
    return caller->known >> rules->return_slot & 1;
}
