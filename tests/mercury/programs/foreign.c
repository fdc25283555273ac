/* Compiled without Mercury's headers, like any C library. */
void foreign_call(void (*function)(void));
void before_tables(void);
void stop_here(void);

/* Leaves the first global register alone, so that it still looks sound, and reuses the others. */
void foreign_call(void (*function)(void)) {
#ifdef __x86_64__
    __asm__ volatile("mov $0x111, %%r13; mov $0x222, %%r14; mov $0x333, %%r15" ::
                         : "r13", "r14", "r15");
#endif
    function();
    __asm__ volatile("");
}

static volatile int stops;

void before_tables(void) {
    stops += 1;
}

/* Tests of stripped programs cannot break here by name. */
void stop_here(void) {
    stops += 2;
#ifdef __x86_64__
    __asm__ volatile("int3; nop");
#else
    __builtin_trap();
#endif
}
