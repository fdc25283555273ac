/* Runs queries on snapshots of real programs, named in $SNAPSHOTS with colons between.
 *
 * A fuzz input picks a snapshot, a query and its arguments, and scribbles on words that the query
 * is known to read. With $SWEEP set, each read of each query is made to fail in turn. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gdb/host.h"
#include "walker/session.h"

enum { MOST_SNAPSHOTS = 16, MOST_READS = 1 << 16, OUTPUT_LIMIT = 1 << 20, SCRATCH_BLOCKS = 4096 };

typedef struct page {
    uint64_t address;
    unsigned char bytes[VMG_PAGE_SIZE];
} page;

typedef struct fact {
    vmg_question question;
    vmg_answer answer;
    uint64_t is_true;
} fact;

static const char *const queries[] = {
    "info",   "engines",  "zones",  "regs",  "bt",       "choices", "stack",  "frame",
    "locals", "variable", "assign", "print", "object",   "types",   "label",  "complete",
    "unwind", "where",    "check",  "trace", "recorder", "allocs",  "profile"};

typedef struct snapshot {
    uint64_t page_count;
    uint64_t fact_count;
    page *pages;
    fact *facts;
    vmg_word *reads[LENGTH(queries)];
    size_t read_count[LENGTH(queries)];
} snapshot;

static snapshot snapshots[MOST_SNAPSHOTS];
static size_t snapshot_count;

typedef struct replay {
    snapshot *snapshot;
    bool word_by_word; /* refuses whole pages, so that the cache hides no read */
    vmg_word *log;
    size_t reads;
    vmg_word failing; /* an address that cannot be read */
    size_t written;
    bool is_json;
    const char *symbol; /* in place of every symbol's name */
    void *scratch[SCRATCH_BLOCKS];
    size_t scratch_count;
} replay;

static unsigned char *byte_at(const snapshot *from, vmg_word address) {
    size_t low = 0;
    for (size_t high = from->page_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (address < from->pages[middle].address)
            high = middle;
        else if (address - from->pages[middle].address >= VMG_PAGE_SIZE)
            low = middle + 1;
        else
            return from->pages[middle].bytes + address % VMG_PAGE_SIZE;
    }
    return NULL;
}

static vmg_reply replay_read(void *context, vmg_word address, void *buffer, size_t size) {
    replay *r = context;
    if ((r->word_by_word && size >= VMG_PAGE_SIZE) || r->failing - address < size)
        return VMG_NO;
    for (vmg_word at = address; r->log && at < address + size && r->reads < MOST_READS; at += 8)
        r->log[r->reads++] = at;
    for (size_t done = 0; done < size; done += VMG_PAGE_SIZE) {
        const unsigned char *bytes = byte_at(r->snapshot, address + done);
        if (!bytes)
            return VMG_NO;
        memcpy((char *)buffer + done, bytes,
               size - done < VMG_PAGE_SIZE ? size - done : VMG_PAGE_SIZE);
    }
    return VMG_YES;
}

static vmg_reply replay_ask(void *context, const vmg_question *question, vmg_answer *answer) {
    const replay *r = context;
    for (const fact *known = r->snapshot->facts;
         known < r->snapshot->facts + r->snapshot->fact_count; known++) {
        if (known->question.a == question->a &&
            memcmp(&known->question, question, offsetof(vmg_question, text)) == 0 &&
            strcmp(known->question.text, question->text) == 0) {
            *answer = known->answer;
            if (r->symbol && question->kind == VMG_ASK_SYMBOL_AT)
                COPY(answer->text, r->symbol);
            return known->is_true ? VMG_YES : VMG_NO;
        }
    }
    return VMG_NO;
}

static vmg_reply replay_write(void *context, const char *text, size_t size) {
    replay *r = context;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)text[i];
        if ((c < ' ' && c != '\n') || c == 0x7f || (r->is_json && c > 0x7f))
            abort();
    }
    return (r->written += size) < OUTPUT_LIMIT ? VMG_YES : VMG_ABORT;
}

static void *replay_scratch(void *context, size_t size) {
    replay *r = context;
    return r->scratch_count < SCRATCH_BLOCKS && size < 64 << 20
               ? r->scratch[r->scratch_count++] = calloc(1, size)
               : NULL;
}

static const vmg_decoder *find_decoder(void *context, const char *name) {
    (void)context;
    return vmg_host_decoder(name);
}

static vmg_status run(replay *r, const vmg_request *request, bool with_scratch) {
    static vmg_session session;
    static unsigned char pages[64][VMG_PAGE_SIZE];
    vmg_environment environment = {r,
                                   replay_read,
                                   replay_ask,
                                   replay_write,
                                   with_scratch ? replay_scratch : NULL,
                                   find_decoder,
                                   false,
                                   pages[0],
                                   LENGTH(pages)};
    r->is_json = request->flags & VMG_JSON;
    vmg_status status = vmg_query(&session, &environment, request);
    while (r->scratch_count)
        free(r->scratch[--r->scratch_count]);
    return status;
}

static vmg_request request_for(size_t query) {
    vmg_request request = {.flags = VMG_FULL | VMG_MIXED,
                           .engine = -1,
                           .choice = -1,
                           .elements = 50,
                           .depth = 8,
                           .type = VMG_TYPE_VALUE};
    COPY(request.query, queries[query]);
    return request;
}

static int by_value(const void *a, const void *b) {
    return (*(const vmg_word *)a > *(const vmg_word *)b) -
           (*(const vmg_word *)a < *(const vmg_word *)b);
}

static void list_reads(snapshot *of, size_t query) {
    replay r = {.snapshot = of, .word_by_word = true, .log = calloc(MOST_READS, sizeof(vmg_word))};
    vmg_request request = request_for(query);
    run(&r, &request, true);
    qsort(r.log, r.reads, sizeof *r.log, by_value);
    of->reads[query] = r.log;
    for (size_t i = 0; i < r.reads; i++)
        if (!i || r.log[i] != r.log[i - 1])
            r.log[of->read_count[query]++] = r.log[i];
}

static void load(const char *path, snapshot *into) {
    FILE *file = fopen(path, "rb");
    if (!file || fread(into, 8, 2, file) != 2)
        abort();
    into->pages = calloc(into->page_count, sizeof(page));
    into->facts = calloc(into->fact_count, sizeof(fact));
    if (fread(into->pages, sizeof(page), into->page_count, file) != into->page_count ||
        fread(into->facts, sizeof(fact), into->fact_count, file) != into->fact_count)
        abort();
    fclose(file);
    for (size_t query = 0; query < LENGTH(queries); query++)
        list_reads(into, query);
}

/* Every address that a query reads fails in turn; where there are very many, an even sample. */
static void sweep(size_t most) {
    size_t failed = 0;
    size_t noticed = 0;
    for (snapshot *s = snapshots; s < snapshots + snapshot_count; s++) {
        for (size_t query = 0; query < LENGTH(queries); query++) {
            vmg_request request = request_for(query);
            bool was_sound = run(&(replay){.snapshot = s}, &request, true) == VMG_OK;
            for (size_t i = 0; i < s->read_count[query];
                 i += 1 + s->read_count[query] / most, failed++)
                noticed += run(&(replay){.snapshot = s, .failing = s->reads[query][i]}, &request,
                               true) != VMG_OK &&
                           was_sound;
        }
    }
    printf("%zu reads failed in turn, and %zu of them were reported as problems\n", failed,
           noticed);
    exit(!noticed);
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    char *paths = getenv("SNAPSHOTS");
    const char *sample = getenv("SWEEP");
    for (char *path; paths && (path = strsep(&paths, ":")) && snapshot_count < MOST_SNAPSHOTS;)
        load(path, &snapshots[snapshot_count++]);
    if (sample)
        sweep(strtoul(sample, NULL, 10));
    return 0;
}

typedef struct input {
    uint8_t snapshot, query, flags[3], frame, choice, scribble_count;
    uint16_t word;
    struct {
        uint16_t where;
        uint8_t how;
        uint8_t value[9];
    } scribbles[4];
} input;

static vmg_word word_at(const snapshot *s, vmg_word address) {
    vmg_word word = 0;
    if (byte_at(s, address & ~7ULL))
        memcpy(&word, byte_at(s, address & ~7ULL), 8);
    return word;
}

static vmg_word scribbled(const snapshot *s, size_t query, vmg_word address, unsigned how,
                          const uint8_t *bytes) {
    vmg_word value;
    memcpy(&value, bytes, 8);
    vmg_word other = s->reads[query][(value & 0xffff) % s->read_count[query]];
    vmg_word old = word_at(s, address);
    vmg_word choices[] = {value,
                          old + (vmg_word)(int8_t)value,
                          old ^ 1ULL << value % 64,
                          word_at(s, other),
                          other + (value >> 16) % 8,
                          address,
                          0,
                          ~0ULL};
    return choices[how % LENGTH(choices)];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {0};
    memcpy(&in, data, size < sizeof in ? size : sizeof in);
    snapshot *s = &snapshots[in.snapshot % snapshot_count];
    size_t query = in.query % LENGTH(queries);
    vmg_request request = request_for(query);
    request.flags ^= (uint64_t)in.flags[0] | (uint64_t)in.flags[1] << 8;
    request.frame = in.frame % 8;
    request.choice = in.choice % 4 - 1;
    request.word = word_at(s, s->reads[4][in.word % s->read_count[4]]);
    if (size > sizeof in)
        memcpy(in.flags[2] & 1 ? request.name : request.text, data + sizeof in,
               size - sizeof in < 500 ? size - sizeof in : 500);
    vmg_word old[LENGTH(in.scribbles)];
    unsigned char *at[LENGTH(in.scribbles)];
    size_t count = in.scribble_count % (LENGTH(in.scribbles) + 1);
    for (size_t i = 0; i < count; i++) {
        vmg_word address = s->reads[query][in.scribbles[i].where % s->read_count[query]] & ~7ULL;
        vmg_word value = scribbled(s, query, address, in.scribbles[i].how, in.scribbles[i].value);
        old[i] = word_at(s, address);
        if ((at[i] = byte_at(s, address)))
            memcpy(at[i], &value, 8);
    }
    run(&(replay){.snapshot = s, .symbol = in.flags[2] & 2 ? request.text : NULL}, &request,
        !(in.flags[2] & 4));
    while (count--)
        if (at[count])
            memcpy(at[count], &old[count], 8);
    return 0;
}
