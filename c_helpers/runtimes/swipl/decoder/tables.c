/* The runtime's growing arrays and hash tables. */
#include "data.h"

enum { MOST_ENTRIES = 1 << 24, ENTRY_SIZE = 2 * SW_WORD };

/* Each block's pointer is biased, so that the whole index applies to it. */
vmg_word sw_row(vmg_reader *r, sw_constant blocks, vmg_word index, unsigned size) {
    vmg_word first = sw_number(r->session, SW_GLOBAL_DATA) + sw_number(r->session, blocks);
    return vmg_get_word(r, first + (63U - __builtin_clzll(index | 1)) * SW_WORD) + index * size;
}

sw_table sw_table_at(vmg_reader *r, vmg_word address) {
    if (!address)
        return (sw_table){0};
    vmg_word store = vmg_get_word(r, address + SW_TABLE_STORE);
    vmg_word length = vmg_get_unsigned(r, store, 4);
    vmg_word entries = vmg_get_word(r, store + SW_STORE_ENTRIES);
    if (length > MOST_ENTRIES) {
        vmg_problem(r->session, address, "a hash table claims %llu entries; the limit is %d",
                    length, MOST_ENTRIES);
        length = 0;
    }
    return (sw_table){.next = entries, .end = entries + length * ENTRY_SIZE};
}

/* The values -1 and -2 mark an entry that was deleted or moved. */
bool sw_next_entry(vmg_reader *r, sw_table *table) {
    while (table->next < table->end) {
        vmg_word entry[2];
        if (!vmg_get_words(r, table->next, entry, 2))
            return false;
        table->next += ENTRY_SIZE;
        table->key = entry[0];
        table->value = entry[1];
        if (table->key && table->value + 2 > 2)
            return true;
    }
    return false;
}

vmg_word sw_look_up(vmg_reader *r, vmg_word table, vmg_word key) {
    for (sw_table each = sw_table_at(r, table); sw_next_entry(r, &each);)
        if (each.key == key)
            return each.value;
    return 0;
}
