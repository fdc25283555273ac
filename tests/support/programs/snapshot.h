/* A stopped program as save_snapshot.py saved it. */
#ifndef SNAPSHOT_H
#define SNAPSHOT_H

#include "target/protocol.h"

enum { MOST_REQUESTS = 96 };

typedef struct snapshot {
    uint64_t page_count;
    uint64_t fact_count;
    size_t request_count;
    struct page *pages;
    struct fact *facts;
    vmg_request requests[MOST_REQUESTS];
} snapshot;

/* Sorted, distinct addresses of aligned words. */
typedef struct word_set {
    vmg_word *words;
    size_t count;
    size_t capacity;
} word_set;

void load_snapshot(const char *path, snapshot *into);
/* Null outside the saved pages. */
unsigned char *snapshot_byte(const snapshot *from, vmg_word address);
vmg_reply snapshot_read(const snapshot *from, vmg_word address, void *buffer, size_t size);
vmg_reply snapshot_ask(const snapshot *from, const vmg_question *question, vmg_answer *answer);

/* Like snapshot_read, but refuses whole pages, so that the cache hides no read, and notes the rest.
 * Sort the set afterwards. */
vmg_reply snapshot_log_read(const snapshot *from, word_set *log, vmg_word address, void *buffer,
                            size_t size);
void add_word(word_set *set, vmg_word word);
void sort_words(word_set *set);
bool has_word(const word_set *set, vmg_word word);

#endif
