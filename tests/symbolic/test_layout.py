"""The package can be read from the bottom up, and runs where only SymPy and NumPy are."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

from logitlab import symbolic

FOLDER = Path(symbolic.__file__).parent
MODULES = {
    ".".join(file.relative_to(FOLDER.parents[1]).with_suffix("").parts): file
    for file in FOLDER.rglob("*.py")
}


def imports(module, nodes=ast.walk):
    for node in nodes(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = module.rpartition(".")[0]
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (source, *(f"{source}.{alias.name}" for alias in node.names))


def test_no_imports_run_in_a_circle_even_for_types():
    graph = {module: set(imports(module)) & set(MODULES) for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_rules_know_nothing_of_the_search_nor_the_language_of_the_prover():
    for module in MODULES:
        used = " ".join(imports(module))
        assert not (".rules." in module and ".search" in used), module
        assert not (".language." in module and ".prover" in used), module


def test_only_sympy_mpmath_and_numpy_are_needed():
    used = {name for module in MODULES for name in imports(module, lambda tree: tree.body)}
    packages = {name.split(".")[0] for name in used} - sys.stdlib_module_names
    assert packages == {"logitlab", "sympy", "mpmath", "numpy"}
    ours = {name.split(".")[1] for name in used if name.startswith("logitlab.")}
    assert ours == {"symbolic", "_medium"}


def test_the_step_that_the_manual_follows_is_proved():
    page = (Path(__file__).parents[2] / "docs" / "prover.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.S)
    exec(example, names := {})
    assert [line.status for line in names["lines"]] == ["start", "proved"]
