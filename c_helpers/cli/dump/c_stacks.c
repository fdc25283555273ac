/* Unwinds by the decoders, and else by the unwind tables. It never guesses at a caller. */
#include "cli/dump/c_stacks.h"

#include "cli/dump/frame_rules.h"
#include "host/host.h"

enum { MOST_SIGNAL_FRAMES = 1 << 16 };

typedef struct c_stack {
    ARRAY_OF(vmg_native_frame) frames;
    bool is_complete;
    const char *broken;
} c_stack;

/* Registers are kept for one frame only, since they are asked for from the newest frame on. */
typedef struct position {
    long long thread;
    vmg_word level;
    bool interrupted;
    unsigned signal_frames;
    register_set registers;
} position;

typedef struct unwinding_decoder {
    vmg_host *host;
    vmg_session *session;
} unwinding_decoder;

struct c_stacks {
    snapshot *memory;
    const vmg_program *program;
    rule_book *book;
    address_range main_function;
    vmg_request request;
    bool has_sought_decoders;
    ARRAY_OF(unwinding_decoder) decoders;
    c_stack *threads;
    position at;
};

static vmg_reply read_for_decoder(void *memory, vmg_word address, void *buffer, size_t size) {
    return vmg_snapshot_read(memory, address, buffer, size) ? VMG_YES : VMG_NO;
}

static const unsigned char *page_for_decoder(void *memory, vmg_word address) {
    return vmg_snapshot_page(memory, address);
}

static vmg_reply answer_decoder(void *memory, const vmg_question *question, vmg_answer *answer) {
    return vmg_program_ask(((snapshot *)memory)->program, question, answer) ? VMG_YES : VMG_NO;
}

/* Each has a walker of its own, because frames are asked for in the middle of a query. */
static void open_decoders(c_stacks *stacks) {
    const vmg_environment target = {.context = stacks->memory,
                                    .read = read_for_decoder,
                                    .ask = answer_decoder,
                                    .page_at = page_for_decoder};
    stacks->has_sought_decoders = true;
    for (unsigned index = 0, more = true; more; index++) {
        vmg_host *host = vmg_new_host(&target);
        vmg_session *s = vmg_host_begin(host, &stacks->request);
        more = vmg_record_of(s, VMG_RECORD_RUNTIME, NULL, index + 1) != NULL;
        if (vmg_open_runtime(s, index) && s->machine->decoder.unwind)
            PUSH(stacks->decoders) = (unwinding_decoder){host, s};
        else
            vmg_free_host(host);
    }
}

c_stacks *vmg_new_c_stacks(snapshot *memory) {
    c_stacks *stacks = xcalloc(1, sizeof *stacks);
    const loaded_module *home = vmg_executable(memory->program);
    elf_symbol entry = {.name = NULL};
    if (home)
        entry = vmg_symbol_by_name(vmg_symbol_table(home->file, false), "main");
    stacks->memory = memory;
    stacks->program = memory->program;
    stacks->book = vmg_new_rule_book(memory);
    stacks->request = (vmg_request){.thread = -1, .engine = -1, .choice = -1};
    stacks->at.thread = -1;
    if (entry.name)
        stacks->main_function =
            (address_range){entry.address + home->bias, entry.address + home->bias + entry.size};
    return stacks;
}

void vmg_free_c_stacks(c_stacks *stacks) {
    for (size_t i = 0; stacks->threads && i < stacks->program->threads.count; i++)
        free(stacks->threads[i].frames.items);
    FOR_EACH(decoder, stacks->decoders)
        vmg_free_host(decoder->host);
    vmg_free_rule_book(stacks->book);
    free(stacks->decoders.items);
    free(stacks->threads);
    free(stacks);
}

static bool unwind_by_decoder(c_stacks *stacks, const register_set *frame, register_set *caller) {
    const architecture *cpu = stacks->program->machine;
    if (!stacks->has_sought_decoders)
        open_decoders(stacks);
    FOR_EACH(decoder, stacks->decoders) {
        vmg_unwind step = {.pc = frame->pc, .sp = frame->value[cpu->stack_pointer]};
        if (!decoder->session->machine->decoder.unwind(decoder->session, &step))
            continue;
        *caller = *frame;
        caller->pc = step.pc;
        caller->value[cpu->stack_pointer] = step.sp;
        for (unsigned i = 0; i < step.saved_count && i < LENGTH(step.saved); i++)
            if (step.saved[i].number < cpu->count)
                caller->value[step.saved[i].number] = step.saved[i].value;
        return true;
    }
    return false;
}

/* A call through a bad pointer faults before anything else can touch the stack. */
static bool unwind_wild_call(const c_stacks *stacks, const register_set *frame,
                             register_set *caller) {
    const architecture *cpu = stacks->program->machine;
    const fatal_signal *fault = &stacks->program->signal;
    char byte;
    if (fault->address != frame->pc && vmg_snapshot_read(stacks->memory, frame->pc, &byte, 1))
        return false;
    if (vmg_touches_code(stacks->program, frame->pc, 1))
        return false;
    *caller = *frame;
    caller->pc = frame->value[cpu->link_at ? LINK_REGISTER : cpu->return_column];
    caller->value[cpu->stack_pointer] += cpu->calls_push ? cpu->word_size : 0;
    return (!cpu->calls_push ||
            vmg_read_stack_word(stacks->memory, frame->value[cpu->stack_pointer], &caller->pc)) &&
           vmg_touches_code(stacks->program, caller->pc, 1);
}

static vmg_native_frame frame_at_position(c_stacks *stacks, const frame_rules **rules) {
    const position *at = &stacks->at;
    vmg_native_frame frame = {at->registers.pc,
                              at->registers.value[stacks->program->machine->stack_pointer],
                              at->interrupted, false};
    *rules = vmg_rules_at(stacks->book, vmg_address_in_call(&frame));
    frame.is_signal = vmg_may_switch_stacks(*rules);
    return frame;
}

bool vmg_is_kernels_frame(c_stacks *stacks, const vmg_native_frame *frame) {
    return frame->is_signal &&
           vmg_is_signal_frame(stacks->program->machine,
                               vmg_rules_at(stacks->book, vmg_address_in_call(frame)));
}

static bool end_stack(c_stack *own, const char *broken) {
    own->is_complete = true;
    own->broken = broken;
    return false;
}

static const char *why_no_rules(const c_stacks *stacks, const vmg_native_frame *frame) {
    const loaded_module *module = vmg_module_holding(stacks->program, vmg_address_in_call(frame));
    return module && module->file->is_partial ? "its file is missing, or another build"
                                              : "it has no unwind table";
}

static bool step_to_caller(c_stacks *stacks, c_stack *own) {
    position *at = &stacks->at;
    const frame_rules *rules;
    const vmg_native_frame frame = frame_at_position(stacks, &rules);
    const address_range *outermost = &stacks->main_function;
    register_set caller;
    if (vmg_address_in_call(&frame) - outermost->start < outermost->end - outermost->start)
        return end_stack(own, NULL);
    if (!unwind_by_decoder(stacks, &at->registers, &caller)) {
        if (rules && !vmg_apply_rules(stacks->book, rules, &at->registers, &caller))
            return end_stack(own, "its return address cannot be read");
        if (!rules && !(at->interrupted && unwind_wild_call(stacks, &at->registers, &caller)))
            return end_stack(own, why_no_rules(stacks, &frame));
    }
    if (!caller.pc && !frame.is_signal)
        return end_stack(own, NULL);
    /* A handler may have a stack of its own, and a function need not use any until it calls. */
    vmg_word sp = caller.value[stacks->program->machine->stack_pointer];
    if (frame.is_signal && ++at->signal_frames > MOST_SIGNAL_FRAMES)
        return end_stack(own, "handlers are nested past the limit of 65,536");
    if (!frame.is_signal && (sp < frame.sp || (sp == frame.sp && !at->interrupted)))
        return end_stack(own, "its caller would be newer than itself");
    at->registers = caller;
    at->interrupted = vmg_is_signal_frame(stacks->program->machine, rules);
    at->level++;
    return true;
}

static c_stack *stack_of(c_stacks *stacks, long long thread) {
    const vmg_program *p = stacks->program;
    if ((size_t)thread >= p->threads.count || !p->threads.items[thread].has_registers)
        return NULL;
    if (!stacks->threads)
        stacks->threads = xcalloc(p->threads.count, sizeof *stacks->threads);
    return &stacks->threads[thread];
}

static bool move_to(c_stacks *stacks, c_stack *own, long long thread, vmg_word level) {
    position *at = &stacks->at;
    const frame_rules *rules;
    if (own->is_complete && level >= own->frames.count)
        return false;
    if (at->thread != thread || at->level > level)
        *at = (position){thread, 0, true, 0, stacks->program->threads.items[thread].registers};
    do {
        if (at->level == own->frames.count)
            PUSH(own->frames) = frame_at_position(stacks, &rules);
    } while (at->level < level && step_to_caller(stacks, own));
    return at->level == level;
}

const vmg_native_frame *vmg_c_frame(c_stacks *stacks, long long thread, vmg_word level) {
    c_stack *own = stack_of(stacks, thread);
    return own && (level < own->frames.count || move_to(stacks, own, thread, level))
               ? &own->frames.items[level]
               : NULL;
}

bool vmg_c_register(c_stacks *stacks, long long thread, vmg_word level, vmg_word number,
                    vmg_word *value) {
    c_stack *own = stack_of(stacks, thread);
    if (!own || number >= stacks->program->machine->count || !move_to(stacks, own, thread, level))
        return false;
    *value = stacks->at.registers.value[number];
    return stacks->at.registers.known >> number & 1;
}

const char *vmg_c_stack_break(c_stacks *stacks, long long thread, vmg_word level) {
    const c_stack *own = stack_of(stacks, thread);
    return own && !vmg_c_frame(stacks, thread, level + 1) ? own->broken : NULL;
}
