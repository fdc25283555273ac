/* vmglass: describe a language runtime once, and GDB shows its stacks by name.
 *
 * A description is an array of items and one VMG_RUNTIME line:
 *
 *     static vmg_item items[] = {
 *         VMG_ARRAY_ZONE("stack", stack),
 *         VMG_REGISTER("fp", VMG_POINTER_TO("stack"), VMG_TOP, VMG_VARIABLE(fp)),
 *         VMG_STACK("calls", VMG_CALLS, "fp"),
 *         VMG_FRAME("call", "stack", struct frame),
 *         VMG_SLOT("caller", VMG_POINTER_TO("stack"), VMG_LINK, VMG_FIELD(struct frame, caller)),
 *     };
 *     VMG_RUNTIME("mine", items);
 *
 * Items are data that point at the runtime's own variables: nothing runs and no library is needed.
 * Do not make the array const, since a core holds only writable data. Order matters: an item
 * documented as a "part" belongs to the nearest item above it that is not a part.
 * Names are string literals; a name and the name it refers to share 34 bytes.
 *
 * Identifiers that end in an underscore are private. See also vmglass_objects.h (objects, bytecode
 * and places of several steps), vmglass_decoder.h (what data cannot say), vmglass_compiled.h (stack
 * maps), vmglass_hooks.h (events, allocations, counts) and vmglass_profile.h (programs that were
 * built without their description).
 */
#ifndef VMGLASS_H
#define VMGLASS_H

#include <stddef.h>
#include <stdint.h>

#include "vmglass_format.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The runtime ---- */

/* Publishes `items` under `name` (at most 31 bytes). Use at file scope, in an executable or a
 * shared library. A process may hold several runtimes. */
#define VMG_RUNTIME(name, items) VMG_RECORD_(VMG_RECORD_RUNTIME, name, items, VMG_LENGTH_(items))

/* Asks GDB to load vmglass whenever it opens this program, from `script`: the path of
 * vmglass-gdb.py, as a string literal. Both must be on GDB's auto-load safe path, and strip removes
 * the request. Use at file scope. */
#define VMG_AUTO_LOAD(script)                                                                      \
    __asm__(".pushsection .debug_gdb_scripts, \"MSR\", %progbits, 1\n.byte 1\n.asciz \"" script    \
            "\"\n.popsection")

/* The runtime needs the decoder of this name (vmglass_decoder.h). */
#define VMG_USES_DECODER(name) VMG_ITEM_(VMG_ITEM_DECODER, 0, 0, 0, name, VMG_NUMBER(0))

/* A writable array of uintptr_t for the decoder: offsets, sizes and addresses known only when the
 * runtime is compiled. Only ever append to it, so that old binaries stay readable. */
#define VMG_CONSTANTS(array)                                                                       \
    VMG_ITEM_(VMG_ITEM_CONSTANTS, 0, 0, 0, "", ((array), VMG_LENGTH_(array), 0, 0, 0, 1))

/* ---- Places: where a number is found each time it is wanted ---- */

/* A constant number or address. */
#define VMG_NUMBER(n) (n, 0, VMG_ORIGIN_ABSOLUTE, VMG_PLACE_ADDRESS, 0, 1)
#define VMG_ADDRESS(pointer) VMG_NUMBER(pointer)
/* A static variable, or a member or element of one, of at most 8 bytes. */
#define VMG_VARIABLE(lvalue) VMG_MEMORY(&(lvalue), sizeof(lvalue))
#define VMG_MEMORY(address, size) (address, 0, VMG_ORIGIN_ABSOLUTE, 0, size, 1)
/* A member of the record being described: a frame, a segment, a list node or a table row. */
#define VMG_FIELD(type, member) VMG_MEMBER_(VMG_ORIGIN_RECORD, type, member)
/* Word n of that record, counted from its pointer; n may be negative. */
#define VMG_WORD(n) VMG_BYTES((n) * (intptr_t)sizeof(void *), sizeof(void *))
#define VMG_BYTES(offset, size) (offset, 0, VMG_ORIGIN_RECORD, 0, size, 1)
/* A member of the selected engine, or of the context that it runs. */
#define VMG_ENGINE_FIELD(type, member) VMG_MEMBER_(VMG_ORIGIN_ENGINE, type, member)
#define VMG_CONTEXT_FIELD(type, member) VMG_MEMBER_(VMG_ORIGIN_CONTEXT, type, member)
/* A callee-saved machine register of the engine's thread, by its DWARF number. Foreign code reuses
 * such registers, so they are taken from a native frame in which all of them pass their checks:
 * each lies in its zone and satisfies its VMG_EQUALS. */
#define VMG_MACHINE(number) (number, 0, VMG_ORIGIN_MACHINE, 0, sizeof(void *), 1)
/* `place` holds a pointer; this is a member of what it points to. For further steps, see
 * VMG_THEN in vmglass_objects.h. */
#define VMG_THROUGH(place, type, member)                                                           \
    VMG_CALL_(VMG_THROUGH_, offsetof(type, member), VMG_MEMBER_SIZE_(type, member),                \
              VMG_DOUBTS_(#member, VMG_MEMBER_SIZE_(type, member) < sizeof(type)),                 \
              VMG_OPEN_ place)
#define VMG_THROUGH_OFFSET(place, offset, size)                                                    \
    VMG_CALL_(VMG_THROUGH_, offset, size, 0, VMG_OPEN_ place)
/* The address of a place, in place of its contents. Works for arrays and structs too. */
#define VMG_ADDRESS_OF(place) VMG_CALL_(VMG_ADDRESS_OF_, VMG_OPEN_ place)
/* A place multiplied by 1 to 255, such as a size kept in words. */
#define VMG_TIMES(place, factor) VMG_CALL_(VMG_TIMES_, factor, VMG_OPEN_ place)

/* ---- Types: how a number is shown ---- */

#define VMG_RAW (VMG_TYPE_RAW, "")           /* in hexadecimal */
#define VMG_INTEGER (VMG_TYPE_INTEGER, "")   /* signed */
#define VMG_UNSIGNED (VMG_TYPE_UNSIGNED, "") /* unsigned */
#define VMG_FLOAT (VMG_TYPE_FLOAT, "")       /* float or double, by its size */
#define VMG_STRING (VMG_TYPE_STRING, "")     /* a pointer to text that ends in NUL */
#define VMG_CODE (VMG_TYPE_CODE, "")         /* a code address, as its label */
#define VMG_VALUE (VMG_TYPE_VALUE, "")       /* a value of the language, by tags or the decoder */
#define VMG_POINTER (VMG_TYPE_POINTER, "")   /* a pointer into any zone, or none */
/* Null or a pointer into this zone; anything else is damage. */
#define VMG_POINTER_TO(zone) (VMG_TYPE_POINTER, zone)
/* A byte offset from the origin of this zone. Use VMG_TIMES for an index. */
#define VMG_OFFSET_INTO(zone) (VMG_TYPE_OFFSET, zone)
/* The decoder's own type number n, from 0 to 127. */
#define VMG_DECODED(n) (VMG_TYPE_DECODED + (n), "")

/* ---- Zones: the areas that hold stacks and heaps ---- */

/* `flags` is VMG_GROWS_UP or VMG_GROWS_DOWN. A zone needs a start, and an end or a size. */
#define VMG_ZONE(name, flags) VMG_ITEM_(VMG_ITEM_ZONE, 0, 0, flags, name, VMG_NUMBER(0))
/* A whole zone: a static array that fills from its first element. */
#define VMG_ARRAY_ZONE(name, array)                                                                \
    VMG_ZONE(name, VMG_GROWS_UP), VMG_START(VMG_ADDRESS(array)), VMG_SIZE(VMG_NUMBER(sizeof(array)))

/* Parts of a zone. In a segmented zone, VMG_FIELD refers to each segment's record. */
#define VMG_START(place) VMG_PART_(VMG_PART_START, place)   /* the lowest address */
#define VMG_END(place) VMG_PART_(VMG_PART_END, place)       /* one past the highest */
#define VMG_SIZE(place) VMG_PART_(VMG_PART_SIZE, place)     /* in bytes */
#define VMG_ORIGIN(place) VMG_PART_(VMG_PART_ORIGIN, place) /* offset 0, if not the start */
#define VMG_GUARD(place) VMG_PART_(VMG_PART_GUARD, place)   /* where the guard area begins */
/* Or the guard's size in bytes, when it lies just beyond the end that the zone grows toward. */
#define VMG_GUARD_SIZE(place) VMG_PART_(VMG_PART_GUARD_SIZE, place)
/* Bytes in use, for segments that no VMG_TOP register points into. */
#define VMG_USED(place) VMG_PART_(VMG_PART_USED, place)
/* The newest segment's record. With VMG_NEXT alone, each record links to the next older one. */
#define VMG_SEGMENT(place) VMG_PART_(VMG_PART_SEGMENT, place)
/* Or older segments hang on a list of their own, newest first, whose nodes have a VMG_NEXT. */
#define VMG_OLDER_SEGMENTS(head, segment_of_node)                                                  \
    VMG_PART_(VMG_PART_OLDER, head), VMG_PART_(VMG_PART_NODE_SEGMENT, segment_of_node)
/* Parts that this zone does not give are those of an earlier zone. */
#define VMG_LIKE(zone) VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_LIKE, 0, zone, VMG_NUMBER(0))

/* ---- Tables: engines, contexts and labels ---- */

/* A table's own place gives its first row. With neither of these parts it has that one row. */
#define VMG_NEXT(place) VMG_PART_(VMG_PART_NEXT, place) /* a list: the next row, or null */
/* An array of `count` rows (a place) of `type`, or of pointers to rows, which may be null. */
#define VMG_ROWS(type, count) VMG_COUNT(count), VMG_PART_(VMG_PART_STRIDE, VMG_NUMBER(sizeof(type)))
#define VMG_ROW_POINTERS(count) VMG_COUNT(count)
#define VMG_COUNT(place) VMG_PART_(VMG_PART_COUNT, place)
/* A row's name: a pointer to text. */
#define VMG_NAMED(place) VMG_PART_(VMG_PART_NAME, place)

/* Engines run code, usually one to a thread. A runtime that describes none has a single one. */
#define VMG_ENGINES(first) VMG_ITEM_(VMG_ITEM_ENGINES, 0, 0, 0, "", first)
/* Parts of VMG_ENGINES. Any one of the first three ties an engine to its thread. */
#define VMG_THREAD_ID(place) VMG_PART_(VMG_PART_THREAD_ID, place)         /* as from gettid() */
#define VMG_THREAD_HANDLE(place) VMG_PART_(VMG_PART_THREAD_HANDLE, place) /* a pthread_t */
/* A thread-local pointer to the engine. It is found by its symbol, which strip removes. */
#define VMG_THREAD_LOCAL(variable)                                                                 \
    VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_THREAD_LOCAL, 0, #variable, VMG_NUMBER(0))
/* Any address in the thread's C stack, for when none of those can tell. */
#define VMG_THREAD_STACK(place) VMG_PART_(VMG_PART_THREAD_STACK, place)
/* The engine works on a copy of its context, at this address: VMG_CONTEXT_FIELD refers to that. */
#define VMG_RUNNING_COPY(place) VMG_PART_(VMG_PART_RUNNING_COPY, place)
/* The context that the engine is running, or null when it is idle. */
#define VMG_RUNNING(place) VMG_PART_(VMG_PART_RUNNING, place)

/* Contexts or coroutines, each with its own stacks. Those that no engine runs are listed beside
 * the engines. There may be several such tables; `state` says what being in this one means.
 * If `first` is a VMG_ENGINE_FIELD, each engine has its own table. */
#define VMG_CONTEXTS(state, first) VMG_ITEM_(VMG_ITEM_CONTEXTS, 0, 0, 0, state, first)

/* A table of procedures, in any order. It needs VMG_NAMED, VMG_START, and VMG_END or VMG_SIZE.
 * Addresses outside every table are named by the decoder, then by the program's symbols. */
#define VMG_LABELS(first) VMG_ITEM_(VMG_ITEM_LABELS, 0, 0, 0, "", first)
#define VMG_IN_FILE(place) VMG_PART_(VMG_PART_FILE, place)
#define VMG_AT_LINE(place) VMG_PART_(VMG_PART_LINE, place)
/* For VMG_WHEN_CLASS: the procedure's class of frame, and how many VMG_SLOTS that frame has. */
#define VMG_FRAME_CLASS(place) VMG_PART_(VMG_PART_CLASS, place)
#define VMG_FRAME_SLOTS(place) VMG_PART_(VMG_PART_FRAME_SLOTS, place)

/* ---- Registers ---- */

/* `role` is VMG_PLAIN, VMG_PC (where the newest frame is executing), VMG_TOP (how full its zone
 * is; the furthest one counts) or VMG_HIDDEN (checked, but not listed). */
#define VMG_REGISTER(name, type, role, place)                                                      \
    VMG_TYPED_(VMG_ITEM_REGISTER, name, type, role, 0, place)
/* Consecutive registers named prefix1, prefix2, ..., if `first_number` is 1. `count` is a place. */
#define VMG_REGISTERS(prefix, first_number, type, first, count)                                    \
    VMG_TYPED_(VMG_ITEM_REGISTERS, prefix, type, first_number, 0, first), VMG_COUNT(count)
/* Parts of a register: where a suspended context keeps it; what it always equals. */
#define VMG_SUSPENDED(place) VMG_PART_(VMG_PART_SUSPENDED, place)
#define VMG_EQUALS(place) VMG_PART_(VMG_PART_EQUALS, place)

/* ---- Stacks, frames and slots ---- */

/* A chain of frames that starts at the register `pointer`. `role` is VMG_CALLS (`vm bt`),
 * VMG_CHOICES (`vm choices`) or VMG_OTHER (`vm stack NAME`). Its frame kinds follow it.
 * With "" for `pointer`, the decoder alone finds the frames. */
#define VMG_STACK(name, role, pointer)                                                             \
    VMG_ITEM_(VMG_ITEM_STACK, 0, role, 0, name "\0" pointer, VMG_NUMBER(0))
/* Part of a stack. A walk ends at a null frame pointer, at one whose frame would begin before its
 * zone does, and at this frame address or code address, which is not listed. */
#define VMG_STOPS_AT(place) VMG_PART_(VMG_PART_STOP, place)

/* A kind of frame, in `zone` ("" for anywhere). Its fixed part is a struct at the frame pointer, or
 * `count` words from word `first`. Of several kinds, the first whose VMG_WHEN part holds is used.
 */
#define VMG_FRAME(name, zone, type) VMG_LAYOUT_(VMG_ITEM_FRAME, name, zone, 0, sizeof(type))
#define VMG_FRAME_WORDS(name, zone, first, count)                                                  \
    VMG_LAYOUT_(VMG_ITEM_FRAME, name, zone, (first) * (intptr_t)sizeof(void *),                    \
                (count) * sizeof(void *))
/* Parts of a frame kind. It applies when the frame is `words` away from the one it links to; */
#define VMG_WHEN_SIZE(words) VMG_PART_(VMG_PART_WHEN_SIZE, VMG_NUMBER(words))
/* when its slot of this name holds `marker` (a place); */
#define VMG_WHEN_SLOT(slot, marker) VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_WHEN_SLOT, 0, slot, marker)
/* when the procedure executing in it has this VMG_FRAME_CLASS. */
#define VMG_WHEN_CLASS(n) VMG_PART_(VMG_PART_WHEN_CLASS, VMG_NUMBER(n))
/* Frames of this kind hang on another register than their stack's, as in a machine whose calls
 * run through two stacks. A walk keeps a position for each such register, four at most. */
#define VMG_ON_REGISTER(name) VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_REGISTER, 0, name, VMG_NUMBER(0))
/* Frames of this kind are machinery, not calls: a segment's sentinel, an entry from C. */
#define VMG_IS_TRANSITION VMG_PART_(VMG_PART_TRANSITION, VMG_NUMBER(0))
/* Backtracking to this frame loads register `name` from `slot`, for `vm bt -choice`. */
#define VMG_RESTORES(name, slot)                                                                   \
    VMG_ITEM_(VMG_ITEM_PART, 0, VMG_PART_RESTORES, 0, name "\0" slot, VMG_NUMBER(0))

/* A slot of the frame kind or record above. `role` is one of:
 *   VMG_PLAIN        a variable
 *   VMG_ARGUMENT     a variable that `bt` shows as an argument
 *   VMG_SAVED        a saved register, or other bookkeeping
 *   VMG_LINK         the next older frame; without one, that frame is adjacent
 *   VMG_RETURN       where the next older frame resumes
 *   VMG_PC           where this frame is executing
 *   VMG_ALTERNATIVE  where backtracking to this frame resumes
 *   VMG_SLOT_COUNT   how many VMG_SLOTS there are
 *   VMG_PROCEDURE, VMG_FILE, VMG_LINE   the frame's own name and position, in place of a label's
 *   VMG_ANCHOR       an address in the C frame that runs this frame, for `vm bt -mixed` */
#define VMG_SLOT(name, type, role, place) VMG_TYPED_(VMG_ITEM_SLOT, name, type, role, 0, place)
/* The variable part of a frame: slots from `first` on, toward VMG_GROWS_UP or VMG_GROWS_DOWN, to
 * which `| VMG_ARE_ARGUMENTS` may be added. Their number comes from a VMG_SLOT_COUNT slot, else
 * from VMG_FRAME_SLOTS, else they fill the gap to the frame that this one links to. Each is as
 * wide as `first`; for elements that are structs, use VMG_ARRAY of vmglass_objects.h. */
#define VMG_SLOTS(prefix, first_number, type, first, flags)                                        \
    VMG_TYPED_(VMG_ITEM_SLOTS, prefix, type, first_number, (flags) | VMG_DOUBTS_OF_ first, first)

/* ---- Values: a word with (word & mask) == bits, for masks of up to 16 bits ---- */

/* A signed integer above `shift` tag bits. */
#define VMG_TAG_INTEGER(name, mask, bits, shift)                                                   \
    VMG_TAG_(VMG_TAG_IS_INTEGER, name, mask, bits, shift, 0)
/* An index, above `shift` tag bits, into `names`: a static array of pointers to text. */
#define VMG_TAG_SYMBOL(name, mask, bits, shift, names)                                             \
    VMG_TAG_(VMG_TAG_IS_SYMBOL, name, mask, bits, shift, names),                                   \
        VMG_COUNT(VMG_NUMBER(VMG_LENGTH_(names)))
/* With the tag cleared, a pointer: to another value, or to itself when unbound; */
#define VMG_TAG_REFERENCE(name, mask, bits) VMG_TAG_(VMG_TAG_IS_REFERENCE, name, mask, bits, 0, 0)
/* to the head and tail of a list, which ends in a value shown as []; */
#define VMG_TAG_PAIR(name, mask, bits) VMG_TAG_(VMG_TAG_IS_PAIR, name, mask, bits, 0, 0)
/* to anything else, shown as name(zone+offset). */
#define VMG_TAG_POINTER(name, mask, bits) VMG_TAG_(VMG_TAG_IS_POINTER, name, mask, bits, 0, 0)
/* A tag that is the whole value, shown as its name. */
#define VMG_TAG_CONSTANT(name, mask, bits) VMG_TAG_(VMG_TAG_IS_CONSTANT, name, mask, bits, 0, 0)

/* ---- Pretty-printers: C types, by typedef name or struct tag, for GDB's `print` ---- */

/* A scalar type that is shown as `type`. Write "name *" for a pointer to a named type. */
#define VMG_PRINT_AS(c_type, type) VMG_TYPED_(VMG_ITEM_PRINTER, c_type, type, 0, 0, VMG_NUMBER(0))
/* A struct, or a pointer to it, that is a frame; or one segment of `zone`; */
#define VMG_PRINT_FRAME(c_type) VMG_PRINT_AS(c_type, (VMG_TYPE_FRAME, ""))
#define VMG_PRINT_SEGMENT(c_type, zone) VMG_PRINT_AS(c_type, (VMG_TYPE_SEGMENT, zone))
/* or a node of the list of older segments of `zone`; */
#define VMG_PRINT_SEGMENT_LIST(c_type, zone) VMG_PRINT_AS(c_type, (VMG_TYPE_SEGMENT_LIST, zone))
/* or any other record, whose VMG_SLOT items follow. `vm watch` can watch it whole. */
#define VMG_RECORD(c_type, type) VMG_LAYOUT_(VMG_ITEM_RECORD, c_type, "", 0, sizeof(type))

/* ---- Dumps from inside the process (link libvmglass.a) ----
 *
 * Each writes what the GDB command beside it shows, less source text, for the calling thread's
 * engine; vmg_dump covers every engine. They are async-signal-safe, allocate nothing, keep errno,
 * use under 32 KB of stack and survive corrupt pointers. They return 0, 1 if they reported damage,
 * or -1 if nothing could be written. Other threads keep running, and their stacks may change. */

int vmg_dump(int fd);                       /* all of these, and the tail of `vm trace` */
int vmg_dump_zones(int fd);                 /* vm zones */
int vmg_dump_registers(int fd);             /* vm regs */
int vmg_dump_backtrace(int fd);             /* vm bt */
int vmg_dump_frame(int fd, unsigned index); /* vm frame INDEX */
int vmg_dump_choices(int fd);               /* vm choices */

/* Dumps to `fd` on SIGSEGV, SIGBUS, SIGILL, SIGFPE and SIGABRT, then passes the signal to the
 * handler that was there before, or lets it kill the process and write its core. The calling thread
 * gets an alternate stack unless it has one. A fault that the earlier handler repairs is dumped
 * too, so a runtime that lives on such faults should call vmg_dump() from its own handler instead.
 * Returns 0, or -1 with errno set. */
int vmg_install_crash_handler(int fd);
/* Gives another thread its alternate stack: at least VMG_CRASH_STACK_SIZE bytes that outlive it. */
int vmg_use_crash_stack(void *memory, size_t size);
#define VMG_CRASH_STACK_SIZE 131072

#ifdef __cplusplus
}
#endif

#endif
