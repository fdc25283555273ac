/* The GDB-side library. gdb_scripts/vmglass/library.py binds what is exported here. */
#ifndef VMG_HOST_H
#define VMG_HOST_H

#include "listings/walker.h"

typedef vmg_reply (*vmg_asker)(const vmg_question *question, vmg_answer *answer);

typedef struct vmg_host_callbacks {
    vmg_reply (*read)(vmg_word address, void *buffer, size_t size);
    vmg_asker ask;
    vmg_reply (*write)(const char *text, size_t size);
} vmg_host_callbacks;

/* Room for one query at a time. Null if out of memory. */
typedef struct vmg_host vmg_host;
VMG_API vmg_host *vmg_host_new(const vmg_host_callbacks *callbacks);
VMG_API vmg_status vmg_host_query(vmg_host *host, const vmg_request *request);
/* From inside a callback: ends the query, whatever that callback returns. */
VMG_API void vmg_host_abort(vmg_host *host);
VMG_API const char *vmg_host_refusal(const vmg_host *host);

/* answers.c: each question goes to Python once a query. */
typedef struct htab vmg_answers;
vmg_answers *vmg_answers_new(void);
void vmg_answers_free(vmg_answers *answers);
vmg_reply vmg_answers_get(vmg_answers *answers, vmg_asker ask, const vmg_question *question,
                          vmg_answer *answer);
/* Of a C++, Rust or D symbol. */
VMG_API bool vmg_host_demangle(const char *symbol, vmg_answer *answer);

/* decoders.c */
const vmg_decoder *vmg_host_decoder(const char *name);
/* Loads a library of decoders. `message` gets their names, or why it failed. */
VMG_API bool vmg_host_load_decoders(const char *path, char *message, size_t size);

#endif
