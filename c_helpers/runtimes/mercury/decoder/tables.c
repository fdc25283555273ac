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

static bool is_label_table(vmg_session *s, vmg_word address) {
    vmg_word size = 0;
    if (!vmg_read_unsigned(s, address, 4, &size) || size != BUCKETS)
        return false;
    for (unsigned i = TABLE_FIRST_CALLBACK; i < TABLE_WORDS; i++)
        if (!vmg_is_code(s, mercury_element(s, address, i)))
            return false;
    return true;
}

/* After strip, the table is known by its looks. A false match would do no harm, since a row counts
 * only if it holds the address that was asked for. */
static vmg_word search_for_table(vmg_session *s) {
    vmg_word middle = vmg_constant(s, MERCURY_RUNTIME_DATA);
    for (vmg_word distance = 0; distance < SEARCH_RADIUS; distance += vmg_word_size(s)) {
        if (is_label_table(s, middle + distance))
            return middle + distance;
        if (is_label_table(s, middle - distance))
            return middle - distance;
    }
    return 0;
}

static void find_entry_array(vmg_session *s, mercury_state *state) {
    vmg_word array = 0;
    vmg_word count = 0;
    if (vmg_symbol_named(s, "entry_array", &array) &&
        vmg_symbol_named(s, "entry_array_next", &count) && vmg_read_unsigned(s, count, 4, &count) &&
        count <= MOST_ENTRIES) {
        state->entries = mercury_pointer_at(s, array);
        state->entry_count = state->entries ? count : 0;
    }
}

static const mercury_state *tables(vmg_session *s) {
    mercury_state *state = mercury_state_of(s);
    if (state->tables_sought)
        return state;
    state->tables_sought = true;
    vmg_word table = 0;
    if (!vmg_symbol_named(s, "internal_addr_table", &table) || !is_label_table(s, table))
        table = search_for_table(s);
    state->label_buckets = mercury_element(s, table, TABLE_BUCKETS);
    if (state->label_buckets)
        find_entry_array(s, state);
    return state;
}

static mercury_row read_row(vmg_session *s, vmg_word record, bool is_entry) {
    vmg_word layout = mercury_element(s, record, ROW_LAYOUT);
    return (mercury_row){
        .address = mercury_element(s, record, ROW_ADDRESS),
        .name = mercury_element(s, record, ROW_NAME),
        .layout = is_entry ? 0 : layout,
        .procedure_layout = is_entry ? layout : mercury_element(s, layout, 0),
        .is_entry = is_entry,
    };
}

static mercury_list bucket(vmg_session *s, vmg_word index) {
    return mercury_list_at(mercury_element(s, tables(s)->label_buckets, index));
}

bool mercury_table_row(vmg_session *s, vmg_word address, mercury_row *row) {
    mercury_list list = bucket(s, (address >> HASH_SHIFT) % BUCKETS);
    vmg_word record = 0;
    while (mercury_list_next(s, &list, &record)) {
        if (mercury_element(s, record, ROW_ADDRESS) == address) {
            *row = read_row(s, record, false);
            return true;
        }
    }
    /* The array is sorted only once the runtime has searched it. */
    const mercury_state *state = tables(s);
    for (vmg_word i = 0; i < state->entry_count; i++) {
        record = state->entries + mercury_words(s, i * ROW_WORDS);
        if (mercury_element(s, record, ROW_ADDRESS) == address) {
            *row = read_row(s, record, true);
            return true;
        }
    }
    return false;
}

void mercury_visit_rows(vmg_session *s, bool (*visit)(vmg_session *, const mercury_row *)) {
    for (vmg_word i = 0; i < BUCKETS && tables(s)->label_buckets; i++) {
        mercury_list list = bucket(s, i);
        vmg_word record = 0;
        while (mercury_list_next(s, &list, &record)) {
            mercury_row row = read_row(s, record, false);
            /* A row in the wrong bucket means that the table is damaged. */
            if ((row.address >> HASH_SHIFT) % BUCKETS != i || !visit(s, &row))
                return;
        }
    }
}
