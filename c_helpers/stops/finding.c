/* Finds where a goal is: by its adapter, or else among the labels of machine code. */
#include "stops/stops.h"

vmg_stop_decoder vmg_stop_decoder_of(vmg_session *s) {
    vmg_stop_decoder decoder = {0};
    const item *named = s->described->first[VMG_ITEM_DECODER];
    const vmg_stop_decoder *found =
        named && s->environment->find_extension && !s->machine->decoder_missing
            ? s->environment->find_extension(VMG_RECORD_STOPS, named->name)
            : NULL;
    if (found)
        memcpy(&decoder, found, found->size < sizeof decoder ? found->size : sizeof decoder);
    return decoder;
}

typedef struct label_search {
    kept_plan *plan;
    kept_goal *goal;
    bool is_at_line;
} label_search;

static void take_label(vmg_session *s, vmg_word address, void *context) {
    const label_search *search = context;
    const vmg_label *label = vmg_label_at(s, address);
    const vmg_goal *goal = &search->goal->goal;
    bool is_wanted = !search->is_at_line || (label->site.line == goal->number &&
                                             vmg_means_file(goal->name, label->site.file));
    if (is_wanted && !label->is_foreign && vmg_is_code(s, address))
        vmg_stop_at(&search->plan->plan, &search->goal->goal, address);
}

static void find_procedure(vmg_session *s, kept_plan *p, kept_goal *g) {
    vmg_each_label(s, g->name, take_label, &(label_search){p, g, false});
    if (!g->places.count)
        vmg_refuse(s, "No procedure in machine code is named \"%s\".", g->name);
}

/* Without an adapter's help, a line is known only where a label says that it is there. */
static void find_labelled_line(vmg_session *s, kept_plan *p, kept_goal *g) {
    candidates all = {.completing = true};
    vmg_find_labels(s, "", &all);
    for (size_t i = 0; i < all.count && !vmg_halted(s); i++)
        take_label(s, all.address[i], &(label_search){p, g, true});
    if (!g->places.count)
        vmg_refuse(s,
                   "No label of machine code is at %s:%lld, and runtime %s tells of no other way "
                   "to stop at a line.",
                   g->name, g->goal.number, s->described->record->name);
}

static void describe_by_labels(vmg_session *s, kept_goal *g) {
    enum { NAMED = 3 };
    char names[sizeof g->description];
    vmg_text text = VMG_TEXT(names);
    if (g->goal.kind == VMG_GOAL_LINE)
        vmg_print(&text, "%s:%lld, in ", g->name, g->goal.number);
    for (size_t i = 0; i < g->places.count && i < NAMED; i++) {
        const vmg_label *label = vmg_label_at(s, g->places.items[i]);
        vmg_print(&text, "%s%s", i ? ", " : "", *label->name ? label->name : "unnamed code");
    }
    if (g->places.count > NAMED)
        vmg_print(&text, " and %llu more", (vmg_word)g->places.count - NAMED);
    vmg_describe_goal(&g->goal, "%s", names);
}

void vmg_find_goal(vmg_session *s, kept_plan *p, kept_goal *g) {
    vmg_stop_decoder decoder = vmg_stop_decoder_of(s);
    vmg_goal_kind kind = g->goal.kind;
    if (g->places.count || !decoder.follow)
        g->description[0] = '\0';
    g->places.count = 0;
    g->has_news = true;
    if (decoder.kinds >> kind & 1)
        decoder.find(s, &p->plan, &g->goal);
    else if (kind == VMG_GOAL_PROCEDURE)
        find_procedure(s, p, g);
    else if (kind == VMG_GOAL_LINE)
        find_labelled_line(s, p, g);
    else
        vmg_refuse(s, "The adapter of runtime %s cannot %s.", s->described->record->name,
                   kind == VMG_GOAL_RAISE      ? "stop at exceptions"
                   : kind == VMG_GOAL_UNCAUGHT ? "tell whether an exception will be caught"
                                               : "step by line");
    if (g->places.count > MAX_GOAL_PLACES)
        vmg_refuse(s, "That is more than the limit of %d places.", MAX_GOAL_PLACES);
    else if (g->places.count && !*g->description)
        describe_by_labels(s, g);
    else if (!*g->description)
        vmg_leave_pending(&g->goal, "no code that is loaded matches it");
}
