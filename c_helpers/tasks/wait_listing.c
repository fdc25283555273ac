/* How waits and deadlocks look. */
#include "tasks/tasks.h"

enum { OWNERS_NAMED = 6, WAITS_SHOWN = 20, DEADLOCKS_SHOWN = 10 };

static const char *const actor_kinds[] = {"engine", "thread", "task"};

void vmg_show_actor(vmg_session *s, const actor *one) {
    vmg_say(s, *one->task.name ? "%s %lld \"%s\"" : "%s %lld", actor_kinds[one->kind], one->number,
            one->task.name);
}

static bool is_cut(vmg_session *s, size_t shown, size_t most) {
    return shown >= most && !vmg_wants(s, VMG_ALL);
}

static vmg_word recorded_owner(const vmg_wait *wait) {
    return wait->owner             ? wait->owner
           : wait->owner_thread_id ? wait->owner_thread_id
                                   : wait->owner_thread_handle;
}

static void show_owner(const wait_graph *g, const wait_edge *edge) {
    vmg_session *s = g->session;
    const vmg_wait *wait = &edge->wait;
    if (edge->owner)
        vmg_show_actor(s, edge->owner);
    else if (wait->owner_thread_id)
        vmg_say(s, "thread id %llu, which is gone", wait->owner_thread_id);
    else if (wait->owner_thread_handle)
        vmg_say(s, "thread 0x%llx, which was not found", wait->owner_thread_handle);
    else
        vmg_say(s, "0x%llx, %s", wait->owner,
                g->lacks_tasks ? "which --tasks may name" : "which is not listed");
}

static bool is_for_an_end(const vmg_wait *wait) {
    return recorded_owner(wait) && !(wait->flags & VMG_WAIT_IS_LOCK);
}

static void show_ends(const wait_graph *g, const wait_edge *edges, size_t count) {
    vmg_session *s = g->session;
    size_t named = 0;
    if (count > 1)
        vmg_say(s, "%s of %llu: ", edges->wait.flags & VMG_WAIT_IS_ANY ? "any" : "all",
                (vmg_word)count);
    for (; named < count && !is_cut(s, named, OWNERS_NAMED); named++) {
        vmg_put(s, named ? ", " : "");
        show_owner(g, &edges[named]);
    }
    vmg_say(s, "%s (%s)", named < count ? ", ..." : "", edges->wait.kind);
}

/* One wait, or several for the ends of their owners. */
static void show_run(const wait_graph *g, const wait_edge *edges, size_t count) {
    vmg_session *s = g->session;
    const vmg_wait *wait = &edges->wait;
    vmg_put(s, "waits for ");
    if (is_for_an_end(wait))
        show_ends(g, edges, count);
    else
        vmg_say(s, wait->object ? "%s 0x%llx" : "%s", wait->kind, wait->object);
    if (wait->flags & VMG_WAIT_IS_LOCK) {
        vmg_put(s, recorded_owner(wait) ? ", held by " : ", whose owner is not recorded");
        if (recorded_owner(wait))
            show_owner(g, edges);
    }
    vmg_put(s, wait->flags & VMG_WAIT_IS_TIMED ? ", with a timeout" : "");
    vmg_end_line(s);
}

static bool joins(const vmg_wait *first, const vmg_wait *next) {
    return is_for_an_end(first) && is_for_an_end(next) && first->flags == next->flags &&
           vmg_same(first->kind, next->kind);
}

void vmg_show_waits(const wait_graph *g, const actor *waiter, const char *prefix) {
    vmg_session *s = g->session;
    for (size_t at = 0, lines = 0; at < waiter->wait_count; lines++) {
        const wait_edge *first = vmg_wait_of(g, waiter, at);
        size_t count = 1;
        vmg_put(s, prefix);
        if (is_cut(s, lines, OWNERS_NAMED)) {
            vmg_line(s, "and for %llu more (-all lists them)", (vmg_word)(waiter->wait_count - at));
            return;
        }
        while (at + count < waiter->wait_count && joins(&first->wait, &first[count].wait))
            count++;
        show_run(g, first, count);
        at += count;
    }
}

static void json_actor(vmg_session *s, const char *key, const actor *one) {
    if (!one) {
        vmg_json_string(s, key, NULL);
        return;
    }
    vmg_json_open(s, key, "{");
    vmg_json_string(s, "kind", actor_kinds[one->kind]);
    vmg_json_number(s, "index", one->number);
    vmg_json_string(s, "name", one->task.name);
    vmg_json_close(s, "}");
}

static void json_wait(vmg_session *s, const wait_edge *edge, bool names_waiter) {
    const vmg_wait *wait = &edge->wait;
    vmg_json_open(s, NULL, "{");
    if (names_waiter)
        json_actor(s, "waiter", edge->waiter);
    vmg_json_string(s, "kind", wait->kind);
    vmg_json_address(s, "object", wait->object);
    vmg_json_bool(s, "lock", wait->flags & VMG_WAIT_IS_LOCK);
    vmg_json_bool(s, "timed", wait->flags & VMG_WAIT_IS_TIMED);
    vmg_json_bool(s, "any", wait->flags & VMG_WAIT_IS_ANY);
    json_actor(s, "owner", edge->owner);
    vmg_json_address(s, "owner_id", recorded_owner(wait));
    vmg_json_close(s, "}");
}

void vmg_json_awaits(const wait_graph *g, const actor *waiter) {
    vmg_json_open(g->session, "awaits", "[");
    for (size_t i = 0; i < waiter->wait_count; i++)
        json_wait(g->session, vmg_wait_of(g, waiter, i), false);
    vmg_json_close(g->session, "]");
}

static void json_thread_waits(const wait_graph *g) {
    vmg_session *s = g->session;
    vmg_begin_list(s, "runtime_locks");
    FOR_EACH(one, g->actors) {
        if (!one->held_lock)
            continue;
        vmg_json_open(s, NULL, "{");
        vmg_json_string(s, "name", one->held_lock);
        json_actor(s, "holder", one);
        vmg_json_close(s, "}");
    }
    vmg_end_list(s);
    vmg_begin_list(s, "waits");
    FOR_EACH(edge, g->waits)
        if (edge->waiter->kind != TASK_ACTOR)
            json_wait(s, edge, true);
    vmg_end_list(s);
}

/* A deadlock's waits are shown with it. */
void vmg_list_thread_waits(const wait_graph *g) {
    vmg_session *s = g->session;
    size_t count = 0;
    if (vmg_json(s)) {
        json_thread_waits(g);
        return;
    }
    FOR_EACH(edge, g->waits) {
        if (edge->waiter->kind == TASK_ACTOR || edge->waiter->is_deadlocked ||
            is_cut(s, count++, WAITS_SHOWN))
            continue;
        vmg_put(s, "Blocked: ");
        vmg_show_actor(s, edge->waiter);
        vmg_put(s, " ");
        show_run(g, edge, 1);
    }
    if (count && is_cut(s, count - 1, WAITS_SHOWN))
        vmg_line(s, "    ... %llu more left out (-all lists them)", (vmg_word)count - WAITS_SHOWN);
}

static void show_deadlock(const wait_graph *g, const wait_edge *const *edges, size_t length) {
    vmg_session *s = g->session;
    size_t shown = 0;
    vmg_line(s, "Deadlock, in a cycle of %llu:", (vmg_word)length);
    for (; shown < length && !is_cut(s, shown, WAITS_SHOWN); shown++) {
        vmg_put(s, "  ");
        vmg_show_actor(s, edges[shown]->waiter);
        vmg_put(s, " ");
        show_run(g, edges[shown], 1);
    }
    if (shown < length)
        vmg_line(s, "    ... %llu more left out (-all lists them)", (vmg_word)(length - shown));
}

static void json_deadlock(const wait_graph *g, const wait_edge *const *edges, size_t length) {
    vmg_session *s = g->session;
    vmg_json_open(s, NULL, "{");
    vmg_json_open(s, "cycle", "[");
    for (size_t i = 0; i < length; i++)
        json_wait(s, edges[i], true);
    vmg_json_close(s, "]");
    vmg_json_close(s, "}");
}

void vmg_list_deadlocks(const wait_graph *g) {
    vmg_session *s = g->session;
    size_t shown = 0;
    FOR_EACH(found, g->deadlocks) {
        if (!vmg_json(s) && is_cut(s, shown, DEADLOCKS_SHOWN))
            break;
        (vmg_json(s) ? json_deadlock : show_deadlock)(g, g->cycles.items + found->first,
                                                      found->length);
        shown++;
    }
    if (shown < g->deadlocks.count)
        vmg_line(s, "    ... %llu more deadlocks left out (-all lists them)",
                 (vmg_word)(g->deadlocks.count - shown));
}

void vmg_list_waits(const wait_graph *g) {
    vmg_list_thread_waits(g);
    vmg_begin_list(g->session, "deadlocks");
    vmg_list_deadlocks(g);
    vmg_end_list(g->session);
}
