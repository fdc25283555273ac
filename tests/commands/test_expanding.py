"""MI's variable objects expand a value into its children."""

import json
import re

from commands.scripted import in_read


def mi(gdb, command):
    return gdb(f"interpreter-exec mi {json.dumps(command)}")


def create(gdb, name, expression):
    mi(gdb, "-enable-pretty-printing")
    return mi(gdb, f"-var-create {name} * {json.dumps(expression)}")


def children(gdb, name):
    """Each one's value and variable object, by the name that an editor shows."""
    listed = mi(gdb, f"-var-list-children --all-values {json.dumps(name)}")
    text = r'("(?:\\.|[^"\\])*")'
    rows = re.findall(rf'child={{name={text},exp={text},numchild="\d+",value={text}', listed)
    return {json.loads(shown): (json.loads(value), json.loads(own)) for own, shown, value in rows}


def test_a_c_variable_of_a_described_type():
    with in_read() as gdb:
        assert 'has_more="1"' in create(gdb, "held", "held_by_c")
        first = children(gdb, "held")
        assert list(first) == ["depth", '["two words"]', '["a=b"]', "self"]
        assert children(gdb, first["self"][1])["depth"][0] == "3"
        assert children(gdb, first["depth"][1]) == {}
        assert gdb("output held_by_c") == "table of 4"


def test_a_path_follows_the_program():
    with in_read() as gdb:
        create(gdb, "config", '$vm_variable("config.self")')
        assert children(gdb, "config")["depth"][0] == "3"
        gdb("continue")
        assert 'value="30"' in mi(gdb, "-var-update --all-values config")
        assert gdb('output $vm_variable("config")') == "table of 4"


def test_a_value_with_children_keeps_its_text_and_reports_changes():
    with in_read() as gdb:
        assert 'value="table of 4"' in create(gdb, "held", "held_by_c")
        gdb("set var held_by_c = &twins")
        assert 'name="held"' in mi(gdb, "-var-update held")
        assert "changelist=[]" in mi(gdb, "-var-update held")
        assert children(gdb, "held") == children(gdb, "held") != {}
        assert children(gdb, "held")["same"][0] == "table of 1200"
        assert 'value="table of 2"' in mi(gdb, "-var-evaluate-expression held")
        gdb("set var held_by_c = &config")
        assert 'value="table of 4"' in mi(gdb, "-var-update --all-values held")


def test_many_children_come_in_pages():
    with in_read() as gdb:
        create(gdb, "numbers", '$vm_variable("numbers")')
        seen, name = [], "numbers"
        while name:
            page = children(gdb, name)
            name = page.pop("...", (None, None))[1]
            seen += [value for value, _ in page.values()]
        assert seen == [str(10 * n) for n in range(1200)]


def test_keys_that_print_alike_keep_their_own_children():
    with in_read() as gdb:
        create(gdb, "twins", '$vm_variable("twins")')
        first, second = (children(gdb, own) for _, own in children(gdb, "twins").values())
        assert "[0]" in first and list(second) == ["same", "same #2"]
