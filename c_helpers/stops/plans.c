/* Keeps each process's goals between queries, and takes what adapters say about them. */
#include <stdarg.h>
#include <stdio.h>

#include "stops/stops.h"

static kept_plan *plans;

kept_plan *vmg_plan_numbered(vmg_word id) {
    kept_plan *p = plans;
    while (p && p->id != id)
        p = p->next;
    if (!p) {
        p = xcalloc(1, sizeof *p);
        *p = (kept_plan){.id = id, .next = plans};
        plans = p;
    }
    return p;
}

void vmg_forget_plan(kept_plan *p) {
    kept_plan **link = &plans;
    while (*link != p)
        link = &(*link)->next;
    *link = p->next;
    while (p->goals.count)
        vmg_drop_goal(p, (kept_goal *)p->goals.items[0]);
    free(p->goals.items);
    free(p->traps.items);
    free(p->writes.items);
    free(p);
}

kept_goal *vmg_goal_numbered(const kept_plan *p, vmg_word id) {
    FOR_EACH(each, p->goals)
        if (((kept_goal *)*each)->id == id)
            return (kept_goal *)*each;
    return NULL;
}

static void publish_goals(kept_plan *p) {
    p->plan.goals = p->goals.items;
    p->plan.goal_count = (unsigned)p->goals.count;
}

kept_goal *vmg_add_goal(kept_plan *p, vmg_word id, vmg_goal goal) {
    kept_goal *g = xcalloc(1, sizeof *g);
    *g = (kept_goal){.goal = goal, .id = id};
    COPY(g->name, goal.name);
    g->goal.name = g->name;
    PUSH(p->goals) = &g->goal;
    publish_goals(p);
    return g;
}

void vmg_drop_goal(kept_plan *p, kept_goal *g) {
    size_t kept = 0;
    FOR_EACH(each, p->goals)
        if (*each != &g->goal)
            p->goals.items[kept++] = *each;
    p->goals.count = kept;
    publish_goals(p);
    free(g->places.items);
    free(g);
}

void vmg_stop_at(vmg_plan *plan, vmg_goal *goal, vmg_word address) {
    kept_goal *g = (kept_goal *)goal;
    (void)plan;
    FOR_EACH(each, g->places)
        if (*each == address)
            return;
    if (g->places.count <= MAX_GOAL_PLACES)
        PUSH(g->places) = address;
    g->has_news = true;
}

static void set_description(kept_goal *g, bool is_pending, const char *format, va_list arguments) {
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has started it */
    vsnprintf(g->description, sizeof g->description, format, arguments);
    g->is_pending = is_pending;
    g->has_news = true;
}

void vmg_describe_goal(vmg_goal *goal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_description((kept_goal *)goal, false, format, arguments);
    va_end(arguments);
}

void vmg_leave_pending(vmg_goal *goal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_description((kept_goal *)goal, true, format, arguments);
    va_end(arguments);
}

void vmg_add_trap(vmg_plan *plan, vmg_trap trap) {
    kept_plan *p = (kept_plan *)plan;
    FOR_EACH(each, p->traps)
        if (each->address == trap.address && each->kind == trap.kind)
            return;
    PUSH(p->traps) = trap;
}

void vmg_reach_goal(vmg_goal *goal, const char *text) {
    kept_goal *g = (kept_goal *)goal;
    g->is_reached = true;
    COPY(g->text, text);
}

void vmg_write_later(vmg_plan *plan, vmg_word address, unsigned size, vmg_word value) {
    PUSH(((kept_plan *)plan)->writes) = (planned_write){address, value, size};
}
