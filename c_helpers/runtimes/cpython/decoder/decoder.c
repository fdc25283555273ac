/* The CPython 3.11 decoder, and which interpreters it accepts. */
#include "callbacks.h"
#include "objects.h"

static bool read_version(vmg_reader *r, char version[CPY_VERSION_SIZE]) {
    vmg_text text = vmg_text_over(version, CPY_VERSION_SIZE);
    return vmg_get_string(r, cpy_number(r, CPY_VERSION_TEXT), &text);
}

/* A build with Py_TRACE_REFS, for one, moves every field of every object. */
static bool has_described_layout(vmg_reader *r) {
    vmg_word code_size = cpy_get(r, cpy_number(r, CPY_CODE), CPY_TYPE_BASIC_SIZE);
    vmg_word generator_size = cpy_get(r, cpy_number(r, CPY_GENERATOR), CPY_TYPE_BASIC_SIZE);
    return code_size == cpy_number(r, CPY_CODE_BYTECODE) &&
           generator_size == cpy_number(r, CPY_GENERATOR_FRAME) + cpy_number(r, CPY_FRAME_SLOTS);
}

static bool start(vmg_session *s) {
    vmg_reader r = vmg_probing(s); /* a failure is refused below */
    char version[CPY_VERSION_SIZE];
    bool is_supported = read_version(&r, version) && vmg_after(version, "3.11.");
    if (is_supported && has_described_layout(&r))
        return true;
    if (r.failed)
        return vmg_refuse(s, "Cannot read which Python this is, at 0x%llx.", r.failed_at);
    if (!version[0])
        return vmg_refuse(s, "No Python interpreter has started in this process.");
    if (!is_supported)
        return vmg_refuse(s, "This is Python %s; the adapter reads only CPython 3.11.", version);
    return vmg_refuse(s, "This Python %s does not match the adapter's headers.", version);
}

static void summary(vmg_session *s, vmg_text *text) {
    vmg_reader r = vmg_reading(s, "Python's version");
    char version[CPY_VERSION_SIZE];
    if (read_version(&r, version))
        vmg_print(text, "CPython %s", version);
}

static const vmg_decoder decoder = {
    .size = sizeof(vmg_decoder),
    .start = start,
    .summary = summary,
    .engines = cpy_engines,
    .registers = cpy_registers,
    .step = cpy_step,
    .site = cpy_site,
    .slot = cpy_slot,
    .check = cpy_check,
    .label = cpy_label,
    .labels = cpy_labels,
    .value = cpy_value,
    .encode = cpy_encode,
};

VMG_DECODER("cpython", decoder);
