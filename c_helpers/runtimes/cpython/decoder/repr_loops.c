/* asyncio's event loops. Each lock and queue points to one, whose attributes would fill a screen.
 */
#include "repr_library.h"

bool cpy_write_event_loop(cpy_printer *p, vmg_word object, const cpy_style *style) {
    vmg_reader *r = &p->r;
    vmg_word thread = cpy_attribute_called(r, object, "_thread_id");
    vmg_word closed = cpy_attribute_called(r, object, "_closed");
    vmg_word debug = cpy_attribute_called(r, object, "_debug");
    if (thread <= CPY_COMPUTED || closed <= CPY_COMPUTED || debug <= CPY_COMPUTED)
        return false;
    cpy_put(p, "<");
    cpy_write_type_name(p, style->type);
    cpy_put(p, thread == cpy_number(r, CPY_NONE) ? " running=False" : " running=True");
    cpy_put(p, " closed=");
    p->write_part(p, closed);
    cpy_put(p, " debug=");
    p->write_part(p, debug);
    cpy_put(p, ">");
    return true;
}
