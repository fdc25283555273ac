/* loader LIBRARY: opens a runtime, runs its main and closes it, twice.
 * loader LIBRARY PROGRAM ARGUMENT...: forks a child that becomes PROGRAM. */
#include <dlfcn.h>
#include <stddef.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void between_loads(void);
void between_loads(void) {
    __asm__ volatile("" : : : "memory");
}

int main(int argc, char **argv) {
    if (argc > 2) {
        if (fork() == 0)
            execv(argv[2], argv + 2);
        return wait(NULL) < 0;
    }
    for (int round = 0; round < 2 && argc > 1; round++) {
        void *library = dlopen(argv[1], RTLD_NOW);
        int (*entry)(void) = NULL;
        if (!library)
            return 1;
        *(void **)&entry = dlsym(library, "main");
        between_loads();
        entry();
        dlclose(library);
        between_loads();
    }
    return 0;
}
