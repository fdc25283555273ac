/* The queries of gdb_scripts/vmglass/control/ports.py, which are always in JSON. */
#include "stops/stops.h"
#include "vmglass_ports.h"

typedef struct goal_words {
    unsigned count;
    vmg_word *words;
} goal_words;

/* The goals that have been called since stepping began, by number. */
static ARRAY_OF(goal_words) called;

static const vmg_port_decoder *port_decoder_of(vmg_session *s) {
    return vmg_stop_decoder_of(s).ports;
}

static void list_goal_text(vmg_session *s, vmg_kept_goal *goal, bool has_exited) {
    char written[4096];
    vmg_text text = VMG_TEXT(written);
    port_decoder_of(s)->write_goal(s, goal, has_exited, &text);
    vmg_mark_cut(&text);
    vmg_json_string(s, "text", written);
}

static void list_call(vmg_session *s, vmg_moment *now) {
    size_t size = now->goal.count * sizeof(vmg_word);
    vmg_json_count(s, "goal", called.count);
    PUSH(called) = (goal_words){now->goal.count, xmemdup(now->goal.words, size, size + 1)};
    list_goal_text(s, &now->goal, false);
    vmg_json_count(s, "returns_to", now->returns_to);
    vmg_json_count(s, "returns_in", now->returns_in);
    vmg_json_bool(s, "called_again", now->is_called_again);
}

void vmg_list_port_ability(vmg_session *s) {
    vmg_begin_document(s);
    vmg_json_bool(s, "ports", port_decoder_of(s));
}

/* `word` is 1 at the first stop. */
void vmg_list_moment(vmg_session *s) {
    static const char *const deeds[] = {NULL, "call", "cut", "cut one", "throw"};
    vmg_moment now = {.is_first = s->request->word};
    while (now.is_first && called.count)
        free(called.items[--called.count].words);
    if (!port_decoder_of(s))
        vmg_refuse(s, "The adapter of runtime %s knows no ports.", s->described->record->name);
    else
        port_decoder_of(s)->moment(s, &now);
    if (vmg_halted(s))
        return;
    vmg_begin_list(s, "next");
    for (size_t i = 0; i < LENGTH(now.next) && now.next[i]; i++)
        vmg_json_count(s, NULL, now.next[i]);
    vmg_end_list(s);
    vmg_json_count(s, "pc", now.pc);
    vmg_json_count(s, "frame", now.frame);
    vmg_json_count(s, "choice", now.choice);
    vmg_json_count(s, "alternative", now.alternative);
    vmg_json_count(s, "thrower", now.thrower);
    vmg_json_bool(s, "opaque", now.is_opaque);
    vmg_json_string(s, "deed", now.deed < LENGTH(deeds) ? deeds[now.deed] : NULL);
    vmg_json_count(s, "level", now.level);
    vmg_json_string(s, "file", now.site.file);
    vmg_json_number(s, "line", now.site.line_is_of_procedure ? 0 : now.site.line);
    if (now.deed == VMG_CALLS_GOAL)
        list_call(s, &now);
}

/* `word` is the goal's number. */
void vmg_list_exited_goal(vmg_session *s) {
    if (!port_decoder_of(s) || s->request->word >= called.count) {
        vmg_refuse(s, "No such goal has been called.");
        return;
    }
    const goal_words *kept = &called.items[s->request->word];
    vmg_kept_goal goal = {.count = kept->count};
    memcpy(goal.words, kept->words, kept->count * sizeof(vmg_word));
    vmg_begin_document(s);
    list_goal_text(s, &goal, true);
}
