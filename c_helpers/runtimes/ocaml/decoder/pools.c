/* The major heap of OCaml 5.3: pools of equal slots, and large blocks from malloc. Each domain
 * lists its own, and those of domains that have ended wait in a common set. All of it is private.
 */
#include "multicore.h"

enum { CLASS_COUNT = 32, LARGEST_SLOT = 128, PAGE = 4096 };
/* Words of a pool's header, and of a large block's. */
enum { POOL_NEXT, POOL_FREE, POOL_OWNER, POOL_CLASS, POOL_HEADER_WORDS };
enum { LARGE_OWNER, LARGE_NEXT, LARGE_HEADER_WORDS };
/* Words of struct heap_stats. */
enum { COUNTED_POOL_WORDS = 0, COUNTED_LARGE_BLOCKS = 7 };

/* Where a set has its tables of lists by size class, its lists of large blocks, and its counts. */
typedef struct pool_set {
    unsigned tables, table_count, large, large_count, counts;
} pool_set;

static const pool_set domains_set = {0, 4, 128, 2, 132}, orphans_set = {14, 2, 78, 1, 6};

static const unsigned char slot_words[CLASS_COUNT] = {1,  2,  3,  4,  5,  6,  7,  8,   10,  12, 14,
                                                      16, 17, 19, 22, 25, 28, 32, 33,  37,  42, 47,
                                                      53, 59, 65, 73, 81, 89, 99, 108, 118, 128};

/* The slots end where the pool does. */
static ocaml_pool pool_of_class(vmg_word address, vmg_word size_class) {
    vmg_word size = slot_words[size_class] * OCAML_WORD, end = address + OCAML_POOL_SIZE;
    return (ocaml_pool){end - (OCAML_POOL_SIZE - POOL_HEADER_WORDS * OCAML_WORD) / size * size, end,
                        size};
}

static ocaml_pool large_block(vmg_reader *r, vmg_word header) {
    vmg_word size = ((vmg_get_word(r, header) >> OCAML_SIZE_SHIFT) + 1) * OCAML_WORD;
    return (ocaml_pool){header, header + size, size};
}

static bool is_pool_header(vmg_reader *r, vmg_word address, const vmg_word *words) {
    return words[POOL_NEXT] % PAGE == 0 && words[POOL_CLASS] - 1 < CLASS_COUNT - 1 &&
           (!words[POOL_FREE] || words[POOL_FREE] - address < OCAML_POOL_SIZE) &&
           (!words[POOL_OWNER] || ocaml_is_domain_state(r, words[POOL_OWNER]));
}

/* To search the lists would read a page of every pool. A pool starts at a page, with a header that
 * no run of blocks looks like. */
bool ocaml_pool_at(vmg_reader *r, vmg_word header, ocaml_pool *pool) {
    vmg_reader probe = vmg_probing(r->session);
    vmg_word owner = vmg_get_word(&probe, header - LARGE_HEADER_WORDS * OCAML_WORD);
    *pool = large_block(&probe, header);
    if (pool->slot_size > LARGEST_SLOT * OCAML_WORD && owner % OCAML_WORD == 0 &&
        ocaml_is_domain_state(r, owner))
        return true;
    probe = vmg_probing(r->session);
    vmg_word words[POOL_HEADER_WORDS];
    for (vmg_word page = header & ~(vmg_word)(PAGE - 1);
         header - page < OCAML_POOL_SIZE && vmg_get_words(&probe, page, words, POOL_HEADER_WORDS);
         page -= PAGE) {
        words[POOL_CLASS] &= 0xFFFFFFFF;
        if (is_pool_header(r, page, words)) {
            *pool = pool_of_class(page, words[POOL_CLASS]);
            return true;
        }
    }
    return false;
}

typedef struct pool_visit {
    unsigned size_class;
    bool (*see)(vmg_reader *, const ocaml_pool *, void *);
    void *context;
} pool_visit;

/* A pool heads a domain's list for a moment before its header is written. Until then it may lead
 * on to spare pools, which have no owner. Nor has one that was adopted from a domain that ended. */
static bool visit_class(vmg_reader *r, vmg_word first, unsigned size_class, bool is_owned,
                        const pool_visit *v) {
    for (vmg_list pools = vmg_list_from(r, first, POOL_NEXT * OCAML_WORD); vmg_list_next(&pools);) {
        ocaml_pool pool = pool_of_class(pools.node, size_class);
        bool is_of_class =
            vmg_get_unsigned(r, pools.node + POOL_CLASS * OCAML_WORD, 4) == size_class;
        if (pools.node % PAGE == 0 && is_owned && !is_of_class &&
            (pools.count == 1 || !ocaml_field(r, pools.node, POOL_OWNER)))
            break;
        if (pools.node % PAGE || !is_of_class)
            return r->what && !r->failed &&
                   vmg_problem(r->session, pools.node, "a pool of the major heap has a bad header");
        if (!v->see(r, &pool, v->context))
            return false;
    }
    return !r->failed;
}

static bool visit_set(vmg_reader *r, vmg_word at, const pool_set *set, const pool_visit *v) {
    for (unsigned list = 0; at && list < set->table_count * CLASS_COUNT; list++)
        if ((!v->size_class || list % CLASS_COUNT == v->size_class) &&
            !visit_class(r, ocaml_field(r, at, set->tables + list), list % CLASS_COUNT,
                         set == &domains_set, v))
            return false;
    for (unsigned list = 0; at && !v->size_class && list < set->large_count; list++)
        for (vmg_list blocks =
                 vmg_list_from(r, ocaml_field(r, at, set->large + list), LARGE_NEXT * OCAML_WORD);
             vmg_list_next(&blocks);) {
            ocaml_pool pool = large_block(r, blocks.node + LARGE_HEADER_WORDS * OCAML_WORD);
            if (r->failed || !v->see(r, &pool, v->context))
                return false;
        }
    return !r->failed;
}

bool ocaml_each_pool(vmg_reader *r, unsigned size_class,
                     bool (*see)(vmg_reader *, const ocaml_pool *, void *), void *context) {
    const pool_visit v = {size_class, see, context};
    for (ocaml_domain each = {0}; ocaml_next_domain(r, &each);)
        if (!visit_set(r, ocaml_domain_member(r, each.state, OCAML_AT_POOLS), &domains_set, &v))
            return false;
    return visit_set(r, ocaml_static(r, OCAML_USES_ORPHANED_POOLS, NULL), &orphans_set, &v);
}

static vmg_word counted_in(vmg_reader *r, vmg_word at, const pool_set *set) {
    return at ? ocaml_field(r, at, set->counts + COUNTED_POOL_WORDS) * OCAML_WORD /
                        OCAML_POOL_SIZE +
                    ocaml_field(r, at, set->counts + COUNTED_LARGE_BLOCKS)
              : 0;
}

vmg_word ocaml_counted_pools(vmg_reader *r) {
    vmg_word count = counted_in(r, ocaml_static(r, OCAML_USES_ORPHANED_POOLS, NULL), &orphans_set);
    for (ocaml_domain each = {0}; ocaml_next_domain(r, &each);)
        count += counted_in(r, ocaml_domain_member(r, each.state, OCAML_AT_POOLS), &domains_set);
    return count;
}
