/* The walker's environment on the host. gdb_scripts/vmglass/wire/library.py binds what is exported.
 */
#ifndef VMG_HOST_H
#define VMG_HOST_H

#include "listings/walker.h"

/* host.c: room for one query at a time, with scratch memory and the host's decoders. */
typedef struct vmg_host vmg_host;
/* Of `target`, only the context and its callbacks count. `write` may be null. */
vmg_host *vmg_new_host(const vmg_environment *target);
/* Ends the last query, and begins a session that lasts until the next. */
vmg_session *vmg_host_begin(vmg_host *host, const vmg_request *request);
void vmg_host_end(vmg_host *host);
void vmg_free_host(vmg_host *host);

/* queries.c */
vmg_status vmg_run_host_query(vmg_session *s);

/* answers.c: each question goes to Python once a query. */
typedef vmg_reply (*vmg_asker)(const vmg_question *question, vmg_answer *answer);
typedef struct htab vmg_answers;
vmg_answers *vmg_answers_new(void);
void vmg_answers_free(vmg_answers *answers);
vmg_reply vmg_answers_get(vmg_answers *answers, vmg_asker ask, const vmg_question *question,
                          vmg_answer *answer);
/* Of a C++, Rust or D symbol. */
VMG_API bool vmg_host_demangle(const char *symbol, vmg_answer *answer);

/* bridge.c: a host whose target is Python's callbacks. */
typedef struct vmg_bridge_callbacks {
    vmg_reply (*read)(vmg_word address, void *buffer, size_t size);
    vmg_asker ask;
    vmg_reply (*write)(const char *text, size_t size);
} vmg_bridge_callbacks;

typedef struct vmg_bridge vmg_bridge;
VMG_API vmg_bridge *vmg_bridge_new(const vmg_bridge_callbacks *callbacks);
VMG_API vmg_status vmg_bridge_query(vmg_bridge *bridge, const vmg_request *request);
/* From inside a callback: ends the query, whatever that callback returns. */
VMG_API void vmg_bridge_abort(vmg_bridge *bridge);
VMG_API const char *vmg_bridge_refusal(const vmg_bridge *bridge);

/* decoders.c */
const vmg_decoder *vmg_host_decoder(const char *name);
const void *vmg_host_extension(unsigned kind, const char *decoder);
/* Loads a library of decoders. `message` gets their names, or why it failed. */
VMG_API bool vmg_host_load_decoders(const char *path, char *message, size_t size);

#endif
