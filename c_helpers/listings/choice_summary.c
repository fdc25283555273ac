/* vm choices -summary: choice points counted by procedure. */
#include "listings/recorded.h"

enum { SUMMARY_BUCKETS = 4096, SUMMARY_ROWS = 20, NUMBER_COLUMN = 12 };

typedef struct choice_owner {
    struct choice_owner *next; /* in its bucket */
    vmg_word count;
    vmg_word bytes;
    vmg_word newest;
    vmg_site site; /* of the newest */
} choice_owner;

typedef struct choice_summary {
    choice_owner **buckets;
    size_t owners;
    vmg_word count;
    vmg_word bytes;
} choice_summary;

/* Null if there is no room for another. */
static choice_owner *owner_of_choice(vmg_session *s, choice_summary *all, const vmg_frame *choice) {
    const vmg_site *site = &vmg_site_of(s, choice)->site;
    vmg_word key = 0;
    for (const char *letter = site->procedure; *letter; letter++)
        key = key * 31 + (unsigned char)*letter;
    choice_owner **link = &all->buckets[vmg_hash(key) % SUMMARY_BUCKETS];
    while (*link && !vmg_same((*link)->site.procedure, site->procedure))
        link = &(*link)->next;
    if (!*link && (*link = vmg_scratch(s, sizeof **link))) {
        (*link)->site = *site;
        (*link)->newest = all->count;
        all->owners++;
    }
    return *link;
}

static bool count_by_owner(vmg_session *s, choice_summary *all) {
    walk w;
    visited seen;
    choice_owner *owner = NULL;
    vmg_frame last = {.pc = 0};
    for (vmg_start_walk(s, &w, vmg_stack_with_role(s, VMG_CHOICES), &seen); vmg_walk_next(s, &w);) {
        const vmg_frame *choice = &w.frame;
        vmg_word bytes = choice->high > choice->low ? choice->high - choice->low : 0;
        if (!owner || choice->pc != last.pc || choice->identity != last.identity ||
            choice->layout != last.layout || choice->kind != last.kind) {
            last = *choice;
            if (!(owner = owner_of_choice(s, all, choice)))
                return false;
        }
        owner->count++;
        owner->bytes += bytes;
        all->count++;
        all->bytes += bytes;
    }
    return true;
}

static bool owns_more_choices(const void *a, const void *b, const void *context) {
    const choice_owner *first = *(choice_owner *const *)a;
    const choice_owner *second = *(choice_owner *const *)b;
    (void)context;
    return first->count != second->count ? first->count > second->count
                                         : first->newest < second->newest;
}

static choice_owner **sorted_owners(vmg_session *s, const choice_summary *all) {
    choice_owner **rows = vmg_scratch(s, (all->owners + 1) * sizeof(choice_owner *));
    size_t count = 0;
    for (size_t i = 0; rows && i < SUMMARY_BUCKETS; i++)
        for (choice_owner *owner = all->buckets[i]; owner; owner = owner->next)
            rows[count++] = owner;
    if (rows)
        vmg_sort(rows, count, sizeof(choice_owner *), owns_more_choices, NULL);
    return rows;
}

static void json_choice_owner(vmg_session *s, const choice_owner *owner) {
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "procedure", owner->site.procedure);
    vmg_json_count(s, "count", owner->count);
    vmg_json_count(s, "bytes", owner->bytes);
    vmg_json_count(s, "newest", owner->newest);
    vmg_json_string(s, "file", owner->site.file);
    vmg_json_optional(s, "line", owner->site.line != 0, owner->site.line);
    vmg_json_close(s, "}");
}

static void show_choice_owner(vmg_session *s, const choice_owner *owner, size_t name_width) {
    const vmg_site *site = &owner->site;
    vmg_say(s, "%10llu %11llu  ", owner->count, owner->bytes);
    vmg_show_styled(s, VMG_STYLE_FUNCTION, *site->procedure ? site->procedure : "??");
    vmg_pad_to(s, 2 * NUMBER_COLUMN + name_width);
    vmg_say(s, "  #%llu", owner->newest);
    if (*site->file) {
        vmg_put(s, "  ");
        vmg_show_styled(s, VMG_STYLE_FILE, vmg_file_to_show(s, site->file));
    }
    if (*site->file && site->line)
        vmg_say(s, ":%lld", site->line);
    vmg_end_line(s);
}

void vmg_list_choice_summary(vmg_session *s) {
    choice_summary all = {.buckets = vmg_scratch(s, SUMMARY_BUCKETS * sizeof(choice_owner *))};
    if (!vmg_has_stack(s, VMG_CHOICES))
        return;
    choice_owner **rows = all.buckets && count_by_owner(s, &all) ? sorted_owners(s, &all) : NULL;
    if (!rows) {
        vmg_refuse(s, "There is no room to count by more than %llu procedures.",
                   (vmg_word)all.owners);
        return;
    }
    size_t shown = vmg_rows_to_show(s, all.owners, SUMMARY_ROWS);
    size_t name_width = vmg_length("procedure");
    for (size_t i = 0; i < shown; i++)
        if (vmg_width_of(rows[i]->site.procedure) > name_width)
            name_width = vmg_width_of(rows[i]->site.procedure);
    vmg_begin_list(s, "procedures");
    if (!vmg_json(s) && shown) {
        vmg_say(s, "     count       bytes  procedure");
        vmg_pad_to(s, 2 * NUMBER_COLUMN + name_width);
        vmg_line(s, "  newest");
    }
    for (size_t i = 0; i < shown; i++) {
        if (vmg_json(s))
            json_choice_owner(s, rows[i]);
        else
            show_choice_owner(s, rows[i], name_width);
    }
    vmg_end_list(s);
    vmg_show_omitted(s, all.owners - shown);
    if (vmg_json(s)) {
        vmg_json_count(s, "count", all.count);
        vmg_json_count(s, "bytes", all.bytes);
    } else if (shown) {
        vmg_line(s, "%10llu %11llu  in all%s", all.count, all.bytes,
                 vmg_met_damage(s) ? " that could be read" : "");
    } else if (!vmg_met_damage(s)) {
        vmg_line(s, "No choice points.");
    }
}
