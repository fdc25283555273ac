/* sweep SNAPSHOT MOST: makes each word that each request reads unreadable in turn; where a request
 * reads more than MOST, an even sample of them. A census is too slow for that, so its sample is one
 * word for each place in the code that reads. The output must stay the same, or carry a problem.
 * Where a healthy program could look the same, a new admission of doubt will do.
 *
 * Prints a line for each offence: the query, the word, and the calls that read it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/host.h"
#include "snapshot.h"

enum { DEEPEST = 16 };
enum { PLACE_DEPTH = 12 }; /* of calls, half of which only pass the read on */
/* Only a query that takes a census may give any but the first. */
static const char *const DOUBTS[] = {
    ", or else is damaged", "are damaged, or halfway",    "be found",      "census is incomplete",
    "were not found",       "unless a thread is halfway", "[not reached]", "<unreadable"};

static snapshot saved;
static word_set *read_log;
static word_set opening; /* what `vm info` reads, as every query does first */
static bool takes_census;
static word_set first_words; /* of this request, at places that no earlier one has read from */
static vmg_word failing;
static void *readers[DEEPEST];
static int reader_count;
static uint64_t output_hash;
static unsigned doubts; /* how often the output has one of DOUBTS */
static size_t matched[LENGTH(DOUBTS)];

static bool is_new_place(void) {
    static bool known[1 << 22];
    void *calls[PLACE_DEPTH];
    uint64_t hash = 0;
    for (int i = backtrace(calls, PLACE_DEPTH); i--;)
        hash = (hash ^ ((uintptr_t)calls[i] - (uintptr_t)vmg_bridge_query)) * 0x9e3779b97f4a7c15ULL;
    bool was_known = known[hash >> 42];
    known[hash >> 42] = true;
    return !was_known;
}

static vmg_reply log_read(vmg_word address, void *buffer, size_t size) {
    size_t before = read_log->count;
    vmg_reply reply = snapshot_log_read(&saved, read_log, address, buffer, size);
    if (takes_census && read_log->count > before && !has_word(&opening, read_log->words[before]) &&
        is_new_place())
        add_word(&first_words, read_log->words[before]);
    return reply;
}

static vmg_reply on_read(vmg_word address, void *buffer, size_t size) {
    if (read_log)
        return log_read(address, buffer, size);
    if (!failing || failing + 8 <= address || address + size <= failing)
        return snapshot_read(&saved, address, buffer, size);
    if (size < VMG_PAGE_SIZE && !reader_count)
        reader_count = backtrace(readers, DEEPEST);
    return VMG_NO;
}

static vmg_reply on_ask(const vmg_question *question, vmg_answer *answer) {
    return snapshot_ask(&saved, question, answer);
}

static vmg_reply on_write(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        output_hash = (output_hash ^ (unsigned char)text[i]) * 0x100000001b3ULL;
        for (size_t j = 0; j < (takes_census ? LENGTH(DOUBTS) : 1); j++) {
            matched[j] = text[i] == DOUBTS[j][matched[j]] ? matched[j] + 1 : text[i] == *DOUBTS[j];
            doubts += !DOUBTS[j][matched[j]];
        }
    }
    return VMG_YES;
}

/* A refusal carries the problem only if it says that memory was unreadable. */
static bool reports_a_problem(vmg_bridge *bridge, const vmg_request *request) {
    output_hash = 1;
    reader_count = 0;
    doubts = 0;
    vmg_status status = vmg_bridge_query(bridge, request);
    if (status != VMG_REFUSED)
        return status == VMG_DAMAGED;
    const char *refusal = vmg_bridge_refusal(bridge);
    on_write(refusal, strlen(refusal));
    return strstr(refusal, "annot read") || strstr(refusal, "unreadable");
}

static void print_offence(const vmg_request *request) {
    Dl_info library;
    printf("%s 0x%llx", request->query, failing);
    for (int i = 0; i < reader_count; i++)
        if (dladdr(readers[i], &library) && strstr(library.dli_fname, "libvmglass"))
            printf(" 0x%zx", (size_t)((char *)readers[i] - (char *)library.dli_fbase - 1));
    printf("\n");
}

static word_set words_read_by(vmg_bridge *bridge, const vmg_request *request) {
    word_set words = {.count = 0};
    read_log = &words;
    reports_a_problem(bridge, request);
    read_log = NULL;
    if (takes_census) {
        free(words.words);
        words = first_words;
        first_words = (word_set){.count = 0};
    }
    sort_words(&words);
    return words;
}

/* The words in `shared`, such as the descriptor's, are left out. Returns how many it tried. */
static size_t sweep(vmg_bridge *bridge, const vmg_request *request, const word_set *shared,
                    size_t most) {
    word_set words = words_read_by(bridge, request);
    size_t own = 0;
    size_t tried = 0;
    for (size_t i = 0; i < words.count; i++)
        if (!has_word(shared, words.words[i]))
            words.words[own++] = words.words[i];
    if (reports_a_problem(bridge, request))
        print_offence(request);
    uint64_t sound = output_hash;
    unsigned sound_doubts = doubts;
    own = takes_census && sound_doubts ? 0 : own; /* it claims little as it is */
    for (size_t i = 0; i < own; i += 1 + own / most, tried++) {
        failing = words.words[i];
        if (!reports_a_problem(bridge, request) && output_hash != sound && doubts <= sound_doubts)
            print_offence(request);
    }
    failing = 0;
    free(words.words);
    return tried;
}

int main(int argc, char **argv) {
    vmg_bridge *bridge = vmg_bridge_new(&(vmg_bridge_callbacks){on_read, on_ask, on_write});
    if (argc != 3)
        return 2;
    load_snapshot(argv[1], &saved);
    size_t most = strtoul(argv[2], NULL, 10);
    size_t tried = 0;
    /* These words fail only for the first few queries. */
    opening = words_read_by(bridge, &saved.requests[0]);
    /* The heap's queries come after the others, and then the stops', which keep state. */
    for (size_t i = 0; i < saved.request_count && !vmg_after(saved.requests[i].query, "stop-");
         i++) {
        takes_census |= strcmp(saved.requests[i].query, "heap") == 0;
        /* A snapshot has the census of `heap`, and names that may fall back on general ones. */
        if (strcmp(saved.requests[i].query, "heap-snapshot") != 0)
            tried += sweep(bridge, &saved.requests[i], i < 4 ? &(word_set){0} : &opening, most);
    }
    printf("%zu\n", tried);
    free(opening.words);
    return 0;
}
