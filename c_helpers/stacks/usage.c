/* How full each segment of a zone is. */
#include "stacks/stacks.h"

enum { LARGEST_OVERRUN = 1 << 16 };

static void use_registers(vmg_session *s, const zone *area, const vmg_segment *segment, usage *u) {
    vmg_load_registers(s);
    for (unsigned i = 0; i < s->described->register_count; i++) {
        const item *described = s->described->registers[i];
        vmg_word top = s->machine->registers[i].word;
        if (described->kind != VMG_ITEM_REGISTER || described->role != VMG_TOP ||
            described->zone != area - s->machine->zones)
            continue;
        /* The highest of several tops is unknown if any of them is. */
        u->used_is_known |= !top && segment->count == 1;
        bool is_astray =
            top && !vmg_segment_in(s, &s->machine->zones[described->zone], top) &&
            !vmg_segment_in(s, &s->machine->zones[described->zone], top + s->word_size);
        if (s->machine->registers[i].missing || is_astray) {
            vmg_word excess = area->grows_down ? segment->start - top : top - segment->end;
            u->used_is_known = u->overflowed = !s->machine->registers[i].missing &&
                                               excess < LARGEST_OVERRUN &&
                                               segment->number + 1 == segment->count;
            u->used = u->overflowed ? u->size : 0;
            return;
        }
        if (top + s->word_size < segment->start || top > segment->end)
            continue;
        /* Segments may adjoin, and then a top at the edge of one says nothing of the other. */
        vmg_segment holder;
        if (vmg_segment_at(s, segment->zone, top, &holder) && holder.start != segment->start)
            continue;
        long long bytes =
            (long long)(area->grows_down ? segment->origin - top : top - segment->origin);
        vmg_word words = bytes > 0 ? (vmg_word)bytes / s->word_size : 0;
        u->used = words > u->used ? words : u->used;
        u->used_is_known = true;
    }
}

usage vmg_usage_of(vmg_session *s, const zone *area, const vmg_segment *segment,
                   bool is_selected_engines) {
    usage u = {.size = (area->grows_down ? segment->origin - segment->start
                                         : segment->end - segment->origin) /
                       s->word_size};
    vmg_word value;
    if (is_selected_engines)
        use_registers(s, area, segment, &u);
    if (!u.used_is_known && vmg_zone_value(s, area, VMG_PART_USED, segment->record, &value))
        u = (usage){.size = u.size, .used = value / s->word_size, .used_is_known = true};
    if (vmg_zone_value(s, area, VMG_PART_GUARD, segment->record, &value))
        u.guard = value;
    else if (vmg_zone_value(s, area, VMG_PART_GUARD_SIZE, segment->record, &value) && value)
        u.guard = area->grows_down ? segment->start : segment->end;
    return u;
}

/* No register points into an older segment, so it is as full as its furthest frame says. The walks
 * move on with the survey, from newer segments to older. */
static void use_frames(vmg_session *s, zone *area, const vmg_segment *segment, walk walks[2],
                       usage *u) {
    for (walk *w = walks; w < walks + 2; w++) {
        for (bool more = !w->ended; more; more = vmg_walk_next(s, w)) {
            const vmg_frame *frame = &w->frame;
            const vmg_segment *home = w->cursor.index && frame->high > frame->low
                                          ? vmg_segment_in(s, area, frame->low)
                                          : NULL;
            if (!home || home->number > segment->number)
                continue;
            vmg_word words =
                (area->grows_down ? home->origin - frame->low : frame->high - home->origin) /
                s->word_size;
            if (home->number == segment->number && words <= u->size &&
                !(frame->flags & VMG_FRAME_IS_GUESS)) {
                u->used = words > u->used ? words : u->used;
                u->used_is_known = true;
            }
            break;
        }
    }
}

void vmg_start_usage_survey(vmg_session *s, const zone *area, usage_survey *survey) {
    for (unsigned role = VMG_CALLS; role <= VMG_CHOICES; role++)
        vmg_start_walk(s, &survey->walks[role],
                       area->count > 1 ? vmg_stack_with_role(s, role) : NULL, NULL);
}

usage vmg_next_usage(vmg_session *s, zone *area, const vmg_segment *segment, usage_survey *survey) {
    usage u = vmg_usage_of(s, area, segment, true);
    s->found.quiet++;
    if (!u.used_is_known && segment->number + 1 < segment->count)
        use_frames(s, area, segment, survey->walks, &u);
    s->found.quiet--;
    return u;
}
