"""What GDB calls back: printers, the frame filter, the unwinder, functions and the TUI."""
