/* vm allocs. */
#include "listings/recorded.h"

enum { BUCKET_BAR = 10, COLUMN = 24, LABEL = 26, TOP_PROCEDURES = 10 };

static vmg_word lowest(unsigned bucket) {
    return bucket ? 1ULL << (bucket - 1) : 0;
}

static vmg_word highest(unsigned bucket) {
    return bucket ? ~0ULL >> (64 - bucket) : 0;
}

/* Never rounded: a size takes a unit only if it is a whole number of it. */
static void print_amount(vmg_text *text, vmg_word amount, bool is_time) {
    static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    static const char *const times[] = {"ns", "us", "ms", "s"};
    unsigned unit = 0;
    vmg_word scale = 1;
    if (!is_time) {
        for (; amount && amount % 1024 == 0; amount /= 1024)
            unit++;
        vmg_print(text, "%llu %s", amount, sizes[unit]);
        return;
    }
    for (; unit < 3 && amount / scale >= 1000; scale *= 1000)
        unit++;
    vmg_print(text, "%llu%s", amount / scale, amount % scale ? "." : "");
    for (amount %= scale; amount; amount %= scale)
        vmg_print(text, "%llu", amount / (scale /= 10));
    vmg_print(text, " %s", times[unit]);
}

/* 2^n - 1 bytes is shown as "4 KiB - 1", which is as exact and easier to read. */
static void print_upper_bound(vmg_text *text, unsigned bucket, bool is_time) {
    bool round = !is_time && bucket > 10 && bucket < 64;
    print_amount(text, highest(bucket) + round, is_time);
    vmg_add(text, round ? " - 1" : "");
}

static void show_cell(vmg_session *s, size_t column, const char *text) {
    size_t end = LABEL + column * COLUMN + COLUMN - BUCKET_BAR - 1;
    size_t width = vmg_width_of(text);
    vmg_pad_to(s, end > s->output->column + width ? end - width : s->output->column + 1);
    vmg_show(s, text);
}

static void show_bucket(vmg_session *s, const allocation_kind *const *kinds, unsigned count,
                        unsigned which, unsigned bucket) {
    char cell[80];
    vmg_text text = VMG_TEXT(cell);
    vmg_word occupied = 0;
    for (unsigned i = 0; i < count; i++)
        occupied |= kinds[i]->of[which].buckets[bucket];
    if (!occupied)
        return;
    print_amount(&text, lowest(bucket), which);
    if (bucket > 1) {
        vmg_add(&text, " .. ");
        print_upper_bound(&text, bucket, which);
    }
    vmg_say(s, "  %s", cell);
    for (unsigned i = 0; i < count; i++) {
        const histogram *h = &kinds[i]->of[which];
        if (!h->buckets[bucket])
            continue;
        text = VMG_TEXT(cell);
        vmg_print(&text, "%llu", h->buckets[bucket]);
        show_cell(s, i, cell);
        vmg_put(s, " ");
        vmg_put_bar(s, h->buckets[bucket], h->count, BUCKET_BAR);
    }
    vmg_end_line(s);
}

static void show_table(vmg_session *s, const allocation_kind *const *kinds, unsigned count,
                       unsigned which) {
    static const struct {
        const char *title;
        unsigned percent;
    } summaries[] = {
        {"count", 0}, {"total", 0}, {"50% at most", 50}, {"90% at most", 90}, {"99% at most", 99}};
    vmg_put(s, which ? "Time" : "Size");
    for (unsigned i = 0; i < count; i++)
        show_cell(s, i, kinds[i]->name);
    vmg_end_line(s);
    for (unsigned bucket = 0; bucket < VMG_BUCKETS; bucket++)
        show_bucket(s, kinds, count, which, bucket);
    for (unsigned line = 0; line < LENGTH(summaries); line++) {
        vmg_put(s, summaries[line].title);
        for (unsigned i = 0; i < count; i++) {
            char cell[48];
            vmg_text text = VMG_TEXT(cell);
            const histogram *h = &kinds[i]->of[which];
            if (line == 0)
                vmg_print(&text, "%llu", h->count);
            else if (line == 1)
                print_amount(&text, h->total, which);
            else
                print_upper_bound(&text, vmg_percentile(h, summaries[line].percent), which);
            show_cell(s, i, cell);
        }
        vmg_end_line(s);
    }
    vmg_end_line(s);
}

/* As many kinds side by side as fit. */
static void show_tables(vmg_session *s, const allocation_report *r, unsigned which) {
    const allocation_kind *kinds[VMG_ALLOCATION_KINDS];
    vmg_word width = s->request->width;
    vmg_word most = !width                   ? VMG_ALLOCATION_KINDS
                    : width > LABEL + COLUMN ? (width - LABEL) / COLUMN
                                             : 1;
    unsigned count = 0;
    for (unsigned i = 0; i < r->count; i++) {
        if (r->kinds[i].of[which].count)
            kinds[count++] = &r->kinds[i];
        if (count && (count == most || i + 1 == r->count)) {
            show_table(s, kinds, count, which);
            count = 0;
        }
    }
}

static void json_histogram(vmg_session *s, const char *key, const char *percentiles_key,
                           const histogram *h) {
    static const struct {
        const char *key;
        unsigned percent;
    } percents[] = {{"50", 50}, {"90", 90}, {"99", 99}};
    vmg_begin_list(s, key);
    for (unsigned i = 0; i < VMG_BUCKETS; i++) {
        if (!h->buckets[i])
            continue;
        vmg_json_open(s, NULL, "{");
        vmg_json_count(s, "min", lowest(i));
        vmg_json_count(s, "max", highest(i));
        vmg_json_count(s, "count", h->buckets[i]);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
    vmg_json_open(s, percentiles_key, "{");
    for (unsigned i = 0; h->count && i < LENGTH(percents); i++)
        vmg_json_count(s, percents[i].key, highest(vmg_percentile(h, percents[i].percent)));
    vmg_json_close(s, "}");
}

static void json_kinds(vmg_session *s, const allocation_report *r) {
    vmg_begin_list(s, "kinds");
    for (const allocation_kind *k = r->kinds; k < r->kinds + r->count; k++) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "kind", k->name);
        vmg_json_count(s, "count", k->of[0].count);
        vmg_json_count(s, "bytes", k->of[0].total);
        vmg_json_count(s, "timed", k->of[1].count);
        vmg_json_count(s, "nanoseconds", k->of[1].total);
        json_histogram(s, "sizes", "size_at_most", &k->of[0]);
        json_histogram(s, "times", "time_at_most", &k->of[1]);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
    vmg_json_count(s, "unattributed", r->unattributed);
}

static void list_procedures(vmg_session *s, const allocation_report *r) {
    size_t shown = vmg_rows_to_show(s, r->procedures.count, TOP_PROCEDURES);
    vmg_begin_list(s, "allocators");
    if (shown && !vmg_json(s))
        vmg_line(s, "         bytes       count  kind              procedure");
    for (size_t i = 0; i < shown; i++) {
        const tally_row *row = &r->procedures.rows[i];
        if (vmg_json(s)) {
            vmg_json_open(s, NULL, "{");
            vmg_json_string(s, "procedure", vmg_procedure_name(s, row->key[0]));
            vmg_json_string(s, "kind", r->kinds[row->key[1]].name);
            vmg_json_count(s, "count", row->counts[ALLOCATION_COUNT]);
            vmg_json_count(s, "bytes", row->counts[ALLOCATED_BYTES]);
            vmg_json_close(s, "}");
        } else {
            vmg_say(s, "%14llu %11llu  %s ", row->counts[ALLOCATED_BYTES],
                    row->counts[ALLOCATION_COUNT], r->kinds[row->key[1]].name);
            vmg_pad_to(s, 46);
            vmg_show_styled(s, VMG_STYLE_FUNCTION, vmg_procedure_name(s, row->key[0]));
            vmg_end_line(s);
        }
    }
    vmg_end_list(s);
    vmg_show_omitted(s, r->procedures.count - shown);
    if (r->unattributed && !vmg_json(s))
        vmg_line(s, "%llu allocations are under no procedure, because that table was full.",
                 r->unattributed);
}

void vmg_list_allocations(vmg_session *s) {
    const allocation_report *r = vmg_sum_allocations(s);
    if (!r)
        return;
    if (vmg_json(s)) {
        json_kinds(s, r);
    } else if (r->total) {
        show_tables(s, r, 0);
        show_tables(s, r, 1);
    } else {
        vmg_line(
            s,
            vmg_is_switched_on(s, VMG_ALLOCS)
                ? "No allocations."
                : "Allocations are not tracked. Use `vm allocs on`, or run with VMGLASS=allocs.");
    }
    list_procedures(s, r);
}
