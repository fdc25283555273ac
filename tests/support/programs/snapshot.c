#include "snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct page {
    uint64_t address;
    unsigned char bytes[VMG_PAGE_SIZE];
} page;

typedef struct fact {
    vmg_question question;
    vmg_answer answer;
    uint64_t is_true;
} fact;

static int by_question(const void *first, const void *second) {
    const vmg_question *a = first;
    const vmg_question *b = second;
    int order = memcmp(a, b, offsetof(vmg_question, text));
    return order ? order : strcmp(a->text, b->text);
}

static int by_word(const void *a, const void *b) {
    return (*(const vmg_word *)a > *(const vmg_word *)b) -
           (*(const vmg_word *)a < *(const vmg_word *)b);
}

void load_snapshot(const char *path, snapshot *into) {
    FILE *file = fopen(path, "rb");
    if (!file || fread(into, 8, 2, file) != 2)
        abort();
    into->pages = calloc(into->page_count, sizeof(page));
    into->facts = calloc(into->fact_count, sizeof(fact));
    if (fread(into->pages, sizeof(page), into->page_count, file) != into->page_count ||
        fread(into->facts, sizeof(fact), into->fact_count, file) != into->fact_count)
        abort();
    into->request_count = fread(into->requests, sizeof(vmg_request), MOST_REQUESTS, file);
    fclose(file);
    qsort(into->facts, into->fact_count, sizeof(fact), by_question);
}

unsigned char *snapshot_byte(const snapshot *from, vmg_word address) {
    vmg_word start = address - address % VMG_PAGE_SIZE;
    page *found = bsearch(&start, from->pages, from->page_count, sizeof(page), by_word);
    return found ? found->bytes + (address - start) : NULL;
}

vmg_reply snapshot_read(const snapshot *from, vmg_word address, void *buffer, size_t size) {
    for (size_t done = 0; done < size; done += VMG_PAGE_SIZE) {
        const unsigned char *bytes = snapshot_byte(from, address + done);
        if (!bytes)
            return VMG_NO;
        memcpy((char *)buffer + done, bytes,
               size - done < VMG_PAGE_SIZE ? size - done : VMG_PAGE_SIZE);
    }
    return VMG_YES;
}

vmg_reply snapshot_ask(const snapshot *from, const vmg_question *question, vmg_answer *answer) {
    const fact *known = bsearch(question, from->facts, from->fact_count, sizeof(fact), by_question);
    if (known)
        *answer = known->answer;
    return known && known->is_true ? VMG_YES : VMG_NO;
}

void add_word(word_set *set, vmg_word word) {
    if (set->count == set->capacity) {
        set->capacity = 2 * set->capacity + 1024;
        vmg_word *larger = realloc(set->words, set->capacity * sizeof word);
        if (!larger)
            abort();
        set->words = larger;
    }
    set->words[set->count++] = word;
}

vmg_reply snapshot_log_read(const snapshot *from, word_set *log, vmg_word address, void *buffer,
                            size_t size) {
    static size_t seen[1 << 16]; /* positions in the log, which spare it most repeats */
    if (size >= VMG_PAGE_SIZE || snapshot_read(from, address, buffer, size) != VMG_YES)
        return VMG_NO;
    for (vmg_word word = address & ~7ULL; word < address + size; word += 8) {
        size_t *recent = &seen[word / 8 % (sizeof seen / sizeof *seen)];
        if (*recent < log->count && log->words[*recent] == word)
            continue;
        *recent = log->count;
        add_word(log, word);
    }
    return VMG_YES;
}

void sort_words(word_set *set) {
    size_t distinct = 0;
    if (set->count)
        qsort(set->words, set->count, sizeof(vmg_word), by_word);
    for (size_t i = 0; i < set->count; i++)
        if (!distinct || set->words[i] != set->words[distinct - 1])
            set->words[distinct++] = set->words[i];
    set->count = distinct;
}

bool has_word(const word_set *set, vmg_word word) {
    return set->count && bsearch(&word, set->words, set->count, sizeof word, by_word);
}
