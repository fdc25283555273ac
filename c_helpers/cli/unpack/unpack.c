/* unpack <PACKED >CORE: a core as systemd or apport stored it, made plain. Both must be files.
 *
 * The status is 0 if something was unpacked, even if it was cut off, and 3 if it was not packed. */
#define _GNU_SOURCE
#include <archive.h>
#include <errno.h>
#include <resolv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, NOT_PACKED = 3 };

/* An apport report holds its core as lines of base64, each of which is encoded by itself. */
static la_ssize_t read_report(struct archive *archive, void *context, const void **block) {
    static char *line;
    static size_t capacity;
    (void)archive, (void)context;
    if (getline(&line, &capacity, stdin) <= 0 || *line != ' ')
        return 0;
    *block = line;
    char *encoded = strdup(line);
    int size = encoded ? b64_pton(encoded, (unsigned char *)line, capacity) : -1;
    free(encoded);
    return size;
}

static bool skip_to_core_of_report(void) {
    char line[256];
    if (!fgets(line, sizeof line, stdin) ||
        strncmp(line, "ProblemType:", strlen("ProblemType:")) != 0)
        return false;
    while (fgets(line, sizeof line, stdin))
        if (strcmp(line, "CoreDump: base64\n") == 0)
            return true;
    return false;
}

/* Most of a core is zeros, which take no room as holes. */
static bool put(const char *bytes, size_t size) {
    if (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0)
        return lseek(STDOUT_FILENO, (off_t)size, SEEK_CUR) >= 0;
    for (ssize_t written = 0; size && written >= 0; bytes += written, size -= (size_t)written)
        if ((written = write(STDOUT_FILENO, bytes, size)) < 0)
            return false;
    return true;
}

int main(void) {
    static char block[BLOCK];
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_format_raw(archive);
    bool is_report = skip_to_core_of_report();
    if (!is_report)
        lseek(STDIN_FILENO, 0, SEEK_SET);
    int opened = is_report ? archive_read_open(archive, NULL, NULL, read_report, NULL)
                           : archive_read_open_fd(archive, STDIN_FILENO, BLOCK);
    if (opened != ARCHIVE_OK && archive_errno(archive) != EILSEQ) {
        fprintf(stderr, "vmglass: cannot unpack the core, which is cut off or damaged: %s\n",
                archive_error_string(archive));
        return EXIT_FAILURE;
    }
    if (opened != ARCHIVE_OK || archive_read_next_header(archive, &entry) != ARCHIVE_OK ||
        archive_filter_count(archive) < 2)
        return NOT_PACKED;
    bool has_room = true;
    la_ssize_t size = 0;
    while (has_room && (size = archive_read_data(archive, block, sizeof block)) > 0)
        has_room = put(block, (size_t)size);
    if (!has_room || ftruncate(STDOUT_FILENO, lseek(STDOUT_FILENO, 0, SEEK_CUR)) != 0) {
        fprintf(stderr, "vmglass: cannot unpack the core: %s. Set TMPDIR to a folder with room\n",
                strerror(errno));
        return EXIT_FAILURE;
    }
    if (size < 0)
        fprintf(stderr, "vmglass: the core could be unpacked only in part: %s\n",
                archive_error_string(archive));
    return EXIT_SUCCESS;
}
