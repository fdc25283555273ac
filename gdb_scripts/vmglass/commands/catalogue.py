"""Every `vm` command: its module here, options, completion and help.

This is all that loading vmglass reads; a command's code is imported when it is first used.
"""

from __future__ import annotations

LISTING = "json all"

# name: (module, options, what its argument completes as, help). See candidates.py for the third.
COMMANDS: dict[str, tuple[str, str, str, str]] = {
    "info": (
        "look",
        LISTING,
        "",
        """List the runtimes in the program, and what each describes.
Usage: vm info [-json]""",
    ),
    "runtime": (
        "look",
        "profile=",
        "runtime",
        """Select one of a program's several runtimes.
Usage: vm runtime [NAME | NUMBER]
       vm runtime -profile FILE
-profile reads the program by a profile that `vmglass make-profile` wrote.""",
    ),
    "zones": (
        "look",
        LISTING,
        "",
        """List each zone and segment, with its bounds, guard and use.
Usage: vm zones [-json] [-all]
Bounds are offsets in words; with `set vm raw-addresses on` they are addresses.""",
    ),
    "regs": (
        "look",
        LISTING,
        "",
        """List the virtual machine's registers, decoded.
Usage: vm regs [-json] [-all]
-all adds the hidden registers, and those that are not known to be live.""",
    ),
    "choices": (
        "look",
        LISTING + " full summary",
        "",
        """List the choice points, newest first.
Usage: vm choices [-json] [-all] [-full | -summary] [COUNT]
-full gives each slot a line, with its place. A negative COUNT lists the oldest.
-summary counts them by procedure, the most numerous first, which finds a missing cut.""",
    ),
    "bt": (
        "look",
        LISTING + " full mixed engines choice=",
        "",
        """List the virtual machine's call chain, newest first.
Usage: vm bt [-json] [-all] [-full] [-mixed] [-engines] [-choice N] [COUNT]
  -full      add each frame's slots
  -mixed     interleave the C frames, numbered as for `frame`; the others are for `vm frame`
  -engines   every engine's chain
  -choice N  the chain that backtracking to choice point N would restore
A long chain is folded, unless -all or a COUNT is given. A negative COUNT lists the oldest.""",
    ),
    "stack": (
        "look",
        LISTING + " full",
        "stack",
        """List any of the runtime's stacks, such as a trail.
Usage: vm stack [-json] [-all] [-full] NAME [COUNT]""",
    ),
    "frame": (
        "look",
        LISTING + " full choice=",
        "",
        """Select and show a frame of `vm bt`.
Usage: vm frame [-json] [-full] [-choice N] [NUMBER]""",
    ),
    "up": (
        "look",
        LISTING,
        "",
        """Select and show an older frame.
Usage: vm up [COUNT]""",
    ),
    "down": (
        "look",
        LISTING,
        "",
        """Select and show a newer frame.
Usage: vm down [COUNT]""",
    ),
    "list": (
        "source",
        LISTING,
        "label or line",
        """List the source around the selected frame, whose line is marked =>.
Usage: vm list [-json] [-all] [PROCEDURE | [FILE:]LINE[,LAST] | + | -]
+ and - list the lines after and before the last listing, and -all the whole file.
It obeys `set listsize`, `directory` and `set substitute-path`.""",
    ),
    "locals": (
        "look",
        LISTING,
        "",
        """List the selected frame's slots, with their values and places.
Usage: vm locals [-json] [-all]
-all adds its links and saved registers.""",
    ),
    "print": (
        "look",
        LISTING + " register children c",
        "path",
        """Show a variable, a part of one, or a word, as a value of the language.
Usage: vm print [-json] [-children] [-register | -c] PATH | REGISTER | EXPRESSION
A PATH is a variable or a global, then any of .FIELD, [INDEX] and ["KEY"].
  -children  list what it holds, each with the step that leads to it
  -register  it is a register, even if a variable has that name
  -c         it is a C expression, even if a variable has that name
It obeys `set print elements` and `set print max-depth`.""",
    ),
    "disassemble": (
        "disassembly",
        LISTING,
        "label or path",
        """List the instructions of the selected frame, a procedure, or a function value.
Usage: vm disassemble [-json] [-all] [PROCEDURE | PATH]
For a frame, => marks the current instruction, and the operand stack follows where it is known.
Machine code is GDB's disassembly with the language's labels; -all lifts its limit on length.""",
    ),
    "label": (
        "look",
        LISTING,
        "label",
        """Name a code address, or find the address of a name.
Usage: vm label [-json] NAME | SYMBOL | EXPRESSION""",
    ),
    "where": (
        "look",
        LISTING + " c",
        "path",
        """Say which engine, zone, frame and slot, or which object, hold an address.
Usage: vm where [-json] [-c] PATH | &PATH | EXPRESSION
A PATH stands for the word that it holds, and &PATH for its own place.
-c reads a C expression, even if a variable has that name.""",
    ),
    "engines": (
        "look",
        LISTING,
        "",
        """List the engines and suspended contexts, blocked threads and deadlocks.
Usage: vm engines [-json] [-all]""",
    ),
    "engine": (
        "look",
        LISTING,
        "",
        """Select an engine or a context.
Usage: vm engine [NUMBER]
The choice lasts until the program stops again or another thread is selected.""",
    ),
    "tasks": (
        "tasks",
        LISTING + " full",
        "",
        """List the tasks or coroutines, with their stacks and what each waits for.
Usage: vm tasks [-json] [-all] [-full] [COUNT]
Tasks with like stacks are shown once, the rarest first. Deadlocks are listed last.
  -all   every task by itself, with every frame
  -full  every task by itself, with its frames' slots
COUNT limits the frames of each.""",
    ),
    "task": (
        "tasks",
        LISTING + " full",
        "task",
        """Select and show a task, for `vm bt`, `vm frame`, `vm locals` and `vm print`.
Usage: vm task [-json] [-all] [-full] NUMBER | NAME
The choice lasts until the program stops again or another thread is selected.""",
    ),
    "check": (
        "look",
        LISTING + " heap",
        "",
        """Validate every link, size, zone and label of every stack.
Usage: vm check [-json] [-heap]
-heap also checks every object and reference, and gives each fault's path from a root.""",
    ),
    "heap": (
        "heaps",
        LISTING + " full limit= retained c save= compare= snapshot=",
        "type",
        """Count the heap's objects and bytes by type, or list those of one type.
Usage: vm heap [-json] [-all] [-full] [-limit N] [TYPE]
       vm heap -retained [-c] [PATH | EXPRESSION]
       vm heap -save FILE | -compare FILE | -snapshot FILE
  -retained  the objects that keep the most alive, of all or of what one object keeps
  -save      write the census; -compare then shows what has grown since
  -snapshot  write a .heapsnapshot, for Chrome's DevTools""",
    ),
    "why": (
        "heaps",
        LISTING + " full c",
        "path",
        """Show a shortest path from a root to an object.
Usage: vm why [-json] [-all] [-full] [-c] PATH | EXPRESSION
An address may be anywhere inside the object. -all keeps the middle of a long path.""",
    ),
    "referrers": (
        "heaps",
        LISTING + " full limit= c",
        "path",
        """List the roots and objects that refer to an object, each with its field.
Usage: vm referrers [-json] [-all] [-full] [-limit N] [-c] PATH | EXPRESSION""",
    ),
    "graph": (
        "drawing",
        "waits all object= why=",
        "file",
        """Draw choice points, frames and their links, or part of the heap.
Usage: vm graph [-all] [-waits | -object PATH | -why PATH] [FILE]
-object draws an object among its neighbours, and -why its path from a root.
-waits draws who waits for whom, with deadlocks in red.
It writes SVG to a FILE that ends in .svg, and DOT otherwise. Without -all it draws both ends of a
deep stack.""",
    ),
    "decoder": (
        "look",
        "",
        "file",
        """Load a runtime's decoder into GDB. This runs the library's code.
Usage: vm decoder FILE""",
    ),
    "set": (
        "assign",
        "raw register",
        "path",
        """Write a variable, a part of one, or a register.
Usage: vm set [-raw] [-register] NAME = VALUE
NAME may be a path, as in `vm print`, or `return`, for the frame's return address.
  -raw       VALUE is a GDB expression, written as it is
  -register  NAME is a register, even if a slot has that name""",
    ),
    "break": (
        "breaking",
        "event= call=",
        "label or line",
        """Stop at a procedure, a line, an event or a call number.
Usage: vm break PROCEDURE | FILE:LINE [if CONDITION]
       vm break [-event KINDS] [-call N] [PROCEDURE] [if CONDITION]
These are GDB breakpoints: see `condition`, `ignore`, `commands` and `delete`.
With no argument, list what each has become. -event and -call need hooks.""",
    ),
    "tbreak": (
        "breaking",
        "event= call=",
        "label or line",
        """Like `vm break`, but delete the breakpoint when it has stopped once.
Usage: vm tbreak [-event KINDS] [-call N] [PROCEDURE | FILE:LINE] [if CONDITION]""",
    ),
    "catch": (
        "breaking",
        "uncaught temporary",
        "exception",
        """Stop where an exception is raised, before any frame has been left.
Usage: vm catch [-uncaught] [-temporary] [TYPE] [if CONDITION]
  -uncaught   only if no handler will catch it
  -temporary  only once""",
    ),
    "step": (
        "stepping",
        "line ports",
        "",
        """Run to the next source line; or with hooks, to the next call, exit, failure or redo.
Usage: vm step [-line | -ports] [COUNT]
A logic program goes by ports, and shows each goal and each cut.
-line and -ports go that way even if there are hooks.""",
    ),
    "next": (
        "stepping",
        "line",
        "",
        """Like `vm step`, but do not stop inside a call.
Usage: vm next [-line] [COUNT]""",
    ),
    "finish": (
        "stepping",
        "",
        "",
        """Run until the selected frame's call returns, fails or is abandoned.
Usage: vm finish""",
    ),
    "redo": (
        "stepping",
        "",
        "",
        """Run until the machine backtracks into a choice point, or cuts it away.
Usage: vm redo [NUMBER]""",
    ),
    "watch": (
        "watching",
        "log site register c",
        "path",
        """Stop when a variable, a register, a word or a record changes.
Usage: vm watch [-log] [-register | -c] PATH | REGISTER | EXPRESSION [if CONDITION]
       vm watch -site PROCEDURE [from SITE]
A watch on a frame's own slot ends with its call. -c reads a C expression, as in `vm print`.
-site watches a call site's counts in the profile.
-log puts a word's changes into the trace and does not stop; `vm watch -log off` ends that.""",
    ),
    "trace": (
        "recorded",
        LISTING + " full event= procedure= engine= chrome= time registers",
        "=on or =off or =clear or =events or =select",
        """List the recorded events, oldest first, or control the recorder.
Usage: vm trace [-json] [-all] [-full] [-event KINDS] [-procedure NAME] [-engine N] [COUNT]
       vm trace -chrome FILE
       vm trace on [-time] [-registers] | off | clear | events [KINDS] | select [CALLS]
-full adds the recorded times and registers. A negative COUNT lists the newest.
CALLS is like 100-200,5000- or NAME:COUNT or @SITE:COUNT.""",
    ),
    "allocs": (
        "recorded",
        LISTING + " since time",
        "=on or =off or =reset or =mark",
        """Show allocations by kind, size, latency and procedure.
Usage: vm allocs [-json] [-all] [-since] [COUNT]
       vm allocs on [-time] | off | reset | mark
-since shows the change since `vm allocs mark`.""",
    ),
    "profile": (
        "recorded",
        LISTING + " callers callees callgrind= folded= dot= stacks",
        "label or =on or =off or =reset",
        """Show calls, exits, failures and redos by procedure and call site.
Usage: vm profile [-json] [-all] [[-callers | -callees] PROCEDURE]
       vm profile -callgrind FILE | -folded FILE | -dot FILE [PROCEDURE]
       vm profile on [-stacks] | off | reset
For one procedure, it shows callers, callees and the flow graph's edge counts.""",
    ),
}
