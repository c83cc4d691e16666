"""Each chapter derives its main result in one visible cell of plain SymPy."""

import re
import symtable

import nbformat
import pytest
from book import CHAPTERS


def assigned(cell):
    source = re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", cell.source)  # IPython's commands
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()} - {"sp"}


def is_plain_sympy(cell):
    imports = re.findall(r"(?m)^(?:import|from) .*", cell.source)
    return imports == ["import sympy as sp"] and not cell.metadata.get("tags")


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_the_cell_runs_alone_and_disturbs_no_other(path, capsys):
    code = [c for c in nbformat.read(path, as_version=4).cells if c.cell_type == "code"]
    (cell,) = filter(is_plain_sympy, code)
    exec(cell.source, {})
    printed = capsys.readouterr().out
    assert printed
    assert printed == "".join(output.text for output in cell.outputs)
    others = set().union(*(assigned(other) for other in code if other is not cell))
    assert assigned(cell) & others == set()
