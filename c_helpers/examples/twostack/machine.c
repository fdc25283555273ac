/* The interpreter. Between instructions, and in every hook, the stacks are whole. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef COUNT_EVERY_EDGE
#define NOTE_EDGE(from, to) note_edge(from, to)
#else
#define NOTE_EDGE(from, to) (void)0
#endif
#define CODE(word) ((instruction *)(word))
#define FRAME(word) ((value *)(word))

size_t segment_words = 64;

static void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

static value *add_segment(segment **newest, const instruction *pc) {
    uint64_t started = VMG_HOOK_CLOCK();
    size_t bytes = sizeof(segment) + segment_words * sizeof(value);
    segment *added = allocate(bytes);
    VMG_HOOK_TIMED_ALLOCATION(SEGMENT_ALLOCATION, bytes, pc ? pc->procedure->start : NULL, started);
    added->older = *newest;
    added->size = segment_words;
    *newest = added;
    return added->words;
}

static void drop_segment(segment **newest) {
    segment *dropped = *newest;
    *newest = dropped->older;
    free(dropped);
}

context *new_context(const char *name) {
    context *c = allocate(sizeof *c);
    c->name = name;
    c->saved.hp = c->heap = allocate(HEAP_WORDS * sizeof(value));
    c->saved.sp = add_segment(&c->det, NULL);
    c->saved.pc = HALT_CODE;
    add_segment(&c->nondet, NULL);
    return c;
}

/* Returns the new frame, for the caller to fill in and publish. */
static value *reserve_nondet(engine *e, int words) {
    segment *s = e->context->nondet;
    value *below = e->now.maxfr;
    value *frame = (below ? below : s->words - 1) + words;
    if (frame >= s->words + s->size) {
        value *sentinel = add_segment(&e->context->nondet, e->now.pc) + TEMP_SIZE - 1;
        sentinel[PREVFR] = (value)below;
        sentinel[REDOIP] = (value)POP_NONDET_CODE;
        below = sentinel;
        frame = sentinel + words;
    }
    frame[PREVFR] = (value)below;
    return frame;
}

static void cut_to(engine *e, value *frame) {
    e->now.maxfr = frame;
    for (segment **s = &e->context->nondet;
         (*s)->older && (uintptr_t)frame - (uintptr_t)(*s)->words >= (*s)->size * sizeof(value);)
        drop_segment(s);
}

/* The newest frame that the hooks have been told of. */
static value *newest_choice(const engine *e) {
    value *frame = e->now.maxfr;
    return frame && CODE(frame[REDOIP]) == POP_NONDET_CODE ? FRAME(frame[PREVFR]) : frame;
}

static inline value *push_det(engine *e, const procedure *p, instruction *resume) {
    segment *s = e->context->det;
    value *sp = e->now.sp;
    if (sp + p->slots + 1 > s->words + s->size) {
        value *sentinel = add_segment(&e->context->det, e->now.pc) + 2;
        sentinel[OLD_SP] = (value)sp;
        sentinel[RETURN_ADDRESS] = (value)resume;
        sp = sentinel;
        resume = POP_DET_CODE;
    }
    for (int i = 0; i < p->slots; i++)
        *sp++ = NIL;
    *sp++ = (value)resume;
    return e->now.sp = sp;
}

static value depth_of(const instruction *position, const value *frame) {
    return position->procedure->frame_class == NONDET ? frame[DEPTH] : 0;
}

static value *push_nondet(engine *e, const procedure *p, instruction *resume) {
    value *frame = reserve_nondet(e, NONDET_SIZE + p->slots);
    frame[REDOIP] = (value)(p->end - 1);
    frame[REDOFR] = (value)frame;
    frame[SUCCIP] = (value)resume;
    frame[SUCCFR] = (value)e->now.curfr;
    frame[DEPTH] = depth_of(resume, e->now.curfr) + 1;
    for (int i = 0; i < p->slots; i++)
        frame[FIRST_NONDET_SLOT - i] = NIL;
    return e->now.curfr = e->now.maxfr = frame;
}

static inline void call(engine *e, const procedure *p, instruction *resume, const instruction *site,
                        bool is_tail) {
    value *frame = p->frame_class == DET ? push_det(e, p, resume) : push_nondet(e, p, resume);
    e->now.pc = p->start;
    VMG_HOOK_EDGE(p->entry);
    NOTE_EDGE(NULL, p->start);
    if (is_tail)
        VMG_HOOK_TAIL_CALL(p->start, site);
    else
        VMG_HOOK_CALL(p->start, site);
    if (p->frame_class == DET)
        VMG_HOOK_PUSH(p->start, frame, p->slots + 1);
    else
        VMG_HOOK_CHOICE(p->start, frame, frame[REDOIP], VMG_CHOICE_ORDINARY);
}

void start(engine *e, context *c, procedure *p, value argument) {
    e->now = c->saved;
    e->context = c;
    e->now.r[0] = argument;
    call(e, p, HALT_CODE, NULL, false);
}

static inline instruction *pop_det(engine *e, const procedure *p) {
    instruction *resume = CODE(e->now.sp[RETURN_ADDRESS]);
    e->now.sp -= p->slots + 1;
    if (resume == POP_DET_CODE) {
        resume = CODE(e->now.sp[RETURN_ADDRESS]);
        e->now.sp = FRAME(e->now.sp[OLD_SP]);
        drop_segment(&e->context->det);
    }
    return resume;
}

/* Backtracking leaves one chain of frames and revives another, as far as the frame that they share.
 */
static inline void account_for_backtracking(const instruction *from, const value *left,
                                            const instruction *to, const value *revived) {
#if defined(VMG_HOOKS) && !defined(NO_EDGE_COUNTS)
    uint64_t *leaving = from->here;
    uint64_t *reviving = to->here;
    for (value a = depth_of(from, left), b = depth_of(to, revived);
         a != b || (a && left != revived);) {
        if (a >= b) {
            VMG_HOOK_ABANDON(leaving);
            leaving = CODE(left[SUCCIP])->waits;
            left = FRAME(left[SUCCFR]);
            a--;
        } else {
            VMG_HOOK_RESUME(reviving);
            reviving = CODE(revived[SUCCIP])->waits;
            revived = FRAME(revived[SUCCFR]);
            b--;
        }
    }
    VMG_HOOK_ABANDON(leaving);
    VMG_HOOK_RESUME(reviving);
#else
    (void)from, (void)left, (void)to, (void)revived;
#endif
}

static void backtrack(engine *e) {
    value *frame = newest_choice(e);
    instruction *retry = CODE(frame[REDOIP]);
    account_for_backtracking(e->now.pc, e->now.curfr, retry, FRAME(frame[REDOFR]));
    cut_to(e, frame);
    e->now.curfr = FRAME(frame[REDOFR]);
    e->now.pc = retry;
    VMG_HOOK_REDO(retry->procedure->start, frame, retry);
}

static void push_temp(engine *e, instruction *at) {
    bool in_det = at->procedure->frame_class == DET;
    value *frame = reserve_nondet(e, in_det ? DET_TEMP_SIZE : TEMP_SIZE);
    frame[REDOIP] = (value)at->target;
    frame[REDOFR] = (value)e->now.curfr;
    if (in_det)
        frame[DETFR] = (value)e->now.sp;
    e->now.maxfr = frame;
    VMG_HOOK_CHOICE(at->procedure->start, frame, at->target,
                    in_det ? VMG_CHOICE_DET_TEMP : VMG_CHOICE_TEMP);
}

static void succeed(engine *e, const instruction *at) {
    value *frame = e->now.curfr;
    bool discards = at->operation == SUCCEED_DISCARD;
    if (discards)
        VMG_HOOK_SUCCEED_DISCARD(at->procedure->start);
    else
        VMG_HOOK_SUCCEED(at->procedure->start);
    VMG_HOOK_EDGE(at->taken);
    NOTE_EDGE(at, NULL);
    e->now.pc = CODE(frame[SUCCIP]);
    e->now.curfr = FRAME(frame[SUCCFR]);
    if (discards) {
        cut_to(e, FRAME(frame[PREVFR]));
        VMG_HOOK_CUT(e->now.pc->procedure->start, newest_choice(e));
    }
}

static value cons(engine *e, const instruction *at, value head, value tail) {
    value *cell = e->now.hp;
    if (cell == e->context->heap + HEAP_WORDS)
        abort();
    cell[0] = head;
    cell[1] = tail;
    e->now.hp += 2;
    VMG_HOOK_HEAP(at->procedure->start, cell, 2);
    VMG_HOOK_ALLOCATION(CELL_ALLOCATION, 2 * sizeof(value), at->procedure->start);
    return (value)cell + PAIR;
}

static inline value *slot(const engine *e, const instruction *at, int index) {
    return at->procedure->frame_class == DET ? &e->now.sp[FIRST_DET_SLOT - index]
                                             : &e->now.curfr[FIRST_NONDET_SLOT - index];
}

static inline void branch(engine *e, instruction *at, bool taken) {
    if (taken)
        VMG_HOOK_EDGE(at->taken);
    else
        VMG_HOOK_EDGE(at->not_taken);
    e->now.pc = taken ? at->target : at + 1;
    NOTE_EDGE(at, e->now.pc);
}

bool run(engine *e) {
    value *r = e->now.r;
    for (;;) {
        instruction *at = e->now.pc;
        switch (at->operation) {
        case CONSTANT:
            r[at->a] = at->b;
            break;
        case LOAD:
            r[at->a] = *slot(e, at, at->b);
            break;
        case STORE:
            *slot(e, at, at->b) = r[at->a];
            break;
        case ADD:
            r[at->a] = r[at->b] + r[at->c];
            break;
        case SUBTRACT:
            r[at->a] = r[at->b] - r[at->c];
            break;
        case INCREASE:
            r[at->a] = r[at->b] + INTEGER(at->c);
            break;
        case CONS:
            r[at->a] = cons(e, at, r[at->b], r[at->c]);
            break;
        case HEAD:
        case TAIL:
            r[at->a] = FRAME(r[at->b] - PAIR)[at->operation == TAIL];
            break;
        case PRINT:
            VMG_HOOK_LOG("%s found %ld", at->procedure->name, (long)r[at->a] / 4);
            break;
        case TRY:
            e->now.curfr[REDOIP] = (value)at->target;
            break;
        case PUSH_TEMP:
            push_temp(e, at);
            break;
        case MARK:
            *slot(e, at, at->b) = (value)e->now.maxfr;
            break;
        case CUT:
        case POP_TEMP:
            cut_to(e, FRAME(at->operation == CUT ? *slot(e, at, at->b) : e->now.maxfr[PREVFR]));
            VMG_HOOK_CUT(at->procedure->start, newest_choice(e));
            break;
        case CALL:
        case CALL_INDIRECT:
            call(e, &procedures[at->operation == CALL ? at->c : r[at->a] / 4], at + 1, at, false);
            continue;
        case IF_EQUAL:
            branch(e, at, r[at->a] == r[at->b]);
            continue;
        case IF_LESS:
            branch(e, at, r[at->a] < r[at->b]);
            continue;
        case JUMP:
            branch(e, at, true);
            VMG_HOOK_GOTO(at->procedure->start, at->target);
            continue;
        case TAIL_CALL:
            VMG_HOOK_EDGE(at->taken);
            NOTE_EDGE(at, NULL);
            call(e, &procedures[at->c], pop_det(e, at->procedure), at, true);
            continue;
        case PROCEED:
            VMG_HOOK_POP(at->procedure->start, e->now.sp);
            VMG_HOOK_PROCEED(at->procedure->start);
            VMG_HOOK_EDGE(at->taken);
            NOTE_EDGE(at, NULL);
            e->now.pc = pop_det(e, at->procedure);
            NOTE_EDGE(e->now.pc - 1, e->now.pc);
            continue;
        case SUCCEED:
        case SUCCEED_DISCARD:
            succeed(e, at);
            NOTE_EDGE(e->now.pc - 1, e->now.pc);
            continue;
        case FAIL:
            VMG_HOOK_FAIL(at->procedure->start);
            e->now.maxfr = FRAME(e->now.curfr[PREVFR]);
            backtrack(e);
            continue;
        case REDO:
            backtrack(e);
            continue;
        case STOP:
            NOTE_EDGE(at, at + 1);
            e->now.pc++;
            return true;
        default:
            return false;
        }
        NOTE_EDGE(at, at + 1);
        e->now.pc = at + 1;
    }
}

/* The machine's own account, for tests to compare with. */
void print_stacks(const engine *e) {
    const value *sp = e->now.sp;
    const value *frame = e->now.curfr;
    printf("calls:");
    for (const instruction *pc = e->now.pc; pc != HALT_CODE;) {
        const procedure *p = pc->procedure;
        if (p->frame_class == NONDET) {
            printf(" %s@%p", p->name, (const void *)frame);
            pc = CODE(frame[SUCCIP]);
            frame = FRAME(frame[SUCCFR]);
            continue;
        }
        printf(" %s@%p", p->name, (const void *)sp);
        pc = CODE(sp[RETURN_ADDRESS]);
        sp = p->frame_class == DET ? sp - p->slots - 1 : FRAME(sp[OLD_SP]);
    }
    printf("\nchoices:");
    for (frame = e->now.maxfr; frame; frame = FRAME(frame[PREVFR]))
        printf(" %s@%p", CODE(frame[REDOIP])->procedure->name, (const void *)frame);
    printf("\n");
}
