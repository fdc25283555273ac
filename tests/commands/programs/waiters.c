/* A runtime whose tasks wait as its input says, in lines of "WAITER FIRST-OWNER OWNERS FLAGS" that
 * are sorted by waiter. With -DDECODER_ONLY it is the decoders, as a library for `vm decoder`. */
#include <stdio.h>
#include <stdlib.h>

#include "vmglass_tasks.h"

enum { TASKS, FIRST_ROWS, ROWS };
enum { WAITER, FIRST_OWNER, OWNERS, FLAGS, ROW_WORDS };

static void add_tasks(vmg_session *s, vmg_survey *survey) {
    vmg_reader r = vmg_reading(s, "the number of tasks");
    vmg_task task = {.state = "parked"};
    for (task.id = vmg_get_word(&r, vmg_constant(s, TASKS)); task.id; task.id--) {
        vmg_text name = VMG_TEXT(task.name);
        vmg_print(&name, "t%llu", task.id);
        if (!survey->add_task(survey, &task))
            return;
    }
}

static void add_waits(vmg_session *s, vmg_survey *survey, const vmg_task *task) {
    vmg_reader r = vmg_reading(s, "the waits");
    vmg_word row[ROW_WORDS];
    vmg_word first = vmg_get_word(&r, vmg_constant(s, FIRST_ROWS) + task->id * sizeof *row);
    for (vmg_word at = vmg_constant(s, ROWS) + first * sizeof row;
         vmg_get_words(&r, at, row, ROW_WORDS) && row[WAITER] == task->id; at += sizeof row) {
        vmg_wait wait = {.kind = "baton", .flags = (unsigned)row[FLAGS]};
        for (wait.owner = row[FIRST_OWNER]; row[OWNERS]--; wait.owner++)
            if (!survey->add_wait(survey, &wait))
                return;
    }
}

static const vmg_decoder decoder = {.size = sizeof decoder};
static const vmg_task_decoder task_decoder = {
    .size = sizeof task_decoder, .tasks = add_tasks, .task_waits = add_waits};
VMG_DECODER("waiters", decoder);
VMG_TASK_DECODER("waiters", task_decoder);

#ifndef DECODER_ONLY
enum { MOST = 1 << 21 };
static uintptr_t task_count, first_rows[MOST], rows[MOST][ROW_WORDS];
static uintptr_t constants[] = {(uintptr_t)&task_count, (uintptr_t)first_rows, (uintptr_t)rows};
static vmg_item items[] = {VMG_USES_DECODER("waiters"), VMG_CONSTANTS(constants)};
VMG_RUNTIME("waiters", items);

__attribute__((noinline)) void checkpoint(void);
void checkpoint(void) {
    __asm__ volatile("" : : : "memory");
}

int main(int count, char **arguments) {
    char line[128];
    task_count = count > 1 ? strtoul(arguments[1], NULL, 10) : 0;
    for (size_t row = 1; row < MOST && fgets(line, sizeof line, stdin); row++) {
        char *next = line;
        for (unsigned word = 0; word < ROW_WORDS; word++)
            rows[row][word] = strtoul(next, &next, 10);
        if (rows[row][WAITER] != rows[row - 1][WAITER])
            first_rows[rows[row][WAITER]] = row;
    }
    checkpoint();
    return 0;
}
#endif
