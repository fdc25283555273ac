/* The runtime's hash tables, and the predicates in one of them. */
#include "decoder.h"

/* A table is its bucket count, then buckets of nodes: a link, and an element that starts with its
 * key. The runtime keeps chains short, so a long one is a loop. */
enum { BUCKETS = 24, MOST_BUCKETS = 1 << 24, LONGEST_CHAIN = 4096, MOST_ELEMENTS = 1 << 22 };

static bool open_table(vmg_session *s, unsigned which, vmg_word *buckets, vmg_word *count) {
    vmg_word table;
    if (!vmg_read_word(s, vmg_constant(s, which), &table) || !table ||
        !vmg_read_unsigned(s, table, 4, count))
        return false;
    *buckets = table + BUCKETS;
    return *count > 0 && *count <= MOST_BUCKETS;
}

bool gp_find_element(vmg_session *s, unsigned table, vmg_word key, vmg_word *element) {
    vmg_word buckets, count, found;
    if (!open_table(s, table, &buckets, &count))
        return false;
    vmg_word node = buckets + key % count * GP_WORD;
    for (int i = 0; i < LONGEST_CHAIN && vmg_read_word(s, node, &node) && node; i++) {
        *element = node + GP_WORD;
        if (vmg_read_word(s, *element, &found) && found == key)
            return true;
    }
    return false;
}

void gp_each_predicate(vmg_session *s, gp_visitor *visit, void *context) {
    vmg_word buckets, count, visited = 0;
    if (!open_table(s, GP_PREDICATE_TABLE, &buckets, &count))
        return;
    for (vmg_word bucket = 0; bucket < count && visited < MOST_ELEMENTS; bucket++) {
        vmg_word node;
        if (!vmg_read_word(s, buckets + bucket * GP_WORD, &node))
            return;
        for (int i = 0; node && i < LONGEST_CHAIN; i++, visited++) {
            if (!visit(s, node + GP_WORD, context))
                return;
            if (!vmg_read_word(s, node, &node))
                break;
        }
    }
}

bool gp_read_predicate(vmg_session *s, vmg_word element, gp_predicate *predicate) {
    unsigned char row[40];
    if (!vmg_read(s, element, row, sizeof row))
        return false;
    *predicate = (gp_predicate){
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
    return gp_find_element(s, GP_PREDICATE_TABLE, functor, &element) &&
           gp_read_predicate(s, element, predicate);
}

typedef struct neighbours {
    vmg_word address;
    gp_indexed before;
    vmg_word after;
} neighbours;

static void consider(neighbours *found, gp_indexed row) {
    if (row.code <= found->address && row.code > found->before.code)
        found->before = row;
    if (row.code > found->address && row.code < found->after)
        found->after = row.code;
}

static bool visit_native(vmg_session *s, vmg_word element, void *context) {
    gp_predicate predicate;
    if (gp_read_predicate(s, element, &predicate) && predicate.code) {
        gp_indexed row = {predicate.code, element, 0};
        gp_add_to_index(s, &gp_state_of(s)->native_index, row);
        consider(context, row);
    }
    return true;
}

bool gp_predicate_before(vmg_session *s, vmg_word address, gp_predicate *predicate,
                         vmg_word *next) {
    gp_index *index = &gp_state_of(s)->native_index;
    neighbours found = {.address = address, .after = ~0ULL};
    if (index->is_built && index->rows) {
        for (size_t i = 0; i < index->count; i++)
            consider(&found, index->rows[i]);
    } else {
        gp_each_predicate(s, visit_native, &found);
        index->is_built = true;
    }
    *next = found.after;
    return found.before.code && gp_read_predicate(s, found.before.element, predicate);
}
