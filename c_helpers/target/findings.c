/* What a query found wrong: problems, notes, failed reads, and the reason for a refusal. */
#include <stdarg.h>

#include "target/session.h"

static void compose(char *buffer, size_t size, const char *format, va_list arguments) {
    vmg_text text = vmg_text_over(buffer, size);
    vmg_print_list(&text, format, arguments);
    vmg_mark_cut(&text);
}

/* A listing may pass over the same damage twice. */
static bool is_among(const problem *known, vmg_word count, const problem *found) {
    for (vmg_word i = 0; i < count; i++)
        if (known[i].address == found->address && vmg_same(known[i].message, found->message))
            return true;
    return false;
}

static bool add_problem(vmg_session *s, const problem *found) {
    findings *f = &s->found;
    if (f->quiet || s->aborted)
        return false;
    f->has_unreported_read &= !found->is_failed_read;
    if (is_among(f->problems, f->problem_count, found))
        return false;
    f->problems_seen++;
    if (f->problem_count < MAX_PROBLEMS)
        f->problems[f->problem_count++] = *found;
    return false;
}

bool vmg_problem(vmg_session *s, vmg_word address, const char *format, ...) {
    problem found = {.address = address};
    va_list arguments;
    va_start(arguments, format);
    compose(found.message, sizeof found.message, format, arguments);
    va_end(arguments);
    return add_problem(s, &found);
}

bool vmg_note(vmg_session *s, const char *format, ...) {
    findings *f = &s->found;
    problem found = {.address = 0};
    va_list arguments;
    va_start(arguments, format);
    compose(found.message, sizeof found.message, format, arguments);
    va_end(arguments);
    f->notes_made++;
    if (is_among(f->notes, f->notes_seen < MAX_NOTES ? f->notes_seen : MAX_NOTES, &found))
        return false;
    if (f->notes_seen < MAX_NOTES)
        f->notes[f->notes_seen] = found;
    f->notes_seen++;
    return false;
}

bool vmg_missed(vmg_session *s, vmg_word address) {
    findings *f = &s->found;
    if (f->probing)
        return false;
    f->failed_reads++;
    f->unreported_read = f->has_unreported_read ? f->unreported_read : address;
    f->has_unreported_read = true;
    return false;
}

bool vmg_cannot_read(vmg_session *s, vmg_word address, const char *format, ...) {
    enum { PREFIX = sizeof "cannot read " - 1 };
    problem found = {.address = address, .is_failed_read = true, .message = "cannot read "};
    va_list arguments;
    va_start(arguments, format);
    compose(found.message + PREFIX, sizeof found.message - PREFIX, format, arguments);
    va_end(arguments);
    vmg_missed(s, address);
    return !s->found.probing && add_problem(s, &found);
}

bool vmg_unreadable(vmg_session *s, vmg_word address, const char *what) {
    return vmg_cannot_read(s, address, "%s", what);
}

bool vmg_refuse(vmg_session *s, const char *format, ...) {
    if (s->refused)
        return false;
    s->refused = true;
    va_list arguments;
    va_start(arguments, format);
    compose(s->found.refusal, sizeof s->found.refusal, format, arguments);
    va_end(arguments);
    return false;
}

static void add_cause(findings *f, const problem *cause) {
    vmg_text text = {f->refusal, vmg_length(f->refusal), sizeof f->refusal, false};
    if (!vmg_contains(f->refusal, cause->message))
        vmg_print(&text, cause->address ? " Problem: %s (at 0x%llx)." : " Note that %s.",
                  cause->message, cause->address);
    vmg_mark_cut(&text);
}

void vmg_settle_findings(vmg_session *s) {
    findings *f = &s->found;
    if (f->has_unreported_read)
        vmg_cannot_read(s, f->unreported_read, "memory that this result depends on");
    if (!s->refused)
        return;
    bool has_read_cause = false;
    for (unsigned i = 0; i < f->problem_count; i++) {
        if (i <= f->caveat_count || (f->problems[i].is_failed_read && !has_read_cause))
            add_cause(f, &f->problems[i]);
        has_read_cause |= f->problems[i].is_failed_read;
    }
    if (f->notes_seen)
        add_cause(f, &f->notes[0]);
}

const char *vmg_refusal_as_clause(vmg_session *s) {
    size_t length = vmg_length(s->found.refusal);
    if (length && s->found.refusal[length - 1] == '.')
        s->found.refusal[length - 1] = '\0';
    return s->found.refusal;
}

void vmg_forget_findings(vmg_session *s) {
    clear_until(&s->found, problems);
    s->found.refusal[0] = '\0';
}

bool vmg_met_damage(const vmg_session *s) {
    return s->found.problems_seen > s->found.caveat_count || s->found.has_unreported_read;
}
