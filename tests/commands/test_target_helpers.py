"""`set vm helpers target`, and decoders that GDB does not have."""

from pathlib import Path

import pytest
from support.debugger import Gdb
from support.examples import compiled, example, stopped, stripped, twostack

SECRET = Path(__file__).parent / "programs" / "secret.c"
COMMANDS = ["vm info", "vm zones", "vm regs", "vm bt -full -mixed", "vm bt -engines", "vm engines"]
COMMANDS += [
    "vm check",
    "vm locals",
    "vm label checkpoint",
    "vm bt -json",
    "vm frame 99",
    "vm graph",
]


@pytest.mark.parametrize("machine", ["twostack", "tiered"])
def test_the_target_gives_the_same_answers(machine):
    recorded = ["vm choices", "vm trace", "vm allocs", "vm profile -all", "output this_engine->now"]
    recorded += [
        "bt full",
        "info args",
        "frame function act",
        "info locals",
        "frame 0",
        "info frame",
    ]
    commands = COMMANDS + (recorded if machine == "twostack" else [])
    program = twostack() if machine == "twostack" else example(machine)
    with stopped(program, "-t 2 -c 1 queens 4", env={"VMGLASS": "trace,allocs,profile"}) as gdb:
        on_host = gdb("set width 0", "vm up", *commands)
        maps = gdb("info proc mappings", "info registers")
        gdb("vm down", "set vm helpers target")
        assert gdb("vm up", *commands) == on_host
        assert gdb("info proc mappings", "info registers") == maps
        assert "exited normally" in gdb("delete", "continue")


def test_listing_variables_for_mi_in_target_mode():
    with stopped(twostack("-O0"), "queens 4", "set vm helpers target", at="cons") as gdb:
        assert 'value="[]"' in gdb('interpreter-exec mi "-stack-list-variables --all-values"')


def test_a_condition_in_a_threaded_program_does_not_hang():
    with Gdb(twostack()) as gdb:
        gdb("set vm helpers target", "break checkpoint if $vm_depth() > 100")
        assert "exited normally" in gdb("run -t 2 queens 5")


def test_a_missing_decoder_is_explained_and_can_be_had_both_ways():
    library = compiled(SECRET, "-DDECODER_ONLY", "-shared", "-fPIC", library=None)
    with stopped(compiled(SECRET)) as gdb:
        explanation = gdb("vm regs")
        assert "set vm helpers target" in explanation and "vm decoder FILE" in explanation
        assert gdb("set vm helpers target", "vm regs") == "acc = secret 7\n"
        assert gdb("output accumulator") == "secret 7"
        assert "Cannot load" in gdb("set vm helpers host", f"vm decoder {SECRET}")
        assert gdb(f"vm decoder {library}", "vm regs") == "Loaded decoder secret.\nacc = secret 7\n"
        for symbol, name in (
            ("_ZN2vm3runEi", "vm::run(int)"),
            ("_RNvCs1234_7mycrate4main", "mycrate::main"),
            ("_D3app4mainFZv", "app.main()"),
        ):
            for mode in ("host", "target"):
                gdb(f"set vm helpers {mode}")
                assert gdb.json(f"vm label {symbol}")["labels"][0]["name"] == name


def test_a_printer_that_faults_leaves_the_process_as_it_was():
    with stopped(compiled(SECRET, "-DWITH_PRINTER"), "", "set vm helpers target") as gdb:
        before = gdb("info registers", "bt", "info proc mappings")
        assert gdb("vm regs") == "acc = own x\n"
        assert "The call into the program failed" in gdb("vm print 8")
        assert gdb("info registers", "bt", "info proc mappings") == before
        assert "247\n[Inferior 1" in gdb("continue")


def test_where_target_mode_cannot_work(tmp_path):
    with stopped(twostack(), "deep 1") as gdb:
        core = gdb.core(tmp_path / "core")
    with Gdb(twostack(), core) as gdb:
        assert "core file cannot run" in gdb("set vm helpers target", "vm bt")
    with stopped(example("tiered", library=None), "", "set vm helpers target") as gdb:
        assert "has no helpers" in gdb("vm bt")


def test_a_stripped_program():
    with stopped(
        stripped(twostack()), "-a abort deep 2", "set breakpoint pending on", at="abort"
    ) as gdb:
        assert gdb("vm bt") == gdb("set vm helpers target", "vm bt") != ""
