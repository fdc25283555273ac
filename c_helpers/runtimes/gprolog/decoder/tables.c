/* The runtime's hash tables, and the predicates in one of them. */
#include "database.h"

/* A table is its bucket count, then buckets of nodes: a link, and an element that starts with its
 * key. */
enum { BUCKETS = 24, MOST_PREDICATES = 1 << 24 };

/* Returns how many buckets it has: none before the runtime has made it. */
static vmg_word open_table(vmg_reader *reader, unsigned which, vmg_word *buckets) {
    vmg_word table = vmg_get_word(reader, vmg_constant(reader->session, which));
    *buckets = table + BUCKETS;
    return table ? vmg_get_unsigned(reader, table, 4) : 0;
}

static vmg_list bucket_at(vmg_reader *reader, vmg_word buckets, vmg_word index) {
    return vmg_list_from(reader, vmg_get_word(reader, buckets + index * GP_WORD), 0);
}

bool gp_find_element(vmg_reader *reader, unsigned table, vmg_word key, vmg_word *element) {
    vmg_word buckets, count = open_table(reader, table, &buckets);
    if (!count)
        return false;
    for (vmg_list nodes = bucket_at(reader, buckets, key % count); vmg_list_next(&nodes);) {
        *element = nodes.node + GP_WORD;
        if (vmg_get_word(reader, *element) == key)
            return !reader->failed;
    }
    return false;
}

void gp_each_predicate(vmg_session *s, gp_visitor *visit, void *context) {
    vmg_reader table = vmg_reading(s, "the table of predicates");
    vmg_word buckets, count = open_table(&table, GP_PREDICATE_TABLE, &buckets), visited = 0;
    gp_predicate predicate;
    for (vmg_word i = 0; i < count && !table.failed; i++) {
        vmg_list nodes = bucket_at(&table, buckets, i);
        for (nodes.limit = MOST_PREDICATES - visited; vmg_list_next(&nodes); visited++)
            if (gp_read_predicate(s, nodes.node + GP_WORD, &predicate) &&
                !visit(s, &predicate, context))
                return;
    }
}

bool gp_read_predicate(vmg_session *s, vmg_word element, gp_predicate *predicate) {
    unsigned char row[40];
    vmg_reader reader = vmg_reading(s, "a predicate");
    if (!vmg_get_bytes(&reader, element, row, sizeof row))
        return false;
    *predicate = (gp_predicate){
        .element = element,
        .functor = gp_u64(row),
        .file = gp_u32(row + 8),
        .line = gp_u32(row + 12),
        .properties = gp_u32(row + 16),
        .code = gp_u64(row + 24),
        .clauses = gp_u64(row + 32),
    };
    return gp_arity_of(predicate->functor) < GP_X_REGISTERS;
}

bool gp_find_predicate(vmg_session *s, vmg_word functor, gp_predicate *predicate) {
    vmg_word element;
    vmg_reader table = vmg_reading(s, "the table of predicates");
    return gp_find_element(&table, GP_PREDICATE_TABLE, functor, &element) &&
           gp_read_predicate(s, element, predicate);
}

static bool index_native(vmg_session *s, const gp_predicate *predicate, void *search) {
    gp_offer_row(s, search, (gp_indexed){predicate->code, predicate->element, 0});
    return true;
}

bool gp_predicate_before(vmg_session *s, vmg_word address, gp_predicate *predicate,
                         vmg_word *next) {
    gp_search search;
    if (!gp_search_index(&gp_state_of(s)->native_index, address, &search))
        gp_each_predicate(s, index_native, &search);
    *next = search.after;
    return search.before.code && gp_read_predicate(s, search.before.element, predicate);
}
