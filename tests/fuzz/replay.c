/* Runs queries on snapshots of real programs, named in $SNAPSHOTS with colons between.
 *
 * A fuzz input picks a snapshot, a request and its arguments, and scribbles on words that the
 * request is known to read, or makes one of them unreadable. A request that reads much is picked
 * less often, and gets more scribbles. */
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/host.h"
#include "snapshot.h"
#include "stops/stops.h"

enum { MOST_SNAPSHOTS = 32, OUTPUT_LIMIT = 1 << 20, SCRATCH_BLOCKS = 1 << 16 };
enum { PICKS = 1 << 16, WORDS_PER_SCRIBBLE = 2000, MOST_SCRIBBLES = 64 };

static snapshot snapshots[MOST_SNAPSHOTS];
static word_set reads[MOST_SNAPSHOTS][MOST_REQUESTS];
static size_t snapshot_count;
static struct pick { uint8_t snapshot, request; } picks[PICKS];
static unsigned long runs[MOST_SNAPSHOTS][MOST_REQUESTS];
static const char *names[MOST_SNAPSHOTS];

typedef struct replay {
    const snapshot *snapshot;
    word_set *log;
    vmg_word failing; /* an address that cannot be read */
    size_t written;
    bool is_json;
    const char *symbol; /* in place of every symbol's name */
    size_t scratch_count;
} replay;

static void *scratch[SCRATCH_BLOCKS];

static vmg_reply replay_read(void *context, vmg_word address, void *buffer, size_t size) {
    replay *r = context;
    if (r->log)
        return snapshot_log_read(r->snapshot, r->log, address, buffer, size);
    return r->failing - address < size ? VMG_NO : snapshot_read(r->snapshot, address, buffer, size);
}

static vmg_reply replay_ask(void *context, const vmg_question *question, vmg_answer *answer) {
    const replay *r = context;
    vmg_reply reply = snapshot_ask(r->snapshot, question, answer);
    if (r->symbol && question->kind == VMG_ASK_SYMBOL_AT)
        COPY(answer->text, r->symbol);
    return reply;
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
               ? scratch[r->scratch_count++] = calloc(1, size)
               : NULL;
}

static const vmg_decoder *find_decoder(void *context, const char *name) {
    (void)context;
    return vmg_host_decoder(name);
}

static vmg_status run_query(replay *r, const vmg_request *request, bool with_scratch) {
    static vmg_walker walker;
    static unsigned char pages[64][VMG_PAGE_SIZE];
    vmg_environment environment = {.context = r,
                                   .read = replay_read,
                                   .ask = replay_ask,
                                   .write = replay_write,
                                   .scratch = {with_scratch ? replay_scratch : NULL, r},
                                   .find_decoder = find_decoder,
                                   .find_extension = vmg_host_extension,
                                   .pages = pages[0],
                                   .page_count = LENGTH(pages)};
    r->is_json = request->flags & VMG_JSON;
    vmg_session *s = vmg_begin(&walker, &environment, request);
    /* As in a target, which has only the walker's own queries. */
    vmg_status status = with_scratch ? vmg_run_host_query(s) : vmg_run_query(s);
    while (r->scratch_count)
        free(scratch[--r->scratch_count]);
    return status;
}

static void run(replay *r, const vmg_request *request, bool with_scratch) {
    static const char *const later[] = {"stop-follow", "stop-confirm", "stop-release"};
    vmg_status status = run_query(r, request, with_scratch);
    if (!vmg_after(request->query, "stop-"))
        return;
    for (size_t i = 0; status == VMG_OK && i < LENGTH(later); i++) {
        vmg_request next = *request;
        COPY(next.query, later[i]);
        next.depth = 0;
        run_query(r, &next, with_scratch);
    }
    vmg_forget_goals(request->word);
}

static double weight_of(size_t snapshot, size_t request) {
    size_t words = reads[snapshot][request].count;
    return words ? 1 / sqrt((double)words) : 0;
}

static void share_out_picks(void) {
    double total = 0;
    double sum = 0;
    size_t next = 0;
    for (size_t i = 0; i < snapshot_count; i++)
        for (size_t j = 0; j < snapshots[i].request_count; j++)
            total += weight_of(i, j);
    for (size_t i = 0; i < snapshot_count; i++)
        for (size_t j = 0; j < snapshots[i].request_count; j++)
            for (sum += weight_of(i, j); next < PICKS && (double)next < sum / total * PICKS;)
                picks[next++] = (struct pick){(uint8_t)i, (uint8_t)j};
}

/* A line for each snapshot, with how often each query ran. */
static void print_runs(void) {
    for (size_t i = 0; i < snapshot_count; i++) {
        fprintf(stderr, "%s:", basename(names[i]));
        for (size_t j = 0; j < snapshots[i].request_count; j++)
            fprintf(stderr, " %s=%lu", snapshots[i].requests[j].query, runs[i][j]);
        fputs("\n", stderr);
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    char *paths = getenv("SNAPSHOTS");
    for (char *path; paths && (path = strsep(&paths, ":")); snapshot_count++) {
        if (snapshot_count == MOST_SNAPSHOTS)
            abort();
        snapshot *loaded = &snapshots[snapshot_count];
        load_snapshot(names[snapshot_count] = path, loaded);
        for (size_t i = 0; i < loaded->request_count; i++) {
            word_set *log = &reads[snapshot_count][i];
            run(&(replay){.snapshot = loaded, .log = log}, &loaded->requests[i], true);
            sort_words(log);
        }
    }
    share_out_picks();
    return getenv("FUZZ_RUNS") ? atexit(print_runs) : 0;
}

typedef struct scribble {
    uint32_t where;
    uint8_t how;
    uint8_t value[11];
} scribble;

typedef struct input {
    uint16_t pick;
    uint8_t flags[3], frame, choice, scribble_count;
    uint32_t word;
    scribble scribbles[4];
} input;

enum { TYPES_NAME = 1, RENAMES_SYMBOLS = 2, NO_SCRATCH = 4, FAILS_WORD = 8, TAKES_WORD = 16 };

static vmg_word word_at(const snapshot *s, vmg_word address) {
    vmg_word word = 0;
    if (snapshot_byte(s, address))
        memcpy(&word, snapshot_byte(s, address), 8);
    return word;
}

static vmg_word scribbled(const snapshot *s, const word_set *read, vmg_word address, unsigned how,
                          const uint8_t *bytes) {
    vmg_word value;
    memcpy(&value, bytes, 8);
    vmg_word other = read->words[(value & 0xffffff) % read->count];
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

/* Half of the inputs are new, or a few cheap requests would soon crowd out the rest. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    if (seed >> 8 & 1 || most < sizeof(input))
        return LLVMFuzzerMutate(data, size, most);
    for (size_t i = 0; i < sizeof(input); i++)
        data[i] = (uint8_t)(rand_r(&seed) >> 8);
    return sizeof(input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {0};
    memcpy(&in, data, size < sizeof in ? size : sizeof in);
    struct pick picked = picks[in.pick];
    const snapshot *s = &snapshots[picked.snapshot];
    const word_set *read = &reads[picked.snapshot][picked.request];
    vmg_request request = s->requests[picked.request];
    runs[picked.snapshot][picked.request]++;
    vmg_word chosen = read->words[in.word % read->count];
    request.flags ^= (uint64_t)in.flags[0] | (uint64_t)in.flags[1] << 8;
    request.frame = in.frame % 8;
    request.choice = in.choice % 4 - 1;
    request.word = in.flags[2] & TAKES_WORD ? word_at(s, chosen) : request.word;
    if (size > sizeof in)
        memcpy(in.flags[2] & TYPES_NAME ? request.name : request.text, data + sizeof in,
               size - sizeof in < 500 ? size - sizeof in : 500);

    vmg_word old[MOST_SCRIBBLES];
    unsigned char *at[MOST_SCRIBBLES];
    size_t count =
        in.scribble_count % (LENGTH(in.scribbles) + 1 + read->count / WORDS_PER_SCRIBBLE);
    count = count < MOST_SCRIBBLES ? count : MOST_SCRIBBLES;
    for (size_t i = 0; i < count; i++) {
        const scribble *each = &in.scribbles[i % LENGTH(in.scribbles)];
        size_t turn = i / LENGTH(in.scribbles);
        vmg_word address = read->words[(each->where + turn * 2654435761U) % read->count];
        vmg_word value = scribbled(s, read, address, each->how + (unsigned)turn, each->value);
        old[i] = word_at(s, address);
        if ((at[i] = snapshot_byte(s, address)))
            memcpy(at[i], &value, 8);
    }
    run(&(replay){.snapshot = s,
                  .failing = in.flags[2] & FAILS_WORD ? chosen : 0,
                  .symbol = in.flags[2] & RENAMES_SYMBOLS ? request.text : NULL},
        &request, !(in.flags[2] & NO_SCRATCH));
    while (count--)
        if (at[count])
            memcpy(at[count], &old[count], 8);
    return 0;
}
