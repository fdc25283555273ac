/* vm zones. */
#include "listings/listings.h"

enum { BAR = 20, SEGMENTS_AT_EACH_END = 8 };

void vmg_describe_segment(vmg_session *s, vmg_text *text, const zone *area,
                          const vmg_segment *segment) {
    vmg_segment owned;
    bool is_owned =
        vmg_segment_at(s, segment->zone, segment->start, &owned) && owned.start == segment->start;
    usage u = vmg_usage_of(s, area, segment, is_owned);
    vmg_segment_at(s, NULL, segment->start, &owned);
    if (owned.zone && owned.start == segment->start)
        vmg_print(text, owned.count > 1 ? "%s segment %u: " : "%s: ", owned.zone, owned.number);
    if (u.used_is_known)
        vmg_print(text, "%llu of ", u.used);
    vmg_print(text, "%llu words", u.size);
}

static void json_segment(vmg_session *s, const zone *area, const vmg_segment *segment,
                         const usage *u) {
    vmg_json_open(s, NULL, "{");
    vmg_json_string(s, "zone", segment->zone);
    vmg_json_number(s, "segment", segment->number);
    vmg_json_address(s, "start", segment->start);
    vmg_json_address(s, "end", segment->end);
    vmg_json_address(s, "origin", segment->origin);
    vmg_json_address(s, "guard", u->guard);
    vmg_json_count(s, "size", u->size);
    vmg_json_optional(s, "used", u->used_is_known, (long long)u->used);
    vmg_json_bool(s, "overflowed", u->overflowed);
    vmg_json_string(s, "grows", area->grows_down ? "down" : "up");
    vmg_json_close(s, "}");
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

static void list_zone(vmg_session *s, zone *area, size_t name_width) {
    segment_cursor cursor;
    usage_survey survey;
    bool more = vmg_first_segment(s, area, &cursor);
    vmg_start_usage_survey(s, area, &survey);
    if (!more && !vmg_json(s)) {
        vmg_show(s, area->item->name);
        vmg_pad_to(s, name_width);
        vmg_line(s, area->is_unreadable ? "unreadable" : "not allocated");
    }
    for (; more; more = vmg_older_segment(s, area, &cursor)) {
        const vmg_segment *segment = &cursor.segment;
        bool hidden = !vmg_wants(s, VMG_ALL) && segment->number >= SEGMENTS_AT_EACH_END &&
                      segment->number + SEGMENTS_AT_EACH_END < segment->count;
        s->output->omitted += hidden;
        if (hidden && segment->number == SEGMENTS_AT_EACH_END && !vmg_json(s))
            vmg_line(s, "    ... %u left out (-all lists them)",
                     segment->count - 2 * SEGMENTS_AT_EACH_END);
        if (hidden)
            continue;
        usage u = vmg_next_usage(s, area, segment, &survey);
        if (vmg_json(s))
            json_segment(s, area, segment, &u);
        else
            show_segment(s, segment, &u, name_width);
    }
}

void vmg_list_zones(vmg_session *s) {
    zone *zones = s->machine->zones;
    const descriptor *d = s->described;
    size_t name_width = 0;
    for (zone *area = zones; area < zones + d->zone_count; area++) {
        segment_cursor newest;
        size_t width = vmg_width_of(area->item->name) + 2;
        if (vmg_first_segment(s, area, &newest) && area->count > 1)
            width += sizeof " segment" + 1 + (area->count > 10) + (area->count > 100) +
                     2 * (area->count > 1000);
        name_width = width > name_width ? width : name_width;
    }
    vmg_begin_list(s, "zones");
    for (zone *area = zones; area < zones + d->zone_count; area++)
        list_zone(s, area, name_width);
    vmg_end_list(s);
    if (!d->zone_count && !vmg_json(s))
        vmg_line(s, "No zones.");
}
