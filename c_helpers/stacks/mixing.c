/* Interleaves a VM's frames with the C frames of its thread, by their anchors in the C stack. */
#include "stacks/stacks.h"

static void next_native(vmg_session *s, mixed_walk *m) {
    m->native = m->caller;
    m->has_native_frame = m->has_caller;
    m->has_caller = m->has_caller && vmg_native_frame_at(s, ++m->level, &m->caller);
    m->stood_in = false;
}

void vmg_start_mixing(vmg_session *s, mixed_walk *m) {
    m->level = 0;
    m->anchor = 0;
    m->vm_frame_given = true;
    m->has_caller = vmg_native_frame_at(s, 0, &m->caller);
    next_native(s, m);
}

static bool caller_is_lost(vmg_session *s, const mixed_walk *m) {
    vmg_answer answer;
    return vmg_ask_thread(s, s->thread, VMG_ASK_NATIVE_FRAME, m->level - 1, 1, NULL, &answer) &&
           answer.number[2] & VMG_NATIVE_CALLER_IS_LOST;
}

/* A signal handler may run on another stack, so a frame's extent ends only at a sane caller. */
static bool runs_in_native_frame(vmg_session *s, const mixed_walk *m) {
    if (!m->anchor || m->native.is_signal)
        return false;
    if (!m->has_caller)
        return m->anchor >= m->native.sp && !caller_is_lost(s, m);
    return m->anchor >= m->native.sp && m->anchor < m->caller.sp;
}

const vmg_frame *vmg_next_mixed(vmg_session *s, mixed_walk *m) {
    if (m->vm_frame_given) {
        m->has_vm_frame = vmg_walk_next(s, &m->vm);
        m->anchor = m->has_vm_frame && m->vm.frame.anchor ? m->vm.frame.anchor : m->anchor;
        m->vm_frame_given = false;
    }
    while (m->has_native_frame && !(m->has_vm_frame && runs_in_native_frame(s, m))) {
        bool replaced = m->stood_in;
        m->native_frame = (vmg_frame){.kind = VMG_NATIVE,
                                      .layout = NATIVE_LAYOUT,
                                      .pc = m->native.pc,
                                      .anchor = m->native.sp,
                                      .data = {m->level - 1}};
        next_native(s, m);
        if (!replaced)
            return &m->native_frame;
    }
    if (!m->has_vm_frame)
        return NULL;
    if (!m->has_native_frame && m->level)
        vmg_note(
            s, "the last frames could not be placed among the C frames, and are listed after them");
    m->stood_in |= (m->vm.frame.flags & VMG_FRAME_ON_C_STACK) != 0;
    m->vm_frame_given = true;
    return &m->vm.frame;
}

/* Ends the line at `text`, and returns the next. */
static char *split_line(char *text) {
    while (*text && *text != '\n')
        text++;
    if (*text)
        *text++ = '\0';
    return text;
}

void vmg_native_site(vmg_session *s, const vmg_frame *frame, named_site *named) {
    vmg_answer answer;
    clear(named);
    if (!vmg_ask_thread(s, s->thread, VMG_ASK_NATIVE_SITE, frame->data[0], 0, NULL, &answer))
        return;
    char *file = split_line(answer.text);
    COPY(named->site.detail, split_line(file));
    COPY(named->site.procedure, answer.text);
    COPY(named->site.file, file);
    named->site.line = (long long)answer.number[0];
    named->gdb_number = answer.number[1];
    if (vmg_wants(s, VMG_NATIVE_SOURCE))
        vmg_find_source(s, frame->pc, named);
}
