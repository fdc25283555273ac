/* The fields of dates and times. After a hash come a byte that says whether there is a time zone,
 * the parts with their highest bytes first, and that zone. */
#include "library.h"

static const struct {
    uint8_t bytes;
    uint32_t least, greatest;
} parts[] = {[CPY_YEAR] = {2, 1, 9999},
             [CPY_MONTH] = {1, 1, 12},
             [CPY_DAY] = {1, 1, 31},
             [CPY_HOUR] = {1, 0, 23},
             [CPY_MINUTE] = {1, 0, 59},
             [CPY_SECOND] = {1, 0, 59},
             [CPY_MICROSECOND] = {3, 0, 999999},
             [CPY_FOLD] = {1, 0, 1}};

void cpy_read_moment(vmg_reader *r, vmg_word object, bool has_date, bool has_time,
                     cpy_moment *moment) {
    vmg_word at = cpy_body(r, object, 1);
    /* A date leaves that byte unset. */
    vmg_word has_zone = has_time ? vmg_get_unsigned(r, at, 1) : 0;
    *moment = (cpy_moment){.zone = 0};
    at++;
    for (unsigned i = has_date ? CPY_YEAR : CPY_HOUR; i <= (has_time ? CPY_FOLD : CPY_DAY); i++) {
        for (unsigned byte = 0; byte < parts[i].bytes; byte++)
            moment->parts[i] = moment->parts[i] << 8 | (uint32_t)vmg_get_unsigned(r, at++, 1);
        cpy_require(r, moment->parts[i] >= parts[i].least && moment->parts[i] <= parts[i].greatest);
    }
    vmg_word padding = cpy_words(r, 1) - 1;
    if (has_zone)
        moment->zone = vmg_get_word(r, (at + padding) & ~padding);
    cpy_require(r, has_zone == (moment->zone != 0));
}
