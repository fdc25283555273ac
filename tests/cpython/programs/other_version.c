/* Has what the adapter asks of any CPython, and nothing else. */
#include <signal.h>
#include <stdio.h>

#ifndef VERSION
#define VERSION "3.12.0"
#endif
#ifdef NUMBER
const unsigned long Py_Version = NUMBER;
#endif

const char *Py_GetVersion(void);
const char *const failing_file = "../Objects/dictobject.c";

const char *Py_GetVersion(void) {
    static char text[250];
    snprintf(text, sizeof text, "%s (main, Jan  1 2024, 12:00:00) [GCC]", VERSION);
    return text;
}

int main(void) {
    Py_GetVersion();
    return raise(SIGTRAP);
}
