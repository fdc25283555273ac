/* What the recorders tell the user, and the paths that the user gives them. */
#define _GNU_SOURCE
#include <limits.h>
#include <stdarg.h>
#include <unistd.h>

#include "recorders/recorder.h"

void vmg_complain(const char *format, ...) {
    char buffer[1024];
    vmg_text text = vmg_text_over(buffer, sizeof buffer - 1);
    va_list arguments;
    va_start(arguments, format);
    vmg_add(&text, "vmglass: ");
    vmg_print_list(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < text.length; i++)
        buffer[i] = (unsigned char)buffer[i] < ' ' || buffer[i] == 0x7f ? '?' : buffer[i];
    buffer[text.length] = '\n';
    vmg_write_all(STDERR_FILENO, buffer, text.length + 1);
}

/* The program may change its directory, and the programs that it starts inherit the variables. */
void vmg_expand_path(vmg_text *text, const char *path) {
    char folder[PATH_MAX];
    if (*path != '/' && getcwd(folder, sizeof folder))
        vmg_print(text, "%s/", folder);
    for (; *path; path++) {
        if (vmg_after(path, "%p") && path++)
            vmg_print(text, "%d", (int)getpid());
        else
            vmg_append(text, path, 1);
    }
}
