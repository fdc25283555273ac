/* The runtime's label tables. They are private to mercury_label.c, and stay empty until something
 * in the process needs them. */
#include "mercury.h"

enum {
    BUCKETS = 1 << 16,
    HASH_SHIFT = 3,
    MOST_ENTRIES = 1 << 20,
    SEARCH_RADIUS = 1 << 16 /* in bytes; more than all of the runtime's initialised data */
};
enum { TABLE_BUCKETS = 1, TABLE_FIRST_CALLBACK, TABLE_WORDS = 5 };
enum { ROW_ADDRESS, ROW_LAYOUT, ROW_NAME, ROW_WORDS };

static vmg_reader table_reader(vmg_session *s) {
    return vmg_reading(s, "Mercury's table of labels");
}

static bool is_label_table(vmg_reader *reader, vmg_word address) {
    if (vmg_get_unsigned(reader, address, 4) != BUCKETS)
        return false;
    for (unsigned i = TABLE_FIRST_CALLBACK; i < TABLE_WORDS; i++)
        if (!vmg_is_code(reader->session, mercury_element(reader, address, i)))
            return false;
    return true;
}

/* After strip, the table is known by its looks. A false match would do no harm, since a row counts
 * only if it holds the address that was asked for. Where the bounds of the runtime's data are not
 * known, the first word that cannot be read is taken for each. */
static vmg_word search_for_table(vmg_session *s) {
    vmg_word middle = vmg_constant(s, MERCURY_RUNTIME_DATA);
    vmg_word start = vmg_constant(s, MERCURY_DATA_START);
    vmg_word end = vmg_constant(s, MERCURY_DATA_END);
    if (!(start <= middle && middle < end) && !vmg_section(s, ".data", middle, &start, &end))
        start = 0;
    bool is_bounded = start && start <= middle && middle < end;
    vmg_word above = is_bounded ? end - middle : SEARCH_RADIUS;
    vmg_word below = is_bounded ? middle - start : SEARCH_RADIUS;
    vmg_reader up = is_bounded ? table_reader(s) : vmg_probing(s);
    vmg_reader down = up;
    for (vmg_word distance = 0; distance < SEARCH_RADIUS; distance += vmg_word_size(s)) {
        if (distance + mercury_words(s, TABLE_WORDS) <= above &&
            is_label_table(&up, middle + distance))
            return middle + distance;
        if (distance <= below && is_label_table(&down, middle - distance))
            return middle - distance;
    }
    return 0;
}

static void find_entry_array(vmg_reader *reader, mercury_state *state) {
    vmg_word array = 0;
    vmg_word next = 0;
    if (!vmg_symbol_named(reader->session, "entry_array", &array) ||
        !vmg_symbol_named(reader->session, "entry_array_next", &next))
        return;
    state->entries = vmg_get_word(reader, array);
    vmg_word count = state->entries ? vmg_get_unsigned(reader, next, 4) : 0;
    state->entry_count = mercury_within(reader, next, count, MOST_ENTRIES, "entry labels");
}

static const mercury_state *tables(vmg_reader *reader) {
    vmg_session *s = reader->session;
    mercury_state *state = mercury_state_of(s);
    if (state->tables_sought)
        return state;
    vmg_word table = 0;
    if (!vmg_symbol_named(s, "internal_addr_table", &table) || !is_label_table(reader, table))
        table = search_for_table(s);
    state->label_buckets = mercury_element(reader, table, TABLE_BUCKETS);
    if (state->label_buckets)
        find_entry_array(reader, state);
    state->tables_sought = true;
    return state;
}

static bool read_row(vmg_reader *reader, vmg_word record, bool is_entry, mercury_row *row) {
    vmg_word layout = mercury_element(reader, record, ROW_LAYOUT);
    mercury_row found = {.layout = is_entry ? 0 : layout, .is_entry = is_entry};
    found.address = mercury_element(reader, record, ROW_ADDRESS);
    found.name = mercury_element(reader, record, ROW_NAME);
    found.procedure_layout = is_entry ? layout : mercury_element(reader, layout, 0);
    if (!reader->failed)
        *row = found;
    return !reader->failed;
}

static vmg_word hash(vmg_word address) {
    return (address >> HASH_SHIFT) % BUCKETS;
}

static vmg_list bucket(vmg_reader *reader, vmg_word index) {
    return mercury_ring(reader, mercury_element(reader, tables(reader)->label_buckets, index));
}

bool mercury_table_row(vmg_session *s, vmg_word address, mercury_row *row) {
    vmg_reader reader = table_reader(s);
    for (vmg_list rows = bucket(&reader, hash(address)); vmg_list_next(&rows);) {
        vmg_word record = vmg_get_word(&reader, rows.node);
        if (mercury_element(&reader, record, ROW_ADDRESS) == address)
            return read_row(&reader, record, false, row);
    }
    /* The array is sorted only once the runtime has searched it. */
    const mercury_state *state = tables(&reader);
    for (vmg_word i = 0; i < state->entry_count && !reader.failed; i++) {
        vmg_word record = state->entries + mercury_words(s, i * ROW_WORDS);
        if (mercury_element(&reader, record, ROW_ADDRESS) == address)
            return read_row(&reader, record, true, row);
    }
    return false;
}

void mercury_visit_rows(vmg_session *s, bool (*visit)(vmg_session *, const mercury_row *)) {
    vmg_reader reader = table_reader(s);
    for (vmg_word i = 0; i < BUCKETS && tables(&reader)->label_buckets; i++) {
        for (vmg_list rows = bucket(&reader, i); vmg_list_next(&rows);) {
            mercury_row row;
            if (!read_row(&reader, vmg_get_word(&reader, rows.node), false, &row))
                return;
            if (hash(row.address) != i) {
                vmg_problem(s, rows.node, "a label is in the wrong bucket of Mercury's table");
                return;
            }
            if (!visit(s, &row))
                return;
        }
    }
}
