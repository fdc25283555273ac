/* The bytes that descriptors occupy in a target. Include vmglass.h, not this file.
 *
 * Binaries and cores keep these numbers for ever: append to each list, and never renumber. */
#ifndef VMGLASS_FORMAT_H
#define VMGLASS_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define VMG_FORMAT_VERSION 1
#define VMG_MAGIC_BYTES 0x89, 'V', 'M', 'G', 'L', 'A', 'S', 'S'
#define VMG_BYTE_ORDER_MARK 0x0102

/* An entry of the registry, which is the section "vmglass" of each executable and library. */
typedef struct vmg_record {
    unsigned char magic[8];
    uint16_t byte_order;
    uint16_t version;
    uint8_t word_size;
    uint8_t kind;
    uint8_t reserved[2];
    char name[32];
    uintptr_t self; /* tells a record from a copy of its bytes */
    uintptr_t payload;
    uintptr_t count;
} vmg_record;

enum {
    VMG_RECORD_RUNTIME = 1,
    VMG_RECORD_DECODER,
    VMG_RECORD_PRINTER,
    VMG_RECORD_HELPERS,
    VMG_RECORD_RECORDER,
    VMG_RECORD_PROFILE, /* only the host makes these */
    VMG_RECORD_TASKS,
    VMG_RECORD_HEAP_DECODER,
    VMG_RECORD_STOPS
};

/* address = origin + base; if INDIRECT, address = *address + offset;
 * value = (ADDRESS ? address : the `size` bytes there) * scale. */
typedef struct vmg_place {
    uintptr_t base;
    int32_t offset;
    uint8_t origin;
    uint8_t steps;
    uint8_t size;
    uint8_t scale;
} vmg_place;

enum {
    VMG_ORIGIN_ABSOLUTE,
    VMG_ORIGIN_RECORD,
    VMG_ORIGIN_ENGINE,
    VMG_ORIGIN_CONTEXT,
    VMG_ORIGIN_MACHINE,
    VMG_ORIGIN_WORD,
    VMG_ORIGIN_INDEX,
    VMG_ORIGIN_CONSTANT,
    VMG_ORIGIN_NAMED = 16 /* plus the number of a VMG_LET */
};
enum { VMG_PLACE_INDIRECT = 1, VMG_PLACE_ADDRESS = 2 };

/* Names are inline because a core omits the read-only data that a pointer would lead to. */
typedef struct vmg_item {
    uint8_t kind;
    uint8_t type;
    uint8_t role;
    uint8_t flags;
    char text[36]; /* its name, a NUL, and the name that it refers to */
    vmg_place place;
} vmg_item;

enum {
    VMG_ITEM_PART = 1,
    VMG_ITEM_DECODER,
    VMG_ITEM_CONSTANTS,
    VMG_ITEM_ZONE,
    VMG_ITEM_ENGINES,
    VMG_ITEM_CONTEXTS,
    VMG_ITEM_LABELS,
    VMG_ITEM_REGISTER,
    VMG_ITEM_REGISTERS,
    VMG_ITEM_STACK,
    VMG_ITEM_FRAME,
    VMG_ITEM_RECORD,
    VMG_ITEM_SLOT,
    VMG_ITEM_SLOTS,
    VMG_ITEM_TAG,
    VMG_ITEM_PRINTER,
    VMG_ITEM_METHODS,
    VMG_ITEM_FRAGMENTS,
    VMG_ITEM_SIDE_STACK,
    VMG_ITEM_VALUES,
    VMG_ITEM_VALUE_KIND,
    VMG_ITEM_OBJECT_TAG,
    VMG_ITEM_OBJECT,
    VMG_ITEM_ROWS,
    VMG_ITEM_GLOBALS,
    VMG_ITEM_HEAP,
    VMG_ITEM_OPCODE_IS,
    VMG_ITEM_OPCODE,
    VMG_ITEM_OPERAND,
    VMG_ITEM_ROOT,
    VMG_ITEM_KINDS_
};

enum {
    VMG_PART_START = 1,
    VMG_PART_END,
    VMG_PART_SIZE,
    VMG_PART_ORIGIN,
    VMG_PART_GUARD,
    VMG_PART_GUARD_SIZE,
    VMG_PART_USED,
    VMG_PART_SEGMENT,
    VMG_PART_OLDER,
    VMG_PART_NODE_SEGMENT,
    VMG_PART_LIKE,
    VMG_PART_NEXT,
    VMG_PART_COUNT,
    VMG_PART_STRIDE,
    VMG_PART_NAME,
    VMG_PART_THREAD_ID,
    VMG_PART_THREAD_HANDLE,
    VMG_PART_THREAD_LOCAL,
    VMG_PART_RUNNING,
    VMG_PART_FILE,
    VMG_PART_LINE,
    VMG_PART_CLASS,
    VMG_PART_FRAME_SLOTS,
    VMG_PART_SUSPENDED,
    VMG_PART_EQUALS,
    VMG_PART_STOP,
    VMG_PART_WHEN_SIZE,
    VMG_PART_WHEN_SLOT,
    VMG_PART_WHEN_CLASS,
    VMG_PART_REGISTER,
    VMG_PART_TRANSITION,
    VMG_PART_RESTORES,
    VMG_PART_INTERPRETED,
    VMG_PART_COMPILED_SP,
    VMG_PART_COMPILED_PC,
    VMG_PART_GENERAL_REGISTERS,
    VMG_PART_FLOAT_REGISTERS,
    VMG_PART_TRAMPOLINE,
    VMG_PART_REAL_RETURN,
    VMG_PART_PATCHED_FRAME,
    VMG_PART_ANCHOR,
    VMG_PART_RUNNING_COPY,
    VMG_PART_THREAD_STACK,
    VMG_PART_LET,
    VMG_PART_OPERATION,
    VMG_PART_TAG,
    VMG_PART_PAYLOAD,
    VMG_PART_STANDS_FOR,
    VMG_PART_DEFAULT_NAME,
    VMG_PART_EXTRA_BYTES,
    VMG_PART_PARAMETERS,
    VMG_PART_HOLDS,
    VMG_PART_KEY,
    VMG_PART_USED_WHEN,
    VMG_PART_CHAIN,
    VMG_PART_FIRST_NUMBER,
    VMG_PART_LINE_STEP,
    VMG_PART_SPAN,
    VMG_PART_FROM,
    VMG_PART_TO,
    VMG_PART_CELL,
    VMG_PART_WHEN,
    VMG_PART_LAGS,
    VMG_PART_WINDOW,
    VMG_PART_WINDOW_TOP,
    VMG_PART_WINDOW_FLOOR,
    VMG_PART_OLDER_WINDOW,
    VMG_PART_REGISTERS,
    VMG_PART_INTERPRETER,
    VMG_PART_RESUMER,
    VMG_PART_SEARCHED,
    VMG_PART_FIRST_RESUMER,
    VMG_PART_RESUMED,
    VMG_PART_NOTATION,
    VMG_PARTS_
};

/* An operation is a part whose type is one of these, and whose place is its operand. */
enum {
    VMG_OP_THEN,
    VMG_OP_INDEX,
    VMG_OP_PLUS,
    VMG_OP_MINUS,
    VMG_OP_TIMES,
    VMG_OP_DIVIDE,
    VMG_OP_AND,
    VMG_OP_SHIFT_LEFT,
    VMG_OP_BITS,
    VMG_OP_SIGNED_BITS,
    VMG_OP_POWER_OF_2,
    VMG_OP_IS,
    VMG_OP_IS_NOT,
    VMG_OP_IS_BELOW,
    VMG_OP_ONLY_IF,
    VMG_OP_OR_ELSE,
    VMG_OP_LEADING_BYTES,
    VMG_OP_HIGH_BYTE_FIRST,
    VMG_OPS_
};

/* The role of a VMG_ITEM_ROOT. */
enum { VMG_ROOT_IS_ONE, VMG_ROOT_IS_TABLE, VMG_ROOT_IS_LAST };

/* The role of a VMG_ITEM_ROWS, whose place is the size of a row, or 0 for a list. */
enum {
    VMG_ROWS_ARE_CHILDREN,
    VMG_ROWS_ARE_TEXT,
    VMG_ROWS_ARE_BYTECODE,
    VMG_ROWS_ARE_CONSTANTS,
    VMG_ROWS_ARE_LINES,
    VMG_ROWS_ARE_LOCALS
};
enum { VMG_ROWS_ARE_CAPTURED = 1 }; /* its flags */

enum {
    VMG_AS_NUMBER,
    VMG_AS_CONSTANT,
    VMG_AS_JUMP,
    VMG_AS_JUMP_BACK,
    VMG_AS_JUMP_FROM_HERE,
    VMG_AS_OFFSET,
    VMG_AS_FLAG,
    VMG_AS_NOTHING
};

enum {
    VMG_TYPE_RAW,
    VMG_TYPE_INTEGER,
    VMG_TYPE_UNSIGNED,
    VMG_TYPE_FLOAT,
    VMG_TYPE_STRING,
    VMG_TYPE_CODE,
    VMG_TYPE_VALUE,
    VMG_TYPE_POINTER,
    VMG_TYPE_OFFSET,
    VMG_TYPE_FRAME,
    VMG_TYPE_SEGMENT,
    VMG_TYPE_SEGMENT_LIST,
    VMG_TYPE_TAGGED, /* only of a vmg_slot: a payload, whose tag is at `where_high` */
    VMG_TYPE_VALUE_AT,
    VMG_TYPE_OBJECT, /* in a vmg_slot, `zone` names its kind, unless its header does */
    VMG_TYPE_BOOLEAN,
    VMG_TYPE_NAME_ONLY,
    VMG_TYPE_THIS_ADDRESS,
    VMG_TYPE_NEXT_ADDRESS,
    VMG_TYPE_THIS_OFFSET,
    VMG_TYPE_NEXT_OFFSET,
    VMG_TYPE_DECODED = 128
};

enum {
    VMG_PLAIN,
    VMG_ARGUMENT,
    VMG_SAVED,
    VMG_LINK,
    VMG_RETURN,
    VMG_PC,
    VMG_ALTERNATIVE,
    VMG_SLOT_COUNT,
    VMG_PROCEDURE,
    VMG_FILE,
    VMG_LINE,
    VMG_ANCHOR,
    VMG_TOP,
    VMG_HIDDEN,
    VMG_ROLES_
};

enum { VMG_CALLS, VMG_CHOICES, VMG_OTHER };
enum {
    VMG_GROWS_UP = 0,
    VMG_GROWS_DOWN = 1,
    VMG_ARE_ARGUMENTS = 2,
    VMG_INSIDE_ELEMENT_ = 4,
    VMG_INSIDE_STRUCT_ = 8
};

enum {
    VMG_TAG_IS_INTEGER,
    VMG_TAG_IS_SYMBOL,
    VMG_TAG_IS_REFERENCE,
    VMG_TAG_IS_PAIR,
    VMG_TAG_IS_POINTER,
    VMG_TAG_IS_CONSTANT
};

/* DWARF numbers of callee-saved registers, for VMG_MACHINE. On AArch64 and PowerPC, xN and rN are
 * N. */
enum {
    VMG_X86_64_RBX = 3,
    VMG_X86_64_RBP = 6,
    VMG_X86_64_R12 = 12,
    VMG_X86_64_R13 = 13,
    VMG_X86_64_R14 = 14,
    VMG_X86_64_R15 = 15,
    VMG_I386_EBX = 3,
    VMG_I386_ESI = 6,
    VMG_I386_EDI = 7
};

/* The machinery of the macros. Places and types travel as parenthesised lists, so that their commas
 * survive being passed from macro to macro. */

/* clang-format off */
#ifdef __cplusplus
#define VMG_REQUIRE_(condition, complaint) (0 * sizeof(vmg_##complaint##_<(condition)>))
extern "C++" {
#define VMG_COMPLAINT_(complaint) \
    template <bool holds> struct vmg_##complaint##_ { static_assert(holds, #complaint); };
VMG_COMPLAINT_(name_is_too_long)
VMG_COMPLAINT_(place_is_wider_than_8_bytes)
VMG_COMPLAINT_(place_has_two_indirections)
VMG_COMPLAINT_(factor_is_not_1_to_255)
VMG_COMPLAINT_(frame_is_empty)
VMG_COMPLAINT_(step_is_not_0_to_63)
VMG_COMPLAINT_(bits_are_outside_64)
VMG_COMPLAINT_(element_is_over_255_bytes)
VMG_COMPLAINT_(operand_is_not_one_letter)
VMG_COMPLAINT_(tag_bits_are_outside_mask)
}
#else
#define VMG_REQUIRE_(condition, complaint) \
    (0 * sizeof(struct { _Static_assert(condition, #complaint); char unused; }))
#endif

#define VMG_OPEN_(...) __VA_ARGS__
#define VMG_CALL_(macro, ...) macro(__VA_ARGS__)
#define VMG_APPLY_(macro, ...) macro(__VA_ARGS__)
#define VMG_PASTE_(a, b) a##b
#define VMG_UNIQUE_(prefix, number) VMG_PASTE_(prefix, number)
#define VMG_LENGTH_(array) (sizeof(array) / sizeof((array)[0]))
#define VMG_MEMBER_SIZE_(type, member) sizeof(((type *)0)->member)
#define VMG_MEMBER_(origin, type, member) \
    (offsetof(type, member), 0, origin, 0, VMG_MEMBER_SIZE_(type, member), 1, \
     VMG_DOUBTS_(#member, 0))
/* A place may end in a seventh field, which only VMG_SLOTS looks at: why its size may be no stride. */
#if defined(__clang__) || __GNUC__ >= 8
#define VMG_DOUBTS_(member, is_smaller) \
    ((member)[sizeof(member) - 2] == ']' ? 0 \
     : __builtin_strchr(member, '[') ? VMG_INSIDE_ELEMENT_ : (is_smaller) ? VMG_INSIDE_STRUCT_ : 0)
#else
#define VMG_DOUBTS_(member, is_smaller) 0
#endif
#define VMG_FIRST_(a, ...) a
#define VMG_SECOND_(a, b, ...) b
#define VMG_DOUBTS_OF_(base, offset, origin, steps, size, ...) VMG_SECOND_(__VA_ARGS__, 0, 0)
#define VMG_THROUGH_(member_offset, member_size, doubts, base, offset, origin, steps, ...) \
    (base, member_offset, origin, \
     VMG_PLACE_INDIRECT + VMG_REQUIRE_((steps) == 0, place_has_two_indirections), member_size, 1, \
     doubts)
#define VMG_ADDRESS_OF_(base, offset, origin, steps, size, ...) \
    (base, offset, origin, (steps) | VMG_PLACE_ADDRESS, 0, VMG_FIRST_(__VA_ARGS__, 0))
#define VMG_TIMES_(factor, base, offset, origin, steps, size, ...) \
    (base, offset, origin, steps, size, \
     (factor) + VMG_REQUIRE_((factor) >= 1 && (factor) <= 255, factor_is_not_1_to_255))
#define VMG_PLACE_(base, offset, origin, steps, size, ...) \
    {(uintptr_t)(base), (int32_t)(offset), (uint8_t)(origin), (uint8_t)(steps), \
     (uint8_t)((size) + VMG_REQUIRE_((size) <= 8, place_is_wider_than_8_bytes)), \
     (uint8_t)(VMG_FIRST_(__VA_ARGS__, 0))}
#define VMG_ITEM_(kind, type, role, flags, text, place) \
    {(uint8_t)((kind) + VMG_REQUIRE_(sizeof(text) <= 36, name_is_too_long)), (uint8_t)(type), \
     (uint8_t)(role), (uint8_t)(flags), text, VMG_PLACE_ place}
#define VMG_PART_(part, place) VMG_ITEM_(VMG_ITEM_PART, 0, part, 0, "", place)
#define VMG_TYPED_(kind, name, type, role, flags, place) \
    VMG_APPLY_(VMG_TYPED_ITEM_, kind, name, VMG_OPEN_ type, role, flags, place)
#define VMG_TYPED_ITEM_(kind, name, type, zone, role, flags, place) \
    VMG_ITEM_(kind, type, role, flags, name "\0" zone, place)
#define VMG_LAYOUT_(kind, name, zone, from, size) \
    VMG_ITEM_(kind, 0, 0, VMG_REQUIRE_((size) > 0, frame_is_empty), name "\0" zone, \
              (from, size, 0, 0, 0, 1))
#define VMG_TAG_(form, name, mask, bits, shift, names) \
    VMG_ITEM_(VMG_ITEM_TAG, form, shift, \
              VMG_REQUIRE_(((bits) & ~(mask)) == 0 && (mask) <= 0xffff, tag_bits_are_outside_mask), \
              name, (names, (uint32_t)(mask) << 16 | (bits), 0, 0, 0, 1))
#define VMG_TYPED_PART_(part, type, place) VMG_TYPED_(VMG_ITEM_PART, "", type, part, 0, place)
#define VMG_SCALED_OPERATION_(operation, scale, place) \
    VMG_ITEM_(VMG_ITEM_PART, operation, VMG_PART_OPERATION, \
              (scale) + VMG_REQUIRE_((scale) <= 255, element_is_over_255_bytes), "", place)
#define VMG_OPERATION_(operation, place) VMG_SCALED_OPERATION_(operation, 0, place)
#define VMG_BIT_FIELD_(operation, first, width) \
    VMG_OPERATION_(operation, VMG_NUMBER((first) + 256 * (width) + \
        VMG_REQUIRE_((width) > 0 && (first) + (width) <= 64, bits_are_outside_64)))
#define VMG_STEP_NUMBER_(name) \
    ((unsigned)(name) + VMG_REQUIRE_((unsigned)(name) < 64, step_is_not_0_to_63))
#define VMG_GIVEN_(origin) (0, 0, origin, VMG_PLACE_ADDRESS, 0, 1)
/* 64 bits on every target: the low half in the base, and the high half in the offset. */
#define VMG_WIDE_(n) \
    ((uint32_t)(uint64_t)(n), (uint32_t)((uint64_t)(n) >> 32), 0, VMG_PLACE_ADDRESS, 0, 1)
#define VMG_ROWS_(role, flags, name, stride, first) \
    VMG_ITEM_(VMG_ITEM_ROWS, 0, role, flags, name, VMG_NUMBER(stride)), \
    VMG_PART_(VMG_PART_START, first)

/* `used` keeps a record through LTO and `retain` through --gc-sections. The alignment is explicit
 * because compilers otherwise pad large objects apart. */
#if defined(__has_attribute)
#if __has_attribute(retain)
#define VMG_RETAIN_ retain,
#endif
#endif
#ifndef VMG_RETAIN_
#define VMG_RETAIN_
#endif
#define VMG_RECORD_(kind, name, payload, count) \
    VMG_NAMED_RECORD_(VMG_UNIQUE_(vmg_record_, __COUNTER__), kind, name, payload, count)
#define VMG_NAMED_RECORD_(id, kind, name, payload, count) \
    static vmg_record id __attribute__((used, VMG_RETAIN_ section("vmglass"), aligned(8))) = { \
        {VMG_MAGIC_BYTES}, VMG_BYTE_ORDER_MARK, VMG_FORMAT_VERSION, sizeof(void *), \
        (uint8_t)((kind) + VMG_REQUIRE_(sizeof(name) <= 32, name_is_too_long)), {0, 0}, name, \
        (uintptr_t)&(id), (uintptr_t)(payload), count}
/* clang-format on */

#endif
