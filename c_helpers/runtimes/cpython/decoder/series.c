/* The tables of each series. */
#include "series.h"

#define OP(name, has_argument, caches, meaning, shift, words, ...)                                 \
    {                                                                                              \
#name, words,                                                                              \
            (const uint8_t[]){__VA_ARGS__, 0 }, has_argument, caches, CPY_MEANS_##meaning, shift   \
    }
#define SERIES(minor)                                                                              \
    { minor, opcodes_##minor, sizeof opcodes_##minor / sizeof(cpy_opcode), printable_##minor }

#include "series/3.11.def"
#include "series/3.12.def"
#include "series/3.13.def"
#include "series/3.14.def"
#include "series/3.15.def"

static const cpy_series known[] = {SERIES(11), SERIES(12), SERIES(13), SERIES(14), SERIES(15)};

const cpy_series *cpy_series_of(const vmg_reader *r) {
    const cpy_series *series = known;
    while (series->minor < cpy_minor_version(r) &&
           series + 1 < known + sizeof known / sizeof *known)
        series++;
    return series;
}
