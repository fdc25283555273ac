/* The classes of datetime and zoneinfo. */
#include "repr_library.h"

static void write_zone_argument(cpy_printer *p, vmg_word zone) {
    if (zone) {
        cpy_put(p, ", tzinfo=");
        p->write_part(p, zone);
    }
}

static bool write_moment(cpy_printer *p, vmg_word object, bool has_date, bool has_time) {
    cpy_moment moment;
    cpy_read_moment(&p->r, object, has_date, has_time, &moment);
    unsigned first = has_date ? CPY_YEAR : CPY_HOUR;
    unsigned last = has_time ? CPY_MICROSECOND : CPY_DAY;
    while (last > CPY_MINUTE && !moment.parts[last])
        last--;
    cpy_write_type_name(p, cpy_get(&p->r, object, CPY_OBJECT_TYPE));
    for (unsigned i = first; i <= last; i++)
        vmg_print(p->text, "%s%u", i == first ? "(" : ", ", (unsigned)moment.parts[i]);
    write_zone_argument(p, has_date ? 0 : moment.zone);
    cpy_put(p, moment.parts[CPY_FOLD] ? ", fold=1" : "");
    write_zone_argument(p, has_date ? moment.zone : 0);
    cpy_put(p, ")");
    return true;
}

bool cpy_write_date(cpy_printer *p, vmg_word object, const cpy_style *style) {
    (void)style;
    return write_moment(p, object, true, false);
}

bool cpy_write_time(cpy_printer *p, vmg_word object, const cpy_style *style) {
    (void)style;
    return write_moment(p, object, false, true);
}

bool cpy_write_datetime(cpy_printer *p, vmg_word object, const cpy_style *style) {
    (void)style;
    return write_moment(p, object, true, true);
}

static const struct {
    char name[16];
    int32_t least, greatest;
} spans[] = {{"days", -999999999, 999999999}, {"seconds", 0, 86399}, {"microseconds", 0, 999999}};
#define SPANS (sizeof spans / sizeof *spans)

/* They are ints, after a hash. */
static long long span_of(vmg_reader *r, vmg_word delta, size_t index) {
    long long span = vmg_get_signed(r, cpy_body(r, delta, 1) + 4 * index, 4);
    cpy_require(r, span >= spans[index].least && span <= spans[index].greatest);
    return span;
}

static bool is_no_time(vmg_reader *r, vmg_word delta) {
    return !span_of(r, delta, 0) && !span_of(r, delta, 1) && !span_of(r, delta, 2);
}

bool cpy_write_timedelta(cpy_printer *p, vmg_word object, const cpy_style *style) {
    const char *before = "(";
    cpy_write_type_name(p, style->type);
    for (size_t i = 0; i < SPANS; i++) {
        long long span = span_of(&p->r, object, i);
        if (span) {
            vmg_print(p->text, "%s%s=%lld", before, spans[i].name, span);
            before = ", ";
        }
    }
    cpy_put(p, is_no_time(&p->r, object) ? "(0)" : ")");
    return true;
}

/* The only one with no offset and no name is `utc`. */
bool cpy_write_timezone(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word offset = cpy_body_word(r, object, 0);
    vmg_word name = cpy_body_word(r, object, 1);
    cpy_require(r, cpy_is_object(r, offset) &&
                       cpy_c_base(r, cpy_get(r, offset, CPY_OBJECT_TYPE), "datetime.timedelta"));
    cpy_write_type_name(p, style->type);
    if (!name && is_no_time(r, offset)) {
        cpy_put(p, ".utc");
        return true;
    }
    cpy_put(p, "(");
    p->write_part(p, offset);
    if (name) {
        cpy_put(p, ", ");
        p->write_part(p, name);
    }
    cpy_put(p, ")");
    return true;
}

/* It starts with its key, and the `repr` of the file that it was read from. */
bool cpy_write_zone_info(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word key = cpy_body_word(r, object, 0);
    if (!key) /* it is being loaded */
        return false;
    cpy_write_type_name(p, style->type);
    if (key == cpy_number(r, CPY_NONE)) {
        cpy_put(p, ".from_file(");
        cpy_append_string(r, p->text, cpy_body_word(r, object, 1));
    } else {
        cpy_put(p, "(key=");
        p->write_part(p, key);
    }
    cpy_put(p, ")");
    return true;
}
