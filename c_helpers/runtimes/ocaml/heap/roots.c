/* The roots that modules and threads hold. */
#include "census.h"

enum { MOST_WORDS_GUESSED = 4096, RED_ZONE = 128, LARGEST_STACK = 1 << 20 };
/* Words of struct caml_thread_struct. */
enum { LAST_EXCEPTION_IN_4 = 12, LAST_EXCEPTION_IN_5 = 9 };

/* A block's symbol has no size, so it is found only by its name. The table has the place in the
 * list of units from which the next is the block's. */
static bool find_unit(vmg_session *s, ocaml_census *c, vmg_word block, vmg_child *unit) {
    vmg_children each = {0};
    for (vmg_word place = 0; !c->knows_units && ocaml_next_unit(s, &each, unit);
         place = each.data[0]) {
        ocaml_put(s, &c->units, unit->value.word, place + 1);
        unit->value.word = 0;
    }
    c->knows_units = true;
    each.data[0] = ocaml_get(&c->units, block);
    return each.data[0]-- && ocaml_next_unit(s, &each, unit);
}

static void name_global(vmg_session *s, ocaml_census *c, vmg_word block, vmg_word index) {
    vmg_child unit = {0};
    if (find_unit(s, c, block, &unit)) {
        vmg_heap_name(s, "%s[%llu]", unit.value.name, index);
        vmg_heap_explain(s, "a global of module %s", unit.value.name);
    } else {
        vmg_heap_explain(s, "field %llu of the module at 0x%llx", index, block);
    }
}

/* A unit has a table of its blocks, which ends in null. */
static void refer_from_unit(vmg_reader *r, ocaml_census *c, vmg_word table) {
    enum { LARGEST_UNIT = 1 << 24 };
    for (vmg_word block; (block = vmg_get_word(r, table)); table += OCAML_WORD) {
        vmg_word size = ocaml_size_in(vmg_get_word(r, block - OCAML_WORD));
        if (size > LARGEST_UNIT) {
            vmg_problem(r->session, block, "a module's block has a bad header");
            return;
        }
        for (unsigned i = 0; i < size && !r->failed; i++) {
            vmg_word value = ocaml_field(r, block, i);
            if (!r->failed && ocaml_refer(r->session, c, value, 0))
                name_global(r->session, c, block, i);
        }
    }
}

static bool is_not_passed_over(vmg_reader *probe, vmg_word address) {
    return address != ocaml_census_of(probe->session)->passed_over;
}

/* The static list of what Dynlink has loaded. OCaml 5 takes a lock before it adds to that. */
static vmg_word first_loaded_unit(vmg_reader *r, ocaml_census *c) {
    bool has_lock = ocaml_has_domains(r->session);
    vmg_word registrar = ocaml_symbol_address(r->session, has_lock ? "caml_register_dyn_globals"
                                                                   : "caml_register_dyn_global");
    c->passed_over = has_lock ? ocaml_static_in(r, registrar, NULL) : 0;
    vmg_word list = ocaml_static_in(r, registrar, is_not_passed_over);
    return list ? vmg_get_word(r, list) : 0;
}

static void refer_from_modules(vmg_session *s, ocaml_census *c) {
    vmg_reader r = vmg_reading(s, "the globals of a module");
    vmg_word units = ocaml_symbol_address(s, "caml_globals"), table;
    if (!units) {
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS,
                       "without the runtime's symbols, globals and finalisers cannot be found");
        return;
    }
    for (unsigned i = 0;
         (table = ocaml_field(&r, units, i)) && ocaml_may_be_unit(&r, OCAML_DATA_SEGMENTS, i); i++)
        refer_from_unit(&r, c, table);
    for (vmg_list each = vmg_list_from(&r, first_loaded_unit(&r, c), OCAML_WORD);
         vmg_list_next(&each);)
        refer_from_unit(&r, c, vmg_get_word(&r, each.node));
}

static void explain_engine(vmg_session *s, const ocaml_census *c, long long number) {
    if (c->engine_count > 1)
        vmg_heap_explain(s, ", in engine %lld", number);
}

/* Away from calls nothing says which registers and slots are live. */
static void guess_at_newest_frame(vmg_session *s, ocaml_census *c, long long number) {
    static const char names[OCAML_REGISTERS][4] = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp",
                                                   "",    "r8",  "r9",  "r10", "r11", "r12", "r13"};
    const ocaml_newest *newest = ocaml_newest_frame(s);
    vmg_reader r = vmg_reading(s, "the newest frame");
    unsigned level = ocaml_calls_in_c(s).count;
    vmg_word word;
    for (unsigned i = 0; i < OCAML_REGISTERS; i++)
        if (*names[i] && vmg_machine_register(s, level, i, &word) &&
            ocaml_refer(s, c, word, VMG_REFERENCE_IS_GUESS)) {
            vmg_heap_name(s, "$%s", names[i]);
            vmg_heap_explain(s, "a register");
            explain_engine(s, c, number);
        }
    for (unsigned i = 0;
         !newest->descriptor.address && i < newest->size / OCAML_WORD && i < MOST_WORDS_GUESSED;
         i++)
        if (ocaml_refer(s, c, ocaml_field(&r, newest->sp, i), VMG_REFERENCE_IS_GUESS)) {
            vmg_heap_explain(s, "the word at sp+%llu in frame 0", i * OCAML_WORD);
            explain_engine(s, c, number);
        }
}

/* The frame of the C function that was interrupted, with what a leaf may use below it. If OCaml
 * code was, it is empty, and at the end of the C stack. */
static ocaml_range interrupted_c_frame(vmg_reader *r) {
    vmg_session *s = r->session;
    vmg_native_frame frame, caller;
    unsigned calls = ocaml_calls_in_c(s).count;
    ocaml_range found = {0, 0};
    for (unsigned level = 0; level <= calls && vmg_native_frame_at(s, level, &frame); level++) {
        if (!frame.interrupted)
            continue;
        if (level == calls && ocaml_has_domains(s))
            frame.sp =
                vmg_get_word(r, ocaml_engine_variable(r, vmg_selected_engine(s), OCAML_AT_C_STACK));
        found = (ocaml_range){frame.sp, frame.sp};
        if (level < calls && ocaml_function_at(s, frame.pc) != frame.pc)
            found =
                (ocaml_range){frame.sp - RED_ZONE,
                              vmg_native_frame_at(s, level + 1, &caller) ? caller.sp : frame.sp};
    }
    return found;
}

static void explain_local_root(vmg_session *s, vmg_word address) {
    vmg_symbol function;
    vmg_heap_explain(s, "the local root at 0x%llx", address);
    if (ocaml_function_holding(s, address, &function))
        vmg_heap_explain(s, ", of the C function %s", function.name);
}

/* CAMLparam links a block of roots before it fills that in. */
static void refer_from_local_roots(vmg_session *s, ocaml_census *c, long long number) {
    vmg_reader r = ocaml_heap_reader(s, "the list of local roots");
    ocaml_local_roots each = ocaml_local_roots_of(&r);
    ocaml_range frame = interrupted_c_frame(&r);
    vmg_word newest = each.blocks.first,
             unfinished = newest >= frame.start && newest < frame.end ? frame.end : 0;
    if (newest && newest < frame.start && frame.start - newest < LARGEST_STACK &&
        ocaml_newest_frame(s)->finding == OCAML_FOUND) {
        vmg_problem(s, newest,
                    "the newest local roots lie beyond the end of the C stack: a function has "
                    "returned without CAMLreturn");
        return;
    }
    r.what = unfinished ? NULL : r.what;
    while (ocaml_next_local_root(&each)) {
        vmg_word value = vmg_get_word(&r, each.address);
        unsigned how = each.blocks.node < unfinished ? VMG_REFERENCE_MAY_BE_HALF_WRITTEN : 0;
        if (value && ocaml_refer(s, c, value, how)) {
            explain_local_root(s, each.address);
            explain_engine(s, c, number);
        }
    }
    if (r.failed && !r.what)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS, "a C function is registering its local roots");
}

static void refer_from_thread(vmg_session *s, ocaml_census *c, long long number) {
    vmg_heap_refer_from_engine(s);
    const ocaml_newest *newest = ocaml_newest_frame(s);
    if (newest->finding != OCAML_FOUND && newest->finding != OCAML_NO_FRAMES)
        vmg_heap_doubt(s, VMG_HEAP_LACKS_ROOTS, "the roots in a thread's frames are not known");
    else if (newest->finding == OCAML_FOUND && !newest->record &&
             (!newest->descriptor.address || newest->is_interrupted || !ocaml_calls_in_c(s).count))
        guess_at_newest_frame(s, c, number);
    refer_from_local_roots(s, c, number);
}

static void refer_from_thread_records(vmg_reader *r, ocaml_census *c, vmg_word first) {
    vmg_session *s = r->session;
    unsigned exception = ocaml_has_domains(s) ? LAST_EXCEPTION_IN_5 : LAST_EXCEPTION_IN_4;
    for (vmg_list ring = ocaml_threads_from(r, first); ocaml_next_thread(&ring);) {
        if (ocaml_refer(s, c, ocaml_field(r, ring.node, OCAML_THREAD_DESCRIPTOR),
                        VMG_REFERENCE_IS_INTERNAL))
            vmg_heap_explain(s, "the descriptor of a thread");
        if (ocaml_refer(s, c, ocaml_field(r, ring.node, exception), VMG_REFERENCE_IS_INTERNAL))
            vmg_heap_explain(s, "the exception that a thread raised last");
    }
}

/* The threads library is the usual user of this hook, and hides any before it. */
static void doubt_hooked_roots(vmg_reader *r) {
    vmg_word hook = ocaml_symbol_address(r->session, "caml_scan_roots_hook");
    if (hook && vmg_get_word(r, hook) && !vmg_constant(r->session, OCAML_THREAD_SELF))
        vmg_heap_doubt(r->session, VMG_HEAP_LACKS_ROOTS,
                       "C code has roots of its own, behind caml_scan_roots_hook");
}

void ocaml_refer_from_roots(vmg_session *s) {
    ocaml_census *c = ocaml_census_of(s);
    vmg_reader r = ocaml_heap_reader(s, "the list of threads");
    if (!c->minor_heap_count || c->work & OCAML_COMPACTS)
        return;
    refer_from_modules(s, c);
    for (long long number = 0; number < c->engine_count && vmg_heap_select_engine(s, number);
         number++)
        refer_from_thread(s, c, number);
    ocaml_refer_from_registries(s, c);
    if (!ocaml_has_domains(s))
        refer_from_thread_records(&r, c, ocaml_first_thread(&r));
    for (ocaml_domain each = {0}; ocaml_has_domains(s) && ocaml_next_domain(&r, &each);)
        refer_from_thread_records(&r, c, ocaml_active_thread(&r, &each));
    doubt_hooked_roots(&r);
}
