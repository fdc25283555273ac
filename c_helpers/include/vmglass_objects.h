/* Describes a virtual machine whose values are objects and whose code is bytecode, as data.
 * It builds on vmglass.h; docs/tutorial-bytecode.md is a whole example.
 *
 * Each macro is one or more items of the same array. `type` is a C type where it stands beside a
 * member or describes a row, and `shown` is a type of vmglass.h or of this file. */
#ifndef VMGLASS_OBJECTS_H
#define VMGLASS_OBJECTS_H

#include "vmglass.h"

/* ---- Computed places ----
 *
 * Operations follow any macro whose last argument is a place, and change its number, from left to
 * right, in 64 bits. A place behind a null pointer is unknown.
 *
 *     VMG_COUNT(VMG_FIELD(list, end)), VMG_MINUS(VMG_FIELD(list, begin)), VMG_DIVIDED_BY(...) */

/* A place: the address of a member that lies inside the record, such as a struct or an array,
 * flexible or not. For a pointer to an array, use VMG_FIELD. */
#define VMG_INLINE(type, member)                                                                   \
    (offsetof(type, member), 0, VMG_ORIGIN_RECORD, VMG_PLACE_ADDRESS, 0, 1)

/* The number is a pointer; go on to a member of what it points to, or to that member's address. */
#define VMG_THEN(type, member) VMG_OPERATION_(VMG_OP_THEN, VMG_FIELD(type, member))
#define VMG_THEN_ADDRESS(type, member) VMG_PLUS(VMG_NUMBER(offsetof(type, member)))
/* Or to the whole of it, which has at most 8 bytes. */
#define VMG_THEN_READ(type) VMG_OPERATION_(VMG_OP_THEN, VMG_BYTES(0, sizeof(type)))
/* The number points to an array of `type`; go on to the address of element `index` (a place).
 * For elements of over 255 bytes, use VMG_MULTIPLIED_BY and VMG_PLUS. */
#define VMG_AT_INDEX(type, index) VMG_SCALED_OPERATION_(VMG_OP_INDEX, sizeof(type), index)
#define VMG_PLUS(place) VMG_OPERATION_(VMG_OP_PLUS, place)
#define VMG_MINUS(place) VMG_OPERATION_(VMG_OP_MINUS, place)
#define VMG_MULTIPLIED_BY(place) VMG_OPERATION_(VMG_OP_TIMES, place)
#define VMG_DIVIDED_BY(place) VMG_OPERATION_(VMG_OP_DIVIDE, place)
#define VMG_AND(place) VMG_OPERATION_(VMG_OP_AND, place)
#define VMG_SHIFTED_LEFT(place) VMG_OPERATION_(VMG_OP_SHIFT_LEFT, place)
/* `width` bits of it, from bit `first`. A member is read as unsigned, so say when it is not. */
#define VMG_BITS(first, width) VMG_BIT_FIELD_(VMG_OP_BITS, first, width)
#define VMG_SIGNED_BITS(first, width) VMG_BIT_FIELD_(VMG_OP_SIGNED_BITS, first, width)
#define VMG_UP_TO_POWER_OF_2 VMG_OPERATION_(VMG_OP_POWER_OF_2, VMG_NUMBER(0))
/* The bytes that were just read are stored highest first, whatever the machine's own order. */
#define VMG_HIGH_BYTE_FIRST VMG_OPERATION_(VMG_OP_HIGH_BYTE_FIRST, VMG_NUMBER(0))
/* These give 1 or 0. */
#define VMG_IS(place) VMG_OPERATION_(VMG_OP_IS, place)
#define VMG_IS_NOT(place) VMG_OPERATION_(VMG_OP_IS_NOT, place)
#define VMG_IS_BELOW(place) VMG_OPERATION_(VMG_OP_IS_BELOW, place)
/* The number becomes 0 if `place` is 0; it becomes `place` if it is 0 or unknown. */
#define VMG_ONLY_IF(place) VMG_OPERATION_(VMG_OP_ONLY_IF, place)
#define VMG_OR_ELSE(place) VMG_OPERATION_(VMG_OP_OR_ELSE, place)

/* Names a step, for use in any item, and in later steps. `name` is an enum constant of your own,
 * from 0 to 63. It is computed wherever it is used: there its VMG_FIELD refers to the frame or the
 * object, even from one of that one's rows. So operations nest, and a row can reach its owner. */
#define VMG_LET(name, place)                                                                       \
    VMG_ITEM_(VMG_ITEM_PART, VMG_STEP_NUMBER_(name), VMG_PART_LET, 0, #name, place)
/* The step's number; a member of what it points to. */
#define VMG_THE(name) VMG_GIVEN_(VMG_ORIGIN_NAMED + VMG_STEP_NUMBER_(name))
#define VMG_OF(name, type, member)                                                                 \
    VMG_MEMBER_(VMG_ORIGIN_NAMED + VMG_STEP_NUMBER_(name), type, member)

/* ---- More types ---- */

/* The place gives the address of a value: use it where values are structs. For one that is a
 * member, VMG_INLINE(type, member) is that place. */
#define VMG_VALUE_AT (VMG_TYPE_VALUE_AT, "")
/* Or VMG_VALUE's place gives a payload, and this, the next item, its tag. */
#define VMG_TAGGED_BY(place) VMG_PART_(VMG_PART_TAG, place)
/* Null, or a pointer to an object: of the kind that its header says, or of the kind of this name.
 */
#define VMG_OBJECT (VMG_TYPE_OBJECT, "")
#define VMG_OBJECT_OF(kind) (VMG_TYPE_OBJECT, kind)
#define VMG_BOOLEAN (VMG_TYPE_BOOLEAN, "")
/* For a kind of value that has no payload, such as nil. */
#define VMG_NAME_ONLY (VMG_TYPE_NAME_ONLY, "")

/* ---- Values ---- */

/* What a value is, unless it is a word: a struct with a payload of at most 8 bytes and a tag; */
#define VMG_TAGGED_VALUES(type, payload, tag)                                                      \
    VMG_ITEM_(VMG_ITEM_VALUES, 0, 0, 0, "", VMG_NUMBER(sizeof(type))),                             \
        VMG_PART_(VMG_PART_PAYLOAD, VMG_FIELD(type, payload)), VMG_TAGGED_BY(VMG_FIELD(type, tag))
/* or a number of another size, such as a NaN-boxed double on a 32-bit machine. */
#define VMG_WORD_VALUES(type)                                                                      \
    VMG_ITEM_(VMG_ITEM_VALUES, 0, 0, VMG_REQUIRE_(sizeof(type) <= 8, place_is_wider_than_8_bytes), \
              "", VMG_NUMBER(sizeof(type)))

/* A value is of the first kind for which (tag & mask) == bits; both may have 64 bits. Where values
 * are words, the tag is the word, and the payload is the word less its mask. Operations that follow
 * change the payload. With no kinds of value at all, each value is a VMG_OBJECT. */
#define VMG_VALUE_KIND(name, shown, mask, bits)                                                    \
    VMG_TYPED_(                                                                                    \
        VMG_ITEM_VALUE_KIND, name, shown, 0,                                                       \
        VMG_REQUIRE_(((uint64_t)(bits) & ~(uint64_t)(mask)) == 0, tag_bits_are_outside_mask),      \
        VMG_WIDE_(mask)),                                                                          \
        VMG_PART_(VMG_PART_TAG, VMG_WIDE_(bits)), VMG_PART_(VMG_PART_PAYLOAD, VMG_THE_WORD)
/* The same, for a whole tag. */
#define VMG_VALUE_IS(name, shown, tag) VMG_VALUE_KIND(name, shown, ~0ULL, tag)
/* After a kind of VMG_FLOAT: whole numbers are shown without ".0". */
#define VMG_WITHOUT_POINT VMG_WRITTEN("", "")
/* An operation: the payload is this member of a union, which is narrower than the union. */
#define VMG_UNION_MEMBER(type, member)                                                             \
    VMG_OPERATION_(VMG_OP_LEADING_BYTES, VMG_NUMBER(VMG_MEMBER_SIZE_(type, member)))

/* ---- Objects ---- */

/* Where every object says its kind: VMG_FIELD refers to the object. */
#define VMG_OBJECT_TAG(place) VMG_ITEM_(VMG_ITEM_OBJECT_TAG, 0, 0, 0, "", place)
/* A kind of object, a `type` whose tag is this constant: a number, or a class's address.
 */
#define VMG_OBJECT_KIND(name, type, tag)                                                           \
    VMG_STRUCT_KIND(name, type), VMG_PART_(VMG_PART_TAG, VMG_NUMBER(tag))
/* The same, where the tag to expect is itself at a place, such as a variable that holds a class. */
#define VMG_OBJECT_KIND_AT(name, type, place)                                                      \
    VMG_STRUCT_KIND(name, type), VMG_PART_(VMG_PART_TAG, place)
/* One with no header, which only VMG_OBJECT_OF reaches. */
#define VMG_STRUCT_KIND(name, type) VMG_LAYOUT_(VMG_ITEM_OBJECT, name, "", 0, sizeof(type))

/* What follows a kind describes it, with VMG_FIELD referring to the object, in any order. */

/* A field that programs see; one that only the runtime does, which is left out when printing. */
#define VMG_MEMBER(name, shown, place) VMG_SLOT(name, shown, VMG_PLAIN, place)
#define VMG_INTERNAL(name, shown, place) VMG_SLOT(name, shown, VMG_SAVED, place)
/* It is a string: the address of its bytes, then VMG_COUNT. With no count, they end in NUL. */
#define VMG_CHARACTERS(first) VMG_ROWS_(VMG_ROWS_ARE_TEXT, 0, "", 1, first)
/* It only boxes something, and is shown as that. */
#define VMG_STANDS_FOR(shown, place) VMG_TYPED_PART_(VMG_PART_STANDS_FOR, shown, place)
/* Its name is a VMG_STRING, a string object, a VMG_CODE address, or the name of another object:
 * so a closure is called by its function, and an instance by its class. `field` is what a path
 * calls that. An object with no bytecode of its own has that of the object that it is called by. */
#define VMG_CALLED(field, shown, place) VMG_SLOT(field, shown, VMG_PROCEDURE, place)
/* Its name when that is null. */
#define VMG_OTHERWISE_CALLED(name)                                                                 \
    VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_DEFAULT_NAME, 0, name, VMG_NUMBER(0))
/* What is written before and after its text or its contents, in place of quotes or brackets: ":"
 * and "" for a keyword, "(" and ")" for a tuple. A key of such a kind is typed so: t[:name]. */
#define VMG_WRITTEN(before, after)                                                                 \
    VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_NOTATION, 0, before "\0" after, VMG_NUMBER(0))
/* The bytes that it owns beyond its `type`. */
#define VMG_EXTRA_BYTES(place) VMG_PART_(VMG_PART_EXTRA_BYTES, place)

/* Every object that exists, as a table of vmglass.h, such as a list with VMG_NEXT. With it, code
 * is found by name, a hook's procedure can be the address of its first instruction, and `vm heap`
 * sees garbage and dangling references. It may start at a VMG_ENGINE_FIELD. */
#define VMG_HEAP(first) VMG_ITEM_(VMG_ITEM_HEAP, 0, 0, 0, "", first)
/* What keeps objects alive besides the globals, the registers and the frames: one value; or a table
 * of objects, as VMG_HEAP is. */
#define VMG_ROOT(name, shown, place)                                                               \
    VMG_TYPED_(VMG_ITEM_ROOT, name, shown, VMG_ROOT_IS_ONE, 0, place)
#define VMG_ROOTS(name, first) VMG_ITEM_(VMG_ITEM_ROOT, 0, VMG_ROOT_IS_TABLE, 0, name, first)
/* Every reference and root is described, so an object that none leads to is garbage. */
#define VMG_NO_OTHER_REFERENCES VMG_ITEM_(VMG_ITEM_ROOT, 0, VMG_ROOT_IS_LAST, 0, "", VMG_NUMBER(0))

/* An object whose fields and string keys are the globals. Of several, the first is searched first.
 * Its VMG_FIELD refers to the selected frame. A variable named `unless`, if that is not "", takes
 * its place in frames that have one. */
#define VMG_GLOBALS(unless, shown, place) VMG_TYPED_(VMG_ITEM_GLOBALS, unless, shown, 0, 0, place)

/* ---- Rows: arrays, lists and hash tables, of an object or of a frame ----
 *
 * An object's rows with "" for `name` are its elements or entries. Other rows of an object are
 * internal, and a frame's are variables; those are called by their key, or else name0, name1... */

/* An array of `type` at the address `first`. VMG_COUNT, or VMG_END (an address), must follow; in
 * those, VMG_FIELD still refers to the owner. */
#define VMG_ARRAY(name, type, first) VMG_ROWS_(VMG_ROWS_ARE_CHILDREN, 0, name, sizeof(type), first)
/* The same, of a closure: its rows are also variables of each frame that runs it. */
#define VMG_CAPTURES(type, first)                                                                  \
    VMG_ROWS_(VMG_ROWS_ARE_CHILDREN, VMG_ROWS_ARE_CAPTURED, "upvalue", sizeof(type), first)
/* A list. VMG_NEXT must follow. */
#define VMG_LIST(name, first) VMG_ROWS_(VMG_ROWS_ARE_CHILDREN, 0, name, 0, first)

/* In VMG_NEXT and in these parts, VMG_FIELD refers to the row, and this is its number, from 0. */
#define VMG_THE_INDEX VMG_GIVEN_(VMG_ORIGIN_INDEX)
/* The row itself, as a place that holds a `type`: for an array of pointers or of numbers. */
#define VMG_ROW(type) VMG_BYTES(0, sizeof(type))
/* What a row holds, unless it is just a value. */
#define VMG_HOLDS(shown, place) VMG_TYPED_PART_(VMG_PART_HOLDS, shown, place)
/* With a key the rows are entries of a table, in the order in which they lie. */
#define VMG_KEYED_BY(shown, place) VMG_TYPED_PART_(VMG_PART_KEY, shown, place)
/* Only rows for which this is not 0 count. There may be several; the tables of vmglass.h, such as
 * VMG_CONTEXTS, can have them too. */
#define VMG_USED_WHEN(place) VMG_PART_(VMG_PART_USED_WHEN, place)
/* Each element of the array is a bucket, whose rows are a list from `first`, by VMG_NEXT. */
#define VMG_CHAIN(first) VMG_PART_(VMG_PART_CHAIN, first)
#define VMG_NUMBERED_FROM(n) VMG_PART_(VMG_PART_FIRST_NUMBER, VMG_NUMBER(n))

/* ---- Code: rows and fields of a kind of object. Offsets count its units, from 0 ---- */

/* An array of instructions, or of their bytes. VMG_NUMBERED_FROM says how offsets are shown. */
#define VMG_BYTECODE(unit, first)                                                                  \
    VMG_ROWS_(VMG_ROWS_ARE_BYTECODE, VMG_REQUIRE_(sizeof(unit) <= 8, place_is_wider_than_8_bytes), \
              "", sizeof(unit), first)
#define VMG_CONSTANT_POOL(type, first)                                                             \
    VMG_ROWS_(VMG_ROWS_ARE_CONSTANTS, 0, "constant", sizeof(type), first)
/* Its source file, as a VMG_STRING or a string object; its first line. */
#define VMG_DEFINED_IN(shown, place) VMG_SLOT("file", shown, VMG_FILE, place)
#define VMG_DEFINED_AT(place) VMG_SLOT("line", VMG_INTEGER, VMG_LINE, place)
/* `count` cells of a frame's window, from cell `first`, are its arguments. */
#define VMG_PARAMETERS(first, count)                                                               \
    VMG_ITEM_(VMG_ITEM_PART, first, VMG_PART_PARAMETERS, 0, "", count)

/* A line table: an array with one of the next two parts. A row is for one unit of code, unless it
 * has one of the two after those. */
#define VMG_LINES(type, first) VMG_ROWS_(VMG_ROWS_ARE_LINES, 0, "", sizeof(type), first)
#define VMG_LINE_IS(place) VMG_PART_(VMG_PART_LINE, place)
/* A signed step from the last row's line. The first is from VMG_DEFINED_AT; or, where an earlier
 * table with VMG_STARTS_AT has a row at or before the offset, the steps go on after that row. */
#define VMG_LINE_ADDS(place) VMG_PART_(VMG_PART_LINE_STEP, place)
/* The row is for this many units; or for those from this offset on, in rising order. */
#define VMG_SPANS(place) VMG_PART_(VMG_PART_SPAN, place)
#define VMG_STARTS_AT(place) VMG_PART_(VMG_PART_FROM, place)

/* The names of local variables: an array with VMG_KEYED_BY. One is live from its VMG_STARTS_AT to
 * just before its VMG_ENDS_AT, if it has those. It is in the cell of the frame's window that
 * VMG_IN_CELL says; without that, the live ones are in turn, from cell VMG_NUMBERED_FROM. */
#define VMG_LOCALS(type, first) VMG_ROWS_(VMG_ROWS_ARE_LOCALS, 0, "", sizeof(type), first)
#define VMG_ENDS_AT(place) VMG_PART_(VMG_PART_TO, place)
#define VMG_IN_CELL(place) VMG_PART_(VMG_PART_CELL, place)

/* ---- Instructions, for `vm disassemble` ---- */

/* An instruction's first unit. */
#define VMG_THE_WORD VMG_GIVEN_(VMG_ORIGIN_WORD)
/* How to get its opcode, unless that is the whole of the first unit. */
#define VMG_OPCODE_IS(place) VMG_ITEM_(VMG_ITEM_OPCODE_IS, 0, 0, 0, "", place)
/* An opcode, with a letter for each of its operands: VMG_OPCODE("ADD", OP_ADD, "ab"). */
#define VMG_OPCODE(name, number, letters)                                                          \
    VMG_ITEM_(VMG_ITEM_OPCODE, 0, 0, 0, name "\0" letters, VMG_NUMBER(number))
/* The same for an enum constant, which is also its name; and for the number after the last, from 0.
 */
#define VMG_OP(constant, letters) VMG_OPCODE(#constant, constant, letters)
#define VMG_NEXT_OP(name, letters)                                                                 \
    VMG_ITEM_(VMG_ITEM_OPCODE, 0, 0, 1, #name "\0" letters, VMG_NUMBER(0))
/* The operand that `letter`, a string, stands for. It is part of VMG_THE_WORD, or takes `units`
 * more units of code, whose bytes VMG_BYTES(offset, size) reads. `meaning` is one of:
 *   VMG_AS_NUMBER
 *   VMG_AS_CONSTANT    an index into the VMG_CONSTANT_POOL, if each VMG_USED_WHEN holds
 *   VMG_AS_JUMP, VMG_AS_JUMP_BACK   a distance in units from the next instruction
 *   VMG_AS_JUMP_FROM_HERE           or from this one
 *   VMG_AS_OFFSET      where a jump leads
 *   VMG_AS_FLAG        shown as its letter, if it is not 0
 *   VMG_AS_NOTHING     not shown
 * A VMG_SPANS part gives a number of units that varies. A VMG_KEYED_BY part gives a name to show
 * for it: there VMG_THE_INDEX is the operand, and steps refer to the object that has the code. */
#define VMG_OPERAND(letter, meaning, units, place)                                                 \
    VMG_ITEM_(VMG_ITEM_OPERAND, meaning, units,                                                    \
              VMG_REQUIRE_(sizeof(letter) == 2, operand_is_not_one_letter), letter, place)
/* The payload of the instruction's last constant, and as VMG_THE_INDEX its last operand's number.
 */
#define VMG_THE_CONSTANT VMG_GIVEN_(VMG_ORIGIN_CONSTANT)

/* ---- Frames ---- */

/* Part of a VMG_STACK, whose register is "": its frames are an array of `type` at the address
 * `first`, oldest first. VMG_COUNT must follow. Its kinds of frame need no zone and no link. */
#define VMG_FRAME_ARRAY(type, first)                                                               \
    VMG_PART_(VMG_PART_STRIDE, VMG_NUMBER(sizeof(type))), VMG_PART_(VMG_PART_START, first)

/* These follow a VMG_FRAME, as its slots and rows do. */

/* The kind applies when this is not 0. */
#define VMG_WHEN(place) VMG_PART_(VMG_PART_WHEN, place)
/* What the frame runs, which names it: an object, or a C function as VMG_CODE. */
#define VMG_RUNS(shown, place) VMG_SLOT("function", shown, VMG_PROCEDURE, place)
/* Where it is in that object's bytecode. `form` is one of the next four types, which a VMG_PC
 * register and a VMG_RETURN slot can have too. */
#define VMG_POSITION(form, place) VMG_SLOT("position", form, VMG_PC, place)
/* An address or an offset: of the running instruction, or already advanced past its first unit. */
#define VMG_THIS_ADDRESS (VMG_TYPE_THIS_ADDRESS, "")
#define VMG_NEXT_ADDRESS (VMG_TYPE_NEXT_ADDRESS, "")
#define VMG_THIS_OFFSET (VMG_TYPE_THIS_OFFSET, "")
#define VMG_NEXT_OFFSET (VMG_TYPE_NEXT_OFFSET, "")
/* When this is not 0, the interpreter has the newest frame's position in a C variable, and the
 * frame only what was last saved. It is then marked. For VMG_NEXT_ADDRESS, if the newest C frames'
 * registers agree on one pointer into its code, that is shown, as a guess. */
#define VMG_POSITION_LAGS(place) VMG_PART_(VMG_PART_LAGS, place)

/* The frame's values are cells of a shared stack, from the address `base` up to the next newer
 * frame's. They are its variables prefix0, prefix1..., from VMG_NUMBERED_FROM; or if its code has
 * VMG_LOCALS, those and then its operand stack. */
#define VMG_WINDOW(prefix, base) VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_WINDOW, 0, prefix, base)
/* It must have this too: the address just past the newest frame's last cell. */
#define VMG_WINDOW_TOP(place) VMG_PART_(VMG_PART_WINDOW_TOP, place)
/* Where the next older frame's cells end, if that is below this frame's base. */
#define VMG_WINDOW_FLOOR(place) VMG_PART_(VMG_PART_WINDOW_FLOOR, place)
/* If a frame keeps its caller's base and not its own: that, with VMG_THE_WORD for its own base.
 * VMG_WINDOW then gives only the newest frame's. */
#define VMG_CALLERS_WINDOW(base) VMG_PART_(VMG_PART_OLDER_WINDOW, base)
/* For a machine of registers: cells that are no live variable may be stale, and a live variable
 * may lie past the window's end. */
#define VMG_WINDOW_OF_REGISTERS VMG_PART_(VMG_PART_REGISTERS, VMG_NUMBER(0))

/* Part of a VMG_STACK: the C function, by its symbol, that interprets all its frames. While a
 * thread has exactly one call of it, `bt` shows the frames there. */
#define VMG_INTERPRETED_BY(symbol)                                                                 \
    VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_INTERPRETER, 0, symbol, VMG_NUMBER(0))

/* ---- Coroutines, and states that no global holds ---- */

/* Part of VMG_ENGINES: the context that waits for the one that VMG_CONTEXT_FIELD refers to, or
 * null. A backtrace goes on there. Frames must then have "" for their zone. */
#define VMG_RESUMED_BY(place) VMG_PART_(VMG_PART_RESUMER, place)

/* Or, if the links run the other way: the outermost context, and the one that VMG_CONTEXT_FIELD's
 * has resumed. */
#define VMG_RESUMING(outermost, inner)                                                             \
    VMG_PART_(VMG_PART_FIRST_RESUMER, outermost), VMG_PART_(VMG_PART_RESUMED, inner)

/* In place of VMG_ENGINES: each engine is a struct that lies in a thread's C stack, or that the
 * stack or a register points to; or, if there are none, that the executable's data points to.
 * Every such address is tried as a row, so the VMG_USED_WHEN parts that follow must tell a state
 * from any other memory. One that a single thread refers to runs on that thread. */
#define VMG_FOUND_ENGINES VMG_ENGINES(VMG_NUMBER(0)), VMG_PART_(VMG_PART_SEARCHED, VMG_NUMBER(0))

#endif
