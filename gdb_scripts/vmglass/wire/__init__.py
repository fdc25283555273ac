"""The C library and its protocol. Nothing here needs GDB."""
