/* The walker inside GDB. Python calls these exports through ctypes. */
#include "host/host.h"
#include "host/memory.h"

enum { OUTPUT_BATCH = 1 << 16 };

struct vmg_bridge {
    vmg_bridge_callbacks callbacks;
    vmg_host *host;
    const vmg_session *session;
    vmg_answers *answers;
    bool aborted;
    size_t output_length;
    char output[OUTPUT_BATCH];
};

void vmg_bridge_abort(vmg_bridge *bridge) {
    bridge->aborted = true;
}

static vmg_reply checked(const vmg_bridge *bridge, vmg_reply reply) {
    return bridge->aborted ? VMG_ABORT : reply;
}

static vmg_reply bridge_read(void *context, vmg_word address, void *buffer, size_t size) {
    vmg_bridge *bridge = context;
    return checked(bridge, bridge->callbacks.read(address, buffer, size));
}

static vmg_reply bridge_ask(void *context, const vmg_question *question, vmg_answer *answer) {
    vmg_bridge *bridge = context;
    return checked(bridge,
                   vmg_answers_get(bridge->answers, bridge->callbacks.ask, question, answer));
}

static vmg_reply flush(vmg_bridge *bridge) {
    size_t length = bridge->output_length;
    bridge->output_length = 0;
    return length ? checked(bridge, bridge->callbacks.write(bridge->output, length)) : VMG_YES;
}

static vmg_reply bridge_write(void *context, const char *text, size_t size) {
    vmg_bridge *bridge = context;
    if (size > OUTPUT_BATCH - bridge->output_length && flush(bridge) != VMG_YES)
        return VMG_ABORT;
    memcpy(bridge->output + bridge->output_length, text, size);
    bridge->output_length += size;
    return VMG_YES;
}

vmg_bridge *vmg_bridge_new(const vmg_bridge_callbacks *callbacks) {
    vmg_bridge *bridge = xcalloc(1, sizeof *bridge);
    bridge->callbacks = *callbacks;
    bridge->host = vmg_new_host(&(vmg_environment){
        .context = bridge, .read = bridge_read, .ask = bridge_ask, .write = bridge_write});
    return bridge;
}

vmg_status vmg_bridge_query(vmg_bridge *bridge, const vmg_request *request) {
    _Static_assert(sizeof bridge->session->output->buffer <= OUTPUT_BATCH,
                   "a flush must fit in a batch");
    bridge->answers = vmg_answers_new();
    bridge->aborted = false;
    bridge->output_length = 0;
    vmg_session *s = vmg_host_begin(bridge->host, request);
    bridge->session = s;
    vmg_status status = vmg_run_host_query(s);
    if (status != VMG_ABORTED && flush(bridge) != VMG_YES)
        status = VMG_ABORTED;
    vmg_answers_free(bridge->answers);
    vmg_host_end(bridge->host);
    return status;
}

const char *vmg_bridge_refusal(const vmg_bridge *bridge) {
    return bridge->session->found.refusal;
}
