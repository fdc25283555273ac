/* Remembers GDB's answers for the length of a query, and demangles without asking. */
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <libiberty/hashtab.h>

#include "host/host.h"

enum { MOST_REMEMBERED = 1 << 15 };

typedef struct remembered {
    vmg_question question;
    vmg_answer answer;
    vmg_reply reply;
} remembered;

static size_t significant_bytes(const vmg_question *question) {
    return offsetof(vmg_question, text) + strlen(question->text) + 1;
}

static hashval_t hash_question(const void *question) {
    return iterative_hash(question, significant_bytes(question), 0);
}

static int same_question(const void *a, const void *b) {
    return memcmp(a, b, significant_bytes(a)) == 0;
}

vmg_answers *vmg_answers_new(void) {
    return htab_try_create(61, hash_question, same_question, free);
}

void vmg_answers_free(vmg_answers *answers) {
    if (answers)
        htab_delete(answers);
}

bool vmg_host_demangle(const char *symbol, vmg_answer *answer) {
    bool is_d = strncmp(symbol, "_D", 2) == 0;
    char *name = is_d ? dlang_demangle(symbol, DMGL_DLANG)
                      : cplus_demangle(symbol, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
    bool demangled = name != NULL;
    COPY(answer->text, demangled ? name : "");
    free(name);
    return demangled;
}

static void remember(vmg_answers *answers, const vmg_question *question, const vmg_answer *answer,
                     vmg_reply reply) {
    if (htab_elements(answers) >= MOST_REMEMBERED)
        htab_empty(answers);
    remembered *entry = malloc(sizeof *entry);
    void **slot = entry ? htab_find_slot(answers, question, INSERT) : NULL;
    if (!slot) {
        free(entry);
        return;
    }
    *entry = (remembered){*question, *answer, reply};
    *slot = entry;
}

vmg_reply vmg_answers_get(vmg_answers *answers, vmg_asker ask, const vmg_question *question,
                          vmg_answer *answer) {
    const remembered *known = answers ? htab_find(answers, question) : NULL;
    if (known) {
        *answer = known->answer;
        return known->reply;
    }
    vmg_reply reply = question->kind != VMG_ASK_DEMANGLE          ? ask(question, answer)
                      : vmg_host_demangle(question->text, answer) ? VMG_YES
                                                                  : VMG_NO;
    /* Reading may add a caveat. */
    if (answers && reply != VMG_ABORT && question->kind != VMG_ASK_CAVEAT)
        remember(answers, question, answer, reply);
    return reply;
}
