/* Moves a view of a stack. */
#include "base.h"

enum { PAGE = 4096, WIDE = 1 << 18 };

void gp_widen_view(vmg_session *s, gp_view *view, gp_range zone) {
    if (!view->wide && gp_holds(zone, view->low) && view->low - zone.start > WIDE) {
        view->wide = vmg_scratch(s, WIDE);
        view->floor = view->wide ? zone.start : 0;
    }
}

/* Reading ahead reports nothing, since the walk may never need the part that is unreadable. */
static bool read_ahead(vmg_session *s, gp_view *view, vmg_word high) {
    bool goes_on = high + PAGE - view->low < 2ULL * PAGE;
    if (!view->floor || !goes_on || high < view->floor + WIDE)
        return false;
    if (!vmg_read(s, high - WIDE, view->wide, WIDE))
        view->floor = 0;
    view->low = high - WIDE;
    view->words = view->wide;
    return view->floor != 0;
}

/* Walks go down, so it takes what lies below too, but touches no page that was not asked for. */
static bool read_near(vmg_session *s, gp_view *view, vmg_word low, vmg_word high,
                      const char *what) {
    vmg_reader reader = vmg_reading(s, what);
    vmg_word page = low - low % PAGE;
    view->low = high - page < sizeof view->narrow ? page : high - sizeof view->narrow;
    view->words = view->narrow;
    return vmg_get_bytes(&reader, view->low, view->words, (size_t)(high - view->low));
}

__attribute__((noinline)) const vmg_word *gp_move_view(vmg_session *s, gp_view *view, vmg_word low,
                                                       vmg_word high, const char *what) {
    view->high = read_ahead(s, view, high) || read_near(s, view, low, high, what) ? high : 0;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < (high - view->low) / GP_WORD; i++)
        view->words[i] = __builtin_bswap64(view->words[i]);
#endif
    return gp_in_view(view, low, high);
}
