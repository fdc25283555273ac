/* Has what the adapter asks of any CPython, and nothing else. */
#include <signal.h>

#ifndef VERSION
#define VERSION "3.12.0"
#endif

const char *Py_GetVersion(void);

const char *Py_GetVersion(void) {
    return VERSION " (main)";
}

int main(void) {
    return raise(SIGTRAP);
}
