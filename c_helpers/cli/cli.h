/* The `vmglass` program. */
#ifndef VMG_CLI_H
#define VMG_CLI_H

#include "base/base.h"
#include "host/memory.h"

enum { EXIT_SOUND, EXIT_DAMAGED, EXIT_NO_REPORT, EXIT_NO_RUNTIME };

/* installation.c */
/* A path under the prefix that this program is installed in, from malloc. */
char *vmg_installed(const char *relative);
/* One line on stderr, with anything that is not plain text escaped. Returns EXIT_NO_REPORT. */
int vmg_say_error(const char *format, ...) VMG_PRINTF_(1);
/* Runs a command to its end. Returns its status, or -1 after saying why it could not run. */
int vmg_run_command(char *const *words, int input, int output);
/* A file with no name, which may be large; -1 after saying why there is none. */
int vmg_temporary_file(void);
/* EXIT_NO_REPORT if stdout could not be written, and otherwise `status`. */
int vmg_finish_output(int status);

/* The subcommands. Their arguments begin with their own name. */
int vmg_flags_command(int count, char **arguments);
int vmg_make_profile_command(int count, char **arguments);
int vmg_dump_command(int count, char **arguments);

#endif
