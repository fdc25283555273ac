/* The entry that GDB calls for `set vm helpers target`.
 *
 * The target reads its own memory, but only GDB knows its symbols and the other threads' frames.
 * So a query notes each question that it has no fact for, and GDB adds those and runs it again.
 * All state is in one mapping that GDB frees, so a call that faults leaves nothing behind.
 * gdb_scripts/vmglass/wire/protocol.py mirrors these layouts, which old binaries keep for ever. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/mman.h>

#include "process/process.h"

enum {
    PROTOCOL = 1,
    MAX_OPEN_QUESTIONS = 128,
    MAX_FACTS = 16384,
    OUTPUT_SIZE = 128 << 20,
    SCRATCH_SIZE = 64 << 20
};
enum { OPEN, RUN, CLOSE };

typedef struct fact {
    vmg_question question;
    vmg_answer answer;
    uint64_t is_true;
} fact;

typedef struct exchange {
    /* Addresses, so that what follows may change. */
    uint64_t request_address, questions_address, facts_address, output_address;
    uint64_t fact_limit, fact_count, question_count, output_length;
    vmg_request request;
    uint64_t spare_request[128]; /* for the fields of a later GDB side */
    vmg_question questions[MAX_OPEN_QUESTIONS];
    fact facts[MAX_FACTS];
    char output[OUTPUT_SIZE];
    vmg_walker walker;
    unsigned char pages[256][VMG_PAGE_SIZE];
    scratch_arena arena;
    _Alignas(16) char scratch[SCRATCH_SIZE];
} exchange;

static bool same_question(const vmg_question *a, const vmg_question *b) {
    return a->a == b->a && a->kind == b->kind && a->b == b->b && a->thread == b->thread &&
           vmg_same(a->text, b->text);
}

static vmg_reply ask_facts(void *context, const vmg_question *question, vmg_answer *answer) {
    exchange *x = context;
    for (const fact *known = x->facts; known < x->facts + x->fact_count; known++) {
        if (same_question(&known->question, question)) {
            *answer = known->answer;
            return known->is_true ? VMG_YES : VMG_NO;
        }
    }
    for (uint64_t i = 0; i < x->question_count; i++)
        if (same_question(&x->questions[i], question))
            return VMG_NO;
    x->questions[x->question_count++] = *question;
    return x->question_count < MAX_OPEN_QUESTIONS ? VMG_NO : VMG_ABORT;
}

static vmg_reply keep_output(void *context, const char *text, size_t size) {
    exchange *x = context;
    if (size > OUTPUT_SIZE - x->output_length)
        return VMG_ABORT;
    copy_bytes(x->output + x->output_length, text, size);
    x->output_length += size;
    return VMG_YES;
}

static uintptr_t open_exchange(void) {
    exchange *x = mmap(NULL, sizeof *x, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (x == MAP_FAILED)
        return 0;
    x->request_address = (uintptr_t)&x->request;
    x->questions_address = (uintptr_t)x->questions;
    x->facts_address = (uintptr_t)x->facts;
    x->output_address = (uintptr_t)x->output;
    x->fact_limit = MAX_FACTS;
    x->arena = (scratch_arena){.memory = x->scratch, .size = sizeof x->scratch};
    return (uintptr_t)x;
}

static uintptr_t run(exchange *x) {
    const vmg_environment environment = {.context = x,
                                         .read = vmg_read_own,
                                         .ask = ask_facts,
                                         .write = keep_output,
                                         .scratch = {vmg_take_from_arena, &x->arena},
                                         .may_call_printers = true,
                                         .pages = x->pages[0],
                                         .page_count = LENGTH(x->pages)};
    x->question_count = x->output_length = x->arena.used = 0;
    vmg_status status = vmg_run_query(vmg_begin(&x->walker, &environment, &x->request));
    if (status == VMG_REFUSED) {
        x->output_length = 0;
        const char *refusal = x->walker.session.found.refusal;
        keep_output(x, refusal, vmg_length(refusal));
    }
    return status;
}

uintptr_t vmg_target_query(uintptr_t operation, uintptr_t address);
uintptr_t vmg_target_query(uintptr_t operation, uintptr_t address) {
    int saved_errno = errno;
    uintptr_t result = operation == OPEN  ? open_exchange()
                       : operation == RUN ? run((exchange *)address)
                                          : (uintptr_t)munmap((void *)address, sizeof(exchange));
    errno = saved_errno;
    return result;
}

VMG_RECORD_(VMG_RECORD_HELPERS, "query", vmg_target_query, PROTOCOL);
