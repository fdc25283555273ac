/* Counts the requests made of Python's three allocator domains. The object allocator passes large
 * ones on to the raw domain, so only the outermost request of a thread is counted. */
#include "hooks.h"

/* A domain's number is also its kind of allocation. */
_Static_assert(PYMEM_DOMAIN_RAW == 0 && PYMEM_DOMAIN_MEM == 1 && PYMEM_DOMAIN_OBJ == 2, "kinds");
static PyMemAllocatorEx wrapped[PYMEM_DOMAIN_OBJ + 1];

static inline bool is_counted(void) {
    return VMG_HOOK_WANTED(VMG_ALLOCS) && !cpy_self.is_allocating;
}

/* The counting half is a function of its own, so that the other saves no registers. */
#define WRAP(name, domain, function, parameters, arguments, size)                                  \
    static __attribute__((noinline)) void *counted_##name##_##function parameters {                \
        uintptr_t procedure;                                                                       \
        cpy_self.is_allocating = true;                                                             \
        bool is_programs = cpy_find_requester(domain, &procedure);                                 \
        uint64_t started = VMG_HOOK_CLOCK();                                                       \
        void *memory = wrapped[domain].function arguments;                                         \
        cpy_self.is_allocating = false;                                                            \
        if (memory && is_programs)                                                                 \
            VMG_HOOK_TIMED_ALLOCATION(domain, size, procedure, started);                           \
        return memory;                                                                             \
    }                                                                                              \
    static void *name##_##function parameters {                                                    \
        return is_counted() ? counted_##name##_##function arguments                                \
                            : wrapped[domain].function arguments;                                  \
    }

#define WRAP_DOMAIN(name, domain)                                                                  \
    WRAP(name, domain, malloc, (void *context, size_t size), (context, size), size)                \
    WRAP(name, domain, calloc, (void *context, size_t count, size_t size), (context, count, size), \
         count *size)                                                                              \
    WRAP(name, domain, realloc, (void *context, void *old, size_t size), (context, old, size), size)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
WRAP_DOMAIN(raw, PYMEM_DOMAIN_RAW)
WRAP_DOMAIN(mem, PYMEM_DOMAIN_MEM)
WRAP_DOMAIN(object, PYMEM_DOMAIN_OBJ)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The context and `free` stay the original's, so freeing costs nothing more, and a thread that is
 * allocating meanwhile comes to no harm. A wrapper that another tool has wrapped must stay. */
static void wrap(PyMemAllocatorDomain domain, bool is_wanted, PyMemAllocatorEx wrapper) {
    static bool is_wrapped[PYMEM_DOMAIN_OBJ + 1];
    PyMemAllocatorEx current;
    PyMem_GetAllocator(domain, &current);
    if (is_wanted && !__atomic_exchange_n(&is_wrapped[domain], true, __ATOMIC_SEQ_CST)) {
        wrapped[domain] = current;
        wrapper.ctx = current.ctx;
        wrapper.free = current.free;
        PyMem_SetAllocator(domain, &wrapper);
    } else if (!is_wanted && current.malloc == wrapper.malloc) {
        PyMem_SetAllocator(domain, &wrapped[domain]);
        __atomic_store_n(&is_wrapped[domain], false, __ATOMIC_SEQ_CST);
    }
}

void cpy_wrap_allocators(bool is_wanted) {
    wrap(PYMEM_DOMAIN_RAW, is_wanted,
         (PyMemAllocatorEx){NULL, raw_malloc, raw_calloc, raw_realloc, NULL});
    wrap(PYMEM_DOMAIN_MEM, is_wanted,
         (PyMemAllocatorEx){NULL, mem_malloc, mem_calloc, mem_realloc, NULL});
    wrap(PYMEM_DOMAIN_OBJ, is_wanted,
         (PyMemAllocatorEx){NULL, object_malloc, object_calloc, object_realloc, NULL});
}
