/* The runtime's hash tables, the predicates in one of them, and their clauses. */
#include "database.h"

/* A table is a header, then buckets of nodes: a link, and an element that starts with its key. */
enum { ELEMENT_SIZE = 4, ELEMENT_COUNT = 8, BUCKETS = 24 };
enum { LARGEST_ELEMENT = 40, MOST_PREDICATES = 1 << 24 };
enum { EXTEND_LENGTH = 0x50, LEVELS_IN_EXTEND = 8 };

static bool is_extending(vmg_session *s) {
    vmg_word extend = vmg_constant(s, GP_EXTEND_TABLE);
    vmg_native_frame frame;
    for (unsigned i = 0; extend && i < LEVELS_IN_EXTEND && vmg_native_frame_at(s, i, &frame); i++)
        if (frame.pc - extend < EXTEND_LENGTH)
            return true;
    return false;
}

/* Returns how many buckets it has: none before it is made, or while it grows. To grow a full table,
 * the runtime moves its nodes to a new one and frees it, and only then changes the variable. */
static vmg_word open_table(vmg_reader *reader, unsigned which, vmg_word *buckets) {
    vmg_session *s = reader->session;
    vmg_word table = vmg_get_word(reader, vmg_constant(s, which));
    if (!table)
        return 0;
    vmg_reader probe = vmg_probing(s); /* a freed table may be unmapped */
    unsigned char header[BUCKETS];
    vmg_get_bytes(&probe, table, header, sizeof header);
    vmg_word count = gp_u32(header);
    bool is_table = count && gp_u32(header + ELEMENT_SIZE) - 1 < LARGEST_ELEMENT;
    *buckets = table + BUCKETS;
    if (is_table && gp_u32(header + ELEMENT_COUNT) < count)
        return count;
    if (is_extending(s))
        return vmg_note(s, "GNU Prolog is enlarging %s, which cannot be read meanwhile",
                        reader->what);
    if (is_table)
        return count;
    if (vmg_get_bytes(reader, table, header, sizeof header))
        vmg_problem(s, table, "%s is damaged", reader->what);
    return 0;
}

bool gp_has_predicates(vmg_session *s) {
    vmg_reader table = vmg_reading(s, "the table of predicates");
    vmg_word buckets;
    return open_table(&table, GP_PREDICATE_TABLE, &buckets) != 0;
}

static vmg_list bucket_at(vmg_reader *reader, vmg_word buckets, vmg_word index) {
    return vmg_list_from(reader, vmg_get_word(reader, buckets + index * GP_WORD), 0);
}

bool gp_find_element(vmg_reader *reader, unsigned table, vmg_word key, vmg_word *element) {
    vmg_word buckets = 0, count = open_table(reader, table, &buckets);
    if (!count)
        return false;
    for (vmg_list nodes = bucket_at(reader, buckets, key % count); vmg_list_next(&nodes);) {
        *element = nodes.node + GP_WORD;
        if (vmg_get_word(reader, *element) == key)
            return !reader->failed;
    }
    return false;
}

void gp_each_element(vmg_reader *reader, unsigned table,
                     bool (*visit)(vmg_session *s, vmg_word element, void *context),
                     void *context) {
    vmg_word buckets = 0, count = open_table(reader, table, &buckets), visited = 0;
    for (vmg_word i = 0; i < count && !reader->failed; i++) {
        vmg_list nodes = bucket_at(reader, buckets, i);
        for (nodes.limit = MOST_PREDICATES - visited; vmg_list_next(&nodes); visited++)
            if (!visit(reader->session, nodes.node + GP_WORD, context))
                return;
    }
}

typedef struct predicate_tour {
    gp_visitor *visit;
    void *context;
} predicate_tour;

static bool visit_predicate(vmg_session *s, vmg_word element, void *context) {
    const predicate_tour *tour = context;
    gp_predicate predicate;
    return !gp_read_predicate(s, element, &predicate) || tour->visit(s, &predicate, tour->context);
}

void gp_each_predicate(vmg_session *s, gp_visitor *visit, void *context) {
    vmg_reader table = vmg_reading(s, "the table of predicates");
    gp_each_element(&table, GP_PREDICATE_TABLE, visit_predicate, &(predicate_tour){visit, context});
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
    gp_state_of(s)->has_multifile |= (predicate->properties & GP_IS_MULTIFILE) != 0;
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

bool gp_predicate_labelled(vmg_session *s, vmg_word address, gp_predicate *predicate) {
    vmg_reader probe = vmg_probing(s); /* any word may be asked about */
    vmg_word functor = vmg_get_word(&probe, address);
    return !probe.failed && gp_atom_of(functor) < gp_state_of(s)->atom_limit &&
           gp_find_predicate(s, functor, predicate) && predicate->element == address &&
           gp_is_interpreted(predicate);
}

gp_clauses gp_clauses_of(vmg_reader *reader, const gp_predicate *predicate) {
    vmg_word ends[2] = {0};
    if (predicate->clauses)
        vmg_get_words(reader, predicate->clauses, ends, 2);
    return (gp_clauses){reader, vmg_list_from(reader, ends[0], 0), .last = ends[1]};
}

bool gp_next_clause(gp_clauses *clauses) {
    if (clauses->nodes.node == clauses->last || !vmg_list_next(&clauses->nodes))
        return false;
    vmg_word clause = clauses->nodes.node;
    bool is_erased = vmg_get_word(clauses->reader, clause + GP_CLAUSE_ERASED_AT) != ~0ULL;
    clauses->number = is_erased ? 0 : ++clauses->count;
    clauses->code = vmg_get_word(clauses->reader, clause + GP_CLAUSE_BYTECODE);
    return !clauses->reader->failed;
}
