/* The goals that GDB has set, and what their adapters make of them. Only on the host. */
#ifndef VMG_STOPS_H
#define VMG_STOPS_H

#include "host/memory.h"
#include "listings/walker.h"
#include "vmglass_stops.h"

enum { MAX_GOAL_PLACES = 4096 };

typedef struct kept_goal {
    vmg_goal goal;
    vmg_word id;
    ARRAY_OF(vmg_word) places;
    bool is_pending;
    bool has_news; /* for GDB, about its places or its description */
    bool is_reached;
    char name[512];
    char description[512];
    char text[512];
} kept_goal;

typedef struct planned_write {
    vmg_word address, value;
    unsigned size;
} planned_write;

typedef struct kept_plan {
    vmg_plan plan;
    vmg_word id;
    ARRAY_OF(vmg_goal *) goals;
    /* These last for one query. */
    ARRAY_OF(vmg_trap) traps;
    ARRAY_OF(planned_write) writes;
    struct kept_plan *next;
} kept_plan;

/* plans.c: they outlive queries, under numbers that GDB's side chooses. */
kept_plan *vmg_plan_numbered(vmg_word id);
void vmg_forget_plan(kept_plan *p);
/* Null if there is none. */
kept_goal *vmg_goal_numbered(const kept_plan *p, vmg_word id);
kept_goal *vmg_add_goal(kept_plan *p, vmg_word id, vmg_goal goal);
void vmg_drop_goal(kept_plan *p, kept_goal *g);

/* finding.c */
vmg_stop_decoder vmg_stop_decoder_of(vmg_session *s);
/* Or it refuses. */
void vmg_find_goal(vmg_session *s, kept_plan *p, kept_goal *g);

/* ports.c */
void vmg_list_port_ability(vmg_session *s);
void vmg_list_moment(vmg_session *s);
void vmg_list_exited_goal(vmg_session *s);

/* queries.c: false if the request is not one of this layer's. */
bool vmg_run_stop_query(vmg_session *s, vmg_status *status);
/* These need no session, since the process may have gone. */
VMG_API void vmg_forget_goal(vmg_word plan, vmg_word goal);
VMG_API void vmg_forget_goals(vmg_word plan);

#endif
