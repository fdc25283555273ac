#include "cli/cli.h"
int vmg_dump_command(int count, char **arguments) {
    (void)count, (void)arguments;
    return 2;
}
