/* Counts the requests made of Python's three allocator domains. The object allocator passes large
 * ones on to the raw domain, so only the outermost request of a thread is counted. */
#include "hooks.h"

/* A domain's number is also its kind of allocation. */
_Static_assert(PYMEM_DOMAIN_RAW == 0 && PYMEM_DOMAIN_MEM == 1 && PYMEM_DOMAIN_OBJ == 2, "kinds");
static PyMemAllocatorEx wrapped[PYMEM_DOMAIN_OBJ + 1];

static inline bool is_counted(void) {
    return VMG_HOOK_WANTED(VMG_ALLOCS) && !cpy_self.is_allocating;
}

static inline uint64_t begin_request(void) {
    cpy_self.is_allocating = true;
    return VMG_HOOK_CLOCK();
}

static inline void *end_request(unsigned domain, size_t size, uint64_t started, void *memory) {
    cpy_self.is_allocating = false;
    if (memory)
        VMG_HOOK_TIMED_ALLOCATION(domain, size, cpy_self.running, started);
    return memory;
}

/* The counting half is a function of its own, so that the other saves no registers. */
#define WRAP(name, domain, function, parameters, arguments, size)                                  \
    static __attribute__((noinline)) void *counted_##name##_##function parameters {                \
        uint64_t started = begin_request();                                                        \
        return end_request(domain, size, started, wrapped[domain].function arguments);             \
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

/* The context and `free` stay the original's, so freeing costs nothing more. */
static void wrap(PyMemAllocatorDomain domain, PyMemAllocatorEx wrapper) {
    PyMem_GetAllocator(domain, &wrapped[domain]);
    wrapper.ctx = wrapped[domain].ctx;
    wrapper.free = wrapped[domain].free;
    PyMem_SetAllocator(domain, &wrapper);
}

void cpy_wrap_allocators(void) {
    if (wrapped[PYMEM_DOMAIN_RAW].malloc)
        return;
    wrap(PYMEM_DOMAIN_RAW, (PyMemAllocatorEx){NULL, raw_malloc, raw_calloc, raw_realloc, NULL});
    wrap(PYMEM_DOMAIN_MEM, (PyMemAllocatorEx){NULL, mem_malloc, mem_calloc, mem_realloc, NULL});
    wrap(PYMEM_DOMAIN_OBJ,
         (PyMemAllocatorEx){NULL, object_malloc, object_calloc, object_realloc, NULL});
}
