/* Serves the walker from a program's snapshots, C stacks and files. */
#include "cli/dump/dump.h"

static bool must_abort(const view *v) {
    return (v->page_limit && v->memory->addresses.count > v->page_limit) ||
           (v->aborts_at_miss && v->paused.has_missed);
}

static const unsigned char *page_of_view(void *context, vmg_word address) {
    view *v = context;
    return must_abort(v) ? NULL : vmg_snapshot_page(v->memory ? v->memory : &v->paused, address);
}

static vmg_reply read_view(void *context, vmg_word address, void *buffer, size_t size) {
    view *v = context;
    if (must_abort(v))
        return VMG_ABORT;
    return (v->memory ? vmg_snapshot_read(v->memory, address, buffer, size)
                      : vmg_program_read(v->program, address, buffer, size))
               ? VMG_YES
               : VMG_NO;
}

static bool answer_thread(const vmg_program *p, vmg_word index, vmg_answer *answer) {
    if (index >= p->threads.count)
        return false;
    answer->number[0] = (vmg_word)p->threads.items[index].own_id;
    answer->number[1] = p->threads.items[index].registers.thread_pointer;
    answer->number[2] = index + 1;
    return true;
}

static bool answer_frame(c_stacks *stacks, const vmg_question *question, vmg_answer *answer) {
    bool is_broken = question->b && vmg_c_stack_break(stacks, question->thread, question->a);
    const vmg_native_frame *frame = vmg_c_frame(stacks, question->thread, question->a);
    if (!frame)
        return false;
    answer->number[0] = frame->pc;
    answer->number[1] = frame->sp;
    answer->number[2] = (frame->interrupted ? VMG_NATIVE_INTERRUPTED : 0) |
                        (frame->is_signal ? VMG_NATIVE_SIGNAL : 0) |
                        (is_broken ? VMG_NATIVE_CALLER_IS_LOST : 0);
    return true;
}

/* A line break would begin the answer's next field. */
static void add_field(vmg_text *text, const char *field, size_t most) {
    size_t length = strcspn(field, "\n");
    vmg_append(text, field, length < most ? length : most);
    vmg_add(text, length > most || field[length] ? "...\n" : "\n");
}

static void add_detail(vmg_text *text, const c_site *site, vmg_word pc) {
    if (site->inlined_calls)
        vmg_print(text, "in inlined %s at %s:%d",
                  *site->inner.function ? site->inner.function : "??", lbasename(site->inner.file),
                  site->inner.line);
    else if (!site->module)
        vmg_print(text, "0x%llx", pc);
    else if (!*site->outer.file)
        vmg_print(text, "%s+0x%llx", lbasename(site->module->path), pc - site->module->bias);
}

static bool answer_site(view *v, const vmg_question *question, vmg_answer *answer) {
    enum { LONGEST_FUNCTION = 190, LONGEST_FILE = 210 };
    const char *broken = vmg_c_stack_break(v->stacks, question->thread, question->a);
    const vmg_native_frame *frame = vmg_c_frame(v->stacks, question->thread, question->a);
    vmg_text text = VMG_TEXT(answer->text);
    if (!frame || v->is_muted)
        return false;
    if (vmg_is_kernels_frame(v->stacks, frame)) {
        vmg_print(&text, "<signal handler called>\n\n%s%s", broken ? "callers unknown: " : "",
                  broken ? broken : "");
        return true;
    }
    const c_site *site = vmg_c_site(v->names, vmg_address_in_call(frame));
    add_field(&text, site->outer.function, LONGEST_FUNCTION);
    add_field(&text, site->outer.file, LONGEST_FILE);
    size_t before = text.length;
    add_detail(&text, site, frame->pc);
    if (broken)
        vmg_print(&text, "%scallers unknown: %s", text.length > before ? ", " : "", broken);
    answer->number[0] = (vmg_word)site->outer.line;
    return true;
}

static bool answer_register_name(const architecture *cpu, vmg_word number, vmg_answer *answer) {
    vmg_text text = VMG_TEXT(answer->text);
    if (!cpu || number >= cpu->count)
        return false;
    vmg_print(&text, cpu->names ? "%s" : "%s%llu", cpu->names ? cpu->names[number] : cpu->prefix,
              number);
    return true;
}

static bool answer_question(view *v, const vmg_question *question, vmg_answer *answer) {
    vmg_word value;
    switch (question->kind) {
    case VMG_ASK_THREAD:
        return answer_thread(v->program, question->a, answer);
    case VMG_ASK_NATIVE_FRAME:
        return answer_frame(v->stacks, question, answer);
    case VMG_ASK_NATIVE_SITE:
        return answer_site(v, question, answer);
    case VMG_ASK_REGISTER:
        if (!vmg_c_register(v->stacks, question->thread, question->a, question->b, &value))
            return false;
        answer->number[0] = value;
        return true;
    case VMG_ASK_REGISTER_NAME:
        return answer_register_name(v->program->machine, question->a, answer);
    case VMG_ASK_DEMANGLE:
        return vmg_host_demangle(question->text, answer);
    case VMG_TELL_PROGRESS:
        vmg_show_progress(v, question->text, question->a);
        return true;
    case VMG_ASK_MARK:
        return true;
    default:
        return !(v->is_muted && question->kind == VMG_ASK_SOURCE) &&
               vmg_program_ask(v->program, question, answer);
    }
}

static vmg_reply ask_view(void *context, const vmg_question *question, vmg_answer *answer) {
    return answer_question(context, question, answer) ? VMG_YES : VMG_NO;
}

static vmg_reply write_view(void *context, const char *text, size_t size) {
    view *v = context;
    v->written += size;
    vmg_end_progress(v);
    return v->is_muted || fwrite(text, 1, size, v->out) == size ? VMG_YES : VMG_ABORT;
}

void vmg_open_view(view *v, vmg_program *p, int pid, bool uses_debug_files) {
    *v = (view){.program = p, .pid = pid, .paused.program = p, .later.program = p, .out = stdout};
    v->memory = p->core ? NULL : &v->paused;
    v->stacks = vmg_new_c_stacks(&v->paused);
    v->names = vmg_new_c_names(p, uses_debug_files);
    v->host = vmg_new_host(&(vmg_environment){.context = v,
                                              .read = read_view,
                                              .ask = ask_view,
                                              .write = write_view,
                                              .page_at = p->core ? NULL : page_of_view});
}

void vmg_forget_threads(view *v) {
    vmg_free_c_stacks(v->stacks);
    v->program->threads.count = 0;
    v->stacks = vmg_new_c_stacks(&v->paused);
}

void vmg_close_view(view *v) {
    vmg_free_host(v->host);
    vmg_free_c_names(v->names);
    vmg_free_c_stacks(v->stacks);
    vmg_clear_snapshot(&v->paused);
    vmg_clear_snapshot(&v->later);
}
