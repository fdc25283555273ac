/* What the allocation and profile listings share: summing, sorting and naming. */
#include "listings/recorded.h"

static tally_row *probe_tally(const tally *t, const vmg_word key[3]) {
    for (size_t i = vmg_hash(key[0] + 3 * key[1] + 7 * key[2]);; i++) {
        tally_row *row = &t->rows[i & (t->capacity - 1)];
        if (!row->used || (row->key[0] == key[0] && row->key[1] == key[1] && row->key[2] == key[2]))
            return row;
    }
}

static bool grow_tally(vmg_session *s, tally *t) {
    tally larger = {.capacity = t->capacity ? 4 * t->capacity : 256, .count = t->count};
    larger.rows =
        larger.capacity <= 1U << 22 ? vmg_scratch(s, larger.capacity * sizeof(tally_row)) : NULL;
    if (!larger.rows)
        return vmg_problem(s, 0, "there is not enough memory to sum every row");
    for (size_t i = 0; i < t->capacity; i++)
        if (t->rows[i].used)
            *probe_tally(&larger, t->rows[i].key) = t->rows[i];
    *t = larger;
    return true;
}

tally_row *vmg_tally(vmg_session *s, tally *t, vmg_word a, vmg_word b, vmg_word c) {
    if (t->count >= t->capacity / 2 && !grow_tally(s, t))
        return NULL;
    tally_row fresh = {.key = {a, b, c}, .used = true};
    tally_row *row = probe_tally(t, fresh.key);
    if (!row->used) {
        *row = fresh;
        t->count++;
    }
    return row;
}

static bool comes_before(const tally_row *a, const tally_row *b, unsigned first) {
    for (unsigned i = 0; i < VMG_COUNTS; i++)
        if (a->counts[(first + i) % VMG_COUNTS] != b->counts[(first + i) % VMG_COUNTS])
            return a->counts[(first + i) % VMG_COUNTS] > b->counts[(first + i) % VMG_COUNTS];
    for (unsigned i = 0; i < 3; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i];
    return false;
}

void vmg_sort_tally(tally *t, unsigned first) {
    size_t count = 0;
    for (size_t i = 0; i < t->capacity; i++)
        if (t->rows[i].used)
            t->rows[count++] = t->rows[i];
    for (size_t gap = count / 2; gap; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (size_t i = gap; i < count; i++) {
            tally_row moved = t->rows[i];
            size_t j = i;
            for (; j >= gap && comes_before(&moved, &t->rows[j - gap], first); j -= gap)
                t->rows[j] = t->rows[j - gap];
            t->rows[j] = moved;
        }
    }
}

vmg_word vmg_procedure_key(vmg_session *s, vmg_word address) {
    const vmg_label *label = vmg_label_at(s, address);
    return label->entry ? label->entry : address;
}

const char *vmg_procedure_name(vmg_session *s, vmg_word address) {
    const vmg_label *label = vmg_label_at(s, address);
    vmg_text text = VMG_TEXT(s->small_value_buffer);
    if (*label->site.procedure)
        vmg_add(&text, label->site.procedure);
    else
        vmg_print(&text, address ? "<unknown 0x%llx>" : "<unknown>", address);
    return text.data;
}

bool vmg_require_recorder(vmg_session *s) {
    if (!vmg_recorder_address(s))
        return vmg_refuse(s, "This program was built without hooks. See `vmglass flags RUNTIME "
                             "--hooks`, or vmglass_hooks.h.");
    vmg_word lost =
        FIELD(s, FIELD(s, vmg_recorder_address(s), vmg_recorder, store), vmg_store, lost_threads);
    if (lost)
        vmg_problem(s, 0, "%llu threads found no memory to record in", lost);
    return true;
}

vmg_word vmg_counter(vmg_session *s, vmg_word address) {
    vmg_answer marked;
    vmg_word value = vmg_member(s, address, 0);
    if (value && vmg_wants(s, VMG_SINCE_MARK) &&
        vmg_ask(s, VMG_ASK_MARK, address, 0, NULL, &marked))
        value -= marked.number[0];
    return value;
}

size_t vmg_rows_to_show(vmg_session *s, size_t count, size_t usual) {
    size_t most = s->request->count > 0                  ? (size_t)s->request->count
                  : vmg_wants(s, VMG_ALL) || vmg_json(s) ? count
                                                         : usual;
    size_t shown = count < most ? count : most;
    s->omitted += count - shown;
    return shown;
}

void vmg_show_omitted(vmg_session *s, size_t count) {
    if (count && !vmg_json(s))
        vmg_line(s, "    ... %llu more left out (-all lists them)", (vmg_word)count);
}
