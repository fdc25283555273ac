/* The pages of a program that have been read, kept so that it can run on while they are reported.
 */
#ifndef VMG_SNAPSHOT_H
#define VMG_SNAPSHOT_H

#include "host/program.h"

enum { LARGEST_SNAPSHOT = 1 << 30 };

typedef struct snapshot {
    vmg_program *program;
    bool is_sealed;  /* the program has run on */
    bool has_missed; /* a page that may have changed since then */
    bool overflowed; /* so the rest was read, but not kept */
    size_t capacity;
    struct kept_page *pages;      /* a hash table */
    ARRAY_OF(vmg_word) addresses; /* of those, in the order of their reading */
    char *room;
    size_t room_left;
    ARRAY_OF(struct page_block) blocks;
} snapshot;

/* Null if it is unreadable, or past the limit. */
const unsigned char *vmg_snapshot_page(snapshot *kept, vmg_word address);
/* At most a page. */
bool vmg_snapshot_read(snapshot *kept, vmg_word address, void *buffer, size_t size);
/* Adds a page for the next refresh to read. */
void vmg_plan_page(snapshot *kept, vmg_word address);
/* Reads every page of a live process again. */
void vmg_refresh_snapshot(snapshot *kept);
/* Leaves it empty, and of the same program. */
void vmg_clear_snapshot(snapshot *kept);

#endif
