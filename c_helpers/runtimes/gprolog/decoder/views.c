/* Moves a view of a stack. */
#include "base.h"

enum { PAGE = 4096 };

/* Walks go down, so it takes what lies below too, but touches no page that was not asked for. */
__attribute__((noinline)) const vmg_word *gp_move_view(vmg_session *s, gp_view *view, vmg_word low,
                                                       vmg_word high, const char *what) {
    vmg_reader reader = vmg_reading(s, what);
    vmg_word page = low - low % PAGE;
    view->low = high - page < sizeof view->words ? page : high - sizeof view->words;
    view->high = high;
    size_t size = (size_t)(high - view->low);
    if (!vmg_get_bytes(&reader, view->low, view->words, size))
        view->high = 0;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < size / GP_WORD; i++)
        view->words[i] = __builtin_bswap64(view->words[i]);
#endif
    return gp_in_view(view, low, high);
}
