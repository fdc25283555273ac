/* vm heap: count and bytes by type. */
#include "heap/heap.h"

enum { TYPES_SHOWN = 25 };

typedef struct type_count {
    const char *name;
    vmg_word count;
    vmg_word bytes;
    vmg_word garbage_count;
    vmg_word garbage_bytes;
    vmg_word guessed_garbage_count;
} type_count;

static int by_name(const void *a, const void *b) {
    return strcmp(((const type_count *)a)->name, ((const type_count *)b)->name);
}

static int largest_first(const void *a, const void *b) {
    const type_count *first = a;
    const type_count *second = b;
    return first->bytes == second->bytes ? by_name(a, b) : first->bytes < second->bytes ? 1 : -1;
}

static void add_counts(type_count *sum, const type_count *part) {
    sum->count += part->count;
    sum->bytes += part->bytes;
    sum->garbage_count += part->garbage_count;
    sum->garbage_bytes += part->garbage_bytes;
    sum->guessed_garbage_count += part->guessed_garbage_count;
}

/* Returns how many rows there are, once those with the same name are one. */
static size_t count_by_type(const heap *h, type_count *rows, type_count *total) {
    size_t kept = 0;
    for (node_id id = 0; id < h->count; id++) {
        const node *object = &h->nodes[id];
        if (!vmg_is_in_census(object))
            continue;
        type_count *row = &rows[object->type];
        row->count++;
        row->bytes += object->bytes;
        if (h->parents[id] != UNREACHED)
            continue;
        row->garbage_count++;
        row->garbage_bytes += object->bytes;
        row->guessed_garbage_count += (object->marks & IS_GARBAGE_BY_GUESS) != 0;
    }
    for (size_t i = 0; i < h->types.count; i++)
        rows[i].name = h->types.items[i]->name;
    qsort(rows, h->types.count, sizeof *rows, by_name);
    for (size_t i = 0; i < h->types.count; i++) {
        add_counts(total, &rows[i]);
        if (kept && vmg_same(rows[kept - 1].name, rows[i].name))
            add_counts(&rows[kept - 1], &rows[i]);
        else if (rows[i].count)
            rows[kept++] = rows[i];
    }
    qsort(rows, kept, sizeof *rows, largest_first);
    return kept;
}

static void json_counts(vmg_session *s, const type_count *row) {
    vmg_json_count(s, "count", row->count);
    vmg_json_count(s, "bytes", row->bytes);
    vmg_json_count(s, "garbage_count", row->garbage_count);
    vmg_json_count(s, "garbage_bytes", row->garbage_bytes);
}

static void list_type(vmg_session *s, const type_count *row, const type_count *total) {
    if (vmg_json(s)) {
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "type", row->name);
        json_counts(s, row);
        vmg_json_close(s, "}");
        return;
    }
    vmg_word percent = total->bytes ? (200 * row->bytes / total->bytes + 1) / 2 : 0;
    vmg_line(s, "%10llu %13llu %4llu%% %13llu  %s", row->count, row->bytes, percent,
             row->garbage_bytes, row->name);
}

static void list_total(heap *h, const type_count *total) {
    vmg_session *s = h->s;
    vmg_word guessed = total->guessed_garbage_count;
    if (vmg_json(s)) {
        vmg_json_string(s, "runtime", s->described->record->name);
        json_counts(s, total);
        vmg_json_bool(s, "garbage_is_certain", vmg_knows_garbage(h));
        vmg_json_count(s, "guessed_garbage_count", guessed);
        vmg_json_string(s, "not_counted", h->decoder.leaves_out);
        return;
    }
    vmg_line(s, "%llu objects in %llu bytes: %llu live in %llu, and %llu %s in %llu.", total->count,
             total->bytes, total->count - total->garbage_count, total->bytes - total->garbage_bytes,
             total->garbage_count, vmg_knows_garbage(h) ? "garbage" : "not reached",
             total->garbage_bytes);
    if (guessed)
        vmg_line(s, "For %llu of those that is a guess: C code may hold them.", guessed);
    if (h->decoder.leaves_out)
        vmg_line(s, "Not counted: %s.", h->decoder.leaves_out);
}

void vmg_list_census(vmg_session *s) {
    heap *h = s->heap;
    if (!vmg_take_census(h, true))
        return;
    type_count total = {.name = NULL};
    type_count *rows = xcalloc(h->types.count + 1, sizeof *rows);
    size_t count = count_by_type(h, rows, &total);
    size_t shown = vmg_rows_to_show(s, count, TYPES_SHOWN);
    vmg_begin_list(s, "types");
    if (!vmg_json(s) && count)
        vmg_line(s, "     Count         Bytes Share %s  Type",
                 vmg_knows_garbage(h) ? "Garbage bytes" : "  Not reached");
    for (size_t i = 0; i < shown; i++)
        list_type(s, &rows[i], &total);
    vmg_end_list(s);
    vmg_show_omitted(s, count - shown);
    list_total(h, &total);
    vmg_list_completeness(h);
    free(rows);
}
