/* Zones and their segments, for the selected engine. */
#include "machine/machine.h"

void vmg_forget_zones(vmg_session *s) {
    for (unsigned i = 0; i < s->described->zone_count; i++) {
        const item *described = s->described->zones[i];
        s->machine->zones[i] =
            (zone){.item = described, .grows_down = described->flags & VMG_GROWS_DOWN};
    }
}

bool vmg_zone_value(vmg_session *s, const zone *area, unsigned part, vmg_word row,
                    vmg_word *value) {
    const item *found = vmg_zone_part(s, area->item, part);
    *value = 0;
    return found && vmg_evaluate(s, &found->place, row, value);
}

bool vmg_read_segment(vmg_session *s, const zone *area, vmg_word row, vmg_segment *segment) {
    const char *name = area->item->name;
    vmg_word size = 0;
    segment->zone = name;
    segment->record = row;
    segment->end = 0;
    if (area->item->broken)
        return false;
    bool readable = vmg_zone_value(s, area, VMG_PART_START, row, &segment->start) &&
                    (vmg_zone_value(s, area, VMG_PART_END, row, &segment->end) ||
                     vmg_zone_value(s, area, VMG_PART_SIZE, row, &size));
    /* Without a record, the zone is one that this engine lacks, or that is not yet allocated. */
    if (!readable)
        return row && vmg_cannot_read(s, row, "a segment of zone %s", name);
    if (!segment->start)
        return false;
    segment->end = size || !segment->end ? segment->start + size : segment->end;
    if (!vmg_zone_value(s, area, VMG_PART_ORIGIN, row, &segment->origin))
        segment->origin = area->grows_down ? segment->end : segment->start;
    if (segment->end < segment->start || segment->origin < segment->start ||
        segment->origin > segment->end)
        return vmg_problem(s, row ? row : segment->start, "zone %s has impossible bounds", name);
    return true;
}

static bool read_newest(vmg_session *s, const zone *area, segment_cursor *cursor) {
    vmg_word row = 0;
    cursor->node = 0;
    if (vmg_zone_part(s, area->item, VMG_PART_SEGMENT) &&
        (!vmg_zone_value(s, area, VMG_PART_SEGMENT, 0, &row) || !row))
        return false;
    cursor->segment.count = area->count;
    cursor->segment.number = area->count - 1;
    return vmg_read_segment(s, area, row, &cursor->segment);
}

bool vmg_older_segment(vmg_session *s, const zone *area, segment_cursor *cursor) {
    vmg_word row;
    if (!cursor->segment.number--)
        return false;
    if (!vmg_zone_part(s, area->item, VMG_PART_OLDER))
        return vmg_zone_value(s, area, VMG_PART_NEXT, cursor->segment.record, &row) &&
               vmg_read_segment(s, area, row, &cursor->segment);
    return vmg_zone_value(s, area, cursor->node ? VMG_PART_NEXT : VMG_PART_OLDER, cursor->node,
                          &cursor->node) &&
           vmg_zone_value(s, area, VMG_PART_NODE_SEGMENT, cursor->node, &row) &&
           vmg_read_segment(s, area, row, &cursor->segment);
}

static unsigned count_segments(vmg_session *s, const zone *area, vmg_word newest) {
    const item *next = vmg_zone_part(s, area->item, VMG_PART_NEXT);
    if (!next || !newest)
        return 1;
    char what[64];
    vmg_text text = VMG_TEXT(what);
    vmg_print(&text, "segments of zone %s", area->item->name);
    vmg_word first = newest;
    bool has_nodes = vmg_zone_part(s, area->item, VMG_PART_OLDER) != NULL;
    if (has_nodes)
        vmg_zone_value(s, area, VMG_PART_OLDER, 0, &first);
    unsigned count =
        has_nodes + (unsigned)vmg_list_length(s, &next->place, first, MAX_SEGMENTS, what);
    return count ? count : 1;
}

static void survey(vmg_session *s, zone *area) {
    segment_cursor cursor;
    /* Damage here misnumbers every address, so it is reported whoever asked. */
    unsigned quiet = s->found.quiet;
    unsigned probing = s->found.probing;
    s->found.quiet = s->found.probing = 0;
    vmg_word failed_reads = s->found.failed_reads;
    area->surveyed = true;
    if (read_newest(s, area, &cursor)) {
        area->count = cursor.segment.count = count_segments(s, area, cursor.segment.record);
        cursor.segment.number = area->count - 1;
        area->recent[0] = area->recent[1] = cursor;
        area->lowest = ~0ULL;
        do {
            area->lowest =
                cursor.segment.start < area->lowest ? cursor.segment.start : area->lowest;
            area->highest = cursor.segment.end > area->highest ? cursor.segment.end : area->highest;
        } while (vmg_older_segment(s, area, &cursor));
    }
    area->is_unreadable = s->found.failed_reads != failed_reads;
    if (area->is_unreadable && s->found.has_unreported_read)
        vmg_cannot_read(s, s->found.unreported_read, "the bounds of zone %s", area->item->name);
    s->found.quiet = quiet;
    s->found.probing = probing;
}

bool vmg_first_segment(vmg_session *s, zone *area, segment_cursor *cursor) {
    if (!area->surveyed)
        survey(s, area);
    return area->count && read_newest(s, area, cursor);
}

static bool holds(const vmg_segment *segment, vmg_word address) {
    return address >= segment->start && address < segment->end;
}

static const vmg_segment *remember(zone *area, segment_cursor cursor) {
    area->recent[1] = area->recent[0];
    area->recent[0] = cursor;
    return &area->recent[0].segment;
}

const vmg_segment *vmg_search_segments(vmg_session *s, zone *area, vmg_word address) {
    if (!area->surveyed)
        survey(s, area);
    if (!area->count || address < area->lowest || address > area->highest)
        return NULL;
    if (holds(&area->recent[1].segment, address))
        return remember(area, area->recent[1]);
    /* Walks go from newer to older, so the next segment is the likeliest. */
    segment_cursor cursor = area->recent[0];
    if (vmg_older_segment(s, area, &cursor) && holds(&cursor.segment, address))
        return remember(area, cursor);
    segment_cursor ends_there = {.segment = {.zone = NULL}};
    for (bool more = read_newest(s, area, &cursor); more;
         more = vmg_older_segment(s, area, &cursor)) {
        if (holds(&cursor.segment, address))
            return remember(area, cursor);
        if (cursor.segment.end == address)
            ends_there = cursor;
    }
    return ends_there.segment.zone ? remember(area, ends_there) : NULL;
}

bool vmg_segment_at(vmg_session *s, const char *name, vmg_word address, vmg_segment *segment) {
    clear(segment);
    for (zone *area = s->machine->zones; area < s->machine->zones + s->described->zone_count;
         area++) {
        const vmg_segment *found =
            !name || vmg_same(name, area->item->name) ? vmg_segment_in(s, area, address) : NULL;
        if (found)
            *segment = *found;
        if (found && holds(found, address))
            break;
    }
    return segment->zone != NULL;
}

bool vmg_newest_segment(vmg_session *s, const char *name, vmg_segment *segment) {
    int index = vmg_zone_index(s, name);
    segment_cursor cursor = {.node = 0};
    bool found = index >= 0 && vmg_first_segment(s, &s->machine->zones[index], &cursor);
    *segment = cursor.segment;
    return found;
}

/* Rounded down, so that the bytes left over are always positive. */
long long vmg_word_offset(const vmg_session *s, const vmg_segment *segment, vmg_word address) {
    long long bytes = (long long)(address - segment->origin);
    return (bytes - (long long)((vmg_word)bytes % s->word_size)) / (long long)s->word_size;
}

void vmg_print_in_segment(vmg_session *s, vmg_text *text, const vmg_segment *segment,
                          vmg_word address) {
    long long offset = vmg_word_offset(s, segment, address);
    unsigned spare = (unsigned)((address - segment->origin) % s->word_size);
    if (segment->count > 1)
        vmg_print(text, "%s segment %u, offset %lld", segment->zone, segment->number, offset);
    else
        vmg_print(text, "%s%s%lld", segment->zone, offset < 0 ? "" : "+", offset);
    if (spare)
        vmg_print(text, " and %u byte%s", spare, spare > 1 ? "s" : "");
    if (vmg_wants(s, VMG_RAW_ADDRESSES))
        vmg_print(text, " (0x%llx)", address);
}

void vmg_print_address(vmg_session *s, vmg_text *text, vmg_word address) {
    vmg_segment segment;
    vmg_symbol symbol;
    if (!address) {
        vmg_add(text, "null");
    } else if (vmg_segment_at(s, NULL, address, &segment)) {
        vmg_print_in_segment(s, text, &segment, address);
    } else if (vmg_symbol_at(s, address, &symbol)) {
        vmg_print(text, address == symbol.address ? "&%s" : "&%s+%llu", symbol.name,
                  address - symbol.address);
        if (vmg_wants(s, VMG_RAW_ADDRESSES))
            vmg_print(text, " (0x%llx)", address);
    } else {
        vmg_print(text, "0x%llx", address);
    }
}
