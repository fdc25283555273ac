/* vmglass flags. */
#define _GNU_SOURCE
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

#include <libiberty/hashtab.h>

static bool has_flags(const char *runtimes, const char *name) {
    char *path = concat(runtimes, "/", name, "/flags", NULL);
    bool found = !strchr(name, '/') && *name && *name != '.' && access(path, R_OK) == 0;
    free(path);
    return found;
}

static void list_runtimes(const char *runtimes, vmg_text *names) {
    struct dirent **entries = NULL;
    int count = scandir(runtimes, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (has_flags(runtimes, entries[i]->d_name))
            vmg_print(names, "%s%s", names->length ? ", " : "", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

/* A shell, LD_PRELOAD or -Wl would split or expand a path with one of these. */
static bool needs_quoting(const char *path) {
    return strpbrk(path, " \t\n:,;&|<>()*?[$`\\\"'") != NULL;
}

/* `$(vmglass flags)` has no way to quote, so such a prefix is reached through a link in the user's
 * cache. Null if that cannot be made. */
static char *plain_prefix(void) {
    char *prefix = vmg_installed("");
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (!needs_quoting(prefix))
        return prefix;
    char *base =
        cache && *cache == '/' ? xstrdup(cache) : concat(home ? home : "", "/.cache", NULL);
    char *folder = concat(base, "/vmglass", NULL);
    char *link = xasprintf("%s/prefix-%08x", folder, htab_hash_string(prefix));
    char target[PATH_MAX] = "";
    if (!needs_quoting(link)) {
        mkdir(base, 0700);
        mkdir(folder, 0700);
        if (symlink(prefix, link) == 0 ||
            (readlink(link, target, sizeof target - 1) > 0 && vmg_same(target, prefix)))
            return concat(link, "/", NULL);
    }
    vmg_say_error(
        "'%s' cannot be passed unquoted, and neither can a link to it be made and used at '%s'. "
        "Set XDG_CACHE_HOME to a writable folder with a plain name",
        prefix, link);
    return NULL;
}

static void print_filled(const char *template, const char *prefix, const char *runtime) {
    const char *const places[][2] = {
        {"@DIR@", concat(prefix, "lib/vmglass/runtimes/", runtime, NULL)},
        {"@LIB@", concat(prefix, "lib", NULL)},
        {"@INCLUDE@", concat(prefix, "include", NULL)}};
    while (*template) {
        size_t i = 0;
        while (i < LENGTH(places) && !vmg_after(template, places[i][0]))
            i++;
        if (i < LENGTH(places))
            fputs(places[i][1], stdout);
        else
            putchar(*template);
        template += i < LENGTH(places) ? strlen(places[i][0]) : 1;
    }
}

int vmg_flags_command(int count, char **arguments) {
    char *runtimes = vmg_installed("lib/vmglass/runtimes");
    char built[1024];
    vmg_text names = VMG_TEXT(built);
    const char *name = NULL;
    int name_count = 0;
    for (int i = 1; i < count; i++) {
        name_count += !vmg_same(arguments[i], "--hooks");
        name = vmg_same(arguments[i], "--hooks") ? name : arguments[i];
    }
    list_runtimes(runtimes, &names);
    if (name_count != 1 || !name)
        return vmg_say_error("usage: vmglass flags RUNTIME [--hooks]; the runtimes are %s", built);
    if (!has_flags(runtimes, name))
        return vmg_say_error(
            "there is no adapter for '%s'; the runtimes are %s. An adapter is built only if its "
            "runtime's headers are installed",
            name, built);
    char *folder = concat(runtimes, "/", name, NULL);
    FILE *file = fopen(concat(folder, count > 2 ? "/flags-hooks" : "/flags", NULL), "re");
    if (!file)
        return vmg_say_error("the %s adapter has no hooks", name);
    char line[4096];
    const char *prefix = plain_prefix();
    while (prefix && fgets(line, sizeof line, file))
        print_filled(line, prefix, name);
    fclose(file);
    return prefix ? vmg_finish_output(EXIT_SUCCESS) : EXIT_NO_REPORT;
}
