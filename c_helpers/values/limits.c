/* How much of a value to show. */
#include "values/values.h"

vmg_limits vmg_value_limits(const vmg_session *s) {
    vmg_word elements = s->request->elements;
    vmg_word depth = s->request->depth;
    return (vmg_limits){elements && elements < MAX_VALUE_ELEMENTS ? (unsigned)elements
                                                                  : MAX_VALUE_ELEMENTS,
                        depth && depth < MAX_VALUE_DEPTH ? (unsigned)depth : MAX_VALUE_DEPTH};
}
