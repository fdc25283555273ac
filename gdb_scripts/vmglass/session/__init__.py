"""GDB's inferior as the walker's target, and the user's settings and selection."""
