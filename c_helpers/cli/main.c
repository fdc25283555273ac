/* Chooses a subcommand, or starts GDB. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cli.h"

static const char usage[] =
    "usage: vmglass dump -p PID              report on a process, which is left running\n"
    "       vmglass dump [PROGRAM] CORE      the same for a core\n"
    "       vmglass [GDB ARGUMENTS]          start GDB with the `vm` commands loaded\n"
    "       vmglass flags RUNTIME [--hooks]  print what to add to a program's build\n"
    "       vmglass make-profile SOURCE.c    print a description as a profile, for old binaries\n"
    "       vmglass export FORMAT REPORT     saved counts as callgrind, folded or dot\n"
    "       vmglass compare-heaps OLD NEW    what grew between two saved censuses\n"
    "       vmglass --help | --version\n\n"
    "Set VMGLASS_GDB to use another GDB. In GDB, `help vm` lists the commands.\n";

/* Replaces this process by `first`, followed by the arguments after the first. */
static int become(const char *const first[3], int count, char **arguments) {
    char **words = xcalloc((size_t)count + 3, sizeof *words);
    memcpy(words, first, 3 * sizeof *words);
    memcpy(words + 3, arguments + 1, (size_t)(count - 1) * sizeof *words);
    execvp(words[0], words);
    return vmg_say_error("cannot run %s: %s", words[0], strerror(errno));
}

static int start_gdb(int count, char **arguments) {
    const char *gdb = getenv("VMGLASS_GDB");
    setenv("VMGLASS_LIBRARY", vmg_installed("lib/vmglass/libvmglass-gdb.so"), 1);
    return become(
        (const char *[]){gdb ? gdb : "gdb", "-ix", vmg_installed("share/vmglass/vmglass-gdb.py")},
        count, arguments);
}

int main(int count, char **arguments) {
    const char *first = count > 1 ? arguments[1] : "";
    if (vmg_same(first, "--help") || vmg_same(first, "-h") || vmg_same(first, "--version")) {
        fputs(vmg_same(first, "--version") ? "vmglass " VMG_VERSION "\n" : usage, stdout);
        return vmg_finish_output(EXIT_SUCCESS);
    }
    if (vmg_same(first, "dump"))
        return vmg_dump_command(count - 1, arguments + 1);
    if (vmg_same(first, "flags"))
        return vmg_flags_command(count - 1, arguments + 1);
    if (vmg_same(first, "make-profile"))
        return vmg_make_profile_command(count - 1, arguments + 1);
    if (vmg_same(first, "export") || vmg_same(first, "compare-heaps"))
        return become(
            (const char *[]){"python3", "--", vmg_installed("share/vmglass/vmglass-export.py")},
            count, arguments);
    return start_gdb(count, arguments);
}
