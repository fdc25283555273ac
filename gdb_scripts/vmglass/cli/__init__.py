"""What the `vmglass` program leaves to Python. Nothing here needs GDB."""
