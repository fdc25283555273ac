/* mock SCENARIO SIZE QUERY FLAGS COUNT: prints the walker's answer, and on stderr what it cost. */
#define _GNU_SOURCE
#include "mock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "listings/walker.h"

mock_target mock = {.decoder.size = sizeof(vmg_decoder), .threads = 1};
static vmg_word bytes_read, questions;

void describe(const vmg_item *items, size_t count) {
    memcpy(mock.items + mock.item_count, items, count * sizeof *items);
    mock.records[0].count = mock.item_count += count;
}

void publish(unsigned kind, const void *payload) {
    vmg_record *added = &mock.records[mock.record_count++];
    *added = (vmg_record){.magic = {VMG_MAGIC_BYTES},
                          .byte_order = VMG_BYTE_ORDER_MARK,
                          .version = VMG_FORMAT_VERSION,
                          .word_size = sizeof(void *),
                          .kind = (uint8_t)kind,
                          .name = "mock",
                          .self = (uintptr_t)added,
                          .payload = (uintptr_t)payload,
                          .count = mock.item_count};
}

void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static vmg_reply read_memory(void *context, vmg_word address, void *buffer, size_t size) {
    struct iovec to = {buffer, size}, from = {(void *)(uintptr_t)address, size};
    (void)context;
    bytes_read += size;
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)size ? VMG_YES : VMG_NO;
}

static bool knows(const vmg_question *question, vmg_answer *answer) {
    vmg_word a = question->a;
    switch (question->kind) {
    case VMG_ASK_REGISTRY:
        *answer =
            a ? (vmg_answer){{0, mock.searched_bytes, VMG_RANGE_MAY_HOLD}, ""}
              : (vmg_answer){{(uintptr_t)mock.records,
                              (uintptr_t)(mock.records + mock.record_count), VMG_RANGE_IS_REGISTRY},
                             ""};
        return a < 2;
    case VMG_ASK_THREAD:
        *answer = (vmg_answer){{a + 1, 0, a + 1}, ""};
        return a < mock.threads;
    case VMG_ASK_NATIVE_FRAME:
        *answer = (vmg_answer){{1, C_STACK + a * C_FRAME_SIZE, 0}, ""};
        return a < mock.native_frames;
    case VMG_ASK_REGISTER:
        answer->number[0] = a == mock.pinned_level ? mock.pinned : 0;
        return a < mock.native_frames;
    default:
        return false;
    }
}

static vmg_reply ask(void *context, const vmg_question *question, vmg_answer *answer) {
    (void)context;
    questions++;
    return knows(question, answer) ? VMG_YES : VMG_NO;
}

static vmg_reply write_text(void *context, const char *text, size_t size) {
    return fwrite(text, 1, size, context) == size ? VMG_YES : VMG_ABORT;
}

static void *take_scratch(void *context, size_t size) {
    (void)context;
    return zeroed(size, 1);
}

static const vmg_decoder *find_decoder(void *context, const char *name) {
    (void)context, (void)name;
    return &mock.decoder;
}

int main(int argc, char **argv) {
    static vmg_walker walker;
    static unsigned char pages[64][VMG_PAGE_SIZE];
    const scenario *chosen = scenarios;
    while (argc == 6 && chosen->name && strcmp(chosen->name, argv[1]) != 0)
        chosen++;
    if (argc != 6 || !chosen->name)
        return 2;
    mock.size = strtoull(argv[2], NULL, 0);
    publish(VMG_RECORD_RUNTIME, mock.items);
    DESCRIBE(VMG_USES_DECODER("mock"));
    chosen->make();

    vmg_environment environment = {.context = stdout,
                                   .read = read_memory,
                                   .ask = ask,
                                   .write = write_text,
                                   .scratch.take = mock.lacks_scratch ? NULL : take_scratch,
                                   .find_decoder = find_decoder,
                                   .pages = pages[0],
                                   .page_count = LENGTH(pages)};
    vmg_request request = {.flags = strtoull(argv[4], NULL, 0),
                           .count = strtoll(argv[5], NULL, 0),
                           .engine = -1,
                           .choice = -1};
    COPY(request.query, argv[3]);
    if (vmg_run_query(vmg_begin(&walker, &environment, &request)) == VMG_REFUSED)
        printf("{\"refusal\": \"%s\"}\n", walker.session.found.refusal);
    fprintf(stderr, "%llu %llu\n", bytes_read, questions);
    return 0;
}
