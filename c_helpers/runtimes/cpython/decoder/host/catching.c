/* Foresees whether an exception will be caught, by reading the handlers that it will meet. */
#include "../attributes.h"
#include "stops.h"
#include "tasks.h"

enum { MOST_HANDLERS = 256, MOST_CLASSES = 32 };

typedef struct forecast {
    vmg_word type;
    cpy_fate fate;
    bool is_unsure; /* of the last frame, whose handler may raise it again */
} forecast;

typedef struct clause {
    enum { PASSES, MAY_MATCH, MATCHES } verdict;
    vmg_word body;
    vmg_word next; /* the clause after it, or 0 */
} clause;

static vmg_word name_of(vmg_reader *r, const cpy_code *code, const cpy_operation *operation) {
    return cpy_tuple_item(r, cpy_get(r, code->address, CPY_CODE_NAMES), operation->name_index);
}

static vmg_word global_named(vmg_reader *r, vmg_word frame, vmg_word name) {
    vmg_word found =
        cpy_find_name(r, cpy_open_dict(r, cpy_get(r, frame, CPY_FRAME_GLOBALS)), name).value;
    return found ? found
                 : cpy_find_name(r, cpy_open_dict(r, cpy_get(r, frame, CPY_FRAME_BUILTINS)), name)
                       .value;
}

static vmg_word attribute_named(vmg_reader *r, vmg_word object, vmg_word name) {
    char text[128];
    cpy_copy_string(r, text, sizeof text, name);
    if (object && cpy_is_instance(r, object, CPY_TYPE))
        return cpy_find_in_classes(r, object, name).value;
    return object ? cpy_own_attribute(r, object, text) : 0;
}

static bool matches(vmg_reader *r, vmg_word type, vmg_word pattern) {
    if (!cpy_is_instance(r, pattern, CPY_TUPLE))
        return cpy_inherits(r, type, pattern);
    for (vmg_word i = 0; i < cpy_get_count(r, pattern, CPY_OBJECT_SIZE); i++)
        if (cpy_inherits(r, type, cpy_tuple_item(r, pattern, i)))
            return true;
    return false;
}

static clause judge_classes(vmg_reader *r, vmg_word type, const vmg_word *classes, unsigned count) {
    clause found = {PASSES, 0, 0};
    for (unsigned i = 0; i < count && found.verdict != MATCHES; i++)
        found.verdict = !classes[i]                    ? MAY_MATCH
                        : matches(r, type, classes[i]) ? MATCHES
                                                       : found.verdict;
    return found;
}

/* Evaluates `except A, m.B:`. What proves to be no such test is a `finally` or the end of a `try`.
 */
static clause read_clause(vmg_reader *r, const cpy_code *code, vmg_word frame, vmg_word at,
                          vmg_word type) {
    vmg_word classes[MOST_CLASSES];
    unsigned count = 0;
    for (bool is_first = true; count < MOST_CLASSES; is_first = false) {
        cpy_operation operation = cpy_operation_at(r, code, at);
        const char *name = operation.name;
        at = operation.next;
        if (is_first && vmg_same(name, "POP_TOP"))
            return (clause){MATCHES, at, 0};
        if (vmg_same(name, "WITH_EXCEPT_START") || vmg_same(name, "CHECK_EG_MATCH"))
            return (clause){MAY_MATCH, 0, 0};
        if (vmg_same(name, "CHECK_EXC_MATCH")) {
            clause found = judge_classes(r, type, classes, count);
            operation = cpy_operation_at(r, code, at);
            return (clause){found.verdict, operation.next, operation.target};
        }
        if (vmg_same(name, "LOAD_GLOBAL") || vmg_same(name, "LOAD_NAME"))
            classes[count++] = global_named(r, frame, name_of(r, code, &operation));
        else if (vmg_same(name, "LOAD_ATTR") && count)
            classes[count - 1] =
                attribute_named(r, classes[count - 1], name_of(r, code, &operation));
        else if (vmg_same(name, "LOAD_FAST") || vmg_same(name, "LOAD_FAST_BORROW"))
            classes[count++] = cpy_frame_word(r, frame, operation.argument);
        else if (!*name || operation.target || vmg_after(name, "POP_") || vmg_same(name, "RERAISE"))
            break;
        else if (!vmg_same(name, "BUILD_TUPLE") && !vmg_same(name, "NOP")) {
            classes[0] = 0; /* whatever it computes is unknown */
            count = 1;
        }
    }
    return (clause){PASSES, 0, 0};
}

/* The address of a bare `raise` in a clause's body, or 0. */
static vmg_word raise_in(vmg_reader *r, const cpy_code *code, const clause *taken, bool *is_sure) {
    *is_sure = true;
    for (vmg_word at = taken->body; at < (taken->next ? taken->next : code->end);) {
        cpy_operation operation = cpy_operation_at(r, code, at);
        if (vmg_same(operation.name, "RAISE_VARARGS") && !operation.argument)
            return at;
        if (vmg_same(operation.name, "RERAISE"))
            break;
        *is_sure &= !operation.target;
        at = operation.next;
    }
    return 0;
}

/* Returns whether it leaves the frame. */
static bool passes_handlers(vmg_reader *r, const cpy_code *code, const vmg_frame *frame,
                            forecast *seen) {
    vmg_word at = frame->pc;
    for (unsigned i = 0; i < MOST_HANDLERS && (at = cpy_handler_of(r, code, at)); i++) {
        cpy_operation first = cpy_operation_at(r, code, at);
        clause each = {PASSES, 0, vmg_same(first.name, "PUSH_EXC_INFO") ? first.next : 0};
        while (each.next > at && each.verdict != MATCHES) {
            each = read_clause(r, code, frame->address, at = each.next, seen->type);
            seen->fate = each.verdict == MAY_MATCH ? CPY_MAY_BE_CAUGHT : seen->fate;
        }
        bool is_sure = true;
        if (each.verdict == MATCHES && (!(at = raise_in(r, code, &each, &is_sure)) || !is_sure)) {
            seen->is_unsure = at != 0;
            return false;
        }
    }
    return true;
}

static bool inherits_from(vmg_reader *r, vmg_word type, const char *name) {
    vmg_word base;
    for (vmg_word i = 0; (base = cpy_class_at(r, type, i)); i++)
        if (cpy_is_static_type(r, base, name))
            return true;
    return false;
}

/* These are how a protocol answers, and its C code expects them. */
static bool is_for_c(vmg_reader *r, vmg_word type, const cpy_code *code) {
    static const char signals[][20] = {"StopIteration", "StopAsyncIteration", "GeneratorExit"};
    for (unsigned i = 0; i < CPY_COUNT_OF(signals); i++)
        if (inherits_from(r, type, signals[i]))
            return true;
    vmg_word name = cpy_get(r, code->address, CPY_CODE_NAME);
    if (inherits_from(r, type, "AttributeError"))
        return !cpy_string_equals(r, name, "<module>") && !cpy_string_equals(r, name, "__init__");
    return inherits_from(r, type, "LookupError") && cpy_string_equals(r, name, "__getitem__");
}

static bool has_caller(vmg_reader *r, vmg_word frame) {
    for (vmg_list frames = cpy_list(r, frame, CPY_FRAME_PREVIOUS); vmg_list_next(&frames);)
        if (frames.count > 1 && !cpy_is_shim(r, frames.node))
            return true;
    return false;
}

/* As Python starts, C tries each way of importing the script. */
static bool is_probe_of_path(vmg_reader *r, vmg_word type, const vmg_frame *oldest) {
    const char *file = vmg_frame_site(r->session, oldest)->file;
    return (vmg_after(file, "<frozen importlib") || vmg_after(file, "<frozen zipimport")) &&
           inherits_from(r, type, "ImportError");
}

/* A thread's own handler only reports what has escaped. */
static bool pass_frame(vmg_session *s, const vmg_frame *frame, void *context) {
    vmg_reader r = vmg_reading(s, "a frame's handlers");
    forecast *seen = context;
    const cpy_code *known = cpy_code_of(s, frame);
    if (!known || cpy_runs_library(&r, frame->address, "threading", "Thread._bootstrap_inner"))
        return false;
    cpy_code code = *cpy_code_of(s, frame);
    bool is_called = has_caller(&r, frame->address);
    if (!passes_handlers(&r, &code, frame, seen)) {
        seen->fate = seen->is_unsure && !is_called ? CPY_MAY_BE_CAUGHT : CPY_IS_CAUGHT;
    } else if (is_called && cpy_is_entered_from_c(&r, frame->address)) {
        seen->fate = is_for_c(&r, seen->type, &code) ? CPY_IS_CAUGHT : CPY_MAY_BE_CAUGHT;
    } else if (!is_called && is_probe_of_path(&r, seen->type, frame)) {
        seen->fate = CPY_IS_CAUGHT;
    }
    return seen->fate != CPY_IS_CAUGHT;
}

cpy_fate cpy_foresee(vmg_session *s, vmg_word type) {
    forecast seen = {type, CPY_ESCAPES, false};
    vmg_each_frame(s, NULL, pass_frame, &seen);
    return seen.fate;
}
