/* Starts the runtime, as the file that Mercury's mkinit generates would. */
#include "driver.h"

#include "mercury_init.h"

#include <fcntl.h>
#include <malloc.h>
#include <semaphore.h>
#include <unistd.h>

#include "vmglass.h"

const char *scenario;
long depth;
long width;
const char *report_prefix;

void mercury_sys_init_engine_init(void);
void mercury_sys_init_stacks_init(void);
void mercury_sys_init_wrapper_init(void);
void mercury_sys_init_mmos_modules_init(void);

/* Only Mercury's own copy of the collector has this. */
void GC_mercury_write_size_map(FILE *file);
__attribute__((weak)) void GC_mercury_write_size_map(FILE *file) {
    (void)file;
}

static void nothing(void) {
}

static void init_modules(void) {
    mercury_sys_init_engine_init();
    mercury_sys_init_stacks_init();
    mercury_sys_init_wrapper_init();
    mercury_sys_init_mmos_modules_init();
    init_walk();
}

void dump_and_stop(void) {
    char path[4096];
    snprintf(path, sizeof path, "%s.dump", report_prefix);
    vmg_dump(open(path, O_WRONLY | O_CREAT, 0600));
    stop_here();
}

#ifdef MR_THREAD_SAFE
static sem_t parked;

static void *run_worker(void *unused) {
    MR_init_thread(MR_use_now);
    MR_call_engine(MR_ENTRY(mercury__walk__worker_0_0), MR_FALSE);
    return unused;
}

void start_thread(void) {
    pthread_t thread;
    sem_init(&parked, 0, 0);
    pthread_create(&thread, NULL, run_worker, NULL);
    while (sem_wait(&parked) != 0)
        ;
}

void park_thread(void) {
    sem_post(&parked);
    for (;;)
        pause();
}
#endif

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    scenario = argv[1];
    depth = atol(argv[2]);
    width = atol(argv[3]);
    report_prefix = argv[4];

    /* Without a collector, the runtime expects a new context to be zeroed by malloc. */
    mallopt(M_PERTURB, 0xff);

    MR_address_of_mercury_init_io = nothing;
    MR_address_of_init_modules = init_modules;
    MR_address_of_init_modules_required = nothing;
    MR_library_initializer = nothing;
#ifdef MR_CONSERVATIVE_GC
    MR_address_of_init_gc = nothing;
#endif
    MR_program_entry_point = MR_ENTRY(mercury__walk__main_2_0);
    mercury_runtime_init(1, argv);
    if (IS("crash"))
        vmg_install_crash_handler(STDOUT_FILENO);
    mercury_runtime_main();
    _exit(0);
}
