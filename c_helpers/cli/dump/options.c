/* The arguments of vmglass dump. */
#define _GNU_SOURCE
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/dump/dump.h"

static const char synopsis[] = "usage: vmglass dump [OPTIONS] -p PID\n"
                               "       vmglass dump [OPTIONS] [PROGRAM] CORE\n";

static const char help[] =
    "\nReports every engine's stacks, registers, zones, problems and trace, and each thread's C\n"
    "frames. A core may be compressed, or in an apport report.\n\n"
    "  -p, --pid PID    a process, which is stopped for a moment and left running\n"
    "  --json           print one JSON document\n"
    "  --locals         show each frame's variables\n"
    "  --all            show every frame and every stack, without folding or grouping\n"
    "  --tasks          show only the tasks, grouped by stack, and who waits for whom\n"
    "  --heap           show only a census of the heap; a process is stopped while it is taken\n"
    "  --children       also report on the process's descendants\n"
    "  --hold           keep the process stopped while its suspended contexts are found\n"
    "  --debug-info     give a process's C frames lines from separate debug files, as for a core\n"
    "  --sysroot DIR    find a core's executable, libraries and sources under DIR\n"
    "  --profile FILE   describe the runtime by a profile from `vmglass make-profile`\n"
    "  --decoder FILE   load a library of decoders\n\n"
    "exit status:\n"
    "  0  a whole report\n"
    "  1  a report that names damage\n"
    "  2  no report: bad arguments, or the core or the process cannot be opened\n"
    "  3  the program holds no runtime that vmglass can read\n";

static _Noreturn void refuse(const char *reason, const char *subject) {
    fputs(synopsis, stderr);
    exit(vmg_say_error("%s%s", reason, subject));
}

static _Noreturn void print_and_exit(const char *first, const char *second) {
    printf("%s%s", first, second);
    exit(vmg_finish_output(EXIT_SUCCESS));
}

static int parse_pid(const char *text) {
    char *end;
    long pid = strtol(text, &end, 10);
    if (*end || pid <= 0 || pid > INT_MAX)
        refuse("this is no process ID: ", text);
    return (int)pid;
}

static void load_decoders(const char *name) {
    char message[1024];
    char *path = concat(strchr(name, '/') ? "" : "./", name, NULL);
    if (!vmg_host_load_decoders(path, message, sizeof message))
        exit(vmg_say_error("cannot load a decoder: %s", message));
    free(path);
}

static void check_combination(const dump_options *options, int files) {
    struct stat status;
    if (options->pid ? files != 0 : files < 1 || files > 2)
        refuse("give a core, a program and a core, or -p and a process", "");
    if (!options->pid && (options->children || options->hold))
        refuse(options->hold ? "--hold" : "--children", " needs -p and a process");
    if (options->pid && options->sysroot)
        refuse("--sysroot is for a core: a process's files are found through /proc", "");
    if (options->sysroot && (stat(options->sysroot, &status) != 0 || !S_ISDIR(status.st_mode)))
        refuse("the sysroot is no folder: ", options->sysroot);
}

dump_options vmg_parse_dump_options(int count, char **arguments) {
    /* A prefix will do for a name, so "p", "h" and "he" keep theirs from becoming ambiguous. */
    static const struct option known[] = {{"pid", required_argument, NULL, 'p'},
                                          {"p", required_argument, NULL, 'p'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"h", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"locals", no_argument, NULL, 'l'},
                                          {"all", no_argument, NULL, 'a'},
                                          {"tasks", no_argument, NULL, 't'},
                                          {"children", no_argument, NULL, 'c'},
                                          {"hold", no_argument, NULL, 'H'},
                                          {"debug-info", no_argument, NULL, 'g'},
                                          {"sysroot", required_argument, NULL, 's'},
                                          {"profile", required_argument, NULL, 'P'},
                                          {"decoder", required_argument, NULL, 'd'},
                                          {"heap", no_argument, NULL, 'e'},
                                          {"he", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    dump_options options = {.pid = 0};
    /* With one dash too, since the listings say "-all lists them". */
    for (int letter; (letter = getopt_long_only(count, arguments, ":p:h", known, NULL)) != -1;) {
        options.json |= letter == 'j';
        options.locals |= letter == 'l';
        options.all |= letter == 'a';
        options.children |= letter == 'c';
        options.tasks |= letter == 't';
        options.heap |= letter == 'e';
        options.hold |= letter == 'H';
        options.debug_info |= letter == 'g';
        if (letter == 'p')
            options.pid = parse_pid(optarg + (*optarg == '='));
        else if (letter == 's')
            options.sysroot = optarg;
        else if (letter == 'P')
            PUSH(options.profiles) = optarg;
        else if (letter == 'd')
            load_decoders(optarg);
        else if (letter == 'h')
            print_and_exit(synopsis, help);
        else if (letter == 'v')
            print_and_exit("vmglass " VMG_VERSION, "\n");
        else if (letter == '?' || letter == ':')
            refuse(letter == ':' ? "a value must follow " : "unknown option ",
                   arguments[optind - 1]);
    }
    check_combination(&options, count - optind);
    options.core = options.pid ? NULL : arguments[count - 1];
    options.executable = count - optind == 2 ? arguments[optind] : NULL;
    return options;
}
