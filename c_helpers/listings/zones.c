/* vm zones. */
#include "listings/listings.h"

enum { BAR = 20, SEGMENTS_AT_EACH_END = 8, LARGEST_OVERRUN = 1 << 16 };

static void use_registers(vmg_session *s, const zone *area, const vmg_segment *segment, usage *u) {
    vmg_load_registers(s);
    for (unsigned i = 0; i < s->described.register_count; i++) {
        const item *described = s->described.registers[i];
        vmg_word top = s->registers[i].word;
        if (described->kind != VMG_ITEM_REGISTER || described->role != VMG_TOP ||
            described->zone != area - s->described.zones)
            continue;
        /* The highest of several tops is unknown if any of them is. */
        u->used_is_known |= !top && segment->count == 1;
        bool is_astray =
            top && !vmg_segment_in(s, &s->described.zones[described->zone], top) &&
            !vmg_segment_in(s, &s->described.zones[described->zone], top + s->word_size);
        if (s->registers[i].missing || is_astray) {
            vmg_word excess = area->grows_down ? segment->start - top : top - segment->end;
            u->used_is_known = u->overflowed = !s->registers[i].missing &&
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

static usage usage_of(vmg_session *s, const zone *area, const vmg_segment *segment,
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

void vmg_describe_segment(vmg_session *s, vmg_text *text, const zone *area,
                          const vmg_segment *segment) {
    vmg_segment owned;
    bool is_owned =
        vmg_segment_at(s, segment->zone, segment->start, &owned) && owned.start == segment->start;
    usage u = usage_of(s, area, segment, is_owned);
    vmg_segment_at(s, NULL, segment->start, &owned);
    if (owned.zone && owned.start == segment->start)
        vmg_print(text, owned.count > 1 ? "%s segment %u: " : "%s: ", owned.zone, owned.number);
    if (u.used_is_known)
        vmg_print(text, "%llu of ", u.used);
    vmg_print(text, "%llu words", u.size);
}

static void show_segment(vmg_session *s, const vmg_segment *segment, const usage *u,
                         size_t name_width) {
    vmg_say(s, segment->count > 1 ? "%s segment %u" : "%s", segment->zone, segment->number);
    vmg_pad_to(s, name_width);
    if (u->used_is_known) {
        vmg_put(s, "[");
        vmg_put_bar(s, u->used, u->size, BAR);
        vmg_say(s, "] %3llu%% %9llu", u->size ? u->used * 100 / u->size : 0, u->used);
    } else {
        vmg_put(s, "[use unknown         ]              ?");
    }
    vmg_say(s, " of %llu words", u->size);
    vmg_pad_to(s, name_width + 56);
    if (vmg_wants(s, VMG_RAW_ADDRESSES))
        vmg_say(s, u->guard ? " 0x%llx..0x%llx, guard at 0x%llx" : " 0x%llx..0x%llx, no guard",
                segment->start, segment->end, u->guard);
    else
        vmg_say(s, u->guard ? " %lld..%lld, guard at %lld" : " %lld..%lld, no guard",
                vmg_word_offset(s, segment, segment->start),
                vmg_word_offset(s, segment, segment->end), vmg_word_offset(s, segment, u->guard));
    vmg_line(s, "%s", u->overflowed ? "; overflowed" : "");
}

/* No register points into an older segment, so it is as full as its furthest frame says. The walks
 * move on with the listing, from newer segments to older. */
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

static void list_zone(vmg_session *s, zone *area, size_t name_width) {
    segment_cursor cursor;
    walk walks[2];
    bool more = vmg_first_segment(s, area, &cursor);
    for (unsigned role = VMG_CALLS; role <= VMG_CHOICES; role++)
        vmg_start_walk(s, &walks[role], area->count > 1 ? vmg_stack_with_role(s, role) : NULL,
                       NULL);
    if (!more && !vmg_json(s)) {
        vmg_show(s, area->item->name);
        vmg_pad_to(s, name_width);
        vmg_line(s, "not allocated");
    }
    for (; more; more = vmg_older_segment(s, area, &cursor)) {
        const vmg_segment *segment = &cursor.segment;
        bool hidden = !vmg_wants(s, VMG_ALL) && segment->number >= SEGMENTS_AT_EACH_END &&
                      segment->number + SEGMENTS_AT_EACH_END < segment->count;
        s->omitted += hidden;
        if (hidden && segment->number == SEGMENTS_AT_EACH_END && !vmg_json(s))
            vmg_line(s, "    ... %u left out (-all lists them)",
                     segment->count - 2 * SEGMENTS_AT_EACH_END);
        if (hidden)
            continue;
        usage u = usage_of(s, area, segment, true);
        s->quiet++;
        if (!u.used_is_known && segment->number + 1 < segment->count)
            use_frames(s, area, segment, walks, &u);
        s->quiet--;
        if (vmg_json(s))
            vmg_json_segment(s, area, segment, &u);
        else
            show_segment(s, segment, &u, name_width);
    }
}

void vmg_list_zones(vmg_session *s) {
    descriptor *d = &s->described;
    size_t name_width = 0;
    for (zone *area = d->zones; area < d->zones + d->zone_count; area++) {
        segment_cursor newest;
        size_t width = vmg_width_of(area->item->name) + 2;
        if (vmg_first_segment(s, area, &newest) && area->count > 1)
            width += sizeof " segment" + 1 + (area->count > 10) + (area->count > 100) +
                     2 * (area->count > 1000);
        name_width = width > name_width ? width : name_width;
    }
    vmg_begin_list(s, "zones");
    for (zone *area = d->zones; area < d->zones + d->zone_count; area++)
        list_zone(s, area, name_width);
    vmg_end_list(s);
    if (!d->zone_count && !vmg_json(s))
        vmg_line(s, "No zones.");
}
