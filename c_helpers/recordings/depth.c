/* The depth of calls, from events alone: a redo goes back to the depth at which its choice point
 * was made. The newest choice points are kept in a ring. */
#include "recordings/recordings.h"

/* Drops those newer than `choice`, and all of them if it is not there. */
static bool drop_to(depth_tracker *tracker, vmg_word choice) {
    for (; tracker->count; tracker->count--, tracker->top--)
        if (tracker->choices[tracker->top % LENGTH(tracker->choices)].choice == choice)
            return true;
    return false;
}

long long vmg_track_depth(depth_tracker *tracker, const vmg_event *event) {
    tracker->lost = false;
    if (event->kind == VMG_EVENT_CALL)
        return ++tracker->depth;
    if (event->kind < VMG_EVENT_KINDS && LEAVING_EVENTS >> event->kind & 1)
        return tracker->depth--;
    if (event->kind == VMG_EVENT_CHOICE) {
        unsigned slot = ++tracker->top % LENGTH(tracker->choices);
        tracker->count += tracker->count < LENGTH(tracker->choices);
        tracker->choices[slot].choice = event->a;
        tracker->choices[slot].depth = tracker->depth;
    } else if (event->kind == VMG_EVENT_CUT && !event->b) {
        drop_to(tracker, event->a);
    } else if (event->kind == VMG_EVENT_REDO) {
        tracker->lost = !drop_to(tracker, event->a);
        if (!tracker->lost) {
            tracker->depth = tracker->choices[tracker->top % LENGTH(tracker->choices)].depth;
            tracker->top -= !event->b;
            tracker->count -= !event->b;
        }
    }
    return tracker->depth;
}
