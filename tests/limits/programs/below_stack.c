/* Waits for the end of its input, with a register that points where its C stack could grow to. */
#include <stdint.h>
#include <unistd.h>

#include "vmglass.h"

static volatile uintptr_t below;
static vmg_item items[] = {VMG_REGISTER("below", VMG_STRING, VMG_PLAIN, VMG_VARIABLE(below))};
VMG_RUNTIME("waiting", items);

int main(void) {
    below = (uintptr_t)__builtin_frame_address(0) - 500000;
    char byte = '\n';
    return write(STDOUT_FILENO, &byte, 1) != 1 || read(STDIN_FILENO, &byte, 1) != 0;
}
