/* Answers the walker's questions from inside the process, and writes to a file descriptor. */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "process/process.h"

/* Too large for a signal stack. Untouched, they cost only address space. */
static workspace workspaces[4];
static atomic_bool busy[LENGTH(workspaces)];

bool vmg_write_all(int fd, const char *text, size_t size) {
    while (size) {
        ssize_t written = write(fd, text, size);
        if (written < 0 && errno == EAGAIN && poll(&(struct pollfd){fd, POLLOUT, 0}, 1, 5000) > 0)
            continue;
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        text += written;
        size -= (size_t)written;
    }
    return true;
}

static vmg_reply own_write(void *context, const char *text, size_t size) {
    return vmg_write_all(((workspace *)context)->fd, text, size) ? VMG_YES : VMG_ABORT;
}

static bool go_to_level(workspace *w, vmg_word level) {
    bool was_signal_frame;
    if (level < w->level) {
        w->frame = w->newest;
        w->level = 0;
    }
    while (w->level < level && vmg_unwind_once(&w->frame, &was_signal_frame))
        w->level++;
    return w->level == level && w->frame.pc;
}

static bool native_frame(workspace *w, vmg_word level, vmg_answer *answer) {
    bool is_signal;
    if (!go_to_level(w, level))
        return false;
    machine_state caller = w->frame;
    vmg_unwind_once(&caller, &is_signal);
    answer->number[0] = w->frame.pc;
    answer->number[1] = w->frame.value[STACK_POINTER];
    answer->number[2] =
        (w->frame.interrupted ? VMG_NATIVE_INTERRUPTED : 0) | (is_signal ? VMG_NATIVE_SIGNAL : 0);
    return true;
}

static bool register_name(vmg_word number, vmg_answer *answer) {
    vmg_text name = VMG_TEXT(answer->text);
#if defined(__x86_64__) || defined(__i386__)
    const char *letters = sizeof(void *) == 8 ? "axdxcxbxsidibpsp" : "axcxdxbxspbpsidi";
    if (number < 8)
        vmg_print(&name, "%c%.*s", sizeof(void *) == 8 ? 'r' : 'e', 2, letters + 2 * number);
    else
        vmg_print(&name, "r%llu", number);
#else
    vmg_print(&name, sizeof(void *) == 8 ? "x%llu" : "r%llu", number);
#endif
    return true;
}

static bool answer_question(workspace *w, const vmg_question *question, vmg_answer *answer) {
    vmg_text caveat = VMG_TEXT(answer->text);
    switch (question->kind) {
    case VMG_ASK_REGISTRY:
        return vmg_loaded_range(PF_W, question->a, answer);
    case VMG_ASK_CODE_RANGE:
        return vmg_loaded_range(PF_X, question->a, answer);
    case VMG_ASK_THREAD:
        answer->number[0] = (uint64_t)syscall(SYS_gettid);
        answer->number[1] = (uintptr_t)pthread_self();
        return question->a == 0;
    case VMG_ASK_NATIVE_FRAME:
        return question->thread == 0 && native_frame(w, question->a, answer);
    case VMG_ASK_REGISTER:
        if (question->thread != 0 || question->b >= MACHINE_REGISTERS ||
            !go_to_level(w, question->a))
            return false;
        answer->number[0] = w->frame.value[question->b];
        return w->frame.known >> question->b & 1;
    case VMG_ASK_CAVEAT:
        vmg_print(&caveat, "libraries past the limit of %d were not looked at", MAX_MODULES);
        return question->a == 0 && vmg_has_too_many_modules();
    case VMG_ASK_REGISTER_NAME:
        return register_name(question->a, answer);
    case VMG_ASK_SYMBOL_AT:
        return vmg_own_symbol_at((uintptr_t)question->a, answer);
    case VMG_ASK_SYMBOL_NAMED:
        return vmg_own_symbol_named(question->text, answer);
    default:
        return false;
    }
}

static vmg_reply own_ask(void *context, const vmg_question *question, vmg_answer *answer) {
    return answer_question(context, question, answer) ? VMG_YES : VMG_NO;
}

void vmg_init_workspace(workspace *w, int fd, const machine_state *newest) {
    /* GDB's own defaults for `print elements` and `print max-depth`. */
    w->request = (vmg_request){.engine = -1, .choice = -1, .elements = 200, .depth = 20};
    w->environment = (vmg_environment){.context = w,
                                       .read = vmg_read_own,
                                       .ask = own_ask,
                                       .write = own_write,
                                       .pages = w->pages[0],
                                       .page_count = LENGTH(w->pages)};
    w->fd = fd;
    w->saved_errno = errno;
    w->frame = w->newest = *newest;
    w->level = 0;
}

workspace *vmg_claim_workspace(int fd, const machine_state *newest) {
    for (size_t i = 0; i < LENGTH(workspaces); i++) {
        if (!atomic_exchange(&busy[i], true)) {
            vmg_init_workspace(&workspaces[i], fd, newest);
            return &workspaces[i];
        }
    }
    return NULL;
}

void vmg_release_workspace(workspace *w) {
    errno = w->saved_errno;
    atomic_store(&busy[w - workspaces], false);
}
