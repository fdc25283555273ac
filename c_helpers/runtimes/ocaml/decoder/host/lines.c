/* Lines and inlined functions. The line tables give each instruction the position that it has in
 * the innermost function, so a copy of a function is a run of that function's positions. */
#include "stops.h"

static vmg_word position_of(const vmg_line_row *row) {
    return (vmg_word)row->line << 32 | row->column;
}

static const char *base_name(const char *path) {
    const char *base = path;
    for (; *path; path++)
        base = *path == '/' ? path + 1 : base;
    return base;
}

bool ocaml_definition_row(vmg_session *s, vmg_word entry, vmg_line_row *row) {
    row->ordinal = 0;
    return vmg_next_row_from(s, entry, row) && row->address == entry;
}

static long long stamp_in(const char *symbol) {
    const char *digits = symbol + vmg_length(symbol);
    long long stamp = 0;
    while (digits > symbol && digits[-1] != '_')
        digits--;
    return vmg_parse_integer(digits, &stamp) ? stamp : 0;
}

/* The compiler puts NAME_inner just before NAME. A program's own would have the older stamp. */
vmg_word ocaml_body_behind(vmg_session *s, vmg_word entry) {
    vmg_symbol stub, body;
    ocaml_symbol of_stub, of_body;
    if (!vmg_symbol_at(s, entry, &stub) ||
        !vmg_symbol_at(s, entry - OCAML_FUNCTION_ALIGNMENT, &body) ||
        !ocaml_split_symbol(stub.name, &of_stub) || !ocaml_split_symbol(body.name, &of_body))
        return 0;
    const char *suffix = vmg_after(of_body.name, of_stub.name);
    return suffix && vmg_same(suffix, "_inner") && stamp_in(body.name) > stamp_in(stub.name)
               ? body.address
               : 0;
}

/* One expression has many rows, but a call is its last. */
static bool is_call(vmg_session *s, const vmg_line_row *row) {
    vmg_reader r = vmg_reading(s, "an instruction");
    return ocaml_call_at(&r, row->address).return_address != 0;
}

typedef struct original {
    vmg_line_row definition;
    vmg_word entry;
    vmg_word last;    /* its greatest position */
    vmg_word first;   /* that of its first instruction */
    unsigned returns; /* how many times its code comes to that position */
} original;

/* What was inlined into it was defined before it, or in another file. */
static bool survey_original(vmg_session *s, vmg_word entry, original *found) {
    *found = (original){.entry = entry};
    if (!ocaml_definition_row(s, entry, &found->definition))
        return false;
    vmg_line_row row = found->definition;
    vmg_word end = ocaml_function_end(s, entry), before = 0;
    while (vmg_next_row_from(s, entry, &row) && row.address < end) {
        vmg_word position = position_of(&row);
        if (!vmg_same(row.file, found->definition.file) ||
            position <= position_of(&found->definition))
            position = 0;
        found->first = found->first ? found->first : position;
        found->last = position > found->last ? position : found->last;
        found->returns += position && position == found->first && position != before;
        before = is_call(s, &row) ? 0 : position;
    }
    return found->first != 0;
}

/* It is the function itself, or one inside it, or one of another file that has the same name. */
static bool is_no_copy(vmg_session *s, const original *function, vmg_word holder) {
    vmg_line_row own;
    if (holder == function->entry || !ocaml_definition_row(s, holder, &own))
        return holder == function->entry;
    if (!vmg_same(own.file, function->definition.file))
        return vmg_same(base_name(own.file), base_name(function->definition.file));
    return position_of(&own) >= position_of(&function->definition) &&
           position_of(&own) <= function->last;
}

/* Follows the rows of one function, to tell where each copy in it begins. */
typedef struct copy_cursor {
    vmg_word holder;
    vmg_word first, before, ordinal;
    unsigned returns;
} copy_cursor;

static bool begins_copy(vmg_session *s, copy_cursor *c, vmg_word holder, const vmg_line_row *row,
                        unsigned returns) {
    vmg_word position = position_of(row);
    bool is_first = holder != c->holder;
    if (is_first)
        *c = (copy_cursor){.holder = holder, .first = position};
    bool comes_back =
        position == c->first && (position != c->before || row->ordinal != c->ordinal + 1);
    c->before = is_call(s, row) ? 0 : position;
    c->ordinal = row->ordinal;
    return comes_back && (returns ? c->returns++ % returns == 0 : is_first);
}

unsigned ocaml_stop_at_copies(vmg_session *s, vmg_plan *plan, vmg_goal *goal, vmg_word entry) {
    original function;
    vmg_line_row row = {0};
    copy_cursor cursor = {0};
    unsigned count = 0;
    if (!survey_original(s, entry, &function))
        return 0;
    while (vmg_next_row_of(s, base_name(function.definition.file), function.definition.line,
                           (long long)(function.last >> 32), &row)) {
        vmg_word holder = ocaml_function_at(s, row.address);
        if (position_of(&row) > position_of(&function.definition) &&
            position_of(&row) <= function.last && !is_no_copy(s, &function, holder) &&
            begins_copy(s, &cursor, holder, &row, function.returns)) {
            vmg_stop_at(plan, goal, row.address);
            count++;
        }
    }
    return count;
}

/* A unit's top level has no position of its own, but it comes after all of its functions. */
static bool is_inlined_in(vmg_session *s, const vmg_line_row *row, vmg_word holder,
                          vmg_word first_holder) {
    vmg_line_row own;
    if (!ocaml_definition_row(s, holder, &own))
        return first_holder && holder != first_holder;
    return !vmg_same(base_name(own.file), base_name(row->file)) || own.line > row->line;
}

static void refuse_line(vmg_session *s, const vmg_goal *goal) {
    vmg_line_row row = {0};
    long long next = 0;
    bool has_file = false;
    while (vmg_next_row_of(s, goal->name, 1, INT32_MAX, &row)) {
        has_file = true;
        next = row.line > goal->number && (!next || row.line < next) ? row.line : next;
    }
    if (!has_file)
        vmg_refuse(s, "No code is from %s, or it was built without -g, or stripped.", goal->name);
    else if (next)
        vmg_refuse(s, "No instruction is marked as %s:%lld. The next line that has one is %lld.",
                   goal->name, goal->number, next);
    else
        vmg_refuse(s, "No instruction is marked as %s:%lld, or as a later line.", goal->name,
                   goal->number);
}

void ocaml_find_line(vmg_session *s, vmg_plan *plan, vmg_goal *goal) {
    vmg_line_row row = {0};
    copy_cursor cursor = {0};
    vmg_word first_holder = 0;
    while (vmg_next_row_of(s, goal->name, goal->number, goal->number, &row)) {
        vmg_word holder = ocaml_function_at(s, row.address);
        if (!ocaml_body_behind(s, holder) &&
            begins_copy(s, &cursor, holder, &row, is_inlined_in(s, &row, holder, first_holder))) {
            vmg_stop_at(plan, goal, row.address);
            first_holder = first_holder ? first_holder : holder;
        }
    }
    if (!first_holder)
        refuse_line(s, goal);
}
