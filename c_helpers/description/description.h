/* The records that a target publishes, and a runtime's descriptor: decoded from the target's word
 * size and byte order, cross-linked and validated. */
#ifndef VMG_DESCRIPTION_H
#define VMG_DESCRIPTION_H

#include "target/session.h"

enum {
    MAX_RECORDS = 256,
    MAX_ITEMS = 512,
    MAX_CONSTANTS = 512,
    MAX_ZONES = 16,
    MAX_REGISTERS = 48,
    MAX_STACKS = 8,
    MAX_LAYOUTS = 48,
    MAX_NAMED_STEPS = 64,
    MAX_OPERATIONS = 256, /* for one place, with those of the steps that it uses */
    MAX_SLOTS = 1 << 20,  /* in one frame */
    MAX_ROWS = 1 << 24,   /* in one table */
    MAX_SEGMENTS = 1 << 20
};

typedef struct record {
    vmg_word address;
    vmg_word payload;
    vmg_word count;
    unsigned kind;
    unsigned version;
    unsigned word_size;
    bool big_endian;
    bool relocated;
    bool is_profile;
    char name[32];
} record;

typedef struct registry {
    unsigned count;
    record records[MAX_RECORDS];
} registry;

typedef struct place {
    vmg_word base;
    int32_t offset;
    uint8_t origin;
    uint8_t steps;
    uint8_t size;
    uint8_t scale;
    uint8_t first_scale; /* of a computed place, whose `scale` is 1 */
    uint16_t operation_count;
    const struct item *operations;
} place;

/* A step of a place; and the origin of one that is broken. */
enum { PLACE_IS_COMPUTED = 4, VMG_ORIGIN_UNKNOWN = VMG_ORIGIN_NAMED - 1 };

/* What a place may refer to, besides the engine and the context. */
typedef struct place_scope {
    vmg_word record;
    vmg_word owner; /* of the record, if that is a row; else the record */
    vmg_word index;
    vmg_word word;
    vmg_word constant;
    unsigned word_size;
} place_scope;

typedef struct item {
    uint8_t kind; /* 0 ends the array */
    uint8_t type;
    uint8_t role;
    uint8_t flags;
    bool broken;
    int8_t zone; /* the zone that `refers` names, or -1 */
    char name[38];
    const char *refers;
    place place;
} item;

typedef struct layout {
    const item *item;
    const item *end; /* of its slots and parts */
    const item *by_role[VMG_ROLES_];
    const item *row; /* its VMG_SLOTS */
    const item *when;
    const item *marker; /* the slot that a VMG_WHEN_SLOT names */
    unsigned fixed_slots;
    unsigned pointer; /* which of a cursor's */
    bool is_transition;
    bool names_itself;
    bool has_objects; /* it uses vmglass_objects.h, so its frames' data is the walker's */
    bool runs_bytecode;
    const item *window;
    struct {
        const item *slot;
        int register_index;
    } restores[VMG_CURSOR_POINTERS + 2];
    unsigned restore_count;
} layout;

typedef struct stack {
    const item *item;
    const item *stop;
    const item *fragments;
    bool is_array;
    bool broken;
    unsigned first_layout;
    unsigned layout_count;
    unsigned pointer_count;
    int registers[VMG_CURSOR_POINTERS];
} stack;

/* What places are relative to, which the machine layer sets. */
typedef struct origins {
    vmg_word engine;
    vmg_word context;
    bool (*machine_level)(vmg_session *s, unsigned *level); /* found only when first needed */
} origins;

typedef struct descriptor {
    const record *record;
    origins origins;
    unsigned item_count;
    unsigned constant_count;
    unsigned zone_count;
    unsigned register_count;
    unsigned stack_count;
    unsigned layout_count;
    int pc_register;
    bool bad_tags;
    const item *first[VMG_ITEM_KINDS_];
    const item *steps[MAX_NAMED_STEPS];
    const item *zones[MAX_ZONES];
    const item *registers[MAX_REGISTERS];
    stack stacks[MAX_STACKS];
    layout layouts[MAX_LAYOUTS];
    /* Not cleared between queries. */
    item items[MAX_ITEMS + 1];
    vmg_word constants[MAX_CONSTANTS];
} descriptor;

/* registry.c */
void vmg_find_records(vmg_session *s, registry *into);
const record *vmg_record_of(const vmg_session *s, unsigned kind, const char *name, unsigned index);
/* What the host says of the profile that a runtime's record came from. */
typedef struct profile_account {
    char title[320];
    char identified[200];
    char fault[600]; /* empty if it fits the program */
} profile_account;
bool vmg_read_profile_account(vmg_session *s, const record *entry, profile_account *account);
/* Adopts the record's word size and byte order, or refuses one that cannot be read. */
bool vmg_open_record(vmg_session *s, const record *entry);

/* descriptor.c */
bool vmg_load_descriptor(vmg_session *s, const record *entry);

/* items.c */
const item *vmg_part(const item *owner, unsigned part);
/* Its own, or that of a zone that it is like. */
const item *vmg_zone_part(const vmg_session *s, const item *area, unsigned part);
/* The next item of the same kind, or null. */
const item *vmg_next_item(const item *previous);
const item *vmg_item_named(const vmg_session *s, unsigned kind, const char *name);
/* Whether it belongs to the frame, record or kind of object above it. */
static inline bool vmg_is_member(const item *each) {
    return each->kind == VMG_ITEM_PART || each->kind == VMG_ITEM_SLOT ||
           each->kind == VMG_ITEM_SLOTS || each->kind == VMG_ITEM_ROWS;
}
/* The next sound member of this kind and role after `owner`, which may itself be a member. */
const item *vmg_member_of(const item *owner, unsigned kind, unsigned role);
/* The tag that directly follows an item and its operations, or null. */
const item *vmg_tag_after(const item *each);
static inline vmg_word vmg_wide_number(const item *each) {
    return (vmg_word)(uint32_t)each->place.offset << 32 | (uint32_t)each->place.base;
}
static inline bool vmg_is_position(const item *typed) {
    return typed->type >= VMG_TYPE_THIS_ADDRESS && typed->type <= VMG_TYPE_NEXT_OFFSET;
}
bool vmg_has_tagged_values(const vmg_session *s);
vmg_word vmg_value_size(const vmg_session *s);
/* Its VMG_NUMBERED_FROM, or 0. */
vmg_word vmg_first_number(const item *owner);
int vmg_zone_index(const vmg_session *s, const char *name);
const stack *vmg_stack_with_role(const vmg_session *s, unsigned role);

/* linking.c: reports each mistake by name, and marks what depends on it as broken. */
void vmg_link_descriptor(vmg_session *s);
/* linking_places.c */
void vmg_link_places(vmg_session *s);
/* linking_objects.c */
void vmg_link_objects(vmg_session *s);
void vmg_check_rows(vmg_session *s, const item *rows);
bool vmg_is_part_of_rows(unsigned part);
/* Whether what it refers to is a kind of object, and not a zone. */
bool vmg_names_object(const item *each);
/* mistakes.c: marks the culprit as broken, and returns false. `other` is a name, or null. */
bool vmg_mistake(vmg_session *s, const item *culprit, const char *complaint, const char *other);

/* places.c. `row` is what VMG_FIELD refers to. These are false behind a null pointer, and for
 * memory that cannot be read, which counts as missed. */
bool vmg_locate(vmg_session *s, const place *where, vmg_word row, vmg_location *location);
bool vmg_evaluate(vmg_session *s, const place *where, vmg_word row, vmg_word *value);
bool vmg_value_at(vmg_session *s, const vmg_location *location, vmg_word *value);
/* False too when there is no such part. */
bool vmg_part_value(vmg_session *s, const item *owner, unsigned part, vmg_word row,
                    vmg_word *value);
void vmg_part_string(vmg_session *s, const item *owner, unsigned part, vmg_word row,
                     vmg_text *text);

/* computed.c: the same, for places that need more than a record. No scale is left to apply. */
bool vmg_locate_in(vmg_session *s, const place *where, const place_scope *scope,
                   vmg_location *location);
bool vmg_evaluate_in(vmg_session *s, const place *where, const place_scope *scope, vmg_word *value);
bool vmg_part_value_in(vmg_session *s, const item *owner, unsigned part, const place_scope *scope,
                       vmg_word *value);
/* Whether each of its VMG_USED_WHEN parts holds. */
bool vmg_is_used(vmg_session *s, const item *owner, const place_scope *scope);

/* rows.c. These report damage, and end there. */
typedef struct owned_rows {
    const item *rows;
    place_scope scope; /* of the row that was reached last */
    vmg_word first;
    vmg_word count; /* of an array */
    vmg_word next;
    vmg_word node; /* of a list: the next one */
    vmg_word nodes;
    vmg_word landmark;
} owned_rows;
bool vmg_open_rows(vmg_session *s, const item *rows, vmg_word owner, owned_rows *cursor);
bool vmg_next_used_row(vmg_session *s, owned_rows *cursor);
/* Of an array; false past its end. */
bool vmg_seek_row(vmg_session *s, owned_rows *cursor, vmg_word index);

/* tables.c */
typedef struct table_cursor {
    const item *table;
    vmg_word row;
    vmg_word first;
    vmg_word index;
    vmg_word count;
} table_cursor;
/* Start with {table} and zeros. Reports damage, and ends there. */
bool vmg_next_row(vmg_session *s, table_cursor *cursor);
/* The length of a list whose links are at `next`, without the rows that a loop would repeat. */
vmg_word vmg_list_length(vmg_session *s, const place *next, vmg_word first, vmg_word limit,
                         const char *what);

#endif
