/* What the runtime is doing on a thread. No flag says, so it is told from the exported functions on
 * the C stack, which strip leaves. */
#include "c_side.h"

/* The runtime's own calls are few, and at most a crash handler's lie above them. */
enum { MOST_CALLS = 48, MOST_FRAMES_SEARCHED = 4096 };

static unsigned work_of(const char *function) {
    static const struct {
        const char *prefix;
        unsigned work;
    } known[] = {
        {"caml_alloc_shr", OCAML_RESHAPES_HEAP},
        {"caml_shared_try_alloc", OCAML_RESHAPES_HEAP},
        {"caml_input_val", OCAML_RESHAPES_HEAP},
        {"caml_obj_truncate", OCAML_RESHAPES_HEAP},
        {"caml_update_dummy", OCAML_RESHAPES_HEAP},
        {"caml_set_minor_heap", OCAML_RESHAPES_HEAP},
        {"caml_set_allocation_policy", OCAML_RESHAPES_HEAP},
        {"caml_stat_resize", OCAML_RESHAPES_HEAP},
        {"caml_skiplist_", OCAML_RESHAPES_HEAP},
        {"caml_compact_heap", OCAML_COMPACTS},
        {"caml_make_free_blocks", OCAML_COMPACTS},
        {"caml_shrink_heap", OCAML_COMPACTS},
        {"caml_major_collection_slice", OCAML_MARKS_OR_SWEEPS},
        {"caml_finish_major_cycle", OCAML_MARKS_OR_SWEEPS},
        {"caml_modify", OCAML_IS_IN_BARRIER},
        {"caml_initialize", OCAML_IS_IN_BARRIER},
        {"caml_array_fill", OCAML_IS_IN_BARRIER},
        {"caml_uniform_array_fill", OCAML_IS_IN_BARRIER},
        {"caml_atomic_", OCAML_IS_IN_BARRIER},
        {"caml_realloc_ref_table", OCAML_IS_IN_BARRIER},
        {"caml_leave_blocking_section", OCAML_TAKES_RUNTIME_LOCK},
        {"caml_thread_yield", OCAML_TAKES_RUNTIME_LOCK},
        {"caml_c_thread_", OCAML_TAKES_RUNTIME_LOCK},
    };
    if (vmg_same(function, "caml_compact_heap_maybe"))
        return 0;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (vmg_after(function, known[i].prefix))
            return known[i].work;
    return 0;
}

vmg_word ocaml_symbol_address(vmg_session *s, const char *name) {
    vmg_word address;
    return vmg_symbol_named(s, name, &address) ? address : 0;
}

static bool is_beside_runtime(vmg_session *s, vmg_word pc) {
    vmg_word start, end;
    return vmg_section(s, ".text", vmg_constant(s, OCAML_CALL_GC), &start, &end) && pc >= start &&
           pc < end;
}

ocaml_c_calls ocaml_calls_in_c(vmg_session *s) {
    vmg_reader probe = vmg_probing(s);
    ocaml_c_calls calls = {0, 0};
    ocaml_c_frame frame;
    for (; calls.count < MOST_CALLS && ocaml_read_c_frame(&probe, calls.count, &frame) &&
           frame.code == OCAML_IN_C;
         calls.count++) {
        vmg_symbol function;
        bool is_named = vmg_symbol_at(s, frame.native.pc - !frame.native.interrupted, &function);
        calls.work |= OCAML_RUNS_C | (is_named ? work_of(function.name) : 0);
        if (is_named ? vmg_after(function.name, "caml_") != NULL
                     : is_beside_runtime(s, frame.native.pc))
            calls.work |= OCAML_RUNS_RUNTIME;
    }
    if (calls.work & OCAML_RUNS_RUNTIME && !ocaml_symbol_address(s, "caml_alloc_shr"))
        calls.work |= OCAML_RESHAPES_HEAP | OCAML_TAKES_RUNTIME_LOCK;
    return calls;
}

bool ocaml_function_holding(vmg_session *s, vmg_word address, vmg_symbol *function) {
    vmg_reader probe = vmg_probing(s);
    ocaml_c_frame frame;
    vmg_native_frame caller;
    for (unsigned level = 0;
         level < MOST_FRAMES_SEARCHED && ocaml_read_c_frame(&probe, level, &frame) &&
         vmg_native_frame_at(s, level + 1, &caller);
         level++)
        if (frame.code == OCAML_IN_C && address >= frame.native.sp && address < caller.sp)
            return vmg_symbol_at(s, frame.native.pc - !frame.native.interrupted, function);
    return false;
}
