/* The queries of gdb_scripts/vmglass/control/plan.py, which are always in JSON.
 *
 * `word` is the plan's number, `real` a goal's, and `frame` the free debug registers. A goal is
 * given by `type`, `name` and `count`; a trap by `type`, `count` (its address) and `real32`. */
#include "stops/stops.h"

static kept_plan *requested_plan(vmg_session *s) {
    kept_plan *p = vmg_plan_numbered(s->request->word);
    p->plan.has_process = !vmg_wants(s, VMG_NO_PROCESS);
    p->plan.debug_registers = (unsigned)s->request->frame;
    p->traps.count = p->writes.count = 0;
    FOR_EACH(each, p->goals)
        ((kept_goal *)*each)->is_reached = false;
    s->thread = s->request->thread;
    return p;
}

static void list_goal(vmg_session *s, kept_goal *g) {
    vmg_json_open(s, NULL, "{");
    vmg_json_count(s, "id", g->id);
    vmg_json_bool(s, "reached", g->is_reached);
    vmg_json_string(s, "text", g->is_reached ? g->text : NULL);
    vmg_json_bool(s, "pending", g->is_pending);
    vmg_json_string(s, "description", g->description);
    vmg_json_open(s, "places", "[");
    FOR_EACH(each, g->places)
        vmg_json_word(s, NULL, *each);
    vmg_json_close(s, "]");
    vmg_json_close(s, "}");
    g->has_news = false;
}

static void list_plan(vmg_session *s, const kept_plan *p) {
    vmg_stop_decoder decoder = vmg_stop_decoder_of(s);
    if (vmg_halted(s))
        return;
    vmg_begin_list(s, "goals");
    FOR_EACH(each, p->goals)
        if (((kept_goal *)*each)->has_news || ((kept_goal *)*each)->is_reached)
            list_goal(s, (kept_goal *)*each);
    vmg_end_list(s);
    vmg_json_open(s, "traps", "[");
    FOR_EACH(each, p->traps) {
        vmg_json_open(s, NULL, "[");
        vmg_json_count(s, NULL, each->kind);
        vmg_json_count(s, NULL, each->address);
        vmg_json_count(s, NULL, each->size);
        vmg_json_count(s, NULL, each->tag);
        vmg_json_close(s, "]");
    }
    vmg_json_close(s, "]");
    vmg_json_open(s, "writes", "[");
    FOR_EACH(each, p->writes) {
        vmg_json_open(s, NULL, "[");
        vmg_json_count(s, NULL, each->address);
        vmg_json_count(s, NULL, each->size);
        vmg_json_count(s, NULL, each->value);
        vmg_json_close(s, "]");
    }
    vmg_json_close(s, "]");
    vmg_json_count(s, "kinds", decoder.kinds);
    vmg_json_count(s, "confirms", decoder.confirm ? decoder.confirmed_kinds : 0);
    vmg_json_bool(s, "follows", decoder.follow);
}

static void list_abilities(vmg_session *s) {
    list_plan(s, &(kept_plan){0});
}

static void set_goal(vmg_session *s) {
    const vmg_request *r = s->request;
    kept_plan *p = requested_plan(s);
    kept_goal *g = vmg_goal_numbered(p, r->real);
    if (r->type > VMG_GOAL_FINISH) {
        vmg_refuse(s, "There is no such kind of goal.");
        return;
    }
    if (!g)
        g = vmg_add_goal(p, r->real, (vmg_goal){(vmg_goal_kind)r->type, r->name, r->count, {0}});
    vmg_find_goal(s, p, g);
    if (vmg_halted(s))
        vmg_drop_goal(p, g);
    list_plan(s, p);
}

static void confirm_goal(vmg_session *s) {
    vmg_stop_decoder decoder = vmg_stop_decoder_of(s);
    long long engines_thread = s->thread;
    kept_plan *p = requested_plan(s);
    kept_goal *g = vmg_goal_numbered(p, s->request->real);
    char words[sizeof g->text];
    vmg_text text = VMG_TEXT(words);
    s->thread = engines_thread < 0 ? s->thread : engines_thread;
    if (g && decoder.confirm && decoder.confirm(s, &g->goal, (vmg_word)s->request->count, &text)) {
        vmg_mark_cut(&text);
        vmg_reach_goal(&g->goal, words);
    }
    list_plan(s, p);
}

static void follow_plan(vmg_session *s) {
    const vmg_request *r = s->request;
    vmg_stop_decoder decoder = vmg_stop_decoder_of(s);
    kept_plan *p = requested_plan(s);
    vmg_trap hit = {(vmg_trap_kind)r->type, 0, (vmg_word)r->count, r->real32};
    if (decoder.follow)
        decoder.follow(s, &p->plan, hit.address ? &hit : NULL);
    list_plan(s, p);
}

static void release_plan(vmg_session *s) {
    vmg_stop_decoder decoder = vmg_stop_decoder_of(s);
    kept_plan *p = requested_plan(s);
    if (decoder.release)
        decoder.release(s, &p->plan);
    list_plan(s, p);
}

/* For completion: those that the selected frame has as globals. */
static void list_exceptions(vmg_session *s) {
    vmg_stop_decoder decoder = vmg_stop_decoder_of(s);
    walk w;
    vmg_slot scope;
    vmg_child child;
    const vmg_frame *frame = vmg_reach_frame(s, &w) ? &w.frame : NULL;
    s->refused = false;
    vmg_begin_list(s, "names");
    for (unsigned level = 0; decoder.name_exception && vmg_globals_at(s, frame, level, &scope);
         level++) {
        for (vmg_children each = {.parent = &scope}; vmg_next_child(s, &each, &child);) {
            char name[256];
            vmg_text text = VMG_TEXT(name);
            decoder.name_exception(s, &child.value, &text);
            if (text.length && !text.cut)
                vmg_json_string(s, NULL, name);
        }
    }
    vmg_end_list(s);
}

bool vmg_run_stop_query(vmg_session *s, vmg_status *status) {
    static const struct {
        const char *name;
        lister *listing;
        needs need;
    } queries[] = {{"stop-follow", follow_plan, NEEDS_DECODER},
                   {"stop-confirm", confirm_goal, PREFERS_ENGINE},
                   {"port-moment", vmg_list_moment, NEEDS_ENGINE},
                   {"port-exit", vmg_list_exited_goal, NEEDS_ENGINE},
                   {"port-ability", vmg_list_port_ability, NEEDS_RUNTIME},
                   {"stop-set", set_goal, NEEDS_DECODER},
                   {"stop-release", release_plan, NEEDS_DECODER},
                   {"exceptions", list_exceptions, NEEDS_ENGINE},
                   {"stop-abilities", list_abilities, NEEDS_RUNTIME}};
    for (size_t i = 0; i < LENGTH(queries); i++)
        if (vmg_same(s->request->query, queries[i].name)) {
            *status = vmg_run_listing(s, queries[i].listing, queries[i].need);
            return true;
        }
    return false;
}

void vmg_forget_goal(vmg_word plan, vmg_word goal) {
    kept_plan *p = vmg_plan_numbered(plan);
    kept_goal *g = vmg_goal_numbered(p, goal);
    if (g)
        vmg_drop_goal(p, g);
}

void vmg_forget_goals(vmg_word plan) {
    vmg_forget_plan(vmg_plan_numbered(plan));
}
