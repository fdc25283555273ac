/* What adapters may ask while they look for a goal or judge a trap. */
#include "stops/stops.h"

bool vmg_means_file(const char *typed, const char *path) {
    return vmg_file_match(typed, path);
}

bool vmg_means_procedure(const char *typed, const char *procedure, const char *path) {
    return vmg_name_match(typed, procedure) || vmg_module_match(typed, procedure, path);
}

void vmg_each_label(vmg_session *s, const char *typed,
                    void (*take)(vmg_session *, vmg_word, void *), void *context) {
    candidates found = {.count = 0};
    vmg_find_labels(s, typed, &found);
    for (size_t i = 0; i < found.count; i++)
        take(s, found.address[i], context);
}

/* An architecture is known by what it calls register 0. */
bool vmg_c_argument(vmg_session *s, unsigned index, vmg_word *value) {
    static const unsigned char of_x86_64[] = {5, 4, 1, 2, 8, 9};
    enum { FIRST_OF_POWERPC = 3 };
    vmg_answer first;
    vmg_native_frame frame;
    if (index >= LENGTH(of_x86_64) || !vmg_ask(s, VMG_ASK_REGISTER_NAME, 0, 0, NULL, &first))
        return false;
    if (vmg_same(first.text, "eax"))
        return vmg_native_frame_at(s, 0, &frame) &&
               vmg_read_word(s, frame.sp + 4ULL * (index + 1), value);
    unsigned number = vmg_same(first.text, "rax")  ? of_x86_64[index]
                      : vmg_same(first.text, "r0") ? FIRST_OF_POWERPC + index
                                                   : index;
    return vmg_machine_register(s, 0, number, value);
}

static const stack *stack_named(const vmg_session *s, const char *name) {
    for (unsigned i = 0; i < s->described->stack_count; i++)
        if (vmg_same(s->described->stacks[i].item->name, name))
            return &s->described->stacks[i];
    return NULL;
}

bool vmg_each_frame(vmg_session *s, const char *name, vmg_frame_visitor *visit, void *context) {
    walk w;
    if (!vmg_select_requested_engine(s, true))
        return false;
    if (!name && !vmg_start_requested_walk(s, &w, NULL))
        return false;
    if (name) {
        const stack *chain = stack_named(s, name);
        if (!chain)
            return false;
        vmg_start_walk(s, &w, chain, NULL);
    }
    while (vmg_walk_next(s, &w) && visit(s, &w.frame, context))
        continue;
    return !w.damaged;
}

const vmg_site *vmg_frame_site(vmg_session *s, const vmg_frame *frame) {
    return &vmg_site_of(s, frame)->site;
}

static bool ask_for_row(vmg_session *s, vmg_word where, const char *file, vmg_line_row *row) {
    vmg_answer answer;
    if (!vmg_ask(s, VMG_ASK_LINE_ROW, row->ordinal, where, file, &answer))
        return false;
    *row = (vmg_line_row){.address = answer.number[0],
                          .ordinal = answer.number[1],
                          .line = (long long)(answer.number[2] >> 32),
                          .column = (uint32_t)answer.number[2]};
    COPY(row->file, answer.text);
    return true;
}

bool vmg_next_row_of(vmg_session *s, const char *typed, long long first, long long last,
                     vmg_line_row *row) {
    vmg_word bound = last < UINT32_MAX ? (vmg_word)last : UINT32_MAX;
    return *typed && first <= UINT32_MAX &&
           ask_for_row(s, (vmg_word)first << 32 | bound, typed, row);
}

bool vmg_next_row_from(vmg_session *s, vmg_word address, vmg_line_row *row) {
    return ask_for_row(s, address, NULL, row);
}
