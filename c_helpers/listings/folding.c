/* Decides which frames of a long stack to leave out, in one pass and constant memory.
 *
 * Once up to MAX_PERIOD frames have been seen twice over, further repeats are hidden, but for the
 * last round. Of the rows that remain, the newest and the oldest few are kept. */
#include "listings/listings.h"

enum { SHORTEST_FOLD = 4 };

static void add_row(fold_plan *plan, span added) {
    if (plan->row_count < HEAD_ROWS)
        plan->head[plan->row_count] = added;
    else
        plan->tail[(plan->row_count - HEAD_ROWS) % TAIL_ROWS] = added;
    plan->row_count++;
}

static void close_fold(fold_plan *plan) {
    span fold = plan->open;
    vmg_word end = fold.first + fold.count;
    fold.count = fold.count >= SHORTEST_FOLD + fold.period ? fold.count - fold.period : 0;
    if (fold.count)
        add_row(plan, fold);
    for (vmg_word index = fold.first + fold.count; index < end; index++)
        add_row(plan, (span){index, 1, 0});
    clear(&plan->open);
}

vmg_word vmg_fold_key(const vmg_frame *frame) {
    return (frame->pc * 0x9e3779b97f4a7c15ULL ^ frame->identity) * 0xff51afd7ed558ccdULL +
           (vmg_word)frame->layout * 64 + (vmg_word)frame->kind * 8 + frame->flags;
}

void vmg_plan_frame(fold_plan *plan, const vmg_frame *frame) {
    vmg_word key = vmg_fold_key(frame);
    vmg_word index = plan->total++;
    for (unsigned period = 1; period <= MAX_PERIOD; period++) {
        bool repeats = index >= period && plan->keys[(index - period) % MAX_PERIOD] == key;
        plan->matches[period] = repeats ? plan->matches[period] + 1 : 0;
    }
    plan->keys[index % MAX_PERIOD] = key;
    if (plan->open.period && plan->matches[plan->open.period]) {
        plan->open.count++;
        return;
    }
    close_fold(plan);
    /* The longest-standing period, so that a pair of equal frames inside a cycle cannot hide it. */
    unsigned best = 0;
    for (unsigned period = 1; period <= MAX_PERIOD; period++)
        if (plan->matches[period] > period &&
            (!best || plan->matches[period] > plan->matches[best]))
            best = period;
    if (best)
        plan->open = (span){index, 1, best};
    else
        add_row(plan, (span){index, 1, 0});
}

void vmg_finish_plan(fold_plan *plan) {
    close_fold(plan);
}

span vmg_hidden_from(const fold_plan *plan, vmg_word index) {
    if (plan->total <= HEAD_ROWS + TAIL_ROWS)
        return (span){index, 0, 0};
    for (vmg_word i = 0; i < plan->row_count && i < HEAD_ROWS + TAIL_ROWS; i++) {
        const span *candidate = i < HEAD_ROWS ? &plan->head[i] : &plan->tail[i - HEAD_ROWS];
        if (candidate->first == index)
            return candidate->period ? *candidate : (span){index, 0, 0};
    }
    vmg_word resume = plan->tail[(plan->row_count - HEAD_ROWS) % TAIL_ROWS].first;
    return (span){index, index < resume ? resume - index : 0, 0};
}
