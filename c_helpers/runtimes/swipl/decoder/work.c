/* Built-in predicates mark, link and number the cells of a term while they go through it, and the
 * interpreter takes room before it fills it. Only the C stack says whether that may be under way.
 */
#include "data.h"

enum { DEEPEST_CALL = 64 };

static bool has_part(const char *name, const char *part) {
    while (*name && !vmg_after(name, part))
        name++;
    return *name;
}

static bool is_waiting_call(vmg_session *s, vmg_word pc) {
    static const char *const parts[] = {"read", "poll", "select", "sleep", "_cond_"};
    vmg_symbol symbol;
    if (!vmg_symbol_at(s, pc, &symbol))
        return false;
    /* "pthread" has "read" in it. */
    for (size_t i = has_part(symbol.name, "thread"); i < sizeof parts / sizeof *parts; i++)
        if (has_part(symbol.name, parts[i]))
            return true;
    return false;
}

/* Terms are whole where the interpreter itself has called foreign code, and where the runtime
 * waits. A signal handler that has run no Prolog leaves them as it found them. */
static bool is_outside_runtime(vmg_session *s, const sw_engine *engine) {
    vmg_reader r = vmg_reading(s, "an engine's registers");
    vmg_word interpreter = vmg_get_word(&r, engine->address + sw_number(s, SW_THROW_TARGET));
    vmg_word start, end;
    vmg_native_frame frame, older;
    bool is_outside = true, has_met_runtime = false, waits = false;
    if (!vmg_section(s, ".text", sw_number(s, SW_OPCODE_TABLE), &start, &end) ||
        !vmg_native_frame_at(s, 0, &frame))
        return false;
    for (unsigned level = 0; level < DEEPEST_CALL; level++, frame = older) {
        bool has_older = vmg_native_frame_at(s, level + 1, &older);
        bool is_interpreter = has_older && frame.sp <= interpreter && interpreter < older.sp;
        if (frame.is_signal) {
            has_met_runtime = waits = false;
        } else if (!has_met_runtime && frame.pc - start < end - start) {
            has_met_runtime = true;
            is_outside = waits || (is_interpreter && !frame.interrupted);
        } else if (!has_met_runtime) {
            waits = waits || is_waiting_call(s, frame.pc);
        }
        if (is_interpreter || !has_older)
            break;
    }
    return has_met_runtime ? is_outside : !interpreter;
}

bool sw_is_at_work(vmg_session *s) {
    const sw_engine *engine = sw_selected_engine(s);
    const vmg_engine *selected = vmg_selected_engine(s);
    return engine->condition != SW_AT_REST ||
           !(selected->is_suspended || vmg_same(selected->state, SW_WAITS_FOR_ENGINE) ||
             is_outside_runtime(s, engine));
}
