/* What the compiler would make of search.m:
 *
 *   10  main(!IO) :- Samples..., descend(Depth).
 *   20  descend(N) :- ( if N > 0 then descend(N - 1)
 *   21                  else first(1 .. Width) ).
 *   30  first(Xs) :- some [X] ( member(Xs, X),
 *   31                          accept(X) ).
 *   40  member([X | _], X).
 *   41  member([_ | Xs], X) :- member(Xs, X).
 *
 * Usage: search DEPTH WIDTH SKIPPED [waiting]. The first SKIPPED elements are not tried. */
#include "machine.h"

#include "layouts.h"

#include <stdlib.h>

static word depth, width, skipped, elements;
static word future;
word stops_in_commit;

#define HEAD(list) (((word *)((list)-1))[0])
#define TAIL(list) (((word *)((list)-1))[1])

#ifdef DEBUG
#define LABEL(label, index) MR_insert_internal_label(NULL, &&label, &labels[index])
#define EVENT(index) MR_trace(&labels[index])
#define AWAIT_REDO() PUSH_CHOICE(3, ENTRY(MR_do_trace_redo_fail_deep))
#else
#define LABEL(label, index) KEEP(&&label)
#define EVENT(index)
#define AWAIT_REDO()
#endif

/* clang-format off */
MODULE(main) LABEL(done, MAIN_CALLS); CODE(mercury__main_2_0);
    PUSH_DET(2);
    STACKVAR(1) = 99;
    r1 = depth;
    CALL(mercury__search__descend_1_0, done);
done:
    POP_AND_RETURN(2);
END

MODULE(descend) LABEL(deeper, DESCEND_RECURS); LABEL(deepest, DESCEND_CALLS);
CODE(mercury__search__descend_1_0);
    PUSH_DET(3);
    STACKVAR(1) = r1;
    if (r1-- > 0)
        CALL(mercury__search__descend_1_0, deeper);
    r1 = elements;
    CALL(mercury__search__first_1_0, deepest);
deeper:
    r1 += STACKVAR(1);
    POP_AND_RETURN(3);
deepest:
    POP_AND_RETURN(3);
END

/* Without the debugger, a commit borrows the redoip of the frame on top. */
MODULE(first) LABEL(found, FIRST_FINDS); KEEP(&&failed); LABEL(judged, FIRST_JUDGES);
CODE(mercury__search__first_1_0);
    PUSH_DET(5);
    STACKVAR(4) = (word)maxfr;
#ifdef DEBUG
    PUSH_CHOICE(4, &&failed);
    maxfr[DETFR] = (word)sp;
#else
    STACKVAR(2) = maxfr[REDOIP];
    STACKVAR(3) = maxfr[REDOFR];
    maxfr[REDOFR] = (word)curfr;
    maxfr[REDOIP] = (word)&&failed;
#endif
    STACKVAR(1) = r2 = r1;
    r1 = TYPE(int);
    CALL(mercury__search__member_2_0, found);
found:
    CALL(mercury__search__accept_1_0, judged);
judged:
    if (stops_in_commit)
        stop_here();
    if (!r1)
        JUMP(ENTRY(MR_do_redo));
failed:
    maxfr = (word *)STACKVAR(4);
#ifndef DEBUG
    maxfr[REDOIP] = STACKVAR(2);
    maxfr[REDOFR] = STACKVAR(3);
#endif
    POP_AND_RETURN(5);
END

MODULE(member) LABEL(later, MEMBER_LATER); LABEL(returned, MEMBER_RECURS);
LABEL(called, MEMBER_CALL); LABEL(exited, MEMBER_EXIT);
CODE(mercury__search__member_2_0);
    PUSH_NONDET(6, &&later);
    FRAMEVAR(4) = (word)&labels[MEMBER_REDO];
    if (HEAD(r2) > skipped) {
called:
        EVENT(MEMBER_CALL);
    }
    FRAMEVAR(5) = r1;
    FRAMEVAR(6) = r2;
    if (HEAD(r2) <= skipped)
        goto later;
    /* The last element leaves no alternative. */
    if (!TAIL(r2))
        curfr[REDOIP] = (word)ENTRY(MR_do_fail);
    r1 = r6 = HEAD(r2);
    AWAIT_REDO();
exited:
    EVENT(MEMBER_EXIT);
    SUCCEED();
later:
    curfr[REDOIP] = (word)ENTRY(MR_do_fail);
    r1 = FRAMEVAR(5);
    r2 = TAIL(FRAMEVAR(6));
    CALL(mercury__search__member_2_0, returned);
returned:
    SUCCEED();
END

/* It has no frame. */
MODULE(accept) LABEL(accepted, ACCEPT_ENDS); CODE(mercury__search__accept_1_0);
    stop_here();
accepted:
    r1 = r1 == width;
    JUMP(succip);
END

/* Waits for a future, a semaphore or the rest of a parallel conjunction, as r1 says. */
MODULE(worker) KEEP(&&resumed); CODE(mercury__search__worker_1_0);
    PUSH_DET(5);
    if (r1 < 2) {
        succip = &&resumed;
        JUMP(ENTRY(mercury__search__wait_1_0));
    }
    STACKVAR(4) = (word)MR_engine_base.context;
    STACKVAR(3) = (word)sp;
    STACKVAR(2) = 1;
    MR_engine_base.context->resume = &&resumed;
    JUMP(ENTRY(MR_do_idle));
resumed:
    POP_AND_RETURN(5);
END

MODULE(wait) CODE(mercury__search__wait_1_0);
    MR_engine_base.context->resume = ENTRY(mercury__thread__semaphore__nop);
    if (r1 == 0) {
        *++sp = (word)&future;
        MR_engine_base.context->resume = ENTRY(mercury__par_builtin__wait_resume);
    }
    JUMP(ENTRY(MR_do_idle));
END
    /* clang-format on */

    static void
    spawn_waiting_contexts(void) {
    static const char *const names[] = {"reader", "taker", "joiner", "finished"};
    for (word i = 0; i < 4; i++) {
        struct context *context = new_context(names[i], 64);
        r1 = i;
        run_context(context, ENTRY(mercury__search__worker_1_0));
        context->mutables = i < 3;
    }
    MR_thread_barrier_count = 3;
}

int main(int argc, char **argv) {
    depth = strtoul(argv[1], NULL, 10);
    width = strtoul(argv[2], NULL, 10);
    skipped = strtoul(argv[3], NULL, 10);
    word *cells = calloc(width, 2 * sizeof(word));
    for (word i = 0; i < width; i++) {
        cells[2 * i] = i + 1;
        cells[2 * i + 1] = i + 1 < width ? (word)&cells[2 * i + 2] + 1 : 0;
    }
    elements = (word)cells + 1;
    describe_samples();
    if (argc > 4)
        spawn_waiting_contexts();
    MR_program_entry_point = ENTRY(mercury__main_2_0);
    run_main(3 * depth + 14 * width + 64);
}
