# Stops the search for eight queens part of the way, and shows the machine.
set debuginfod enabled off
set filename-display basename
break *X0_sel__a3
ignore 1 9
run
echo \n(gdb) vm zones\n
vm zones
echo \n(gdb) vm regs\n
vm regs
echo \n(gdb) vm choices\n
vm choices
echo \n(gdb) vm bt -full\n
vm bt -full
