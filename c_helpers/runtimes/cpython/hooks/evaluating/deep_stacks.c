/* Keeps deep recursion working. Python calls Python without using the C stack, but not through a
 * frame evaluation function. So once half of a stack is used, calls go on in a new one. */
#include "../hooks.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_SIZE = 64 << 20, STACK_RESERVE = 16 << 20, GUARD_SIZE = 1 << 20 };

typedef struct evaluation {
    PyThreadState *thread;
    _PyInterpreterFrame *frame;
    int throwing;
    PyObject *result;
    ucontext_t caller;
    ucontext_t callee;
} evaluation;

/* The GIL guards both. The spare is for a loop that calls across the boundary. */
static evaluation *starting;
static char *spare_stack;

static void measure_stack(void) {
    int saved_errno = errno;
    pthread_attr_t attributes;
    void *end = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &end, &size);
        pthread_attr_destroy(&attributes);
    }
    cpy_self.stack_end = (uintptr_t)end;
    cpy_self.stack_reserve = size / 2;
    errno = saved_errno;
}

static char *take_stack(void) {
    char *stack = spare_stack;
    spare_stack = NULL;
    if (stack)
        return stack;
    stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    mprotect(stack, GUARD_SIZE, PROT_NONE);
    return stack;
}

static void return_stack(char *stack) {
    if (spare_stack)
        munmap(spare_stack, STACK_SIZE);
    spare_stack = stack;
}

static void evaluate_on_new_stack(void) {
    evaluation *e = starting;
    e->result = cpy_evaluate(e->thread, e->frame, e->throwing);
    /* Going back sets the signal mask, which the program may have changed meanwhile. */
    pthread_sigmask(SIG_BLOCK, NULL, &e->caller.uc_sigmask);
}

static void switch_stacks(evaluation *e, char *stack) {
    getcontext(&e->callee);
    e->callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    e->callee.uc_link = &e->caller;
    makecontext(&e->callee, evaluate_on_new_stack, 0);
    starting = e;
    swapcontext(&e->caller, &e->callee);
    starting = NULL;
}

static __attribute__((noinline)) PyObject *
evaluate_elsewhere(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing) {
    evaluation e = {.thread = thread, .frame = frame, .throwing = throwing};
    uintptr_t end = cpy_self.stack_end;
    size_t reserve = cpy_self.stack_reserve;
    char *stack = take_stack();
    if (!stack) {
        /* Thrown into the frame, so that the interpreter unwinds it as usual. */
        PyErr_NoMemory();
        return _PyEval_EvalFrameDefault(thread, frame, true);
    }
    cpy_self.stack_end = (uintptr_t)stack;
    cpy_self.stack_reserve = STACK_RESERVE;
    switch_stacks(&e, stack);
    cpy_self.stack_end = end;
    cpy_self.stack_reserve = reserve;
    return_stack(stack);
    return e.result;
}

PyObject *cpy_evaluate_with_room(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing) {
    if (cpy_self.stack_reserve != CPY_STACK_UNMEASURED)
        return evaluate_elsewhere(thread, frame, throwing);
    measure_stack();
    return cpy_evaluate(thread, frame, throwing);
}
