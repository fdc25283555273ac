"""Running the program in the terms of its virtual machine."""
