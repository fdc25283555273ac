/* Starts the runtime, and stops. With an argument, it first fills the label tables. */
#include "harness.h"

#include "mercury_init.h"

#include <unistd.h>

MR_declare_entry(mercury__main_2_0);
void init_compiled_modules(void);

/* Only Mercury's own copy of the collector has this. */
void GC_mercury_write_size_map(FILE *file);
__attribute__((weak)) void GC_mercury_write_size_map(FILE *file) {
    (void)file;
}

#ifndef ORACLE
void stop_here(void) {
    __asm__ volatile("int3; nop");
}

void pause_in(const char *function) {
    stop_here();
}

MR_Code *pause_at_event(const MR_LabelLayout *layout) {
    stop_here();
    return NULL;
}

void *allocate_and_pause(size_t size) {
    stop_here();
    return GC_malloc(size);
}
#endif

static void nothing(void) {
}

static void init_modules(void) {
    init_library();
    init_compiled_modules();
}

int main(int argc, char **argv) {
    MR_address_of_mercury_init_io = nothing;
    MR_address_of_init_modules = init_modules;
    MR_address_of_init_modules_required = nothing;
    MR_address_of_init_gc = nothing;
    MR_library_initializer = nothing;
    MR_program_entry_point = MR_ENTRY(mercury__main_2_0);
    mercury_runtime_init(1, argv);
    if (argc > 1)
        MR_do_init_modules();
    MR_selected_trace_func_ptr = pause_at_event;
    MR_trace_func_enabled = MR_TRUE;
    mercury_runtime_main();
    fflush(stdout);
    _exit(0);
}
