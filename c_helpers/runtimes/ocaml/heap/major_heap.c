/* The old blocks: end to end in OCaml 4's chunks, and in OCaml 5's pools one to a slot. */
#include "census.h"

enum { WHITE = 0, GREY = 0x100, BLUE = 0x200, BLACK = 0x300 };
enum { CLEAN_PHASE = 1, SWEEP_PHASE = 2 };
enum { EPHEMERON_PHASE = 2 }; /* the last of OCaml 5 */
enum { LARGEST_SLOT = 128 };

typedef struct chunk_walk {
    vmg_reader *r;
    ocaml_census *c;
    vmg_word doomed_from; /* white blocks from here on will be freed */
    bool may_have_swept_on;
} chunk_walk;

void ocaml_add_damaged(vmg_session *s, ocaml_census *c, vmg_word header, vmg_word end) {
    vmg_object object = {.address = header + OCAML_WORD,
                         .type = OCAML_DAMAGED_TYPE,
                         .bytes = 2 * OCAML_WORD,
                         .header = OCAML_WORD};
    if (ocaml_is_settled(c))
        vmg_heap_add(s, &object);
    else
        vmg_note(s, "there is no header at 0x%llx, where one may be being written", header);
    if (end <= object.address)
        return;
    ocaml_add_range(s, &c->unlisted, object.address, end);
    vmg_heap_doubt(s, VMG_HEAP_LACKS_GARBAGE,
                   "past a bad header, blocks were found only through pointers to them");
}

/* During a slice the sweeper's place is in a register, but it is before the first black block. */
static unsigned flags_in_chunk(chunk_walk *w, vmg_word at, vmg_word colour) {
    if (colour == BLUE)
        return VMG_OBJECT_IS_FREE;
    if (at >= w->doomed_from && colour == BLACK)
        w->may_have_swept_on = false;
    bool is_doomed = at >= w->doomed_from && colour == WHITE && !w->may_have_swept_on;
    return VMG_OBJECT_MAY_DANGLE | (is_doomed ? VMG_OBJECT_IS_DOOMED : 0);
}

static bool add_chunk(chunk_walk *w, vmg_word at, vmg_word end) {
    vmg_session *s = w->r->session;
    /* A header of zeros passes for a spare word, and the field after it gives it away. */
    for (vmg_word last_end = at; at < end;) {
        vmg_word header = vmg_get_word(w->r, at), size = ocaml_size_in(header);
        vmg_word colour = header & OCAML_COLOUR;
        if (w->r->failed)
            return false;
        if (size >= (end - at) / OCAML_WORD || colour == GREY ||
            (ocaml_tag_in(header) == OCAML_INFIX_TAG && colour != BLUE)) {
            ocaml_add_damaged(s, w->c, last_end, end);
            return true;
        }
        vmg_object object = ocaml_object_at(s, w->c, at + OCAML_WORD,
                                            colour == BLUE ? header | OCAML_ABSTRACT_TAG : header);
        object.flags = flags_in_chunk(w, at, colour);
        if (size && !vmg_heap_add(s, &object))
            return false;
        at += object.bytes;
        last_end = size ? at : last_end;
    }
    return true;
}

static void add_chunks(vmg_reader *r, ocaml_census *c) {
    vmg_session *s = r->session;
    vmg_segment first;
    vmg_word phase_at = vmg_constant(s, OCAML_COLLECTOR_PHASE);
    vmg_word sweeper_at = ocaml_symbol_address(s, "caml_gc_sweep_hp");
    vmg_word phase =
        vmg_get_unsigned(r, phase_at ? phase_at : ocaml_symbol_address(s, "caml_gc_phase"), 4);
    chunk_walk w = {r, c, phase == CLEAN_PHASE ? 0 : ~0ULL, false};
    if (phase == SWEEP_PHASE && sweeper_at) {
        w.doomed_from = vmg_get_word(r, sweeper_at);
        w.may_have_swept_on = c->work & OCAML_RUNS_RUNTIME;
    }
    if (!vmg_newest_segment(s, "major", &first)) {
        vmg_problem(s, 0, "the major heap is missing");
        return;
    }
    long long header = -OCAML_CHUNK_HEADER_SIZE(vmg_constant(s, OCAML_HEADER_VERSION));
    for (vmg_list chunks = vmg_list_from(r, first.record, header + OCAML_CHUNK_NEXT);
         vmg_list_next(&chunks);) {
        vmg_word size = vmg_get_word(r, chunks.node + (vmg_word)(header + OCAML_CHUNK_SIZE));
        if (!add_chunk(&w, chunks.node, chunks.node + size))
            return;
    }
}

typedef struct pool_walk {
    ocaml_census *c;
    vmg_word garbage, unmarked; /* the second is doomed too once marking has ended */
    vmg_word count;
} pool_walk;

/* Slots are never much larger than their blocks. */
static bool suits_slot(vmg_reader *r, vmg_word header, const ocaml_pool *pool) {
    vmg_reader probe = vmg_probing(r->session);
    vmg_word bytes = (ocaml_size_in(header) + 1) * OCAML_WORD;
    if (pool->end - pool->first == pool->slot_size)
        vmg_get_word(&probe, pool->end - OCAML_WORD);
    return ocaml_size_in(header) && ocaml_tag_in(header) != OCAML_INFIX_TAG && !probe.failed &&
           bytes <= pool->slot_size && 8 * bytes > 7 * pool->slot_size;
}

static bool add_pool(vmg_reader *r, const ocaml_pool *pool, void *context) {
    vmg_session *s = r->session;
    pool_walk *w = context;
    bool is_large = pool->end - pool->first == pool->slot_size;
    w->count++;
    for (vmg_word at = pool->first; at < pool->end; at += pool->slot_size) {
        vmg_word header = vmg_get_word(r, at);
        if (r->failed)
            return false;
        if (!header && !is_large)
            continue;
        if (!suits_slot(r, header, pool) || (is_large && ocaml_size_in(header) < LARGEST_SLOT)) {
            ocaml_add_damaged(s, w->c, at, 0);
            continue;
        }
        vmg_object object = ocaml_object_at(s, w->c, at + OCAML_WORD, header);
        vmg_word colour = header & OCAML_COLOUR;
        object.flags = VMG_OBJECT_MAY_DANGLE |
                       (colour == w->garbage || colour == w->unmarked ? VMG_OBJECT_IS_DOOMED : 0);
        if (is_large)
            ocaml_add_range(s, &w->c->large_blocks, at, pool->end);
        if (!vmg_heap_add(s, &object))
            return false;
    }
    return true;
}

static void add_pools(vmg_reader *r, ocaml_census *c) {
    bool has_marked =
        vmg_get_unsigned(r, vmg_constant(r->session, OCAML_COLLECTOR_PHASE), 4) == EPHEMERON_PHASE;
    pool_walk w = {c, ocaml_colour(r, OCAML_GARBAGE),
                   ocaml_colour(r, has_marked ? OCAML_UNMARKED : OCAML_GARBAGE), 0};
    bool is_whole = ocaml_each_pool(r, OCAML_ANY_SIZE, add_pool, &w);
    c->may_lack_large_blocks = !is_whole || w.count != ocaml_counted_pools(r);
    if (c->may_lack_large_blocks && is_whole)
        vmg_heap_doubt(r->session, VMG_HEAP_LACKS_GARBAGE,
                       "the runtime counts %llu pools and large blocks and lists %llu, as while it "
                       "sweeps one; the others' garbage is missing",
                       ocaml_counted_pools(r), w.count);
}

void ocaml_add_old_blocks(vmg_session *s, ocaml_census *c) {
    vmg_reader r = ocaml_heap_reader(s, "the major heap");
    if (ocaml_has_domains(s))
        add_pools(&r, c);
    else
        add_chunks(&r, c);
}
