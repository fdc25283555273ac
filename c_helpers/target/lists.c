/* The one iterator over the target's linked lists.
 *
 * A scout runs ahead at twice the speed. In a loop it meets the iterator before any node has come
 * round again, and then the number of distinct nodes can be worked out. */
#include "target/session.h"

vmg_list vmg_list_from(vmg_reader *reader, vmg_word first, long long link_offset) {
    return (vmg_list){.limit = VMG_LIST_LIMIT,
                      .reader = reader,
                      .link_offset = link_offset,
                      .first = first,
                      .following = first,
                      .scout = first};
}

static vmg_word after(const vmg_list *list, vmg_reader *reader, vmg_word node) {
    if (!node || node == list->end)
        return 0;
    vmg_word link = list->follow ? list->follow(reader, list->context, node)
                                 : vmg_get_word(reader, node + (vmg_word)list->link_offset);
    return reader->failed ? 0 : link & ~list->flag_bits;
}

/* A running program may relink the list meanwhile, so both searches are bounded. */
static vmg_word count_distinct(const vmg_list *list, vmg_reader *probe) {
    vmg_word count = 0;
    vmg_word entry = list->first;
    for (vmg_word ahead = list->scout; entry != ahead && count < list->count; count++) {
        entry = after(list, probe, entry);
        ahead = after(list, probe, ahead);
    }
    vmg_word node = entry;
    do
        node = after(list, probe, node);
    while (++count < 2 * list->count && node != entry);
    return count;
}

static bool give_up(vmg_list *list, const char *complaint) {
    vmg_reader *reader = list->reader;
    reader->failed = true;
    reader->failed_at = list->following;
    if (reader->what && complaint)
        vmg_problem(reader->session, list->following, "%s %s", reader->what, complaint);
    else if (reader->what)
        vmg_problem(reader->session, list->following, "%s is longer than the limit of %llu",
                    reader->what, list->limit);
    return false;
}

bool vmg_list_next(vmg_list *list) {
    vmg_reader *reader = list->reader;
    if (!list->following || list->following == list->end || reader->failed ||
        vmg_halted(reader->session))
        return false;
    if (list->distinct && list->count >= list->distinct)
        return give_up(list, "loops");
    if (list->count >= list->limit)
        return give_up(list, NULL);
    list->node = list->following;
    list->following = after(list, reader, list->node);
    if (reader->failed)
        return false;
    list->count++;
    if (list->scout && !list->distinct) {
        /* The iterator reports an unreadable link when it gets there, if it does. */
        vmg_reader probe = vmg_probing(reader->session);
        list->scout = after(list, &probe, after(list, &probe, list->scout));
        if (list->scout && list->scout == list->following && list->scout != list->end)
            list->distinct = count_distinct(list, &probe);
    }
    return true;
}
