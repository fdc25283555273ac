/* What the subcommands share: the installed tree, error messages and other programs. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"

char *vmg_installed(const char *relative) {
    char prefix[PATH_MAX] = "";
    if (readlink("/proc/self/exe", prefix, sizeof prefix - 1) < 0)
        exit(
            vmg_say_error("cannot find where it is installed, without /proc: %s", strerror(errno)));
    for (int up = 0; up < 2 && strrchr(prefix, '/'); up++)
        *strrchr(prefix, '/') = '\0';
    return concat(prefix, "/", relative, NULL);
}

int vmg_say_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    fputs("vmglass: ", stderr);
    for (const unsigned char *c = (unsigned char *)message; *c; c++)
        fprintf(stderr, *c < ' ' || *c == 0x7f || (*c == 0xc2 && c[1] < 0xa0) ? "\\x%02x" : "%c",
                *c);
    fputc('\n', stderr);
    free(message);
    return EXIT_NO_REPORT;
}

int vmg_run_command(char *const *words, int input, int output) {
    posix_spawn_file_actions_t redirections;
    pid_t child;
    int status = 0;
    posix_spawn_file_actions_init(&redirections);
    posix_spawn_file_actions_adddup2(&redirections, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&redirections, output, STDOUT_FILENO);
    int error = posix_spawnp(&child, words[0], &redirections, NULL, words, environ);
    posix_spawn_file_actions_destroy(&redirections);
    if (error) {
        vmg_say_error("cannot run %s: %s", words[0], strerror(error));
        return -1;
    }
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int vmg_temporary_file(void) {
    const char *folder = getenv("TMPDIR");
    char *path = concat(folder && *folder ? folder : "/var/tmp", "/vmglass-XXXXXX", NULL);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        vmg_say_error("cannot make %s: %s. Set TMPDIR to a folder with room", path,
                      strerror(errno));
    else
        unlink(path);
    free(path);
    return fd;
}

int vmg_finish_output(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    return errno == EPIPE ? EXIT_NO_REPORT
                          : vmg_say_error("cannot write the output: %s", strerror(errno));
}
