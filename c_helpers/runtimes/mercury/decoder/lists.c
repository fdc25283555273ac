/* MR_Dlist: a ring of {element, previous, next} nodes, one of which is only its head. */
#include "mercury.h"

enum { ELEMENT = 0, NEXT = 2, LONGEST_LIST = 4096 };

mercury_list mercury_list_at(vmg_word head) {
    return (mercury_list){head, head, 0};
}

bool mercury_list_next(vmg_session *s, mercury_list *list, vmg_word *element) {
    list->node = mercury_element(s, list->node, NEXT);
    if (!list->node || list->node == list->head || list->steps++ == LONGEST_LIST)
        return false;
    *element = mercury_element(s, list->node, ELEMENT);
    return true;
}
