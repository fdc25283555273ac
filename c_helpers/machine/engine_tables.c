/* The engines and contexts that a descriptor's tables list. */
#include "machine/machine.h"

void vmg_set_origins(vmg_session *s, const vmg_engine *engine) {
    s->described->origins.engine = engine->address;
    s->described->origins.context = engine->context_copy ? engine->context_copy : engine->context;
}

static void name_row(vmg_session *s, const table_cursor *cursor, vmg_engine *engine) {
    vmg_text name = VMG_TEXT(engine->name);
    vmg_part_string(s, cursor->table, VMG_PART_NAME, cursor->row, &name);
}

/* Both VMG_FIELD and VMG_ENGINE_FIELD may refer to an engine's row. */
static void read_engine(vmg_session *s, const table_cursor *cursor, vmg_engine *engine) {
    origins selected = s->described->origins;
    vmg_word failed_reads = s->found.failed_reads;
    *engine = (vmg_engine){.address = cursor->row};
    vmg_set_origins(s, engine);
    vmg_part_value(s, cursor->table, VMG_PART_RUNNING, cursor->row, &engine->context);
    if (engine->context)
        vmg_part_value(s, cursor->table, VMG_PART_RUNNING_COPY, cursor->row, &engine->context_copy);
    vmg_set_origins(s, engine);
    vmg_part_value(s, cursor->table, VMG_PART_THREAD_STACK, cursor->row, &engine->thread_stack);
    vmg_part_value(s, cursor->table, VMG_PART_THREAD_ID, cursor->row, &engine->thread_id);
    vmg_part_value(s, cursor->table, VMG_PART_THREAD_HANDLE, cursor->row, &engine->thread_handle);
    name_row(s, cursor, engine);
    bool is_idle = vmg_part(cursor->table, VMG_PART_RUNNING) && !engine->context;
    COPY(engine->state, s->found.failed_reads != failed_reads ? "unreadable"
                        : is_idle                             ? "idle"
                                                              : "running");
    s->described->origins = selected;
}

static bool try_as_engine(vmg_session *s, const item *table, vmg_word address, vmg_word thread_id) {
    found_engines *found = &s->machine->now.found;
    for (struct found_engine *known = found->engines; known < found->engines + found->count;
         known++) {
        if (known->address == address) {
            known->thread_id = known->thread_id == thread_id ? thread_id : 0;
            return true;
        }
    }
    /* The description holds the very numbers that a state is known by. */
    const record *own = s->described->record;
    if (address < VMG_PAGE_SIZE || address % s->word_size ||
        address - own->payload < own->count * sizeof(vmg_item))
        return true;
    vmg_word selected = s->described->origins.engine;
    s->described->origins.engine = address;
    s->found.probing++;
    bool passes = vmg_is_used(s, table, &(place_scope){.record = address, .owner = address});
    s->found.probing--;
    s->described->origins.engine = selected;
    if (passes && found->count == MAX_FOUND_ENGINES)
        return vmg_problem(s, address, "more than the limit of %d engines were found",
                           MAX_FOUND_ENGINES);
    if (passes)
        found->engines[found->count++] = (struct found_engine){address, thread_id};
    return true;
}

static bool see_engine(vmg_session *s, const vmg_sighting *seen, void *cursor) {
    const item *table = ((table_cursor *)cursor)->table;
    return try_as_engine(s, table, seen->word, seen->thread_id) &&
           try_as_engine(s, table, seen->at, seen->thread_id);
}

static bool next_found_engine(vmg_session *s, table_cursor *cursor, vmg_engine *engine) {
    found_engines *found = &s->machine->now.found;
    if (!found->was_searched && !cursor->table->broken) {
        found->was_searched = true;
        vmg_search_memory(s, VMG_IN_THREADS, see_engine, cursor);
        if (!found->count)
            vmg_search_memory(s, VMG_IN_DATA, see_engine, cursor);
        if (!found->count)
            vmg_note(s, "no state was found in the threads or the program's data: there is none, "
                        "or it is unreadable");
    }
    if (cursor->index >= found->count)
        return false;
    const struct found_engine *next = &found->engines[cursor->index++];
    cursor->row = next->address;
    read_engine(s, cursor, engine);
    if (!engine->thread_id && !engine->thread_handle && !engine->thread_stack)
        engine->thread_id = next->thread_id;
    return true;
}

static bool next_engine(vmg_session *s, table_cursor *cursor, vmg_engine *engine) {
    for (; cursor->table; *cursor = (table_cursor){.table = vmg_next_item(cursor->table)}) {
        if (vmg_part(cursor->table, VMG_PART_SEARCHED)) {
            if (next_found_engine(s, cursor, engine))
                return true;
        } else if (vmg_next_row(s, cursor)) {
            read_engine(s, cursor, engine);
            return true;
        }
    }
    return false;
}

static bool is_running(vmg_session *s, vmg_word context) {
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_ENGINES]};
    vmg_engine engine;
    while (next_engine(s, &cursor, &engine))
        if (engine.context == context)
            return true;
    return false;
}

typedef bool engine_taker(vmg_session *s, const vmg_engine *engine);

/* With an `owner`, the table hangs on that engine, which its contexts' places then refer to. */
static bool offer_contexts(vmg_session *s, const item *table, const vmg_engine *owner,
                           engine_taker *offer) {
    origins selected = s->described->origins;
    bool wants_more = true;
    if (owner)
        vmg_set_origins(s, owner);
    for (table_cursor cursor = {.table = table}; wants_more && vmg_next_row(s, &cursor);) {
        vmg_engine engine = {
            .address = owner ? owner->address : 0, .context = cursor.row, .is_suspended = true};
        name_row(s, &cursor, &engine);
        COPY(engine.state, table->name);
        wants_more = is_running(s, cursor.row) || offer(s, &engine);
    }
    s->described->origins = selected;
    return wants_more;
}

static bool offer_table(vmg_session *s, const item *table, engine_taker *offer) {
    table_cursor engines = {.table = s->described->first[VMG_ITEM_ENGINES]};
    vmg_engine owner;
    if (!engines.table || table->place.origin == VMG_ORIGIN_ABSOLUTE)
        return offer_contexts(s, table, NULL, offer);
    while (next_engine(s, &engines, &owner))
        if (!offer_contexts(s, table, &owner, offer))
            return false;
    return true;
}

bool vmg_offer_described_engines(vmg_session *s, bool with_contexts, engine_taker *offer) {
    table_cursor cursor = {.table = s->described->first[VMG_ITEM_ENGINES]};
    vmg_engine engine = {.state = "running"};
    if (!cursor.table && !s->machine->decoder.engines && !offer(s, &engine))
        return false;
    while (next_engine(s, &cursor, &engine))
        if (!offer(s, &engine))
            return false;
    /* A decoder's engines are numbered after these, so then they must be counted. */
    for (const item *table = s->described->first[VMG_ITEM_CONTEXTS];
         table && (with_contexts || s->machine->decoder.engines); table = vmg_next_item(table))
        if (!offer_table(s, table, offer))
            return false;
    return true;
}
