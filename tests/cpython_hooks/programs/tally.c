/* Counts allocator requests without vmglass. With PYTHONMALLOC=malloc no domain calls another, so
 * plain counting counts each request once. */
#include <Python.h>

void tally_begin(void);
void tally_end(void);

typedef struct domain {
    PyMemAllocatorEx inner;
    size_t count;
    size_t bytes;
} domain;

static domain domains[3];

static PyMemAllocatorEx *count(domain *d, size_t size) {
    d->count++;
    d->bytes += size;
    return &d->inner;
}

static void *count_malloc(void *d, size_t size) {
    PyMemAllocatorEx *inner = count(d, size);
    return inner->malloc(inner->ctx, size);
}

static void *count_calloc(void *d, size_t items, size_t size) {
    PyMemAllocatorEx *inner = count(d, items * size);
    return inner->calloc(inner->ctx, items, size);
}

static void *count_realloc(void *d, void *old, size_t size) {
    PyMemAllocatorEx *inner = count(d, size);
    return inner->realloc(inner->ctx, old, size);
}

static void pass_free(void *context, void *memory) {
    domain *d = context;
    d->inner.free(d->inner.ctx, memory);
}

void tally_begin(void) {
    for (int i = 0; i < 3; i++) {
        PyMem_GetAllocator(i, &domains[i].inner);
        PyMem_SetAllocator(i, &(PyMemAllocatorEx){&domains[i], count_malloc, count_calloc,
                                                  count_realloc, pass_free});
    }
}

void tally_end(void) {
    static const char *const names[] = {"raw", "mem", "object"};
    for (int i = 0; i < 3; i++) {
        PyMem_SetAllocator(i, &domains[i].inner);
        printf("%s\"%s\": [%zu, %zu]", i ? ", " : "{", names[i], domains[i].count,
               domains[i].bytes);
    }
    puts("}");
}
