"""The `vm` commands, each a function of its parsed arguments."""
